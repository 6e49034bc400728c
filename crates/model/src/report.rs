//! The results of one run.

use crate::{Check, Class, Edit, Member, Mutation, Oracle, OraclePlace, Status, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
    pub mutation: Option<Mutation>,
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

/// What the report of one shard says of the whole run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// What all shards must agree on, by the words that name it in a refusal.
    pub run: BTreeMap<String, String>,
    pub fail_on: Vec<Verdict>,
}

/// Members and classes with their oracles, before they are a report or after they were one.
#[derive(Clone, Default)]
pub struct Entries {
    pub members: Vec<Member>,
    pub classes: Vec<Class>,
}

impl Entries {
    pub fn extend(&mut self, other: Entries) {
        self.members.extend(other.members);
        self.classes.extend(other.classes);
    }

    pub fn oracles_mut(&mut self) -> impl Iterator<Item = &mut Oracle> {
        let of_classes = self.classes.iter_mut().flat_map(|class| &mut class.oracles);
        of_classes.chain(self.members.iter_mut().flat_map(|member| &mut member.oracles))
    }

    pub fn retain_oracles(&mut self, keep: impl Fn(&Oracle) -> bool) {
        self.members.iter_mut().for_each(|member| member.oracles.retain(&keep));
        self.classes.iter_mut().for_each(|class| class.oracles.retain(&keep));
    }

    /// The entries of the classes whose source names `keep` accepts.
    pub fn of_classes(&self, keep: impl Fn(&str) -> bool) -> Entries {
        Entries {
            members: self.members.iter().filter(|it| keep(&it.class)).cloned().collect(),
            classes: self.classes.iter().filter(|it| keep(&it.class)).cloned().collect(),
        }
    }
}

impl FromIterator<Entries> for Entries {
    fn from_iter<I: IntoIterator<Item = Entries>>(parts: I) -> Entries {
        let mut all = Entries::default();
        parts.into_iter().for_each(|part| all.extend(part));
        all
    }
}

impl Report {
    pub fn new(command: &str, versions: Versions, seed: u64, entries: Entries, warnings: Vec<String>) -> Report {
        let (Entries { members, classes }, command) = (entries, command.to_owned());
        let (shard, edits, mutation) = (None, None, None);
        let mut report =
            Report { format: FORMAT, command, versions, seed, shard, edits, members, classes, mutation, warnings };
        report.sort();
        report
    }

    pub fn entries(&self) -> Entries {
        Entries { members: self.members.clone(), classes: self.classes.clone() }
    }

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

    /// Whether an oracle is broken, or an accepted one could not be tested.
    pub fn fails_check(&self) -> bool {
        self.placed_oracles().filter_map(|(_, oracle)| oracle.check.as_ref()).any(Check::is_failure)
    }

    pub fn placed_oracles(&self) -> impl Iterator<Item = (OraclePlace, &Oracle)> {
        let of_members = self.members.iter().enumerate().flat_map(|(at, member)| {
            member.oracles.iter().enumerate().map(move |(nth, oracle)| (OraclePlace::Member(at, nth), oracle))
        });
        of_members.chain(self.classes.iter().enumerate().flat_map(|(at, class)| {
            class.oracles.iter().enumerate().map(move |(nth, oracle)| (OraclePlace::Class(at, nth), oracle))
        }))
    }

    pub fn calls(&self) -> u64 {
        self.members.iter().map(|member| member.calls).sum()
    }

    pub fn count_oracles(&self, status: Status) -> usize {
        self.placed_oracles().filter(|(_, oracle)| oracle.status() == Some(status)).count()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.members.iter().filter(|member| member.verdict == verdict).count()
    }
}
