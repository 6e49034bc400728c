//! Plants faults in changed code, and finds out whether a member's inputs notice them.

use super::variations::Variations;
use crate::input::{Generator, Scenario};
use crate::search::{Findings, Runner, work_of_batch};
use java::{Demand, DemandKind, Faults, Side};
use jvm::{Exposure, MutantId, Plan, Planting, Ran};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// For each call of the member's budget. Most faults are noticed by the first input that reaches them, so this is
/// spent only where some are not.
const WORK_PER_CALL: u64 = 500;
const CALLS_PER_VARIATION: u64 = 10;

/// Each costs loading and initialising the classes again.
const MOST_FRESH_STARTS: usize = 8;
const INPUTS_OF_FRESH_START: usize = 256;

/// The faults of one version, and how far the inputs took them.
pub struct Planted {
    side: Side,
    plan: Plan,
    pub demands: Vec<Trial>,
    exposures: FxHashMap<MutantId, Exposure>,
}

pub struct Trial {
    pub demand: Demand,
    pub ran: Ran,
    faults: Vec<MutantId>,
    /// The member answers for its edit, and so may spend more on it.
    is_answered: bool,
}

impl Planted {
    pub fn new(side: Side) -> Planted {
        Planted { side, plan: Plan::default(), demands: Vec::new(), exposures: FxHashMap::default() }
    }

    pub fn add(&mut self, of_class: &Arc<Faults>, demand: &Demand, ran: Ran, is_answered: bool) {
        let faults = demand.faults.iter().map(|&index| self.plan.id_of_fault(self.side, &of_class.faults, index));
        self.demands.push(Trial { faults: faults.collect(), demand: demand.clone(), ran, is_answered });
    }

    fn exposures<'p>(&'p self, trial: &'p Trial) -> impl Iterator<Item = Exposure> + 'p {
        trial.faults.iter().map(|fault| self.exposures.get(fault).copied().unwrap_or_default())
    }

    pub fn is_noticed(&self, trial: &Trial) -> bool {
        self.exposures(trial).any(|it| it == Exposure::Noticed)
    }

    pub fn is_met(&self, trial: &Trial) -> bool {
        let furthest = self.exposures(trial).max().unwrap_or_default();
        match trial.demand.kind {
            // An initialiser has no input that could send it the other way.
            DemandKind::Branch if furthest == Exposure::None => trial.ran.in_initialiser(),
            DemandKind::Branch => self.exposures(trial).all(|it| it >= Exposure::Infected),
            DemandKind::Operator => furthest == Exposure::Noticed,
            // A value of which no other can be made leaves nothing to notice.
            _ => matches!(furthest, Exposure::Reached | Exposure::Noticed),
        }
    }

    fn open(&self) -> impl Iterator<Item = &Trial> {
        self.demands.iter().filter(|it| !self.is_met(it) && (it.ran.at_all() || it.ran.in_initialiser()))
    }

    /// The faults of the demands that are not met, each with how far it must be taken.
    fn wanted(&self) -> Vec<(MutantId, Exposure)> {
        let mut wanted = std::collections::BTreeMap::<MutantId, Exposure>::new();
        for trial in self.open().filter(|it| it.ran.at_all()) {
            let exposure = if trial.demand.kind == DemandKind::Branch { Exposure::Infected } else { Exposure::Noticed };
            trial
                .faults
                .iter()
                .for_each(|&it| _ = wanted.entry(it).and_modify(|it| *it = exposure.max(*it)).or_insert(exposure));
        }
        wanted.into_iter().collect()
    }

    /// `calls` is the budget that the search had.
    pub fn expose(
        &mut self,
        generator: &mut Generator,
        runner: &mut Runner,
        findings: &Findings,
        calls: u64,
    ) -> Result<(), jvm::Error> {
        let mut variations = Variations::new(findings, calls / CALLS_PER_VARIATION);
        let mut work_left = (calls * WORK_PER_CALL).max(2_000_000);
        while work_left > 0 && !runner.is_past_deadline() {
            let faults = self.wanted();
            let inputs = if faults.is_empty() { Vec::new() } else { variations.next(generator) };
            if inputs.is_empty() {
                break;
            }
            let planting = self.planting(&faults, runner, findings, work_left);
            let cases = generator.catalog.encode(&inputs);
            let results = runner.worker.expose(generator.catalog.symbols(), &cases, &planting)?;
            work_left = work_left.saturating_sub(work_of_batch(&cases, results.iter().map(|it| (it.work, it.is_lost))));
            for (input, result) in inputs.into_iter().zip(results) {
                for &(index, exposure) in &result.faults {
                    let known = self.exposures.entry(faults[index].0).or_default();
                    *known = exposure.max(*known);
                }
                if result.faults.iter().any(|&(_, exposure)| exposure == Exposure::Infected) {
                    variations.favour(input);
                }
            }
        }
        self.expose_on_fresh_classes(generator, runner, findings, calls)
    }

    /// For code that runs only once, in an initialiser or behind a static cache.
    fn expose_on_fresh_classes(
        &mut self,
        generator: &mut Generator,
        runner: &mut Runner,
        findings: &Findings,
        calls: u64,
    ) -> Result<(), jvm::Error> {
        let is_worth_it = |it: &Trial| it.is_answered && it.demand.kind != DemandKind::Branch;
        let mut tried = Vec::new();
        let mut start: Option<(Vec<Scenario>, Vec<Option<i64>>)> = None;
        while tried.len() < MOST_FRESH_STARTS && !runner.is_past_deadline() {
            // A constant's own faults may serve its line too, so they go first.
            let mut open: Vec<_> = self.open().filter(|it| is_worth_it(it)).collect();
            open.sort_by_key(|it| it.demand.kind == DemandKind::Line);
            let Some(fault) = open.iter().flat_map(|it| &it.faults).copied().find(|it| !tried.contains(it)) else {
                break;
            };
            tried.push(fault);
            let mut run = |catalog: &_, inputs: &[Scenario], faults: &[(MutantId, Exposure)]| {
                let planting = self.planting(faults, runner, findings, calls * WORK_PER_CALL / 4);
                runner.start_fresh(catalog, inputs, &planting)
            };
            if start.is_none() {
                let inputs = Variations::sample(generator, findings, INPUTS_OF_FRESH_START);
                let expected = run(generator.catalog, &inputs, &[])?;
                start = Some((inputs, expected));
            }
            let (inputs, expected) = start.as_ref().expect("it was just set");
            let seen = run(generator.catalog, inputs, &[(fault, Exposure::Noticed)])?;
            if expected.iter().zip(seen).any(|(expected, seen)| expected.zip(seen).is_some_and(|(a, b)| a != b)) {
                self.exposures.insert(fault, Exposure::Noticed);
            }
        }
        Ok(())
    }

    fn planting<'p>(
        &'p self,
        faults: &'p [(MutantId, Exposure)],
        runner: &Runner,
        findings: &Findings,
        work_limit: u64,
    ) -> Planting<'p> {
        let sees_private_state = findings.unsettled_roots == 0;
        Planting {
            side: self.side,
            plan: &self.plan,
            faults,
            sees_private_state,
            step_limit: runner.step_limit,
            work_limit,
        }
    }
}
