//! Chooses the few, short calls that an exported test class makes: see `goals`.

use super::goals::{Call, Goal, Goals, Merits, MutantGoals, cover};
use super::harness::{self, OracleResult, OracleResults};
use super::hunt::{Evaluator, Searched, searched};
use super::writer::Writer;
use super::{Task, units};
use crate::Api;
use crate::examples::{is_readable, readable};
use crate::input::{Catalog, Generator, Shrinking, shrink};
use crate::run::{Context, Driver, Options};
use crate::search::Runner;
use crate::shortening::shortened;
use crate::thinning::thinned;
use export::{Sample, Sampled};
use jvm::Worker;
use model::Entries;

/// Of the calls with one set of verdicts, the shortest are tried on mutants, and so are those that ran new code.
const MOST_ALIKE: usize = 40;
const MOST_NOVEL: usize = 300;
/// The shortest calls are all zeros and empty texts, so this many that are readable are tried too.
const MOST_READABLE: usize = 200;
const FRESH: usize = 300;
const VARIATIONS: usize = 600;
const MOST_SHRUNK: usize = 12;
const MOST_TRIES_TO_SHRINK: usize = 500;

struct Choice {
    sample: Sample,
    is_for_oracle: bool,
    merits: Merits,
}

pub fn samples<'t>(api: &Api, given: &'t Entries, options: &Options) -> Result<Vec<Sampled<'t>>, jvm::Error> {
    let mut units = units(api, given, options);
    let harness = harness::compile(api, options, units.iter_mut().flatten().collect())?;
    let driver = Driver::open(api, options, Some(harness.folder()))?;
    let chosen = driver
        .run(&units, |mut unit| unit.each(|catalog, worker, task| choose(&driver.context, catalog, worker, task)))?;
    let mut chosen = Vec::from_iter(units.iter().flatten().zip(chosen.into_iter().flatten()));
    let mut sampled = Vec::new();
    for class in chosen.chunk_by_mut(|(a, _), (b, _)| a.topic.class() == b.topic.class()) {
        // Members share code, and one call is enough for each of its mutants.
        let needed = class.iter().flat_map(|(_, (choices, _))| choices).filter(|choice| choice.is_for_oracle);
        let mut met = Merits::from_iter(needed.flat_map(|choice| choice.merits.clone()));
        for (task, (choices, has_costly_inputs)) in class {
            choices.retain(|choice| {
                let adds = !choice.merits.is_subset(&met);
                met.extend(choice.merits.iter().cloned());
                choice.is_for_oracle || adds
            });
            let samples = choices.drain(..).map(|choice| choice.sample).collect();
            sampled.push(Sampled { topic: task.topic, samples, has_costly_inputs: *has_costly_inputs });
        }
    }
    Ok(sampled)
}

/// Also tells whether some inputs were too costly.
fn choose(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    task: &Task,
) -> Result<(Vec<Choice>, bool), jvm::Error> {
    let Some(mut search) = searched(context, catalog, worker, task, 1)? else { return Ok(Default::default()) };
    let mut pool = candidates(&mut search, worker)?;
    let Searched { mut generator, evaluator, has_costly_inputs, .. } = search;
    let held = |results: &OracleResults| -> Vec<_> {
        (0..task.clauses.len()).filter(|&at| results.of(at) == OracleResult::Held).collect()
    };
    let mut runner = Runner::new(worker, context.options.deadline);
    runner.step_limit = evaluator.step_limit;
    let Some((first, _)) = pool.first().cloned() else { return Ok((Vec::new(), has_costly_inputs)) };
    let writer = Writer::new(generator.catalog, task, &first);
    let mut rated = writer.rated(generator.catalog, &mut runner, &Vec::from_iter(pool.iter().map(|(it, _)| it)))?;
    refute_more(&mut generator, &evaluator, &mut runner, &writer, (&mut pool, &mut rated))?;
    let (appeals, mut goals): (Vec<_>, Vec<_>) = rated.into_iter().unzip();
    goals.iter_mut().zip(&pool).for_each(|(goals, (_, it))| goals.extend(held(it).into_iter().map(Goal::Oracle)));
    let mut mutants = MutantGoals::of(generator.catalog, &first, evaluator.terms(None));
    if let Some(mutants) = &mut mutants {
        goals
            .iter_mut()
            .zip(mutants.goals(&mut runner, generator.catalog, &pool)?)
            .for_each(|(all, own)| all.extend(own));
    }

    let mut choices = Vec::new();
    for (at, own) in cover(goals, &appeals) {
        let is_for_oracle = matches!(own.first(), Some(Goal::Oracle(_) | Goal::Rival(_)));
        let (input, results) = match mutants.as_mut().filter(|_| !is_for_oracle) {
            Some(mutants) => simplified(&mut generator, &evaluator, &mut runner, pool[at].clone(), (mutants, &own))?,
            None => pool[at].clone(),
        };
        let sample = writer.sample(generator.catalog, &mut runner, &input, &held(&results))?;
        let merits = mutants.as_ref().map(|mutants| mutants.merits(&own)).unwrap_or_default();
        choices.push(Choice { sample, is_for_oracle, merits });
    }
    Ok((choices, has_costly_inputs))
}

