//! The tables, and the version that says which they are.

use crate::database::{Access, Database, Fault};
use crate::{Error, Ledger};

/// Whoever changes `TABLES` raises this, and upgrades older ledgers when they are opened.
const VERSION: i64 = 1;

/// docs/internals/architecture.md describes them.
const TABLES: &str = "
    CREATE TABLE mantic_schema (version BIGINT NOT NULL);
    CREATE TABLE mantic_flows (id TEXT PRIMARY KEY, flow TEXT NOT NULL);
    CREATE TABLE mantic_sources (name TEXT PRIMARY KEY, note TEXT NOT NULL);
    CREATE TABLE mantic_counts (source TEXT NOT NULL, day TEXT NOT NULL, cases TEXT NOT NULL, PRIMARY KEY (source, day));
    CREATE TABLE mantic_tests (flow TEXT PRIMARY KEY, counterfactual BIGINT NOT NULL, deployed_on TEXT);
    CREATE TABLE mantic_rounds (number BIGINT PRIMARY KEY, day TEXT NOT NULL);
    CREATE TABLE mantic_queue (
        round BIGINT NOT NULL, slot BIGINT NOT NULL, flow TEXT NOT NULL,
        token TEXT, leased_until BIGINT NOT NULL DEFAULT 0,
        PRIMARY KEY (round, slot)
    );
    CREATE TABLE mantic_runs (
        id {serial}, token TEXT NOT NULL UNIQUE, round BIGINT, slot BIGINT,
        flow TEXT NOT NULL, day TEXT NOT NULL, version TEXT, outcome TEXT NOT NULL, detail TEXT,
        UNIQUE (round, slot)
    );
    CREATE INDEX mantic_runs_by_flow ON mantic_runs (flow, id);";

impl Ledger {
    /// A ledger that this version cannot read is an error.
    pub(crate) fn has_schema(&mut self) -> Result<bool, Error> {
        match self.transact(Access::Read, stored_version)? {
            Some(found) if found > VERSION => {
                Err(Error::Newer { ledger: self.location.to_string(), found, known: VERSION })
            }
            found => Ok(found.is_some()),
        }
    }

    pub(crate) fn create_schema(&mut self) -> Result<(), Error> {
        self.transact(Access::Outside, |database| database.script(database.dialect().prepare))?;
        self.transact(Access::Alone, |database| {
            // Another process may have been quicker.
            if stored_version(database)?.is_none() {
                database.script(&TABLES.replace("{serial}", database.dialect().serial))?;
                database.execute("INSERT INTO mantic_schema VALUES ($1)", &[VERSION.into()])?;
            }
            Ok(())
        })
    }
}

fn stored_version(database: &mut dyn Database) -> Result<Option<i64>, Fault> {
    let tables = database.query(database.dialect().tables, &[])?;
    if tables.is_empty() {
        return Ok(None);
    }
    if !tables.iter().any(|table| table.optional_text(0) == Some("mantic_schema")) {
        return Err(Fault::Foreign);
    }
    database.first("SELECT version FROM mantic_schema", &[])?.ok_or(Fault::Foreign)?.integer(0).map(Some)
}
