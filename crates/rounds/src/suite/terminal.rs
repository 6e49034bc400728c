//! The results as text. Tests that simply passed are only counted.

use super::results::{Results, TestResult, Verdict};
use anstyle::AnsiColor;
use flows::Input;
use std::collections::{BTreeMap, BTreeSet};
use text::{counted, printable};

impl Results {
    pub fn text(&self) -> String {
        let mut paragraphs = Vec::new();
        for verdict in [Verdict::Skipped, Verdict::Inexpressible, Verdict::Unavailable] {
            paragraphs.extend(unjudged(self, verdict));
        }
        for result in self.with(Verdict::Flaky) {
            paragraphs.push(group(Verdict::Flaky, result.cause().unwrap_or_default(), &[result]));
        }
        paragraphs.extend(self.with(Verdict::Moved).map(moved));
        paragraphs.extend(self.causes().iter().map(|(cause, tests)| group(Verdict::Failed, cause, tests)));
        paragraphs.push(printable(&summary(self)));
        paragraphs.join("\n\n") + "\n"
    }
}

fn paragraph(verdict: Verdict, title: &str, lines: Vec<String>) -> String {
    let color = if verdict == Verdict::Failed { AnsiColor::Red } else { AnsiColor::Yellow };
    let style = color.on_default().bold();
    let title = printable(title).replace('\n', "\n    ");
    format!("{style}{}:{style:#} {title}\n{}", verdict.word(), printable(&indented(lines).join("\n")))
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.iter().flat_map(|line| line.lines()).map(|line| format!("  {line}")).collect()
}

/// Each with the last request that its steps made.
fn unjudged(results: &Results, verdict: Verdict) -> Vec<String> {
    let mut files_by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for result in results.with(verdict) {
        let mut exchanges = result.telling_run().into_iter().flat_map(|run| &run.exchanges);
        let last = exchanges.rfind(|exchange| exchange.step.is_some()).map(ToString::to_string);
        let lines = files_by_reason.entry(result.cause().unwrap_or_default()).or_default();
        lines.extend([result.file.clone()].into_iter().chain(indented(last.into_iter().collect())));
    }
    files_by_reason.into_iter().map(|(reason, files)| paragraph(verdict, reason, files)).collect()
}

/// The requests of one test stand for those of all that share its cause.
fn group(verdict: Verdict, cause: &str, tests: &[&TestResult]) -> String {
    let mut lines = Vec::new();
    for result in tests {
        lines.push(result.file.clone());
        lines.extend(indented(comparison(result)));
    }
    lines.push(if tests.len() > 1 { format!("The requests of {}:", tests[0].file) } else { "Requests:".to_owned() });
    lines.extend(indented(requests(tests[0])));
    let title = if tests.len() > 1 { format!("{cause} ({} tests)", tests.len()) } else { cause.to_owned() };
    paragraph(verdict, &title, lines)
}

fn moved(result: &TestResult) -> String {
    let remedy = if result.is_updated {
        "The file is updated. Review it, and commit it."
    } else {
        "To accept this, run: mantic flows test --update"
    };
    let lines = [vec![result.file.clone()], indented(proposal(result)), vec![remedy.to_owned()]].concat();
    paragraph(Verdict::Moved, "production has new actions, and this build agrees with it", lines)
}

/// The steps that the successor changes, as a diff.
pub fn proposal(result: &TestResult) -> Vec<String> {
    let steps = result.successor.iter().flat_map(|successor| result.test.flow.steps.iter().zip(&successor.steps));
    steps.filter(|(old, new)| old != new).flat_map(|(old, new)| [format!("- {old}"), format!("+ {new}")]).collect()
}

/// Expected against observed, for a test with a run that failed.
pub fn comparison(result: &TestResult) -> Vec<String> {
    let Some((mismatch, expected)) = result.mismatch().zip(result.expected()) else { return Vec::new() };
    let (flow, runs) = (&result.test.flow, result.judged_runs());
    let list = |actions: &BTreeSet<String>| Input::Set(actions.clone()).to_string();
    let prediction = if result.test.prediction { " (a prediction)" } else { "" };
    let step = match flow.steps.len() {
        1 => String::new(),
        steps => format!(", at step {} of {steps}", mismatch.step + 1),
    };
    let mut lines = vec![
        format!("flow      {flow}{prediction}"),
        format!("failed    {} of {}{step}", runs - result.passes(), counted(runs, "run")),
        format!("expected  {}", list(expected)),
        format!(
            "observed  {}",
            mismatch.observed.as_ref().map_or("nothing: the step did not get that far".into(), list)
        ),
    ];
    lines.extend(result.blame.iter().map(|blame| format!("version   {blame}")));
    lines
}

pub fn requests(result: &TestResult) -> Vec<String> {
    let exchanges = result.telling_run().map_or(&[][..], |run| &run.exchanges);
    let mut lines = Vec::new();
    for of_step in exchanges.chunk_by(|a, b| a.step == b.step) {
        let step = of_step[0].step.filter(|_| result.test.flow.steps.len() > 1);
        lines.extend(step.map(|step| format!("-- step {step}")));
        lines.extend(of_step.iter().map(ToString::to_string));
    }
    lines
}

pub fn summary(results: &Results) -> String {
    let counts = Verdict::ALL.map(|verdict| (results.with(verdict).count(), verdict));
    let counts = counts.iter().filter(|&&(count, verdict)| count > 0 || verdict == Verdict::Passed);
    let counts: Vec<String> = counts.map(|(count, verdict)| format!("{count} {}", verdict.word())).collect();
    let (passes, runs) = (results.passes(), results.judged_runs());
    let version = match Vec::from_iter(results.versions()).join(" and ") {
        versions if versions.is_empty() => versions,
        versions => format!(" on {versions}"),
    };
    let seconds = results.time.as_secs_f64();
    format!("{}    {passes} of {} passed{version} in {seconds:.1} s", counts.join(", "), counted(runs, "run"))
}
