//! The syntax tree of a formula.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    This,
    Result,
    /// A parameter or a bound variable.
    Var(Arc<str>),
    /// The value that the expression had before the call.
    Old(Box<Expr>),
    Field(Box<Expr>, Arc<str>),
    Call(Box<Expr>, Arc<str>, Vec<Expr>),
    /// A static method, after its class's qualified source name.
    StaticCall(Arc<str>, Arc<str>, Vec<Expr>),
    /// A cast to the type of that qualified source name.
    Cast(Arc<str>, Box<Expr>),
}
