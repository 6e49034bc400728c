//! The `mantic` command: arguments, configuration, progress and exit status. Flags are a public
//! contract: add to them, but never change one.

mod args;
mod cache;
mod check;
mod config;
mod diff;
mod doctor;
mod exporting;
mod failure;
mod flows;
mod inference;
mod invocation;
mod javadoc;
mod manual;
mod merge;
mod mutate;
mod output;
mod progress;
mod review;
mod scorer;
mod train;
mod wrapping;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

/// The shell's convention for a process that SIGINT ended.
const INTERRUPTED: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Infers test oracles from evidence that you already have.
#[derive(Parser)]
#[command(name = "mantic", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say what behaves differently between two versions of Java code
    ///
    /// Runs the same generated calls on both versions, for each public member that a change can reach, and reports
    /// the assertions that were removed and added, with a small call that shows each difference.
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::DiffArgs),

    /// Say what one version of Java code requires, gives and throws
    ///
    /// Runs generated calls on each public member, and reports preconditions, postconditions, conditions for
    /// exceptions and class invariants: the few that tell the code from the most of its mutants.
    #[command(after_help = inference::EXAMPLES)]
    Infer(inference::InferArgs),

    /// Say which mutants of Java code the oracles kill, and which survive
    ///
    /// Changes the bytecode with PIT's default operators, one small fault at a time, and tries the inferred and the
    /// accepted oracles on each. A survivor comes with a call that shows what no oracle says.
    #[command(after_help = mutate::EXAMPLES)]
    Mutate(mutate::MutateArgs),

    /// Turn Javadoc into oracles that compile
    ///
    /// Translates the tags and the descriptions of public members into preconditions, postconditions and conditions
    /// for exceptions, with a small transformer that can be wrong. Its base model (91 MB) is downloaded once. The
    /// sources need not build.
    #[command(after_help = javadoc::EXAMPLES)]
    Docs(javadoc::DocsArgs),

    /// Train the model of `mantic docs` on labelled Javadoc tags
    ///
    /// mantic ships with trained weights. Train only to add labels of your own, or to export the data sets.
    #[command(after_help = train::EXAMPLES)]
    Train(train::TrainArgs),

    /// Go through new oracles, and accept or reject each
    ///
    /// Offers those that hold in further runs, with other seeds and in fresh JVMs. Each answer goes at once to the
    /// class's file in the folder `oracles`, so no oracle is asked about twice.
    #[command(after_help = review::EXAMPLES)]
    Review(review::ReviewArgs),

    /// Test the accepted oracles on generated calls
    ///
    /// Searches for a call that breaks each oracle in the folder `oracles`, shrinks it, and prints it as Java. An oracle
    /// that can no longer be tested fails too, with the cause. It never changes their files.
    #[command(after_help = check::EXAMPLES)]
    Check(check::CheckArgs),

    /// Write accepted oracles, or the witnesses of a diff, as tests that need no mantic
    ///
    /// JUnit tests get a few short calls for each member, chosen to reach each oracle and to kill mutants. Each test has
    /// been compiled and run. What a target cannot express is named.
    #[command(after_help = exporting::EXAMPLES)]
    Export(exporting::ExportArgs),

    /// Copy the sources of your tests, with the accepted oracles around each call
    ///
    /// Every line of the copy keeps its number. A call that breaks an oracle fails its test as a possible bug, and a
    /// test that violates a precondition is reported as invalid.
    #[command(after_help = wrapping::WRAP_EXAMPLES)]
    Wrap(wrapping::WrapArgs),

    /// Write a Java agent that puts the accepted oracles around each call of your tests
    ///
    /// It does at run time what `mantic wrap` does in a copy, and needs no edit of the tests or of the build.
    #[command(after_help = wrapping::AGENT_EXAMPLES)]
    Agent(wrapping::AgentArgs),

    /// Join the reports of a run that was split with --shard
    ///
    /// Gives the report and the exit status of one run, and refuses shards that are missing or of another run. Given
    /// one whole JSON report, it writes that in another format.
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::MergeArgs),

    /// Infer end-to-end tests from a service's logs, and run them with bots
    ///
    /// The logs supply the inputs and the expected actions, and one template says how to act on the service. Tests
    /// that pass often enough are written out as files, for CI.
    Flows(flows::FlowsArgs),

    /// Check that mantic can run here, and that it can build this project
    Doctor(doctor::DoctorArgs),

    /// Show the cache's folder, size and limit, or clear it
    ///
    /// MANTIC_CACHE names the folder. MANTIC_CACHE_LIMIT, such as 500M, is the size beyond which the builds that were
    /// used longest ago are removed.
    Cache(cache::CacheArgs),

    /// Print the script with which a shell completes mantic's commands
    #[command(after_help = manual::COMPLETIONS_EXAMPLES)]
    Completions { shell: clap_complete::Shell },

    /// Write a man page for each command
    Man {
        /// Such as ~/.local/share/man/man1
        dir: PathBuf,
    },
}

fn main() -> ExitCode {
    let Cli { command } = Cli::try_parse().unwrap_or_else(|error| {
        let _ = error.print();
        std::process::exit(if error.use_stderr() { flows::status_of_wrong_usage().into() } else { 0 })
    });
    // Without the handler, a worker still ends as soon as it sees that mantic has.
    let _ = ctrlc::set_handler(|| {
        IS_INTERRUPTED.store(true, Ordering::SeqCst);
        project::process::end_all();
        std::process::exit(INTERRUPTED);
    });
    let result = match command {
        Command::Diff(args) => diff::run(args),
        Command::Infer(args) => inference::run(args),
        Command::Mutate(args) => mutate::run(args),
        Command::Docs(args) => javadoc::run(args),
        Command::Train(args) => train::run(args),
        Command::Review(args) => review::run(args),
        Command::Check(args) => check::run(args),
        Command::Export(args) => exporting::run(args),
        Command::Wrap(args) => wrapping::wrap(args),
        Command::Agent(args) => wrapping::agent(args),
        Command::Merge(args) => merge::run(args),
        Command::Flows(args) => flows::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Cache(args) => cache::run(args),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man { dir } => manual::man(Cli::command(), &dir),
    };
    // Whatever failed after Ctrl-C failed because of it, and the handler is about to exit.
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
    project::process::end_all();
    result.unwrap_or_else(Failure::report)
}
