//! Versions from name to running classes, with real git, Maven and javac.

mod cache;
mod folders;
mod gradle;
mod jdk;
mod maven;
mod names;
mod old_code;
mod releases;
mod revisions;
mod suites;
mod support;
