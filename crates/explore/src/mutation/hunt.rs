//! Runs the inputs of one member under its mutants, and then varies those that came nearest to a kill.

use super::inputs::Groups;
use super::oracles::Oracles;
use super::record::Record;
use super::{Rules, UnitResult};
use crate::Member;
use crate::formulas::terms;
use crate::input::{Catalog, Generator, Scenario, Shrinking, shrink};
use crate::judge::{Claim, stopped_witness};
use crate::param_names::param_names;
use crate::recorded::Call;
use crate::run::Context;
use crate::search::{Budget, Runner, Scheduler};
use crate::search_plan::SearchPlan;
use java::Side;
use jvm::{Difference, Effect, Mutated, Observation, Target, Terms, Worker};
use model::{Fate, Report, Verdict};
use spec::Record as _;

/// Without `--calls`. Each call of the budget stands for so many steps under mutants, which makes about a second for a
/// member, and as much again to simplify the calls that show its survivors.
const DEFAULT_CALLS: u64 = 5_000;
const STEPS_PER_CALL: u64 = 12_000;
const CALLS_PER_VARIATION: u64 = 3;

/// Most mutants die on the first inputs, so the first batches are small.
const FIRST_BATCH: usize = 2;
const LARGEST_BATCH: usize = 64;

/// How many calls a mutant may infect among the gathered inputs, and again among their variations. It is more than
/// usual, since here a survivor is reported.
const PATIENCE: u32 = 300;
const INFECTIONS_TO_UNMASK: u32 = 3;
const MOST_LEADS: usize = 6;

/// In one batch: for a mutant that is costly since it does not end, and while simpler inputs are looked for.
const EFFECTS_OF_ENDLESS: usize = 4;
const EFFECTS_TO_SHRINK: usize = 8;

struct Hunt<'h, 'c, 'a> {
    generator: Generator<'c, 'a>,
    runner: Runner<'h>,
    random: fastrand::Rng,
    oracles: Oracles,
    scheduler: Scheduler,
    /// One for each of the scheduler's.
    mutants: Vec<MutantState>,
    is_exhaustive: bool,
    most_work: u64,
}

#[derive(Default)]
struct MutantState {
    /// Only while it is open whether the mutant is relevant.
    twin: Option<jvm::MutantId>,
    record: Record,
    infections: u32,
    is_endless: bool,
    nearness: Nearness,
    /// The latest inputs that came that near.
    leads: Vec<Scenario>,
    /// The simplest input of this hunt that shows its status, after its cost.
    shown: Option<(u64, Scenario, Symptom)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    #[default]
    Reached,
    Infected,
    Changed,
    /// It changed a call of which some oracle speaks.
    Examined,
}

enum Symptom {
    Differs(Difference),
    /// How the code ends, and how the mutant was stopped.
    Stops([Observation; 2]),
}

/// The member comes with its index in the report.
pub fn run(
    rules: &Rules,
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    (member, at): (&Member, usize),
    report: &Report,
    result: &mut UnitResult,
) -> Result<(), jvm::Error> {
    let Context { api, options, .. } = context;
    let search_plan = SearchPlan::of(catalog, member);
    let Some(method) = member.callable().method().filter(|_| !search_plan.ops.is_empty()) else { return Ok(()) };
    let further = member.reach.as_ref().map_or(&[][..], |reach| &reach.methods);
    let calls = options.calls.unwrap_or(DEFAULT_CALLS);
    let most_work = calls.max(DEFAULT_CALLS).saturating_mul(STEPS_PER_CALL).min(i64::MAX as u64);
    let mut scheduler = Scheduler::new(&api.new, member.callable(), further, most_work, |it| rules.wants(it));
    scheduler.seeks_differences = true;
    let mut mutants = Vec::new();
    for it in &mut scheduler.mutants {
        let needs_twin = rules.api.change().is_some_and(|change| !change.lies_in_change(&it.mutant));
        let twin = needs_twin.then(|| api.changes.twin(&api.old, &it.mutant)).flatten();
        let twin = twin.map(|(method, index)| scheduler.plan.id(Side::Old, &api.old.mutants(&method.owner), index));
        let record = result.records.take(&it.mutant.method.owner, it.index);
        // With no twin to compare it with, this member cannot show that it is relevant.
        it.patience = if needs_twin && twin.is_none() { 0 } else { PATIENCE };
        mutants.push(MutantState { twin: twin.filter(|_| !record.interacts), record, ..MutantState::default() });
    }

    let invariants = report.classes.iter().filter(|it| it.class == member.class).flat_map(|it| &it.oracles);
    let formulas = report.members[at].oracles.iter().chain(invariants).map(|oracle| oracle.expr.clone());
    let param_names = param_names(context.api, context.options, member, method);
    let live = terms::of_member(catalog, &search_plan.ops, &param_names, &formulas.collect::<Vec<_>>());
    let oracles = Oracles::of(catalog, live, report, at);
    let entry = &report.members[at];
    let warning = |formula| format!("`{formula}` of {}.{} could not be tried on mutants", entry.class, entry.name);
    result.warnings.extend(oracles.unreadable.iter().map(warning));

    worker.focus(search_plan.focus.clone());
    let has_input = !catalog.op(search_plan.ops[0]).params.is_empty();
    let generator = search_plan.generator(catalog, member, options.seed);
    let runner = Runner::new(worker, options.deadline);
    let is_exhaustive = rules.is_exhaustive;
    let random = fastrand::Rng::with_seed(options.seed);
    let mut hunt = Hunt { generator, runner, random, oracles, scheduler, mutants, is_exhaustive, most_work };
    if hunt.goes_on() {
        // A difference between the versions has to be found again, however long that took.
        let searched = if entry.verdict == Verdict::Changed { entry.calls } else { entry.calls.min(calls) };
        let budget = Budget { calls: searched, is_flexible: false, until: options.deadline };
        let groups = Groups::gather(&mut hunt.generator, &mut hunt.runner, &hunt.oracles, budget)?;
        hunt.try_in_turn(groups.in_turn())?;
        if has_input {
            hunt.try_variations(&groups, calls / CALLS_PER_VARIATION)?;
        }
        hunt.write_witnesses()?;
    }
    if options.deadline.is_some_and(|deadline| std::time::Instant::now() >= deadline) {
        result.cut_short.push(at);
    }
    for (it, state) in hunt.scheduler.mutants.iter().zip(hunt.mutants) {
        result.records.add(&it.mutant.method.owner, it.index, state.record);
    }
    Ok(())
}

