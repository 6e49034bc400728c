//! Keeps out of guards the comparisons that do not mark an edge in behaviour.
//!
//! `e >= 74` may well be sufficient, but if nothing goes wrong until `e` is 31, it tells of the sample and not of the
//! code.

use crate::bits::Bits;
use crate::conditions::ConditionId;
use crate::guard::{Guard, Problem, REGION_SHARE, passed_in_both};
use crate::table::Table;
use crate::vocabulary::MODERATE;
use spec::{BinaryOp, Expr, Literal, Value};

const MAX_ATTEMPTS: usize = 4;
/// How near to a constant, as a share of it, something must go wrong. State is hard to steer to the very edge.
const NEAR_CONSTANT: f64 = 0.05;

/// A solution each of whose comparisons has a forbidden row just beyond it.
pub fn sharp_guard(problem: &Problem, table: &Table) -> Option<Guard> {
    let mut choices = problem.choices.to_vec();
    let is_vague = |id: &ConditionId| tests_magnitude(&problem.conditions[*id].expr);
    for _ in 0..MAX_ATTEMPTS {
        let guard = Problem { choices: &choices, ..*problem }.solve(table)?;
        let is_whole =
            guard.passed_in_both(problem.wanted, problem.conditions).share_of(problem.wanted) >= REGION_SHARE;
        let before = choices.len();
        for conjunction in &guard.0 {
            let tests = conjunction.iter().filter(|id| !problem.conditions[**id].is_null_check()).count();
            for &id in conjunction {
                // A test of magnitude is the reason only if it accounts for the whole difference with little help.
                if (!is_whole || tests > 2) && is_vague(&id) {
                    choices.retain(|other| !is_vague(other));
                }
                let rest: Vec<_> = conjunction.iter().copied().filter(|other| *other != id).collect();
                let kept_out = passed_in_both(&rest, problem.forbidden, problem.conditions);
                let comparison = |id: ConditionId| Comparison::of(&problem.conditions[id].expr);
                let is_blunt = |it: &Comparison| !it.is_sharp(&kept_out, problem, table);
                // Two inputs seldom meet by chance, so their order counts if it accounts for the whole difference.
                let needs_edge =
                    |it: &Comparison| !problem.conditions[id].is_of_code && (it.is_threshold() || !is_whole);
                let Some(blunt) = comparison(id).filter(|it| needs_edge(it) && is_blunt(it)) else {
                    continue;
                };
                // The next threshold along would only take its place.
                let is_alike = |it: &Comparison| it.left == blunt.left && it.is_threshold() && is_blunt(it);
                choices.retain(|other| *other != id && !comparison(*other).is_some_and(|it| is_alike(&it)));
            }
        }
        if choices.len() == before {
            return Some(guard);
        }
    }
    None
}

/// It says "not huge", or it finds an overflow by computing one value in two ways.
fn tests_magnitude(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(BinaryOp::Eq | BinaryOp::Ne, ..) => {
            expr.children().iter().all(|side| matches!(side, Expr::Binary(..)))
        }
        Expr::Binary(_, _, bound) => {
            [MODERATE, -MODERATE].into_iter().any(|it| **bound == Expr::Literal(Literal::Int(it)))
        }
        _ => false,
    }
}

struct Comparison<'a> {
    left: &'a Expr,
    right: &'a Expr,
    is_strict: bool,
}

impl Comparison<'_> {
    /// `None` for what needs no edge: a sign, a test for overflow, and the bound that stands for "not huge".
    fn of(expr: &Expr) -> Option<Comparison<'_>> {
        let Expr::Binary(op @ (BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge), left, right) = expr else {
            return None;
        };
        let is_exempt = match **right {
            Expr::Literal(Literal::Int(number)) => [0, MODERATE, -MODERATE, i32::MIN, i32::MAX].contains(&number),
            Expr::Literal(Literal::Long(number)) => [i64::MIN, i64::MAX].contains(&number),
            _ => false,
        };
        (!is_exempt).then_some(Comparison { left, right, is_strict: matches!(op, BinaryOp::Lt | BinaryOp::Gt) })
    }

    fn is_threshold(&self) -> bool {
        matches!(self.right, Expr::Literal(_))
    }

    fn is_sharp(&self, kept_out: &Bits, problem: &Problem, table: &Table) -> bool {
        let [Some(left), Some(right)] = [self.left, self.right].map(|side| table.bind(&side.clone().old())) else {
            return false;
        };
        let nearness = if self.is_threshold() { NEAR_CONSTANT } else { 1e-9 };
        kept_out.iter().any(|row| {
            let call = table.row(problem.delta.holder(), row);
            let Some(((left, is_integral), (right, _))) = number(&left.value(&call)).zip(number(&right.value(&call)))
            else {
                return false;
            };
            let step = if is_integral && !self.is_strict { 1.0 } else { 0.0 };
            right.is_finite() && (left - right).abs() <= (nearness * right.abs()).max(step)
        })
    }
}

/// The value, and whether its type is integral.
fn number(value: &Value) -> Option<(f64, bool)> {
    match *value {
        Value::Char(unit) => Some((unit.into(), true)),
        Value::Int(number) => Some((number.into(), true)),
        Value::Long(number) => Some((number as f64, true)),
        Value::Float(number) => Some((number.into(), false)),
        Value::Double(number) => Some((number, false)),
        _ => None,
    }
}
