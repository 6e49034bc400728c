//! The filters for guards that fit the sample by chance. They apply after the lab has looked for more inputs.

use crate::candidate::Candidate;
use crate::conditions::{ConditionId, Conditions};
use crate::guard::{names_corner, passed_in_both};

/// The distinct inputs that must pass a conjunction, for each of its conditions.
const SUPPORT_PER_CONDITION: usize = 5;
/// A condition is picked from about a thousand, so one in a thousand is what luck alone achieves.
const LUCK: f64 = 1e-3;

pub fn is_overfitted(candidate: &Candidate, conditions: &Conditions) -> bool {
    candidate.guard.0.iter().filter(|conjunction| !names_corner(conjunction, conditions)).any(|conjunction| {
        restates_inputs(conjunction, candidate, conditions) || has_lucky_condition(conjunction, candidate, conditions)
    })
}

/// Few inputs pass it, where there could be many.
fn restates_inputs(conjunction: &[ConditionId], candidate: &Candidate, conditions: &Conditions) -> bool {
    passed_in_both(conjunction, &candidate.standing.passed, conditions).count()
        < SUPPORT_PER_CONDITION * conjunction.len()
}

/// One condition keeps out so few failures, among so many rows, that a random one might have done as well.
fn has_lucky_condition(conjunction: &[ConditionId], candidate: &Candidate, conditions: &Conditions) -> bool {
    let standing = &candidate.standing;
    let passing = passed_in_both(conjunction, &standing.scope, conditions).count();
    conjunction.iter().any(|id| {
        let rest: Vec<_> = conjunction.iter().copied().filter(|other| other != id).collect();
        let reaching = passed_in_both(&rest, &standing.scope, conditions);
        let (rows, failures) = (reaching.count(), reaching.count_shared(&standing.forbidden));
        // Fisher's exact test: the chance that every failure falls among the rows that the condition keeps out.
        let chance: f64 = (0..failures).map(|nth| (rows - passing - nth) as f64 / (rows - nth) as f64).product();
        // With no failures it is there to match the difference, or to keep a later condition from throwing.
        failures > 0 && chance > LUCK && !conditions[*id].is_null_check() && !conditions[*id].is_of_code
    })
}
