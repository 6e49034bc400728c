//! File operations whose errors name the file.

use std::env;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::Error;

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(Error::cannot("read", path))
}

/// In whichever encoding it was saved, and with `\n` as the end of each line.
pub fn read_text(path: &Path) -> Result<String, Error> {
    Ok(text::decoded(&read(path)?))
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    if let Some(parent) = path.parent() {
        create_folder(parent)?;
    }
    fs::write(path, content).map_err(Error::cannot("write", path))
}

pub fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(Error::cannot("create", path))
}

/// An absolute path without links, in a form that a JVM accepts.
pub fn resolve(path: &Path) -> Result<PathBuf, Error> {
    // On Windows `canonicalize` gives `\\?\` paths, which class paths cannot hold.
    let resolved = if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() };
    resolved.map_err(Error::cannot("find", path))
}

/// Every file below `root`, sorted, except in the folders that `skip` names.
pub fn below(root: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let mut found = text::paths_below(root, skip).map_err(|it| Error::cannot("list", &it.folder)(it.cause))?;
    found.retain(|path| path.is_file());
    Ok(found)
}

/// Changes whenever the file is replaced. `None` if it is gone.
pub fn stamp(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    Some(format!("{} {}", metadata.len(), modified.as_nanos()))
}

/// The first file of this name in the folders of `PATH`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// A program on `PATH`, or else in `bin` of the folder that the variable `home` names.
pub fn program(name: &str, home: &str) -> Option<PathBuf> {
    on_path(name).or_else(|| Some(from_environment(home)?.join("bin").join(name)).filter(|path| path.is_file()))
}

/// An environment variable that holds a path. Empty counts as unset.
pub fn from_environment(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o100 != 0)
}

#[cfg(unix)]
pub fn make_executable(path: &Path) -> Result<(), Error> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).map_err(Error::cannot("change", path))
}

#[cfg(not(unix))]
pub fn is_executable(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> Result<(), Error> {
    Ok(())
}
