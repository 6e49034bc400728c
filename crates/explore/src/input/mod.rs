//! Inputs: how they are made, varied, shrunk and written down. Nothing here runs code.

mod carve;
mod catalog;
mod cost;
mod encode;
mod follow_up;
mod generate;
mod generics;
mod history;
mod jdk;
mod leads;
mod literals;
mod makers;
mod mutate;
mod patterns;
#[cfg(test)]
mod properties;
mod shrink;
mod source;
mod strings;
mod tree;

pub(crate) use catalog::{Catalog, OpId, TypeId, prim_of};
pub(crate) use generate::Generator;
pub(crate) use history::History;
pub(crate) use literals::Literals;
pub(crate) use shrink::{Shrinking, shrink};
pub(crate) use source::{Style, View, arguments_source, call_statements, witness_source};
pub(crate) use tree::{Call, FollowUp, Form, Link, Node, Scenario};
