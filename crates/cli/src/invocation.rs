//! One run of a Java command: its folder and settings, and where its report goes.

use crate::args::{self, CommonArgs, Format, Settings};
use crate::failure::Failure;
use crate::output::{print, write_report};
use crate::progress::Progress;
use crate::{cache, config};
use commands::{Accepted, Filter, Hint, Request, Session};
use infer::Wanted;
use model::{Report, Verdict};
use project::{Cache, Jdk, Toolchain, Tuning};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

pub const SPLIT_BY_CLASS: &str = "Split the work with --class.";

const ORACLES: &str = "oracles";
const DEFAULT_FORMULAS: usize = 5;

/// Each job is a JVM of up to 250 MB, and all of them share one judge.
const MOST_DEFAULT_JOBS: usize = 4;

pub struct Invocation {
    pub dir: PathBuf,
    pub settings: Settings,
    pub progress: Progress,
    /// `None` if the work was done by other runs.
    pub started: Option<Instant>,
    cache_limit: u64,
}

impl Invocation {
    pub fn new(args: CommonArgs) -> Result<Invocation, Failure> {
        let started = Some(Instant::now());
        let dir = args.start.folder()?;
        // The project's mvnw or gradlew is looked for from here.
        let _ = std::env::set_current_dir(&dir);
        let settings = config::settings(&dir, for_shard(args.settings)?)?;
        let is_unwritable = |file: &&Path| file.is_dir() || !file.parent().is_some_and(Path::is_dir);
        if let Some(file) = settings.output.as_deref().filter(is_unwritable) {
            let remedy = "Name a file in a folder that exists.";
            return Err(Failure::Usage(format!("cannot write the report to {}.\n{remedy}", file.display())));
        }
        Ok(Invocation { dir, settings, progress: Progress::new(), started, cache_limit: cache::limit()? })
    }

    /// For a command whose work --shard cannot split.
    pub fn unsplit(args: CommonArgs, remedy: &str) -> Result<Invocation, Failure> {
        if args.settings.shard.is_some() {
            return Err(Failure::Usage(format!("this command cannot be split with --shard.\n{remedy}")));
        }
        Invocation::new(args)
    }

    fn toolchain(&self) -> Result<Toolchain, Failure> {
        let (settings, steps) = (&self.settings, self.progress.clone());
        let tuning = Tuning {
            maven_profiles: settings.maven_profile.clone(),
            maven_settings: settings.maven_settings.clone(),
            properties: settings.build_property.clone(),
            local_repository: None,
        };
        Ok(Toolchain {
            jdk: Jdk::find(settings.jdk.as_deref())?,
            cache: Cache::open()?,
            offline: settings.offline,
            tuning: tuning.in_checkout(&self.dir)?,
            progress: Box::new(move |line| steps.step(line)),
        })
    }

