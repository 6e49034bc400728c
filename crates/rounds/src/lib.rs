//! Internal to mantic: takes a log through rounds of runs to deployed tests, and runs those.
//!
//! It joins `logs`, `ledger` and `bots`. Each job takes a [`Context`], and gives a result that is both JSON and text.
//! It prints nothing: warnings and progress go to the context's [`Listener`].

mod context;
mod dashboard;
mod deploy;
mod error;
mod flow_json;
mod ingest;
mod init;
mod round;
mod sampling;
mod snapshot;
mod suite;

pub use bots::Tracer;
pub use context::{Context, DEFAULT_LEDGER, Listener, Pace, Progress};
pub use dashboard::Overview;
pub use deploy::{DeployOptions, deploy};
pub use error::Error;
pub use ingest::{IngestOptions, ingest};
pub use init::{InitOptions, init};
pub use round::Rounds;
pub use sampling::Sampling;
pub use snapshot::Snapshot;
pub use suite::{Results, Suite, Verdict};
