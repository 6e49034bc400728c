//! What a step of recorded traffic expects of its reply. Each fact is one of the step's actions, written so that a
//! person can read and edit it.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;

/// The fields that the requests of a flow have sent so far. Of each name, the latest.
pub type Sent = BTreeMap<String, Value>;

/// A path begins with `body` or is `location`. `[]` stands for each item of a list, and `.length` for their number.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Status(u16),
    /// `body.id is number`
    Is(String, &'static str),
    /// `body.total = 30`
    Equals(String, Value),
    /// `body.note echoes note`
    Echoes(String, String),
}

pub struct Answer {
    pub status: u16,
    /// An object with `body` and `location`, where the reply has them.
    parts: Value,
}

const TYPES: [&str; 6] = ["null", "boolean", "number", "text", "list", "object"];

pub fn type_of(value: &Value) -> &'static str {
    TYPES[match value {
        Value::Null => 0,
        Value::Bool(_) => 1,
        Value::Number(_) => 2,
        Value::String(_) => 3,
        Value::Array(_) => 4,
        Value::Object(_) => 5,
    }]
}

/// A form and a query send their numbers as text, and 30.0 is 30.
pub fn is_echo(got: &Value, sent: &Value) -> bool {
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    got == sent || ((got.is_number() || sent.is_number()) && number(got) == number(sent))
}

/// Each value in `json` that a path can name, with that path: lists and objects too, but only the first items of a list.
pub fn fields<'j>(json: &'j Value, path: &str, most_items: usize) -> Vec<(String, &'j Value)> {
    let mut found = vec![(path.to_owned(), json)];
    match json {
        Value::Array(items) => {
            let items = items.iter().take(most_items).enumerate();
            found.extend(items.flat_map(|(index, item)| fields(item, &format!("{path}[{index}]"), most_items)));
        }
        Value::Object(entries) => {
            let dot = if path.is_empty() { "" } else { "." };
            let entries = entries.iter().filter(|(key, _)| is_key(key));
            found.extend(entries.flat_map(|(key, value)| fields(value, &format!("{path}{dot}{key}"), most_items)));
        }
        _ => {}
    }
    found
}

pub fn is_key(key: &str) -> bool {
    (1..=64).contains(&key.len()) && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-$@:".contains(c))
}

impl Answer {
    pub fn new(status: u16, body: Option<Value>, location: Option<&str>) -> Answer {
        let location = location.filter(|_| (300..400).contains(&status)).map(|it| ("location", route_of(it).into()));
        Answer { status, parts: body.map(|body| ("body", body)).into_iter().chain(location).collect() }
    }

    pub fn fields(&self, most_items: usize) -> Vec<(String, &Value)> {
        fields(&self.parts, "", most_items).split_off(1)
    }

    pub fn value(&self, path: &str) -> Option<Value> {
        let first = |path| self.select(path).into_iter().next().flatten();
        let length = || Some(first(path.strip_suffix(".length")?)?.as_array()?.len().into());
        first(path).cloned().or_else(length)
    }

    /// One for each item of the lists on the way, and `None` where the path leads nowhere.
    fn select(&self, path: &str) -> Vec<Option<&Value>> {
        let mut found = vec![Some(&self.parts)];
        for part in path.split(['.', '[']) {
            found = match (part.strip_suffix(']'), found.into_iter()) {
                (Some(""), lists) => lists.flat_map(items).collect(),
                (Some(index), lists) => lists.map(|list| list?.get(index.parse::<usize>().ok()?)).collect(),
                (None, objects) => objects.map(|object| object?.get(part)).collect(),
            };
        }
        found
    }
}

fn items(list: Option<&Value>) -> Vec<Option<&Value>> {
    list.and_then(Value::as_array).map_or(vec![None], |items| items.iter().map(Some).collect())
}

