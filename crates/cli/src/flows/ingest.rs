//! `mantic flows ingest`: counts the flows in logs into the ledger.

use super::options::{Format, Options};
use crate::failure::Failure;
use clap::Args;
use flows::Day;
use logs::DateOrder;
use rounds::IngestOptions;
use std::path::PathBuf;
use std::process::ExitCode;

const WAREHOUSE: &str = "For a warehouse";

pub const EXAMPLES: &str = "\
With no [flows.log] in mantic.toml, the columns are time, content, tags, decision, actions and, optionally, count.

Examples:
  mantic flows ingest reviews.csv 'archive/*.jsonl.gz'
  mantic flows ingest postgresql://reader@db/logs --table reviews --since 2024-03-01
  mantic flows ingest trino://reader@trino:8080/hive/logs --table reviews";

#[derive(Args)]
pub struct IngestArgs {
    /// CSV, TSV, JSON Lines, logfmt, Parquet, an access log, a HAR or OTLP, plain or in gzip or zstd: a file, a folder,
    /// a glob, or - for standard input. Or the postgresql:// or trino:// URL of a warehouse
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<String>,

    /// How to read 01/02/2024: day-first or month-first [default: as other rows show, else an error]
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,

    /// The zone of days, and of times that name none, such as Europe/Rome [default: UTC]
    #[arg(long, value_name = "ZONE")]
    zone: Option<String>,

    /// Fail if any row is rejected
    #[arg(long)]
    strict: bool,

    /// Write the place and the cause of every rejected row to FILE, as JSON Lines
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    /// Forget all that the ledger has for the days of these logs
    #[arg(long)]
    replace: bool,

    #[arg(long, value_enum, default_value_t, help = "The format of the result")]
    format: Format,

    /// The table or view that holds the log, as TABLE or SCHEMA.TABLE
    #[arg(long, value_name = "NAME", help_heading = WAREHOUSE)]
    table: Option<String>,

    /// The first day to look at
    #[arg(long, value_name = "DAY", help_heading = WAREHOUSE)]
    since: Option<Day>,

    /// The last day to look at
    #[arg(long, value_name = "DAY", help_heading = WAREHOUSE)]
    until: Option<Day>,
}

pub fn run(options: &Options, args: IngestArgs) -> Result<ExitCode, Failure> {
    let IngestArgs { logs, dates, zone, strict, rejects, replace, format, table, since, until } = args;
    let given = IngestOptions { logs, dates, zone, table, since, until, strict, replace, rejects };
    let ingested = rounds::ingest(&options.context()?.0, given)?;
    format.print(&ingested.text(), &ingested)
}
