//! `mantic diff`, from the arguments to the exit status.

use crate::args::{AcceptArgs, CommonArgs, SCOPE};
use crate::failure::Failure;
use crate::invocation::Invocation;
use clap::Args;
use commands::{Accepted, Session};
use project::Version;
use std::process::ExitCode;

pub const EXAMPLES: &str = "\
Examples:
  mantic diff                    HEAD against the work tree
  mantic diff HEAD~1 HEAD        the last commit
  mantic diff main...feature     a branch, from where it left main
  mantic diff old.jar new.jar --fail-on changed
  mantic diff org.apache.commons:commons-lang3:{3.5,3.6} --class StringUtils
  mantic diff org.apache.commons:commons-lang3:{3.5,3.6} --used-by .

Options may also stand in mantic.toml, under their long names.

Exit status:
  0  it ran
  1  a verdict named in --fail-on was given
  2  wrong usage or bad input
  3  it could not do the job";

#[derive(Args)]
pub struct DiffArgs {
    /// A git revision, a range (A..B or A...B), a Maven release (group:artifact:version), a jar or a folder
    /// [default: HEAD]
    pub old: Option<String>,

    /// The version to compare it with [default: the work tree]
    pub new: Option<String>,

    /// Only the members that this project calls: a folder, a jar, a revision or a release
    #[arg(long, value_name = "PROJECT", help_heading = SCOPE)]
    pub used_by: Option<String>,

    #[command(flatten)]
    pub common: CommonArgs,

    #[command(flatten)]
    pub accept: AcceptArgs,
}

pub fn run(
    DiffArgs { old, new, used_by, common, accept: AcceptArgs { accept } }: DiffArgs,
) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(common)?;
    let (old, new) = Version::pair(&invocation.dir, old.as_deref(), new.as_deref())?;
    let request = invocation.request()?;
    let mut accepted = Accepted::read(&request)?;
    let user = used_by.map(|name| request.version(Some(&name)).map(|version| (name, version))).transpose()?;
    let session = Session::open(&request, vec![old, new])?;
    let report = commands::diff(&session, user, &mut accepted, accept)?;
    invocation.conclude_and_accept(&report, accept.then_some((&session, accepted)))
}
