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
    /// A digest of each file that the classes should owe something to, and do not, by its path in the project or jar:
    /// main sources that were not compiled, classes for another Java, and build files that were not read in full.
    /// `None` for a folder of classes.
    pub unbuilt: Option<BTreeMap<String, String>>,
    /// Those of the profiles asked for that it does not have. `None` if Maven did not read it.
    pub(crate) unknown_profiles: Option<Vec<String>>,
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
            (_, Origin::Folder(folder)) => jar::of_folder(self, folder, &Tree::of_folder(folder, self)?)?,
            (_, Origin::Commit(..) | Origin::WorkTree(_)) => unreachable!("a repository holds sources"),
        };
        build.dependencies.extend(extra);
        Ok(build)
    }

    /// A profile that one version lacks was added or removed. One that all lack is misspelt.
    pub fn check_profiles(&self, builds: &[Build]) -> Result<(), Error> {
        let unknown = Vec::from_iter(builds.iter().filter_map(|build| build.unknown_profiles.as_ref()));
        let is_misspelt = |name: &&String| unknown.iter().all(|names| names.contains(name));
        let Some(name) = unknown.iter().copied().flatten().find(is_misspelt) else { return Ok(()) };
        let remedy = "`mvn help:all-profiles` lists those that there are.";
        Err(Error::usage(format!("--maven-profile: neither a POM nor settings.xml has a profile `{name}`\n{remedy}")))
    }

    /// Whether it is the cache, or Maven's local repository, which CI often puts in the checkout.
    pub(crate) fn keeps(&self, folder: &Path) -> bool {
        folder == self.cache.root() || self.tuning.local_repository.as_deref() == Some(folder)
    }

    /// `None` for a version that is compiled already.
    pub(crate) fn tree_of_sources(&self, version: &Version) -> Result<Option<Tree>, Error> {
        Ok(match &version.origin {
            Origin::Release(_) | Origin::Jar(_) => None,
            Origin::Folder(folder) => Some(Tree::of_folder(folder, self)?).filter(|tree| {
                tree.below(&tree.project).any(|path| path.ends_with(".java")) || folder.join("pom.xml").is_file()
            }),
            Origin::Commit(repository, id) => Some(Tree::of_commit(repository, id)?),
            Origin::WorkTree(repository) => Some(Tree::of_work_tree(repository, self)?),
        })
    }

    /// Source roots or sources jars. Empty if there are none.
    pub fn sources(&self, build: &Build) -> Vec<PathBuf> {
        match &build.release {
            Some(release) => maven::attachment(self, release, "sources").into_iter().flatten().collect(),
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
