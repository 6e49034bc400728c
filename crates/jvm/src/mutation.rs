//! Runs cases under mutants. `MutantTrials.java` is the other end.

use crate::reply::RecordingReader;
use crate::wire::request;
use crate::wire::{Reader, Writer};
use crate::worker::Missing;
use crate::{Cases, Difference, Error, Observation, Recording, Stop, Symbol, Terms, Worker};
use java::{Fault, MethodRef, Mutant, Name, Operator, Side};
use std::slice;

/// The classes whose mutants are to be compiled in.
#[derive(Default)]
pub struct Plan {
    classes: Vec<(Side, Name)>,
    encoded: Writer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MutantId {
    class: usize,
    index: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub mutant: MutantId,
    /// The same mutant in the other version, to compare it with.
    pub twin: Option<MutantId>,
    /// It is run no more once it has changed or stopped so many calls.
    pub most_effects: usize,
    /// When it first runs out of steps, it gets far more of them, to tell whether it is only slow.
    pub may_be_slow: bool,
    /// If a static cache keeps it from running, it gets fresh class loaders, which is costly.
    pub may_be_masked: bool,
}

/// The targets are mutants of the new version, and their twins of the old.
pub struct Mutation<'m> {
    pub plan: &'m Plan,
    pub targets: &'m [Target],
    pub terms: &'m Terms,
    /// Whether to look for a [`Difference`] that a caller could see.
    pub looks: bool,
    /// A mutant is also active while the inputs are built and the terms are read, as it would be in a test.
    pub is_throughout: bool,
    pub step_limit: u64,
    /// In steps. The cases that are left when it is used up have no effects.
    pub work_limit: u64,
}

/// What the mutants did to one case.
#[derive(Debug, Default)]
pub struct Mutated {
    /// For the targets that it reaches, by their index.
    pub effects: Vec<(usize, Effect)>,
    /// The terms without a mutant, if one of them changed or stopped the call.
    pub original: Option<Recording>,
    /// In steps.
    pub work: u64,
    /// The case hung or ended the worker.
    pub is_lost: bool,
}

#[derive(Debug)]
pub enum Effect {
    /// Its instruction ran, and would have given the same value.
    Reached,
    /// Its instruction gave another value, and the call ended as before.
    Infected,
    Stopped {
        stop: Stop,
        differs_from_twin: bool,
    },
    /// The call ended otherwise, or left other state behind, if only private state.
    Changed {
        recording: Option<Recording>,
        /// What a caller sees without the mutant and with it.
        difference: Option<Difference>,
        differs_from_twin: bool,
    },
}

impl Target {
    /// The cheapest way to run it.
    pub fn new(mutant: MutantId, most_effects: usize) -> Target {
        Target { mutant, twin: None, most_effects, may_be_slow: false, may_be_masked: false }
    }
}

/// A mutant's method, its operator as `MutatedClass.java` numbers it, its instructions and its operand.
type Site<'s> = (&'s MethodRef, u8, &'s [usize], Option<&'s str>);

impl Plan {
    /// Names one of `mutants`, which must be all those of one class.
    pub fn id(&mut self, side: Side, mutants: &[Mutant], index: usize) -> MutantId {
        let sites = mutants.iter().map(|it| {
            (&it.method, it.operator as u8, &it.instructions[..], it.operator.is_substitution().then_some(&*it.operand))
        });
        MutantId { class: self.class(side, &mutants[index].method.owner, false, sites), index }
    }

    /// Names one of `faults`, which must be all those of one class. A plan has either mutants or faults.
    pub fn id_of_fault(&mut self, side: Side, faults: &[Fault], index: usize) -> MutantId {
        const FIRST_KIND: u8 = Operator::RemovedConversion as u8 + 1;
        let sites =
            faults.iter().map(|it| (&it.method, FIRST_KIND + it.kind as u8, slice::from_ref(&it.instruction), None));
        MutantId { class: self.class(side, &faults[index].method.owner, true, sites), index }
    }

