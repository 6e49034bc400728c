//! What can go wrong between a version's name and its classes.

use std::io;
use std::path::Path;

/// A short message with the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    usage: bool,
}

impl Error {
    /// Whether the user named something wrong, as opposed to mantic being unable to do the job.
    pub fn is_usage(&self) -> bool {
        self.usage
    }

    pub(crate) fn usage(message: impl Into<String>) -> Error {
        Error { message: message.into(), usage: true }
    }

    pub(crate) fn failure(message: impl Into<String>) -> Error {
        Error { message: message.into(), usage: false }
    }

    /// For `map_err`: says what could not be done to which file.
    pub(crate) fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl FnOnce(io::Error) -> Error + 'a {
        move |cause| Error::failure(format!("cannot {verb} {}: {cause}", path.display()))
    }
}
