//! Explores one member: search, shrink, explain. What it gathers then waits for the judge.

use super::changed_code::ChangedCode;
use super::explain::{self, Draft};
use super::judge::Claim;
use super::lab::Lab;
use super::stops::{self, Lopsided};
use super::{Context, method_key, terms, witnesses};
use crate::Member;
use crate::api::{Callable, Callee};
use crate::input::{Catalog, Generator, Literals, OpId, TypeId};
use crate::search::{Attribution, Bench, Finding, Findings, search};
use java::{ClassPath, Constant, Method, MethodRef, Name, Type};
use jvm::Worker;

/// The inputs of a search that serve as evidence for formulas, besides those that differ.
const EVIDENCE: usize = 400;

pub struct Gathered<'m> {
    pub member: &'m Member,
    pub findings: Findings,
    /// One for each distinct difference.
    pub claims: Vec<Claim>,
    pub drafts: Vec<Draft>,
    pub lopsided: Option<Lopsided>,
    /// Changed code that had to run and did not.
    pub missed: Vec<String>,
    /// The types of the arguments that were never anything but null.
    pub unbuildable: Vec<String>,
    pub changes_state: bool,
    pub is_indirect: bool,
    pub step_limit: u64,
}

/// Random numbers that depend on the seed and on what is explored, but not on what was explored before.
pub fn literals(seed: u64, subject: &str, constants: &[Constant]) -> Literals {
    let mixed = subject.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    Literals::new(fastrand::Rng::with_seed(mixed), constants)
}

pub fn explore<'m>(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    member: &'m Member,
) -> Result<Gathered<'m>, jvm::Error> {
    let Context { api, options, judge, budgets } = context;
    let callable = member.callable();
    let methods = member.old.as_ref().and_then(|old| old.method()).zip(callable.method());
    let constants =
        methods.map_or_else(Vec::new, |(old, new)| api.changes.nearby_constants(&api.old, &api.new, old, new));
    let mut focus: Vec<_> = member.reach.iter().flat_map(|reach| &reach.methods).map(method_key).collect();
    focus.extend(callable.method().map(|method| method_key(&MethodRef::from(&**method))));
    worker.focus(focus);

    let ops = catalog.member_ops(callable);
    let suspects = suspects(catalog, member, &ops, &constants);
    let subject = format!("{}.{}{:?}", member.class, callable.name(), callable.erased_params());
    let mut generator = Generator::for_member(catalog, literals(options.seed, &subject, &constants), &ops, suspects);
    generator.static_readers = static_readers(generator.catalog, member);
    let mut bench = Bench::new(worker, options.deadline);
    let attribution = match &member.reach {
        Some(reach) => Attribution::Reached { reads_changed_state: reach.reads_changed_state },
        None => Attribution::Unreached,
    };
    let changed_code = ChangedCode::of(api, member.reach.as_ref());
    let mut findings = match ops.first() {
        Some(&op) => {
            let budget = budgets.take(member, generator.catalog.op(op).params.is_empty());
            let has_run_enough = |ran: &[u32]| changed_code.missed(ran).is_empty();
            search(&mut generator, &mut bench, attribution, budget, &has_run_enough, &|| judge.warm_up())?
        }
        None => Findings::default(),
    };

    let lopsided = stops::examine(&mut generator, &mut bench, attribution, &mut findings)?;
    let distinct = witnesses::distinct(&mut generator, &mut bench, attribution, &mut findings)?;
    let state_root = if callable.is_constructor() { Some(0) } else { callable.has_receiver().then_some(1) };
    let changes_state = distinct.iter().any(|finding| Some(finding.root()) == state_root);
    let is_indirect = !distinct.is_empty() && distinct.iter().all(Finding::is_indirect);
    let claims = distinct.iter().map(|finding| Claim::of(generator.catalog, finding)).collect();

    let mut drafts = Vec::new();
    let is_explainable = !distinct.is_empty() || (options.formulas.preserved && findings.calls > 0);
    if let Some(method) = callable.method().filter(|_| is_explainable && options.formulas.limit > 0) {
        let mut evidence: Vec<_> = distinct.into_iter().map(|finding| finding.input).collect();
        evidence.append(&mut findings.differing);
        evidence.extend(findings.corpus.iter().step_by(findings.corpus.len().div_ceil(EVIDENCE).max(1)).cloned());
        let terms = terms::of_member(generator.catalog, &ops, &param_names(context, member, method));
        let mut lab = Lab::new(&mut generator, &mut bench, attribution, terms, findings.unsettled_roots);
        let formulas = explain::formulas(&mut lab, infer::Point::Call, evidence, &constants, options.formulas)?;
        drafts.extend(formulas.into_iter().map(|formula| Draft::new(generator.catalog, formula)));
    }
    let unbuildable = ops.first().map_or_else(Vec::new, |&op| unbuildable(catalog, op, &findings));
    let missed = changed_code.missed(&findings.marks);
    Ok(Gathered {
        member,
        findings,
        claims,
        drafts,
        lopsided,
        missed,
        unbuildable,
        changes_state,
        is_indirect,
        step_limit: bench.step_limit,
    })
}

