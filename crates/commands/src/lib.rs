//! Internal to mantic: what the Java commands do, without arguments, terminals or exit statuses.
//!
//! A [`Request`] says what the user wants. A [`Session`] is the code in question, built and read. Each command is one
//! module, which turns a session into a report or into files, and imports no other command.

mod accept;
mod accepted;
mod check;
mod diff;
mod docs;
mod error;
mod examples;
mod export;
mod gate;
mod hints;
mod infer;
mod javadoc;
mod mutate;
mod packages;
mod request;
mod results;
mod scope;
mod session;
mod training;

pub use accept::{accept, offers};
pub use accepted::{Accepted, Origin, read_report};
pub use check::check;
pub use diff::diff;
pub use docs::{DocsOptions, docs};
pub use error::Error;
pub use export::{export_randoop, export_tests, watches};
pub use infer::infer;
pub use mutate::mutate;
pub use request::{Hint, Progress, Request};
pub use scope::Filter;
pub use session::Session;
pub use training::TrainingInput;
