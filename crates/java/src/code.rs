//! A method's instructions, free of encoding: no constant pool, no byte offsets, no wide or short forms.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::{Constant, MethodRef, Name, Type};

/// Fields are named as methods are: by owner, name and descriptor.
pub(crate) type MemberRef = MethodRef;

/// The opcodes that some analysis asks for by name.
pub(crate) mod opcode {
    use std::ops::RangeInclusive;

    pub const ACONST_NULL: u8 = 0x01;
    /// Array loads of numbers, arithmetic, and `arraylength`.
    pub const NUMBER_RESULTS: [RangeInclusive<u8>; 4] = [0x2e..=0x31, 0x33..=0x35, 0x60..=0x83, 0xbe..=0xbe];
    pub const IALOAD: u8 = 0x2e;
    pub const AALOAD: u8 = 0x32;
    pub const ARRAY_STORES: RangeInclusive<u8> = 0x4f..=0x56;
    pub const POPS: [u8; 2] = [0x57, 0x58];
    pub const DUP: u8 = 0x59;
    /// Sums, differences, products and quotients.
    pub const ARITHMETIC: RangeInclusive<u8> = 0x60..=0x6f;
    pub const INTEGER_DIVISIONS: [u8; 4] = [0x6c, 0x6d, 0x70, 0x71];
    pub const IFEQ: u8 = 0x99;
    pub const IDENTITY_TESTS: [u8; 2] = [0xa5, 0xa6];
    pub const GOTO: u8 = 0xa7;
    pub const JSR: u8 = 0xa8;
    pub const RETURNS: RangeInclusive<u8> = 0xac..=0xb1;
    pub const ARETURN: u8 = 0xb0;
    pub const ARRAYLENGTH: u8 = 0xbe;
    pub const ATHROW: u8 = 0xbf;
    pub const MONITORENTER: u8 = 0xc2;
    pub const IFNULL: u8 = 0xc6;
    pub const IFNONNULL: u8 = 0xc7;
}

#[derive(Debug)]
pub(crate) struct Code {
    pub ops: Vec<Op>,
    pub handlers: Vec<Handler>,
    /// The first instruction of each stretch of code, and its line, by instruction.
    pub lines: Vec<(u32, u16)>,
}

#[derive(Debug)]
pub(crate) struct Handler {
    pub covers: Range<usize>,
    pub target: usize,
    /// `None` for `finally`.
    pub catches: Option<Name>,
}

