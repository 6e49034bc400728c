//! How far a test has come: exploration, staging, deployment.

use crate::{Day, Flow, Outcome};
use serde::Serialize;
use std::collections::BTreeMap;
use std::iter::Sum;

/// With this many failures and no pass, more runs would tell nothing new.
pub const FAILURES_TO_BE_SURE: u64 = 3;

/// Every test that has been planned, run or deployed.
pub type Tests = BTreeMap<Flow, Test>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Test {
    /// By run day.
    pub runs: BTreeMap<Day, Tally>,
    /// Whether it began as a counterfactual, whose oracle is a prediction.
    pub is_counterfactual: bool,
    pub is_deployed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
    pub unavailable: u64,
    pub inexpressible: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Exploration,
    Staging,
    Deployment,
}

/// Both figures must be exceeded, not just reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold {
    pub runs: u64,
    pub pass_rate: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Thresholds {
    /// For the runs of one day.
    pub staging: Threshold,
    /// For all runs.
    pub deployment: Threshold,
}

impl Default for Thresholds {
    /// The paper's.
    fn default() -> Thresholds {
        Thresholds {
            staging: Threshold { runs: 10, pass_rate: 0.90 },
            deployment: Threshold { runs: 50, pass_rate: 0.95 },
        }
    }
}

impl Threshold {
    /// The fewest further passes with which the tally would exceed it.
    pub fn passes_needed(&self, tally: Tally) -> u64 {
        let for_rate = (tally.failed as f64 / (1.0 - self.pass_rate)) as u64;
        // Rounding may leave the estimate a little short.
        let estimate = self.runs.max(for_rate).saturating_sub(tally.runs());
        let is_enough = |&more: &u64| self.is_exceeded_by(Tally { passed: tally.passed + more, ..tally });
        (estimate..estimate.saturating_add(3)).find(is_enough).unwrap_or(estimate)
    }

    fn is_exceeded_by(&self, tally: Tally) -> bool {
        tally.runs() > self.runs && tally.pass_rate().is_some_and(|rate| rate > self.pass_rate)
    }
}

impl Test {
    pub fn on(&self, day: Day) -> Tally {
        self.runs.get(&day).copied().unwrap_or_default()
    }

    pub fn total(&self) -> Tally {
        self.runs.values().copied().sum()
    }

    pub fn phase(&self, thresholds: &Thresholds) -> Phase {
        if self.is_deployed {
            Phase::Deployment
        } else if self.is_staged(&thresholds.staging) || self.is_ready(thresholds) {
            Phase::Staging
        } else {
            Phase::Exploration
        }
    }

    /// Whether it only waits to be written out.
    pub fn is_ready(&self, thresholds: &Thresholds) -> bool {
        !self.is_deployed && thresholds.deployment.is_exceeded_by(self.total())
    }

    /// A good day stages a test, and it stays staged while the pass rate since its last good day holds.
    fn is_staged(&self, staging: &Threshold) -> bool {
        let good_day = self.runs.iter().rev().find(|&(_, &tally)| staging.is_exceeded_by(tally));
        good_day.is_some_and(|(day, _)| staging.is_exceeded_by(self.runs.range(day..).map(|(_, &tally)| tally).sum()))
    }
}

impl Phase {
    pub const ALL: [Phase; 3] = [Phase::Exploration, Phase::Staging, Phase::Deployment];

    pub fn word(self) -> &'static str {
        match self {
            Phase::Exploration => "exploration",
            Phase::Staging => "staging",
            Phase::Deployment => "deployment",
        }
    }
}

impl Tally {
    /// The paper's η.
    pub fn runs(self) -> u64 {
        self.passed + self.failed
    }

    /// The paper's ρ.
    pub fn pass_rate(self) -> Option<f64> {
        (self.runs() > 0).then(|| self.passed as f64 / self.runs() as f64)
    }

    pub fn always_fails(self) -> bool {
        self.passed == 0 && self.failed >= FAILURES_TO_BE_SURE
    }

    /// Whether more runs would be wasted.
    pub fn is_hopeless(self) -> bool {
        self.always_fails() || (self.passed == 0 && self.inexpressible > 0)
    }

    pub fn count(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Passed => self.passed += 1,
            Outcome::Failed(_) => self.failed += 1,
            Outcome::Unavailable(_) => self.unavailable += 1,
            Outcome::Inexpressible(_) => self.inexpressible += 1,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(tallies: I) -> Tally {
        tallies.fold(Tally::default(), |sum, tally| Tally {
            passed: sum.passed + tally.passed,
            failed: sum.failed + tally.failed,
            unavailable: sum.unavailable + tally.unavailable,
            inexpressible: sum.inexpressible + tally.inexpressible,
        })
    }
}
