//! What a CI job asks of mantic: shards, formats for other tools, and the project's own build and tests.

#[path = "../common/mod.rs"]
mod common;

mod builds;
mod fitting_in;
mod formats;
mod shards;
mod with_tests;
