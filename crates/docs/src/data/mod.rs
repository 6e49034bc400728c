//! The data sets: tags with their oracles, and the choices of tokens that write those.

mod export;
mod labels;
mod mined;
mod paraphrases;

use serde::{Deserialize, Serialize};
use spec::{BinaryOp, Expr, simple_name};

use crate::filter::Partial;
use crate::question::{Library, Question};
use crate::read::Member;
use crate::tokens::{Token, mirrored, plain};
use crate::vocabulary::Vocabulary;
pub use export::{oracle_lines, token_lines};
pub use labels::Label;
pub use mined::Formula;
pub use paraphrases::Paraphrases;

pub struct Example<'e, 's> {
    pub artifact: &'e str,
    pub origin: Origin,
    pub question: Question<'e, 's>,
    pub oracle: Option<Expr>,
    /// Other right answers.
    also: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Label,
    /// A label of a file that misses oracles.
    Partial,
    Guard,
    /// A formula that `mantic infer` found.
    Formula,
    Paraphrase,
}

/// A library with all its public members, which examples refer to.
pub struct Corpus<'s> {
    pub artifact: &'s str,
    library: Library<'s>,
    members: Vec<Member<'s>>,
}

impl<'s> Corpus<'s> {
    pub fn new(artifact: &'s str, sources: &'s java::Sources) -> Corpus<'s> {
        let members = sources.classes.own_classes().iter().flat_map(|class| crate::members(sources, class)).collect();
        Corpus { artifact, library: Library::new(sources), members }
    }
}

impl Example<'_, '_> {
    /// How much it counts in training.
    pub fn weight(&self) -> f32 {
        if self.origin == Origin::Label { 1.0 } else { 0.5 }
    }

    /// Its artifact, without the version of a release.
    pub(crate) fn library(&self) -> &str {
        self.artifact.rsplit_once(':').map_or(self.artifact, |(name, _)| name)
    }

    /// Calls `visit` with each partial oracle, its legal tokens and the place of the right one. If the filter does not
    /// offer a token, gives that token's text.
    pub fn steps(&self, mut visit: impl FnMut(&Partial, &[Token], usize)) -> Option<String> {
        let oracle = self.oracle.as_ref()?;
        let vocabulary = Vocabulary::new(&self.question);
        let mut partial = Partial::default();
        for text in self.question.spelled(oracle) {
            let legal = partial.legal(&vocabulary);
            let Some(answer) = legal.iter().position(|token| token.text() == text) else { return Some(text) };
            visit(&partial, &legal, answer);
            let Some(next) = partial.with(&legal[answer], &vocabulary) else { return Some(text) };
            partial = next;
        }
        None
    }

    /// The first token of its oracle that the filter does not offer.
    pub fn illegal_token(&self) -> Option<String> {
        self.steps(|_, _, _| ())
    }

    /// Whether `given` is its oracle but for the order of operands and the spelling of a size.
    pub fn is_answered_by(&self, given: &Expr) -> bool {
        let given = canonical(&plain(given));
        self.oracle.iter().chain(&self.also).any(|right| canonical(right) == given)
    }
}

fn canonical(expr: &Expr) -> String {
    match expr {
        Expr::Call(items, name, _) if &**name == "isEmpty" => format!("({items:#}.# == 0)"),
        Expr::Unary(_, inner) if matches!(&**inner, Expr::Call(_, name, _) if &**name == "isEmpty") => {
            canonical(inner).replace(".# == 0", ".# != 0")
        }
        Expr::Call(items, name, _) | Expr::Field(items, name) if matches!(&**name, "size" | "length") => {
            format!("{items:#}.#")
        }
        Expr::Binary(op, left, right) if matches!(**right, Expr::Literal(_)) => {
            format!("({} {} {right})", canonical(left), op.spelling())
        }
        Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), ..) => {
            let mut parts: Vec<String> = expr.operands(*op).into_iter().map(canonical).collect();
            parts.sort_unstable();
            parts.dedup();
            if parts.len() == 1 { parts.remove(0) } else { format!("({})", parts.join(op.spelling())) }
        }
        Expr::Binary(op, left, right) => {
            let (left, right) = (canonical(left), canonical(right));
            let is_mirrored =
                right < left && (mirrored(*op) != *op || matches!(op, BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Add));
            let (op, left, right) = if is_mirrored { (mirrored(*op), right, left) } else { (*op, left, right) };
            format!("({left} {} {right})", op.spelling())
        }
        Expr::Stream { matcher, items, var, body } => {
            format!("{items:#} {} {}", matcher.spelling(), canonical(body).replace(&**var, "_"))
        }
        Expr::InstanceOf(inner, class) => format!("{inner:#} instanceof {}", simple_name(class)),
        _ => format!("{expr:#}"),
    }
}
