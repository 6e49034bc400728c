//! Chooses the few candidates that together explain the most of a change, in the fewest words.

use crate::bits::Bits;
use crate::candidate::Candidate;
use crate::claims::Strength;
use crate::guard::{Guard, REGION_SHARE};
use crate::table::Table;
use crate::{Delta, chance, cover};
use spec::Expr;

const UNGUARDED_BONUS: f64 = 1.35;
/// For a guard that is true only where the versions differ: "when this, it was that and is now that".
const EXACT_GUARD_BONUS: f64 = 1.2;
/// A corner says more of a change than the whole method restated does.
const EXACT_CORNER_BONUS: f64 = 1.33;
/// Of the share that a formula explains. One that always holds is worth knowing even if the other version seldom breaks it.
const UNGUARDED_EXPONENT: f64 = 0.5;
const GUARDED_EXPONENT: f64 = 0.8;
const REPAIR_PENALTY: f64 = 0.9;
/// What a second fact under the same guard is worth, such as the denominator after the numerator.
const SIBLING_DISCOUNT: f64 = 0.5;

/// A line must gain this much. For scale: a short exact formula for a whole difference gains about 1.
const MIN_GAIN: f64 = 0.2;
/// For the first line on a side, if its guard is complete.
const MIN_OPENING_GAIN: f64 = 0.07;
/// A further line on one side must explain this share of some case anew.
const MIN_NEW_SHARE: f64 = 0.15;

/// The share of its difference that a guarded formula must explain, or it is an anecdote. It is less for a guard that
/// names a corner or is complete. It is more for a long guard, and beside a throw, which refutes any claim on values.
const MIN_SHARE: f64 = 0.3;
const MIN_SHARE_IF_NATURAL: f64 = 0.1;
const MIN_SHARE_IF_DOUBTFUL: f64 = 0.6;

/// Indices of at most `limit` added or removed candidates and `limit` preserved ones, each kind best first.
pub fn choose(candidates: &[Candidate], table: &Table, limit: usize) -> Vec<usize> {
    let changed = choose_changes(candidates, table, limit);
    // What one version breaks only by throwing, or only outside a guard, also counts as preserved. Once is enough.
    let is_new = |index: &usize| changed.iter().all(|other| !implies(&candidates[*other], &candidates[*index]));
    changed.iter().copied().chain(cover::choose(candidates, table, limit).into_iter().filter(is_new)).collect()
}

fn choose_changes(candidates: &[Candidate], table: &Table, limit: usize) -> Vec<usize> {
    let mut selection =
        Selection { candidates, cases: table.rows_by_case(true), differing: table.differing(), chosen: Vec::new() };
    let pool: Vec<_> = (0..candidates.len()).filter(|index| candidates[*index].delta != Delta::Preserved).collect();
    while selection.chosen.len() < limit {
        let gains: Vec<_> = pool.iter().map(|index| (*index, selection.gain(&candidates[*index]))).collect();
        let best_of = |is_eligible: &dyn Fn(&Candidate, f64) -> bool| {
            let eligible = gains.iter().filter(|(index, gain)| is_eligible(&candidates[*index], *gain));
            eligible.copied().reduce(|best, next| if next.1 > best.1 { next } else { best })
        };
        let worthy = best_of(&|candidate, gain| {
            gain >= selection.least_gain(candidate, table) && !is_anecdote(candidate, table)
        });
        // Where nothing better can be said of a change, one true line beats none.
        let is_tolerable = |it: &Candidate| {
            // With two conditions, or with any query on any argument, something can be said of a few of the calls.
            let is_query = |part: &Expr| matches!(part, Expr::Call(_, _, args) if !args.is_empty());
            let is_easy = it.standing.tests > 1
                || it.claim.topic.is_some_and(|topic| table.subject.terms[topic].expr.contains(&is_query));
            let share = it.standing.explained.share_of(&selection.differing);
            (it.standing.tests <= 1 || it.claim.strength == Strength::Exact)
                && (!is_easy || share >= MIN_SHARE_IF_NATURAL)
                && !is_far_fetched(it, table)
        };
        let last_resort = || best_of(&|it, gain| selection.chosen.is_empty() && gain > 0.0 && is_tolerable(it));
        let Some((best, _)) = worthy.or_else(last_resort) else { break };
        selection.chosen.retain(|earlier| !supersedes(&candidates[best], &candidates[*earlier]));
        selection.chosen.push(best);
    }
    selection.chosen.iter().map(|&index| more_general(index, &selection.chosen, candidates).unwrap_or(index)).collect()
}

