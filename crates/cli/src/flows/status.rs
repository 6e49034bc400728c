//! `mantic flows status`: the phases, the coverage and the findings.

use super::options::{Format, Options};
use crate::failure::Failure;
use clap::Args;
use rounds::{Overview, Snapshot};
use std::process::ExitCode;

#[derive(Args)]
pub struct StatusArgs {
    /// Show every day, value and finding
    #[arg(long)]
    all: bool,

    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(options: &Options, args: StatusArgs) -> Result<ExitCode, Failure> {
    let (context, _) = options.context()?;
    let mut ledger = context.ledger()?;
    let snapshot = Snapshot::read(&context, &mut ledger)?;
    let overview = Overview::whole(&context, &mut ledger, &snapshot)?;
    args.format.print(&overview.text(args.all), &overview)
}
