//! The modules of a Maven project: as Maven sees them, or as written where Maven no longer can.

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use super::invoke::invoke_project;
use super::pom::{HARMLESS_PLUGINS, Pom};
use crate::refusal::{Refusal, remembered};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

const EFFECTIVE_POM: &str = "org.apache.maven.plugins:maven-help-plugin:3.4.0:effective-pom";

#[derive(Default)]
pub struct Reactor {
    /// The folder to run Maven in.
    pub root: String,
    /// By folder.
    pub poms: BTreeMap<String, Pom>,
    /// Why Maven could not read the project, if the POMs are as written.
    pub refusal: Option<Refusal>,
    /// Those of the profiles asked for that it does not have. `None` if Maven did not read it.
    pub unknown_profiles: Option<Vec<String>>,
}

impl Reactor {
    /// The reactor that the module in `folder` belongs to.
    pub fn around(toolchain: &Toolchain, tree: &Tree, folder: &str, subject: &str) -> Result<Reactor, Error> {
        let written = Written::read(tree)?;
        let own = written.pom(folder)?;
        let reactors = tree::ancestors(folder).map(|root| (root, walk(root, &|folder| written.pom(folder).ok())));
        let outermost = reactors.filter(|(_, poms)| poms.contains_key(folder)).last();
        let (root, as_written) = outermost.unwrap_or_else(|| (folder, BTreeMap::from([(folder.to_owned(), own)])));
        let (effective, unknown_profiles) = match effective_poms(toolchain, (tree, &written), root, subject)? {
            Ok(effective) => effective,
            Err(refusal) => {
                return Ok(Reactor {
                    root: root.into(),
                    poms: as_written,
                    refusal: Some(refusal),
                    unknown_profiles: None,
                });
            }
        };
        // A module of an inactive profile has no effective POM, and stays as written.
        let poms = walk(root, &|folder| {
            let pom = written.pom(folder).ok()?;
            let namesakes = || effective.iter().filter(|other| other.artifact == pom.artifact);
            let found = namesakes().find(|other| other.group == pom.group).or(namesakes().next()).cloned();
            Some(
                found
                    .map_or_else(|| pom.clone(), |found| Pom { profile_modules: pom.profile_modules.clone(), ..found }),
            )
        });
        Ok(Reactor { root: root.to_owned(), poms, refusal: None, unknown_profiles: Some(unknown_profiles) })
    }

    /// The modules of every profile, with those whose POM could not be read.
    pub fn listed_folders(&self) -> BTreeSet<String> {
        self.poms.iter().flat_map(|(folder, pom)| modules_of(folder, pom)).collect()
    }
}

/// The folder of a module or parent, which a POM may name by its folder or by its file.
pub fn folder_of(from: &str, path: &str) -> Option<String> {
    let path = tree::join(from, path)?;
    Some(if path.ends_with(".xml") { tree::parent(&path).to_owned() } else { path })
}

fn modules_of<'a>(folder: &'a str, pom: &'a Pom) -> impl Iterator<Item = String> {
    pom.modules.iter().chain(&pom.profile_modules).filter_map(|path| folder_of(folder, path))
}

/// The POMs of `root` and of its modules at any depth.
fn walk(root: &str, pom_in: &dyn Fn(&str) -> Option<Pom>) -> BTreeMap<String, Pom> {
    let mut poms = BTreeMap::new();
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        if !poms.contains_key(&folder)
            && let Some(pom) = pom_in(&folder)
        {
            pending.extend(modules_of(&folder, &pom));
            poms.insert(folder, pom);
        }
    }
    poms
}

/// The text of each `pom.xml`, by folder.
struct Written(BTreeMap<String, String>);

impl Written {
    fn read(tree: &Tree) -> Result<Written, Error> {
        let paths: Vec<&str> = tree.below("").filter(|path| tree::file_name(path) == "pom.xml").collect();
        let texts = tree.read(&paths)?.into_iter().map(|bytes| text::decoded(&bytes));
        Ok(Written(paths.iter().map(|path| tree::parent(path).to_owned()).zip(texts).collect()))
    }

    /// With what it inherits from parents in the tree.
    fn pom(&self, folder: &str) -> Result<Pom, Error> {
        let mut pom = self.descendant(folder, &[])?;
        if pom.discovers_modules {
            let below = self.0.keys().filter(|other| *other != folder && tree::parent(other) == folder);
            pom.modules = below.map(|other| tree::file_name(other).to_owned()).collect();
        }
        Ok(pom)
    }

