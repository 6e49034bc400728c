//! `mantic wrap` and `mantic agent`, from the arguments to the files.

mod copy;

use crate::args::{CommonArgs, REPORT, SCOPE, TargetArgs, VersionArgs, hidden_without_report};
use crate::failure::Failure;
use crate::invocation::{Invocation, SPLIT_BY_CLASS};
use crate::output::write;
use clap::Args;
use commands::{Origin, Request, Session};
use copy::Destination;
use std::path::PathBuf;
use std::process::ExitCode;
use text::{counted, printable};
use wrap::Watches;

pub const WRAP_EXAMPLES: &str = "\
Examples:
  mantic wrap                                    a copy of src/test/java in target/wrapped-tests
  mantic wrap --class Account --tests evosuite-tests --to checked-tests";

pub const AGENT_EXAMPLES: &str = "\
Examples:
  mantic agent
  mvn test -DargLine=-javaagent:target/mantic-agent.jar";

#[derive(Args)]
pub struct WrapArgs {
    #[command(flatten)]
    oracles: OracleArgs,

    /// The source root of the tests, which is not changed
    #[arg(long, value_name = "DIR", default_value = "src/test/java", help_heading = SCOPE)]
    tests: PathBuf,

    /// The folder for the copy
    #[arg(long, value_name = "DIR", default_value = "target/wrapped-tests", help_heading = REPORT)]
    to: PathBuf,
}

#[derive(Args)]
pub struct AgentArgs {
    #[command(flatten)]
    oracles: OracleArgs,

    /// The jar to write
    #[arg(long, value_name = "FILE", default_value = "target/mantic-agent.jar", help_heading = REPORT)]
    to: PathBuf,
}

#[derive(Args)]
#[command(mut_args(hidden_without_report), mut_args(hidden_without_search))]
struct OracleArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// Take the oracles of this JSON report instead of the accepted ones
    #[arg(long, value_name = "REPORT", help_heading = SCOPE)]
    from: Option<PathBuf>,
}

fn hidden_without_search(arg: clap::Arg) -> clap::Arg {
    let of_search = ["factory", "with_tests", "seed", "calls", "time", "fresh", "jobs", "jvm_arg", "formulas"];
    if of_search.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }
}

pub fn wrap(WrapArgs { oracles, tests, to }: WrapArgs) -> Result<ExitCode, Failure> {
    let invocation = invocation(oracles.target.common)?;
    let destination = Destination::new(&invocation.dir, &tests, &to)?;
    let request = invocation.request()?;
    let (session, watches) = watches(&request, oracles.target.versions, oracles.from)?;
    let class_path = request.toolchain.test_class_path(session.version(), session.build())?;
    invocation.progress.step(&format!("Reading {}", tests.display()));
    let wrapped = wrap::wrapped(&session.workers.launcher, &watches, &invocation.dir.join(&tests), &class_path)?;
    if let Some(first) = wrapped.errors.first() {
        invocation.progress.warn(&format!(
            "javac finds {} in the tests as they are, so calls may have been missed. The first is at {first}\n\
             If a class is missing, add its jar with --classpath.",
            counted(wrapped.errors.len(), "error")
        ));
    }
    destination.write(&wrapped.files)?;
    let named =
        |it: &wrap::Call| Some(format!("Not wrapped, as {}: {} at {}\n", it.obstacle.as_ref()?, it.member, it.place));
    let left = Vec::from_iter(wrapped.calls.iter().filter_map(named));
    let calls = counted(wrapped.calls.len() - left.len(), "call");
    let (oracles, to, others) = (counted(watches.oracles, "oracle"), to.display(), left.len());
    let done = format!("Wrapped {calls} with {oracles} in {to}, and left {others} as they were.\n");
    conclude(&invocation, &watches, &(left.concat() + &done))
}

pub fn agent(AgentArgs { oracles, to }: AgentArgs) -> Result<ExitCode, Failure> {
    let invocation = invocation(oracles.target.common)?;
    let request = invocation.request()?;
    let (session, watches) = watches(&request, oracles.target.versions, oracles.from)?;
    let jar = invocation.dir.join(&to);
    write(&jar, &wrap::agent(&session.workers.launcher, &watches)?)?;
    // Each module's tests run in its own folder, and Surefire splits its line at spaces outside quotes.
    let option = format!("-javaagent:{}", jar.display());
    let line = if option.contains(' ') { format!("\"-DargLine='{option}'\"") } else { format!("-DargLine={option}") };
    let oracles = counted(watches.oracles, "oracle");
    conclude(&invocation, &watches, &format!("Wrote {oracles} to {}. To run them:\n  mvn test {line}\n", to.display()))
}

fn invocation(common: CommonArgs) -> Result<Invocation, Failure> {
    let mut invocation = Invocation::unsplit(common, SPLIT_BY_CLASS)?;
    // Those of mantic.toml are meant for reports and searches.
    (invocation.settings.output, invocation.settings.with_tests) = (None, false);
    Ok(invocation)
}

fn watches(request: &Request, versions: VersionArgs, from: Option<PathBuf>) -> Result<(Session<'_>, Watches), Failure> {
    let origin = Origin::read(request, from.as_deref())?;
    let (target, since) = versions.read(request)?;
    let session = Session::open(request, vec![target])?;
    let watches = commands::watches(&session, &origin, since.as_ref())?;
    Ok((session, watches))
}

fn conclude(invocation: &Invocation, watches: &Watches, done: &str) -> Result<ExitCode, Failure> {
    let named = String::from_iter(watches.omissions.iter().map(|omission| format!("{omission}\n")));
    invocation.write(&printable(&(named + done)))?;
    Ok(ExitCode::SUCCESS)
}
