//! Internal to mantic: logged flows, and which of them to test. It does no I/O.

mod counterfactual;
mod coverage;
mod day;
mod facets;
pub mod fact;
mod finding;
mod flow;
mod page;
mod phase;
mod production;
mod run;
mod sample;
pub mod span;

pub use counterfactual::counterfactuals;
pub use coverage::{Coverage, Share, coverage_by_day};
pub use day::Day;
pub use facets::{Facets, Kind, Pair, Roles, Violations};
pub use finding::{Diagnosis, Finding};
pub use flow::*;
pub use page::page_fields;
pub use phase::{FAILURES_TO_BE_SURE, Phase, Tally, Test, Tests, Threshold, Thresholds};
pub use production::{Cases, Production};
pub use run::{Blame, Mismatch, Outcome, Run, blame, by_cause};
pub use sample::{Pick, Policy, Sampler, Scores, Weights};
