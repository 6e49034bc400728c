//! `mantic mutate`, from the arguments to the exit status.

use crate::args::TargetArgs;
use crate::failure::Failure;
use crate::invocation::Invocation;
use clap::Args;
use commands::Session;
use model::Report;
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic mutate --class Account               the mutants of one class of the work tree
  mantic mutate --since main                  those that are relevant to a branch
  mantic mutate --since main --fail-under 80  as a check in CI";

#[derive(Args)]
#[command(mut_arg("since", |arg| arg.help("Only the mutants that are relevant to the change since this version")))]
pub struct MutateArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Exit with 1 if the mutation score is below this
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, help_heading = crate::args::REPORT)]
    fail_under: Option<f64>,

    /// Keep every formula that was not refuted, and list all those that kill each mutant
    #[arg(long, help_heading = crate::args::REPORT)]
    all_formulas: bool,
}

pub fn run(args: MutateArgs) -> Result<ExitCode, Failure> {
    let remedy = "Any member may kill a mutant, so split the work with --class instead.";
    let invocation = Invocation::unsplit(args.target.common, remedy)?;
    let request = invocation.request()?;
    let (target, since) = args.target.versions.read(&request)?;
    let session = Session::open(&request, since.into_iter().chain([target]).collect())?;
    let report = commands::mutate(&session, args.all_formulas)?;
    let status = invocation.conclude(&report)?;
    Ok(if args.fail_under.is_some_and(|least| is_under(&report, least)) { ExitCode::from(1) } else { status })
}

/// With no mutant there is nothing to miss.
fn is_under(report: &Report, least_percent: f64) -> bool {
    let score = report.mutation.as_ref().and_then(|mutation| mutation.score);
    score.is_some_and(|score| score < least_percent / 100.0 - f64::EPSILON)
}

fn parse_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.ok_or_else(|| "write a number from 0 to 100, such as 80".into())
}
