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

use database::{Access, Database, Fault};
use std::thread;
use std::time::{Duration, Instant};

/// Long enough for a database to restart or fail over, or for a large ingest to release SQLite's lock.
const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_millis(250);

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
        let mut first_fault: Option<Instant> = None;
        loop {
            match self.try_once(access, &work) {
                Err(Fault::Transient(cause)) if first_fault.is_none_or(|since| since.elapsed() < PATIENCE) => {
                    if first_fault.is_none() {
                        (self.on_wait)(&cause);
                        first_fault = Some(Instant::now());
                    }
                    thread::sleep(PAUSE);
                }
                result => return result.map_err(|fault| fault.at(&self.location)),
            }
        }
    }

    /// A fault drops the connection, which rolls the transaction back.
    fn try_once<T>(
        &mut self,
        access: Access,
        work: impl Fn(&mut dyn Database) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut database = self.database.take().map_or_else(|| database::connect(&self.location), Ok)?;
        let result = database.transaction(access, work)?;
        self.database = Some(database);
        Ok(result)
    }
}