impl Hunt<'_, '_, '_> {
    fn open(&self) -> Vec<usize> {
        let is_open = |it: &MutantState| self.is_exhaustive || !it.record.status.is_caught() || it.twin.is_some();
        self.scheduler.open().filter(|&at| is_open(&self.mutants[at])).collect()
    }

    fn goes_on(&self) -> bool {
        !self.scheduler.is_spent(&self.runner) && !self.open().is_empty()
    }

    fn try_in_turn(&mut self, mut inputs: Vec<Scenario>) -> Result<(), jvm::Error> {
        let hopeful = self.open();
        // The variations need their share of the work, however slow the member is.
        self.scheduler.work_left /= 2;
        let mut size = FIRST_BATCH;
        while !inputs.is_empty() && self.goes_on() {
            self.try_batch(inputs.drain(..size.min(inputs.len())).collect())?;
            size = (2 * size).min(LARGEST_BATCH);
        }
        self.scheduler.work_left += self.most_work / 2;
        hopeful.into_iter().for_each(|at| self.scheduler.mutants[at].patience = PATIENCE);
        Ok(())
    }

    fn try_variations(&mut self, groups: &Groups, count: u64) -> Result<(), jvm::Error> {
        for _ in 0..count.div_ceil(LARGEST_BATCH as u64) {
            if !self.goes_on() {
                break;
            }
            let mut with_leads = self.open();
            with_leads.retain(|&at| !self.mutants[at].leads.is_empty());
            let mut inputs = Vec::new();
            for nth in 0..LARGEST_BATCH {
                let random = &mut self.random;
                let parent = match random.choice(&with_leads).filter(|_| nth % 3 != 0) {
                    Some(&at) => random.choice(&self.mutants[at].leads),
                    None => groups.pick(random),
                };
                let Some(parent) = parent else { return Ok(()) };
                let mut input = self.generator.mutate(parent, &[]);
                // State that no getter shows may show through other members.
                if nth % 4 == 0 {
                    self.generator.follow_up(&mut input, u32::MAX);
                }
                inputs.push(input);
            }
            self.try_batch(inputs)?;
        }
        Ok(())
    }

    fn try_batch(&mut self, mut inputs: Vec<Scenario>) -> Result<(), jvm::Error> {
        for input in &mut inputs {
            input.follow_ups.splice(..0, self.oracles.follow_ups());
            input.follow_ups.truncate(usize::from(u8::MAX / 2));
        }
        let target = |at: usize| {
            let it = &self.mutants[at];
            let (_, target) = self.scheduler.target(at, if it.is_endless { EFFECTS_OF_ENDLESS } else { inputs.len() });
            let (may_be_slow, may_be_masked) = (!it.is_endless, it.infections < INFECTIONS_TO_UNMASK);
            (at, Target { twin: it.twin, may_be_slow, may_be_masked, ..target })
        };
        let targets = Vec::from_iter(self.open().into_iter().map(target));
        let results =
            self.scheduler.run(&mut self.runner, self.generator.catalog, &inputs, &self.oracles.terms, targets)?;
        for (input, Mutated { effects, original, .. }) in inputs.iter().zip(results) {
            let original = original.and_then(|recording| self.oracles.call(&recording));
            let cost = self.generator.catalog.cost(input);
            for (at, effect) in effects {
                self.mutants[at].note(&self.oracles, (cost, input), original.as_ref(), effect);
            }
        }
        Ok(())
    }

    fn write_witnesses(&mut self) -> Result<(), jvm::Error> {
        self.scheduler.work_left = self.most_work;
        for at in 0..self.mutants.len() {
            let Some((_, input, symptom)) = self.mutants[at].shown.take() else { continue };
            let record = &self.mutants[at].record;
            let witness = match symptom {
                _ if record.witness.is_some() => continue,
                Symptom::Stops(observations) => stopped_witness(self.generator.catalog, &input, &observations),
                Symptom::Differs(difference) => {
                    let start = (input, difference);
                    let (input, difference) =
                        if record.status == Fate::Survived { self.shrunk(at, start)? } else { start };
                    Claim::showing(self.generator.catalog, &input, &difference).unreplayed()
                }
            };
            self.mutants[at].record.witness = Some(witness);
        }
        Ok(())
    }

    fn shrunk(&mut self, at: usize, start: (Scenario, Difference)) -> Result<(Scenario, Difference), jvm::Error> {
        let Hunt { generator, runner, scheduler, .. } = self;
        let target = scheduler.target(at, EFFECTS_TO_SHRINK);
        let difference = |mut mutated: Mutated| {
            if let (_, Effect::Changed { difference, .. }) = mutated.effects.pop()? { difference } else { None }
        };
        shrink(generator, start, Shrinking::Everything, |generator, inputs| {
            let results = scheduler.run(runner, generator.catalog, inputs, &Terms::default(), [target])?;
            Ok(results.into_iter().map(difference).collect())
        })
    }
}

