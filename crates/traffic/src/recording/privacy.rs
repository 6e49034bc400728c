//! Decides which texts of a recording may be kept. Whatever is not shown to be a category is not.

use super::Recording;
use super::people::People;
use crate::request::{MOST_ITEMS, Part, Request, Slot};
use crate::words::{is_id, is_personal, is_plain_word, kind_of, last_key, names_id};
use rustc_hash::FxHashSet;
use serde_json::Value;
use std::collections::BTreeSet;

/// What so many people have each sent or been told is not about any one of them.
pub const CROWD: usize = 3;
const LONGEST_TEXT: usize = 80;
/// They are accounts' names, but more often something else.
const GENERIC: [&str; 10] = ["admin", "administrator", "api", "default", "demo", "guest", "me", "root", "test", "user"];

pub struct Privacy<'a> {
    recording: &'a Recording<'a>,
    people: &'a People,
    /// In lower case: each text that stood in a personal or secret field anywhere.
    tainted: FxHashSet<String>,
}

/// The texts that people have written or been given as ids, which may stand in a path.
pub fn data(requests: &[Request]) -> FxHashSet<String> {
    let mut data = FxHashSet::default();
    for request in requests {
        let written = request.sent.iter().filter(|(slot, _)| {
            is_personal(slot.name()) || (request.has_written() && (names_id(slot.key()) || slot.key() == "title"))
        });
        data.extend(written.filter_map(|(_, value)| Some(value.as_str()?.to_owned())));
        let is_data = |part: &Part| {
            matches!(part, Part::Body(_)) && (names_id(part.key()) || (is_personal(part.key()) && part.key() != "name"))
        };
        data.extend(request.received(MOST_ITEMS).into_iter().filter(|(part, _)| is_data(part)).map(|(_, value)| value));
    }
    data.retain(|text| !GENERIC.contains(&text.as_str()));
    data
}

impl<'a> Privacy<'a> {
    pub fn of(recording: &'a Recording, people: &'a People) -> Privacy<'a> {
        let mut privacy = Privacy { recording, people, tainted: FxHashSet::default() };
        let mut tainted = FxHashSet::default();
        for request in &recording.requests {
            let sent = request.sent.iter().map(|(slot, value)| (slot.name().to_owned(), value));
            // In a reply, a bare `name` is mostly that of a resource, such as a category.
            let got = request
                .answer
                .fields(100)
                .into_iter()
                .filter(|(path, it)| last_key(path) != "name" || !it.as_str().is_some_and(is_plain_word));
            let fields = sent.chain(got).filter(|(path, _)| privacy.is_private_field(path));
            let given = request.given.iter().filter(|(part, _)| **part != Part::Location).map(|(_, value)| value);
            let credentials = request.cookies.values().chain(given).map(String::as_str).filter(|it| it.len() > 5);
            tainted.extend(fields.filter_map(|(_, value)| value.as_str()).chain(credentials).map(str::to_lowercase));
        }
        tainted.extend(people.by_name.keys().map(|name| name.to_lowercase()));
        tainted.retain(|text| !GENERIC.contains(&text.as_str()));
        privacy.tainted = tainted;
        privacy
    }

    pub fn is_private_field(&self, path: &str) -> bool {
        let is_listed = |it: &String| path.split(['.', '[', ']']).any(|key| key == it) || it == path;
        is_personal(path) || self.recording.config.private.iter().any(is_listed)
    }

    /// Whether the keys on a path are a programmer's, rather than data that an object is keyed by.
    pub fn may_name(&self, path: &str) -> bool {
        let keys = path
            .split(['.', '[', ']'])
            .filter(|key| !key.bytes().all(|byte| byte.is_ascii_digit()) || (key.len() > 1 && !key.is_empty()));
        keys.into_iter().all(|key| {
            let bare = key.trim_start_matches(['@', '$']).trim_end_matches(char::is_numeric).replace(':', "");
            flows::fact::is_key(key)
                && !bare.is_empty()
                && !is_id(&bare)
                && key.len() - bare.len() < 4
                && !self.tainted.contains(&key.to_lowercase())
        })
    }

    pub fn may_name_slot(&self, slot: &Slot) -> bool {
        self.may_name(slot.name())
    }

    /// `requests` are those that had the value in one field, which is not private.
    pub fn may_keep(&self, value: &Value, requests: &[usize]) -> bool {
        // All who are not signed in may be one.
        let voices: BTreeSet<Option<usize>> = requests.iter().map(|&place| self.people.of[place]).collect();
        let cannot_be_crowd = self.people.all.len() < CROWD || voices.iter().all(|&it| self.people.is_admin(it));
        match value {
            Value::String(text) => {
                self.is_harmless(text)
                    && (voices.len() >= CROWD || (cannot_be_crowd && requests.len() >= CROWD && is_plain_word(text)))
            }
            Value::Number(number) => {
                let size = number.as_f64().unwrap_or(f64::MAX).abs();
                (size <= 10.0 && size.fract() == 0.0)
                    || (size < 1e6 && (voices.len() > 1 || (cannot_be_crowd && requests.len() > 1)))
            }
            _ => true,
        }
    }

    fn is_harmless(&self, text: &str) -> bool {
        let lower = text.to_lowercase();
        let is_fit = |word: &str| {
            let digits = word.bytes().filter(u8::is_ascii_digit).count();
            digits < 5
                && (word.len() < 12 || digits == 0)
                && word.len() <= 24
                && (word.len() < 3 || !self.tainted.contains(word))
        };
        text.len() <= LONGEST_TEXT
            && text.chars().all(|c| c.is_alphanumeric() || " _-.,:/'!()*+".contains(c))
            && (kind_of(text, "") == "text" || text.len() < 5)
            && !self.tainted.contains(&lower)
            && lower.split([' ', ',', ':', '/', '\'', '(', ')', '!']).all(|word| is_fit(word.trim_end_matches('.')))
    }
}
