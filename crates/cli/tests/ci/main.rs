//! What a CI job asks of mantic: shards, formats for other tools, and the project's own build and tests.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/server.rs"]
mod server;

mod action;
mod builds;
mod causes;
mod containment;
mod edits;
mod fitting_in;
mod formats;
mod frameworks;
mod limits;
mod modules;
mod parsers;
mod plugins;
mod reading;
mod reuse;
mod shards;
mod upgrades;
mod with_tests;
