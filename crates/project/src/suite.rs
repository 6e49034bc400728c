//! From a version to its own tests, compiled and ready to run.

use std::path::PathBuf;

use crate::maven::Dependency;
use crate::module::Part;
use crate::plan::Plan;
use crate::resolve;
use crate::version::Origin;
use crate::{Build, Error, Tests, Toolchain, Version, compile, files, jar, junit};

impl Toolchain {
    /// `build` is that of the same version. Tests that do not compile are left out, with a warning.
    pub fn tests(&self, version: &Version, build: &Build) -> Result<Tests, Error> {
        let subject = format!("the tests of {version}");
        let with = |jars: &[PathBuf]| junit::complete(self, [&build.classes[..], &build.dependencies, jars].concat());
        if let Some(tree) = self.tree_of_sources(version)? {
            let plan = Plan::of(self, &tree, &subject, Part::Tests)?;
            if plan.modules.iter().all(|module| !module.is_own || module.sources.is_empty()) {
                return Ok(Tests::default());
            }
            plan.refuse_outage(self, &subject)?;
            let class_path = with(&plan.class_path.jars)?;
            return compile::tests(self, &tree, plan, class_path, &subject);
        }
        let (jar, pom) = match &version.origin {
            Origin::Release(release) => {
                let pom = build.classes.last().and_then(|jar| files::read_text(&jar.with_extension("pom")).ok());
                (resolve::attachment(self, release, "tests")?, pom)
            }
            Origin::Jar(path) => (jar::beside(path, "tests"), jar::embedded_pom(path)),
            _ => (None, None),
        };
        let Some(jar) = jar else { return Ok(Tests::default()) };
        let subject = format!("the dependencies of {subject}");
        let (needed, warnings) =
            resolve::optional_class_path(self, &pom.unwrap_or_default(), &subject, Dependency::is_for_tests)?;
        Ok(Tests { classes: vec![jar], class_path: with(&needed)?, warnings })
    }

    /// What the sources of tests compile against, whether or not the version has any. Nothing is compiled.
    pub fn test_class_path(&self, version: &Version, build: &Build) -> Result<Vec<PathBuf>, Error> {
        let subject = format!("the tests of {version}");
        let jars = match self.tree_of_sources(version)? {
            Some(tree) => {
                let plan = Plan::of(self, &tree, &subject, Part::Tests)?;
                [compile::export_libraries(self, &tree, &plan)?, plan.class_path.jars].concat()
            }
            None => self.tests(version, build)?.class_path,
        };
        junit::complete(self, [&build.classes[..], &build.dependencies, &jars].concat())
    }
}
