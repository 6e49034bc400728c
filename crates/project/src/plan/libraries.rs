//! The jars that the modules of a Maven or Gradle build need, together and each by itself.

use std::path::{Path, PathBuf};

use super::from_poms::{dependencies, sibling};
use super::repositories::Repositories;
use super::{Module, Part, Plan};
use crate::maven::{Dependency, Reactor};
use crate::resolve::{self, Question};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain};

pub struct Libraries<'a> {
    pub toolchain: &'a Toolchain,
    pub tree: &'a Tree,
    pub reactor: &'a Reactor,
    pub repositories: &'a Repositories,
    pub subject: &'a str,
}

impl Libraries<'_> {
    /// `order` has the folders of the modules, each after those that it needs.
    pub fn add_to(&self, plan: &mut Plan, order: &[String], part: Part) -> Result<(), Error> {
        // Where modules disagree on a version, the one that depends on the others wins, as it would at run time.
        let folders = Vec::from_iter(order.iter().rev().map(String::as_str));
        let subject = format!("the dependencies of {}", self.subject);
        plan.class_path = self.question(&folders, part).ask_leniently(self.toolchain, &subject)?;
        plan.class_path.jars = plan.class_path.jars.drain(..).map(|jar| self.repositories.as_in_tree(jar)).collect();

        // Gradle names every jar by its path. In a POM it is mostly `tools.jar`, whose classes a JDK now has by itself.
        for folder in folders {
            for path in self.external(folder, part).map(|it| &it.system_path) {
                match tree::join(folder, path).filter(|path| self.tree.has(path)) {
                    Some(library) => plan.libraries.push(library),
                    None => plan.class_path.jars.extend(on_disk(path).filter(|it| !plan.class_path.jars.contains(it))),
                }
            }
        }
        if part == Part::Main {
            plan.modules.iter_mut().try_for_each(|module| self.add_direct(module))?;
            self.add_indirect(plan)?;
        }
        Ok(())
    }

    fn add_direct(&self, module: &mut Module) -> Result<(), Error> {
        module.library_versions = self.external(&module.folder, Part::Main).map(name_and_version).collect();
        let pom = &self.reactor.poms[&module.folder];
        for path in &pom.compiled_against {
            module.compiled_against.extend(match tree::join("", path).filter(|path| self.tree.has(path)) {
                Some(path) => Some(self.tree.kept(&self.toolchain.cache, &path)?),
                None => on_disk(path),
            });
        }
        Ok(())
    }

    /// Gives each module the versions of what its libraries bring along, and its own jars to compile against.
    fn add_indirect(&self, plan: &mut Plan) -> Result<(), Error> {
        let question = |module: &Module| {
            let upstream = module.upstream.iter().rev().map(|&place| plan.modules[place].folder.as_str());
            self.question(&Vec::from_iter([module.folder.as_str()].into_iter().chain(upstream)), Part::Main)
        };
        let questions = Vec::from_iter(plan.modules.iter().map(question));
        let mut distinct: Vec<Question> = Vec::new();
        for question in questions.iter().filter(|it| !it.dependencies.is_empty()) {
            distinct.extend((!distinct.contains(question)).then(|| question.clone()));
        }
        if distinct.len() < 2 || plan.class_path.gap.is_some() || self.reactor.refusal.is_some() {
            return Ok(());
        }
        let subject = format!("the dependencies of each module of {}", self.subject);
        let answers = match resolve::ask_each(self.toolchain, &distinct, &subject)? {
            Ok(answers) => answers,
            Err(refusal) => {
                plan.class_path.gap = Some(format!("cannot get {subject}: {refusal}"));
                plan.class_path.refusals.push(refusal);
                return Ok(());
            }
        };
        for (module, question) in plan.modules.iter_mut().zip(&questions) {
            let Some(place) = distinct.iter().position(|it| it == question) else { continue };
            module.library_versions.extend(answers[place].iter().filter_map(|jar| self.in_repository(jar)));
            let jars = answers[place].iter().map(|jar| self.repositories.as_in_tree(jar.clone()));
            module.compiled_against.extend(jars.filter(|jar| !plan.class_path.jars.contains(jar)));
        }
        Ok(())
    }

    /// The name and the version of a jar, which lies in `group/artifact/version/`.
    fn in_repository(&self, jar: &Path) -> Option<(String, String)> {
        let (version, artifact) = (jar.parent()?.file_name()?.to_string_lossy(), jar.parent()?.parent()?);
        let mut poms = self.reactor.poms.values();
        let name =
            match poms.find(|pom| artifact.ends_with(format!("{}/{}", pom.group.replace('.', "/"), pom.artifact))) {
                Some(pom) => format!("{}:{}:", pom.group, pom.artifact),
                None => artifact.display().to_string(),
            };
        Some((name, version.into_owned()))
    }

    /// For the modules in these folders, of which the first has the last word on a version.
    fn question(&self, folders: &[&str], part: Part) -> Question {
        let mut question = Question { repositories: self.repositories.named.clone(), ..Question::default() };
        for folder in folders {
            let fetched = self.external(folder, part).filter(|it| it.system_path.is_empty());
            fetched.for_each(|dependency| add_once(&mut question.dependencies, dependency));
            let managed = self.reactor.poms[*folder].managed.iter();
            let managed = managed.filter(|it| it.scope != "system" && sibling(self.reactor, it).is_none());
            managed.for_each(|dependency| add_once(&mut question.managed, dependency));
        }
        question
    }

    fn external(&self, folder: &str, part: Part) -> impl Iterator<Item = &Dependency> + use<'_> {
        dependencies(&self.reactor.poms[folder], part).filter(|it| sibling(self.reactor, it).is_none())
    }
}

fn on_disk(path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(path)).filter(|jar| jar.is_absolute() && jar.is_file())
}

/// Gradle gives only the jar, whose version starts at the first digit after a hyphen.
fn name_and_version(library: &Dependency) -> (String, String) {
    if library.system_path.is_empty() {
        return (format!("{}:{}:{}", library.group, library.artifact, library.classifier), library.version.clone());
    }
    let jar = library.system_path.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut hyphens = jar.match_indices('-').map(|(at, _)| at);
    let end = hyphens.find(|at| jar[at + 1..].starts_with(|first: char| first.is_ascii_digit()));
    (jar[..end.unwrap_or(jar.len())].to_owned(), jar.to_owned())
}

fn add_once(dependencies: &mut Vec<Dependency>, dependency: &Dependency) {
    if !dependencies.iter().any(|known| known.is_same_artifact(dependency)) {
        dependencies.push(dependency.clone());
    }
}
