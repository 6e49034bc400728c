//! Runs inputs under the mutants that one member may reach, and gives up on those that lead nowhere.
//!
//! `infer` ranks formulas with it, `export` chooses calls, and `mutate` looks for kills.

use super::Runner;
use super::runner::{STEPS_PER_BYTE, STEPS_PER_HANG};
use crate::api::Callable;
use crate::input::{Catalog, Scenario};
use java::{ClassPath, MethodRef, Mutant, Side};
use jvm::{Cases, Effect, MutantId, Mutated, Mutation, Plan, Target, Terms};

/// Deeper than this, other members are nearer to the code.
const MOST_METHODS: usize = 60;

/// A mutant that has infected so many calls and is still open is taken to be equivalent, or beyond the oracles.
const PATIENCE: u32 = 120;

/// A call that does not end takes all its steps, so it counts as this many.
const WEIGHT_OF_STOP: u32 = 30;

pub struct Scheduler {
    pub plan: Plan,
    /// The nearest first. Each is known by its index here.
    pub mutants: Vec<Scheduled>,
    /// In steps.
    pub work_left: u64,
    /// Whether to look for a difference that a caller could see.
    pub seeks_differences: bool,
    /// Whether a mutant is active outside the call too.
    pub is_throughout: bool,
}

pub struct Scheduled {
    pub mutant: Mutant,
    /// Among the mutants of its class.
    pub index: usize,
    pub id: MutantId,
    /// How many more calls it may infect.
    pub patience: u32,
}

impl Scheduler {
    /// `version` is the new one. `further` are methods that the member is known to lead to, however deep they lie.
    pub fn new(
        version: &ClassPath,
        member: &Callable,
        further: &[MethodRef],
        work_left: u64,
        is_wanted: impl Fn(&Mutant) -> bool,
    ) -> Scheduler {
        let callees = member.method().map(|it| version.methods_run_by(&member.class, it, MOST_METHODS));
        let mut methods: Vec<MethodRef> = callees.iter().flatten().map(|method| (&**method).into()).collect();
        for method in further {
            if !methods.contains(method) {
                methods.push(method.clone());
            }
        }
        let (mut plan, mut mutants) = (Plan::default(), Vec::new());
        for method in methods {
            let of_class = version.mutants(&method.owner);
            for (index, mutant) in of_class.iter().enumerate().filter(|(_, it)| it.method == method && is_wanted(it)) {
                let id = plan.id(Side::New, &of_class, index);
                mutants.push(Scheduled { mutant: mutant.clone(), index, id, patience: PATIENCE });
            }
        }
        Scheduler { plan, mutants, work_left, seeks_differences: false, is_throughout: false }
    }

    /// The mutants that it has not given up on.
    pub fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.mutants.len()).filter(|&at| self.mutants[at].patience > 0)
    }

    pub fn is_spent(&self, runner: &Runner) -> bool {
        self.work_left == 0 || runner.is_out_of_time()
    }

    /// A mutant that is run until it has changed or stopped so many calls of a batch.
    pub fn target(&self, mutant: usize, most_effects: usize) -> (usize, Target) {
        (mutant, Target::new(self.mutants[mutant].id, most_effects))
    }

    /// One result for each input, with its effects by mutant. Once the work or the time is spent, there are no effects.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        catalog: &Catalog,
        inputs: &[Scenario],
        terms: &Terms,
        targets: impl IntoIterator<Item = (usize, Target)>,
    ) -> Result<Vec<Mutated>, jvm::Error> {
        let (mutants, targets): (Vec<_>, Vec<_>) = targets.into_iter().unzip();
        if inputs.is_empty() || targets.is_empty() || self.is_spent(runner) {
            return Ok(inputs.iter().map(|_| Mutated::default()).collect());
        }
        let (looks, step_limit, work_limit) = (self.seeks_differences, runner.step_limit, self.work_left);
        let (plan, is_throughout) = (&self.plan, self.is_throughout);
        let mutation = Mutation { plan, targets: &targets, terms, looks, is_throughout, step_limit, work_limit };
        let cases = catalog.encode(inputs);
        let mut results = runner.worker.mutate(catalog.symbols(), &cases, &mutation)?;
        self.work_left =
            work_limit.saturating_sub(work_of_batch(&cases, results.iter().map(|it| (it.work, it.is_lost))));
        for (at, effect) in results.iter_mut().flat_map(|it| &mut it.effects) {
            *at = mutants[*at];
            let cost = match effect {
                Effect::Reached => 0,
                Effect::Infected | Effect::Changed { .. } => 1,
                Effect::Stopped { .. } => WEIGHT_OF_STOP,
            };
            self.mutants[*at].patience = self.mutants[*at].patience.saturating_sub(cost);
        }
        Ok(results)
    }
}

/// What it cost to send the cases and to run them. Each comes with its steps, and with whether it ended the worker.
pub fn work_of_batch(cases: &Cases, results: impl Iterator<Item = (u64, bool)>) -> u64 {
    let running: u64 = results.map(|(steps, is_lost)| steps + STEPS_PER_HANG * u64::from(is_lost)).sum();
    STEPS_PER_BYTE * cases.size() as u64 + running
}