    fn descendant(&self, folder: &str, children: &[&str]) -> Result<Pom, Error> {
        let parse = |parent: Option<&Pom>| {
            let poms = Pom::parse(self.0.get(folder).map_or("", String::as_str), parent);
            let path = tree::child(folder, "pom.xml");
            let mut poms = poms.map_err(|cause| Error::failure(format!("{path} {cause}")))?;
            poms.pop().ok_or_else(|| Error::failure(format!("{path} describes no project")))
        };
        let pom = parse(None)?;
        let parent = pom.parent.as_ref().and_then(|(artifact, path)| {
            let above = folder_of(folder, path).filter(|above| !children.contains(&above.as_str()))?;
            self.descendant(&above, &[children, &[folder]].concat())
                .ok()
                .filter(|pom| artifact.is_empty() || pom.artifact == *artifact)
        });
        if parent.is_some() { parse(parent.as_ref()) } else { Ok(pom) }
    }
}

/// The POMs, and the profiles that none of them has.
type Effective = (Vec<Pom>, Vec<String>);

fn effective_poms(
    toolchain: &Toolchain,
    (tree, written): (&Tree, &Written),
    root: &str,
    subject: &str,
) -> Result<Result<Effective, Refusal>, Error> {
    let after = |start: &'static str| written.0.values().flat_map(move |pom| pom.split(start).skip(1));
    let named_in = |tags: [&'static str; 2]| {
        let paths = tags.into_iter().flat_map(after).filter_map(|rest| rest.split('<').next());
        BTreeSet::from_iter(paths.map(|path| tree::file_name(path.trim().trim_end_matches('/'))))
    };
    let (poms, switches) = (named_in(["<relativePath>", "<module>"]), named_in(["<exists>", "<missing>"]));
    let is_model = |path: &&str| {
        let name = tree::file_name(path);
        name.ends_with(".xml") && ["pom", "parent", "settings"].iter().any(|word| name.contains(word))
            || tree::file_name(tree::parent(path)) == ".mvn"
            || poms.contains(name)
            // A repository in the project may hold its parent.
            || name.contains(".pom")
    };
    let (models, others): (Vec<&str>, Vec<&str>) = tree.below("").partition(is_model);
    let present = others.iter().flat_map(|path| tree::ancestors(path));
    let present = BTreeSet::from_iter(present.filter(|path| switches.contains(tree::file_name(path))));
    let variables = ["${env.", "<name>env."].into_iter().flat_map(after).filter_map(|it| it.split(['}', '<']).next());
    let variables = BTreeMap::from_iter(variables.map(|name| (name, env::var_os(name))));
    let tool = (&toolchain.jdk.identity, toolchain.tuning.identity(), super::program(), HARMLESS_PLUGINS);
    let key = format!("{root} {} {present:?} {variables:?} {tool:?}", tree.identity(&models)?);
    remembered(
        &toolchain.cache,
        "models",
        &key,
        |_, _| true,
        || {
            (toolchain.progress)(&format!("Reading the POM of {subject} with Maven"));
            let scratch = toolchain.cache.scratch()?;
            let copy = scratch.path().join("tree");
            tree.export(&models, &copy)?;
            files::create_folder(&copy.join(".mvn"))?;
            // A profile may be activated by the mere presence of a file.
            others.iter().try_for_each(|path| files::write(&copy.join(path), ""))?;
            let output = scratch.path().join("effective.xml");
            let arguments = [EFFECTIVE_POM, &format!("-Doutput={}", output.display())];
            let unknown_profiles = match invoke_project(toolchain, &copy.join(root), &arguments)? {
                Ok(unknown_profiles) => unknown_profiles,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let copy = copy.to_string_lossy().replace('&', "&amp;");
            let xml = files::read_text(&output)?.replace(&format!("{copy}<"), "/<").replace(&copy, "");
            // As in `project.baseUri`.
            let xml = xml.replace(&copy.replace(' ', "%20"), "");
            let poms = Pom::parse(&xml, None).map_err(|cause| Refusal::because(format!("the effective POM {cause}")));
            Ok(poms.map(|poms| (poms, unknown_profiles)))
        },
    )
}
