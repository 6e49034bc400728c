//! Every formula that holds, for those who want to compare them rather than read them.
//!
//! A reported guard keeps to the inputs that differ, since it locates the change. Here each claim also stands under
//! the widest guard that is found for it.

use crate::candidate::Candidate;
use crate::claims::Claim;
use crate::conditions::Conditions;
use crate::form::form;
use crate::guard::{Allowance, Guard};
use crate::table::Table;
use crate::vocabulary::Vocabulary;
use crate::{Lab, chance, refine, report};
use spec::Expr;

/// Each sweep that refutes a formula is followed by another, up to so many.
const MAX_SWEEPS: usize = 3;

/// The candidates that survive further inputs, and their wider forms that do.
pub fn of<L: Lab>(
    mut pool: Vec<Candidate>,
    table: &mut Table,
    vocabulary: &Vocabulary,
    conditions: &mut Conditions,
    lab: &mut L,
) -> Result<Vec<Candidate>, L::Error> {
    pool = distinct(pool.into_iter().filter_map(|candidate| refine::still_holding(candidate, table, conditions)));
    let wider: Vec<_> = pool.iter().filter_map(|candidate| candidate.widened(table, conditions)).collect();
    pool.extend(wider);
    let converses: Vec<_> = pool.iter().filter_map(|it| with_converse(it, table, vocabulary, conditions)).collect();
    pool = distinct(pool.into_iter().chain(converses));
    for _ in 0..MAX_SWEEPS {
        if !refine::sweep(&pool.iter().collect::<Vec<_>>(), table, conditions, lab)? {
            break;
        }
        conditions.catch_up(table);
        pool = pool.into_iter().filter_map(|candidate| refine::still_holding(candidate, table, conditions)).collect();
    }
    pool.retain(|candidate| !chance::is_overfitted(candidate, conditions));
    Ok(pool)
}

fn distinct(candidates: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !kept.iter().any(|known| known.is_same(&candidate)) {
            kept.push(candidate);
        }
    }
    kept
}

/// `throws(X) == guard`, if the exception comes nowhere else.
fn with_converse(
    candidate: &Candidate,
    table: &Table,
    vocabulary: &Vocabulary,
    conditions: &Conditions,
) -> Option<Candidate> {
    let Expr::Throws(_) = &candidate.claim.expr else { return None };
    let expr = form("$0 == old($1)", &[&candidate.claim.expr, &report::guard(candidate, table, conditions)]);
    let claim = Claim { expr, allowance: Allowance::NONE, ..candidate.claim.clone() };
    let mut unguarded = candidate.clone();
    unguarded.guard = Guard::always();
    unguarded.with_claim(claim, table, vocabulary, conditions).filter(|_| candidate.guard != Guard::always())
}
