//! The values in a template: Jinja expressions, and text and JSON with `{{ expressions }}` in them.

mod expression;
mod functions;
mod json;
mod pattern;

pub use expression::{Expression, Scope};
pub use functions::{FUNCTIONS, unique};
pub use json::Json;
pub use pattern::{Part, Pattern, as_text};
