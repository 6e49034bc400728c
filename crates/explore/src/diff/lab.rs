//! Runs inputs for inference, and records the values of its terms.

use super::terms::LiveTerm;
use crate::input::{Generator, Input, Shrinking, shrink};
use crate::search::{Attribution, Bench, Finding};
use infer::{InputId, Observation, Phase, Run};
use jvm::{Code, Literal, Recording, Status};
use spec::{Content, Value};

/// Inputs on which each term is tried for side effects.
const SCREENED: usize = 60;

pub struct Lab<'l, 'c, 'a, 'w> {
    generator: &'l mut Generator<'c, 'a>,
    recorder: Recorder<'l, 'w>,
    /// Roots whose differences have needed follow-ups to show.
    unsettled_roots: u32,
}

struct Recorder<'l, 'w> {
    bench: &'l mut Bench<'w>,
    attribution: Attribution,
    terms: Vec<LiveTerm>,
    /// By [`InputId`].
    inputs: Vec<(Input, Option<Finding>)>,
    /// The first failure of the worker, which the interface of a lab has no way to tell.
    failure: Option<jvm::Error>,
}

impl<'l, 'c, 'a, 'w> Lab<'l, 'c, 'a, 'w> {
    pub fn new(
        generator: &'l mut Generator<'c, 'a>,
        bench: &'l mut Bench<'w>,
        attribution: Attribution,
        terms: Vec<LiveTerm>,
        unsettled_roots: u32,
    ) -> Self {
        let recorder = Recorder { bench, attribution, terms, inputs: Vec::new(), failure: None };
        Lab { generator, recorder, unsettled_roots }
    }

    /// The first observations, without the terms that cannot be trusted.
    pub fn start(&mut self, mut inputs: Vec<Input>, fresh: usize) -> Result<Vec<Observation>, jvm::Error> {
        inputs.extend((0..fresh).map(|_| self.generator.fresh()));
        let screened: Vec<_> = inputs.iter().step_by(inputs.len().div_ceil(SCREENED).max(1)).cloned().collect();
        let mut is_pure = vec![true; self.recorder.terms.len()];
        for recording in self.recorder.record(self.generator, &screened, true)?.into_iter().flatten().flatten() {
            is_pure
                .iter_mut()
                .zip(self.recorder.columns(recording))
                .for_each(|(is_pure, value)| *is_pure &= value.is_some());
        }
        retain(&mut self.recorder.terms, &is_pure);

        inputs.iter_mut().for_each(|input| self.dress(input));
        let mut observations: Vec<_> = self.recorder.observe(self.generator, &inputs)?.into_iter().flatten().collect();
        // A term that differs where the member does not tells of another member's change, or of private layout.
        let agrees =
            |at: usize| observations.iter().all(|it| it.differs || look_alike(&it.old.values[at], &it.new.values[at]));
        let is_root = |at: usize| self.recorder.terms[at].node.children().next().is_none();
        let is_kept: Vec<_> = (0..self.recorder.terms.len()).map(|at| is_root(at) || agrees(at)).collect();
        retain(&mut self.recorder.terms, &is_kept);
        for run in observations.iter_mut().flat_map(|it| [&mut it.old, &mut it.new]) {
            retain(&mut run.values, &is_kept);
        }
        Ok(observations)
    }

    pub fn terms(&self) -> Vec<infer::Term> {
        self.recorder.terms.iter().map(|live| live.term.clone()).collect()
    }

    pub fn finding(&self, id: InputId) -> Option<&Finding> {
        self.recorder.inputs[id.0 as usize].1.as_ref()
    }

    pub fn failure(&mut self) -> Option<jvm::Error> {
        self.recorder.failure.take()
    }

    /// Adds the follow-ups that let a witness show whatever a formula can speak of.
    fn dress(&mut self, input: &mut Input) {
        if input.follow_ups.is_empty() && self.unsettled_roots != 0 {
            self.generator.follow_up(input, self.unsettled_roots);
        }
        input.follow_ups.truncate(100);
        input.follow_ups.splice(..0, self.recorder.terms.iter().filter_map(|term| term.follow_up.clone()));
    }
}

impl infer::Lab for Lab<'_, '_, '_, '_> {
    fn observe(&mut self, near: &[InputId], hints: &[Value], count: usize) -> Vec<Observation> {
        let hints: Vec<_> = hints.iter().filter_map(literal_of).collect();
        let next = |_| {
            let parent = match near {
                [] => None,
                _ => Some(&self.recorder.inputs[self.generator.literals.pick(near).0 as usize].0),
            };
            let mut input = match parent {
                Some(parent) => self.generator.mutate(parent, &hints),
                None => self.generator.fresh(),
            };
            self.dress(&mut input);
            input
        };
        let inputs: Vec<_> = (0..count).map(next).collect();
        let observed = self.recorder.observe(self.generator, &inputs);
        self.recorder.or_nothing(observed).into_iter().flatten().collect()
    }

