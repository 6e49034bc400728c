//! Runs inputs for inference, and records the values of its terms.

mod oversized;

use super::terms::LiveTerm;
use super::values::look_alike;
use crate::input::{FollowUp, Form, Generator, OpId, Scenario, Shrinking, shrink};
use crate::judge::Claim;
use crate::search::{Attribution, Finding, Runner};
use crate::thinning::thinned;
use infer::{InputId, MutantRuns, Observation, Phase, Run};
use jvm::{ByVersion, Recording, Status};
use spec::{Expr, Value};

/// Inputs on which each term is tried for side effects.
const SCREENED: usize = 60;
/// A call is left out if a term is too large to record, unless the term would cost more than this share of the calls.
const MOST_OVERSIZED: f64 = 0.15;
/// More inputs that refute a formula teach nothing more.
const MOST_SIFTED: usize = 100;
/// Such calls differ only in their worlds and follow-ups.
const MOST_WITHOUT_ARGUMENTS: usize = 20;

pub struct Lab<'l, 'c, 'a, 'w> {
    generator: &'l mut Generator<'c, 'a>,
    recorder: Recorder<'l, 'w>,
    /// Roots whose differences have needed follow-ups to show.
    unsettled_roots: u32,
    /// Getters that mostly differ before the call. A difference is not the call's own if one of them is looked at too.
    inherited: Vec<OpId>,
    /// Every input gets these.
    follow_ups: Vec<FollowUp>,
}

struct Recorder<'l, 'w> {
    runner: &'l mut Runner<'w>,
    attribution: Attribution,
    terms: Vec<LiveTerm>,
    /// By [`InputId`].
    inputs: Vec<Tried>,
    calls: u64,
    oversized: Vec<Scenario>,
}

struct Tried {
    input: Scenario,
    finding: Option<Finding>,
    /// The versions are known to have had the same private state before the call.
    started_alike: bool,
}

enum Reading {
    Value(Value),
    Oversized,
    /// The collaborator is a real one. Such calls are left out, however many they are.
    Uncounted,
    Impure,
}

impl<'l, 'c, 'a, 'w> Lab<'l, 'c, 'a, 'w> {
    pub fn new(
        generator: &'l mut Generator<'c, 'a>,
        runner: &'l mut Runner<'w>,
        attribution: Attribution,
        terms: Vec<LiveTerm>,
        unsettled_roots: u32,
    ) -> Self {
        let recorder = Recorder { runner, attribution, terms, inputs: Vec::new(), calls: 0, oversized: Vec::new() };
        Lab { generator, recorder, unsettled_roots, inherited: Vec::new(), follow_ups: Vec::new() }
    }

    pub fn follow_up_with(&mut self, mut follow_ups: Vec<FollowUp>) {
        let args = follow_ups.iter_mut().flat_map(|it| &mut it.links).flat_map(|link| &mut link.call.args);
        args.for_each(|arg| *arg = arg.detached());
        self.follow_ups = follow_ups;
    }

    /// The first observations, without the terms that cannot be trusted.
    pub fn start(&mut self, mut inputs: Vec<Scenario>, fresh: usize) -> Result<Vec<Observation>, jvm::Error> {
        inputs.extend(self.generator.tested_inputs().into_iter().flatten());
        inputs.extend(self.draw(&[], &[], fresh));
        let screened: Vec<_> = thinned(&inputs, SCREENED).cloned().collect();
        let recorder = &mut self.recorder;
        let every = recorder.every_column();
        let recordings = recorder.record(self.generator, &screened, &every, true)?.into_iter().flatten();
        let readings = Vec::from_iter(recordings.map(|each| each.map(|it| recorder.readings(it, &every))));
        let runs = Vec::from_iter(readings.iter().flat_map(ByVersion::iter));
        let most_oversized = (MOST_OVERSIZED * runs.len() as f64) as usize;
        let is_fit = |at: usize| {
            runs.iter().all(|run| !matches!(run[at], Reading::Impure))
                && runs.iter().filter(|run| matches!(run[at], Reading::Oversized)).count() <= most_oversized
        };
        self.inherited = recorder.inherited_getters(&readings);
        recorder.keep_terms(is_fit);

        let mut observations = self.observe_all(inputs)?;
        let is_comparable: Vec<_> =
            (0..self.recorder.terms.len()).map(|at| self.recorder.is_comparable(at, &observations)).collect();
        let is_kept = self.recorder.keep_terms(|at| is_comparable[at]);
        for run in observations.iter_mut().flat_map(|it| it.old.iter_mut().chain([&mut it.new])) {
            retain(&mut run.values, &is_kept);
        }
        Ok(observations)
    }

