//! The keys and values of a configuration file.

use java::ClassPath;
use std::collections::{BTreeMap, BTreeSet};
use yaml_rust2::{Yaml, YamlLoader};

const MOST_ALIASES: usize = 12;
const MOST_LINES: usize = 24;
const SHORTEST_STRING: usize = 3;

type Keys = BTreeMap<String, String>;

/// `None` if it is of no such format.
pub fn keys(path: &str, content: &[u8]) -> Option<Keys> {
    let text = str::from_utf8(content).ok()?.trim_start_matches('\u{feff}');
    match path.rsplit_once('.')?.1 {
        "properties" => properties(text),
        "yml" | "yaml" => yaml(text),
        _ => None,
    }
}

/// A report may be published where the file is not.
pub fn may_be_secret(key: &str, value: &str) -> bool {
    let line = format!("{key} {value}").to_lowercase();
    text::is_secret_name(&line) || text::SHORT_SECRET_WORDS.iter().any(|it| line.contains(it)) || value.contains('@')
}

/// Whether no part of a file may be quoted.
pub fn is_secret_file(path: &str, text: &str) -> bool {
    may_be_secret(path, "") || text.contains("-----BEGIN")
}

/// What an application's own configuration gives for the key, if a witness may quote it.
pub fn value_of(version: &ClassPath, key: &str) -> Option<String> {
    let files = ["application.properties", "application.yml", "application.yaml"];
    let value = files.iter().find_map(|path| keys(path, &version.resource(path)?)?.remove(key))?;
    (!may_be_secret(key, &value) && !value.contains("${")).then_some(value)
}

/// The keys and values that only one version of a resource has, if a witness may quote them.
pub fn changed_texts(versions: [&ClassPath; 2], path: &str) -> Vec<String> {
    changed_in(path, versions.map(|it| it.resource(path).unwrap_or_default()))
}

fn changed_in(path: &str, contents: [Vec<u8>; 2]) -> Vec<String> {
    let [old, new] = contents.map(|content| {
        let is_binary = content.contains(&0);
        let text =
            if is_binary { strings_in(&content).join("\n") } else { String::from_utf8(content).unwrap_or_default() };
        let split = |line: &str| {
            let (key, value) = line.split_once(['=', ':', '\t']).filter(|_| !is_binary).unwrap_or(("", line));
            (key.to_owned(), value.to_owned())
        };
        // Line by line, nothing tells what lies within a secret.
        let lines = || if is_secret_file(path, &text) { BTreeSet::new() } else { text.lines().map(split).collect() };
        keys(path, text.as_bytes()).map_or_else(lines, BTreeSet::from_iter)
    });
    let entries = old.symmetric_difference(&new).filter(|(key, value)| !may_be_secret(key, value)).take(MOST_LINES);
    let parts = entries.flat_map(|(key, value)| [key, value]).map(|part| part.trim().trim_matches(['"', ',']));
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// The texts that a binary file has after their length, as Java's `writeUTF` and Protocol Buffers write them.
fn strings_in(mut content: &[u8]) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some((&length, rest)) = content.split_first() {
        let printable = rest.iter().take_while(|it| it.is_ascii_graphic() || **it == b' ').count();
        let is_text = printable >= SHORTEST_STRING && printable % 256 == usize::from(length);
        found.extend(str::from_utf8(&rest[..printable]).ok().filter(|_| is_text));
        content = &rest[if is_text || length.is_ascii_graphic() { printable } else { 0 }..];
    }
    found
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
    if text.contains(" &") && text.matches('*').count() > MOST_ALIASES {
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
    #[test]
    fn no_changed_secret_becomes_an_input() {
        let changed = |path, text: &str| super::changed_in(path, ["1", "2"].map(|it| text.replace('$', it).into()));
        assert_eq!(
            changed("a.yml", "size: $\nsecrets:\n  stripe: live$\npassword: >\n  hunter$"),
            ["size", "1", "size", "2"]
        );
        assert!(changed("a.properties", "token=a\\\n  b$").is_empty());
        assert!(changed("a.pem", "-----BEGIN PRIVATE KEY-----\nab$").is_empty());
        assert_eq!(changed("areas", "north=$"), ["north", "1", "north", "2"]);
    }

    #[test]
    fn a_binary_file_gives_its_changed_strings() {
        let file = |digit| format!("\x01\0\x04same\0\x21(?:{digit}|{})\0", "7".repeat(27)).into_bytes();
        assert_eq!(
            super::changed_in("plans", [1, 2].map(file)),
            [1, 2].map(|it| format!("(?:{it}|{})", "7".repeat(27)))
        );
    }
}
