//! The two data sets as JSON Lines.

use serde_json::{Value, json};

use super::Example;
use crate::tokens::Token;

const FORMAT: u32 = 1;

/// One line for each example, which can be read back as a label.
pub fn oracle_lines(examples: &[Example]) -> String {
    let line = |(id, example): (usize, &Example)| {
        let (member, tag) = (example.question.member, example.question.tag);
        json!({
            "format": FORMAT,
            "id": id,
            "origin": example.origin,
            "artifact": example.artifact,
            "class": &*member.class.source_name,
            "method": &*member.method.name,
            "params": member.param_types(),
            "param_names": member.param_names(),
            "tag": tag.name,
            "subject": tag.subject,
            "nth": tag.nth,
            "text": tag.text,
            "body": member.declaration.body(),
            "kind": example.question.kind,
            "oracle": example.oracle.as_ref().map(ToString::to_string),
        })
    };
    joined(examples.iter().enumerate().map(line))
}

/// One line for each token of each oracle. `id` is that of the oracle's line.
pub fn token_lines(examples: &[Example]) -> String {
    let texts = |tokens: &[Token]| tokens.iter().map(|token| token.text().into_owned()).collect::<Vec<_>>();
    let lines = |(id, example): (usize, &Example)| {
        let mut lines = Vec::new();
        example.steps(|partial, legal, answer| {
            let (partial, next) = (texts(&partial.tokens), legal[answer].text());
            lines.push(json!({"format": FORMAT, "id": id, "partial": partial, "legal": texts(legal), "next": next}));
        });
        lines
    };
    joined(examples.iter().enumerate().flat_map(lines))
}

fn joined(lines: impl Iterator<Item = Value>) -> String {
    lines.map(|line| format!("{line}\n")).collect()
}
