//! Reads an HTTP Archive, as browsers and proxies save one.

use crate::request::{Body, MOST_ITEMS, Part, Request, Slot};
use crate::words::is_secret;
use base64::prelude::{BASE64_STANDARD, Engine};
use flows::fact::{self, Answer};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// All its requests are held in memory, at about its own size.
pub const LARGEST_HAR_MB: u64 = 512;

#[derive(Deserialize)]
struct File {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Read>,
}

/// Each entry is boiled down as it is read, so that pictures and scripts are not kept.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct Read(Result<Request, &'static str>);

/// By the beginning of a text.
pub fn is_har(head: &[u8]) -> bool {
    let start: Vec<u8> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(4096).collect();
    let has = |key: &str| start.windows(key.len()).any(|it| it == key.as_bytes());
    start.starts_with(b"{\"log\":{") && (has("\"entries\":[") || has("\"creator\":{"))
}

/// For each entry, its request or what is wrong with it. No message quotes the recording.
pub fn read_har(bytes: &[u8]) -> Result<Vec<Result<Request, &'static str>>, String> {
    let file: File = serde_json::from_str(&whole_characters(&String::from_utf8_lossy(bytes))).map_err(|error| {
        let what = if error.is_eof() { "cut short" } else { "damaged" };
        format!("it is a HAR that is {what} at line {}, column {}. Save it again.", error.line(), error.column())
    })?;
    Ok(file.log.entries.into_iter().map(|entry| entry.0).collect())
}

/// Browsers write half of a surrogate pair where they have cut a body short, and serde refuses that.
fn whole_characters(json: &str) -> std::borrow::Cow<'_, str> {
    let half = |at: usize| json.get(at..at + 6).and_then(|it| u16::from_str_radix(it.strip_prefix("\\u")?, 16).ok());
    let is_escape = |at: usize| json[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0;
    let mut mended = std::borrow::Cow::Borrowed(json);
    for (at, _) in json.match_indices("\\u") {
        let is_lone = match half(at) {
            Some(0xD800..0xDC00) => !matches!(half(at + 6), Some(0xDC00..0xE000)),
            Some(0xDC00..0xE000) => !matches!(at.checked_sub(6).and_then(half), Some(0xD800..0xDC00)),
            _ => false,
        };
        if is_lone && is_escape(at) {
            mended.to_mut().replace_range(at..at + 6, "\\uFFFD");
        }
    }
    mended
}

impl From<Value> for Read {
    fn from(entry: Value) -> Read {
        Read(request(&entry))
    }
}

fn request(entry: &Value) -> Result<Request, &'static str> {
    let (request, response) = (&entry["request"], &entry["response"]);
    let time = text(&entry["startedDateTime"]).parse::<jiff::Timestamp>();
    let time = time.map_err(|_| "its `startedDateTime` is not a time with a zone")?;
    let url = request["url"].as_str().ok_or("its request has no `url`")?;
    let method = request["method"].as_str().ok_or("its request has no `method`")?;
    let url = url.split('#').next().unwrap_or_default().split_once("://").map_or("", |(_, rest)| rest);
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let (host, path) = url.split_once('/').unwrap_or((url, ""));

    let lower = |(name, value): (&str, &str)| (name.to_lowercase(), value.to_owned());
    let headers: Vec<(String, String)> = pairs(&request["headers"]).map(lower).collect();
    let cookies =
        headers.iter().filter(|(name, _)| name == "cookie").flat_map(|(_, it)| it.split(';')).filter_map(cookie);
    let cookies = pairs(&request["cookies"]).chain(cookies).map(|(name, value)| (name.into(), value.into())).collect();
    let (body, mut sent) = body(&request["postData"]);
    let is_repeated = add_fields(&mut sent, form_fields(query), Slot::Query);

    let content = &response["content"];
    let media_type = text(&content["mimeType"]).to_lowercase();
    let is_asset =
        ["image/", "font/", "audio/", "video/", "text/css", "javascript"].iter().any(|it| media_type.contains(it));
    let page = if is_asset { String::new() } else { content_text(content) };
    let location = pairs(&response["headers"]).find(|(name, _)| name.eq_ignore_ascii_case("location")).map(|it| it.1);
    let status = response["status"].as_u64().and_then(|status| status.try_into().ok()).unwrap_or(0);
    Ok(Request {
        micros: time.as_microsecond(),
        method: method.to_uppercase(),
        host: host.rsplit('@').next().unwrap_or_default().to_lowercase(),
        segments: path.split('/').map(decoded).collect(),
        sent,
        body: if is_repeated { Body::Other } else { body },
        cookies,
        headers: headers.into_iter().collect(),
        answer: Answer::new(status, serde_json::from_str(page.trim_start_matches('\u{FEFF}')).ok(), location),
        given: given(response, location, if media_type.contains("html") { &page } else { "" }),
        is_asset,
        route: 0,
    })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn pairs(list: &Value) -> impl Iterator<Item = (&str, &str)> {
    list.as_array().into_iter().flatten().map(|pair| (text(&pair["name"]), text(&pair["value"])))
}

