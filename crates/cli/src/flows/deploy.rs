//! `mantic flows deploy`: each ready test becomes a file, in the work tree or on a branch for review.

use super::Format;
use super::advice::next_step;
use super::branch::Branch;
use super::context::Context;
use super::overview::percent;
use super::shown::Shown;
use super::snapshot::Snapshot;
use crate::failure::Failure;
use crate::output::{print, print_json, warn, write};
use clap::Args;
use flows::{Diagnosis, Flow, Tally};
use ledger::Ledger;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use text::{counted, grouped};

#[derive(Args, Default)]
pub struct DeployArgs {
    /// Commit the tests on this branch, made from HEAD if it is new, and leave the work tree as it is
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Also write the deployed tests whose files are gone
    #[arg(long)]
    restore: bool,

    /// Only say what would be written
    #[arg(long)]
    dry_run: bool,

    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Summary<'a> {
    format: u32,
    dry_run: bool,
    branch: Option<&'a str>,
    commit: Option<String>,
    tests: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    file: String,
    #[serde(flatten)]
    flow: Shown<'a>,
    prediction: bool,
}

pub fn run(context: &Context, args: DeployArgs) -> Result<ExitCode, Failure> {
    let mut ledger = context.ledger()?;
    let snapshot = Snapshot::read(context, &mut ledger)?;
    // A test names its template, and is of no use with one that cannot be read.
    context.template()?;
    let (folder, template) = (context.tests_path(), context.template_path());
    let branch = args.branch.as_deref().map(|name| Branch::open(&context.folder, name)).transpose()?;
    let existing = if folder.exists() { bots::Test::read_all(std::slice::from_ref(&folder))? } else { Vec::new() };
    let existing: BTreeSet<&Flow> = existing.iter().map(|test| &test.flow).collect();

    let due = due(&mut ledger, &snapshot, args.restore)?;
    let mut tests = Vec::new();
    for &flow in due.iter().filter(|flow| !existing.contains(*flow)) {
        let prediction = snapshot.is_prediction(flow);
        let test = bots::Test { prediction, ..bots::Test::new(&folder, &template, flow.clone()) };
        // A file of that name is this test, which someone has edited since.
        if !test.path.exists() && !branch.as_ref().map_or(Ok(false), |branch| branch.has(&test.path))? {
            tests.push(test);
        }
    }

    if !tests.is_empty() {
        warn_of_unseen_actions(&snapshot);
    }
    let mut commit = None;
    if !args.dry_run {
        let files: Vec<_> = tests.iter().map(|it| (it.path.clone(), it.text(&comment(&snapshot, &it.flow)))).collect();
        match &branch {
            Some(branch) if !files.is_empty() => commit = Some(commit_on(branch, &files, &template)?),
            _ => files.iter().try_for_each(|(path, content)| write(path, content))?,
        }
        // After the files, so that a crash in between loses no test. Tests written by hand need no exploring either.
        let deployed: Vec<&Flow> = due.iter().copied().chain(existing.iter().copied()).collect();
        ledger.mark_deployed(&deployed, snapshot.today)?;
    }

    let file = |path: &Path| path.strip_prefix(&context.dir).unwrap_or(path).display().to_string();
    let entries =
        tests.iter().map(|it| Entry { file: file(&it.path), flow: Shown(&it.flow), prediction: it.prediction });
    let summary =
        Summary { format: 1, dry_run: args.dry_run, branch: args.branch.as_deref(), commit, tests: entries.collect() };
    match args.format {
        Format::Text if tests.is_empty() => print(&nothing_new(&snapshot, &folder, &template, &existing)),
        Format::Text => print(&text::printable(&text(&summary))),
        Format::Json => print_json(&summary),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// A long record of passes can keep a test above the threshold although it would fail in CI at once.
fn due<'a>(ledger: &mut Ledger, snapshot: &'a Snapshot, with_deployed: bool) -> Result<Vec<&'a Flow>, Failure> {
    let mut due = Vec::new();
    for (flow, test) in snapshot.current_tests() {
        if !(test.is_ready(&snapshot.thresholds) || (with_deployed && test.is_deployed)) {
            continue;
        }
        match snapshot.finding(ledger, flow)? {
            Some(found) if !matches!(found.diagnosis, Diagnosis::Flaky | Diagnosis::Unconfirmed) => {
                warn(&format!("held back, since it does not pass now ({}): {flow}", found.mismatch.cause));
            }
            _ => due.push(flow),
        }
    }
    Ok(due)
}

