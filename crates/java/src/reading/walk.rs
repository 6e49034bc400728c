//! Follows the jumps of a method, down both sides of each branch.

use super::known::joined;
use super::state::{Item, State, Stores, slots};
use super::way::Way;
use super::{Known, Reader};
use crate::code::{Code, Op, Switch, opcode};
use crate::{Method, Primitive, Type};
use rustc_hash::FxHashMap;
use spec::{BinaryOp, Expr, Literal};
use std::ops::RangeInclusive;

/// Ways multiply with each branch, so each is followed only this often. Every one is still seen.
const MOST_VISITS: usize = 6;
const MOST_STEPS: usize = 20_000;
/// A long chain of branches or cases must not exhaust the stack.
const MOST_FORKS: usize = 40;

/// In the order of `ifeq` to `ifle`, and of the same for two operands.
const COMPARISONS: [BinaryOp; 6] = [BinaryOp::Eq, BinaryOp::Ne, BinaryOp::Lt, BinaryOp::Ge, BinaryOp::Gt, BinaryOp::Le];

#[derive(Clone)]
pub(super) struct Frame<'f> {
    pub method: &'f Method,
    pub code: &'f Code,
    /// The last instruction of each loop, by its first.
    pub loop_ends: &'f FxHashMap<usize, usize>,
    /// How many calls lie between the member and this method.
    pub depth: usize,
    /// What it returns, the member returns.
    pub is_tail: bool,
    /// The instructions of the loop at hand.
    pub within: Option<RangeInclusive<usize>>,
    pub forks: usize,
}