/// Where the added formula's guard locates the change, the removed one may leave out what its claim does not need.
fn more_general(index: usize, chosen: &[usize], candidates: &[Candidate]) -> Option<usize> {
    let own = &candidates[index];
    let is_located =
        chosen.iter().any(|it| candidates[*it].delta == Delta::Added && candidates[*it].guard == own.guard);
    let is_shorter = |other: &Candidate| {
        (1..own.standing.tests).contains(&other.standing.tests) && own.standing.passed.is_within(&other.standing.passed)
    };
    let says_same = |other: &Candidate| (other.delta, &other.claim.expr) == (Delta::Removed, &own.claim.expr);
    let general = candidates.iter().position(|other| says_same(other) && is_shorter(other));
    general.filter(|_| own.delta == Delta::Removed && is_located)
}

fn is_anecdote(candidate: &Candidate, table: &Table) -> bool {
    let (case, rows) = &table.cases[candidate.case];
    let standing = &candidate.standing;
    let is_beside_throw = candidate.claim.topic.is_some() && case.has_throw();
    let least_share = match candidate.claim.strength {
        _ if is_beside_throw || standing.tests > 2 => MIN_SHARE_IF_DOUBTFUL,
        _ if candidate.guard == Guard::always() => 0.0,
        Strength::Exact if standing.names_corner => MIN_SHARE_IF_NATURAL,
        _ if candidate.is_complete(table) => MIN_SHARE_IF_NATURAL,
        _ => MIN_SHARE,
    };
    standing.explained.share_of(rows) < least_share || is_far_fetched(candidate, table)
}

/// Among a thousand conditions, some will carve out a part of a difference where any claim holds. So a guard that the code
/// does not suggest must take in nearly the whole difference, unless it is short and gives an exact value.
fn is_far_fetched(candidate: &Candidate, table: &Table) -> bool {
    let standing = &candidate.standing;
    let is_modest = candidate.claim.strength == Strength::Exact && standing.tests <= 2;
    // A bound that holds for only a part of the change tells nothing of it.
    let is_partial_bound = candidate.claim.strength == Strength::Bound
        && candidate.claim.topic.is_some()
        && standing.tests > 0
        && standing.explained.share_of(&table.differing()) < MIN_SHARE_IF_DOUBTFUL;
    // That a private field is no longer set where the call now throws, or is what it is on some inputs, tells of layout.
    let is_beside_throw = candidate.claim.topic.is_some() && table.cases[candidate.case].0.has_throw();
    let is_of_layout = standing.is_private && !standing.follows_code && (is_beside_throw || !standing.is_plain);
    // Any condition will do to tell a handful of calls from the rest.
    let is_odd_corner = !standing.is_plain && standing.explained.share_of(&table.differing()) < MIN_SHARE_IF_NATURAL;
    is_partial_bound
        || is_odd_corner
        || chance::is_refusal_for_lack_of_reach(candidate, table)
        || is_of_layout
        || !standing.is_plain
            && !is_modest
            && standing.explained.share_of(&table.cases[candidate.case].1) < REGION_SHARE
}

struct Selection<'a> {
    candidates: &'a [Candidate],
    cases: Vec<&'a Bits>,
    differing: Bits,
    chosen: Vec<usize>,
}

