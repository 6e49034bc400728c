//! What every object answers: equality, order, hash code and text.

use super::Method;
use super::collections::{entry, position};
use super::numbers::compare;
use crate::operators::{self, double, long};
use crate::{Content, Value};

pub(super) fn instance_method(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("equals", 1) => |v| equals(non_null(&v[0])?, &v[1]).map(Value::Bool),
        ("compareTo", 1) => |v| order(&v[0], &v[1]).map(Value::Int),
        ("hashCode", 0) => |v| hash_code(non_null(&v[0])?).map(Value::Int),
        ("toString", 0) => |v| Some(Value::string(&operators::spelled(non_null(&v[0])?)?)),
        ("name", 0) => |v| {
            let Content::Constant(name) = v[0].content()? else { return None };
            Some(Value::string(&name.encode_utf16().collect::<Vec<_>>()))
        },
        _ => return None,
    })
}

pub(super) fn static_method(class: &str, name: &str, arity: usize) -> Option<Method> {
    Some(match (class, name, arity) {
        ("String", "valueOf", 1) | ("Objects" | "Boolean", "toString", 1) => {
            |v| Some(Value::string(&operators::spelled(&v[0])?))
        }
        ("Boolean", "compare", 2) => |v| order(&v[0], &v[1]).map(Value::Int),
        ("Objects", "equals", 2) => |v| equals(&v[0], &v[1]).map(Value::Bool),
        ("Objects", "hashCode", 1) => |v| hash_code(&v[0]).map(Value::Int),
        ("Objects", "isNull", 1) => |v| Some(Value::Bool(non_null(&v[0]).is_none())),
        ("Objects", "nonNull", 1) => |v| Some(Value::Bool(non_null(&v[0]).is_some())),
        _ => return None,
    })
}

fn non_null(value: &Value) -> Option<&Value> {
    (!matches!(value, Value::Null)).then_some(value)
}

/// `Objects.equals`. Beyond the JDK's contracts, an object is taken to equal only itself.
pub(super) fn equals(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Undefined, _) | (_, Value::Undefined) => None,
        (Value::Float(_), Value::Float(_)) | (Value::Double(_), Value::Double(_)) => {
            Some(compare(double(left)?, double(right)?).is_eq())
        }
        // One object may have been recorded before the call and after it, so its content counts before its identity.
        (Value::Object(a), Value::Object(b)) => {
            let both = |class| left.is_instance(class) && right.is_instance(class);
            match (&a.content, &b.content) {
                (Content::Text(x), Content::Text(y)) if both("java.lang.String") => Some(x == y),
                (Content::Items(x), Content::Items(y)) if both("java.util.List") => pairwise_equal(x, y),
                (Content::Items(x), Content::Items(y)) if both("java.util.Set") => {
                    every(x.len() == y.len(), x.iter().map(|item| Some(position(right, item, false)? >= 0)))
                }
                (Content::Entries(x), Content::Entries(y)) => {
                    let is_shared = |(key, value): &(Value, Value)| {
                        entry(right, key)?.map_or(Some(false), |other| equals(value, other))
                    };
                    every(x.len() == y.len(), x.iter().map(is_shared))
                }
                _ => operators::same(left, right),
            }
        }
        _ => Some(std::mem::discriminant(left) == std::mem::discriminant(right) && operators::same(left, right)?),
    }
}

pub(super) fn pairwise_equal(left: &[Value], right: &[Value]) -> Option<bool> {
    every(left.len() == right.len(), left.iter().zip(right).map(|(a, b)| equals(a, b)))
}

/// `first && rest[0] && rest[1] && ...`, evaluated no further than Java would.
pub(super) fn every(first: bool, rest: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    std::iter::once(Some(first)).chain(rest).find(|truth| *truth != Some(true)).unwrap_or(Some(true))
}

/// `compareTo` of strings and boxes.
fn order(left: &Value, right: &Value) -> Option<i32> {
    Some(match (left, right) {
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b) as i32,
        (Value::Char(a), Value::Char(b)) => i32::from(*a) - i32::from(*b),
        (Value::Int(_), Value::Int(_)) | (Value::Long(_), Value::Long(_)) => long(left)?.cmp(&long(right)?) as i32,
        (Value::Float(_), Value::Float(_)) | (Value::Double(_), Value::Double(_)) => {
            compare(double(left)?, double(right)?) as i32
        }
        _ => {
            let (a, b) = (left.text()?, right.text()?);
            let first_difference = a.iter().zip(b).find(|(a, b)| a != b);
            first_difference.map_or(a.len() as i32 - b.len() as i32, |(a, b)| i32::from(*a) - i32::from(*b))
        }
    })
}

/// `Objects.hashCode`, where the JDK's contracts fix it.
pub(super) fn hash_code(value: &Value) -> Option<i32> {
    let folded = |bits: u64| (bits ^ bits >> 32) as i32;
    let step = |hash: i32, next: i32| hash.wrapping_mul(31).wrapping_add(next);
    Some(match value {
        Value::Null => 0,
        Value::Bool(truth) => {
            if *truth {
                1231
            } else {
                1237
            }
        }
        Value::Char(_) | Value::Int(_) => operators::int(value)?,
        Value::Long(number) => folded(*number as u64),
        Value::Float(number) => if number.is_nan() { f32::NAN } else { *number }.to_bits() as i32,
        Value::Double(number) => folded(if number.is_nan() { f64::NAN } else { *number }.to_bits()),
        _ if value.is_instance("java.lang.String") => {
            value.text()?.iter().fold(0, |hash, unit| step(hash, (*unit).into()))
        }
        _ if value.is_instance("java.util.List") => {
            value.items()?.iter().try_fold(1, |hash, item| Some(step(hash, hash_code(item)?)))?
        }
        _ => return None,
    })
}
