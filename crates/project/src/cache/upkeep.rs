//! Keeps the cache within its limit, without taking an entry from a run that is using it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Cache, age};
use crate::{Error, files};

/// While other runs go on, only what none of them can have asked for is removed.
const LONGEST_RUN: Duration = Duration::from_secs(24 * 60 * 60);

/// Measuring reads every folder, so it is done only after a run that added something.
const GROWN: &str = "grown";

impl Cache {
    pub fn folder(&self) -> &Path {
        self.root.parent().unwrap_or(&self.root)
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        size_of(&self.root)
    }

    /// Removes the entries that were used longest ago, until the rest take `limit` bytes at most.
    pub fn trim(self, limit: u64) {
        if fs::remove_file(self.root.join(GROWN)).is_err() {
            return;
        }
        let is_alone = self.exclude_others();
        let entries = self.kinds().into_iter().flat_map(|kind| children(&kind)).filter(|entry| entry.is_dir());
        let measured =
            |entry: PathBuf| (age(&entry.with_extension("lock")).unwrap_or(Duration::MAX), size_of(&entry), entry);
        let mut entries: Vec<_> = entries.map(measured).collect();
        entries.sort();
        let mut total = 0;
        for (unused_for, size, entry) in entries {
            total += size;
            if total > limit && (is_alone || unused_for > LONGEST_RUN) {
                self.discard(&entry);
            } else if total > limit {
                self.note_growth();
            }
        }
    }

    pub fn clear(self) -> Result<(), Error> {
        if !self.exclude_others() {
            return Err(Error::failure("another run of mantic is using the cache\nClear it once that has ended."));
        }
        let mut folders = self.kinds().into_iter().chain(children(&self.root.join("scratch")));
        folders.try_for_each(|folder| fs::remove_dir_all(&folder).map_err(Error::cannot("remove", &folder)))
    }

    pub(super) fn note_growth(&self) {
        let _ = files::write(&self.root.join(GROWN), "");
    }

    /// If there are none, new runs wait until this cache is dropped.
    fn exclude_others(&self) -> bool {
        let _ = self.presence.unlock();
        !matches!(self.presence.try_lock(), Err(fs::TryLockError::WouldBlock))
    }

    fn kinds(&self) -> Vec<PathBuf> {
        children(&self.root).into_iter().filter(|kind| kind.is_dir() && !kind.ends_with("scratch")).collect()
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn size_of(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => children(path).iter().map(|child| size_of(child)).sum(),
        Ok(metadata) => metadata.len(),
        Err(_) => 0,
    }
}
