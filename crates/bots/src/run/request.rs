//! Fills in a request, so that each value stays text in its URL, its headers and its body.

use super::Stop;
use super::address::Addresses;
use super::exchange::recorded;
use super::memory::Memory;
use super::secrets::mask_query;
use crate::language::{Part, Pattern, is_absent, unique};
use crate::template::{Body, Content, Named, Request, Upload};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use web::ureq::http::header::CONTENT_TYPE;
use web::ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const BYTES: &str = "application/octet-stream";
const FORM: &str = "application/x-www-form-urlencoded";

pub struct Outgoing {
    pub method: Method,
    pub url: Uri,
    pub headers: HeaderMap,
    pub body: Option<Vec<u8>>,
    /// The body, as it is recorded.
    pub sent: String,
    /// The fields of its query, and of its form or JSON.
    pub fields: serde_json::Value,
}

pub fn url_escaped(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// For the inside of a JSON string.
pub fn json_escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// Unlike text that is shown, it keeps the marks that give right-to-left text its direction.
fn xml_escaped(text: &str) -> String {
    let escaped = |c: char| match c.to_string() {
        mark if text::in_order(&mark) != mark => format!("&#x{:X};", u32::from(c)),
        other => text::markup(&other),
    };
    text.replace("\r\n", "\n").chars().map(escaped).collect()
}

/// The request's own headers win over those `inherited` from the template and the actor.
pub fn prepare(request: &Request, inherited: HeaderMap, memory: &mut Memory, to: &Addresses) -> Result<Outgoing, Stop> {
    let query = memory.fields(&request.query)?;
    let url = url(&request.url, &query, memory, to)?;
    let mut headers = inherited;
    headers.extend(fill_headers(&request.headers, memory, text::is_secret_name)?);
    let mut outgoing = Outgoing {
        method: request.method.clone(),
        url,
        headers,
        body: None,
        sent: String::new(),
        fields: query.into_iter().collect(),
    };
    if let Some(body) = &request.body {
        outgoing.attach(body, memory)?;
    }
    Ok(outgoing)
}

fn encoded(fields: &Named<String>) -> String {
    fields.iter().map(|(name, value)| [url_escaped(name), url_escaped(value)].join("=")).collect::<Vec<_>>().join("&")
}

fn url(pattern: &Pattern, query: &Named<String>, memory: &mut Memory, addresses: &Addresses) -> Result<Uri, Stop> {
    let mut url = memory.fill(pattern, |url, value| {
        // No escape keeps a server from reading these as another path: /users/{{ id }} would mean all users.
        if url.ends_with('/') && !url.contains('?') && ["", ".", ".."].contains(&value) {
            return Err("is empty or dots, which cannot be a segment of a path");
        }
        url.push_str(&url_escaped(value));
        Ok(())
    })?;
    if !query.is_empty() {
        url = format!("{url}{}{}", if url.contains('?') { '&' } else { '?' }, encoded(query));
    }
    match pattern.parts.first() {
        Some(Part::Literal(start)) if start.starts_with('/') => addresses.below_service(&url),
        _ => addresses.link(&url),
    }
}

/// The values of the headers that are `secret` by their name become secrets.
pub fn fill_headers(
    headers: &Named<Pattern>,
    memory: &mut Memory,
    secret: fn(&str) -> bool,
) -> Result<HeaderMap, Stop> {
    let mut filled = HeaderMap::new();
    for (name, pattern) in headers {
        let mut values = Vec::new();
        let whole = memory.fill(pattern, |header, value| {
            header.push_str(value);
            values.push(value.to_owned());
            Ok(())
        })?;
        if secret(name) {
            values.iter().chain([&whole]).for_each(|value| memory.secrets.add(value));
        }
        let name = HeaderName::try_from(name).expect("it was checked when the template was read");
        filled.insert(name, header_value(&whole, pattern)?);
    }
    Ok(filled)
}

fn header_value(text: &str, pattern: &Pattern) -> Result<HeaderValue, Stop> {
    HeaderValue::from_bytes(text.as_bytes()).map_err(|_| {
        Stop::at_line(pattern.line, "a header cannot hold a line break or a control character. Try base64() or trim.")
    })
}

impl Outgoing {
    fn note(&mut self, body: serde_json::Value) {
        match (&mut self.fields, body) {
            (serde_json::Value::Object(known), serde_json::Value::Object(more)) => known.extend(more),
            (fields, body) => *fields = body,
        }
    }

    fn attach(&mut self, body: &Body, memory: &mut Memory) -> Result<(), Stop> {
        let stated = self.headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default().to_lowercase();
        let (bytes, media_type) = match body {
            Body::Json(json) => {
                let json = memory.json(json)?;
                let text = if is_absent(&json) { Ok(b"{}".to_vec()) } else { serde_json::to_vec(&json) };
                let text = text.map_err(|error| Stop::Inexpressible(format!("a body is not JSON: {error}")))?;
                self.note(serde_json::from_slice(&text).unwrap_or_default());
                (text, "application/json")
            }
            Body::Form(fields) => {
                let fields = memory.fields(fields)?;
                self.note(fields.iter().cloned().collect());
                (encoded(&fields).into_bytes(), FORM)
            }
            Body::Multipart(parts) => return self.attach_parts(parts, memory),
            Body::Raw(raw) => (content(raw, &stated, memory)?, BYTES),
        };
        self.sent = if media_type == FORM || stated == FORM { mask_query(&recorded(&bytes)) } else { recorded(&bytes) };
        self.headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(media_type));
        self.body = Some(bytes);
        Ok(())
    }

    fn attach_parts(&mut self, parts: &Named<Upload>, memory: &mut Memory) -> Result<(), Stop> {
        // Random, so that no value can hold it.
        let boundary = unique() + &unique();
        // As browsers write them.
        let quoted = |name: &str| name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
        let mut bytes = Vec::new();
        for (name, part) in parts {
            let mut head = format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{}\"", quoted(name));
            let mut media_type = String::new();
            if let Some(filename) = &part.filename {
                head += &format!("; filename=\"{}\"", quoted(&memory.text(filename)?));
                media_type = BYTES.to_owned();
            }
            if let Some(stated) = &part.media_type {
                media_type = memory.text(stated)?;
                header_value(&media_type, stated)?;
            }
            if !media_type.is_empty() {
                head += &format!("\r\nContent-Type: {media_type}");
            }
            let content = content(&part.content, &media_type.to_lowercase(), memory)?;
            bytes.extend([head.as_bytes(), b"\r\n\r\n", &content, b"\r\n"].concat());
        }
        bytes.extend(format!("--{boundary}--\r\n").bytes());
        let media_type = format!("multipart/form-data; boundary={boundary}");
        self.headers.insert(CONTENT_TYPE, media_type.parse().expect("it is plain ASCII"));
        self.sent = format!("(parts: {})", parts.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "));
        self.body = Some(bytes);
        Ok(())
    }
}

fn content(content: &Content, media_type: &str, memory: &mut Memory) -> Result<Vec<u8>, Stop> {
    let pattern = match content {
        Content::Text(pattern) => pattern,
        Content::File(bytes) => return Ok(bytes.clone()),
    };
    // Many services read JSON or XML whatever its stated type.
    let start = match pattern.parts.first() {
        Some(Part::Literal(start)) if media_type.is_empty() || media_type == BYTES => start.trim_start(),
        _ => "",
    };
    let escape = match media_type {
        _ if media_type.contains("json") || start.starts_with(['{', '[']) => json_escaped,
        _ if media_type.contains("xml") || media_type.contains("html") || start.starts_with('<') => xml_escaped,
        _ if media_type.starts_with(FORM) => url_escaped,
        _ => str::to_owned,
    };
    memory.escaped(pattern, escape).map(String::into_bytes)
}
