//! The building blocks of guards: each predicate and its opposite, with the rows on which it holds.

use crate::Version;
use crate::bits::Bits;
use crate::predicates::{self, Predicate};
use crate::table::{Table, Truth};
use crate::vocabulary::Vocabulary;
use crate::{Delta, prerequisites};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::{BinaryOp, Expr, Fold, Literal};

/// What a null check or a bounds check in front adds to a condition's cost.
const PREREQUISITE_COST: f64 = 0.4;
/// An inequality often serves only to step around a few awkward observations.
const EXCLUSION_COST: f64 = 1.5;
/// Code compares `getX()` with another `getX()` far more often than with a `getY()`.
const MISMATCH_COST: f64 = 1.0;
/// Where `n > 0` says the same as `n != 0`, it is the usual way to say it.
const NONZERO_COST: f64 = 0.05;
/// `equals` and `instanceof` must not win where `==` says the same.
const INDIRECTION_COST: f64 = 0.6;

/// `x != null` should cost no more than a narrower condition that brings it along as a prerequisite.
const NULL_CHECK_DISCOUNT: f64 = 1.6;

pub type ConditionId = usize;

#[derive(Default)]
pub struct Conditions {
    seen: FxHashSet<Expr>,
    plain: FxHashSet<Expr>,
    check_ids: FxHashMap<Expr, Option<usize>>,
    truths: Vec<Truth>,
    checks: Vec<Check>,
    conditions: Vec<Condition>,
    /// The cheapest of each set of conditions that agree on every row, less those that are always or never true.
    pub distinct: Vec<ConditionId>,
}

/// A prerequisite that conditions share.
struct Check {
    expr: Expr,
    truth: Truth,
}

pub struct Condition {
    /// Without its prerequisites, and without the `old` that it is read under.
    pub expr: Expr,
    pub is_of_code: bool,
    pub is_private: bool,
    /// It may be asked of behaviour that did not change.
    pub is_plain: bool,
    /// It holds where the predicate at this index has this value.
    source: (usize, bool),
    possible_checks: Vec<usize>,
    own_cost: f64,
    rows: Rows,
}

/// What depends on the observations. The arrays are indexed by [`Delta`], and join its holders.
#[derive(Default)]
struct Rows {
    checks: Vec<usize>,
    holds: [Bits; 3],
    undefined: [Bits; 3],
    in_both: Bits,
}

impl Condition {
    pub fn cost(&self) -> f64 {
        self.own_cost + PREREQUISITE_COST * self.rows.checks.len() as f64
    }

    /// Where it is true in a version in which a formula of this kind must hold.
    pub fn holds(&self, delta: Delta) -> &Bits {
        &self.rows.holds[delta as usize]
    }

    /// Where it would throw in such a version, in spite of its prerequisites.
    pub fn undefined(&self, delta: Delta) -> &Bits {
        &self.rows.undefined[delta as usize]
    }

    pub fn in_both(&self) -> &Bits {
        &self.rows.in_both
    }

    /// Whether it reads an element, so that a test of the length should come first.
    pub fn reads_element(&self) -> bool {
        self.expr.contains(&|part| match part {
            Expr::Call(_, name, args) => matches!(&**name, "get" | "charAt") && args.len() == 1,
            _ => matches!(part, Expr::Index(..)),
        })
    }

    /// Whether it looks for a piece of text.
    pub fn reads_text(&self) -> bool {
        self.expr.contains(&|part| matches!(part, Expr::Literal(Literal::String(_) | Literal::Char(_))))
    }

    pub fn excludes_zero(&self) -> bool {
        let Expr::Binary(BinaryOp::Ne | BinaryOp::Gt, _, right) = &self.expr else { return false };
        **right == Expr::Literal(Literal::Int(0))
    }

    pub fn is_null_check(&self) -> bool {
        matches!(&self.expr, Expr::Binary(_, _, right) if **right == Expr::Literal(Literal::Null))
    }

    /// It relates what two getters give, and neither the code nor their names suggest that.
    pub fn is_contrived(&self, table: &Table) -> bool {
        let mut read =
            Vec::from_iter(table.columns_read(&self.expr).into_iter().map(|at| &table.subject.terms[at].expr));
        read.retain(|term| matches!(term, Expr::Call(..) | Expr::Field(..)));
        let name = |term: &Expr| {
            if let Expr::Call(_, name, _) | Expr::Field(_, name) = term { Some(name.clone()) } else { None }
        };
        !self.is_plain && read.iter().any(|term| name(term) != name(read[0]))
    }

