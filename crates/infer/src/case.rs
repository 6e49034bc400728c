//! Sorts observations by how each version ended, so that distinct differences get distinct formulas.

use crate::Version;
use crate::{Observation, Phase, Run, Subject, fingerprint};
use spec::{Expr, Value};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    old: Option<Ending>,
    new: Ending,
    /// The call itself made a difference.
    pub differs: bool,
    /// The versions differ only in state that the call left as it was.
    pub is_inherited: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Ending {
    Threw(Arc<str>),
    GaveNull,
    GaveNaN,
    Gave(bool),
    Returned,
}

impl Case {
    pub fn of(observation: &Observation, subject: &Subject) -> Case {
        let Observation { old, new, .. } = observation;
        let terms = &subject.terms;
        let both_returned = observation.runs().all(|run| run.thrown.is_none());
        let print = |run: &Run, at: usize| fingerprint::of_value(&run.values[at]);
        let is_apart = |at: &usize| old.as_ref().is_some_and(|old| print(old, *at) != print(new, *at));
        let is_compared = |at: &usize| observation.differs && both_returned && terms[*at].phase == Phase::After;
        let apart: Vec<_> = (0..terms.len()).filter(is_compared).filter(is_apart).collect();
        let is_untouched = |at: usize| {
            let before = terms.iter().position(|term| term.phase == Phase::Before && term.expr == terms[at].expr);
            before.is_some_and(|before| observation.runs().all(|run| print(run, before) == print(run, at)))
        };
        let own = apart.iter().copied().find(|at| !is_untouched(*at));
        let is_inherited = own.is_none() && !apart.is_empty();

        // Beside a throw, what the other version returned is for the claims to say.
        let result = terms.iter().position(|term| term.expr == Expr::Result).filter(|_| both_returned);
        let ending = |run: &Run| match (run.thrown.as_deref(), result.or(own).map(|column| &run.values[column])) {
            (Some([class, ..]), _) => Ending::Threw(class.clone()),
            (_, Some(Value::Null)) => Ending::GaveNull,
            (_, Some(Value::Double(number))) if number.is_nan() && observation.differs => Ending::GaveNaN,
            (_, Some(Value::Bool(truth))) if result.is_some() => Ending::Gave(*truth),
            _ => Ending::Returned,
        };
        let differs = observation.differs && !is_inherited;
        Case { old: old.as_ref().map(ending), new: ending(new), differs, is_inherited }
    }

    pub fn thrown(&self, version: Version) -> Option<&Arc<str>> {
        match if version == Version::Old { self.old.as_ref()? } else { &self.new } {
            Ending::Threw(class) => Some(class),
            _ => None,
        }
    }

    /// Every version took the input for a good one, as far as its ending tells.
    pub fn is_accepted(&self) -> bool {
        let is_refusal = |it: &Ending| matches!(it, Ending::Threw(_) | Ending::GaveNull | Ending::Gave(false));
        !self.old.iter().chain([&self.new]).any(is_refusal)
    }

    pub fn has_throw(&self) -> bool {
        Version::BOTH.iter().any(|version| self.thrown(*version).is_some())
    }
}