    pub fn terms(&self) -> &[LiveTerm] {
        &self.recorder.terms
    }

    pub fn calls(&self) -> u64 {
        self.recorder.calls
    }

    /// The claim that the versions differ on this input, if they do.
    pub fn claim(&self, id: InputId) -> Option<Claim> {
        self.recorder.inputs[id.0 as usize].finding.as_ref().map(|finding| Claim::of(self.generator.catalog, finding))
    }

    fn draw(&mut self, near: &[InputId], hints: &[Value], count: usize) -> Vec<Scenario> {
        let hints: Vec<_> = hints.iter().filter_map(spec::Literal::of).collect();
        let next = |_| match near {
            [] => self.generator.fresh(),
            _ => {
                let parent = &self.recorder.inputs[self.generator.random.pick(near).0 as usize].input;
                self.generator.mutate(parent, &hints)
            }
        };
        let mut inputs = Vec::from_iter((0..count).map(next));
        if inputs.first().is_some_and(|it| it.args.is_empty() && it.set_up.is_empty()) {
            inputs.truncate(MOST_WITHOUT_ARGUMENTS);
        }
        inputs
    }

    fn observe_all(&mut self, mut inputs: Vec<Scenario>) -> Result<Vec<Observation>, jvm::Error> {
        inputs.iter_mut().for_each(|input| self.add_follow_ups(input));
        Ok(self.recorder.observe(self.generator, &inputs)?.into_iter().flatten().collect())
    }

    /// Adds the follow-ups that let a witness show whatever a formula can speak of.
    fn add_follow_ups(&mut self, input: &mut Scenario) {
        if self.generator.catalog.api.change().is_none() {
            return;
        }
        if input.follow_ups.is_empty() && self.unsettled_roots != 0 {
            self.generator.follow_up(input, self.unsettled_roots);
        }
        input.follow_ups.truncate(100);
        let of_terms = self.recorder.terms.iter().filter_map(|term| term.follow_up.clone());
        input.follow_ups.splice(..0, of_terms.chain(self.follow_ups.iter().cloned()));
        input.follow_ups.retain(|it| it.links.iter().all(|link| !self.inherited.contains(&link.call.op)));
    }
}

impl infer::Lab for Lab<'_, '_, '_, '_> {
    type Error = jvm::Error;

    fn observe(&mut self, near: &[InputId], hints: &[Value], count: usize) -> Result<Vec<Observation>, jvm::Error> {
        let inputs = self.draw(near, hints, count);
        self.observe_all(inputs)
    }

    fn sift(
        &mut self,
        near: &[InputId],
        hints: &[Value],
        count: usize,
        columns: &[usize],
        keep: &dyn Fn(&Observation) -> bool,
    ) -> Result<Vec<Observation>, jvm::Error> {
        if self.recorder.runner.is_out_of_time() {
            return Ok(Vec::new());
        }
        let inputs = self.draw(near, hints, count);
        let recorder = &mut self.recorder;
        let is_read: Vec<_> = (0..recorder.terms.len()).map(|at| columns.contains(&at)).collect();
        let recordings =
            recorder.record(self.generator, &inputs.iter().map(Scenario::bare).collect::<Vec<_>>(), &is_read, false)?;
        let mut is_kept = |input: &Scenario, recordings| match recorder.runs(recordings, &is_read) {
            Some(ByVersion { old, new }) => keep(&Observation { input: InputId(u32::MAX), old, new, differs: false }),
            None => {
                recorder.set_aside(input);
                false
            }
        };
        let kept =
            inputs.into_iter().zip(recordings).filter_map(|(input, each)| is_kept(&input, each?).then_some(input));
        let kept = kept.take(MOST_SIFTED).collect();
        Ok(self.observe_all(kept)?.into_iter().filter(keep).collect())
    }

    fn mutate(&mut self, ids: &[InputId]) -> Result<Vec<MutantRuns>, jvm::Error> {
        let recorder = &mut self.recorder;
        let every = recorder.every_column();
        let inputs: Vec<_> = ids.iter().map(|id| recorder.inputs[id.0 as usize].input.bare()).collect();
        let terms = recorder.request(self.generator, &every);
        let mutants = super::mutants::runs(recorder.runner, self.generator.catalog, &inputs, &terms)?;
        let run = |(input, recording)| Some((input, recorder.run(recording, &every)?));
        Ok(mutants.into_iter().map(|runs| runs.into_iter().filter_map(run).collect()).collect())
    }

