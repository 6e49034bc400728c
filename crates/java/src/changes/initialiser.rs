//! Splits a static initialiser into statements, so that a change to one constant spares the others.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::program::Program;
use crate::code::{Code, Op, opcode};
use crate::flow::Flow;
use crate::jdk;

/// How many levels of callees are searched for a way to fail. Deeper code is taken to have one.
const FAILURE_LEVELS: usize = 4;

/// Stretches of code that share no stack, jump, handler or local variable with one another.
pub(super) fn statements(code: &Code, flow: &Flow) -> Vec<Range<usize>> {
    // For each instruction, the last one that must stay in its statement.
    let mut tied_to: Vec<usize> = (0..code.ops.len()).collect();
    let mut tie = |a: usize, b: usize| tied_to[a.min(b)] = tied_to[a.min(b)].max(a.max(b));
    let mut last_use = FxHashMap::default();
    for (index, op) in code.ops.iter().enumerate() {
        // A forward jump may land on the start of the next statement.
        op.targets().for_each(|target| tie(index, if target > index { target - 1 } else { target }));
        if let Some(previous) = op.slot().and_then(|slot| last_use.insert(slot, index)) {
            let starts_variable = matches!(op, Op::Store { .. }) && !matches!(code.ops[previous], Op::Store { .. });
            if !starts_variable {
                tie(previous, index);
            }
        }
    }
    code.handlers.iter().for_each(|handler| tie(handler.covers.start.min(code.ops.len() - 1), handler.target));

    let mut statements = Vec::new();
    let (mut start, mut horizon) = (0, 0);
    for (index, tied_to) in tied_to.into_iter().enumerate() {
        horizon = horizon.max(tied_to);
        if horizon == index && flow.ends_statement[index] || index + 1 == code.ops.len() {
            statements.push(start..index + 1);
            start = index + 1;
        }
    }
    statements
}

/// Whether the instructions may throw, and so leave their class unusable.
pub(super) fn may_fail(program: &Program, ops: &[Op]) -> bool {
    may_fail_within(program, ops, FAILURE_LEVELS)
}

fn may_fail_within(program: &Program, ops: &[Op], levels: usize) -> bool {
    ops.iter().any(|op| match op {
        Op::Plain(code) => *code == opcode::ATHROW || opcode::INTEGER_DIVISIONS.contains(code),
        Op::Call { method, .. } => match program.callee(method) {
            Some(callee) => match callee.id.and_then(|id| program.code(id)) {
                Some(code) => levels == 0 || may_fail_within(program, &code.ops, levels - 1),
                None => !jdk::is_harmless(&(&*callee.method).into()),
            },
            None => !jdk::is_harmless(method),
        },
        _ => false,
    })
}
