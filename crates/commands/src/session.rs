//! The Java code that a command runs: built, read, and with its first JVMs started.

use crate::{Error, Request, packages};
use explore::{Api, Locator, Member, Options, Purpose, Shard, Suite, Workers};
use java::{ClassPath, Side, SourceNames};
use jvm::{Installation, Launcher};
use model::{Entries, Report, Verdict, Versions};
use project::{Build, ModuleGroup, Version};
use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Instant;

pub struct Session<'s> {
    pub request: &'s Request,
    /// One, or the old and then the new one.
    pub versions: Vec<Version>,
    /// One for each version.
    pub(crate) builds: Vec<Build>,
    pub api: Api,
    pub(crate) jdk_api: PathBuf,
    pub workers: Arc<Workers>,
    suite: Option<Arc<Suite>>,
    /// If it has the class path of one group of modules: whether a class is theirs.
    group: Option<&'s (dyn Fn(&str) -> bool + Sync)>,
}

impl<'s> Session<'s> {
    pub fn open(request: &'s Request, versions: Vec<Version>) -> Result<Session<'s>, Error> {
        let builds = at_once(&versions, |version| request.build(version))?;
        request.toolchain.check_profiles(&builds)?;
        Session::read(request, versions, builds)
    }

    fn read(request: &'s Request, versions: Vec<Version>, as_built: Vec<Build>) -> Result<Session<'s>, Error> {
        let installation = Installation::prepare(&request.toolchain)?;
        let jdk_api = installation.jdk_api();
        let launcher = Launcher::new(installation, request.toolchain.cache.clone(), request.jvm_args.clone());
        let workers = Arc::new(Workers::start(launcher.reading(readable_paths(request, &as_built)?))?);

        let builds = packages::opened(&as_built, &request.package_private, &workers.launcher, &jdk_api)?;
        let paths = at_once(&builds, |it| ClassPath::open(&it.classes, &it.dependencies, &jdk_api).map(Arc::new))?;
        let mut api = Api::new(paths[0].clone(), paths[paths.len() - 1].clone());
        if let Some(name) = request.factories.iter().find(|name| !api.add_factories(name)) {
            let remedy = "A factory is a public static method of a public class, in every version or on --classpath.";
            return Err(Error::Usage(format!("there is no factory `{name}`.\n{remedy}")));
        }
        request.filter.check(&api)?;
        let of_builds = builds.iter().flat_map(|build| build.warnings.clone());
        of_builds.chain(paths.iter().flat_map(|path| path.warnings())).for_each(|warning| request.warn(warning));
        let mut session = Session { request, versions, builds, api, jdk_api, workers, suite: None, group: None };
        if request.with_tests {
            session.suite = session.start_tests(&as_built)?.map(Arc::new);
        }
        Ok(session)
    }

    /// Uses the tests of the newest version that has any, since only those know of the change.
    fn start_tests(&self, builds: &[Build]) -> Result<Option<Suite>, Error> {
        for (version, build) in self.versions.iter().zip(builds).rev() {
            let mut tests = self.request.toolchain.tests(version, build)?;
            if !tests.classes.is_empty() {
                tests.warnings.drain(..).for_each(|warning| self.request.warn(warning));
                let classes = ClassPath::open(&tests.classes, &[], &self.jdk_api)?;
                return Ok(Some(Suite::start(&self.workers.launcher, tests, &classes)?));
            }
        }
        let places = "in the build's test sources, in src/test or test, or in a jar named like NAME-tests.jar";
        self.request.warn(format!("--with-tests found no tests {places}"));
        Ok(None)
    }

    /// The new version alone.
    pub(crate) fn newest(&self) -> Session<'s> {
        Session {
            versions: vec![self.version().clone()],
            builds: vec![self.build().clone()],
            api: self.api.newest(),
            jdk_api: self.jdk_api.clone(),
            workers: self.workers.clone(),
            suite: self.suite.clone(),
            ..*self
        }
    }

    /// The same code, in which what one package can use is public.
    pub(crate) fn with_package_open(&self, package: &str) -> Result<Session<'s>, Error> {
        self.workers.release();
        let (builds, _) = packages::open(&self.builds, |it| it == package, &self.workers.launcher, &self.jdk_api)?;
        Ok(Session { group: self.group, ..Session::read(self.request, self.versions.clone(), builds)? })
    }