    fn shrink(
        &mut self,
        start: &Observation,
        keep: &mut dyn FnMut(&Observation) -> bool,
    ) -> Result<Observation, jvm::Error> {
        let recorder = &mut self.recorder;
        let input = recorder.inputs[start.input.0 as usize].input.clone();
        let shrunk = shrink(self.generator, (input, start.clone()), Shrinking::Everything, |generator, inputs| {
            Ok(recorder.observe(generator, inputs)?.into_iter().map(|it| it.filter(|it| keep(it))).collect())
        });
        shrunk.map(|(_, observation)| observation)
    }
}

impl Recorder<'_, '_> {
    fn every_column(&self) -> Vec<bool> {
        vec![true; self.terms.len()]
    }

    fn request(&self, generator: &Generator, is_read: &[bool]) -> jvm::Terms {
        let mut terms = jvm::Terms::default();
        let read = self.terms.iter().zip(is_read).filter(|(_, is_read)| **is_read);
        read.for_each(|(live, _)| live.request(generator.catalog, &mut terms));
        terms
    }

    fn record(
        &mut self,
        generator: &Generator,
        inputs: &[Scenario],
        is_read: &[bool],
        screens: bool,
    ) -> Result<Vec<Option<ByVersion<Recording>>>, jvm::Error> {
        let (catalog, terms) = (&generator.catalog, self.request(generator, is_read));
        self.calls += inputs.len() as u64;
        self.runner.worker.record(catalog.symbols(), &catalog.encode(inputs), &terms, self.runner.step_limit, screens)
    }

    /// In the order of the terms. Those that were not read are undefined.
    fn readings(&self, recording: Recording, is_read: &[bool]) -> Vec<Reading> {
        let mut before = recording.before.into_iter();
        let mut after = recording.after.unwrap_or_default().into_iter();
        let reading = |(live, is_read): (&LiveTerm, &bool)| {
            if !is_read {
                return Reading::Value(Value::Undefined);
            }
            let values = if live.term.phase == Phase::Before { &mut before } else { &mut after };
            let mut next = || values.next().unwrap_or(Some(Value::Undefined));
            let presence = live.presence.as_ref().map(|_| next());
            match (presence, next()) {
                (Some(None), _) | (None, None) if live.needs_screening => Reading::Impure,
                (Some(Some(Value::Bool(_))), Some(Value::Undefined)) => Reading::Oversized,
                (_, Some(Value::Undefined)) if matches!(live.term.expr, Expr::Calls(..)) => Reading::Uncounted,
                (_, Some(Value::Undefined)) if copies_array(&live.term) => Reading::Oversized,
                (_, value) => Reading::Value(value.unwrap_or(Value::Undefined)),
            }
        };
        self.terms.iter().zip(is_read).map(reading).collect()
    }

    fn inherited_getters(&self, readings: &[ByVersion<Vec<Reading>>]) -> Vec<OpId> {
        let getter = |(at, live): (usize, &LiveTerm)| {
            let Form::Call(call) = &live.node.form else { return None };
            let is_apart =
                |runs: &&ByVersion<Vec<Reading>>| match (runs.old.as_ref().map(|old| &old[at]), &runs.new[at]) {
                    (Some(Reading::Value(old)), Reading::Value(new)) => !look_alike(old, new),
                    _ => false,
                };
            (live.term.phase == Phase::Before && 2 * readings.iter().filter(is_apart).count() > readings.len())
                .then_some(call.op)
        };
        self.terms.iter().enumerate().filter_map(getter).collect()
    }

    /// Drops the terms that are not fit in each of their phases, and tells which ones stay.
    fn keep_terms(&mut self, is_fit: impl Fn(usize) -> bool) -> Vec<bool> {
        let unfit: Vec<_> =
            (0..self.terms.len()).filter(|at| !is_fit(*at)).map(|at| &self.terms[at].term.expr).collect();
        let is_kept: Vec<_> = self.terms.iter().map(|live| !unfit.contains(&&live.term.expr)).collect();
        retain(&mut self.terms, &is_kept);
        is_kept
    }

