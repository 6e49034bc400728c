//! What a service did for a request, as its OpenTelemetry spans tell: the rows it wrote, the messages it sent and
//! the services it called. Queries that only read are left out, since a cache may spare them.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Every action that comes from a span begins with this.
pub const DOES: &str = "does ";

pub const SERVER: u64 = 2;
const CLIENT: u64 = 3;
const PRODUCER: u64 = 4;
const KINDS: [&str; 6] = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"];
const WRITES: &str = "insert update delete merge replace upsert truncate call set setex del hset hdel incr incrby decr \
                      decrby lpush rpush sadd srem zadd zrem xadd publish findandmodify putitem updateitem deleteitem";
/// No other attribute is kept.
const ATTRIBUTES: [&str; 8] = ["db.", "http.", "url.", "rpc.", "messaging.", "user", "enduser.", "client."];

#[derive(Clone, Debug, Default)]
pub struct Span {
    /// In lower-case hexadecimal, as the other ids are.
    pub trace: String,
    pub id: String,
    pub parent: String,
    pub kind: u64,
    pub start_nanos: u64,
    pub attributes: BTreeMap<String, String>,
}

/// Reads the spans of one batch in OTLP's JSON.
pub fn spans(batch: &Value) -> Vec<Span> {
    fn items<'j>(of: &'j Value, keys: &'static [&str]) -> impl Iterator<Item = &'j Value> {
        keys.iter().filter_map(|key| of[key].as_array()).flatten()
    }
    let scopes = items(batch, &["resourceSpans", "batches"])
        .flat_map(|it| items(it, &["scopeSpans", "instrumentationLibrarySpans"]));
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let span = |json: &Value| {
        let id = |key: &str| json[key].as_str().unwrap_or_default().to_lowercase();
        let named = || KINDS.iter().position(|kind| json["kind"].as_str().is_some_and(|it| it.ends_with(kind)));
        let mut span = Span {
            trace: id("traceId"),
            id: id("spanId"),
            parent: id("parentSpanId"),
            kind: json["kind"].as_u64().or_else(|| Some(named()? as u64)).unwrap_or_default(),
            start_nanos: text(&json["startTimeUnixNano"]).parse().unwrap_or_default(),
            attributes: BTreeMap::new(),
        };
        for pair in items(json, &["attributes"]) {
            let value = pair["value"].as_object().and_then(|typed| typed.values().next());
            value.into_iter().for_each(|value| span.set(&text(&pair["key"]), text(value)));
        }
        span
    };
    scopes.flat_map(|scope| items(scope, &["spans"])).map(span).collect()
}

/// Those of the spans below the one with the id `root`. `is_noise` knows the operations that come and go.
pub fn actions(spans: &[Span], root: &str, is_noise: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let mut children: BTreeMap<&str, Vec<&Span>> = BTreeMap::new();
    spans.iter().for_each(|span| children.entry(&span.parent).or_default().push(span));
    let (mut counts, mut open, mut seen) = (BTreeMap::<String, u64>::new(), vec![root], BTreeSet::new());
    while let Some(parent) = open.pop() {
        // An exporter that had no answer sends its batch again.
        for span in children.remove(parent).unwrap_or_default().into_iter().filter(|span| seen.insert(&span.id)) {
            match span.operation() {
                // What lies below is the driver's span for the same query, or another service's own affair.
                Some(operation) => *counts.entry(operation).or_default() += 1,
                None => open.push(&span.id),
            }
        }
    }
    counts
        .into_iter()
        .filter(|(operation, _)| !is_noise(operation))
        .map(|(operation, times)| crate::repeated(&format!("{DOES}{operation}"), times))
        .collect()
}

impl Span {
    pub fn set(&mut self, key: &str, value: String) {
        if ATTRIBUTES.iter().any(|start| key.starts_with(start)) || ["session.id", "net.peer.ip"].contains(&key) {
            self.attributes.insert(key.to_owned(), value);
        }
    }

