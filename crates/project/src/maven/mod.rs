//! Asks Maven, with the user's own settings, and keeps its answers.

mod dependency;
mod indirect;
mod invoke;
mod lifecycle;
mod pom;
pub mod range;
mod reactor;
mod release;
mod resolve;
mod xml;

pub use dependency::Dependency;
pub use indirect::ask_each;
pub use invoke::program;
pub use lifecycle::compile;
pub use pom::{Layout, Pom, Resources, filter};
pub use reactor::{Reactor, folder_of};
pub use release::{attachment, optional_class_path, release_class_path};
pub use resolve::{ClassPath, Question};
