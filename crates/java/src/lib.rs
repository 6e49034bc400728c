//! Internal to mantic: the API model and the reach of a change.
//!
//! [`ClassPath`] is one version of a project, read from its class files. [`Changes`] compares two of them.
//! Nothing here runs Java.

mod changes;
mod class_file;
mod class_path;
mod code;
mod entry;
mod error;
mod flow;
mod hierarchy;
mod inspect;
mod jdk;
mod lexer;
mod model;
mod mutants;
mod signature;
mod sources;

pub use changes::{Changes, Mark, Reach, Side};
pub use class_path::ClassPath;
pub use error::Error;
pub use model::*;
pub use mutants::{Mutant, Operator};
pub use sources::SourceNames;
