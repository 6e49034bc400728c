//! Asks Maven, with the user's own settings, and keeps its answers.

mod dependency;
mod invoke;
mod lifecycle;
mod pom;
mod reactor;
mod release;
mod resolve;

pub use dependency::Dependency;
pub use invoke::Refusal;
pub use lifecycle::compile;
pub use pom::{Pom, interpolate};
pub use reactor::{Reactor, folder_of};
pub use release::{optional_class_path, release_class_path, release_sources};
pub use resolve::{ClassPath, Question};