impl Selection<'_> {
    fn gain(&self, candidate: &Candidate) -> f64 {
        let standing = &candidate.standing;
        let chosen = self.chosen.iter().map(|index| &self.candidates[*index]);
        // An exception that came or went is named once, whatever else is said of those calls.
        let exception = candidate.claim.exception();
        let is_unnamed = exception.is_some() && chosen.clone().all(|other| other.claim.exception() != exception);
        // That it is never thrown adds nothing to a guard that says where it was.
        let is_worth_naming = |other: &Candidate| {
            let locates_change = self.differing.share_of(&other.standing.passed) >= REGION_SHARE;
            candidate.claim.strength == Strength::Exact || candidate.guard == Guard::always() && !locates_change
        };
        let same_side: Vec<_> = chosen.filter(|other| other.delta == candidate.delta).collect();
        let fresh = same_side
            .iter()
            .filter(|other| other.claim.strength >= candidate.claim.strength && !(is_unnamed && is_worth_naming(other)))
            .fold(standing.explained.clone(), |fresh, other| fresh.without(&other.standing.explained));
        let least_share = if same_side.is_empty() { 0.0 } else { MIN_NEW_SHARE };
        let mut coverage = self.coverage(&fresh, least_share);
        if is_sibling(candidate, &same_side) {
            coverage = coverage.max(SIBLING_DISCOUNT * self.coverage(&standing.explained, least_share));
        }
        let (bonus, exponent) = match candidate.guard == Guard::always() {
            true => (UNGUARDED_BONUS, UNGUARDED_EXPONENT),
            false if self.has_exact_guard(candidate) && standing.names_corner => (EXACT_CORNER_BONUS, GUARDED_EXPONENT),
            false if self.has_exact_guard(candidate) => (EXACT_GUARD_BONUS, GUARDED_EXPONENT),
            false => (1.0, GUARDED_EXPONENT),
        };
        let trust = REPAIR_PENALTY.powi(candidate.repairs as i32);
        candidate.claim.strength.merit(standing.cost) * bonus * trust * coverage.powf(exponent)
    }

    fn least_gain(&self, candidate: &Candidate, table: &Table) -> f64 {
        let opens_side = self.chosen.iter().all(|index| self.candidates[*index].delta != candidate.delta);
        if opens_side && candidate.is_complete(table) { MIN_OPENING_GAIN } else { MIN_GAIN }
    }

    fn has_exact_guard(&self, candidate: &Candidate) -> bool {
        let standing = &candidate.standing;
        standing.passed.is_within(&self.differing)
            && self.cases.iter().any(|case| standing.explained.share_of(case) >= REGION_SHARE)
    }

    fn coverage(&self, rows: &Bits, least_share: f64) -> f64 {
        self.cases.iter().map(|case| rows.share_of(case)).filter(|share| *share >= least_share).sum()
    }
}

fn implies(one: &Candidate, other: &Candidate) -> bool {
    one.claim.expr == other.claim.expr && (one.guard == other.guard || one.guard == Guard::always())
}

/// Whether `later` says more, about every row that `earlier` explains.
fn supersedes(later: &Candidate, earlier: &Candidate) -> bool {
    later.delta == earlier.delta
        && earlier.claim.exception().is_none()
        && later.claim.strength > earlier.claim.strength
        && earlier.standing.explained.is_within(&later.standing.explained)
}

/// It gives another term under the guard of exactly one chosen formula.
fn is_sibling(candidate: &Candidate, same_side: &[&Candidate]) -> bool {
    let under_guard: Vec<_> = same_side.iter().filter(|other| other.guard == candidate.guard).collect();
    let is_value = |one: &Candidate| one.claim.strength == Strength::Exact && one.claim.topic.is_some();
    let [other] = under_guard[..] else { return false };
    let is_restatement = candidate.guard != Guard::always() && other.standing.forbidden == candidate.standing.forbidden;
    let is_beside_throw = candidate.counts_throws && candidate.guard == Guard::always();
    is_value(other)
        && is_value(candidate)
        && other.claim.topic != candidate.claim.topic
        && !is_restatement
        && !is_beside_throw
}
