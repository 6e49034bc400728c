//! Lists what is in a folder of the user's.

use std::io;
use std::path::{Path, PathBuf};

/// A folder that could not be listed.
#[derive(Debug)]
pub struct Unlisted {
    pub folder: PathBuf,
    pub cause: io::Error,
}

/// All that is below `root` and is no folder, sorted, except in the folders that `skip` names. Links are followed,
/// unless they lead back up.
pub fn paths_below(root: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Unlisted> {
    let mut found = Vec::new();
    collect(root, skip, &mut Vec::new(), &mut found)?;
    found.sort();
    Ok(found)
}

fn collect(
    folder: &Path,
    skip: &dyn Fn(&Path) -> bool,
    ancestors: &mut Vec<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<(), Unlisted> {
    let unlisted = |cause| Unlisted { folder: folder.to_owned(), cause };
    let real = folder.canonicalize().map_err(unlisted)?;
    if ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) {
        return Ok(());
    }
    ancestors.push(real);
    for entry in folder.read_dir().map_err(unlisted)? {
        let path = entry.map_err(unlisted)?.path();
        if !path.is_dir() {
            found.push(path);
        } else if !skip(&path) {
            collect(&path, skip, ancestors, found)?;
        }
    }
    ancestors.pop();
    Ok(())
}
