//! `mantic flows ingest`: counts the flows in logs into the ledger.

use super::Format;
use super::context::Context;
use crate::failure::Failure;
use crate::output::{print, print_json, remark, warn};
use clap::Args;
use flows::Day;
use indicatif::{ProgressBar, ProgressFinish};
use logs::{Config, DateOrder, Listener, Log, Options, Rejection, Summary, Warehouse};
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use text::{counted, grouped, printable};

/// Of rejections, remarks and warnings each. A log that is wrong throughout would otherwise bury the result.
const MOST_SHOWN: usize = 100;

const WAREHOUSE: &str = "For a warehouse";

pub const EXAMPLES: &str = "\
With no [flows.log] in mantic.toml, the columns are time, content, tags, decision, actions and, optionally, count.

Examples:
  mantic flows ingest reviews.csv 'archive/*.jsonl.gz'
  mantic flows ingest postgresql://reader@db/logs --table reviews --since 2024-03-01
  mantic flows ingest trino://reader@trino:8080/hive/logs --table reviews";

#[derive(Args, Default)]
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

enum Input {
    Files(Vec<Log>),
    Table(Warehouse),
}

impl IngestArgs {
    pub fn of(logs: Vec<String>) -> IngestArgs {
        IngestArgs { logs, ..IngestArgs::default() }
    }

