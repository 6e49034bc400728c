//! JSON written as TOML. Values go into its tree, never into its text, so they need no escaping.

use super::{Expression, Pattern};
use crate::document::{Node, Problem, Value};
use minijinja::value::Object;
use std::sync::Arc;

/// The value of an input that a step does not have. The field that would hold it is left out of the request.
#[derive(Debug)]
struct Absent;

impl Object for Absent {
    fn is_true(self: &Arc<Self>) -> bool {
        false
    }
}

pub fn absent() -> minijinja::Value {
    minijinja::Value::from_object(Absent)
}

pub fn is_absent(value: &minijinja::Value) -> bool {
    value.downcast_object_ref::<Absent>().is_some()
}

pub enum Json {
    Plain(serde_json::Value),
    /// One that is a single expression takes that expression's type.
    Text(Pattern),
    List(Vec<Json>),
    Object(Vec<(Pattern, Json)>),
}

impl Json {
    pub fn read(node: &Node) -> Result<Json, Problem> {
        let field = |entry: &Node| Ok((Pattern::parse(&entry.key, entry.line)?, Json::read(entry)?));
        Ok(match &node.value {
            Value::Plain(plain) => Json::Plain(plain.clone()),
            Value::Text(_) => Json::Text(Pattern::read(node)?),
            Value::List(items) => Json::List(items.iter().map(Json::read).collect::<Result<_, _>>()?),
            Value::Table(entries) => Json::Object(entries.iter().map(field).collect::<Result<_, _>>()?),
        })
    }

    pub fn expressions(&self) -> Vec<&Expression> {
        match self {
            Json::Plain(_) => Vec::new(),
            Json::Text(pattern) => pattern.expressions().collect(),
            Json::List(items) => items.iter().flat_map(Json::expressions).collect(),
            Json::Object(fields) => {
                fields.iter().flat_map(|(key, value)| key.expressions().chain(value.expressions())).collect()
            }
        }
    }
}
