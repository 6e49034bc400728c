//! The edits between two versions, and what the members' runs showed of each.

use crate::{Location, Member, Verdict};
use serde::{Deserialize, Serialize};

/// One thing that the author changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    pub kind: EditKind,
    /// A qualified class or member, a file, or a dependency.
    pub subject: String,
    /// A sentence, with code between backticks.
    pub what: String,
    pub status: EditStatus,
    /// Why it was not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The member whose declaration it is, unless that is private.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<MemberName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Until the report is settled: the code whose changes stand for it, as a resource's loader does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberName {
    pub class: String,
    pub name: String,
    /// `None` for a field.
    pub params: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    Method,
    /// A constant, or what a static initialiser does for one field.
    Field,
    Class,
    Annotation,
    Modifier,
    Supertype,
    SerialVersion,
    Resource,
    Dependency,
    Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EditStatus {
    Changed,
    Same,
    Unchecked,
    Added,
    Removed,
}

impl MemberName {
    pub fn subject(&self) -> String {
        match &self.params {
            Some(params) => crate::qualified(&self.class, &self.name, params),
            None => format!("{}.{}", self.class, self.name),
        }
    }

    /// With simple class names.
    pub fn title(&self) -> String {
        self.entry(Verdict::Same).title()
    }

    pub fn entry(&self, verdict: Verdict) -> Member {
        let MemberName { class, name, params } = self.clone();
        Member { class, name, is_field: params.is_none(), params: params.unwrap_or_default(), ..Member::new(verdict) }
    }
}

impl EditKind {
    pub fn is_code(self) -> bool {
        matches!(self, EditKind::Method | EditKind::Field)
    }
}

impl Edit {
    /// An unchecked edit, with the reason why it is unchecked.
    pub fn new(kind: EditKind, subject: String, what: String, reason: &str) -> Edit {
        let (status, reason) = (EditStatus::Unchecked, Some(reason.to_owned()));
        Edit { kind, subject, what, status, reason, member: None, location: None, shown_by: Vec::new() }
    }

    pub fn is_unchecked(&self) -> bool {
        self.status == EditStatus::Unchecked
    }
}
