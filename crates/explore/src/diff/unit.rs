//! A few members of one class, explored on one pair of class loaders and judged together.

use super::budgets::Budgets;
use super::changed_code::Nearest;
use super::member::{self, Gathered};
use super::verdict;
use crate::input::Scenario;
use crate::run::Unit;
use crate::{Member, steadiness};
use model::Verdict;

pub struct UnitResult {
    pub members: Vec<model::Member>,
    pub wants_invariants: bool,
}

pub fn explore(mut unit: Unit<&Member>, budgets: &Budgets, nearest: &Nearest) -> Result<UnitResult, jvm::Error> {
    let (context, options) = (unit.context, unit.context.options);
    let gathered =
        unit.each(|catalog, worker, member| member::explore(context, budgets, nearest, catalog, worker, member))?;
    let claims = gathered
        .iter()
        .flat_map(|it| it.claims.iter().chain(&it.guesses).chain(it.drafts.iter().filter_map(|it| it.claim.as_ref())));
    let rulings = context.judge.rule(claims)?;
    let unsteady = unsteady_inputs(&unit, &gathered)?;

    let mut result = UnitResult { members: Vec::new(), wants_invariants: false };
    for (gathered, unsteady) in gathered.into_iter().zip(unsteady) {
        let (member, changes_state) = (gathered.member, gathered.changes_state);
        let mut entry = verdict::draw(&unit.catalog, gathered, &rulings, unsteady);
        if entry.verdict == Verdict::Changed || !entry.oracles.is_empty() {
            entry.param_names = member.named_entry(context.api, options).param_names;
        }
        let is_stateful = member.callable().has_receiver() && options.formulas.preserved;
        result.wants_invariants |= (changes_state && entry.verdict == Verdict::Changed) || is_stateful;
        if member.only_if.is_none_or(|verdicts| verdicts.contains(&entry.verdict)) {
            result.members.push(entry);
        }
    }
    Ok(result)
}

/// For each member with no difference, an input to which one version gives different answers.
fn unsteady_inputs(unit: &Unit<&Member>, gathered: &[Gathered]) -> Result<Vec<Option<Scenario>>, jvm::Error> {
    let corpora = gathered.iter().map(|it| {
        // A getter of a random identifier is not worth a word when it runs no changed code.
        let runs_change = it.member.reach.as_ref().is_none_or(|reach| reach.by_calls);
        if it.claims.is_empty() && runs_change { &it.findings.certain[..] } else { &[] }
    });
    let step_limit = gathered.iter().map(|it| it.step_limit).max().unwrap_or_default();
    steadiness::unsteady_inputs(&unit.context.judge, &unit.catalog, corpora, step_limit)
}
