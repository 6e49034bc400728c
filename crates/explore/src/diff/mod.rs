//! Explores members on several workers, and gathers their verdicts.

mod budgets;
mod changed_code;
mod explain;
mod judge;
mod lab;
mod member;
mod stops;
mod terms;
mod unit;
mod verdict;
mod witnesses;

use crate::{Api, Member};
use budgets::Budgets;
use java::{Class, Method, MethodRef, Name};
use judge::Judge;
use jvm::{Launcher, Role, Versions, Worker};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;
use unit::Unit;

/// Members of one class share loaded classes, in groups of this size. The groups do not depend on the number of
/// workers, so neither do the answers.
const UNIT_SIZE: usize = 12;

/// Finds the names of a method's parameters where its class file has none.
pub type ParamNames<'o> = &'o (dyn Fn(&Class, &Method) -> Option<Vec<Name>> + Sync);

pub struct Options<'o> {
    pub seed: u64,
    /// Calls for each member. Without it, a member gets more the nearer it is to a change.
    pub calls: Option<u64>,
    pub deadline: Option<Instant>,
    pub jobs: usize,
    pub formulas: infer::Wanted,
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
    pub members: Vec<report::Member>,
    pub classes: Vec<report::Class>,
}

/// The first JVMs, which start while the versions are still being read.
pub struct Workers {
    launcher: Arc<Launcher>,
    searcher: Worker,
    judge: Worker,
}

impl Workers {
    pub fn start(launcher: Launcher) -> Result<Workers, jvm::Error> {
        let launcher = Arc::new(launcher);
        Ok(Workers {
            searcher: Worker::start(&launcher, Role::Search)?,
            judge: Worker::start(&launcher, Role::Judge)?,
            launcher,
        })
    }
}

/// What every part of a run may read.
struct Context<'r> {
    api: &'r Api,
    options: &'r Options<'r>,
    judge: Judge,
    budgets: Budgets,
}

/// `class_paths` has the old version's, then the new one's.
pub fn diff(
    api: &Api,
    class_paths: [Vec<PathBuf>; 2],
    members: &[Member],
    workers: Workers,
    options: &Options,
) -> Result<Explored, jvm::Error> {
    let versions = Arc::new(describe(api, class_paths));
    let Workers { launcher, searcher, mut judge } = workers;
    judge.open(&versions);
    let (common, one_sided): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.is_in_both());
    let context = Context { api, options, judge: Judge::new(judge), budgets: Budgets::new(options, &common) };
    options.progress.planned(common.len());

    let units: Vec<_> = common.chunk_by(|a, b| a.class == b.class).flat_map(|class| class.chunks(UNIT_SIZE)).collect();
    let idle = Mutex::new(vec![searcher]);
    let pool = Pool { launcher, versions, idle, jobs: options.jobs };
    let results = pool.map(&units, |worker, members| Unit::new(&context, worker, members[0]).explore(members))?;

    let mut explored = Explored::default();
    let mut stateful: Vec<&Member> = Vec::new();
    for (members, result) in units.iter().zip(results) {
        explored.members.extend(result.members);
        if result.wants_invariants && stateful.last().is_none_or(|last| last.class != members[0].class) {
            stateful.push(members[0]);
        }
    }
    let classes = pool.map(&stateful, |worker, member| Unit::new(&context, worker, member).invariants(member))?;
    explored.classes = classes.into_iter().filter(|class| !class.oracles.is_empty()).collect();
    explored.members.extend(one_sided.into_iter().map(|member| verdict::unexplored_entry(api, member)));
    explored.members.sort_by(|a, b| (&a.class, &a.name).cmp(&(&b.class, &b.name)));
    Ok(explored)
}

fn method_key(method: &MethodRef) -> String {
    format!("{}.{}{}", method.owner, method.name, method.descriptor)
}

fn describe(api: &Api, class_paths: [Vec<PathBuf>; 2]) -> Versions {
    let mark = |it: &java::Mark| jvm::Mark {
        side: it.side as usize,
        method: method_key(&it.method),
        instruction: it.instruction,
        is_public: [&api.old, &api.new][it.side as usize].is_accessible(&it.method.owner),
    };
    Versions {
        class_paths,
        marks: api.changes.marks().iter().map(mark).collect(),
        hidden_changed_classes: api.changes.hidden_changed_classes().iter().map(ToString::to_string).collect(),
    }
}

struct Pool {
    launcher: Arc<Launcher>,
    versions: Arc<Versions>,
    idle: Mutex<Vec<Worker>>,
    jobs: usize,
}

impl Pool {
    /// The results in the order of the tasks, or the first error.
    fn map<T: Sync, R: Send>(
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
