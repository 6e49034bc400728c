//! The gate: an oracle is offered only after it has held in further runs, with other seeds and in fresh JVMs.

use crate::accepted;
use crate::code::Code;
use crate::failure::Failure;
use crate::invocation::Invocation;
use explore::{CHECK_CALLS, Explored, Purpose, Shard, Workers};
use model::Status;
use oracles::Memory;

const RUNS: u64 = 2;

/// Each run makes this many times the calls of `mantic check`, so that what passes here does not fail there by luck.
const EFFORT: u64 = 3;

/// The entries of `code`'s new version, in which an oracle has held only if it did so in every run.
pub fn pass(invocation: &Invocation, code: &Code, entries: &Explored) -> Result<Explored, Failure> {
    let memory = accepted::memory(invocation, code)?;
    crate::vantages::on_entries(code, code.start_workers()?, entries, |code, workers, entries| {
        pass_on_one_class_path(code, workers, entries, &memory)
    })
}

fn pass_on_one_class_path(
    code: &Code,
    first: Workers,
    entries: &Explored,
    memory: &Memory,
) -> Result<Explored, Failure> {
    let (single, mut first) = (code.single_api()?, Some(first));
    let mut worst: Option<Explored> = None;
    for run in 1..=RUNS {
        let workers = first.take().map_or_else(|| code.start_workers(), Ok)?;
        let mut judged = code.with_options(|mut options| {
            // No small seed leads here, so the gate repeats no run that a user is likely to make.
            options.seed = options.seed.wrapping_add(run << 32);
            let calls =
                options.calls.map_or(CHECK_CALLS * EFFORT, |calls| calls.saturating_mul(EFFORT).max(CHECK_CALLS));
            (options.calls, options.shard) = (Some(calls), Shard::WHOLE);
            let (api, [_, class_path]) = (single.as_ref().unwrap_or(&code.api), code.class_paths());
            explore::verify(api, class_path, entries, workers, &options, Purpose::Gate(memory))
        })?;
        for (now, before) in judged.oracles_mut().zip(worst.iter_mut().flat_map(Explored::oracles_mut)) {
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
