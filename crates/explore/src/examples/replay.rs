//! Runs examples in an ordinary JVM. Nothing is searched, since each is a few fixed calls.

use crate::judge::Judge;
use crate::search::GENEROUS_STEP_LIMIT;
use export::running;
use jvm::{Observation, Replay};
use model::{Counterexample, Example, Status};

/// What became of one.
pub struct Tried {
    pub status: Status,
    pub reason: Option<String>,
    pub counterexample: Option<Counterexample>,
}

pub fn tried(judge: &Judge, examples: &[&Example]) -> Result<Vec<Tried>, jvm::Error> {
    if examples.is_empty() {
        return Ok(Vec::new());
    }
    let sources = Vec::from_iter(examples.iter().map(|example| running::statements(example)));
    let replays = judge.with_worker(|worker| worker.replay(&sources, GENEROUS_STEP_LIMIT))?;
    Ok(examples.iter().zip(replays).map(|(example, replays)| concluded(example, replays.new)).collect())
}

fn concluded(example: &Example, replay: Replay) -> Tried {
    let broken = |reason: Option<&str>, counterexample| Tried {
        status: Status::Broken,
        reason: reason.map(Into::into),
        counterexample,
    };
    let untested = |reason: String| Tried { status: Status::Untested, reason: Some(reason), counterexample: None };
    match replay {
        Replay::Gave(Observation::Value(text)) if text == running::HELD => {
            Tried { status: Status::Held, reason: None, counterexample: None }
        }
        Replay::Gave(Observation::Value(text)) => broken(None, running::failure(example, &text)),
        Replay::Gave(Observation::Throws(class)) => {
            broken(None, Some(running::counterexample(&example.steps, &format!("throws {class}"))))
        }
        Replay::Gave(other) => untested(format!("it {}", crate::reasons::failure(&other))),
        Replay::Unsteady => broken(Some("it fails on some runs"), None),
        Replay::DoesNotCompile(error) => {
            untested(format!("javac rejects it: {}", error.lines().next().unwrap_or_default()))
        }
        Replay::Lost => untested("it hangs or ends the JVM".into()),
    }
}
