//! The Java code that a command runs: built, read, and with its first JVMs started.

use crate::args::Format;
use crate::failure::Failure;
use crate::invocation::Invocation;
use crate::scope::Filter;
use crate::{merge, packages};
use explore::{Api, Explored, Locator, Member, Options, Purpose, Shard, Suite, Workers};
use export::{Framework, Omission, TestClass};
use java::{ClassPath, Side, SourceNames, Uses};
use jvm::{Installation, Launcher};
use model::{Verdict, Versions};
use project::{Build, Cache, Jdk, Toolchain, Tuning, Vantage, Version};
use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

pub const DEFAULT_SEED: u64 = 1;
const DEFAULT_FORMULAS: usize = 5;

/// Each job is a JVM of up to 250 MB, and all of them share one judge.
const MOST_DEFAULT_JOBS: usize = 4;

pub struct Code<'i> {
    invocation: &'i Invocation,
    pub toolchain: Toolchain,
    /// The old version's, then the new one's. A single version is both.
    pub builds: [Build; 2],
    /// The version of the second build. `None` if this is seen from some of its modules.
    pub newest: Option<Version>,
    pub api: Api,
    pub warnings: Vec<String>,
    pub jdk_api: PathBuf,
    suite: Option<Suite>,
    pub launcher: Arc<Launcher>,
}

impl<'i> Code<'i> {
    pub fn of_pair(invocation: &'i Invocation, versions: &[Version; 2]) -> Result<(Code<'i>, Workers), Failure> {
        let toolchain = toolchain(invocation)?;
        let builds = on_both(versions, |version| build(invocation, &toolchain, version))?;
        Code::read(invocation, toolchain, versions, builds, Api::new)
    }

    /// The pair, on the class paths of some of its modules.
    pub fn seen_from(
        invocation: &'i Invocation,
        versions: &[Version; 2],
        vantage: &Vantage,
    ) -> Result<(Code<'i>, Workers), Failure> {
        let toolchain = toolchain(invocation)?;
        let builds = on_both(versions, |it| vantage.reorder(&toolchain, it, build(invocation, &toolchain, it)?))?;
        Code::read(invocation, toolchain, versions, builds, Api::new).map(Code::partial)
    }

    /// The same pair, in which what one package can use is public.
    pub fn with_package_open(&self, versions: &[Version; 2], package: &str) -> Result<(Code<'i>, Workers), Failure> {
        let (builds, _) = packages::open(&self.builds, |it| it == package, &self.launcher, &self.jdk_api)?;
        Code::read(self.invocation, toolchain(self.invocation)?, versions, builds, Api::new).map(Code::partial)
    }

    pub fn of_single(invocation: &'i Invocation, version: &Version) -> Result<(Code<'i>, Workers), Failure> {
        let toolchain = toolchain(invocation)?;
        let build = build(invocation, &toolchain, version)?;
        Code::read(invocation, toolchain, std::slice::from_ref(version), [build.clone(), build], Api::of_single)
    }

    /// One version, on the class path of some of its modules.
    pub fn single_seen_from(&self, version: &Version, vantage: &Vantage) -> Result<(Code<'i>, Workers), Failure> {
        let (invocation, toolchain) = (self.invocation, toolchain(self.invocation)?);
        let build = vantage.reorder(&toolchain, version, build(invocation, &toolchain, version)?)?;
        let builds = [build.clone(), build];
        Code::read(invocation, toolchain, std::slice::from_ref(version), builds, Api::of_single).map(Code::partial)
    }

