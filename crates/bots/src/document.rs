//! A TOML file that people write, as a tree whose nodes know their line and keep their order.

use crate::Error;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlValue, TomlStringBuilder};

/// The one version of both templates and deployed tests so far.
pub const FORMAT: u64 = 1;

const LONGEST_DURATION: Duration = Duration::from_secs(24 * 3600);

/// What is wrong on a line, and what to do about it.
#[derive(Debug)]
pub struct Problem {
    pub line: usize,
    pub message: String,
}

impl Problem {
    pub fn in_file(self, path: &Path) -> Error {
        Error::Invalid { path: path.to_owned(), line: self.line, message: self.message }
    }
}

pub struct Node {
    /// Its key, or that of the list that it is in.
    pub key: String,
    pub line: usize,
    pub span: Range<usize>,
    pub value: Value,
}

pub enum Value {
    Text(String),
    /// A number or a boolean.
    Plain(serde_json::Value),
    List(Vec<Node>),
    Table(Vec<Node>),
}

pub fn read(path: &Path) -> Result<String, Error> {
    let bytes = text::read_file(path, text::LARGEST_HANDWRITTEN)
        .map_err(|source| Error::Unreadable { path: path.to_owned(), source })?;
    Ok(text::decoded(&bytes))
}

/// The root table of a file whose `format` this version reads.
pub fn parse(source: &str) -> Result<Node, Problem> {
    let table = DeTable::parse(source).map_err(|error| syntax_problem(source, &error))?;
    let root = node(&line_ends(source), "", 0..0, &DeValue::Table(table.into_inner()))?;
    let Some(format) = root.get("format") else {
        return Err(root.problem(format!("`format` is missing. Begin the file with: format = {FORMAT}")));
    };
    match format.scalar()?.parse::<u64>() {
        Ok(FORMAT) => Ok(root),
        Ok(newer) if newer > FORMAT => {
            Err(format
                .problem(format!("this file has format {newer}, and this mantic reads {FORMAT}. Upgrade mantic.")))
        }
        _ => Err(format.problem(format!("there is no such format. Write: format = {FORMAT}"))),
    }
}

/// A TOML string on one line, whatever the text holds.
pub fn toml_text(text: &str) -> String {
    text::in_order(&TomlStringBuilder::new(text).as_basic().to_toml_value())
}

pub fn toml_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { key.to_owned() } else { toml_text(key) }
}

/// The near matches of an unknown name, or else all that are known.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    text::did_you_mean(name, known.iter().copied()).unwrap_or_else(|| match known.as_slice() {
        [] => "There are none.".to_owned(),
        _ => format!("There are: {}.", known.join(", ")),
    })
}

fn line_ends(source: &str) -> Vec<usize> {
    source.match_indices('\n').map(|(offset, _)| offset).collect()
}

fn line_at(line_ends: &[usize], offset: usize) -> usize {
    line_ends.partition_point(|&end| end < offset) + 1
}

/// The line itself is not quoted, since it may hold a secret.
fn syntax_problem(source: &str, error: &toml::de::Error) -> Problem {
    let line = line_at(&line_ends(source), error.span().map_or(0, |span| span.start));
    let written = source.lines().nth(line - 1).unwrap_or_default();
    let remedy = if written.contains(['“', '”', '‘', '’']) {
        "Use straight quotes."
    } else if written.contains('\u{A0}') {
        "Replace the no-break spaces on this line with plain ones."
    } else if error.message().contains("duplicate") {
        "Give a key once. A list of tables takes double brackets, as in [[step]]."
    } else if written.contains('\\') {
        "Put text with backslashes in single quotes."
    } else {
        "This is TOML: key = \"text in quotes\"."
    };
    Problem { line, message: format!("{}. {remedy}", error.message().trim_end().replace('\n', ": ")) }
}

