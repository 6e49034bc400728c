//! The `mantic` command: arguments, configuration, progress and exit status.

mod accept;
mod accepted;
mod args;
mod cache;
mod cause;
mod check;
mod code;
mod config;
mod diff;
mod doctor;
mod exporting;
mod failure;
mod flows;
mod gate;
mod hints;
mod inference;
mod invocation;
mod javadoc;
mod manual;
mod merge;
mod mutate;
mod output;
mod packages;
mod progress;
mod readable;
mod review;
mod scope;
mod train;
mod vantages;
mod wrapping;

use args::{Cli, Command};
use clap::Parser;
use failure::Failure;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

/// The shell's convention for a process that SIGINT ended.
const INTERRUPTED: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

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
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { dir } => manual::man(&dir),
    };
    // Whatever failed after Ctrl-C failed because of it, and the handler is about to exit.
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
    project::process::end_all();
    result.unwrap_or_else(Failure::report)
}
