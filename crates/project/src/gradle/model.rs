//! The projects of a Gradle build, in the terms of a POM, so that one planner serves both tools.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::invoke::{invoke, tells_of_outage};
use crate::glob::Selection;
use crate::jdk::feature_of;
use crate::maven::{Dependency, Layout, Pom, Reactor, Resources};
use crate::module::Part;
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
    resource_selection: Selection,
    level: String,
    encoding: Option<String>,
    compiler_options: Vec<String>,
    /// What it runs with.
    jars: Vec<Jar>,
    /// What it is compiled against, in place of another version that it runs with.
    superseded: Vec<Jar>,
    siblings: Vec<String>,
    /// Why dependencies could not be had.
    failures: Vec<String>,
    is_generated: bool,
}

#[derive(Serialize, Deserialize)]
struct Jar {
    path: String,
    is_in_tree: bool,
}

/// With why a dependency of that part is missing, if one is.
pub fn reactor(
    toolchain: &Toolchain,
    tree: &Tree,
    root: &str,
    subject: &str,
    part: Part,
) -> Result<Result<(Reactor, Option<Refusal>), Refusal>, Error> {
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
    let failures = projects.iter().flat_map(|it| &if part == Part::Main { &it.main } else { &it.tests }.failures);
    let gap = failures.min_by_key(|failure| !tells_of_outage(failure)).map(|failure| {
        let is_outage = tells_of_outage(failure);
        Refusal { unreachable: is_outage, is_outage, ..Refusal::because(failure.clone()) }
    });
    Ok(Ok((Reactor { root: root.to_owned(), poms, ..Reactor::default() }, gap)))
}

fn projects(
    toolchain: &Toolchain,
    tree: &Tree,
    root: &str,
    subject: &str,
) -> Result<Result<Vec<Project>, Refusal>, Error> {
    let tool = (&toolchain.jdk.identity, toolchain.tuning.for_gradle(), include_str!("init.gradle"));
    let key = format!("{root} {} {tool:?}", super::inputs::identity(tree, root)?);
    let holds = |projects: &Vec<Project>, age| {
        let is_there = |Jar { path, is_in_tree }: &Jar| {
            *is_in_tree || Path::new(path).is_file() && (!path.contains("SNAPSHOT") || age < RECHECK_AFTER)
        };
        let mut sets = projects.iter().flat_map(|project| [&project.main, &project.tests]);
        projects.iter().all(|it| it.main.failures.is_empty() && !it.tests.failures.iter().any(|it| tells_of_outage(it)))
            && sets.all(|set| {
                set.jars.iter().chain(&set.superseded).all(is_there) && (set.failures.is_empty() || age < RECHECK_AFTER)
            })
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

impl Project {
    fn pom(&self) -> Pom {
        Pom {
            artifact: self.folder.clone(),
            dependencies: [self.main.dependencies("compile"), self.tests.dependencies("test")].concat(),
            main: self.main.layout(),
            tests: self.tests.layout(),
            level: feature_of(&self.main.level),
            encoding: self.main.encoding.clone(),
            compiler_options: self.main.compiler_options.clone(),
            compiled_against: self.main.superseded.iter().map(|jar| jar.path.clone()).collect(),
            generates_code: self.main.is_generated,
            ..Pom::default()
        }
    }
}

impl SourceSet {
    fn dependencies(&self, scope: &str) -> Vec<Dependency> {
        let plain = || Dependency { scope: scope.into(), ..Dependency::default() };
        let siblings = self.siblings.iter().map(|folder| Dependency { artifact: folder.clone(), ..plain() });
        let file = |jar: &Jar| Dependency { artifact: "a file".into(), system_path: jar.path.clone(), ..plain() };
        siblings.chain(self.jars.iter().map(file)).collect()
    }

    fn layout(&self) -> Layout {
        let resources = |folder: &String| Resources {
            folder: folder.clone(),
            selection: self.resource_selection.clone(),
            ..Resources::default()
        };
        Layout {
            source_roots: self.sources.clone(),
            source_selection: Selection { includes: self.includes.clone(), excludes: self.excludes.clone() },
            resources: self.resources.iter().map(resources).collect(),
        }
    }
}
