//! The outline of a method's body: enough to see under which conditions it throws or returns.

use super::headers::MAX_DEPTH;
use super::lexer::{Cursor, Token, spelled, tokens};

/// Expressions are source text on one line.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    If {
        condition: String,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// The class after `throw new`, as written. `None` if the exception comes from elsewhere.
    Throw(Option<String>),
    Return(Fragment),
    /// An expression or a declaration.
    Simple(Fragment),
    /// A loop, a `switch` or a `try`.
    Compound(Fragment),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    pub text: String,
    /// The calls of the form `a.b.c(...)` that it makes whenever it runs to its end, inner ones first.
    pub calls: Vec<Call>,
    /// The plain variables that it assigns to.
    pub assigned: Vec<String>,
    pub may_return: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// What stands before the last dot, or nothing.
    pub qualifier: String,
    /// `this` or `super` for a constructor's call of another.
    pub name: String,
    pub args: Vec<String>,
}

pub(super) fn parse(body: &str) -> Vec<Statement> {
    block(Cursor(&tokens(body)), 0)
}

fn block(mut cursor: Cursor, depth: usize) -> Vec<Statement> {
    let mut statements = Vec::new();
    while !cursor.0.is_empty() {
        statements.extend(statement(&mut cursor, depth));
    }
    statements
}

/// Several for a block.
fn statement(cursor: &mut Cursor, depth: usize) -> Vec<Statement> {
    let start = cursor.0;
    if depth == MAX_DEPTH {
        cursor.0 = &[];
        return vec![Statement::Compound(code(start))];
    }
    let is_labelled = cursor.is_at_word(0) && cursor.peek(1) == ":" && cursor.peek(2) != ":";
    let one = match cursor.peek(0) {
        "{" => return block(cursor.group(), depth + 1),
        "synchronized" => {
            cursor.take();
            cursor.group();
            return statement(cursor, depth + 1);
        }
        "if" => {
            cursor.take();
            let condition = spelled(cursor.group().0);
            let then = statement(cursor, depth + 1);
            let otherwise = if cursor.eat("else") { statement(cursor, depth + 1) } else { Vec::new() };
            Statement::If { condition, then, otherwise }
        }
        word if is_labelled || matches!(word, "for" | "while" | "switch" | "try" | "catch" | "finally" | "do") => {
            cursor.take();
            cursor.eat(":");
            if cursor.peek(0) == "(" {
                cursor.group();
            }
            statement(cursor, depth + 1);
            Statement::Compound(Fragment { calls: Vec::new(), ..code(cursor.since(start)) })
        }
        _ => {
            let mut rest = Cursor(cursor.until(&[";"]));
            cursor.take();
            if rest.eat("throw") {
                Statement::Throw(rest.eat("new").then(|| spelled(rest.until(&["(", "<"]))))
            } else if rest.eat("return") {
                Statement::Return(code(rest.0))
            } else if rest.eat("assert") {
                return Vec::new();
            } else {
                Statement::Simple(code(rest.0))
            }
        }
    };
    vec![one]
}

fn code(tokens: &[Token]) -> Fragment {
    let text = spelled(tokens);
    let is_branching = |token: &Token| matches!(token.text, "?" | "&" | "|" | "{" | "switch");
    let is_lambda = |pair: &[Token]| pair[0].text == "-" && pair[1].text == ">";
    // Type arguments such as `<?>` end the search too, which loses a call and never invents one.
    let certain = tokens.iter().position(is_branching).into_iter().chain(tokens.windows(2).position(is_lambda)).min();
    let mut calls: Vec<_> = (1..certain.unwrap_or(tokens.len())).filter_map(|open| call_at(tokens, open)).collect();
    calls.sort_by_key(|(left_after, _)| std::cmp::Reverse(*left_after));
    Fragment {
        text,
        calls: calls.into_iter().map(|(_, call)| call).collect(),
        assigned: (0..tokens.len()).filter(|&at| is_assigned(tokens, at)).map(|at| tokens[at].text.into()).collect(),
        may_return: tokens.iter().any(|token| token.text == "return"),
    }
}

/// The call whose `(` is at `open`, after the number of tokens that follow it.
fn call_at(tokens: &[Token], open: usize) -> Option<(usize, Call)> {
    if tokens[open].text != "(" || !tokens[open - 1].is_word() {
        return None;
    }
    let mut start = open - 1;
    while start >= 2 && tokens[start - 1].text == "." && tokens[start - 2].is_word() {
        start -= 2;
    }
    if start > 0 && matches!(tokens[start - 1].text, "." | "new") {
        return None;
    }
    let mut after = Cursor(&tokens[open..]);
    let mut inside = after.group();
    let mut args = Vec::new();
    while !inside.0.is_empty() {
        args.push(spelled(inside.until(&[","])));
        inside.take();
    }
    let qualifier = tokens[start..open - 1].iter().map(|token| token.text).collect::<String>();
    let call = Call { qualifier: qualifier.trim_end_matches('.').into(), name: tokens[open - 1].text.into(), args };
    Some((after.0.len(), call))
}

fn is_assigned(tokens: &[Token], at: usize) -> bool {
    let before: String = tokens[at.saturating_sub(2)..at].iter().map(|token| token.text).collect();
    let after: String = tokens[at + 1..].iter().take(4).map(|token| token.text).collect();
    let operators = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>=", "++", "--"];
    let is_changed = matches!(before.as_str(), "++" | "--")
        || after.starts_with('=') && !after.starts_with("==")
        || operators.iter().any(|operator| after.starts_with(operator));
    tokens[at].is_word() && !before.ends_with('.') && is_changed
}
