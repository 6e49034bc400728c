//! The feedback loop for one member: run a batch, keep what did something new, vary it, and note what differs.

mod attribution;
mod corpus;
mod findings;
mod goals;
mod probing;
mod runner;
mod scheduler;
mod slow_start;

pub(crate) use attribution::Attribution;
pub(crate) use findings::{Finding, Findings, Kind, lone_stop};
pub(crate) use runner::{GENEROUS_STEP_LIMIT, Runner};
pub(crate) use scheduler::{Scheduler, work_of_batch};

use crate::input::{Generator, Scenario, Setting};
use crate::odds;
use corpus::Corpus;
use jvm::{Coverage, Novelty, Operands, Status, Stop, Trial};
use probing::Probing;
use runner::was_stopped;
use slow_start::SlowStart;
use std::collections::VecDeque;
use std::time::Instant;

const HIGHEST_STEP_LIMIT: u64 = 2_000_000;

/// The work that one call of the budget stands for, in steps. A member whose calls take more gets fewer of them.
const STEPS_PER_CALL: u64 = 3_000;

const STEPS_OF_SLOW_CALL: u32 = 500_000;

/// Even the smallest budget allows a few slow calls.
const LEAST_WORK: u64 = 3_000_000;

/// A small first batch shows early, and cheaply, if every call hangs.
const FIRST_BATCH: usize = 4;
const LARGEST_BATCH: usize = 256;

/// The budget is looked at between batches, so calls that may take many steps come in smaller ones.
const MOST_STEPS_OF_BATCH: u64 = 64_000_000;

/// How long a search that has a difference goes on without news, to find other differences and simpler inputs.
const CALLS_AFTER_FINDING: u64 = 12_000;

/// Where a member writes static state, this share of its inputs gets classes of its own. The first inputs get them more
/// often, since a member without arguments has few.
const CALLS_PER_FRESH_START: u64 = 400;

/// Some dozens of fresh starts of a small class, or a few of a large one.
const LEAST_FRESH_WORK: u64 = 30_000_000;

/// With so many jars one fresh start may take a second, so a batch has only one and is paid for before the next.
const FEWEST_JARS_OF_FRAMEWORK: usize = 20;

/// If so many inputs give no call with all its arguments, the search resorts to doubles.
const TRIES_WITH_REAL_OBJECTS: u64 = 250;

/// Until so many calls are made, the search also learns from inputs that could not be built.
const FEW_CALLS: u64 = 20;

const INPUTS_PER_AIMED_SETTING: u64 = 5;
const MOST_WITHOUT_HISTORY: u64 = 4_000;

/// Inputs that feedback calls for are dropped while so many wait.
const MOST_URGENT: usize = 2_000;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub calls: u64,
    /// The search may stop early once it has differences, and go on longer while there is more to see.
    pub is_flexible: bool,
    /// The end of this member's share of the time limit.
    pub until: Option<Instant>,
}

impl Budget {
    fn work(&self) -> u64 {
        self.calls.saturating_mul(STEPS_PER_CALL).max(LEAST_WORK)
    }
}

struct Search<'s, 'c, 'a> {
    generator: &'s mut Generator<'c, 'a>,
    attribution: Attribution,
    corpus: Corpus,
    probing: Probing,
    slow_start: SlowStart,
    /// Inputs that feedback called for, to run before any others.
    urgent: VecDeque<Scenario>,
    findings: Findings,
    /// Inputs run, built or not.
    tried: u64,
    /// Inputs that were cut short, since the step limit or the share of huge numbers last changed.
    cut_short: u64,
    tried_since_tuning: u64,
    /// A difference of a new kind or in other changed code, or changed code that had not run.
    last_news: u64,
    last_new_way: u64,
    last_new_attempt: u64,
    aimed_settings: u64,
    inputs_without_history: u64,
    quick_calls: u64,
    slowest_usual_call: u32,
    /// What the inputs on fresh classes may take and have taken. It comes on top of the budget.
    most_fresh_work: u64,
    fresh_work: u64,
}

