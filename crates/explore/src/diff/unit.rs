//! A few members of one class, explored on one pair of class loaders and judged together.

use super::budgets::Budgets;
use super::changed_code::Nearest;
use super::member::{self, Gathered};
use super::verdict;
use crate::input::{Catalog, Scenario};
use crate::run::Context;
use crate::{Member, steadiness};
use jvm::Worker;
use report::Verdict;

pub struct Unit<'u> {
    context: &'u Context<'u>,
    worker: &'u mut Worker,
    catalog: Catalog<'u>,
}

pub struct UnitResult {
    pub members: Vec<report::Member>,
    pub wants_invariants: bool,
}

impl<'u> Unit<'u> {
    pub fn new(context: &'u Context, worker: &'u mut Worker, of: &Member) -> Result<Unit<'u>, jvm::Error> {
        let catalog = context.start_unit(worker, &of.callable().class)?;
        Ok(Unit { context, worker, catalog })
    }

    pub fn explore(
        mut self,
        members: &[&Member],
        budgets: &Budgets,
        nearest: &Nearest,
    ) -> Result<UnitResult, jvm::Error> {
        let options = self.context.options;
        let mut gathered = Vec::new();
        for member in members {
            options.progress.started(&format!("{}.{}", member.class, member.callable().name()));
            gathered.push(member::explore(self.context, budgets, nearest, &mut self.catalog, self.worker, member)?);
            options.progress.finished();
        }
        let claims =
            gathered.iter().flat_map(|it| it.claims.iter().chain(it.drafts.iter().filter_map(|it| it.claim.as_ref())));
        let mut rulings = self.context.judge.rule(&claims.cloned().collect::<Vec<_>>())?.into_iter();
        let unsteady = self.unsteady_inputs(&gathered)?;

        let mut result = UnitResult { members: Vec::new(), wants_invariants: false };
        for (gathered, unsteady) in gathered.into_iter().zip(unsteady) {
            let (member, changes_state) = (gathered.member, gathered.changes_state);
            let mut entry = verdict::draw(&self.catalog, gathered, &mut rulings, unsteady);
            if entry.verdict == Verdict::Changed || !entry.oracles.is_empty() {
                entry.param_names = member.named_entry(self.context.api, options).param_names;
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
    fn unsteady_inputs(&self, gathered: &[Gathered]) -> Result<Vec<Option<Scenario>>, jvm::Error> {
        let corpora = gathered.iter().map(|it| {
            // A getter of a random identifier is not worth a word when it runs no changed code.
            let runs_change = it.member.reach.as_ref().is_none_or(|reach| reach.by_calls);
            if it.claims.is_empty() && runs_change { &it.findings.certain[..] } else { &[] }
        });
        let step_limit = gathered.iter().map(|it| it.step_limit).max().unwrap_or_default();
        steadiness::unsteady_inputs(&self.context.judge, &self.catalog, corpora, step_limit)
    }
}
