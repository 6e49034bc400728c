//! Internal to mantic: counts the flows in log files and in warehouses.
//!
//! Readers hand over rows as bytes. Each distinct value is parsed once, and a row is then only a few numbers, so memory
//! grows with the variety in a log and not with its length.

mod cases;
mod config;
mod count;
mod day_tally;
mod dictionary;
mod error;
mod file;
mod identity;
mod ingest;
mod mapping;
mod parts;
mod requests;
mod revision;
mod row;
mod starter;
mod store;
mod summary;
mod tally;
mod time;
mod undated;
mod value;
mod vocabulary;
mod warehouse;

pub use config::{Config, DateOrder};
pub use error::Error;
pub use file::{Log, find_logs};
pub use ingest::{Options, ingest_files};
pub use requests::{Traffic, ingest_traffic, is_traffic, propose_traffic};
pub use starter::{Starter, propose};
pub use summary::{Listener, Rejection, Summary};
pub use traffic::{Config as TrafficConfig, Draft};
pub use warehouse::{Warehouse, ingest_table};
