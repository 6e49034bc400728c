//! The ledger at one moment, with the settings by which it is read.

use crate::context::Context;
use crate::error::Error;
use flows::{Day, Diagnosis, Facets, Finding, Flow, Production, Roles, Test, Tests, Thresholds};
use ledger::Ledger;
use std::collections::BTreeSet;

pub struct Snapshot {
    pub production: Production,
    pub tests: Tests,
    pub facets: Facets,
    pub thresholds: Thresholds,
    pub today: Day,
    /// Deployed tests that expect what production no longer does, and whose successors are deployed too.
    replaced: BTreeSet<Flow>,
}

impl Snapshot {
    pub fn read(context: &Context, ledger: &mut Ledger) -> Result<Snapshot, Error> {
        let snapshot = Snapshot {
            production: ledger.production()?,
            tests: ledger.tests()?,
            facets: context.facets.clone(),
            thresholds: context.thresholds,
            today: context.today(),
            replaced: BTreeSet::new(),
        };
        check_roles(&snapshot.facets.roles, &snapshot.production)?;
        let mut replaced = BTreeSet::new();
        for (flow, _) in snapshot.tests.iter().filter(|(_, test)| test.is_deployed) {
            let moved = snapshot.finding(ledger, flow)?.filter(|finding| finding.diagnosis == Diagnosis::Moved);
            if moved.and_then(|finding| snapshot.tests.get(finding.instead?)).is_some_and(|test| test.is_deployed) {
                replaced.insert(flow.clone());
            }
        }
        Ok(Snapshot { replaced, ..snapshot })
    }

    /// All but those that have been replaced.
    pub fn current_tests(&self) -> impl Iterator<Item = (&Flow, &Test)> {
        self.tests.iter().filter(|(flow, _)| !self.replaced.contains(flow))
    }

    /// A counterfactual is one only until production shows it.
    pub fn is_prediction(&self, flow: &Flow) -> bool {
        self.tests.get(flow).is_some_and(|test| test.is_counterfactual) && !self.production.contains(flow)
    }

    pub fn finding(&self, ledger: &mut Ledger, flow: &Flow) -> Result<Option<Finding<'_>>, Error> {
        if self.tests.get(flow).map(Test::total).is_none_or(|total| total.failed + total.inexpressible == 0) {
            return Ok(None);
        }
        Ok(Finding::of(flow, self.is_prediction(flow), &ledger.history(flow)?, &self.production))
    }

    /// A listed tag may be one that the log has yet to show, so this warns only of one that is close to a logged tag.
    pub fn warn_of_misspelt_tags(&self, context: &Context) {
        let logged: BTreeSet<&str> =
            self.production.flows().flat_map(|(flow, _)| flow.values(&self.facets.roles.tags)).collect();
        let listed: BTreeSet<&str> = self.facets.violations.tags().collect();
        for tag in listed.difference(&logged) {
            if let Some(remedy) = text::did_you_mean(tag, logged.difference(&listed).copied()) {
                context.warn(&format!("[flows.violations] in mantic.toml: the log has no tag {tag:?}. {remedy}"));
            }
        }
    }
}

/// A misspelt role would give every flow the same type, and so a perfect coverage.
fn check_roles(roles: &Roles, production: &Production) -> Result<(), Error> {
    let steps = production.flows().flat_map(|(flow, _)| &flow.steps);
    let inputs: BTreeSet<&str> = steps.flat_map(|step| step.inputs.keys()).map(String::as_str).collect();
    let given = [(flows::CONTENT, &roles.content), (flows::TAGS, &roles.tags), (flows::DECISION, &roles.decision)];
    let unknown = given.into_iter().find(|(role, input)| role != input && !inputs.contains(input.as_str()));
    let Some((_, input)) = unknown.filter(|_| production.flows().next().is_some()) else { return Ok(()) };
    let remedy = text::did_you_mean(input, inputs).unwrap_or("Name one from [flows.log.inputs] or .sets".to_owned());
    Err(Error::Usage(format!("[flows.roles] in mantic.toml: the log has no input {input:?}. {remedy}")))
}
