//! From a version to its classes, its dependencies and its sources.

use std::path::{Path, PathBuf};

use crate::maven::Dependency;
use crate::tree::Tree;
use crate::version::Origin;
use crate::{Build, Error, Toolchain, Version, compile, files, jar, resolve};

impl Toolchain {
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

    /// `None` for a version that is compiled already.
    pub(crate) fn tree_of_sources(&self, version: &Version) -> Result<Option<Tree>, Error> {
        Ok(match &version.origin {
            Origin::Release(_) | Origin::Jar(_) => None,
            Origin::Folder(folder) => Some(Tree::of_folder(folder, self)?).filter(|tree| {
                let has = |is_wanted: fn(&str) -> bool| tree.below(&tree.project).any(is_wanted);
                has(|path| path.ends_with(".java"))
                    || folder.join("pom.xml").is_file()
                    || (has(crate::language::is_foreign) && crate::gradle::root(tree).is_some())
            }),
            Origin::Commit(repository, id) => Some(Tree::of_commit(repository, id)?),
            Origin::WorkTree(repository) => Some(Tree::of_work_tree(repository, self)?),
        })
    }

    /// Source roots or sources jars. Empty if there are none.
    pub fn sources(&self, build: &Build) -> Vec<PathBuf> {
        match &build.release {
            Some(release) => resolve::attachment(self, release, "sources").into_iter().flatten().collect(),
            None => build.sources.clone(),
        }
    }

    /// The jar of `group:artifact:version`, without its dependencies.
    pub fn artifact(&self, coordinates: &str) -> Result<PathBuf, Error> {
        Ok(resolve::release_class_path(self, &release(coordinates)?.alone())?.0)
    }

    /// The same jar, and then those that it needs at run time.
    pub fn library(&self, coordinates: &str) -> Result<Vec<PathBuf>, Error> {
        let (own, dependencies) = resolve::release_class_path(self, &release(coordinates)?)?;
        Ok([vec![own], dependencies].concat())
    }
}

fn release(coordinates: &str) -> Result<Dependency, Error> {
    Dependency::parse(coordinates)
        .ok_or_else(|| Error::usage(format!("{coordinates} is not of the form group:artifact:version")))
}

pub(crate) fn existing(entry: &Path) -> Result<PathBuf, Error> {
    files::resolve(entry).map_err(|_| Error::usage(format!("--classpath: {} does not exist", entry.display())))
}
