//! What every command of `mantic flows` starts from: the folder, the configuration and the ledger.

use super::settings::{File, Settings};
use crate::args::Start;
use crate::config;
use crate::failure::Failure;
use crate::output::{remark, warn, write};
use bots::{Exchange, Template, Tracer};
use flows::Day;
use ledger::{Ledger, Location};
use std::env;
use std::path::{Path, PathBuf};

const DEFAULT_LEDGER: &str = ".mantic/ledger.db";
const DEFAULT_TEMPLATE: &str = "flows/template.toml";
const DEFAULT_TESTS: &str = "flows/tests";

pub struct Context {
    /// Where paths on the command line start.
    pub dir: PathBuf,
    /// Where paths in `mantic.toml` start.
    pub folder: PathBuf,
    pub settings: Settings,
    /// Whether the user has said where the ledger is.
    pub is_ledger_named: bool,
    pub tracer: Option<Tracer>,
    location: Location,
    run_day: Option<Day>,
}

impl Context {
    pub fn new(start: &Start, ledger: Option<String>, run_day: Option<Day>, traces: bool) -> Result<Context, Failure> {
        let dir = start.folder()?;
        let (folder, File { flows: settings }) = config::nearest(&dir)?.unwrap_or((&dir, File::default()));
        let ledger = ledger.or_else(|| env::var("MANTIC_LEDGER").ok().filter(|text| !text.is_empty()));
        let is_ledger_named = ledger.is_some() || settings.ledger.is_some();
        let location = match ledger {
            Some(given) => Location::parse(&given, &dir)?,
            None => Location::parse(settings.ledger.as_deref().unwrap_or(DEFAULT_LEDGER), folder)?,
        };
        let trace: Tracer = |exchange: &Exchange| remark(&exchange.to_string());
        Ok(Context {
            tracer: traces.then_some(trace),
            folder: folder.to_owned(),
            dir,
            settings,
            is_ledger_named,
            location,
            run_day,
        })
    }

    /// Takes up what `init` has written.
    pub fn reread_settings(&mut self) -> Result<(), Failure> {
        self.settings = config::nearest::<File>(&self.dir)?.map(|(_, file)| file.flows).unwrap_or_default();
        Ok(())
    }

    /// The day on which a run counts, if it is made now.
    pub fn today(&self) -> Day {
        self.run_day.unwrap_or_else(Day::today)
    }

    pub fn template_path(&self) -> PathBuf {
        self.folder.join(self.settings.template.as_deref().unwrap_or(Path::new(DEFAULT_TEMPLATE)))
    }

    pub fn template(&self) -> Result<Template, Failure> {
        let path = self.template_path();
        if !path.exists() {
            let remedy = "`mantic flows init LOG` writes one to start from, and `template` in [flows] names another";
            return Err(Failure::Usage(format!("there is no template at {}. {remedy}", path.display())));
        }
        Ok(Template::load(&path)?)
    }

    /// For a command that can do without one.
    pub fn template_if_any(&self) -> Option<Template> {
        let loaded = Some(self.template_path()).filter(|path| path.exists()).map(|path| Template::load(&path))?;
        loaded.inspect_err(|error| warn(&format!("going on without the template: {error}"))).ok()
    }

    pub fn tests_path(&self) -> PathBuf {
        self.folder.join(self.settings.tests.as_deref().unwrap_or(Path::new(DEFAULT_TESTS)))
    }

    pub fn create_ledger(&self) -> Result<Ledger, Failure> {
        let default = self.folder.join(DEFAULT_LEDGER);
        if matches!(&self.location, Location::File(path) if *path == default && !path.exists()) {
            write(&default.with_file_name(".gitignore"), "/.gitignore\n/ledger.db*\n")?;
        }
        Ok(Ledger::create(&self.location)?.on_wait(tell_of_wait))
    }

    pub fn ledger_if_any(&self) -> Result<Option<Ledger>, Failure> {
        Ok(Ledger::open(&self.location)?.map(|ledger| ledger.on_wait(tell_of_wait)))
    }

    pub fn ledger(&self) -> Result<Ledger, Failure> {
        let remedy = "Make one with `mantic flows ingest LOG`, or name yours with --ledger";
        self.ledger_if_any()?
            .ok_or_else(|| Failure::Usage(format!("there is no ledger at {}. {remedy}", self.location)))
    }
}

fn tell_of_wait(cause: &str) {
    warn(&format!("waiting for the ledger: {cause}"));
}
