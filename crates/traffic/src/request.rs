//! One recorded request with its reply. It holds secrets, and never leaves the process.

use crate::words::last_key;
use flows::fact::Answer;
use serde_json::Value;
use std::collections::BTreeMap;

/// So many items of a list in a request or a reply have their values compared.
pub const MOST_ITEMS: usize = 3;

pub struct Request {
    pub(crate) micros: i64,
    pub(crate) method: String,
    pub(crate) host: String,
    /// Decoded. A slash at the end gives an empty one.
    pub(crate) segments: Vec<String>,
    pub(crate) sent: BTreeMap<Slot, Value>,
    pub(crate) body: Body,
    /// By their names in lower case.
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) cookies: BTreeMap<String, String>,
    pub(crate) answer: Answer,
    /// What the reply gives beside its JSON.
    pub(crate) given: BTreeMap<Part, String>,
    pub(crate) is_asset: bool,
    /// Its place among the routes, once they are known.
    pub(crate) route: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Body {
    None,
    Json,
    Form,
    /// An upload, or JSON that has no fixed fields.
    Other,
}

/// A place for a value in a request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Path(usize),
    Query(String),
    Form(String),
    Json(String),
}

/// A place from which a bot can capture a value. The earlier ones are preferred.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// With a path that begins with `body`.
    Body(String),
    /// The last segment of that header.
    Location,
    Cookie(String),
    Header(String),
    /// A field of an HTML form.
    Page(String),
    Sent(Slot),
}

impl Request {
    pub(crate) fn is_success(&self) -> bool {
        self.answer.status < 400
    }

    pub(crate) fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD")
    }

    pub(crate) fn has_written(&self) -> bool {
        self.is_write() && self.is_success()
    }

    /// All texts and whole numbers that its reply gave.
    pub(crate) fn received(&self, most_items: usize) -> Vec<(Part, String)> {
        let body = self.answer.fields(most_items).into_iter().filter(|(path, _)| path.starts_with("body"));
        let body = body.filter_map(|(path, value)| Some((Part::Body(path), as_id(value)?)));
        body.chain(self.given.clone()).collect()
    }
}

/// The same for 7 and for "7".
pub fn as_id(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

impl Slot {
    /// A path has none.
    pub fn name(&self) -> &str {
        match self {
            Slot::Path(_) => "",
            Slot::Query(name) | Slot::Form(name) | Slot::Json(name) => name,
        }
    }

    pub fn key(&self) -> &str {
        last_key(self.name())
    }
}

impl Part {
    pub fn key(&self) -> &str {
        match self {
            Part::Body(path) if path == "body" => "id",
            Part::Body(name) | Part::Cookie(name) | Part::Header(name) | Part::Page(name) => last_key(name),
            Part::Location => "id",
            Part::Sent(slot) => slot.key(),
        }
    }

    pub fn is_in_list(&self) -> bool {
        matches!(self, Part::Body(path) | Part::Sent(Slot::Json(path)) if path.contains('['))
    }
}
