//! What is asked of a database, and how a query is retried after a transient fault.

use super::sql::Dialect;
use crate::error::{Error, Result};
use crate::summary::Listener;
use backon::{BlockingRetryable, ExponentialBuilder};
use std::time::Duration;

/// The pauses double, and come to about a minute: enough for a restart or a failover.
const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(250)).with_max_times(8);

/// The type of a column, as far as it matters to the SQL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    Number,
    Date,
    Timestamp,
    /// A timestamp with a zone.
    Instant,
    List,
    Json,
    Record,
    Map,
    Other,
}

pub enum Fault {
    /// The same query may succeed later.
    Transient(String),
    Permanent(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Permanent(error)
    }
}

pub type TextRow = Vec<Option<String>>;

pub trait Engine {
    fn dialect(&self) -> Dialect;

    /// The names and types of the columns of a query that gives no rows.
    fn columns(&mut self, sql: &str) -> Result<Vec<(String, Kind)>, Fault>;

    /// Hands over the rows a page at a time. All columns of the query are text.
    fn query(&mut self, sql: &str, take: &mut dyn FnMut(TextRow) -> Result<()>) -> Result<(), Fault>;
}

pub struct Session<'a> {
    pub engine: Box<dyn Engine>,
    pub listener: &'a mut dyn Listener,
}

impl Session<'_> {
    pub fn columns(&mut self, select: &str, table: &str) -> Result<Vec<(String, Kind)>> {
        self.retrying(|engine| engine.columns(&format!("SELECT {select} FROM {table} LIMIT 0")))
    }

    /// Each try starts from nothing, so that no row counts twice.
    pub fn fold<T: Default>(&mut self, sql: &str, mut add: impl FnMut(&mut T, TextRow) -> Result<()>) -> Result<T> {
        self.retrying(|engine| {
            let mut result = T::default();
            engine.query(sql, &mut |row| add(&mut result, row)).map(|()| result)
        })
    }

    pub fn rows(&mut self, sql: &str) -> Result<Vec<TextRow>> {
        self.fold(sql, |rows: &mut Vec<TextRow>, row| {
            rows.push(row);
            Ok(())
        })
    }

    fn retrying<T>(&mut self, mut work: impl FnMut(&mut dyn Engine) -> Result<T, Fault>) -> Result<T> {
        let warn = |fault: &Fault, _| {
            if let Fault::Transient(cause) = fault {
                self.listener.retrying(cause);
            }
        };
        let retry = (|| work(&mut *self.engine)).retry(BACKOFF).when(|fault| matches!(fault, Fault::Transient(_)));
        retry.notify(warn).call().map_err(|fault| match fault {
            Fault::Permanent(error) => error,
            Fault::Transient(cause) => {
                Error::Unable(format!("{cause}. The days counted so far are kept; run it again."))
            }
        })
    }
}
