//! Finds a call on an object with a past. State that no getter shows may go wrong only once the methods that change it
//! have taken turns, as when a queue is filled, emptied and filled again.

use super::pool;
use super::views::{Sighting, Views};
use crate::appeal;
use crate::input::{Catalog, Generator, Scenario};
use crate::search::Runner;
use crate::shortening::shortened;

const FEWEST_TURNS: usize = 2;
const ENOUGH_TURNS: usize = 3;
const ROUNDS: usize = 4;
const VARIATIONS: usize = 96;
const MOST_TRIES_TO_SHRINK: usize = 500;

/// Of the inputs and their variations, the one with the most turns and then the most appeal.
pub fn find(
    generator: &mut Generator,
    runner: &mut Runner,
    views: &Views,
    inputs: &[Scenario],
) -> Result<Option<Scenario>, jvm::Error> {
    let (mut best, mut next) = (Vec::<(Scenario, f64)>::new(), inputs.to_vec());
    for _ in 0..ROUNDS {
        let least = best.first().map_or(1, |(input, _)| turns(input));
        next.retain(|input| turns(input) >= least);
        let appeals = appeals(generator.catalog, runner, views, &next)?;
        best.extend(next.into_iter().zip(appeals).filter_map(|(input, appeal)| Some((input, appeal?))));
        let most = best.iter().map(|(input, _)| turns(input)).max();
        best.retain(|(input, _)| Some(turns(input)) == most);
        let varied = best.iter().cycle().take(VARIATIONS).map(|(input, _)| generator.mutate(input, &[])).collect();
        next = pool::readable(generator.catalog, varied, &[]);
    }
    let best = best.into_iter().filter(|(input, _)| turns(input) >= FEWEST_TURNS).max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((input, mut least)) = best else { return Ok(None) };
    let wanted = turns(&input);
    // The appeal falls if values become alike, so they get plainer but stay apart.
    let (input, ()) = shortened(generator, (input, ()), MOST_TRIES_TO_SHRINK, |generator, inputs| {
        let appeals = appeals(generator.catalog, runner, views, inputs)?;
        let better = (0..inputs.len()).find(|&at| turns(&inputs[at]) >= wanted && appeals[at] > Some(least));
        least = better.and_then(|at| appeals[at]).unwrap_or(least);
        Ok((0..inputs.len()).map(|at| (Some(at) == better).then_some(())).collect())
    })?;
    Ok(Some(input))
}

/// How often the calls on its receiver turn from one method to another.
fn turns(input: &Scenario) -> usize {
    let runs = input.args.first().map_or(0, |receiver| receiver.steps.chunk_by(|a, b| a.op == b.op).count());
    runs.saturating_sub(1).min(ENOUGH_TURNS)
}

/// For each input. `None` unless the call shows something, and something else if any one step is left out.
fn appeals(
    catalog: &Catalog,
    runner: &mut Runner,
    views: &Views,
    inputs: &[Scenario],
) -> Result<Vec<Option<f64>>, jvm::Error> {
    let sightings = views.sightings(catalog, runner, inputs)?.into_iter();
    let sightings = Vec::from_iter(sightings.map(|it| it.filter(|it| !it.shown.is_empty())));
    let showing = inputs.iter().zip(&sightings).filter(|(_, it)| it.is_some());
    let shorter = Vec::from_iter(showing.flat_map(|(input, _)| without_one_step(input)));
    let mut others = views.sightings(catalog, runner, &shorter)?.into_iter();
    let appeal = |(input, sighting): (&Scenario, Option<Sighting>)| {
        let Sighting { seen, shown } = sighting?;
        let own = others.by_ref().take(input.args[0].steps.len());
        let idle = own.flatten().filter(|other| other.seen.has_same_effect(&seen)).count();
        (idle == 0).then(|| appeal::of(catalog, input, &shown))
    };
    Ok(inputs.iter().zip(sightings).map(appeal).collect())
}

fn without_one_step(input: &Scenario) -> impl Iterator<Item = Scenario> {
    (0..input.args[0].steps.len()).map(|at| input.edited(0, |receiver| _ = receiver.steps.remove(at)))
}
