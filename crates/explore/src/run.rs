//! What every command that calls Java shares: its options, its workers, and the units that they take.

use crate::input::Catalog;
use crate::judge::Judge;
use crate::{Api, Member, Shard, Suite};
use java::{Class, ClassPath, Method, MethodRef, Name};
use jvm::{Launcher, Role, Tests, Versions, Worker};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

/// Members of one class share loaded classes, in groups of this size. The groups do not depend on the number of
/// workers, so neither do the answers.
pub(crate) const UNIT_SIZE: usize = 12;

/// Finds the names of a method's parameters where its class file has none.
pub type ParamNames<'o> = &'o (dyn Fn(&Class, &Method) -> Option<Vec<Name>> + Sync);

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
    pub terms: &'o [crate::UserTerm],
    pub param_names: ParamNames<'o>,
    pub progress: &'o dyn Progress,
}

pub trait Progress: Sync {
    fn planned(&self, members: usize);
    fn started(&self, member: &str);
    fn finished(&self);
}

#[derive(Default)]
pub struct Explored {
    pub members: Vec<model::Member>,
    pub classes: Vec<model::Class>,
}

impl Explored {
    pub fn extend(&mut self, other: Explored) {
        self.members.extend(other.members);
        self.classes.extend(other.classes);
    }

    pub fn oracles_mut(&mut self) -> impl Iterator<Item = &mut model::Oracle> {
        let of_classes = self.classes.iter_mut().flat_map(|class| &mut class.oracles);
        of_classes.chain(self.members.iter_mut().flat_map(|member| &mut member.oracles))
    }
}

/// The first JVMs, which start while the versions are still being read.
pub struct Workers {
    launcher: Arc<Launcher>,
    searcher: Worker,
    judge: Worker,
}

impl Workers {
    pub fn start(launcher: impl Into<Arc<Launcher>>) -> Result<Workers, jvm::Error> {
        let launcher = launcher.into();
        Ok(Workers {
            searcher: Worker::start(&launcher, Role::Search)?,
            judge: Worker::start(&launcher, Role::Judge)?,
            launcher,
        })
    }

    /// To start others like them.
    pub fn launcher(&self) -> Arc<Launcher> {
        self.launcher.clone()
    }

    /// `classes` has the tests as its own classes.
    pub fn start_suite(&self, tests: Tests, classes: &ClassPath) -> Result<Suite, jvm::Error> {
        let worker = Worker::start_for(&self.launcher, &tests)?;
        Ok(Suite::new(tests, classes, worker))
    }

    /// Tells them what to run. `class_paths` has the old version's, then the new one's.
    pub(crate) fn open<'r>(
        self,
        api: &'r Api,
        class_paths: [Vec<PathBuf>; 2],
        options: &'r Options<'r>,
    ) -> (Context<'r>, Pool) {
        let versions = Arc::new(describe(api, class_paths));
        let Workers { launcher, searcher, mut judge } = self;
        judge.open(&versions);
        let pool = Pool { launcher, versions, idle: Mutex::new(vec![searcher]), jobs: options.jobs };
        (Context { api, options, judge: Judge::new(judge) }, pool)
    }
}

/// What every part of a run may read.
pub(crate) struct Context<'r> {
    pub api: &'r Api,
    pub options: &'r Options<'r>,
    pub judge: Judge,
}

impl<'r> Context<'r> {
    /// Gives the worker freshly loaded classes, and makes the catalog for the inputs of a class's members.
    pub fn start_unit(&self, worker: &mut Worker, class: &Name) -> Result<Catalog<'r>, jvm::Error> {
        worker.reload();
        let mut catalog = Catalog::new(self.api, class.clone());
        if let Some(suite) = self.options.suite {
            self.options.progress.started(&format!("the tests of {class}"));
            catalog.histories = Some(suite.histories(self.api, class, self.options.deadline)?.into());
        }
        Ok(catalog)
    }
}

/// Those of this run's shard, which are announced as the work to come.
pub(crate) fn units<'u, 'm>(members: &'u [&'m Member], options: &Options) -> Vec<&'u [&'m Member]> {
    let units = members.chunk_by(|a, b| a.class == b.class).flat_map(|class| class.chunks(UNIT_SIZE)).collect();
    let units = options.shard.share(units, |unit| unit.iter().map(|member| member.default_calls()).sum());
    options.progress.planned(units.iter().map(|unit| unit.len()).sum());
    units
}

pub(crate) fn method_key(method: &MethodRef) -> String {
    format!("{}.{}{}", method.owner, method.name, method.descriptor)
}

fn describe(api: &Api, class_paths: [Vec<PathBuf>; 2]) -> Versions {
    let mark = |it: &java::Mark| jvm::Mark {
        side: it.side as usize,
        method: method_key(&it.method),
        instruction: it.instruction,
        is_public: api.version(it.side).is_accessible(&it.method.owner),
    };
    Versions {
        class_paths,
        marks: api.changes.marks().iter().map(mark).collect(),
        is_single: api.is_single,
        hidden_changed_classes: api.changes.hidden_changed_classes().iter().map(ToString::to_string).collect(),
    }
}

pub(crate) struct Pool {
    launcher: Arc<Launcher>,
    versions: Arc<Versions>,
    idle: Mutex<Vec<Worker>>,
    jobs: usize,
}

impl Pool {
    /// The results in the order of the tasks, or the first error.
    pub fn map<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        work: impl Fn(&mut Worker, &T) -> Result<R, jvm::Error> + Sync,
    ) -> Result<Vec<R>, jvm::Error> {
        let next = AtomicUsize::new(0);
        let run = || -> Result<Vec<(usize, R)>, jvm::Error> {
            let known = self.idle.lock().expect("no holder panics").pop();
            let mut worker = known.map_or_else(|| Worker::start(&self.launcher, Role::Search), Ok)?;
            worker.open(&self.versions);
            let mut results = Vec::new();
            while let Some((index, task)) =
                Some(next.fetch_add(1, Ordering::Relaxed)).and_then(|at| Some((at, tasks.get(at)?)))
            {
                let result = work(&mut worker, task).inspect_err(|_| next.store(tasks.len(), Ordering::Relaxed));
                results.push((index, result?));
            }
            self.idle.lock().expect("no holder panics").push(worker);
            Ok(results)
        };
        let parts: Result<Vec<_>, _> = thread::scope(|scope| {
            let threads: Vec<_> = (0..self.jobs.min(tasks.len())).map(|_| scope.spawn(run)).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let mut results: Vec<_> = parts?.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