    /// Modules may disagree on a library or a resource. Has `work` run on the class path of each group that agrees,
    /// where it is to keep to the classes that the session [`owns`](Self::owns).
    pub(crate) fn for_each_group<R>(
        &self,
        mut work: impl FnMut(&Session) -> Result<R, Error>,
    ) -> Result<Vec<R>, Error> {
        let groups = if self.group.is_some() { Vec::new() } else { ModuleGroup::all(&self.builds) };
        if groups.is_empty() {
            return Ok(vec![work(self)?]);
        }
        // Each group starts JVMs of its own.
        self.workers.release();
        let (request, api, whole) = (self.request, &self.api, &self.builds);
        let in_group = |(place, group): (usize, &ModuleGroup)| {
            let owns = |class: &str| {
                let name = api.new.binary_name(class).or_else(|| api.old.binary_name(class)).unwrap_or_default();
                match api.change() {
                    Some(_) => group.has_class(whole, &name),
                    // A class has one set of oracles, and the first group also answers for a class that is gone.
                    None => groups.iter().position(|it| it.has_class(whole, &name)).unwrap_or(0) == place,
                }
            };
            let builds = at_once(&self.versions, |it| group.reorder(&request.toolchain, it, request.build(it)?))?;
            let part = Session { group: Some(&owns), ..Session::read(request, self.versions.clone(), builds)? };
            work(&part).inspect(|_| part.warn_of_tests())
        };
        groups.iter().enumerate().map(in_group).collect()
    }

    /// The class goes by its source name or its binary one.
    pub(crate) fn owns(&self, class: &str) -> bool {
        self.group.is_none_or(|owns| owns(class))
    }

    /// The new version.
    pub fn version(&self) -> &Version {
        self.versions.last().expect("there is a version")
    }

    /// The build of the new version.
    pub fn build(&self) -> &Build {
        self.build_of(Side::New)
    }

    pub(crate) fn build_of(&self, side: Side) -> &Build {
        self.builds.get(side as usize).unwrap_or(&self.builds[0])
    }

    pub(crate) fn sources(&self, side: Side) -> SourceNames {
        SourceNames::new(&self.request.toolchain.sources(self.build_of(side)))
    }

    /// The members in scope that it owns. With two versions, only those that are new or gone, or that a change reaches.
    pub(crate) fn members(&self) -> Vec<Member> {
        let list = if self.api.change().is_some() { explore::members } else { explore::declared_members };
        list(&self.api, &self.request.filter).into_iter().filter(|member| self.owns(member.binary_class())).collect()
    }

    /// The members in scope that are new since that version, or that a change reaches.
    pub(crate) fn reached_since(&self, since: &Version) -> Result<Vec<Member>, Error> {
        let builds = [self.request.build(since)?, self.build().clone()];
        let old = &packages::opened(&builds, &self.request.package_private, &self.workers.launcher, &self.jdk_api)?[0];
        let old = ClassPath::open(&old.classes, &old.dependencies, &self.jdk_api)?;
        Ok(explore::members(&Api::new(old, self.api.new.clone()), &self.request.filter))
    }

    /// Leaves the entries that a change since that version reaches, or all if there is none. Whatever changes a member
    /// of a class may change what holds of its objects.
    pub(crate) fn keep_reached(&self, mut entries: Entries, since: Option<&Version>) -> Result<Entries, Error> {
        let Some(since) = since else { return Ok(entries) };
        let reached: Vec<_> = self.reached_since(since)?.iter().map(|member| member.entry(&self.api)).collect();
        let inherits = |class: &str, from: &model::Member| self.api.has_supertype(class, &from.class);
        entries.classes.retain(|class| reached.iter().any(|other| inherits(&class.class, other)));
        entries.members.retain(|member| {
            let is_it = |other: &model::Member| (&other.name, &other.params) == (&member.name, &member.params);
            member.verdict == Verdict::Removed
                || reached.iter().any(|other| is_it(other) && inherits(&member.class, other))
        });
        Ok(entries)
    }

