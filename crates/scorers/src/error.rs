//! What can go wrong with a model. Each message has the cause, and the remedy if there is one.

use std::fmt::{self, Display, Formatter};

#[derive(Debug)]
pub enum Error {
    /// The user named something wrong.
    Usage(String),
    Failure(String),
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Error::Usage(message) | Error::Failure(message)) = self;
        f.write_str(message)
    }
}

impl From<project::Error> for Error {
    fn from(error: project::Error) -> Error {
        Error::Failure(error.to_string())
    }
}

impl From<transformer::Error> for Error {
    fn from(error: transformer::Error) -> Error {
        Error::Failure(format!("the transformer failed: {error}"))
    }
}
