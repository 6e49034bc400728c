//! The record of one request or command, for a person who wants to know why a test failed.

use super::secrets::{Secrets, mask};
use serde::Serialize;
use std::fmt;

const LONGEST_BODY: usize = 400;

/// Headers are never recorded.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Exchange {
    /// Counted from 1. Set-up and clean-up have none.
    pub step: Option<usize>,
    pub actor: Option<String>,
    /// The method and URL, or the command line.
    pub request: String,
    pub sent: String,
    /// Absent if there was no answer.
    pub status: Option<i32>,
    pub received: String,
    /// How often a poll made the request. Only the last try is recorded.
    pub tries: u32,
    /// Those that it was read for. Once a run is judged, only those that explain its failure.
    pub conditions: Vec<Condition>,
}

/// Under which an action is observed.
#[derive(Clone, Debug, Serialize)]
pub struct Condition {
    pub action: String,
    pub expression: String,
    pub holds: bool,
}

impl Exchange {
    pub(super) fn new(request: String, sent: String) -> Exchange {
        Exchange { request, sent, tries: 1, ..Exchange::default() }
    }

    /// Whether it is a request to the service, and not a command or a request to another host.
    pub(super) fn is_with_service(&self) -> bool {
        self.request.split_once(' ').is_some_and(|(method, url)| method != "$" && url.starts_with('/'))
    }

    /// A gateway answers 502 or 504 when the service behind it does not.
    pub(super) fn is_dropped(&self) -> bool {
        self.is_with_service() && matches!(self.status, None | Some(502 | 504))
    }

    /// Cuts only after hiding, or half a secret could be left.
    pub(super) fn without(&self, secrets: &Secrets) -> Exchange {
        let shown = |body: &str| {
            let mut line = secrets.hide(body).split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some((end, _)) = line.char_indices().nth(LONGEST_BODY) {
                line.replace_range(end.., "…");
            }
            text::printable(&line)
        };
        Exchange {
            actor: self.actor.clone(),
            request: shown(&self.request),
            sent: shown(&self.sent),
            received: shown(&self.received),
            conditions: self.conditions.clone(),
            ..*self
        }
    }
}

/// A body as it is recorded: JSON in one spelling with its sensitive fields hidden.
pub fn recorded(body: &[u8]) -> String {
    match (serde_json::from_slice(body), str::from_utf8(body)) {
        (Ok(mut json), _) => {
            mask(&mut json);
            json.to_string()
        }
        (_, Ok(text)) if !text.contains('\0') => text.to_owned(),
        _ => "(binary data)".to_owned(),
    }
}

impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let actor = self.actor.as_ref().map(|actor| format!("{actor}: ")).unwrap_or_default();
        let status = self.status.map_or("no answer".to_owned(), |status| status.to_string());
        let tries = if self.tries > 1 { format!(" (try {})", self.tries) } else { String::new() };
        let request = format!("{actor}{} {}", self.request, self.sent);
        let answer = format!("{status}{tries} {}", self.received);
        write!(f, "{}\n  -> {}", request.trim_end(), answer.trim_end())?;
        self.conditions.iter().try_for_each(|it| write!(f, "\n  !! {}: `{}` is {}", it.action, it.expression, it.holds))
    }
}
