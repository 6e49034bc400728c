//! Explores one member: search, shrink, explain. What it gathers then waits for the judge.

use super::budgets::Budgets;
use super::causes::{self, Causes};
use super::changed_code::ChangedCode;
use super::leads::Lead;
use super::stops::{self, OneSidedStop};
use super::widening::{Place, Widening};
use super::{gaps, second_calls, static_state, suspicion, witnesses};
use crate::formulas::{self, Draft};
use crate::input::{Catalog, FollowUp, Generator, Scenario, Setting, guesses};
use crate::judge::Claim;
use crate::run::Context;
use crate::search::{Attribution, Budget, Finding, Findings, Runner, search};
use crate::search_plan::SearchPlan;
use crate::thinning::thinned;
use crate::{Api, Member, edits};
use java::Blindness;
use jvm::{Coverage, Worker};
use model::Reliance;
use spec::{Expr, Literal};

/// The inputs of a search that serve as evidence for formulas, besides those that differ.
const EVIDENCE: usize = 400;

/// Of the edits that a member reaches, so many of the nearest are searched for clues.
const NEAR_EDITS: usize = 8;

/// A search mostly finds a text for each of so many edits.
const FEW_EDITS: usize = 4;

pub struct Gathered<'m> {
    pub member: &'m Member,
    pub findings: Findings,
    /// One for each distinct difference.
    pub claims: Vec<Claim>,
    /// Other ways to show a difference, in case no claim replays.
    pub guesses: Vec<Claim>,
    pub drafts: Vec<Draft>,
    pub when: Option<model::When>,
    /// The inputs of the claims.
    pub shown: Vec<Scenario>,
    pub one_sided: Option<OneSidedStop>,
    /// The nearest changed code, if some had to run and none did.
    pub missed: Option<String>,
    /// A difference that no witness shows.
    pub suspicion: Option<String>,
    /// With their gaps, if no difference was seen.
    pub relies_on: Vec<Reliance>,
    /// The types of the arguments that were never anything but null.
    pub unbuildable: Vec<String>,
    /// A method of a double for which no answer could be made.
    pub unanswerable: Option<String>,
    pub changes_logging: bool,
    pub changes_state: bool,
    pub is_indirect: bool,
    pub causes: Causes,
    pub step_limit: u64,
}

/// The inputs that differ, among a few calls from these leads.
pub fn try_leads(
    context: &Context,
    catalog: &mut Catalog,
    worker: &mut Worker,
    member: &Member,
    leads: &[&Lead],
    thinning: u64,
) -> Result<Vec<Scenario>, jvm::Error> {
    let plan = SearchPlan::of(catalog, member);
    worker.focus(plan.focus.clone());
    let generator = &mut generator(context.api, &plan, catalog, member, context.options.seed);
    leads.iter().for_each(|lead| lead.sow(generator, None, thinning));
    let runner = &mut Runner::new(worker, context.options.deadline);
    let budget =
        Budget { calls: 2 * generator.seeded.len() as u64, is_flexible: false, until: context.options.deadline };
    let findings = search(generator, runner, attribution(member), budget, &|_| true, &|| ())?;
    Ok(findings.differing.into_iter().map(|finding| finding.input).collect())
}

fn attribution(member: &Member) -> Attribution {
    match &member.reach {
        Some(reach) => Attribution::Reached { reads_changed_state: reach.reads_changed_state },
        None => Attribution::Unreached,
    }
}

