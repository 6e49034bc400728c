//! Asks Maven, with the user's own settings, and keeps its answers.

mod dependency;
mod invoke;
mod lifecycle;
mod pom;
pub mod range;
mod reactor;
mod xml;

pub use dependency::{Dependency, element};
pub use invoke::{invoke, program};
pub use lifecycle::compile;
pub use pom::{Layout, Pom, Resources, filter};
pub use reactor::{Reactor, folder_of};
