//! The keys that differ between two versions of a configuration file.

use std::collections::{BTreeMap, BTreeSet};
use yaml_rust2::{Yaml, YamlLoader};

/// With more, the file is one edit, as a bundle of translations should be.
const MOST_KEYS: usize = 12;
const LONGEST_VALUE: usize = 60;

type Keys = BTreeMap<String, String>;

/// A sentence for each. `None` if the file is not to be told key by key.
pub fn edits(path: &str, contents: [&[u8]; 2]) -> Option<Vec<String>> {
    let read = match path.rsplit_once('.')?.1 {
        "properties" => properties,
        "yml" | "yaml" => yaml,
        _ => return None,
    };
    let [old, new] = contents.map(|bytes| read(str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}')));
    let (old, new) = old.zip(new)?;
    let changed: BTreeSet<_> = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).collect();
    let sentence = |key: &&String| {
        // A report may be published where the file is not.
        let is_secret = |value: &str| {
            let line = format!("{key} {value}").to_lowercase();
            text::is_secret_name(&line)
                || text::SHORT_SECRET_WORDS.iter().any(|it| line.contains(it))
                || value.contains('@')
        };
        let is_fit = |value: &&String| !value.is_empty() && value.len() <= LONGEST_VALUE && !is_secret(value);
        match (old.get(*key), new.get(*key)) {
            (None, _) => format!("`{key}` was added to `{path}`"),
            (_, None) => format!("`{key}` was removed from `{path}`"),
            (was, is) => match was.filter(is_fit).zip(is.filter(is_fit)) {
                Some((was, is)) => format!("`{key}` went from `{was}` to `{is}` in `{path}`"),
                None => format!("`{key}` has another value in `{path}`"),
            },
        }
    };
    (changed.len() <= MOST_KEYS).then(|| changed.iter().map(sentence).collect())
}

/// Escapes stay as they are written. Spring starts another document at `#---`.
fn properties(text: &str) -> Option<Keys> {
    let (mut keys, mut document) = (Keys::new(), 0);
    let mut lines = text.lines().map(str::trim_start);
    while let Some(line) = lines.next() {
        document += usize::from(matches!(line, "#---" | "!---"));
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let mut line = line.to_owned();
        while line.chars().rev().take_while(|&c| c == '\\').count() % 2 == 1 {
            line.pop();
            line += lines.next().unwrap_or_default();
        }
        let mut ends = line.match_indices(['=', ':', ' ', '\t']).map(|(at, _)| at);
        let (key, rest) = line.split_at(ends.find(|&at| !line[..at].ends_with('\\')).unwrap_or(line.len()));
        let value = rest.trim_start().strip_prefix(['=', ':']).unwrap_or(rest).trim_start();
        keys.insert(in_document(key, document), value.to_owned());
    }
    Some(keys)
}

fn yaml(text: &str) -> Option<Keys> {
    fn flatten(key: String, value: &Yaml, keys: &mut Vec<(String, String)>) {
        match value {
            Yaml::Hash(entries) if !entries.is_empty() => {
                let dot = if key.is_empty() { "" } else { "." };
                entries.iter().for_each(|(name, it)| flatten(format!("{key}{dot}{}", scalar(name)), it, keys));
            }
            Yaml::Array(items) if !items.is_empty() => {
                items.iter().enumerate().for_each(|(at, it)| flatten(format!("{key}[{at}]"), it, keys));
            }
            _ => keys.push((key, scalar(value))),
        }
    }
    // An alias is read as a copy of its anchor, so a few lines of them could fill any memory.
    if text.contains(" &") && text.matches('*').count() > MOST_KEYS {
        return None;
    }
    let mut keys = Keys::new();
    for (document, root) in YamlLoader::load_from_str(text).ok()?.iter().enumerate() {
        let mut flat = Vec::new();
        flatten(String::new(), root, &mut flat);
        keys.extend(flat.into_iter().map(|(key, value)| (in_document(&key, document), value)));
    }
    Some(keys)
}

fn scalar(value: &Yaml) -> String {
    match value {
        Yaml::Real(text) | Yaml::String(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(flag) => flag.to_string(),
        other => format!("{other:?}").to_lowercase(),
    }
}

fn in_document(key: &str, document: usize) -> String {
    if document == 0 { key.to_owned() } else { format!("{key} (document {})", document + 1) }
}

#[cfg(test)]
mod tests {
    fn edits(path: &str, old: &str, new: &str) -> Option<Vec<String>> {
        super::edits(path, [old.as_bytes(), new.as_bytes()])
    }

    #[test]
    fn layout_and_comments_are_no_edit() {
        let saved = "\u{feff}# about b\r\nb : x\\\r\n   y\r\n\r\n! more\r\na 1\r\n";
        assert_eq!(edits("a.properties", "a=1\nb=xy\n", saved), Some(vec![]));
        assert_eq!(
            edits("a.yml", "a: {b: 1}\nc: [x]\n", "\u{feff}# note\r\nc:\r\n  - \"x\"\r\na:\r\n  b: 1\r\n"),
            Some(vec![])
        );
    }

    #[test]
    fn each_key_is_quoted_but_no_secret() {
        let told = edits(
            "a.yaml",
            "db:\n  pool: 5\n  password: old\n---\nx: 1\n",
            "db:\n  pool: 50\n  password: new\n---\ny: 1\n",
        );
        let expected = [
            "`db.password` has another value in `a.yaml`",
            "`db.pool` went from `5` to `50` in `a.yaml`",
            "`x (document 2)` was removed from `a.yaml`",
            "`y (document 2)` was added to `a.yaml`",
        ];
        assert_eq!(told.unwrap(), expected);
    }

    #[test]
    fn no_value_is_quoted_under_a_name_that_bots_hide_too() {
        for key in ["sentry.dsn", "db.pw", "hook.signature", "admin.session", "admin.cookie", "admin.jwt"] {
            let told = edits("a.properties", &format!("{key}=a1"), &format!("{key}=b2"));
            assert_eq!(told.unwrap(), [format!("`{key}` has another value in `a.properties`")]);
        }
    }

    #[test]
    fn a_file_that_cannot_be_read_by_keys_is_one_edit() {
        assert_eq!(edits("a.yml", "a: [", "a: 1"), None);
        assert_eq!(super::edits("a.properties", [b"a=\xe9", b"a=\xe8"]), None);
    }
}
