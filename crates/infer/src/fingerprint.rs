//! Hashes of recorded values that can be compared across runs, where identities mean nothing.

use rustc_hash::FxHasher;
use spec::{Content, Value};
use std::hash::{Hash, Hasher};

pub fn of_value(value: &Value) -> u64 {
    of_values([value])
}

pub fn of_values<'a>(values: impl IntoIterator<Item = &'a Value>) -> u64 {
    let mut hasher = FxHasher::default();
    values.into_iter().for_each(|value| feed(value, &mut hasher));
    hasher.finish()
}

/// Like [`of_values`], and it also tells which of the values are one object.
pub fn with_aliasing<'a>(values: impl IntoIterator<Item = &'a Value>) -> u64 {
    let mut hasher = FxHasher::default();
    let mut identities = Vec::new();
    for value in values {
        feed(value, &mut hasher);
        if let Value::Object(object) = value {
            identities.iter().position(|identity| *identity == object.identity).hash(&mut hasher);
            identities.push(object.identity);
        }
    }
    hasher.finish()
}

fn feed(value: &Value, hasher: &mut FxHasher) {
    // Off zero, because this hasher cannot tell a run of leading zeros from none.
    hasher.write_u8(1);
    std::mem::discriminant(value).hash(hasher);
    match value {
        Value::Undefined | Value::Null => {}
        Value::Bool(truth) => truth.hash(hasher),
        Value::Char(unit) => unit.hash(hasher),
        Value::Int(number) => number.hash(hasher),
        Value::Long(number) => feed_halves(*number as u64, hasher),
        Value::Float(number) => feed(&Value::Double((*number).into()), hasher),
        Value::Double(number) => feed_halves(if number.is_nan() { f64::NAN } else { *number }.to_bits(), hasher),
        Value::Object(object) => {
            object.classes.first().hash(hasher);
            match &object.content {
                Content::Text(units) => units.hash(hasher),
                Content::Items(items) => {
                    items.len().hash(hasher);
                    items.iter().for_each(|item| feed(item, hasher));
                }
                Content::Entries(entries) => {
                    entries.len().hash(hasher);
                    entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| feed(part, hasher));
                }
                Content::Constant(name) => name.hash(hasher),
                Content::Opaque => {}
            }
        }
    }
}

/// The hasher only carries upwards, so two flipped sign bits would cancel if they went in at the top of a word.
fn feed_halves(bits: u64, hasher: &mut FxHasher) {
    ((bits >> 32) as u32, bits as u32).hash(hasher);
}