    fn input(&self, dir: &Path) -> Result<Input, Failure> {
        let refusal = |cause: &str| Err(Failure::Usage(cause.to_owned()));
        match self.logs.iter().find_map(|word| Warehouse::parse(word).transpose()).transpose()? {
            Some(warehouse) if self.logs.len() == 1 => Ok(Input::Table(warehouse)),
            Some(_) => refusal("a warehouse is ingested by itself. Give other logs in a command of their own"),
            None if self.table.is_some() || self.since.is_some() || self.until.is_some() => {
                refusal("--table, --since and --until are for a warehouse. A file is ingested whole")
            }
            None => Ok(Input::Files(logs::find_logs(&self.logs, dir)?)),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    format: u32,
    rows: u64,
    rejected: u64,
    days: usize,
    tuples: u64,
    cases: u64,
    first_day: Option<&'a Day>,
    last_day: Option<&'a Day>,
    rejections: &'a [Rejection],
    remarks: &'a [String],
    warnings: &'a [String],
}

pub fn run(context: &Context, args: IngestArgs) -> Result<ExitCode, Failure> {
    let stored = context.settings.log.clone();
    let config = Config {
        dates: args.dates.or(stored.dates),
        zone: args.zone.clone().or(stored.zone),
        table: args.table.clone().or(stored.table),
        ..stored
    };
    let options = Options { is_strict: args.strict, replaces: args.replace };
    let input = args.input(&context.dir)?;

    let mut watcher = Watcher::new(args.rejects.as_ref().map(|file| context.dir.join(file)))?;
    let ledger = &mut context.create_ledger()?;
    let result = match input {
        Input::Files(logs) if logs::is_traffic(&logs, &config)? => {
            let traffic = logs::Traffic::new(&context.settings.traffic, &context.folder)?;
            logs::ingest_traffic(&logs, &config, &traffic, options, ledger, &mut watcher)
        }
        Input::Files(logs) => logs::ingest_files(&logs, &config, options, ledger, &mut watcher),
        Input::Table(it) => logs::ingest_table(&it, &config, args.since..=args.until, options, ledger, &mut watcher),
    };
    // If the log cannot be read at all, that explains its rejected rows.
    let rejections = watcher.finish(matches!(result, Ok(_) | Err(logs::Error::Rejected(_))))?;
    let mut summary = result?;
    if summary.rows > 0 && summary.days.is_empty() {
        summary.warnings.push("no case was counted, so there is nothing to sample. Check the column of counts".into());
    }

    summary.remarks.iter().take(MOST_SHOWN).for_each(|note| remark(&format!("note: {note}")));
    summary.warnings.iter().take(MOST_SHOWN).for_each(|warning| warn(warning));
    match args.format {
        Format::Text => print(&text(&summary)),
        Format::Json => print_json(&json(&summary, &rejections)),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn text(summary: &Summary) -> String {
    let mut text = format!("{}, {} rejected", counted(summary.rows, "row"), grouped(summary.rejected));
    if let (Some(first), Some(last)) = (summary.days.first(), summary.days.last()) {
        let span = if first == last { first.to_string() } else { format!("{first} to {last}") };
        let (cases, flows) = (counted(summary.cases, "case"), counted(summary.tuples, "distinct flow"));
        text += &format!(": {cases} of {flows} on {}, {span}", counted(summary.days.len(), "day"));
    }
    text + "\n"
}

fn json<'a>(summary: &'a Summary, rejections: &'a [Rejection]) -> Json<'a> {
    Json {
        format: 1,
        rows: summary.rows,
        rejected: summary.rejected,
        days: summary.days.len(),
        tuples: summary.tuples,
        cases: summary.cases,
        first_day: summary.days.first(),
        last_day: summary.days.last(),
        rejections,
        remarks: &summary.remarks,
        warnings: &summary.warnings,
    }
}

/// Shows progress, and keeps what is rejected.
struct Watcher {
    spinner: ProgressBar,
    first: Vec<Rejection>,
    further_rows: u64,
    /// The file of `--rejects`, until writing to it fails.
    file: Option<(PathBuf, io::Result<BufWriter<File>>)>,
}

impl Watcher {
    fn new(rejects: Option<PathBuf>) -> Result<Watcher, Failure> {
        let create = |path: PathBuf| {
            // A shell expands `--rejects *.csv` to the first log.
            let refusal = |cause: String| Failure::Usage(format!("--rejects {}: {cause}", path.display()));
            if path.is_file() && !holds_only_rejections(&path) {
                return Err(refusal("it holds something else, and was left as it is".into()));
            }
            let file = File::create(&path).map_err(|error| refusal(error.to_string()))?;
            Ok((path, Ok(BufWriter::new(file))))
        };
        let file = rejects.map(create).transpose()?;
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(120));
        Ok(Watcher { spinner, first: Vec::new(), further_rows: 0, file })
    }

    fn finish(self, shows_rejections: bool) -> Result<Vec<Rejection>, Failure> {
        self.spinner.finish_and_clear();
        if shows_rejections {
            self.first.iter().for_each(|rejection| remark(&format!("rejected: {rejection}")));
            if self.further_rows > 0 {
                let list = self.file.as_ref().map_or("--rejects FILE".into(), |(path, _)| path.display().to_string());
                remark(&format!("rejected: {}; {list} lists all", counted(self.further_rows, "more row")));
            }
        }
        if let Some((path, file)) = self.file {
            let refusal = |error| Failure::Unable(format!("cannot write {}: {error}", path.display()));
            file.and_then(|mut file| file.flush()).map_err(refusal)?;
        }
        Ok(self.first)
    }
}

fn holds_only_rejections(path: &Path) -> bool {
    let first_line = File::open(path).ok().and_then(|file| BufReader::new(file).lines().next());
    first_line.is_none_or(|line| line.is_ok_and(|line| serde_json::from_str::<Rejection>(&line).is_ok()))
}

impl Listener for Watcher {
    fn reading(&mut self, what: &str) {
        self.spinner.set_message(format!("Reading {}", printable(what)));
    }

    fn retrying(&mut self, cause: &str) {
        self.spinner.suspend(|| warn(&format!("{cause}; trying again")));
    }

    fn rejected(&mut self, rejection: Rejection) {
        if let Some((_, state)) = &mut self.file
            && let Ok(file) = state
            && let Err(error) = writeln!(file, "{}", text::in_order(&serde_json::json!(rejection).to_string()))
        {
            *state = Err(error);
        }
        if self.first.len() < MOST_SHOWN {
            self.first.push(rejection);
        } else {
            self.further_rows += rejection.rows;
        }
    }
}
