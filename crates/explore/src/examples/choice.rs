//! Takes the calls that kill the most mutants for their length, and simplifies them.

use super::views::{Mask, Seen, Sighting, Views};
use super::{BATCH, MOST_WORK, Mutants, Subject, history, pool};
use crate::appeal;
use crate::input::{Catalog, Generator, Scenario};
use crate::run::Context;
use crate::scripting::script;
use crate::search::{Runner, Scheduler};
use crate::shortening::shortened;
use java::MethodRef;
use jvm::{Effect, Worker};
use model::Kind;
use spec::Literal;
use std::collections::{BTreeMap, BTreeSet};

/// For one member. One that runs much code gets a further example for so many living mutants, up to twice as many.
const MOST_EXAMPLES: usize = 8;
const MUTANTS_FOR_ONE_MORE: usize = 12;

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
    trier: Trier<'h, 'a>,
}

struct Trier<'h, 'a> {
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
    let most = MOST_EXAMPLES + (scheduler.mutants.len() / MUTANTS_FOR_ONE_MORE).min(MOST_EXAMPLES);
    let room = most.saturating_sub(accepted + subject.chosen.len());
    let needs_history = matches!(round, Round::Later { .. }) && subject.has_hidden_state && accepted == 0;
    if room == 0 || scheduler.mutants.is_empty() && varied == 0 && !needs_history {
        return Ok(());
    }
    let (generator, mut runner) = subject.tools(context, catalog, worker);
    let views = Views::of(generator.catalog, &mut runner, subject)?;
    let mut chooser = Chooser { generator, trier: Trier { runner, scheduler, views, leads: BTreeMap::new() } };
    let parsed = pool::readable(chooser.generator.catalog, pool::with_texts(&subject.pool, texts), &subject.pool);
    let inputs = [parsed, subject.pool.clone()].concat();
    let mut trials = chooser.explore(&inputs)?;

