//! The mutants in which one value stands for another: a wrong constant, field or argument, or a value that was left as
//! it was. `Substitutions.java` carries them out.

use crate::code::{CallKind, Code, Literal, Op, opcode};
use crate::signature::{param_descriptors, return_descriptor, slots};
use crate::{Class, Constant, Method, MethodRef, Operator};

/// Each mutant adds a dozen bytes, and a method may have no more than 65,535.
const MOST_INSTRUCTIONS: usize = 2_000;
const LONGEST_TEXT: usize = 200;

const STRING: &str = "Ljava/lang/String;";

pub(super) struct Substitution {
    pub operator: Operator,
    pub description: String,
    /// What the worker puts in the value's place.
    pub operand: String,
}

struct Param {
    slot: usize,
    descriptor: String,
    name: String,
}

pub(super) struct Substitutions<'s> {
    class: &'s Class,
    method: &'s Method,
    code: &'s Code,
    /// Those that the code never assigns. `this` comes first.
    params: Vec<Param>,
    is_open: Vec<bool>,
    /// In a constructor, the object cannot be read before this instruction.
    initialised_at: usize,
}

impl<'s> Substitutions<'s> {
    pub fn of(class: &'s Class, method: &'s Method, code: &'s Code, is_noise: &[bool]) -> Substitutions<'s> {
        // What the compiler writes for a loop or a switch has constants of its own.
        let noisy = Vec::from_iter((0..code.ops.len()).filter(|&at| is_noise[at]).filter_map(|at| code.line_of(at)));
        // Any hash code is as good as another, and on the way to a throw, values only word its message.
        let is_fit = code.ops.len() <= MOST_INSTRUCTIONS && &*method.name != "hashCode";
        let is_open = |(at, returns): (usize, bool)| {
            is_fit && returns && code.line_of(at).is_none_or(|line| !noisy.contains(&line))
        };
        let is_open = code.paths_to_return().into_iter().enumerate().map(is_open).collect();
        let initialised_at = if method.is_constructor() { end_of_super_call(code) } else { 0 };
        Substitutions { class, method, code, params: params(method, code), is_open, initialised_at }
    }

    pub fn at(&self, at: usize) -> Option<Substitution> {
        let is_put = |op: &Op| matches!(op, Op::Put { .. });
        let is_record = self.class.superclass.as_ref().is_some_and(|it| it.is_class("java.lang.Record"));
        if !self.is_open[at] || (is_record && self.code.ops[at..].iter().take(2).any(is_put)) {
            return None;
        }
        let (operator, (description, operand)) = match &self.code.ops[at] {
            Op::Push(Literal(constant)) => (Operator::WrongConstant, self.constant(at, constant)?),
            Op::Load { slot, .. } => (Operator::WrongArgument, self.argument(at, usize::from(*slot))?),
            Op::Get { field, is_static: false } => (Operator::WrongField, self.field(field)?),
            Op::Put { field, is_static: false } if self.is_own(field) && at >= self.initialised_at => {
                (Operator::RemovedAssignment, (format!("removed the assignment to {}", field.name), String::new()))
            }
            Op::Call { method, .. } if self.is_statement(at, method) => {
                (Operator::RemovedStatement, (format!("removed the call of {}", method.name), String::new()))
            }
            Op::Call { method, kind } if may_pass_its_operand(method, *kind) => {
                (Operator::RemovedConversion, (format!("removed the call of {}", method.name), String::new()))
            }
            _ => return None,
        };
        Some(Substitution { operator, description, operand })
    }

    fn constant(&self, at: usize, constant: &Constant) -> Option<(String, String)> {
        let (before, after) = (&self.code.ops[..at], &self.code.ops[at + 1..]);
        let is_of_array = before.last().is_some_and(|op| op.is(opcode::DUP)) && matches!(constant, Constant::Int(_))
            || matches!(after.first(), Some(Op::NewArray { .. }));
        let is_message = self.code.name_checked_at(at).is_some()
            || after.first().and_then(Op::callee).is_some_and(|it| &*it.name == "requireNonNull");
        // Other mutants negate the condition that javac turns into 1 or 0, and return the other truth value.
        let is_truth = |ops: &[Op]| matches!(ops, [Op::Push(Literal(Constant::Int(1))), jump, Op::Push(Literal(Constant::Int(0))), ..] if jump.is_goto());
        let returns_truth = return_descriptor(&self.method.descriptor) == "Z"
            && matches!(after.first(), Some(Op::Plain(code)) if opcode::RETURNS.contains(code));
        if is_of_array
            || is_message
            || returns_truth
            || [at, at.saturating_sub(2)].iter().any(|&it| is_truth(&self.code.ops[it..]))
        {
            return None;
        }
        let whole = |value: i64, next: i64| (value.to_string(), if value == 1 { 0 } else { next }.to_string());
        let (from, to) = match *constant {
            Constant::Int(value) => whole(value.into(), value.wrapping_add(1).into()),
            Constant::Long(value) => whole(value, value.wrapping_add(1)),
            Constant::Float(value) => {
                fraction(value, if value == 1.0 || value + 1.0 == value { 0.0 } else { value + 1.0 })?
            }
            Constant::Double(value) => {
                fraction(value, if value == 1.0 || value + 1.0 == value { 0.0 } else { value + 1.0 })?
            }
            Constant::String(ref units) if units.len() <= LONGEST_TEXT => {
                let text = spec::Literal::String(units[..].into());
                return Some((format!("added an X to {text}"), "X".into()));
            }
            _ => return None,
        };
        Some((format!("replaced {from} with {to}"), to))
    }

    /// The next parameter of the same type. `this` counts as one where it is only read.
    fn argument(&self, at: usize, slot: usize) -> Option<(String, String)> {
        let own = self.params.iter().position(|param| param.slot == slot)?;
        let next = self.code.ops.get(at + 1)?;
        if self.params[own].name == "this" && !matches!(next, Op::Get { .. }) {
            return None;
        }
        let (from, to) = (&self.params[own], next_alike(&self.params, own, |a, b| a.descriptor == b.descriptor)?);
        Some((format!("replaced {} with {}", from.name, to.name), format!("{} {}", to.slot, to.descriptor)))
    }

    /// The next field of the same type.
    fn field(&self, read: &MethodRef) -> Option<(String, String)> {
        let fields = self.class.fields.iter().filter(|it| !it.access.is_static() && !it.name.contains('$'));
        let fields = Vec::from_iter(fields.filter(|_| self.is_own(read)));
        let own = fields.iter().position(|field| field.name == read.name)?;
        let other = next_alike(&fields, own, |a, b| a.ty == b.ty && a.erased == b.erased)?;
        Some((format!("replaced the field {} with {}", read.name, other.name), other.name.to_string()))
    }

    /// Its result is dropped, as that of `list.add(x)` is. javac writes such calls too, to test a copy for null.
    fn is_statement(&self, at: usize, callee: &MethodRef) -> bool {
        let is_dropped = self.code.ops.get(at + 1).is_some_and(|next| opcode::POPS.iter().any(|&pop| next.is(pop)));
        let is_compilers = callee.name.contains('$') || self.code.ops[..at].last().is_some_and(|op| op.is(opcode::DUP));
        is_dropped && !is_compilers && return_descriptor(&callee.descriptor) != "V"
    }

    fn is_own(&self, field: &MethodRef) -> bool {
        field.owner == self.class.name && !field.name.contains('$')
    }
}

fn fraction<N: std::fmt::Debug>(from: N, to: N) -> Option<(String, String)> {
    Some((format!("{from:?}"), format!("{to:?}"))).filter(|(_, to)| to != "NaN")
}

fn next_alike<T>(items: &[T], own: usize, are_alike: impl Fn(&T, &T) -> bool) -> Option<&T> {
    items[own + 1..].iter().chain(&items[..own]).find(|other| are_alike(&items[own], other))
}

fn params(method: &Method, code: &Code) -> Vec<Param> {
    let mut slot = usize::from(!method.access.is_static());
    let this = Param { slot: 0, descriptor: format!("L{};", method.owner.replace('.', "/")), name: "this".into() };
    let mut params = Vec::from_iter((slot == 1 && !method.is_constructor()).then_some(this));
    for (at, descriptor) in param_descriptors(&method.descriptor).enumerate() {
        let name = method.param_names.as_ref().and_then(|names| names.get(at));
        let name = name.map_or_else(|| format!("parameter {}", at + 1), ToString::to_string);
        params.push(Param { slot, descriptor: descriptor.into(), name });
        slot += slots(descriptor);
    }
    let assigns = |op: &Op, slot: usize| !matches!(op, Op::Load { .. }) && op.slot().map(usize::from) == Some(slot);
    params.retain(|param| !code.ops.iter().any(|op| assigns(op, param.slot)));
    params
}

/// Each `new` has a call of a constructor, and the one call more is that of `super` or `this`.
fn end_of_super_call(code: &Code) -> usize {
    let mut unmade = 0;
    let is_it = |op: &Op| {
        unmade += i32::from(matches!(op, Op::New(_))) - i32::from(op.callee().is_some_and(|it| &*it.name == "<init>"));
        unmade < 0
    };
    code.ops.iter().position(is_it).unwrap_or(code.ops.len())
}

/// Such as `trim` or `Math.min`: it makes a number or a text of another, with at most one small operand more.
fn may_pass_its_operand(callee: &MethodRef, kind: CallKind) -> bool {
    let receiver = (kind != CallKind::Static).then(|| format!("L{};", callee.owner.replace('.', "/")));
    let operands = Vec::from_iter(receiver.as_deref().into_iter().chain(param_descriptors(&callee.descriptor)));
    let result = return_descriptor(&callee.descriptor);
    let is_value = result == STRING || matches!(result, "C" | "I" | "J" | "F" | "D");
    let is_small = operands.len() == 1 || operands.len() == 2 && operands.iter().all(|it| slots(it) == 1);
    is_value && is_small && operands[0] == result && !matches!(&*callee.name, "toString" | "intern")
}
