//! Searches for inputs that break the oracles of one member or class, and shrinks them.

use super::endings::Endings;
use super::harness::{self, OracleResult, OracleResults};
use super::{Purpose, Task};
use crate::Member;
use crate::api::{Callable, Callee};
use crate::input::extremes;
use crate::input::{Catalog, Generator, Scenario, Style, View, arguments_source, witness_source};
use crate::reasons::too_few_calls;
use crate::run::Context;
use crate::search::{Budget, Findings, Runner, plain_search};
use crate::search_plan::{self, SearchPlan};
use crate::shortening::shortened;
use crate::thinning::thinned;
use java::{Constant, Type};
use jvm::{Encoder, Observation, Stop, SymbolId, Worker};
use oracles::{Contract, Example};
use spec::{Expr, Literal};

pub const CHECK_CALLS: u64 = 2_000;
const CALLS_WITHOUT_INPUT: u64 = 20;

/// A search has one clock and one stream of random numbers. For this many of its calls, one more has others.
const CALLS_FOR_EACH_BY_CHANCE: u64 = 16;
const FEWEST_BY_CHANCE: u64 = 20;

/// An accepted oracle that no call reaches fails a check, so it first gets more calls than the gate made.
const EFFORT_FOR_UNREACHED: u64 = 12;

/// Extreme numbers often take all the steps that they may, so a member that may take many gets fewer of them.
const MOST_STEPS_OF_EXTREMES: u64 = 120_000_000;

const BATCH: usize = 256;
const MOST_TRIES_TO_SHRINK: usize = 6_000;

/// If the simplest input owes its failure to the searching JVM, one of the others may not.
const MOST_EXAMPLES: usize = 3;

/// The inputs of each member that the gate also runs in an ordinary JVM.
const MOST_FOR_JUDGE: usize = 100;

#[derive(Default)]
pub struct Hunted {
    pub calls: u64,
    /// Why its calls say little.
    pub reason: Option<String>,
    /// Some calls were stopped as they read a file, so the others speak for a part of the member only.
    pub is_refused: bool,
    /// What the calls that did not return did instead.
    pub endings: Endings,
    pub needs_factories: Vec<String>,
    pub cut_short: bool,
    /// One for each clause.
    pub tallies: Vec<Tally>,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub has_held: bool,
    pub has_failed: bool,
    /// The simplest first. The gate needs none.
    pub examples: Vec<Example>,
}

/// Runs inputs with the oracles around them.
pub struct Evaluator {
    /// Only invariants need one: a member's inputs call the harness themselves.
    entry_point: Option<SymbolId>,
    selector: SymbolId,
    last_thrown: SymbolId,
    pub step_limit: u64,
}

/// A search that has ended.
pub struct Searched<'c, 'a> {
    pub generator: Generator<'c, 'a>,
    pub evaluator: Evaluator,
    /// Those that did something new come first.
    pub inputs: Vec<Scenario>,
    /// How many those are.
    pub novel: usize,
    pub hunted: Hunted,
    /// Some call was stopped.
    pub has_costly_inputs: bool,
}

pub fn hunt(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    task: &Task,
    purpose: Purpose,
) -> Result<Hunted, jvm::Error> {
    let witness = |at| task.witness(at).filter(|_| !purpose.is_gate());
    let witnessed = |at| witness(at).map(|example| Tally { examples: vec![example], ..Tally::default() });
    if let Some(tallies) = (0..task.clauses.len()).map(witnessed).collect::<Option<Vec<_>>>() {
        return Ok(Hunted { calls: tallies.len() as u64, tallies, ..Hunted::default() });
    }
    let mut hunted = once(context, catalog, worker, task, purpose, 1)?;
    let is_unreached = |(at, tally): (usize, &Tally)| task.is_accepted(at) && !tally.has_held && !tally.has_failed;
    if hunted.calls > 0 && !hunted.cut_short && hunted.tallies.iter().enumerate().any(is_unreached) {
        let mut more = once(context, catalog, worker, task, purpose, EFFORT_FOR_UNREACHED)?;
        for (tally, first) in more.tallies.iter_mut().zip(hunted.tallies) {
            *tally = if first.has_failed {
                first
            } else {
                Tally { has_held: tally.has_held || first.has_held, ..tally.clone() }
            };
        }
        hunted = Hunted { calls: hunted.calls + more.calls, ..more };
    }
    hunted.tallies.iter_mut().enumerate().for_each(|(at, tally)| _ = witnessed(at).map(|it| *tally = it));
    Ok(hunted)
}

