//! Why a log could not be counted.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log, or what the configuration says of it, is at fault.
    #[error("{0}")]
    Input(String),
    /// Too many rows were bad.
    #[error("{0}")]
    Rejected(String),
    #[error("{0}")]
    Unable(String),
    #[error(transparent)]
    Ledger(#[from] ledger::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn is_usage(&self) -> bool {
        match self {
            Error::Input(_) | Error::Rejected(_) => true,
            Error::Unable(_) => false,
            Error::Ledger(error) => error.is_usage(),
        }
    }

    pub(crate) fn scratch(cause: std::io::Error) -> Error {
        Error::Unable(format!("cannot use a temporary file: {cause}. Set TMPDIR to a folder with room."))
    }
}
