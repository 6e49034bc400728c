//! Asks Maven, with the user's own settings, and keeps its answers.

mod dependency;
mod invoke;
mod lifecycle;
mod pom;
mod reactor;
mod release;
mod resolve;
mod xml;

pub use dependency::Dependency;
pub use invoke::program;
pub use lifecycle::compile;
pub use pom::{Layout, Pom, Resources, interpolate};
pub use reactor::{Reactor, folder_of};
pub use release::{attachment, optional_class_path, release_class_path};
pub use resolve::{ClassPath, Question};
