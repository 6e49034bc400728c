//! Whether a template can run a flow at all, told without a request.

use super::{Call, Operation, Template};
use crate::language::{Expression, FUNCTIONS, LATER_NAMES, Scope};
use flows::Flow;
use flows::fact::Fact;
use std::collections::BTreeSet;

impl Template {
    /// The error says what the template lacks.
    pub fn expresses(&self, flow: &Flow) -> Result<(), String> {
        let mut observable = self.observable_actions();
        observable.extend(self.undo.values().map(String::as_str));
        let has_facts = self.all_calls().any(|call| call.has_facts);
        let is_observable = |action: &str| {
            observable.contains(action)
                || observable.contains(flows::once(action))
                || (self.traces.is_some() && action.starts_with(flows::span::DOES))
                || (has_facts && Fact::parse(action).is_some())
        };
        if let Some(action) = flow.steps.iter().flat_map(|step| &step.actions).find(|it| !is_observable(it)) {
            let remedy = text::did_you_mean(action, observable).unwrap_or_else(|| "Add it to an [[observe]].".into());
            return Err(format!("the template cannot observe the action {action:?}. {remedy}"));
        }
        let mut known = self.captured_by(&self.setup);
        known.extend(
            self.all_actors()
                .map(|(name, _)| name.as_str())
                .chain(FUNCTIONS)
                .chain(LATER_NAMES)
                .chain(["env", "cookies"]),
        );
        let mut walk = Simulation { template: self, known, step: Scope::new() };
        for (index, step) in flow.steps.iter().enumerate() {
            walk.step = self.scope_of(step, index + 1, &Scope::new());
            if index == 0 {
                walk.calls(&self.before)?;
            }
            walk.calls(&self.step)?;
            walk.calls(&self.observe)?;
        }
        Ok(())
    }
}

/// Follows the calls that a run is sure to make. Of those that depend on a reply, it assumes the best.
struct Simulation<'t> {
    template: &'t Template,
    /// The names that may have a value by now, beside the step's.
    known: BTreeSet<&'t str>,
    step: Scope,
}

impl<'t> Simulation<'t> {
    fn calls(&mut self, calls: &'t [Call]) -> Result<(), String> {
        for call in calls {
            match self.is_made(call) {
                Some(false) => continue,
                Some(true) => self.operation(call)?,
                None => self.assume_made(call),
            }
            self.known.extend(call.captures.iter().map(|(name, _)| name.as_str()));
        }
        Ok(())
    }

    fn assume_made(&mut self, call: &'t Call) {
        self.known.extend(self.template.captured_by(std::slice::from_ref(call)));
    }

    fn is_of_step(&self, name: &str) -> bool {
        self.template.step_names().any(|it| it == name)
    }

    fn is_made(&self, call: &Call) -> Option<bool> {
        let Some(when) = &call.when else { return Some(true) };
        if when.names().all(|name| self.is_of_step(name)) {
            Some(when.evaluate(&self.step).ok()?.is_true())
        } else {
            None
        }
    }

    fn operation(&mut self, call: &'t Call) -> Result<(), String> {
        call.operation_expressions().into_iter().try_for_each(|expression| self.needs(expression))?;
        match &call.operation {
            Operation::Routine { name, arguments } => {
                let names = arguments.iter().map(|(name, _)| name.as_str());
                let added: Vec<&str> = names.filter(|name| self.known.insert(name)).collect();
                self.calls(&self.template.routines[name])?;
                self.known.retain(|name| !added.contains(name));
            }
            Operation::Choose { input, default } if self.is_of_step(input) => {
                for variant in self.template.choose(input, default.as_deref(), &self.step)? {
                    self.calls(variant)?;
                }
            }
            _ => self.assume_made(call),
        }
        Ok(())
    }

    fn needs(&self, expression: &Expression) -> Result<(), String> {
        match expression.names().find(|&name| !self.known.contains(name) && !self.step.contains_key(name)) {
            Some(name) if !expression.is_lenient() => {
                Err(format!("line {} of the template needs `{name}`, which this flow does not give", expression.line))
            }
            _ => Ok(()),
        }
    }
}
