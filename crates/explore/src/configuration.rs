//! The keys and values of a configuration file.

use java::ClassPath;
use std::collections::{BTreeMap, BTreeSet};
use yaml_rust2::{Yaml, YamlLoader};

const MOST_ALIASES: usize = 12;
const MOST_LINES: usize = 12;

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

/// What an application's own configuration gives for the key, if a witness may quote it.
pub fn value_of(version: &ClassPath, key: &str) -> Option<String> {
    let files = ["application.properties", "application.yml", "application.yaml"];
    let value = files.iter().find_map(|path| keys(path, &version.resource(path)?)?.remove(key))?;
    (!may_be_secret(key, &value) && !value.contains("${")).then_some(value)
}

/// The keys and values on the lines of a resource that only one version has, if a witness may quote them.
pub fn changed_texts(versions: [&ClassPath; 2], path: &str) -> Vec<String> {
    let [old, new] = versions.map(|it| it.resource(path).and_then(|it| String::from_utf8(it).ok()).unwrap_or_default());
    let [old, new] = [&old, &new].map(|text| BTreeSet::from_iter(text.lines()));
    let lines = old.symmetric_difference(&new).filter(|line| !may_be_secret("", line)).take(MOST_LINES);
    let parts =
        lines.flat_map(|line| line.splitn(2, ['=', ':', '\t'])).map(|part| part.trim().trim_matches(['"', ',']));
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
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
