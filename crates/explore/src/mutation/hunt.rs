//! Runs the inputs of one member under its mutants, and then varies those that came nearest to a kill.

use super::inputs::Groups;
use super::oracles::{Call, Oracles};
use super::record::Record;
use super::{Haul, Rules};
use crate::Member;
use crate::formulas::terms;
use crate::input::{Catalog, Generator, Scenario, Shrinking, shrink};
use crate::judge::{Claim, stopped_witness};
use crate::param_names::param_names;
use crate::run::Context;
use crate::search::{Budget, Entry, ReachedMutants, Runner};
use crate::search_plan::SearchPlan;
use java::Side;
use jvm::{Difference, Effect, Mutated, Mutation, Observation, Plan, Target, Worker};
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

/// How many fruitless runs a mutant gets on the gathered inputs, and again on their variations.
const PATIENCE: u32 = 300;
const WEIGHT_OF_STOP: u32 = 30;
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
    plan: Plan,
    quarry: Vec<Quarry>,
    is_exhaustive: bool,
    most_work: u64,
    work_left: u64,
}

struct Quarry {
    entry: Entry,
    /// Only while it is open whether the mutant is relevant.
    twin: Option<jvm::MutantId>,
    record: Record,
    patience: u32,
    infections: u32,
    is_endless: bool,
    nearness: Nearness,
    /// The latest inputs that came that near.
    leads: Vec<Scenario>,
    /// The simplest input of this hunt that shows its status, after its cost.
    shown: Option<(u64, Scenario, Symptom)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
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
    haul: &mut Haul,
) -> Result<(), jvm::Error> {
    let Context { api, options, .. } = context;
    let search_plan = SearchPlan::of(catalog, member);
    let Some(method) = member.callable().method().filter(|_| !search_plan.ops.is_empty()) else { return Ok(()) };
    let further = member.reach.as_ref().map_or(&[][..], |reach| &reach.methods);
    let ReachedMutants { mut plan, entries } =
        ReachedMutants::of(&api.new, member.callable(), further, |it| rules.wants(it));
    let mut quarry = Vec::new();
    for entry in entries {
        let needs_twin = !rules.api.is_single && !rules.lies_in_change(&entry.mutant);
        let twin = needs_twin.then(|| api.changes.twin(&api.old, &entry.mutant)).flatten();
        let twin = twin.map(|(method, index)| plan.id(Side::Old, &api.old.mutants(&method.owner), index));
        let record = haul.records.take(&entry.mutant.method.owner, entry.index);
        // With no twin to compare it with, this member cannot show that it is relevant.
        let patience = if needs_twin && twin.is_none() { 0 } else { PATIENCE };
        let twin = twin.filter(|_| !record.interacts);
        quarry.push(Quarry {
            entry,
            twin,
            record,
            patience,
            infections: 0,
            is_endless: false,
            nearness: Nearness::Reached,
            leads: Vec::new(),
            shown: None,
        });
    }

    let invariants = report.classes.iter().filter(|it| it.class == member.class).flat_map(|it| &it.oracles);
    let formulas = report.members[at].oracles.iter().chain(invariants).map(|oracle| oracle.expr.clone());
    let param_names = param_names(context.api, context.options, member, method);
    let live = terms::of_member(catalog, &search_plan.ops, &param_names, &formulas.collect::<Vec<_>>());
    let oracles = Oracles::of(catalog, live, report, at);
    let entry = &report.members[at];
    let warning = |formula| format!("`{formula}` of {}.{} could not be tried on mutants", entry.class, entry.name);
    haul.warnings.extend(oracles.unreadable.iter().map(warning));

    worker.focus(search_plan.focus.clone());
    let has_input = !catalog.op(search_plan.ops[0]).params.is_empty();
    let generator = search_plan.generator(catalog, member, options.seed);
    let runner = Runner::new(worker, options.deadline);
    let is_exhaustive = rules.is_exhaustive;
    let random = fastrand::Rng::with_seed(options.seed);
    let calls = options.calls.unwrap_or(DEFAULT_CALLS);
    let most_work = calls.max(DEFAULT_CALLS).saturating_mul(STEPS_PER_CALL).min(i64::MAX as u64);
    let mut hunt =
        Hunt { generator, runner, random, oracles, plan, quarry, is_exhaustive, most_work, work_left: most_work };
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
        haul.cut_short.push(at);
    }
    for Quarry { entry, record, .. } in hunt.quarry {
        haul.records.add(&entry.mutant.method.owner, entry.index, record);
    }
    Ok(())
}

