//! What a tag's words say of null, short of an oracle.

use super::{Tag, TagName};
use crate::words::lexemes;

pub(crate) const CONDITIONS: [&str; 4] = ["if", "when", "where", "otherwise"];

impl Tag {
    /// In lower case.
    pub(crate) fn words(&self) -> Vec<String> {
        lexemes(&self.text).iter().map(|word| word.text.to_lowercase()).collect()
    }

    /// It is a `@param` that says "may be null", in no particular case.
    pub(crate) fn permits_null(&self) -> bool {
        let words = self.words();
        let is_leave = |it: &[String]| ["may", "can"].contains(&&*it[0]) && it[1] == "be" && it[2] == "null";
        let is_limit = |word: &String| {
            CONDITIONS.contains(&&**word)
                || ["only", "unless", "for", "but", "not", "no", "none", "neither", "elements", "values", "entries"]
                    .contains(&&**word)
        };
        let sentences = || words.split(|word| word == ".");
        self.name == TagName::Param
            && sentences().any(|it| {
                let Some(at) = it.windows(3).position(is_leave) else { return false };
                !it[at.saturating_sub(3)..].iter().take(8).any(is_limit)
            })
    }

    /// "Or null", or "null if".
    pub(crate) fn promises_null(&self) -> bool {
        let words = self.words();
        let is_denied = |at: usize| {
            let mut clause = words[..at].iter().rev().take(3).take_while(|it| ![",", ";", "."].contains(&it.as_str()));
            clause.any(|it| ["not", "never", "non", "than", "of", "is"].contains(&&**it))
        };
        (0..words.len()).filter(|&at| words[at] == "null" && !is_denied(at)).any(|at| {
            at > 0 && words[at - 1] == "or" || words.get(at + 1).is_some_and(|next| CONDITIONS.contains(&&**next))
        })
    }
}
