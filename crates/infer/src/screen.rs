//! Picks, from thousands of claims, the few that are worth a guard, by trying them on a sample.

use crate::Version;
use crate::case::Case;
use crate::claims::{Claim, Strength};
use crate::form::form;
use crate::guard::Allowance;
use crate::table::Table;
use crate::vocabulary::Vocabulary;
use crate::{Delta, Point};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::{Expr, Literal, Program};
use std::collections::BTreeMap;

/// Each sample fits the bits of one word.
pub const SAMPLE_SIZE: usize = 64;
/// A claim that has not explained one of this many rows is given up, unless it is a bound: those are few, and one that
/// rarely tells the versions apart may be all that there is to say.
const PATIENCE: usize = 16;
/// Claims that agree on the samples mostly agree everywhere, and would fill the list.
const MAX_LOOKALIKES: usize = 2;
const ROWS_OF_ENDING: usize = 4;
const MAX_CONTENDERS: usize = 400;
const REPEAT_DISCOUNT: f64 = 0.8;
/// Of behaviour that did not change, each term has its own places on the list. The result has more.
const PLACES_OF_TERM: usize = 4;
const PLACES_OF_RESULT: usize = 12;
/// Further ones for what the code computes, if that needs no guard.
const PLACES_OF_CODE: usize = 2;

struct Screened<'a> {
    claim: &'a Claim,
    promise: f64,
    /// The rows of the case's sample that it explains, and the rows of the general sample on which it fails.
    signature: (u64, u64),
}

pub struct Screen<'a> {
    pub table: &'a Table<'a>,
    pub vocabulary: &'a Vocabulary,
    pub case: &'a Case,
    /// Rows of the case.
    pub sample: &'a [usize],
    /// Then a claim need only be true, not worth reading.
    pub is_pooled: bool,
}

impl Screen<'_> {
    /// For each of `deltas`, the `most` claims of greatest promise. A third of the places are kept for bounds.
    pub fn shortlist(&self, claims: &[Claim], deltas: &[Delta], most: usize) -> Vec<(Delta, Claim)> {
        let mut seen = FxHashSet::default();
        let unique = claims
            .iter()
            .filter(|claim| seen.insert(&claim.expr) && !self.table.subject.code.is_called_in(&claim.expr));
        let programs: Vec<_> = unique.filter_map(|claim| Some((claim, self.table.bind(&claim.whole())?))).collect();
        let general = self.table.every_row().sample(SAMPLE_SIZE);
        let mut shortlist = Vec::new();
        for &delta in deltas {
            let admitted = programs.iter().filter(|(claim, _)| self.admits(claim, delta));
            let mut screened: Vec<_> =
                admitted.filter_map(|(claim, program)| self.screened(claim, program, delta, &general)).collect();
            screened.sort_by(|a, b| b.promise.total_cmp(&a.promise));
            let mut lookalikes = FxHashMap::<_, usize>::default();
            screened.retain(|one| {
                let count = lookalikes
                    .entry((
                        one.signature,
                        one.claim.strength,
                        one.claim.topic,
                        one.claim.allowance,
                        one.claim.is_of_code,
                    ))
                    .or_default();
                *count += 1;
                *count <= MAX_LOOKALIKES
            });
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for one in screened {
                groups.entry(one.claim.topic.filter(|_| delta == Delta::Preserved)).or_default().push(one);
            }
            for (topic, mut group) in groups {
                let is_result = |topic: usize| self.table.subject.terms[topic].expr == Expr::Result;
                let most = topic.map_or(most, |topic| if is_result(topic) { PLACES_OF_RESULT } else { PLACES_OF_TERM });
                // A shorter lookalike, such as `Math.min(a, b)` for `a < b ? a : b`, may fail on a rarer input.
                let is_own = |one: &mut Screened| one.claim.is_of_code && one.signature.1 == 0;
                let own: Vec<_> = group.extract_if(.., is_own).take(PLACES_OF_CODE).collect();
                shortlist.extend(own.into_iter().map(|one| (delta, one.claim.clone())));
                let (bounds, strong) = group.into_iter().partition(|one| one.claim.strength == Strength::Bound);
                let mut picked = varied(strong, most - most / 3);
                picked.extend(varied(bounds, most - picked.len()));
                shortlist.extend(picked.into_iter().map(|claim| (delta, claim.clone())));
            }
        }
        self.table.count_tried(deltas.len() * programs.len());
        shortlist
    }

    /// Leaves out the claims that would qualify without saying anything.
    fn admits(&self, claim: &Claim, delta: Delta) -> bool {
        let holder_threw = delta.holders().iter().any(|version| self.case.thrown(*version).is_some());
        match (claim.topic, delta.refuter()) {
            (None, _) => true,
            _ if holder_threw => false,
            // A throw refutes whatever is said of the values, however empty.
            _ if self.is_refuted_by_throw(delta) && !self.is_pooled => {
                let is_firm = claim.strength != Strength::Bound && claim.premise.is_none();
                is_firm && !is_routine(&claim.expr) && !self.is_side_effect(claim)
            }
            (_, Some(_)) => true,
            (Some(topic), None) if claim.strength == Strength::Bound => {
                let term = &self.table.subject.terms[topic];
                // A fixed bound on state is the business of the invariants.
                let is_own = self.table.subject.point == Point::Object
                    || !term.is_private && (term.expr == Expr::Result || !claim.is_constant());
                is_own && !has_arbitrary_constant(&claim.expr)
            }
            (_, None) => true,
        }
    }

    fn is_refuted_by_throw(&self, delta: Delta) -> bool {
        delta.refuter().is_some_and(|refuter| self.case.thrown(refuter).is_some())
    }

    /// Whether the member has a result, and the claim is about something else.
    fn is_side_effect(&self, claim: &Claim) -> bool {
        let terms = &self.table.subject.terms;
        let type_of = |root: Expr| terms.iter().find(|term| term.expr == root).map(|term| &term.ty);
        let has_result = type_of(Expr::Result).is_some_and(|ty| Some(ty) != type_of(Expr::This));
        has_result && claim.topic.is_some_and(|topic| root(&terms[topic].expr) != &Expr::Result)
    }

    /// Whether the claim mentions neither the result nor the inputs, as in "the new list is empty".
    fn is_fixed_state(&self, claim: &Claim) -> bool {
        claim.topic.is_some_and(|topic| self.table.subject.terms[topic].expr != Expr::Result) && claim.is_constant()
    }

    fn screened<'c>(
        &self,
        claim: &'c Claim,
        program: &Program,
        delta: Delta,
        general: &[usize],
    ) -> Option<Screened<'c>> {
        let holds = |version: Version, row: usize| program.truth(&self.table.row(version, row)) == Some(true);
        let mut explained = 0u64;
        for (nth, &row) in self.sample.iter().enumerate() {
            if nth == PATIENCE && explained == 0 && claim.strength == Strength::Exact && !claim.is_of_code {
                return None;
            }
            let explains = self.table.holders(delta, row).iter().all(|version| holds(*version, row))
                && !delta.refuter().is_some_and(|version| holds(version, row));
            explained |= u64::from(explains) << nth;
        }
        if explained == 0 {
            return None;
        }
        let mut failing = 0u64;
        for (nth, &row) in general.iter().enumerate() {
            let applies = |version| claim.topic.is_none() || self.table.has_returned(version, row);
            if self.table.holders(delta, row).iter().any(|&version| applies(version) && !holds(version, row)) {
                if claim.allowance == Allowance::NONE || delta == Delta::Preserved && claim.strength == Strength::Bound
                {
                    return None;
                }
                failing |= 1 << nth;
            }
        }
        // A rare kind of ending tells a true definition from the many that are nearly always false.
        let fails_on = |row: usize| {
            let returned = |version: &&Version| self.table.has_returned(**version, row);
            !self.table.holders(delta, row).iter().filter(returned).all(|version| holds(*version, row))
        };
        let mut endings = self.table.cases.iter().flat_map(|(_, rows)| rows.iter().take(ROWS_OF_ENDING));
        if claim.allowance == Allowance::NONE && endings.any(fails_on) {
            return None;
        }
        if failing == 0 && self.is_refuted_by_throw(delta) && self.is_fixed_state(claim) {
            return None;
        }
        // State that never varies is more likely one that no input reached than an invariant.
        let is_unvarying = claim.strength != Strength::Bound && claim.is_constant() && failing == 0;
        if is_unvarying && delta == Delta::Preserved && self.table.subject.point == Point::Object {
            return None;
        }
        let share = f64::from(explained.count_ones()) / self.sample.len() as f64;
        let generality = 1.0 - f64::from(failing.count_ones()) / general.len() as f64;
        let merit = claim.strength.merit(self.vocabulary.cost(&claim.expr, self.table));
        // What holds nearly everywhere needs little or no guard, and is seldom true by coincidence.
        let promise = merit * share.sqrt() * (1.0 + generality.powi(4));
        Some(Screened { claim, promise, signature: (explained, failing) })
    }
}

