//! `mantic infer`, from the arguments to the exit status.

use crate::accept::{self, AcceptArgs};
use crate::accepted::Accepted;
use crate::args::TargetArgs;
use crate::code::Code;
use crate::failure::Failure;
use crate::hints::Hints;
use crate::invocation::Invocation;
use clap::Args;
use explore::{Options, Workers};
use java::ClassPath;
use model::{Member, Report, Versions};
use oracles::Topic;
use project::Version;
use spec::Expr;
use std::process::ExitCode;

#[derive(Args)]
pub struct InferArgs {
    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    accept: AcceptArgs,
}

pub fn run(InferArgs { target: args, accept }: InferArgs) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(args.common)?;
    let accepted = accept.accept.then(|| Accepted::read(&invocation)).transpose()?;
    let target = Version::single(&invocation.dir, args.target.as_deref())?;
    let (code, workers) = Code::of_single(&invocation, &target)?;
    let report = report(&invocation, &code, workers, &target, args.since)?;
    accept::conclude(&invocation, &code, &report, accepted)
}

pub fn report(
    invocation: &Invocation,
    code: &Code,
    workers: Workers,
    target: &Version,
    since: Option<String>,
) -> Result<Report, Failure> {
    let since = invocation.since(since.as_deref())?;
    let explored = crate::vantages::on_each(code, workers, |code, workers, has| {
        let mut members = code.declared_members(since.as_ref())?;
        members.retain(|member| has(&member.entry(&code.api).class));
        let hints = Hints::read(invocation, code)?;
        let mut explored = code.with_options(|mut options| {
            options.formulas.preserved = true;
            let options = Options { terms: &hints.terms, ..options };
            explore::infer(&code.api, code.class_paths(), &members, workers, &options)
        })?;
        explored.members.iter_mut().for_each(|member| leave_plain_getter_bare(&code.api.new, member));
        hints.add_candidates(invocation, code, &mut explored)?;
        Ok(explored)
    })?;
    let versions = Versions::Single { target: target.to_string(), since: since.map(|since| since.to_string()) };
    Ok(code.report("infer", versions, explored))
}

/// To say which private field it returns repeats its code. Other members' oracles test it, by calling it.
fn leave_plain_getter_bare(path: &ClassPath, member: &mut Member) {
    let method = Topic::Member(member).contract(path).and_then(|contract| contract.method);
    if method.is_some_and(|method| path.is_getter(&method)) {
        let reads_field = |part: &Expr| matches!(part, Expr::Field(object, _) if **object == Expr::This);
        member.oracles.retain(|oracle| !oracle.expr.contains(&reads_field));
    }
}
