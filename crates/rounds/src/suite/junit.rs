//! The results for a CI server.

use super::results::{Results, TestResult, Verdict};
use super::terminal::{comparison, proposal, requests};
use text::junit::{self, Case, Outcome};

impl Results {
    pub fn junit(&self) -> String {
        junit::xml("mantic flows", &self.tests.iter().map(case).collect::<Vec<_>>())
    }
}

fn case(result: &TestResult) -> Case {
    let cause = result.cause().unwrap_or_default().to_owned();
    let mut details = [comparison(result), proposal(result), requests(result)].concat();
    let outcome = match result.verdict() {
        Verdict::Passed => Outcome::Passed,
        Verdict::Flaky => {
            details.insert(0, format!("flaky: {cause}"));
            Outcome::Passed
        }
        Verdict::Failed => Outcome::Failed(cause),
        Verdict::Moved => Outcome::Skipped(format!("production has new actions: {cause}")),
        Verdict::Unavailable | Verdict::Inexpressible => Outcome::Error(cause),
        Verdict::Skipped => Outcome::Skipped(cause),
    };
    Case { class: "flows".into(), name: result.test.name(), time: result.time(), outcome, details: details.join("\n") }
}