/// The path of a `Location`, without its query and whatever may be an id.
fn route_of(location: &str) -> String {
    let url = location.split(['?', '#']).next().unwrap_or_default();
    let path = url.split_once("://").map_or(url, |(_, rest)| rest.find('/').map_or("/", |start| &rest[start..]));
    let is_word = |segment: &str| segment.chars().all(|c| c.is_ascii_lowercase() || "-_.".contains(c));
    path.split('/').map(|segment| if is_word(segment) { segment } else { "*" }).collect::<Vec<_>>().join("/")
}

impl Fact {
    pub fn parse(action: &str) -> Option<Fact> {
        let (subject, rest) = action.split_once(' ')?;
        if subject == "status" {
            return rest.parse().ok().map(Fact::Status);
        }
        let path =
            subject.split(['.', '[']).next().filter(|it| ["body", "location"].contains(it)).map(|_| subject.into())?;
        match rest.split_once(' ')? {
            ("is", name) => Some(Fact::Is(path, TYPES.into_iter().find(|&it| it == name)?)),
            ("=", json) => Some(Fact::Equals(path, serde_json::from_str(json).ok()?)),
            ("echoes", field) => Some(Fact::Echoes(path, field.to_owned())),
            _ => None,
        }
    }

    pub fn holds(&self, answer: &Answer, sent: &Sent) -> bool {
        match self {
            Fact::Status(status) => answer.status == *status,
            Fact::Is(path, name) => answer.select(path).iter().all(|value| value.map(type_of) == Some(name)),
            Fact::Equals(path, value) => {
                answer.value(path).is_some_and(|got| type_of(&got) == type_of(value) && is_echo(&got, value))
            }
            Fact::Echoes(path, field) => answer.value(path).zip(sent.get(field)).is_some_and(|(a, b)| is_echo(&a, b)),
        }
    }

    /// What the answer has in its place, where that can be said in words that are the same for each run.
    pub fn instead(&self, answer: &Answer) -> Option<Fact> {
        match self {
            Fact::Status(_) => Some(Fact::Status(answer.status)),
            Fact::Is(path, name) => {
                let other = answer.select(path).into_iter().flatten().map(type_of).find(|it| it != name);
                Some(Fact::Is(path.clone(), other?))
            }
            Fact::Equals(path, _) => Some(Fact::Equals(path.clone(), answer.value(path)?)),
            Fact::Echoes(..) => None,
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fact::Status(status) => write!(f, "status {status}"),
            Fact::Is(path, name) => write!(f, "{path} is {name}"),
            Fact::Equals(path, value) => write!(f, "{path} = {value}"),
            Fact::Echoes(path, field) => write!(f, "{path} echoes {field}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_fact_holds_or_says_what_is_there_instead() {
        let body = json!({"total": 30.0, "none": [], "items": [{"id": 1, "qty": 2}, {"id": "b"}]});
        let answer = Answer::new(302, Some(body), Some("https://shop.test/orders/17?new=1"));
        let sent = Sent::from([("qty".to_owned(), json!("2"))]);
        for (written, told) in [
            ("status 302", "holds"),
            ("status 200", "status 302"),
            ("location = \"/orders/*\"", "holds"),
            ("body.total = 30", "holds"),
            ("body.total = \"30\"", "body.total = 30.0"),
            ("body.items.length = 1", "body.items.length = 2"),
            ("body.none[].id is number", "holds"),
            ("body.items[].id is number", "body.items[].id is text"),
            ("body.items[].qty is number", "missing"),
            ("body.gone[].id is number", "missing"),
            ("body.items[0].qty echoes qty", "holds"),
            ("body.items[0].id echoes qty", "missing"),
            ("body.gone echoes unsent", "missing"),
        ] {
            let fact = Fact::parse(written).unwrap();
            assert_eq!(fact.to_string(), written);
            let instead = || fact.instead(&answer).map_or("missing".to_owned(), |it| it.to_string());
            assert_eq!(if fact.holds(&answer, &sent) { "holds".to_owned() } else { instead() }, told, "{written}");
        }
    }
}
