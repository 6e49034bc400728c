//! Internal to mantic: oracles and witnesses as tests for other tools. Nothing here runs Java or writes a file.
//!
//! Each target has a module that makes [`TestClass`]es, or JSON, and names what it could not express.

mod call;
mod examples;
mod expectations;
mod imports;
pub mod judging;
mod literals;
mod naming;
mod properties;
mod randoop;
mod regression;
pub mod running;
mod script;
mod test_class;

pub use call::{Sample, Sampled, param_names};
pub use examples::examples;
pub use expectations::{Expectation, Expectations};
pub use literals::Literals;
pub use properties::properties;
pub use randoop::randoop;
pub use regression::regressions;
pub use script::{Ending, WrittenCall, script};
pub use test_class::{Framework, MARK, SourceFile, Test, TestClass, quoted, source_files};

/// An oracle or a witness that is not in the export.
pub struct Omission {
    pub what: String,
    /// It completes "as …".
    pub reason: String,
}

impl Omission {
    pub fn of_oracle(topic: oracles::Topic, oracle: &model::Oracle, reason: &str) -> Omission {
        Omission { what: topic.with_oracle(oracle), reason: reason.into() }
    }
}

impl std::fmt::Display for Omission {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Left out, as {}: {}", self.reason, self.what)
    }
}
