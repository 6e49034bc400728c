//! Internal to mantic: generates, guides and shrinks call sequences, and draws verdicts from them.
//!
//! [`members`] lists what is worth exploring, and [`diff`] explores it. `input` makes and writes down inputs without
//! running anything; `search` runs them and learns; `diff` confirms what was found and has it explained.

mod api;
mod diff;
mod input;
mod members;
mod search;

pub use api::Api;
pub use diff::{Explored, Options, Progress, Workers, diff};
pub use members::{Member, Scope, class_names, member_names, members, out_of_reach};
