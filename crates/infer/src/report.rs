//! Turns a chosen candidate into a formula as a programmer would write it, with a counterexample of its own.

use crate::Version;
use crate::candidate::Candidate;
use crate::case::Case;
use crate::claims::ANY_EXCEPTION;
use crate::conditions::Conditions;
use crate::form::form;
use crate::guard::Guard;
use crate::table::Table;
use crate::{Delta, Formula, InputId, Kind, Lab, Observation, Point};
use spec::{BinaryOp, Expr, Program, Record, Type, UnaryOp};

/// Two longer formulas are easier to read apart than merged.
const MAX_BRANCHED_COST: f64 = 18.0;

/// `None` if the search for a small counterexample refuted the formula itself. Those of a pool are too many to shrink.
pub fn formula<L: Lab>(
    candidate: &Candidate,
    chosen: &[Candidate],
    table: &Table,
    conditions: &Conditions,
    lab: &mut L,
    is_pooled: bool,
) -> Result<Option<Formula>, L::Error> {
    let guard = without_idle_ways(&guard(candidate, table, conditions), table);
    let implication = chosen
        .iter()
        .find_map(|other| with_both_branches(candidate, &guard, other, table))
        .unwrap_or_else(|| Expr::binary(BinaryOp::Implies, guard.clone().old(), candidate.claim.whole()));
    let mut example = None;
    if let Some(refuter) = candidate.delta.refuter() {
        let Some(formula) = table.bind_to_terms(&implication) else { return Ok(None) };
        example = counterexample(candidate, &formula, refuter, table, (!is_pooled).then_some(lab))?;
        if example.is_none() {
            return Ok(None);
        }
    }
    let (kind, expr) = match (&candidate.claim.expr, table.subject.point) {
        (Expr::Throws(class), _) if &**class == ANY_EXCEPTION => (Kind::Pre, conditions.opposite(&guard)),
        (Expr::Throws(class), _) => (Kind::Throws(class.clone()), guard),
        (_, Point::Call) => (Kind::Post, readable(&implication, table)),
        (_, Point::Object) => (Kind::Invariant, readable(&implication, table)),
    };
    Ok(Some(Formula { kind, expr: expr.simplified(), delta: candidate.delta, counterexample: example }))
}

/// Without the alternatives that no call made true, which one of the code's own conditions may bring along.
fn without_idle_ways(guard: &Expr, table: &Table) -> Expr {
    let is_ever_true = |way: &&Expr| {
        let calls = || (0..table.len()).flat_map(|row| table.versions().iter().map(move |it| table.row(*it, row)));
        table.bind(&(*way).clone().old()).is_none_or(|it| calls().any(|call| it.truth(&call) == Some(true)))
    };
    match guard {
        Expr::Binary(BinaryOp::And, ..) => guard.map_children(|part| without_idle_ways(part, table)),
        Expr::Binary(BinaryOp::Or, ..) => {
            let ways = guard.operands(BinaryOp::Or).into_iter().filter(is_ever_true);
            Expr::any(ways.map(|way| without_idle_ways(way, table)))
        }
        _ => guard.clone(),
    }
}

/// Makes one of them, in which each part relies on those before it: `a != null && a.length != 0`.
pub fn join_preconditions(formulas: &mut Vec<Formula>) {
    let mut preconditions: Vec<_> = formulas.extract_if(.., |formula| formula.kind == Kind::Pre).collect();
    preconditions.sort_by_key(|formula| formula.expr.size());
    let mut parts: Vec<Expr> = Vec::new();
    for part in preconditions.iter().flat_map(|formula| formula.expr.operands(BinaryOp::And)) {
        let is_open = |way: &&Expr| !parts.contains(&way.negated());
        parts.push(Expr::any(part.operands(BinaryOp::Or).into_iter().filter(is_open).cloned()));
    }
    formulas.extend(preconditions.pop().map(|formula| Formula { expr: Expr::all(parts).simplified(), ..formula }));
}

