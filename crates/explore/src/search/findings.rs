//! What a search has seen of one member.

use super::Attribution;
use super::goals::Goals;
use crate::Api;
use crate::input::{Catalog, Form, Node, OpId, Scenario, Setting, has_senseless_setting, is_lawful};
use java::{Method, Side};
use jvm::{Coverage, Difference, Encoder, Note, Observation, Place, Question, Status, Stop, Trial};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Enough to hold several ways into each of several kinds of difference.
const MOST_DIFFERENCES: usize = 64;
const MOST_ONE_SIDED: usize = 3;
const SAMPLE_SIZE: usize = 500;
/// So many of an ordinary kind join it even if a louder one has filled it.
const SAMPLED_OF_ANY_KIND: u32 = 24;
/// Once the sample is full, one call in so many may join it.
const RESAMPLED: u64 = 16;

/// So many calls that agree clear a way through changed code.
const CALLS_TO_CLEAR_A_PATH: u32 = 30;

const ACCIDENTS: [&str; 2] = ["java.lang.ClassCastException", "java.lang.NullPointerException"];

/// The least doubt of an input that needs a clock.
const NEEDS_CLOCK: u8 = 8;
const BUILT_BY_CHANCE: u8 = 4;

/// An input on which the versions differ.
#[derive(Clone, Debug)]
pub struct Finding {
    pub input: Scenario,
    pub difference: Difference,
    pub path: u32,
    /// The changed blocks that the call ran, in rising order.
    pub marks: Vec<u32>,
    /// What its doubles were asked.
    pub questions: Vec<Question>,
    is_built_by_chance: bool,
    is_absurd: bool,
}

/// What makes two differences distinct to a reader: where they show, and which exceptions they involve.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    /// First, so that the most telling differences sort first. An input counts against itself if no witness can choose
    /// its world, if it needs a clock, if it read the clock or a random number, if the versions had built it differently,
    /// and if it needs a setting: each more than all that follow.
    pub doubt: u8,
    /// The input holds NaN, an infinity or -0.0, so it does not tell whether ordinary numbers differ too.
    pub is_special: bool,
    /// It holds null, an extreme, or something that is made to throw.
    pub is_absurd: bool,
    /// It ran on classes of its own, so it cannot owe anything to earlier inputs.
    pub is_fresh: bool,
    /// With the kind of thing that it saw.
    observer: (String, String),
    root: u8,
    after_throw: bool,
    thrown: [Option<String>; 2],
}

#[derive(Default)]
pub struct Findings {
    /// Inputs that both versions ran to an end.
    pub calls: u64,
    /// Inputs that the project's tests gave, if those were run.
    pub test_inputs: Option<usize>,
    /// The simplest input for each kind and path, with its cost.
    pub differences: Vec<(Kind, u64, Finding)>,
    /// Inputs on which one version alone was stopped, the simplest first.
    pub one_sided: Vec<(u64, Scenario)>,
    /// An input that hung the worker, and in which version.
    pub hung: Option<(Scenario, Option<usize>)>,
    /// The simplest, and if possible one that was not built by chance.
    pub unsteady: Option<Unsteady>,
    /// Some call had an input that owed nothing to chance.
    has_certain_input: bool,
    /// The first reasons why an input was not built, and why a call was not observed.
    pub unbuilt: Option<Observation>,
    pub unobserved: Option<Observation>,
    /// A bit for each argument that has been something other than null in a call.
    pub given_args: u64,
    null_args: u64,
    pub unsettled_roots: u32,
    unsettled_calls: u64,
    /// For each way through changed code, the calls that took it from the same state and agreed.
    agreeing_calls: FxHashMap<u32, u32>,
    pub coverage: Coverage,
    /// Some call returned in both versions.
    pub has_returned: bool,
    /// The simplest input on which the versions differ in a way that no witness shows, with its cost.
    pub unshown: Option<(Note, u64, Scenario)>,
    /// Some exception has another message.
    pub is_reworded: bool,
    pub ran_out_of_time: bool,
    /// A sample of the differences, and the inputs that did something new, as evidence for formulas.
    pub differing: Vec<Finding>,
    pub corpus: Vec<Scenario>,
    /// Those of the corpus that are fit to tell whether the member is steady.
    pub certain: Vec<Scenario>,
    pub goals: Goals,
    /// Each with how often it was seen.
    kinds: Vec<(Kind, u32)>,
}

