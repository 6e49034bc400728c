//! The tests that do not simply pass, grouped by what is wrong with them.

use crate::error::Error;
use crate::snapshot::Snapshot;
use anstyle::{AnsiColor, Style};
use bots::{Exchange, Template};
use flows::{Blame, Diagnosis, Finding, Flow, Test, by_cause};
use ledger::Ledger;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use text::{counted, grouped, printable};

const GROUPS_SHOWN: usize = 8;
const TESTS_SHOWN: usize = 3;

#[derive(Serialize)]
pub struct Group<'a> {
    pub kind: Diagnosis,
    pub cause: String,
    #[serde(flatten)]
    pub blame: Option<Blame>,
    /// The commonest in production first.
    pub tests: Vec<FailingTest<'a>>,
    /// The request on which one of them failed, if this process has run it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Exchange>,
}

#[derive(Serialize)]
pub struct FailingTest<'a> {
    #[serde(flatten, with = "crate::flow_json")]
    pub flow: &'a Flow,
    cases: u64,
    passed: u64,
    failed: u64,
    prediction: bool,
    deployed: bool,
    /// Counted from 1.
    failing_step: Option<usize>,
    observed: Option<BTreeSet<String>>,
    instead: Option<Instead<'a>>,
}

/// What production does in place of the test's actions.
#[derive(Serialize)]
struct Instead<'a> {
    #[serde(flatten, with = "crate::flow_json")]
    flow: &'a Flow,
    cases: u64,
}

/// Of the tests that are wanted, and of every logged flow that the template cannot express.
pub fn gather<'a>(
    ledger: &mut Ledger,
    snapshot: &'a Snapshot,
    template: Option<&Template>,
    is_wanted: impl Fn(&Flow) -> bool,
) -> Result<Vec<Group<'a>>, Error> {
    let mut findings: BTreeMap<&Flow, Finding> = BTreeMap::new();
    for (flow, _) in snapshot.current_tests().filter(|(flow, _)| is_wanted(flow)) {
        findings.extend(snapshot.finding(ledger, flow)?.map(|finding| (flow, finding)));
    }
    for (flow, _) in snapshot.production.flows() {
        if let Some(Err(reason)) = template.map(|template| template.expresses(flow)) {
            findings.insert(flow, Finding::inexpressible(&reason));
        }
    }
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (flow, finding) in findings {
        let failing = FailingTest::of(snapshot, flow, &finding);
        alike.entry((finding.diagnosis, finding.blame)).or_default().push((failing, finding.mismatch));
    }
    let mut groups = Vec::new();
    for ((kind, blame), tests) in alike {
        for (cause, mut tests) in by_cause(tests) {
            tests.sort_by_key(|test| Reverse(test.cases));
            groups.push(Group { kind, cause, blame: blame.clone(), tests, request: None });
        }
    }
    groups.sort_by_key(|group| (group.kind, Reverse(group.tests.len())));
    Ok(groups)
}

impl<'a> FailingTest<'a> {
    fn of(snapshot: &Snapshot, flow: &'a Flow, finding: &Finding<'a>) -> FailingTest<'a> {
        let test = snapshot.tests.get(flow);
        let total = test.map(Test::total).unwrap_or_default();
        FailingTest {
            flow,
            cases: snapshot.production.cases(flow),
            passed: total.passed,
            failed: total.failed,
            prediction: snapshot.is_prediction(flow),
            deployed: test.is_some_and(|test| test.is_deployed),
            failing_step: (finding.diagnosis != Diagnosis::Inexpressible).then_some(finding.mismatch.step + 1),
            observed: finding.mismatch.observed.clone(),
            instead: finding.instead.map(|flow| Instead { flow, cases: snapshot.production.cases(flow) }),
        }
    }

    pub fn facts(&self) -> String {
        let step = self.failing_step.filter(|_| self.flow.steps.len() > 1);
        let runs = self.passed + self.failed;
        let facts = [
            step.map(|step| format!("at step {step}")),
            (runs > 0).then(|| format!("failed {} of {}", grouped(self.failed), counted(runs, "run"))),
            Some(if self.prediction { "a prediction".to_owned() } else { counted(self.cases, "logged case") }),
            self.deployed.then(|| "deployed".to_owned()),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The test to have instead, after a label.
    pub fn instead(&self, kind: Diagnosis) -> Option<(String, &Flow)> {
        let Instead { flow, cases } = self.instead.as_ref()?;
        let label = if kind == Diagnosis::Moved { "proposed" } else { "usual" };
        Some((format!("{label}, with {}", counted(cases, "case")), flow))
    }
}

/// A title, and what it means or asks for.
pub fn heading(kind: Diagnosis) -> (&'static str, &'static str) {
    match kind {
        Diagnosis::Regression => ("Regressions", "these passed before, and now fail every time"),
        Diagnosis::Disagreement => ("Production and this build disagree", "these have never passed"),
        Diagnosis::WrongPrediction => ("Predictions that do not hold", "production has never shown these inputs"),
        Diagnosis::Moved => (
            "Production has moved",
            "it now does what this build does; `mantic flows test --update` mends deployed tests",
        ),
        Diagnosis::MinorityDisagreement => (
            "Production and this build disagree in a minority of cases",
            "this build does what most cases with the same inputs did",
        ),
        Diagnosis::Unconfirmed => ("Failed, too seldom to tell why", "further rounds run these again"),
        Diagnosis::Flaky => ("Flaky", "these pass and fail on one version"),
        Diagnosis::Inexpressible => ("The template cannot express these", "they count neither as passed nor as failed"),
    }
}

/// Ends with an empty line, unless there is nothing to tell.
pub fn text(groups: &[Group], is_whole: bool) -> String {
    let (most_groups, most_tests) = if is_whole { (usize::MAX, usize::MAX) } else { (GROUPS_SHOWN, TESTS_SHOWN) };
    let (mut lines, dim) = (Vec::new(), Style::new().dimmed());
    for groups in groups.chunk_by(|a, b| a.kind == b.kind) {
        let kind = groups[0].kind;
        let color = if kind <= Diagnosis::Disagreement { AnsiColor::Red } else { AnsiColor::Yellow };
        let ((title, meaning), style) = (heading(kind), color.on_default().bold());
        lines.push(format!("{style}{title}{style:#}: {meaning}"));
        for group in groups.iter().take(most_groups) {
            let blame = group.blame.as_ref().map(|blame| format!("; {blame}")).unwrap_or_default();
            lines.push(printable(&format!("  {} ({}{blame})", group.cause, counted(group.tests.len(), "test"))));
            for test in group.tests.iter().take(most_tests) {
                lines.push(format!("    {}  {dim}{}{dim:#}", test.flow, test.facts()));
                lines.extend(test.instead(kind).map(|(label, flow)| format!("      {label}: {flow}")));
            }
            let request = group.request.as_ref().map(ToString::to_string).unwrap_or_default();
            lines.extend(request.lines().map(|line| format!("      {dim}{}{dim:#}", printable(line))));
            lines.extend(more(group.tests.len(), most_tests, "more test").map(|more| format!("    {more}")));
        }
        lines.extend(more(groups.len(), most_groups, "more cause").map(|more| format!("  {more}")));
        lines.push(String::new());
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

pub fn more(all: usize, shown: usize, noun: &str) -> Option<String> {
    (all > shown).then(|| format!("and {} (`mantic flows status --all`)", counted(all - shown, noun)))
}
