//! The JDK's methods that can be answered from recorded content.
//!
//! `None` means that Java would throw, or that the record does not determine the answer.

use crate::operators::{self, Promoted, double, float, int, promote};
use crate::{Content, Object, Value, casing};
use std::cmp::Ordering;

/// Takes the receiver, if there is one, and then the arguments.
pub(crate) type Method = fn(&[Value]) -> Option<Value>;

pub(crate) fn instance_method(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("length" | "size", 0) => |v| length(&v[0]).map(|length| Value::Int(length as i32)),
        ("isEmpty", 0) => |v| length(&v[0]).map(|length| Value::Bool(length == 0)),
        ("equals", 1) => |v| equals(non_null(&v[0])?, &v[1]).map(Value::Bool),
        ("toString", 0) => |v| Some(Value::string(&operators::spelled(non_null(&v[0])?)?)),
        ("charAt", 1) => |v| v[0].text()?.get(index(&v[1])?).copied().map(Value::Char),
        ("startsWith", 1) => |v| Some(Value::Bool(v[0].text()?.starts_with(v[1].text()?))),
        ("endsWith", 1) => |v| Some(Value::Bool(v[0].text()?.ends_with(v[1].text()?))),
        ("substring", 1) => |v| v[0].text()?.get(index(&v[1])?..).map(Value::string),
        ("substring", 2) => |v| v[0].text()?.get(index(&v[1])?..index(&v[2])?).map(Value::string),
        ("trim", 0) => |v| Some(Value::string(trimmed(v[0].text()?))),
        ("toLowerCase", 0) => |v| Some(Value::string(&casing::lower(v[0].text()?))),
        ("toUpperCase", 0) => |v| Some(Value::string(&casing::upper(v[0].text()?))),
        ("equalsIgnoreCase", 1) => |v| {
            let own = v[0].text()?;
            Some(Value::Bool(v[1].text().is_some_and(|other| casing::are_alike(own, other))))
        },
        ("replace", 2) => |v| {
            let (Value::Char(from), Value::Char(to)) = (&v[1], &v[2]) else { return None };
            Some(Value::string(
                &v[0].text()?.iter().map(|unit| if unit == from { *to } else { *unit }).collect::<Vec<_>>(),
            ))
        },
        ("contains", 1) => |v| position(&v[0], &v[1], false).map(|at| Value::Bool(at >= 0)),
        ("indexOf", 1) => |v| position(&v[0], &v[1], false).map(Value::Int),
        ("lastIndexOf", 1) => |v| position(&v[0], &v[1], true).map(Value::Int),
        ("containsKey", 1) => |v| entry(&v[0], &v[1]).map(|found| Value::Bool(found.is_some())),
        ("get", 1) => |v| match v[0].content()? {
            Content::Entries(_) => Some(entry(&v[0], &v[1])?.map_or(Value::Null, Value::clone)),
            _ => element(&v[0], &v[1]),
        },
        _ => return None,
    })
}

pub(crate) fn static_method(class: &str, name: &str, arity: usize) -> Option<Method> {
    let class = class.strip_prefix("java.lang.").or_else(|| class.strip_prefix("java.util."))?;
    Some(match (class, name, arity) {
        ("Math", "abs", 1) => |v| abs(&v[0]),
        ("Math", "max", 2) => |v| extreme(&v[0], &v[1], Ordering::Greater),
        ("Math", "min", 2) => |v| extreme(&v[0], &v[1], Ordering::Less),
        ("Math", "pow", 2) => |v| Some(Value::Double(pow(double(&v[0])?, double(&v[1])?))),
        ("Math", "sqrt", 1) => |v| Some(Value::Double(double(&v[0])?.sqrt())),
        ("Math", "floor", 1) => |v| Some(Value::Double(double(&v[0])?.floor())),
        ("Math", "ceil", 1) => |v| Some(Value::Double(double(&v[0])?.ceil())),
        ("Math", "rint", 1) => |v| Some(Value::Double(double(&v[0])?.round_ties_even())),
        ("Math", "round", 1) => |v| match v[0] {
            Value::Double(number) => Some(Value::Long(rounded(number) as i64)),
            _ => Some(Value::Int(rounded(float(&v[0])?.into()) as i32)),
        },
        ("Math", "floorMod", 2) => |v| floor_mod(&v[0], &v[1]),
        ("Double" | "Float", "isNaN", 1) => |v| Some(Value::Bool(double(&v[0])?.is_nan())),
        ("Double" | "Float", "isInfinite", 1) => |v| Some(Value::Bool(double(&v[0])?.is_infinite())),
        ("Double" | "Float", "isFinite", 1) => |v| Some(Value::Bool(double(&v[0])?.is_finite())),
        ("Double", "compare", 2) => |v| Some(Value::Int(compare(double(&v[0])?, double(&v[1])?) as i32)),
        ("Float", "compare", 2) => |v| Some(Value::Int(compare(float(&v[0])?.into(), float(&v[1])?.into()) as i32)),
        ("String", "valueOf", 1) => |v| Some(Value::string(&operators::spelled(&v[0])?)),
        ("Objects", "equals", 2) => |v| equals(&v[0], &v[1]).map(Value::Bool),
        ("Arrays", "asList", 1) => |v| {
            let (classes, content) = (["java.util.List".into()].into(), Content::Items(v[0].items()?.to_vec()));
            Some(Value::Object(Object { identity: Object::UNRECORDED, classes, content }.into()))
        },
        ("Arrays", "equals", 2) => |v| match (&v[0], &v[1]) {
            (Value::Null, _) | (_, Value::Null) => operators::same(&v[0], &v[1]).map(Value::Bool),
            (a, b) => pairwise_equal(a.items()?, b.items()?).map(Value::Bool),
        },
        _ => return None,
    })
}

