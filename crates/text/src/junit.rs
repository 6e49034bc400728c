//! Results in the XML that CI servers read.

use crate::markup;
use std::time::Duration;

pub struct Case {
    pub class: String,
    pub name: String,
    pub time: Duration,
    pub outcome: Outcome,
    /// Shown with a failure, or else as the case's output.
    pub details: String,
}

/// With a line that says why.
pub enum Outcome {
    Passed,
    Failed(String),
    /// It could not be run.
    Error(String),
    Skipped(String),
}

pub fn xml(suite: &str, cases: &[Case]) -> String {
    let count = |is_it: fn(&Outcome) -> bool| cases.iter().filter(|case| is_it(&case.outcome)).count();
    let head = format!(
        "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3}\">",
        markup(suite),
        cases.len(),
        count(|it| matches!(it, Outcome::Failed(_))),
        count(|it| matches!(it, Outcome::Error(_))),
        count(|it| matches!(it, Outcome::Skipped(_))),
        cases.iter().map(|case| case.time).sum::<Duration>().as_secs_f64(),
    );
    let body: String = cases.iter().map(element).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{head}\n{body}</testsuite>\n")
}

fn element(case: &Case) -> String {
    let details = markup(&case.details);
    let told = |tag: &str, message: &str| format!("<{tag} message=\"{}\">{details}</{tag}>", markup(message));
    let content = match &case.outcome {
        Outcome::Passed if details.is_empty() => String::new(),
        Outcome::Passed => format!("<system-out>{details}</system-out>"),
        Outcome::Failed(message) => told("failure", message),
        Outcome::Error(message) => told("error", message),
        Outcome::Skipped(message) => told("skipped", message),
    };
    let (class, name, time) = (markup(&case.class), markup(&case.name), case.time.as_secs_f64());
    format!("  <testcase classname=\"{class}\" name=\"{name}\" time=\"{time:.3}\">{content}</testcase>\n")
}
