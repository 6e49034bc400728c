//! `mantic flows run`: one round of exploration and staging.

use super::options::{Format, Options};
use super::round_args::{PaceArgs, SamplingArgs};
use crate::failure::Failure;
use clap::Args;
use rounds::Rounds;
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic flows run                     100 tests and all staged ones, once each
  mantic flows run -n 20 --repeat 11   enough runs in a day to stage those that pass

Failing tests are findings, and do not change the exit status. It is 3 if the service was down.";

#[derive(Args)]
pub struct RunArgs {
    /// Record this as the service's version, instead of asking the service
    #[arg(long, value_name = "VERSION")]
    service_version: Option<String>,

    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    sampling: SamplingArgs,

    #[command(flatten)]
    pace: PaceArgs,
}

pub fn run(options: &Options, args: RunArgs) -> Result<ExitCode, Failure> {
    let (context, stored) = options.context()?;
    let mut rounds = Rounds::new(&context, args.pace.over(&stored.run), args.service_version.as_deref())?;
    let round = rounds.explore(&args.sampling.over(&stored.sample))?;
    let summary = rounds.summary(&round)?;
    let status = args.format.print(&summary.text(), &summary)?;
    summary.outcome?;
    Ok(status)
}