fn cookie(pair: &str) -> Option<(&str, &str)> {
    pair.trim().split_once('=')
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn form_fields(form: &str) -> Vec<(String, String)> {
    let fields =
        form.split('&').filter(|field| !field.is_empty()).map(|field| field.split_once('=').unwrap_or((field, "")));
    fields.map(|(name, value)| (decoded(&name.replace('+', " ")), decoded(&value.replace('+', " ")))).collect()
}

/// Says whether a name comes twice, which a template cannot write.
fn add_fields(sent: &mut BTreeMap<Slot, Value>, fields: Vec<(String, String)>, slot: fn(String) -> Slot) -> bool {
    let mut is_repeated = false;
    for (name, text) in fields {
        let number =
            text.parse::<serde_json::Number>().ok().filter(|number| text.len() < 10 && number.to_string() == text);
        is_repeated |= sent.insert(slot(name), number.map_or(Value::String(text), Value::Number)).is_some();
    }
    is_repeated
}

fn body(post: &Value) -> (Body, BTreeMap<Slot, Value>) {
    let (media_type, content, mut sent) = (text(&post["mimeType"]).to_lowercase(), content_text(post), BTreeMap::new());
    let body = match serde_json::from_str::<Value>(&content) {
        Ok(json) if (json.is_object() || json.is_array()) && is_fixed(&json) => {
            let is_leaf = |value: &Value| fact::fields(value, "", 1).len() == 1;
            let leaves = fact::fields(&json, "", MOST_ITEMS).into_iter().skip(1).filter(|(_, value)| is_leaf(value));
            sent.extend(leaves.map(|(path, value)| (Slot::Json(path), value.clone())));
            Body::Json
        }
        _ if media_type.contains("x-www-form-urlencoded") => {
            let listed = || pairs(&post["params"]).map(|(name, value)| (decoded(name), decoded(value))).collect();
            let fields = if content.is_empty() { listed() } else { form_fields(&content) };
            if add_fields(&mut sent, fields, Slot::Form) { Body::Other } else { Body::Form }
        }
        _ if content.is_empty() && !media_type.contains("multipart") => Body::None,
        _ => Body::Other,
    };
    (body, sent)
}

fn is_fixed(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.len() <= MOST_ITEMS && items.iter().all(is_fixed),
        Value::Object(fields) => fields.iter().all(|(key, value)| fact::is_key(key) && is_fixed(value)),
        _ => true,
    }
}

fn content_text(content: &Value) -> String {
    match (text(&content["encoding"]), text(&content["text"])) {
        ("base64", packed) => String::from_utf8_lossy(&BASE64_STANDARD.decode(packed).unwrap_or_default()).into_owned(),
        (_, text) => text.to_owned(),
    }
}

fn given(response: &Value, location: Option<&str>, page: &str) -> BTreeMap<Part, String> {
    let mut given: BTreeMap<Part, &str> =
        pairs(&response["cookies"]).map(|(name, it)| (Part::Cookie(name.into()), it)).collect();
    for (name, value) in pairs(&response["headers"]).map(|(name, value)| (name.to_lowercase(), value)) {
        if name == "set-cookie" {
            // Firefox joins them with line breaks.
            let cookies = value.lines().filter_map(|line| cookie(line.split(';').next()?));
            given.extend(cookies.map(|(name, value)| (Part::Cookie(name.into()), value)));
        } else if is_secret(&name) {
            given.insert(Part::Header(name), value);
        }
    }
    let last_segment = location.and_then(|url| url.split(['?', '#']).next()?.trim_end_matches('/').rsplit('/').next());
    let given = given.into_iter().map(|(part, value)| (part, value.to_owned()));
    let fields = flows::page_fields(page).into_iter().filter(|(name, _)| is_secret(name));
    let fields = fields.map(|(name, value)| (Part::Page(name), value));
    given.chain(last_segment.map(|it| (Part::Location, decoded(it)))).chain(fields).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HAR: &str = r#"{"log": {"entries": [{"startedDateTime": "2024-03-01T10:00:00.5+01:00",
        "request": {"method": "post", "url": "https://me:pw@Shop.test/a%20b/?page=2&q=x+y#top", "cookies": [],
            "headers": [{"name": "Cookie", "value": "a=1; b=2"}], "postData": {"text": "{\"items\": [{\"n\": 1}], \"t\": []}"}},
        "response": {"status": 201, "headers": [{"name": "set-cookie", "value": "c=3; Path=/\nd=4"}], "comment": "\ud83d \\ud83d",
            "content": {"encoding": "base64", "text": "eyJpZCI6IDd9"}}}, {"request": 7}]}}"#;

    #[test]
    fn an_entry_gives_its_fields_and_a_bad_one_costs_only_itself() {
        assert!(is_har(HAR.as_bytes()) && !is_har(br#"{"log": {"level": "info"}}"#));
        let [Ok(request), Err(_)] = &read_har(HAR.as_bytes()).unwrap()[..] else { panic!() };
        assert_eq!(
            (&*request.method, &*request.host, request.segments.join("|")),
            ("POST", "shop.test", "a b|".into())
        );
        let sent: Vec<String> = request.sent.iter().map(|(slot, value)| format!("{}={value}", slot.name())).collect();
        assert_eq!(sent, ["page=2", "q=\"x y\"", "items[0].n=1", "t=[]"]);
        assert_eq!(Vec::from_iter(request.received(1).into_iter().map(|it| it.1)), ["7", "3", "4"]);
        assert_eq!(request.cookies.len(), 2);
    }

    #[test]
    fn a_damaged_recording_is_learned_from_or_refused() {
        fuzz::each_variation(&[HAR], |har| {
            let Ok(entries) = read_har(har.as_bytes()) else { return };
            let twice = entries.into_iter().chain(read_har(har.as_bytes()).unwrap()).flatten().collect::<Vec<_>>();
            let count = twice.len() as u64;
            let learned = crate::learn(twice, &Default::default(), &[]);
            assert_eq!(learned.cases.len() as u64 + learned.left_out.total(), count);
        });
    }
}
