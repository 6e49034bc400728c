//! The report of any command as a list of entries, from which Markdown, SARIF and HTML are made.
//!
//! Its text is plain, and has no character that hides itself or reorders a line. Each format adds its own escapes.

use crate::groups;
use crate::style::escaped;
use crate::wording::{also_changed, change, clipped, edits_without_line, formula, notes, route, unchecked, when};
use model::{Delta, Edit, Fate, Hunk, Location, Member, Mutant, Oracle, Report, Status, Verdict, Versions, Witness};
use text::counted;

pub struct Outline<'r> {
    /// Such as `diff HEAD~1 HEAD`.
    pub command: String,
    /// How many edits there are, and what became of them.
    pub edits: Option<String>,
    /// How many entries have each label, the gravest first.
    pub tally: Vec<(Label, usize)>,
    effort: String,
    /// The gravest first.
    pub entries: Vec<Entry<'r>>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub weight: Weight,
    pub word: &'static str,
    pub meaning: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Failure,
    Finding,
    Fact,
    Doubt,
    Fine,
}

pub struct Entry<'r> {
    pub label: Label,
    pub class: String,
    /// The member, or the member with what was mutated.
    pub name: String,
    /// What follows the name in a title.
    route: String,
    pub remark: Option<String>,
    pub location: Option<Location>,
    pub formulas: Vec<Formula>,
    pub examples: Vec<Example>,
    pub edits: &'r [Hunk],
    /// The remark of an earlier entry with the same cause stands for it.
    pub is_folded: bool,
    /// It stands for an edit that was not checked, which a reader must see without a click.
    pub is_unchecked_edit: bool,
}

pub struct Formula {
    /// `-`, `+` or a space.
    pub sign: char,
    pub text: String,
    pub remark: Option<String>,
}

pub struct Example {
    pub summary: Option<String>,
    pub java: String,
    pub outcome: String,
}

impl<'r> Outline<'r> {
    pub fn of(report: &'r Report) -> Outline<'r> {
        let mut entries: Vec<_> = match &report.mutation {
            Some(mutation) => mutation.mutants.iter().map(Entry::of_mutant).collect(),
            None => Entry::of_members(report),
        };
        entries.sort_by_key(|entry| entry.label);
        let tally = entries.chunk_by(|a, b| a.label == b.label).map(|alike| (alike[0].label, alike.len())).collect();
        if report.mutation.is_none() {
            entries.extend(edits_without_line(report).map(Entry::of_edit));
            entries.extend(report.classes.iter().map(|class| Entry::of_class(class, report)));
            entries.sort_by_key(|entry| entry.label);
        }
        let versions = match &report.versions {
            Versions::Pair { old, new, .. } => format!("{old} → {new}"),
            Versions::Single { target, since: Some(since) } => format!("{target} since {since}"),
            Versions::Single { target, since: None } => target.clone(),
        };
        let score = report.mutation.as_ref().and_then(|mutation| mutation.score);
        let score = score.map(|score| format!("mutation score {}, ", crate::mutation::percent(score)));
        Outline {
            command: format!("{} {}", escaped(&report.command), escaped(&versions).replacen("\\u2192", "→", 1)),
            edits: report.edits.as_deref().map(crate::wording::edit_tally),
            tally,
            effort: format!("{}{}, seed {}", score.unwrap_or_default(), counted(report.calls(), "call"), report.seed),
            entries,
            notes: notes(report).into_iter().chain(report.warnings.iter().map(|it| escaped(it))).collect(),
        }
    }

    pub fn headline(&self) -> String {
        self.edits.clone().unwrap_or_else(|| self.verdicts())
    }

    /// What stands below the headline, after the command.
    pub fn subtitle(&self) -> String {
        let verdicts =
            self.edits.as_ref().filter(|_| !self.tally.is_empty()).map(|_| format!("members: {} · ", self.verdicts()));
        verdicts.unwrap_or_default() + &self.effort
    }

    fn verdicts(&self) -> String {
        let parts: Vec<_> = self.tally.iter().map(|(label, count)| format!("{count} {}", label.word)).collect();
        if parts.is_empty() { "nothing to report".into() } else { parts.join(", ") }
    }
}

impl<'r> Entry<'r> {
    fn new(label: Label, class: &str, name: &str, oracles: &[Oracle]) -> Entry<'r> {
        let example = |it: &model::Counterexample| {
            let gives = if it.gives.starts_with("throws ") || it.gives == "returns" { "" } else { "gives " };
            Example {
                summary: None,
                java: escaped(&it.short),
                outcome: escaped(&format!("{gives}{}", clipped(&it.gives))),
            }
        };
        Entry {
            label: Label::of_oracles(oracles).unwrap_or(label),
            class: escaped(class),
            name: escaped(name),
            route: String::new(),
            remark: None,
            location: oracles.iter().filter(|it| it.counterexample().is_some()).chain(oracles).find_map(location),
            formulas: oracles.iter().map(Formula::of).collect(),
            examples: oracles.iter().filter_map(Oracle::counterexample).map(example).collect(),
            edits: &[],
            is_folded: false,
            is_unchecked_edit: false,
        }
    }

