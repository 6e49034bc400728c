//! Runs the edited annotations of Bean Validation, Jackson and routers, with the project's own release of each.
//!
//! An annotation may mean more than those frameworks make of it, so one that shows no difference stays unchecked.

mod probes;
pub(crate) mod routing;

use crate::diff::simplest;
use crate::input::{Catalog, Clues, Generator};
use crate::judge::Claim;
use crate::run::{self, Context, Driver, Options, Task};
use crate::search::{Attribution, Budget, GENEROUS_STEP_LIMIT, Runner, plain_search};
use crate::{Api, Scope, edits, routes, search_plan};
use java::{DeclarationEdit, Target, Type};
use jvm::{Difference, Observation, Place, Symbol, Worker};
use model::{MemberName, Reliance, Role, Verdict, Witness};
use probes::{Inputs, Probe, Question};

const CALLS: u64 = 8_000;

/// A framework takes far more steps than most members do.
const STEP_LIMIT: u64 = 2_000_000;

struct Annotated {
    edit: DeclarationEdit,
    member: MemberName,
    /// Each with the generated class that evaluates it.
    probes: Vec<(String, Probe)>,
}

impl Task for Annotated {
    fn class(&self) -> &str {
        &self.edit.class.name
    }

    fn name(&self) -> String {
        self.member.subject()
    }

    fn weight(&self) -> u64 {
        CALLS
    }
}

/// A changed member for each edit that a framework treats otherwise. `owns` tells which classes to look at.
pub fn diff(
    api: &Api,
    scope: &dyn Scope,
    owns: &dyn Fn(&str) -> bool,
    options: &Options,
) -> Result<Vec<model::Member>, jvm::Error> {
    Ok([of_bindings(api, scope, owns, options)?, routing::diff(api, scope, owns, options)?].concat())
}

fn of_bindings(
    api: &Api,
    scope: &dyn Scope,
    owns: &dyn Fn(&str) -> bool,
    options: &Options,
) -> Result<Vec<model::Member>, jvm::Error> {
    let task = |(at, edit): (usize, DeclarationEdit)| {
        let (member, probes) = (probes::member(api, &edit), probes::of(api, &edit));
        let is_wanted = scope.has_class(&member.class) && scope.has_member(&member.class, &member.name);
        let probes = Vec::from_iter((0..).map(|nth| format!("ManticProbe{at}x{nth}")).zip(probes));
        (is_wanted && owns(&edit.class.name) && !probes.is_empty()).then_some(Annotated { edit, member, probes })
    };
    let tasks = edits::declaration_edits(api).into_iter().enumerate().filter_map(task).collect();
    let units = run::units(tasks, options.shard);
    if units.is_empty() {
        return Ok(Vec::new());
    }
    let source = source(api, units.iter().flatten().flat_map(|task| &task.probes));
    let Ok(generated) = options.workers.compile(&[("ManticProbes.java", &source)], &api.new.paths)? else {
        return Ok(Vec::new());
    };
    let driver = Driver::open(api, options, Some(generated.folder()))?;
    let found = driver.run(&units, |mut unit| {
        let context = unit.context;
        unit.each(|catalog, worker, task| explore(context, catalog, worker, task))
    })?;
    Ok(found.into_iter().flatten().flatten().collect())
}

/// A class for each probe, and one for each framework's object, which is slow to make.
fn source<'p>(api: &Api, probes: impl Iterator<Item = &'p (String, Probe)>) -> String {
    let (mut source, mut frameworks) = (String::new(), Vec::new());
    for (class, Probe { framework, pieces, inputs, .. }) in probes {
        if !frameworks.contains(&framework) {
            let (at, ty, value) = (frameworks.len(), &framework.class, &framework.construction);
            source += &format!("class ManticFramework{at} {{ static final {ty} IT = {value}; }}\n");
            frameworks.push(framework);
        }
        let at = frameworks.iter().position(|it| *it == framework).unwrap_or_default();
        let params = Vec::from_iter((1..pieces.len()).map(|nth| format!("Object a{nth}"))).join(", ");
        let cast = if let Inputs::Object(ty) = inputs { format!("({}) ", api.source_name(ty)) } else { String::new() };
        let rest = String::from_iter((1..).zip(&pieces[1..]).map(|(nth, piece)| format!("{cast}a{nth}{piece}")));
        let body = format!("return ManticFramework{at}.IT{}{rest};", pieces[0]);
        source += &format!("class {class} {{ public static Object run({params}) throws Throwable {{ {body} }} }}\n");
    }
    source
}

