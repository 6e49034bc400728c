//! What became of each mutant.

use crate::Witness;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Mutation {
    /// The share of the mutants that were killed or stopped, if there are any.
    pub score: Option<f64>,
    /// By file and line. Of a change, only the relevant ones.
    pub mutants: Vec<Mutant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mutant {
    pub class: String,
    pub method: String,
    /// From the root of the sources: `org/example/Account.java`.
    pub file: String,
    /// As a member's location gives it.
    pub path: Option<String>,
    pub line: Option<u32>,
    /// The text of that line, if the sources are at hand.
    pub code: Option<String>,
    pub operator: String,
    pub description: String,
    pub status: Fate,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relevance: Option<Relevance>,
    pub killed_by: Vec<Kill>,
    /// Its `old` is what the code gives, and its `new` what the mutant does.
    pub witness: Option<Witness>,
}

/// From the least that is known against a mutant to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    #[default]
    Unreached,
    /// It ran, and no call told it from the code.
    Alike,
    /// Some call told it from the code, and no oracle did.
    Survived,
    /// It ran out of steps or memory, or tried something forbidden, where the code does not.
    Stopped,
    Killed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relevance {
    /// It lies on a changed line.
    Changed,
    /// On some input it differs both from the new version and from the same mutant of the old one.
    Interacts,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Kill {
    /// A JSON pointer into the report, such as `/members/3/oracles/0`.
    pub oracle: String,
    pub by: Breach,
}

/// How a mutant breaks an oracle, the most telling last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Breach {
    /// The oracle describes what the call gives, and the mutant was stopped.
    Stop,
    /// The oracle describes what the call gives, and the mutant throws.
    Exception,
    /// The formula is not true.
    Formula,
}

impl Mutation {
    pub fn new(mutants: Vec<Mutant>) -> Mutation {
        let caught = mutants.iter().filter(|mutant| mutant.status.is_caught()).count();
        Mutation { score: (!mutants.is_empty()).then(|| caught as f64 / mutants.len() as f64), mutants }
    }
}

impl Fate {
    pub fn is_caught(self) -> bool {
        self >= Fate::Stopped
    }

    pub fn word(self) -> &'static str {
        match self {
            Fate::Unreached => "unreached",
            Fate::Alike => "alike",
            Fate::Survived => "survived",
            Fate::Stopped => "stopped",
            Fate::Killed => "killed",
        }
    }
}

/// Where an oracle stands in a report: the index of its member or class, and its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OraclePlace {
    Member(usize, usize),
    Class(usize, usize),
}

impl OraclePlace {
    pub fn pointer(self) -> String {
        match self {
            OraclePlace::Member(member, nth) => format!("/members/{member}/oracles/{nth}"),
            OraclePlace::Class(class, nth) => format!("/classes/{class}/oracles/{nth}"),
        }
    }
}
