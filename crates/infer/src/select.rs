//! Chooses the few candidates that together explain the most, in the fewest words.

use crate::Delta;
use crate::bits::Bits;
use crate::candidate::{Candidate, REGION_SHARE};
use crate::claims::Strength;
use crate::guard::Guard;
use crate::table::Table;

/// The cost at which a formula is worth half as much as one that is free to read.
const HALVING_COST: f64 = 25.0;
const UNGUARDED_BONUS: f64 = 1.35;
/// For a guard that is true only where the versions differ: "when this, it was that and is now that".
const EXACT_GUARD_BONUS: f64 = 1.2;
const REPAIR_PENALTY: f64 = 0.9;
/// What a second fact under the same guard is worth, such as the denominator after the numerator.
const SIBLING_DISCOUNT: f64 = 0.4;

/// A line must gain this much. For scale: a short exact formula for a whole difference gains about 1.
const MIN_GAIN: f64 = 0.2;
const MIN_PRESERVED_GAIN: f64 = 0.4;
/// A longer preserved formula mostly describes where two different behaviours happen to coincide.
const MAX_PRESERVED_COST: f64 = 18.0;
/// A further line on one side must explain this share of some case anew.
const MIN_NEW_SHARE: f64 = 0.15;

/// What a formula is worth if it explains everything.
pub fn merit(strength: Strength, cost: f64) -> f64 {
    strength.weight() / (1.0 + cost / HALVING_COST)
}

/// Indices of at most `limit` added or removed candidates and `limit` preserved ones, each kind best first.
pub fn choose(candidates: &[Candidate], table: &Table, limit: usize) -> Vec<usize> {
    let choose_among = |differs: bool| {
        let mut selection = Selection {
            candidates,
            cases: weighted_cases(table, differs),
            differing: table.differing(),
            chosen: Vec::new(),
        };
        let pool: Vec<_> =
            (0..candidates.len()).filter(|index| (candidates[*index].delta != Delta::Preserved) == differs).collect();
        while selection.chosen.len() < limit {
            let gains = pool.iter().map(|index| (*index, selection.gain(&candidates[*index])));
            let Some((best, gain)) = gains.reduce(|best, next| if next.1 > best.1 { next } else { best }) else {
                break;
            };
            // Where nothing better can be said of a change, one true line beats none.
            let is_last_resort = differs && selection.chosen.is_empty() && gain > 0.0;
            if gain < if differs { MIN_GAIN } else { MIN_PRESERVED_GAIN } && !is_last_resort {
                break;
            }
            selection.chosen.retain(|earlier| !supersedes(&candidates[best], &candidates[*earlier]));
            selection.chosen.push(best);
        }
        selection.chosen
    };
    let changed = choose_among(true);
    // What one version breaks only by throwing also counts as preserved, by the convention on throws. Once is enough.
    let is_new = |index: &usize| changed.iter().all(|other| !candidates[*other].reads_like(&candidates[*index]));
    changed.iter().copied().chain(choose_among(false).into_iter().filter(is_new)).collect()
}

/// A rare difference matters nearly as much as a frequent one: the frequency is the generator's doing.
fn weighted_cases<'a>(table: &'a Table, differs: bool) -> Vec<(&'a Bits, f64)> {
    let cases = || table.cases.iter().filter(|(case, _)| case.differs == differs).map(|(_, rows)| rows);
    let largest = cases().map(Bits::count).max().unwrap_or(1) as f64;
    cases().map(|rows| (rows, 0.6 + 0.4 * rows.count() as f64 / largest)).collect()
}

struct Selection<'a> {
    candidates: &'a [Candidate],
    cases: Vec<(&'a Bits, f64)>,
    differing: Bits,
    chosen: Vec<usize>,
}

impl Selection<'_> {
    fn gain(&self, candidate: &Candidate) -> f64 {
        let standing = &candidate.standing;
        if candidate.delta == Delta::Preserved && standing.cost > MAX_PRESERVED_COST {
            return 0.0;
        }
        let chosen = self.chosen.iter().map(|index| &self.candidates[*index]);
        // An exception that came or went is named once, whatever else is said of those calls.
        let exception = candidate.claim.exception();
        let is_unnamed = exception.is_some() && chosen.clone().all(|other| other.claim.exception() != exception);
        let same_side: Vec<_> = chosen.filter(|other| other.delta == candidate.delta).collect();
        let fresh = same_side
            .iter()
            .filter(|other| !is_unnamed && pre_empts(other, candidate))
            .fold(standing.explained.clone(), |fresh, other| fresh.without(&other.standing.explained));
        let least_share = if same_side.is_empty() { 0.0 } else { MIN_NEW_SHARE };
        let mut coverage = self.coverage(&fresh, least_share);
        if is_sibling(candidate, &same_side) {
            coverage = coverage.max(SIBLING_DISCOUNT * self.coverage(&standing.explained, least_share));
        }
        let (bonus, exponent) = match candidate.guard == Guard::always() {
            // A formula that always holds is worth knowing even if the other version seldom breaks it.
            true => (UNGUARDED_BONUS, 0.5),
            false if self.has_exact_guard(candidate) => (EXACT_GUARD_BONUS, 0.8),
            false => (1.0, 0.8),
        };
        let trust = REPAIR_PENALTY.powi(candidate.repairs as i32);
        merit(candidate.claim.strength, standing.cost) * bonus * trust * coverage.powf(exponent)
    }

    fn has_exact_guard(&self, candidate: &Candidate) -> bool {
        let standing = &candidate.standing;
        standing.passed.is_within(&self.differing)
            && self.cases.iter().any(|(case, _)| standing.explained.share_of(case) >= REGION_SHARE)
    }

    fn coverage(&self, rows: &Bits, least_share: f64) -> f64 {
        let shares = self.cases.iter().map(|(case, weight)| (rows.share_of(case), weight));
        shares.filter(|(share, _)| *share >= least_share).map(|(share, weight)| share * weight).sum()
    }
}

/// Whether the rows that `chosen` explains need no word from `candidate`.
fn pre_empts(chosen: &Candidate, candidate: &Candidate) -> bool {
    // Each term may have a preserved formula of its own, but one difference needs one explanation.
    let is_related = chosen.delta != Delta::Preserved || chosen.claim.topic == candidate.claim.topic;
    is_related && chosen.claim.strength >= candidate.claim.strength
}

/// Whether `later` says more, about every row that `earlier` explains.
fn supersedes(later: &Candidate, earlier: &Candidate) -> bool {
    later.delta == earlier.delta
        && earlier.claim.exception().is_none()
        && later.claim.strength > earlier.claim.strength
        && pre_empts(later, earlier)
        && earlier.standing.explained.is_within(&later.standing.explained)
}

/// It gives another term under the guard of exactly one chosen formula.
fn is_sibling(candidate: &Candidate, same_side: &[&Candidate]) -> bool {
    let under_guard: Vec<_> = same_side.iter().filter(|other| other.guard == candidate.guard).collect();
    let is_value = |one: &Candidate| one.claim.strength == Strength::Exact && one.claim.topic.is_some();
    let [other] = under_guard[..] else { return false };
    is_value(other) && is_value(candidate) && other.claim.topic != candidate.claim.topic
}
