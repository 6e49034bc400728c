//! `mantic diff`, from the arguments to the exit status.

use crate::args::{DiffArgs, Format, Settings};
use crate::config;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::scope::Filter;
use explore::{Api, Workers};
use java::{ClassPath, SourceNames};
use jvm::{Installation, Launcher};
use project::{Build, Cache, Jdk, Toolchain, Version};
use report::{Report, Verdict};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::Instant;
use std::{fs, thread};

const DEFAULT_SEED: u64 = 1;
const DEFAULT_FORMULAS: usize = 5;
const MOST_METHODS_NAMED: usize = 5;

/// Each job is a JVM of up to 250 MB, and all of them share one judge.
const MOST_DEFAULT_JOBS: usize = 4;

pub fn run(args: DiffArgs) -> Result<ExitCode, Failure> {
    let started = Instant::now();
    let dir = args.dir.canonicalize().ok().filter(|dir| dir.is_dir());
    let dir = dir.ok_or_else(|| Failure::Usage(format!("there is no folder {}.\nCheck -C.", args.dir.display())))?;
    let settings = config::settings(&dir, args.settings)?;
    if let Some(file) =
        settings.output.as_deref().filter(|file| file.is_dir() || !file.parent().is_some_and(Path::is_dir))
    {
        return Err(Failure::Usage(format!(
            "cannot write the report to {}.\nName a file in a folder that exists.",
            file.display()
        )));
    }
    let versions = Version::pair(&dir, args.old.as_deref(), args.new.as_deref())?;

    let progress = Progress::new();
    let compared = compare(&settings, versions.into(), &progress);
    progress.clear();
    let report = compared?;

    let rendered = match settings.format.unwrap_or(Format::Text) {
        Format::Text => report::text(&report, started.elapsed()),
        Format::Json => report::json(&report),
    };
    write(&rendered, settings.output.as_deref())?;
    let is_failed = settings.fail_on.iter().any(|&verdict| report.count(verdict) > 0);
    if !is_failed
        && report.calls() == 0
        && report.count(Verdict::Unexplored) > 0
        && report.count(Verdict::Exhausted) == 0
    {
        return Err(Failure::Unable(
            "not one call ran, so nothing was compared.\nThe report gives each member's reason.".into(),
        ));
    }
    Ok(ExitCode::from(u8::from(is_failed)))
}

fn compare(settings: &Settings, versions: [Version; 2], progress: &Progress) -> Result<Report, Failure> {
    let steps = progress.clone();
    let toolchain = Toolchain {
        jdk: Jdk::find(settings.jdk.as_deref())?,
        cache: Cache::open()?,
        offline: settings.offline,
        progress: Box::new(move |line| steps.step(line)),
    };
    let extra: Vec<PathBuf> = settings.classpath.iter().map(PathBuf::from).collect();
    let builds = on_both(&versions, |version| toolchain.build(version, &extra))?;
    let installation = Installation::prepare(&toolchain)?;
    let jdk_api = installation.jdk_api();
    let workers = Workers::start(Launcher::new(installation, toolchain.cache.clone(), settings.jvm_arg.clone()))?;

    let [old, new] = on_both(&builds, |build| ClassPath::open(&build.classes, &build.dependencies, &jdk_api))?;
    let mut api = Api::new(old, new);
    if let Some(name) = settings.factory.iter().find(|name| !api.add_factories(name)) {
        let remedy = "A factory is a public static method of a public class, in both versions or on --classpath.";
        return Err(Failure::Usage(format!("there is no factory `{name}`.\n{remedy}")));
    }
    let filter = Filter(settings);
    filter.check(&api)?;
    let mut warnings: Vec<_> = builds.iter().flat_map(|build| build.warnings.clone()).collect();
    warnings.extend(api.old.warnings().into_iter().chain(api.new.warnings()));
    warnings.dedup();
    let members = explore::members(&api, &filter);
    if settings.class.is_empty() && settings.method.is_empty() && settings.exclude.is_empty() {
        warnings.extend(out_of_reach_warning(&explore::out_of_reach(&api, &members)));
    }
    warnings.iter().for_each(|warning| progress.warn(warning));

    let source_names = OnceLock::new();
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_DEFAULT_JOBS));
    let options = explore::Options {
        seed: settings.seed.unwrap_or(DEFAULT_SEED),
        calls: settings.calls.map(Into::into),
        deadline: settings.time.and_then(|time| Instant::now().checked_add(time)),
        jobs: settings.jobs.map_or(cores, Into::into),
        formulas: infer::Wanted { limit: settings.formulas.unwrap_or(DEFAULT_FORMULAS), preserved: settings.preserved },
        param_names: &|class, method| {
            source_names.get_or_init(|| SourceNames::new(&toolchain.sources(&builds[1]))).param_names(class, method)
        },
        progress,
    };
    let class_paths = builds.each_ref().map(|build: &Build| [&build.classes[..], &build.dependencies].concat());
    let explored = explore::diff(&api, class_paths, &members, workers, &options)?;
    let [old, new] = versions.map(|version| version.to_string());
    let explore::Explored { members, classes } = explored;
    Ok(Report { format: report::FORMAT, command: "diff", old, new, seed: options.seed, members, classes, warnings })
}

fn out_of_reach_warning(methods: &[String]) -> Option<String> {
    let (named, others) = methods.split_at(methods.len().min(MOST_METHODS_NAMED));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    (!named.is_empty())
        .then(|| format!("no public member leads to the changes in {}{more}, so they were not run", named.join(", ")))
}

fn on_both<T: Sync, R: Send, E: Send>(both: &[T; 2], work: impl Fn(&T) -> Result<R, E> + Sync) -> Result<[R; 2], E> {
    thread::scope(|scope| {
        let old = scope.spawn(|| work(&both[0]));
        let new = work(&both[1]);
        Ok([old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, new?])
    })
}

fn write(rendered: &str, file: Option<&Path>) -> Result<(), Failure> {
    let print = || match anstream::stdout().write_all(rendered.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Unable(format!("cannot print the report: {error}")))
        }
        _ => Ok(()),
    };
    let Some(file) = file else { return print() };
    fs::write(file, anstream::adapter::strip_str(rendered).to_string()).or_else(|error| {
        // The search may have taken minutes, so its result is not thrown away.
        print()?;
        Err(Failure::Unable(format!(
            "cannot write {}: {error}.\nThe report went to standard output instead.",
            file.display()
        )))
    })
}