/// The most promising, where a row counts for less each time that a claim explains it. Otherwise the disguises of one
/// claim, such as `Math.abs(x)` and `Math.max(x, 0)` for `x`, would take every place.
fn varied(mut screened: Vec<Screened<'_>>, most: usize) -> Vec<&Claim> {
    screened.truncate(MAX_CONTENDERS);
    let mut weights = [1.0; SAMPLE_SIZE];
    let mut picked = Vec::new();
    while picked.len() < most {
        let rows = |one: &Screened| {
            let explained = one.signature.0;
            (0..SAMPLE_SIZE).filter(move |nth| explained >> nth & 1 == 1)
        };
        let score = |one: &Screened| {
            let novelty = rows(one).map(|nth| weights[nth]).sum::<f64>() / f64::from(one.signature.0.count_ones());
            novelty * one.promise
        };
        let Some((best, _)) = screened.iter().map(score).enumerate().min_by(|a, b| b.1.total_cmp(&a.1)) else { break };
        let best = screened.remove(best);
        rows(&best).for_each(|nth| weights[nth] *= REPEAT_DISCOUNT);
        picked.push(best.claim);
    }
    picked
}

/// That a term keeps its value, or that a fluent method returns its receiver.
fn is_routine(claim: &Expr) -> bool {
    *claim == form("result == old(this)", &[])
        || claim.contains(&|part| matches!(part.children()[..], [now, Expr::Old(before)] if *now == **before))
}

fn root(term: &Expr) -> &Expr {
    term.children().first().map_or(term, |object| root(object))
}

fn has_arbitrary_constant(claim: &Expr) -> bool {
    claim
        .contains(&|part| matches!(part, Expr::Literal(literal) if !matches!(literal, Literal::Null | Literal::Int(-1..=0) | Literal::String(_))))
}
