//! What one instruction can be mutated into. `Mutants.java` carries it out.

use crate::code::{Code, Literal, Op, opcode};
use crate::signature::{param_descriptors, return_descriptor, slots};
use crate::{Constant, Method, Operator, Primitive, Type};

impl Operator {
    /// PIT's name for it, where PIT has it.
    pub fn name(self) -> &'static str {
        match self {
            Operator::ConditionalsBoundary => "CONDITIONALS_BOUNDARY",
            Operator::NegateConditionals => "NEGATE_CONDITIONALS",
            Operator::Increments => "INCREMENTS",
            Operator::InvertNegatives => "INVERT_NEGS",
            Operator::Math => "MATH",
            Operator::VoidMethodCalls => "VOID_METHOD_CALLS",
            Operator::EmptyReturns => "EMPTY_RETURNS",
            Operator::FalseReturns => "FALSE_RETURNS",
            Operator::TrueReturns => "TRUE_RETURNS",
            Operator::NullReturns => "NULL_RETURNS",
            Operator::PrimitiveReturns => "PRIMITIVE_RETURNS",
            Operator::WrongConstant => "WRONG_CONSTANT",
            Operator::WrongArgument => "WRONG_ARGUMENT",
            Operator::WrongField => "WRONG_FIELD",
            Operator::RemovedAssignment => "REMOVED_ASSIGNMENT",
            Operator::RemovedStatement => "REMOVED_STATEMENT",
            Operator::RemovedConversion => "REMOVED_CONVERSION",
        }
    }

    /// Whether one value stands for another. PIT's default operators are the others.
    pub fn is_substitution(self) -> bool {
        self >= Operator::WrongConstant
    }
}

/// Each operator with its replacement, in the order of the opcodes.
const ARITHMETIC: [(&str, &str); 5] = [("+", "-"), ("-", "+"), ("*", "/"), ("/", "*"), ("%", "*")];
const ON_BITS: [(&str, &str); 6] = [("<<", ">>"), (">>", "<<"), (">>>", "<<"), ("&", "|"), ("|", "&"), ("^", "&")];

/// The classes that have an empty value, and how it reads.
const EMPTY: [(&str, &str); 14] = [
    ("java.lang.String", "\"\""),
    ("java.lang.Character", "0"),
    ("java.lang.Short", "0"),
    ("java.lang.Integer", "0"),
    ("java.lang.Long", "0"),
    ("java.lang.Float", "0"),
    ("java.lang.Double", "0"),
    ("java.util.Optional", "an empty Optional"),
    ("java.util.stream.Stream", "an empty stream"),
    ("java.util.Set", "an empty set"),
    ("java.util.Map", "an empty map"),
    ("java.util.List", "an empty list"),
    ("java.util.Collection", "an empty list"),
    ("java.lang.Iterable", "an empty list"),
];

/// With their descriptions.
pub(super) fn at(method: &Method, code: &Code, at: usize) -> Vec<(Operator, String)> {
    let one = |operator, description: &str| vec![(operator, description.to_owned())];
    let math = |(from, to): (&str, &str)| one(Operator::Math, &format!("replaced {from} with {to}"));
    match &code.ops[at] {
        Op::Jump { opcode: opcode::GOTO | opcode::JSR, .. } => Vec::new(),
        Op::Jump { opcode, .. } => {
            let is_ordering = matches!(opcode, 0x9b..=0x9e | 0xa1..=0xa4);
            let boundary = one(Operator::ConditionalsBoundary, "moved the boundary of the comparison");
            let negation = one(Operator::NegateConditionals, "negated the condition");
            boundary.into_iter().filter(|_| is_ordering).chain(negation).collect()
        }
        Op::Increment { by, .. } if *by != 0 => {
            one(Operator::Increments, &format!("replaced the increment {by} with {}", -i32::from(*by)))
        }
        // To multiply and to divide by 1 or -1 are the same.
        Op::Plain(0x68..=0x6f) if constant_before(code, at).is_some_and(|value| value.abs() == 1.0) => Vec::new(),
        Op::Plain(opcode @ 0x60..=0x73) => math(ARITHMETIC[usize::from(opcode - 0x60) / 4]),
        Op::Plain(0x74..=0x77) => one(Operator::InvertNegatives, "removed the minus sign"),
        Op::Plain(opcode @ 0x78..=0x83) => math(ON_BITS[usize::from(opcode - 0x78) / 2]),
        Op::Plain(opcode) if opcode::RETURNS.contains(opcode) => {
            let is_new = |(_, value): &(Operator, &str)| !always_returns(method, code, at, value);
            let values = method.erased_returns.iter().flat_map(other_results).filter(is_new);
            values.map(|(operator, value)| (operator, format!("returned {value}"))).collect()
        }
        Op::Call { method, .. } if return_descriptor(&method.descriptor) == "V" && &*method.name != "<init>" => {
            one(Operator::VoidMethodCalls, &format!("removed the call of {}", method.name))
        }
        _ => Vec::new(),
    }
}