    pub fn request(&self) -> Result<Request, Failure> {
        let (toolchain, given) = (self.toolchain()?, self.settings.clone());
        let folders = config::folders_above(&self.dir).map(|folder| folder.join(ORACLES));
        let oracles = given.oracles.or_else(|| folders.into_iter().find(|folder| folder.is_dir()));
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_DEFAULT_JOBS));
        let hint = |args::Hint { class, method, terms, candidates }| Hint { class, method, terms, candidates };
        Ok(Request {
            dir: self.dir.clone(),
            shard: self.shard(&toolchain.jdk),
            toolchain,
            filter: Filter { class: given.class, method: given.method, exclude: given.exclude, all: given.all },
            classpath: given.classpath.iter().map(PathBuf::from).collect(),
            allow_read: given.allow_read,
            jvm_args: given.jvm_arg,
            package_private: given.package_private,
            factories: given.factory,
            with_tests: given.with_tests,
            hints: given.hints.into_iter().map(hint).collect(),
            oracles: oracles.unwrap_or_else(|| self.dir.join(ORACLES)),
            seed: given.seed.unwrap_or(args::DEFAULT_SEED),
            calls: given.calls.map(Into::into),
            time: given.time,
            is_fresh: given.fresh,
            jobs: given.jobs.map_or(cores, Into::into),
            formulas: Wanted {
                limit: given.formulas.unwrap_or(DEFAULT_FORMULAS),
                preserved: given.preserved,
                pools: false,
            },
            locates: given.format.is_some_and(|format| format != Format::Text),
            progress: Box::new(self.progress.clone()),
            warnings: Default::default(),
        })
    }

    /// What all shards must agree on. `None` for a run that is not split.
    fn shard(&self, jdk: &Jdk) -> Option<model::Shard> {
        let settings = &self.settings;
        let explore::Shard { index, count } = settings.shard?;
        // What says where things are, how fast to go or what to do with the result may differ between machines.
        let deciding = Settings {
            shard: None,
            seed: None,
            time: None,
            jobs: None,
            classpath: Vec::new(),
            allow_read: Vec::new(),
            jdk: None,
            offline: false,
            maven_settings: None,
            output: None,
            fail_on: Vec::new(),
            ..settings.clone()
        };
        let run = [
            ("release of mantic", env!("CARGO_PKG_VERSION").to_owned()),
            ("JDK", jdk.feature.to_string()),
            ("options", oracles::digest(&format!("{deciding:?}").replace(&*self.dir.to_string_lossy(), "."))),
        ];
        let run = run.map(|(fact, value)| (fact.to_owned(), value)).into();
        Some(model::Shard { index, count, run, fail_on: settings.fail_on.clone() })
    }

    /// Writes the report first, so that it is not lost if the oracles cannot be written.
    pub fn conclude_and_accept(
        &self,
        report: &Report,
        accepted: Option<(&Session, Accepted)>,
    ) -> Result<ExitCode, Failure> {
        let status = self.conclude(report)?;
        accepted.map_or(Ok(()), |(session, accepted)| commands::accept(session, report, accepted))?;
        Ok(status)
    }

    /// Writes the report, and gives the exit status that it calls for.
    pub fn conclude(&self, report: &Report) -> Result<ExitCode, Failure> {
        self.write(&match self.settings.format.unwrap_or(Format::Text) {
            Format::Text => report::text(report, self.started.map(|started| started.elapsed())),
            Format::Json => model::json(report),
            Format::Markdown => report::markdown(report),
            Format::Html => report::html(report),
            Format::Sarif => report::sarif(report),
        })?;
        let is_broken = report.command == "check" && report.fails_check();
        let is_failed = is_broken || self.settings.fail_on.iter().any(|&verdict| report.has_unwanted(verdict));
        // Whether any call ran is known only once the shards are merged.
        let was_unable = report.shard.is_none() && report.made_no_call();
        if was_unable && !is_failed && report.count(Verdict::Exhausted) == 0 {
            return Err(Failure::Unable("not one call ran.\nThe report gives each member's reason.".into()));
        }
        Ok(ExitCode::from(u8::from(is_failed)))
    }

    pub fn write(&self, rendered: &str) -> Result<(), Failure> {
        self.progress.clear();
        let Some(file) = &self.settings.output else { return print(rendered) };
        write_report(file, &anstream::adapter::strip_str(rendered).to_string()).or_else(|error| {
            // The search may have taken minutes, so its result is not thrown away.
            print(rendered)?;
            Err(Failure::Unable(format!(
                "cannot write {}: {error}.\nThe report went to standard output instead.",
                file.display()
            )))
        })
    }
}

/// Only JSON can be merged, and that is better learnt before the search than after it.
fn for_shard(given: Settings) -> Result<Settings, Failure> {
    match (given.shard, given.format) {
        (None, _) => Ok(given),
        (_, None | Some(Format::Json)) => Ok(Settings { format: Some(Format::Json), ..given }),
        _ => Err(Failure::Usage("a shard writes JSON.\nGive --format to `mantic merge` instead.".into())),
    }
}

impl Drop for Invocation {
    fn drop(&mut self) {
        self.progress.clear();
        if let Some(Ok(cache)) = self.started.map(|_| Cache::open()) {
            cache.trim(self.cache_limit);
        }
    }
}
