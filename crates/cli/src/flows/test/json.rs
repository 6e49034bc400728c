//! The results for a program.

use super::results::{Results, Tested, Verdict};
use crate::flows::shown::Shown;
use bots::Exchange;
use flows::Blame;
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
    #[serde(flatten)]
    flow: Shown<'a>,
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
    #[serde(flatten)]
    flow: Shown<'a>,
    written: bool,
}

pub fn report(results: &Results) -> Report<'_> {
    let causes = results.causes().into_iter();
    let causes = causes.map(|(cause, tests)| Cause { cause, files: tests.iter().map(|it| it.file.as_str()).collect() });
    Report {
        format: 1,
        verdicts: Verdict::ALL.map(|verdict| (verdict.word(), results.with(verdict).count())).into(),
        runs: results.judged_runs(),
        passes: results.passes(),
        causes: causes.collect(),
        tests: results.tests.iter().map(entry).collect(),
    }
}

fn entry(tested: &Tested) -> Entry<'_> {
    Entry {
        file: &tested.file,
        flow: Shown(&tested.test.flow),
        prediction: tested.test.prediction,
        verdict: tested.verdict().word(),
        runs: tested.judged_runs(),
        passes: tested.passes(),
        version: tested.version.as_deref(),
        cause: tested.cause(),
        failure: failure(tested),
        proposal: tested.successor.as_ref().map(|flow| Proposal { flow: Shown(flow), written: tested.is_updated }),
        requests: tested.telling_run().map_or(&[], |run| &run.exchanges),
    }
}

pub fn failure(tested: &Tested) -> Option<Failure<'_>> {
    let (mismatch, expected) = tested.mismatch().zip(tested.expected())?;
    let blame = tested.blame.clone().unwrap_or_default();
    Some(Failure { step: mismatch.step + 1, expected, observed: mismatch.observed.as_ref(), blame })
}
