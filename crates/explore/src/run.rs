//! The one driver of `diff`, `infer`, `check` and `mutate`: it deals their tasks out to workers, in units.

use crate::input::{Catalog, STATIC_ENTRIES, mockito_for};
use crate::judge::Judge;
use crate::reuse::package_of;
use crate::{Api, Member, Shard, Suite};
use java::{Class, Method, MethodRef, Name, Type};
use jvm::{Generated, Launcher, Rejection, Role, Versions, Worker};
use spec::Expr;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

/// Members of one class share loaded classes, in units of this size. The units do not depend on the number of
/// workers, so neither do the answers.
const UNIT_SIZE: usize = 12;

/// Finds the names of a method's parameters where its class file has none.
pub type ParamNames<'o> = Box<dyn Fn(&Class, &Method) -> Option<Vec<Name>> + Sync + 'o>;

pub struct Options<'o> {
    pub seed: u64,
    /// Calls for each member. Without it, a member gets more the nearer it is to a change.
    pub calls: Option<u64>,
    pub deadline: Option<Instant>,
    pub jobs: usize,
    pub shard: Shard,
    /// The project's own tests, if they are to be a source of inputs.
    pub suite: Option<&'o Suite>,
    pub formulas: infer::Wanted,
    pub terms: &'o [UserTerm],
    /// Where results are kept for later runs, and those of earlier ones are found.
    pub results: Option<&'o Path>,
    /// No earlier result is to be used.
    pub is_fresh: bool,
    pub param_names: ParamNames<'o>,
    pub workers: &'o Workers,
    pub progress: &'o dyn Progress,
}

/// An expression that a user wants formulas to speak of.
pub struct UserTerm {
    pub class: String,
    /// `None` if it speaks of the class's objects, and so of the receiver of each method.
    pub member: Option<model::Member>,
    pub expr: Expr,
    pub ty: Type,
}

pub trait Progress: Sync {
    /// Earlier runs gave the results for so many members.
    fn reused(&self, members: usize);
    fn planned(&self, members: usize);
    fn started(&self, member: &str);
    fn finished(&self);
}

/// Starts JVMs. The first two start at once, so that they are ready when the versions have been read. The judge serves
/// one driver after another, since its javac is slow until it has run.
pub struct Workers {
    pub launcher: Arc<Launcher>,
    first_searcher: Mutex<Option<Worker>>,
    judge: Judge,
}

impl Workers {
    pub fn start(launcher: Launcher) -> Result<Workers, jvm::Error> {
        let launcher = Arc::new(launcher);
        let first_searcher = Some(Worker::start(&launcher, Role::Search)?).into();
        Ok(Workers { judge: Judge::new(Worker::start(&launcher, Role::Judge)?), first_searcher, launcher })
    }

    /// For classes of no package.
    pub(crate) fn compile(
        &self,
        sources: &[(&str, &str)],
        class_path: &[PathBuf],
    ) -> Result<Result<Generated, Vec<Rejection>>, jvm::Error> {
        self.judge.with_worker(|worker| worker.compile(sources, class_path))
    }

    /// Ends the JVMs that wait for work. A later driver starts others.
    pub fn release(&self) {
        self.first_searcher.lock().expect("no holder panics").take();
        self.judge.with_worker(Worker::stop);
    }
}

/// What every part of a run may read.
pub(crate) struct Context<'r> {
    pub api: &'r Api,
    pub options: &'r Options<'r>,
    pub judge: &'r Judge,
}

/// The work of a command on one member or class.
pub(crate) trait Task: Sync {
    /// The binary name of the class through which it is called.
    fn class(&self) -> &str;
    /// For the progress bar.
    fn name(&self) -> String;
    /// Its cost relative to the others, by which shards are balanced.
    fn weight(&self) -> u64;
}

impl Task for &Member {
    fn class(&self) -> &str {
        self.binary_class()
    }

    fn name(&self) -> String {
        format!("{}.{}", self.class, self.callable().name())
    }

    fn weight(&self) -> u64 {
        self.default_calls()
    }
}

/// The units of this run's shard. The tasks of a class must stand together.
pub(crate) fn units<T: Task>(tasks: Vec<T>, shard: Shard) -> Vec<Vec<T>> {
    let mut units: Vec<Vec<T>> = Vec::new();
    for task in tasks {
        match units.last_mut().filter(|unit| unit.len() < UNIT_SIZE && unit[0].class() == task.class()) {
            Some(unit) => unit.push(task),
            None => units.push(vec![task]),
        }
    }
    shard.share(units, |unit| unit.iter().map(T::weight).sum())
}

/// A few tasks of one class, on freshly loaded classes that they share.
pub(crate) struct Unit<'u, T> {
    pub context: &'u Context<'u>,
    /// Among the units that are run.
    pub place: usize,
    pub tasks: &'u [T],
    pub catalog: Catalog<'u>,
    pub worker: &'u mut Worker,
}

impl<'u, T: Task> Unit<'u, T> {
    /// Does the work for each task in turn, and shows its progress.
    pub fn each<R>(
        &mut self,
        mut work: impl FnMut(&mut Catalog<'u>, &mut Worker, &'u T) -> Result<R, jvm::Error>,
    ) -> Result<Vec<R>, jvm::Error> {
        let progress = self.context.options.progress;
        let done = |task: &'u T| {
            progress.started(&task.name());
            work(&mut self.catalog, self.worker, task).inspect(|_| progress.finished())
        };
        self.tasks.iter().map(done).collect()
    }
}

