//! What the instructions that do not jump do to a state.

use super::known::{joined, shifted};
use super::loops::is_placeholder;
use super::state::{Item, State, latest, slots};
use super::walk::Frame;
use super::{Known, Reader};
use crate::code::{MemberRef, Op, opcode};
use crate::flow::{Effect, stack_effect};
use crate::signature::{self, Names};
use crate::{Name, Primitive, Type};
use spec::{BinaryOp, Expr, Literal, UnaryOp};

/// Arithmetic instructions come in this order of types.
const NUMBERS: [Primitive; 4] = [Primitive::Int, Primitive::Long, Primitive::Float, Primitive::Double];

impl Reader<'_> {
    pub(super) fn apply(&mut self, frame: &Frame, state: &mut State, at: usize) {
        match &frame.code.ops[at] {
            Op::Plain(code) => self.plain(state, *code),
            Op::Push(literal) => {
                let known = Known::constant(&literal.0);
                let width = known.as_ref().map_or(1, |known| slots(&known.ty));
                state.push(known, width);
            }
            Op::PushLinked { slots, .. } => state.push(None, (*slots).into()),
            Op::Load { slot, slots, .. } => state.push(state.local(*slot), (*slots).into()),
            Op::Store { slot, slots } => {
                let item = state.pop((*slots).into());
                state.set_local(*slot, item);
            }
            Op::Increment { slot, by } => {
                let sum = state.local(*slot).known().map(|it| shifted(&it.expr, (*by).into()));
                state.set_local(*slot, sum.map(|sum| Known::primitive(sum, Primitive::Int)).into());
            }
            Op::Get { field, is_static } => {
                let place = self.place(state, field, *is_static);
                let item = place.map(|place| latest(&state.stored, &place)).unwrap_or_default();
                state.push(item, signature::slots(&field.descriptor));
            }
            Op::Put { field, is_static } => {
                let item = state.pop(signature::slots(&field.descriptor)).taken_as(&type_of(&field.descriptor));
                self.note_value(&item);
                let place = self.place(state, field, *is_static);
                state.stored.extend(place.map(|place| (place, item)));
            }
            Op::Call { method, kind } => self.call(frame, state, method, *kind, at),
            Op::Dynamic(site) => self.call_site(state, site),
            Op::New(class) => self.make(state, class),
            Op::NewArray { dimensions, .. } => {
                self.note_value(&state.pop((*dimensions).into()));
                state.push(None, 1);
            }
            Op::Cast(class) => {
                let (ty, name) = self.named(class);
                let cast = state.pop_known(1).map(|it| match &it.ty {
                    Type::Class { name: own, .. } if self.version.is_subclass(own, class) => it,
                    // Such a cast is the compiler's, for a generic type or for `clone`.
                    _ if !matches!(it.expr, Expr::Var(_)) || matches!(it.ty, Type::Array(_)) => Known::new(it.expr, ty),
                    _ => Known::new(Expr::Cast(name, it.expr.into()), ty),
                });
                state.push(cast, 1);
            }
            Op::InstanceOf(class) => {
                let test = state.pop_known(1).map(|it| Expr::InstanceOf(it.expr.into(), self.named(class).1));
                state.push(test.map(|test| Known::primitive(test, Primitive::Boolean)), 1);
            }
            Op::Jump { .. } | Op::Switch(_) | Op::Ret { .. } => unreachable!("the walk follows jumps itself"),
        }
    }

    fn make(&mut self, state: &mut State, class: &Name) {
        if self.version.is_subclass(class, "java.lang.Throwable") {
            self.note_raised(class);
        }
        if matches!(&**class, "java.lang.StringBuilder" | "java.lang.StringBuffer") {
            state.push(Item::Builder(state.builders.len()), 1);
            state.builders.push(Vec::new());
        } else {
            state.push(None, 1);
        }
    }

    /// A class or an array's descriptor, as a type and as source code spells it.
    pub(super) fn named(&self, class: &Name) -> (Type, Name) {
        let ty = if class.starts_with('[') { type_of(class) } else { Type::class(class.clone()) };
        let in_source = |name: &str| self.version.class(name).map_or(name.to_owned(), |it| it.source_name.to_string());
        let name = ty.spelled(&in_source).into();
        (ty, name)
    }

    /// Takes the object of a field from the stack, and names the field: by its getter, if there is one.
    fn place(&self, state: &mut State, field: &MemberRef, is_static: bool) -> Option<Known> {
        let ty = type_of(&field.descriptor);
        if is_static {
            return Some(Known::new(Expr::StaticField(self.named(&field.owner).1, field.name.clone()), ty));
        }
        let object = state.pop_known(1)?;
        let owner = self.version.class(&field.owner)?;
        let getter = owner.methods.iter().find(|method| {
            let returns_it = |code: &crate::code::Code| code.returned_field().is_some_and(|it| it.name == field.name);
            let is_offered = method.access.is_public() && !method.access.is_static() && method.params.is_empty();
            let is_other = method.name != self.member.name && &*method.name != "hashCode";
            is_offered && is_other && !method.is_deprecated && self.version.with_code(method, returns_it) == Some(true)
        });
        let expr = match getter {
            Some(getter) => Expr::Call(object.expr.into(), getter.name.clone(), Vec::new()),
            None => Expr::Field(object.expr.into(), field.name.clone()),
        };
        Some(Known::new(expr, ty))
    }

    fn plain(&mut self, state: &mut State, code: u8) {
        let (taken, given) = match stack_effect(code) {
            Effect::Replace(taken, given) => (taken, given),
            Effect::Duplicate { count, under } => {
                let top = state.stack[state.stack.len().saturating_sub(count)..].to_vec();
                let at = state.stack.len().saturating_sub(count + under);
                return drop(state.stack.splice(at..at, top));
            }
            Effect::Swap => {
                let (top, below) = (state.pop(1), state.pop(1));
                return state.stack.extend([top, below]);
            }
        };
        let operands = state.stack.split_off(state.stack.len().saturating_sub(taken));
        let operand = |slot: usize| operands.get(slot).and_then(Item::known);
        if opcode::ARRAY_STORES.contains(&code) {
            operand(1).zip(operand(2)).into_iter().for_each(|(index, value)| self.note_element(index, value));
        } else if let (0x94..=0x98, Some(left), Some(right)) = (code, operand(0), operand(taken / 2)) {
            let sign_for_nan = (code != 0x94).then_some(if code & 1 == 1 { -1 } else { 1 });
            state.push(Item::Compared([left.clone(), right.clone()].into(), sign_for_nan), 1);
        } else {
            state.push(computed(code, &operand, given), given);
        }
    }

    fn note_element(&mut self, index: &Known, value: &Known) {
        let value = value.unwidened();
        let element = Known::new(value.expr.replaced(&index.expr, &Expr::Var("$0".into())), value.ty);
        if is_placeholder(&index.expr) && !self.found.elements.contains(&element) {
            self.found.elements.push(element);
        }
    }
}

