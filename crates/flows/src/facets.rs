//! The sides of a flow by which tests are spread and counted: its content type, its violation type, its decisions.

use crate::{ACTOR, CONTENT, DECISION, Flow, Input, TAGS};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Which inputs play the paper's parts, for a log with names of its own.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Roles {
    pub content: String,
    pub tags: String,
    pub decision: String,
}

/// The paper's v, from a tag to its type. A tag that is not listed is a type of its own.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Input>")]
pub struct Violations(BTreeMap<String, String>);

#[derive(Clone, Debug, Default)]
pub struct Facets {
    pub roles: Roles,
    pub violations: Violations,
}

/// A value of one facet. It is a set, since a report may have several tags, and empty if the flow has no such input.
pub type Kind<'a> = BTreeSet<&'a str>;

/// The paper's (c, v(r)).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair<'a> {
    pub content: Kind<'a>,
    pub violation: Kind<'a>,
}

impl Default for Roles {
    fn default() -> Roles {
        Roles { content: CONTENT.to_owned(), tags: TAGS.to_owned(), decision: DECISION.to_owned() }
    }
}

impl TryFrom<BTreeMap<String, Input>> for Violations {
    type Error = String;

    /// Reads the table that lists the tags of each violation type.
    fn try_from(types: BTreeMap<String, Input>) -> Result<Violations, String> {
        let mut type_of = BTreeMap::new();
        for (name, tags) in &types {
            for tag in tags.values() {
                if let Some(other) = type_of.insert(tag.to_owned(), name.clone()) {
                    return Err(format!("the tag {tag:?} is in both {other:?} and {name:?}; keep it in one"));
                }
            }
        }
        Ok(Violations(type_of))
    }
}

impl Violations {
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl Facets {
    pub fn pair<'a>(&'a self, flow: &'a Flow) -> Pair<'a> {
        // Traffic is spread over each route's answers to each actor first, and then over the ways that lead there.
        if let Some((last, status)) = flow.steps.last().and_then(|last| Some((last, last.status()?))) {
            let actor = last.inputs[ACTOR].values();
            let events = flow.steps.iter().filter_map(|step| step.event.as_deref());
            let own = last.inputs.iter().filter(|(name, _)| *name != ACTOR && status >= "status 400");
            return Pair {
                content: events.chain(own.flat_map(|(name, input)| input.values().chain([name.as_str()]))).collect(),
                violation: last.event.as_deref().into_iter().chain(actor).chain([status]).collect(),
            };
        }
        let type_of = |tag: &'a str| self.violations.0.get(tag).map_or(tag, String::as_str);
        Pair {
            content: flow.values(&self.roles.content).collect(),
            violation: flow.values(&self.roles.tags).map(type_of).collect(),
        }
    }

    pub fn decisions<'a>(&'a self, flow: &'a Flow) -> Kind<'a> {
        flow.values(&self.roles.decision).collect()
    }
}