/// `outcome == (guard ? value : usual)`, if `other` gives the usual value for the other version and it still holds
/// outside the guard. It then shows that the guard is the whole of the change.
fn with_both_branches(candidate: &Candidate, guard: &Expr, other: &Candidate, table: &Table) -> Option<Expr> {
    let (own, usual) = (candidate.claim.definition.as_ref()?, other.claim.definition.as_ref()?);
    let is_counterpart = own.outcome == usual.outcome && candidate.delta.refuter() == Some(other.delta.holder());
    let is_short = candidate.standing.cost + other.standing.cost <= MAX_BRANCHED_COST;
    let has_branches = candidate.guard != Guard::always() && other.guard == Guard::always() && !candidate.counts_throws;
    if !(is_counterpart && is_short && has_branches) {
        return None;
    }
    let value = match guard {
        Expr::Unary(UnaryOp::Not, test) => form("old($0) ? $2 : $1", &[test, &own.value, &usual.value]),
        _ => form("old($0) ? $1 : $2", &[guard, &own.value, &usual.value]),
    };
    let holder = candidate.delta.holder();
    let whole = form("$0 == $1", &[&own.outcome, &value]);
    let program = table.bind(&whole)?;
    (0..table.len()).all(|row| !fails(candidate, &program, &table.row(holder, row))).then_some(whole)
}

pub fn implication(candidate: &Candidate, table: &Table, conditions: &Conditions) -> Expr {
    Expr::binary(BinaryOp::Implies, guard(candidate, table, conditions).old(), candidate.claim.whole())
}

/// Whether an observation shows the formula to be false in a version in which it should hold.
pub fn is_refuted(candidate: &Candidate, formula: &Program, seen: &Observation) -> bool {
    candidate.delta.holders().iter().filter_map(|version| seen.run(*version)).any(|run| fails(candidate, formula, run))
}

/// Whether the formula is false or undefined on a call that it speaks of.
fn fails(candidate: &Candidate, formula: &Program, call: &impl Record) -> bool {
    (candidate.counts_throws || call.thrown().is_empty()) && formula.truth(call) != Some(true)
}

pub fn guard(candidate: &Candidate, table: &Table, conditions: &Conditions) -> Expr {
    let counts = |row: usize, version| candidate.counts_throws || table.has_returned(version, row);
    written(&candidate.guard, candidate.delta, table, conditions, &counts)
}

/// The guard with those prerequisites that it needs on the calls that count: none in `a == null || a.length == 0`.
pub fn written(
    guard: &Guard,
    delta: Delta,
    table: &Table,
    conditions: &Conditions,
    counts: &dyn Fn(usize, Version) -> bool,
) -> Expr {
    // Each operand with its alternative, and whether it is a prerequisite.
    let mut operands = Vec::new();
    for (alternative, conjunction) in guard.0.iter().enumerate() {
        for &id in conjunction {
            operands.extend(conditions.prerequisites(id).map(|check| (alternative, check, true)));
            operands.push((alternative, &conditions[id].expr, false));
        }
    }
    let joined = |operands: &[(usize, &Expr, bool)]| {
        let of = |nth| operands.iter().filter(move |operand| operand.0 == nth).map(|operand| operand.1.clone());
        Expr::any((0..guard.0.len()).map(|nth| Expr::all(of(nth)))).simplified()
    };
    let is_defined = |guard: Expr| {
        table.bind(&guard.old()).is_some_and(|program| {
            let mut calls = (0..table.len()).flat_map(|row| table.holders(delta, row).iter().map(move |it| (row, *it)));
            calls.all(|(row, version)| !counts(row, version) || program.truth(&table.row(version, row)).is_some())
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

fn counterexample<L: Lab>(
    candidate: &Candidate,
    formula: &Program,
    refuter: Version,
    table: &Table,
    shrinker: Option<&mut L>,
) -> Result<Option<InputId>, L::Error> {
    let is_refuted = |seen: &Observation| is_refuted(candidate, formula, seen);
    let shows_change = |seen: &Observation| {
        seen.differs && seen.run(refuter).is_some_and(|run| fails(candidate, formula, run)) && !is_refuted(seen)
    };
    let explained = &candidate.standing.explained;
    let own = explained.and(&table.cases[candidate.case].1);
    let start = own.iter().chain(explained.iter()).map(|row| &table.observations[row]).find(|seen| shows_change(seen));
    let Some((start, lab)) = start.zip(shrinker) else { return Ok(start.map(|start| start.input)) };
    let case = Case::of(start, table.subject);
    let mut was_refuted = false;
    let shrunk = lab.shrink(start, &mut |seen| {
        let is_complete = table.is_complete(seen);
        was_refuted |= is_complete && is_refuted(seen);
        is_complete && shows_change(seen) && Case::of(seen, table.subject) == case
    })?;
    Ok((!was_refuted).then_some(shrunk.input))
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
    // Nothing of such an argument's content is spoken of, and it stays the same object.
    let is_opaque = |column: usize| matches!(table.subject.terms[column].ty, Type::Object(_));
    if !table.can_change(expr) || matches!(expr, Expr::Var(_)) && table.term_column(expr, true).is_some_and(is_opaque) {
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
