//! From dependencies to jars. Maven is asked through a POM of mantic's own, which no plugin of a project can break.

mod indirect;
mod release;

pub use indirect::ask_each;
pub use release::{attachment, optional_class_path, release_class_path};

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::maven::{Dependency, element, invoke, program};
use crate::module::Tool;
use crate::refusal::{RECHECK_AFTER, Refusal, remembered};
use crate::{Error, Toolchain, files, gradle};

/// Pinned, so that Maven need not look for the newest, and old enough for any Maven 3 that runs on JDK 17.
const BUILD_CLASSPATH: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    pub dependencies: Vec<Dependency>,
    /// Versions for the dependencies of dependencies.
    pub managed: Vec<Dependency>,
    /// Ids and addresses.
    pub repositories: Vec<(String, String)>,
    /// Whether an earlier answer must not be used.
    pub afresh: bool,
}

/// As much of a class path as could be had.
#[derive(Debug, Default)]
pub struct ClassPath {
    pub jars: Vec<PathBuf>,
    /// The dependencies that are not on it, and why.
    pub gap: Option<String>,
    pub refusals: Vec<Refusal>,
}

impl ClassPath {
    /// The one that left something out, if any did.
    pub fn outage(&self) -> Option<&Refusal> {
        self.refusals.iter().find(|refusal| refusal.is_outage && self.gap.is_some())
    }
}

impl Question {
    pub fn about(dependency: Dependency) -> Question {
        Question { afresh: dependency.is_moving(), dependencies: vec![dependency], ..Question::default() }
    }

    /// The class path, in Maven's order. `subject` names it in the progress line.
    pub fn ask(&self, toolchain: &Toolchain, subject: &str) -> Result<Result<Vec<PathBuf>, Refusal>, Error> {
        let pom = self.to_pom("");
        let holds = |jars: &Vec<Jar>, age| !self.afresh && jars.iter().all(|jar| jar.still_holds(age));
        let key = format!("{pom}{:?}", toolchain.tuning.for_maven());
        let answer = remembered(&toolchain.cache, "class-paths", &key, holds, || {
            let has_only_gradle = program().is_none() && gradle::program().is_some();
            let tool = if has_only_gradle { Tool::Gradle } else { Tool::Maven };
            (toolchain.progress)(&format!("Resolving {subject} with {tool}"));
            let jars = match tool {
                Tool::Maven => class_paths(toolchain, std::slice::from_ref(&pom))?.map(|all| all.concat()),
                Tool::Gradle => gradle::resolve(toolchain, &self.dependencies)?,
            };
            Ok(jars.map(|jars| jars.into_iter().map(|path| Jar { stamp: files::stamp(&path), path }).collect()))
        })?;
        Ok(answer.map(|jars| jars.into_iter().map(|jar| jar.path).collect()))
    }

    /// Like [`Question::ask`], but does without repositories and dependencies that are gone.
    pub fn ask_leniently(mut self, toolchain: &Toolchain, subject: &str) -> Result<ClassPath, Error> {
        self.managed.retain(Dependency::is_complete);
        let is_import = |managed: &Dependency| managed.scope == "import";
        let may_import_versions = self.managed.iter().any(is_import);
        let is_hopeless = |wanted: &mut Dependency| match wanted.version.is_empty() {
            true => !may_import_versions,
            false => !wanted.is_complete(),
        };
        let mut lost: Vec<Dependency> = self.dependencies.extract_if(.., is_hopeless).collect();
        let (mut jars, mut first_refusal) = (Vec::new(), None);
        let mut refusals = Vec::new();
        while !self.dependencies.is_empty() {
            let refusal = match self.ask(toolchain, subject)? {
                Ok(found) => {
                    jars = found;
                    break;
                }
                Err(refusal) => refusal,
            };
            refusals.push(refusal.clone());
            let is_named =
                |wanted: &Dependency| refusal.reason.contains(&format!("{}:{}:", wanted.group, wanted.artifact));
            let needs_others = |wanted: &Dependency| *wanted != wanted.alone();
            if refusal.unreachable && !self.repositories.is_empty() {
                self.repositories.clear();
                continue;
            } else if self.managed.iter().any(|managed| is_import(managed) && is_named(managed)) {
                self.managed.retain(|managed| !(is_import(managed) && is_named(managed)));
                continue;
            } else if self.dependencies.iter().any(is_named) {
                lost.extend(self.dependencies.extract_if(.., |wanted| is_named(wanted)));
            } else if self.dependencies.iter().any(needs_others) {
                self.dependencies = self.dependencies.iter().map(Dependency::alone).collect();
            } else {
                lost.append(&mut self.dependencies);
            }
            first_refusal.get_or_insert(refusal);
        }
        let names = lost.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let gap = match first_refusal {
            Some(refusal) => {
                let names = if lost.is_empty() { "indirect dependencies" } else { &names };
                Some(format!("cannot get {names}: {}\n{}", refusal.reason, refusal.remedy(toolchain)))
            }
            None => (!lost.is_empty()).then(|| format!("the POM gives no version for {names}")),
        };
        Ok(ClassPath { jars, gap, refusals })
    }

