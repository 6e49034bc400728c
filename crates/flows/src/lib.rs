//! Internal to mantic: logged flows, and which of them to test. It does no I/O.

mod flow;

pub use flow::*;