impl Reader<'_> {
    /// What a method returns and stores for these arguments, the receiver first.
    pub(super) fn read(
        &mut self,
        method: &Method,
        args: Vec<Item>,
        depth: usize,
        is_tail: bool,
    ) -> (Option<Known>, Stores) {
        let receiver = (!method.access.is_static()).then_some(1);
        let mut state = State::default();
        for (arg, slots) in args.into_iter().zip(receiver.into_iter().chain(method.erased_params.iter().map(slots))) {
            state.push(arg.known().cloned(), slots);
        }
        state.locals = std::mem::take(&mut state.stack);
        let way = self.version.with_code(method, |code| {
            self.walk(
                &Frame { method, code, loop_ends: &loop_ends(code), depth, is_tail, within: None, forks: 0 },
                state,
                0,
            )
        });
        let way = way.unwrap_or(Way::LOST);
        let whole = self.value_of(&way, &Way::returned).unwrap_or_default();
        if is_tail {
            self.note_value(&whole);
        }
        (whole.known().cloned(), self.stored_by(&way))
    }

    /// Goes on at `at`, which may be the head of a loop or lie outside the one at hand.
    pub(super) fn walk(&mut self, frame: &Frame, state: State, at: usize) -> Way {
        self.arrive(frame, state, at).unwrap_or_else(|state| self.run(frame, state, at))
    }

    /// The way on from `at` if a loop decides it, or else the state back.
    fn arrive(&mut self, frame: &Frame, state: State, at: usize) -> Result<Way, State> {
        match &frame.within {
            Some(span) if at == *span.start() => return Ok(Way::Repeats(state.locals)),
            Some(span) if !span.contains(&at) => return Ok(Way::Leaves(at)),
            _ => {}
        }
        match frame.loop_ends.get(&at) {
            Some(&end) => Ok(self.through_loop(frame, state, at..=end)),
            None => Err(state),
        }
    }

    pub(super) fn run(&mut self, frame: &Frame, mut state: State, mut at: usize) -> Way {
        while let Some(op) = frame.code.ops.get(at).filter(|_| self.steps < MOST_STEPS) {
            self.steps += 1;
            at = match op {
                Op::Plain(opcode::ATHROW) => return Way::Throws,
                Op::Plain(code) if opcode::RETURNS.contains(code) => return self.returning(frame, state),
                Op::Jump { opcode: opcode::GOTO, target } => *target,
                Op::Jump { opcode: opcode::JSR, .. } | Op::Ret { .. } => break,
                Op::Jump { .. } | Op::Switch(_) if !self.may_fork(frame, op) => break,
                Op::Jump { opcode, target } => return self.branch(frame, state, *opcode, [at + 1, *target]),
                Op::Switch(switch) => return self.switch(frame, state, switch),
                _ => {
                    self.apply(frame, &mut state, at);
                    at + 1
                }
            };
            state = match self.arrive(frame, state, at) {
                Ok(way) => return way,
                Err(state) => state,
            };
        }
        Way::LOST
    }

    fn may_fork(&mut self, frame: &Frame, op: &Op) -> bool {
        let visits = self.visits.entry(std::ptr::from_ref(op).addr()).or_default();
        *visits += 1;
        // A helper is read anew for each call.
        *visits <= MOST_VISITS * (1 + frame.depth) && frame.forks < MOST_FORKS
    }

    fn returning(&mut self, frame: &Frame, mut state: State) -> Way {
        let item = frame.method.erased_returns.as_ref().map(|ty| state.pop(slots(ty)).taken_as(ty)).unwrap_or_default();
        if frame.is_tail {
            self.note_value(&item);
        }
        let result = item.known().map(|known| known.expr.clone());
        if frame.depth == 0 && !self.found.results.contains(&result) {
            self.found.results.push(result);
        }
        Way::Returns(item, state.stored)
    }

    fn branch(&mut self, frame: &Frame, mut state: State, opcode: u8, [next, target]: [usize; 2]) -> Way {
        let frame = &Frame { forks: frame.forks + 1, ..frame.clone() };
        let test = self.falls_through(&mut state, opcode);
        match &test {
            Some(Expr::Literal(Literal::Bool(falls))) => {
                return self.walk(frame, state, if *falls { next } else { target });
            }
            Some(test) => self.note_test(test),
            None => {}
        }
        let (yes, no) = (self.walk(frame, state.clone(), next), self.walk(frame, state, target));
        self.fork(test, yes, no)
    }

    fn switch(&mut self, frame: &Frame, mut state: State, switch: &Switch) -> Way {
        let frame = &Frame { forks: frame.forks + 1, ..frame.clone() };
        let key = state.pop_known(1);
        let mut way = self.walk(frame, state.clone(), switch.default);
        for &(case, target) in switch.cases.iter().take(MOST_FORKS).rev() {
            let test = key.as_ref().map(|key| joined(BinaryOp::Eq, key, &Known::int(case)));
            test.iter().for_each(|test| self.note_test(test));
            let taken = self.walk(frame, state.clone(), target);
            way = self.fork(test, taken, way);
        }
        way
    }

    /// When a conditional jump is not taken, which is what the source tests.
    fn falls_through(&mut self, state: &mut State, opcode: u8) -> Option<Expr> {
        let null = Known::new(Expr::Literal(Literal::Null), Type::object());
        let (nth, right, left) = match opcode {
            0x99..=0x9e => (opcode - 0x99, Some(Known::int(0)), state.pop(1)),
            0x9f..=0xa6 => ((opcode - 0x9f) % 6, state.pop_known(1), state.pop(1)),
            _ => (opcode - 0xc6, Some(null), state.pop(1)),
        };
        let (jumps, falls) = (COMPARISONS[usize::from(nth)], COMPARISONS[usize::from(nth ^ 1)]);
        let (left, right) = match left {
            Item::Compared(operands, Some(sign)) => {
                let [left, right] = &*operands;
                // No ordering holds of NaN, so the source's test is the one that a NaN fails.
                let is_negated = holds(falls, sign, 0) && falls != BinaryOp::Ne;
                return Some(if is_negated {
                    joined(jumps, left, right).negated()
                } else {
                    joined(falls, left, right)
                });
            }
            Item::Compared(operands, None) => (*operands).into(),
            _ => (left.known()?.clone(), right?),
        };
        self.comparison(falls, left, right)
    }

    fn comparison(&mut self, falls: BinaryOp, left: Known, right: Known) -> Option<Expr> {
        // `(a == null ? 0 : a.length) == 0` is `a == null || a.length == 0`.
        if let Expr::Conditional(test, yes, no) = &left.expr
            && right.as_int().is_some()
            && [yes, no].iter().any(|branch| matches!(***branch, Expr::Literal(Literal::Int(_))))
        {
            let [yes, no] =
                [yes, no].map(|it| self.comparison(falls, Known::new((**it).clone(), left.ty.clone()), right.clone()));
            let [yes, no] = [yes?, no?].map(|it| Known::primitive(it, Primitive::Boolean));
            return Some(self.conditional(test, &yes, &no).expr);
        }
        if let Some((left, right)) = left.as_int().zip(right.as_int()) {
            return Some(Expr::Literal(Literal::Bool(holds(falls, left, right))));
        } else if left.expr == right.expr {
            return Some(Expr::Literal(Literal::Bool(holds(falls, 0, 0))));
        } else if left.is_boolean() && right.as_int() == Some(0) {
            return Some(if falls == BinaryOp::Ne { left.expr } else { self.opposite(&left.expr) });
        }
        let is_reversed = matches!(left.expr, Expr::Literal(_)) && matches!(falls, BinaryOp::Eq | BinaryOp::Ne);
        let test = if is_reversed { joined(falls, &right, &left) } else { joined(falls, &left, &right) };
        self.note_integers(&test);
        Some(test)
    }
}

fn loop_ends(code: &Code) -> FxHashMap<usize, usize> {
    let jumps = code.ops.iter().enumerate().flat_map(|(from, op)| op.targets().map(move |target| (target, from)));
    jumps.filter(|(target, from)| target <= from).collect()
}

fn holds(op: BinaryOp, left: i32, right: i32) -> bool {
    match op {
        BinaryOp::Eq => left == right,
        BinaryOp::Ne => left != right,
        BinaryOp::Lt => left < right,
        BinaryOp::Ge => left >= right,
        BinaryOp::Gt => left > right,
        _ => left <= right,
    }
}
