//! What expressions can call, beside Jinja's own filters and tests.

use super::as_text;
use super::made_up::{KINDS, made_up};
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::{Kwargs, Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use ring::rand::SystemRandom;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

pub const FUNCTIONS: [&str; 9] = ["base64", "dict", "edit", "hmac", "now", "pick", "range", "unique", "uuid"];

/// What an expression knows of a reply.
pub const REPLY_NAMES: [&str; 5] = ["status", "body", "text", "headers", "cookies"];

/// Names that a template may also give a meaning of its own, which then wins.
pub const LATER_NAMES: [&str; 4] = ["cast", "form_field", "made_up", "sent"];

pub static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // An error reply lacks the fields of a good one, and a condition on them is then false.
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.add_function("base64", |value: Value| Ok(BASE64_STANDARD.encode(required(&value)?)));
    environment.add_function("edit", edit);
    environment.add_function("hmac", hmac);
    environment.add_function("form_field", form_field);
    environment.add_function("made_up", |kind: &str| {
        made_up(kind).ok_or_else(|| invalid(format!("made_up knows these kinds: {KINDS}")))
    });
    environment.add_function("now", || UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    environment.add_function("pick", pick);
    environment.add_function("unique", unique);
    environment.add_function("uuid", uuid);
    environment.add_filter("join", join);
    environment.add_filter("unquote", |text: &str| {
        percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
    });
    environment
});

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}

fn required(value: &Value) -> Result<String, Error> {
    as_text(value).ok_or_else(|| invalid("an argument has no value"))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn random() -> [u8; 16] {
    ring::rand::generate(&SystemRandom::new()).expect("the system has random numbers").expose()
}

pub fn unique() -> String {
    hex(&random()[..8])
}

pub fn uuid() -> String {
    let mut bytes = random();
    bytes[6] = bytes[6] & 0x0F | 0x40;
    bytes[8] = bytes[8] & 0x3F | 0x80;
    [&bytes[..4], &bytes[4..6], &bytes[6..8], &bytes[8..10], &bytes[10..]].map(hex).join("-")
}

fn hmac(hash: &str, key: Value, message: Value, encoding: Option<&str>) -> Result<String, Error> {
    let algorithm = match hash {
        "sha1" => ring::hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
        "sha256" => ring::hmac::HMAC_SHA256,
        "sha512" => ring::hmac::HMAC_SHA512,
        _ => return Err(invalid("the first argument of hmac must be 'sha1', 'sha256' or 'sha512'")),
    };
    let key = ring::hmac::Key::new(algorithm, required(&key)?.as_bytes());
    let tag = ring::hmac::sign(&key, required(&message)?.as_bytes());
    match encoding.unwrap_or("hex") {
        "hex" => Ok(hex(tag.as_ref())),
        "base64" => Ok(BASE64_STANDARD.encode(tag)),
        _ => Err(invalid("the fourth argument of hmac must be 'hex' or 'base64'")),
    }
}

/// The first item whose fields have these values. They are compared as text, since all of a log's values are text.
fn pick(list: Value, fields: Kwargs) -> Result<Value, Error> {
    let wanted = fields.args().map(|field| Ok((field, required(&fields.get::<Value>(field)?)?)));
    let wanted: Vec<(&str, String)> = wanted.collect::<Result<_, Error>>()?;
    let has = |item: &Value, field: &str, text: &String| {
        item.get_attr(field).is_ok_and(|it| as_text(&it).as_ref() == Some(text))
    };
    let mut items = list.try_iter().into_iter().flatten();
    Ok(items.find(|item| wanted.iter().all(|(field, text)| has(item, field, text))).unwrap_or(Value::UNDEFINED))
}

fn form_field(page: &str, name: &str) -> Value {
    flows::page_fields(page).into_iter().find(|(it, _)| it == name).map_or(Value::UNDEFINED, |(_, value)| value.into())
}

/// `edit(json, key, ..., value)`: a copy with the value at that path.
fn edit(json: Value, Rest(arguments): Rest<Value>) -> Result<Value, Error> {
    match arguments.split_last() {
        Some((value, path)) if !path.is_empty() && !json.is_undefined() => replaced(&json, path, value),
        _ => Err(invalid("edit takes JSON, one or more keys, and the new value")),
    }
}

fn replaced(json: &Value, path: &[Value], value: &Value) -> Result<Value, Error> {
    let Some((key, rest)) = path.split_first() else { return Ok(value.clone()) };
    if json.kind() == ValueKind::Seq {
        let mut items: Vec<Value> = json.try_iter()?.collect();
        let item = key.as_usize().and_then(|index| items.get_mut(index));
        let item = item.ok_or_else(|| invalid("edit found a list that lacks that index"))?;
        *item = replaced(item, rest, value)?;
        return Ok(items.into());
    }
    let mut fields = BTreeMap::new();
    if json.kind() == ValueKind::Map {
        for field in json.try_iter()? {
            fields.insert(required(&field)?, json.get_item(&field)?);
        }
    }
    let field = fields.entry(required(key)?).or_insert(Value::UNDEFINED);
    *field = replaced(field, rest, value)?;
    Ok(fields.into())
}

/// Jinja's own would take a text apart, when someone writes `tags = "spam"` for a set of one.
fn join(items: Value, separator: Option<&str>) -> Result<String, Error> {
    if !matches!(items.kind(), ValueKind::Seq | ValueKind::Iterable) {
        return required(&items);
    }
    let texts: Vec<String> = items.try_iter()?.map(|item| required(&item)).collect::<Result<_, _>>()?;
    Ok(texts.join(separator.unwrap_or_default()))
}
