//! What production did for one case, which is also what a test does and expects.

use crate::fact::Fact;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The inputs of the paper's review.
pub const CONTENT: &str = "content";
pub const TAGS: &str = "tags";
pub const DECISION: &str = "decision";
/// The input that says who makes a recorded request.
pub const ACTOR: &str = "actor";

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
#[serde(untagged, expecting = "a string or a list of strings")]
pub enum Input {
    Text(String),
    Set(BTreeSet<String>),
}

impl Flow {
    /// The paper's test: content is reported with tags, a reviewer decides, and the service acts.
    pub fn review(content: &str, tags: &[&str], decision: &str, actions: &[&str]) -> Flow {
        let set = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
        let inputs = BTreeMap::from([
            (CONTENT.to_owned(), Input::Text(content.to_owned())),
            (TAGS.to_owned(), Input::Set(set(tags))),
            (DECISION.to_owned(), Input::Text(decision.to_owned())),
        ]);
        Flow { steps: vec![Step { event: None, inputs, actions: set(actions) }] }
    }

    /// Sixteen hexadecimal digits. Ledgers and deployed tests store it, so it must never change.
    pub fn id(&self) -> String {
        let digest = Sha256::digest(serde_json::to_vec(self).expect("a flow is plain data"));
        digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The values of one input in all steps.
    pub fn values(&self, input: &str) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(move |step| step.inputs.get(input)).flat_map(Input::values)
    }

    /// What a test does, without what it expects.
    pub(crate) fn stimuli(&self) -> Vec<(&Option<String>, &BTreeMap<String, Input>)> {
        self.steps.iter().map(|step| (&step.event, &step.inputs)).collect()
    }
}

/// The action of a step in which `action` happens so many times.
pub fn repeated(action: &str, times: u64) -> String {
    if times > 1 { format!("{action} {times} times") } else { action.to_owned() }
}

/// The reverse of [`repeated`].
pub fn once(action: &str) -> &str {
    let split = action.strip_suffix(" times").and_then(|it| it.rsplit_once(' '));
    split.filter(|(_, times)| times.parse::<u64>().is_ok()).map_or(action, |(action, _)| action)
}

impl Step {
    /// The action that gives the status, if the step is a recorded request.
    pub fn status(&self) -> Option<&str> {
        self.event.as_ref().filter(|_| self.inputs.contains_key(ACTOR))?;
        self.actions.iter().map(String::as_str).find(|action| matches!(Fact::parse(action), Some(Fact::Status(_))))
    }

    /// The types of a reply's fields are many, and only counted.
    fn as_request(&self, status: &str) -> String {
        let bare = |text: &str| {
            text.chars().map(|c| if c == '"' { c.into() } else { c.escape_debug().to_string() }).collect::<String>()
        };
        let values = |input: &Input| bare(&input.values().collect::<Vec<_>>().join(","));
        let own = self.inputs.iter().filter(|(name, _)| *name != ACTOR);
        let own: String = own.map(|(name, input)| format!(" {}={}", word(name), values(input))).collect();
        let others = self.actions.iter().filter(|action| *action != status);
        let (types, others): (Vec<_>, Vec<_>) = others.partition(|it| matches!(Fact::parse(it), Some(Fact::Is(..))));
        let mut facts: Vec<String> =
            [status].into_iter().chain(others.iter().map(|it| it.as_str())).map(bare).collect();
        facts.extend((!types.is_empty()).then(|| format!("types of {}", types.len())));
        let event = bare(self.event.as_deref().unwrap_or_default());
        format!("{}: {event}{own} => [{}]", values(&self.inputs[ACTOR]), facts.join(", "))
    }
}

impl Input {
    pub fn values(&self) -> impl Iterator<Item = &str> {
        let (one, many) = match self {
            Input::Text(text) => (Some(text), None),
            Input::Set(members) => (None, Some(members)),
        };
        one.into_iter().chain(many.into_iter().flatten()).map(String::as_str)
    }
}

/// One line, safe for a terminal.
impl fmt::Display for Flow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The requests before the last only lead up to it.
        let shown = |(place, step): (usize, &Step)| match step.status().filter(|_| place + 1 < self.steps.len()) {
            Some(status) => Step { actions: [status.to_owned()].into(), ..step.clone() }.to_string(),
            None => step.to_string(),
        };
        f.pad(&self.steps.iter().enumerate().map(shown).collect::<Vec<_>>().join("; "))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(status) = self.status() {
            return f.pad(&self.as_request(status));
        }
        let usual = [CONTENT, TAGS, DECISION];
        let mut words: Vec<String> = self.event.iter().map(|event| word(event)).collect();
        words.extend(usual.iter().filter_map(|&name| self.inputs.get(name)).map(Input::to_string));
        let own = self.inputs.iter().filter(|(name, _)| !usual.contains(&name.as_str()));
        words.extend(own.map(|(name, input)| format!("{}={input}", word(name))));
        if !self.inputs.is_empty() || !self.actions.is_empty() {
            words.push(format!("=> {}", list(&self.actions)));
        }
        f.pad(&words.join(" "))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Input::Text(text) => f.pad(&word(text)),
            Input::Set(items) => f.pad(&list(items)),
        }
    }
}

fn list(items: &BTreeSet<String>) -> String {
    format!("[{}]", items.iter().map(|item| word(item)).collect::<Vec<_>>().join(", "))
}

/// Quoted and escaped, unless it is one plain word.
fn word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.:/+".contains(c));
    if is_plain { text.to_owned() } else { format!("{text:?}") }
}