impl Finding {
    /// The difference in a trial, if it is the member's own.
    pub fn of(catalog: &Catalog, attribution: Attribution, input: &Scenario, trial: &Trial) -> Option<Finding> {
        let Status::Different(difference) = &trial.status else { return None };
        let counts = attribution.counts(catalog, input, difference, trial.path)
            && is_lawful(catalog, input, trial)
            && !has_senseless_setting(catalog, input)
            && !is_in_location_only(catalog.api, &difference.observations);
        // A made-up answer often lacks a value that any real one would have.
        let is_accident = |it: &Observation| matches!(it, Observation::Throws(class) if ACCIDENTS.contains(&&**class));
        let is_by_accident = || difference.observations.iter().any(is_accident) && input.has_double();
        counts.then(|| Finding {
            input: input.clone(),
            difference: Difference {
                roots_apart: difference.roots_apart | statics_apart(catalog, input),
                ..difference.clone()
            },
            path: trial.path,
            marks: trial.marks.clone(),
            questions: trial.questions.clone(),
            is_built_by_chance: trial.is_built_by_chance,
            is_absurd: input.has_absurd_value(catalog) || input.has_failing_part() || is_by_accident(),
        })
    }

    /// The root in which the difference shows: 0 is the result, then come the receiver and the arguments.
    pub fn root(&self) -> u8 {
        match self.difference.place {
            Place::Root(root) => root,
            Place::FollowUp(index) => self.input.follow_ups[usize::from(index)].root,
        }
    }

    /// Whether the call ran no changed code, and only shows what earlier calls stored.
    pub fn is_indirect(&self) -> bool {
        self.path == 0 && self.difference.roots_apart != 0
    }

    /// Whether a reader who has seen the other one could foretell this one.
    pub fn follows_from(&self, other: &Finding) -> bool {
        let Difference { observer, observations, after_throw, .. } = &self.difference;
        let throws = *after_throw
            || observer == "exception"
            || observations.iter().any(|it| matches!(it, Observation::Throws(_)));
        let passes_failure_on = throws && self.input.has_failing_part() && !other.input.has_failing_part();
        let (seen, told) = (self.kind().observer, other.kind().observer);
        let is_answered_otherwise =
            told == ("interactions".into(), "argument".into()) && observer == "value" && self.path == other.path;
        (passes_failure_on && other.input.has_double())
            || (is_answered_otherwise && self.input.has_double())
            || (observer != "value" && seen == told && *after_throw && !other.difference.after_throw)
    }

    pub fn kind(&self) -> Kind {
        let is_calls_own = self.difference.place == Place::Root(0);
        let thrown = self.difference.observations.each_ref().map(|observation| match observation {
            Observation::Throws(class) if is_calls_own => Some(class.clone()),
            _ => None,
        });
        let Difference { roots_apart, after_throw, .. } = self.difference;
        let world = &self.input.world;
        let doubts = [
            world.is_out_of_reach(),
            world.clock().is_some(),
            self.is_built_by_chance,
            roots_apart != 0,
            world.circumstance().is_some(),
        ];
        // A getter's path or a file's name would make too many kinds.
        let aspects = ["argument", "count", "order", "several"];
        let aspect = self.difference.details.iter().find(|it| aspects.contains(&it.as_str()));
        Kind {
            doubt: doubts.into_iter().fold(0, |doubt, holds| 2 * doubt + u8::from(holds)),
            is_special: self.input.has_special_number(),
            is_absurd: self.is_absurd,
            is_fresh: world.has(&Setting::Fresh),
            observer: (self.difference.observer.clone(), aspect.cloned().unwrap_or_default()),
            root: self.root(),
            after_throw,
            thrown,
        }
    }
}