    /// Puts the oracles of one version to the test.
    pub(crate) fn verify(&self, entries: &Entries, purpose: Purpose) -> Result<Entries, Error> {
        let parts = self.for_each_group(|part| {
            Ok(explore::verify(&part.api, &entries.of_classes(|class| part.owns(class)), &part.options(), purpose)?)
        })?;
        Ok(parts.into_iter().collect())
    }

    /// For a search that starts now.
    pub(crate) fn options(&self) -> Options<'_> {
        let (request, sources) = (self.request, LazyLock::new(|| self.sources(Side::New)));
        Options {
            seed: request.seed,
            calls: request.calls,
            deadline: request.time.and_then(|time| Instant::now().checked_add(time)),
            jobs: request.jobs,
            shard: request.shard.as_ref().map_or(Shard::WHOLE, |it| Shard { index: it.index, count: it.count }),
            suite: self.suite.as_deref(),
            formulas: request.formulas,
            terms: &[],
            results: None,
            is_fresh: request.is_fresh,
            param_names: Box::new(move |class, method| sources.param_names(class, method)),
            workers: &self.workers,
            progress: &*request.progress,
        }
    }

    pub(crate) fn single_version(&self, since: Option<&Version>) -> Versions {
        Versions::Single { target: self.version().to_string(), since: since.map(Version::to_string) }
    }

    pub(crate) fn report(&self, command: &str, versions: Versions, entries: Entries) -> Report {
        self.warn_of_tests();
        let mut report = Report::new(command, versions, self.request.seed, entries, self.request.warnings());
        report.shard = self.request.shard.clone();
        if let Some(shard) = &mut report.shard {
            shard.run.insert(
                "classes".into(),
                format!("{:016x}", self.api.old.digest().rotate_left(1) ^ self.api.new.digest()),
            );
        }
        self.locate(&mut report.members);
        report
    }

    fn warn_of_tests(&self) {
        self.suite.iter().flat_map(|suite| suite.warnings()).for_each(|warning| self.request.warn(warning));
    }

    /// A member that has its place keeps it.
    pub(crate) fn locate(&self, members: &mut [model::Member]) {
        let sources = Side::BOTH.map(|side| LazyCell::new(move || self.sources(side)));
        let sources = |side: Side| &*sources[side as usize];
        let path_of = |side: Side, file: &str| self.build_of(side).path_of(file);
        let mut locator = Locator::new(&self.api, &sources, &path_of);
        members.iter_mut().filter(|it| self.request.locates && it.location.is_none()).for_each(|it| locator.locate(it));
    }
}

/// What the code under test may read: the class paths, and what --allow-read opens.
fn readable_paths(request: &Request, builds: &[Build]) -> Result<Vec<PathBuf>, Error> {
    if let Some(missing) = request.allow_read.iter().find(|path| !path.exists()) {
        let remedy = "Check --allow-read, and `allow-read` in mantic.toml.";
        return Err(Error::Usage(format!("there is no file or folder {}.\n{remedy}", missing.display())));
    }
    // A build lists all of its dependencies, while a jar that the user names may bring more.
    let named = builds.iter().flat_map(|build| build.classes.clone());
    let named = jvm::with_linked_jars(named.chain(request.classpath.clone()));
    let dependencies = builds.iter().flat_map(|build| build.dependencies.clone());
    Ok(named.into_iter().chain(dependencies).chain(request.allow_read.clone()).collect())
}

/// Each on a thread of its own.
fn at_once<T: Sync, R: Send, E: Send>(all: &[T], work: impl Fn(&T) -> Result<R, E> + Sync) -> Result<Vec<R>, E> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(all.iter().map(|item| scope.spawn(|| work(item))));
        threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}
