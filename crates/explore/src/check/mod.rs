//! Puts oracles to the test, whatever their source.
//!
//! They are compiled as Java around a call of their member (`harness`). A guided search looks for inputs that break
//! them (`hunt`), and an ordinary JVM replays what it found (`proof`). For an export, the same search chooses
//! calls (`samples`), and the tests made of them are tried out (`vetting`).

mod change;
mod endings;
mod extremes;
mod goals;
mod harness;
mod hunt;
mod proof;
mod samples;
mod vetting;
mod witnessed;

pub use change::change_ids;
pub use hunt::CHECK_CALLS;
pub use samples::samples;
pub use vetting::{JQWIK, vet};
pub use witnessed::{Testimony, on_witnesses};

use crate::Api;
use crate::input::Catalog;
use crate::run::{Context, Explored, Options, UNIT_SIZE, Workers};
use hunt::Hunted;
use jvm::Worker;
use model::{Check, Proof, Source, Status, Verdict};
use oracles::{Clause, Contract, Example, Memory, Topic};
use proof::{Charge, Proven, Replayed};
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub enum Purpose<'p> {
    /// An oracle is broken only with a counterexample that replays. Those in the memory are tried first. One
    /// with a witness is tried on that alone.
    Report(Option<&'p Memory>),
    /// Any failure breaks an oracle. It tries all that a report would, and the extremes too, and some of the calls are
    /// also made in an ordinary JVM.
    Gate(&'p Memory),
}

impl Purpose<'_> {
    fn is_gate(self) -> bool {
        matches!(self, Purpose::Gate(_))
    }
}

struct Task<'t> {
    topic: Topic<'t>,
    /// `None` if the version lacks it.
    contract: Option<Contract>,
    /// Each after its index among the topic's oracles.
    clauses: Vec<(usize, Clause)>,
    /// The oracles that cannot be run, each with the reason.
    unfit: Vec<(usize, String)>,
}

/// What became of a task.
struct Checked {
    task: usize,
    hunted: Hunted,
    /// One for each clause.
    proofs: Vec<Option<Proven>>,
}

/// The same entries, with a status for each oracle and a witness for each broken one. Of a shard, only its own.
pub fn verify(
    api: &Api,
    class_path: Vec<PathBuf>,
    given: &Explored,
    workers: Workers,
    options: &Options,
    purpose: Purpose,
) -> Result<Explored, jvm::Error> {
    let mut tasks = tasks(api, given, options);
    if tasks.iter().all(|task| task.clauses.is_empty()) {
        let unrun = |task| Checked { task, hunted: Hunted::default(), proofs: Vec::new() };
        return Ok(concluded(&tasks, (0..tasks.len()).map(unrun).collect(), purpose));
    }
    let (context, pool, _harness) = harness::open(api, class_path, workers, options, &mut tasks)?;
    let memory = match purpose {
        Purpose::Report(memory) => memory,
        Purpose::Gate(memory) => Some(memory),
    };
    let past = memory.map_or(Ok(Vec::new()), |memory| still_breaking(&context, &tasks, memory))?;

    let hunted = pool.map(&units(&tasks), |worker, unit| {
        in_unit(&context, worker, unit, |catalog, worker, task| hunt::hunt(&context, catalog, worker, task, purpose))
    })?;
    let checked = |(task, hunted): (usize, Hunted)| Checked {
        task,
        proofs: tasks[task].clauses.iter().map(|_| None).collect(),
        hunted,
    };
    let mut checked: Vec<_> = hunted.into_iter().flatten().enumerate().map(checked).collect();
    for (task, clause, example) in past.into_iter().rev() {
        checked[task].hunted.tallies[clause].examples.insert(0, example);
    }
    prove(&context, &tasks, &mut checked, memory)?;
    Ok(concluded(&tasks, checked, purpose))
}