    let mut open = BTreeSet::from_iter(0..chooser.trier.scheduler.mutants.len());
    let mut chosen = Vec::new();
    let mut varied = chooser.most_appealing(&inputs, varied)?;
    if needs_history {
        let Chooser { generator, trier: Trier { runner, views, .. } } = &mut chooser;
        let history = Vec::from_iter(history::find(generator, runner, views, &inputs)?);
        varied.extend(chooser.most_appealing(&history, 1)?);
    }
    let mut varied = varied.into_iter();
    while chosen.len() < room {
        let best = match varied.next() {
            Some(best) => best,
            None => match take_best(&mut trials, &open) {
                Some(best) => chooser.simplified(best, &open)?,
                None => break,
            },
        };
        let masks = Vec::from_iter(best.kills.iter().filter(|(at, _)| open.contains(at)).map(|(_, mask)| *mask));
        let (ending, stated) = chooser.trier.views.ending(&best.seen, &masks);
        open.retain(|at| best.kills.get(at).is_none_or(|mask| mask & stated == 0));
        chosen.push((best, ending));
    }
    let killed = BTreeSet::from_iter((0..chooser.trier.scheduler.mutants.len()).filter(|at| !open.contains(at)));
    let catalog = &*chooser.generator.catalog;
    subject
        .chosen
        .extend(chosen.iter().filter_map(|(it, ending)| script(catalog, &subject.contract, &it.input, ending)));
    let mutants = killed.into_iter().map(|at| &chooser.trier.scheduler.mutants[at]);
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
            let open = Vec::from_iter(self.trier.scheduler.open());
            trials.extend(self.run(batch, &open)?.into_iter().flatten());
        }
        self.trier.scheduler.work_left = MOST_WORK;
        for _ in 0..ROUNDS_OF_VARIATIONS {
            self.trier.leads.retain(|at, _| trials.iter().all(|trial| !trial.kills.contains_key(at)));
            let parents = Vec::from_iter(self.trier.leads.values().flat_map(|(_, inputs)| inputs));
            let varied = parents.iter().cycle().take(VARIATIONS).map(|it| self.generator.mutate(it, &[])).collect();
            let (varied, alive) =
                (pool::readable(self.generator.catalog, varied, &[]), Vec::from_iter(self.trier.leads.keys().copied()));
            trials.extend(self.run(&varied, &alive)?.into_iter().flatten());
        }
        Ok(trials)
    }

    /// One for each input, if it kills any of those mutants.
    fn run(&mut self, inputs: &[Scenario], mutants: &[usize]) -> Result<Vec<Option<Trial>>, jvm::Error> {
        self.trier.run(self.generator.catalog, inputs, mutants)
    }

    /// That many calls which show something, with different values.
    fn most_appealing(&mut self, inputs: &[Scenario], count: usize) -> Result<Vec<Trial>, jvm::Error> {
        let (catalog, inputs) = (&*self.generator.catalog, if count == 0 { &[] } else { inputs });
        let rated = |(input, sighting): (&Scenario, Option<Sighting>)| {
            let Sighting { seen, shown } = sighting.filter(|it| !it.shown.is_empty())?;
            let trial = Trial { input: input.clone(), cost: catalog.cost(input), seen, kills: BTreeMap::new() };
            Some((appeal::of(catalog, input, &shown), trial))
        };
        let sightings = self.trier.views.sightings(catalog, &mut self.trier.runner, inputs)?;
        let mut rated = Vec::from_iter(inputs.iter().zip(sightings).filter_map(rated));
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = Vec::<Trial>::new();
        for (_, trial) in rated {
            if best.len() < count && best.iter().all(|other| !other.seen.has_same_effect(&trial.seen)) {
                self.trier.scheduler.work_left = MOST_WORK;
                let mutants = Vec::from_iter(0..self.trier.scheduler.mutants.len());
                best.push(self.run(std::slice::from_ref(&trial.input), &mutants)?.remove(0).unwrap_or(trial));
            }
        }
        Ok(best)
    }

    /// A simpler call that kills the same of the `open` mutants.
    fn simplified(&mut self, trial: Trial, open: &BTreeSet<usize>) -> Result<Trial, jvm::Error> {
        let wanted = Vec::from_iter(trial.kills.keys().copied().filter(|at| open.contains(at)));
        let Chooser { generator, trier } = self;
        trier.scheduler.work_left = MOST_WORK;
        let (input, ()) =
            shortened(generator, (trial.input.clone(), ()), MOST_TRIES_TO_SHRINK, |generator, inputs| {
                let kills_all =
                    |it: &Trial| it.kills.len() == wanted.len() && pool::is_readable(generator.catalog, &it.input);
                let trials = trier.run(generator.catalog, inputs, &wanted)?;
                Ok(trials.into_iter().map(|it| it.filter(kills_all).map(drop)).collect())
            })?;
        trier.scheduler.work_left = MOST_WORK;
        Ok(self.run(&[input], &Vec::from_iter(open.iter().copied()))?.remove(0).unwrap_or(trial))
    }
}

impl Trier<'_, '_> {
    /// One for each input, if it kills any of those mutants.
    fn run(
        &mut self,
        catalog: &Catalog,
        inputs: &[Scenario],
        mutants: &[usize],
    ) -> Result<Vec<Option<Trial>>, jvm::Error> {
        let Trier { runner, scheduler, views, leads } = self;
        if mutants.is_empty() || scheduler.is_spent(runner) {
            return Ok(inputs.iter().map(|_| None).collect());
        }
        let sightings = views.sightings(catalog, runner, inputs)?;
        // A call that no example could state must not use up the patience with a mutant.
        let fit = Vec::from_iter(
            inputs.iter().zip(&sightings).filter(|(_, it)| it.is_some()).map(|(input, _)| input.clone()),
        );
        let targets = Vec::from_iter(mutants.iter().map(|&at| scheduler.target(at, fit.len())));
        let mut results = scheduler.run(runner, catalog, &fit, &views.terms, targets)?.into_iter();
        let trial = |(input, sighting): (&Scenario, Option<Sighting>)| {
            let (seen, mut kills) = (sighting?.seen, BTreeMap::new());
            for (at, effect) in results.next()?.effects {
                let (nearness, mask) = match effect {
                    Effect::Reached => (0, 0),
                    Effect::Stopped { .. } => (2, Mask::MAX),
                    Effect::Changed { recording: Some(it), .. } => (2, views.telling(&seen, &it)),
                    _ => (1, 0),
                };
                kills.extend((mask != 0).then_some((at, mask)));
                follow(leads.entry(at).or_default(), nearness, input);
            }
            (!kills.is_empty()).then(|| Trial { input: input.clone(), cost: catalog.cost(input), seen, kills })
        };
        Ok(inputs.iter().zip(sightings).map(trial).collect())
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
