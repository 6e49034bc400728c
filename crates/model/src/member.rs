//! Members and classes, with their verdicts.

use crate::{Oracle, Proof, Tag, Witness};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Member {
    pub class: String,
    pub name: String,
    pub params: Vec<String>,
    /// The request that a framework sends to it, such as `GET /notes/{id}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    /// As its oracles name them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub param_names: Vec<String>,
    /// The erased type of `result`, in the report of `docs`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub returns: Option<String>,
    #[serde(rename = "field", default, skip_serializing_if = "is_false")]
    pub is_field: bool,
    pub verdict: Verdict,
    /// It changed only in that it shows what other members stored.
    #[serde(rename = "indirect", default, skip_serializing_if = "is_false")]
    pub is_indirect: bool,
    /// Its own code changed, or a private helper that only it calls.
    #[serde(rename = "edited", default, skip_serializing_if = "is_false")]
    pub is_edited: bool,
    /// The changed methods that its witness runs, the nearest first, each as [`qualified`] names it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
    /// Its package is not meant for callers.
    #[serde(rename = "internal", default, skip_serializing_if = "is_false")]
    pub is_internal: bool,
    /// The accepted oracles say that this very change is intended.
    #[serde(rename = "acknowledged", default, skip_serializing_if = "is_false")]
    pub is_acknowledged: bool,
    pub calls: u64,
    /// The inputs that the project's tests gave, if those were run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_inputs: Option<usize>,
    /// How many formulas `infer` tried on those calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<u64>,
    /// Why it is unexplored, flaky or exhausted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub witness: Option<Witness>,
    pub other_witnesses: Vec<Witness>,
    /// For a changed member, a call that was also stopped in one version only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Witness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<When>,
    pub oracles: Vec<Oracle>,
    /// What its Javadoc promises, where the change makes that `broken`, or `held` though it was not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub promises: Vec<Oracle>,
    /// The tags of its Javadoc that gave no oracle, on request.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untranslated: Vec<Tag>,
    /// Types for which a factory method would help.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs_factories: Vec<String>,
    /// The time limit ended its search.
    #[serde(default, skip_serializing_if = "is_false")]
    pub cut_short: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The changes of the source that it runs, the nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Hunk>,
    /// Only until the report is settled, and so in that of a shard.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relies_on: Vec<Reliance>,
}

/// A condition on a call's inputs that tells when the versions differ. At least one of the flags is set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct When {
    #[serde(flatten, with = "crate::oracle::formula")]
    pub expr: spec::Expr,
    /// Every call that met it differed, unless both versions threw.
    #[serde(rename = "sufficient")]
    pub is_sufficient: bool,
    /// Every call that differed met it.
    #[serde(rename = "necessary")]
    pub is_necessary: bool,
    /// If any, it speaks only of the first witness with other values in place of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub varied: Vec<Varied>,
}

/// A literal of a witness, with its name in a condition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Varied {
    pub name: String,
    /// As Java.
    pub literal: String,
    /// It stands in several places, which all get the same value.
    #[serde(rename = "repeated")]
    pub is_repeated: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    /// From the root of the repository or folder, or else from the root of the sources.
    pub file: String,
    pub line: Option<u32>,
}

/// A hunk of a unified diff.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hunk {
    pub file: String,
    pub old_line: u32,
    pub new_line: u32,
    /// Each starts with `-`, `+` or a space.
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    pub class: String,
    pub oracles: Vec<Oracle>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Exhausted,
    Changed,
    Flaky,
    #[default]
    Unexplored,
    Same,
    /// Of one version: its calls ran.
    Explored,
    /// Of one version: its source was read, and no call was made.
    Read,
    Removed,
    Added,
    /// No member has it. With `--fail-on`, it stands for a finding of `docs --verify`.
    Broken,
}

/// What one member's verdict has to do with one edit of code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reliance {
    /// The edit's subject.
    pub edit: String,
    pub role: Role,
    /// For a member without a difference, what its own calls did not show of the edit.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The member's witnesses run the edit.
    Cause,
    /// No member is nearer to the edit, or this one seems to differ when it runs it.
    Answers,
    Uses,
}