    fn partial((code, workers): (Code<'i>, Workers)) -> (Code<'i>, Workers) {
        (Code { newest: None, ..code }, workers)
    }

    fn read(
        invocation: &'i Invocation,
        toolchain: Toolchain,
        versions: &[Version],
        as_built: [Build; 2],
        joined: fn(ClassPath, ClassPath) -> Api,
    ) -> Result<(Code<'i>, Workers), Failure> {
        let settings = &invocation.settings;
        toolchain.check_profiles(&as_built)?;
        let installation = Installation::prepare(&toolchain)?;
        let jdk_api = installation.jdk_api();
        let launcher = Launcher::new(installation, toolchain.cache.clone(), settings.jvm_arg.clone());
        let workers = Workers::start(launcher.reading(crate::readable::paths(settings, &as_built)?))?;

        let builds = packages::opened(&as_built, &settings.package_private, &workers.launcher(), &jdk_api)?;
        let [old, new] = on_both(&builds, |build| ClassPath::open(&build.classes, &build.dependencies, &jdk_api))?;
        let mut api = joined(old, new);
        if let Some(name) = settings.factory.iter().find(|name| !api.add_factories(name)) {
            let remedy = "A factory is a public static method of a public class, in every version or on --classpath.";
            return Err(Failure::Usage(format!("there is no factory `{name}`.\n{remedy}")));
        }
        Filter(settings).check(&api)?;
        let mut code = Code {
            invocation,
            toolchain,
            builds,
            newest: versions.last().cloned(),
            api,
            warnings: Vec::new(),
            jdk_api,
            suite: None,
            launcher: workers.launcher(),
        };
        let of_builds = code.builds.iter().flat_map(|build| build.warnings.clone());
        let warnings: Vec<_> = of_builds.chain(code.api.old.warnings()).chain(code.api.new.warnings()).collect();
        warnings.into_iter().for_each(|warning| code.warn(warning));
        if settings.with_tests {
            code.add_tests(versions, &as_built, &workers)?;
        }
        Ok((code, workers))
    }

    /// Those of the newest version that has any: they are the ones that know of the change.
    fn add_tests(&mut self, versions: &[Version], builds: &[Build], workers: &Workers) -> Result<(), Failure> {
        for (side, version) in versions.iter().enumerate().rev() {
            let mut tests = self.toolchain.tests(version, &builds[side])?;
            if !tests.classes.is_empty() {
                tests.warnings.drain(..).for_each(|warning| self.warn(warning));
                let classes = ClassPath::open(&tests.classes, &[], &self.jdk_api)?;
                self.suite = Some(workers.start_suite(tests, &classes)?);
                return Ok(());
            }
        }
        let places = "in the build's test sources, in src/test or test, or in a jar named like NAME-tests.jar";
        self.warn(format!("--with-tests found no tests {places}"));
        Ok(())
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.invocation.progress.warn(&warning);
            self.warnings.push(warning);
        }
    }

    /// The members of a single version that are in scope: with `since`, those that are new or that a change reaches.
    pub fn declared_members(&self, since: Option<&Version>) -> Result<Vec<Member>, Failure> {
        let mut members = explore::declared_members(&self.api, &Filter(&self.invocation.settings));
        if let Some(since) = since {
            let reached = self.reached_since(since)?;
            members.retain(|member| reached.iter().any(|other| other.is_same(member)));
        }
        Ok(members)
    }

    /// Leaves the entries that a change since that version reaches, or all if there is none. Whatever changes a member
    /// of a class may change what holds of its objects.
    pub fn keep_reached(&self, entries: &mut Explored, since: Option<&Version>) -> Result<(), Failure> {
        let Some(since) = since else { return Ok(()) };
        let reached: Vec<_> = self.reached_since(since)?.iter().map(|member| member.entry(&self.api)).collect();
        let inherits = |class: &str, from: &model::Member| self.api.has_supertype(class, &from.class);
        entries.classes.retain(|class| reached.iter().any(|other| inherits(&class.class, other)));
        entries.members.retain(|member| {
            let is_it = |other: &model::Member| (&other.name, &other.params) == (&member.name, &member.params);
            member.verdict == Verdict::Removed
                || reached.iter().any(|other| is_it(other) && inherits(&member.class, other))
        });
        Ok(())
    }

    /// The members in scope that are new since that version, or that a change reaches.
    pub fn reached_since(&self, since: &Version) -> Result<Vec<Member>, Failure> {
        let builds = [build(self.invocation, &self.toolchain, since)?, self.builds[1].clone()];
        let [old, _] =
            packages::opened(&builds, &self.invocation.settings.package_private, &self.launcher, &self.jdk_api)?;
        let [old, new] = self.opened_after(old)?;
        Ok(explore::members(&Api::new(old, new), &Filter(&self.invocation.settings)))
    }

    /// What a project uses of the old version, with which it is compiled if it does not name one itself.
    pub fn uses_of(&mut self, project: &Version) -> Result<Uses, Failure> {
        let [library, _] = self.class_paths();
        let build = self.toolchain.build(project, &library)?;
        build.warnings.into_iter().for_each(|warning| self.warn(warning));
        Ok(Uses::of(ClassPath::open(&build.classes, &build.dependencies, &self.jdk_api)?))
    }

    /// The new version alone. `None` if [`Self::api`] is that already.
    pub fn single_api(&self) -> Result<Option<Api>, Failure> {
        if self.api.is_single {
            return Ok(None);
        }
        let [new, again] = self.opened_after(self.builds[1].clone())?;
        let mut api = Api::of_single(new, again);
        self.invocation.settings.factory.iter().for_each(|name| _ = api.add_factories(name));
        Ok(Some(api))
    }

    /// That build, and then the new version's.
    fn opened_after(&self, first: Build) -> Result<[ClassPath; 2], java::Error> {
        on_both(&[first, self.builds[1].clone()], |it| ClassPath::open(&it.classes, &it.dependencies, &self.jdk_api))
    }

    pub fn start_workers(&self) -> Result<Workers, Failure> {
        Ok(Workers::start(self.launcher.clone())?)
    }

