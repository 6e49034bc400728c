//! Calls that were stopped in one version only. They have no witness that replays, but a reviewer must see them.

use crate::input::{Generator, Scenario, Setting, Shrinking, shrink};
use crate::judge::stopped_witness;
use crate::search::{Attribution, Finding, Findings, GENEROUS_STEP_LIMIT, Runner, lone_stop};
use jvm::{Observation, Status, Stop, Trial};

pub struct OneSidedStop {
    pub side: usize,
    pub stop: Stop,
    pub witness: model::Witness,
}

fn one_sided_observations(trial: &Trial) -> Option<[Observation; 2]> {
    match &trial.status {
        Status::Unobserved(observations) => lone_stop(observations).map(|_| observations.clone()),
        _ => None,
    }
}

/// Gives the stopped version far more room. If it then ends, the call was only slow, and may show a difference.
pub fn examine(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<Option<OneSidedStop>, jvm::Error> {
    // A busy machine can make one call seem to hang.
    if let Some((input, _)) = findings.hung.take() {
        let trial = runner.compare(generator.catalog, std::slice::from_ref(&input), runner.step_limit)?.remove(0);
        findings.note(generator.catalog, attribution, &input, &trial);
    }
    for (cost, input) in std::mem::take(&mut findings.one_sided) {
        let trial = run_generously(generator, runner, &input)?;
        if let Some(finding) = Finding::of(generator.catalog, attribution, &input, &trial) {
            findings.note_difference(cost, finding);
        }
        let Some(observations) = one_sided_observations(&trial) else { continue };
        let side = lone_stop(&observations).map(|(side, _)| side);
        let mut shown = (input, observations);
        if shown.1.contains(&Observation::Stopped(Stop::Blocked)) {
            // It may wait for what earlier inputs left, such as a logger's queue whose thread is gone.
            let mut alone = shown.0.clone();
            alone.world.set(Setting::Fresh);
            if one_sided_observations(&run_generously(generator, runner, &alone)?).is_none() {
                continue;
            }
        } else {
            // Only here is it shrunk, since each candidate that blocks would cost real time.
            let (simpler, _) =
                shrink(generator, (shown.0.clone(), ()), Shrinking::KeepMagnitudes, |generator, inputs| {
                    let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
                    let is_alike = |trial| {
                        one_sided_observations(trial).and_then(|it| lone_stop(&it)).map(|(side, _)| side) == side
                    };
                    Ok::<_, jvm::Error>(trials.iter().map(|trial| is_alike(trial).then_some(())).collect())
                })?;
            if let Some(observations) = one_sided_observations(&run_generously(generator, runner, &simpler)?) {
                shown = (simpler, observations);
            }
        }
        let (input, observations) = shown;
        let is_void = input.root_type(generator.catalog, 0).is_none();
        let seen = observations
            .clone()
            .map(|it| if is_void && it == Observation::Null { Observation::Unprintable } else { it });
        let witness = stopped_witness(generator.catalog, &input, &seen);
        return Ok(lone_stop(&observations).map(|(side, stop)| OneSidedStop { side, stop, witness }));
    }
    Ok(None)
}

/// On a busy machine, or with slow steps, the watchdog ends such a run first. The call then counts as stopped, unless
/// it had seemed to wait for ever: such a wait would have been ended sooner.
fn run_generously(generator: &Generator, runner: &mut Runner, input: &Scenario) -> Result<Trial, jvm::Error> {
    let inputs = std::slice::from_ref(input);
    let trial = runner.compare(generator.catalog, inputs, GENEROUS_STEP_LIMIT)?.remove(0);
    if !matches!(trial.status, Status::Lost { .. }) {
        return Ok(trial);
    }
    let stinted = runner.compare(generator.catalog, inputs, runner.step_limit)?.remove(0);
    let waits = one_sided_observations(&stinted)
        .is_some_and(|observations| observations.contains(&Observation::Stopped(Stop::Blocked)));
    Ok(if waits { trial } else { stinted })
}
