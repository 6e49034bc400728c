//! `mantic flows`: end-to-end tests inferred from production logs. Each command has a file of its own.

mod deploy;
mod ingest;
mod init;
mod learn;
mod options;
mod progress;
mod report;
mod round_args;
mod run;
mod sample;
mod status;
mod test;

use crate::failure::Failure;
use clap::{Args, Subcommand};
use options::{EVERY_COMMAND, Options};
use std::process::ExitCode;
pub use test::status_of_wrong_usage;

#[derive(Args)]
#[command(mut_arg("dir", |arg| arg.global(true).help_heading(EVERY_COMMAND)))]
pub struct FlowsArgs {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Take a log to deployed tests: init if need be, ingest, run rounds, and deploy
    Learn(learn::LearnArgs),

    /// Look at a log, and write a configuration and a template to start from
    Init(init::InitArgs),

    /// Count the flows in production logs into the ledger
    #[command(after_help = ingest::EXAMPLES)]
    Ingest(ingest::IngestArgs),

    /// Show which tests a round would explore, without running them
    Sample(sample::SampleArgs),

    /// Run one round: a sample of logged flows, and every staged test
    ///
    /// Runners that share a ledger share the round, and take over the runs of one that has died.
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),

    /// Write each test that has passed often enough as a file
    Deploy(deploy::DeployArgs),

    /// Show the phases, the coverage and the findings
    Status(status::StatusArgs),

    /// Write the status as one HTML page, with charts
    Report(report::ReportArgs),

    /// Run the deployed tests
    #[command(after_help = test::AFTER_HELP)]
    Test(test::TestArgs),
}

pub fn run(FlowsArgs { command, options }: FlowsArgs) -> Result<ExitCode, Failure> {
    match command {
        Command::Learn(args) => learn::run(&options, args),
        Command::Init(args) => init::run(&options, args),
        Command::Ingest(args) => ingest::run(&options, args),
        Command::Sample(args) => sample::run(&options, args),
        Command::Run(args) => run::run(&options, args),
        Command::Deploy(args) => deploy::run(&options, args),
        Command::Status(args) => status::run(&options, args),
        Command::Report(args) => report::run(&options, args),
        Command::Test(args) => test::run(&options, args),
    }
}
