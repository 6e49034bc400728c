//! What building a version gives.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Error;
use crate::maven::Dependency;
use crate::module::Module;
use crate::plan::Plan;
use crate::tree::{self, Tree};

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

#[derive(Clone, Debug, Default)]
pub struct Tests {
    /// Jars or class folders. There are none if the version has no tests.
    pub classes: Vec<PathBuf>,
    /// What those need: the version, its dependencies, the tests' own, and JUnit.
    pub class_path: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// The version of a module of which another one uses a release.
pub(crate) const BUILT_HERE: &str = "built here";

/// What one module puts on the class path.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// Its folder as seen from the project's, which is the same in both versions.
    pub name: String,
    pub folder: String,
    pub is_own: bool,
    /// What other modules call a release of it.
    pub library_name: String,
    pub classes: PathBuf,
    /// The folders of the modules that it needs, the nearest first.
    pub upstream: Vec<String>,
    /// The version of each library, and the content of each resource.
    pub brings: BTreeMap<String, String>,
}

impl Share {
    pub fn of(tree: &Tree, plan: &Plan, module: &Module, classes: PathBuf) -> Result<Share, Error> {
        let mut brings = module.library_versions.clone();
        for resource in &module.resources {
            brings.insert(format!("/{}", resource.name), tree.identity(&[&resource.path])?);
        }
        if plan.modules.iter().any(|other| other.library_versions.contains_key(&module.library_name)) {
            brings.insert(module.library_name.clone(), BUILT_HERE.to_owned());
        }
        let folder = module.folder.clone();
        // A POM may list modules that lie beside its own folder.
        let is_inside = tree::is_within(&folder, &tree.project);
        Ok(Share {
            name: if is_inside { tree::inside(&tree.project, &folder).into() } else { format!("/{folder}") },
            folder,
            is_own: module.is_own,
            library_name: module.library_name.clone(),
            classes,
            upstream: module.upstream.iter().rev().map(|&place| plan.modules[place].folder.clone()).collect(),
            brings,
        })
    }
}
