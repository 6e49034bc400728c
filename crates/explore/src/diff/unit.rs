//! A few members of one class, explored on one pair of class loaders and judged together.

use super::budgets::Budgets;
use super::leads::{self, Lead};
use super::member::{self, Gathered};
use super::verdict;
use crate::input::{Generator, Scenario, Seed};
use crate::run::{Task, Unit};
use crate::{Member, steadiness};
use java::Example;
use model::Verdict;

#[derive(Default)]
pub struct UnitResult<'m> {
    pub members: Vec<model::Member>,
    /// A member whose class is to have its invariants inferred.
    pub stateful: Option<&'m Member>,
    pub leads: Vec<Lead>,
    /// The members whose calls showed no difference, each with the seeds that it has had.
    alike: Vec<(&'m Member, Vec<Seed>)>,
}

/// A member that showed no difference, with the leads that it has not had.
pub struct Retry<'m, 'l> {
    member: &'m Member,
    leads: Vec<&'l Lead>,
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

impl<'m> UnitResult<'m> {
    /// `all` are the leads of the whole run.
    pub fn retries<'l>(&self, all: &'l [Lead]) -> Vec<Retry<'m, 'l>> {
        let retry = |(member, had): &(&'m Member, Vec<Seed>)| {
            let new = all.iter().filter(|lead| !had.contains(&lead.seed)).map(|lead| (lead, ()));
            Retry { member, leads: leads::nearest(member, new).into_iter().map(|(lead, ())| lead).collect() }
        };
        self.alike.iter().map(retry).filter(|it| !it.leads.is_empty()).collect()
    }
}

/// Each member starts from the witnesses of those before it.
pub fn explore<'m>(
    mut unit: Unit<&'m Member>,
    budgets: &Budgets,
    examples: &[Example],
) -> Result<UnitResult<'m>, jvm::Error> {
    let context = unit.context;
    let (mut witnesses, mut alike) = (Vec::<(Lead, Scenario)>::new(), Vec::new());
    let gathered = unit.each(|catalog, worker, &member| {
        let near = leads::nearest(member, witnesses.iter().map(|(lead, input)| (lead, input)));
        let sow = |generator: &mut Generator| {
            near.iter().for_each(|(lead, input)| lead.sow(generator, Some(input)));
            leads::sow_examples(generator, member, examples);
        };
        let gathered = member::explore(context, budgets, catalog, worker, member, &sow)?;
        if gathered.shown.is_empty() && gathered.findings.calls > 0 {
            alike.push((member, near.iter().map(|(lead, _)| lead.seed.clone()).collect()));
        }
        let lead = |input| Lead { seed: Seed::of(catalog, input), edits: gathered.causes.edits.clone() };
        witnesses.extend(gathered.shown.iter().map(|input| (lead(input), input.clone())));
        Ok(gathered)
    })?;
    Ok(UnitResult { leads: witnesses.into_iter().map(|(lead, _)| lead).collect(), alike, ..judged(&unit, gathered)? })
}

/// Tries each member with its leads, and explores those again that then differ.
pub fn retry<'m>(mut unit: Unit<Retry<'m, '_>>, budgets: &Budgets) -> Result<UnitResult<'m>, jvm::Error> {
    let context = unit.context;
    let gathered = unit.each(|catalog, worker, &Retry { member, ref leads }| {
        let differing = member::try_leads(context, catalog, worker, member, leads)?;
        let sow = |generator: &mut Generator| generator.seeded.clone_from(&differing);
        (!differing.is_empty()).then(|| member::explore(context, budgets, catalog, worker, member, &sow)).transpose()
    })?;
    judged(&unit, gathered.into_iter().flatten().collect())
}

fn judged<'m, T>(unit: &Unit<T>, gathered: Vec<Gathered<'m>>) -> Result<UnitResult<'m>, jvm::Error> {
    let (context, options) = (unit.context, unit.context.options);
    let claims = gathered
        .iter()
        .flat_map(|it| it.claims.iter().chain(&it.guesses).chain(it.drafts.iter().filter_map(|it| it.claim.as_ref())));
    let rulings = context.judge.rule(claims)?;
    let unsteady = unsteady_inputs(unit, &gathered)?;

    let mut result = UnitResult::default();
    for (gathered, unsteady) in gathered.into_iter().zip(unsteady) {
        let (member, changes_state) = (gathered.member, gathered.changes_state);
        let mut entry = verdict::draw(&unit.catalog, gathered, &rulings, unsteady);
        if entry.verdict == Verdict::Changed || !entry.oracles.is_empty() {
            entry.param_names = member.named_entry(context.api, options).param_names;
        }
        let is_stateful = member.callable().has_receiver() && options.formulas.preserved;
        if is_stateful || (changes_state && entry.verdict == Verdict::Changed) {
            result.stateful.get_or_insert(member);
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
        let runs_change = it.member.reach.as_ref().is_none_or(|reach| reach.by_calls);
        if it.claims.is_empty() && runs_change { &it.findings.certain[..] } else { &[] }
    });
    let step_limit = gathered.iter().map(|it| it.step_limit).max().unwrap_or_default();
    steadiness::unsteady_inputs(unit.context.judge, &unit.catalog, corpora, step_limit)
}