impl Kind {
    /// A time from now is hard to replay, but reads as well as any other once it has.
    pub fn doubt_of_reader(&self) -> u8 {
        self.doubt & !BUILT_BY_CHANCE
    }

    /// Both versions threw, so the input was never a good one.
    pub fn is_rejected(&self) -> bool {
        self.after_throw || self.thrown.iter().all(Option::is_some)
    }

    pub fn throws(&self) -> bool {
        self.thrown != [None, None]
    }

    /// Whether a reader would see the same kind of difference.
    pub fn is_like(&self, other: &Kind) -> bool {
        (&self.observer, self.root, self.after_throw, &self.thrown)
            == (&other.observer, other.root, other.after_throw, &other.thrown)
    }

    /// Whether a reader who has seen this kind learns nothing from the other.
    pub fn covers(&self, other: &Kind) -> bool {
        let adds_a_corner = other.is_special && !self.is_special && other.doubt <= self.doubt;
        // Such a one may replay where this one does not.
        let is_reserve =
            (other.is_fresh && !self.is_fresh) || (other.doubt >= NEEDS_CLOCK) != (self.doubt >= NEEDS_CLOCK);
        self.is_like(other) && !is_reserve && (!adds_a_corner || self.throws())
    }
}

/// An input on which the versions differed by chance.
pub struct Unsteady {
    pub input: Scenario,
    /// Kept from when it was seen, since one more call may agree by chance.
    pub difference: Difference,
    is_built_by_chance: bool,
    cost: u64,
}

impl Findings {
    /// It grows with each kind of difference, and each changed block that is reached or shown to differ.
    pub fn progress(&self) -> usize {
        self.kinds.len() + self.goals.progress()
    }

    /// An input built from the clock says nothing against the member, unless there is no other way to call it.
    pub fn unsteady(&self) -> Option<&Scenario> {
        self.unsteady.as_ref().filter(|it| !(it.is_built_by_chance && self.has_certain_input)).map(|it| &it.input)
    }

    /// Whether the difference came in with the call's objects, though the call ran changed code: from the same state,
    /// that code does the same.
    fn is_carried(&self, finding: &Finding) -> bool {
        let is_cleared = self.agreeing_calls.get(&finding.path).is_some_and(|calls| *calls >= CALLS_TO_CLEAR_A_PATH);
        finding.path != 0 && finding.difference.roots_apart != 0 && is_cleared
    }

