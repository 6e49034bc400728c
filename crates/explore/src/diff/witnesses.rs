//! From the many inputs that differ to the few that a reviewer should read.

use crate::input::{Generator, Scenario, Setting, Shrinking, shrink, with_exact_arguments};
use crate::search::{Attribution, Finding, Findings, Kind, Runner};
use crate::thinning::thinned;
use jvm::{Argument, Observation};
use spec::Literal;
use std::collections::BTreeSet;

const MOST_WITNESSES: usize = 5;

/// Inputs of one kind that are shrunk, since each may end at another way through the changed code.
const SHRUNK_PER_KIND: usize = 4;
const SHOWN_PER_KIND: usize = 2;
const MOST_BY_SIGNS: usize = 3;
const MOST_FRESH_STARTS: usize = 60;
const VARIATIONS_OF_PADDED: usize = 300;

/// A difference that may be shown.
struct Contender {
    finding: Finding,
    /// Before it was shrunk. Shrinking may put null where nothing matters, which makes no witness absurd.
    was_absurd: bool,
    /// It is the best of its kind, rather than one more way to show that.
    is_first: bool,
}

impl Contender {
    fn further(finding: Finding) -> Contender {
        Contender { finding, was_absurd: false, is_first: false }
    }

    /// What counts against it, the gravest first, and its cost.
    fn rank(&self, generator: &Generator) -> impl Ord + use<> {
        let (kind, input) = (self.finding.kind(), &self.finding.input);
        (
            kind.doubt_of_reader(),
            kind.is_special,
            self.was_absurd || kind.is_rejected(),
            generator.literals.is_well_formed(input) == Some(false),
            !self.is_first,
            generator.catalog.cost(input),
        )
    }
}

