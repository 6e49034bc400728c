//! Tells an action that has happened again from one that an observation still shows.

use crate::language::{Expression, REPLY_NAMES, Scope};
use crate::template::{Call, Shows};
use std::collections::BTreeMap;

/// An action whose condition holds.
#[derive(Clone, Debug)]
pub struct ObservedAction {
    /// The values that went into the observation. With others, it is about something else.
    pub question: String,
    /// How often the action stands in the reply, where the condition can tell.
    pub times: Option<u64>,
    pub shows: Option<Shows>,
}

pub type ObservedActions = BTreeMap<String, ObservedAction>;

#[derive(PartialEq)]
pub enum Since {
    Again,
    /// It is the earlier one, and has surely not happened again.
    NotAgain,
    /// It is a state, which doing the same again leaves as it is.
    Still,
    /// It reads as a state, but an observation of only the latest step would look the same.
    Unknown,
}

impl ObservedAction {
    /// How often it has happened in the latest step, where the template says that it can be counted.
    pub fn new_times(&self, before: Option<&ObservedAction>) -> u64 {
        let earlier = before.filter(|it| it.question == self.question).and_then(|it| it.times).unwrap_or_default();
        match (self.shows, self.times) {
            (Some(Shows::Step), Some(times)) => times,
            (Some(Shows::History), Some(times)) => times.saturating_sub(earlier),
            _ => 1,
        }
    }

    pub fn since(&self, before: &ObservedAction) -> Since {
        let is_about_another = self.question != before.question;
        match self.shows {
            Some(Shows::Step) => Since::Again,
            Some(Shows::State) => Since::Still,
            _ if is_about_another || self.times > before.times => Since::Again,
            Some(Shows::History) if self.times.is_some() => Since::NotAgain,
            _ => Since::Unknown,
        }
    }
}

/// Where each captured value came from.
#[derive(Default)]
pub struct Origins {
    /// Counted from 1.
    pub step: usize,
    pub is_observing: bool,
    of: BTreeMap<String, Origin>,
}

enum Origin {
    Step(usize),
    /// It changes with the state that is observed, so its question stands in for it.
    Observation(String),
}

impl Origins {
    pub fn note(&mut self, name: &str, call: &Call, capture: &Expression, scope: &Scope) {
        let origin = match self.is_observing {
            true => Origin::Observation(self.question(call, capture, scope)),
            false => Origin::Step(self.step),
        };
        self.of.insert(name.to_owned(), origin);
    }

    pub fn question(&self, call: &Call, condition: &Expression, scope: &Scope) -> String {
        let is_observed =
            |name| REPLY_NAMES.contains(&name) || matches!(self.of.get(name), Some(Origin::Observation(_)));
        // A condition on nothing but what a step captured is about that step, even if the value is the same.
        let is_of_step = !condition.names().any(is_observed);
        let names = call.operation_expressions().into_iter().chain([condition]).flat_map(Expression::names);
        let answer = |name: &str| match self.of.get(name) {
            Some(Origin::Observation(question)) if call.captures.iter().all(|(own, _)| own != name) => question.clone(),
            Some(Origin::Observation(_)) => String::new(),
            Some(Origin::Step(step)) if is_of_step => step.to_string(),
            _ => scope.get(name).map(|value| format!("{value:?}")).unwrap_or_default(),
        };
        let answers: Vec<String> = names.filter(|name| !REPLY_NAMES.contains(name)).map(answer).collect();
        format!("{:016x}", text::stable_hash(call.line as u64, &answers.join("\n")))
    }
}
