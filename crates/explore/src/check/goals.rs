//! Says which calls are worth a test: those that reach an oracle, refute one of its `rivals`, kill a mutant, or run further code.

use super::harness::OracleResults;
use crate::input::{Catalog, Scenario};
use crate::search::{Runner, Scheduler};
use java::Name;
use jvm::{Effect, Mutated, Terms};
use std::collections::BTreeSet;

/// Less than half a second.
const MOST_WORK: u64 = 20_000_000;
const BATCH: usize = 32;

/// With a few killers for each mutant, fewer calls are needed to kill all.
const ENOUGH_KILLS: usize = 4;

/// Once a member has this many calls, it gets no more for a goal of that kind.
const MOST_FOR_RIVALS: usize = 8;
const MOST_FOR_KILLS: usize = 12;
const MOST_FOR_COVERAGE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Oracle(usize),
    Rival(usize),
    Kill(usize),
    /// Each condition, calculation, statement call and return has a mutant, so to run those is to cover the code.
    Cover(usize),
}

pub type Call = (Scenario, OracleResults);
pub type Goals = BTreeSet<Goal>;

/// What a call does for its whole class: it kills, or only runs, the mutant with that index in that class.
pub type Merits = BTreeSet<(bool, Name, usize)>;

/// The mutants of one member, and of the code that only its class can call.
pub struct MutantGoals {
    scheduler: Scheduler,
    terms: Terms,
}

impl MutantGoals {
    /// `terms` end in the results of the oracles. `None` if the input calls no member.
    pub fn of(catalog: &Catalog, input: &Scenario, terms: Terms) -> Option<MutantGoals> {
        let (path, callable) = (&catalog.api.new, &catalog.op(input.member?).callable);
        let is_own = |owner: &str| path.is_subclass(&callable.class, owner) || !path.is_accessible(owner);
        let scheduler = Scheduler::new(path, callable, &[], MOST_WORK, |mutant| is_own(&mutant.method.owner));
        Some(MutantGoals { scheduler, terms })
    }

    /// For each call. A mutant is tried until it is settled, so the first calls have the most complete goals.
    pub fn goals(&mut self, runner: &mut Runner, catalog: &Catalog, calls: &[Call]) -> Result<Vec<Goals>, jvm::Error> {
        let mut goals: Vec<Goals> = Vec::new();
        for batch in calls.chunks(BATCH) {
            let kills = |at: usize| goals.iter().filter(|it| it.contains(&Goal::Kill(at))).count();
            let open = Vec::from_iter(self.scheduler.open().filter(|&at| kills(at) < ENOUGH_KILLS));
            goals.extend(self.reached(runner, catalog, batch, open)?);
        }
        self.scheduler.work_left = MOST_WORK;
        Ok(goals)
    }

    pub fn merits(&self, goals: &Goals) -> Merits {
        let merit = |goal: &Goal| {
            let scheduled = &self.scheduler.mutants[goal.mutant()?];
            Some((matches!(goal, Goal::Kill(_)), scheduled.mutant.method.owner.clone(), scheduled.index))
        };
        goals.iter().filter_map(merit).collect()
    }

    /// For each call, whether it has all these goals that concern mutants.
    pub fn meet(
        &mut self,
        runner: &mut Runner,
        catalog: &Catalog,
        calls: &[Call],
        wanted: &Goals,
    ) -> Result<Vec<bool>, jvm::Error> {
        let mutants = BTreeSet::from_iter(wanted.iter().filter_map(Goal::mutant));
        let meets = |goals: &Goals| wanted.difference(goals).all(|goal| goal.mutant().is_none());
        Ok(self.reached(runner, catalog, calls, mutants)?.iter().map(meets).collect())
    }

