//! Java's operators and casts on recorded values. `None` means that Java would throw or would not compile it.

use crate::{BinaryOp, Content, Object, UnaryOp, Value};
use std::cmp::Ordering;
use std::sync::Arc;

/// Two numbers after binary numeric promotion.
pub(crate) enum Promoted {
    Int(i32, i32),
    Long(i64, i64),
    Float(f32, f32),
    Double(f64, f64),
}

#[inline]
pub(crate) fn promote(left: &Value, right: &Value) -> Option<Promoted> {
    Some(match (left, right) {
        (Value::Int(a), Value::Int(b)) => Promoted::Int(*a, *b),
        (Value::Double(_), _) | (_, Value::Double(_)) => Promoted::Double(double(left)?, double(right)?),
        (Value::Float(_), _) | (_, Value::Float(_)) => Promoted::Float(float(left)?, float(right)?),
        (Value::Long(_), _) | (_, Value::Long(_)) => Promoted::Long(long(left)?, long(right)?),
        _ => Promoted::Int(int(left)?, int(right)?),
    })
}

pub(crate) fn int(value: &Value) -> Option<i32> {
    match value {
        Value::Char(unit) => Some((*unit).into()),
        Value::Int(number) => Some(*number),
        _ => None,
    }
}

pub(crate) fn long(value: &Value) -> Option<i64> {
    if let Value::Long(number) = value { Some(*number) } else { int(value).map(i64::from) }
}

pub(crate) fn float(value: &Value) -> Option<f32> {
    if let Value::Float(number) = value { Some(*number) } else { long(value).map(|number| number as f32) }
}

pub(crate) fn double(value: &Value) -> Option<f64> {
    match value {
        Value::Double(number) => Some(*number),
        Value::Float(number) => Some((*number).into()),
        _ => long(value).map(|number| number as f64),
    }
}

pub(crate) fn unary(op: UnaryOp, operand: &Value) -> Option<Value> {
    Some(match (op, operand) {
        (UnaryOp::Not, _) => Value::Bool(!operand.truth()?),
        (UnaryOp::Negate, Value::Double(number)) => Value::Double(-number),
        (UnaryOp::Negate, Value::Float(number)) => Value::Float(-number),
        (UnaryOp::Negate, Value::Long(number)) => Value::Long(number.wrapping_neg()),
        (UnaryOp::Negate, _) => Value::Int(int(operand)?.wrapping_neg()),
        (UnaryOp::Complement, Value::Long(number)) => Value::Long(!number),
        (UnaryOp::Complement, _) => Value::Int(!int(operand)?),
    })
}

/// Applies an operator that evaluates both of its operands.
#[inline]
pub(crate) fn binary(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match op {
        _ if op.is_comparison() => comparison(op, left, right).map(Value::Bool),
        BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr => shift(op, left, long(right)? as u32),
        _ => match promote(left, right) {
            Some(numbers) => arithmetic(op, numbers),
            None if op == BinaryOp::Add => concatenation(left, right),
            None => logic(op, left.truth()?, right.truth()?),
        },
    }
}

#[inline(always)]
pub(crate) fn comparison(op: BinaryOp, left: &Value, right: &Value) -> Option<bool> {
    let order = match (left, right) {
        (Value::Int(a), Value::Int(b)) => a.partial_cmp(b),
        (Value::Double(a), Value::Double(b)) => a.partial_cmp(b),
        (Value::Double(a), Value::Int(b)) => a.partial_cmp(&f64::from(*b)),
        _ if matches!(op, BinaryOp::Eq | BinaryOp::Ne) => same(left, right)?.then_some(Ordering::Equal),
        _ => order(&promote(left, right)?),
    };
    Some(match op {
        BinaryOp::Eq => order.is_some_and(Ordering::is_eq),
        BinaryOp::Lt => order.is_some_and(Ordering::is_lt),
        BinaryOp::Le => order.is_some_and(Ordering::is_le),
        BinaryOp::Gt => order.is_some_and(Ordering::is_gt),
        BinaryOp::Ge => order.is_some_and(Ordering::is_ge),
        _ => !order.is_some_and(Ordering::is_eq),
    })
}

#[inline]
fn order(numbers: &Promoted) -> Option<Ordering> {
    match numbers {
        Promoted::Int(a, b) => a.partial_cmp(b),
        Promoted::Long(a, b) => a.partial_cmp(b),
        Promoted::Float(a, b) => a.partial_cmp(b),
        Promoted::Double(a, b) => a.partial_cmp(b),
    }
}

