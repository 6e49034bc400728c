//! From a version to its classes, its dependencies and its sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::maven::{self, Dependency};
use crate::tree::Tree;
use crate::vantage::Share;
use crate::version::Origin;
use crate::{Cache, Error, Jdk, Tuning, Version, compile, files, jar};

/// What building needs. Threads may share one.
pub struct Toolchain {
    pub jdk: Jdk,
    pub cache: Cache,
    /// Whether Maven must do without the network.
    pub offline: bool,
    pub tuning: Tuning,
    /// Gets one short line before each slow step.
    pub progress: Box<dyn Fn(&str) + Send + Sync>,
}

/// A version, ready to run. All paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// The version's own jars or class folders.
    pub classes: Vec<PathBuf>,
    /// What those need, ending with the extra class path.
    pub dependencies: Vec<PathBuf>,
    /// Where the build departs from what the project asks for.
    pub warnings: Vec<String>,
    /// The packages that a `module-info.java` of its own keeps from callers.
    pub unexported: Vec<String>,
    /// For sources: the content of each main Java file that no module compiles, by its path in the project.
    pub unbuilt: Option<BTreeMap<String, String>>,
    pub(crate) shares: Vec<Share>,
    pub(crate) sources: Vec<PathBuf>,
    /// The paths of its source files in its tree.
    pub(crate) source_paths: Vec<String>,
    /// The release whose sources jar is fetched on demand.
    pub(crate) release: Option<Dependency>,
}

impl Build {
    /// Where the user finds the source file `org/example/A.java`. For a jar, that is all that can be said.
    pub fn path_of(&self, file: &str) -> String {
        let end = format!("/{file}");
        self.source_paths.iter().find(|path| path.ends_with(&end)).map_or(file, String::as_str).to_owned()
    }
}

impl Toolchain {
    /// One that may use the network, and says nothing.
    pub fn new(jdk: Jdk, cache: Cache) -> Toolchain {
        Toolchain { jdk, cache, offline: false, tuning: Tuning::default(), progress: Box::new(|_| ()) }
    }

    /// Builds whatever the cache lacks of `version`.
    pub fn build(&self, version: &Version, extra_class_path: &[PathBuf]) -> Result<Build, Error> {
        let extra: Vec<PathBuf> = extra_class_path.iter().map(|entry| existing(entry)).collect::<Result<_, _>>()?;
        let mut build = match (self.tree_of_sources(version)?, &version.origin) {
            (Some(tree), _) => compile::build(self, tree, &extra, &version.to_string())?,
            (_, Origin::Release(release)) => jar::of_release(self, release)?,
            (_, Origin::Jar(path)) => jar::of_file(self, path)?,
            (_, Origin::Folder(folder)) => jar::of_folder(folder, &Tree::of_folder(folder, &self.cache)?)?,
            (_, Origin::Commit(..) | Origin::WorkTree(_)) => unreachable!("a repository holds sources"),
        };
        build.dependencies.extend(extra);
        Ok(build)
    }

    /// `None` for a version that is compiled already.
    pub(crate) fn tree_of_sources(&self, version: &Version) -> Result<Option<Tree>, Error> {
        Ok(match &version.origin {
            Origin::Release(_) | Origin::Jar(_) => None,
            Origin::Folder(folder) => Some(Tree::of_folder(folder, &self.cache)?).filter(|tree| {
                tree.below(&tree.project).any(|path| path.ends_with(".java")) || folder.join("pom.xml").is_file()
            }),
            Origin::Commit(repository, id) => Some(Tree::of_commit(repository, id)?),
            Origin::WorkTree(repository) => Some(Tree::of_work_tree(repository, &self.cache)?),
        })
    }

    /// Source roots or sources jars. Empty if there are none.
    pub fn sources(&self, build: &Build) -> Vec<PathBuf> {
        match &build.release {
            Some(release) => maven::attachment(self, release, "sources").into_iter().collect(),
            None => build.sources.clone(),
        }
    }

    /// The jar of `group:artifact:version`, without its dependencies.
    pub fn artifact(&self, coordinates: &str) -> Result<PathBuf, Error> {
        let artifact = Dependency::parse(coordinates)
            .ok_or_else(|| Error::usage(format!("{coordinates} is not of the form group:artifact:version")))?;
        Ok(maven::release_class_path(self, &artifact.alone())?.0)
    }
}

pub(crate) fn existing(entry: &Path) -> Result<PathBuf, Error> {
    files::resolve(entry).map_err(|_| Error::usage(format!("--classpath: {} does not exist", entry.display())))
}
