//! The plan for a Maven project.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Level, Module, Plan, Resource, convention};
use crate::maven::{Dependency, Pom, Question, Reactor, folder_of};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain};

/// Folders in `src/main` whose files some plugin turns into classes.
const FOREIGN_SOURCES: [&str; 11] =
    ["antlr3", "antlr4", "avro", "groovy", "java-templates", "javacc", "jflex", "kotlin", "proto", "scala", "thrift"];

/// Plans the module in `folder` with its sub-modules, and the siblings that they need.
pub fn plan(toolchain: &Toolchain, tree: &Tree, reactor: Reactor, folder: &str, subject: &str) -> Result<Plan, Error> {
    let mut own = Vec::new();
    let sub_modules = |folder: &str, pom: &Pom| pom.modules.iter().filter_map(|path| folder_of(folder, path)).collect();
    visit(&reactor, folder, &sub_modules, &mut BTreeSet::new(), &mut own);
    let siblings = |_: &str, pom: &Pom| {
        pom.compile_dependencies().filter_map(|dependency| sibling(&reactor, dependency)).map(str::to_owned).collect()
    };
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    own.iter().for_each(|folder| visit(&reactor, folder, &siblings, &mut seen, &mut order));

    let mut plan = Plan::default();
    for (place, folder) in order.iter().enumerate() {
        let mut needed = Vec::new();
        visit(&reactor, folder, &siblings, &mut BTreeSet::new(), &mut needed);
        let upstream = (0..place).filter(|&earlier| needed.contains(&order[earlier])).collect();
        plan.modules.push(Module {
            is_own: own.contains(folder),
            upstream,
            ..module(tree, folder, &reactor.poms[folder])
        });
    }

    let mut question = Question::default();
    let mut system_jars = Vec::new();
    // Where modules disagree on a version, the one that depends on the others wins, as it would at run time.
    for (folder, pom) in order.iter().rev().map(|folder| (folder, &reactor.poms[folder])) {
        let is_external = |dependency: &&Dependency| sibling(&reactor, dependency).is_none();
        for dependency in pom.compile_dependencies().filter(is_external) {
            match tree::join(folder, &dependency.system_path).filter(|path| tree.has(path)) {
                Some(library) => plan.libraries.push(library),
                None if dependency.scope == "system" => system_jars.push(PathBuf::from(&dependency.system_path)),
                None => add_once(&mut question.dependencies, dependency),
            }
        }
        let managed = pom.managed.iter().filter(is_external).filter(|dependency| dependency.scope != "system");
        managed.for_each(|dependency| add_once(&mut question.managed, dependency));
        for repository in &pom.repositories {
            if question.repositories.iter().all(|(id, _)| *id != repository.0) {
                question.repositories.push(repository.clone());
            }
        }
    }
    plan.class_path = question.ask_leniently(toolchain, &format!("the dependencies of {subject}"))?;
    // Mostly `tools.jar`, whose classes a JDK now has by itself.
    plan.class_path.jars.extend(system_jars.into_iter().filter(|jar| jar.is_absolute() && jar.is_file()));
    plan.maven_root = reactor.refusal.is_none().then_some(reactor.root);
    plan.maven_refusal = reactor.refusal;
    Ok(plan)
}

/// Adds `folder` to `order`, after all that `next` leads to.
fn visit(
    reactor: &Reactor,
    folder: &str,
    next: &dyn Fn(&str, &Pom) -> Vec<String>,
    seen: &mut BTreeSet<String>,
    order: &mut Vec<String>,
) {
    if let Some(pom) = reactor.poms.get(folder)
        && seen.insert(folder.to_owned())
    {
        next(folder, pom).iter().for_each(|other| visit(reactor, other, next, seen, order));
        order.push(folder.to_owned());
    }
}

fn sibling<'a>(reactor: &'a Reactor, dependency: &Dependency) -> Option<&'a str> {
    let is_it = |pom: &Pom| pom.group == dependency.group && pom.artifact == dependency.artifact;
    reactor.poms.iter().find(|(_, pom)| is_it(pom)).map(|(folder, _)| folder.as_str())
}

fn add_once(dependencies: &mut Vec<Dependency>, dependency: &Dependency) {
    if !dependencies.iter().any(|known| known.is_same_artifact(dependency)) {
        dependencies.push(dependency.clone());
    }
}

fn module(tree: &Tree, folder: &str, pom: &Pom) -> Module {
    if pom.packaging == "pom" {
        return Module { folder: folder.to_owned(), ..Module::default() };
    }
    let mut sources = BTreeSet::new();
    for root in pom.source_roots.iter().filter_map(|root| tree::join(folder, root)) {
        let is_source = |path: &&str| path.ends_with(".java") && pom.source_selection.has(tree::inside(&root, path));
        sources.extend(tree.below(&root).filter(is_source).map(str::to_owned));
    }
    let mut resources = resources(tree, folder, pom);
    let has_files = |name: &&str| tree.below(&tree::child(folder, &format!("src/main/{name}"))).next().is_some();
    let needs_plugins = pom.names_annotation_processors || FOREIGN_SOURCES.iter().any(has_files);
    // The folder may have been named in a parent that is gone.
    if sources.is_empty() && !needs_plugins && pom.modules.is_empty() && !has_files(&"resources") {
        let found = convention::files(tree, folder);
        sources.extend(found.0);
        resources.extend(found.1);
    }
    Module {
        folder: folder.to_owned(),
        sources: sources.into_iter().collect(),
        level: pom.level.map_or(Level::Unstated, Level::Declared),
        encoding: pom.encoding.clone(),
        properties: if resources.iter().any(|resource| resource.filtered) { pom.properties.clone() } else { [].into() },
        resources,
        needs_plugins,
        ..Module::default()
    }
}

fn resources(tree: &Tree, folder: &str, pom: &Pom) -> Vec<Resource> {
    let mut resources = Vec::new();
    for set in &pom.resources {
        let (Some(root), Some(target)) = (tree::join(folder, &set.folder), tree::join("", &set.target)) else {
            continue;
        };
        for path in tree.below(&root).filter(|path| set.selection.has(tree::inside(&root, path))) {
            let name = tree::child(&target, tree::inside(&root, path));
            resources.push(Resource { path: path.to_owned(), name, filtered: set.filtered });
        }
    }
    resources
}
