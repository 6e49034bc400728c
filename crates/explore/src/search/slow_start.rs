//! The first object of a class may take long, as it fills static tables. If that is cut short, the tables stay half
//! filled, and no later object can be built.

use super::runner::{GENEROUS_STEP_LIMIT, Runner, was_stopped};
use crate::input::{Catalog, Scenario};
use jvm::{Status, Stop, Trial};

/// An input may also have been slow for a huge number in it, so a few are tried.
const MOST_TRIES: usize = 3;

#[derive(Default)]
pub struct SlowStart {
    /// The simplest inputs that ran out of steps while they were built, with their costs.
    cut_short: Vec<(u64, Scenario)>,
    is_done: bool,
}

impl SlowStart {
    pub fn note(&mut self, catalog: &Catalog, input: &Scenario, trial: &Trial) {
        if !self.is_done && matches!(trial.status, Status::Unbuilt { .. }) && was_stopped(trial, &[Stop::Steps]) {
            self.cut_short.push((catalog.cost(input), input.clone()));
            self.cut_short.sort_by_key(|(cost, _)| *cost);
            self.cut_short.truncate(MOST_TRIES);
        }
    }

    /// Builds such an input on fresh classes with steps to spare, and gives it back if that filled the tables.
    pub fn mend(&mut self, catalog: &Catalog, runner: &mut Runner) -> Result<Option<Scenario>, jvm::Error> {
        self.is_done |= !self.cut_short.is_empty();
        for (_, input) in std::mem::take(&mut self.cut_short) {
            runner.worker.start_afresh();
            let trial = runner.compare(catalog, std::slice::from_ref(&input), GENEROUS_STEP_LIMIT)?.remove(0);
            if !was_stopped(&trial, &[Stop::Steps, Stop::Heap]) {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }
}
