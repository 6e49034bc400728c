//! Internal to mantic: text as users save it, and as it is shown to them.

mod duration;
mod encoding;
mod escape;
mod file;
mod folder;
mod hash;
pub mod junit;
mod list;
mod number;
mod secret;
mod suggest;
mod zip;

pub use duration::duration;
pub use encoding::{decode, decoded, with_unix_lines};
pub use escape::{in_order, markup, printable};
pub use file::{LARGEST_GENERATED, LARGEST_HANDWRITTEN, read_at_most, read_file, replace_file, too_large};
pub use folder::{Unlisted, files_of_type, paths_below};
pub use hash::stable_hash;
pub use list::listed;
pub use number::{counted, grouped};
pub use secret::{SHORT_SECRET_WORDS, is_secret_name};
pub use suggest::did_you_mean;
pub use zip::{ZipBytes, open_zip};