    /// `suffix` tells it from the others in one run.
    pub(super) fn to_pom(&self, suffix: &str) -> String {
        let list = |dependencies: &[Dependency]| dependencies.iter().map(Dependency::to_xml).collect::<String>();
        let repository = |(id, url): &(String, String)| {
            format!("<repository>{}{}</repository>", element("id", id), element("url", url))
        };
        format!(
            "<project><modelVersion>4.0.0</modelVersion>\n\
             <groupId>mantic</groupId><artifactId>question{suffix}</artifactId><version>0</version><packaging>pom</packaging>\n\
             <dependencies>{}</dependencies>\n\
             <dependencyManagement><dependencies>{}</dependencies></dependencyManagement>\n\
             <repositories>{}</repositories></project>\n",
            list(&self.dependencies),
            list(&self.managed),
            self.repositories.iter().map(repository).collect::<String>(),
        )
    }
}

#[derive(Serialize, Deserialize)]
struct Jar {
    path: PathBuf,
    stamp: Option<String>,
}

impl Jar {
    fn still_holds(&self, age: Duration) -> bool {
        let is_snapshot = self.path.parent().is_some_and(|folder| folder.to_string_lossy().ends_with("SNAPSHOT"));
        self.path.is_file() && (!is_snapshot || age < RECHECK_AFTER && files::stamp(&self.path) == self.stamp)
    }
}

/// That of each POM.
pub(super) fn class_paths(toolchain: &Toolchain, poms: &[String]) -> Result<Result<Vec<Vec<PathBuf>>, Refusal>, Error> {
    let scratch = toolchain.cache.scratch()?;
    let root = scratch.path();
    let mut folders = vec![root.to_owned()];
    if poms.len() > 1 {
        folders = (0..poms.len()).map(|place| root.join(place.to_string())).collect();
        let modules: String = (0..poms.len()).map(|place| element("module", &place.to_string())).collect();
        let all =
            Question::default().to_pom("s").replace("</project>", &format!("<modules>{modules}</modules></project>"));
        files::write(&root.join("pom.xml"), all)?;
    }
    folders.iter().zip(poms).try_for_each(|(folder, pom)| files::write(&folder.join("pom.xml"), pom))?;
    // Without it, Maven would take the configuration of whichever project lies above the cache.
    files::create_folder(&root.join(".mvn"))?;
    let arguments = [BUILD_CLASSPATH, "--quiet", "-Dmdep.outputFile=class-path", "-DoutputEncoding=UTF-8"];
    if let Err(refusal) = invoke(toolchain, root, &arguments)? {
        return Ok(Err(refusal));
    }
    let is_jar = |path: &Path| path.is_file() && path.extension().is_some_and(|extension| extension != "pom");
    let read = |folder: &PathBuf| {
        let class_path = files::read_text(&folder.join("class-path"))?;
        Ok(env::split_paths(class_path.trim()).filter(|path| is_jar(path)).collect())
    };
    folders.iter().map(read).collect::<Result<_, _>>().map(Ok)
}
