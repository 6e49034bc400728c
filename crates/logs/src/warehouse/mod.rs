//! Has a warehouse do the counting, so that only counted flows travel.

mod answer;
mod engine;
mod ingest;
mod postgres;
mod queries;
mod sql;
mod table;
mod time;
mod trino;

pub use ingest::ingest_table;

use crate::error::{Error, Result};
use engine::Engine;

pub struct Warehouse(Address);

enum Address {
    Postgres(pg::Url),
    Trino(trino::Url),
}

impl Warehouse {
    /// `None` if the word is no URL. No error shows it, since it may hold a password.
    pub fn parse(word: &str) -> Result<Option<Warehouse>> {
        let Some((scheme, _)) = word.split_once("://") else { return Ok(None) };
        let address = match scheme {
            "trino" => Address::Trino(trino::Url::parse(word)?),
            _ if pg::is_url(word) => Address::Postgres(word.parse()?),
            _ => {
                return Err(Error::Input(
                    "a log is a file, a postgresql:// URL or a trino:// URL. \
                     Pipe anything else in: `… | mantic flows ingest -`"
                        .into(),
                ));
            }
        };
        Ok(Some(Warehouse(address)))
    }

    /// The warehouse's address without the user, since a table is the same whoever reads it.
    fn place(&self) -> String {
        match &self.0 {
            Address::Postgres(url) => {
                url.to_string().rsplit('@').next().unwrap_or_default().replace("postgresql://", "")
            }
            Address::Trino(url) => url.place.clone(),
        }
    }

    fn connect(&self, zone: &str) -> Result<Box<dyn Engine>> {
        Ok(match &self.0 {
            Address::Postgres(url) => Box::new(postgres::Postgres::connect(url, zone)?),
            Address::Trino(url) => Box::new(trino::Trino::new(url, zone)),
        })
    }
}
