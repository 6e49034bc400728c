//! Internal to mantic: the oracle language. It does no I/O.

mod expr;
mod value;

pub use expr::*;
pub use value::*;
