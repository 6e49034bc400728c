//! `mantic check`, from the arguments to the exit status.

use crate::args::TargetArgs;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::output::write;
use clap::Args;
use commands::{Origin, Session};
use std::path::PathBuf;
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic check                            all accepted oracles, on the work tree
  mantic check --since main               those of the members that a branch reaches
  mantic check --junit target/mantic.xml --calls 20000

Exit status:
  0  every accepted oracle held
  1  an oracle is broken, an accepted one could not be tested, or a verdict named in --fail-on was given
  2  wrong usage, or a mistake in a file of oracles
  3  it could not do the job";

#[derive(Args)]
#[command(mut_arg("calls", |arg| arg.help("Calls for each member [default: 2000]")))]
#[command(mut_arg("formulas", |arg| arg.hide(true)))]
pub struct CheckArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Also write the results to FILE as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = crate::args::REPORT)]
    junit: Option<PathBuf>,

    /// Check the oracles of this JSON report instead; one with a witness is run on that alone
    #[arg(long, value_name = "REPORT", help_heading = crate::args::SCOPE)]
    from: Option<PathBuf>,
}

pub fn run(CheckArgs { target: args, junit, from }: CheckArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let request = invocation.request()?;
    let origin = Origin::read(&request, from.as_deref())?;
    let (target, since) = args.versions.read(&request)?;
    let report = commands::check(&Session::open(&request, vec![target])?, &origin, since.as_ref())?;
    let written = junit.map_or(Ok(()), |file| write(&invocation.dir.join(file), &report::junit(&report)));
    let status = invocation.conclude(&report)?;
    written.map(|()| status)
}
