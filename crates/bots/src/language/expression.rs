//! One Jinja expression, compiled, with what it reads.

use super::functions::ENVIRONMENT;
use crate::document::{Node, Problem};
use minijinja::value::ValueKind;
use minijinja::{ErrorKind, Value};
use std::collections::{BTreeMap, BTreeSet};

/// MiniJinja recurses once for each operator of a chain, with no limit of its own.
const LONGEST: usize = 4_000;

/// The values that expressions can name.
pub type Scope = BTreeMap<String, Value>;

pub struct Expression {
    pub source: String,
    pub line: usize,
    /// Dotted paths, such as `author.id`.
    pub paths: BTreeSet<String>,
    compiled: minijinja::Expression<'static, 'static>,
}

impl Expression {
    /// A value that is an expression as a whole. Braces around it are not needed, and do no harm.
    pub fn read(node: &Node) -> Result<Expression, Problem> {
        let written = node.scalar()?;
        let bare = written.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        Expression::compile(bare.unwrap_or(&written), node.line)
    }

    pub fn compile(source: &str, line: usize) -> Result<Expression, Problem> {
        let source = source.trim().to_owned();
        if source.chars().nth(LONGEST).is_some() {
            let message =
                format!("an expression has more than {LONGEST} characters. Split it, or move its data to a file.");
            return Err(Problem { line, message });
        }
        let problem = |error: minijinja::Error| {
            let remedy = match error.kind() {
                _ if source.contains("&&") || source.contains("||") => "Write `and`, `or` and `not`.",
                _ if source.contains("{{") => "Within an expression, write names without braces.",
                ErrorKind::SyntaxError => "Write a Jinja expression, such as: status == 200 and body.state == 'open'",
                _ => "Jinja's own filters and tests are known, such as default, join, length and `is defined`.",
            };
            Problem { line, message: format!("`{source}`: {}. {remedy}", explanation(&error)) }
        };
        let compiled = ENVIRONMENT.compile_expression_owned(source.clone()).map_err(problem)?;
        // Filters and tests are looked up only when they run.
        if let Err(error) = compiled.eval(())
            && matches!(error.kind(), ErrorKind::UnknownFilter | ErrorKind::UnknownTest)
        {
            return Err(problem(error));
        }
        // MiniJinja does not list what a slice is taken of, but does list what is indexed.
        let indexed = ENVIRONMENT.compile_expression_owned(slices_as_indexes(&source)).map_err(problem)?;
        let paths = indexed.undeclared_variables(true).into_iter().collect();
        Ok(Expression { paths, source, line, compiled })
    }

    /// The first part of each path.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|path| path.split_once('.').map_or(path.as_str(), |(name, _)| name))
    }

    pub fn environment_variables(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().filter_map(|path| path.strip_prefix("env.")?.split('.').next())
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.source.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == word)
    }

    /// Whether it provides for a name that has no value.
    pub fn is_lenient(&self) -> bool {
        ["default", "defined", "undefined", "if", "or"].iter().any(|word| self.has_word(word))
    }

    pub fn evaluate(&self, scope: &Scope) -> Result<Value, String> {
        let read = self.names().filter_map(|name| Some((name, scope.get(name)?.clone())));
        let value = self.compiled.eval(Value::from_pairs(read));
        value.map_err(|error| format!("`{}`: {}", self.source, explanation(&error)))
    }

    /// How often an action has happened, by a condition that gave `value`: that is a number, or the condition is
    /// `ITEM in LIST`.
    pub fn times(&self, value: &Value, scope: &Scope) -> Option<u64> {
        if value.kind() == ValueKind::Number {
            return value.as_usize().map(|times| times as u64);
        }
        let part = |source| Expression::compile(source, self.line).ok()?.evaluate(scope).ok();
        let (item, list) = self.source.rsplit_once(" in ")?;
        let (item, list) = (part(item)?, part(list)?);
        let items = list.try_iter().ok().filter(|_| matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable))?;
        Some(items.filter(|it| *it == item).count() as u64).filter(|&times| times > 0)
    }

    /// The values at its paths, to tell whether a secret went into its result.
    pub fn operands(&self, scope: &Scope) -> impl Iterator<Item = Value> {
        self.paths.iter().filter_map(|path| {
            let mut fields = path.split('.');
            let root = scope.get(fields.next()?)?.clone();
            fields.try_fold(root, |value, field| value.get_attr(field).ok())
        })
    }
}

/// `name[a:b]` becomes `name[[b, a]]`, which has the same names.
fn slices_as_indexes(source: &str) -> String {
    let mut result = String::new();
    // For each open bracket, its place and those of its colons.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let (mut quote, mut is_escaped) = (None, false);
    for c in source.chars() {
        match (quote, c) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(opening), _) => quote = quote.filter(|_| c != opening),
            (None, '\'' | '"') => quote = Some(c),
            (None, '[' | '{' | '(') => open.push(vec![result.len()]),
            (None, ':') => open.last_mut().into_iter().for_each(|marks| marks.push(result.len())),
            (None, ']' | '}' | ')') => {
                if let Some(marks) = open.pop().filter(|marks| c == ']' && marks.len() > 1) {
                    let bounds = marks.iter().rev().map(|&mark| result.split_off(mark)[1..].trim().to_owned());
                    let bounds: Vec<String> = bounds.filter(|bound| !bound.is_empty()).collect();
                    result += &format!("[[{}]", bounds.join(", "));
                }
            }
            (None, _) => {}
        }
        result.push(c);
    }
    result
}

fn explanation(error: &minijinja::Error) -> String {
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}
