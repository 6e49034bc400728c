//! Where the operands of a method's calls and stores come from.

use std::ops::Range;

use crate::code::{CallKind, Code, Literal, MemberRef, Op, opcode};
use crate::signature::{element_class, param_descriptors, return_descriptor, slots};
use crate::{Constant, Method, Name, jdk};

/// What is known of a value. One with no `params` and no `sources` was made by the method itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Value {
    /// The parameters, with the receiver first, that it may be or be a part of.
    pub params: u32,
    /// The field reads and getter calls that it may come from, as bits for [`Flow::sources`].
    sources: u64,
    pub maker: Maker,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Maker {
    #[default]
    Unknown,
    /// Counted with the receiver first.
    Param(u8),
    Instruction(u16),
}

impl Value {
    pub fn is_fresh(self) -> bool {
        self.params == 0 && self.sources == 0
    }

    /// Its static type, or its elements' if it is an array.
    pub fn class(self, method: &Method, code: &Code) -> Option<Name> {
        match self.maker {
            Maker::Unknown => None,
            Maker::Param(index) => match usize::from(index).checked_sub(usize::from(!method.access.is_static())) {
                Some(param) => element_class(param_descriptors(&method.descriptor).nth(param)?),
                None => Some(method.owner.clone()),
            },
            Maker::Instruction(index) => match &code.ops[usize::from(index)] {
                Op::Get { field, .. } => element_class(&field.descriptor),
                Op::Call { method, .. } => element_class(return_descriptor(&method.descriptor)),
                Op::Dynamic(site) => element_class(return_descriptor(&site.descriptor)),
                Op::New(class) | Op::Cast(class) | Op::NewArray { element: class, .. } => Some(class.clone()),
                Op::Push(Literal(Constant::Class(_))) => Some("java.lang.Class".into()),
                Op::Push(_) => Some("java.lang.String".into()),
                _ => None,
            },
        }
    }

    fn merge(&mut self, other: Value) -> bool {
        let merged = Value {
            params: self.params | other.params,
            sources: self.sources | other.sources,
            maker: if self.maker == other.maker { self.maker } else { Maker::Unknown },
        };
        std::mem::replace(self, merged) != merged
    }
}

pub(crate) struct Flow {
    operands: Vec<Value>,
    operands_of: Vec<Range<u32>>,
    /// One instruction for each member read. Past the 64th, they share bits.
    sources: Vec<usize>,
    /// For each instruction, whether it leaves the stack empty.
    pub ends_statement: Vec<bool>,
}

#[derive(Clone, Default)]
struct Frame {
    locals: Vec<Value>,
    stack: Vec<Value>,
}

impl Flow {
    pub fn of(method: &Method, code: &Code) -> Flow {
        let count = code.ops.len();
        let mut flow = Flow {
            operands: Vec::new(),
            operands_of: vec![0..0; count],
            sources: Vec::new(),
            ends_statement: vec![false; count],
        };
        let blocks = code.blocks();
        let block_at = |instruction| blocks.partition_point(|block| block.start < instruction);
        let mut entries: Vec<Option<Frame>> = vec![None; blocks.len()];
        let mut is_pending = vec![false; blocks.len()];
        (entries[0], is_pending[0]) = (Some(Frame::on_entry(method, code)), true);
        let (mut frame, mut next) = (Frame::default(), 0);
        while let Some(index) = (next..blocks.len()).chain(0..next).find(|&index| is_pending[index]) {
            (is_pending[index], next) = (false, index + 1);
            let (block, entry) = (&blocks[index], entries[index].as_ref().expect("a pending block has been entered"));
            frame.locals.clone_from(&entry.locals);
            frame.stack.clone_from(&entry.stack);
            for instruction in block.clone() {
                flow.step(code, instruction, &mut frame);
                flow.ends_statement[instruction] = frame.stack.is_empty();
            }
            let mut enter = |target, frame: &Frame| {
                let target = block_at(target);
                is_pending[target] |= frame.merge_into(&mut entries[target]);
            };
            code.successors(block.end - 1).for_each(|target| enter(target, &frame));
            frame.stack.clear();
            frame.stack.push(Value::default());
            for handler in code.handlers.iter().filter(|it| it.covers.start < block.end && block.start < it.covers.end)
            {
                enter(handler.target, &frame);
            }
        }
        flow
    }

    /// A call's receiver and arguments, or the object or array that a store or a field read works on, or the two
    /// that `==` compares.
    /// Empty in dead code.
    pub fn operands(&self, instruction: usize) -> &[Value] {
        let range = &self.operands_of[instruction];
        &self.operands[range.start as usize..range.end as usize]
    }

    /// Instructions that read the fields, or call the getters, that the value may come from.
    pub fn sources(&self, value: Value) -> impl Iterator<Item = usize> {
        let known = if value.sources == 0 { &[] } else { &self.sources[..] };
        known.iter().enumerate().filter(move |(bit, _)| value.sources >> (bit % 64) & 1 != 0).map(|(_, source)| *source)
    }

