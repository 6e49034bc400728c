//! `mantic infer`, from the arguments to the exit status.

use crate::args::TargetArgs;
use crate::code::Code;
use crate::failure::Failure;
use crate::invocation::Invocation;
use project::Version;
use report::Versions;
use std::process::ExitCode;

pub fn run(args: TargetArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let target = Version::single(&invocation.dir, args.target.as_deref())?;
    let since = args.since.map(|name| Version::single(&invocation.dir, Some(&name))).transpose()?;
    let (code, workers) = Code::of_single(&invocation, &target)?;
    let members = code.declared_members(since.as_ref())?;
    let explored = code.with_options(|mut options| {
        options.formulas.preserved = true;
        explore::infer(&code.api, code.class_paths(), &members, workers, &options)
    })?;
    let versions = Versions::Single { target: target.to_string(), since: since.map(|since| since.to_string()) };
    invocation.conclude(&code.report("infer", versions, explored))
}