/// `sow` gives the search its first inputs.
pub fn explore<'m>(
    context: &Context,
    budgets: &Budgets,
    catalog: &mut Catalog,
    worker: &mut Worker,
    member: &'m Member,
    sow: &dyn Fn(&mut Generator),
) -> Result<Gathered<'m>, jvm::Error> {
    let Context { api, options, judge } = context;
    let plan = SearchPlan::of(catalog, member);
    worker.focus(plan.focus.clone());
    let generator = &mut generator(api, &plan, catalog, member, options.seed);
    let (runner, attribution) = (&mut Runner::new(worker, options.deadline), attribution(member));
    (runner.thinning_of_search, runner.thinning_of_stages) =
        (budgets.thinning_of_search(), budgets.thinning_of_stages());
    let changed_code = ChangedCode::of(api, member.reach.as_ref(), budgets.nearest);
    let has_run_enough = |coverage: &Coverage| changed_code.has_run(coverage);
    let budget = plan.ops.first().map(|&op| budgets.take(member, generator.catalog.op(op).params.is_empty()));
    let mut findings = match budget {
        Some(budget) => {
            sow(generator);
            search(generator, runner, attribution, budget, &has_run_enough, &|| judge.warm_up())?
        }
        None => Findings::default(),
    };

    second_calls::examine(generator, runner, attribution, &mut findings)?;
    let one_sided = stops::examine(generator, runner, attribution, &mut findings)?;
    findings.sort_out_broken();
    let only_carries = findings.sort_out_carried();
    let distinct = witnesses::distinct(generator, runner, attribution, &mut findings)?;
    let is_indirect = !distinct.is_empty() && (only_carries || distinct.iter().all(Finding::is_indirect));
    let shown: Vec<_> = distinct.iter().map(|finding| finding.input.clone()).collect();
    let (by_chance, about_chance) = suspicion::about_unsteady(generator, runner, &findings)?.unzip();
    let guesses = [about_hash_code(generator.catalog, member, &distinct), about_chance.unwrap_or_default()].concat();
    let differing = if shown.is_empty() { by_chance.as_slice() } else { &shown };

    let claims = Vec::from_iter(distinct.iter().map(|finding| Claim::of(generator.catalog, finding)));
    let (mut of_witness, mut widened) = (None, Vec::new());
    if let Some(claim) = claims.first().filter(|_| options.formulas.limit > 0) {
        runner.start_lesser_stage();
        let places =
            Place::all(generator.catalog, &shown[0], claim.short(), &member.named_entry(api, options).param_names);
        let (witnesses, differing, found) = (&distinct, &findings.differing, &mut widened);
        of_witness = Widening { generator, runner, attribution, witnesses, differing, found }.when(&places)?;
    }

    let mut explained = formulas::Drafts::default();
    let commands =
        Vec::from_iter(distinct.iter().filter(|it| it.input.world.is_usual()).flat_map(formulas::terms::recounted));
    let has_terms = distinct.iter().any(speaks_of_values) || !commands.is_empty();
    let is_explainable =
        (has_terms && !only_carries && budgets.explains(member)) || (options.formulas.preserved && findings.calls > 0);
    if is_explainable && options.formulas.limit > 0 {
        let inputs = shown
            .iter()
            .chain(findings.differing.iter().map(|it| &it.input))
            .chain(thinned(&widened, EVIDENCE / 4))
            .chain(thinned(&findings.corpus, EVIDENCE))
            .cloned();
        let evidence = formulas::Evidence {
            inputs: inputs.collect(),
            attribution,
            unsettled_roots: findings.unsettled_roots,
            commands,
            follow_ups: shown.iter().flat_map(|it| &it.follow_ups).filter(|it| it.root == 0).cloned().collect(),
        };
        explained = formulas::of_member(context, member, &plan, generator, runner, evidence)?;
    }

    let when = explained.when.and_then(|when| as_far_as_known(when, member, &shown)).or(of_witness);

    let unbuildable = plan.unbuildable(generator.catalog, &findings);
    let suspicion = if shown.is_empty() { suspicion::described(generator, runner, &findings)? } else { None };
    let relied_on = changed_code.edits(&findings.coverage);
    let has_doubts = !shown.is_empty() || one_sided.is_some() || findings.unsteady().is_some() || suspicion.is_some();
    let mut relies_on = match budget.filter(|_| !has_doubts && unbuildable.is_empty() && findings.calls > 0) {
        Some(budget) if !relied_on.is_empty() => {
            let gaps = gaps::of(generator, runner, &findings, &relied_on, budget.calls)?;
            findings.ran_out_of_time |= runner.is_past_deadline();
            gaps
        }
        _ => relied_on.iter().map(|&(id, role)| edits::reliance(api, id, role)).collect(),
    };
    let writer =
        member.reach.as_ref().and_then(|reach| budgets.nearest.unchecked_writer(reach)).filter(|_| !has_doubts);
    relies_on.extend(writer.map(|id| gaps::of_unchecked_writer(api, id)));
    // The findings wait for the rest of the unit, and inputs with doubles and wide records are large.
    (findings.corpus, findings.differing, findings.goals) = Default::default();
    if !generator.clues.static_writers.is_empty() {
        // A counter gives another number each time, and is steady for all that.
        findings.certain.iter_mut().for_each(|input| input.world.set(Setting::Fresh));
    }
    let callable = member.callable();
    let state_root = if callable.is_constructor() { Some(0) } else { callable.has_receiver().then_some(1) };
    Ok(Gathered {
        member,
        claims,
        guesses,
        drafts: explained.drafts,
        when,
        one_sided,
        missed: changed_code.missed(&findings.coverage).map(|mark| gaps::not_run(api, mark)),
        suspicion,
        relies_on,
        unbuildable,
        unanswerable: generator.unanswerable.take(),
        changes_logging: near_edits(api, member).take(1).any(|edit| api.changes.changes_logging(edit)),
        changes_state: distinct.iter().any(|finding| speaks_of_values(finding) && Some(finding.root()) == state_root),
        is_indirect,
        causes: causes::of(generator.catalog, runner, member, differing, is_indirect)?,
        step_limit: runner.step_limit,
        findings,
        shown,
    })
}

