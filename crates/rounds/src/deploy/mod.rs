//! Writes each ready test as a file, in the work tree or on a branch for review.

mod branch;

use crate::context::{Context, write};
use crate::dashboard::{next_step, percent};
use crate::error::Error;
use crate::snapshot::Snapshot;
use branch::Branch;
use flows::{Diagnosis, Flow, Tally};
use ledger::Ledger;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use text::{counted, grouped};

#[derive(Default)]
pub struct DeployOptions {
    pub branch: Option<String>,
    /// Also write the deployed tests whose files are gone.
    pub restore: bool,
    pub dry_run: bool,
}

#[derive(Serialize)]
pub struct Deployment {
    format: u32,
    dry_run: bool,
    branch: Option<String>,
    commit: Option<String>,
    tests: Vec<Entry>,
    /// What to say if there is no new test.
    #[serde(skip)]
    nothing_new: Option<String>,
}

#[derive(Serialize)]
struct Entry {
    file: String,
    #[serde(flatten, with = "crate::flow_json")]
    flow: Flow,
    prediction: bool,
}

pub fn deploy(context: &Context, options: DeployOptions) -> Result<Deployment, Error> {
    let mut ledger = context.ledger()?;
    let snapshot = Snapshot::read(context, &mut ledger)?;
    // A test names its template, and is of no use with one that cannot be read.
    context.template()?;
    let (folder, template) = (&context.tests_path, &context.template_path);
    let branch = options.branch.as_deref().map(|name| Branch::open(&context.folder, name)).transpose()?;
    let existing = if folder.exists() { bots::Test::read_all(std::slice::from_ref(folder))? } else { Vec::new() };
    let existing: BTreeSet<&Flow> = existing.iter().map(|test| &test.flow).collect();

    let due = due(context, &mut ledger, &snapshot, options.restore)?;
    let mut tests = Vec::new();
    for &flow in due.iter().filter(|flow| !existing.contains(*flow)) {
        let prediction = snapshot.is_prediction(flow);
        let test = bots::Test { prediction, ..bots::Test::new(folder, template, flow.clone()) };
        // A file of that name is this test, which someone has edited since.
        if !test.path.exists() && !branch.as_ref().map_or(Ok(false), |branch| branch.has(&test.path))? {
            tests.push(test);
        }
    }

    if !tests.is_empty() {
        warn_of_unseen_actions(context, &snapshot);
    }
    let mut commit = None;
    if !options.dry_run {
        let files: Vec<_> = tests.iter().map(|it| (it.path.clone(), it.text(&comment(&snapshot, &it.flow)))).collect();
        match &branch {
            Some(branch) if !files.is_empty() => commit = Some(commit_on(context, branch, &files)?),
            _ => files.iter().try_for_each(|(path, content)| write(path, content))?,
        }
        // After the files, so that a crash in between loses no test. Tests written by hand need no exploring either.
        let deployed: Vec<&Flow> = due.iter().copied().chain(existing.iter().copied()).collect();
        ledger.mark_deployed(&deployed, snapshot.today)?;
    }

    let nothing_new = tests.is_empty().then(|| nothing_new(&snapshot, folder, template, &existing));
    let entry = |it: bots::Test| Entry { file: context.name_of(&it.path), flow: it.flow, prediction: it.prediction };
    let DeployOptions { branch, dry_run, .. } = options;
    Ok(Deployment { format: 1, dry_run, branch, commit, tests: tests.into_iter().map(entry).collect(), nothing_new })
}

/// The tests to write. One that fails now is held back, although its many earlier passes keep it above the threshold.
fn due<'a>(
    context: &Context,
    ledger: &mut Ledger,
    snapshot: &'a Snapshot,
    with_deployed: bool,
) -> Result<Vec<&'a Flow>, Error> {
    let mut due = Vec::new();
    for (flow, test) in snapshot.current_tests() {
        if !(test.is_ready(&snapshot.thresholds) || (with_deployed && test.is_deployed)) {
            continue;
        }
        match snapshot.finding(ledger, flow)? {
            Some(found) if !matches!(found.diagnosis, Diagnosis::Flaky | Diagnosis::Unconfirmed) => {
                context.warn(&format!("held back, since it does not pass now ({}): {flow}", found.mismatch.cause));
            }
            _ => due.push(flow),
        }
    }
    Ok(due)
}

/// A misspelt observation is false for ever, so every test that expects no such action passes.
fn warn_of_unseen_actions(context: &Context, snapshot: &Snapshot) {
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
        context.warn(&format!("no test that expects the action {action:?} has ever passed. {doubt}"));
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

fn commit_on(context: &Context, branch: &Branch, files: &[(PathBuf, String)]) -> Result<String, Error> {
    let template = &context.template_path;
    if !branch.has(template).unwrap_or(false) {
        context.warn(&format!("the branch lacks {}, which the tests need. Commit it too", template.display()));
    }
    let subject = format!("Add {} inferred from production", counted(files.len(), "end-to-end test"));
    branch.commit(files, &format!("{subject}\n\nEach file says how many logged cases and runs it rests on.\n"))
}

impl Deployment {
    pub fn text(&self) -> String {
        let line =
            |it: &Entry| format!("{}\n  {}{}\n", it.file, it.flow, if it.prediction { "  (a prediction)" } else { "" });
        let tests = counted(self.tests.len(), "test");
        let end = match (&self.nothing_new, self.dry_run, &self.branch) {
            (Some(text), ..) => return text.clone(),
            (_, true, _) => format!("Would deploy {tests}"),
            (_, false, Some(branch)) => {
                format!(
                    "Committed {tests} on the branch {branch}\nNext: push it for review, or switch to it to run them"
                )
            }
            (_, false, None) => format!("Deployed {tests}\nNext: commit the files, and run `mantic flows test` in CI"),
        };
        text::printable(&format!("{}\n{end}\n", self.tests.iter().map(line).collect::<String>()))
    }
}
