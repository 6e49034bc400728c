//! The tokens in which a scorer writes an oracle, and their types.
//!
//! Tokens follow the order of an English sentence, so they differ from Java's in two ways. Whatever applies to one
//! operand comes after it: `x` `Double.isNaN()` `!` is `!Double.isNaN(x)`. A claim comes before its condition:
//! `result` `==` `null` `if` `x` `==` `null`.

mod members;
mod spell;
mod types;

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use spec::{BinaryOp, Expr, Fold, JavaType, Literal, Matcher, UnaryOp, simple_name};

use crate::words::{self, Word};
pub(crate) use members::is_observer;
pub(crate) use spell::{canonical, plain, spelled};
pub(crate) use types::{Sort, Type, Types};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    This,
    Result,
    /// With its place.
    Param(Arc<str>, usize),
    /// The variable of a quantifier, the outermost being 0.
    Bound(usize),
    Literal(Literal),
    /// A static field, or a class literal.
    Constant(Rc<Symbol>),
    Open,
    Range(Fold),

    Member(Rc<Symbol>),
    /// A static method, whose first argument is the operand before it.
    Function(Rc<Symbol>),
    Index,
    Stream(Matcher),
    Unary(UnaryOp),
    Old,
    Cast(Rc<Symbol>),
    InstanceOf(Rc<Symbol>),

    Binary(BinaryOp),
    /// `==` between truth values, which binds less tightly than `||`.
    Iff,
    /// `==>` with its sides exchanged.
    If,
    /// `&&` between cases, which binds least of all.
    Also,
    Then,
    Else,
    Comma,
    Close,
    End,
}

/// A field, a class, or the overloads of a method.
#[derive(Debug)]
pub struct Symbol {
    /// The qualified source name of the class, or of a static member's class.
    pub class: Arc<str>,
    pub name: Arc<str>,
    /// For each overload, the types of the operands after the first. A field has none.
    pub overloads: Vec<Vec<JavaType>>,
    /// What the first overload gives.
    pub ty: JavaType,
    text: String,
    /// Those of its name, without `get` and the like.
    pub(crate) stems: Vec<Word>,
}

/// `near` belongs to the language, and is offered as a function of this class.
const LANGUAGE: &str = "";

impl Symbol {
    pub(crate) fn new(
        class: &str,
        name: &str,
        overloads: Vec<Vec<JavaType>>,
        ty: JavaType,
        text: String,
    ) -> Rc<Symbol> {
        let mut stems = words::stems(name);
        if stems.len() > 1 && ["get", "is", "has", "to", "as"].map(words::stem).contains(&stems[0]) {
            stems.remove(0);
        }
        Rc::new(Symbol { class: class.into(), name: name.into(), overloads, ty, text, stems })
    }

    /// Whether arguments and a `)` follow it.
    pub fn is_open(&self) -> bool {
        self.overloads.iter().any(|overload| !overload.is_empty())
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Symbol) -> bool {
        self.text == other.text && self.class == other.class
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

/// `.name` for a field, `.name()` for a call with no more arguments, and `.name(` otherwise. `more` counts those.
pub(crate) fn member_text(class: &str, name: &str, more: Option<usize>) -> String {
    format!("{}.{name}{}", simple_name(class), more.map_or("", |more| if more == 0 { "()" } else { "(" }))
}

impl Token {
    /// How the token data set spells it.
    pub fn text(&self) -> Cow<'_, str> {
        use Token::*;
        Cow::Borrowed(match self {
            Bound(depth) => return format!("#{depth}").into(),
            Literal(literal) => return literal.to_string().into(),
            Range(fold) => return format!("{}(", fold.spelling()).into(),
            Stream(matcher) => return format!(".stream().{}(", matcher.spelling()).into(),
            Constant(symbol) | Member(symbol) | Function(symbol) | Cast(symbol) | InstanceOf(symbol) => &symbol.text,
            Param(name, _) => name,
            Unary(UnaryOp::Negate) => "-()",
            Unary(op) => op.spelling(),
            Binary(op) => op.spelling(),
            This => "this",
            Result => "result",
            Open => "(",
            Index => "[",
            Old => "old()",
            Iff => "<==>",
            If => "if",
            Also => "&&&",
            Then => "?",
            Else => ":",
            Comma => ",",
            Close => ")",
            End => ";",
        })
    }

    /// How tightly it binds, if it stands between operands.
    pub(crate) fn precedence(&self) -> Option<u8> {
        match self {
            Token::Also => Some(0),
            Token::If => Some(1),
            Token::Iff => Some(2),
            Token::Else => Some(3),
            Token::Binary(op) => Some(3 + op.precedence()),
            _ => None,
        }
    }

    /// The lists of types that its operands after the first may have, if it opens a bracket.
    pub(crate) fn further_operands(&self) -> Cow<'_, [Vec<JavaType>]> {
        let (int, boolean) = (JavaType::INT, JavaType::BOOLEAN);
        Cow::Owned(vec![match self {
            Token::Member(symbol) | Token::Function(symbol) => return Cow::Borrowed(&symbol.overloads),
            Token::Range(Fold::Forall | Fold::Exists) => vec![int, boolean],
            Token::Range(_) => vec![int.clone(), int],
            Token::Index => vec![int],
            Token::Stream(_) => vec![boolean],
            _ => Vec::new(),
        }])
    }

    /// The expression that it makes of its operands. `var` is the variable of a quantifier.
    pub(crate) fn applied(&self, operands: Vec<Expr>, var: &Arc<str>) -> Expr {
        let mut operands = operands.into_iter();
        let mut next = || Box::new(operands.next().expect("the filter counted the operands"));
        match self {
            Token::Member(it) if it.overloads.is_empty() => Expr::Field(next(), it.name.clone()),
            Token::Member(it) => Expr::Call(next(), it.name.clone(), operands.collect()),
            Token::Function(it) if &*it.class == LANGUAGE => Expr::Near(operands.collect()),
            Token::Function(it) => Expr::StaticCall(it.class.clone(), it.name.clone(), operands.collect()),
            Token::Constant(it) => Expr::StaticField(it.class.clone(), it.name.clone()),
            Token::Cast(it) => Expr::Cast(it.class.clone(), next()),
            Token::InstanceOf(it) => Expr::InstanceOf(next(), it.class.clone()),
            Token::Index => Expr::Index(next(), next()),
            Token::Range(fold) => {
                Expr::Range { fold: *fold, var: var.clone(), low: next(), high: next(), body: next() }
            }
            Token::Stream(matcher) => Expr::Stream { matcher: *matcher, items: next(), var: var.clone(), body: next() },
            Token::Unary(op) => Expr::Unary(*op, next()),
            Token::Old => Expr::Old(next()),
            Token::Binary(op) => Expr::Binary(*op, next(), next()),
            Token::Iff => Expr::Binary(BinaryOp::Eq, next(), next()),
            Token::Also => Expr::Binary(BinaryOp::And, next(), next()),
            Token::If => {
                let claim = next();
                Expr::Binary(BinaryOp::Implies, next(), claim)
            }
            Token::Else => Expr::Conditional(next(), next(), next()),
            Token::This => Expr::This,
            Token::Result => Expr::Result,
            Token::Param(name, _) => Expr::Var(name.clone()),
            Token::Bound(_) => Expr::Var(var.clone()),
            Token::Literal(literal) => Expr::Literal(literal.clone()),
            Token::Open | Token::Then | Token::Comma | Token::Close | Token::End => *next(),
        }
    }
}
