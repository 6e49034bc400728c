//! Arrays, collections and maps, and the methods whose names texts share with them.

use super::objects::{equals, every, pairwise_equal};
use super::{Method, index};
use crate::operators::{self, int};
use crate::{Content, Value};

pub(super) fn instance_method(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("length" | "size", 0) => |v| length(&v[0]).map(|length| Value::Int(length as i32)),
        ("isEmpty", 0) => |v| length(&v[0]).map(|length| Value::Bool(length == 0)),
        ("contains", 1) => |v| position(&v[0], &v[1], false).map(|at| Value::Bool(at >= 0)),
        ("indexOf", 1) => |v| position(&v[0], &v[1], false).map(Value::Int),
        ("lastIndexOf", 1) => |v| position(&v[0], &v[1], true).map(Value::Int),
        ("containsAll", 1) => |v| {
            v[0].items()?;
            every(true, v[1].items()?.iter().map(|item| Some(position(&v[0], item, false)? >= 0))).map(Value::Bool)
        },
        ("containsKey", 1) => |v| entry(&v[0], &v[1]).map(|found| Value::Bool(found.is_some())),
        ("containsValue", 1) => |v| Some(Value::Bool(position(&values(&v[0])?, &v[1], false)? >= 0)),
        ("keySet", 0) => |v| {
            let keys = entries(&v[0])?.iter().map(|(key, _)| key.clone()).collect();
            Some(Value::computed(&["java.util.Set", "java.util.Collection"], Content::Items(keys)))
        },
        ("values", 0) => |v| values(&v[0]),
        ("get", 1) => |v| match v[0].content()? {
            Content::Entries(_) => Some(entry(&v[0], &v[1])?.map_or(Value::Null, Value::clone)),
            _ => element(&v[0], &v[1]),
        },
        ("getOrDefault", 2) => |v| Some(entry(&v[0], &v[1])?.unwrap_or(&v[2]).clone()),
        _ => return None,
    })
}

pub(super) fn static_method(class: &str, name: &str, arity: usize) -> Option<Method> {
    Some(match (class, name, arity) {
        ("Arrays", "asList", 1) => |v| {
            // An array of primitives is not spread.
            let element = |class: &str| class.strip_suffix("[]").and_then(crate::Primitive::named);
            let is_one_item =
                matches!(&v[0], Value::Object(array) if array.classes.iter().any(|it| element(it).is_some()));
            let items = if is_one_item { v } else { v[0].items()? };
            Some(Value::computed(&["java.util.List", "java.util.Collection"], Content::Items(items.to_vec())))
        },
        ("Arrays", "equals", 2) => |v| match (&v[0], &v[1]) {
            (Value::Null, _) | (_, Value::Null) => operators::same(&v[0], &v[1]).map(Value::Bool),
            (a, b) => pairwise_equal(a.items()?, b.items()?).map(Value::Bool),
        },
        ("Collections", "frequency", 2) => |v| {
            let matches = v[0].items()?.iter().map(|item| equals(&v[1], item).map(i32::from));
            matches.sum::<Option<i32>>().map(Value::Int)
        },
        _ => return None,
    })
}

pub(crate) fn element(sequence: &Value, at: &Value) -> Option<Value> {
    sequence.items()?.get(index(at)?).cloned()
}

fn length(value: &Value) -> Option<usize> {
    match value.content()? {
        Content::Text(units) => Some(units.len()),
        Content::Items(items) => Some(items.len()),
        Content::Entries(entries) => Some(entries.len()),
        Content::Constant(_) | Content::Opaque => None,
    }
}

/// Where a text holds a text or a code point, or a collection an element; -1 if nowhere.
pub(super) fn position(whole: &Value, part: &Value, from_end: bool) -> Option<i32> {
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

fn entries(map: &Value) -> Option<&[(Value, Value)]> {
    if let Content::Entries(entries) = map.content()? { Some(entries) } else { None }
}

fn values(map: &Value) -> Option<Value> {
    let values = entries(map)?.iter().map(|(_, value)| value.clone()).collect();
    Some(Value::computed(&["java.util.Collection"], Content::Items(values)))
}

pub(super) fn entry<'a>(map: &'a Value, key: &Value) -> Option<Option<&'a Value>> {
    for (held, value) in entries(map)? {
        if equals(key, held)? {
            return Some(Some(value));
        }
    }
    Some(None)
}