/// `has_run_enough` tells from the coverage so far whether the changed code was seen.
pub(crate) fn search(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    budget: Budget,
    has_run_enough: &dyn Fn(&Coverage) -> bool,
    on_difference: &dyn Fn(),
) -> Result<Findings, jvm::Error> {
    let mut search = Search {
        generator,
        attribution,
        corpus: Corpus::default(),
        probing: Probing::default(),
        slow_start: SlowStart::default(),
        urgent: VecDeque::new(),
        findings: Findings::default(),
        tried: 0,
        cut_short: 0,
        tried_since_tuning: 0,
        last_news: 0,
        last_new_way: 0,
        last_new_attempt: 0,
        aimed_settings: 0,
        inputs_without_history: (budget.calls / 2).min(MOST_WITHOUT_HISTORY),
        quick_calls: 0,
        slowest_usual_call: 0,
        most_fresh_work: (budget.work() / 3).max(LEAST_FRESH_WORK / runner.thinning_of_search),
        fresh_work: 0,
    };
    let tested = search.generator.tested_inputs();
    search.findings.test_inputs = tested.as_ref().map(Vec::len);
    // Objects from tests are often slow, and must not take the place of the others.
    let shares = 1 + u64::from(search.generator.catalog.histories.as_ref().is_some_and(|it| !it.is_empty()));
    search.urgent = tested.into_iter().flatten().chain(search.generator.seeded.drain(..)).collect();
    search.run(runner, Budget { calls: budget.calls * shares, ..budget }, has_run_enough, on_difference)?;
    runner.start_stage();
    search.findings.corpus = search.corpus.into_inputs();
    if search.findings.certain.is_empty() {
        search.findings.certain = search.findings.corpus.clone();
    }
    Ok(search.findings)
}

/// For a search that has no changed code to reach, and nobody waiting for a difference.
pub(crate) fn plain_search(
    generator: &mut Generator,
    runner: &mut Runner,
    budget: Budget,
) -> Result<Findings, jvm::Error> {
    search(generator, runner, Attribution::Anyone, budget, &|_| true, &|| ())
}

