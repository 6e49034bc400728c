//! Internal to mantic: one result model, rendered in each format.

mod model;
mod text;

pub use model::*;
pub use text::text;

/// The report as `docs/output.md` describes it.
pub fn json(report: &Report) -> String {
    serde_json::to_string_pretty(report).expect("the model holds only text, numbers and lists") + "\n"
}
