//! A few members of one class, explored on one pair of class loaders and judged together.

use super::budgets::Budgets;
use super::leads::{self, Lead};
use super::member::{self, Gathered};
use super::verdict;
use crate::input::{Generator, Scenario, Seed};
use crate::reuse::Reusable;
use crate::run::{Task, Unit};
use crate::{Api, Member, edits, steadiness};
use java::{Example, Need, Reach};
use model::Verdict;
use serde::{Deserialize, Serialize};

/// It knows its unit's members by their places.
#[derive(Default, Serialize, Deserialize)]
pub struct UnitResult {
    pub members: Vec<model::Member>,
    /// A member whose class is to have its invariants inferred.
    pub stateful: Option<usize>,
    pub leads: Vec<Lead>,
    /// The members whose calls showed no difference, each with the seeds that it has had.
    alike: Vec<(usize, Vec<Seed>)>,
    /// Of any member, even one that gets no line.
    is_cut_short: bool,
}

impl Reusable for UnitResult {
    fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn lacks_objects(&self) -> bool {
        self.members.iter().any(|member| !member.needs_factories.is_empty())
    }
}

/// A member that showed no difference, with the leads that it has not had.
pub struct Retry<'m, 'l> {
    pub member: &'m Member,
    pub leads: Vec<&'l Lead>,
}

impl Task for Retry<'_, '_> {
    fn class(&self) -> &str {
        self.member.binary_class()
    }

    fn name(&self) -> String {
        Task::name(&self.member)
    }

    fn weight(&self) -> u64 {
        self.member.default_calls()
    }
}

impl UnitResult {
    /// `all` are the leads of the whole run.
    pub fn retries<'m, 'l>(&self, api: &Api, unit: &[&'m Member], all: &'l [Lead]) -> Vec<Retry<'m, 'l>> {
        let retry = |(at, had): &(usize, Vec<Seed>)| {
            let (member, new) = (unit[*at], all.iter().filter(|lead| !had.contains(&lead.seed)).map(|lead| (lead, ())));
            Retry { member, leads: leads::nearest(api, member, new).into_iter().map(|(lead, ())| lead).collect() }
        };
        self.alike.iter().map(retry).filter(|it| !it.leads.is_empty()).collect()
    }
}

/// Each member starts from the witnesses of those before it.
pub fn explore(unit: &mut Unit<&Member>, budgets: &Budgets, examples: &[Example]) -> Result<UnitResult, jvm::Error> {
    let (context, api) = (unit.context, unit.context.api);
    let (mut witnesses, mut alike) = (Vec::<(Lead, Scenario)>::new(), Vec::new());
    let gathered = unit.each(|catalog, worker, &member| {
        let near = leads::nearest(api, member, witnesses.iter().map(|(lead, input)| (lead, input)));
        let sow = |generator: &mut Generator| {
            near.iter().for_each(|(lead, input)| lead.sow(generator, Some(input), 1));
            leads::sow_examples(generator, member, examples);
        };
        let gathered = member::explore(context, budgets, catalog, worker, member, &sow)?;
        let is_alike = gathered.shown.is_empty() && gathered.findings.calls > 0;
        alike.push(is_alike.then(|| near.iter().map(|(lead, _)| lead.seed.clone()).collect()));
        let edits = Vec::from_iter(gathered.causes.edits.iter().map(|&id| edits::lasting_id(api, id)));
        let lead = |input| Lead { seed: Seed::of(catalog, input), edits: edits.clone() };
        witnesses.extend(gathered.shown.iter().map(|input| (lead(input), input.clone())));
        Ok(gathered)
    })?;
    let alike = alike.into_iter().enumerate().filter_map(|(at, had)| Some((at, had?))).collect();
    let leads = witnesses.into_iter().map(|(lead, _)| lead).collect();
    Ok(UnitResult { leads, alike, ..judged(unit, gathered.into_iter().enumerate())? })
}

/// Tries each member with its leads, and explores those again that then differ.
pub fn retry(unit: &mut Unit<Retry>, budgets: &Budgets) -> Result<UnitResult, jvm::Error> {
    let context = unit.context;
    let gathered = unit.each(|catalog, worker, &Retry { member, ref leads }| {
        let differing = member::try_leads(context, catalog, worker, member, leads, budgets.thinning_of_search())?;
        let sow = |generator: &mut Generator| generator.seeded.clone_from(&differing);
        (!differing.is_empty()).then(|| member::explore(context, budgets, catalog, worker, member, &sow)).transpose()
    })?;
    judged(unit, gathered.into_iter().enumerate().filter_map(|(at, gathered)| Some((at, gathered?))))
}

fn judged<'m, T>(unit: &Unit<T>, all: impl Iterator<Item = (usize, Gathered<'m>)>) -> Result<UnitResult, jvm::Error> {
    let (places, gathered): (Vec<_>, Vec<_>) = all.unzip();
    let (context, options) = (unit.context, unit.context.options);
    let claims = gathered
        .iter()
        .flat_map(|it| it.claims.iter().chain(&it.guesses).chain(it.drafts.iter().filter_map(|it| it.claim.as_ref())));
    let rulings = context.judge.rule(claims)?;
    let unsteady = unsteady_inputs(unit, &gathered)?;

    let mut result = UnitResult::default();
    for ((gathered, unsteady), place) in gathered.into_iter().zip(unsteady).zip(places) {
        let (member, changes_state) = (gathered.member, gathered.changes_state);
        let mut entry = verdict::draw(&unit.catalog, gathered, &rulings, unsteady);
        result.is_cut_short |= entry.cut_short;
        if entry.verdict == Verdict::Changed || !entry.oracles.is_empty() {
            entry.param_names = member.named_entry(context.api, options).param_names;
        }
        let is_stateful = member.callable().has_receiver() && options.formulas.preserved;
        if is_stateful || (changes_state && entry.verdict == Verdict::Changed) {
            result.stateful.get_or_insert(place);
        }
        if member.only_if.is_none_or(|verdicts| verdicts.contains(&entry.verdict)) {
            result.members.push(member.as_reported(context.api, entry));
        }
    }
    Ok(result)
}

/// For each member with no difference, an input to which one version gives different answers.
fn unsteady_inputs<T>(unit: &Unit<T>, gathered: &[Gathered]) -> Result<Vec<Option<Scenario>>, jvm::Error> {
    let corpora = gathered.iter().map(|it| {
        // A getter of a random identifier is not worth a word when it runs no changed code.
        // Nor is a random answer when all that changed is what it logs.
        let marks = unit.context.api.changes.marks();
        let matters = |reach: &Reach| reach.marks.iter().any(|&id| marks[id as usize].need != Need::Nothing);
        let runs_change =
            it.member.reach.as_ref().is_none_or(|reach| reach.by_calls && (!it.changes_logging || matters(reach)));
        if it.claims.is_empty() && runs_change { &it.findings.certain[..] } else { &[] }
    });
    let step_limit = gathered.iter().map(|it| it.step_limit).max().unwrap_or_default();
    steadiness::unsteady_inputs(unit.context.judge, &unit.catalog, corpora, step_limit)
}
