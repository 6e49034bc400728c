//! What every job starts from: the settings, the files, the ledger, and who hears of its progress.

use crate::Error;
use bots::{Template, Tracer};
use flows::{Day, Facets, Thresholds};
use ledger::{Ledger, Location};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub const DEFAULT_LEDGER: &str = ".mantic/ledger.db";

pub struct Context {
    /// Where paths on the command line start.
    pub dir: PathBuf,
    /// Where `mantic.toml` is, or will be.
    pub folder: PathBuf,
    pub template_path: PathBuf,
    pub tests_path: PathBuf,
    pub location: Location,
    /// Whether the user has said where the ledger is.
    pub is_ledger_named: bool,
    pub log: logs::Config,
    pub traffic: logs::TrafficConfig,
    pub facets: Facets,
    pub thresholds: Thresholds,
    /// The day on which runs count, if it is not today.
    pub run_day: Option<Day>,
    pub tracer: Option<Tracer>,
    pub listener: Arc<dyn Listener>,
}

/// How runs are made.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Runs of each test.
    pub repeat: usize,
    /// Runs at once.
    pub jobs: usize,
    /// Between the starts of two runs.
    pub gap: Duration,
    /// How long after this process has died others take its runs over.
    pub lease: Duration,
}

pub trait Listener: Send + Sync {
    fn warn(&self, warning: &str);

    /// A line that is neither a result nor a warning.
    fn remark(&self, line: &str);

    fn show(&self, progress: Progress);
}

pub enum Progress<'a> {
    Reading(&'a str),
    Runs { done: u64, all: u64 },
    Finished,
}

impl Context {
    pub(crate) fn warn(&self, warning: &str) {
        self.listener.warn(warning);
    }

    /// The day on which a run counts, if it is made now.
    pub(crate) fn today(&self) -> Day {
        self.run_day.unwrap_or_else(Day::today)
    }

    /// The path as the user would type it.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.dir).unwrap_or(path).display().to_string()
    }

    pub(crate) fn template(&self) -> Result<Template, Error> {
        if !self.template_path.exists() {
            let remedy = "`mantic flows init LOG` writes one to start from, and `template` in [flows] names another";
            return Err(Error::Usage(format!("there is no template at {}. {remedy}", self.template_path.display())));
        }
        Ok(Template::load(&self.template_path)?)
    }

    /// For a job that can do without one.
    pub(crate) fn template_if_any(&self) -> Option<Template> {
        let loaded = self.template_path.exists().then(|| Template::load(&self.template_path))?;
        loaded.inspect_err(|error| self.warn(&format!("going on without the template: {error}"))).ok()
    }

    pub(crate) fn create_ledger(&self) -> Result<Ledger, Error> {
        let default = self.folder.join(DEFAULT_LEDGER);
        if matches!(&self.location, Location::File(path) if *path == default && !path.exists()) {
            write(&default.with_file_name(".gitignore"), "/.gitignore\n/ledger.db*\n")?;
        }
        Ok(self.warning_of_waits(Ledger::create(&self.location)?))
    }

    pub(crate) fn ledger_if_any(&self) -> Result<Option<Ledger>, Error> {
        Ok(Ledger::open(&self.location)?.map(|ledger| self.warning_of_waits(ledger)))
    }

    pub fn ledger(&self) -> Result<Ledger, Error> {
        let remedy = "Make one with `mantic flows ingest LOG`, or name yours with --ledger";
        self.ledger_if_any()?.ok_or_else(|| Error::Usage(format!("there is no ledger at {}. {remedy}", self.location)))
    }

    fn warning_of_waits(&self, ledger: Ledger) -> Ledger {
        let listener = Arc::clone(&self.listener);
        ledger.on_wait(move |cause| listener.warn(&format!("waiting for the ledger: {cause}")))
    }
}

pub fn write(path: &Path, content: &str) -> Result<(), Error> {
    text::replace_file(path, content).map_err(Error::unwritable(path))
}
