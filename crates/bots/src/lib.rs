//! Internal to mantic: templates, and the bots that run a flow against a service.
//!
//! A [`Template`] says how to act on a service and how to observe it. A [`Runner`] fills it with the inputs of a flow,
//! and compares what it observes with the flow's actions. Nothing here knows any one service, or where flows come from.

mod document;
mod error;
mod language;
mod run;
mod template;
mod test_file;
mod trial;
mod webhook;

pub use document::{toml_key, toml_text};
pub use error::Error;
pub use run::{Exchange, Run, Runner, Tracer};
pub use template::Template;
pub use test_file::Test;
pub use trial::{Attempts, Trial, Verdict};
pub use webhook::Webhook;

/// A commented template for a team to start from.
pub const STARTER_TEMPLATE: &str = include_str!("template/starter.toml");
