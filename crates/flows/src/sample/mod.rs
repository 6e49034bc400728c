//! Chooses the tests that a round explores.

mod clusters;
mod policy;
mod scores;

pub use policy::Policy;
pub use scores::{Scores, Weights};

use crate::production::{is_outdated, total};
use crate::{Day, FAILURES_TO_BE_SURE, Facets, Flow, Phase, Production, Tally, Test, Tests, Thresholds};
use scores::{Counts, Place};
use std::ops::RangeInclusive;

/// A test that always fails rests this long, and is then run again to see whether it has been mended.
const DAYS_OF_REST: i32 = 7;

pub struct Sampler<'a> {
    pub production: &'a Production,
    pub tests: &'a Tests,
    pub facets: &'a Facets,
    pub thresholds: &'a Thresholds,
    /// The run day, whose runs the scores count.
    pub today: Day,
    /// Candidates are the flows that production showed on these days.
    pub log_days: RangeInclusive<Day>,
    pub policy: Policy,
    pub weights: Weights,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pick<'a> {
    pub flow: &'a Flow,
    /// Its scores at the moment when it was picked.
    pub scores: Scores,
}

struct Candidate<'a> {
    flow: &'a Flow,
    place: Place,
    /// The paper's φ3.
    is_anomaly: bool,
    need: Need,
    cases: u64,
    today: Tally,
    total: Tally,
}

/// How much one more run would tell, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// It has failed, too seldom for a finding.
    High,
    Usual,
    /// It is known to fail, or production has moved on to other actions.
    Low,
}

impl Need {
    fn of(test: Option<&Test>, today: Day) -> Need {
        let Some(test) = test else { return Need::Usual };
        match test.runs.iter().rfind(|(_, tally)| tally.runs() > 0) {
            Some((day, _)) if test.total().always_fails() && today.0 - day.0 < DAYS_OF_REST => Need::Low,
            Some((_, last)) if (1..FAILURES_TO_BE_SURE).contains(&last.failed) && !test.total().always_fails() => {
                Need::High
            }
            _ => Need::Usual,
        }
    }
}

impl<'a> Sampler<'a> {
    /// At most `n` distinct tests, in the order of their picking.
    pub fn sample(&self, n: usize, can_run: impl Fn(&Flow) -> bool) -> Vec<Pick<'a>> {
        let shown = self.production.flows().filter(|(_, cases)| cases.range(self.log_days.clone()).next().is_some());
        let mut counts = Counts::new(self.facets, shown.map(|(flow, _)| flow));
        // The round runs every staged test anyway, which only a policy that looks ahead takes into account.
        let is_due = |test: &Test| self.policy.looks_ahead() && test.phase(self.thresholds) == Phase::Staging;
        for (flow, test) in self.tests {
            let place = counts.place(flow);
            counts.add(place, test.on(self.today).runs() + u64::from(is_due(test)));
        }
        let is_open = |flow: &Flow| self.tests.get(flow).is_none_or(|test| !test.is_deployed && !is_due(test));
        let mut candidates = self.candidates(&mut counts, |flow| is_open(flow) && can_run(flow));
        // Policies take the earlier of two equals, so this is what breaks ties.
        let mut random = fastrand::Rng::with_seed(self.seed);
        random.shuffle(&mut candidates);
        self.policy.pick(candidates, n, counts, self.weights, &mut random)
    }

    fn candidates(&self, counts: &mut Counts<'a>, is_wanted: impl Fn(&Flow) -> bool) -> Vec<Candidate<'a>> {
        let mut candidates = Vec::new();
        for answers in self.production.by_stimuli() {
            for &(flow, cases) in &answers {
                let last_shown = cases.range(self.log_days.clone()).next_back();
                let Some((day, _)) = last_shown.filter(|_| is_wanted(flow)) else { continue };
                let test = self.tests.get(flow);
                candidates.push(Candidate {
                    flow,
                    place: counts.place(flow),
                    is_anomaly: answers.iter().any(|&(other, on)| other != flow && on.contains_key(&day.previous())),
                    need: if is_outdated(flow, cases, &answers) { Need::Low } else { Need::of(test, self.today) },
                    cases: total(cases),
                    today: test.map(|test| test.on(self.today)).unwrap_or_default(),
                    total: test.map(Test::total).unwrap_or_default(),
                });
            }
        }
        candidates
    }
}
