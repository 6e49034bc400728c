//! Asks Gradle, with the user's own settings, and keeps its answers.

mod inputs;
mod invoke;
mod model;
mod tasks;

pub use invoke::program;
pub use model::reactor;
pub use tasks::{compile, resolve};

use crate::tree::{self, Tree};

pub const SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
pub const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

/// The folder to run Gradle in, if the project is built with it.
pub fn root(tree: &Tree) -> Option<&str> {
    let has = |folder: &str, names: [&str; 2]| names.iter().any(|name| tree.has(&tree::child(folder, name)));
    let with_settings = tree::ancestors(&tree.project).find(|folder| has(folder, SETTINGS));
    with_settings.or(has(&tree.project, SCRIPTS).then_some(&tree.project))
}
