//! Tries oracles on the witnesses of a diff, in both versions. Nothing is searched, so it costs one compilation.

use super::harness::{self, OracleResult, OracleResults};
use super::{Task, proof};
use crate::Api;
use crate::run::{Driver, Options};
use crate::search::GENEROUS_STEP_LIMIT;
use jvm::{ByVersion, Observation, Replay};
use model::{Member, Status, Witness};
use oracles::Topic;

/// What one witness makes of one oracle.
pub struct WitnessResult<'m> {
    /// The places of the member, and of the oracle among its own.
    pub member: usize,
    pub oracle: usize,
    pub witness: &'m Witness,
    /// In the old version and in the new. `Untested` if the oracle does not speak of that call.
    pub statuses: [Status; 2],
}

/// Each member has its oracles, and comes with the witnesses to try. A formula that throws gives no result.
pub fn on_witnesses<'m>(
    api: &Api,
    members: &[(Member, Vec<&'m Witness>)],
    options: &Options,
) -> Result<Vec<WitnessResult<'m>>, jvm::Error> {
    let mut tasks: Vec<_> = members.iter().map(|(member, _)| Task::new(api, Topic::Member(member))).collect();
    let harness = harness::compile(api, options, tasks.iter_mut().collect())?;
    let Driver { context, .. } = Driver::open(api, options, Some(harness.folder()))?;

    let (mut calls, mut sources) = (Vec::new(), Vec::new());
    for (member, task) in tasks.iter().enumerate().filter(|(_, task)| !task.clauses.is_empty()) {
        for (witness, arguments) in members[member].1.iter().filter_map(|it| Some((*it, it.arguments.as_ref()?))) {
            calls.push((member, witness));
            sources.push(format!("{}.verdicts();", proof::construction(task, arguments)));
        }
    }
    let replays = context.judge.with_worker(|judge| judge.replay(&sources, GENEROUS_STEP_LIMIT))?;
    let mut results = Vec::new();
    for ((member, witness), replays) in calls.into_iter().zip(replays) {
        let text = |replay| if let Replay::Gave(Observation::Value(text)) = replay { Some(text) } else { None };
        let Some(ByVersion { old: Some(old), new }) = replays.map(text).complete() else { continue };
        for (clause, &(oracle, _)) in tasks[member].clauses.iter().enumerate() {
            let status = |results: &str| match OracleResults::new(results).of(clause) {
                OracleResult::Held => Some(Status::Held),
                OracleResult::False => Some(Status::Broken),
                OracleResult::Silent => Some(Status::Untested),
                OracleResult::Undefined => None,
            };
            let statuses = status(&old).zip(status(&new));
            results.extend(statuses.map(|both| WitnessResult { member, oracle, witness, statuses: both.into() }));
        }
    }
    Ok(results)
}