    fn step(&mut self, code: &Code, index: usize, frame: &mut Frame) {
        let made = Value { maker: Maker::Instruction(index as u16), ..Value::default() };
        let first_operand = self.operands.len() as u32;
        match &code.ops[index] {
            Op::Plain(opcode::AALOAD) => {
                let array = frame.pop(2);
                frame.push(Value { maker: made.maker, ..array }, 1);
            }
            Op::Plain(opcode) => match stack_effect(*opcode) {
                Effect::Replace(pops, pushes) => {
                    let deepest = frame.pop(pops);
                    self.operands.extend(code.ops[index].is_array_store().then_some(deepest));
                    frame.push(made, pushes);
                }
                Effect::Duplicate { count, under } => frame.duplicate(count, under),
                Effect::Swap => {
                    let (top, below) = (frame.pop(1), frame.pop(1));
                    frame.stack.extend([top, below]);
                }
            },
            Op::Push(literal) => {
                frame.push(made, if matches!(literal.0, Constant::Long(_) | Constant::Double(_)) { 2 } else { 1 });
            }
            Op::PushLinked { slots, .. } => frame.push(made, (*slots).into()),
            Op::Load { slot, slots, .. } => frame.push(frame.locals[usize::from(*slot)], (*slots).into()),
            Op::Store { slot, slots } => frame.locals[usize::from(*slot)] = frame.pop((*slots).into()),
            Op::Increment { .. } | Op::Ret { .. } => {}
            Op::Jump { opcode, .. } => {
                const COMPARISONS_OF_TWO: std::ops::RangeInclusive<u8> = 0x9f..=0xa6;
                // The address that `jsr` pushes is left out: its store finds the stack empty, which is tolerated.
                let is_conditional = code.ops[index].is_conditional();
                if opcode::IDENTITY_TESTS.contains(opcode) {
                    self.operands.extend(frame.stack.iter().rev().take(2));
                }
                frame.pop(usize::from(is_conditional) + usize::from(COMPARISONS_OF_TWO.contains(opcode)));
            }
            Op::Switch(_) => drop(frame.pop(1)),
            Op::Get { field, is_static } => {
                let holder = frame.pop(usize::from(!is_static));
                self.operands.extend((!is_static).then_some(holder));
                let value = self.read_from(holder, &field.descriptor, code, index);
                frame.push(value, slots(&field.descriptor));
            }
            Op::Put { field, is_static } => {
                let holder = frame.pop(slots(&field.descriptor) + usize::from(!is_static));
                self.operands.extend((!is_static).then_some(holder));
            }
            Op::Call { method, kind } => {
                let receiver = self.take_operands(frame, &method.descriptor, *kind != CallKind::Static);
                if *kind == CallKind::Virtual && only_moves_cursor(method, receiver, code) {
                    self.operands[first_operand as usize] = Value { maker: receiver.maker, ..Value::default() };
                }
                let returns = return_descriptor(&method.descriptor);
                let is_getter = method.name.starts_with("get") || method.descriptor.starts_with("()");
                let value = if !jdk::may_return_part(method) {
                    made
                } else if jdk::is_platform(&method.owner) {
                    Value { maker: made.maker, ..if is_reference(returns) { receiver } else { made } }
                } else if is_getter && (*kind == CallKind::Static || !receiver.is_fresh())
                    || method.name.starts_with("access$")
                {
                    self.read_from(receiver, returns, code, index)
                } else {
                    made
                };
                frame.push(value, slots(returns));
            }
            Op::Dynamic(site) => {
                self.take_operands(frame, &site.descriptor, false);
                frame.push(made, slots(return_descriptor(&site.descriptor)));
            }
            Op::New(_) => frame.push(made, 1),
            Op::NewArray { dimensions, .. } => {
                frame.pop((*dimensions).into());
                frame.push(made, 1);
            }
            Op::Cast(_) => {
                let value = frame.pop(1);
                frame.push(Value { maker: made.maker, ..value }, 1);
            }
            Op::InstanceOf(_) => {
                frame.pop(1);
                frame.push(made, 1);
            }
        }
        self.operands_of[index] = first_operand..self.operands.len() as u32;
    }

    /// Returns the receiver, or a fresh value if there is none.
    fn take_operands(&mut self, frame: &mut Frame, descriptor: &str, has_receiver: bool) -> Value {
        let sizes = || has_receiver.then_some(1).into_iter().chain(param_descriptors(descriptor).map(slots));
        let base = frame.stack.len().saturating_sub(sizes().sum());
        let at = |position: usize| frame.stack.get(position).copied().unwrap_or_default();
        let mut position = base;
        for size in sizes() {
            self.operands.push(at(position));
            position += size;
        }
        let receiver = if has_receiver { at(base) } else { Value::default() };
        frame.stack.truncate(base);
        receiver
    }