    /// The first that it has. The conventions have renamed most of them.
    pub fn get(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|&key| self.attributes.get(key)).map(String::as_str)
    }

    pub fn method(&self) -> Option<&str> {
        self.get(&["http.request.method", "http.method"])
    }

    /// The request's path, without its query.
    pub fn path(&self) -> Option<&str> {
        let url = self.get(&["url.path", "http.target", "url.full", "http.url"])?.split(['?', '#']).next()?;
        Some(url.split_once("://").map_or(url, |(_, rest)| rest.find('/').map_or("/", |start| &rest[start..])))
    }

    /// In words that hold no value of the request, and no address, which differs on a test instance.
    fn operation(&self) -> Option<String> {
        if self.get(&["db.system.name", "db.system"]).is_some() {
            self.write()
        } else if self.kind == PRODUCER {
            let destination =
                self.get(&["messaging.destination.template", "messaging.destination.name", "messaging.destination"]);
            Some(format!("send {}", without_ids(destination.unwrap_or("a message"))))
        } else if self.kind != CLIENT {
            None
        } else if let Some(method) = self.get(&["rpc.method"]) {
            Some(format!(
                "call {}",
                without_ids(
                    &[self.get(&["rpc.service"]), Some(method)].into_iter().flatten().collect::<Vec<_>>().join("/")
                )
            ))
        } else {
            let method = self.method().filter(|method| ["POST", "PUT", "PATCH", "DELETE"].contains(method))?;
            Some(format!("{method} {}", without_ids(self.get(&["url.template"]).or(self.path()).unwrap_or("/"))))
        }
    }

    fn write(&self) -> Option<String> {
        let words = sql_words(self.get(&["db.query.text", "db.statement"]).unwrap_or_default());
        let is = |word: &str, among: &str| among.split_whitespace().any(|it| word.eq_ignore_ascii_case(it));
        let writes = |three: &[&str]| {
            (is(three[0], "insert delete") && is(three[1], "into from"))
                || (is(three[0], "update") && !is(three[1], "set") && is(three[2], "set as"))
        };
        let is_compound = words.first().is_some_and(|first| is(first, "with"));
        let start = if is_compound { words.windows(3).position(writes)? } else { 0 };
        // Some libraries put the name of the database after the operation.
        let stated = self.get(&["db.operation.name", "db.operation"]).and_then(|it| it.split(' ').next());
        let operation = stated.filter(|_| !is_compound).or(words.get(start).copied())?;
        let is_sql = is(operation, "insert update delete merge replace upsert truncate call");
        let named =
            words.iter().skip(start + 1).copied().find(|word| !is(word, "into from or ignore replace only table"));
        let table =
            self.get(&["db.collection.name", "db.sql.table", "db.mongodb.collection"]).or(named.filter(|_| is_sql));
        // The schema differs on a test instance.
        let table = table
            .and_then(|it| it.rsplit('.').next())
            .map(|it| format!(" {}", without_ids(it.trim_matches(['"', '`', '[', ']']))));
        let is_setting = is(operation, "set") && self.get(&["db.system.name", "db.system"]) != Some("redis");
        (is(operation, WRITES) && !is_setting).then(|| operation.to_uppercase() + &table.unwrap_or_default())
    }
}

/// The words of an SQL statement, outside its comments and its quoted values.
fn sql_words(mut rest: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.\"`[]".contains(c);
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("--", "\n"), ("/*", "*/"), ("'", "'")]
            .into_iter()
            .find_map(|(open, close)| Some(rest.strip_prefix(open)?.split_once(close).map_or("", |(_, after)| after)));
        let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        words.extend((length > 0).then(|| &rest[..length]));
        rest = skipped.unwrap_or(&rest[length.max(first.len_utf8())..]);
    }
    words
}

fn without_ids(name: &str) -> String {
    let is_name =
        |part: &str| part.len() <= 40 && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-.{} ".contains(c));
    let is_id =
        |part: &str| part.matches(char::is_numeric).count() > usize::from(part.starts_with(char::is_alphabetic));
    name.split('/').map(|part| if is_name(part) && !is_id(part) { part } else { "*" }).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn writes_messages_and_calls_are_actions_and_hold_no_value() {
        let span = |id: &str, parent: &str, kind: u64, attributes: &[(&str, &str)]| {
            let attributes: Value =
                attributes.iter().map(|(key, it)| json!({"key": key, "value": {"stringValue": it}})).collect();
            json!({"spanId": id, "parentSpanId": parent, "kind": kind, "attributes": attributes})
        };
        let sql = |id, parent, text| span(id, parent, 3, &[("db.system", "postgresql"), ("db.statement", text)]);
        let all = [
            span("a", "root", 1, &[]),
            sql("b", "a", "INSERT INTO shop.\"charges\"(who) VALUES ('ann')"),
            sql("b", "a", "INSERT INTO charges VALUES ('sent again')"),
            sql("c", "root", "/* pay */ insert into charges values (1)"),
            sql("d", "c", "INSERT INTO charges"),
            sql(
                "e",
                "root",
                "WITH x AS (SELECT 'a' FOR UPDATE) -- don't delete from it\n UPDATE orders SET paid = true",
            ),
            sql("f", "root", "SELECT * FROM orders FOR UPDATE"),
            sql("g", "root", "SET search_path = shop"),
            sql("h", "root", "UPDATE sessions SET seen = now()"),
            sql("i", "elsewhere", "DELETE FROM orders"),
            span(
                "j",
                "root",
                3,
                &[("http.method", "POST"), ("http.url", "https://bank.test/v1/cards/4711/ann@x.org?k=1")],
            ),
            span(
                "m",
                "root",
                3,
                &[("db.system", "postgresql"), ("db.operation", "DELETE shop"), ("db.statement", "DELETE FROM carts;")],
            ),
            span("k", "root", 4, &[("messaging.destination.name", "order.paid")]),
            span("l", "root", 3, &[("db.system", "redis"), ("db.statement", "SET cart:ann 1")]),
        ];
        let spans = spans(&json!({"resourceSpans": [{"scopeSpans": [{"spans": all}]}]}));
        assert_eq!(
            Vec::from_iter(actions(&spans, "root", |operation| operation == "UPDATE sessions")),
            [
                "does DELETE carts",
                "does INSERT charges 2 times",
                "does POST /v1/cards/*/*",
                "does SET",
                "does UPDATE orders",
                "does send order.paid"
            ]
        );
    }
}
