//! Where formulas leave mutants alive, chooses a few calls whose values kill them.
//!
//! Each member gets a `pool` of calls that a person could read. The mutants that its known oracles kill are set aside,
//! and `choice` takes the calls whose `views` tell the most of the others from the code.

mod choice;
mod compiled;
mod history;
mod pool;
mod replay;
mod views;

pub(crate) use compiled::Compiled;
pub(crate) use pool::{is_readable, readable};
pub(crate) use replay::{Tried, tried};

use crate::formulas::terms;
use crate::input::{Catalog, Generator, Scenario};
use crate::recorded::Columns;
use crate::run::{self, Context, Driver, Options, Unit};
use crate::search::{Runner, Scheduler};
use crate::search_plan::SearchPlan;
use crate::{Api, Member, Shard};
use choice::Round;
use java::{ClassPath, MethodRef, Name};
use jvm::{Effect, Worker};
use model::{Entries, Example, Kind, Oracle, Source, Status};
use oracles::{Contract, Topic};
use spec::{Expr, Literal};
use std::collections::BTreeSet;

/// For one round on one member: less than a second.
const MOST_WORK: u64 = 30_000_000;
const BATCH: usize = 24;

/// Mutants, each by its class and its index there.
type Mutants = BTreeSet<(Name, usize)>;

/// A member that may get examples.
struct Subject<'s> {
    member: &'s Member,
    /// With its known oracles.
    entry: model::Member,
    contract: Contract,
    plan: SearchPlan,
    pool: Vec<Scenario>,
    step_limit: u64,
    /// A formula that a test could state gives its result or its effect, so it needs no varied calls.
    is_described: bool,
    /// Its receiver has fields that no getter gives.
    has_hidden_state: bool,
    chosen: Vec<Example>,
}

/// New examples, each of which has held in an ordinary JVM. `known` has the oracles that hold.
pub fn examples(api: &Api, members: &[Member], known: &Entries, options: &Options) -> Result<Entries, jvm::Error> {
    let oracles = known.members.iter().flat_map(|member| &member.oracles);
    let compiled = Compiled::of(&options.workers.launcher, &api.new, oracles)?;
    let driver = Driver::open(api, options, compiled.as_ref().map(|it| it.classes.folder()))?;
    let members = members.iter().filter(|member| member.callable().method().is_some()).collect();
    let chosen = driver.run(&run::units(members, Shard::WHOLE), |unit| of_unit(unit, known, compiled.as_ref()))?;

    let chosen = Vec::from_iter(chosen.into_iter().flatten());
    let all = Vec::from_iter(chosen.iter().flat_map(|(_, examples)| examples));
    let mut verdicts = tried(driver.context.judge, &all)?.into_iter();
    let mut entries = Entries::default();
    for (entry, examples) in &chosen {
        let holding = examples.iter().filter(|_| verdicts.next().is_some_and(|it| it.status == Status::Held));
        let oracles = Vec::from_iter(holding.map(|example| Oracle::of_example(example, Source::Execution)));
        entries.members.extend((!oracles.is_empty()).then(|| model::Member { oracles, ..entry.clone() }));
    }
    Ok(entries)
}

/// The methods of a class that have mutants.
pub(crate) fn mutated_methods(path: &ClassPath, class: &str) -> Vec<MethodRef> {
    let mut methods = Vec::from_iter(path.mutants(class).iter().map(|mutant| mutant.method.clone()));
    methods.dedup();
    methods
}

