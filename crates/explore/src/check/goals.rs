//! Says which calls are worth a test: those that reach an oracle, kill a mutant, or run further code.

use super::harness::Letters;
use crate::input::{Catalog, Scenario};
use crate::search::{ReachedMutants, Runner};
use java::Name;
use jvm::{Effect, Mutation, Target, Terms};
use std::collections::BTreeSet;

/// Less than half a second.
const MOST_WORK: u64 = 20_000_000;
const BATCH: usize = 32;

/// With a few killers for each mutant, fewer calls are needed to kill all.
const ENOUGH_KILLS: usize = 4;

/// A mutant that changed so many calls unnoticed is taken to be beyond the oracles.
const MOST_MISSES: usize = 120;
const MISSES_OF_STOP: usize = 40;

/// Once a member has this many calls, it gets no more for a goal of that kind.
const MOST_FOR_KILLS: usize = 12;
const MOST_FOR_COVERAGE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Oracle(usize),
    Kill(usize),
    /// Each condition, calculation, statement call and return has a mutant, so to run those is to cover the code.
    Cover(usize),
}

pub type Goals = BTreeSet<Goal>;

/// What a call does for its whole class: it kills, or only runs, the mutant with that index in that class.
pub type Merits = BTreeSet<(bool, Name, usize)>;

/// The mutants of one member, and of the code that only its class can call.
pub struct Quarry {
    reachable: ReachedMutants,
    terms: Terms,
    work: u64,
}

impl Quarry {
    /// `terms` end in the verdicts of the oracles. `None` if the input calls no member.
    pub fn of(catalog: &Catalog, input: &Scenario, terms: Terms) -> Option<Quarry> {
        let (path, callable) = (&catalog.api.new, &catalog.op(input.member?).callable);
        let is_own = |owner: &str| path.is_subclass(&callable.class, owner) || !path.is_accessible(owner);
        let reachable = ReachedMutants::of(path, callable, &[], |mutant| is_own(&mutant.method.owner));
        Some(Quarry { reachable, terms, work: 0 })
    }

    /// For each call. A mutant is tried until it is settled, so the first calls have the most complete goals.
    pub fn goals(
        &mut self,
        runner: &mut Runner,
        catalog: &Catalog,
        calls: &[(Scenario, Letters)],
    ) -> Result<Vec<Goals>, jvm::Error> {
        let mut tallies = vec![(0, 0); self.reachable.entries.len()];
        let mut goals = Vec::new();
        for batch in calls.chunks(BATCH) {
            let is_open = |&at: &usize| tallies[at].0 < ENOUGH_KILLS && tallies[at].1 < MOST_MISSES;
            let open = Vec::from_iter((0..tallies.len()).filter(is_open));
            for outcomes in self.tried(runner, catalog, batch, &open)? {
                for &(mutant, is_killed, misses) in &outcomes {
                    tallies[mutant] = (tallies[mutant].0 + usize::from(is_killed), tallies[mutant].1 + misses);
                }
                goals.push(reached(&outcomes));
            }
        }
        self.work = 0;
        Ok(goals)
    }

    pub fn merits(&self, goals: &Goals) -> Merits {
        let merit = |goal: &Goal| {
            let (Goal::Kill(at) | Goal::Cover(at)) = goal else { return None };
            let entry = &self.reachable.entries[*at];
            Some((matches!(goal, Goal::Kill(_)), entry.mutant.method.owner.clone(), entry.index))
        };
        goals.iter().filter_map(merit).collect()
    }

    /// For each call, whether it has all these goals that concern mutants.
    pub fn meet(
        &mut self,
        runner: &mut Runner,
        catalog: &Catalog,
        calls: &[(Scenario, Letters)],
        wanted: &Goals,
    ) -> Result<Vec<bool>, jvm::Error> {
        let mutant = |goal: &Goal| if let Goal::Kill(at) | Goal::Cover(at) = goal { Some(*at) } else { None };
        let mutants = Vec::from_iter(BTreeSet::from_iter(wanted.iter().filter_map(mutant)));
        let meets = |goals: Goals| wanted.difference(&goals).all(|goal| mutant(goal).is_none());
        Ok(self.tried(runner, catalog, calls, &mutants)?.iter().map(|outcomes| meets(reached(outcomes))).collect())
    }

