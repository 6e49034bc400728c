//! Internal to mantic: the arithmetic of the neural scorer.
//!
//! [`Bert`] is a pretrained encoder, which a [`Tuning`] adapts. [`Network`] is a transformer of our own on top of it,
//! which reads a [`Passage`] once and then points at one of the candidates of each step. None knows of Java or of files.

mod attention;
mod bags;
mod bert;
mod learning;
mod names;
mod network;
mod ops;
mod stored;
mod tuning;
mod wordpiece;
mod workbook;

pub use bags::{Bags, Choices, Passage, ROLES};
pub use bert::{Bert, Text};
pub use candle_core::{Error, Result};
pub use learning::{Learner, Lesson};
pub use names::Names;
pub use network::{Memory, Network};
pub use stored::Stored;
pub use tuning::Tuning;
pub use workbook::{Page, workbook};
