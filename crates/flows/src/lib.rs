//! Internal to mantic: logged flows, and which of them to test. It does no I/O.

mod day;
mod flow;
mod production;
mod run;

pub use day::Day;
pub use flow::*;
pub use production::{Cases, Production};
pub use run::{Blame, Mismatch, Outcome, Run, blame, by_cause};