/// What an instruction without side effects gives, which takes `width` slots.
fn computed<'k>(code: u8, operand: &dyn Fn(usize) -> Option<&'k Known>, width: usize) -> Option<Known> {
    use BinaryOp::*;
    if code == opcode::ACONST_NULL {
        return Some(Known::new(Expr::Literal(Literal::Null), Type::object()));
    }
    let first = operand(0)?;
    let (integer, number) = (NUMBERS[usize::from(code & 1)], NUMBERS[usize::from(code & 3)]);
    Some(match code {
        0x2e..=0x35 => {
            let Type::Array(element) = &first.ty else { return None };
            Known::new(Expr::Index(first.expr.clone().into(), operand(1)?.expr.clone().into()), (**element).clone())
        }
        0x60 | 0x64 if operand(1)?.as_int() == Some(0) => first.clone(),
        0x60 if first.as_int() == Some(0) => operand(1)?.clone(),
        0x60..=0x73 => {
            let op = [Add, Sub, Mul, Div, Rem][usize::from(code - 0x60) / 4];
            Known::primitive(joined(op, first, operand(width)?), number)
        }
        0x74..=0x77 => match &first.expr {
            Expr::Unary(UnaryOp::Negate, inner) => Known::primitive((**inner).clone(), number),
            other => Known::primitive(Expr::Unary(UnaryOp::Negate, other.clone().into()), number),
        },
        0x78..=0x7d => {
            let op = [Shl, Shr, Ushr][usize::from(code - 0x78) / 2];
            Known::primitive(Expr::binary(op, first.expr.clone(), operand(width)?.expr.clone()), integer)
        }
        0x7e..=0x83 => {
            let (op, second) = ([BitAnd, BitOr, BitXor][usize::from(code - 0x7e) / 2], operand(width)?);
            let expr = match (op, &second.expr) {
                (BitXor, Expr::Literal(Literal::Int(-1) | Literal::Long(-1))) => {
                    Expr::Unary(UnaryOp::Complement, first.expr.clone().into())
                }
                _ => joined(op, first, second),
            };
            Known::primitive(expr, if first.is_boolean() || second.is_boolean() { Primitive::Boolean } else { integer })
        }
        0x85..=0x93 => {
            use Primitive::*;
            let targets =
                [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short];
            first.clone().converted(targets[usize::from(code - 0x85)])
        }
        0xbe => Known::primitive(Expr::Field(first.expr.clone().into(), "length".into()), Primitive::Int),
        _ => return None,
    })
}

pub(super) fn type_of(descriptor: &str) -> Type {
    signature::field(descriptor, &mut Names::default()).unwrap_or_else(Type::object)
}
