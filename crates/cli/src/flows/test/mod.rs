//! `mantic flows test`: runs the deployed tests, as CI and `git bisect run` do.

mod alert;
mod json;
mod junit;
mod results;
mod suite;
mod terminal;

use super::Format;
use super::context::Context;
use crate::failure::Failure;
use crate::output::{print, print_json, warn, write};
use bots::{Attempts, Test};
use clap::{Args, ValueEnum};
use ledger::Ledger;
use results::{Results, Verdict};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use suite::Suite;

const FAILED: u8 = 1;
const UNABLE: u8 = 3;
/// `git bisect run` takes every other status below 128 for a bad commit.
const BISECT_SKIP: u8 = 125;
const BISECT_ABORT: u8 = 128;

pub const AFTER_HELP: &str = "\
If MANTIC_WEBHOOK holds a URL, consistent failures are posted to it.

Exit status:
  0  no test failed consistently
  1  one did, or had a verdict named in --fail-on
  2  wrong usage, or a mistake in a file (that gives 128 with --bisect)
  3  a test could not be run, as when the service is down, or all are skipped (125 with --bisect)";

#[derive(Args)]
pub struct TestArgs {
    /// Test files, or folders of them [default: flows/tests]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Run each test N times, to measure its pass rate
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,

    /// Run a test that has not passed up to N more times, to tell a flake from a consistent failure
    #[arg(long, value_name = "N", default_value_t = 2)]
    retries: usize,

    /// Tests that run at once [default: as for `flows run`]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Record this as the service's version, instead of asking the service
    #[arg(long, value_name = "VERSION")]
    service_version: Option<String>,

    /// Exit with 1 for these verdicts too
    #[arg(long, value_name = "VERDICT", value_enum, value_delimiter = ',')]
    fail_on: Vec<Tolerated>,

    /// Where production has moved to new actions, write them into the test's file
    #[arg(long)]
    update: bool,

    /// For `git bisect run`: skip a commit that cannot be tested, and use neither the ledger nor the webhook
    #[arg(long, conflicts_with = "update")]
    bisect: bool,

    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tolerated {
    /// It both passed and failed
    Flaky,
    /// It expects what production no longer does
    Moved,
}

/// For a command line that cannot be parsed. `git bisect run` must not take that for a bad commit.
pub fn status_of_wrong_usage() -> u8 {
    let has = |word: &str| std::env::args_os().any(|argument| argument == word);
    if has("flows") && has("--bisect") { BISECT_ABORT } else { 2 }
}

/// It takes a context that could not be made too, since under `--bisect` even that has another exit status.
pub fn run(context: Result<Context, Failure>, args: TestArgs) -> Result<ExitCode, Failure> {
    match context.and_then(|context| test(&context, &args)) {
        Err(failure) if args.bisect => {
            let status = if matches!(failure, Failure::Usage(_)) { BISECT_ABORT } else { BISECT_SKIP };
            failure.report();
            Ok(status.into())
        }
        Ok(UNABLE) if args.bisect => Ok(BISECT_SKIP.into()),
        result => result.map(ExitCode::from),
    }
}

fn test(context: &Context, args: &TestArgs) -> Result<u8, Failure> {
    let tests = read_tests(context, &args.paths)?;
    // A bisection visits old versions in any order: it must raise no alarm, and would spoil the history.
    let (webhook, ledger) = if args.bisect { (None, None) } else { (alert::webhook()?, open_ledger(context)?) };
    let attempts = Attempts { repeat: args.repeat.get(), retries: args.retries };
    let jobs = args.jobs.map_or(context.settings.run.jobs(), NonZeroUsize::get);
    let mut suite = Suite::new(context, ledger, attempts, jobs, args.service_version.as_deref());
    let mut results = suite.run(tests)?;

    // Each of these is done whatever became of the others.
    let chores = [
        if args.update { suite.update(&mut results) } else { Ok(()) },
        args.junit.as_ref().map_or(Ok(()), |file| write(&context.dir.join(file), &junit::xml(&results))),
        match args.format {
            Format::Text => print(&terminal::text(&results)),
            Format::Json => print_json(&json::report(&results)),
        },
    ];
    if let Some(Err(error)) = webhook.map(|webhook| alert::send(&webhook, &results)) {
        warn(&error.to_string());
    }
    chores.into_iter().collect::<Result<(), _>>()?;
    Ok(status(&results, &args.fail_on))
}

fn read_tests(context: &Context, given: &[PathBuf]) -> Result<Vec<Test>, Failure> {
    let paths: Vec<PathBuf> = match given {
        [] => vec![context.tests_path()],
        _ => given.iter().map(|path| context.dir.join(path)).collect(),
    };
    let tests = if given.is_empty() && !paths[0].exists() { Vec::new() } else { Test::read_all(&paths)? };
    if tests.is_empty() {
        let place = paths[0].display();
        return Err(Failure::Usage(format!("there are no tests in {place}. `mantic flows deploy` writes them.")));
    }
    Ok(tests)
}

/// The tests stand alone, so a ledger that is down costs only their history.
fn open_ledger(context: &Context) -> Result<Option<Ledger>, Failure> {
    let opened = if context.is_ledger_named { context.create_ledger().map(Some) } else { context.ledger_if_any() };
    opened.or_else(|failure| match failure {
        Failure::Unable(cause) => {
            suite::warn_of_lost_ledger(&cause);
            Ok(None)
        }
        Failure::Usage(_) => Err(failure),
    })
}

fn status(results: &Results, fail_on: &[Tolerated]) -> u8 {
    let has = |verdict| results.with(verdict).next().is_some();
    let is_refused = |tolerated: &Tolerated| match tolerated {
        Tolerated::Flaky => has(Verdict::Flaky),
        Tolerated::Moved => has(Verdict::Moved),
    };
    if has(Verdict::Failed) || fail_on.iter().any(is_refused) {
        FAILED
    } else if has(Verdict::Unavailable) || has(Verdict::Inexpressible) || results.judged_runs() == 0 {
        UNABLE
    } else {
        0
    }
}
