//! The gate: an oracle is offered only after it has held in further runs, with other seeds and in fresh JVMs.

use crate::{Error, Session, accepted};
use explore::{CHECK_CALLS, Purpose, Shard};
use model::{Entries, Status};
use oracles::Memory;

const RUNS: u64 = 2;

/// Each run makes this many times the calls of `mantic check`, so that what passes here does not fail there by luck.
const EFFORT: u64 = 3;

/// The entries, in which an oracle has held only if it did so in every run of the new version.
pub fn pass(session: &Session, entries: &Entries) -> Result<Entries, Error> {
    let memory = accepted::memory(session.request)?;
    let of_group = |part: &Session| worst_of_runs(part, &entries.of_classes(|class| part.owns(class)), &memory);
    Ok(session.newest().for_each_group(of_group)?.into_iter().collect())
}

fn worst_of_runs(session: &Session, entries: &Entries, memory: &Memory) -> Result<Entries, Error> {
    let mut worst: Option<Entries> = None;
    for run in 1..=RUNS {
        let mut options = session.options();
        // No small seed leads here, so the gate repeats no run that a user is likely to make.
        options.seed = options.seed.wrapping_add(run << 32);
        let calls = options.calls.map_or(CHECK_CALLS * EFFORT, |calls| calls.saturating_mul(EFFORT).max(CHECK_CALLS));
        (options.calls, options.shard) = (Some(calls), Shard::WHOLE);
        let mut judged = explore::verify(&session.api, entries, &options, Purpose::Gate(memory))?;
        for (now, before) in judged.oracles_mut().zip(worst.iter_mut().flat_map(Entries::oracles_mut)) {
            if before.status() == Some(Status::Broken) || now.status() == Some(Status::Held) {
                now.check = before.check.take();
            }
        }
        worst = Some(judged);
    }
    Ok(worst.unwrap_or_default())
}

/// Why an oracle did not pass, to follow "as".
pub fn reason(oracle: &model::Oracle) -> &str {
    oracle.check.as_ref().and_then(|check| check.reason.as_deref()).unwrap_or("it failed")
}
