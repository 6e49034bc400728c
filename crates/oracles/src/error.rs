//! What is wrong with a file of oracles, and where.

use spec::{ParseError, TypeError};
use std::io;

const MOST_MISTAKES_SHOWN: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", listed(.0))]
    Mistakes(Vec<String>),
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: String, cause: io::Error },
    #[error("cannot write {path}: {cause}\nThe file is as it was. Name a folder that you can write to with --oracles.")]
    Unwritable { path: String, cause: io::Error },
}

/// A fault at one place of a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// In bytes.
    pub offset: usize,
    pub message: String,
    pub remedy: Option<String>,
}

impl Mistake {
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Mistake {
        Mistake { offset, message: message.into(), remedy: None }
    }

    pub(crate) fn remedy(self, remedy: impl Into<String>) -> Mistake {
        Mistake { remedy: Some(remedy.into()), ..self }
    }

    /// The same mistake in a text that has `bytes` more before it.
    pub(crate) fn after(self, bytes: usize) -> Mistake {
        Mistake { offset: self.offset + bytes, ..self }
    }

    pub fn of_type(error: TypeError, formula: &str) -> Mistake {
        Mistake { offset: error.offset_in(formula), message: error.message, remedy: error.remedy }
    }

    /// The message after `place`, then the text with a caret under the fault, then the remedy.
    pub fn shown(&self, place: &str, text: &str) -> String {
        let text = text.replace(['\t', '\n'], " ");
        let before = text.get(..self.offset).unwrap_or(&text).trim_start().chars().count();
        let remedy = self.remedy.as_ref().map(|remedy| format!("\n{remedy}")).unwrap_or_default();
        format!("{place}: {}\n    {}\n    {}^{remedy}", self.message, text.trim(), " ".repeat(before))
    }
}

impl From<ParseError> for Mistake {
    fn from(ParseError { offset, expected }: ParseError) -> Mistake {
        let is_symbol = !expected.starts_with(char::is_alphabetic);
        Mistake::new(offset, if is_symbol { format!("expected `{expected}`") } else { format!("expected {expected}") })
    }
}

fn listed(mistakes: &[String]) -> String {
    let (shown, others) = mistakes.split_at(mistakes.len().min(MOST_MISTAKES_SHOWN));
    let more = if others.is_empty() { String::new() } else { format!("\n\nand {} more", others.len()) };
    shown.join("\n\n") + &more
}
