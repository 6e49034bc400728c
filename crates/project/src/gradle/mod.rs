//! Asks Gradle, with the user's own settings, and keeps its answers.

mod inputs;
mod invoke;
mod model;
mod tasks;

pub use invoke::program;
pub use model::reactor;
pub use tasks::{compile, resolve};

use crate::tree::{self, Tree};

/// The folder to run Gradle in, if the project is built with it.
pub fn root(tree: &Tree) -> Option<&str> {
    let has = |folder: &str, names: [&str; 2]| names.iter().any(|name| tree.has(&tree::child(folder, name)));
    let with_settings = tree::ancestors(&tree.project).find(|folder| has(folder, tree::GRADLE_SETTINGS));
    with_settings.or(has(&tree.project, tree::GRADLE_SCRIPTS).then_some(&tree.project))
}
