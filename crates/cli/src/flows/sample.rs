//! `mantic flows sample`: the tests that a round would explore.

use super::options::{Format, Options};
use super::round_args::SamplingArgs;
use crate::failure::Failure;
use clap::Args;
use std::process::ExitCode;

#[derive(Args)]
pub struct SampleArgs {
    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    sampling: SamplingArgs,
}

pub fn run(options: &Options, args: SampleArgs) -> Result<ExitCode, Failure> {
    let (context, stored) = options.context()?;
    let sample = args.sampling.over(&stored.sample).preview(&context)?;
    args.format.print(&sample.text(), &sample)
}
