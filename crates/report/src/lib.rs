//! Internal to mantic: one result model, rendered in each format.

mod checked;
mod edits;
mod groups;
mod html;
mod javadoc;
mod json;
mod markdown;
mod merge;
mod model;
mod mutation;
mod outline;
mod sarif;
mod settle;
mod style;
mod terminal;
mod wording;

pub use checked::junit;
pub use edits::{Edit, EditKind, EditStatus, Gap, MemberName, Reliance, Role};
pub use html::html;
pub use json::{from_json, json};
pub use markdown::markdown;
pub use merge::{Shard, merge};
pub use model::*;
pub use mutation::{Breach, Fate, Kill, Mutant, Mutation, OraclePlace, Relevance};
pub use sarif::sarif;
pub use terminal::text;
