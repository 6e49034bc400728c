//! One run of a Java command: its folder and settings, and where its report goes.

use crate::args::{CommonArgs, Format, Settings};
use crate::failure::Failure;
use crate::output::{print, write_report};
use crate::progress::Progress;
use crate::{cache, config};
use model::{Report, Verdict};
use project::{Cache, Version};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

pub const SPLIT_BY_CLASS: &str = "Split the work with --class.";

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

    /// The version that --since names.
    pub fn since(&self, name: Option<&str>) -> Result<Option<Version>, project::Error> {
        name.map(|name| Version::single(&self.dir, Some(name))).transpose()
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
