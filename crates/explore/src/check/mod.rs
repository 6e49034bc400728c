//! Puts oracles to the test, whatever their source.
//!
//! They are compiled as Java around a call of their member (`harness`). A guided search looks for inputs that break
//! them (`hunt`), and an ordinary JVM replays what it found (`proof`) and the examples. For an export, the same search chooses
//! calls (`samples`), and the tests made of them are tried out (`vetting`).

mod change;
mod endings;
mod goals;
mod harness;
mod hunt;
mod proof;
mod rivals;
mod samples;
mod vetting;
mod witnessed;
mod writer;

pub use change::change_ids;
pub use hunt::CHECK_CALLS;
pub use samples::samples;
pub use vetting::{JQWIK, vet};
pub use witnessed::{WitnessResult, on_witnesses};

use crate::Api;
use crate::examples;
use crate::run::{self, Context, Driver, Options};
use hunt::Hunted;
use model::{Check, Entries, Proof, Source, Status, Verdict};
use oracles::{Clause, Contract, Example, Memory, Topic};
use proof::{Attempt, Proven, Replayed};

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
    /// Its binary name, unless it is gone.
    class: java::Name,
    /// `None` if the version lacks it.
    contract: Option<Contract>,
    /// Each clause comes with its index among the topic's oracles.
    clauses: Vec<(usize, Clause)>,
    examples: Vec<(usize, model::Example)>,
    /// The oracles that cannot be run, each with the reason.
    unfit: Vec<(usize, String)>,
}

/// What became of a task.
struct Checked<'c> {
    task: &'c Task<'c>,
    hunted: Hunted,
    /// One for each clause.
    proofs: Vec<Option<Proven>>,
    /// One for each example.
    tried: Vec<examples::Tried>,
}

/// The same entries, with a status for each oracle and a witness for each broken one. Of a shard, only its own.
pub fn verify(api: &Api, given: &Entries, options: &Options, purpose: Purpose) -> Result<Entries, jvm::Error> {
    let mut units = units(api, given, options);
    if units.iter().flatten().all(|task| task.clauses.is_empty() && task.examples.is_empty()) {
        return Ok(concluded(
            units.iter().flatten().map(|task| Checked::new(task, Hunted::default())).collect(),
            purpose,
        ));
    }
    let harness = harness::compile(api, options, units.iter_mut().flatten().collect())?;
    let driver = Driver::open(api, options, Some(harness.folder()))?;
    let context = &driver.context;
    let memory = match purpose {
        Purpose::Report(memory) => memory,
        Purpose::Gate(memory) => Some(memory),
    };
    let tasks = Vec::from_iter(units.iter().flatten());
    let past = memory.map_or(Ok(Vec::new()), |memory| still_breaking(context, &tasks, memory))?;

    let hunted = driver.run(&units, |mut unit| {
        unit.each(|catalog, worker, task| hunt::hunt(context, catalog, worker, task, purpose))
    })?;
    let mut checked =
        Vec::from_iter(tasks.into_iter().zip(hunted.into_iter().flatten()).map(|(task, it)| Checked::new(task, it)));
    for (task, clause, example) in past.into_iter().rev() {
        checked[task].hunted.tallies[clause].examples.insert(0, example);
    }
    prove(context, &mut checked, memory)?;
    let all = Vec::from_iter(checked.iter().flat_map(|it| &it.task.examples).map(|(_, example)| example));
    let mut tried = examples::tried(context.judge, &all)?.into_iter();
    checked.iter_mut().for_each(|it| it.tried = tried.by_ref().take(it.task.examples.len()).collect());
    Ok(concluded(checked, purpose))
}

/// The tasks of this run's shard, in units.
fn units<'t>(api: &Api, given: &'t Entries, options: &Options) -> Vec<Vec<Task<'t>>> {
    let mut topics = Topic::all(given);
    topics.sort_by_key(|topic| topic.class());
    run::units(topics.into_iter().map(|topic| Task::new(api, topic)).collect(), options.shard)
}

impl<'c> Checked<'c> {
    fn new(task: &'c Task<'c>, hunted: Hunted) -> Checked<'c> {
        Checked { task, hunted, proofs: task.clauses.iter().map(|_| None).collect(), tried: Vec::new() }
    }
}

impl run::Task for Task<'_> {
    fn class(&self) -> &str {
        &self.class
    }

    fn name(&self) -> String {
        self.topic.to_string()
    }

    fn weight(&self) -> u64 {
        1
    }
}