fn other_results(ty: &Type) -> Vec<(Operator, &'static str)> {
    if *ty == Type::Prim(Primitive::Boolean) || ty.is_class("java.lang.Boolean") {
        return vec![(Operator::FalseReturns, "false"), (Operator::TrueReturns, "true")];
    }
    vec![match EMPTY.iter().find(|(class, _)| ty.is_class(class)) {
        Some((_, empty)) => (Operator::EmptyReturns, empty),
        None if matches!(ty, Type::Prim(_)) => (Operator::PrimitiveReturns, "0"),
        None => (Operator::NullReturns, "null"),
    }]
}

/// Whether the `return` gives that value anyway, directly or through a variable that holds nothing else.
fn always_returns(method: &Method, code: &Code, at: usize, value: &str) -> bool {
    let first_local =
        param_descriptors(&method.descriptor).map(slots).sum::<usize>() + usize::from(!method.access.is_static());
    match only_predecessor(code, at) {
        Some(&Op::Load { slot, .. }) if usize::from(slot) >= first_local => {
            let is_store = |at: &usize| matches!(code.ops[*at], Op::Store { slot: it, .. } if it == slot);
            let is_incremented = code.ops.iter().any(|op| matches!(op, Op::Increment { slot: it, .. } if *it == slot));
            !is_incremented && (0..code.ops.len()).filter(is_store).all(|store| is_given(code, store, value))
        }
        _ => is_given(code, at, value),
    }
}

/// Whether the instruction always finds the value of that description on the stack.
fn is_given(code: &Code, at: usize, value: &str) -> bool {
    match only_predecessor(code, at) {
        Some(Op::Plain(opcode::ACONST_NULL)) => value == "null",
        Some(Op::Push(Literal(Constant::String(text)))) => value == "\"\"" && text.is_empty(),
        Some(Op::Push(_)) => match constant_before(code, at) {
            Some(zero) if zero.to_bits() == 0 => matches!(value, "0" | "false"),
            number => number == Some(1.0) && value == "true",
        },
        Some(Op::Get { field, .. }) if &*field.owner == "java.lang.Boolean" => field.name.eq_ignore_ascii_case(value),
        Some(Op::Get { field, .. }) => &*field.owner == "java.util.Collections",
        Some(Op::Call { method, .. }) if &*method.name == "valueOf" && Primitive::unboxing(&method.owner).is_some() => {
            is_given(code, at - 1, value)
        }
        Some(Op::Call { method, .. }) if method.owner.starts_with("java.util.") => {
            let makes_empty = method.name.starts_with("empty") || &*method.name == "of";
            value.starts_with("an empty") && makes_empty && method.descriptor.starts_with("()")
        }
        _ => false,
    }
}

/// The instruction before, if there is no other way here.
fn only_predecessor(code: &Code, at: usize) -> Option<&Op> {
    let mut entries = code.ops.iter().flat_map(Op::targets).chain(code.handlers.iter().map(|it| it.target));
    code.ops.get(at.checked_sub(1)?).filter(|_| entries.all(|target| target != at))
}

fn constant_before(code: &Code, at: usize) -> Option<f64> {
    // Looking for other ways here is the costly part.
    let Op::Push(Literal(constant)) = code.ops.get(at.checked_sub(1)?)? else { return None };
    only_predecessor(code, at)?;
    match *constant {
        Constant::Int(value) => Some(value.into()),
        Constant::Long(value) => Some(value as f64),
        Constant::Float(value) => Some(value.into()),
        Constant::Double(value) => Some(value),
        Constant::String(_) | Constant::Class(_) => None,
    }
}
