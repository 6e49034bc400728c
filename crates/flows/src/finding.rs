//! What the runs of a test that does not always pass mean for the team.

use crate::{Blame, FAILURES_TO_BE_SURE, Flow, Mismatch, Outcome, Production, Run, blame};
use serde::Serialize;

/// A flake that is older than this many runs is forgotten.
const RECENT_RUNS: usize = 50;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Diagnosis {
    /// It passed, and now fails every time.
    Regression,
    /// It has never passed: production and this build disagree.
    Disagreement,
    /// A counterfactual that has never passed.
    WrongPrediction,
    /// It fails, and production now does what was observed.
    Moved,
    /// It has never passed, and most of production's cases do what was observed.
    MinorityDisagreement,
    /// Its last run failed, but too few have to tell why.
    Unconfirmed,
    Flaky,
    Inexpressible,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding<'a> {
    pub diagnosis: Diagnosis,
    /// What differed in the latest failure.
    pub mismatch: Mismatch,
    pub blame: Option<Blame>,
    /// The logged flow that has the observed actions.
    pub instead: Option<&'a Flow>,
}

impl<'a> Finding<'a> {
    /// Diagnoses a test by its runs, of which the oldest comes first.
    pub fn of(flow: &Flow, is_prediction: bool, history: &[Run], production: &'a Production) -> Option<Finding<'a>> {
        let latest = history.iter().rfind(|run| !matches!(run.outcome, Outcome::Unavailable(_)))?;
        if let Outcome::Inexpressible(reason) = &latest.outcome {
            return Some(Finding::inexpressible(reason));
        }
        let judged: Vec<&Run> = history.iter().filter(|run| run.outcome.is_judged()).collect();
        let mismatch = judged.iter().rev().find_map(|run| match &run.outcome {
            Outcome::Failed(mismatch) => Some(mismatch.clone()),
            _ => None,
        })?;
        let failures = judged.iter().rev().take_while(|run| run.outcome != Outcome::Passed).count();
        let has_passed = failures < judged.len();
        let is_sure = failures as u64 >= FAILURES_TO_BE_SURE;
        let successor = production.successor(flow, &mismatch).filter(|_| failures > 0);
        let usual = production.usual_with(flow, &mismatch).filter(|_| !has_passed);
        let diagnosis = match () {
            () if successor.is_some() => Diagnosis::Moved,
            () if usual.is_some() => Diagnosis::MinorityDisagreement,
            () if is_sure && has_passed => Diagnosis::Regression,
            () if is_sure && is_prediction => Diagnosis::WrongPrediction,
            () if is_sure => Diagnosis::Disagreement,
            () if is_flaky(&judged[..judged.len() - failures], &latest.version) => Diagnosis::Flaky,
            () if failures > 0 => Diagnosis::Unconfirmed,
            () => return None,
        };
        // For a test that never passed, the first bad version says only when it was first sampled.
        let is_blamed = has_passed && matches!(diagnosis, Diagnosis::Regression | Diagnosis::Moved);
        Some(Finding { diagnosis, mismatch, blame: blame(history).filter(|_| is_blamed), instead: successor.or(usual) })
    }

    pub fn inexpressible(reason: &str) -> Finding<'a> {
        let mismatch = Mismatch { step: 0, cause: reason.to_owned(), observed: None };
        Finding { diagnosis: Diagnosis::Inexpressible, mismatch, blame: None, instead: None }
    }
}

/// Of runs that end with a pass. One long series of failures is a fault that has been mended.
fn is_flaky(judged: &[&Run], version: &Option<String>) -> bool {
    let recent = judged.iter().rev().take(RECENT_RUNS).take_while(|run| run.version == *version);
    let passed: Vec<bool> = recent.map(|run| run.outcome == Outcome::Passed).collect();
    let series: Vec<usize> = passed.split(|&passed| passed).map(<[bool]>::len).filter(|&length| length > 0).collect();
    match series[..] {
        [] => false,
        [length] => (length as u64) < FAILURES_TO_BE_SURE,
        _ => true,
    }
}
