//! Internal to mantic: the files of accepted oracles. `docs/reference/oracles.md` has their format.
//!
//! A [`Folder`] reads and edits them, and hands their oracles out as entries of a report. A [`Contract`] is the oracles
//! of one such entry, from whichever source, checked against the classes. Nothing here runs Java.

mod contract;
mod error;
mod file;
mod folder;
mod hint;
mod line;
mod memory;
mod signature;
mod spelling;

pub use contract::{Clause, Contract, Topic};
pub use error::{Error, Mistake};
pub use folder::{Decision, Folder};
pub use memory::{Example, Memory};

/// A hash that is the same in every release and on every machine (FNV-1a).
pub fn digest(text: &str) -> String {
    format!("{:016x}", text::stable_hash(0xCBF2_9CE4_8422_2325, text))
}
