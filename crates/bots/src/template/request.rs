//! An HTTP request, as a template writes it.

use super::Named;
use crate::document::{Node, Problem, Value};
use crate::language::{Expression, Json, Part, Pattern};
use std::path::Path;
use web::ureq::http::{HeaderName, Method};

pub const METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];
pub const KEYS: [&str; 8] = ["status", "headers", "query", "json", "form", "multipart", "body", "file"];
const BODY_KEYS: [&str; 5] = ["json", "form", "multipart", "body", "file"];

pub struct Request {
    pub method: Method,
    pub url: Pattern,
    pub query: Named<Pattern>,
    pub headers: Named<Pattern>,
    pub body: Option<Body>,
}

pub enum Body {
    Json(Json),
    Form(Named<Pattern>),
    Multipart(Named<Upload>),
    Raw(Content),
}

pub enum Content {
    Text(Pattern),
    /// Read when the template is, so that no value from a log can choose a file.
    File(Vec<u8>),
}

/// A part of a multipart body.
pub struct Upload {
    pub content: Content,
    pub filename: Option<Pattern>,
    pub media_type: Option<Pattern>,
}

impl Request {
    pub fn read(call: &Node, verb: &Node, folder: &Path) -> Result<Request, Problem> {
        let mut bodies = call.entries()?.iter().filter(|entry| BODY_KEYS.contains(&entry.key.as_str()));
        let body = bodies.next().map(|body| Body::read(call, body, folder)).transpose()?;
        if let Some(second) = bodies.next() {
            return Err(second.problem(format!("a request has one body. Keep one of: {}.", BODY_KEYS.join(", "))));
        }
        let method = verb.key.to_uppercase().parse().expect("it is one of METHODS");
        Ok(Request {
            method,
            url: read_url(verb)?,
            query: call.named("query", Pattern::read)?,
            headers: call.named("headers", read_header)?,
            body,
        })
    }

    pub fn expressions(&self) -> Vec<&Expression> {
        let mut patterns: Vec<&Pattern> =
            self.headers.iter().chain(&self.query).map(|(_, value)| value).chain([&self.url]).collect();
        let mut expressions = Vec::new();
        match &self.body {
            None => {}
            Some(Body::Json(json)) => expressions = json.expressions(),
            Some(Body::Form(fields)) => patterns.extend(fields.iter().map(|(_, value)| value)),
            Some(Body::Raw(content)) => patterns.extend(content.pattern()),
            Some(Body::Multipart(parts)) => {
                for (_, part) in parts {
                    patterns.extend(part.content.pattern().into_iter().chain(&part.filename).chain(&part.media_type));
                }
            }
        }
        expressions.extend(patterns.into_iter().flat_map(Pattern::expressions));
        expressions
    }
}

impl Body {
    fn read(call: &Node, body: &Node, folder: &Path) -> Result<Body, Problem> {
        Ok(match body.key.as_str() {
            "json" => match Json::read(body)? {
                Json::Text(text) if text.whole().is_none() => {
                    return Err(body.problem("`json` is text. Write it as a table: json = { reason = \"{{ tags }}\" }"));
                }
                json => Body::Json(json),
            },
            "form" => Body::Form(call.named("form", Pattern::read)?),
            "multipart" => Body::Multipart(call.named("multipart", |part| Upload::read(part, folder))?),
            _ => Body::Raw(Content::read(body, folder)?),
        })
    }
}

impl Content {
    fn read(node: &Node, folder: &Path) -> Result<Content, Problem> {
        if node.key != "file" {
            return Pattern::read(node).map(Content::Text);
        }
        let name = node.text()?;
        text::read_file(&folder.join(name), text::LARGEST_GENERATED).map(Content::File).map_err(|error| {
            node.problem(format!("cannot read {name}: {error}. Give a fixed path, from the template's folder."))
        })
    }

    fn pattern(&self) -> Option<&Pattern> {
        match self {
            Content::Text(pattern) => Some(pattern),
            Content::File(_) => None,
        }
    }
}

impl Upload {
    fn read(node: &Node, folder: &Path) -> Result<Upload, Problem> {
        if !matches!(node.value, Value::Table(_)) {
            return Ok(Upload { content: Content::Text(Pattern::read(node)?), filename: None, media_type: None });
        }
        node.allow_only(&["file", "body", "filename", "type"], &[])?;
        let ((Some(content), None) | (None, Some(content))) = (node.get("file"), node.get("body")) else {
            return Err(node.problem(format!("give `{}` either a `file` or a `body`.", node.key)));
        };
        let own_name = node.optional("file", |file| {
            Pattern::parse(&Path::new(file.text()?).file_name().unwrap_or_default().to_string_lossy(), file.line)
        })?;
        Ok(Upload {
            content: Content::read(content, folder)?,
            filename: node.optional("filename", Pattern::read)?.or(own_name),
            media_type: node.optional("type", Pattern::read)?,
        })
    }
}

fn read_url(node: &Node) -> Result<Pattern, Problem> {
    let url = Pattern::parse(node.text()?.trim(), node.line)?;
    match url.parts.first() {
        Some(Part::Literal(start)) if ["/", "http://", "https://"].iter().any(|it| start.starts_with(it)) => Ok(url),
        Some(Part::Slot(link)) if link.has_word("safe") => Ok(url),
        Some(Part::Slot(link)) => Err(node.problem(format!(
            "a value in a URL is escaped, so it cannot begin one. For a link, write: {{{{ {} | safe }}}}",
            link.source
        ))),
        _ => Err(node.problem(format!("`{}` must be a path. Begin it with a slash.", node.key))),
    }
}

pub fn read_header(node: &Node) -> Result<Pattern, Problem> {
    match HeaderName::try_from(&node.key) {
        Ok(_) => Pattern::read(node),
        Err(_) => Err(node.problem(format!("`{}` cannot name a header. Use letters, digits and hyphens.", node.key))),
    }
}
