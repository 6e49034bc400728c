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
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The content of each, by its path from a root, with slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Jvm(#[from] jvm::Error),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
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
    let (mut files, mut open) = (Files::new(), vec![(root.to_owned(), String::new())]);
    while let Some((folder, prefix)) = open.pop() {
        for entry in fs::read_dir(&folder).map_err(failed(&folder))? {
            let entry = entry.map_err(failed(&folder))?;
            let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
            if path.is_dir() {
                open.push((path, name + "/"));
            } else if path.is_file() {
                files.insert(name, fs::read(&path).map_err(failed(&path))?);
            }
        }
    }
    Ok(files)
}

/// Of mantic's own Java, which javac has no reason to reject.
fn compiled(launcher: &jvm::Launcher, sources: &[(&str, &str)]) -> Result<jvm::Generated, jvm::Error> {
    launcher.compile(sources, &[launcher.asm()])?.map_err(|rejections| unexpected(&rejections[0]))
}

fn unexpected(rejection: &jvm::Rejection) -> jvm::Error {
    jvm::Error::Generated(format!("{}: {}", rejection.file, rejection.message))
}
