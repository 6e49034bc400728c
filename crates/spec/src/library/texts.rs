//! The methods of `String` and `Character`.

use super::collections::position;
use super::{Method, casing, index};
use crate::operators::int;
use crate::{Content, Value};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// A longer text is undefined, so that `repeat(Integer.MAX_VALUE)` cannot fill the memory.
const MAX_LENGTH: usize = 1 << 20;

pub(super) fn instance_method(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("charAt", 1) => |v| v[0].text()?.get(index(&v[1])?).copied().map(Value::Char),
        ("codePointAt", 1) => |v| {
            let point = char::decode_utf16(v[0].text()?.get(index(&v[1])?..)?.iter().copied()).next()?;
            Some(Value::Int(point.map_or_else(|lone| lone.unpaired_surrogate().into(), |c| c as i32)))
        },
        ("startsWith", 1) => |v| Some(Value::Bool(v[0].text()?.starts_with(v[1].text()?))),
        ("endsWith", 1) => |v| Some(Value::Bool(v[0].text()?.ends_with(v[1].text()?))),
        ("contentEquals", 1) => |v| Some(Value::Bool(v[0].text()? == v[1].text()?)),
        ("equalsIgnoreCase", 1) => |v| {
            let own = v[0].text()?;
            Some(Value::Bool(v[1].text().is_some_and(|other| casing::are_alike(own, other))))
        },
        ("indexOf", 2) => |v| {
            let units = v[0].text()?;
            let from = (int(&v[2])?.max(0) as usize).min(units.len());
            let at = position(&Value::string(&units[from..]), &v[1], false)?;
            Some(Value::Int(if at < 0 { at } else { at + from as i32 }))
        },
        ("isBlank", 0) => |v| Some(Value::Bool(v[0].text()?.iter().all(|unit| is_whitespace((*unit).into())))),
        ("substring", 1) => |v| v[0].text()?.get(index(&v[1])?..).map(Value::string),
        ("substring", 2) => |v| v[0].text()?.get(index(&v[1])?..index(&v[2])?).map(Value::string),
        ("trim", 0) => |v| Some(trimmed(v[0].text()?, |unit| unit <= ' ' as i32)),
        ("strip", 0) => |v| Some(trimmed(v[0].text()?, is_whitespace)),
        ("toLowerCase", 0) => |v| Some(Value::string(&casing::lower(v[0].text()?))),
        ("toUpperCase", 0) => |v| Some(Value::string(&casing::upper(v[0].text()?))),
        ("concat", 1) => |v| Some(Value::string(&[v[0].text()?, v[1].text()?].concat())),
        ("repeat", 1) => |v| {
            let (units, times) = (v[0].text()?, index(&v[1])?);
            (units.len().saturating_mul(times) <= MAX_LENGTH).then(|| Value::string(&units.repeat(times)))
        },
        ("replace", 2) => |v| match (&v[1], &v[2]) {
            (Value::Char(from), Value::Char(to)) => Some(replaced(v[0].text()?, &[*from], &[*to])),
            (from, to) => Some(replaced(v[0].text()?, from.text()?, to.text()?)),
        },
        ("toCharArray", 0) => |v| {
            Some(Value::computed(&["char[]"], Content::Items(v[0].text()?.iter().copied().map(Value::Char).collect())))
        },
        _ => return None,
    })
}

/// Each takes a `char` or a code point.
pub(super) fn of_character(name: &str, arity: usize) -> Option<Method> {
    Some(match (name, arity) {
        ("isDigit", 1) => |v| is(&v[0], is_digit),
        ("isLetter", 1) => |v| is(&v[0], is_letter),
        ("isLetterOrDigit", 1) => |v| is(&v[0], |c| is_letter(c) || is_digit(c)),
        ("isUpperCase", 1) => |v| is(&v[0], char::is_uppercase),
        ("isLowerCase", 1) => |v| is(&v[0], char::is_lowercase),
        ("isISOControl", 1) => |v| is(&v[0], char::is_control),
        ("isSpaceChar", 1) => |v| is(&v[0], |c| c.general_category_group() == GeneralCategoryGroup::Separator),
        ("isWhitespace", 1) => |v| Some(Value::Bool(is_whitespace(int(&v[0])?))),
        ("isSurrogate", 1) => |v| Some(Value::Bool(matches!(int(&v[0])?, 0xd800..=0xdfff))),
        ("isHighSurrogate", 1) => |v| Some(Value::Bool(matches!(int(&v[0])?, 0xd800..=0xdbff))),
        ("isLowSurrogate", 1) => |v| Some(Value::Bool(matches!(int(&v[0])?, 0xdc00..=0xdfff))),
        ("toUpperCase", 1) => |v| converted(&v[0], casing::simple_upper),
        ("toLowerCase", 1) => |v| converted(&v[0], casing::simple_lower),
        ("compare", 2) => |v| Some(Value::Int(int(&v[0])? - int(&v[1])?)),
        _ => return None,
    })
}

fn is(point: &Value, test: fn(char) -> bool) -> Option<Value> {
    Some(Value::Bool(char::from_u32(int(point)? as u32).is_some_and(test)))
}

fn is_digit(c: char) -> bool {
    c.general_category() == GeneralCategory::DecimalNumber
}

fn is_letter(c: char) -> bool {
    c.general_category_group() == GeneralCategoryGroup::Letter
}

/// Java's white space has the separators 28 to 31, and no space that forbids a break.
fn is_whitespace(point: i32) -> bool {
    matches!(point, 9..=13 | 28..=32 | 0x1680 | 0x2000..=0x2006 | 0x2008..=0x200a | 0x2028 | 0x2029 | 0x205f | 0x3000)
}

fn converted(point: &Value, convert: fn(char) -> char) -> Option<Value> {
    let number = int(point)?;
    let number = char::from_u32(number as u32).map_or(number, |c| convert(c) as i32);
    Some(if matches!(point, Value::Char(_)) { Value::Char(number as u16) } else { Value::Int(number) })
}

fn trimmed(units: &[u16], is_dropped: fn(i32) -> bool) -> Value {
    let is_kept = |unit: &u16| !is_dropped((*unit).into());
    match (units.iter().position(is_kept), units.iter().rposition(is_kept)) {
        (Some(first), Some(last)) => Value::string(&units[first..=last]),
        _ => Value::string(&[]),
    }
}

/// An empty `from` is found before each unit and at the end.
fn replaced(mut rest: &[u16], from: &[u16], to: &[u16]) -> Value {
    let mut units = Vec::new();
    loop {
        if let Some(after) = rest.strip_prefix(from) {
            units.extend_from_slice(to);
            rest = after;
            if !from.is_empty() {
                continue;
            }
        }
        let Some((first, after)) = rest.split_first() else { return Value::string(&units) };
        units.push(*first);
        rest = after;
    }
}
