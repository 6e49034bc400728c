//! The JDK's methods that can be answered from recorded content.
//!
//! `None` means that Java would throw, or that the record does not determine the answer.

mod casing;
mod collections;
mod numbers;
mod objects;
mod texts;

pub(crate) use collections::element;
pub use numbers::{DOUBLE_TOLERANCE, FLOAT_TOLERANCE};
pub(crate) use numbers::{constant, extreme, near};

use crate::Value;
use crate::operators::int;

/// Takes the receiver, if there is one, and then the arguments.
pub(crate) type Method = fn(&[Value]) -> Option<Value>;

pub(crate) fn instance_method(name: &str, arity: usize) -> Option<Method> {
    let tables =
        [objects::instance_method, collections::instance_method, texts::instance_method, numbers::instance_method];
    tables.iter().find_map(|table| table(name, arity))
}

pub(crate) fn static_method(class: &str, name: &str, arity: usize) -> Option<Method> {
    let class = class.strip_prefix("java.lang.").or_else(|| class.strip_prefix("java.util."))?;
    match class {
        "Math" => numbers::of_math(name, arity),
        "Integer" => numbers::of_integer(name, arity),
        "Long" => numbers::of_long(name, arity),
        "Double" | "Float" => numbers::of_floating(class, name, arity),
        "Character" => texts::of_character(name, arity),
        "Arrays" | "Collections" => collections::static_method(class, name, arity),
        _ => objects::static_method(class, name, arity),
    }
}

fn index(value: &Value) -> Option<usize> {
    int(value)?.try_into().ok()
}
