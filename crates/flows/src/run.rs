//! One run of a test, and what a series of runs says about the cause of a failure.

use crate::Day;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// When it ran, which has nothing to do with when production showed the flow.
    pub day: Day,
    /// The service's version.
    pub version: Option<String>,
    pub outcome: Outcome,
}

/// Only a pass or a failure counts towards a pass rate, a threshold or coverage.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Passed,
    Failed(Mismatch),
    /// The service was down.
    Unavailable(String),
    /// The template has no way to do what the flow says.
    Inexpressible(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// Counted from 0.
    pub step: usize,
    /// The same words for the same fault, whatever the test and the run.
    pub cause: String,
    /// The step's actions, if the run came as far as observing them.
    pub observed: Option<BTreeSet<String>>,
}

impl Run {
    fn cause(&self) -> Option<&str> {
        if let Outcome::Failed(mismatch) = &self.outcome { Some(&mismatch.cause) } else { None }
    }
}

impl Outcome {
    pub fn word(&self) -> &'static str {
        match self {
            Outcome::Passed => "passed",
            Outcome::Failed(_) => "failed",
            Outcome::Unavailable(_) => "unavailable",
            Outcome::Inexpressible(_) => "inexpressible",
        }
    }

    pub fn is_judged(&self) -> bool {
        matches!(self, Outcome::Passed | Outcome::Failed(_))
    }
}

/// The versions between which a test began to fail.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Blame {
    pub last_good: Option<String>,
    pub first_bad: Option<String>,
    /// The first version with today's cause, if the test already failed for another.
    pub cause_since: Option<String>,
}

/// For a test that fails now, from its runs in order. A version is good if most of its runs passed, so that a
/// flake moves neither end.
pub fn blame(history: &[Run]) -> Option<Blame> {
    let mut judged: Vec<&Run> = history.iter().filter(|run| run.outcome.is_judged()).collect();
    let latest = judged.last().filter(|run| run.outcome != Outcome::Passed)?;
    latest.version.as_ref()?;
    let cause = latest.cause();
    judged.retain(|run| run.version.is_some());
    let mut blame = Blame::default();
    for runs in judged.chunk_by(|a, b| a.version == b.version).rev() {
        let passes = runs.iter().filter(|run| run.outcome == Outcome::Passed).count();
        // The failures that go on until now are no flakes, and say nothing against the passes before them.
        let ongoing = runs.iter().rev().take_while(|run| blame.first_bad.is_none() && run.outcome != Outcome::Passed);
        if 2 * passes > runs.len() - ongoing.count() {
            blame.last_good = runs[0].version.clone();
            // It passed and now fails on one version: something other than the code has changed.
            blame.first_bad = blame.first_bad.or(runs[0].version.clone());
            break;
        }
        if runs.iter().all(|run| run.cause() != cause) && blame.cause_since.is_none() {
            blame.cause_since = blame.first_bad.take();
        }
        blame.first_bad = runs[0].version.clone();
    }
    Some(blame)
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.last_good, &self.first_bad) {
            (Some(good), Some(bad)) if good == bad => write!(f, "passed earlier on the same version, {good}"),
            (Some(good), Some(bad)) => write!(f, "last good {good}, first bad {bad}"),
            (None, Some(bad)) => write!(f, "no good version known, first bad {bad}"),
            (_, None) => f.write_str("no version recorded"),
        }?;
        self.cause_since.iter().try_for_each(|version| write!(f, ", with this cause since {version}"))
    }
}

/// The failures that share a cause, the largest group first.
pub fn by_cause<T>(failures: impl IntoIterator<Item = (T, Mismatch)>) -> Vec<(String, Vec<T>)> {
    let mut groups: BTreeMap<String, Vec<T>> = BTreeMap::new();
    for (failure, mismatch) in failures {
        groups.entry(mismatch.cause).or_default().push(failure);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, failures)| Reverse(failures.len()));
    groups
}
