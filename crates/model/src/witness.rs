//! Calls as Java source, with what they give.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Display, Formatter};

/// A call that shows a difference between two versions, or between the code and a mutant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Witness {
    /// One expression, or statements that end in `return X;`.
    pub java: String,
    pub old: Outcome,
    pub new: Outcome,
    /// With simple class names.
    pub short: String,
    /// Statements that put the member's receiver and arguments in `Object[] manticArguments`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The package in which it must be compiled, if it uses what is not public.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// The Maven coordinates of what it needs on the class path besides the project.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// An ISO instant, if the difference shows only at that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<String>,
    /// When the difference shows, such as "under tr_TR" or "2 hours later".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circumstance: Option<String>,
    /// The difference in plain words, such as "no longer calls orders.save(order)".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// A Mockito statement that can stand in place of the `return`, and passes on the new version alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Outcome {
    Value(String),
    /// A string, which a reader needs in quotes.
    Text(String),
    Throws(String),
    /// What it did instead of ending, such as "runs out of steps".
    Stopped(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub java: String,
    /// With simple class names.
    pub short: String,
    /// As a witness's `old` and `new`.
    pub gives: String,
    /// Parts of the formula, each with its value on this call.
    pub values: Vec<(String, String)>,
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Value(text) | Outcome::Text(text) => f.write_str(text),
            Outcome::Throws(class) => write!(f, "throws {class}"),
            Outcome::Stopped(what) => write!(f, "<{what}>"),
        }
    }
}

impl Default for Outcome {
    fn default() -> Outcome {
        Outcome::Value(String::new())
    }
}

impl From<Outcome> for String {
    fn from(outcome: Outcome) -> String {
        outcome.to_string()
    }
}

impl From<String> for Outcome {
    fn from(text: String) -> Outcome {
        Outcome::Value(text)
    }
}

/// In JSON an outcome is plain text, and its kind stands beside it.
#[derive(Serialize, Deserialize)]
struct Written {
    #[serde(flatten, with = "Witness")]
    witness: Witness,
    old_kind: OutcomeKind,
    new_kind: OutcomeKind,
}

/// What tells an exception from a string that reads like one.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OutcomeKind {
    Value,
    Text,
    Throws,
    Stopped,
}

impl OutcomeKind {
    fn of(outcome: &Outcome) -> OutcomeKind {
        match outcome {
            Outcome::Value(_) => OutcomeKind::Value,
            Outcome::Text(_) => OutcomeKind::Text,
            Outcome::Throws(_) => OutcomeKind::Throws,
            Outcome::Stopped(_) => OutcomeKind::Stopped,
        }
    }

    fn read(self, written: String) -> Outcome {
        match self {
            OutcomeKind::Value => Outcome::Value(written),
            OutcomeKind::Text => Outcome::Text(written),
            OutcomeKind::Throws => Outcome::Throws(written.trim_start_matches("throws ").into()),
            OutcomeKind::Stopped => Outcome::Stopped(written.trim_matches(['<', '>']).into()),
        }
    }
}

impl Serialize for Witness {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (old_kind, new_kind) = (OutcomeKind::of(&self.old), OutcomeKind::of(&self.new));
        Written { witness: self.clone(), old_kind, new_kind }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Witness {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Witness, D::Error> {
        let Written { witness, old_kind, new_kind } = Written::deserialize(deserializer)?;
        Ok(Witness { old: old_kind.read(witness.old.into()), new: new_kind.read(witness.new.into()), ..witness })
    }
}
