//! A worker, with the limits of what it is asked to do and an account of its work.
//!
//! Work is counted in steps rather than timed, so that where a search ends does not depend on the machine.

use crate::input::{Catalog, Scenario};
use jvm::{Observation, Planting, Status, Stop, Trial, Worker};
use std::time::Instant;

/// Most calls take a few dozen steps. A low limit keeps the inputs that mean an endless loop cheap.
const FIRST_STEP_LIMIT: u64 = 20_000;

/// The limit for the few runs that tell a slow call from an endless one, and for witnesses.
pub const GENEROUS_STEP_LIMIT: u64 = 50_000_000;

/// What shrinking may spend after a search, and inference after that: a few seconds, which only slow members need.
const WORK_OF_A_STAGE: u64 = 400_000_000;

/// What making, sending and evaluating an input costs for each byte of its code.
pub(super) const STEPS_PER_BYTE: u64 = 8;

/// What it costs that the watchdog ends a call that waits, or the whole worker.
const STEPS_PER_WAIT: u64 = 15_000_000;
pub(super) const STEPS_PER_HANG: u64 = 200_000_000;

pub struct Runner<'w> {
    pub worker: &'w mut Worker,
    pub step_limit: u64,
    /// These divide the work that a member gets whatever its budget of calls is: in its search, and after that.
    pub thinning_of_search: u64,
    pub thinning_of_stages: u64,
    deadline: Option<Instant>,
    work: u64,
    allowance: u64,
}

impl<'w> Runner<'w> {
    pub fn new(worker: &'w mut Worker, deadline: Option<Instant>) -> Runner<'w> {
        Runner {
            worker,
            step_limit: FIRST_STEP_LIMIT,
            thinning_of_search: 1,
            thinning_of_stages: 1,
            deadline,
            work: 0,
            allowance: u64::MAX,
        }
    }

    pub fn compare(
        &mut self,
        catalog: &Catalog,
        inputs: &[Scenario],
        step_limit: u64,
    ) -> Result<Vec<Trial>, jvm::Error> {
        self.run(catalog, inputs, step_limit, false)
    }

    /// As [`Self::compare`], and the inputs count as coverage.
    pub(super) fn learn_from(&mut self, catalog: &Catalog, inputs: &[Scenario]) -> Result<Vec<Trial>, jvm::Error> {
        self.run(catalog, inputs, self.step_limit, true)
    }

    fn run(
        &mut self,
        catalog: &Catalog,
        inputs: &[Scenario],
        step_limit: u64,
        learns: bool,
    ) -> Result<Vec<Trial>, jvm::Error> {
        let cases = catalog.encode(inputs);
        let trials = self.worker.compare(catalog.symbols(), &cases, step_limit, learns)?;
        self.work += STEPS_PER_BYTE * cases.size() as u64 + trials.iter().map(work_of).sum::<u64>();
        Ok(trials)
    }

    pub fn start_fresh(
        &mut self,
        catalog: &Catalog,
        inputs: &[Scenario],
        planting: &Planting,
    ) -> Result<Vec<Option<i64>>, jvm::Error> {
        self.worker.start_fresh(catalog.symbols(), &catalog.encode(inputs), planting)
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Gives what follows an allowance of work of its own, so that no earlier stage can leave it without any.
    pub fn start_stage(&mut self) {
        self.allowance = self.after_part_of_stage(1);
    }

    /// As [`Self::start_stage`], for a task that needs a few hundred calls.
    pub fn start_lesser_stage(&mut self) {
        self.allowance = self.after_part_of_stage(3);
    }

    /// For a lesser task of the stage, however much the earlier ones took.
    pub fn leave_some_work(&mut self) {
        self.allowance = self.allowance.max(self.after_part_of_stage(10));
    }

    /// The work so far, and that of a stage divided by `parts`.
    fn after_part_of_stage(&self, parts: u64) -> u64 {
        self.work + self.worker.recording_work + WORK_OF_A_STAGE / self.thinning_of_stages / parts
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn is_overworked(&self) -> bool {
        self.work + self.worker.recording_work >= self.allowance
    }

    /// Whether the time limit or the allowance of work is used up.
    pub fn is_out_of_time(&self) -> bool {
        self.is_overworked() || self.is_past_deadline()
    }
}

fn work_of(trial: &Trial) -> u64 {
    match trial.status {
        Status::Lost { .. } => STEPS_PER_HANG,
        _ => u64::from(trial.steps) + STEPS_PER_WAIT * u64::from(was_stopped(trial, &[Stop::Blocked, Stop::Threads])),
    }
}

pub(super) fn was_stopped(trial: &Trial, stops: &[Stop]) -> bool {
    let observations = match &trial.status {
        Status::Unobserved(observations) => &observations[..],
        Status::Unbuilt { why, .. } => std::slice::from_ref(why),
        _ => &[],
    };
    observations.iter().any(|observation| matches!(observation, Observation::Stopped(stop) if stops.contains(stop)))
}
