//! Chooses the few, short calls that an exported test class makes: see `goals`.

use super::goals::{Goal, Goals, Merits, Quarry, cover};
use super::harness::{self, Letters, Verdict};
use super::hunt::{Examiner, Searched, searched};
use super::{Task, in_unit, tasks, units};
use crate::Api;
use crate::input::{Catalog, Generator, Scenario, Shrinking, Style, View, call_statements, shrink, witness_source};
use crate::run::{Context, Explored, Options, Workers};
use crate::search::Runner;
use export::{Sample, Sampled};
use jvm::Worker;
use std::path::PathBuf;

/// Of the calls with one set of verdicts, the shortest are tried on mutants, and so are those that ran new code.
const MOST_ALIKE: usize = 40;
const MOST_NOVEL: usize = 300;
const MOST_SHRUNK: usize = 12;
const MOST_TRIES_TO_SHRINK: usize = 500;

type Call = (Scenario, Letters);

struct Choice {
    sample: Sample,
    is_for_oracle: bool,
    merits: Merits,
}

pub fn samples<'t>(
    api: &Api,
    class_path: Vec<PathBuf>,
    given: &'t Explored,
    workers: Workers,
    options: &Options,
) -> Result<Vec<Sampled<'t>>, jvm::Error> {
    let mut tasks = tasks(api, given, options);
    let (context, pool, _harness) = harness::open(api, class_path, workers, options, &mut tasks)?;
    let chosen = pool.map(&units(&tasks), |worker, unit| {
        in_unit(&context, worker, unit, |catalog, worker, task| choose(&context, catalog, worker, task))
    })?;
    let mut chosen = Vec::from_iter(tasks.iter().zip(chosen.into_iter().flatten()));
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

/// With whether some inputs were too costly.
fn choose(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    task: &Task,
) -> Result<(Vec<Choice>, bool), jvm::Error> {
    let Some(mut search) = searched(context, catalog, worker, task, 1)? else { return Ok(Default::default()) };
    let pool = candidates(&mut search, worker)?;
    let Searched { mut generator, examiner, has_costly_inputs, .. } = search;
    let held = |letters: &Letters| -> Vec<_> {
        (0..task.clauses.len()).filter(|&at| letters.of(at) == Verdict::Held).collect()
    };
    let mut runner = Runner::new(worker, context.options.deadline);
    runner.step_limit = examiner.step_limit;
    let mut quarry = pool.first().and_then(|(input, _)| Quarry::of(generator.catalog, input, examiner.terms(None)));
    let mut goals = match &mut quarry {
        Some(quarry) => quarry.goals(&mut runner, generator.catalog, &pool)?,
        None => vec![Goals::new(); pool.len()],
    };
    goals.iter_mut().zip(&pool).for_each(|(goals, (_, it))| goals.extend(held(it).into_iter().map(Goal::Oracle)));

    let mut choices = Vec::new();
    for (at, own) in cover(goals) {
        let is_for_oracle = matches!(own.first(), Some(Goal::Oracle(_)));
        let (input, letters) = match quarry.as_mut().filter(|_| !is_for_oracle) {
            Some(quarry) => shortened(&mut generator, &examiner, &mut runner, pool[at].clone(), (quarry, &own))?,
            None => pool[at].clone(),
        };
        let oracles = held(&letters).into_iter().map(|clause| task.clauses[clause].0).collect();
        let written = written(generator.catalog, task.contract.as_ref().expect("it has a clause"), &input);
        let sample = Sample { oracles, throws: letters.has_thrown(), ..written };
        let merits = quarry.as_ref().map(|quarry| quarry.merits(&own)).unwrap_or_default();
        choices.push(Choice { sample, is_for_oracle, merits });
    }
    Ok((choices, has_costly_inputs))
}

/// Calls on which some oracle held and none failed, the shortest first.
fn candidates(search: &mut Searched, worker: &mut Worker) -> Result<Vec<Call>, jvm::Error> {
    let Searched { generator, examiner, inputs, novel, .. } = search;
    let letters = examiner.letters(worker, generator.catalog, inputs, None)?;
    let mut judged = Vec::from_iter(inputs.iter().cloned().zip(letters).enumerate());
    judged.retain(|(_, (_, letters))| letters.has_held() && !letters.breaks_any());
    judged.sort_by_cached_key(|(_, (input, _))| generator.catalog.cost(input));
    let (mut pool, mut shrunk) = (Vec::<Call>::new(), Vec::new());
    for (at, call) in judged {
        let alike = pool.iter().filter(|(_, other)| *other == call.1).count();
        if alike == 0 && shrunk.len() < MOST_SHRUNK {
            let letters = &call.1;
            shrunk.push(shrink(generator, call.clone(), Shrinking::Everything, |generator, inputs| {
                let all = examiner.letters(worker, generator.catalog, inputs, None)?;
                Ok::<_, jvm::Error>(all.into_iter().map(|other| (other == *letters).then_some(other)).collect())
            })?);
        }
        if alike < if at < *novel { MOST_NOVEL } else { MOST_ALIKE } && !pool.contains(&call) {
            pool.push(call);
        }
    }
    pool.extend(shrunk);
    pool.sort_by_cached_key(|(input, _)| generator.catalog.cost(input));
    Ok(pool)
}

/// A simpler call with the same verdicts, which still meets the goals that it was chosen for.
fn shortened(
    generator: &mut Generator,
    examiner: &Examiner,
    runner: &mut Runner,
    call: Call,
    (quarry, goals): (&mut Quarry, &Goals),
) -> Result<Call, jvm::Error> {
    let (letters, mut tries) = (call.1.clone(), 0);
    shrink(generator, call, Shrinking::Everything, |generator, inputs| {
        tries += inputs.len();
        let inputs = if tries > MOST_TRIES_TO_SHRINK { &[] } else { inputs };
        let all = examiner.letters(runner.worker, generator.catalog, inputs, None)?;
        let alike = Vec::from_iter(inputs.iter().cloned().zip(all.clone()).filter(|(_, other)| *other == letters));
        let mut meets = quarry.meet(runner, generator.catalog, &alike, goals)?.into_iter();
        Ok(all.into_iter().map(|other| (other == letters && meets.next() == Some(true)).then_some(other)).collect())
    })
}

fn written(catalog: &Catalog, contract: &oracles::Contract, input: &Scenario) -> Sample {
    let (params, reserved) = export::param_names(contract);
    let (statements, receiver, call) = call_statements(catalog, input, &params, &reserved);
    let alone = |_| {
        let object = Scenario { member: None, args: input.args[..1].to_vec(), follow_ups: Vec::new() };
        witness_source(catalog, &object, View::RESULT, Style::Plain)
    };
    Sample {
        statements,
        receiver_witness: receiver.as_ref().map(alone),
        receiver,
        call,
        throws: false,
        oracles: Vec::new(),
    }
}
