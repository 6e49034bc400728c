//! Keeps secrets out of whatever is shown or stored.

use super::request::{json_escaped, url_escaped};
use serde_json::Value;
use std::collections::BTreeSet;
use text::{SHORT_SECRET_WORDS, is_secret_name};

pub const HIDDEN: &str = "[hidden]";

/// A shorter text is bound to occur within others, such as a version or a status.
const SHORTEST_UNMISTAKABLE: usize = 6;

/// Each secret, in each spelling that a request or an echo of it may have.
#[derive(Clone, Default)]
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        for secret in [secret, secret.trim()].into_iter().filter(|secret| !secret.trim().is_empty()) {
            let sent = [secret.to_owned(), url_escaped(secret), json_escaped(secret), text::markup(secret)];
            // A service may quote a whole request within its JSON or its error page.
            self.0.extend(sent.into_iter().flat_map(|it| [json_escaped(&it), text::markup(&it), it]));
        }
    }

    /// A command inherits the whole environment, and may print what the template never named.
    pub fn add_inherited(&mut self) {
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            let has_secret_word =
                name != "PWD" && name.to_lowercase().split('_').any(|part| SHORT_SECRET_WORDS.contains(&part));
            let has_password = value.split_once("://").is_some_and(|(_, rest)| rest.contains('@'));
            let is_secret = is_secret_name(&name) || has_secret_word || has_password || name == "MANTIC_WEBHOOK";
            if is_secret && value.len() >= SHORTEST_UNMISTAKABLE {
                self.add(&value);
            }
        }
    }

    fn occurrences<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> {
        let found = self.0.iter().flat_map(|secret| text.match_indices(secret));
        found.map(|(start, secret)| (start, start + secret.len())).filter(|&(start, end)| {
            end - start >= SHORTEST_UNMISTAKABLE
                || !(goes_on(text[..start].chars().rev()) || goes_on(text[end..].chars()))
        })
    }

    pub fn contains(&self, text: &str) -> bool {
        self.occurrences(text).next().is_some()
    }

    /// Secrets that overlap are hidden together, so that no part of either is left.
    pub fn hide(&self, text: &str) -> String {
        let ranges: BTreeSet<_> = self.occurrences(text).collect();
        let (mut shown, mut done) = (String::new(), 0);
        for (start, end) in ranges {
            if start >= done {
                shown.extend([&text[done..start], HIDDEN]);
            }
            done = done.max(end);
        }
        shown + &text[done..]
    }
}

/// Whether these characters continue a word, which may have dots within it as 1.7.0 has.
fn goes_on(mut beside: impl Iterator<Item = char>) -> bool {
    beside.next().is_some_and(|c| c.is_alphanumeric() || (c == '.' && beside.next().is_some_and(char::is_alphanumeric)))
}

/// Hides the sensitive fields, which may hold secrets that the template never captured.
pub fn mask(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => {
            for (name, value) in fields {
                if is_secret_name(name) { *value = HIDDEN.into() } else { mask(value) }
            }
        }
        _ => {}
    }
}

/// The same for the fields of a query or a form.
pub fn mask_query(query: &str) -> String {
    let masked = query.split('&').map(|field| match field.split_once('=') {
        Some((name, _)) if is_secret_name(name) => format!("{name}={HIDDEN}"),
        _ => field.to_owned(),
    });
    masked.collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_is_left_however_they_overlap() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |length| (0..random.usize(length)).filter_map(|_| random.choice(['é', '"'])).collect();
        for _ in 0..2000 {
            let (known, text): ([String; 2], String) = ([word(6..8), word(6..8)], word(0..60));
            let mut secrets = Secrets::default();
            known.iter().for_each(|secret| secrets.add(secret));
            let shown = secrets.hide(&text);
            assert!(!known.iter().any(|secret| shown.contains(secret)), "{known:?} in {shown}");
            assert_eq!(shown == text, !secrets.contains(&text));
        }
    }

    #[test]
    fn a_short_secret_is_hidden_only_as_a_whole_word() {
        let mut secrets = Secrets::default();
        secrets.add("1");
        assert_eq!(secrets.hide("v1.7.1 gave 401 for /1?k=1."), "v1.7.1 gave 401 for /[hidden]?k=[hidden].");
    }
}
