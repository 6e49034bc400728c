//! Code whose effect no caller is meant to see, so that no input has to notice it.

use std::ops::Range;

use crate::code::{Code, Op, opcode};
use crate::flow::Flow;
use crate::{Method, jdk};

pub(super) struct Excused {
    pub flow: Flow,
    logging: Vec<bool>,
    sizing: Vec<bool>,
}

impl Excused {
    pub fn of(method: &Method, code: &Code) -> Excused {
        let count = code.ops.len();
        let mut it = Excused { flow: Flow::of(method, code), logging: vec![false; count], sizing: vec![false; count] };
        for (at, callee) in code.ops.iter().enumerate().filter_map(|(at, op)| Some((at, op.callee()?))) {
            let statement = it.statement(at);
            if jdk::logs(callee, &code.ops[statement.start..at]) {
                it.logging[statement].fill(true);
            } else if jdk::only_reserves_room(callee) {
                let is_its_object = |&at: &usize| matches!(&code.ops[at], Op::New(class) if *class == callee.owner);
                let start = (statement.start..at).rfind(is_its_object).unwrap_or(statement.start);
                it.sizing[start..=at].fill(true);
            }
        }
        // A plain test that decides only whether to log.
        for (at, op) in code.ops.iter().enumerate().rev().filter(|(_, op)| op.is_conditional()) {
            let statement = it.statement(at);
            let skips_only_logs =
                op.targets().all(|end| end > at + 1 && it.logging[at + 1..end].iter().all(|logs| *logs));
            let has_effect =
                |op: &Op| matches!(op, Op::Call { .. } | Op::Put { .. } | Op::Store { .. } | Op::Increment { .. });
            if skips_only_logs && !code.ops[statement.clone()].iter().any(has_effect) {
                it.logging[statement].fill(true);
            }
        }
        // The length and the indices in `{a, b}` are the compiler's.
        for (at, ops) in code.ops.windows(3).enumerate() {
            let is_array = matches!(ops[0], Op::NewArray { .. }) || ops[0].is_array_store();
            it.sizing[at] |= matches!(ops, [Op::Push(_), Op::NewArray { .. }, next] if next.is(opcode::DUP));
            it.sizing[at + 2] |= is_array && ops[1].is(opcode::DUP) && matches!(ops[2], Op::Push(_));
        }
        // Kotlin marks each function that it inlines with a variable that nothing reads.
        for (at, ops) in code.ops.windows(2).enumerate() {
            if let [Op::Push(_), Op::Store { slot, .. }] = ops
                && !is_read_after(code, at + 1, *slot)
            {
                it.sizing[at..at + 2].fill(true);
            }
        }
        it
    }

    /// The instructions around one, from an empty stack to the next.
    pub fn statement(&self, at: usize) -> Range<usize> {
        let ends = &self.flow.ends_statement;
        let start = (0..at).rfind(|&before| ends[before]).map_or(0, |end| end + 1);
        start..(at..ends.len()).find(|&after| ends[after]).map_or(ends.len(), |end| end + 1)
    }

    /// Whether the instruction is part of a call of a logger, or of the test whether to log.
    pub fn is_logging(&self, at: usize) -> bool {
        self.logging[at]
    }

    /// As [`Self::is_logging`], or it computes the capacity of a collection or a buffer, or a constant that nothing reads.
    pub fn has(&self, at: usize) -> bool {
        self.logging[at] || self.sizing[at]
    }
}

fn is_read_after(code: &Code, store: usize, slot: u16) -> bool {
    let (mut seen, mut open) = (vec![false; code.ops.len()], vec![store + 1]);
    while let Some(at) = open.pop() {
        let Some(op) = code.ops.get(at).filter(|_| !std::mem::replace(&mut seen[at], true)) else { continue };
        open.extend(code.handlers.iter().filter(|it| it.covers.contains(&at)).map(|it| it.target));
        match op {
            Op::Store { .. } if op.slot() == Some(slot) => {}
            _ if op.slot() == Some(slot) => return true,
            _ => open.extend(op.targets().chain(op.falls_through().then_some(at + 1))),
        }
    }
    false
}
