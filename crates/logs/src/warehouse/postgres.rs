//! PostgreSQL. Each query runs in a transaction that can only read, and its rows come through a portal.

use super::engine::{Engine, Fault, Kind, TextRow};
use super::sql::Dialect;
use crate::error::{Error, Result};
use pg::postgres::types::{Kind as Shape, Type};
use pg::postgres::{self, Client, Transaction};

const ROWS_A_PAGE: i32 = 5_000;

pub struct Postgres {
    url: pg::Url,
    zone: String,
    /// Absent after a fault.
    client: Option<Client>,
}

impl Postgres {
    /// The first connection is not tried again, so that a wrong address is told at once.
    pub fn connect(url: &pg::Url, zone: &str) -> Result<Postgres> {
        Ok(Postgres { client: Some(url.connect()?), url: url.clone(), zone: zone.to_owned() })
    }

    fn transact<T>(&mut self, work: impl FnOnce(&mut Transaction) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut client = match self.client.take().map_or_else(|| self.url.connect(), Ok) {
            Ok(client) => client,
            Err(error) if error.is_usage() => return Err(Fault::Permanent(error.into())),
            Err(error) => return Err(Fault::Transient(error.to_string())),
        };
        let mut transaction = client.build_transaction().read_only(true).start()?;
        // Set for the transaction alone, because a pooler may give each one another session.
        let settings = "SELECT set_config('TimeZone', $1, true), set_config('DateStyle', 'ISO', true)";
        transaction.execute(settings, &[&self.zone])?;
        let result = work(&mut transaction)?;
        transaction.commit()?;
        self.client = Some(client);
        Ok(result)
    }
}

impl Engine for Postgres {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn columns(&mut self, sql: &str) -> Result<Vec<(String, Kind)>, Fault> {
        self.transact(|transaction| {
            Ok(transaction.prepare(sql)?.columns().iter().map(|it| (it.name().to_owned(), kind(it.type_()))).collect())
        })
    }

    fn query(&mut self, sql: &str, take: &mut dyn FnMut(TextRow) -> Result<()>) -> Result<(), Fault> {
        self.transact(|transaction| {
            let portal = transaction.bind(sql, &[])?;
            loop {
                let page = transaction.query_portal(&portal, ROWS_A_PAGE)?;
                for row in &page {
                    take((0..row.len()).map(|column| row.try_get(column)).collect::<Result<_, _>>()?)?;
                }
                if page.len() < ROWS_A_PAGE as usize {
                    return Ok(());
                }
            }
        })
    }
}

fn kind(of: &Type) -> Kind {
    match (of, of.kind()) {
        (_, Shape::Domain(base)) => kind(base),
        (_, Shape::Array(_)) => Kind::List,
        (_, Shape::Composite(_)) => Kind::Record,
        (&Type::TEXT | &Type::VARCHAR | &Type::BPCHAR, _) => Kind::Text,
        (&Type::INT2 | &Type::INT4 | &Type::INT8 | &Type::NUMERIC | &Type::FLOAT4 | &Type::FLOAT8, _) => Kind::Number,
        (&Type::DATE, _) => Kind::Date,
        (&Type::TIMESTAMP, _) => Kind::Timestamp,
        (&Type::TIMESTAMPTZ, _) => Kind::Instant,
        (&Type::JSON | &Type::JSONB, _) => Kind::Json,
        _ => Kind::Other,
    }
}

impl From<postgres::Error> for Fault {
    fn from(error: postgres::Error) -> Fault {
        let cause = format!("PostgreSQL: {}", pg::explain(&error));
        match error.code().and_then(|state| state.code().get(..2)) {
            _ if pg::is_transient(&error) => Fault::Transient(cause),
            Some("22") => {
                Fault::Permanent(Error::Input(format!("{cause}. Correct the value, or read a view without it.")))
            }
            Some("3F" | "42" | "0A") => {
                Fault::Permanent(Error::Input(format!("{cause}. Check --table, and the user's rights.")))
            }
            _ => Fault::Permanent(Error::Unable(cause)),
        }
    }
}

impl From<pg::Error> for Error {
    fn from(error: pg::Error) -> Error {
        if error.is_usage() { Error::Input(error.to_string()) } else { Error::Unable(error.to_string()) }
    }
}
