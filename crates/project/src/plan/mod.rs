//! Decides what to compile in a tree, in which order and against what.

mod convention;
mod from_poms;
mod libraries;
mod repositories;

use std::collections::BTreeSet;

use crate::maven::{Pom, Reactor};
use crate::module::{Level, Module, Part, Resource, Tool};
use crate::refusal::Refusal;
use crate::resolve::ClassPath;
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, gradle};

#[derive(Default)]
pub struct Plan {
    /// Each after those that it needs.
    pub modules: Vec<Module>,
    pub class_path: ClassPath,
    /// Jars that lie in the tree.
    pub libraries: Vec<String>,
    pub tool: Tool,
    /// Where the tool can be run, if it can read the project.
    pub root: Option<String>,
    /// Why it cannot.
    pub refusal: Option<Refusal>,
    /// The folders that any profile names as a module. `None` where only the folders themselves can tell.
    pub listed_folders: Option<BTreeSet<String>>,
    pub unknown_profiles: Option<Vec<String>>,
}

impl Plan {
    pub fn of(toolchain: &Toolchain, tree: &Tree, subject: &str, part: Part) -> Result<Plan, Error> {
        if let Some(folder) = maven_project(tree) {
            let reactor = Reactor::around(toolchain, tree, folder, subject)?;
            let listed_folders = Some(reactor.listed_folders());
            let mut plan = Plan { listed_folders, ..from_poms::plan(toolchain, tree, reactor, folder, subject, part)? };
            // The level may be named in a parent that is missing, so its absence is no sign of old code.
            if plan.refusal.is_some() || plan.class_path.gap.is_some() {
                let unstated = plan.modules.iter_mut().filter(|module| module.level == Level::Unstated);
                unstated.for_each(|module| module.level = Level::Current);
            }
            return Ok(plan);
        }
        let folder = &tree.project;
        if let Some(root) = gradle::root(tree) {
            let plan = match gradle::reactor(toolchain, tree, root, subject, part)? {
                Ok((reactor, gap)) => {
                    let mut plan = from_poms::plan(toolchain, tree, reactor, folder, subject, part)?;
                    plan.class_path.gap = gap.as_ref().map(Refusal::to_string);
                    plan.class_path.refusals.extend(gap);
                    plan
                }
                Err(refusal) => Plan { refusal: Some(refusal), ..Plan::by_convention(tree, part) },
            };
            return Ok(Plan { tool: Tool::Gradle, ..plan });
        }
        if let Some(pom) = maven_1_project(tree)? {
            let reactor = Reactor { root: folder.clone(), poms: [(folder.clone(), pom)].into(), ..Reactor::default() };
            return Ok(Plan { root: None, ..from_poms::plan(toolchain, tree, reactor, folder, subject, part)? });
        }
        Ok(Plan::by_convention(tree, part))
    }

    /// What is built without a repository that is down is not the user's code, and a run on it would prove nothing.
    pub fn refuse_outage(&self, toolchain: &Toolchain, subject: &str) -> Result<(), Error> {
        if let Some(outage) = self.refusal.as_ref().filter(|refusal| refusal.is_outage) {
            return Err(outage.to_error(toolchain, &format!("{} cannot read the build of {subject}", self.tool)));
        }
        let problem = format!("cannot get the dependencies of {subject}");
        self.class_path.outage().map_or(Ok(()), |outage| Err(outage.to_error(toolchain, &problem)))
    }

    /// Without a look at any build file.
    pub fn by_convention(tree: &Tree, part: Part) -> Plan {
        let folder = &tree.project;
        let level = if tree.has(&tree::child(folder, "build.xml")) { Level::Unstated } else { Level::Current };
        let (sources, resources) = match part {
            Part::Main => convention::files(tree, folder),
            Part::Tests => convention::test_files(tree, folder),
        };
        Plan {
            modules: vec![Module {
                folder: folder.clone(),
                is_own: true,
                roots: convention::source_roots(tree, folder),
                sources,
                resources,
                level,
                ..Module::default()
            }],
            libraries: convention::libraries(tree, folder),
            ..Plan::default()
        }
    }
}

/// The project's folder if it has a POM, or else the one folder below it that has all the sources and a POM.
fn maven_project(tree: &Tree) -> Option<&str> {
    let poms = tree.below(&tree.project).filter(|path| tree::file_name(path) == "pom.xml");
    let outermost = poms.map(tree::parent).min_by_key(|folder| folder.len())?;
    let mut sources = tree.below(&tree.project).filter(|path| crate::language::is_source(path));
    // A Gradle build may keep a POM for one of its samples.
    if outermost != tree.project && gradle::root(tree).is_some() {
        return None;
    }
    (outermost == tree.project || sources.all(|path| tree::is_within(path, outermost))).then_some(outermost)
}

fn maven_1_project(tree: &Tree) -> Result<Option<Pom>, Error> {
    let path = tree::child(&tree.project, "project.xml");
    if !tree.has(&path) {
        return Ok(None);
    }
    let xml = tree.read(&[&path])?.concat();
    Ok(Pom::parse(&text::decoded(&xml), None).unwrap_or_default().pop())
}
