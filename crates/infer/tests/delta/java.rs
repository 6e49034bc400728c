//! Shorthand for the bodies of simulated methods.

use crate::lab::Outcome;
use spec::Value;

pub const NPE: &str = "NullPointerException";
pub const IAE: &str = "IllegalArgumentException";

pub fn int(value: &Value) -> i32 {
    if let Value::Int(number) = value { *number } else { panic!("{value:?} is no int") }
}

pub fn double(value: &Value) -> f64 {
    if let Value::Double(number) = value { *number } else { panic!("{value:?} is no double") }
}

pub fn text(value: &Value) -> Result<String, &'static str> {
    value.text().map(String::from_utf16_lossy).ok_or(NPE)
}

pub fn items(value: &Value) -> Result<&[Value], &'static str> {
    value.items().ok_or(NPE)
}

pub fn doubles(value: &Value) -> Result<Vec<f64>, &'static str> {
    Ok(items(value)?.iter().map(double).collect())
}

pub fn max(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { a.max(b) }
}

pub fn gives(result: Value) -> Outcome {
    Ok(vec![result])
}
