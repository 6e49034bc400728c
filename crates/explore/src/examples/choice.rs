//! Takes the calls that kill the most mutants for their length, and simplifies them.

use super::views::{Mask, Seen, Views};
use super::{BATCH, MOST_WORK, Mutants, Subject, pool};
use crate::appeal;
use crate::input::{Catalog, Generator, Scenario, Shrinking, shrink};
use crate::run::Context;
use crate::scripting::script;
use crate::search::{Runner, Scheduler};
use java::MethodRef;
use jvm::{Effect, Recording, Worker};
use model::Kind;
use spec::Literal;
use std::collections::{BTreeMap, BTreeSet};

/// For one member.
const MOST_EXAMPLES: usize = 8;

/// The simplest calls miss most bugs that are no mutant, so a member that no formula describes gets some varied ones.
const VARIED: usize = 2;

const ROUNDS_OF_VARIATIONS: usize = 3;
const VARIATIONS: usize = 96;
const MOST_TRIES_TO_SHRINK: usize = 400;

/// The cost at which a call is worth half as much as one that is free to read.
const HALVING_COST: f64 = 400.0;

/// One call, and what the mutants made of it.
struct Trial {
    input: Scenario,
    cost: u64,
    seen: Seen,
    kills: BTreeMap<usize, Mask>,
}

struct Chooser<'h, 'c, 'a> {
    generator: Generator<'c, 'a>,
    runner: Runner<'h>,
    scheduler: Scheduler,
    views: Views<'a>,
    /// For each mutant, the inputs that came nearest to it, and how near.
    leads: BTreeMap<usize, (u8, Vec<Scenario>)>,
}

#[derive(Clone, Copy)]
pub enum Round<'r> {
    /// For the mutants that the member runs, except in the other `members`. It is also given those `texts`.
    Own { members: &'r [MethodRef], texts: &'r [Literal] },
    /// For the mutants of the methods that build its objects.
    Later { writers: &'r [MethodRef] },
}

/// Gives the subject examples for the mutants of that round, unless they are `dead`.
pub(super) fn extend(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    subject: &mut Subject,
    round: Round,
    dead: &mut Mutants,
) -> Result<(), jvm::Error> {
    let accepted = subject.entry.oracles.iter().filter(|it| it.kind == Kind::Example).count();
    let own = subject.contract.method.as_deref().map(MethodRef::from);
    let (further, others, texts, varied) = match round {
        Round::Own { members, texts } => {
            (&[][..], members, texts, if subject.is_described { 0 } else { VARIED.saturating_sub(accepted) })
        }
        Round::Later { writers } => (writers, &[][..], &[][..], 0),
    };
    let mut scheduler = subject.scheduler(&context.api.new, further, dead);
    scheduler.mutants.retain(|it| match round {
        Round::Own { .. } => Some(&it.mutant.method) == own.as_ref() || !others.contains(&it.mutant.method),
        Round::Later { .. } => further.contains(&it.mutant.method),
    });
    let room = MOST_EXAMPLES.saturating_sub(accepted + subject.chosen.len());
    if room == 0 || scheduler.mutants.is_empty() && varied == 0 {
        return Ok(());
    }
    let views = Views::of(catalog, subject);
    let (generator, runner) = subject.tools(context, catalog, worker);
    let mut chooser = Chooser { generator, runner, scheduler, views, leads: BTreeMap::new() };
    let parsed = pool::readable(chooser.generator.catalog, pool::with_texts(&subject.pool, texts), &subject.pool);
    let inputs = [parsed, subject.pool.clone()].concat();
    let mut trials = chooser.explore(&inputs)?;

    let mut open = BTreeSet::from_iter(0..chooser.scheduler.mutants.len());
    let mut chosen = Vec::new();
    let mut varied = chooser.most_appealing(&inputs, varied)?.into_iter();
    while chosen.len() < room {
        let best = match varied.next() {
            Some(best) => best,
            None => match take_best(&mut trials, &open) {
                Some(best) => chooser.simplified(best, &open)?,
                None => break,
            },
        };
        let masks = Vec::from_iter(best.kills.iter().filter(|(at, _)| open.contains(at)).map(|(_, mask)| *mask));
        let (ending, stated) = chooser.views.ending(&best.seen, &masks);
        open.retain(|at| best.kills.get(at).is_none_or(|mask| mask & stated == 0));
        chosen.push((best, ending));
    }
    let killed = BTreeSet::from_iter((0..chooser.scheduler.mutants.len()).filter(|at| !open.contains(at)));
    let catalog = &*chooser.generator.catalog;
    subject
        .chosen
        .extend(chosen.iter().filter_map(|(it, ending)| script(catalog, &subject.contract, &it.input, ending)));
    let mutants = killed.into_iter().map(|at| &chooser.scheduler.mutants[at]);
    dead.extend(mutants.map(|it| (it.mutant.method.owner.clone(), it.index)));
    Ok(())
}

fn take_best(trials: &mut Vec<Trial>, open: &BTreeSet<usize>) -> Option<Trial> {
    let worth = |trial: &Trial| {
        trial.kills.keys().filter(|at| open.contains(at)).count() as f64 / (1.0 + trial.cost as f64 / HALVING_COST)
    };
    let worths = trials.iter().map(worth).enumerate().filter(|(_, worth)| *worth > 0.0);
    worths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| trials.swap_remove(at))
}