    /// Whether a term means the same in both versions. A getter that differs on the same state has changed itself,
    /// and a private field that differs where no caller sees it tells of layout.
    fn is_comparable(&self, at: usize, observations: &[Observation]) -> bool {
        let LiveTerm { term, node, needs_screening, .. } = &self.terms[at];
        let has_past = self.terms.iter().any(|it| it.term.expr == term.expr && it.term.phase == Phase::Before);
        let must_agree = |seen: &&Observation| match term.phase {
            _ if (term.is_private || !has_past) && !seen.differs => true,
            Phase::Before => self.inputs[seen.input.0 as usize].started_alike,
            Phase::After => false,
        };
        let agreements: Vec<_> = observations
            .iter()
            .filter(must_agree)
            .filter_map(|it| Some(look_alike(&it.old.as_ref()?.values[at], &it.new.values[at])))
            .collect();
        // A field has no code that could have changed, but it may now and then hold an object whose code has.
        let tolerated = if *needs_screening { 0 } else { agreements.len() / 10 };
        let is_root = node.children().next().is_none();
        is_root || agreements.iter().filter(|agrees| !**agrees).count() <= tolerated
    }

    /// One observation for each input that every version ran to a steady end.
    fn observe(&mut self, generator: &Generator, inputs: &[Scenario]) -> Result<Vec<Option<Observation>>, jvm::Error> {
        let mut observations = vec![None; inputs.len()];
        if self.runner.is_out_of_time() {
            return Ok(observations);
        }
        let usable = match generator.catalog.api.change() {
            None => (0..inputs.len()).map(|at| (at, None)).collect(),
            Some(_) => self.compared(generator, inputs)?,
        };
        let (every, bare) = (self.every_column(), usable.iter().map(|(at, _)| inputs[*at].bare()));
        let recordings = self.record(generator, &bare.collect::<Vec<_>>(), &every, false)?;
        for ((at, finding), recordings) in usable.into_iter().zip(recordings) {
            let Some(recordings) = recordings else { continue };
            let Some(ByVersion { old, new }) = self.runs(recordings, &every) else {
                self.set_aside(&inputs[at]);
                continue;
            };
            if self.lacks_root(&new) {
                self.set_aside(&inputs[at]);
            }
            observations[at] =
                Some(Observation { input: InputId(self.inputs.len() as u32), old, new, differs: finding.is_some() });
            let mut input = inputs[at].clone();
            if finding.is_none() {
                input.follow_ups = Vec::new();
            }
            let started_alike = finding.as_ref().is_some_and(|it| it.difference.roots_apart == 0);
            self.inputs.push(Tried { input, finding, started_alike });
        }
        Ok(observations)
    }

    /// The indices of the inputs on which the versions agree, or differ by the member's own doing.
    fn compared(
        &mut self,
        generator: &Generator,
        inputs: &[Scenario],
    ) -> Result<Vec<(usize, Option<Finding>)>, jvm::Error> {
        let trials = self.runner.compare(generator.catalog, inputs, self.runner.step_limit)?;
        let usable = |at: usize| match trials[at].status {
            Status::Same { .. } => Some((at, None)),
            _ => Some((at, Some(Finding::of(generator.catalog, self.attribution, &inputs[at], &trials[at])?))),
        };
        Ok((0..inputs.len()).filter_map(usable).collect())
    }

    fn runs(&self, recordings: ByVersion<Recording>, is_read: &[bool]) -> Option<ByVersion<Run>> {
        recordings.map(|it| self.run(it, is_read)).complete()
    }

    /// `None` if a value was too large to record, since it would refute every formula about it.
    fn run(&self, recording: Recording, is_read: &[bool]) -> Option<Run> {
        let thrown = recording.after.as_ref().err().cloned();
        let value = |reading| if let Reading::Value(value) = reading { Some(value) } else { None };
        Some(Run { thrown, values: self.readings(recording, is_read).into_iter().map(value).collect::<Option<_>>()? })
    }
}

/// A getter such as `this.toArray()`, which fails by running out of memory rather than by throwing.
fn copies_array(term: &infer::Term) -> bool {
    let is_getter = matches!(&term.expr, Expr::Call(object, _, args) if **object == Expr::This && args.is_empty());
    is_getter && term.phase == Phase::Before && matches!(term.ty, spec::Type::Array(_))
}

fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut flags = is_kept.iter();
    items.retain(|_| flags.next() == Some(&true));
}
