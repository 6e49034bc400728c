//! Finds the values that one literal of a witness may take with the difference still showing.
//!
//! The rest of the witness stays, so this needs no word for its objects, and works where `extent` has none.

mod numbers;
mod texts;

use crate::Extent;
use spec::{Expr, Literal};

/// Tells for each value whether the versions differ with it. `None` if that is not known, as once time is up.
pub type Ask<'a, E> = &'a mut dyn FnMut(&[Literal]) -> Result<Vec<Option<bool>>, E>;

/// A condition is refuted or confirmed in so many rounds, or given up.
const MOST_ROUNDS: usize = 8;

/// Values worth trying in place of the witness's.
pub struct Values {
    /// From the other witnesses, each of which shows another difference.
    pub of_witnesses: Vec<Literal>,
    /// From any inputs that differ.
    pub found: Vec<Literal>,
    /// Texts that the code looks for, the likeliest first.
    pub of_code: Vec<Literal>,
    pub others: Vec<Literal>,
}

/// A sufficient condition on `variable` that `start` meets. `None` if all that can be said is that `start` is one value
/// of several.
pub fn widened<E>(variable: &Expr, start: &Literal, values: &Values, ask: Ask<E>) -> Result<Option<Extent>, E> {
    let random = &mut fastrand::Rng::with_seed(0);
    let condition = match start {
        Literal::String(text) => texts::condition(variable, text, values, random, ask)?,
        _ => numbers::condition(variable, start, values, random, ask)?,
    };
    Ok(condition.map(|(expr, is_necessary)| Extent { expr, is_sufficient: true, is_necessary }))
}
