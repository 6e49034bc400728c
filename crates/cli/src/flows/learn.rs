//! `mantic flows learn`: from a log to deployed tests in one command.

use super::options::Options;
use super::round_args::{PaceArgs, SamplingArgs};
use crate::config::FILE_NAME;
use crate::failure::Failure;
use crate::output::print;
use clap::Args;
use rounds::{DeployOptions, IngestOptions, InitOptions, Rounds};
use std::process::ExitCode;

#[derive(Args)]
#[command(
    mut_arg("repeat", |arg| arg.help("Runs of each test in a round [default: enough to stage it]")),
    mut_arg("rate", |arg| arg.help("The most runs that start in a second [default: no limit]"))
)]
pub struct LearnArgs {
    /// As for `flows ingest`
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<String>,

    /// As for `flows init`
    #[arg(long, value_name = "FILE")]
    openapi: Option<std::path::PathBuf>,

    #[command(flatten)]
    sampling: SamplingArgs,

    #[command(flatten)]
    pace: PaceArgs,
}

pub fn run(options: &Options, LearnArgs { logs, openapi, sampling, pace }: LearnArgs) -> Result<ExitCode, Failure> {
    let (context, _) = options.context()?;
    if !context.template_path.exists() {
        if logs[0] == "-" {
            let cause = "there is no template yet, and standard input cannot be read twice. Save it as a file";
            return Err(Failure::Usage(cause.into()));
        }
        let config_file = Some(context.folder.join(FILE_NAME));
        print(&rounds::init(&context, InitOptions { log: logs[0].clone(), openapi, config_file })?)?;
    }
    // Again, with what init has written.
    let (context, stored) = options.context()?;
    print(&rounds::ingest(&context, IngestOptions { logs, ..IngestOptions::default() })?.text())?;

    let runs_to_stage = context.thresholds.staging.runs.saturating_add(1).try_into().unwrap_or(u16::MAX);
    let mut rounds = Rounds::new(&context, pace.with_defaults(&stored.run, runs_to_stage, f64::INFINITY), None)?;
    let first = rounds.explore(&sampling.over(&stored.sample))?;
    let summary = rounds.summary(&first)?;
    print(&summary.text())?;
    summary.outcome?;
    rounds.stage()?;
    print(&rounds::deploy(&context, DeployOptions::default())?.text())?;
    if !rounds.has_deployed_tests()? {
        return Err(Failure::Unable("no test has proved reliable. `mantic flows status` says why".into()));
    }
    Ok(ExitCode::SUCCESS)
}