/// Ordered so that the most basic lack comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    pub rank: u8,
    /// A sentence that the place completes, such as "no input ran the changed code at".
    pub lack: String,
    pub file: String,
    pub line: Option<u32>,
    /// Tells apart the gaps of one line.
    pub instruction: u32,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// Such as `shop.Price.discount(int, java.lang.String)`.
pub fn qualified(class: &str, name: &str, params: &[String]) -> String {
    format!("{class}.{name}({})", params.join(", "))
}

/// An anonymous class has only a number, so it keeps the name of the class around it.
pub fn simple_class(class: &str) -> &str {
    let is_named = |start: &usize| !class[*start..].starts_with(|first: char| first.is_ascii_digit());
    &class[class.rmatch_indices('.').map(|(dot, _)| dot + 1).find(is_named).unwrap_or(0)..]
}

impl Member {
    pub fn qualified(&self) -> String {
        qualified(&self.class, &self.name, &self.params)
    }

    pub fn is_same(&self, other: &Member) -> bool {
        (&self.class, &self.name, &self.params) == (&other.class, &other.name, &other.params)
            && self.is_field == other.is_field
    }

    /// The name under which an edit to the member is listed.
    pub fn subject(&self) -> String {
        if self.is_field { format!("{}.{}", self.class, self.name) } else { self.qualified() }
    }

    /// Whether a call was shown to end otherwise in the two versions.
    pub fn differs(&self) -> bool {
        matches!(self.verdict, Verdict::Changed | Verdict::Exhausted)
    }

    pub fn own_witnesses(&self) -> impl Iterator<Item = &Witness> {
        self.witness.iter().chain(&self.other_witnesses).chain(&self.stopped)
    }

    /// The member's own witnesses, and those of its formulas.
    pub fn witnesses_mut(&mut self) -> impl Iterator<Item = &mut Witness> {
        let proofs = self.oracles.iter_mut().chain(&mut self.promises).filter_map(|oracle| match &mut oracle.witness {
            Some(Proof::Difference(witness)) => Some(witness),
            _ => None,
        });
        self.witness.iter_mut().chain(&mut self.other_witnesses).chain(&mut self.stopped).chain(proofs)
    }

    /// A member with nothing but a verdict.
    pub fn new(verdict: Verdict) -> Member {
        Member { verdict, ..Member::default() }
    }

    /// With simple class names: `discount(int, String)`.
    pub fn signature(&self) -> String {
        let name = if self.name == "<init>" { simple_class(&self.class) } else { &self.name };
        let params: Vec<_> = self.params.iter().map(|param| simple_class(param)).collect();
        if self.is_field { name.to_owned() } else { format!("{name}({})", params.join(", ")) }
    }

    /// Its signature after its class's simple name.
    pub fn title(&self) -> String {
        match &*self.name {
            "<init>" => self.signature(),
            "<clinit>" => format!("static {{ }} in {}", simple_class(&self.class)),
            _ => format!("{}.{}", simple_class(&self.class), self.signature()),
        }
    }
}

impl Verdict {
    pub const ALL: [Verdict; 8] = {
        use Verdict::*;
        [Changed, Exhausted, Same, Unexplored, Flaky, Added, Removed, Broken]
    };

    pub fn word(self) -> &'static str {
        match self {
            Verdict::Exhausted => "exhausted",
            Verdict::Changed => "changed",
            Verdict::Flaky => "flaky",
            Verdict::Unexplored => "unexplored",
            Verdict::Same => "same",
            Verdict::Explored => "explored",
            Verdict::Read => "read",
            Verdict::Removed => "removed",
            Verdict::Added => "added",
            Verdict::Broken => "broken",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::simple_class;

    #[test]
    fn an_anonymous_class_is_named_after_the_one_around_it() {
        assert_eq!(
            ["shop.Till.Drawer", "shop.Till.4", "Till.4.1", "int[]"].map(simple_class),
            ["Drawer", "Till.4", "Till.4.1", "int[]"]
        );
    }
}
