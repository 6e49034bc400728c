//! `mantic merge`, from the arguments to the exit status.

use crate::args::{CommonArgs, Format, Settings, Start, verdict_parser};
use crate::failure::Failure;
use crate::invocation::Invocation;
use clap::Args;
use model::Verdict;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic diff main...HEAD --shard 1/2 --output shards/1.json     on one machine
  mantic diff main...HEAD --shard 2/2 --output shards/2.json     on another
  mantic merge shards --fail-on changed
  mantic merge report.json --format text                         a saved report in another format";

#[derive(Args)]
pub struct MergeArgs {
    /// The JSON reports of all shards, or folders that hold them at any depth
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,

    #[command(flatten)]
    start: Start,

    /// The format of the report [default: text]
    #[arg(long)]
    format: Option<Format>,

    /// Write the report to FILE instead of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Exit with 1 if any member has one of these verdicts [default: those that the shards were given]
    #[arg(long, value_name = "VERDICT,...", value_delimiter = ',', value_parser = verdict_parser())]
    fail_on: Vec<Verdict>,
}

pub fn run(MergeArgs { reports, start, format, output, mut fail_on }: MergeArgs) -> Result<ExitCode, Failure> {
    let mut parts = Vec::new();
    for named in reports {
        let files = files_in(&start.dir.join(&named));
        if files.is_empty() {
            let remedy = "Name the files that the shards wrote with --output.";
            return Err(Failure::Usage(format!("there is no .json file in {}.\n{remedy}", named.display())));
        }
        for file in files {
            let name = file.strip_prefix(&start.dir).unwrap_or(&file).display().to_string();
            parts.push((name.clone(), commands::read_report(&file, &name)?));
        }
    }
    if fail_on.is_empty() {
        fail_on = parts.iter().flat_map(|(_, report)| &report.shard).flat_map(|shard| shard.fail_on.clone()).collect();
    }
    let settings = Settings { format, output, fail_on, ..Settings::default() };
    let mut invocation = Invocation::new(CommonArgs { start, settings })?;
    invocation.started = None;
    let report = model::merge(parts).map_err(Failure::Usage)?;
    report.warnings.iter().for_each(|warning| invocation.progress.warn(warning));
    invocation.conclude(&report)
}

/// A CI service unpacks each job's artifact into a folder of its own.
fn files_in(path: &Path) -> Vec<PathBuf> {
    text::files_of_type(path, "json").ok().filter(|_| path.is_dir()).unwrap_or_else(|| vec![path.to_owned()])
}
