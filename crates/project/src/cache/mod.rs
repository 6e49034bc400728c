//! Work that is done once and kept, safely under concurrent runs and kills.

mod upkeep;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Error, files, process};

/// Raised whenever the meaning of an entry changes, so that releases of mantic can share a cache folder.
const LAYOUT: &str = "v1";

/// A scratch folder this old belongs to a run that was killed outright.
const ABANDONED_AFTER: Duration = Duration::from_secs(3 * 24 * 60 * 60);

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    /// Locked, in shared mode, by every run that may be using entries.
    presence: Arc<File>,
}

impl Cache {
    /// The user's cache: `$MANTIC_CACHE`, or `mantic` in the platform's cache folder.
    pub fn open() -> Result<Cache, Error> {
        let folder = files::from_environment("MANTIC_CACHE").or_else(|| Some(platform_cache()?.join("mantic")));
        Cache::at(&folder.ok_or_else(|| Error::failure("no home folder to keep a cache in. Set MANTIC_CACHE."))?)
    }

    pub fn at(folder: &Path) -> Result<Cache, Error> {
        let root = folder.join(LAYOUT);
        files::create_folder(&root.join("scratch"))
            .map_err(|error| Error::failure(format!("{error}\nSet MANTIC_CACHE to a folder that you can write to.")))?;
        let presence = lock_file(&root.join("runs.lock"))?;
        let _ = presence.lock_shared();
        let cache = Cache { root: files::resolve(&root)?, presence: Arc::new(presence) };
        cache.remove_abandoned_scratch();
        Ok(cache)
    }

    /// The folder for `key`, which may be any text. `fill` runs only if there is none yet, and in a folder that is
    /// moved afterwards, so it must not record its path.
    pub fn entry<E: From<Error>>(
        &self,
        kind: &str,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let entry = self.place(kind, key);
        // The time of its lock file is that of its last use.
        let _ = lock_file(&entry.with_extension("lock")).map(|file| file.set_modified(SystemTime::now()));
        if entry.is_dir() {
            return Ok(entry);
        }
        let _lock = self.lock(kind, key)?;
        if !entry.is_dir() {
            let scratch = self.scratch()?;
            fill(scratch.path())?;
            publish(scratch.path(), &entry)?;
            self.note_growth();
        }
        Ok(entry)
    }

    /// A folder for what runs find, which is the same for as long as the setting and those files and folders are.
    pub fn results(&self, setting: &str, inputs: &[PathBuf]) -> Result<PathBuf, Error> {
        let mut key = setting.to_owned();
        for input in inputs {
            let files = if input.is_dir() { files::below(input, &|_| false)? } else { vec![input.clone()] };
            key.extend(files.iter().map(|file| format!("\n{} {:?}", file.display(), files::stamp(file))));
        }
        self.entry("results", &key, |_| Ok(()))
    }

    /// A temporary folder, removed on drop and by [`process::end_all`].
    pub fn scratch(&self) -> Result<Scratch, Error> {
        let parent = self.root.join("scratch");
        process::create_folder(&parent).map(Scratch).map_err(Error::cannot("create a folder in", &parent))
    }

    /// The stored answer for `key` while it `holds`, given its age; otherwise a new one from `ask`.
    pub(crate) fn answer<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        key: &str,
        holds: impl Fn(&T, Duration) -> bool,
        ask: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let file = self.answer_file(kind, key);
        let stored = || {
            let answer = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            holds(&answer, age(&file)?).then_some(answer)
        };
        if let Some(answer) = stored() {
            return Ok(answer);
        }
        let _lock = self.lock(kind, key)?;
        if let Some(answer) = stored() {
            return Ok(answer);
        }
        let answer = ask()?;
        let scratch = self.scratch()?;
        let draft = scratch.path().join("answer");
        let json = serde_json::to_vec(&answer).map_err(|cause| Error::cannot("write", &file)(cause.into()))?;
        files::write(&draft, json)?;
        publish(&draft, &file)?;
        Ok(answer)
    }

    pub(crate) fn answer_file(&self, kind: &str, key: &str) -> PathBuf {
        self.place(kind, key).with_extension("json")
    }

    /// Removes an entry or an answer in one step, so that no run sees a part of it.
    pub(crate) fn discard(&self, stored: &Path) {
        if let Ok(scratch) = self.scratch() {
            let _ = fs::rename(stored, scratch.path().join("discarded"));
        }
    }

    /// Waits for other threads and runs. The lock ends with the returned file, or with the process.
    pub(crate) fn lock(&self, kind: &str, key: &str) -> Result<File, Error> {
        let path = self.place(kind, key).with_extension("lock");
        files::create_folder(&self.root.join(kind))?;
        let file = lock_file(&path)?;
        // Where the file system has no locks, work is done twice at worst: publishing is atomic.
        let _ = file.lock();
        Ok(file)
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    fn place(&self, kind: &str, key: &str) -> PathBuf {
        self.root.join(kind).join(digest(key.as_bytes()))
    }

    fn remove_abandoned_scratch(&self) {
        for entry in fs::read_dir(self.root.join("scratch")).into_iter().flatten().flatten() {
            if age(&entry.path()).is_some_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// A temporary folder inside the cache.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        process::remove_folder(&self.0);
    }
}

/// Half of a SHA-256 in hex, which keeps paths short.
pub(crate) fn digest(content: &[u8]) -> String {
    Sha256::digest(content)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn lock_file(path: &Path) -> Result<File, Error> {
    File::options().create(true).append(true).read(true).open(path).map_err(Error::cannot("create", path))
}

fn publish(finished: &Path, place: &Path) -> Result<(), Error> {
    match process::publish(finished, place) {
        Err(_) if place.is_dir() => Ok(()),
        moved => moved.map_err(Error::cannot("write", place)),
    }
}

fn age(path: &Path) -> Option<Duration> {
    Some(fs::metadata(path).ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

fn platform_cache() -> Option<PathBuf> {
    if cfg!(windows) {
        files::from_environment("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        Some(std::env::home_dir()?.join("Library/Caches"))
    } else {
        files::from_environment("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")))
    }
}
