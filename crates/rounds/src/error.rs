//! Why a job gave no result.

use std::io;
use std::path::Path;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Wrong usage or bad input.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Unable(String),
    /// A file could not be written.
    #[error("{0}")]
    Unwritable(String),
}

impl Error {
    pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Unwritable(format!("cannot write {}: {cause}", path.display()))
    }
}

macro_rules! from_errors_of {
    ($($source:ident),+) => {$(
        impl From<$source::Error> for Error {
            fn from(error: $source::Error) -> Error {
                if error.is_usage() { Error::Usage(error.to_string()) } else { Error::Unable(error.to_string()) }
            }
        }
    )+};
}
from_errors_of!(bots, ledger, logs);