pub(crate) fn element(sequence: &Value, at: &Value) -> Option<Value> {
    sequence.items()?.get(index(at)?).cloned()
}

fn non_null(value: &Value) -> Option<&Value> {
    (!matches!(value, Value::Null)).then_some(value)
}

fn index(value: &Value) -> Option<usize> {
    int(value)?.try_into().ok()
}

fn length(value: &Value) -> Option<usize> {
    match value.content()? {
        Content::Text(units) => Some(units.len()),
        Content::Items(items) => Some(items.len()),
        Content::Entries(entries) => Some(entries.len()),
        Content::Constant(_) | Content::Opaque => None,
    }
}

fn trimmed(units: &[u16]) -> &[u16] {
    let is_kept = |unit: &u16| *unit > u16::from(b' ');
    match (units.iter().position(is_kept), units.iter().rposition(is_kept)) {
        (Some(first), Some(last)) => &units[first..=last],
        _ => &[],
    }
}

/// Halves go up, where Rust's go away from zero.
fn rounded(number: f64) -> f64 {
    if number - number.floor() >= 0.5 { number.ceil() } else { number.floor() }
}

/// Where a text holds a text or a code point, or a collection an element; -1 if nowhere.
fn position(whole: &Value, part: &Value, from_end: bool) -> Option<i32> {
    let scan = |count: usize, is_at: &dyn Fn(usize) -> Option<bool>| {
        for step in 0..count {
            let at = if from_end { count - 1 - step } else { step };
            if is_at(at)? {
                return Some(at as i32);
            }
        }
        Some(-1)
    };
    let Some(units) = whole.text() else {
        let items = whole.items()?;
        return scan(items.len(), &|at| equals(part, &items[at]));
    };
    let mut buffer = [0; 2];
    let sought: &[u16] = match int(part) {
        None => part.text()?,
        Some(unit @ 0..=0xffff) => &[unit as u16],
        Some(code_point) => match char::from_u32(code_point as u32) {
            Some(c) => c.encode_utf16(&mut buffer),
            None => return Some(-1),
        },
    };
    scan((units.len() + 1).saturating_sub(sought.len()), &|at| {
        Some(sought.iter().zip(&units[at..]).all(|(a, b)| a == b))
    })
}

fn entry<'a>(map: &'a Value, key: &Value) -> Option<Option<&'a Value>> {
    let Content::Entries(entries) = map.content()? else { return None };
    for (held, value) in entries {
        if equals(key, held)? {
            return Some(Some(value));
        }
    }
    Some(None)
}

/// `Objects.equals`. Beyond the JDK's contracts, an object is taken to equal only itself.
fn equals(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Undefined, _) | (_, Value::Undefined) => None,
        (Value::Float(_), Value::Float(_)) | (Value::Double(_), Value::Double(_)) => {
            Some(compare(double(left)?, double(right)?).is_eq())
        }
        (Value::Object(a), Value::Object(b)) if !operators::same(left, right)? => {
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
                _ => Some(false),
            }
        }
        _ => Some(std::mem::discriminant(left) == std::mem::discriminant(right) && operators::same(left, right)?),
    }
}

fn pairwise_equal(left: &[Value], right: &[Value]) -> Option<bool> {
    every(left.len() == right.len(), left.iter().zip(right).map(|(a, b)| equals(a, b)))
}

/// `first && rest[0] && rest[1] && ...`, evaluated no further than Java would.
fn every(first: bool, rest: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    std::iter::once(Some(first)).chain(rest).find(|truth| *truth != Some(true)).unwrap_or(Some(true))
}

/// `Double.compare`: every NaN is one value, above infinity, and -0.0 is below 0.0.
fn compare(a: f64, b: f64) -> Ordering {
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}

fn abs(number: &Value) -> Option<Value> {
    Some(match number {
        Value::Double(number) => Value::Double(number.abs()),
        Value::Float(number) => Value::Float(number.abs()),
        Value::Long(number) => Value::Long(number.wrapping_abs()),
        _ => Value::Int(int(number)?.wrapping_abs()),
    })
}

/// `Math.max` for [`Ordering::Greater`] and `Math.min` for [`Ordering::Less`]. Unlike Rust's, they keep a NaN.
pub(crate) fn extreme(left: &Value, right: &Value, wanted: Ordering) -> Option<Value> {
    let floating = |a: f64, b: f64| if a.is_nan() || !b.is_nan() && a.total_cmp(&b) == wanted { a } else { b };
    Some(match promote(left, right)? {
        Promoted::Int(a, b) => Value::Int(if a.cmp(&b) == wanted { a } else { b }),
        Promoted::Long(a, b) => Value::Long(if a.cmp(&b) == wanted { a } else { b }),
        Promoted::Float(a, b) => Value::Float(floating(a.into(), b.into()) as f32),
        Promoted::Double(a, b) => Value::Double(floating(a, b)),
    })
}

/// Java departs from IEEE 754 here: 1 to the power of NaN or of an infinity is NaN.
fn pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}

fn floor_mod(left: &Value, right: &Value) -> Option<Value> {
    let floored = |a: i64, b: i64| {
        let rest = (b != 0).then(|| a.wrapping_rem(b))?;
        Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
    };
    match promote(left, right)? {
        Promoted::Int(a, b) => floored(a.into(), b.into()).map(|rest| Value::Int(rest as i32)),
        Promoted::Long(a, b) => floored(a, b).map(Value::Long),
        Promoted::Float(..) | Promoted::Double(..) => None,
    }
}