fn once(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    task: &Task,
    purpose: Purpose,
    effort: u64,
) -> Result<Hunted, jvm::Error> {
    let Some(Searched { mut generator, evaluator, mut inputs, novel, mut hunted, .. }) =
        searched(context, catalog, worker, task, effort)?
    else {
        return Ok(Hunted::default());
    };
    if purpose.is_gate() {
        let count = hunted.calls.min(MOST_STEPS_OF_EXTREMES / evaluator.step_limit) as usize;
        inputs.extend(extremes::variations(&inputs[..novel], count, context.options.seed));
    }
    let apart = task.has_side_effects(&context.api.new).then_some(task.clauses.len());
    let mut verdicts = evaluator.results_apart(worker, generator.catalog, &inputs, apart)?;
    if purpose.is_gate() {
        let sample: Vec<_> = thinned(&inputs, MOST_FOR_JUDGE).cloned().collect();
        verdicts.extend(
            context.judge.with_worker(|judge| evaluator.results_apart(judge, generator.catalog, &sample, apart))?,
        );
    }
    hunted.endings.note(&evaluator, worker, generator.catalog, &inputs, &verdicts)?;
    for at in 0..task.clauses.len() {
        let of_clause = || verdicts.iter().map(|all| all.of(at));
        let mut tally = Tally {
            has_held: of_clause().any(|verdict| verdict == OracleResult::Held)
                && !(hunted.endings.never_returns_unaccounted() && task.presumes_a_return(at, purpose)),
            has_failed: of_clause().any(OracleResult::is_broken),
            examples: Vec::new(),
        };
        if !purpose.is_gate() {
            let breaking = inputs.iter().zip(of_clause()).filter(|(_, verdict)| verdict.is_broken());
            tally.examples = evaluator.examples(worker, &mut generator, breaking.map(|(it, _)| it).collect(), at)?;
        }
        hunted.tallies.push(tally);
    }
    Ok(hunted)
}

/// `None` if it has no oracle to run. `effort` multiplies the calls.
pub fn searched<'c, 'a>(
    context: &Context,
    catalog: &'c mut Catalog<'a>,
    worker: &mut Worker,
    task: &Task,
    effort: u64,
) -> Result<Option<Searched<'c, 'a>>, jvm::Error> {
    let Some(contract) = task.contract.as_ref().filter(|_| !task.clauses.is_empty()) else { return Ok(None) };
    let options = context.options;
    let entry_point = catalog.symbol_id(harness::entry_point(task, contract));
    let selector = catalog.symbol_id(harness::selector());
    let last_thrown = catalog.symbol_id(harness::last_thrown());
    let mut constants = Vec::new();
    task.clauses.iter().for_each(|(_, clause)| gather_constants(&clause.oracle.expr, &mut constants));
    let mut calls = options.calls.unwrap_or(CHECK_CALLS).saturating_mul(effort);
    let (search_plan, mut generator) = match member_of(task, contract) {
        Some(member) => {
            let mut search_plan = SearchPlan::of(catalog, &member);
            search_plan.constants.splice(..0, constants);
            search_plan.focus.extend(harness::focus(task));
            search_plan.ops.iter_mut().for_each(|op| *op = catalog.redirected(*op, entry_point));
            match search_plan.ops.first().map(|&op| catalog.op(op).params.len()) {
                None => calls = 0,
                Some(0) => calls = CALLS_WITHOUT_INPUT,
                Some(_) => {}
            }
            let generator = search_plan.generator(catalog, &member, options.seed);
            (Some(search_plan), generator)
        }
        None => {
            let ty = catalog.type_id(&Type::class(contract.class.clone()));
            (
                None,
                Generator::for_objects(catalog, search_plan::literals(options.seed, &contract.class, &constants), ty),
            )
        }
    };
    worker.focus(search_plan.as_ref().map(|search_plan| search_plan.focus.clone()).unwrap_or_default());
    let mut runner = Runner::new(worker, options.deadline);
    let budget = Budget { calls, is_flexible: false, until: options.deadline };
    let findings = plain_search(&mut generator, &mut runner, budget)?;

    let needs_factories =
        search_plan.as_ref().map(|it| it.unbuildable(generator.catalog, &findings)).unwrap_or_default();
    let reason = too_few_calls(&findings, &needs_factories);
    let hunted = Hunted {
        calls: findings.calls,
        reason,
        is_refused: matches!(findings.unobserved, Some(Observation::Stopped(Stop::Read(_)))),
        endings: Endings::of(&findings),
        needs_factories,
        cut_short: findings.ran_out_of_time,
        tallies: Vec::new(),
    };
    let entry_point = search_plan.is_none().then_some(entry_point);
    let evaluator = Evaluator { entry_point, selector, last_thrown, step_limit: runner.step_limit };
    // The search for objects did not run the invariants, so they get as many calls again.
    let more = if search_plan.is_some() { findings.calls / CALLS_FOR_EACH_BY_CHANCE } else { findings.calls };
    let more = if findings.calls == 0 { 0 } else { more.max(FEWEST_BY_CHANCE) };
    let has_costly_inputs = findings.unobserved.is_some();
    let novel = findings.corpus.len();
    let inputs = with_more(&mut generator, findings, more);
    Ok(Some(Searched { generator, evaluator, inputs, novel, hunted, has_costly_inputs }))
}

fn member_of(task: &Task, contract: &Contract) -> Option<Member> {
    let callable = Callable { class: contract.class.clone(), callee: Callee::Method(contract.method.clone()?) };
    let (old, new) = (Some(callable.clone()), Some(callable));
    Some(Member { class: task.topic.class().into(), old, new, reach: None, only_if: None })
}