impl Chooser<'_, '_, '_> {
    /// Tries the inputs, and then variations of those that came near a mutant which none of them kills.
    fn explore(&mut self, inputs: &[Scenario]) -> Result<Vec<Trial>, jvm::Error> {
        let mut trials = Vec::new();
        for batch in inputs.chunks(BATCH) {
            let open = Vec::from_iter(self.scheduler.open());
            trials.extend(self.run(batch, &open)?.into_iter().flatten());
        }
        self.scheduler.work_left = MOST_WORK;
        for _ in 0..ROUNDS_OF_VARIATIONS {
            self.leads.retain(|at, _| trials.iter().all(|trial| !trial.kills.contains_key(at)));
            let parents = Vec::from_iter(self.leads.values().flat_map(|(_, inputs)| inputs));
            let varied = parents.iter().cycle().take(VARIATIONS).map(|it| self.generator.mutate(it, &[])).collect();
            let (varied, alive) =
                (pool::readable(self.generator.catalog, varied, &[]), Vec::from_iter(self.leads.keys().copied()));
            trials.extend(self.run(&varied, &alive)?.into_iter().flatten());
        }
        Ok(trials)
    }

    /// One for each input, if it kills any of those mutants.
    fn run(&mut self, inputs: &[Scenario], mutants: &[usize]) -> Result<Vec<Option<Trial>>, jvm::Error> {
        let Chooser { generator, runner, scheduler, views, leads } = self;
        let targets = Vec::from_iter(mutants.iter().map(|&at| scheduler.target(at, inputs.len())));
        let results = scheduler.run(runner, generator.catalog, inputs, &views.terms, targets)?;
        let trial = |(input, mutated): (&Scenario, jvm::Mutated)| {
            let (seen, mut kills) = (mutated.original.and_then(|it| views.seen(&it)), BTreeMap::new());
            for (at, effect) in mutated.effects {
                let (nearness, mask) = match (effect, &seen) {
                    (Effect::Reached, _) => (0, 0),
                    (Effect::Stopped { .. }, Some(_)) => (2, Mask::MAX),
                    (Effect::Changed { recording: Some(it), .. }, Some(seen)) => (2, views.telling(seen, &it)),
                    _ => (1, 0),
                };
                kills.extend((mask != 0).then_some((at, mask)));
                follow(leads.entry(at).or_default(), nearness, input);
            }
            let (seen, cost) = (seen.filter(|_| !kills.is_empty())?, generator.catalog.cost(input));
            Some(Trial { input: input.clone(), cost, seen, kills })
        };
        Ok(inputs.iter().zip(results).map(trial).collect())
    }

    /// That many calls which return, with different values.
    fn most_appealing(&mut self, inputs: &[Scenario], count: usize) -> Result<Vec<Trial>, jvm::Error> {
        let Chooser { generator, runner, views, .. } = self;
        let (catalog, inputs) = (&*generator.catalog, if count == 0 { &[] } else { inputs });
        let recordings =
            runner.worker.record(catalog.symbols(), &catalog.encode(inputs), &views.terms, runner.step_limit, false)?;
        let rated = |(input, both): (&Scenario, Option<jvm::ByVersion<Recording>>)| {
            let recording = both?.new;
            let seen = views.seen(&recording)?;
            let appeal = appeal::of(catalog, input, &views.shown(&seen, &recording)?);
            Some((appeal, Trial { input: input.clone(), cost: catalog.cost(input), seen, kills: BTreeMap::new() }))
        };
        let mut rated = Vec::from_iter(inputs.iter().zip(recordings).filter_map(rated));
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = Vec::<Trial>::new();
        for (_, trial) in rated {
            if best.len() < count && best.iter().all(|other| !other.seen.has_same_effect(&trial.seen)) {
                self.scheduler.work_left = MOST_WORK;
                let mutants = Vec::from_iter(0..self.scheduler.mutants.len());
                best.push(self.run(std::slice::from_ref(&trial.input), &mutants)?.remove(0).unwrap_or(trial));
            }
        }
        Ok(best)
    }

    /// A simpler call that kills the same of the `open` mutants.
    fn simplified(&mut self, trial: Trial, open: &BTreeSet<usize>) -> Result<Trial, jvm::Error> {
        let wanted = Vec::from_iter(trial.kills.keys().copied().filter(|at| open.contains(at)));
        let Chooser { generator, runner, scheduler, views, .. } = self;
        scheduler.work_left = MOST_WORK;
        let mut tries = 0;
        let (input, ()) = shrink(generator, (trial.input.clone(), ()), Shrinking::Everything, |generator, inputs| {
            tries += inputs.len();
            let inputs = if tries > MOST_TRIES_TO_SHRINK { &[] } else { inputs };
            let targets = Vec::from_iter(wanted.iter().map(|&at| scheduler.target(at, inputs.len())));
            let results = scheduler.run(runner, generator.catalog, inputs, &views.terms, targets)?;
            let kills_all = |(input, mutated): (&Scenario, jvm::Mutated)| {
                let seen = views.seen(mutated.original.as_ref()?)?;
                let kills = mutated.effects.iter().filter(|(_, effect)| match effect {
                    Effect::Changed { recording: Some(it), .. } => views.telling(&seen, it) != 0,
                    effect => matches!(effect, Effect::Stopped { .. }),
                });
                (kills.count() == wanted.len() && pool::is_readable(generator.catalog, input)).then_some(())
            };
            Ok::<_, jvm::Error>(inputs.iter().zip(results).map(kills_all).collect())
        })?;
        scheduler.work_left = MOST_WORK;
        Ok(self.run(&[input], &Vec::from_iter(open.iter().copied()))?.remove(0).unwrap_or(trial))
    }
}

fn follow((nearest, inputs): &mut (u8, Vec<Scenario>), nearness: u8, input: &Scenario) {
    const MOST_LEADS: usize = 4;
    if nearness > *nearest {
        (*nearest, *inputs) = (nearness, Vec::new());
    }
    if nearness == *nearest {
        inputs.truncate(MOST_LEADS - 1);
        inputs.push(input.clone());
    }
}