/// Those of this run's shard, class by class.
fn tasks<'t>(api: &Api, given: &'t Explored, options: &Options) -> Vec<Task<'t>> {
    let mut topics = Topic::all(&given.members, &given.classes);
    topics.sort_by_key(|topic| topic.class());
    let tasks: Vec<_> = topics.into_iter().map(|topic| Task::new(api, topic)).collect();
    let own = options.shard.share(units(&tasks), |unit| unit.len() as u64);
    let is_own: Vec<_> =
        tasks.iter().map(|it| own.iter().any(|unit| unit.as_ptr_range().contains(&&raw const *it))).collect();
    tasks.into_iter().zip(is_own).filter_map(|(task, is_own)| is_own.then_some(task)).collect()
}

fn units<'u, 't>(tasks: &'u [Task<'t>]) -> Vec<&'u [Task<'t>]> {
    tasks.chunk_by(|a, b| a.topic.class() == b.topic.class()).flat_map(|class| class.chunks(UNIT_SIZE)).collect()
}

/// Does the work for each task, on freshly loaded classes that they share.
fn in_unit<R>(
    context: &Context,
    worker: &mut Worker,
    unit: &[Task],
    work: impl Fn(&mut Catalog, &mut Worker, &Task) -> Result<R, jvm::Error>,
) -> Result<Vec<R>, jvm::Error> {
    let home = unit.iter().find_map(|task| Some(task.contract.as_ref()?.class.clone()));
    let mut catalog = context.start_unit(worker, &home.unwrap_or_default())?;
    let done = |task: &Task| {
        context.options.progress.started(&task.topic.to_string());
        work(&mut catalog, worker, task).inspect(|_| context.options.progress.finished())
    };
    unit.iter().map(done).collect()
}

