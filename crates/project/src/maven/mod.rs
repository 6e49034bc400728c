//! Asks Maven, with the user's own settings, and keeps its answers.

mod dependency;
mod invoke;
mod release;
mod resolve;

pub use dependency::Dependency;
pub use release::{release_class_path, release_sources};
