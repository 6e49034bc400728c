//! Scenarios: how they are made, varied, shrunk and written down. Nothing here runs code.
//!
//! A [`Scenario`] is a tree of values. Each form of value is one module in `forms`, and `sources` lists where new values
//! come from. `witness` writes a scenario as Java, and one of the `observers` writes what it gives back.

mod aiming;
mod carve;
mod catalog;
mod clues;
mod collaborators;
mod dialect;
mod documents;
pub(crate) mod extremes;
mod follow_up;
mod forms;
mod frameworks;
mod generator;
mod generics;
mod grammar;
mod history;
mod jdk;
mod lawful;
mod literals;
mod makers;
mod mocks;
mod mutate;
mod observers;
mod patterns;
mod pending;
mod printer;
#[cfg(test)]
mod properties;
mod random;
mod recipes;
mod records;
mod resources;
mod scenario;
mod seeds;
mod shrink;
mod solve;
mod sources;
mod strings;
mod stubs;
mod tokens;
mod usage;
mod witness;
mod world;

pub(crate) use catalog::{Catalog, OpId, Template, TypeId, prim_of};
pub(crate) use clues::Clues;
pub(crate) use collaborators::{STATIC_ENTRIES, mockito_for};
pub(crate) use forms::{Call, Form};
pub(crate) use generator::Generator;
pub(crate) use history::History;
pub(crate) use lawful::{has_senseless_setting, is_lawful};
pub(crate) use literals::Literals;
pub(crate) use observers::{guesses, is_exact};
pub(crate) use printer::Style;
pub(crate) use random::Random;
pub(crate) use scenario::{FollowUp, Link, Node, Scenario};
pub(crate) use seeds::Seed;
pub(crate) use shrink::{Shrinking, shrink};
pub(crate) use stubs::with_exact_arguments;
pub(crate) use witness::{View, arguments_source, shown_type, witness, witness_source, written_call};
pub(crate) use world::{Setting, World};
