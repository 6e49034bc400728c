//! Each changed block is a goal, until a call that runs it differs. So one edit's difference does not hide another's.

use super::Finding;
use crate::input::{Catalog, Random, Scenario};
use java::{Mark, Name};
use std::collections::BTreeMap;
use std::rc::Rc;

const INPUTS_PER_GOAL: usize = 4;

/// A goal that was just reached gets about so many tries before the others weigh as much again.
const FIRST_TRIES: u32 = 30;

#[derive(Default)]
pub struct Goals {
    /// By mark.
    open: BTreeMap<u32, Open>,
    /// By mark, the simplest difference that runs it, after whether that is an absurd one and its cost.
    shown: BTreeMap<u32, ((bool, u64), Rc<Finding>)>,
    /// The inputs that have had the settings of a class.
    configured: Vec<(Name, Rc<Scenario>)>,
}

/// A block that has run only in calls that agreed.
#[derive(Default)]
struct Open {
    /// The simplest first, each after whether it threw and its cost.
    inputs: Vec<((bool, u64), Rc<Scenario>)>,
    /// Of the inputs that did something new, how many ran it. What most run needs no aiming at.
    reached_by: u32,
    tries: u32,
    is_configured: bool,
}

impl Goals {
    pub fn progress(&self) -> usize {
        self.open.len() + 2 * self.shown.len()
    }

    pub fn note_agreement(&mut self, catalog: &Catalog, input: &Scenario, marks: &[u32], threw: bool) {
        let mut kept = None;
        for &mark in marks.iter().filter(|mark| self.shown.get(mark).is_none_or(|((is_absurd, _), _)| *is_absurd)) {
            let (rank, input) = kept.get_or_insert_with(|| ((threw, catalog.cost(input)), Rc::new(input.bare())));
            let goal = self.open.entry(mark).or_default();
            goal.reached_by += 1;
            goal.inputs.insert(goal.inputs.partition_point(|(known, _)| known <= rank), (*rank, input.clone()));
            goal.inputs.truncate(INPUTS_PER_GOAL);
        }
    }

    pub fn note_difference(&mut self, cost: u64, finding: &Finding) {
        let (kind, mut kept) = (finding.kind(), None);
        let rank = (kind.is_absurd || kind.is_rejected() || kind.doubt > 0, cost);
        for &mark in &finding.marks {
            // An absurd input does not settle a goal: the same edit may change ordinary calls too.
            if !rank.0 {
                self.open.remove(&mark);
            }
            if self.shown.get(&mark).is_none_or(|(known, _)| rank < *known) {
                self.shown.insert(mark, (rank, kept.get_or_insert_with(|| Rc::new(finding.clone())).clone()));
            }
        }
    }

    /// An input that runs an open goal, mostly one that is hard to reach and has had few tries.
    pub fn pick(&mut self, random: &mut Random) -> Option<&Scenario> {
        let weight = |goal: &Open| 1 + 100_000 / (FIRST_TRIES + goal.tries) / goal.reached_by.isqrt();
        let mark = random.weighted(self.open.iter().map(|(mark, goal)| (weight(goal), *mark)))?;
        let goal = self.open.get_mut(&mark)?;
        goal.tries += 1;
        random.choice(&goal.inputs).map(|(_, input)| &**input)
    }

    /// The class of an open goal, and an input that runs it and returns. The goals that are hard to reach come first.
    pub fn next_to_configure(&mut self, marks: &[Mark]) -> Option<(Name, Rc<Scenario>)> {
        loop {
            let returns = |goal: &Open| goal.inputs.first().is_some_and(|((threw, _), _)| !threw);
            let waiting = self.open.iter_mut().filter(|(_, goal)| !goal.is_configured && returns(goal));
            let (mark, goal) = waiting.min_by_key(|(_, goal)| goal.reached_by)?;
            goal.is_configured = true;
            let (class, input) = (&marks[*mark as usize].method.owner, &goal.inputs[0].1);
            if !self.configured.iter().any(|known| known.0 == *class && Rc::ptr_eq(&known.1, input)) {
                self.configured.push((class.clone(), input.clone()));
                return self.configured.last().cloned();
            }
        }
    }

    /// The differences that run some block at the least cost, the simplest first.
    pub fn differences(&self) -> Vec<&Finding> {
        let mut all = Vec::from_iter(self.shown.values());
        all.sort_by_key(|(rank, finding)| (*rank, finding.path));
        all.dedup_by(|a, b| Rc::ptr_eq(&a.1, &b.1));
        all.into_iter().map(|(_, finding)| &**finding).collect()
    }
}
