//! The folder that `mantic wrap` writes. It replaces only what an earlier run wrote there.

use crate::failure::Failure;
use crate::output::write;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// After its first line, it names each file of the copy.
const LIST: &str = ".mantic-wrap";
const FORMAT: &str = "mantic wrap 1";

pub struct Destination {
    folder: PathBuf,
    earlier: Vec<String>,
}

impl Destination {
    /// Refuses what would go wrong, before any work is done.
    pub fn new(dir: &Path, tests: &Path, to: &Path) -> Result<Destination, Failure> {
        let refusal = |cause: String, remedy: &str| Err(Failure::Usage(format!("{cause}.\n{remedy}")));
        let (source, folder) = (resolved(&dir.join(tests)), resolved(&dir.join(to)));
        let (tests, to, elsewhere) = (tests.display(), to.display(), "Name a new or empty folder with --to.");
        if !source.is_dir() {
            return refusal(format!("there is no folder {tests}"), "Name the source root of the tests with --tests.");
        } else if source.join(LIST).exists() {
            return refusal(format!("{tests} is wrapped already"), "Name the original tests with --tests.");
        } else if folder.starts_with(&source) || source.starts_with(&folder) {
            return refusal(format!("the copy in {to} would overlap the tests in {tests}"), elsewhere);
        }
        let list = fs::read(folder.join(LIST)).map(|bytes| text::decoded(&bytes)).unwrap_or_default();
        let is_empty = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        match list.lines().next() {
            Some(FORMAT) => Ok(Destination { folder, earlier: list.lines().skip(1).map(String::from).collect() }),
            Some(_) => refusal(format!("a newer mantic wrote {to}"), "Delete it, or update mantic."),
            None if is_empty => Ok(Destination { folder, earlier: Vec::new() }),
            None => refusal(format!("{to} exists, and is not mantic's to replace"), elsewhere),
        }
    }

    pub fn write(&self, files: &wrap::Files) -> Result<(), Failure> {
        let is_inside = |name: &&String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        for stale in self.earlier.iter().filter(|name| !files.contains_key(*name)).filter(is_inside) {
            let _ = fs::remove_file(self.folder.join(stale));
        }
        let list = String::from_iter(files.keys().map(|name| format!("\n{name}")));
        write(&self.folder.join(LIST), format!("{FORMAT}{list}\n").as_bytes())?;
        // A file that keeps its time need not be compiled again.
        let mut paths = files.iter().map(|(name, content)| (self.folder.join(name), content));
        paths.try_for_each(|(path, content)| match fs::read(&path) {
            Ok(known) if known == *content => Ok(()),
            _ => write(&path, content),
        })
    }
}

/// Without links and dots, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let existing = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(existing).unwrap_or_else(|| path.into())
}