    fn read_from(&mut self, holder: Value, descriptor: &str, code: &Code, index: usize) -> Value {
        let maker = Maker::Instruction(index as u16);
        if !is_reference(descriptor) {
            return Value { maker, ..Value::default() };
        }
        let member = |index: usize| code.ops[index].field().or(code.ops[index].callee());
        let bit = self.sources.iter().position(|&source| member(source) == member(index)).unwrap_or_else(|| {
            self.sources.push(index);
            self.sources.len() - 1
        });
        Value { params: holder.params, sources: holder.sources | 1 << (bit % 64), maker }
    }
}

/// An iterator shares its collection's state, as `remove` shows; but stepping one just asked for changes none of it.
fn only_moves_cursor(method: &MemberRef, receiver: Value, code: &Code) -> bool {
    let Maker::Instruction(maker) = receiver.maker else { return false };
    (method.name.starts_with("next") || method.name.starts_with("previous"))
        && code.ops[usize::from(maker)]
            .callee()
            .is_some_and(|it| it.name.ends_with("terator") || &*it.name == "elements")
}

fn is_reference(descriptor: &str) -> bool {
    descriptor.len() > 1
}

/// Nothing here verifies code, so a stack that runs empty yields unknown values rather than a panic.
impl Frame {
    fn on_entry(method: &Method, code: &Code) -> Frame {
        let receiver = (!method.access.is_static()).then_some("Lthis;");
        let mut locals = Vec::new();
        for (index, param) in receiver.into_iter().chain(param_descriptors(&method.descriptor)).enumerate() {
            let params = if is_reference(param) { 1 << index.min(31) } else { 0 };
            let value = Value { params, sources: 0, maker: Maker::Param(index as u8) };
            locals.extend(std::iter::repeat_n(value, slots(param)));
        }
        let used = code.ops.iter().filter_map(Op::slot).max().map_or(0, |slot| usize::from(slot) + 1);
        locals.resize(used, Value::default());
        Frame { locals, stack: Vec::new() }
    }

    fn push(&mut self, value: Value, slots: usize) {
        self.stack.extend(std::iter::repeat_n(value, slots));
    }

    /// Returns the deepest of the slots.
    fn pop(&mut self, slots: usize) -> Value {
        let base = self.stack.len().saturating_sub(slots);
        let deepest = self.stack.get(base).copied().unwrap_or_default();
        self.stack.truncate(base);
        deepest
    }

    fn duplicate(&mut self, count: usize, under: usize) {
        if let Some(base) = self.stack.len().checked_sub(count + under) {
            self.stack.extend_from_within(base + under..);
            self.stack[base..].rotate_right(count);
        }
    }

    /// Returns whether the entry learnt something.
    fn merge_into(&self, entry: &mut Option<Frame>) -> bool {
        let Some(entry) = entry else {
            *entry = Some(self.clone());
            return true;
        };
        let pairs = entry.locals.iter_mut().zip(&self.locals).chain(entry.stack.iter_mut().zip(&self.stack));
        pairs.fold(false, |has_grown, (known, value)| known.merge(*value) | has_grown)
    }
}

/// In slots: a long or a double takes two.
pub(crate) enum Effect {
    Replace(usize, usize),
    Duplicate { count: usize, under: usize },
    Swap,
}

pub(crate) fn stack_effect(opcode: u8) -> Effect {
    use Effect::*;
    // Arithmetic comes in the order int, long, float, double, so odd opcodes are the wide ones.
    let width = 1 + usize::from(opcode & 1);
    match opcode {
        opcode::ACONST_NULL => Replace(0, 1),
        0x2f | 0x31 => Replace(2, 2),                                    // laload, daload
        0x2e..=0x35 => Replace(2, 1),                                    // other array loads
        0x50 | 0x52 => Replace(4, 0),                                    // lastore, dastore
        0x4f..=0x56 => Replace(3, 0),                                    // other array stores
        0x57 | 0xc2 | 0xc3 | 0xac | 0xae | 0xb0 | 0xbf => Replace(1, 0), // pop, monitors, returns, athrow
        0x58 | 0xad | 0xaf => Replace(2, 0),                             // pop2, lreturn, dreturn
        0x59..=0x5b => Duplicate { count: 1, under: usize::from(opcode - 0x59) },
        0x5c..=0x5e => Duplicate { count: 2, under: usize::from(opcode - 0x5c) },
        0x5f => Swap,
        0x60..=0x73 | 0x7e..=0x83 => Replace(2 * width, width), // binary operators
        0x74..=0x77 => Replace(width, width),                   // negations
        0x78..=0x7d => Replace(width + 1, width),               // shifts
        0x85 | 0x87 | 0x8c | 0x8d => Replace(1, 2),             // i2l, i2d, f2l, f2d
        0x88 | 0x89 | 0x8e | 0x90 | 0x95 | 0x96 => Replace(2, 1), // l2i, l2f, d2i, d2f, fcmp
        0x8a | 0x8f => Replace(2, 2),                           // l2d, d2l
        0x86 | 0x8b | 0x91..=0x93 | 0xbe => Replace(1, 1),      // i2f, f2i, i2b, i2c, i2s, arraylength
        0x94 | 0x97 | 0x98 => Replace(4, 1),                    // lcmp, dcmp
        _ => Replace(0, 0),
    }
}
