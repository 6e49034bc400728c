//! Chooses the few, short calls that an exported test class makes: those that reach each oracle and kill mutants.

use super::harness::{self, Letters, Verdict};
use super::hunt::{Searched, searched};
use super::{Task, in_unit, tasks, units};
use crate::Api;
use crate::input::{Catalog, Input, Shrinking, Style, View, call_statements, shrink, witness_source};
use crate::run::{Context, Explored, Options, Workers};
use crate::search::Bench;
use export::{Sample, Sampled};
use jvm::Worker;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Of the calls with one set of verdicts, the shortest are tried on mutants.
const MOST_ALIKE: usize = 40;
const MOST_SHRUNK: usize = 12;
const RUNS_FOR_A_MUTANT: usize = 8;

/// Beyond this many, a call is added only for an oracle that no other reaches.
const MOST_FOR_MUTANTS: usize = 6;

/// What a call may be chosen for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Oracle(usize),
    Mutant(usize),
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
    let sampled = |(task, (samples, has_costly_inputs)): (&Task<'t>, _)| Sampled {
        topic: task.topic,
        samples,
        has_costly_inputs,
    };
    Ok(tasks.iter().zip(chosen.into_iter().flatten()).map(sampled).collect())
}

/// With whether some inputs were too costly.
fn choose(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    task: &Task,
) -> Result<(Vec<Sample>, bool), jvm::Error> {
    let Some(mut search) = searched(context, catalog, worker, task)? else { return Ok(Default::default()) };
    let pool = candidates(&mut search, worker)?;
    let Searched { generator, examiner, has_costly_inputs, .. } = search;
    let held = |letters: &Letters| -> Vec<_> {
        (0..task.clauses.len()).filter(|&at| letters.of(at) == Verdict::Held).collect()
    };
    let mut goals: Vec<BTreeSet<_>> =
        pool.iter().map(|(_, it)| held(it).into_iter().map(Goal::Oracle).collect()).collect();

    let inputs: Vec<_> = pool.iter().map(|(input, _)| input.clone()).collect();
    let mut bench = Bench::new(worker, context.options.deadline);
    bench.step_limit = examiner.step_limit;
    let mutants =
        bench.mutant_runs(generator.catalog, java::Side::New, &inputs, &examiner.terms(None), RUNS_FOR_A_MUTANT)?;
    for (mutant, runs) in mutants.into_iter().enumerate() {
        for (input, recording) in runs {
            let letters = Letters::read(recording);
            if letters.breaks_any() || letters.has_thrown() != pool[input].1.has_thrown() {
                goals[input].insert(Goal::Mutant(mutant));
            }
        }
    }
    let sample = |at: usize| {
        let (input, letters) = &pool[at];
        let oracles = held(letters).into_iter().map(|clause| task.clauses[clause].0).collect();
        Some(Sample {
            oracles,
            throws: letters.has_thrown(),
            ..written(generator.catalog, task.contract.as_ref()?, input)
        })
    };
    Ok((cover(goals).into_iter().filter_map(sample).collect(), has_costly_inputs))
}

/// Calls on which some oracle held and none failed, the shortest first.
fn candidates(search: &mut Searched, worker: &mut Worker) -> Result<Vec<(Input, Letters)>, jvm::Error> {
    let Searched { generator, examiner, inputs, .. } = search;
    inputs.sort_by_cached_key(|input| generator.catalog.cost(input));
    inputs.dedup();
    let judged = inputs.iter().cloned().zip(examiner.letters(worker, generator.catalog, inputs, None)?);
    let (mut pool, mut shrunk) = (Vec::<(Input, Letters)>::new(), Vec::new());
    for (input, letters) in judged.filter(|(_, letters)| letters.has_held() && !letters.breaks_any()) {
        let alike = pool.iter().filter(|(_, other)| *other == letters).count();
        if alike == 0 && shrunk.len() < MOST_SHRUNK {
            shrunk.push(shrink(
                generator,
                (input.clone(), letters.clone()),
                Shrinking::Everything,
                |generator, inputs| {
                    let all = examiner.letters(worker, generator.catalog, inputs, None)?;
                    Ok::<_, jvm::Error>(all.into_iter().map(|other| (other == letters).then_some(other)).collect())
                },
            )?);
        }
        pool.extend((alike < MOST_ALIKE).then_some((input, letters)));
    }
    pool.extend(shrunk);
    pool.sort_by_cached_key(|(input, _)| generator.catalog.cost(input));
    Ok(pool)
}

/// Each oracle gets the first call that reaches it. Then come those that kill the most of the remaining mutants.
fn cover(mut goals: Vec<BTreeSet<Goal>>) -> Vec<usize> {
    let mut chosen = Vec::new();
    loop {
        let for_oracle = goals.iter().position(|goals| matches!(goals.first(), Some(Goal::Oracle(_))));
        let for_mutants =
            || (0..goals.len()).rev().max_by_key(|&at| goals[at].len()).filter(|&at| !goals[at].is_empty());
        let Some(next) = for_oracle.or_else(|| for_mutants().filter(|_| chosen.len() < MOST_FOR_MUTANTS)) else {
            return chosen;
        };
        let reached = goals[next].clone();
        goals.iter_mut().for_each(|goals| goals.retain(|goal| !reached.contains(goal)));
        chosen.push(next);
    }
}

fn written(catalog: &Catalog, contract: &oracles::Contract, input: &Input) -> Sample {
    let (params, reserved) = export::param_names(contract);
    let (statements, receiver, call) = call_statements(catalog, input, &params, &reserved);
    let alone = |_| {
        let object = Input { member: None, args: input.args[..1].to_vec(), follow_ups: Vec::new() };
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
