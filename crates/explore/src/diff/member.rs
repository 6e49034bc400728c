//! Explores one member: search, shrink, explain. What it gathers then waits for the judge.

use super::budgets::Budgets;
use super::causes::{self, Causes};
use super::changed_code::{ChangedCode, Nearest};
use super::stops::{self, OneSidedStop};
use super::{gaps, stand_ins, suspicion, witnesses};
use crate::api::{Callable, Callee};
use crate::formulas::{self, Draft};
use crate::input::{Catalog, OpId};
use crate::judge::Claim;
use crate::run::Context;
use crate::search::{Attribution, Budget, Finding, Findings, Runner, search};
use crate::search_plan::SearchPlan;
use crate::thinning::thinned;
use crate::{Member, edits};
use java::ClassPath;
use jvm::{Coverage, Worker};
use report::Reliance;

/// The inputs of a search that serve as evidence for formulas, besides those that differ.
const EVIDENCE: usize = 400;

pub struct Gathered<'m> {
    pub member: &'m Member,
    pub findings: Findings,
    /// One for each distinct difference.
    pub claims: Vec<Claim>,
    pub drafts: Vec<Draft>,
    pub one_sided: Option<OneSidedStop>,
    /// The nearest changed code, if some had to run and none did.
    pub missed: Option<String>,
    /// A difference that no witness shows.
    pub suspicion: Option<String>,
    /// With their gaps, if no difference was seen.
    pub relies_on: Vec<Reliance>,
    /// The types of the arguments that were never anything but null.
    pub unbuildable: Vec<String>,
    /// The interfaces that were made up for want of real objects, if the versions agreed with them.
    pub stand_ins: Option<String>,
    pub changes_state: bool,
    pub is_indirect: bool,
    pub causes: Causes,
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
    let search_plan = SearchPlan::of(catalog, member);
    worker.focus(search_plan.focus.clone());
    let mut generator = search_plan.generator(catalog, member, options.seed);
    generator.static_readers = static_readers(generator.catalog, member);
    let mut runner = Runner::new(worker, options.deadline);
    let attribution = match &member.reach {
        Some(reach) => Attribution::Reached { reads_changed_state: reach.reads_changed_state },
        None => Attribution::Unreached,
    };
    let changed_code = ChangedCode::of(api, member.reach.as_ref(), nearest);
    let has_run_enough = |coverage: &Coverage| changed_code.has_run(coverage);
    let budget = search_plan.ops.first().map(|&op| budgets.take(member, generator.catalog.op(op).params.is_empty()));
    let mut findings = match budget {
        Some(budget) => search(&mut generator, &mut runner, attribution, budget, &has_run_enough, &|| judge.warm_up())?,
        None => Findings::default(),
    };

    let one_sided = stops::examine(&mut generator, &mut runner, attribution, &mut findings)?;
    let only_carries = findings.sort_out_carried();
    let distinct = witnesses::distinct(&mut generator, &mut runner, attribution, &mut findings)?;
    let state_root = if callable.is_constructor() { Some(0) } else { callable.has_receiver().then_some(1) };
    let changes_state = distinct.iter().any(|finding| Some(finding.root()) == state_root);
    let is_indirect = !distinct.is_empty() && (only_carries || distinct.iter().all(Finding::is_indirect));
    let claims = distinct.iter().map(|finding| Claim::of(generator.catalog, finding)).collect();
    let shown: Vec<_> = distinct.iter().map(|finding| finding.input.clone()).collect();

    let mut drafts = Vec::new();
    let is_explainable = (!distinct.is_empty() && !only_carries && budgets.explains(member))
        || (options.formulas.preserved && findings.calls > 0);
    if is_explainable && options.formulas.limit > 0 {
        let mut evidence: Vec<_> = distinct.into_iter().map(|finding| finding.input).collect();
        evidence.append(&mut findings.differing);
        evidence.extend(thinned(&findings.corpus, EVIDENCE).cloned());
        let evidence = formulas::Evidence { inputs: evidence, attribution, unsettled_roots: findings.unsettled_roots };
        drafts = formulas::of_member(context, member, &search_plan, &mut generator, &mut runner, evidence)?.drafts;
    }
    let mut unbuildable = search_plan.unbuildable(generator.catalog, &findings);
    let (mut stand_ins, mut suspicion) = (None, None);
    let has_nothing_else = shown.is_empty() && one_sided.is_none() && findings.unsteady().is_none();
    // A service can be built on null collaborators, but then gets nowhere.
    let lacks_collaborator = !unbuildable.is_empty() || !changed_code.has_finished(&findings.coverage);
    if let Some(budget) = budget.filter(|_| has_nothing_else && findings.unshown.is_none() && lacks_collaborator)
        && let Some(tried) =
            stand_ins::try_with(&search_plan, &mut generator, &mut runner, attribution, budget, &has_run_enough)?
    {
        match tried.agreeing {
            Some(agreeing) => {
                findings.add_agreeing(agreeing);
                stand_ins = Some(tried.names);
                unbuildable.clear();
                drafts.clear();
            }
            None => suspicion = Some(format!("it seems to differ with a made-up {}", tried.names)),
        }
    }
    let missed = changed_code.missed(&findings.coverage).map(|mark| gaps::not_run(api, mark));
    let relied_on = changed_code.edits(&findings.coverage);
    let agrees = has_nothing_else
        && suspicion.is_none()
        && unbuildable.is_empty()
        && findings.calls > 0
        && !relied_on.is_empty();
    let mut relies_on = None;
    if let Some(Budget { calls, .. }) = budget.filter(|_| agrees || findings.unshown.is_some() && shown.is_empty()) {
        suspicion = suspicion::find(&mut generator, &mut runner, attribution, &findings, calls)?;
        if suspicion.is_none() {
            relies_on = Some(gaps::of(&mut generator, &mut runner, &findings, &relied_on, calls)?);
            findings.ran_out_of_time |= runner.is_past_deadline();
        }
    }
    let without_gaps = |&(id, role): &(u32, _)| edits::reliance(api, id, role);
    let relies_on = relies_on.unwrap_or_else(|| relied_on.iter().map(without_gaps).collect());
    let causes = causes::of(catalog, &mut runner, member, &shown, is_indirect)?;
    Ok(Gathered {
        member,
        findings,
        claims,
        drafts,
        one_sided,
        missed,
        suspicion,
        relies_on,
        unbuildable,
        stand_ins,
        changes_state,
        is_indirect,
        causes,
        step_limit: runner.step_limit,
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
