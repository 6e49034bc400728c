//! Internal to mantic: the oracle language. It does no I/O.

mod check;
mod classes;
mod conversions;
mod eval;
mod expr;
mod java;
mod java_type;
mod lex;
mod library;
mod literal;
mod names;
mod operators;
mod overloads;
mod parse;
mod print;
mod simplify;
mod value;
mod value_type;

pub use check::{Moment, Site, TypeError, Typed, check, check_condition};
pub use classes::{Class, Classes, Field, Method};
pub use eval::{Program, Record, Unbound};
pub use expr::*;
pub use java::{JAVA_SUPPORT, Java, Variables, code_stretches, dotted_names, java_type};
pub use java_type::{JavaType, Primitive};
pub use lex::ParseError;
pub use library::{DOUBLE_TOLERANCE, FLOAT_TOLERANCE};
pub use literal::Literal;
pub use names::{is_reserved, simple_name, without_package};
pub use overloads::{Overload, choose_overload};
pub use value::*;
pub use value_type::Type;
