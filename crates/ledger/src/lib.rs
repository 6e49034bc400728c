//! Internal to mantic: what production logged and what was run, in SQLite or PostgreSQL.
//!
//! Both databases get the same SQL, and each method is one transaction. A transaction that a lost connection cuts
//! short is tried again, and its first try may have been committed, so each is written to be safe to repeat.

mod counts;
mod database;
mod error;
mod location;
mod rounds;
mod runs;
mod schema;

pub use counts::{Batch, Source, Totals};
pub use error::Error;
pub use location::Location;
pub use rounds::{Lease, Plan, Planned, Round};

use backon::{BlockingRetryable, ConstantBuilder};
use database::{Access, Database, Fault};
use std::time::{Duration, Instant};

/// Long enough for a database to restart or fail over, or for a large ingest to release SQLite's lock.
const PATIENCE: Duration = Duration::from_secs(120);
const BACKOFF: ConstantBuilder = ConstantBuilder::new().with_delay(Duration::from_millis(250)).without_max_times();

pub struct Ledger {
    location: Location,
    /// Absent after a fault, until the next transaction connects again.
    database: Option<Box<dyn Database>>,
    on_wait: Box<dyn Fn(&str)>,
}

impl Ledger {
    /// Opens the ledger, and makes it if there is none.
    pub fn create(location: &Location) -> Result<Ledger, Error> {
        location.make_file()?;
        let mut ledger = Ledger::connect(location)?;
        if !ledger.has_schema()? {
            ledger.create_schema()?;
        }
        Ok(ledger)
    }

    /// `None` if there is no ledger yet.
    pub fn open(location: &Location) -> Result<Option<Ledger>, Error> {
        if matches!(location, Location::File(path) if !path.exists()) {
            return Ok(None);
        }
        let mut ledger = Ledger::connect(location)?;
        Ok(ledger.has_schema()?.then_some(ledger))
    }

    /// `tell` hears the cause whenever the ledger begins to wait for its database.
    pub fn on_wait(self, tell: impl Fn(&str) + 'static) -> Ledger {
        Ledger { on_wait: Box::new(tell), ..self }
    }

    /// The first connection is not tried again, so that a wrong address is told at once.
    fn connect(location: &Location) -> Result<Ledger, Error> {
        let database = database::connect(location).map_err(|fault| fault.at(location))?;
        Ok(Ledger { location: location.clone(), database: Some(database), on_wait: Box::new(|_| ()) })
    }

    fn transact<T>(
        &mut self,
        access: Access,
        work: impl Fn(&mut dyn Database) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let Ledger { location, database, on_wait } = self;
        // A fault drops the connection, which rolls the transaction back.
        let attempt = || {
            let mut connection = database.take().map_or_else(|| database::connect(location), Ok)?;
            let result = connection.transaction(access, &work)?;
            *database = Some(connection);
            Ok(result)
        };
        let mut first_fault: Option<Instant> = None;
        let may_retry = |fault: &Fault| {
            let Fault::Transient(cause) = fault else { return false };
            let since = first_fault.get_or_insert_with(|| {
                on_wait(cause);
                Instant::now()
            });
            since.elapsed() < PATIENCE
        };
        attempt.retry(BACKOFF).when(may_retry).call().map_err(|fault| fault.at(location))
    }
}