    /// Whether the code itself tests it, or it is a null check.
    pub fn follows_code(&self) -> bool {
        self.is_of_code || self.is_null_check()
    }

    /// Whether it picks out a corner case, such as null or empty, of which there may be only a few inputs.
    pub fn is_corner(&self) -> bool {
        is_corner(&self.expr)
    }
}

impl std::ops::Index<ConditionId> for Conditions {
    type Output = Condition;

    fn index(&self, id: ConditionId) -> &Condition {
        &self.conditions[id]
    }
}

impl Conditions {
    pub fn new(table: &Table, vocabulary: &Vocabulary) -> Conditions {
        let plain = predicates::plain(table, vocabulary);
        let mut all = Conditions { plain: plain.iter().map(|it| it.expr.clone()).collect(), ..Conditions::default() };
        let searched = if table.differing().is_empty() { Vec::new() } else { predicates::catalogue(table, vocabulary) };
        let of_code = table.subject.code.tests.iter().cloned();
        let of_code = of_code.map(|(expr, opposite)| Predicate { expr, opposite: Some(opposite) });
        // The sum or the greatest of some elements tells a few arrays from the others, whatever the real reason is.
        let is_total =
            |it: &Expr| matches!(it, Expr::Range { fold, .. } if !matches!(fold, Fold::Forall | Fold::Exists));
        let searched = searched.into_iter().filter(|it| !it.expr.contains(&is_total));
        all.add(searched.chain(plain).chain(of_code), table, vocabulary);
        all
    }

    pub fn add(&mut self, predicates: impl IntoIterator<Item = Predicate>, table: &Table, vocabulary: &Vocabulary) {
        for Predicate { expr, opposite } in predicates {
            if table.subject.code.is_called_in(&expr) || !self.seen.insert(expr.clone()) {
                continue;
            }
            let is_plain = self.plain.contains(&expr);
            let Some(truth) = Truth::new(&expr.clone().old(), table) else { continue };
            let possible_checks =
                Vec::from_iter(prerequisites::of(&expr).iter().filter_map(|it| self.check(it, table)));
            for (expr, value) in std::iter::once((expr, true)).chain(opposite.map(|opposite| (opposite, false))) {
                let is_of_code = vocabulary.is_of_code(&expr);
                let surcharge = if is_of_code { surcharge(&expr).min(0.0) } else { surcharge(&expr) };
                self.conditions.push(Condition {
                    own_cost: vocabulary.cost(&expr, table) + surcharge,
                    is_of_code,
                    is_private: table.reads_private(&expr),
                    is_plain: is_plain || is_of_code,
                    expr,
                    source: (self.truths.len(), value),
                    possible_checks: possible_checks.clone(),
                    rows: Rows::default(),
                });
            }
            self.truths.push(truth);
        }
        self.catch_up(table);
    }

    fn check(&mut self, expr: &Expr, table: &Table) -> Option<usize> {
        *self.check_ids.entry(expr.clone()).or_insert_with(|| {
            self.checks.push(Check { expr: expr.clone(), truth: Truth::new(&expr.clone().old(), table)? });
            Some(self.checks.len() - 1)
        })
    }

    /// Takes in the rows that the table gained.
    pub fn catch_up(&mut self, table: &Table) {
        self.truths.iter_mut().for_each(|truth| truth.catch_up(table));
        self.checks.iter_mut().for_each(|check| check.truth.catch_up(table));
        let every_row = table.every_row();
        for id in 0..self.conditions.len() {
            self.conditions[id].rows = self.rows(&self.conditions[id], &every_row, table);
        }
        let mut ids: Vec<_> = (0..self.conditions.len()).collect();
        ids.sort_by(|a, b| self[*a].cost().total_cmp(&self[*b].cost()));
        ids.retain(|id| !self[*id].rows.in_both.is_empty() && self[*id].rows.in_both != every_row);
        let mut cheapest = FxHashMap::default();
        let mut stand_in = |id: ConditionId| {
            let rows = &self[id].rows;
            *cheapest.entry((&rows.holds[..2], &rows.undefined[Delta::Preserved as usize])).or_insert(id)
        };
        let stand_ins: Vec<_> = ids.into_iter().map(|id| (id, stand_in(id))).collect();
        // `s.isEmpty()` is the code's own test if the code says `s.length() == 0`.
        for &(id, stand_in) in &stand_ins {
            self.conditions[stand_in].is_of_code |= self[id].is_of_code;
            self.conditions[stand_in].is_plain |= self[id].is_plain;
        }
        self.distinct = stand_ins.into_iter().filter(|(id, stand_in)| id == stand_in).map(|(id, _)| id).collect();
    }

