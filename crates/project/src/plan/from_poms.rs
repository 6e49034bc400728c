//! The plan for a Maven project.

use std::collections::BTreeSet;

use super::libraries::Libraries;
use super::repositories::Repositories;
use super::{Level, Module, Part, Plan, Resource, convention};
use crate::language::{GENERATOR_FOLDERS, is_foreign};
use crate::maven::{Dependency, Layout, Pom, Reactor, folder_of, range};
use crate::resolve::Question;
use crate::tree::{self, Tree};
use crate::{Error, Toolchain};

/// Folders in `src/main` for other languages than Java.
const LANGUAGE_FOLDERS: [&str; 5] = ["aspect", "clojure", "groovy", "kotlin", "scala"];

/// Plans the module in `folder` with its sub-modules, and the siblings that they need.
pub fn plan(
    toolchain: &Toolchain,
    tree: &Tree,
    reactor: Reactor,
    folder: &str,
    subject: &str,
    part: Part,
) -> Result<Plan, Error> {
    let mut own = Vec::new();
    let sub_modules = |folder: &str, pom: &Pom| pom.modules.iter().filter_map(|path| folder_of(folder, path)).collect();
    visit(&reactor, folder, &sub_modules, &mut BTreeSet::new(), &mut own);
    let order = with_needed(&reactor, &own, part);
    let modules = match part {
        Part::Main => main_modules(tree, &reactor, &own, &order),
        Part::Tests => test_modules(tree, &reactor, &own, &order),
    };
    let mut plan = Plan { modules, ..Plan::default() };

    let mut repositories = Repositories::default();
    for folder in order.iter().rev() {
        reactor.poms[folder].repositories.iter().try_for_each(|it| repositories.add(toolchain, (tree, folder), it))?;
    }
    let libraries = Libraries { toolchain, tree, reactor: &reactor, repositories: &repositories, subject };
    libraries.add_to(&mut plan, &order, part)?;
    for module in &mut plan.modules {
        add_processors(toolchain, &reactor, &repositories.named, module, subject)?;
    }
    plan.root = reactor.refusal.is_none().then_some(reactor.root);
    plan.refusal = reactor.refusal;
    plan.unknown_profiles = reactor.unknown_profiles;
    Ok(plan)
}

/// Those that cannot be fetched, such as a sibling module, are left to Maven.
fn add_processors(
    toolchain: &Toolchain,
    reactor: &Reactor,
    repositories: &[(String, String)],
    module: &mut Module,
    subject: &str,
) -> Result<(), Error> {
    let dependencies = reactor.poms[&module.folder].processors.clone();
    if dependencies.is_empty() || module.sources.is_empty() {
        return Ok(());
    } else if dependencies.iter().any(|it| !it.is_complete() || sibling(reactor, it).is_some()) {
        module.needs_plugins = true;
        return Ok(());
    }
    let question = Question { dependencies, repositories: repositories.to_vec(), ..Question::default() };
    match question.ask(toolchain, &format!("the annotation processors of {subject}"))? {
        Ok(jars) => module.processor_path = jars,
        Err(_) => module.needs_plugins = true,
    }
    Ok(())
}

pub fn dependencies(pom: &Pom, part: Part) -> impl Iterator<Item = &Dependency> {
    pom.dependencies.iter().filter(move |dependency| part == Part::Tests || !dependency.is_for_tests())
}

/// The folders, each after the siblings that it needs.
fn with_needed(reactor: &Reactor, folders: &[String], part: Part) -> Vec<String> {
    let siblings = |_: &str, pom: &Pom| {
        dependencies(pom, part).filter_map(|dependency| sibling(reactor, dependency)).map(str::to_owned).collect()
    };
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    folders.iter().for_each(|folder| visit(reactor, folder, &siblings, &mut seen, &mut order));
    order
}

