//! What became of each test, for every format to show.

use bots::{Run, Test, Trial};
use flows::{Blame, Flow, Mismatch, Outcome, by_cause};
use std::collections::BTreeSet;
use std::time::Duration;

pub struct Results {
    pub tests: Vec<TestResult>,
    pub time: Duration,
}

pub struct TestResult {
    pub test: Test,
    /// Its path, as the user would type it.
    pub file: String,
    /// Absent if it is skipped.
    pub trial: Option<Trial>,
    /// The service's version at the test's last run.
    pub version: Option<String>,
    pub blame: Option<Blame>,
    /// What production does now, which this build has been seen to do too.
    pub successor: Option<Flow>,
    /// Whether its file now holds the successor.
    pub is_updated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    Flaky,
    Moved,
    Unavailable,
    Inexpressible,
    Skipped,
}

impl Verdict {
    pub const ALL: [Verdict; 7] = {
        use Verdict::*;
        [Passed, Failed, Flaky, Moved, Unavailable, Inexpressible, Skipped]
    };

    pub fn word(self) -> &'static str {
        match self {
            Verdict::Passed => "passed",
            Verdict::Failed => "failed",
            Verdict::Flaky => "flaky",
            Verdict::Moved => "moved",
            Verdict::Unavailable => "unavailable",
            Verdict::Inexpressible => "inexpressible",
            Verdict::Skipped => "skipped",
        }
    }
}

impl Results {
    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(move |result| result.verdict() == verdict)
    }

    /// The consistent failures, by their cause. The largest group is first.
    pub fn causes(&self) -> Vec<(String, Vec<&TestResult>)> {
        by_cause(self.with(Verdict::Failed).filter_map(|result| Some((result, result.mismatch()?.clone()))))
    }

    pub fn passes(&self) -> usize {
        self.tests.iter().map(TestResult::passes).sum()
    }

    pub fn judged_runs(&self) -> usize {
        self.tests.iter().map(TestResult::judged_runs).sum()
    }

    /// More than one if the service was replaced meanwhile, or the tests are of several services.
    pub fn versions(&self) -> BTreeSet<&str> {
        self.tests.iter().filter_map(|result| result.version.as_deref()).collect()
    }
}

impl TestResult {
    pub fn verdict(&self) -> Verdict {
        match self.trial.as_ref().map(Trial::verdict) {
            None => Verdict::Skipped,
            Some(bots::Verdict::Passed) => Verdict::Passed,
            Some(bots::Verdict::Flaky) => Verdict::Flaky,
            Some(bots::Verdict::Failed) if self.successor.is_some() => Verdict::Moved,
            Some(bots::Verdict::Failed) => Verdict::Failed,
            Some(bots::Verdict::Unavailable) => Verdict::Unavailable,
            Some(bots::Verdict::Inexpressible) => Verdict::Inexpressible,
        }
    }

    pub fn passes(&self) -> usize {
        self.trial.as_ref().map_or(0, Trial::passes)
    }

    pub fn judged_runs(&self) -> usize {
        self.passes() + self.trial.as_ref().map_or(0, Trial::failures)
    }

    pub fn time(&self) -> Duration {
        self.trial.iter().flat_map(|trial| &trial.runs).map(|run| run.time).sum()
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.trial.as_ref()?.mismatch()
    }

    /// The run that shows why it did not simply pass.
    pub fn telling_run(&self) -> Option<&Run> {
        self.trial.as_ref().map(Trial::telling_run).filter(|run| run.outcome != Outcome::Passed)
    }

    /// Why it did not simply pass.
    pub fn cause(&self) -> Option<&str> {
        match self.telling_run().map(|run| &run.outcome) {
            Some(Outcome::Failed(mismatch)) => Some(&mismatch.cause),
            Some(Outcome::Unavailable(reason) | Outcome::Inexpressible(reason)) => Some(reason),
            Some(Outcome::Passed) | None => self.test.skip.as_deref(),
        }
    }

    /// What the step that failed should have led to.
    pub fn expected(&self) -> Option<&BTreeSet<String>> {
        Some(&self.test.flow.steps[self.mismatch()?.step].actions)
    }
}
