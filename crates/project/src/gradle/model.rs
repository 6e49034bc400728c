//! The projects of a Gradle build, in the terms of a POM, so that one planner serves both tools.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::invoke::invoke;
use crate::glob::Selection;
use crate::jdk::feature_of;
use crate::maven::{Dependency, Layout, Pom, Reactor, Resources};
use crate::refusal::{RECHECK_AFTER, Refusal, remembered};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

/// As `init.gradle` writes it. Paths in the tree count from its root, and start with `/`.
#[derive(Serialize, Deserialize)]
struct Project {
    folder: String,
    main: SourceSet,
    tests: SourceSet,
}

#[derive(Serialize, Deserialize)]
struct SourceSet {
    sources: Vec<String>,
    includes: Vec<String>,
    excludes: Vec<String>,
    resources: Vec<String>,
    level: String,
    encoding: Option<String>,
    /// Outside the tree.
    jars: Vec<String>,
    libraries: Vec<String>,
    siblings: Vec<String>,
    /// Why dependencies could not be had.
    failures: Vec<String>,
    is_generated: bool,
}

/// With the main dependencies that are missing, if any are.
pub fn reactor(
    toolchain: &Toolchain,
    tree: &Tree,
    root: &str,
    subject: &str,
) -> Result<Result<(Reactor, Option<String>), Refusal>, Error> {
    let projects = match projects(toolchain, tree, root, subject)? {
        Ok(projects) => projects,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let mut poms: BTreeMap<_, _> = projects.iter().map(|it| (it.folder[1..].to_owned(), it.pom())).collect();
    let modules = projects.iter().map(|it| it.folder.clone()).filter(|it| tree::is_within(&it[1..], &tree.project));
    let modules: Vec<_> = modules.collect();
    if modules.is_empty() {
        return Ok(Err(Refusal::because("none of its projects in that folder has the java plugin".into())));
    }
    poms.entry(tree.project.clone()).or_insert_with(|| Pom { packaging: "pom".into(), ..Pom::default() }).modules =
        modules;
    let gap = projects.iter().find_map(|project| project.main.failures.first().cloned());
    Ok(Ok((Reactor { root: root.to_owned(), poms, refusal: None }, gap)))
}

fn projects(
    toolchain: &Toolchain,
    tree: &Tree,
    root: &str,
    subject: &str,
) -> Result<Result<Vec<Project>, Refusal>, Error> {
    let scripts: Vec<&str> = tree.below("").filter(|path| is_of_build(path)).collect();
    let tool = (&toolchain.jdk.identity, toolchain.tuning.for_gradle(), include_str!("init.gradle"));
    let key = format!("{root} {} {tool:?}", tree.identity(&scripts)?);
    let holds = |projects: &Vec<Project>, age| {
        let is_there = |jar: &String| Path::new(jar).is_file() && (!jar.contains("SNAPSHOT") || age < RECHECK_AFTER);
        let mut sets = projects.iter().flat_map(|project| [&project.main, &project.tests]);
        projects.iter().all(|project| project.main.failures.is_empty())
            && sets.all(|set| set.jars.iter().all(is_there) && (set.failures.is_empty() || age < RECHECK_AFTER))
    };
    remembered(&toolchain.cache, "gradle-models", &key, holds, || {
        (toolchain.progress)(&format!("Reading the build of {subject} with Gradle"));
        let (copy, out) = (tree.copy(&toolchain.cache)?, toolchain.cache.scratch()?);
        if let Err(refusal) = invoke(toolchain, (copy.path(), root), out.path(), &["manticModel"])? {
            return Ok(Err(refusal));
        }
        let mut projects: Vec<Project> = Vec::new();
        for file in files::below(out.path(), &|_| false)? {
            let project = serde_json::from_slice(&files::read(&file)?);
            projects.push(project.map_err(|cause| Error::cannot("read", &file)(cause.into()))?);
        }
        projects.sort_by(|a, b| a.folder.cmp(&b.folder));
        Ok(Ok(projects))
    })
}

/// Whether an edit of the file can change the model. Asking Gradle takes seconds, so most commits should not.
fn is_of_build(path: &str) -> bool {
    let folders = || tree::parent(path).split('/');
    let is_logic = folders().any(|name| matches!(name, "buildSrc" | "build-logic" | "gradle"));
    let is_setting = [".properties", ".toml", ".lockfile", ".jar", "gradlew"].iter().any(|end| path.ends_with(end));
    path.ends_with(".gradle")
        || path.ends_with(".gradle.kts")
        || is_logic
        || is_setting && folders().all(|it| it != "src")
}

impl Project {
    fn pom(&self) -> Pom {
        Pom {
            artifact: self.folder.clone(),
            dependencies: [self.main.dependencies("compile"), self.tests.dependencies("test")].concat(),
            main: self.main.layout(),
            tests: self.tests.layout(),
            level: feature_of(&self.main.level),
            encoding: self.main.encoding.clone(),
            generates_code: self.main.is_generated,
            ..Pom::default()
        }
    }
}

impl SourceSet {
    fn dependencies(&self, scope: &str) -> Vec<Dependency> {
        let plain = || Dependency { scope: scope.into(), ..Dependency::default() };
        let siblings = self.siblings.iter().map(|folder| Dependency { artifact: folder.clone(), ..plain() });
        let file = |path: &String| Dependency { artifact: "a file".into(), system_path: path.clone(), ..plain() };
        siblings.chain(self.jars.iter().chain(&self.libraries).map(file)).collect()
    }

    fn layout(&self) -> Layout {
        let resources = |folder: &String| Resources { folder: folder.clone(), ..Resources::default() };
        Layout {
            source_roots: self.sources.clone(),
            source_selection: Selection { includes: self.includes.clone(), excludes: self.excludes.clone() },
            resources: self.resources.iter().map(resources).collect(),
        }
    }
}
