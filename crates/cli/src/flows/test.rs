//! `mantic flows test`: runs the deployed tests, as CI and `git bisect run` do.

use super::options::{Format, Options};
use super::round_args::PaceArgs;
use crate::failure::Failure;
use crate::output::write;
use clap::{Args, ValueEnum};
use rounds::{Pace, Results, Suite, Verdict};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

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

pub fn run(options: &Options, args: TestArgs) -> Result<ExitCode, Failure> {
    match test(options, &args) {
        Err(failure) if args.bisect => {
            let status = if matches!(failure, Failure::Usage(_)) { BISECT_ABORT } else { BISECT_SKIP };
            failure.report();
            Ok(status.into())
        }
        Ok(UNABLE) if args.bisect => Ok(BISECT_SKIP.into()),
        result => result.map(ExitCode::from),
    }
}

fn test(options: &Options, args: &TestArgs) -> Result<u8, Failure> {
    let (context, stored) = options.context()?;
    let pace = PaceArgs::default().over(&stored.run);
    let pace = Pace { repeat: args.repeat.get(), jobs: args.jobs.map_or(pace.jobs, NonZeroUsize::get), ..pace };
    // A bisection visits old versions in any order: it must raise no alarm, and would spoil the history.
    let mut suite =
        Suite::new(&context, &args.paths, pace, args.retries, args.service_version.as_deref(), !args.bisect)?;
    let mut results = suite.run()?;

    // Each of these is done even if another fails.
    let updated = if args.update { suite.update(&mut results) } else { Ok(()) };
    let written = args.junit.as_ref().map_or(Ok(()), |file| write(&context.dir.join(file), &results.junit()));
    let printed = args.format.print(&results.text(), &results.json());
    suite.alert(&results);
    updated.map_err(Failure::from).and(written).and(printed)?;
    Ok(status(&results, &args.fail_on))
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
