//! Text with `{{ expressions }}` in it. Whoever fills it in escapes the values for the place that the text goes to.

use super::Expression;
use crate::document::{Node, Problem};
use minijinja::Value;
use minijinja::value::ValueKind;

pub struct Pattern {
    pub source: String,
    pub line: usize,
    pub parts: Vec<Part>,
}

pub enum Part {
    Literal(String),
    Slot(Expression),
}

impl Pattern {
    pub fn read(node: &Node) -> Result<Pattern, Problem> {
        Pattern::parse(&node.scalar()?, node.line)
    }

    pub fn parse(source: &str, line: usize) -> Result<Pattern, Problem> {
        let mut parts = Vec::new();
        let mut rest = source;
        while let Some((literal, after)) = rest.split_once("{{") {
            parts.extend((!literal.is_empty()).then(|| Part::Literal(literal.to_owned())));
            let (expression, remainder) = slot(after, line)?;
            parts.push(Part::Slot(expression));
            rest = remainder;
        }
        parts.extend((!rest.is_empty()).then(|| Part::Literal(rest.to_owned())));
        Ok(Pattern { source: source.to_owned(), line, parts })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.parts.iter().filter_map(|part| match part {
            Part::Slot(expression) => Some(expression),
            Part::Literal(_) => None,
        })
    }

    /// The expression, if the text is nothing else.
    pub fn whole(&self) -> Option<&Expression> {
        match self.parts.as_slice() {
            [Part::Slot(expression)] => Some(expression),
            _ => None,
        }
    }
}

/// The expression at the start of `text`, and what follows its braces. It may itself contain `}}`.
fn slot(text: &str, line: usize) -> Result<(Expression, &str), Problem> {
    let mut first_problem = None;
    for (end, _) in text.match_indices('}').filter(|&(end, _)| text[end..].starts_with("}}")) {
        match Expression::compile(&text[..end], line) {
            Ok(expression) => return Ok((expression, &text[end + 2..])),
            Err(problem) => first_problem = first_problem.or(Some(problem)),
        }
    }
    let message = "a `{{` is never closed. Add `}}`, or write {{ '{{' }} for the braces themselves.".to_owned();
    Err(first_problem.unwrap_or(Problem { line, message }))
}

/// A value within text: lists joined by commas, and anything else but a string as JSON. Null has no text.
pub fn as_text(value: &Value) -> Option<String> {
    match value.kind() {
        _ if super::is_absent(value) => None,
        ValueKind::Undefined | ValueKind::None => None,
        ValueKind::String => value.as_str().map(str::to_owned),
        ValueKind::Seq | ValueKind::Iterable => {
            Some(value.try_iter().ok()?.map(|item| as_text(&item)).collect::<Option<Vec<_>>>()?.join(","))
        }
        _ => serde_json::to_string(value).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn damaged_text_has_no_more_slots_than_braces() {
        fuzz::each_variation(&["/a/{{ user.id }}?q={{ {'a': {'b': tags[1:2]}} | tojson }}{{ '{{' }}"], |text| {
            let slots = Pattern::parse(text, 1).map_or(0, |pattern| pattern.expressions().count());
            assert!(slots <= text.matches("{{").count());
        });
    }
}
