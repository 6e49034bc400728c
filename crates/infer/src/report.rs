//! Turns a chosen candidate into a formula as a programmer would write it, with a counterexample of its own.

use crate::candidate::Candidate;
use crate::case::Case;
use crate::conditions::Conditions;
use crate::table::{Table, Version};
use crate::{Formula, InputId, Kind, Lab, Observation, Point};
use spec::{BinaryOp, Expr, Program, Record};

/// `None` if the search for a small counterexample refuted the formula itself.
pub fn formula(candidate: &Candidate, table: &Table, conditions: &Conditions, lab: &mut dyn Lab) -> Option<Formula> {
    let guard = guard(candidate, table, conditions);
    let implication = Expr::binary(BinaryOp::Implies, guard.clone().old(), candidate.claim.whole());
    let counterexample = match candidate.delta.refuter() {
        Some(refuter) => Some(counterexample(candidate, &table.bind_to_terms(&implication)?, refuter, table, lab)?),
        None => None,
    };
    let (kind, expr) = match (&candidate.claim.expr, table.subject.point) {
        (Expr::Throws(class), _) => (Kind::Throws(class.clone()), guard),
        (_, Point::Call) => (Kind::Post, readable(&implication, table)),
        (_, Point::Object) => (Kind::Invariant, readable(&implication, table)),
    };
    Some(Formula { kind, expr: expr.simplified(), delta: candidate.delta, counterexample })
}

/// Whether the formula is false or undefined on a call that it speaks of.
fn fails(candidate: &Candidate, formula: &Program, call: &impl Record) -> bool {
    (candidate.counts_throws || call.thrown().is_empty()) && formula.truth(call) != Some(true)
}

/// The guard with those prerequisites that it needs where it stands: none in `a == null || a.length == 0`.
fn guard(candidate: &Candidate, table: &Table, conditions: &Conditions) -> Expr {
    // Each operand with its alternative, and whether it is a prerequisite.
    let mut operands = Vec::new();
    for (alternative, conjunction) in candidate.guard.0.iter().enumerate() {
        for &id in conjunction {
            operands.extend(conditions.prerequisites(id).map(|check| (alternative, check, true)));
            operands.push((alternative, &conditions[id].expr, false));
        }
    }
    let joined = |operands: &[(usize, &Expr, bool)]| {
        let of = |nth| operands.iter().filter(move |operand| operand.0 == nth).map(|operand| operand.1.clone());
        Expr::any((0..candidate.guard.0.len()).map(|nth| Expr::all(of(nth)))).simplified()
    };
    let is_defined = |guard: Expr| {
        table.bind(&guard.old()).is_some_and(|program| {
            let mut calls =
                candidate.delta.holders().iter().flat_map(|v| (0..table.len()).map(|row| table.row(*v, row)));
            calls.all(|call| !candidate.counts_throws && !call.thrown().is_empty() || program.truth(&call).is_some())
        })
    };
    for at in (0..operands.len()).rev() {
        let shorter = [&operands[..at], &operands[at + 1..]].concat();
        if operands[at].2 && is_defined(joined(&shorter)) {
            operands = shorter;
        }
    }
    joined(&operands)
}

fn counterexample(
    candidate: &Candidate,
    formula: &Program,
    refuter: Version,
    table: &Table,
    lab: &mut dyn Lab,
) -> Option<InputId> {
    let is_refuted =
        |seen: &Observation| candidate.delta.holders().iter().any(|v| fails(candidate, formula, seen.run(*v)));
    let shows_change =
        |seen: &Observation| seen.differs && fails(candidate, formula, seen.run(refuter)) && !is_refuted(seen);
    let explained = &candidate.standing.explained;
    let own = explained.and(&table.cases[candidate.case].1);
    let start =
        own.iter().chain(explained.iter()).map(|row| &table.observations[row]).find(|seen| shows_change(seen))?;
    let case = Case::of(start, table.subject);
    let mut was_refuted = false;
    let shrunk = lab.shrink(start, &mut |seen| {
        let is_complete = table.is_complete(seen);
        was_refuted |= is_complete && is_refuted(seen);
        is_complete && shows_change(seen) && Case::of(seen, table.subject) == case
    });
    (!was_refuted).then_some(shrunk.input)
}

/// Keeps `old` only around what the call can change.
fn readable(expr: &Expr, table: &Table) -> Expr {
    let tidy = match expr {
        Expr::Old(inner) => before(inner, table),
        _ => expr.map_children(|child| readable(child, table)),
    };
    without_old_references(tidy)
}

fn before(expr: &Expr, table: &Table) -> Expr {
    let is_operator = matches!(expr, Expr::Binary(..) | Expr::Unary(..) | Expr::InstanceOf(..) | Expr::StaticCall(..));
    if !table.can_change(expr) {
        expr.clone()
    } else if is_operator && table.term_column(expr, true).is_none() {
        without_old_references(expr.map_children(|child| before(child, table)))
    } else {
        expr.clone().old()
    }
}

/// A call may change what a parameter holds, but not which object it is.
fn without_old_references(expr: Expr) -> Expr {
    let is_about_identity = matches!(expr, Expr::Binary(BinaryOp::Eq | BinaryOp::Ne, ..) | Expr::InstanceOf(..));
    expr.map_children(|child| match child {
        Expr::Old(inner) if is_about_identity && matches!(**inner, Expr::This | Expr::Var(_)) => (**inner).clone(),
        _ => child.clone(),
    })
}