impl MutantState {
    fn note(&mut self, oracles: &Oracles, (cost, input): (u64, &Scenario), original: Option<&Call>, effect: Effect) {
        let broken = |mutated| original.map_or_else(Vec::new, |original| oracles.broken(original, mutated));
        let mutated;
        let (nearness, breaches, symptom, differs_from_twin) = match effect {
            Effect::Reached => (Nearness::Reached, Vec::new(), None, false),
            Effect::Infected => (Nearness::Infected, Vec::new(), None, false),
            Effect::Stopped { stop, differs_from_twin } => {
                self.is_endless = true;
                let thrown = original.and_then(|call| call.thrown().first());
                let ending = thrown.map_or(Observation::Unprintable, |class| Observation::Throws(class.to_string()));
                let symptom = Symptom::Stops([ending, Observation::Stopped(stop)]);
                (Nearness::Changed, broken(None), Some(symptom), differs_from_twin)
            }
            Effect::Changed { recording, difference, differs_from_twin } => {
                mutated = recording.and_then(|recording| oracles.call(&recording));
                let is_examined = original.is_some_and(|call| oracles.speaking(call).contains(&true));
                let nearness = if is_examined { Nearness::Examined } else { Nearness::Changed };
                let breaches = if mutated.is_some() { broken(mutated.as_ref()) } else { Vec::new() };
                (nearness, breaches, difference.map(Symptom::Differs), differs_from_twin)
            }
        };
        self.infections += u32::from(nearness >= Nearness::Infected);
        self.follow(nearness, input);
        if differs_from_twin && symptom.is_some() {
            (self.record.interacts, self.twin) = (true, None);
        }
        let status = match symptom {
            Some(Symptom::Stops(_)) => Fate::Stopped,
            _ if !breaches.is_empty() => Fate::Killed,
            Some(Symptom::Differs(_)) => Fate::Survived,
            None => Fate::Alike,
        };
        breaches.into_iter().for_each(|(oracle, breach)| self.record.note(oracle, breach));
        if status > self.record.status {
            (self.record.status, self.record.witness, self.shown) = (status, None, None);
        }
        if status == self.record.status && self.shown.as_ref().is_none_or(|(least, ..)| cost < *least) {
            self.shown = symptom.map(|symptom| (cost, input.clone(), symptom)).or(self.shown.take());
        }
    }

    fn follow(&mut self, nearness: Nearness, input: &Scenario) {
        if nearness > self.nearness {
            self.nearness = nearness;
            self.leads.clear();
        }
        if nearness == self.nearness {
            if self.leads.len() == MOST_LEADS {
                self.leads.remove(1);
            }
            self.leads.push(input.bare());
        }
    }
}
