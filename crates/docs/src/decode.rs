//! Writes an oracle token by token. A scorer only ranks what the filter offers, so it cannot make one that does not
//! compile.

use spec::{BinaryOp, Expr, Literal};

use crate::filter::Partial;
use crate::question::Question;
use crate::tokens::{Token, canonical, plain};
use crate::vocabulary::Vocabulary;

/// The error gives the cause and the remedy.
pub type Answer<T> = Result<T, String>;

pub trait Scorer {
    /// Does the work that all steps for one question share. It gets many, since a transformer is faster in batches.
    fn read<'r>(&'r self, questions: &'r [Question<'r, '_>]) -> Answer<Vec<Box<dyn Reading + 'r>>>;
}

/// A scorer's view of one question. All its answers are probabilities.
pub trait Reading {
    fn has_oracle(&self) -> f32;

    /// For each of `legal`, that it comes next, given that there is an oracle.
    fn next(&self, partial: &Partial, legal: &[Token]) -> Answer<Vec<f32>>;

    /// That the finished oracle is right.
    fn confidence(&self, draft: &Draft) -> f32;
}

#[derive(Clone, Default)]
pub struct Draft {
    pub partial: Partial,
    /// The product of its tokens' probabilities. Once it is finished, those of its other spellings count too.
    pub probability: f32,
}

const BEAM: usize = 4;
const MOST_TOKENS: usize = 48;

/// No draft below these ever becomes confident, and most tags end at the first.
const LEAST_HAS_ORACLE: f32 = 0.02;
const LEAST_PROBABILITY: f32 = 0.02;

/// The oracles that the tag may state, each with its confidence, the most confident first.
pub(crate) fn translations(question: &Question, reading: &dyn Reading) -> Answer<Vec<(Expr, f32)>> {
    let judged = |draft: &Draft| Some((draft.partial.finished()?.clone(), reading.confidence(draft)));
    let mut translations: Vec<_> = drafts(question, reading)?.iter().filter_map(judged).collect();
    translations.retain(|(oracle, _)| !oracle.contains(&uses_known_null));
    translations.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(translations)
}

/// As `s == null && s.isEmpty()` does, which is what "null and empty strings" says word for word.
fn uses_known_null(expr: &Expr) -> bool {
    let (joint, test, before, after) = match expr {
        Expr::Binary(BinaryOp::And, left, right) => (BinaryOp::And, BinaryOp::Eq, left, right),
        Expr::Binary(BinaryOp::Or, left, right) => (BinaryOp::Or, BinaryOp::Ne, left, right),
        _ => return false,
    };
    after.contains(&|part| match part {
        Expr::Field(value, _) | Expr::Call(value, ..) | Expr::Index(value, _) => {
            let known = Expr::binary(test, (**value).clone(), Expr::Literal(Literal::Null));
            before.operands(joint).contains(&&known)
        }
        _ => false,
    })
}

/// The finished oracles that a beam search finds.
pub fn drafts(question: &Question, reading: &dyn Reading) -> Answer<Vec<Draft>> {
    if reading.has_oracle() < LEAST_HAS_ORACLE {
        return Ok(Vec::new());
    }
    let vocabulary = Vocabulary::new(question);
    let (mut beam, mut finished) = (vec![Draft { probability: 1.0, ..Draft::default() }], Vec::new());
    for _ in 0..MOST_TOKENS {
        let mut steps = Vec::new();
        for draft in &beam {
            let legal = draft.partial.legal(&vocabulary);
            let probabilities = reading.next(&draft.partial, &legal)?;
            let all =
                legal.into_iter().zip(probabilities).map(|(token, next)| (draft, token, draft.probability * next));
            steps.extend(all.filter(|(.., probability)| *probability >= LEAST_PROBABILITY));
        }
        steps.sort_by(|a, b| b.2.total_cmp(&a.2));
        let taken = steps.into_iter().filter_map(|(draft, token, probability)| {
            Some(Draft { partial: draft.partial.with(&token, &vocabulary)?, probability })
        });
        let (ended, open): (Vec<_>, Vec<_>) = taken.take(BEAM).partition(|draft| draft.partial.finished().is_some());
        ended.into_iter().for_each(|draft| add(&mut finished, draft));
        beam = open;
    }
    Ok(finished.into_iter().map(|(_, draft)| draft).collect())
}

/// Each stands after its canonical form. Of two spellings, the likelier one stays.
fn add(finished: &mut Vec<(String, Draft)>, draft: Draft) {
    let form = draft.partial.finished().map(|oracle| canonical(&plain(oracle))).unwrap_or_default();
    let Some((_, known)) = finished.iter_mut().find(|(other, _)| *other == form) else {
        return finished.push((form, draft));
    };
    let probability = known.probability + draft.probability;
    if draft.probability > known.probability {
        known.partial = draft.partial;
    }
    known.probability = probability;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_known_to_be_null_is_not_used() {
        let uses = |text: &str| text.parse::<Expr>().unwrap().contains(&uses_known_null);
        assert!(uses("s == null && s.isEmpty() ==> !result") && uses("n < 0 || xs != null || xs.length > 0"));
        assert!(!uses("s == null || s.isEmpty()") && !uses("s == null && t.isEmpty()"));
    }
}
