//! Tries oracles on the witnesses of a diff, in both versions. Nothing is searched, so it costs one compilation.

use super::harness::{self, Letters, Verdict};
use super::{Task, proof};
use crate::Api;
use crate::run::{Options, Workers};
use crate::search::GENEROUS_STEP_LIMIT;
use jvm::{Observation, Replay};
use model::{Member, Status, Witness};
use oracles::Topic;
use std::path::PathBuf;

/// What one witness makes of one oracle.
pub struct Testimony<'m> {
    /// The places of the member, and of the oracle among its own.
    pub member: usize,
    pub oracle: usize,
    pub witness: &'m Witness,
    /// In the old version and in the new. `Untested` if the oracle does not speak of that call.
    pub statuses: [Status; 2],
}

/// Each member has its oracles, and comes with the witnesses to try. A formula that throws gives no testimony.
pub fn on_witnesses<'m>(
    api: &Api,
    class_paths: [Vec<PathBuf>; 2],
    members: &[(Member, Vec<&'m Witness>)],
    workers: Workers,
    options: &Options,
) -> Result<Vec<Testimony<'m>>, jvm::Error> {
    let mut tasks: Vec<_> = members.iter().map(|(member, _)| Task::new(api, Topic::Member(member))).collect();
    let generated = harness::compile(&workers.launcher(), &api.new, &class_paths[1], &mut tasks)?;
    let class_paths = class_paths.map(|path| [vec![generated.folder().to_owned()], path].concat());
    let (context, _pool) = workers.open(api, class_paths, options);

    let (mut calls, mut sources) = (Vec::new(), Vec::new());
    for (member, task) in tasks.iter().enumerate().filter(|(_, task)| !task.clauses.is_empty()) {
        for (witness, arguments) in members[member].1.iter().filter_map(|it| Some((*it, it.arguments.as_ref()?))) {
            calls.push((member, witness));
            sources.push(format!("{}.verdicts();", proof::construction(task, arguments)));
        }
    }
    let replays = context.judge.with_worker(|judge| judge.replay(&sources, GENEROUS_STEP_LIMIT))?;
    let mut testimonies = Vec::new();
    for ((member, witness), replays) in calls.into_iter().zip(replays) {
        let [Replay::Gave(Observation::Value(old)), Replay::Gave(Observation::Value(new))] = replays else { continue };
        for (clause, &(oracle, _)) in tasks[member].clauses.iter().enumerate() {
            let status = |letters: &str| match Letters::new(letters).of(clause) {
                Verdict::Held => Some(Status::Held),
                Verdict::False => Some(Status::Broken),
                Verdict::Silent => Some(Status::Untested),
                Verdict::Undefined => None,
            };
            let statuses = status(&old).zip(status(&new));
            testimonies.extend(statuses.map(|both| Testimony { member, oracle, witness, statuses: both.into() }));
        }
    }
    Ok(testimonies)
}