fn of_unit(
    mut unit: Unit<&Member>,
    known: &Entries,
    compiled: Option<&Compiled>,
) -> Result<Vec<(model::Member, Vec<Example>)>, jvm::Error> {
    let (context, mut dead, mut texts) = (unit.context, Mutants::new(), Vec::new());
    let subjects = unit.each(|catalog, worker, member| {
        let Some(mut subject) = Subject::new(context, catalog, member, known) else { return Ok(None) };
        subject.gather(context, catalog, worker, &mut texts)?;
        subject.set_killed_aside(context, catalog, worker, compiled, &mut dead)?;
        Ok(Some(subject))
    })?;
    let mut subjects = Vec::from_iter(subjects.into_iter().flatten());
    let Unit { catalog, worker, .. } = &mut unit;
    let all = Vec::from_iter(subjects.iter().filter_map(|it| it.contract.method.as_deref()).map(MethodRef::from));
    for subject in &mut subjects {
        choice::extend(context, catalog, worker, subject, Round::Own { members: &all, texts: &texts }, &mut dead)?;
    }
    // What a method leaves in private state may show only through a later call of another.
    let writers = subjects.iter().filter_map(|it| it.contract.method.as_deref());
    let writers = writers.filter(|it| it.is_constructor() || !context.api.new.is_pure(it));
    let writers = Vec::from_iter(writers.map(MethodRef::from));
    for subject in
        subjects.iter_mut().filter(|it| it.member.callable().has_receiver() && it.contract.site.result.is_some())
    {
        choice::extend(context, catalog, worker, subject, Round::Later { writers: &writers }, &mut dead)?;
    }
    Ok(subjects.into_iter().map(|it| (it.entry, it.chosen)).collect())
}

impl<'s> Subject<'s> {
    /// A plain getter is tested by the examples that read it, and no hash code is the right one.
    fn new(context: &Context, catalog: &mut Catalog, member: &'s Member, known: &Entries) -> Option<Subject<'s>> {
        let Context { api, options, .. } = context;
        member.callable().method().filter(|it| !api.new.is_getter(it) && &*it.name != "hashCode")?;
        let mut entry = member.named_entry(api, options);
        let names = Vec::from_iter(entry.param_names.iter().map(|name| name.as_str().into()));
        let own = known.members.iter().filter(|it| it.is_same(&entry));
        entry.oracles =
            own.flat_map(|it| it.oracles.iter().map(|oracle| oracle.with_params(&it.param_names, &names))).collect();
        let contract = Topic::Member(&entry).contract(&api.new)?;
        let plan = Some(SearchPlan::of(catalog, member)).filter(|plan| !plan.ops.is_empty())?;
        Some(Subject {
            member,
            entry,
            contract,
            plan,
            pool: Vec::new(),
            step_limit: 0,
            is_described: false,
            has_hidden_state: false,
            chosen: Vec::new(),
        })
    }

    fn param_names(&self) -> Vec<Name> {
        self.contract.site.params.iter().map(|(name, _)| name.clone()).collect()
    }

    fn tools<'c, 'a, 'w>(
        &self,
        context: &Context,
        catalog: &'c mut Catalog<'a>,
        worker: &'w mut Worker,
    ) -> (Generator<'c, 'a>, Runner<'w>) {
        let mut runner = Runner::new(worker, context.options.deadline);
        runner.step_limit = runner.step_limit.max(self.step_limit);
        (self.plan.generator(catalog, self.member, context.options.seed), runner)
    }

    /// For the mutants that are not `dead`, of its class and of the code that only that can call.
    fn scheduler(&self, path: &ClassPath, further: &[MethodRef], dead: &Mutants) -> Scheduler {
        let callable = self.member.callable();
        let is_own = |owner: &str| path.is_subclass(&callable.class, owner) || !path.is_accessible(owner);
        let mut scheduler = Scheduler::new(path, callable, further, MOST_WORK, |it| is_own(&it.method.owner));
        scheduler.mutants.retain(|it| !dead.contains(&(it.mutant.method.owner.clone(), it.index)));
        scheduler.is_throughout = true;
        scheduler
    }

    /// Also notes some `texts` that it returns, which other members may parse.
    fn gather(
        &mut self,
        context: &Context,
        catalog: &mut Catalog,
        worker: &mut Worker,
        texts: &mut Vec<Literal>,
    ) -> Result<(), jvm::Error> {
        worker.focus(self.plan.focus.clone());
        let (mut generator, mut runner) = self.tools(context, catalog, worker);
        self.pool = pool::gather(&mut generator, &mut runner, context.options)?;
        self.step_limit = runner.step_limit;
        if self.contract.site.result.as_ref().is_some_and(|it| it.is_class("java.lang.String")) {
            texts.extend(pool::returned_texts(generator.catalog, &mut runner, &self.pool)?);
        }
        Ok(())
    }

