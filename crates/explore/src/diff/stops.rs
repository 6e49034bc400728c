//! Calls that were stopped in one version only. They have no witness that replays, but a reviewer must see them.

use crate::input::{Generator, Input, Shrinking, shrink};
use crate::judge::stopped_witness;
use crate::search::{Attribution, Bench, Finding, Findings, GENEROUS_STEP_LIMIT, lone_stop};
use jvm::{Sight, Status, Stop, Trial};

pub struct Lopsided {
    pub side: usize,
    pub stop: Stop,
    pub witness: report::Witness,
}

fn lopsided_sights(trial: &Trial) -> Option<[Sight; 2]> {
    match &trial.status {
        Status::Unobserved(sights) => lone_stop(sights).map(|_| sights.clone()),
        _ => None,
    }
}

/// Gives the stopped version far more room. If it then ends, the call was only slow, and may show a difference.
pub fn examine(
    generator: &mut Generator,
    bench: &mut Bench,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<Option<Lopsided>, jvm::Error> {
    // A busy machine can make one call seem to hang.
    if let Some((input, _)) = findings.hung.take() {
        let trial = bench.compare(generator.catalog, std::slice::from_ref(&input), bench.step_limit)?.remove(0);
        findings.note(generator.catalog, attribution, &input, &trial);
    }
    for (cost, input) in std::mem::take(&mut findings.lopsided) {
        let trial = run_generously(generator, bench, &input)?;
        if let Some(finding) = Finding::of(generator.catalog, attribution, &input, &trial) {
            findings.note_difference(cost, finding);
        }
        let Some(sights) = lopsided_sights(&trial) else { continue };
        let side = lone_stop(&sights).map(|(side, _)| side);
        let mut shown = (input, sights);
        // Each candidate that blocks would cost real time.
        if !shown.1.contains(&Sight::Stopped(Stop::Blocked)) {
            let (simpler, _) =
                shrink(generator, (shown.0.clone(), ()), Shrinking::KeepMagnitudes, |generator, inputs| {
                    let trials = bench.compare(generator.catalog, inputs, bench.step_limit)?;
                    let is_alike =
                        |trial| lopsided_sights(trial).and_then(|it| lone_stop(&it)).map(|(side, _)| side) == side;
                    Ok::<_, jvm::Error>(trials.iter().map(|trial| is_alike(trial).then_some(())).collect())
                })?;
            if let Some(sights) = lopsided_sights(&run_generously(generator, bench, &simpler)?) {
                shown = (simpler, sights);
            }
        }
        let (input, sights) = shown;
        let is_void = generator.catalog.root_type(&input, 0).is_none();
        let seen = sights.clone().map(|it| if is_void && it == Sight::Null { Sight::Unprintable } else { it });
        let witness = stopped_witness(generator.catalog, &input, &seen);
        return Ok(lone_stop(&sights).map(|(side, stop)| Lopsided { side, stop, witness }));
    }
    Ok(None)
}

/// On a busy machine, or with slow steps, the watchdog ends such a run first. The call then counts as stopped, unless
/// it had seemed to wait for ever: such a wait would have been ended sooner.
fn run_generously(generator: &Generator, bench: &mut Bench, input: &Input) -> Result<Trial, jvm::Error> {
    let inputs = std::slice::from_ref(input);
    let trial = bench.compare(generator.catalog, inputs, GENEROUS_STEP_LIMIT)?.remove(0);
    if !matches!(trial.status, Status::Lost { .. }) {
        return Ok(trial);
    }
    let stinted = bench.compare(generator.catalog, inputs, bench.step_limit)?.remove(0);
    let waits = lopsided_sights(&stinted).is_some_and(|sights| sights.contains(&Sight::Stopped(Stop::Blocked)));
    Ok(if waits { trial } else { stinted })
}