impl<'t> Task<'t> {
    fn new(api: &Api, topic: Topic<'t>) -> Task<'t> {
        let class = api.new.binary_name(topic.class()).unwrap_or_else(|| topic.class().into());
        let (clauses, examples, unfit) = Default::default();
        let mut task = Task { topic, class, contract: topic.contract(&api.new), clauses, examples, unfit };
        for (at, entry) in topic.oracles().iter().enumerate() {
            if let Some(example) = entry.example().filter(|_| task.contract.is_some()) {
                task.examples.push((at, example));
                continue;
            }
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
    tasks: &[&Task],
    memory: &Memory,
) -> Result<Vec<(usize, usize, Example)>, jvm::Error> {
    let running = tasks.iter().enumerate().filter(|(_, task)| !task.clauses.is_empty());
    let past: Vec<_> =
        running.flat_map(|(at, task)| memory.recall(task.topic).into_iter().map(move |it| (at, it))).collect();
    let results = proof::results(context, &Vec::from_iter(past.iter().map(|(at, example)| (tasks[*at], example))))?;
    let mut breaking = Vec::new();
    for ((task, example), results) in past.into_iter().zip(results) {
        let broken = (0..tasks[task].clauses.len()).filter(|&clause| results.of(clause).is_broken());
        breaking.extend(broken.map(|clause| (task, clause, example.clone())));
    }
    Ok(breaking)
}

/// Tries the examples of each clause in turn, those of all clauses together, until one replays.
fn prove(context: &Context, checked: &mut [Checked], memory: Option<&Memory>) -> Result<(), jvm::Error> {
    for round in 0.. {
        let (mut places, mut attempts) = (Vec::new(), Vec::new());
        for (at, Checked { task, hunted, proofs, .. }) in checked.iter().enumerate() {
            for (clause, tally) in hunted.tallies.iter().enumerate().filter(|(clause, _)| proofs[*clause].is_none()) {
                if let Some(example) = tally.examples.get(round) {
                    places.push((at, clause));
                    attempts.push(Attempt { task, clause, example });
                }
            }
        }
        if attempts.is_empty() {
            break;
        }
        for ((at, clause), replayed) in places.into_iter().zip(proof::prove(context, &attempts)?) {
            let Checked { task, hunted, proofs, .. } = &mut checked[at];
            let tally = &mut hunted.tallies[clause];
            match replayed {
                Replayed::Broken(proven) => {
                    memory.inspect(|memory| memory.remember(task.topic, &tally.examples[round]));
                    proofs[clause] = Some(proven);
                }
                Replayed::Holds => tally.has_held |= task.witness(clause).is_some(),
                Replayed::Unknown => {}
            }
        }
    }
    Ok(())
}

fn concluded(checked: Vec<Checked>, purpose: Purpose) -> Entries {
    let mut explored = Entries::default();
    for Checked { task, hunted, proofs, tried } in checked {
        let ran = tried.iter().filter(|it| it.status != Status::Untested).count() as u64;
        let oracles = judged(task, &hunted, (proofs, tried), purpose);
        match task.topic {
            Topic::Objects(class) => explored.classes.push(model::Class { class: class.class.clone(), oracles }),
            Topic::Member(given) if hunted.tallies.is_empty() => {
                let (verdict, calls) = if ran > 0 { (Verdict::Explored, ran) } else { (given.verdict, given.calls) };
                explored.members.push(model::Member { verdict, calls, oracles, ..given.clone() })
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

fn judged(
    task: &Task,
    hunted: &Hunted,
    (proofs, tried): (Vec<Option<Proven>>, Vec<examples::Tried>),
    purpose: Purpose,
) -> Vec<model::Oracle> {
    let mut oracles = task.topic.oracles().to_vec();
    let mut conclude = |at: usize, status, reason, witness| {
        let (file, line) = oracles[at].check.take().map(|check| (check.file, check.line)).unwrap_or_default();
        (oracles[at].check, oracles[at].witness) = (Some(Check { status, reason, file, line }), witness);
    };
    for (at, reason) in &task.unfit {
        conclude(*at, Status::Untested, Some(reason.clone()), None);
    }
    for ((at, _), it) in task.examples.iter().zip(tried) {
        conclude(*at, it.status, it.reason, it.counterexample.map(Proof::Counterexample));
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