    /// Drops the differences that the member only carries, if it has others. Tells whether it has none but those.
    pub fn sort_out_carried(&mut self) -> bool {
        let (carried, own): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.differences).into_iter().partition(|(.., finding)| self.is_carried(finding));
        let only_carries = !carried.is_empty() && own.iter().all(|(.., finding)| finding.is_indirect());
        self.differences = if own.is_empty() { carried } else { own };
        only_carries
    }

    /// If no input ever worked, a null pointer in place of another exception only shows that they were all broken.
    pub fn sort_out_broken(&mut self) {
        let mut kinds = self.differences.iter().map(|(kind, ..)| kind);
        let never_returns =
            !self.has_returned && kinds.clone().all(|it| it.after_throw || it.thrown.iter().all(Option::is_some));
        if never_returns && kinds.any(|kind| kind.thrown.iter().flatten().any(|it| ACCIDENTS.contains(&&**it))) {
            let simplest = std::mem::take(&mut self.differences).into_iter().min_by_key(|(_, cost, _)| *cost);
            let note = Note::Unshown("how it fails, but no input made it return".into());
            self.unshown = simplest.map(|(_, cost, it)| (note, cost, it.input)).or(self.unshown.take());
        }
    }

    /// Whether some argument has been null in every call.
    pub fn lacks_an_argument(&self) -> bool {
        self.null_args & !self.given_args != 0
    }

    /// Whether private state differs so often that every input should come with follow-ups. Sharing is looked for only
    /// on such inputs.
    pub fn often_unsettled(&self) -> bool {
        self.unsettled_calls * 4 > self.calls + 8 || matches!(self.unshown, Some((Note::Sharing, ..)))
    }

    /// Tells whether the input is the simplest so far for some difference.
    pub fn note(&mut self, catalog: &Catalog, attribution: Attribution, input: &Scenario, trial: &Trial) -> bool {
        match &trial.status {
            Status::Same { threw, unsettled_roots, started_alike, note } => {
                self.has_returned |= !threw;
                self.goals.note_agreement(catalog, input, &trial.marks, *threw);
                self.is_reworded |= *note == Some(Note::Message);
                if let Some(note) = note.as_ref().filter(|it| **it != Note::Message) {
                    self.note_unshown(catalog, note, input);
                }
                self.note_call(input, trial);
                self.unsettled_roots |= unsettled_roots;
                self.unsettled_calls += u64::from(*unsettled_roots != 0);
                *self.agreeing_calls.entry(trial.path).or_default() += u32::from(*started_alike);
            }
            Status::Different(difference) => {
                self.note_call(input, trial);
                if let Some(finding) = Finding::of(catalog, attribution, input, trial) {
                    return self.note_difference(catalog.cost(input), finding);
                } else if is_in_location_only(catalog.api, &difference.observations) {
                    let what = "where its classes lie, which would hide any other difference";
                    self.note_unshown(catalog, &Note::Unshown(what.into()), input);
                } else if has_senseless_setting(catalog, input) {
                    self.note_unshown(
                        catalog,
                        &Note::Unshown("how it takes a setting that is null or negative".into()),
                        input,
                    );
                }
            }
            Status::Unsteady(_) if !is_lawful(catalog, input, trial) => {}
            Status::Unsteady(difference) => {
                self.note_call(input, trial);
                let (is_built_by_chance, cost) = (trial.is_built_by_chance, catalog.cost(input));
                let is_simpler = |known: &Unsteady| (is_built_by_chance, cost) < (known.is_built_by_chance, known.cost);
                if self.unsteady.as_ref().is_none_or(is_simpler) {
                    let (input, difference) = (input.clone(), difference.clone());
                    self.unsteady = Some(Unsteady { input, difference, is_built_by_chance, cost });
                }
            }
            Status::Unbuilt { culprit: None, .. } if trial.questions.iter().any(|it| !it.is_answered) => {}
            Status::Unbuilt { why, .. } => _ = self.unbuilt.get_or_insert_with(|| why.clone()),
            Status::Unobserved(observations) => self.note_unobserved(catalog, input, observations),
            Status::Lost { side } => _ = self.hung.get_or_insert_with(|| (input.clone(), *side)),
            Status::Skipped => {}
        }
        false
    }

    fn note_unshown(&mut self, catalog: &Catalog, note: &Note, input: &Scenario) {
        let cost = catalog.cost(input);
        if self.unshown.as_ref().is_none_or(|(known, least, _)| (note, cost) < (known, *least)) {
            self.unshown = Some((note.clone(), cost, input.clone()));
        }
    }

    fn note_call(&mut self, input: &Scenario, trial: &Trial) {
        self.has_certain_input |= !trial.is_built_by_chance;
        self.calls += 1;
        for (at, arg) in input.args.iter().enumerate().take(64) {
            self.given_args |= u64::from(!arg.is_null()) << at;
            self.null_args |= u64::from(arg.is_null()) << at;
        }
    }

    pub fn note_difference(&mut self, cost: u64, finding: Finding) -> bool {
        let kind = finding.kind();
        self.unsettled_roots |= u32::from(matches!(finding.difference.place, Place::FollowUp(_))) << finding.root();
        let at = self.kinds.iter().position(|(known, _)| *known == kind).unwrap_or(self.kinds.len());
        let is_new_kind = at == self.kinds.len();
        self.kinds.extend(is_new_kind.then(|| (kind.clone(), 0)));
        self.kinds[at].1 += 1;
        let is_rare = self.kinds[at].1 <= SAMPLED_OF_ANY_KIND && self.differing.len() < 2 * SAMPLE_SIZE;
        if self.differing.len() < SAMPLE_SIZE || (is_rare && !kind.is_absurd && !kind.is_rejected()) {
            self.differing.push(finding.clone());
        } else if self.calls.is_multiple_of(RESAMPLED) {
            // The first half stays, and the second follows the search.
            self.differing[SAMPLE_SIZE / 2 + (self.calls / RESAMPLED) as usize % (SAMPLE_SIZE / 2)] = finding.clone();
        }
        self.goals.note_difference(cost, &finding);
        let is_full = self.differences.len() >= MOST_DIFFERENCES && !is_new_kind;
        let mut alike = self.differences.iter_mut().filter(|(known, ..)| *known == kind);
        match if is_full {
            alike.max_by_key(|(_, cost, _)| *cost)
        } else {
            alike.find(|(.., it)| it.path == finding.path)
        } {
            Some((_, known, _)) if *known <= cost => return false,
            Some(entry) => *entry = (kind, cost, finding),
            None => self.differences.push((kind, cost, finding)),
        }
        true
    }

    fn note_unobserved(&mut self, catalog: &Catalog, input: &Scenario, observations: &[Observation; 2]) {
        let failure = observations
            .iter()
            .find(|observation| matches!(observation, Observation::Stopped(_) | Observation::Misfit(_)));
        if matches!(failure, Some(Observation::Stopped(Stop::Read(_))))
            && !matches!(self.unobserved, Some(Observation::Stopped(Stop::Read(_))))
        {
            self.unobserved = None;
        }
        self.unobserved.get_or_insert_with(|| failure.unwrap_or(&observations[1]).clone());
        if let Some((_, stop)) = lone_stop(observations) {
            // A forbidden effect is certain, while a call that ran out of steps may only be slow.
            let cost = catalog.cost(input) + u64::from(stop.is_exhaustion()) * 1_000;
            if !self.one_sided.iter().any(|(known, _)| *known == cost) {
                let at = self.one_sided.partition_point(|(known, _)| *known < cost);
                self.one_sided.insert(at, (cost, input.clone()));
                self.one_sided.truncate(MOST_ONE_SIDED);
            }
        }
    }
}

