//! Internal to mantic: from Javadoc to oracles that compile.
//!
//! [`members`] reads the tags, and [`Library::oracles`] translates them with a [`Scorer`]. Nothing here does I/O.

mod builtin;
mod data;
mod decode;
mod filter;
mod guards;
mod misreadings;
mod oracles;
mod phrases;
mod question;
mod read;
mod suspicions;
mod tokens;
mod trial;
mod vocabulary;
mod words;

pub use builtin::{BuiltIn, BuiltInReading, Clue, Clues, Role, Tally, Trained, train, unrehearsed};
pub use data::{Corpus, Example, Formula, Label, Origin, Paraphrases, Wordings, oracle_lines, token_lines};
pub use decode::{Answer, Draft, Reading, Scorer, drafts};
pub use filter::Partial;
pub use oracles::{DEFAULT_CONFIDENCE, Evidence, Oracle};
pub use question::{Kind, Library, Question};
pub use read::{Member, Tag, TagName, member, members};
pub use suspicions::Suspicion;
pub use tokens::{Symbol, Token};
