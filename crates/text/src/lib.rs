//! Internal to mantic: text as users save it, and as it is shown to them.

mod escape;
mod file;
pub mod junit;
mod suggest;

pub use escape::{markup, printable};
pub use file::{decoded, replace_file};
pub use suggest::did_you_mean;
