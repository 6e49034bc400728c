//! Counts the flows in logs into the ledger.

use crate::context::{Context, Progress};
use crate::error::Error;
use flows::Day;
use logs::{Config, DateOrder, Listener, Log, Options, Rejection, Warehouse};
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use text::{counted, grouped};

/// Of rejections, remarks and warnings each. A log that is wrong throughout would otherwise bury the result.
const MOST_SHOWN: usize = 100;

#[derive(Default)]
pub struct IngestOptions {
    /// Files, folders and globs, or the URL of a warehouse.
    pub logs: Vec<String>,
    /// These three go before the context's.
    pub dates: Option<DateOrder>,
    pub zone: Option<String>,
    pub table: Option<String>,
    pub since: Option<Day>,
    pub until: Option<Day>,
    pub strict: bool,
    pub replace: bool,
    /// Where to list every rejected row.
    pub rejects: Option<PathBuf>,
}

enum Input {
    Files(Vec<Log>),
    Table(Warehouse),
}

impl IngestOptions {
    fn input(&self, dir: &Path) -> Result<Input, Error> {
        let refusal = |cause: &str| Err(Error::Usage(cause.to_owned()));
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
pub struct Ingested {
    format: u32,
    rows: u64,
    rejected: u64,
    days: usize,
    tuples: u64,
    cases: u64,
    first_day: Option<Day>,
    last_day: Option<Day>,
    rejections: Vec<Rejection>,
    remarks: Vec<String>,
    warnings: Vec<String>,
}

pub fn ingest(context: &Context, given: IngestOptions) -> Result<Ingested, Error> {
    let stored = context.log.clone();
    let config = Config {
        dates: given.dates.or(stored.dates),
        zone: given.zone.clone().or(stored.zone),
        table: given.table.clone().or(stored.table),
        ..stored
    };
    let options = Options { is_strict: given.strict, replaces: given.replace };
    let input = given.input(&context.dir)?;

    let mut observer = Observer::new(context, given.rejects.as_ref().map(|file| context.dir.join(file)))?;
    let ledger = &mut context.create_ledger()?;
    let result = match input {
        Input::Files(logs) if logs::is_traffic(&logs, &config)? => {
            let traffic = logs::Traffic::new(&context.traffic, &context.folder)?;
            logs::ingest_traffic(&logs, &config, &traffic, options, ledger, &mut observer)
        }
        Input::Files(logs) => logs::ingest_files(&logs, &config, options, ledger, &mut observer),
        Input::Table(it) => logs::ingest_table(&it, &config, given.since..=given.until, options, ledger, &mut observer),
    };
    // If the log cannot be read at all, that explains its rejected rows.
    let rejections = observer.finish(matches!(result, Ok(_) | Err(logs::Error::Rejected(_))))?;
    let mut summary = result?;
    if summary.rows > 0 && summary.days.is_empty() {
        summary.warnings.push("no case was counted, so there is nothing to sample. Check the column of counts".into());
    }

    summary.remarks.iter().take(MOST_SHOWN).for_each(|note| context.listener.remark(&format!("note: {note}")));
    summary.warnings.iter().take(MOST_SHOWN).for_each(|warning| context.warn(warning));
    Ok(Ingested {
        format: 1,
        rows: summary.rows,
        rejected: summary.rejected,
        days: summary.days.len(),
        tuples: summary.tuples,
        cases: summary.cases,
        first_day: summary.days.first().copied(),
        last_day: summary.days.last().copied(),
        rejections,
        remarks: summary.remarks,
        warnings: summary.warnings,
    })
}

impl Ingested {
    pub fn text(&self) -> String {
        let mut text = format!("{}, {} rejected", counted(self.rows, "row"), grouped(self.rejected));
        if let Some((first, last)) = self.first_day.zip(self.last_day) {
            let span = if first == last { first.to_string() } else { format!("{first} to {last}") };
            let (cases, flows) = (counted(self.cases, "case"), counted(self.tuples, "distinct flow"));
            text += &format!(": {cases} of {flows} on {}, {span}", counted(self.days, "day"));
        }
        text + "\n"
    }
}

/// Passes the progress on, and keeps the rejected rows.
struct Observer<'a> {
    context: &'a Context,
    first: Vec<Rejection>,
    further_rows: u64,
    /// The file of `--rejects`, until writing to it fails.
    file: Option<(PathBuf, io::Result<BufWriter<File>>)>,
}

impl<'a> Observer<'a> {
    fn new(context: &'a Context, rejects: Option<PathBuf>) -> Result<Observer<'a>, Error> {
        let create = |path: PathBuf| {
            // A shell expands `--rejects *.csv` to the first log.
            let refusal = |cause: String| Error::Usage(format!("--rejects {}: {cause}", path.display()));
            if path.is_file() && !holds_only_rejections(&path) {
                return Err(refusal("it holds something else, and was left as it is".into()));
            }
            let file = File::create(&path).map_err(|error| refusal(error.to_string()))?;
            Ok((path, Ok(BufWriter::new(file))))
        };
        let file = rejects.map(create).transpose()?;
        Ok(Observer { context, first: Vec::new(), further_rows: 0, file })
    }

    fn finish(self, shows_rejections: bool) -> Result<Vec<Rejection>, Error> {
        let listener = &self.context.listener;
        listener.show(Progress::Finished);
        if shows_rejections {
            self.first.iter().for_each(|rejection| listener.remark(&format!("rejected: {rejection}")));
            if self.further_rows > 0 {
                let list = self.file.as_ref().map_or("--rejects FILE".into(), |(path, _)| path.display().to_string());
                listener.remark(&format!("rejected: {}; {list} lists all", counted(self.further_rows, "more row")));
            }
        }
        if let Some((path, file)) = self.file {
            file.and_then(|mut file| file.flush()).map_err(Error::unwritable(&path))?;
        }
        Ok(self.first)
    }
}

fn holds_only_rejections(path: &Path) -> bool {
    let first_line = File::open(path).ok().and_then(|file| BufReader::new(file).lines().next());
    first_line.is_none_or(|line| line.is_ok_and(|line| serde_json::from_str::<Rejection>(&line).is_ok()))
}

impl Listener for Observer<'_> {
    fn reading(&mut self, what: &str) {
        self.context.listener.show(Progress::Reading(what));
    }

    fn retrying(&mut self, cause: &str) {
        self.context.warn(&format!("{cause}; trying again"));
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
