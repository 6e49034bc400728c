//! Internal to mantic: what a run finds, as members with their verdicts, oracles and witnesses.
//!
//! Its JSON is a public contract: add to it, but never change it. All of it must read back, since `mantic merge` makes
//! the other formats from JSON. Nothing here renders a result or runs Java.

mod edits;
mod example;
mod json;
mod member;
mod merge;
mod mutation;
mod oracle;
mod report;
mod settle;
mod witness;

pub use edits::*;
pub use example::*;
pub use json::{from_json, json};
pub use member::*;
pub use merge::merge;
pub use mutation::*;
pub use oracle::*;
pub use report::*;
pub use witness::*;
