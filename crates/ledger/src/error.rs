//! Why the ledger could not be used. No message holds a password.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a ledger is a file's path or a postgresql:// URL, and this is neither")]
    Location,
    #[error(transparent)]
    Postgres(#[from] pg::Error),
    #[error("{0} is not a mantic ledger, and was left as it is. Name another file with --ledger")]
    Foreign(String),
    #[error("the ledger {ledger} has schema {found}, and this mantic knows schemas up to {known}. Upgrade mantic")]
    Newer { ledger: String, found: i64, known: i64 },
    #[error("the ledger {ledger} is damaged: {cause}. Restore it from a backup, or ingest into a new one")]
    Damaged { ledger: String, cause: String },
    #[error("cannot use the ledger {ledger}: {cause}")]
    Unable { ledger: String, cause: String },
}

impl Error {
    pub fn is_usage(&self) -> bool {
        match self {
            Error::Postgres(error) => error.is_usage(),
            Error::Unable { .. } => false,
            Error::Location | Error::Foreign(_) | Error::Newer { .. } | Error::Damaged { .. } => true,
        }
    }
}