fn with_more(generator: &mut Generator, findings: Findings, count: u64) -> Vec<Scenario> {
    let mut inputs = findings.corpus;
    let known = inputs.len();
    for at in 0..count {
        let parent = inputs[..known].get(at as usize / 2 % known.max(1)).filter(|_| at % 2 == 1);
        inputs.push(match parent {
            Some(parent) => generator.mutate(parent, &[]),
            None => generator.fresh(),
        });
    }
    inputs
}

fn gather_constants(expr: &Expr, constants: &mut Vec<Constant>) {
    use spec::Literal::*;
    constants.extend(match expr {
        Expr::Literal(Char(unit)) => Some(Constant::Int((*unit).into())),
        Expr::Literal(Int(number)) if !(-1..=5).contains(number) => Some(Constant::Int(*number)),
        Expr::Literal(Long(number)) => Some(Constant::Long(*number)),
        Expr::Literal(Float(bits)) => Some(Constant::Float(f32::from_bits(*bits))),
        Expr::Literal(Double(bits)) => Some(Constant::Double(f64::from_bits(*bits))),
        Expr::Literal(String(units)) => Some(Constant::String(units.clone())),
        _ => None,
    });
    expr.children().into_iter().for_each(|child| gather_constants(child, constants));
}

impl Evaluator {
    /// The terms that judge a call by all oracles, or by the `only` one.
    pub fn terms(&self, only: Option<usize>) -> jvm::Terms {
        let (mut selection, mut results) = (Encoder::default(), Encoder::default());
        selection.call(self.selector, 1);
        selection.literal(&Literal::Int(only.map_or(-1, |only| only as i32)));
        self.entry_point.inspect(|&entry_point| results.call(entry_point, 1));
        results.local(0);
        jvm::Terms { before: vec![selection], after: vec![results], ..jvm::Terms::default() }
    }

    pub fn results(
        &self,
        worker: &mut Worker,
        catalog: &Catalog,
        inputs: &[Scenario],
        only: Option<usize>,
    ) -> Result<Vec<OracleResults>, jvm::Error> {
        let (terms, mut results) = (self.terms(only), Vec::new());
        for batch in inputs.chunks(BATCH) {
            let recordings =
                worker.record(catalog.symbols(), &catalog.encode(batch), &terms, self.step_limit, false)?;
            results.extend(
                recordings.into_iter().map(|each| each.map(|it| OracleResults::read(it.new)).unwrap_or_default()),
            );
        }
        Ok(results)
    }

    /// Given the number of `clauses`, runs each oracle on calls of its own, so that none sees another's side effects.
    fn results_apart(
        &self,
        worker: &mut Worker,
        catalog: &Catalog,
        inputs: &[Scenario],
        clauses: Option<usize>,
    ) -> Result<Vec<OracleResults>, jvm::Error> {
        let Some(clauses) = clauses else { return self.results(worker, catalog, inputs, None) };
        let each = (0..clauses).map(|at| self.results(worker, catalog, inputs, Some(at)));
        let each = each.collect::<Result<Vec<_>, _>>()?;
        Ok((0..inputs.len()).map(|at| OracleResults::joined(each.iter().map(|results| &results[at]))).collect())
    }

    /// The class of the exception of each call that throws.
    pub fn thrown(
        &self,
        worker: &mut Worker,
        catalog: &Catalog,
        inputs: &[Scenario],
    ) -> Result<Vec<String>, jvm::Error> {
        let mut class = Encoder::default();
        class.call(self.last_thrown, 0);
        let terms = jvm::Terms { after: vec![class], ..jvm::Terms::default() };
        let recordings = worker.record(catalog.symbols(), &catalog.encode(inputs), &terms, self.step_limit, false)?;
        Ok(recordings.into_iter().flatten().filter_map(|it| harness::last_text(it.new)).collect())
    }

    fn examples(
        &self,
        worker: &mut Worker,
        generator: &mut Generator,
        mut breaking: Vec<&Scenario>,
        clause: usize,
    ) -> Result<Vec<Example>, jvm::Error> {
        breaking.sort_by_cached_key(|input| generator.catalog.cost(input));
        let Some(&simplest) = breaking.first() else { return Ok(Vec::new()) };
        let (shrunk, ()) = shortened(generator, (simplest.clone(), ()), MOST_TRIES_TO_SHRINK, |generator, inputs| {
            let verdicts = self.results(worker, generator.catalog, inputs, Some(clause))?;
            Ok(verdicts.iter().map(|it| it.breaks_any().then_some(())).collect())
        })?;
        let others = thinned(&breaking, MOST_EXAMPLES - 1).copied();
        let mut examples: Vec<_> =
            [&shrunk].into_iter().chain(others).map(|it| example(generator.catalog, it)).collect();
        examples.dedup();
        Ok(examples)
    }
}

fn example(catalog: &Catalog, input: &Scenario) -> Example {
    let written = |style| witness_source(catalog, input, View::RESULT, style);
    Example {
        arguments: arguments_source(catalog, input),
        witnesses: [Style::Plain, Style::Cast].map(written),
        short: written(Style::Short) + &input.world.circumstance().map(|it| format!(" // {it}")).unwrap_or_default(),
    }
}
