//! Chooses what to say of behaviour that did not change: the fewest formulas that kill the mutants which any can.
//!
//! Some code has no mutant, such as a constructor that stores its arguments. What it plainly does is said as well.

use crate::bits::Bits;
use crate::candidate::Candidate;
use crate::claims::Strength;
use crate::guard::Guard;
use crate::table::Table;
use crate::{Delta, Point, Term, chance};
use spec::Expr;

/// A longer formula mostly describes where two different behaviours happen to coincide.
const MAX_COST: f64 = 20.0;
/// Describing one kind of ending is worth as much as killing this share of the mutants.
const WORTH_OF_CASE: f64 = 0.4;
/// A formula that kills no mutant anew must describe this share of some kind of ending anew.
const MIN_NEW_SHARE: f64 = 0.1;
const UNGUARDED_BONUS: f64 = 1.3;
const REPAIR_PENALTY: f64 = 0.85;

/// Indices of at most `limit` preserved candidates, best first.
pub fn choose(candidates: &[Candidate], table: &Table, limit: usize) -> Vec<usize> {
    let is_eligible =
        |it: &Candidate| it.delta == Delta::Preserved && it.standing.cost <= MAX_COST && is_natural(it, table);
    let pool: Vec<_> = (0..candidates.len()).filter(|index| is_eligible(&candidates[*index])).collect();
    let killed: Vec<_> = candidates.iter().map(|candidate| candidate.killed(table)).collect();
    let killable = pool.iter().fold(Bits::none(table.mutants.len()), |all, index| all.or(&killed[*index]));
    let cover = Cover { candidates, table, killed, killable, cases: table.rows_by_case(false) };

    // What callers can see comes first, whatever the private fields would kill.
    let (private, public): (Vec<_>, Vec<_>) =
        pool.into_iter().partition(|index| candidates[*index].standing.is_private);
    let mut chosen = Vec::new();
    for tier in [public, private] {
        cover.extend(&mut chosen, &tier, limit);
    }
    chosen
}

/// Its guard is the code's own, or names a corner, or takes in nearly all that the claim is true of. Any other guard
/// is likely to fit by chance.
fn is_natural(candidate: &Candidate, table: &Table) -> bool {
    let standing = &candidate.standing;
    let topic = candidate.claim.topic.map(|topic| &table.subject.terms[topic]);
    match table.subject.point {
        Point::Call if chance::owes_to_reach(candidate, table) => false,
        // What every object of a class has in common says nothing of the call.
        Point::Call
            if topic.is_some_and(|it| it.is_derived && it.ty.is_reference()) && candidate.claim.is_constant() =>
        {
            false
        }
        _ if candidate.guard == Guard::always() => true,
        Point::Object => standing.names_corner && standing.tests <= 1 && candidate.claim.strength == Strength::Exact,
        // How hidden state moves in this or that case is the implementation's own business.
        Point::Call if standing.is_private && topic.is_some_and(|term| term.expr != Expr::Result) => false,
        Point::Call if candidate.claim.is_of_code || candidate.claim.topic.is_none() => true,
        Point::Call if topic.is_some_and(|term| term.is_derived) => false,
        Point::Call => {
            let is_firm = candidate.claim.strength == Strength::Exact;
            standing.follows_code || is_firm && (standing.names_corner || candidate.is_complete(table))
        }
    }
}

struct Cover<'a> {
    candidates: &'a [Candidate],
    table: &'a Table<'a>,
    /// For each candidate, the mutants that it kills.
    killed: Vec<Bits>,
    killable: Bits,
    cases: Vec<&'a Bits>,
}

impl Cover<'_> {
    fn extend(&self, chosen: &mut Vec<usize>, pool: &[usize], limit: usize) {
        while chosen.len() < limit {
            let gains = pool.iter().map(|&index| (index, self.gain(index, chosen))).filter(|(_, gain)| *gain > 0.0);
            let Some((best, _)) = gains.reduce(|best, next| if next.1 > best.1 { next } else { best }) else { break };
            chosen.push(best);
            // An earlier choice may now be needless.
            let may_go = |it: &usize| pool.contains(it) || self.candidates[*it].guard != Guard::always();
            for earlier in chosen.clone().into_iter().filter(|earlier| *earlier != best && may_go(earlier)) {
                let others: Vec<_> = chosen.iter().copied().filter(|other| *other != earlier).collect();
                if self.gain(earlier, &others) == 0.0 {
                    *chosen = others;
                }
            }
        }
    }

    fn gain(&self, index: usize, chosen: &[usize]) -> f64 {
        let candidate = &self.candidates[index];
        let kills = chosen.iter().fold(self.killed[index].clone(), |kills, other| kills.without(&self.killed[*other]));
        let described = if self.is_principal(candidate) { self.described_anew(candidate, chosen) } else { 0.0 };
        let bonus = if candidate.guard == Guard::always() { UNGUARDED_BONUS } else { 1.0 };
        let trust = REPAIR_PENALTY.powi(candidate.repairs as i32);
        let news = kills.share_of(&self.killable) + WORTH_OF_CASE * described;
        news * candidate.claim.strength.merit(candidate.standing.cost) * bonus * trust
    }

    /// Whether the formula is worth showing even if it kills no mutant.
    fn is_principal(&self, candidate: &Candidate) -> bool {
        let claim = &candidate.claim;
        let Some(term) = self.topic(candidate).filter(|_| self.table.subject.point == Point::Call) else { return true };
        let is_plain = candidate.guard == Guard::always() && !term.is_derived && !candidate.standing.is_private;
        let is_corner = term.expr == Expr::Result && candidate.standing.names_corner;
        claim.strength == Strength::Exact && (claim.is_of_code || is_corner || is_plain)
    }

    fn topic(&self, candidate: &Candidate) -> Option<&Term> {
        candidate.claim.topic.map(|topic| &self.table.subject.terms[topic])
    }

    /// Whether the rows that `other` describes need no word from `candidate`.
    fn pre_empts(&self, other: &Candidate, candidate: &Candidate) -> bool {
        let (Some(said), Some(topic)) = (self.topic(other), self.topic(candidate)) else {
            return other.claim.topic == candidate.claim.topic;
        };
        let reads = |it: &Candidate, term: &Term| it.claim.expr.has(&term.expr);
        let is_converse = said.expr != topic.expr && reads(other, topic) && reads(candidate, said);
        let is_restated = other.claim.value().is_some() && other.claim.value() == candidate.claim.value();
        // What an object is settles what its getters give. A bound from each side is no repeat.
        let is_within = topic.expr.has(&said.expr);
        let is_other_bound =
            other.claim.strength == Strength::Bound && other.claim.is_constant() != candidate.claim.is_constant();
        let is_related = is_within && !is_other_bound || is_restated && !candidate.claim.is_constant();
        is_converse || is_related && other.claim.strength >= candidate.claim.strength
    }

    fn described_anew(&self, candidate: &Candidate, chosen: &[usize]) -> f64 {
        let others =
            chosen.iter().map(|index| &self.candidates[*index]).filter(|other| self.pre_empts(other, candidate));
        let fresh =
            others.fold(candidate.standing.explained.clone(), |fresh, it| fresh.without(&it.standing.explained));
        self.cases.iter().map(|case| fresh.share_of(case)).filter(|share| *share >= MIN_NEW_SHARE).sum()
    }
}
