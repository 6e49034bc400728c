//! Internal to mantic: the API model and the reach of a change.
//!
//! [`ClassPath`] is one version of a project, read from its class files. [`Changes`] compares two of them.
//! [`Sources`] is one version as its source files declare it. Nothing here runs Java.

mod access;
mod changes;
mod class_file;
mod class_path;
mod code;
mod constants;
mod declarations;
mod endings;
mod entry;
mod error;
mod exports;
mod files;
mod flow;
mod hierarchy;
mod inspect;
mod jdk;
mod model;
mod mutants;
mod reading;
mod signature;
mod source;
mod typing;
mod uses;
mod writes;

pub use access::Access;
pub use changes::{
    BlindSpot, Blindness, Changes, CodeEdit, Demand, DemandKind, Fault, FaultKind, Faults, Mark, Need, Reach, Side,
};
pub use class_path::ClassPath;
pub use declarations::{DeclarationEdit, DeclarationKind, Target, declaration_edits};
pub use endings::{Callee, Origin};
pub use error::Error;
pub use files::{FileEdit, dependency_edits, file_edits};
pub use jdk::Fixed;
pub use model::*;
pub use reading::{Known, Reading};
pub use source::{Call, Comment, Declaration, Example, Fragment, SourceNames, Sources, Statement};
pub use uses::Uses;