    /// The changed ones first, each cause's together.
    fn of_members(report: &'r Report) -> Vec<Entry<'r>> {
        let mut entries = Vec::new();
        for group in groups::of(report) {
            let mut leader = Entry::of_member(group.leader);
            leader.remark = also_changed(&group).map(|remark| escaped(&remark)).or(leader.remark);
            entries.push(leader);
            let through = format!("through {}", escaped(&group.cause.unwrap_or_else(|| group.leader.title())));
            entries.extend(group.followers.into_iter().map(|it| Entry {
                remark: Some(through.clone()),
                is_folded: groups::is_folded(report, it),
                ..Entry::of_member(it)
            }));
        }
        let others = report.members.iter().filter(|it| it.verdict != Verdict::Changed || it.is_acknowledged);
        entries.into_iter().chain(others.map(Entry::of_member)).collect()
    }

    fn of_member(member: &'r Member) -> Entry<'r> {
        let mut entry = Entry::new(Label::of_member(member), &member.class, &member.signature(), &member.oracles);
        entry.formulas.splice(..0, when(member).map(|it| Formula { sign: ' ', text: escaped(&it), remark: None }));
        let mut witnesses = Vec::from_iter(member.own_witnesses());
        for promise in &member.promises {
            let quoted = promise.tag.as_ref().map(crate::javadoc::quoted).unwrap_or_default();
            let remark = Some(escaped(&format!("{}: {quoted}", crate::javadoc::fate(promise))));
            entry.formulas.push(Formula { remark, ..Formula::of(promise) });
            witnesses.extend(promise.difference().filter(|witness| !witnesses.contains(witness)));
        }
        entry.examples.extend(witnesses.into_iter().map(|witness| Example::new(witness, change(witness))));
        let indirect = member.is_indirect.then(|| "by the state that other members leave".to_owned());
        let internal = member.is_internal.then(|| "in an internal package".to_owned());
        entry.remark = member.reason.as_deref().map(escaped).or(indirect).or(internal);
        entry.location = member.location.clone().or(entry.location);
        Entry {
            route: escaped(&route(member)),
            edits: &member.edits,
            is_unchecked_edit: member.is_edited && entry.label.weight == Weight::Doubt,
            ..entry
        }
    }

    fn of_edit(edit: &Edit) -> Entry<'r> {
        let label = Label { weight: Weight::Doubt, word: "unchecked", meaning: "An edit that no run has checked" };
        Entry {
            remark: Some(escaped(&unchecked(edit))),
            location: edit.location.clone(),
            is_unchecked_edit: true,
            ..Entry::new(label, "", &edit.subject, &[])
        }
    }

    fn of_class(class: &model::Class, report: &Report) -> Entry<'r> {
        let differences = class.oracles.iter().filter_map(Oracle::difference);
        let verdict = if differences.clone().next().is_some() { Verdict::Changed } else { Verdict::Explored };
        let label =
            Label { word: "invariants", meaning: "What holds of every object of the class", ..Label::of(verdict) };
        let mut entry = Entry::new(label, &class.class, "invariants", &class.oracles);
        entry.examples.extend(differences.take(1).map(|witness| Example::new(witness, change(witness))));
        let of_member = report.members.iter().filter(|it| it.class == class.class).find_map(|it| it.location.as_ref());
        entry.location = entry.location.or(of_member.map(|it| Location { file: it.file.clone(), line: None }));
        entry
    }