pub(crate) struct Driver<'r> {
    pub context: Context<'r>,
    pub versions: Arc<Versions>,
    idle: Mutex<Vec<Worker>>,
}

impl<'r> Driver<'r> {
    /// `generated` is a folder of mantic's own classes, which go before those of each version. It takes the judge over
    /// from any earlier driver.
    pub fn open(api: &'r Api, options: &'r Options<'r>, generated: Option<&Path>) -> Result<Driver<'r>, jvm::Error> {
        let (versions, Workers { first_searcher, judge, .. }) = (Arc::new(describe(api, generated)), options.workers);
        judge.with_worker(|worker| worker.open(&versions));
        let idle = Vec::from_iter(first_searcher.lock().expect("no holder panics").take());
        Ok(Driver { context: Context { api, options, judge }, versions, idle: idle.into() })
    }

    /// Has each job take the next unit when it is free. The results are in the order of the units.
    pub fn run<T: Task, R: Send>(
        &self,
        units: &[impl AsRef<[T]> + Sync],
        work: impl Fn(Unit<T>) -> Result<R, jvm::Error> + Sync,
    ) -> Result<Vec<R>, jvm::Error> {
        let (options, next) = (self.context.options, AtomicUsize::new(0));
        options.progress.planned(units.iter().map(|unit| unit.as_ref().len()).sum());
        let job = || -> Result<Vec<(usize, R)>, jvm::Error> {
            let idle = self.idle.lock().expect("no holder panics").pop();
            let mut worker = idle.map_or_else(|| Worker::start(&options.workers.launcher, Role::Search), Ok)?;
            worker.open(&self.versions);
            let mut results = Vec::new();
            while let Some(at) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < units.len()) {
                let result = self.unit(at, units[at].as_ref(), &mut worker).and_then(&work);
                results.push((at, result.inspect_err(|_| next.store(units.len(), Ordering::Relaxed))?));
            }
            self.idle.lock().expect("no holder panics").push(worker);
            Ok(results)
        };
        let parts: Result<Vec<_>, _> = thread::scope(|scope| {
            let jobs: Vec<_> = (0..options.jobs.min(units.len())).map(|_| scope.spawn(job)).collect();
            jobs.into_iter().map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        let mut results: Vec<_> = parts?.into_iter().flatten().collect();
        results.sort_by_key(|(at, _)| *at);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    fn unit<'u, T: Task>(
        &'u self,
        place: usize,
        tasks: &'u [T],
        worker: &'u mut Worker,
    ) -> Result<Unit<'u, T>, jvm::Error> {
        let Context { api, options, .. } = &self.context;
        let class = Name::from(tasks[0].class());
        worker.reload();
        let mut catalog = Catalog::new(api, class.clone());
        if let Some(suite) = options.suite {
            options.progress.started(&format!("the tests of {class}"));
            catalog.histories = Some(suite.histories(api, &class, options.deadline)?.into());
        }
        Ok(Unit { context: &self.context, place, tasks, catalog, worker })
    }
}

pub(crate) fn method_key(method: &MethodRef) -> String {
    format!("{}.{}{}", method.owner, method.name, method.descriptor)
}

/// Whether it is in a lambda of a method that gives a stream or the like. Whoever reads that is not to blame for it.
fn runs_later(api: &Api, mark: &java::Mark) -> bool {
    const LAZY: [&str; 4] = [
        "java.util.Iterator",
        "java.util.concurrent.CompletionStage",
        "java.util.stream.BaseStream",
        "org.reactivestreams.Publisher",
    ];
    let (version, maker) = (api.version(mark.side), &api.changes.edits()[mark.edit as usize].method);
    let class = version.class(&maker.owner).filter(|_| *maker != mark.method);
    let result = class.and_then(|class| class.method(&maker.name, &maker.descriptor)?.erased_returns.clone());
    result.as_ref().and_then(Type::class_name).is_some_and(|name| LAZY.iter().any(|it| api.is_subclass(name, it)))
}

fn describe(api: &Api, generated: Option<&Path>) -> Versions {
    let mark = |it: &java::Mark| jvm::Mark {
        side: it.side as usize,
        method: method_key(&it.method),
        instruction: it.instruction,
        is_public: api.version(it.side).is_accessible(&it.method.owner) && !runs_later(api, it),
    };
    let classes = api.old.own_classes().iter().chain(api.new.own_classes());
    let packages = BTreeSet::from_iter(classes.map(|it| package_of(&it.name)));
    let class_path = |it: &java::ClassPath| generated.map(Path::to_owned).into_iter().chain(it.paths.clone()).collect();
    Versions {
        own_packages: packages.into_iter().map(String::from).collect(),
        old: api.change().map(|_| class_path(&api.old)),
        new: class_path(&api.new),
        marks: api.changes.marks().iter().map(mark).collect(),
        static_entries: STATIC_ENTRIES.map(String::from).into(),
        mockito: mockito_for(api).into(),
        hidden_changed_classes: api.changes.hidden_changed_classes().iter().map(ToString::to_string).collect(),
    }
}
