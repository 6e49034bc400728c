//! The keys that differ between two versions of a configuration file.

use crate::configuration::{keys, may_be_secret};
use std::collections::BTreeSet;

/// With more, the file is one edit, as a bundle of translations should be.
const MOST_KEYS: usize = 12;
const LONGEST_VALUE: usize = 60;

/// A sentence for each. `None` if the file is not to be told key by key.
pub fn edits(path: &str, contents: [&[u8]; 2]) -> Option<Vec<String>> {
    let [old, new] = contents.map(|bytes| keys(path, bytes));
    let (old, new) = old.zip(new)?;
    let changed: BTreeSet<_> = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).collect();
    let sentence = |key: &&String| {
        let is_fit = |value: &&String| !value.is_empty() && value.len() <= LONGEST_VALUE && !may_be_secret(key, value);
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
