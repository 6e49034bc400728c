//! Internal to mantic: the API model and the reach of a change.

mod model;

pub use model::*;
