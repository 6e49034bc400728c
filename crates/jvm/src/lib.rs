//! Internal to mantic: the worker JVM, its protocol and its sandbox.
//!
//! A [`Worker`] runs batches of [`Cases`] on both versions. Its process may die or hang at any time: that is the
//! outcome of one case, and a new process takes over.

mod coverage;
mod error;
mod faults;
mod footprint;
mod generated;
mod install;
mod launch;
mod mutation;
mod program;
mod question;
mod readable;
mod reply;
mod sandbox;
mod trace;
mod widen;
mod wire;
mod worker;

pub use coverage::{Coverage, Ran};
pub use error::Error;
pub use faults::{Exposed, Exposure, Planting};
pub use footprint::Footprint;
pub use generated::{Generated, Rejection};
pub use install::Installation;
pub use launch::{Launcher, Mark, Role, Versions};
pub use mutation::{Effect, MutantId, Mutated, Mutation, Plan, Target};
pub use program::{Cases, Encoder, Symbol, SymbolId};
pub use project::Tests;
pub use question::{Argument, Question};
pub use readable::{of_jvm_args as files_of_jvm_args, with_linked_jars};
pub use reply::{Difference, Note, Novelty, Observation, Operands, Place, Recording, Replay, Status, Stop, Trial};
pub use sandbox::has_landlock;
pub use trace::{CallSite, Trace, Traced, TracedCall, type_named};
pub use worker::{ByVersion, Terms, Worker};
