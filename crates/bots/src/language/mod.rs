//! The values in a template: Jinja expressions, and text and JSON with `{{ expressions }}` in them.

mod expression;
mod functions;
mod json;
mod made_up;
mod pattern;

pub use expression::{Expression, Scope};
pub use functions::{FUNCTIONS, LATER_NAMES, REPLY_NAMES, unique};
pub use json::{Json, absent, is_absent};
pub use made_up::made_up;
pub use pattern::{Part, Pattern, as_text};
