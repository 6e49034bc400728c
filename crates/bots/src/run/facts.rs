//! Holds a reply to the facts that a step of recorded traffic expects.

use flows::fact::{self, Answer, Fact, Sent};
use std::collections::BTreeSet;

/// Echoes are only learned for the first items of a list, but a person may write others.
const MOST_ITEMS: usize = 100;

#[derive(Default)]
pub struct Facts {
    /// Whether the calls under way are those of one with `facts`.
    pub is_listening: bool,
    pub answer: Option<Answer>,
    sent: Sent,
}

impl Facts {
    pub fn note_sent(&mut self, fields: &serde_json::Value) {
        self.sent.extend(fact::fields(fields, "", MOST_ITEMS).into_iter().map(|(path, value)| (path, value.clone())));
    }

    /// Those of the `expected` that hold, and what the reply has in place of the others. A field that nobody expects
    /// is no fault. After another status the rest says nothing, so that alone is the error.
    pub fn take(&mut self, expected: &BTreeSet<String>) -> Result<BTreeSet<String>, Fact> {
        let Some(answer) = self.answer.take() else { return Ok(BTreeSet::new()) };
        let mut observed = BTreeSet::new();
        for (action, fact) in expected.iter().filter_map(|action| Some((action, Fact::parse(action)?))) {
            match fact {
                _ if fact.holds(&answer, &self.sent) => observed.extend([action.clone()]),
                Fact::Status(_) => return Err(Fact::Status(answer.status)),
                _ => observed.extend(fact.instead(&answer).map(|it| it.to_string())),
            }
        }
        let names_status = observed.iter().any(|action| action.starts_with("status "));
        if names_status || answer.status < 400 { Ok(observed) } else { Err(Fact::Status(answer.status)) }
    }
}
