//! The report as SARIF 2.1.0, for code scanning.

use crate::outline::{Entry, Label, Outline, Weight};
use model::{Location, Report};
use serde_json::{Value, json};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn sarif(report: &Report) -> String {
    let outline = Outline::of(report);
    let is_result = |entry: &&Entry| match entry.label.weight {
        Weight::Fine => false,
        Weight::Fact => !entry.is_brief(),
        _ => true,
    };
    let entries: Vec<_> = outline.entries.iter().filter(is_result).collect();
    let mut labels: Vec<_> = entries.iter().map(|entry| entry.label).collect();
    labels.sort_by_key(|label| label.word);
    labels.dedup_by_key(|label| label.word);
    let rule = |label: &Label| json!({"id": label.word, "shortDescription": {"text": label.meaning}, "defaultConfiguration": {"level": level(label)}});
    let notification = |note: &String| json!({"level": "note", "message": message(note)});
    let run = json!({
        "tool": {"driver": {
            "name": "mantic",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": labels.iter().map(rule).collect::<Value>(),
        }},
        "invocations": [{
            "executionSuccessful": true,
            "toolExecutionNotifications": outline.notes.iter().map(notification).collect::<Value>(),
        }],
        "results": entries.into_iter().map(result).collect::<Value>(),
    });
    model::json(&json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn level(label: &Label) -> &'static str {
    match label.weight {
        Weight::Failure => "error",
        Weight::Finding => "warning",
        _ => "note",
    }
}

fn result(entry: &Entry) -> Value {
    let remark = entry.remark.as_ref().map(|remark| format!(": {remark}")).unwrap_or_default();
    let mut lines = vec![format!("{} {}{remark}", entry.title(), entry.label.word)];
    lines.extend(entry.formulas.iter().map(|formula| formula.line()));
    for example in &entry.examples {
        lines.extend(example.summary.clone().into_iter().chain([format!("{}    {}", example.java, example.outcome)]));
    }

    let name = if entry.class.is_empty() { entry.name.clone() } else { format!("{}.{}", entry.class, entry.name) };
    // GitHub refuses a whole file in which one result has no place.
    let place = entry.location.clone().unwrap_or_else(|| Location { file: usual_file(entry), line: None });
    let location = json!({
        "logicalLocations": [{"fullyQualifiedName": name}],
        "physicalLocation": {
            "artifactLocation": {"uri": uri(&place.file), "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": place.line.unwrap_or(1).max(1)},
        },
    });
    json!({
        "ruleId": entry.label.word,
        "level": level(&entry.label),
        "message": message(&lines.join("\n")),
        "locations": [location],
    })
}

/// In a message, braces stand for arguments and `[text](target)` for a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn usual_file(entry: &Entry) -> String {
    if entry.class.is_empty() {
        return entry.name.clone();
    }
    let names: Vec<_> = entry.class.split('.').collect();
    let outermost = names.iter().position(|name| name.starts_with(char::is_uppercase)).unwrap_or(names.len() - 1);
    names[..=outermost].join("/") + ".java"
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'\\' => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
