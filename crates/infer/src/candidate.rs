//! A candidate is a claim, a guard, and the versions in which they hold together.

use crate::Version;
use crate::bits::Bits;
use crate::claims::{self, Claim, Strength};
use crate::conditions::{ConditionId, Conditions, is_mismatched};
use crate::guard::{Allowance, Guard, Problem, REGION_SHARE, names_corner};
use crate::screen::{SAMPLE_SIZE, Screen};
use crate::table::{Table, Truth};
use crate::vocabulary::Vocabulary;
use crate::{Delta, Point, Wanted, edges, strata};
use spec::Expr;

/// How many kinds of difference, the most frequent first, are explained, and how many kinds of agreement.
const MAX_CASES: usize = 5;
const MAX_PRESERVED_CASES: usize = 8;
/// Learning a guard is the costly step, so the cases share this many places on each side's shortlist.
const SHORTLIST: usize = 24;
const MIN_SHORTLIST: usize = 9;
/// A guard for exactly the inputs that differ is of no use if it is long.
const REGION_ALLOWANCE: Allowance = Allowance { alternatives: 3, conditions: 3 };

/// A longer claim says more, but a longer guard says less.
const GUARD_WEIGHT: f64 = 1.5;
/// Of two claims that read alike, the code's own is the one.
const CODE_BONUS: f64 = 0.2;
/// What did not change is worth a short guard at most.
const PRESERVED_ALLOWANCE: Allowance = Allowance { alternatives: 3, conditions: 3 };
const INVARIANT_ALLOWANCE: Allowance = Allowance { alternatives: 1, conditions: 1 };

#[derive(Clone)]
pub struct Candidate {
    pub claim: Claim,
    pub guard: Guard,
    pub delta: Delta,
    /// The index of the case that it was made to explain.
    pub case: usize,
    /// It speaks of every call. Otherwise it is silent about those that throw.
    pub counts_throws: bool,
    /// How often its guard had to be learned again.
    pub repairs: u32,
    /// The lab was asked to refute it in its present form.
    pub was_challenged: bool,
    pub standing: Standing,
    claim_cost: f64,
    is_claim_private: bool,
    truth: Truth,
    premise: Option<Truth>,
    /// The mutants that break the claim, each with a row on which it does.
    broken_by: Vec<(usize, usize)>,
}

/// How a candidate fares on the rows so far.
#[derive(Clone, Default)]
pub struct Standing {
    /// Where the guard is evaluated.
    pub scope: Bits,
    /// Where the claim fails in a version in which the formula must hold.
    pub forbidden: Bits,
    /// Where the claim holds in those versions, and fails in the other if there is one.
    explainable: Bits,
    /// Where the guard is true.
    pub passed: Bits,
    /// The explainable rows that pass the guard.
    pub explained: Bits,
    /// Of the guard and the claim together.
    pub cost: f64,
    pub names_corner: bool,
    /// Each condition of the guard is the code's own or a null check.
    pub follows_code: bool,
    /// Each is the code's own, names a corner, or is what anyone would ask first, such as a sign.
    pub is_plain: bool,
    /// The guard or the claim reads what callers cannot.
    pub is_private: bool,
    /// The guard's conditions, apart from null checks.
    pub tests: usize,
}

/// The candidates that the rows so far do not refute.
pub fn propose(table: &Table, vocabulary: &Vocabulary, conditions: &Conditions, wanted: Wanted) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut overall = claims::Overall::default();
    let kinds: [(bool, &[Delta]); 2] = [(true, &[Delta::Removed, Delta::Added]), (false, &[Delta::Preserved])];
    for (differs, deltas) in kinds.into_iter().filter(|(differs, _)| *differs || wanted.preserved) {
        let mut cases: Vec<_> = (0..table.cases.len()).filter(|case| table.cases[*case].0.differs == differs).collect();
        cases.sort_by_key(|case| std::cmp::Reverse(table.cases[*case].1.count()));
        cases.truncate(if differs { MAX_CASES } else { MAX_PRESERVED_CASES });
        let places = MIN_SHORTLIST.max(SHORTLIST / cases.len().max(1));
        for index in cases {
            let (case, rows) = &table.cases[index];
            let sample = if differs { rows.sample(SAMPLE_SIZE) } else { strata::sample(rows, SAMPLE_SIZE, conditions) };
            let mut claims = claims::about_exceptions(case, table);
            if table.versions().iter().any(|version| case.thrown(*version).is_none()) {
                claims.extend(claims::about_values(
                    &table.cases[index],
                    &sample,
                    &mut overall,
                    table,
                    vocabulary,
                    conditions,
                ));
            }
            let region = differs.then(|| region(index, table, conditions)).flatten();
            for (delta, claim) in (Screen { table, vocabulary, case, sample: &sample, is_pooled: wanted.pools })
                .shortlist(&claims, deltas, places)
            {
                let Some(mut candidate) = Candidate::new(claim, delta, index, table, vocabulary) else { continue };
                let has_guard = candidate.learn_guard(table, conditions);
                let is_fussy = |region: &Guard| has_guard && region.only_adds_nonzero_to(&candidate.guard, conditions);
                if let Some(region) =
                    region.as_ref().filter(|it| candidate.allows(it, table, conditions) && !is_fussy(it))
                {
                    let mut exact = Candidate { guard: region.clone(), ..candidate.clone() };
                    candidates.extend(exact.check_guard(conditions).then_some(exact));
                }
                if has_guard && !candidates.iter().any(|known| known.is_same(&candidate)) {
                    candidates.push(candidate);
                }
            }
        }
    }
    candidates
}