impl Search<'_, '_, '_> {
    fn run(
        &mut self,
        runner: &mut Runner,
        budget: Budget,
        has_run_enough: &dyn Fn(&Coverage) -> bool,
        on_difference: &dyn Fn(),
    ) -> Result<(), jvm::Error> {
        let mut batch = FIRST_BATCH;
        let stretches: &[u64] = if budget.is_flexible { &[1, 2, 3, 4] } else { &[1] };
        for stretch in stretches {
            let start = self.tried;
            while self.has_budget(runner, Budget { calls: budget.calls * stretch, ..budget }) {
                if self.is_satisfied(budget) {
                    self.findings.coverage.add(runner.worker.coverage()?);
                    if has_run_enough(&self.findings.coverage) {
                        break;
                    }
                    // One edit's difference must not end the search for another edit.
                    self.last_news = self.tried;
                }
                if budget.until.is_some_and(|until| Instant::now() >= until) {
                    self.findings.ran_out_of_time = true;
                    break;
                }
                let room = (budget.calls * stretch - self.findings.calls).min(MOST_STEPS_OF_BATCH / runner.step_limit);
                self.run_batch(runner, batch, room as usize)?;
                batch = (2 * batch).min(LARGEST_BATCH);
                if !self.findings.differences.is_empty() {
                    on_difference();
                }
            }
            self.findings.coverage.add(runner.worker.coverage()?);
            // While inputs still find new ways through changed code, there is more to see.
            let is_learning = self.last_new_way > start + (self.tried - start) * 2 / 3;
            if self.findings.calls == 0
                || self.findings.lacks_an_argument()
                || !self.findings.differences.is_empty()
                || (has_run_enough(&self.findings.coverage) && !is_learning)
            {
                break;
            }
            if !has_run_enough(&self.findings.coverage) {
                self.generator.resort_to_doubles();
            }
        }
        Ok(())
    }

    fn is_satisfied(&self, budget: Budget) -> bool {
        budget.is_flexible
            && !self.findings.differences.is_empty()
            && self.tried > self.last_news + CALLS_AFTER_FINDING.min(budget.calls / 4)
    }

    fn has_budget(&self, runner: &Runner, budget: Budget) -> bool {
        let (calls, tried) = (self.findings.calls, self.tried);
        // Inputs that cannot be built are no calls, but they must not go on for ever.
        let is_hopeless = tried > budget.calls.saturating_mul(3)
            || (calls == 0 && tried > self.last_new_attempt + budget.calls.min(4_000));
        calls < budget.calls && runner.work().saturating_sub(self.fresh_work) < budget.work() && !is_hopeless
    }

    fn next_input(&mut self) -> Scenario {
        let random = &mut self.generator.random;
        if let Some(mut input) = (!random.one_in(odds::NOT_URGENT)).then(|| self.urgent.pop_front()).flatten() {
            self.generator.drop_avoided(&mut input.world);
            return input;
        }
        let attempts = if self.findings.calls < FEW_CALLS { &self.corpus.attempts[..] } else { &[] };
        let parent = match random.u8(..6) {
            0 | 1 => None,
            2 => self.corpus.pick_rare(random).or_else(|| self.corpus.pick(random)),
            3 => self.findings.goals.pick(random).or_else(|| self.corpus.pick(random)),
            _ => self.corpus.pick(random),
        };
        let latest = |back: usize| &attempts[attempts.len() - 1 - back];
        let parent = parent.or_else(|| {
            random.early_index(attempts.len()).filter(|_| !random.one_in(odds::FRESH_WHILE_UNBUILT)).map(latest)
        });
        let mut input = match parent {
            Some(parent) => self.generator.mutate(parent, &[]),
            None => self.generator.fresh(),
        };
        // A resource is loaded once. If an earlier call on the receiver does that, nothing tells which arguments lead to it.
        if self.generator.clues.loads_changed_resource && self.tried < self.inputs_without_history {
            self.generator.drop_history(&mut input);
        }
        let rarity = (2 + self.tried / 8).min(CALLS_PER_FRESH_START) as u32;
        if self.may_start_fresh() && self.generator.random.one_in(rarity) {
            return self.generator.on_fresh_classes(&input);
        }
        if self.findings.often_unsettled() || !self.generator.clues.static_readers.is_empty() {
            self.generator.follow_up(&mut input, self.findings.unsettled_roots);
        }
        input
    }

    fn may_start_fresh(&self) -> bool {
        !self.generator.clues.static_writers.is_empty() && self.fresh_work < self.most_fresh_work
    }

    fn run_batch(&mut self, runner: &mut Runner, size: usize, room: usize) -> Result<(), jvm::Error> {
        self.aim_settings();
        let probes = self.probing.next(self.generator, self.tried, !self.findings.differences.is_empty());
        let is_probing = probes.is_some();
        let mut inputs = probes.unwrap_or_else(|| (0..size.min(room)).map(|_| self.next_input()).collect());
        inputs.truncate(room);
        if self.generator.catalog.api.new.paths.len() > FEWEST_JARS_OF_FRAMEWORK {
            let mut is_first = true;
            inputs.retain(|it| !it.world.has(&Setting::Fresh) || std::mem::take(&mut is_first));
        }
        let trials = runner.learn_from(self.generator.catalog, &inputs)?;
        if is_probing {
            self.probing.advance(self.generator, &inputs, &trials);
        }
        for (input, trial) in inputs.into_iter().zip(trials) {
            self.learn(input, trial);
        }
        self.tune(runner);
        if self.tried > TRIES_WITH_REAL_OBJECTS / 2 && self.findings.calls == 0 {
            self.urgent.extend(self.slow_start.mend(self.generator.catalog, runner)?);
        }
        if self.tried > TRIES_WITH_REAL_OBJECTS && (self.findings.calls == 0 || self.findings.lacks_an_argument()) {
            self.generator.resort_to_doubles();
        }
        Ok(())
    }

    /// Changed code that has run without a difference may need a setting of its class.
    fn aim_settings(&mut self) {
        let marks = self.generator.catalog.api.changes.marks();
        while INPUTS_PER_AIMED_SETTING * self.aimed_settings < self.tried
            && let Some((class, input)) = self.findings.goals.next_to_configure(marks)
        {
            let inputs = self.generator.with_settings_of(&input, &class);
            self.aimed_settings += inputs.len() as u64;
            inputs.into_iter().for_each(|it| self.urgent.push_front(it));
        }
    }

    fn learn(&mut self, mut input: Scenario, trial: Trial) {
        self.tried += 1;
        self.tried_since_tuning += 1;
        self.charge_for_loading(&input, &trial);
        self.probing.note(self.generator, &input, &trial);
        self.slow_start.note(self.generator.catalog, &input, &trial);
        self.cut_short += u64::from(was_stopped(&trial, &[Stop::Steps, Stop::Heap]));
        let progress = self.findings.progress();
        let is_kept = self.findings.note(self.generator.catalog, self.attribution, &input, &trial);
        if self.findings.progress() > progress {
            self.last_news = self.tried;
        }
        self.follow_leads(&input, &trial, is_kept);
        match trial.status {
            Status::Unbuilt { culprit, .. } => {
                if trial.novelty > Novelty::Nothing && self.findings.calls < FEW_CALLS {
                    self.urgent.extend(self.generator.solve(&input, &trial.operands, 16));
                    self.corpus.attempts.push(input);
                    self.last_new_attempt = self.tried;
                }
                return culprit.into_iter().for_each(|it| self.generator.blame(it));
            }
            Status::Same { unsettled_roots: roots @ 1.., .. }
                if input.follow_ups.is_empty() && self.urgent.len() < 256 =>
            {
                let mut followed = input.clone();
                self.generator.follow_up(&mut followed, roots);
                self.urgent.extend((!followed.follow_ups.is_empty()).then_some(followed));
            }
            Status::Same { .. } | Status::Different(_) => {}
            _ => return,
        }
        self.corpus.note_way(&input, trial.path);
        if trial.novelty == Novelty::InCall && trial.path != 0 {
            self.last_new_way = self.tried;
        }
        // Among quick calls, a slow one and its variations would use up the budget.
        self.quick_calls += u64::from(trial.steps < STEPS_OF_SLOW_CALL / 10);
        let is_slow = trial.steps > STEPS_OF_SLOW_CALL && 2 * self.quick_calls > self.findings.calls;
        if (trial.novelty > Novelty::Nothing && !is_slow) || is_kept {
            input.follow_ups.clear();
            if !trial.is_built_by_chance {
                self.generator.harvest(&input);
                self.findings.certain.push(input.clone());
            }
            if trial.novelty == Novelty::InCall && !matches!(trial.status, Status::Same { threw: true, .. }) {
                self.generator.literals.learn_formats(&input);
            }
            trial.operands.iter().for_each(|operands| self.generator.literals.learn(operands));
            if self.urgent.len() < MOST_URGENT {
                let entries = trial.operands.iter().filter(|it| matches!(it, Operands::Strings(..))).skip(12).count();
                self.urgent.extend(self.generator.solve(&input, &trial.operands, 16 + 4 * entries));
            }
            self.corpus.add(input, &trial);
        }
    }

    /// Classes are loaded again for a fresh start, and for a setting that their initialisers read, and a resource is read
    /// when it is first needed. In a large library a few such inputs would use up the whole budget.
    fn charge_for_loading(&mut self, input: &Scenario, trial: &Trial) {
        let steps = trial.steps;
        if trial.operands.iter().any(|it| matches!(it, Operands::Resource(_))) {
            self.fresh_work += u64::from(steps);
        } else if input.world.is_usual() {
            self.slowest_usual_call = self.slowest_usual_call.max(steps).min(STEPS_OF_SLOW_CALL);
        } else if input.world.has(&Setting::Fresh) {
            self.fresh_work += u64::from(steps);
        } else if steps > STEPS_OF_SLOW_CALL + 4 * self.slowest_usual_call {
            self.fresh_work += u64::from(steps);
            if self.fresh_work > self.most_fresh_work {
                self.generator.avoid(&input.world);
            }
        }
    }

    /// Tries the input again with what it lacked: an answer, a key, a setting, a clock that stands, or fresh classes.
    fn follow_leads(&mut self, input: &Scenario, trial: &Trial, is_simplest: bool) {
        let (may_start_fresh, generator) = (self.may_start_fresh(), &mut *self.generator);
        let mut again = generator.learn_settings(input, &trial.settings_read);
        again.extend(generator.learn_questions(input, &trial.questions));
        let mut entries = generator.with_entries(input, &trial.operands);
        if trial.novelty == Novelty::InCall {
            entries.extend(generator.with_texts_of_class(input));
        }
        self.last_news = if entries.is_empty() { self.last_news } else { self.tried };
        // A table has hundreds of keys, and the classes need not be loaded for each.
        entries.iter_mut().for_each(|entry| entry.world.unset(&Setting::Fresh));
        again.extend(entries);
        if matches!(trial.status, Status::Different(_) | Status::Unsteady(_)) {
            again.extend(generator.made_lawful(input, trial));
        }
        let is_by_chance = self.findings.unsteady.as_ref().is_some_and(|simplest| simplest.input == *input);
        if is_by_chance && input.world.clock().is_none() && generator.compares {
            let world = generator.under(input, "clock").world;
            again.extend(world.clock().is_some().then(|| Scenario { world, ..input.clone() }));
        }
        if is_by_chance && generator.compares && !input.world.has(&Setting::Fresh) {
            again.extend(generator.after_itself(input));
        }
        if is_simplest && may_start_fresh && !input.world.has(&Setting::Fresh) {
            again.extend((0..4).map(|_| generator.on_fresh_classes(input)));
        }
        again.into_iter().for_each(|it| self.urgent.push_front(it));
        self.urgent.truncate(2 * MOST_URGENT);
    }

    /// If a few inputs run out of steps, they hold huge numbers; if most do, the member needs more steps.
    fn tune(&mut self, runner: &mut Runner) {
        if self.tried_since_tuning < 48 {
            return;
        }
        let share = 100 * self.cut_short / self.tried_since_tuning;
        if share > 30 && runner.step_limit < HIGHEST_STEP_LIMIT {
            runner.step_limit *= 10;
        }
        if share > 2 {
            self.generator.literals.set_huge_share(if share > 6 { 5 } else { 20 });
        }
        (self.cut_short, self.tried_since_tuning) = (0, 0);
    }
}