fn main_modules(tree: &Tree, reactor: &Reactor, own: &[String], order: &[String]) -> Vec<Module> {
    let planned = |(place, folder): (usize, &String)| {
        let needed = with_needed(reactor, std::slice::from_ref(folder), Part::Main);
        let upstream = (0..place).filter(|&earlier| needed.contains(&order[earlier])).collect();
        Module { is_own: own.contains(folder), upstream, ..main_module(tree, folder, &reactor.poms[folder]) }
    };
    order.iter().enumerate().map(planned).collect()
}

/// The tests of the own modules, with the siblings and the siblings' tests that only those need.
fn test_modules(tree: &Tree, reactor: &Reactor, own: &[String], order: &[String]) -> Vec<Module> {
    let built = with_needed(reactor, own, Part::Main);
    let all = order.iter().flat_map(|folder| &reactor.poms[folder].dependencies);
    let test_jars = all.filter(|dependency| dependency.kind == "test-jar" || dependency.classifier == "tests");
    let shared: Vec<&str> = test_jars.filter_map(|dependency| sibling(reactor, dependency)).collect();
    let mut modules = Vec::new();
    for (folder, pom) in order.iter().map(|folder| (folder, &reactor.poms[folder])) {
        if !built.contains(folder) {
            modules.push(main_module(tree, folder, pom));
        }
        if own.contains(folder) || shared.contains(&folder.as_str()) {
            modules.push(Module { is_own: true, ..module(tree, folder, pom, &pom.tests) });
        }
    }
    modules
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

/// The module of this build that Maven would take for it. Another version of that module comes from a repository.
pub fn sibling<'a>(reactor: &'a Reactor, dependency: &Dependency) -> Option<&'a str> {
    let is_it = |pom: &Pom| {
        let is_known = dependency.is_complete() && !pom.version.contains("${");
        (&pom.group, &pom.artifact) == (&dependency.group, &dependency.artifact)
            && (!is_known || range::allows(&dependency.version, &pom.version))
    };
    reactor.poms.iter().find(|(_, pom)| is_it(pom)).map(|(folder, _)| folder.as_str())
}

fn main_module(tree: &Tree, folder: &str, pom: &Pom) -> Module {
    if pom.packaging == "pom" {
        return Module { folder: folder.to_owned(), ..Module::default() };
    }
    let mut module = module(tree, folder, pom, &pom.main);
    let has_files = |name: &&str| tree.below(&tree::child(folder, &format!("src/main/{name}"))).next().is_some();
    module.needs_plugins = pom.generates_code
        || GENERATOR_FOLDERS.iter().chain(&LANGUAGE_FOLDERS).any(has_files)
        || module.roots.iter().any(|root| tree.below(root).any(is_foreign));
    // The folder may have been named in a parent that is gone.
    if module.sources.is_empty() && !module.needs_plugins && pom.modules.is_empty() && !has_files(&"resources") {
        let (sources, resources) = convention::files(tree, folder);
        module.sources = sources;
        module.roots.extend(convention::source_roots(tree, folder));
        module.resources.extend(resources);
    }
    module
}

fn module(tree: &Tree, folder: &str, pom: &Pom, layout: &Layout) -> Module {
    let mut sources = BTreeSet::new();
    let roots = Vec::from_iter(layout.source_roots.iter().filter_map(|root| tree::join(folder, root)));
    for root in &roots {
        let is_source = |path: &&str| path.ends_with(".java") && layout.source_selection.has(tree::inside(root, path));
        sources.extend(tree.below(root).filter(is_source).map(str::to_owned));
    }
    let resources = resources(tree, folder, layout);
    Module {
        folder: folder.to_owned(),
        library_name: format!("{}:{}:", pom.group, pom.artifact),
        output_folders: pom.output_folders.clone(),
        roots,
        sources: sources.into_iter().collect(),
        level: pom.level.map_or(Level::Unstated, Level::Declared),
        encoding: pom.encoding.clone(),
        compiler_options: pom.compiler_options.clone(),
        properties: if resources.iter().any(|resource| resource.filtered) { pom.properties.clone() } else { [].into() },
        resources,
        ..Module::default()
    }
}

fn resources(tree: &Tree, folder: &str, layout: &Layout) -> Vec<Resource> {
    let mut resources = Vec::new();
    for set in &layout.resources {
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