/// Whether the texts differ only in where each version's classes lie, as the URLs of a resource do.
fn is_in_location_only(api: &Api, observations: &[Observation; 2]) -> bool {
    let [Observation::Value(old), Observation::Value(new)] = observations else { return false };
    let without_location = |side: Side, text: &str| {
        let paths = api.version(side).paths.iter().map(|path| path.to_string_lossy());
        paths.fold(text.replace("%20", " "), |text, path| text.replace(&*path, ""))
    };
    let is_about_location = || without_location(Side::Old, old) != old.replace("%20", " ");
    old.contains('/') && is_about_location() && without_location(Side::Old, old) == without_location(Side::New, new)
}

/// The bit of the static state, if changed code other than the member's has set it up.
fn statics_apart(catalog: &Catalog, input: &Scenario) -> u32 {
    let method_of = |op: OpId| catalog.op(op).callable.method();
    let is_changed = |node: &Node| {
        let Form::Call(call) = &node.form else { return false };
        let is_other = |it: &&Arc<Method>| input.member.and_then(method_of).is_none_or(|own| !Arc::ptr_eq(own, it));
        method_of(call.op)
            .filter(is_other)
            .and_then(|it| catalog.api.changes.reach(it, it))
            .is_some_and(|it| it.by_calls)
    };
    u32::from(input.set_up.iter().any(is_changed)) << Encoder::STATICS
}

/// The version that alone was stopped, and why.
pub fn lone_stop(observations: &[Observation; 2]) -> Option<(usize, Stop)> {
    match observations {
        [Observation::Stopped(_), Observation::Stopped(_)]
        | [Observation::Misfit(_), _]
        | [_, Observation::Misfit(_)] => None,
        // A slow initialiser seems to wait, and fails once it is interrupted.
        [Observation::Stopped(Stop::Blocked), Observation::Throws(class)]
        | [Observation::Throws(class), Observation::Stopped(Stop::Blocked)]
            if class == "java.lang.ExceptionInInitializerError" =>
        {
            None
        }
        [Observation::Stopped(stop), _] => Some((0, *stop)),
        [_, Observation::Stopped(stop)] => Some((1, *stop)),
        _ => None,
    }
}
