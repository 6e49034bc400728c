//! Lists what is in a folder of the user's.

use std::io;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A folder that could not be listed.
#[derive(Debug)]
pub struct Unlisted {
    pub folder: PathBuf,
    pub cause: io::Error,
}

/// All that is below `root` and is no folder, sorted, except in the folders that `skip` names. Links are followed,
/// unless they lead back up.
pub fn paths_below(root: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Unlisted> {
    let real_root = root.canonicalize().map_err(|cause| Unlisted { folder: root.to_owned(), cause })?;
    let leads_up =
        |it: &DirEntry| it.path_is_symlink() && it.path().canonicalize().is_ok_and(|to| real_root.starts_with(to));
    let is_skipped = |it: &DirEntry| it.file_type().is_dir() && (skip(it.path()) || leads_up(it));
    let mut found = Vec::new();
    for entry in WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(|it| !is_skipped(it)) {
        match entry {
            Ok(entry) => found.extend((!entry.file_type().is_dir()).then(|| entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().unwrap_or(root).to_owned() {
                broken_link if !broken_link.exists() => found.push(broken_link),
                folder => return Err(Unlisted { folder, cause: error.into() }),
            },
        }
    }
    found.sort();
    Ok(found)
}

/// Of [`paths_below`], those with this extension, without the hidden ones that editors and file systems leave.
pub fn files_of_type(root: &Path, extension: &str) -> Result<Vec<PathBuf>, Unlisted> {
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut files = paths_below(root, &is_hidden)?;
    files.retain(|file| !is_hidden(file) && file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)));
    Ok(files)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_unless_they_lead_back_up() {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("root");
        for file in ["root/a/b.TOML", "root/.git/c.toml", "root/.d.toml", "root/e.txt", "other/f.toml"] {
            crate::replace_file(&outer.path().join(file), "").unwrap();
        }
        for (link, target) in [("a/self", "."), ("up", ".."), ("aside", "../other"), ("broken.toml", "none")] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        let expected = ["a/b.TOML", "aside/f.toml", "broken.toml"].map(|file| root.join(file));
        assert_eq!(files_of_type(&root, "toml").unwrap(), expected);
    }
}
