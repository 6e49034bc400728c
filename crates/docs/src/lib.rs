//! Internal to mantic: from Javadoc to oracles that compile.
//!
//! [`members`] reads the tags, and [`Library::oracles`] translates them with a [`Scorer`]. Nothing here does I/O.

mod builtin;
mod data;
mod decode;
mod oracles;
mod question;
mod read;
mod tokens;
mod trial;
mod words;

pub use builtin::{BuiltIn, Tally, Trained, train};
pub use data::{Corpus, Example, Label, Origin, Paraphrases, oracle_lines, token_lines};
pub use decode::{Draft, Reading, Scorer};
pub use oracles::{DEFAULT_CONFIDENCE, Evidence, Oracle};
pub use question::{Kind, Library, Question};
pub use read::{Member, Tag, TagName, members};
pub use tokens::{Partial, Symbol, Token};
