//! Runs cases under mutants. `MutantTrials.java` is the other end.

use crate::reply::RecordingReader;
use crate::wire::{Reader, Writer};
use crate::worker::{Missing, request};
use crate::{Cases, Difference, Error, Recording, Sight, Stop, Symbol, Terms, Worker};
use java::{Mutant, Name, Side};

/// The classes whose mutants are to be compiled in.
#[derive(Default)]
pub struct Plan {
    classes: Vec<(Side, Name)>,
    encoded: Writer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Plan {
    /// Names one of `mutants`, which must be all those of one class.
    pub fn id(&mut self, side: Side, mutants: &[Mutant], index: usize) -> MutantId {
        let key = (side, mutants[index].method.owner.clone());
        let class = self.classes.iter().position(|known| *known == key).unwrap_or_else(|| {
            let sites = sites(mutants);
            self.encoded.byte(side as u8).text(&key.1).count(sites.0.len()).bytes(&sites.0);
            self.classes.push(key);
            self.classes.len() - 1
        });
        MutantId { class, index }
    }
}

fn sites(mutants: &[Mutant]) -> Writer {
    let mut out = Writer::default();
    out.count(mutants.len());
    for of_method in mutants.chunk_by(|a, b| a.method == b.method) {
        let method = &of_method[0].method;
        out.text(&format!("{}{}", method.name, method.descriptor)).count(of_method.len());
        for mutant in of_method {
            out.byte(mutant.operator as u8).count(mutant.instructions.len());
            mutant.instructions.iter().for_each(|&instruction| _ = out.count(instruction));
        }
    }
    out
}

impl Mutation<'_> {
    fn head(&self) -> Writer {
        let mut out = Writer::default();
        out.long(self.step_limit as i64).long(self.work_limit as i64).byte(self.looks.into());
        self.terms.write(&mut out);
        out.count(self.plan.classes.len()).bytes(&self.plan.encoded.0).count(self.targets.len());
        for Target { mutant, twin, most_effects, may_be_slow, may_be_masked } in self.targets {
            out.count(mutant.class).count(mutant.index).byte(twin.is_some().into());
            if let Some(twin) = twin {
                out.count(twin.class).count(twin.index);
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
                    let Sight::Stopped(stop) = Sight::read(reader)? else { return Err(Error::Garbled) };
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