/// A misspelt observation is false for ever, so every test that expects no such action passes.
fn warn_of_unseen_actions(snapshot: &Snapshot) {
    let actions = |is_it: fn(Tally) -> bool| -> BTreeSet<&String> {
        let tests = snapshot.tests.iter().filter(|(_, test)| is_it(test.total()));
        // What a recorded request expects is not observed by a condition that could be misspelt.
        tests
            .flat_map(|(flow, _)| &flow.steps)
            .filter(|step| step.status().is_none())
            .flat_map(|step| &step.actions)
            .collect()
    };
    for action in actions(Tally::always_fails).difference(&actions(|total| total.passed > 0)) {
        let doubt = "Check that the template can see it, or no test will notice when it happens wrongly";
        warn(&format!("no test that expects the action {action:?} has ever passed. {doubt}"));
    }
}

fn nothing_new(snapshot: &Snapshot, folder: &Path, template: &Path, existing: &BTreeSet<&Flow>) -> String {
    let has_file =
        |flow: &Flow| existing.contains(flow) || bots::Test::new(folder, template, flow.clone()).path.exists();
    let absent = snapshot.current_tests().filter(|(flow, test)| test.is_deployed && !has_file(flow)).count();
    let remedy = "Look on the branch that they were deployed to, or write them again with --restore";
    let has_ready = snapshot.tests.values().any(|test| test.is_ready(&snapshot.thresholds));
    let lines = [
        Some("No new test to deploy".to_owned()),
        (absent > 0).then(|| format!("There is no file here for {}. {remedy}", counted(absent, "deployed test"))),
        next_step(snapshot, &[]).filter(|_| !has_ready),
    ];
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}

/// The evidence, for the reviewer.
fn comment(snapshot: &Snapshot, flow: &Flow) -> String {
    let origin = match snapshot.production.cases(flow) {
        0 if snapshot.is_prediction(flow) => "Predicted from what its decision led to in production".to_owned(),
        cases => format!("Inferred from {} in production", counted(cases, "case")),
    };
    let total = snapshot.tests[flow].total();
    let rate = total.pass_rate().map(|rate| format!(" ({})", percent(rate))).unwrap_or_default();
    let (passed, runs) = (grouped(total.passed), counted(total.runs(), "run"));
    format!("{origin}. By {} it had passed {passed} of {runs}{rate}.\nRun it with `mantic flows test`.", snapshot.today)
}

fn commit_on(branch: &Branch, files: &[(PathBuf, String)], template: &Path) -> Result<String, Failure> {
    if !branch.has(template).unwrap_or(false) {
        warn(&format!("the branch lacks {}, which the tests need. Commit it too", template.display()));
    }
    let subject = format!("Add {} inferred from production", counted(files.len(), "end-to-end test"));
    branch.commit(files, &format!("{subject}\n\nEach file says how many logged cases and runs it rests on.\n"))
}

fn text(summary: &Summary) -> String {
    let line = |entry: &Entry| {
        format!("{}\n  {}{}\n", entry.file, entry.flow.0, if entry.prediction { "  (a prediction)" } else { "" })
    };
    let tests = counted(summary.tests.len(), "test");
    let end = match (summary.dry_run, summary.branch) {
        (true, _) => format!("Would deploy {tests}"),
        (false, Some(branch)) => {
            format!("Committed {tests} on the branch {branch}\nNext: push it for review, or switch to it to run them")
        }
        (false, None) => format!("Deployed {tests}\nNext: commit the files, and run `mantic flows test` in CI"),
    };
    format!("{}\n{end}\n", summary.tests.iter().map(line).collect::<String>())
}
