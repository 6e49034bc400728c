//! What a bot knows: named values, the actors' credentials, and which of all that is secret.

use super::Stop;
use super::jar::Jar;
use super::secrets::Secrets;
use crate::Template;
use crate::document::Problem;
use crate::language::{Expression, Json, Part, Pattern, Scope, absent, as_text, is_absent};
use crate::template::{Named, Operation};
use minijinja::Value;
use minijinja::value::Serde;
use std::collections::{BTreeMap, BTreeSet};
use web::ureq::http::HeaderMap;

const MOST_EARLIER: usize = 8;

#[derive(Clone)]
pub struct Memory {
    pub scope: Scope,
    /// The headers of each actor that has been made.
    pub credentials: BTreeMap<String, HeaderMap>,
    pub jars: BTreeMap<String, Jar>,
    pub secrets: Secrets,
}

/// Values that others hide for a while.
pub struct Shadowed(Vec<(String, Option<Value>)>);

impl Memory {
    /// Knows the environment variables that the template names. All but those of its addresses are secrets.
    pub fn new(template: &Template) -> Result<Memory, Problem> {
        let public: BTreeSet<&str> =
            template.address_expressions().flat_map(Expression::environment_variables).collect();
        let mut environment = Scope::new();
        let mut secrets = Secrets::default();
        if template.all_calls().any(|call| matches!(call.operation, Operation::Command(_))) {
            secrets.add_inherited();
        }
        for expression in template.all_expressions() {
            for name in expression.environment_variables() {
                // A CI server gives an empty value for a secret that it does not have.
                match std::env::var(name).ok().filter(|value| !value.is_empty()) {
                    Some(value) => {
                        if !public.contains(name) {
                            secrets.add(&value);
                        }
                        environment.insert(name.to_owned(), value.into());
                    }
                    None if expression.is_lenient() => {}
                    None => {
                        let message = format!("the environment variable {name} is not set. Export it, and run again.");
                        return Err(Problem { line: expression.line, message });
                    }
                }
            }
        }
        let scope = Scope::from([("env".to_owned(), environment.into())]);
        Ok(Memory { scope, credentials: BTreeMap::new(), jars: BTreeMap::new(), secrets })
    }

    /// The values that it had before stay, for inputs such as `<order_id~1>`.
    pub fn capture(&mut self, name: &str, value: Value) {
        let mut earlier = self.scope.insert(name.to_owned(), value);
        for back in 1..=MOST_EARLIER {
            earlier = earlier.and_then(|value| self.scope.insert(format!("{name}~{back}"), value));
        }
    }

    pub fn shadow(&mut self, values: Scope) -> Shadowed {
        Shadowed(values.into_iter().map(|(name, value)| (name.clone(), self.scope.insert(name, value))).collect())
    }

    pub fn restore(&mut self, Shadowed(values): Shadowed) {
        for (name, value) in values {
            match value {
                Some(value) => self.scope.insert(name, value),
                None => self.scope.remove(&name),
            };
        }
    }

    /// A text that is computed from a secret, such as its Base64, is one too.
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, String> {
        let value = expression.evaluate(&self.scope)?;
        let is_secret = |operand: Value| operand.as_str().is_some_and(|text| self.secrets.contains(text));
        if let Some(text) = value.as_str()
            && expression.operands(&self.scope).any(is_secret)
        {
            self.secrets.add(text);
        }
        Ok(value)
    }

    /// A value that is about to be sent.
    fn argument(&mut self, expression: &Expression) -> Result<Value, Stop> {
        let value = self.evaluate(expression).map_err(|reason| Stop::at_line(expression.line, reason))?;
        if value.is_undefined() { Err(no_value(expression)) } else { Ok(value) }
    }

    /// `append` adds each value to the text so far, escaped, or says why it cannot stand there.
    pub fn fill(
        &mut self,
        pattern: &Pattern,
        mut append: impl FnMut(&mut String, &str) -> Result<(), &'static str>,
    ) -> Result<String, Stop> {
        let mut filled = String::new();
        for part in &pattern.parts {
            match part {
                Part::Literal(literal) => filled.push_str(literal),
                Part::Slot(expression) => {
                    let value = self.argument(expression)?;
                    let text = as_text(&value).ok_or_else(|| no_value(expression))?;
                    // Jinja also marks what `tojson` and `escape` give, which is safe only in HTML.
                    if value.is_safe() && expression.has_word("safe") {
                        filled.push_str(&text);
                    } else if let Err(reason) = append(&mut filled, &text) {
                        return Err(Stop::at_line(expression.line, format!("`{}` {reason}", expression.source)));
                    }
                }
            }
        }
        Ok(filled)
    }

    pub fn escaped(&mut self, pattern: &Pattern, escape: fn(&str) -> String) -> Result<String, Stop> {
        self.fill(pattern, |filled, value| {
            filled.push_str(&escape(value));
            Ok(())
        })
    }

    /// Fills in a pattern without escaping the values.
    pub fn text(&mut self, pattern: &Pattern) -> Result<String, Stop> {
        self.escaped(pattern, str::to_owned)
    }

    /// Fills in the fields of a query or a form, and leaves out those that the step lacks.
    pub fn fields(&mut self, fields: &Named<Pattern>) -> Result<Named<String>, Stop> {
        let mut filled = Vec::new();
        for (name, pattern) in fields {
            if !pattern.whole().is_some_and(|it| it.evaluate(&self.scope).is_ok_and(|value| is_absent(&value))) {
                filled.push((name.clone(), self.text(pattern)?));
            }
        }
        Ok(filled)
    }

    /// An object of which the step has no field is left out as well.
    pub fn json(&mut self, json: &Json) -> Result<Value, Stop> {
        Ok(match json {
            Json::Plain(plain) => Serde(plain).into(),
            Json::Text(pattern) => match pattern.whole() {
                Some(expression) => self.argument(expression)?,
                None => self.text(pattern)?.into(),
            },
            Json::List(items) => {
                let items: Vec<Value> = items.iter().map(|item| self.json(item)).collect::<Result<_, _>>()?;
                items.into_iter().filter(|item| !is_absent(item)).collect()
            }
            Json::Object(fields) => {
                let filled = fields.iter().map(|(key, value)| Ok((self.text(key)?, self.json(value)?)));
                let mut filled: Scope = filled.collect::<Result<_, _>>()?;
                filled.retain(|_, value| !is_absent(value));
                if filled.is_empty() && !fields.is_empty() { absent() } else { filled.into() }
            }
        })
    }
}

fn no_value(expression: &Expression) -> Stop {
    Stop::at_line(expression.line, format!("`{}` has no value in this flow", expression.source))
}
