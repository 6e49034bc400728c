//! `mantic flows`: end-to-end tests inferred from production logs. Each command has a file of its own.

mod advice;
mod branch;
mod context;
mod crew;
mod deploy;
mod findings;
mod ingest;
mod init;
mod learn;
mod overview;
mod report;
mod run;
mod sample;
mod sampling;
mod settings;
mod shown;
mod snapshot;
mod status;
mod test;

use crate::args::Start;
use crate::failure::Failure;
use clap::{Args, Subcommand, ValueEnum};
use context::Context;
use std::num::NonZeroU16;
use std::process::ExitCode;
pub use test::status_of_wrong_usage;

const EVERY_COMMAND: &str = "For every command";

#[derive(Args)]
#[command(mut_arg("dir", |arg| arg.global(true).help_heading(EVERY_COMMAND)))]
pub struct FlowsArgs {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    start: Start,

    /// An SQLite file or a postgresql:// URL [env: MANTIC_LEDGER] [default: .mantic/ledger.db]
    #[arg(long, value_name = "FILE|URL", global = true, help_heading = EVERY_COMMAND)]
    ledger: Option<String>,

    /// The day on which runs count, such as 2024-03-31 [default: today in UTC]
    #[arg(long, value_name = "DAY", global = true, help_heading = EVERY_COMMAND)]
    run_day: Option<flows::Day>,

    /// Show each request that bots make, and its reply, on standard error
    #[arg(long, global = true, help_heading = EVERY_COMMAND)]
    trace: bool,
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

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

fn at_least_one(text: &str) -> Result<NonZeroU16, &'static str> {
    text.parse().map_err(|_| "give a whole number from 1 to 65535")
}

pub fn run(args: FlowsArgs) -> Result<ExitCode, Failure> {
    let context = Context::new(&args.start, args.ledger, args.run_day, args.trace);
    match args.command {
        Command::Learn(args) => learn::run(context?, args),
        Command::Init(args) => init::run(&context?, args),
        Command::Ingest(args) => ingest::run(&context?, args),
        Command::Sample(args) => sample::run(&context?, args),
        Command::Run(args) => run::run(&context?, args),
        Command::Deploy(args) => deploy::run(&context?, args),
        Command::Status(args) => status::run(&context?, args),
        Command::Report(args) => report::run(&context?, args),
        Command::Test(args) => test::run(context, args),
    }
}
