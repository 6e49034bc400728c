//! Why the bots could not start. What goes wrong within a run is its outcome instead.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{}:{line}: {message}", path.display())]
    Invalid { path: PathBuf, line: usize, message: String },
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Unable(String),
}

impl Error {
    pub fn is_usage(&self) -> bool {
        !matches!(self, Error::Unable(_))
    }
}
