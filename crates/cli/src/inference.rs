//! `mantic infer`, from the arguments to the exit status.

use crate::args::{AcceptArgs, TargetArgs};
use crate::failure::Failure;
use crate::invocation::Invocation;
use clap::Args;
use commands::{Accepted, Session};
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic infer --class Account   one class of the work tree
  mantic infer --since main      what a branch touched
  mantic infer org.apache.commons:commons-lang3:3.6 --class Fraction";

#[derive(Args)]
pub struct InferArgs {
    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    accept: AcceptArgs,
}

pub fn run(InferArgs { target: args, accept }: InferArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let request = invocation.request()?;
    let accepted = accept.accept.then(|| Accepted::read(&request)).transpose()?;
    let (target, since) = args.versions.read(&request)?;
    let session = Session::open(&request, vec![target])?;
    let report = commands::infer(&session, since.as_ref())?;
    invocation.conclude_and_accept(&report, Some(&session).zip(accepted))
}
