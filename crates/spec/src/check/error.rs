//! What is wrong with a formula, and where.

use super::Typed;
use crate::{Expr, parse};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TypeError {
    pub message: String,
    /// A sentence that says what to write instead.
    pub remedy: Option<String>,
    /// The part at fault, counted in post-order.
    node: usize,
    word: Option<String>,
}

impl TypeError {
    /// Where the fault lies in the text that the formula was parsed from, in bytes.
    pub fn offset_in(&self, text: &str) -> usize {
        parse::offset_of(text, self.node, self.word.as_deref()).unwrap_or(0)
    }
}

pub(super) type Checked<'e, T = Typed> = Result<T, Fault<'e>>;

/// An error that knows its part, but not yet that part's place in the whole.
pub(super) struct Fault<'e> {
    part: &'e Expr,
    error: Box<TypeError>,
}

impl<'e> Fault<'e> {
    pub fn new(part: &'e Expr, message: impl Into<String>) -> Self {
        Fault { part, error: Box::new(TypeError { message: message.into(), remedy: None, node: 0, word: None }) }
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.error.remedy = Some(remedy.into());
        self
    }

    /// Points at the word, which is unknown, and suggests the nearest of those that are known.
    pub fn instead_of<'k>(mut self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        let mut known: Vec<_> = known.into_iter().collect();
        known.sort_unstable();
        known.dedup();
        self.error.remedy = text::did_you_mean(word, known);
        self.at(word)
    }

    pub fn at(mut self, word: &str) -> Self {
        self.error.word = Some(word.to_owned());
        self
    }

    pub fn within(self, whole: &Expr) -> TypeError {
        let node = post_order(whole).iter().position(|part| std::ptr::eq(*part, self.part));
        TypeError { node: node.unwrap_or(0), ..*self.error }
    }
}

fn post_order(expr: &Expr) -> Vec<&Expr> {
    expr.children().into_iter().flat_map(post_order).chain([expr]).collect()
}
