//! The types of a template's inputs. A log and a test file hold each value as text.

use super::Named;
use crate::document::{self, Node, Problem};
use crate::language::{Scope, absent, made_up};
use flows::Input;
use minijinja::Value;
use minijinja::value::Serde;
use serde_json::Value as Json;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    Number,
    Boolean,
    /// Of a recorded request: JSON, a word, `<what to make up>` or `<what was captured>`. A step may lack it.
    Field,
}

impl Type {
    /// From a list of names, or a table with the type of each.
    pub fn read_all(node: &Node) -> Result<Named<Type>, Problem> {
        let document::Value::Table(entries) = &node.value else {
            return node.items().iter().map(|name| Ok((name.scalar()?, Type::Text))).collect();
        };
        entries.iter().map(|entry| Ok((entry.key.clone(), Type::read(entry)?))).collect()
    }

    fn read(node: &Node) -> Result<Type, Problem> {
        match node.text()? {
            "text" => Ok(Type::Text),
            "number" => Ok(Type::Number),
            "boolean" => Ok(Type::Boolean),
            "field" => Ok(Type::Field),
            _ => Err(node.problem(format!("`{}` must be \"text\", \"number\", \"boolean\" or \"field\".", node.key))),
        }
    }

    /// `known` is what the run has captured so far.
    pub fn value(self, input: Option<&Input>, known: &Scope) -> Option<Value> {
        match input {
            Some(Input::Text(text)) => Some(self.of_text(text, known)),
            Some(Input::Set(members)) => Some(members.iter().map(|member| self.of_text(member, known)).collect()),
            None => (self == Type::Field).then(absent),
        }
    }

    /// What is not of the type stays text: production was sent it too, and may have refused it.
    fn of_text(self, text: &str, known: &Scope) -> Value {
        let parsed = |text: &str| serde_json::from_str::<Json>(text).ok();
        let typed = match (self, placeholder(text)) {
            (Type::Text, _) => None,
            (_, _) if text.is_empty() => return absent(),
            (Type::Number, _) => parsed(text).filter(Json::is_number),
            (Type::Boolean, _) => parsed(&text.to_lowercase()).filter(Json::is_boolean),
            (Type::Field, Some(name)) => return made_up(name).or_else(|| captured(name, known)).unwrap_or_default(),
            (Type::Field, None) => parsed(text),
        };
        typed.map_or_else(|| text.into(), |json| Serde(json).into())
    }
}

pub fn placeholder(text: &str) -> Option<&str> {
    text.strip_prefix('<')?.strip_suffix('>')
}

/// Never from the environment, which only the template may read.
fn captured(path: &str, known: &Scope) -> Option<Value> {
    let mut names = path.split('.');
    let root = known.get(names.next().filter(|&root| root != "env")?)?.clone();
    names.try_fold(root, |value, name| value.get_attr(name).ok())
}