/// Java's `==`. Boxes have no recorded identity and compare as their primitives do.
#[inline]
pub(crate) fn same(left: &Value, right: &Value) -> Option<bool> {
    Some(match (left, right) {
        (Value::Undefined, _) | (_, Value::Undefined) => return None,
        (Value::Null, Value::Null) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Object(a), Value::Object(b)) => match (&a.content, &b.content) {
            (Content::Constant(x), Content::Constant(y)) => x == y && is_of_one_enum(a, b),
            _ => Arc::ptr_eq(a, b) || a.identity == b.identity && a.identity != Object::UNRECORDED,
        },
        _ => promote(left, right).is_some_and(|numbers| order(&numbers) == Some(Ordering::Equal)),
    })
}

/// A constant with a body has a class of its own, below the enum's.
fn is_of_one_enum(a: &Object, b: &Object) -> bool {
    let extends = |a: &Object, b: &Object| b.classes.first().is_some_and(|class| a.classes.contains(class));
    extends(a, b) || extends(b, a)
}

fn arithmetic(op: BinaryOp, numbers: Promoted) -> Option<Value> {
    macro_rules! integral {
        ($a:ident, $b:ident) => {
            match op {
                BinaryOp::Add => $a.wrapping_add($b),
                BinaryOp::Sub => $a.wrapping_sub($b),
                BinaryOp::Mul => $a.wrapping_mul($b),
                BinaryOp::Div if $b != 0 => $a.wrapping_div($b),
                BinaryOp::Rem if $b != 0 => $a.wrapping_rem($b),
                BinaryOp::BitAnd => $a & $b,
                BinaryOp::BitOr => $a | $b,
                BinaryOp::BitXor => $a ^ $b,
                _ => return None,
            }
        };
    }
    macro_rules! floating {
        ($a:ident, $b:ident) => {
            match op {
                BinaryOp::Add => $a + $b,
                BinaryOp::Sub => $a - $b,
                BinaryOp::Mul => $a * $b,
                BinaryOp::Div => $a / $b,
                BinaryOp::Rem => $a % $b,
                _ => return None,
            }
        };
    }
    Some(match numbers {
        Promoted::Int(a, b) => Value::Int(integral!(a, b)),
        Promoted::Long(a, b) => Value::Long(integral!(a, b)),
        Promoted::Float(a, b) => Value::Float(floating!(a, b)),
        Promoted::Double(a, b) => Value::Double(floating!(a, b)),
    })
}

fn shift(op: BinaryOp, number: &Value, distance: u32) -> Option<Value> {
    Some(match (op, number) {
        (BinaryOp::Shl, Value::Long(number)) => Value::Long(number.wrapping_shl(distance)),
        (BinaryOp::Shr, Value::Long(number)) => Value::Long(number.wrapping_shr(distance)),
        (_, Value::Long(number)) => Value::Long((*number as u64).wrapping_shr(distance) as i64),
        (BinaryOp::Shl, _) => Value::Int(int(number)?.wrapping_shl(distance)),
        (BinaryOp::Shr, _) => Value::Int(int(number)?.wrapping_shr(distance)),
        _ => Value::Int((int(number)? as u32).wrapping_shr(distance) as i32),
    })
}

fn logic(op: BinaryOp, left: bool, right: bool) -> Option<Value> {
    match op {
        BinaryOp::BitAnd => Some(Value::Bool(left & right)),
        BinaryOp::BitOr => Some(Value::Bool(left | right)),
        BinaryOp::BitXor => Some(Value::Bool(left ^ right)),
        _ => None,
    }
}

fn concatenation(left: &Value, right: &Value) -> Option<Value> {
    left.text().or(right.text())?;
    Some(Value::string(&[spelled(left)?, spelled(right)?].concat()))
}

/// `String.valueOf`, where the record determines it. The digits of a floating-point number depend on the JDK.
pub(crate) fn spelled(value: &Value) -> Option<Vec<u16>> {
    let text = match value {
        Value::Char(unit) => return Some(vec![*unit]),
        Value::Null => "null".to_owned(),
        Value::Bool(truth) => truth.to_string(),
        Value::Int(_) | Value::Long(_) => long(value)?.to_string(),
        _ => return value.text().map(<[u16]>::to_vec),
    };
    Some(text.encode_utf16().collect())
}

pub(crate) fn cast(class: &str, value: Value) -> Option<Value> {
    // Java narrows a floating-point number to `int` first, saturating, and only then drops bits.
    let narrowed = || long(&value).map(|number| number as i32).or_else(|| Some(double(&value)? as i32));
    Some(match class {
        "boolean" => Value::Bool(value.truth()?),
        "byte" => Value::Int((narrowed()? as i8).into()),
        "short" => Value::Int((narrowed()? as i16).into()),
        "char" => Value::Char(narrowed()? as u16),
        "int" => Value::Int(narrowed()?),
        "long" => Value::Long(long(&value).or_else(|| Some(double(&value)? as i64))?),
        "float" => Value::Float(float(&value).or_else(|| Some(double(&value)? as f32))?),
        "double" => Value::Double(double(&value)?),
        _ if matches!(value, Value::Null) || value.is_instance(class) => value,
        _ => return None,
    })
}
