//! The results for a program.

use super::results::{Results, TestResult, Verdict};
use bots::Exchange;
use flows::{Blame, Flow};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize)]
pub struct Report<'a> {
    format: u32,
    verdicts: BTreeMap<&'static str, usize>,
    runs: usize,
    passes: usize,
    causes: Vec<Cause<'a>>,
    tests: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    cause: String,
    files: Vec<&'a str>,
}

#[derive(Serialize)]
struct Entry<'a> {
    file: &'a str,
    #[serde(flatten, with = "crate::flow_json")]
    flow: &'a Flow,
    prediction: bool,
    verdict: &'static str,
    runs: usize,
    passes: usize,
    version: Option<&'a str>,
    cause: Option<&'a str>,
    failure: Option<Failure<'a>>,
    proposal: Option<Proposal<'a>>,
    requests: &'a [Exchange],
}

#[derive(Serialize)]
pub struct Failure<'a> {
    /// Counted from 1.
    step: usize,
    expected: &'a BTreeSet<String>,
    observed: Option<&'a BTreeSet<String>>,
    #[serde(flatten)]
    blame: Blame,
}

#[derive(Serialize)]
struct Proposal<'a> {
    #[serde(flatten, with = "crate::flow_json")]
    flow: &'a Flow,
    written: bool,
}

impl Results {
    pub fn json(&self) -> Report<'_> {
        let causes = self.causes().into_iter();
        let causes =
            causes.map(|(cause, tests)| Cause { cause, files: tests.iter().map(|it| it.file.as_str()).collect() });
        Report {
            format: 1,
            verdicts: Verdict::ALL.map(|verdict| (verdict.word(), self.with(verdict).count())).into(),
            runs: self.judged_runs(),
            passes: self.passes(),
            causes: causes.collect(),
            tests: self.tests.iter().map(entry).collect(),
        }
    }
}

fn entry(result: &TestResult) -> Entry<'_> {
    Entry {
        file: &result.file,
        flow: &result.test.flow,
        prediction: result.test.prediction,
        verdict: result.verdict().word(),
        runs: result.judged_runs(),
        passes: result.passes(),
        version: result.version.as_deref(),
        cause: result.cause(),
        failure: failure(result),
        proposal: result.successor.as_ref().map(|flow| Proposal { flow, written: result.is_updated }),
        requests: result.telling_run().map_or(&[], |run| &run.exchanges),
    }
}

pub fn failure(result: &TestResult) -> Option<Failure<'_>> {
    let (mismatch, expected) = result.mismatch().zip(result.expected())?;
    let blame = result.blame.clone().unwrap_or_default();
    Some(Failure { step: mismatch.step + 1, expected, observed: mismatch.observed.as_ref(), blame })
}