    fn rows(&self, condition: &Condition, every_row: &Bits, table: &Table) -> Rows {
        let ends = [table.versions()[0], Version::New];
        let (truth, value) = (&self.truths[condition.source.0], condition.source.1);
        let defined = ends.map(|version| truth.is(true, version).or(truth.is(false, version)));
        let mut undefined = defined.each_ref().map(|defined| every_row.without(defined));
        let mut checks = Vec::new();
        for &check in &condition.possible_checks {
            let failing = ends.map(|version| self.checks[check].truth.is(false, version));
            let meets = |rows: &[Bits; 2]| failing[0].meets(&rows[0]) || failing[1].meets(&rows[1]);
            if meets(&undefined) && !meets(&defined) {
                checks.push(check);
                undefined = [0, 1].map(|version| undefined[version].without(failing[version]));
            }
        }
        let [old, new] = ends.map(|version| truth.is(value, version));
        let by_delta = |old: &Bits, new: &Bits| [old.clone(), new.clone(), old.or(new)];
        Rows {
            checks,
            holds: by_delta(old, new),
            undefined: by_delta(&undefined[0], &undefined[1]),
            in_both: old.and(new),
        }
    }

    /// The opposite of a guard, with `n >= 0` for `n < 0` wherever a condition has that for its opposite.
    pub fn opposite(&self, guard: &Expr) -> Expr {
        let is_part = |whole: &Expr, part: &Expr| whole.has(part);
        guard.negated_with(&|ordering| {
            let opposite = ordering.negated_over_integers();
            let is_pair = |[one, other]: [&Condition; 2]| {
                one.source.0 == other.source.0 && is_part(&one.expr, ordering) && is_part(&other.expr, &opposite)
            };
            self.conditions.windows(2).any(|two| is_pair([&two[0], &two[1]]) || is_pair([&two[1], &two[0]]))
                || self.checks.iter().any(|check| check.expr == *ordering)
        })
    }

    /// The checks that must stand in front of a condition.
    pub fn prerequisites(&self, id: ConditionId) -> impl Iterator<Item = &Expr> {
        self[id].rows.checks.iter().map(|check| &self.checks[*check].expr)
    }

    pub fn with_prerequisites(&self, id: ConditionId) -> Expr {
        Expr::all(self.prerequisites(id).chain([&self[id].expr]).cloned())
    }
}

fn is_corner(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(BinaryOp::Or, left, right) => is_corner(left) && is_corner(right),
        Expr::Binary(op, _, right) => {
            **right == Expr::Literal(Literal::Null)
                || *op == BinaryOp::Eq && matches!(**right, Expr::Literal(_) | Expr::StaticField(..))
        }
        Expr::Range { .. } | Expr::Stream { .. } => false,
        Expr::Call(constant, ..) if matches!(**constant, Expr::Literal(_)) => true,
        // A test such as `isEmpty()` or `Double.isNaN(x)`, but not one that relates two inputs.
        test => test.children().len() == 1 && test.children()[0].children().len() <= 1,
    }
}

/// How much less likely a condition is to be the true reason than its length suggests.
fn surcharge(expr: &Expr) -> f64 {
    let test = if let Expr::Unary(_, test) = expr { test } else { expr };
    let is_indirect = match test {
        Expr::Call(object, name, _) => &**name == "equals" && !matches!(**object, Expr::Literal(_)),
        _ => matches!(test, Expr::InstanceOf(..)),
    };
    let Expr::Binary(op, left, right) = expr else { return if is_indirect { INDIRECTION_COST } else { 0.0 } };
    match (op, &**left, &**right) {
        (BinaryOp::Ne, _, Expr::Literal(Literal::Null)) => -NULL_CHECK_DISCOUNT,
        _ if is_mismatched(expr) => MISMATCH_COST,
        (_, Expr::Call(..) | Expr::Field(..), Expr::Call(..) | Expr::Field(..)) => 0.0,
        (BinaryOp::Ne, _, Expr::Literal(Literal::Int(0))) => NONZERO_COST,
        (_, Expr::Binary(..), _) | (_, _, Expr::Literal(Literal::Int(0)) | Expr::This) => 0.0,
        (BinaryOp::Ne, ..) => EXCLUSION_COST,
        _ => 0.0,
    }
}

/// Whether it compares two members of different names.
pub fn is_mismatched(expr: &Expr) -> bool {
    let Expr::Binary(_, left, right) = expr else { return false };
    match (&**left, &**right) {
        (Expr::Call(_, a, _) | Expr::Field(_, a), Expr::Call(_, b, _) | Expr::Field(_, b)) => a != b,
        _ => false,
    }
}
