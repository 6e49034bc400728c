//! Keeps secrets out of whatever is shown or stored.

use super::request::{json_escaped, url_escaped};
use serde_json::Value;
use std::collections::BTreeSet;

pub const HIDDEN: &str = "[hidden]";

const SENSITIVE_WORDS: [&str; 11] = [
    "apikey",
    "authorization",
    "cookie",
    "credential",
    "jwt",
    "passw",
    "privatekey",
    "secret",
    "session",
    "signature",
    "token",
];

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

    pub fn contains(&self, text: &str) -> bool {
        self.0.iter().any(|secret| text.contains(secret))
    }

    /// Secrets that overlap are hidden together, so that no part of either is left.
    pub fn hide(&self, text: &str) -> String {
        let found = self.0.iter().flat_map(|secret| text.match_indices(secret));
        let ranges: BTreeSet<_> = found.map(|(start, secret)| (start, start + secret.len())).collect();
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

/// Whether a field, a header or a capture of this name is taken for a secret.
pub fn is_sensitive(name: &str) -> bool {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    SENSITIVE_WORDS.iter().any(|word| letters.contains(word))
}

/// Hides the sensitive fields, which may hold secrets that the template never captured.
pub fn mask(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => {
            for (name, value) in fields {
                if is_sensitive(name) { *value = HIDDEN.into() } else { mask(value) }
            }
        }
        _ => {}
    }
}

/// The same for the fields of a query or a form.
pub fn mask_query(query: &str) -> String {
    let masked = query.split('&').map(|field| match field.split_once('=') {
        Some((name, _)) if is_sensitive(name) => format!("{name}={HIDDEN}"),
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
        let mut word = |length| (0..random.usize(length)).filter_map(|_| random.choice(['a', 'b', 'é', '"'])).collect();
        for _ in 0..2000 {
            let (known, text): ([String; 2], String) = ([word(2..5), word(2..5)], word(0..30));
            let mut secrets = Secrets::default();
            known.iter().for_each(|secret| secrets.add(secret));
            let shown = secrets.hide(&text);
            assert!(!known.iter().any(|secret| shown.contains(secret)), "{known:?} in {shown}");
            assert_eq!(shown == text, !secrets.contains(&text));
        }
    }
}