    /// Puts the oracles of a single version's entries to the test.
    pub fn verify(&self, workers: Workers, entries: &Explored, purpose: Purpose) -> Result<Explored, Failure> {
        crate::vantages::on_entries(self, workers, entries, |code, workers, entries| {
            let [_, path] = code.class_paths();
            Ok(code.with_options(|options| explore::verify(&code.api, path, entries, workers, &options, purpose))?)
        })
    }

    /// Takes out the tests that do not compile and pass on the new version.
    pub fn vet(&self, classes: &mut Vec<TestClass>, framework: Framework) -> Result<Vec<Omission>, Failure> {
        let mut class_path = Vec::new();
        for release in explore::JQWIK.into_iter().filter(|_| framework == Framework::Jqwik) {
            let build = self.toolchain.build(&Version::single(&self.invocation.dir, Some(release))?, &[])?;
            class_path.extend([build.classes, build.dependencies].concat());
        }
        let [_, own] = self.class_paths();
        Ok(explore::vet(&self.launcher, &self.api.new, &[class_path, own].concat(), classes, framework)?)
    }

    pub fn class_paths(&self) -> [Vec<PathBuf>; 2] {
        self.builds.each_ref().map(|build| [&build.classes[..], &build.dependencies].concat())
    }

    pub fn seed(&self) -> u64 {
        self.invocation.settings.seed.unwrap_or(DEFAULT_SEED)
    }

    /// Lends `work` the options of this run.
    pub fn with_options<R>(&self, work: impl FnOnce(Options) -> R) -> R {
        let Invocation { settings, progress, .. } = self.invocation;
        let source_names = OnceLock::new();
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_DEFAULT_JOBS));
        let limit = settings.formulas.unwrap_or(DEFAULT_FORMULAS);
        work(Options {
            seed: self.seed(),
            calls: settings.calls.map(Into::into),
            deadline: settings.time.and_then(|time| Instant::now().checked_add(time)),
            jobs: settings.jobs.map_or(cores, Into::into),
            shard: settings.shard.unwrap_or(Shard::WHOLE),
            suite: self.suite.as_ref(),
            formulas: infer::Wanted { limit, preserved: settings.preserved, pools: false },
            terms: &[],
            param_names: &|class, method| {
                let names = source_names.get_or_init(|| SourceNames::new(&self.toolchain.sources(&self.builds[1])));
                names.param_names(class, method)
            },
            progress,
        })
    }

    pub fn report(&self, command: &'static str, versions: Versions, explored: Explored) -> model::Report {
        let Explored { members, classes } = explored;
        let of_tests: Vec<_> = self.suite.iter().flat_map(Suite::warnings).collect();
        of_tests.iter().for_each(|warning| self.invocation.progress.warn(warning));
        let mut report = model::Report {
            format: model::FORMAT,
            command: command.into(),
            versions,
            seed: self.seed(),
            shard: merge::shard_of(self.invocation, &self.toolchain.jdk, &self.api),
            edits: None,
            members,
            classes,
            mutation: None,
            warnings: [self.warnings.clone(), of_tests].concat(),
        };
        report.sort();
        self.locate(&mut report.members);
        report
    }

    /// For the formats that show where a member is. One that has its place keeps it.
    pub fn locate(&self, members: &mut [model::Member]) {
        if self.invocation.settings.format.is_none_or(|format| format == Format::Text) {
            return;
        }
        let sources = self.builds.each_ref().map(|it| LazyCell::new(|| SourceNames::new(&self.toolchain.sources(it))));
        let sources = |side: Side| &*sources[side as usize];
        let path_of = |side: Side, file: &str| self.builds[side as usize].path_of(file);
        let mut locator = Locator::new(&self.api, &sources, &path_of);
        members.iter_mut().filter(|it| it.location.is_none()).for_each(|member| locator.locate(member));
    }
}

pub fn toolchain(invocation: &Invocation) -> Result<Toolchain, Failure> {
    let (settings, steps) = (&invocation.settings, invocation.progress.clone());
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
        tuning: tuning.in_checkout(&invocation.dir)?,
        progress: Box::new(move |line| steps.step(line)),
    })
}

pub fn build(invocation: &Invocation, toolchain: &Toolchain, version: &Version) -> Result<Build, project::Error> {
    toolchain.build(version, &invocation.settings.classpath.iter().map(PathBuf::from).collect::<Vec<_>>())
}

fn on_both<T: Sync, R: Send, E: Send>(both: &[T; 2], work: impl Fn(&T) -> Result<R, E> + Sync) -> Result<[R; 2], E> {
    thread::scope(|scope| {
        let old = scope.spawn(|| work(&both[0]));
        let new = work(&both[1]);
        Ok([old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, new?])
    })
}
