//! What the user asks of a command, with every default filled in.

use crate::{Error, Filter};
use project::{Build, Toolchain, Version};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

/// The fields are named after their options. All paths are absolute.
pub struct Request {
    pub dir: PathBuf,
    pub toolchain: Toolchain,
    pub filter: Filter,
    pub classpath: Vec<PathBuf>,
    pub allow_read: Vec<PathBuf>,
    pub jvm_args: Vec<String>,
    pub package_private: Vec<String>,
    pub factories: Vec<String>,
    pub with_tests: bool,
    pub hints: Vec<Hint>,
    pub oracles: PathBuf,
    pub seed: u64,
    pub calls: Option<u64>,
    pub time: Option<Duration>,
    pub is_fresh: bool,
    pub jobs: usize,
    pub shard: Option<model::Shard>,
    pub formulas: infer::Wanted,
    /// Whether the report shows where each member is, for which the sources may have to be fetched.
    pub locates: bool,
    pub progress: Box<dyn Progress>,
    /// Those that belong in the report.
    pub warnings: Mutex<Vec<String>>,
}

/// A user's own terms and candidates for the formulas of a class or a method.
#[derive(Debug)]
pub struct Hint {
    pub class: String,
    pub method: Option<String>,
    pub terms: Vec<String>,
    pub candidates: Vec<String>,
}

pub trait Progress: explore::Progress {
    fn step(&self, line: &str);
    fn warn(&self, warning: &str);
}

impl Request {
    /// Shows the warning, and keeps it for the report. One that was given before is dropped.
    pub fn warn(&self, warning: String) {
        let mut known = self.warnings.lock().expect("no holder panics");
        if !known.contains(&warning) {
            self.progress.warn(&warning);
            known.push(warning);
        }
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.warnings.lock().expect("no holder panics").clone()
    }

    /// The work tree, if it has no name.
    pub fn version(&self, name: Option<&str>) -> Result<Version, Error> {
        Ok(Version::single(&self.dir, name)?)
    }

    pub fn build(&self, version: &Version) -> Result<Build, project::Error> {
        self.toolchain.build(version, &self.classpath)
    }
}
