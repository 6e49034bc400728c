//! Internal to mantic: from observations to formulas. It knows nothing of Maven, processes or terminals.

mod evidence;

pub use evidence::*;
