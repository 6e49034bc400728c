//! One module of a project, whichever tool builds it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

#[derive(Debug, Default)]
pub struct Module {
    pub folder: String,
    /// Whether it is a part of the version, and not only needed by one.
    pub is_own: bool,
    /// The modules that it needs, directly or not, by their place in the plan.
    pub upstream: Vec<usize>,
    /// The folders of its sources, in whatever language.
    pub roots: Vec<String>,
    pub sources: Vec<String>,
    pub resources: Vec<Resource>,
    /// The name under which other modules have a release of it among their libraries.
    pub library_name: String,
    pub library_versions: BTreeMap<String, String>,
    /// Jars that come before the plan's when it is compiled.
    pub compiled_against: Vec<PathBuf>,
    /// As in its POM.
    pub output_folders: [String; 2],
    pub level: Level,
    pub encoding: Option<String>,
    /// For filtered resources.
    pub properties: BTreeMap<String, String>,
    /// Empty if its annotation processors are those on its class path.
    pub processor_path: Vec<PathBuf>,
    pub compiler_options: Vec<String>,
    /// Whether javac alone would give only a part of its classes.
    pub needs_plugins: bool,
}

#[derive(Debug)]
pub struct Resource {
    pub path: String,
    /// Its path among the classes.
    pub name: String,
    pub filtered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Main,
    Tests,
}

/// The Java that a module is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Level {
    Declared(u32),
    /// A build file names none, as was usual when the compiler's default was the only choice.
    Unstated,
    /// There is no build file that mantic reads.
    #[default]
    Current,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Maven,
    Gradle,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
