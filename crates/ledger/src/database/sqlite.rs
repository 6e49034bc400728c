//! The ledger in a file.

use super::{Database, Dialect, Fault, Row, Value, Visit};
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, ToSql, params_from_iter};
use std::path::Path;
use std::time::Duration;

const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// SQLite has one writer at a time, so every write is alone.
const DIALECT: Dialect = Dialect {
    begin_read: "BEGIN",
    begin_write: "BEGIN IMMEDIATE",
    begin_alone: "BEGIN IMMEDIATE",
    now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
    skip_locked: "",
    serial: "INTEGER PRIMARY KEY",
    tables: "SELECT name FROM sqlite_schema WHERE type = 'table'",
    // With a write-ahead log, a report that is being read holds no runner up.
    prepare: "PRAGMA journal_mode = WAL",
};

pub fn connect(path: &Path) -> Result<Connection, Fault> {
    if path.is_dir() {
        return Err(Fault::Foreign);
    }
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // A commit returns only when it is on the disk.
    connection.execute_batch("PRAGMA synchronous = FULL")?;
    Ok(connection)
}

impl Database for Connection {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn script(&mut self, sql: &str) -> Result<(), Fault> {
        Ok(self.execute_batch(sql)?)
    }

    fn for_each(&mut self, sql: &str, parameters: &[Value], visit: Visit) -> Result<(), Fault> {
        let mut statement = self.prepare_cached(&sql.replace('$', "?"))?;
        let columns = statement.column_count();
        let mut rows = statement.query(params_from_iter(parameters))?;
        while let Some(row) = rows.next()? {
            visit(Row((0..columns).map(|column| row.get_ref(column).map(value)).collect::<Result<_, _>>()?))?;
        }
        Ok(())
    }
}

fn value(stored: ValueRef) -> Value {
    match stored {
        ValueRef::Integer(integer) => Value::Integer(Some(integer)),
        _ => Value::Text(stored.as_str().ok().map(str::to_owned)),
    }
}

impl ToSql for Value {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        match self {
            Value::Integer(integer) => integer.to_sql(assign),
            Value::Text(text) => text.to_sql(assign),
        }
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Fault::Transient(error.to_string()),
            Some(ErrorCode::NotADatabase) => Fault::Foreign,
            Some(ErrorCode::DatabaseCorrupt) => Fault::Damaged(error.to_string()),
            _ => Fault::Lasting(error.to_string()),
        }
    }
}