fn explore(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    task: &Annotated,
) -> Result<Option<model::Member>, jvm::Error> {
    for (class, probe) in &task.probes {
        let Some((witness, calls)) = witness(context, catalog, worker, class, probe)? else { continue };
        let route = if let Target::Method(method, Some(_)) = &task.edit.target { Some(method) } else { None };
        return Ok(Some(model::Member {
            route: route.and_then(|method| routes::of(&context.api.new, method)),
            is_edited: true,
            calls,
            witness: Some(Witness { summary: Some(summary(probe.question, &witness)), arguments: None, ..witness }),
            relies_on: vec![Reliance { edit: edits::key(&task.edit), role: Role::Cause, gaps: Vec::new() }],
            ..task.member.entry(Verdict::Changed)
        }));
    }
    Ok(None)
}

/// With the number of calls that were made.
fn witness(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    class: &str,
    probe: &Probe,
) -> Result<Option<(Witness, u64)>, jvm::Error> {
    let params = match &probe.inputs {
        Inputs::Object(ty) => Some(vec![catalog.type_id(ty)]),
        Inputs::Json => Some(vec![catalog.type_id(&Type::class("java.lang.String"))]),
        Inputs::OfCall(callable) => catalog.member_ops(callable).first().map(|&op| catalog.op(op).params.clone()),
    };
    let objects = vec!["java.lang.Object".into(); probe.pieces.len() - 1];
    let symbol = Symbol::Method { owner: class.into(), name: "run".into(), params: objects };
    let Some(op) = params.and_then(|params| catalog.expression(probe.template(), params, symbol)) else {
        return Ok(None);
    };
    let literals = search_plan::literals(context.options.seed, &probe.pieces.concat(), &probe.constants);
    let generator = &mut Generator::for_member(catalog, literals, &[op], Clues::of_constants(&probe.constants));
    worker.focus(Vec::new());
    // The first calls have the framework read the class, which must not be cut short.
    let first = Vec::from_iter((0..8).map(|_| generator.fresh()));
    Runner::new(worker, None).compare(generator.catalog, &first, GENEROUS_STEP_LIMIT)?;

    let runner = &mut Runner::new(worker, context.options.deadline);
    runner.step_limit = STEP_LIMIT;
    let calls = context.options.calls.unwrap_or(CALLS);
    let findings =
        plain_search(generator, runner, Budget { calls, is_flexible: true, until: context.options.deadline })?;
    // How a framework fails on a malformed input is beside the point.
    let is_telling = |it: &Difference| {
        let throws = it.observations.iter().all(|it| matches!(it, Observation::Throws(_)));
        it.place == Place::Root(0) && it.observer == "value" && !throws
    };
    let in_result = findings.differences.iter().filter(|(.., it)| is_telling(&it.difference));
    let Some((.., best)) = in_result.min_by_key(|(kind, cost, _)| (kind.doubt, kind.throws(), *cost)) else {
        return Ok(None);
    };
    let finding = simplest(generator, runner, Attribution::Anyone, best, &|_, _| true)?;
    let claim = Claim::of(generator.catalog, &finding);
    Ok(context.judge.rule([&claim].into_iter())?.witness(&claim).map(|witness| (witness, findings.calls)))
}

fn summary(question: Question, witness: &Witness) -> String {
    // A number of violations, or a list of them.
    let size = |outcome: &model::Outcome| outcome.to_string().parse().unwrap_or(outcome.to_string().len());
    match question {
        Question::Violations if size(&witness.new) > size(&witness.old) => "validation now rejects this",
        Question::Violations => "validation no longer rejects this",
        Question::Writing => "is written as other JSON",
        Question::Reading => "is read from JSON in another way",
    }
    .into()
}
