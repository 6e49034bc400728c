//! What went wrong with PostgreSQL, in words that never hold a password.

use postgres::error::SqlState;
use std::error::Error as _;
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the PostgreSQL URL is not valid: {0}. Write it as postgresql://user:password@host:5432/database")]
    Url(String),
    #[error("cannot set up TLS for PostgreSQL: {0}")]
    Tls(String),
    #[error("cannot connect to {url}: {}{}", explain(.cause), remedy(.cause))]
    Connect { url: String, cause: postgres::Error },
}

impl Error {
    /// Whether the URL is at fault, rather than the server or the network.
    pub fn is_usage(&self) -> bool {
        match self {
            Error::Url(_) | Error::Tls(_) => true,
            Error::Connect { cause, .. } => !remedy(cause).is_empty(),
        }
    }
}

/// The server's own message, or else the chain of causes, which the client's `Display` leaves out.
pub fn explain(error: &postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

/// Whether a new connection and another try may succeed.
pub fn is_transient(error: &postgres::Error) -> bool {
    match error.code() {
        // Classes 08, 40 and 57P: a broken connection, a deadlock, a server that stops or starts.
        Some(state) => {
            ["08", "40", "57P"].iter().any(|class| state.code().starts_with(class))
                || [SqlState::TOO_MANY_CONNECTIONS, SqlState::IDLE_IN_TRANSACTION_SESSION_TIMEOUT].contains(state)
        }
        None => error.is_closed() || error.source().is_some_and(|cause| cause.is::<io::Error>()),
    }
}

fn remedy(error: &postgres::Error) -> &'static str {
    let lacks_password = error.source().is_some_and(|cause| cause.to_string() == "password missing");
    match error.code() {
        Some(&SqlState::INVALID_CATALOG_NAME) => ". Create the database first",
        Some(state) if state.code().starts_with("28") => ". Check the user, and the password in the URL or PGPASSWORD",
        None if lacks_password => ". Give it in the URL or in PGPASSWORD",
        _ => "",
    }
}