/// Types worth passing where a supertype is accepted: the receiver's, and those that the code names.
fn suspects(catalog: &mut Catalog, member: &Member, ops: &[OpId], constants: &[Constant]) -> Vec<TypeId> {
    let receiver = ops.first().filter(|_| member.callable().has_receiver()).map(|&op| catalog.op(op).params[0]);
    let named = constants.iter().filter_map(|constant| match constant {
        Constant::Class(ty) if !ty.is_class("java.lang.Object") && !matches!(ty, Type::Prim(_)) => Some(ty),
        _ => None,
    });
    // An object of a changed class would get the member blamed, so only the member's own code may ask for one.
    let api = catalog.api;
    let own_constants = member.callable().method().map(|method| api.new.constants(method)).unwrap_or_default();
    let is_harmless = |name: &Name| {
        api.new
            .class(name)
            .is_some_and(|it| api.new.is_jdk(name) || !(it.access.is_abstract() || api.is_affected(name)))
    };
    let named = named.filter(|ty| {
        ty.class_name().is_none_or(is_harmless) || own_constants.contains(&Constant::Class((*ty).clone()))
    });
    let mut suspects: Vec<_> = named.take(12).map(|ty| catalog.type_id(ty)).collect();
    let copies = if &**member.callable().name() == "equals" { 1 + suspects.len() } else { 1 };
    suspects.extend(receiver.into_iter().flat_map(|receiver| std::iter::repeat_n(receiver, copies)));
    suspects.retain(|&ty| catalog.can_make(ty));
    suspects
}

/// The static members of its class through which a member's change to static state may show. One that runs changed code
/// itself would get this member blamed.
fn static_readers(catalog: &mut Catalog, member: &Member) -> Vec<OpId> {
    let api = catalog.api;
    let writes = |callable: &Option<Callable>, version: &ClassPath| {
        callable.as_ref().and_then(Callable::method).is_some_and(|method| version.writes_static_state(method))
    };
    if member.reach.is_none() || !(writes(&member.old, &api.old) || writes(&member.new, &api.new)) {
        return Vec::new();
    }
    let is_reader = |callable: &&Callable| match &callable.callee {
        Callee::Field(field) => !field.access.is_final(),
        Callee::Method(method) => {
            let is_only_told = api.changes.reach(method, method).is_some_and(|reach| !reach.by_calls);
            method.returns.is_some() && is_only_told && !api.new.writes_static_state(method)
        }
    };
    let callables = api.callables(&member.callable().class);
    callables.iter().filter(|it| !it.has_receiver()).filter(is_reader).flat_map(|it| catalog.member_ops(it)).collect()
}

fn unbuildable(catalog: &mut Catalog, op: OpId, findings: &Findings) -> Vec<String> {
    let op = catalog.op(op).clone();
    let mut types = Vec::new();
    for (at, &param) in op.params.iter().enumerate().take(64) {
        let is_receiver = at == 0 && op.callable.has_receiver();
        let is_lacking = match findings.calls {
            0 => {
                !catalog.can_make(param) || (is_receiver && findings.unbuilt.is_some() && findings.unobserved.is_none())
            }
            // A few calls prove nothing: null may simply have been drawn each time.
            calls => findings.given_args >> at & 1 == 0 && (calls > 100 || !catalog.can_make(param)),
        };
        let name = catalog.api.source_name(catalog.ty(param));
        if is_lacking && name != "java.lang.Void" && !types.contains(&name) {
            types.push(name);
        }
    }
    types
}

fn param_names(context: &Context, member: &Member, method: &Method) -> Vec<Name> {
    let compiled = || member.old.as_ref()?.method()?.param_names.clone();
    let written = || (context.options.param_names)(&*context.api.new.class(&method.owner)?, method);
    let numbered = || (0..method.params.len()).map(|at| format!("arg{at}").into()).collect();
    let names: Vec<Name> = method.param_names.clone().or_else(compiled).or_else(written).unwrap_or_else(numbered);
    // These two words have a meaning of their own in a formula.
    names
        .into_iter()
        .map(|name| if matches!(&*name, "result" | "old") { format!("{name}_").into() } else { name })
        .collect()
}
