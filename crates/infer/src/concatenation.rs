//! Finds the pieces of input and the fixed text from which a `String` outcome is joined.

use crate::form::form;
use rustc_hash::FxHashSet;
use spec::{Expr, Literal, Value};

const MAX_PIECES: usize = 7;
const MAX_LITERAL: usize = 40;
const MAX_STATES: usize = 500;
/// With fewer distinct outcomes, fixed text would pass for what an input put there.
const MIN_VARIETY: usize = 4;

/// An expression, with what `String.valueOf` makes of it on each row of the sample.
pub struct Piece {
    pub expr: Expr,
    pub is_string: bool,
    pub texts: Vec<Value>,
}

/// The shortest chain of `+` that gives each of `outcomes`. Earlier pieces are preferred.
pub fn fitting(pieces: &[Piece], outcomes: &[&[u16]]) -> Option<Expr> {
    if outcomes.iter().collect::<FxHashSet<_>>().len() < MIN_VARIETY {
        return None;
    }
    // Each chain so far, with what it leaves of each outcome.
    let mut chains = vec![(Vec::new(), outcomes.to_vec())];
    let mut seen = FxHashSet::from_iter([outcomes.to_vec()]);
    for _ in 0..MAX_PIECES {
        let mut longer = Vec::new();
        for (chain, rests) in &chains {
            let follows_literal = matches!(chain.last(), Some((Expr::Literal(_), _)));
            let inputs =
                pieces.iter().filter_map(|piece| Some((piece.expr.clone(), piece.is_string, piece.after(rests)?)));
            for (expr, is_string, rests) in inputs.chain(literals(rests).filter(|_| !follows_literal)) {
                let chain = [&chain[..], &[(expr, is_string)]].concat();
                if rests.iter().all(|rest| rest.is_empty()) {
                    return Some(joined(chain));
                }
                if seen.len() < MAX_STATES && seen.insert(rests.clone()) {
                    longer.push((chain, rests));
                }
            }
        }
        chains = longer;
    }
    None
}

impl Piece {
    /// What is left of each text, if each starts with this piece.
    fn after<'t>(&self, texts: &[&'t [u16]]) -> Option<Vec<&'t [u16]>> {
        texts.iter().zip(&self.texts).map(|(text, own)| text.strip_prefix(own.text()?)).collect()
    }
}

/// The starts that all the texts share, the longest first, each with what it leaves.
fn literals<'t>(texts: &[&'t [u16]]) -> impl Iterator<Item = (Expr, bool, Vec<&'t [u16]>)> {
    let is_shared = |at: &usize| texts.iter().all(|text| text.get(*at) == Some(&texts[0][*at]));
    let shared = (0..texts[0].len().min(MAX_LITERAL)).take_while(is_shared).count();
    (1..=shared).rev().map(|length| {
        let literal = Expr::Literal(Literal::String(texts[0][..length].into()));
        (literal, true, texts.iter().map(|text| &text[length..]).collect())
    })
}

fn joined(chain: Vec<(Expr, bool)>) -> Expr {
    // Java would add two leading numbers.
    let starts_as_text = chain.iter().take(2).any(|(_, is_string)| *is_string);
    let mut parts = chain.into_iter().map(|(expr, _)| expr);
    let first = parts.next().expect("a chain has a piece");
    let first = if starts_as_text { first } else { form("String.valueOf($0)", &[&first]) };
    parts.fold(first, |left, right| form("$0 + $1", &[&left, &right]))
}
