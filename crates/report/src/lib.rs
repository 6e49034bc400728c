//! Internal to mantic: one result model, rendered in each format.

mod checked;
mod json;
mod merge;
mod model;
mod mutation;
mod text;

pub use checked::junit;
pub use json::{from_json, json};
pub use merge::{Shard, merge};
pub use model::*;
pub use mutation::{Breach, Fate, Kill, Mutant, Mutation, OraclePlace, Relevance};
pub use text::{counted, text};