impl Hunt<'_, '_, '_> {
    fn open(&self) -> Vec<usize> {
        let is_open = |it: &Quarry| self.is_exhaustive || !it.record.status.is_caught() || it.twin.is_some();
        (0..self.quarry.len()).filter(|&at| self.quarry[at].patience > 0 && is_open(&self.quarry[at])).collect()
    }

    fn goes_on(&self) -> bool {
        self.work_left > 0 && !self.runner.is_out_of_time() && !self.open().is_empty()
    }

    fn try_in_turn(&mut self, mut inputs: Vec<Scenario>) -> Result<(), jvm::Error> {
        let hopeful = self.open();
        // The variations need their share of the work, however slow the member is.
        self.work_left /= 2;
        let mut size = FIRST_BATCH;
        while !inputs.is_empty() && self.goes_on() {
            self.try_batch(inputs.drain(..size.min(inputs.len())).collect())?;
            size = (2 * size).min(LARGEST_BATCH);
        }
        self.work_left += self.most_work / 2;
        hopeful.into_iter().for_each(|at| self.quarry[at].patience = PATIENCE);
        Ok(())
    }

    fn try_variations(&mut self, groups: &Groups, count: u64) -> Result<(), jvm::Error> {
        for _ in 0..count.div_ceil(LARGEST_BATCH as u64) {
            if !self.goes_on() {
                break;
            }
            let mut with_leads = self.open();
            with_leads.retain(|&at| !self.quarry[at].leads.is_empty());
            let mut inputs = Vec::new();
            for nth in 0..LARGEST_BATCH {
                let random = &mut self.random;
                let parent = match random.choice(&with_leads).filter(|_| nth % 3 != 0) {
                    Some(&at) => random.choice(&self.quarry[at].leads),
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
        let open = self.open();
        let target = |it: &Quarry| {
            let most_effects = if it.is_endless { EFFECTS_OF_ENDLESS } else { inputs.len() };
            let (may_be_slow, may_be_masked) = (!it.is_endless, it.infections < INFECTIONS_TO_UNMASK);
            Target { mutant: it.entry.id, twin: it.twin, most_effects, may_be_slow, may_be_masked }
        };
        let targets: Vec<_> = open.iter().map(|&at| target(&self.quarry[at])).collect();
        let mutation = Mutation {
            plan: &self.plan,
            targets: &targets,
            terms: &self.oracles.terms,
            looks: true,
            step_limit: self.runner.step_limit,
            work_limit: self.work_left,
        };
        let results = self.runner.mutate(self.generator.catalog, &inputs, &mutation)?;
        for (input, Mutated { effects, original, work, .. }) in inputs.iter().zip(results) {
            self.work_left = self.work_left.saturating_sub(work);
            let original = original.and_then(|recording| self.oracles.call(&recording));
            let cost = self.generator.catalog.cost(input);
            for (target, effect) in effects {
                self.quarry[open[target]].note(&self.oracles, (cost, input), original.as_ref(), effect);
            }
        }
        Ok(())
    }

    fn write_witnesses(&mut self) -> Result<(), jvm::Error> {
        self.work_left = self.most_work;
        for at in 0..self.quarry.len() {
            let Some((_, input, symptom)) = self.quarry[at].shown.take() else { continue };
            let record = &self.quarry[at].record;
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
            self.quarry[at].record.witness = Some(witness);
        }
        Ok(())
    }

    fn shrunk(&mut self, at: usize, start: (Scenario, Difference)) -> Result<(Scenario, Difference), jvm::Error> {
        let Hunt { generator, runner, plan, quarry, work_left, .. } = self;
        let (targets, terms) = ([Target::new(quarry[at].entry.id, EFFECTS_TO_SHRINK)], <_>::default());
        shrink(generator, start, Shrinking::Everything, |generator, inputs| {
            if *work_left == 0 || runner.is_out_of_time() {
                return Ok(Vec::new());
            }
            let (step_limit, work_limit) = (runner.step_limit, *work_left);
            let mutation = Mutation { plan, targets: &targets, terms: &terms, looks: true, step_limit, work_limit };
            let difference = |mut mutated: Mutated| {
                *work_left = work_left.saturating_sub(mutated.work);
                if let (_, Effect::Changed { difference, .. }) = mutated.effects.pop()? { difference } else { None }
            };
            Ok(runner.mutate(generator.catalog, inputs, &mutation)?.into_iter().map(difference).collect())
        })
    }
}

impl Quarry {
    fn note(&mut self, oracles: &Oracles, (cost, input): (u64, &Scenario), original: Option<&Call>, effect: Effect) {
        let broken = |mutated| original.map_or_else(Vec::new, |original| oracles.broken(original, mutated));
        let mutated;
        let (nearness, weight, breaches, symptom, differs_from_twin) = match effect {
            Effect::Reached => (Nearness::Reached, 0, Vec::new(), None, false),
            Effect::Infected => (Nearness::Infected, 1, Vec::new(), None, false),
            Effect::Stopped { stop, differs_from_twin } => {
                self.is_endless = true;
                let thrown = original.and_then(|call| call.thrown().first());
                let ending = thrown.map_or(Observation::Unprintable, |class| Observation::Throws(class.to_string()));
                let symptom = Symptom::Stops([ending, Observation::Stopped(stop)]);
                (Nearness::Changed, WEIGHT_OF_STOP, broken(None), Some(symptom), differs_from_twin)
            }
            Effect::Changed { recording, difference, differs_from_twin } => {
                mutated = recording.and_then(|recording| oracles.call(&recording));
                let is_examined = original.is_some_and(|call| oracles.speaking(call).contains(&true));
                let nearness = if is_examined { Nearness::Examined } else { Nearness::Changed };
                let breaches = if mutated.is_some() { broken(mutated.as_ref()) } else { Vec::new() };
                (nearness, 1, breaches, difference.map(Symptom::Differs), differs_from_twin)
            }
        };
        self.patience = self.patience.saturating_sub(weight);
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