fn node(line_ends: &[usize], key: &str, span: Range<usize>, value: &DeValue) -> Result<Node, Problem> {
    let line = line_at(line_ends, span.start);
    let number = |number: Option<serde_json::Number>| {
        let message = format!("`{key}` is not a number that JSON can hold. Put it in quotes.");
        number.map(|number| Value::Plain(number.into())).ok_or(Problem { line, message })
    };
    let value = match value {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Boolean(truth) => Value::Plain((*truth).into()),
        DeValue::Integer(it) => number(i64::from_str_radix(it.as_str(), it.radix()).ok().map(Into::into))?,
        DeValue::Float(it) => number(it.as_str().parse().ok().and_then(serde_json::Number::from_f64))?,
        DeValue::Array(items) => {
            let items = items.iter().map(|item| node(line_ends, key, item.span(), item.get_ref()));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries =
                entries.iter().map(|(key, value)| node(line_ends, key.get_ref(), value.span(), value.get_ref()));
            Value::Table(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node { key: key.to_owned(), line, span, value })
}

impl Node {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { line: self.line, message: message.into() }
    }

    fn must_be(&self, what: &str) -> Problem {
        self.problem(format!("`{}` must be {what}.", self.key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().ok()?.iter().find(|entry| entry.key == key)
    }

    /// The entry `key`, if there is one, as `read` makes it.
    pub fn optional<'n, T>(
        &'n self,
        key: &str,
        read: impl FnOnce(&'n Node) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key).map(read).transpose()
    }

    /// Each entry of the table `key`, which may be absent, as `read` makes it.
    pub fn named<T, C: FromIterator<(String, T)>>(
        &self,
        key: &str,
        mut read: impl FnMut(&Node) -> Result<T, Problem>,
    ) -> Result<C, Problem> {
        let entries = self.optional(key, Node::entries)?.unwrap_or_default();
        entries.iter().map(|entry| Ok((entry.key.clone(), read(entry)?))).collect()
    }

    pub fn entries(&self) -> Result<&[Node], Problem> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.must_be(&format!("a table, as in {}.name = \"value\"", self.key))),
        }
    }

    /// Refuses a key that is not `known`. One of the root's keys was probably meant to stand above the tables.
    pub fn allow_only(&self, known: &[&str], root_keys: &[&str]) -> Result<(), Problem> {
        let Some(unknown) = self.entries()?.iter().find(|entry| !known.contains(&entry.key.as_str())) else {
            return Ok(());
        };
        let key = unknown.key.as_str();
        let remedy = if root_keys.contains(&key) {
            "Move it above the first [table] of the file.".to_owned()
        } else {
            suggestion(key, known.iter().copied())
        };
        Err(unknown.problem(format!("`{key}` is not a key here. {remedy}")))
    }

    /// The items of a list. Anything else stands for a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str, Problem> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    /// Text, or a number or boolean as text.
    pub fn scalar(&self) -> Result<String, Problem> {
        match &self.value {
            Value::Plain(plain) => Ok(plain.to_string()),
            _ => self.text().map(str::to_owned),
        }
    }

    pub fn scalars<C: FromIterator<String>>(&self) -> Result<C, Problem> {
        self.items().iter().map(Node::scalar).collect()
    }

    pub fn boolean(&self) -> Result<bool, Problem> {
        self.scalar()?.to_lowercase().parse().map_err(|_| self.must_be("true or false"))
    }

    pub fn duration(&self) -> Result<Duration, Problem> {
        text::duration(&self.scalar()?)
            .filter(|&duration| duration <= LONGEST_DURATION)
            .ok_or_else(|| self.must_be("a time of at most a day, such as \"500ms\", \"5s\" or \"2m\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_be_in_hours_up_to_a_day() {
        let time = |written: &str| {
            parse(&format!("format = 1\ntime = '{written}'")).unwrap().get("time").unwrap().duration().ok()
        };
        assert_eq!(["1h", "0", "25h"].map(time), [Some(Duration::from_secs(3600)), Some(Duration::ZERO), None]);
    }
}
