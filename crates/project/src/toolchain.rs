//! From a version to its classes, its dependencies and its sources.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::maven::{self, Dependency};
use crate::version::Origin;
use crate::{Cache, Error, Jdk, Version, files};

/// What building needs. Threads may share one.
pub struct Toolchain {
    pub jdk: Jdk,
    pub cache: Cache,
    /// Whether Maven must do without the network.
    pub offline: bool,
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
    pub(crate) sources: Vec<PathBuf>,
    /// The release whose sources jar is fetched on demand.
    pub(crate) release: Option<Dependency>,
}

impl Toolchain {
    /// Builds whatever the cache lacks of `version`.
    pub fn build(&self, version: &Version, extra_class_path: &[PathBuf]) -> Result<Build, Error> {
        let extra: Vec<PathBuf> = extra_class_path.iter().map(|entry| existing(entry)).collect::<Result<_, _>>()?;
        let mut build = match &version.origin {
            Origin::Release(release) => self.release(release)?,
            Origin::Jar(jar) => self.jar(jar)?,
            Origin::Folder(folder) => self.folder(folder, &extra)?,
            Origin::Commit(..) | Origin::WorkTree(_) => return Err(Error::usage("name a release, a jar or a folder")),
        };
        build.dependencies.extend(extra);
        Ok(build)
    }

    /// Source roots or sources jars. Empty if there are none.
    pub fn sources(&self, build: &Build) -> Vec<PathBuf> {
        match &build.release {
            Some(release) => maven::release_sources(self, release).into_iter().collect(),
            None => build.sources.clone(),
        }
    }

    /// The jar of `group:artifact:version`, without its dependencies.
    pub fn artifact(&self, coordinates: &str) -> Result<PathBuf, Error> {
        let artifact = Dependency::parse(coordinates)
            .ok_or_else(|| Error::usage(format!("{coordinates} is not of the form group:artifact:version")))?;
        Ok(maven::release_class_path(self, &artifact.alone())?.0)
    }

    fn release(&self, release: &Dependency) -> Result<Build, Error> {
        let (jar, dependencies) = maven::release_class_path(self, release)?;
        Ok(Build { classes: vec![jar], dependencies, release: Some(release.clone()), ..Build::default() })
    }

    fn jar(&self, jar: &Path) -> Result<Build, Error> {
        zip::ZipArchive::new(File::open(jar).map_err(Error::cannot("read", jar))?)
            .map_err(|_| Error::usage(format!("{} is not a jar", jar.display())))?;
        Ok(Build { classes: vec![jar.to_owned()], ..Build::default() })
    }

    fn folder(&self, folder: &Path, extra: &[PathBuf]) -> Result<Build, Error> {
        let mut sources = files::below(folder, &|_| false)?;
        sources.retain(|path| path.extension().is_some_and(|extension| extension == "java"));
        if sources.is_empty() {
            return Ok(Build { classes: vec![folder.to_owned()], ..Build::default() });
        }
        let contents = sources.iter().map(|path| files::read_text(path)).collect::<Result<Vec<_>, _>>()?;
        let classes = self.cache.entry("plain", &format!("{contents:?} {extra:?} {}", self.jdk.identity), |out| {
            let mut javac = std::process::Command::new(self.jdk.tool("javac"));
            let class_path = std::env::join_paths(extra).unwrap_or_default();
            javac.args(["-g", "-encoding", "UTF-8", "-cp"]).arg(class_path).arg("-d").arg(out).args(&sources);
            let output = crate::process::output(&mut javac, b"").map_err(Error::cannot("compile", folder))?;
            if output.status.success() { Ok(()) } else { Err(Error::failure(crate::process::transcript(&output))) }
        })?;
        Ok(Build { classes: vec![classes], sources: vec![folder.to_owned()], ..Build::default() })
    }
}

fn existing(entry: &Path) -> Result<PathBuf, Error> {
    files::resolve(entry).map_err(|_| Error::usage(format!("--classpath: {} does not exist", entry.display())))
}
