//! Sorts observations by how each version ended, so that distinct differences get distinct formulas.

use crate::table::Version;
use crate::{Observation, Run, Subject};
use spec::{Expr, Value};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    old: Ending,
    new: Ending,
    pub differs: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Ending {
    Threw(Arc<str>),
    GaveNull,
    Gave(bool),
    Returned,
}

impl Case {
    pub fn of(observation: &Observation, subject: &Subject) -> Case {
        let result = subject.terms.iter().position(|term| term.expr == Expr::Result);
        // Beside a throw, what the other version returned is for the claims to say.
        let result = result.filter(|_| observation.old.thrown.is_none() && observation.new.thrown.is_none());
        let ending = |run: &Run| match (run.thrown.as_deref(), result.map(|column| &run.values[column])) {
            (Some([class, ..]), _) => Ending::Threw(class.clone()),
            (_, Some(Value::Null)) => Ending::GaveNull,
            (_, Some(Value::Bool(truth))) => Ending::Gave(*truth),
            _ => Ending::Returned,
        };
        Case { old: ending(&observation.old), new: ending(&observation.new), differs: observation.differs }
    }

    pub fn thrown(&self, version: Version) -> Option<&Arc<str>> {
        match if version == Version::Old { &self.old } else { &self.new } {
            Ending::Threw(class) => Some(class),
            _ => None,
        }
    }

    pub fn has_throw(&self) -> bool {
        Version::BOTH.iter().any(|version| self.thrown(*version).is_some())
    }
}