/// Targets are indices of instructions.
#[derive(Debug)]
pub(crate) enum Op {
    /// An instruction without operands.
    Plain(u8),
    Push(Literal),
    /// Pushes a method type, a method handle or a dynamic constant, known only by its description.
    PushLinked {
        description: Name,
        slots: u8,
    },
    Load {
        slot: u16,
        slots: u8,
        is_reference: bool,
    },
    Store {
        slot: u16,
        slots: u8,
    },
    Increment {
        slot: u16,
        by: i16,
    },
    Ret {
        slot: u16,
    },
    Jump {
        opcode: u8,
        target: usize,
    },
    Switch(Box<Switch>),
    Get {
        field: Arc<MemberRef>,
        is_static: bool,
    },
    Put {
        field: Arc<MemberRef>,
        is_static: bool,
    },
    Call {
        method: Arc<MemberRef>,
        kind: CallKind,
    },
    Dynamic(Box<CallSite>),
    New(Name),
    NewArray {
        element: Name,
        dimensions: u8,
    },
    Cast(Name),
    InstanceOf(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CallKind {
    Static,
    /// A constructor, `super.m()`, or a private method in old class files.
    Special,
    Virtual,
}

#[derive(Debug)]
pub(crate) struct Switch {
    /// Without the keys that only fill a gap in a table.
    pub cases: Vec<(i32, usize)>,
    pub default: usize,
}

#[derive(Debug)]
pub(crate) struct CallSite {
    pub bootstrap: Arc<MemberRef>,
    pub name: Name,
    pub descriptor: Name,
    pub arguments: Vec<SiteArgument>,
}

#[derive(Debug)]
pub(crate) enum SiteArgument {
    Literal(Literal),
    MethodType(Name),
    Method(Arc<MemberRef>, CallKind),
    Field(Arc<MemberRef>),
}

/// A constant compared by its bits, so that NaN equals itself and 0.0 differs from -0.0.
#[derive(Clone, Debug)]
pub(crate) struct Literal(pub Constant);

#[derive(PartialEq, Hash)]
enum Bits<'a> {
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    String(&'a [u16]),
    Class(&'a Type),
}

impl Literal {
    fn bits(&self) -> Bits<'_> {
        match &self.0 {
            Constant::Int(value) => Bits::Int(*value),
            Constant::Long(value) => Bits::Long(*value),
            Constant::Float(value) => Bits::Float(value.to_bits()),
            Constant::Double(value) => Bits::Double(value.to_bits()),
            Constant::String(units) => Bits::String(units),
            Constant::Class(ty) => Bits::Class(ty),
        }
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Literal) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl CallSite {
    pub fn is_concatenation(&self) -> bool {
        &*self.bootstrap.owner == "java.lang.invoke.StringConcatFactory"
    }

    pub fn is_lambda(&self) -> bool {
        &*self.bootstrap.owner == "java.lang.invoke.LambdaMetafactory"
    }

    /// The methods that it may run: a lambda's body, or the target of a method reference.
    pub fn methods(&self) -> impl Iterator<Item = (&Arc<MemberRef>, CallKind)> {
        self.arguments.iter().filter_map(|argument| match argument {
            SiteArgument::Method(method, kind) => Some((method, *kind)),
            _ => None,
        })
    }
}

impl Op {
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        let (cases, last) = match self {
            Op::Jump { target, .. } => (&[][..], Some(*target)),
            Op::Switch(switch) => (&switch.cases[..], Some(switch.default)),
            _ => (&[][..], None),
        };
        cases.iter().map(|&(_, target)| target).chain(last)
    }

    /// `jsr` counts, since its subroutine returns to the next instruction.
    pub fn falls_through(&self) -> bool {
        match self {
            Op::Plain(code) => *code != opcode::ATHROW && !opcode::RETURNS.contains(code),
            Op::Jump { opcode, .. } => *opcode != opcode::GOTO,
            Op::Switch(_) | Op::Ret { .. } => false,
            _ => true,
        }
    }

    pub fn slot(&self) -> Option<u16> {
        match self {
            Op::Load { slot, .. } | Op::Store { slot, .. } | Op::Increment { slot, .. } | Op::Ret { slot } => {
                Some(*slot)
            }
            _ => None,
        }
    }

    pub fn is(&self, opcode: u8) -> bool {
        matches!(self, Op::Plain(code) if *code == opcode)
    }

    pub fn is_goto(&self) -> bool {
        matches!(self, Op::Jump { opcode: opcode::GOTO, .. })
    }

    pub fn is_conditional(&self) -> bool {
        matches!(self, Op::Jump { opcode, .. } if !matches!(*opcode, opcode::GOTO | opcode::JSR))
    }

    pub fn is_array_store(&self) -> bool {
        matches!(self, Op::Plain(code) if opcode::ARRAY_STORES.contains(code))
    }

    pub fn callee(&self) -> Option<&Arc<MemberRef>> {
        match self {
            Op::Call { method, .. } => Some(method),
            _ => None,
        }
    }

    /// The method that it calls, or the ones that it wraps as a lambda.
    pub fn methods(&self) -> impl Iterator<Item = (&Arc<MemberRef>, CallKind)> {
        let (call, site) = match self {
            Op::Call { method, kind } => (Some((method, *kind)), None),
            Op::Dynamic(site) => (None, Some(site)),
            _ => (None, None),
        };
        call.into_iter().chain(site.into_iter().flat_map(|site| site.methods()))
    }

    pub fn field(&self) -> Option<&Arc<MemberRef>> {
        match self {
            Op::Get { field, .. } | Op::Put { field, .. } => Some(field),
            _ => None,
        }
    }

    /// The class that it names, as the owner of a member or by itself.
    pub fn class(&self) -> Option<&Name> {
        match self {
            Op::New(class) | Op::Cast(class) | Op::InstanceOf(class) | Op::NewArray { element: class, .. } => {
                Some(class)
            }
            Op::Push(Literal(Constant::Class(ty))) => ty.class_name(),
            _ => self.field().or(self.callee()).map(|member| &member.owner),
        }
    }
}

impl Code {
    /// What a check for null names, if the instruction pushes the message of one that Kotlin or Lombok has written.
    pub fn name_checked_at(&self, index: usize) -> Option<Name> {
        let [Op::Push(Literal(Constant::String(text))), Op::Call { method, .. }, ..] = &self.ops[index..] else {
            return None;
        };
        let text = || String::from_utf16_lossy(text);
        match &*method.owner {
            "kotlin.jvm.internal.Intrinsics" if method.name.starts_with("check") => Some(text().into()),
            "java.lang.NullPointerException" => text().strip_suffix(" is marked non-null but is null").map(Name::from),
            _ => None,
        }
    }

    pub fn line_of(&self, instruction: usize) -> Option<u32> {
        let after = self.lines.partition_point(|&(start, _)| start as usize <= instruction);
        Some(self.lines[after.checked_sub(1)?].1.into())
    }

    /// The basic blocks, in code order.
    pub fn blocks(&self) -> Vec<Range<usize>> {
        let mut starts = vec![0, self.ops.len()];
        starts.extend(self.handlers.iter().map(|handler| handler.target));
        for (index, op) in self.ops.iter().enumerate() {
            if matches!(op, Op::Jump { .. }) || !op.falls_through() {
                starts.extend(op.targets().chain([index + 1]));
            }
        }
        starts.sort_unstable();
        starts.dedup();
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// Where control goes after that instruction, unless it throws.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let op = &self.ops[index];
        op.targets().chain((op.falls_through() && index + 1 < self.ops.len()).then_some(index + 1))
    }

    /// For each instruction, whether it can run without an exception having been caught.
    pub fn normal_paths(&self) -> Vec<bool> {
        self.paths_from([0])
    }

    /// For each instruction, whether control can get there from one of the `starts`.
    pub fn paths_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.ops.len()];
        let mut pending = Vec::from_iter(starts);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                match self.never_jumps(index) {
                    true => pending.push(index + 1),
                    false => pending.extend(self.successors(index)),
                }
            }
        }
        is_reached
    }

    /// For each instruction, whether the method can go on from there to return, without a throw.
    pub fn paths_to_return(&self) -> Vec<bool> {
        let ends = |op: &Op| matches!(op, Op::Ret { .. }) || opcode::RETURNS.into_iter().any(|code| op.is(code));
        let mut can_return: Vec<_> = self.ops.iter().map(ends).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for index in (0..self.ops.len()).rev() {
                if !can_return[index] && self.successors(index).any(|next| can_return[next]) {
                    (can_return[index], has_grown) = (true, true);
                }
            }
        }
        can_return
    }

    /// For a pattern that always matches, such as `int` in a record's, javac tests the constant `true`.
    pub fn never_jumps(&self, index: usize) -> bool {
        let tested = self.ops.get(index.saturating_sub(1)..index + 2);
        matches!(tested, Some([Op::Push(Literal(Constant::Int(1))), Op::Jump { opcode: opcode::IFEQ, .. }, _]))
            && self.ops.iter().all(|op| op.targets().all(|target| target != index))
    }

    /// The field that the method returns, if it does nothing else.
    pub fn returned_field(&self) -> Option<&Arc<MemberRef>> {
        match &self.ops[..] {
            [Op::Load { .. }, Op::Get { field, .. }, _] | [Op::Get { field, .. }, _] => Some(field),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_of_the_constant_true_never_jumps_unless_another_value_can_reach_it() {
        let push = |value| Op::Push(Literal(Constant::Int(value)));
        let jump = |opcode, target| Op::Jump { opcode, target };
        let end = || Op::Plain(*opcode::RETURNS.end());
        let normal = |ops| Code { ops, handlers: Vec::new(), lines: Vec::new() }.normal_paths();
        assert_eq!(normal(vec![push(1), jump(opcode::IFEQ, 3), end(), end()]), [true, true, true, false]);
        assert!(normal(vec![push(0), jump(opcode::GOTO, 3), push(1), jump(opcode::IFEQ, 5), end(), end()])[5]);
    }
}