/// The simplest input for each distinct difference, the simplest first.
pub fn distinct(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<Vec<Finding>, jvm::Error> {
    let mut all = of_each_kind(generator, runner, attribution, findings)?;
    if all.is_empty() {
        return Ok(Vec::new());
    }
    runner.leave_some_work();
    all.sort_by_cached_key(|it| it.rank(generator));
    let known = all.iter().map(|it| it.finding.clone()).collect();
    let more = with_other_signs(generator, runner, attribution, known, &findings.differing)?;
    all.extend(more.into_iter().map(Contender::further));
    let is_loss_shown = all.iter().any(|it| loses_text(&it.finding));
    if let Some(padded) = all.iter().find(|it| it.is_first && !is_loss_shown && lengths(&it.finding).is_some()) {
        let shorter = losing_text(generator, runner, attribution, &padded.finding, &findings.differing)?;
        all.extend(shorter.map(Contender::further));
    }
    let others = of_other_edits(generator, runner, attribution, &all, findings.goals.differences())?;
    all.splice(..0, others);

    all.sort_by_cached_key(|it| it.rank(generator));
    let ranked = || all.iter().map(|it| &it.finding);
    let is_news = |it: &&Finding| !ranked().any(|other| it.follows_from(other) && !other.follows_from(it));
    let chosen = ranked().filter(is_news).take(MOST_WITNESSES).cloned();
    chosen.map(|finding| with_lean_doubles(generator, runner, attribution, finding)).collect()
}

fn of_each_kind(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<Vec<Contender>, jvm::Error> {
    let mut found = std::mem::take(&mut findings.differences);
    found.sort_by(|(kind, cost, _), (other_kind, other_cost, _)| (kind, cost).cmp(&(other_kind, other_cost)));
    let mut kinds: Vec<_> = found.chunk_by(|a, b| a.0 == b.0).collect();
    kinds.sort_by_key(|alike| {
        let (kind, cost, _) = &alike[0];
        (kind.doubt, kind.is_special, kind.is_fresh, kind.is_absurd || kind.is_rejected(), *cost)
    });

    let mut all: Vec<Contender> = Vec::new();
    for alike in kinds {
        let (kind, firsts) = (&alike[0].0, || all.iter().filter(|it| it.is_first));
        let is_covered = |kind: &Kind| firsts().any(|known| known.finding.kind().covers(kind));
        if firsts().count() == MOST_WITNESSES || is_covered(kind) {
            continue;
        }
        let starts = Vec::from_iter(alike.iter().map(|(.., finding)| finding));
        let mut shrunk = shrunk_to_replay(generator, runner, attribution, &starts, &findings.differing)?;
        shrunk.retain(|finding| !is_covered(&finding.kind()));
        let shown = best_ways(generator, runner, attribution, shrunk, &findings.differing)?;
        let contender = |(nth, finding)| Contender { finding, was_absurd: kind.is_absurd, is_first: nth == 0 };
        all.extend(shown.into_iter().enumerate().map(contender));
    }
    Ok(all)
}

/// The first few of one kind, shrunk. If they owe something to static state that other inputs left, another input
/// stands for them.
fn shrunk_to_replay(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    alike: &[&Finding],
    differing: &[Finding],
) -> Result<Vec<Finding>, jvm::Error> {
    let mut shrunk = Vec::new();
    for finding in alike.iter().take(if runner.is_out_of_time() { 1 } else { SHRUNK_PER_KIND }) {
        shrunk.push(simplest(generator, runner, attribution, finding, &|_, _| true)?);
    }
    if first_on_fresh_classes(generator, runner, attribution, shrunk.iter())?.is_none() {
        let others = alike.iter().copied().chain(thinned(differing, MOST_FRESH_STARTS));
        if let Some(other) = first_on_fresh_classes(generator, runner, attribution, others)? {
            shrunk = vec![simplest(generator, runner, attribution, &other, &|_, _| true)?];
        }
    }
    Ok(shrunk)
}

/// Of one kind, the simplest that take different ways through the changed code, after a well-formed one if they are not.
fn best_ways(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    mut shrunk: Vec<Finding>,
    differing: &[Finding],
) -> Result<Vec<Finding>, jvm::Error> {
    shrunk.sort_by_key(|finding| generator.catalog.cost(&finding.input));
    let mut shown: Vec<Finding> = Vec::new();
    for finding in shrunk {
        if shown.len() < SHOWN_PER_KIND && shown.iter().all(|known| is_another_way(known, &finding)) {
            shown.push(finding);
        }
    }
    if let Some(malformed) = shown.first().filter(|it| generator.literals.is_well_formed(&it.input) == Some(false))
        && let Some(better) = like(generator, runner, attribution, malformed, differing, &is_well_formed)?
    {
        shown.retain(|it| it.path != better.path);
        shown.insert(0, better);
        shown.truncate(SHOWN_PER_KIND);
    }
    Ok(shown)
}

fn is_well_formed(generator: &Generator, finding: &Finding) -> bool {
    generator.literals.is_well_formed(&finding.input) == Some(true)
}

/// Of the two results, if they are texts with a number in them.
fn lengths(finding: &Finding) -> Option<[usize; 2]> {
    let [Observation::Value(old), Observation::Value(new)] = &finding.difference.observations else { return None };
    let is_number = old.parse::<f64>().is_ok() && new.parse::<f64>().is_ok();
    let is_printed = |text: &str| text.contains(|it: char| it.is_ascii_digit()) && !is_number;
    (finding.difference.observer == "value" && is_printed(old) && is_printed(new)).then_some([old.len(), new.len()])
}

/// A change that pads some results may cut others, which is the graver side of it.
fn loses_text(finding: &Finding) -> bool {
    lengths(finding).is_some_and(|[old, new]| new < old)
}

/// A result that loses text, for a witness whose result only gained some.
fn losing_text(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    padded: &Finding,
    differing: &[Finding],
) -> Result<Option<Finding>, jvm::Error> {
    runner.leave_some_work();
    if !padded.kind().is_fresh {
        return like(generator, runner, attribution, padded, differing, &|_, it| loses_text(it));
    }
    // The sample owes much to names that earlier inputs registered, so the witness's own names must stay.
    let names = padded.input.texts();
    let inputs = Vec::from_iter((0..VARIATIONS_OF_PADDED).map(|_| generator.mutate(&padded.input, &[])));
    let trials = runner.compare(generator.catalog, &inputs, runner.step_limit)?;
    let near =
        inputs.iter().zip(&trials).filter_map(|(input, it)| Finding::of(generator.catalog, attribution, input, it));
    let near = Vec::from_iter(near);
    let is_wanted =
        |_: &Generator, it: &Finding| loses_text(it) && names.iter().all(|name| it.input.texts().contains(name));
    like(generator, runner, attribution, padded, &near, &is_wanted)
}

/// A difference of the same kind that is also `wanted`, shrunk for as long as it is.
fn like(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    known: &Finding,
    differing: &[Finding],
    is_wanted: &dyn Fn(&Generator, &Finding) -> bool,
) -> Result<Option<Finding>, jvm::Error> {
    let kind = known.kind();
    // What a sample owes to chance mostly lies in a part that shrinking drops.
    let is_more_doubtful = |it: &Finding| it.kind().doubt_of_reader() > kind.doubt_of_reader();
    let is_fit = |it: &&Finding| is_wanted(generator, it) && it.kind().is_like(&kind) && !is_more_doubtful(it);
    let is_malformed = |it: &Finding| generator.literals.is_well_formed(&it.input) == Some(false);
    let start = differing.iter().filter(is_fit).min_by_key(|it| (is_malformed(it), generator.catalog.cost(&it.input)));
    start
        .filter(|_| !runner.is_out_of_time())
        .map(|it| simplest(generator, runner, attribution, it, is_wanted))
        .transpose()
}

/// Differences that need changed code which no known witness runs. They may not take up other changed code as they
/// shrink, or they would slip to a difference that is easier to show.
fn of_other_edits(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    known: &[Contender],
    candidates: Vec<&Finding>,
) -> Result<Vec<Contender>, jvm::Error> {
    let marks = generator.catalog.api.changes.marks();
    let edits = |it: &Finding| BTreeSet::from_iter(it.marks.iter().map(|&mark| marks[mark as usize].edit));
    let mut shown = Vec::from_iter(known.iter().map(|it| edits(&it.finding)));
    // With all that a known witness runs, that one's cause may be at work.
    let is_other = |it: &Finding, shown: &[BTreeSet<u32>]| {
        let own = edits(it);
        own.iter().any(|edit| shown.iter().all(|it| !it.contains(edit))) && !shown.iter().any(|it| it.is_subset(&own))
    };
    let (mut found, mut tries) = (Vec::new(), 0);
    for start in candidates.into_iter().filter(|it| it.difference.roots_apart == 0) {
        if is_other(start, &shown) && tries < SHRUNK_PER_KIND && !runner.is_out_of_time() {
            tries += 1;
            let own = edits(start);
            let shrunk = simplest(generator, runner, attribution, start, &|_, it| edits(it).is_subset(&own))?;
            if is_other(&shrunk, &shown) {
                shown.push(edits(&shrunk));
                found.push(Contender { was_absurd: start.kind().is_absurd, ..Contender::further(shrunk) });
            }
        }
    }
    Ok(found)
}

/// Two edits on one path differ in the texts that show them. A difference that needs other signs than the known witnesses
/// do, as `%2F` beside `//`, is another one.
fn with_other_signs(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    mut known: Vec<Finding>,
    differing: &[Finding],
) -> Result<Vec<Finding>, jvm::Error> {
    let (first, given) = (known[0].clone(), known.len());
    let mut alike =
        Vec::from_iter(known.iter().filter(|it| it.kind().is_like(&first.kind())).map(|it| it.input.signs()));
    while alike.len() < MOST_BY_SIGNS && alike.iter().all(|signs| !signs.is_empty()) {
        let lacks_known = |input: &Scenario| {
            let own = input.signs();
            let has = |sign: &Vec<u16>| own.iter().any(|run| run.windows(sign.len()).any(|it| it == sign));
            !alike.iter().any(|signs| signs.iter().all(has))
        };
        let Some(other) = like(generator, runner, attribution, &first, differing, &|_, it| lacks_known(&it.input))?
        else {
            break;
        };
        alike.push(other.input.signs());
        known.extend((!other.input.signs().is_empty()).then_some(other));
    }
    Ok(known.split_off(given))
}

/// With only the stubs that matter, and with their arguments spelt out. The difference stays the very same, so it does
/// not come from what an unstubbed mock answers.
fn with_lean_doubles(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    start: Finding,
) -> Result<Finding, jvm::Error> {
    if !start.input.has_double() {
        return Ok(start);
    }
    let nulls_passed = |it: &Finding| {
        it.questions
            .iter()
            .flat_map(|it| &it.arguments)
            .filter(|it| matches!(it, Argument::Literal(Literal::Null)))
            .count()
    };
    let mut lenient = start.input.clone();
    lenient.world.set(Setting::Lenient);
    let mut test = |generator: &mut Generator, inputs: &[Scenario]| {
        let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
        let is_same = |it: &Finding| {
            it.kind().is_like(&start.kind())
                && it.difference.observations == start.difference.observations
                && nulls_passed(it) <= nulls_passed(&start)
        };
        let still = |(input, trial)| Finding::of(generator.catalog, attribution, input, trial).filter(is_same);
        Ok::<Vec<_>, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
    };
    let (_, lean) = shrink(generator, (lenient, start.clone()), Shrinking::Removal, &mut test)?;
    let exact = with_exact_arguments(generator.catalog, &lean.input, &lean.questions);
    Ok(test(generator, &[exact])?.remove(0).unwrap_or(lean))
}

fn first_on_fresh_classes<'i>(
    generator: &Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: impl Iterator<Item = &'i Finding>,
) -> Result<Option<Finding>, jvm::Error> {
    for mut input in findings.map(|it| it.input.clone()) {
        input.world.set(Setting::Fresh);
        let trial = runner.compare(generator.catalog, std::slice::from_ref(&input), runner.step_limit)?.remove(0);
        let finding = Finding::of(generator.catalog, attribution, &input, &trial);
        if finding.is_some() || runner.is_overworked() {
            return Ok(finding);
        }
    }
    Ok(None)
}

fn is_another_way(known: &Finding, other: &Finding) -> bool {
    known.path != other.path && known.input != other.input
}

pub fn simplest(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    start: &Finding,
    is_allowed: &dyn Fn(&Generator, &Finding) -> bool,
) -> Result<Finding, jvm::Error> {
    let kind = start.kind();
    let (_, finding) =
        shrink(generator, (start.input.clone(), start.clone()), Shrinking::Everything, |generator, inputs| {
            if runner.is_overworked() {
                return Ok(Vec::new());
            }
            let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
            let still = |(input, trial)| {
                let is_alike = |it: &Finding| {
                    let it = it.kind();
                    it.is_like(&kind) && it.doubt <= kind.doubt && it.is_special <= kind.is_special
                };
                Finding::of(generator.catalog, attribution, input, trial)
                    .filter(|it| is_alike(it) && is_allowed(generator, it))
            };
            Ok::<_, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
        })?;
    Ok(finding)
}
