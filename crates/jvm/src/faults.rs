//! Runs cases with faults planted in changed code. `FaultTrials.java` is the other end.

use crate::wire::request;
use crate::wire::{Reader, Writer};
use crate::worker::Missing;
use crate::{Cases, Error, MutantId, Plan, Symbol, Worker};
use java::Side;

/// How far the inputs take a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    #[default]
    None,
    /// Its instruction ran, and would have done the same.
    Reached,
    /// It changes a value or a branch.
    Infected,
    /// It changes something that the versions are compared by.
    Noticed,
}

pub struct Planting<'p> {
    pub side: Side,
    pub plan: &'p Plan,
    /// Each with the exposure after which it is tried no more.
    pub faults: &'p [(MutantId, Exposure)],
    /// Whether a change of private state alone counts as noticed.
    pub sees_private_state: bool,
    pub step_limit: u64,
    /// In steps. The cases that are left when it is used up are not run.
    pub work_limit: u64,
}

/// What one case did to the faults.
#[derive(Default)]
pub struct Exposed {
    /// For those that it took further than the cases before it, by their index.
    pub faults: Vec<(usize, Exposure)>,
    /// In steps.
    pub work: u64,
    /// The case hung or ended the worker.
    pub is_lost: bool,
}

impl Planting<'_> {
    fn head(&self) -> Writer {
        let mut out = Writer::default();
        out.long(self.step_limit as i64).long(self.work_limit as i64);
        self.plan.write(out.byte(self.side as u8).byte(self.sees_private_state.into()));
        out.count(self.faults.len());
        for (fault, wanted) in self.faults {
            fault.write(&mut out).byte(*wanted as u8);
        }
        out
    }
}

impl Worker {
    /// Runs each case with each of the faults that it infects.
    pub fn expose(&mut self, symbols: &[Symbol], cases: &Cases, planting: &Planting) -> Result<Vec<Exposed>, Error> {
        let read = |reader: &mut Reader, count| reader.repeat(count, Exposed::read);
        let results = self.run_cases(request::EXPOSE, &planting.head(), symbols, cases, read)?;
        let missing = |why| Exposed { is_lost: matches!(why, Missing::Lost { .. }), ..Exposed::default() };
        Ok(results.into_iter().map(|result| result.unwrap_or_else(missing)).collect())
    }

    /// For each case, a hash of what it shows on freshly loaded classes, with the first of the faults active all along
    /// if there is any. `None` where the call could not be made.
    pub fn start_fresh(
        &mut self,
        symbols: &[Symbol],
        cases: &Cases,
        planting: &Planting,
    ) -> Result<Vec<Option<i64>>, Error> {
        let read = |reader: &mut Reader, count| reader.repeat(count, Reader::long);
        let results = self.run_cases(request::START_FRESH, &planting.head(), symbols, cases, read)?;
        Ok(results.into_iter().map(|hash| hash.ok().filter(|hash| *hash != 0)).collect())
    }
}

impl Exposed {
    fn read(reader: &mut Reader) -> Result<Exposed, Error> {
        const ALL: [Exposure; 4] = [Exposure::None, Exposure::Reached, Exposure::Infected, Exposure::Noticed];
        let mut faults = Vec::new();
        while let Ok(fault) = usize::try_from(reader.int()?) {
            faults.push((fault, *ALL.get(usize::from(reader.byte()?)).ok_or(Error::Garbled)?));
        }
        Ok(Exposed { faults, work: reader.long()? as u64, is_lost: false })
    }
}