/// A guard for exactly the rows of a case, if there is a short one.
fn region(case: usize, table: &Table, conditions: &Conditions) -> Option<Guard> {
    let (case, wanted) = &table.cases[case];
    let returning = table.returning(Version::Old).or(&table.returning(Version::New));
    let scope = if case.has_throw() { table.every_row() } else { returning };
    let inherited = table.cases.iter().filter(|(case, _)| case.is_inherited);
    let forbidden = inherited.fold(scope.without(wanted), |rest, (_, rows)| rest.without(rows));
    let problem = Problem {
        conditions,
        choices: &conditions.distinct,
        delta: Delta::Preserved,
        wanted,
        forbidden: &forbidden,
        scope: &scope,
        allowance: REGION_ALLOWANCE,
        is_exhaustive: false,
    };
    edges::sharp_guard(&problem, table)
        .filter(|guard| guard.passed_in_both(wanted, conditions).share_of(wanted) >= REGION_SHARE)
}

impl Candidate {
    fn new(claim: Claim, delta: Delta, case: usize, table: &Table, vocabulary: &Vocabulary) -> Option<Candidate> {
        let mut candidate = Candidate {
            guard: Guard::always(),
            delta,
            case,
            counts_throws: table.cases[case].0.has_throw(),
            repairs: 0,
            was_challenged: false,
            standing: Standing::default(),
            claim_cost: vocabulary.cost(&claim.expr, table) - if claim.is_of_code { CODE_BONUS } else { 0.0 },
            is_claim_private: table.reads_private(&claim.expr),
            truth: Truth::new(&claim.whole(), table)?,
            premise: claim.premise.as_ref().and_then(|premise| Truth::new(premise, table)),
            broken_by: Vec::new(),
            claim,
        };
        if delta == Delta::Preserved {
            candidate.broken_by = candidate.breaking_mutants(table)?;
        }
        candidate.catch_up(table);
        Some(candidate)
    }

    fn breaking_mutants(&self, table: &Table) -> Option<Vec<(usize, usize)>> {
        let claim = table.bind_to_terms(&self.claim.whole())?;
        let runs =
            table.mutants.iter().enumerate().flat_map(|(mutant, runs)| runs.iter().map(move |run| (mutant, run)));
        let breaks = |run: &crate::Run| (self.counts_throws || run.thrown.is_none()) && claim.truth(run) != Some(true);
        Some(runs.filter(|(_, (_, run))| breaks(run)).map(|(mutant, (row, _))| (mutant, *row)).collect())
    }

    /// The mutants that break the claim where the guard holds. A mutant starts from the same state as its row did.
    pub fn killed(&self, table: &Table) -> Bits {
        let mut killed = Bits::none(table.mutants.len());
        self.broken_by
            .iter()
            .filter(|(_, row)| self.standing.passed.contains(*row))
            .for_each(|(it, _)| killed.insert(*it));
        killed
    }

    pub fn is_same(&self, other: &Candidate) -> bool {
        (self.delta, self.counts_throws, &self.guard) == (other.delta, other.counts_throws, &other.guard)
            && self.claim.expr == other.claim.expr
    }

    /// Evaluates the claim on the rows that the table gained. The guard must be checked or learned next.
    pub fn catch_up(&mut self, table: &Table) {
        std::iter::once(&mut self.truth).chain(&mut self.premise).for_each(|truth| truth.catch_up(table));
        let scope = |version| if self.counts_throws { table.every_row() } else { table.returning(version) };
        let failing = |version| scope(version).without(self.truth.is(true, version));
        let mut standing = Standing {
            scope: Bits::none(table.len()),
            forbidden: Bits::none(table.len()),
            explainable: match self.delta.refuter() {
                Some(refuter) => table.differing().and(&failing(refuter)),
                None => table.every_row(),
            },
            ..Standing::default()
        };
        for &version in self.delta.holders().iter().filter(|it| table.versions().contains(it)) {
            standing.scope = standing.scope.or(&scope(version));
            standing.forbidden = standing.forbidden.or(&failing(version));
            for truth in std::iter::once(&self.truth).chain(&self.premise) {
                standing.explainable = standing.explainable.and(truth.is(true, version));
            }
        }
        self.standing = standing;
    }