    /// A formula about private fields does not count, since no exported test could state it.
    fn set_killed_aside(
        &mut self,
        context: &Context,
        catalog: &mut Catalog,
        worker: &mut Worker,
        compiled: Option<&Compiled>,
        dead: &mut Mutants,
    ) -> Result<(), jvm::Error> {
        let path = &*context.api.new;
        let mut bury = |scheduler: &mut Scheduler, at: usize| {
            let it = &mut scheduler.mutants[at];
            it.patience = 0;
            dead.insert((it.mutant.method.owner.clone(), it.index));
        };
        let (generator, mut runner) = self.tools(context, catalog, worker);
        let (examples, formulas): (Vec<_>, Vec<_>) = self.entry.oracles.iter().partition(|it| it.kind == Kind::Example);
        let mut scheduler = self.scheduler(path, &mutated_methods(path, &self.contract.class), &Mutants::new());
        for (compiled, example) in compiled.iter().flat_map(|it| examples.iter().map(move |example| (it, example))) {
            let open = Vec::from_iter(scheduler.open());
            for (at, _) in compiled.kills((generator.catalog, &mut runner), &mut scheduler, example, &open)? {
                bury(&mut scheduler, at);
            }
        }

        let wanted = Vec::from_iter(formulas.iter().map(|it| it.expr.clone()));
        let mut live = terms::of_member(generator.catalog, &self.plan.ops, &self.param_names(), &wanted);
        self.has_hidden_state = live.iter().any(|it| it.term.is_private);
        live.retain(|it| !it.term.is_private);
        let columns = Columns::new(live);
        let (formulas, rules): (Vec<&Oracle>, Vec<_>) =
            formulas.iter().filter_map(|it| Some((*it, columns.rule(it)?))).unzip();
        let changes = self.contract.method.as_ref().is_some_and(|it| !it.access.is_static() && !path.is_pure(it));
        let has_result = self.contract.site.result.is_some();
        let outcomes = [has_result.then_some(Expr::Result), (changes || !has_result).then_some(Expr::This)];
        let is_described = outcomes.iter().flatten().all(|root| formulas.iter().any(|it| describes(it, root)));
        let (terms, mut scheduler) = (columns.terms(generator.catalog), self.scheduler(path, &[], &Mutants::new()));
        for batch in self.pool.chunks(BATCH).filter(|_| !rules.is_empty()) {
            let targets = Vec::from_iter(scheduler.open().map(|at| scheduler.target(at, BATCH / 3)));
            for mutated in scheduler.run(&mut runner, generator.catalog, batch, &terms, targets)? {
                let Some(original) = mutated.original.and_then(|it| columns.call(&it)) else { continue };
                for (at, effect) in mutated.effects {
                    let is_killed = match effect {
                        Effect::Stopped { .. } => rules.iter().any(|rule| rule.speaks_of(&original)),
                        // `check` passes over a call that throws where a postcondition speaks.
                        Effect::Changed { recording: Some(recording), .. } => columns
                            .call(&recording)
                            .is_some_and(|call| rules.iter().any(|rule| rule.holds(&original) && !rule.holds(&call))),
                        _ => false,
                    };
                    is_killed.then(|| bury(&mut scheduler, at));
                }
            }
        }
        // Code without a mutant, such as a record's `toString`, has nothing that an example could guard.
        self.is_described = is_described || scheduler.mutants.is_empty();
        Ok(())
    }
}

/// Whether it gives the value of the result or a part of it, or a change of the object.
fn describes(oracle: &Oracle, root: &Expr) -> bool {
    let Some(defined) = crate::laws::defined_by(oracle) else { return false };
    let is_frame = oracle.expr.children().iter().any(|it| **it == defined.clone().old());
    let is_size =
        matches!(defined, Expr::Call(_, name, _) | Expr::Field(_, name) if matches!(&**name, "length" | "size"));
    // Such as `!result.isEmpty()`.
    let is_flag =
        *root == Expr::Result && defined != root && [defined.clone(), defined.negated()].contains(&oracle.expr);
    views::is_of(defined, root) && !is_frame && !is_size && !is_flag
}
