//! The filters for guards that fit the sample by chance. They apply after the lab has looked for more inputs.

use crate::Version;
use crate::bits::Bits;
use crate::candidate::{Candidate, Standing};
use crate::claims::Strength;
use crate::conditions::{ConditionId, Conditions};
use crate::fingerprint;
use crate::form::form;
use crate::guard::{Guard, names_corner, passed_in_both};
use crate::table::Table;
use rustc_hash::FxHashSet;
use spec::Expr;

/// The distinct inputs that must pass a conjunction, for each of its conditions.
const SUPPORT_PER_CONDITION: usize = 5;
/// A condition is picked from about a thousand, so one in a thousand is what luck alone achieves.
const LUCK: f64 = 1e-3;
const MOST_CALLS: f64 = 0.5;
const MANY_INPUTS: usize = 100;
const FEW_RESULTS: usize = 8;
const NEEDLESS_FOR_EACH_FAILURE: usize = 3;

pub fn is_overfitted(candidate: &Candidate, conditions: &Conditions) -> bool {
    candidate.guard.0.iter().any(|conjunction| {
        let Standing { scope, forbidden, .. } = &candidate.standing;
        !names_corner(conjunction, conditions) && fits_by_chance(conjunction, scope, forbidden, conditions)
            || steps_around(conjunction, candidate, conditions)
    })
}

/// The rest of the guard nearly always gives the exception. A condition that the code lacks keeps out the few inputs on
/// which another comes first, and far more that have nothing to do with that.
fn steps_around(conjunction: &[ConditionId], candidate: &Candidate, conditions: &Conditions) -> bool {
    let standing = &candidate.standing;
    let is_of_throw = candidate.claim.topic.is_none();
    let passing = passed_in_both(conjunction, &standing.scope, conditions).count();
    conjunction.iter().filter(|id| is_of_throw && !conditions[**id].follows_code()).any(|id| {
        let rest: Vec<_> = conjunction.iter().copied().filter(|other| other != id).collect();
        let reaching = passed_in_both(&rest, &standing.scope, conditions);
        let failures = reaching.count_shared(&standing.forbidden);
        !rest.is_empty() && reaching.count() - passing > NEEDLESS_FOR_EACH_FAILURE * failures
    })
}

/// It looks true only because the inputs did not get far: no call returned, or all gave one of the code's several
/// results, or many inputs gave hardly any distinct objects.
pub fn owes_to_reach(candidate: &Candidate, table: &Table) -> bool {
    let claim = &candidate.claim;
    let Some(topic) = claim.topic.map(|topic| &table.subject.terms[topic].expr) else {
        return table.has_never_returned() && candidate.standing.passed.share_of(&table.every_row()) > MOST_CALLS;
    };
    let is_fixed = candidate.guard == Guard::always() && claim.strength != Strength::Bound && claim.is_constant();
    match topic {
        Expr::Result => is_fixed && table.subject.code.ways_out > 1,
        _ => is_fixed && reads_result(topic) && table.len() > MANY_INPUTS && distinct_results(table) < FEW_RESULTS,
    }
}

/// It says that most calls give null or false, where the code can give more. Valid inputs are then just hard to find.
pub fn is_refusal_for_lack_of_reach(candidate: &Candidate, table: &Table) -> bool {
    let (claim, standing) = (&candidate.claim.expr, &candidate.standing);
    let is_refusal = ["$0 == null", "!$0"].iter().any(|it| *claim == form(it, &[&Expr::Result]));
    let is_of_code = match candidate.guard == Guard::always() {
        true => candidate.claim.is_of_code && table.subject.code.has_one_way_out,
        false => standing.follows_code,
    };
    is_refusal && !is_of_code && table.len() > MANY_INPUTS && standing.passed.share_of(&table.every_row()) > MOST_CALLS
}

fn reads_result(term: &Expr) -> bool {
    term.has(&Expr::Result)
}

fn distinct_results(table: &Table) -> usize {
    let terms = &table.subject.terms;
    let columns: Vec<_> = (0..terms.len()).filter(|at| reads_result(&terms[*at].expr)).collect();
    let print = |row: usize| fingerprint::of_values(columns.iter().map(|at| &table.values(Version::New, *at)[row]));
    table.returning(Version::New).iter().map(print).collect::<FxHashSet<_>>().len()
}

/// Few inputs pass it, where there could be many. Or one condition keeps out so few of the `forbidden` rows, among so
/// many, that a random one might have done as well.
pub fn fits_by_chance(conjunction: &[ConditionId], scope: &Bits, forbidden: &Bits, conditions: &Conditions) -> bool {
    let passing = passed_in_both(conjunction, scope, conditions).count();
    let is_lucky = |id: &ConditionId| {
        let rest: Vec<_> = conjunction.iter().copied().filter(|other| other != id).collect();
        let reaching = passed_in_both(&rest, scope, conditions);
        let (rows, failures) = (reaching.count(), reaching.count_shared(forbidden));
        // Fisher's exact test: the chance that every failure falls among the rows that the condition keeps out.
        let chance: f64 = (0..failures).map(|nth| (rows - passing - nth) as f64 / (rows - nth) as f64).product();
        // With no failures it is there to match the difference, or to keep a later condition from throwing.
        failures > 0 && chance > LUCK && !conditions[*id].follows_code()
    };
    passing < SUPPORT_PER_CONDITION * conjunction.len() || conjunction.iter().any(is_lucky)
}