/// Calls on which some oracle held and none failed, the shortest first.
fn candidates(search: &mut Searched, worker: &mut Worker) -> Result<Vec<Call>, jvm::Error> {
    let Searched { generator, evaluator, inputs, novel, .. } = search;
    inputs.extend((0..FRESH.min(3 * inputs.len())).map(|_| generator.fresh()));
    let results = evaluator.results(worker, generator.catalog, inputs, None)?;
    let mut judged = Vec::from_iter(inputs.iter().cloned().zip(results).enumerate());
    judged.retain(|(_, (input, results))| {
        input.world.is_usual() && input.set_up.is_empty() && results.has_held() && !results.breaks_any()
    });
    judged.sort_by_cached_key(|(_, (input, _))| generator.catalog.cost(input));
    let (mut pool, mut shrunk, mut legible) = (Vec::<Call>::new(), Vec::new(), Vec::new());
    for (at, call) in judged {
        let alike = pool.iter().filter(|(_, other)| *other == call.1).count();
        if alike == 0 && shrunk.len() < MOST_SHRUNK {
            let results = &call.1;
            shrunk.push(shrink(generator, call.clone(), Shrinking::Everything, |generator, inputs| {
                let all = evaluator.results(worker, generator.catalog, inputs, None)?;
                Ok::<_, jvm::Error>(all.into_iter().map(|other| (other == *results).then_some(other)).collect())
            })?);
        }
        if alike < if at < *novel { MOST_NOVEL } else { MOST_ALIKE } {
            pool.extend((!pool.contains(&call)).then_some(call));
        } else if is_readable(generator.catalog, &call.0) {
            legible.push(call);
        }
    }
    pool.extend(thinned(legible, MOST_READABLE));
    pool.extend(shrunk);
    pool.sort_by_cached_key(|(input, _)| generator.catalog.cost(input));
    Ok(pool)
}

/// Adds variations of the pool's calls, where they refute a rival that none of those does.
fn refute_more(
    generator: &mut Generator,
    evaluator: &Evaluator,
    runner: &mut Runner,
    writer: &Writer,
    (pool, rated): (&mut Vec<Call>, &mut Vec<(f64, Goals)>),
) -> Result<(), jvm::Error> {
    let mut open = writer.rivals();
    open.retain(|rival| rated.iter().all(|(_, refuted)| !refuted.contains(rival)));
    let parents = pool.iter().zip(&*rated).filter(|(_, (appeal, _))| *appeal > 0.0 && !open.is_empty());
    let varied = parents.cycle().take(VARIATIONS).map(|((input, _), _)| generator.mutate(input, &[])).collect();
    let varied = readable(generator.catalog, varied, &[]);
    let ratings = writer.rated(generator.catalog, runner, &Vec::from_iter(&varied))?;
    let (inputs, ratings): (Vec<_>, Vec<_>) =
        varied.into_iter().zip(ratings).filter(|(_, (_, refuted))| !refuted.is_disjoint(&open)).unzip();
    let results = evaluator.results(runner.worker, generator.catalog, &inputs, None)?;
    let calls = inputs.into_iter().zip(results).zip(ratings);
    for (call, rating) in calls.filter(|((_, results), _)| results.has_held() && !results.breaks_any()) {
        pool.push(call);
        rated.push(rating);
    }
    Ok(())
}

/// A simpler call with the same verdicts, which still meets the goals that it was chosen for.
fn simplified(
    generator: &mut Generator,
    evaluator: &Evaluator,
    runner: &mut Runner,
    call: Call,
    (mutants, goals): (&mut MutantGoals, &Goals),
) -> Result<Call, jvm::Error> {
    let results = call.1.clone();
    shortened(generator, call, MOST_TRIES_TO_SHRINK, |generator, inputs| {
        let all = evaluator.results(runner.worker, generator.catalog, inputs, None)?;
        let alike = Vec::from_iter(inputs.iter().cloned().zip(all.clone()).filter(|(_, other)| *other == results));
        let mut meets = mutants.meet(runner, generator.catalog, &alike, goals)?.into_iter();
        Ok(all.into_iter().map(|other| (other == results && meets.next() == Some(true)).then_some(other)).collect())
    })
}
