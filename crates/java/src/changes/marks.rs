//! The places where a probe can tell that changed code ran.

use std::ops::Range;

use super::Side;
use super::compare::Comparison;
use super::program::Program;
use crate::MethodRef;
use crate::code::{Code, Op, opcode};

/// A basic block that holds an instruction with no counterpart in the other version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub side: Side,
    pub method: MethodRef,
    /// The block's first such instruction, counted from 0 as ASM counts them: `wide` is part of its instruction.
    pub instruction: u32,
    pub line: Option<u32>,
    /// The block is reached only through an exception handler, or only throws a "cannot happen" error.
    pub is_defensive: bool,
}

/// Also tells each method which of the marks are its own.
pub(super) fn place(programs: &[Program; 2], comparisons: &mut [Comparison; 2]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for ((side, program), comparison) in Side::BOTH.into_iter().zip(programs).zip(comparisons) {
        for (id, status) in comparison.methods.iter_mut().enumerate() {
            let Some(code) = program.code(id).filter(|_| !status.instructions.is_empty()) else { continue };
            let first_mark = marks.len() as u32;
            let is_normal = code.normal_paths();
            for block in code.blocks() {
                let first = status.instructions.get(status.instructions.partition_point(|&it| it < block.start));
                marks.extend(first.filter(|first| block.contains(first)).map(|&instruction| Mark {
                    side,
                    method: MethodRef::from(&**program.method(id)),
                    instruction: instruction as u32,
                    line: code.line_of(instruction),
                    is_defensive: !is_normal[instruction] || throws_impossible(code, block),
                }));
            }
            status.marks = first_mark..marks.len() as u32;
        }
    }
    marks
}

fn throws_impossible(code: &Code, block: Range<usize>) -> bool {
    const IMPOSSIBLE: [&str; 8] = [
        "AssertionError",
        "InternalError",
        "InternalException",
        "IllegalStateException",
        "IncompatibleClassChangeError",
        "MatchException",
        "UnknownError",
        "UnreachableException",
    ];
    let is_impossible = |op: &Op| matches!(op, Op::New(class) if IMPOSSIBLE.iter().any(|name| class.ends_with(name)));
    code.ops[block.end - 1].is(opcode::ATHROW) && code.ops[block].iter().any(is_impossible)
}
