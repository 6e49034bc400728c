//! The ledger on a server, for runners on many machines.

use super::{Database, Dialect, Fault, Row, Value, Visit};
use pg::postgres::fallible_iterator::FallibleIterator;
use pg::postgres::types::{ToSql, Type};
use pg::postgres::{self, Client};

/// The isolation is named, since a server may have another default. The timeout frees the locks of a runner that
/// froze in the middle of a transaction. Nothing outlasts the transaction, so a connection pooler does no harm.
const DIALECT: Dialect = Dialect {
    begin_read: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    begin_write: "BEGIN ISOLATION LEVEL READ COMMITTED;
        SET LOCAL idle_in_transaction_session_timeout = '30s'",
    begin_alone: "BEGIN ISOLATION LEVEL READ COMMITTED;
        SET LOCAL idle_in_transaction_session_timeout = '5min';
        SELECT pg_advisory_xact_lock(hashtext('mantic'), hashtext(current_schema()))",
    now: "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
    skip_locked: "FOR UPDATE SKIP LOCKED",
    serial: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
    tables: "SELECT CAST(tablename AS TEXT) FROM pg_tables
        WHERE schemaname = ANY(current_schemas(false)) AND starts_with(tablename, 'mantic_')",
    prepare: "",
};

pub fn connect(url: &pg::Url) -> Result<Client, Fault> {
    url.connect().map_err(|error| match &error {
        pg::Error::Connect { cause, .. } if pg::is_transient(cause) => Fault::Transient(pg::explain(cause)),
        _ => Fault::Connect(error),
    })
}

impl Database for Client {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn script(&mut self, sql: &str) -> Result<(), Fault> {
        Ok(self.batch_execute(sql)?)
    }

    fn for_each(&mut self, sql: &str, parameters: &[Value], visit: Visit) -> Result<(), Fault> {
        let mut rows = self.query_typed_raw(sql, parameters.iter().map(typed))?;
        while let Some(row) = rows.next()? {
            visit(Row((0..row.len()).map(|column| value(&row, column)).collect::<Result<_, _>>()?))?;
        }
        Ok(())
    }
}

fn typed(value: &Value) -> (&(dyn ToSql + Sync), Type) {
    match value {
        Value::Integer(integer) => (integer, Type::INT8),
        Value::Text(text) => (text, Type::TEXT),
    }
}

fn value(row: &postgres::Row, column: usize) -> Result<Value, postgres::Error> {
    if *row.columns()[column].type_() == Type::INT8 {
        row.try_get(column).map(Value::Integer)
    } else {
        row.try_get(column).map(Value::Text)
    }
}

impl From<postgres::Error> for Fault {
    fn from(error: postgres::Error) -> Fault {
        let cause = pg::explain(&error);
        if pg::is_transient(&error) { Fault::Transient(cause) } else { Fault::Lasting(cause) }
    }
}
