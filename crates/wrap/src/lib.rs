//! Internal to mantic: oracles around the calls that existing tests make.
//!
//! [`Watches`] are the oracles as Java, with the classes in `java/oracles` that run them. The calls of tests are sent
//! through those either in a copy of their sources ([`wrapped`]) or as they are loaded ([`agent`]).

mod agent;
mod sources;
mod watches;

pub use agent::agent;
pub use sources::{Call, Wrapped, wrapped};
pub use watches::Watches;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

/// In megabytes. All the files of the tests are held in memory.
const LARGEST_FOLDER: u64 = 1024;

/// The content of each, by its path from a root, with slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Jvm(#[from] jvm::Error),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{} holds more than {LARGEST_FOLDER} MB, the most that mantic copies.\nName a smaller folder with --tests.", .0.display())]
    TooLarge(PathBuf),
}

/// The source of each of these classes of a folder in `java`, after its file's name.
macro_rules! embedded {
    ($folder:literal: $($class:literal),+) => {
        [$((concat!($class, ".java"), include_str!(concat!("../java/", $folder, "/", $class, ".java")))),+]
    };
}
use embedded;

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::File { path: path.into(), cause }
}

/// At any depth.
fn files_below(root: &Path) -> Result<Files, Error> {
    let mut paths = text::paths_below(root, &|_| false).map_err(|it| failed(&it.folder)(it.cause))?;
    paths.retain(|path| path.is_file());
    let size: u64 = paths.iter().filter_map(|path| path.metadata().ok()).map(|it| it.len()).sum();
    if size > LARGEST_FOLDER << 20 {
        return Err(Error::TooLarge(root.into()));
    }
    let read = |path: &PathBuf| {
        let parts = Vec::from_iter(path.iter().skip(root.iter().count()).map(|part| part.to_string_lossy()));
        Ok((parts.join("/"), text::read_file(path, LARGEST_FOLDER).map_err(failed(path))?))
    };
    paths.iter().map(read).collect()
}

/// Compiles mantic's own Java, which javac has no reason to reject.
fn compiled(launcher: &jvm::Launcher, sources: &[(&str, &str)]) -> Result<jvm::Generated, jvm::Error> {
    launcher.compile(sources, &[launcher.asm()])?.map_err(|rejections| unexpected(&rejections[0]))
}

fn unexpected(rejection: &jvm::Rejection) -> jvm::Error {
    jvm::Error::Generated(format!("{}: {}", rejection.file, rejection.message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn links_that_lead_back_up_are_not_followed() {
        let root = tempfile::tempdir().unwrap();
        text::replace_file(&root.path().join("a/B.java"), "").unwrap();
        std::os::unix::fs::symlink("..", root.path().join("a/up")).unwrap();
        assert_eq!(Vec::from_iter(files_below(root.path()).unwrap().into_keys()), ["a/B.java"]);
    }

    #[test]
    fn too_large_a_folder_is_refused() {
        let root = tempfile::tempdir().unwrap();
        std::fs::File::create(root.path().join("A.java")).unwrap().set_len((LARGEST_FOLDER << 20) + 1).unwrap();
        assert!(matches!(files_below(root.path()), Err(Error::TooLarge(_))));
    }
}
