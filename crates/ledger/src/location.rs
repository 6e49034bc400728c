//! Where a ledger is kept.

use crate::Error;
use std::fmt;
use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

/// Neither `Display` nor `Debug` shows a password.
#[derive(Clone, Debug)]
pub enum Location {
    File(PathBuf),
    Postgres(pg::Url),
}

impl Location {
    /// A relative path starts at `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Location, Error> {
        if pg::is_url(text) {
            Ok(Location::Postgres(text.parse()?))
        } else if text.is_empty() || text.contains("://") || text.contains("password=") {
            // Taken for a path, another kind of address would be shown, and even made into a folder, with its password.
            Err(Error::Location)
        } else {
            Ok(Location::File(folder.join(text)))
        }
    }

    /// Only here is a file made, so that no later connection can replace a lost ledger with an empty one.
    pub(crate) fn make_file(&self) -> Result<(), Error> {
        match self {
            Location::File(path) if !path.exists() => (path.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| OpenOptions::new().append(true).create(true).open(path).map(drop))
                .map_err(|error| Error::Unable { ledger: self.to_string(), cause: error.to_string() }),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::File(path) => path.display().fmt(f),
            Location::Postgres(url) => url.fmt(f),
        }
    }
}
