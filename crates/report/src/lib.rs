//! Internal to mantic: the results of a run, rendered in each format.

mod checked;
mod groups;
mod html;
mod javadoc;
mod markdown;
mod mutation;
mod outline;
mod sarif;
mod style;
mod terminal;
mod wording;

pub use checked::junit;
pub use html::html;
pub use markdown::markdown;
pub use sarif::sarif;
pub use terminal::text;