impl<'t> Task<'t> {
    fn new(api: &Api, topic: Topic<'t>) -> Task<'t> {
        let mut task = Task { topic, contract: topic.contract(&api.new), clauses: Vec::new(), unfit: Vec::new() };
        for (at, entry) in topic.oracles().iter().enumerate() {
            let clause = || {
                let known = entry.check.as_ref().and_then(|check| check.reason.clone());
                let contract =
                    task.contract.as_ref().ok_or_else(|| known.unwrap_or("it has no public member".into()))?;
                contract.clause(&api.new, entry).map_err(|error| format!("it does not type-check: {error}"))
            };
            match clause() {
                Ok(clause) => task.clauses.push((at, clause)),
                Err(reason) => task.unfit.push((at, reason)),
            }
        }
        task
    }

    fn has_side_effects(&self, path: &java::ClassPath) -> bool {
        let mut clauses = self.contract.iter().flat_map(|it| self.clauses.iter().map(move |(_, clause)| (it, clause)));
        clauses.any(|(contract, clause)| export::judging::changes_an_object(path, contract, &clause.oracle.expr))
    }

    /// Whether it stands in a file of accepted oracles.
    fn is_accepted(&self, clause: usize) -> bool {
        self.clauses[clause].1.oracle.place().is_some()
    }

    /// A member that never returns meets any `requires`, and any `throws` of that exception. Such an oracle must not
    /// pass a check on that ground, and so not the gate either. A comment may well describe a member that mantic cannot
    /// get to return.
    fn presumes_a_return(&self, clause: usize, purpose: Purpose) -> bool {
        let oracle = &self.clauses[clause].1.oracle;
        matches!(oracle.source, Source::Execution | Source::Guard | Source::User)
            && self.is_accepted(clause) != purpose.is_gate()
    }

    /// The call that an added or a removed formula came with.
    fn witness(&self, clause: usize) -> Option<Example> {
        let witness = self.clauses[clause].1.oracle.difference()?;
        let witnesses = [witness.java.clone(), witness.java.clone()];
        Some(Example { arguments: witness.arguments.clone()?, witnesses, short: witness.short.clone() })
    }
}

/// The past counterexamples that break an oracle again, each after its task and clause.
fn still_breaking(
    context: &Context,
    tasks: &[Task],
    memory: &Memory,
) -> Result<Vec<(usize, usize, Example)>, jvm::Error> {
    let running = tasks.iter().enumerate().filter(|(_, task)| !task.clauses.is_empty());
    let past: Vec<_> =
        running.flat_map(|(at, task)| memory.recall(task.topic).into_iter().map(move |it| (at, it))).collect();
    let letters = proof::letters(context, &Vec::from_iter(past.iter().map(|(at, example)| (&tasks[*at], example))))?;
    let mut breaking = Vec::new();
    for ((task, example), letters) in past.into_iter().zip(letters) {
        let broken = (0..tasks[task].clauses.len()).filter(|&clause| letters.of(clause).is_broken());
        breaking.extend(broken.map(|clause| (task, clause, example.clone())));
    }
    Ok(breaking)
}

/// Tries the examples of each clause in turn, those of all clauses together, until one replays.
fn prove(
    context: &Context,
    tasks: &[Task],
    checked: &mut [Checked],
    memory: Option<&Memory>,
) -> Result<(), jvm::Error> {
    for round in 0.. {
        let (mut places, mut charges) = (Vec::new(), Vec::new());
        for Checked { task, hunted, proofs } in &*checked {
            for (clause, tally) in hunted.tallies.iter().enumerate().filter(|(clause, _)| proofs[*clause].is_none()) {
                if let Some(example) = tally.examples.get(round) {
                    places.push((*task, clause));
                    charges.push(Charge { task: &tasks[*task], clause, example });
                }
            }
        }
        if charges.is_empty() {
            break;
        }
        for ((task, clause), replayed) in places.into_iter().zip(proof::prove(context, &charges)?) {
            let Checked { hunted, proofs, .. } = &mut checked[task];
            let tally = &mut hunted.tallies[clause];
            match replayed {
                Replayed::Broken(proven) => {
                    memory.inspect(|memory| memory.remember(tasks[task].topic, &tally.examples[round]));
                    proofs[clause] = Some(proven);
                }
                Replayed::Holds => tally.has_held |= tasks[task].witness(clause).is_some(),
                Replayed::Unknown => {}
            }
        }
    }
    Ok(())
}

fn concluded(tasks: &[Task], checked: Vec<Checked>, purpose: Purpose) -> Explored {
    let mut explored = Explored::default();
    for Checked { task, hunted, proofs } in checked {
        let task = &tasks[task];
        let oracles = judged(task, &hunted, proofs, purpose);
        match task.topic {
            Topic::Objects(class) => explored.classes.push(model::Class { class: class.class.clone(), oracles }),
            Topic::Member(given) if hunted.tallies.is_empty() => {
                explored.members.push(model::Member { oracles, ..given.clone() })
            }
            Topic::Member(given) => explored.members.push(model::Member {
                verdict: if hunted.calls == 0 || hunted.is_refused { Verdict::Unexplored } else { Verdict::Explored },
                calls: hunted.calls,
                reason: hunted.reason.filter(|_| hunted.calls == 0 || hunted.is_refused).or(hunted.endings.unjudged()),
                needs_factories: hunted.needs_factories,
                cut_short: hunted.cut_short,
                oracles,
                ..given.clone()
            }),
        }
    }
    explored
}

fn judged(task: &Task, hunted: &Hunted, proofs: Vec<Option<Proven>>, purpose: Purpose) -> Vec<model::Oracle> {
    let mut oracles = task.topic.oracles().to_vec();
    let mut conclude = |at: usize, status, reason, witness| {
        let (file, line) = oracles[at].check.take().map(|check| (check.file, check.line)).unwrap_or_default();
        (oracles[at].check, oracles[at].witness) = (Some(Check { status, reason, file, line }), witness);
    };
    for (at, reason) in &task.unfit {
        conclude(*at, Status::Untested, Some(reason.clone()), None);
    }
    for (((at, _), tally), proof) in task.clauses.iter().zip(&hunted.tallies).zip(proofs) {
        let unreached = if tally.has_failed { "no failure of it replays".into() } else { hunted.endings.cause() };
        match proof {
            Some(it) => conclude(*at, Status::Broken, it.reason, Some(Proof::Counterexample(it.counterexample))),
            None if tally.has_failed && purpose.is_gate() => conclude(*at, Status::Broken, None, None),
            None if tally.has_held => conclude(*at, Status::Held, None, None),
            None => conclude(*at, Status::Untested, hunted.reason.clone().or(Some(unreached)), None),
        }
    }
    oracles
}
