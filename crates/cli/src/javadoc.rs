//! `mantic docs`, from the arguments to the exit status.

use crate::args::{AcceptArgs, REPORT, TargetArgs};
use crate::failure::Failure;
use crate::invocation::{Invocation, SPLIT_BY_CLASS};
use crate::scorer::ModelArgs;
use clap::Args;
use commands::{Accepted, DocsOptions};
use model::{Status, Verdict};
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic docs --class Account    one class of the work tree
  mantic docs --since main       what a branch touched
  mantic docs org.apache.commons:commons-lang3:3.14.0 --class Fraction --verify
  mantic docs --verify --fail-on broken    exit with 1 if a comment is wrong

";

#[derive(Args)]
#[command(mut_arg("formulas", |arg| arg.hide(true)))]
pub struct DocsArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Leave out translations that are less sure than this, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = docs::DEFAULT_CONFIDENCE, value_parser = parse_confidence, help_heading = REPORT)]
    confidence: f32,

    /// Run the oracles on generated calls, and show where the code disagrees with its comments
    #[arg(long, help_heading = REPORT)]
    verify: bool,

    /// Also list the tags that gave no oracle
    #[arg(long, help_heading = REPORT)]
    untranslated: bool,

    #[command(flatten)]
    accept: AcceptArgs,

    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(
    DocsArgs { target: args, confidence, verify, untranslated, accept, model }: DocsArgs,
) -> Result<ExitCode, Failure> {
    if args.common.settings.fail_on.contains(&Verdict::Broken) && !verify {
        return Err(Failure::Usage("no oracle can be broken unless it is run.\nAdd --verify.".into()));
    }
    let invocation = Invocation::unsplit(args.common, SPLIT_BY_CLASS)?;
    let request = invocation.request()?;
    let accepted = accept.accept.then(|| Accepted::read(&request)).transpose()?;
    let (target, since) = args.versions.read(&request)?;
    let options = DocsOptions { since, confidence, verify, untranslated, accept: accept.accept };
    let (report, session) = commands::docs(&request, target, options, || model.open(&request, &invocation.progress))?;
    let status = invocation.conclude_and_accept(&report, session.as_ref().zip(accepted))?;
    let fails = invocation.settings.fail_on.contains(&Verdict::Broken) && report.count_oracles(Status::Broken) > 0;
    Ok(if fails { ExitCode::from(1) } else { status })
}

fn parse_confidence(text: &str) -> Result<f32, String> {
    let confidence = text.trim().parse().ok().filter(|confidence| (0.0..=1.0).contains(confidence));
    confidence.ok_or_else(|| "write a number from 0 to 1, such as 0.8".into())
}
