//! The results for a CI server.

use super::results::{Results, Tested, Verdict};
use super::terminal::{comparison, proposal, requests};
use text::junit::{self, Case, Outcome};

pub fn xml(results: &Results) -> String {
    junit::xml("mantic flows", &results.tests.iter().map(case).collect::<Vec<_>>())
}

fn case(tested: &Tested) -> Case {
    let cause = tested.cause().unwrap_or_default().to_owned();
    let mut details = [comparison(tested), proposal(tested), requests(tested)].concat();
    let outcome = match tested.verdict() {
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
    Case { class: "flows".into(), name: tested.test.name(), time: tested.time(), outcome, details: details.join("\n") }
}
