//! An example: a few Java statements, some with the value that they give or the exception that they throw.

use spec::{code_stretches, dotted_names};
use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

const GIVES: &str = " gives ";
const THROWS: &str = " throws ";

/// javac decodes these before it looks for the end of a literal, so they would make code of a text.
const ESCAPES_THAT_END_TEXT: [&str; 5] = ["0022", "0027", "005c", "000a", "000d"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Example {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// A statement without its semicolon, or an expression.
    pub java: String,
    pub expects: Expects,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expects {
    Nothing,
    /// A Java expression.
    Value(String),
    /// That class or a subclass.
    Throw(String),
}

impl Example {
    /// The same example with the name of each outermost class put through `rename`.
    pub fn with_classes(&self, rename: &dyn Fn(&str) -> Arc<str>) -> Example {
        let whole = self.to_string();
        let variables = Vec::from_iter(dotted_names(&whole).into_iter().map(|name| &whole[name]));
        let renamed = |java: &str| {
            let (mut text, mut copied) = (String::new(), 0);
            for place in dotted_names(java) {
                let parts = Vec::from_iter(java[place.clone()].split('.'));
                let class = parts.iter().position(|part| part.starts_with(char::is_uppercase));
                let Some(class) = class.filter(|&at| at == 0 || !variables.contains(&parts[0])) else { continue };
                let class = parts[..=class].join(".");
                text += &java[copied..place.start];
                text += &rename(&class);
                copied = place.start + class.len();
            }
            text + &java[copied..]
        };
        let step = |Step { java, expects }: &Step| Step {
            java: renamed(java),
            expects: match expects {
                Expects::Nothing => Expects::Nothing,
                Expects::Value(value) => Expects::Value(renamed(value)),
                Expects::Throw(class) => Expects::Throw(renamed(class)),
            },
        };
        Example { steps: self.steps.iter().map(step).collect() }
    }
}

impl Step {
    pub fn plain(statement: &str) -> Step {
        Step { java: statement.strip_suffix(';').unwrap_or(statement).into(), expects: Expects::Nothing }
    }
}

/// `{:#}` leaves every package out.
impl Display for Example {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return write!(f, "{}", self.with_classes(&|class| spec::without_package(class).into()));
        }
        let step = |Step { java, expects }: &Step| match expects {
            Expects::Nothing => java.clone(),
            Expects::Value(value) => format!("{java}{GIVES}{value}"),
            Expects::Throw(class) => format!("{java}{THROWS}{class}"),
        };
        f.write_str(&Vec::from_iter(self.steps.iter().map(step)).join("; "))
    }
}

/// It checks only that the Java stays within its steps. The error has an offset and a message.
impl FromStr for Example {
    type Err = (usize, &'static str);

    fn from_str(text: &str) -> Result<Example, Self::Err> {
        let outermost = outermost(text)?;
        let ends = outermost.iter().copied().filter(|&at| text[at..].starts_with(';')).chain([text.len()]);
        let (mut steps, mut start) = (Vec::new(), 0);
        for end in ends {
            if !text[start..end].trim().is_empty() {
                steps.push(step(text, start..end, &outermost)?);
            }
            start = end + 1;
        }
        match steps.iter().any(|step| step.expects != Expects::Nothing) {
            true => Ok(Example { steps }),
            false => Err((text.len(), "expected `gives` and a value, or `throws` and an exception")),
        }
    }
}

fn step(text: &str, place: Range<usize>, outermost: &[usize]) -> Result<Step, (usize, &'static str)> {
    let split = |word: &str| {
        let at = *outermost.iter().find(|at| place.contains(at) && text[**at..place.end].starts_with(word))?;
        Some((text[place.start..at].trim(), text[at + word.len()..place.end].trim().to_owned()))
    };
    let (java, expects) = match (split(GIVES), split(THROWS)) {
        (None, None) => (text[place.clone()].trim(), Expects::Nothing),
        (Some((java, value)), None) if !value.is_empty() => (java, Expects::Value(value)),
        (None, Some((java, class))) if matches!(&dotted_names(&class)[..], [name] if name.len() == class.len()) => {
            (java, Expects::Throw(class))
        }
        _ => return Err((place.end, "expected one value after `gives`, or one class after `throws`")),
    };
    if java.is_empty() { Err((place.start, "expected a call")) } else { Ok(Step { java: java.into(), expects }) }
}

/// The offsets that lie outside all literals and brackets.
fn outermost(text: &str) -> Result<Vec<usize>, (usize, &'static str)> {
    let ends_text = |at: &usize| {
        let digits = text[at + 1..].trim_start_matches('u').get(..4).unwrap_or_default();
        let is_escape = text[..=*at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
        is_escape && ESCAPES_THAT_END_TEXT.iter().any(|it| it.eq_ignore_ascii_case(digits))
    };
    if let Some(at) = text.match_indices("\\u").map(|(at, _)| at).find(ends_text) {
        return Err((at, "expected a plain escape, such as `\\n`"));
    }
    // A literal that is not closed swallows the mark.
    let marked = format!("{text};");
    let (mut offsets, mut closers) = (Vec::new(), Vec::new());
    for stretch in code_stretches(&marked) {
        for (at, c) in marked[stretch.clone()].char_indices().map(|(at, c)| (stretch.start + at, c)) {
            let starts_comment = marked[at..].starts_with("/*") || marked[at..].starts_with("//");
            match c {
                '(' => closers.push(')'),
                '[' => closers.push(']'),
                '{' => closers.push('}'),
                ')' | ']' | '}' if closers.pop() != Some(c) => return Err((at, "this bracket closes nothing")),
                _ if c == '\\' || starts_comment => return Err((at, "expected Java without comments or escapes")),
                _ if closers.is_empty() => offsets.push(at),
                _ => {}
            }
        }
    }
    match offsets.pop() {
        Some(mark) if mark == text.len() => Ok(offsets),
        _ => Err((text.len(), "a bracket or a quote is not closed")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_is_split_outside_its_literals_and_lambdas() {
        let text =
            r#"a.B b = new a.B(x -> { f(); }); b.X gives "; a.B gives \\u0022"; b.g(';') throws java.io.EOFException"#;
        let example: Example = text.parse().unwrap();
        assert_eq!((example.steps.len(), example.to_string()), (3, text.into()));
        assert_eq!(
            format!("{example:#}"),
            r#"B b = new B(x -> { f(); }); b.X gives "; a.B gives \\u0022"; b.g(';') throws EOFException"#
        );
    }

    #[test]
    fn java_that_would_leave_its_step_is_refused() {
        for (text, words) in [
            ("f()", "expected `gives`"),
            ("f() gives ", "one value"),
            ("f() throws A | B", "one class"),
            ("f() gives 1 } class X {", "closes nothing"),
            ("f( gives 1", "not closed"),
            ("f() gives \"é", "not closed"),
            ("f() gives 1 /* a", "without comments"),
            ("f() gives \"\\u0022 + g() + \\u0022\"", "plain escape"),
        ] {
            assert!(text.parse::<Example>().is_err_and(|(_, message)| message.contains(words)), "{text}");
        }
    }
}
