//! Calls a member twice, with another default locale or zone the second time, to show what it kept from the first.

use super::variations::Variations;
use crate::input::{Generator, Setting};
use crate::search::{Attribution, Finding, Findings, Runner};

const CALLS_PER_TRY: u64 = 20;
const FEWEST_TRIES: u64 = 12;
const MOST_TRIES: u64 = 300;
const MOST_FRESH_STARTS: usize = 4;

/// Adds the differences to the findings.
pub fn examine(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<(), jvm::Error> {
    // A static cache that other inputs filled gives differences too, but none that replays.
    let is_shown = !findings.differences.is_empty() && generator.clues.static_writers.is_empty();
    if is_shown || generator.defaults_read().is_empty() || runner.is_past_deadline() {
        return Ok(());
    }
    let tries = (findings.calls / CALLS_PER_TRY).clamp(FEWEST_TRIES, MOST_TRIES);
    let sample = Variations::sample(generator, findings, tries as usize);
    let inputs = Vec::from_iter(sample.iter().filter_map(|input| generator.again_with_other_default(input)));
    let trials = runner.compare(generator.catalog, &inputs, runner.step_limit)?;

    let catalog = &*generator.catalog;
    let differing = inputs.iter().zip(&trials).filter_map(|(input, it)| Finding::of(catalog, attribution, input, it));
    let mut inputs = Vec::from_iter(differing.map(|finding| finding.input));
    inputs.sort_by_cached_key(|input| catalog.cost(input));
    inputs.truncate(MOST_FRESH_STARTS);
    inputs.iter_mut().for_each(|input| input.world.set(Setting::Fresh));
    for (input, trial) in inputs.iter().zip(runner.compare(catalog, &inputs, runner.step_limit)?) {
        if let Some(finding) = Finding::of(catalog, attribution, input, &trial) {
            findings.note_difference(catalog.cost(input), finding);
        }
    }
    Ok(())
}
