//! Explores one member: search, shrink, explain. What it gathers then waits for the judge.

use super::budgets::Budgets;
use super::changed_code::{ChangedCode, Nearest};
use super::stops::{self, Lopsided};
use super::{causes, stand_ins, witnesses};
use crate::Member;
use crate::api::{Callable, Callee};
use crate::approach::Approach;
use crate::formulas::{self, Draft};
use crate::input::{Catalog, OpId};
use crate::judge::Claim;
use crate::run::Context;
use crate::search::{Attribution, Bench, Finding, Findings, search};
use crate::thinning::thinned;
use java::ClassPath;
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
    /// The interfaces that were made up for want of those, and whether the versions then agreed.
    pub stand_ins: Option<(String, bool)>,
    pub changes_state: bool,
    pub is_indirect: bool,
    /// The changed methods that its simplest difference runs.
    pub causes: Vec<String>,
    pub step_limit: u64,
}

pub fn explore<'m>(
    context: &Context,
    budgets: &Budgets,
    nearest: &Nearest,
    catalog: &mut Catalog,
    worker: &mut Worker,
    member: &'m Member,
) -> Result<Gathered<'m>, jvm::Error> {
    let Context { api, options, judge } = context;
    let callable = member.callable();
    let approach = Approach::of(catalog, member);
    worker.focus(approach.focus.clone());
    let mut generator = approach.generator(catalog, member, options.seed);
    generator.static_readers = static_readers(generator.catalog, member);
    let mut bench = Bench::new(worker, options.deadline);
    let attribution = match &member.reach {
        Some(reach) => Attribution::Reached { reads_changed_state: reach.reads_changed_state },
        None => Attribution::Unreached,
    };
    let changed_code = ChangedCode::of(api, member.reach.as_ref(), nearest);
    let has_run_enough = |ran: &[u32]| changed_code.missed(ran).is_empty();
    let budget = approach.ops.first().map(|&op| budgets.take(member, generator.catalog.op(op).params.is_empty()));
    let mut findings = match budget {
        Some(budget) => search(&mut generator, &mut bench, attribution, budget, &has_run_enough, &|| judge.warm_up())?,
        None => Findings::default(),
    };

    let lopsided = stops::examine(&mut generator, &mut bench, attribution, &mut findings)?;
    let only_carries = findings.sort_out_carried();
    let distinct = witnesses::distinct(&mut generator, &mut bench, attribution, &mut findings)?;
    let state_root = if callable.is_constructor() { Some(0) } else { callable.has_receiver().then_some(1) };
    let changes_state = distinct.iter().any(|finding| Some(finding.root()) == state_root);
    let is_indirect = !distinct.is_empty() && (only_carries || distinct.iter().all(Finding::is_indirect));
    let claims = distinct.iter().map(|finding| Claim::of(generator.catalog, finding)).collect();
    let simplest = distinct.first().map(|finding| finding.input.clone());

    let mut drafts = Vec::new();
    let is_explainable = (!distinct.is_empty() && !only_carries && budgets.explains(member))
        || (options.formulas.preserved && findings.calls > 0);
    if is_explainable && options.formulas.limit > 0 {
        let mut evidence: Vec<_> = distinct.into_iter().map(|finding| finding.input).collect();
        evidence.append(&mut findings.differing);
        evidence.extend(thinned(&findings.corpus, EVIDENCE).cloned());
        let evidence = formulas::Evidence { inputs: evidence, attribution, unsettled_roots: findings.unsettled_roots };
        drafts = formulas::of_member(context, member, &approach, &mut generator, &mut bench, evidence)?.drafts;
    }
    let mut unbuildable = approach.unbuildable(generator.catalog, &findings);
    let mut stand_ins = None;
    let has_nothing_else = simplest.is_none() && lopsided.is_none() && findings.unsteady().is_none();
    if let Some(budget) = budget.filter(|_| has_nothing_else && !unbuildable.is_empty())
        && let Some(tried) =
            stand_ins::try_with(&approach, &mut generator, bench.worker, attribution, budget, &has_run_enough)?
    {
        stand_ins = Some((tried.names, tried.agreeing.is_some()));
        if let Some(agreeing) = tried.agreeing {
            (findings, unbuildable) = (agreeing, Vec::new());
            drafts.clear();
        }
    }
    let causes =
        simplest.map_or(Ok(Vec::new()), |input| causes::of(catalog, &mut bench, member, &input, is_indirect))?;
    let missed = changed_code.missed(&findings.marks);
    Ok(Gathered {
        member,
        findings,
        claims,
        drafts,
        lopsided,
        missed,
        unbuildable,
        stand_ins,
        changes_state,
        is_indirect,
        causes,
        step_limit: bench.step_limit,
    })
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
