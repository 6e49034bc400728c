//! What the code under test may read of the user's files.

use crate::args::Settings;
use crate::failure::Failure;
use project::Build;
use std::path::PathBuf;

/// The class paths, and what --allow-read opens.
pub fn paths(settings: &Settings, builds: &[Build]) -> Result<Vec<PathBuf>, Failure> {
    if let Some(missing) = settings.allow_read.iter().find(|path| !path.exists()) {
        let remedy = "Check --allow-read, and `allow-read` in mantic.toml.";
        return Err(Failure::Usage(format!("there is no file or folder {}.\n{remedy}", missing.display())));
    }
    // A build lists all of its dependencies, while a jar that the user names may bring more.
    let named = builds.iter().flat_map(|build| build.classes.clone());
    let named = jvm::with_linked_jars(named.chain(settings.classpath.iter().map(PathBuf::from)));
    let dependencies = builds.iter().flat_map(|build| build.dependencies.clone());
    Ok(named.into_iter().chain(dependencies).chain(settings.allow_read.clone()).collect())
}
