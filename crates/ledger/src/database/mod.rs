//! The little that the ledger needs of a database, and all in which the two differ.

mod postgres;
mod sqlite;

use crate::{Error, Location};
use flows::Day;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Both databases limit the parameters of one statement.
const ROWS_A_STATEMENT: usize = 200;

pub trait Database {
    fn dialect(&self) -> &'static Dialect;

    /// Statements with neither parameters nor results.
    fn script(&mut self, sql: &str) -> Result<(), Fault>;

    /// One statement, with parameters written `$1`, `$2` and so on.
    fn for_each(&mut self, sql: &str, parameters: &[Value], visit: Visit) -> Result<(), Fault>;
}

pub type Visit<'a> = &'a mut dyn FnMut(Row) -> Result<(), Fault>;

pub struct Dialect {
    pub begin_read: &'static str,
    pub begin_write: &'static str,
    pub begin_alone: &'static str,
    /// Milliseconds since 1970 by the database's clock, since the clocks of runners may differ.
    pub now: &'static str,
    /// Ends a query for rows that no other transaction is changing.
    pub skip_locked: &'static str,
    /// The type of a primary key that counts up.
    pub serial: &'static str,
    /// Lists the tables among which the ledger's would be.
    pub tables: &'static str,
    /// Run outside a transaction, before the tables are made.
    pub prepare: &'static str,
}

#[derive(Clone, Copy)]
pub enum Access {
    /// For the one statement that no transaction may hold.
    Outside,
    /// Sees the ledger as it was at one moment.
    Read,
    Write,
    /// Writes while no other `Alone` transaction does.
    Alone,
}

pub enum Fault {
    /// Another try may succeed.
    Transient(String),
    Lasting(String),
    Damaged(String),
    Foreign,
    Connect(pg::Error),
}

/// A null has a type, because PostgreSQL asks for it.
#[derive(Clone)]
pub enum Value {
    Integer(Option<i64>),
    Text(Option<String>),
}

pub struct Row(Vec<Value>);

pub fn connect(location: &Location) -> Result<Box<dyn Database>, Fault> {
    Ok(match location {
        Location::File(path) => Box::new(sqlite::connect(path)?),
        Location::Postgres(url) => Box::new(postgres::connect(url)?),
    })
}

impl dyn Database + '_ {
    pub fn transaction<T>(
        &mut self,
        access: Access,
        work: impl Fn(&mut dyn Database) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let dialect = self.dialect();
        self.script(match access {
            Access::Outside => return work(self),
            Access::Read => dialect.begin_read,
            Access::Write => dialect.begin_write,
            Access::Alone => dialect.begin_alone,
        })?;
        let result = work(self)?;
        self.script("COMMIT")?;
        Ok(result)
    }

    pub fn execute(&mut self, sql: &str, parameters: &[Value]) -> Result<(), Fault> {
        self.for_each(sql, parameters, &mut |_| Ok(()))
    }

    pub fn query(&mut self, sql: &str, parameters: &[Value]) -> Result<Vec<Row>, Fault> {
        let mut rows = Vec::new();
        self.for_each(sql, parameters, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub fn first(&mut self, sql: &str, parameters: &[Value]) -> Result<Option<Row>, Fault> {
        Ok(self.query(sql, parameters)?.into_iter().next())
    }

    /// Adds the rows whose key is new. `table` is followed by the names of its columns.
    pub fn insert<const N: usize>(&mut self, table: &str, rows: &[[Value; N]]) -> Result<(), Fault> {
        let marks = |row: usize| (1..=N).map(|column| format!("${}", row * N + column)).collect::<Vec<_>>().join(", ");
        for rows in rows.chunks(ROWS_A_STATEMENT) {
            let values = (0..rows.len()).map(marks).collect::<Vec<_>>().join("), (");
            self.execute(
                &format!("INSERT INTO {table} VALUES ({values}) ON CONFLICT DO NOTHING"),
                rows.as_flattened(),
            )?;
        }
        Ok(())
    }
}

impl Fault {
    pub fn at(self, location: &Location) -> Error {
        let ledger = location.to_string();
        match self {
            Fault::Transient(cause) | Fault::Lasting(cause) => Error::Unable { ledger, cause },
            Fault::Damaged(cause) => Error::Damaged { ledger, cause },
            Fault::Foreign => Error::Foreign(ledger),
            Fault::Connect(error) => Error::Postgres(error),
        }
    }
}

impl Value {
    pub fn json(value: &impl Serialize) -> Value {
        Value::Text(Some(serde_json::to_string(value).expect("the ledger stores plain data")))
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Value {
        Value::Integer(Some(integer))
    }
}

impl From<Day> for Value {
    fn from(day: Day) -> Value {
        Value::Text(Some(day.to_string()))
    }
}

impl From<&str> for Value {
    /// PostgreSQL's text cannot hold a NUL. JSON escapes it, so flows keep theirs.
    fn from(text: &str) -> Value {
        Value::Text(Some(text.replace('\0', "\u{FFFD}")))
    }
}

impl Row {
    pub fn integer(&self, column: usize) -> Result<i64, Fault> {
        match self.0[column] {
            Value::Integer(Some(integer)) => Ok(integer),
            _ => Err(Fault::Damaged("a number is missing".to_owned())),
        }
    }

    pub fn optional_text(&self, column: usize) -> Option<&str> {
        match &self.0[column] {
            Value::Text(text) => text.as_deref(),
            Value::Integer(_) => None,
        }
    }

    pub fn text(&self, column: usize) -> Result<&str, Fault> {
        self.optional_text(column).ok_or_else(|| Fault::Damaged("a text is missing".to_owned()))
    }

    pub fn day(&self, column: usize) -> Result<Day, Fault> {
        self.text(column)?.parse().map_err(Fault::Damaged)
    }

    pub fn json<T: DeserializeOwned>(&self, column: usize) -> Result<T, Fault> {
        Ok(serde_json::from_str(self.text(column)?)?)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Fault {
        Fault::Damaged(error.to_string())
    }
}