    fn shrink(&mut self, start: &Observation, keep: &mut dyn FnMut(&Observation) -> bool) -> Observation {
        let recorder = &mut self.recorder;
        let input = recorder.inputs[start.input.0 as usize].0.clone();
        let shrunk = shrink(self.generator, (input, start.clone()), Shrinking::Everything, |generator, inputs| {
            Ok(recorder.observe(generator, inputs)?.into_iter().map(|it| it.filter(|it| keep(it))).collect())
        });
        recorder.or_nothing(shrunk.map(|(_, observation)| Some(observation))).unwrap_or_else(|| start.clone())
    }
}

impl Recorder<'_, '_> {
    fn or_nothing<T: Default>(&mut self, result: Result<T, jvm::Error>) -> T {
        result.unwrap_or_else(|error| {
            self.failure.get_or_insert(error);
            T::default()
        })
    }

    fn record(
        &mut self,
        generator: &Generator,
        inputs: &[Input],
        screens: bool,
    ) -> Result<Vec<Option<[Recording; 2]>>, jvm::Error> {
        let catalog = &generator.catalog;
        let mut terms = jvm::Terms::default();
        for live in &self.terms {
            let mut code = Code::default();
            catalog.write(&live.node, &mut code);
            if live.term.phase == Phase::Before { terms.before.push(code) } else { terms.after.push(code) }
        }
        self.bench.worker.record(catalog.symbols(), &catalog.encode(inputs), &terms, self.bench.step_limit, screens)
    }

    /// The values in the order of the terms.
    fn columns(&self, recording: Recording) -> impl Iterator<Item = Option<Value>> {
        let mut before = recording.before.into_iter();
        let mut after = recording.after.unwrap_or_default().into_iter();
        self.terms.iter().map(move |live| {
            let recorded = if live.term.phase == Phase::Before { before.next() } else { after.next() };
            recorded.unwrap_or(Some(Value::Undefined))
        })
    }

    /// One observation for each input that both versions ran to a steady end.
    fn observe(&mut self, generator: &Generator, inputs: &[Input]) -> Result<Vec<Option<Observation>>, jvm::Error> {
        let mut observations = vec![None; inputs.len()];
        if self.bench.is_out_of_time() || self.failure.is_some() {
            return Ok(observations);
        }
        let trials = self.bench.compare(generator.catalog, inputs, self.bench.step_limit)?;
        let finding = |at: usize| Finding::of(generator.catalog, self.attribution, &inputs[at], &trials[at]);
        let usable = (0..inputs.len()).filter_map(|at| match trials[at].status {
            Status::Same { .. } => Some((at, None)),
            _ => Some((at, Some(finding(at)?))),
        });
        let usable: Vec<_> = usable.collect();
        let bare = |&(at, _): &(usize, _)| Input {
            member: inputs[at].member,
            args: inputs[at].args.clone(),
            follow_ups: Vec::new(),
        };
        let recordings = self.record(generator, &usable.iter().map(bare).collect::<Vec<_>>(), false)?;
        for ((at, finding), recordings) in usable.into_iter().zip(recordings) {
            let Some([old, new]) = recordings.map(|both| both.map(|recording| self.run(recording))) else { continue };
            observations[at] =
                Some(Observation { input: InputId(self.inputs.len() as u32), old, new, differs: finding.is_some() });
            let mut input = inputs[at].clone();
            if finding.is_none() {
                input.follow_ups = Vec::new();
            }
            self.inputs.push((input, finding));
        }
        Ok(observations)
    }

    fn run(&self, recording: Recording) -> Run {
        let thrown = recording.after.as_ref().err().cloned();
        Run { thrown, values: self.columns(recording).map(|value| value.unwrap_or(Value::Undefined)).collect() }
    }
}

fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut flags = is_kept.iter();
    items.retain(|_| flags.next() == Some(&true));
}

/// Whether two recordings have the same content, whatever their classes and identities.
fn look_alike(old: &Value, new: &Value) -> bool {
    let all_alike =
        |old: &[Value], new: &[Value]| old.len() == new.len() && old.iter().zip(new).all(|(a, b)| look_alike(a, b));
    match (old.content(), new.content()) {
        (Some(Content::Text(old)), Some(Content::Text(new))) => old == new,
        (Some(Content::Items(old)), Some(Content::Items(new))) => all_alike(old, new),
        (Some(Content::Entries(old)), Some(Content::Entries(new))) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| look_alike(&a.0, &b.0) && look_alike(&a.1, &b.1))
        }
        (Some(Content::Constant(old)), Some(Content::Constant(new))) => old == new,
        (Some(_), Some(_)) => true,
        _ => spec::Literal::of(old) == spec::Literal::of(new),
    }
}

fn literal_of(value: &Value) -> Option<Literal> {
    Some(match spec::Literal::of(value)? {
        spec::Literal::Null => Literal::Null,
        spec::Literal::Bool(value) => Literal::Boolean(value),
        spec::Literal::Char(unit) => Literal::Char(unit),
        spec::Literal::Int(value) => Literal::Int(value),
        spec::Literal::Long(value) => Literal::Long(value),
        spec::Literal::Float(bits) => Literal::Float(f32::from_bits(bits)),
        spec::Literal::Double(bits) => Literal::Double(f64::from_bits(bits)),
        spec::Literal::String(units) => Literal::String(units),
    })
}