    /// Whether the formula still holds, and explains something, with the guard that it has.
    pub fn check_guard(&mut self, conditions: &Conditions) -> bool {
        let standing = &mut self.standing;
        let Some(passed) = self.guard.passed(&standing.scope, self.delta, conditions) else { return false };
        standing.passed = passed;
        standing.explained = self.guard.passed_in_both(&standing.explainable, conditions);
        standing.cost = self.claim_cost + GUARD_WEIGHT * self.guard.cost(conditions);
        standing.tests = self.guard.0.iter().flatten().filter(|id| !conditions[**id].is_null_check()).count();
        standing.is_private =
            self.is_claim_private || self.guard.0.iter().flatten().any(|id| conditions[*id].is_private);
        standing.follows_code = self.guard.0.iter().flatten().all(|id| conditions[*id].follows_code());
        standing.is_plain =
            self.guard.0.iter().flatten().all(|id| conditions[*id].is_plain || conditions[*id].is_corner());
        standing.names_corner = self.guard.0.iter().all(|conjunction| names_corner(conjunction, conditions));
        !standing.passed.meets(&standing.forbidden) && !standing.explained.is_empty()
    }

    /// Whether a short guard takes in nearly all of its case that the claim can explain.
    pub fn is_complete(&self, table: &Table) -> bool {
        let standing = &self.standing;
        standing.tests <= 2
            && standing.explained.share_of(&standing.explainable.and(&table.cases[self.case].1)) >= REGION_SHARE
    }

    /// Whether a guard was found under which the formula holds.
    pub fn learn_guard(&mut self, table: &Table, conditions: &Conditions) -> bool {
        let choices: Vec<_> =
            conditions.distinct.iter().copied().filter(|id| self.may_ask(*id, table, conditions)).collect();
        let allowance = match (self.delta, self.claim.strength) {
            (Delta::Preserved, Strength::Bound) => Allowance::NONE,
            _ if self.claim.allowance == Allowance::NONE => Allowance::NONE,
            (Delta::Preserved, _) if table.subject.point == Point::Object => INVARIANT_ALLOWANCE,
            (Delta::Preserved, _) => PRESERVED_ALLOWANCE,
            _ => self.claim.allowance,
        };
        let problem = Problem {
            conditions,
            choices: &choices,
            delta: self.delta,
            wanted: &self.standing.explainable.and(&table.cases[self.case].1),
            forbidden: &self.standing.forbidden,
            scope: &self.standing.scope,
            allowance,
            is_exhaustive: self.delta == Delta::Preserved && self.claim.topic.is_none(),
        };
        let Some(guard) = edges::sharp_guard(&problem, table) else { return false };
        self.guard = guard;
        self.check_guard(conditions)
    }

    /// The same claim with further alternatives in its guard, for the calls on which it holds in either case.
    pub fn widened(&self, table: &Table, conditions: &Conditions) -> Option<Candidate> {
        let standing = &self.standing;
        let wanted = standing.scope.without(&standing.forbidden).without(&standing.passed);
        if wanted.is_empty() || self.claim.allowance == Allowance::NONE {
            return None;
        }
        let choices: Vec<_> = conditions.distinct.iter().copied().filter(|id| conditions[*id].is_plain).collect();
        let problem = Problem {
            conditions,
            choices: &choices,
            delta: self.delta,
            wanted: &wanted,
            forbidden: &standing.forbidden,
            scope: &standing.scope,
            allowance: PRESERVED_ALLOWANCE,
            is_exhaustive: true,
        };
        let mut wider = self.clone();
        wider.guard.0.extend(edges::sharp_guard(&problem, table)?.0);
        wider.check_guard(conditions).then_some(wider)
    }

    /// Another claim under the same guard, if it holds there.
    pub fn with_claim(
        &self,
        claim: Claim,
        table: &Table,
        vocabulary: &Vocabulary,
        conditions: &Conditions,
    ) -> Option<Candidate> {
        let unguarded = Candidate::new(claim, self.delta, self.case, table, vocabulary)?;
        let mut other = Candidate { guard: self.guard.clone(), repairs: self.repairs, ..unguarded };
        other.check_guard(conditions).then_some(other)
    }

    /// Whether a guard from elsewhere suits the claim. One that holds everywhere needs none.
    fn allows(&self, guard: &Guard, table: &Table, conditions: &Conditions) -> bool {
        self.claim.allowance != Allowance::NONE
            && !self.standing.forbidden.is_empty()
            && guard.0.iter().flatten().all(|id| self.may_ask(*id, table, conditions))
    }

    /// An invariant's guard must not read the term that it describes, or it would assume its own claim. A bound
    /// under a far-fetched comparison is two coincidences. Under its own test, one branch of a claim says it all.
    fn may_ask(&self, id: ConditionId, table: &Table, conditions: &Conditions) -> bool {
        let is_topic = |part: &Expr| self.claim.topic.is_some_and(|topic| table.subject.terms[topic].expr == *part);
        let condition = &conditions[id].expr;
        let is_far_fetched =
            self.claim.strength == Strength::Bound && self.claim.topic.is_some() && is_mismatched(condition);
        let is_admitted = self.delta != Delta::Preserved || conditions[id].is_plain;
        let is_contrived = !matches!(condition, Expr::Binary(..)) && conditions[id].is_contrived(table);
        is_admitted
            && !is_contrived
            && !is_far_fetched
            && !self.claim.branches_on(condition)
            && (table.subject.point == Point::Call || !condition.contains(&is_topic))
    }
}
