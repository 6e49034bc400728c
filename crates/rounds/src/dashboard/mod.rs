//! What the ledger says: phases, coverage, findings and the next step, for a terminal and as a page.

mod advice;
pub mod findings;
mod overview;
mod page;
mod terminal;

pub use advice::next_step;
pub use findings::Group;
pub use overview::{DayRow, Overview, fraction, percent};
