//! Internal to mantic: from a version to class paths and sources.
//!
//! [`Version::pair`] reads what the user named, and [`Toolchain::build`] turns each version into a [`Build`].
//! Nothing here writes to the user's tree: whatever must be built is copied into the [`Cache`] first.

mod building;
mod built;
mod cache;
mod compile;
mod error;
mod files;
mod git;
mod glob;
mod gradle;
mod jar;
mod jdk;
mod junit;
mod language;
mod maven;
mod module;
mod module_group;
mod plan;
pub mod process;
mod reading;
mod refusal;
mod resolve;
mod suite;
mod test_files;
mod toolchain;
mod tree;
mod tuning;
mod version;
mod wrapper;

pub use built::{Build, Tests};
pub use cache::{Cache, Scratch};
pub use error::Error;
pub use git::{command as git_command, program as git_program};
pub use gradle::program as gradle_program;
pub use jdk::Jdk;
pub use maven::program as maven_program;
pub use module_group::ModuleGroup;
pub use reading::{Reading, SourceFile};
pub use test_files::TestFiles;
pub use toolchain::Toolchain;
pub use tuning::Tuning;
pub use version::Version;