    fn of_mutant(mutant: &Mutant) -> Entry<'r> {
        let (weight, meaning) = match mutant.status {
            Fate::Survived => (Weight::Finding, "A call tells the mutant from the code, and no oracle does"),
            Fate::Alike => (Weight::Doubt, "No call told the mutant from the code"),
            Fate::Unreached => (Weight::Doubt, "No call ran the mutant"),
            Fate::Stopped => (Weight::Fine, "The mutant does not end, or does what is forbidden"),
            Fate::Killed => (Weight::Fine, "The mutant breaks an oracle"),
        };
        let label = Label { weight, word: mutant.status.word(), meaning };
        let example = |witness| Example::new(witness, crate::mutation::contrast(witness));
        Entry {
            remark: mutant.code.as_deref().map(|code| format!("in `{}`", escaped(&clipped(code)))),
            location: Some(Location { file: mutant.path.as_ref().unwrap_or(&mutant.file).clone(), line: mutant.line }),
            examples: mutant.witness.iter().map(example).collect(),
            ..Entry::new(label, &mutant.class, &format!("{}: {}", mutant.method, mutant.description), &[])
        }
    }

    pub fn is_brief(&self) -> bool {
        self.formulas.is_empty() && self.examples.is_empty()
    }

    /// The entry's name after that of its class, without the package.
    pub fn title(&self) -> String {
        if self.class.is_empty() {
            return self.name.clone();
        }
        let names = self.class.split('.').skip_while(|name| name.starts_with(char::is_lowercase));
        let class = names.collect::<Vec<_>>().join(".");
        format!("{}.{}{}", if class.is_empty() { &self.class } else { &class }, self.name, self.route)
    }

    pub fn place(&self) -> Option<String> {
        let Location { file, line } = self.location.as_ref()?;
        Some(escaped(file) + &line.map(|line| format!(":{line}")).unwrap_or_default())
    }
}

impl Label {
    fn of_member(member: &Member) -> Label {
        match member.is_acknowledged {
            true => {
                Label { weight: Weight::Fact, word: "acknowledged", meaning: "It changed as the accepted oracles say" }
            }
            false => Label::of(member.verdict),
        }
    }

    fn of(verdict: Verdict) -> Label {
        let (weight, meaning) = match verdict {
            Verdict::Exhausted => (Weight::Failure, "One version alone runs out of steps, heap or stack"),
            Verdict::Changed => (Weight::Finding, "A caller can see a difference between the versions"),
            Verdict::Flaky => (Weight::Doubt, "Two runs of one version differ"),
            Verdict::Unexplored => (Weight::Doubt, "mantic could not tell what it does"),
            Verdict::Same => (Weight::Fine, "No call differed, and the calls could have shown a difference"),
            Verdict::Removed => (Weight::Finding, "Only the old version has it"),
            Verdict::Added => (Weight::Fine, "Only the new version has it"),
            _ => (Weight::Fact, "What it requires, gives and throws"),
        };
        Label { weight, word: verdict.word(), meaning }
    }

    /// The worst that became of them, if they were put to the test.
    fn of_oracles(oracles: &[Oracle]) -> Option<Label> {
        let label = |status| match status {
            Status::Broken => Label { weight: Weight::Failure, word: "broken", meaning: "A call breaks an oracle" },
            Status::Untested => Label { weight: Weight::Doubt, word: "untested", meaning: "No call tested an oracle" },
            Status::Held => Label { weight: Weight::Fine, word: "held", meaning: "No call broke its oracles" },
        };
        oracles.iter().filter_map(Oracle::status).map(label).min()
    }
}

impl Formula {
    fn of(oracle: &Oracle) -> Formula {
        let sign = match oracle.delta {
            Some(Delta::Removed) => '-',
            Some(Delta::Added) => '+',
            Some(Delta::Preserved) | None => ' ',
        };
        let checked = oracle.check.as_ref().filter(|check| check.status != Status::Held).map(|check| {
            let word = if check.status == Status::Broken { "broken" } else { "untested" };
            check.reason.as_ref().map_or(word.to_owned(), |reason| format!("{word}: {reason}"))
        });
        let remarks: Vec<_> = checked.into_iter().chain(oracle.tag.as_ref().map(crate::javadoc::quoted)).collect();
        let remark = (!remarks.is_empty()).then(|| escaped(&remarks.join("; ")));
        Formula { sign, text: escaped(&formula(oracle)), remark }
    }

    pub fn line(&self) -> String {
        let remark = self.remark.as_ref().map(|remark| format!("    // {remark}"));
        format!("{} {}{}", self.sign, self.text, remark.unwrap_or_default())
    }
}

impl Example {
    fn new(witness: &Witness, outcome: String) -> Example {
        Example {
            summary: witness.summary.as_deref().map(escaped),
            java: escaped(&witness.short),
            outcome: escaped(&outcome),
        }
    }
}

fn location(oracle: &Oracle) -> Option<Location> {
    let (file, line) = oracle.place().or(oracle.tag.as_ref().map(|tag| (&*tag.file, tag.line)))?;
    Some(Location { file: file.into(), line: u32::try_from(line).ok() })
}