    /// For each call, which of the mutants it runs, and which of them its test would kill.
    fn reached(
        &mut self,
        runner: &mut Runner,
        catalog: &Catalog,
        calls: &[Call],
        mutants: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<Goals>, jvm::Error> {
        let targets = Vec::from_iter(mutants.into_iter().map(|at| self.scheduler.target(at, calls.len())));
        let inputs = Vec::from_iter(calls.iter().map(|(input, _)| input.clone()));
        let goals = |(mutated, (_, original)): (Mutated, &Call)| {
            let mut goals = Goals::new();
            for (mutant, effect) in mutated.effects {
                goals.insert(Goal::Cover(mutant));
                let Effect::Changed { recording: Some(recording), .. } = effect else { continue };
                let results = Some(OracleResults::read(recording)).filter(|it| *it != OracleResults::default());
                let kills = results.is_some_and(|it| it.breaks_any() || it.has_thrown() != original.has_thrown());
                goals.extend(kills.then_some(Goal::Kill(mutant)));
            }
            goals
        };
        let results = self.scheduler.run(runner, catalog, &inputs, &self.terms, targets)?;
        Ok(results.into_iter().zip(calls).map(goals).collect())
    }
}

impl Goal {
    fn mutant(&self) -> Option<usize> {
        if let Goal::Kill(at) | Goal::Cover(at) = self { Some(*at) } else { None }
    }
}

/// The index of each chosen call, with the goals that no earlier one has.
///
/// Each oracle gets the call that shows the most, by its appeal and the rivals that it refutes, or else the first. So do
/// the remaining rivals. Then come the calls that kill the most of the remaining mutants, and then those that run the
/// most of the remaining code.
pub fn cover(mut goals: Vec<Goals>, appeals: &[f64]) -> Vec<(usize, Goals)> {
    let mut chosen = Vec::new();
    loop {
        let best = |most: usize, is_of_kind: fn(&&Goal) -> bool| {
            let count = |&at: &usize| goals[at].iter().filter(is_of_kind).count();
            (0..goals.len()).rev().max_by_key(count).filter(|at| count(at) > 0 && chosen.len() < most)
        };
        let oracle = goals.iter().filter_map(Goals::first).find(|goal| matches!(goal, Goal::Oracle(_)));
        let reaching = (0..goals.len()).rev().filter(|&at| oracle.is_some_and(|it| goals[at].contains(it)));
        let refuted = |at: usize| goals[at].iter().filter(|goal| matches!(goal, Goal::Rival(_))).count();
        let shown = |at: usize| appeals[at] * (1 + refuted(at)) as f64;
        let by_shown = |a: &usize, b: &usize| shown(*a).total_cmp(&shown(*b));
        let refuting = (0..goals.len()).rev().filter(|&at| refuted(at) > 0 && chosen.len() < MOST_FOR_RIVALS);
        let next = (reaching.max_by(by_shown))
            .or_else(|| refuting.max_by(by_shown))
            .or_else(|| best(MOST_FOR_KILLS, |goal| matches!(goal, Goal::Kill(_))))
            .or_else(|| best(MOST_FOR_COVERAGE, |goal| matches!(goal, Goal::Cover(_))));
        let Some(next) = next else { return chosen };
        let reached = goals[next].clone();
        goals.iter_mut().for_each(|goals| goals.retain(|goal| !reached.contains(goal)));
        chosen.push((next, reached));
    }
}

#[cfg(test)]
mod tests {
    use super::Goal::{Cover, Kill, Oracle, Rival};

    #[test]
    fn oracles_come_before_kills_and_kills_before_coverage() {
        let goals = [
            vec![Oracle(0), Cover(0)],
            vec![Oracle(0), Cover(2)],
            vec![Oracle(0), Kill(0), Cover(0)],
            vec![Oracle(0), Kill(0), Kill(1), Cover(0), Cover(1)],
            vec![Oracle(0), Cover(1)],
        ];
        let chosen = super::cover(goals.map(super::Goals::from_iter).into(), &[2.0, 1.0, 0.0, 0.0, 2.0]);
        assert_eq!(Vec::from_iter(chosen.iter().map(|(call, _)| *call)), [0, 3, 1]);
    }

    #[test]
    fn an_oracle_gets_the_call_that_refutes_its_rivals() {
        let goals = [vec![Oracle(0)], vec![Oracle(0), Rival(2)], vec![Oracle(0), Rival(0), Rival(1)]];
        let chosen = super::cover(goals.map(super::Goals::from_iter).into(), &[2.0, 0.5, 1.0]);
        assert_eq!(Vec::from_iter(chosen.iter().map(|(call, _)| *call)), [2, 1]);
    }
}
