//! What production did for one case, which is also what a test does and expects.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The inputs of the paper's review.
pub const CONTENT: &str = "content";
pub const TAGS: &str = "tags";
pub const DECISION: &str = "decision";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Flow {
    /// Never empty. A log with a row for each case gives flows of one step.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Step {
    /// What kind of step it is, where the log has a column for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// By the names that the configuration gives them.
    pub inputs: BTreeMap<String, Input>,
    /// The oracle: all that the service did in answer.
    pub actions: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Input {
    Text(String),
    Set(BTreeSet<String>),
}

/// How often production showed a flow on one day.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Counted {
    pub day: Day,
    pub flow: Flow,
    pub count: u64,
}

/// A calendar day, counted from 1970-01-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(pub i32);
