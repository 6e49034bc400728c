//! The places where a probe can tell that changed code ran.

use std::ops::Range;

use super::Side;
use super::compare::Comparison;
use super::edits::EditIndex;
use super::excused::Excused;
use super::program::{MethodId, Program};
use crate::MethodRef;
use crate::code::{Code, Handler, Op, opcode};

/// A basic block that holds an instruction with no counterpart in the other version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub side: Side,
    pub method: MethodRef,
    /// The block's first such instruction, counted from 0 as ASM counts them: `wide` is part of its instruction.
    pub instruction: u32,
    pub line: Option<u32>,
    /// Among the [edits](super::Changes::edits).
    pub edit: u32,
    pub need: Need,
}

/// What it takes for a block to count as tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It only logs, only throws a "cannot happen" error, or is the compiler's own.
    Nothing,
    /// It can only end in a throw, so any call that runs it will do.
    Run,
    /// A call must run it and return.
    Return,
}

/// Also tells each method which of the marks are its own.
pub(super) fn place(programs: &[Program; 2], comparisons: &mut [Comparison; 2], edits: &mut EditIndex) -> Vec<Mark> {
    let mut marks = Vec::new();
    for side in Side::BOTH {
        for id in programs[side as usize].methods() {
            let first = marks.len() as u32;
            if comparisons[side as usize].methods[id].is_changed {
                marks.extend(of_method(programs, comparisons, edits, side, id));
            }
            comparisons[side as usize].methods[id].marks = first..marks.len() as u32;
        }
    }
    marks
}

fn of_method(
    programs: &[Program; 2],
    comparisons: &[Comparison; 2],
    edits: &mut EditIndex,
    side: Side,
    id: MethodId,
) -> Vec<Mark> {
    let (program, status) = (&programs[side as usize], &comparisons[side as usize].methods[id]);
    let Some(code) = program.code(id) else { return Vec::new() };
    let method = program.method(id);
    let counterpart = status.counterpart.and_then(|id| programs[side.other() as usize].code(id));
    let excused = Excused::of(method, code);
    let is_message = status.maker.is_some_and(|(maker, at)| {
        program.code(maker).is_some_and(|code| Excused::of(program.method(maker), code).is_logging(at))
    });
    let needs = Needs::of(code, counterpart);
    // A public method that came or went has other callers too. Null is always tried, so these cannot pass one.
    let is_for_others = counterpart.is_none() && method.access.is_public();
    let mut changed = [status.instructions.clone(), needs.new_handlers.clone()].concat();
    changed.sort_unstable();
    changed.dedup();

    let mut marks = Vec::new();
    for block in code.blocks() {
        let within =
            &changed[changed.partition_point(|&it| it < block.start)..changed.partition_point(|&it| it < block.end)];
        // The statements of a static initialiser are edits of their own, even within one block.
        let with_edits: Vec<_> = within.iter().map(|&at| (at, edits.id(programs, comparisons, side, id, at))).collect();
        for alike in with_edits.chunk_by(|a, b| a.1 == b.1) {
            let (instruction, edit) = alike[0];
            let only_logs = alike.iter().all(|&(at, _)| excused.is_logging(at) || code.ops[at].is_goto());
            marks.push(Mark {
                side,
                method: MethodRef::from(&**method),
                instruction: instruction as u32,
                line: code.line_of(instruction),
                edit,
                need: match needs.of_block(&block) {
                    _ if is_message || (only_logs && excused.is_logging(instruction)) => Need::Nothing,
                    Need::Run if is_for_others && follows_null_test(code, &block) => Need::Nothing,
                    need => need,
                },
            });
        }
    }
    marks
}

struct Needs<'c> {
    code: &'c Code,
    is_wanted: Vec<bool>,
    can_return: Vec<bool>,
    /// The first instruction of each handler for something that the other version does not catch.
    new_handlers: Vec<usize>,
}

impl<'c> Needs<'c> {
    fn of(code: &'c Code, counterpart: Option<&Code>) -> Needs<'c> {
        let clean_ups = |code: &Code| code.handlers.iter().any(|it| is_clean_up(code, it));
        // The handler of a `finally` repeats code that runs anyway, so it matters only where it came or went.
        let wants_clean_up = counterpart.is_some_and(|other| !clean_ups(other));
        let handlers = || code.handlers.iter().filter(|it| wants_clean_up || !is_clean_up(code, it));
        let is_new = |it: &&Handler| {
            counterpart.is_some_and(|other| other.handlers.iter().all(|known| known.catches != it.catches))
        };
        Needs {
            code,
            is_wanted: code.paths_from(handlers().map(|it| it.target).chain([0])),
            can_return: code.paths_to_return(),
            new_handlers: handlers().filter(is_new).map(|it| it.target).collect(),
        }
    }

    fn of_block(&self, block: &Range<usize>) -> Need {
        if !self.is_wanted[block.start] || self.throws_impossible(block) {
            Need::Nothing
        } else if self.can_return[block.start] {
            Need::Return
        } else {
            Need::Run
        }
    }

    fn throws_impossible(&self, block: &Range<usize>) -> bool {
        const IMPOSSIBLE: [&str; 7] = [
            "AssertionError",
            "InternalError",
            "InternalException",
            "IncompatibleClassChangeError",
            "MatchException",
            "UnknownError",
            "UnreachableException",
        ];
        let ops = &self.code.ops;
        // Anywhere else, this one is a refusal that callers meet.
        let is_default = || ops.iter().any(|op| matches!(op, Op::Switch(switch) if switch.default == block.start));
        let is_impossible = |op: &Op| {
            matches!(op, Op::New(class) if IMPOSSIBLE.iter().any(|name| class.ends_with(name))
                || (class.ends_with("IllegalStateException") && is_default()))
        };
        ops[block.end - 1].is(opcode::ATHROW) && ops[block.clone()].iter().any(is_impossible)
    }
}

fn follows_null_test(code: &Code, block: &Range<usize>) -> bool {
    matches!(code.ops[..block.start], [.., Op::Load { .. }, Op::Jump { opcode: opcode::IFNONNULL, .. }])
}

/// Whether the compiler wrote the handler, for `finally`, `synchronized`, `try`-with-resources or a record pattern.
fn is_clean_up(code: &Code, handler: &Handler) -> bool {
    let is_compilers = |op: &Op| {
        op.callee().is_some_and(|it| matches!(&*it.name, "addSuppressed" | "$closeResource"))
            || matches!(op, Op::New(class) if &**class == "java.lang.MatchException")
    };
    handler.catches.as_deref().is_none_or(|it| it == "java.lang.Throwable" && code.ops.iter().any(is_compilers))
}
