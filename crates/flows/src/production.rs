//! All that the logs have shown: which flows, on which days, how often.

use crate::{Day, Flow, Mismatch, Step};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

/// Fewer cases than this may be noise, which must not excuse a regression.
const CASES_TO_MOVE: u64 = 5;

#[derive(Debug, Default, PartialEq)]
pub struct Production(BTreeMap<Flow, Cases>);

/// The number of cases of one flow, by log day.
pub type Cases = BTreeMap<Day, u64>;

impl Production {
    pub fn add(&mut self, flow: Flow, cases: impl IntoIterator<Item = (Day, u64)>) {
        let known = self.0.entry(flow).or_default();
        for (day, count) in cases {
            let sum = known.entry(day).or_default();
            *sum = sum.saturating_add(count);
        }
    }

    pub fn flows(&self) -> impl Iterator<Item = (&Flow, &Cases)> {
        self.0.iter()
    }

    pub fn counted(&self) -> impl Iterator<Item = (Day, &Flow, u64)> {
        self.flows().flat_map(|(flow, cases)| cases.iter().map(move |(&day, &count)| (day, flow, count)))
    }

    pub fn days(&self) -> BTreeSet<Day> {
        self.counted().map(|(day, ..)| day).collect()
    }

    pub fn contains(&self, flow: &Flow) -> bool {
        self.0.contains_key(flow)
    }

    /// On all days together.
    pub fn cases(&self, flow: &Flow) -> u64 {
        self.0.get(flow).map_or(0, total)
    }

    /// The fewest flows that make up `percent` of all cases.
    pub fn flows_to_cover(&self, percent: u8) -> usize {
        let mut cases: Vec<u128> = self.0.values().map(|cases| total(cases).into()).collect();
        cases.sort_unstable_by(|a, b| b.cmp(a));
        let wanted = cases.iter().sum::<u128>() * u128::from(percent);
        let covered_before = cases.iter().scan(0, |sum, count| Some(mem::replace(sum, *sum + count)));
        covered_before.take_while(|covered| 100 * covered < wanted).count()
    }

    /// Flows that differ only in their actions, together.
    pub(crate) fn by_stimuli(&self) -> impl Iterator<Item = Vec<(&Flow, &Cases)>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (flow, cases) in self.flows() {
            groups.entry(flow.stimuli()).or_default().push((flow, cases));
        }
        groups.into_values()
    }

    /// The test that should replace `flow`, if production itself has moved to the actions that were observed.
    pub fn successor(&self, flow: &Flow, mismatch: &Mismatch) -> Option<&Flow> {
        let (usual, usual_cases) = usual_now(&self.answers(flow))?;
        let is_left_behind = self.0.get(flow).is_none_or(|cases| has_moved(cases, usual_cases));
        (is_observed(usual, flow, mismatch) && is_left_behind).then_some(usual)
    }

    /// The flow with the observed actions, if most cases with these inputs had them.
    pub(crate) fn usual_with(&self, flow: &Flow, mismatch: &Mismatch) -> Option<&Flow> {
        let answers = self.answers(flow);
        let all: u128 = answers.iter().map(|(_, cases)| u128::from(total(cases))).sum();
        let (usual, _) = answers.into_iter().find(|(_, cases)| 2 * u128::from(total(cases)) > all)?;
        is_observed(usual, flow, mismatch).then_some(usual)
    }

    /// The flows that have the same inputs.
    fn answers(&self, flow: &Flow) -> Vec<(&Flow, &Cases)> {
        // Flows are ordered by the inputs of their first step before anything else, so these lie side by side.
        let first = Step { actions: BTreeSet::new(), ..flow.steps[0].clone() };
        let (stimuli, near) = (flow.stimuli(), self.0.range(Flow { steps: vec![first] }..));
        let near = near.take_while(|(other, _)| other.stimuli()[0] == stimuli[0]);
        near.filter(|(other, _)| other.stimuli() == stimuli).collect()
    }
}

/// Whether `other` is what the failed run of `flow` did, as far as it came.
fn is_observed(other: &Flow, flow: &Flow, Mismatch { step, observed, .. }: &Mismatch) -> bool {
    let Some(actions) = other.steps.get(*step).map(|step| &step.actions) else { return false };
    // Of a reply with another status, a run tells nothing else.
    let is_of_status = |status| observed.as_ref().is_some_and(|it| it.len() == 1 && it.contains(status));
    let new_status = other.steps[*step].status().filter(|&it| Some(it) != flow.steps[*step].status());
    (observed.as_ref() == Some(actions) || new_status.is_some_and(is_of_status))
        && *actions != flow.steps[*step].actions
        && other.steps[..*step] == flow.steps[..*step]
}

pub(crate) fn total(cases: &Cases) -> u64 {
    cases.values().fold(0, |sum, &count| sum.saturating_add(count))
}

/// Whether `flow` once was the usual one of `answers`, and another is now.
pub(crate) fn is_outdated(flow: &Flow, cases: &Cases, answers: &[(&Flow, &Cases)]) -> bool {
    answers.len() > 1 && usual_now(answers).is_some_and(|(usual, now)| usual != flow && has_moved(cases, now))
}

/// The answer in most of the latest cases.
fn usual_now<'a>(answers: &[(&'a Flow, &'a Cases)]) -> Option<(&'a Flow, &'a Cases)> {
    let since = |cases: &Cases, day: Day| cases.range(day..).map(|(_, &count)| u128::from(count)).sum::<u128>();
    let all_since = |day: Day| answers.iter().map(|(_, cases)| since(cases, day)).sum::<u128>();
    let days: BTreeSet<Day> = answers.iter().flat_map(|(_, cases)| cases.keys().copied()).collect();
    let start = days.into_iter().rev().find(|&day| all_since(day) >= CASES_TO_MOVE.into())?;
    answers.iter().copied().find(|(_, cases)| 2 * since(cases, start) > all_since(start))
}

/// Whether `old` had more cases than `new`, up to some day. An answer that was always rare is noise in the log,
/// and production has not moved away from it.
fn has_moved(old: &Cases, new: &Cases) -> bool {
    let mut lead = 0i128;
    let days: BTreeSet<&Day> = old.keys().chain(new.keys()).collect();
    days.into_iter().any(|day| {
        let on_day = |cases: &Cases| i128::from(cases.get(day).copied().unwrap_or(0));
        lead += on_day(old) - on_day(new);
        lead > 0
    })
}