fn generator<'c, 'a>(
    api: &Api,
    plan: &SearchPlan,
    catalog: &'c mut Catalog<'a>,
    member: &Member,
    seed: u64,
) -> Generator<'c, 'a> {
    let mut generator = plan.generator(catalog, member, seed);
    generator.compares = true;
    let spots = Vec::from_iter(near_edits(api, member).flat_map(|edit| api.changes.blind_spots(edit)));
    generator.clues.compares_identity = spots.iter().any(|spot| spot.kind == Blindness::ComparesIdentity);
    generator.clues.loads_changed_resource = spots.iter().any(|spot| matches!(spot.kind, Blindness::Loads(_)));
    static_state::add_clues(generator.catalog, member, &mut generator.clues);
    generator
}

fn near_edits<'a>(api: &'a Api, member: &'a Member) -> impl Iterator<Item = &'a java::CodeEdit> {
    let edits = member.reach.iter().flat_map(|reach| &reach.edits).take(NEAR_EDITS);
    edits.map(|(id, _)| &api.changes.edits()[*id as usize])
}

/// Inference sees few calls under another setting, few of the later calls that could show a difference, and seldom a text
/// for each of many edits. A condition may then be sufficient, but nothing tells that it is necessary.
fn as_far_as_known(when: model::When, member: &Member, witnesses: &[Scenario]) -> Option<model::When> {
    let takes_arguments = |it: &FollowUp| it.links.iter().any(|link| !link.call.args.is_empty());
    let is_on_text = when.expr.contains(&|part| matches!(part, Expr::Literal(Literal::String(_))));
    let edits = member.reach.as_ref().map_or(0, |reach| reach.edits.len());
    let is_all_seen = witnesses.iter().all(|it| it.world.is_usual() && !it.follow_ups.iter().any(takes_arguments))
        && (!is_on_text || edits <= FEW_EDITS);
    let is_necessary = when.is_necessary && is_all_seen;
    (is_necessary || when.is_sufficient).then_some(model::When { is_necessary, ..when })
}

/// Formulas speak of results, exceptions and state, in the usual world.
fn speaks_of_values(finding: &Finding) -> bool {
    matches!(&*finding.difference.observer, "value" | "class" | "identity") && finding.input.world.is_usual()
}

fn about_hash_code(catalog: &Catalog, member: &Member, distinct: &[Finding]) -> Vec<Claim> {
    let Some(first) = distinct.first().filter(|_| &**member.callable().name() == "hashCode") else { return Vec::new() };
    guesses(catalog, &first.input, &first.difference)
        .iter()
        .map(|guess| Claim::showing(catalog, &first.input, guess))
        .collect()
}
