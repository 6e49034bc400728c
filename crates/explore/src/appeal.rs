//! How much a call would show in a test. With zeros, empty texts and equal values, many a bug gives the right answer.

use crate::formulas::look_alike;
use crate::input::{Catalog, Form, Scenario};
use spec::{Content, Value};
use std::collections::BTreeSet;

/// The cost at which a call has half the appeal of one that is free to read.
const HALVING_COST: f64 = 350.0;

/// More variety only makes more to read.
const ENOUGH_GIVEN: f64 = 6.0;
const ENOUGH_ITEMS: usize = 8;

/// For an extreme number, null, a character that needs an escape, or an object that is passed to itself.
const SHARE_OF_ODD: f64 = 0.2;

/// `values` are those that the test would read around the call.
pub fn of(catalog: &Catalog, input: &Scenario, values: &[Value]) -> f64 {
    let literals = input.nodes().into_iter().filter_map(|node| match &node.form {
        Form::Literal(literal) => Some(literal.value()),
        _ => None,
    });
    let given = Vec::from_iter(literals);
    let is_escaped =
        |value: &Value| value.text().is_some_and(|text| text.iter().any(|unit| !(0x20..0x7f).contains(unit)));
    let is_aliased = input.args.iter().skip(1).any(|arg| arg.label.is_some() && arg.label == input.args[0].label);
    let is_odd =
        is_aliased || input.has_absurd_value(catalog) || input.has_special_number() || given.iter().any(is_escaped);
    let shown = (1.0 + variety(values)) * (1.0 + variety(&given).min(ENOUGH_GIVEN));
    shown * if is_odd { SHARE_OF_ODD } else { 1.0 } / (1.0 + (catalog.cost(input) as f64 / HALVING_COST).powi(2))
}

/// The distinct values that are no default. A text or a collection counts more, the more it holds.
fn variety(values: &[Value]) -> f64 {
    let of_items = |count: usize| (count.min(ENOUGH_ITEMS) as f64).sqrt();
    let weight = |value: &Value| match (value, value.content()) {
        (Value::Undefined | Value::Null | Value::Bool(false) | Value::Int(0) | Value::Long(0), _) => 0.0,
        (Value::Float(0.0) | Value::Double(0.0), _) | (_, Some(Content::Opaque)) => 0.0,
        (Value::Float(number), _) if number.is_nan() => 0.0,
        (Value::Double(number), _) if number.is_nan() => 0.0,
        (_, Some(Content::Text(units))) => of_items(BTreeSet::from_iter(units).len()),
        (_, Some(Content::Items(items))) => of_items(variety(&items[..items.len().min(ENOUGH_ITEMS)]).ceil() as usize),
        (_, Some(Content::Entries(entries))) => of_items(entries.len()),
        _ => 1.0,
    };
    let distinct =
        values.iter().enumerate().filter(|(at, value)| !values[..*at].iter().any(|it| look_alike(it, value)));
    distinct.map(|(_, value)| weight(value)).sum()
}
