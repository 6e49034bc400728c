//! Versions from name to running classes, with real git, Maven and javac.

mod cache;
mod folders;
mod gradle;
mod jdk;
mod maven;
mod names;
mod old_code;
mod outages;
mod releases;
mod revisions;
mod set_ups;
mod suites;
mod support;
mod unbuilt;
