//! Internal to mantic: generates, guides and shrinks call sequences, and draws verdicts from them.
//!
//! [`members`] lists what is worth exploring. `input` makes and writes down inputs without running anything; `search`
//! runs them and learns; `formulas` has what they show explained. Each command has a module that joins these,
//! and `run` drives them all.

mod annotations;
mod api;
mod appeal;
mod check;
mod configuration;
mod diff;
mod edits;
mod examples;
mod formulas;
mod inference;
mod input;
mod judge;
mod laws;
mod location;
mod members;
mod mutation;
mod odds;
mod param_names;
mod reasons;
mod recorded;
mod resized;
mod reuse;
mod routes;
mod run;
mod scripting;
mod search;
mod search_plan;
mod shard;
mod shortening;
mod steadiness;
mod suite;
mod thinning;

pub use annotations::diff as diff_annotations;
pub use api::Api;
pub use check::{CHECK_CALLS, JQWIK, Purpose, WitnessResult, change_ids, on_witnesses, samples, verify, vet};
pub use configuration::is_secret_file;
pub use diff::diff;
pub use edits::{Inventory, reached_edits, unreached_packages};
pub use examples::examples;
pub use inference::infer;
pub use location::Locator;
pub use members::{Member, Scope, class_names, declared_members, member_names, members, remove_far_readers};
pub use mutation::Campaign;
pub use run::{Options, Progress, UserTerm, Workers};
pub use shard::Shard;
pub use suite::Suite;