    fn class<'s>(&mut self, side: Side, name: &Name, is_planted: bool, sites: impl Iterator<Item = Site<'s>>) -> usize {
        let key = (side, name.clone());
        self.classes.iter().position(|known| *known == key).unwrap_or_else(|| {
            let sites = encoded(&Vec::from_iter(sites));
            self.encoded.byte(side as u8).text(name).byte(is_planted.into()).count(sites.0.len()).bytes(&sites.0);
            self.classes.push(key);
            self.classes.len() - 1
        })
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        out.count(self.classes.len()).bytes(&self.encoded.0);
    }
}

impl MutantId {
    pub(crate) fn write(self, out: &mut Writer) -> &mut Writer {
        out.count(self.class).count(self.index)
    }
}

fn encoded(sites: &[Site]) -> Writer {
    let mut out = Writer::default();
    out.count(sites.len());
    for of_method in sites.chunk_by(|a, b| a.0 == b.0) {
        let method = of_method[0].0;
        out.text(&format!("{}{}", method.name, method.descriptor)).count(of_method.len());
        for (_, operator, instructions, operand) in of_method {
            out.byte(*operator).count(instructions.len());
            instructions.iter().for_each(|&instruction| _ = out.count(instruction));
            operand.inspect(|operand| _ = out.text(operand));
        }
    }
    out
}

impl Mutation<'_> {
    fn head(&self) -> Writer {
        let mut out = Writer::default();
        out.long(self.step_limit as i64).long(self.work_limit as i64).byte(self.looks.into());
        out.byte(self.is_throughout.into());
        self.terms.write(&mut out);
        self.plan.write(&mut out);
        out.count(self.targets.len());
        for Target { mutant, twin, most_effects, may_be_slow, may_be_masked } in self.targets {
            mutant.write(&mut out).byte(twin.is_some().into());
            if let Some(twin) = twin {
                twin.write(&mut out);
            }
            out.count(*most_effects).byte((*may_be_slow).into()).byte((*may_be_masked).into());
        }
        out
    }
}

impl Worker {
    /// Runs each case under each of the targets that it infects.
    pub fn mutate(&mut self, symbols: &[Symbol], cases: &Cases, mutation: &Mutation) -> Result<Vec<Mutated>, Error> {
        let results = self.run_cases(request::MUTATE, &mutation.head(), symbols, cases, |reader, count| {
            let mut recordings = RecordingReader::default();
            reader.repeat(count, |reader| Mutated::read(reader, &mut recordings, mutation.terms))
        })?;
        let missing = |why| Mutated { is_lost: matches!(why, Missing::Lost { .. }), ..Mutated::default() };
        Ok(results.into_iter().map(|result| result.unwrap_or_else(missing)).collect())
    }
}

impl Mutated {
    fn read(reader: &mut Reader, recordings: &mut RecordingReader, terms: &Terms) -> Result<Mutated, Error> {
        let mut recording = |reader: &mut Reader| recordings.read(reader, terms.before.len(), terms.after.len());
        let (mut effects, mut original) = (Vec::new(), None);
        while let Ok(target) = usize::try_from(reader.int()?) {
            let effect = match reader.byte()? {
                0 => Effect::Reached,
                1 => Effect::Infected,
                2 => {
                    let Observation::Stopped(stop) = Observation::read(reader)? else { return Err(Error::Garbled) };
                    if original.is_none() {
                        original = Some(recording(reader)?);
                    }
                    Effect::Stopped { stop, differs_from_twin: reader.flag()? }
                }
                _ => {
                    let difference = reader.flag()?.then(|| Difference::read(reader)).transpose()?;
                    if original.is_none() {
                        original = Some(recording(reader)?);
                    }
                    Effect::Changed { difference, recording: recording(reader)?, differs_from_twin: reader.flag()? }
                }
            };
            effects.push((target, effect));
        }
        Ok(Mutated { effects, original: original.flatten(), work: reader.long()? as u64, is_lost: false })
    }
}