    /// For each call, the mutants that it runs, each with whether a test would kill it and with what a miss counts.
    fn tried(
        &mut self,
        runner: &mut Runner,
        catalog: &Catalog,
        calls: &[(Scenario, Letters)],
        mutants: &[usize],
    ) -> Result<Vec<Vec<Outcome>>, jvm::Error> {
        if calls.is_empty() || mutants.is_empty() || self.work >= MOST_WORK || runner.is_out_of_time() {
            return Ok(vec![Vec::new(); calls.len()]);
        }
        let target = |&at: &usize| Target::new(self.reachable.entries[at].id, calls.len());
        let mutation = Mutation {
            plan: &self.reachable.plan,
            targets: &Vec::from_iter(mutants.iter().map(target)),
            terms: &self.terms,
            looks: false,
            step_limit: runner.step_limit,
            work_limit: MOST_WORK - self.work,
        };
        let inputs = Vec::from_iter(calls.iter().map(|(input, _)| input.clone()));
        let mut all = Vec::new();
        for (mutated, (_, original)) in runner.mutate(catalog, &inputs, &mutation)?.into_iter().zip(calls) {
            self.work += mutated.work;
            let outcome = |(target, effect): (usize, Effect)| match effect {
                Effect::Reached | Effect::Infected => (mutants[target], false, 0),
                Effect::Stopped { .. } => (mutants[target], false, MISSES_OF_STOP),
                Effect::Changed { recording, .. } => {
                    let letters = recording.map(Letters::read).filter(|letters| *letters != Letters::default());
                    let kills = letters.is_some_and(|it| it.breaks_any() || it.has_thrown() != original.has_thrown());
                    (mutants[target], kills, usize::from(!kills))
                }
            };
            all.push(mutated.effects.into_iter().map(outcome).collect());
        }
        Ok(all)
    }
}

type Outcome = (usize, bool, usize);

fn reached(outcomes: &[Outcome]) -> Goals {
    let kills = outcomes.iter().filter(|(_, is_killed, _)| *is_killed).map(|(mutant, ..)| Goal::Kill(*mutant));
    outcomes.iter().map(|(mutant, ..)| Goal::Cover(*mutant)).chain(kills).collect()
}

/// The index of each chosen call, with the goals that no earlier one has.
///
/// Each oracle gets the first call that reaches it. Then come those that kill the most of the remaining mutants, and
/// then those that run the most of the remaining code.
pub fn cover(mut goals: Vec<Goals>) -> Vec<(usize, Goals)> {
    let mut chosen = Vec::new();
    loop {
        let best = |most: usize, is_of_kind: fn(&&Goal) -> bool| {
            let count = |&at: &usize| goals[at].iter().filter(is_of_kind).count();
            (0..goals.len()).rev().max_by_key(count).filter(|at| count(at) > 0 && chosen.len() < most)
        };
        let next = (goals.iter().position(|goals| matches!(goals.first(), Some(Goal::Oracle(_)))))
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
    use super::Goal::{Cover, Kill, Oracle};

    #[test]
    fn oracles_come_before_kills_and_kills_before_coverage() {
        let goals = [
            vec![Oracle(0), Cover(0)],
            vec![Oracle(0), Cover(2)],
            vec![Oracle(0), Kill(0), Cover(0)],
            vec![Oracle(0), Kill(0), Kill(1), Cover(0), Cover(1)],
            vec![Oracle(0), Cover(1)],
        ];
        let chosen = super::cover(goals.map(super::Goals::from_iter).into());
        assert_eq!(Vec::from_iter(chosen.iter().map(|(call, _)| *call)), [0, 3, 1]);
    }
}
