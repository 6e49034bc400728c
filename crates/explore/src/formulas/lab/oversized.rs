//! Calls with large values are no observations, as every candidate would have to go through their items. The few
//! formulas that are left must still hold on them.

use super::{Lab, Recorder};
use crate::input::{Form, Scenario};
use crate::recorded::Columns;
use infer::{Phase, Run};
use spec::Value;

/// The search's own come first, and those are the ones that ran new code.
const MOST_KEPT: usize = 400;

impl Recorder<'_, '_> {
    /// A root always has a value, unless that is too large. Inference passes over such a run.
    pub(super) fn lacks_root(&self, run: &Run) -> bool {
        self.terms.iter().zip(&run.values).any(|(live, value)| {
            let is_due = live.term.phase == Phase::Before || run.thrown.is_none();
            is_due && matches!(live.node.form, Form::Local(_)) && matches!(value, Value::Undefined)
        })
    }

    pub(super) fn set_aside(&mut self, input: &Scenario) {
        self.oversized.extend((self.oversized.len() < MOST_KEPT).then(|| input.bare()));
    }
}

impl Lab<'_, '_, '_, '_> {
    /// Whether the new version breaks it on a call that was set aside.
    pub fn is_false_when_large(&mut self, oracle: &model::Oracle) -> Result<bool, jvm::Error> {
        let Recorder { runner, terms, oversized, .. } = &mut self.recorder;
        let columns = Columns::new(if oversized.is_empty() { Vec::new() } else { terms.clone() });
        let Some(rule) = columns.rule(oracle) else { return Ok(false) };
        Ok(columns.calls(runner, self.generator.catalog, oversized)?.iter().flatten().any(|call| !rule.holds(call)))
    }
}
