//! The results of a run. What is serialised here is a public contract: add to it, but never change it.
//! All of it must read back, since `mantic merge` makes the other formats from JSON.

use crate::json::WrittenWitness;
use crate::{Edit, Reliance, Shard};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// The version of the JSON format.
pub const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub command: String,
    #[serde(flatten)]
    pub versions: Versions,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Only from `diff`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edits: Option<Vec<Edit>>,
    pub members: Vec<Member>,
    pub classes: Vec<Class>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutation: Option<crate::Mutation>,
    pub warnings: Vec<String>,
}

/// By the names that the user gave them.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Versions {
    Pair {
        old: String,
        new: String,
        /// The project to whose calls the report is limited.
        #[serde(skip_serializing_if = "Option::is_none")]
        used_by: Option<String>,
    },
    Single {
        target: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        since: Option<String>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub class: String,
    pub name: String,
    pub params: Vec<String>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Exhausted,
    Changed,
    Flaky,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "WrittenWitness", from = "WrittenWitness")]
pub struct Witness {
    pub java: String,
    /// With simple class names.
    pub short: String,
    pub old: Outcome,
    pub new: Outcome,
    /// Statements that put the member's receiver and arguments in `Object[] manticArguments`.
    pub arguments: Option<String>,
    /// The package in which it must be compiled, if it uses what is not public.
    pub package: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Value(String),
    /// A string, which a reader needs in quotes.
    Text(String),
    Throws(String),
    /// What it did instead of ending, such as "runs out of steps".
    Stopped(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Oracle {
    pub kind: Kind,
    pub expr: String,
    /// With simple class names.
    pub short: String,
    /// Only where two versions were compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<Delta>,
    pub source: Source,
    pub exception: Option<String>,
    /// Only an oracle from Javadoc has one.
    pub tag: Option<Tag>,
    pub witness: Option<Proof>,
    /// Only where the oracle was put to the test.
    #[serde(flatten)]
    pub check: Option<Check>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tag {
    /// `param`, `return`, `throws`, or `text` for a sentence of the description.
    pub name: String,
    /// The parameter, or the exception's simple name.
    pub subject: Option<String>,
    /// How many of the member's tags with that name and subject come before it.
    pub nth: usize,
    pub text: String,
    pub file: String,
    pub line: usize,
    /// That the oracle is what the text says, from 0 to 1.
    pub confidence: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Proof {
    /// Of an added or a removed oracle.
    Difference(Witness),
    /// Of a broken one.
    Counterexample(Counterexample),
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub status: Status,
    /// Why it is untested, or how it is broken if it is not simply false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The file and the line of an accepted oracle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Held,
    Broken,
    Untested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Pre,
    Post,
    Throws,
    Invariant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delta {
    Removed,
    Added,
    Preserved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Execution,
    Javadoc,
    /// A nullness annotation.
    Annotation,
    /// A check at the start of the member's body.
    Guard,
    User,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl Report {
    /// An order that does not depend on which shard found what.
    pub fn sort(&mut self) {
        self.members.sort_by_cached_key(|it| {
            (it.class.clone(), it.name.clone(), it.params.len(), it.params.clone(), it.is_field, it.verdict)
        });
        self.classes.sort_by(|a, b| a.class.cmp(&b.class));
        self.edits.iter_mut().for_each(|all| all.sort_by(|a, b| (a.kind, &a.subject).cmp(&(b.kind, &b.subject))));
        self.warnings.sort();
    }

    pub fn unchecked_edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().flatten().filter(|edit| edit.is_unchecked())
    }

    /// Whether `--fail-on` with that verdict fails. A new endless loop is a change too, and an unchecked edit is
    /// unexplored even where no member stands for it.
    pub fn has_unwanted(&self, verdict: Verdict) -> bool {
        let has_it = |member: &Member| member.verdict == verdict || (verdict == Verdict::Changed && member.differs());
        // A shard does not know what the others have checked.
        let has_unchecked = self.shard.is_none() && self.unchecked_edits().next().is_some();
        self.members.iter().any(|member| has_it(member) && !member.is_acknowledged)
            || (verdict == Verdict::Unexplored && has_unchecked)
    }

    /// Whether there were members to run, and not one call of theirs ran.
    pub fn made_no_call(&self) -> bool {
        let is_only_declared =
            |member: &Member| self.unchecked_edits().any(|it| Some(&it.what) == member.reason.as_ref());
        self.calls() == 0 && self.members.iter().any(|it| it.verdict == Verdict::Unexplored && !is_only_declared(it))
    }

    pub fn calls(&self) -> u64 {
        self.members.iter().map(|member| member.calls).sum()
    }

    pub fn count_oracles(&self, status: Status) -> usize {
        let all = self.members.iter().map(|it| &it.oracles).chain(self.classes.iter().map(|it| &it.oracles));
        all.flatten().filter(|oracle| oracle.status() == Some(status)).count()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.members.iter().filter(|member| member.verdict == verdict).count()
    }
}

/// Such as `shop.Price.discount(int, java.lang.String)`.
pub fn qualified(class: &str, name: &str, params: &[String]) -> String {
    format!("{class}.{name}({})", params.join(", "))
}

impl Member {
    pub fn qualified(&self) -> String {
        qualified(&self.class, &self.name, &self.params)
    }

    pub fn is_same(&self, other: &Member) -> bool {
        (&self.class, &self.name, &self.params) == (&other.class, &other.name, &other.params)
            && self.is_field == other.is_field
    }

    /// As an edit to it is named.
    pub fn subject(&self) -> String {
        if self.is_field { format!("{}.{}", self.class, self.name) } else { self.qualified() }
    }

    /// Whether a call was shown to end otherwise in the two versions.
    pub fn differs(&self) -> bool {
        matches!(self.verdict, Verdict::Changed | Verdict::Exhausted)
    }

    /// Its own, and those of its formulas.
    pub fn witnesses_mut(&mut self) -> impl Iterator<Item = &mut Witness> {
        let proofs = self.oracles.iter_mut().chain(&mut self.promises).filter_map(|oracle| match &mut oracle.witness {
            Some(Proof::Difference(witness)) => Some(witness),
            _ => None,
        });
        self.witness.iter_mut().chain(&mut self.other_witnesses).chain(&mut self.stopped).chain(proofs)
    }

    /// One with nothing but a verdict.
    pub fn new(verdict: Verdict) -> Member {
        Member {
            class: String::new(),
            name: String::new(),
            params: Vec::new(),
            param_names: Vec::new(),
            returns: None,
            is_field: false,
            verdict,
            is_indirect: false,
            is_edited: false,
            causes: Vec::new(),
            is_internal: false,
            is_acknowledged: false,
            calls: 0,
            test_inputs: None,
            candidates: None,
            reason: None,
            witness: None,
            other_witnesses: Vec::new(),
            stopped: None,
            oracles: Vec::new(),
            promises: Vec::new(),
            untranslated: Vec::new(),
            needs_factories: Vec::new(),
            cut_short: false,
            location: None,
            edits: Vec::new(),
            relies_on: Vec::new(),
        }
    }
}

impl Oracle {
    /// Whatever its source, and whatever became of it.
    pub fn says_the_same(&self, other: &Oracle) -> bool {
        (self.kind, &self.expr, &self.exception) == (other.kind, &other.expr, &other.exception)
    }

    /// One that has been neither compared nor tested.
    pub fn new(kind: Kind, expr: String, short: String, exception: Option<String>, source: Source) -> Oracle {
        Oracle { kind, expr, short, delta: None, source, exception, tag: None, witness: None, check: None }
    }

    pub fn difference(&self) -> Option<&Witness> {
        if let Some(Proof::Difference(witness)) = &self.witness { Some(witness) } else { None }
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Some(Proof::Counterexample(counterexample)) = &self.witness { Some(counterexample) } else { None }
    }

    pub fn status(&self) -> Option<Status> {
        self.check.as_ref().map(|check| check.status)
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

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Value(text) | Outcome::Text(text) => f.write_str(text),
            Outcome::Throws(class) => write!(f, "throws {class}"),
            Outcome::Stopped(what) => write!(f, "<{what}>"),
        }
    }
}
