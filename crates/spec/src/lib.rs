//! Internal to mantic: the oracle language. It does no I/O.

mod eval;
mod expr;
mod lex;
mod library;
mod literal;
mod names;
mod operators;
mod parse;
mod print;
mod simplify;
mod value;

pub use eval::{Program, Record, Unbound};
pub use expr::*;
pub use library::{DOUBLE_TOLERANCE, FLOAT_TOLERANCE};
pub use literal::Literal;
pub use parse::ParseError;
pub use value::*;
