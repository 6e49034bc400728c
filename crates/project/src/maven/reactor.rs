//! The modules of a Maven project: as Maven sees them, or as written where Maven no longer can.

use std::collections::BTreeMap;

use super::invoke::invoke_project;
use super::pom::Pom;
use crate::refusal::{Refusal, remembered};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

const EFFECTIVE_POM: &str = "org.apache.maven.plugins:maven-help-plugin:3.4.0:effective-pom";

pub struct Reactor {
    /// The folder to run Maven in.
    pub root: String,
    /// By folder.
    pub poms: BTreeMap<String, Pom>,
    /// Why Maven could not read the project, if the POMs are as written.
    pub refusal: Option<Refusal>,
}

impl Reactor {
    /// The reactor that the module in `folder` belongs to.
    pub fn around(toolchain: &Toolchain, tree: &Tree, folder: &str, subject: &str) -> Result<Reactor, Error> {
        let written = Written::read(tree)?;
        let own = written.pom(folder)?;
        let reactors = tree::ancestors(folder).map(|root| (root, walk(root, &|folder| written.pom(folder).ok())));
        let outermost = reactors.filter(|(_, poms)| poms.contains_key(folder)).last();
        let (root, as_written) = outermost.unwrap_or_else(|| (folder, BTreeMap::from([(folder.to_owned(), own)])));
        let effective = match effective_poms(toolchain, tree, root, subject)? {
            Ok(effective) => effective,
            Err(refusal) => return Ok(Reactor { root: root.into(), poms: as_written, refusal: Some(refusal) }),
        };
        // A module of an inactive profile has no effective POM, and stays as written.
        let poms = walk(root, &|folder| {
            let pom = written.pom(folder).ok()?;
            let namesakes = || effective.iter().filter(|other| other.artifact == pom.artifact);
            Some(namesakes().find(|other| other.group == pom.group).or(namesakes().next()).cloned().unwrap_or(pom))
        });
        Ok(Reactor { root: root.to_owned(), poms, refusal: None })
    }
}

/// The folder of a module or parent, which a POM may name by its folder or by its file.
pub fn folder_of(from: &str, path: &str) -> Option<String> {
    let path = tree::join(from, path)?;
    Some(if path.ends_with(".xml") { tree::parent(&path).to_owned() } else { path })
}

/// The POMs of `root` and of its modules at any depth.
fn walk(root: &str, pom_in: &dyn Fn(&str) -> Option<Pom>) -> BTreeMap<String, Pom> {
    let mut poms = BTreeMap::new();
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        if !poms.contains_key(&folder)
            && let Some(pom) = pom_in(&folder)
        {
            pending.extend(pom.modules.iter().chain(&pom.profile_modules).filter_map(|path| folder_of(&folder, path)));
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
        self.descendant(folder, &[])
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
            self.descendant(&above, &[children, &[folder]].concat()).ok().filter(|pom| pom.artifact == *artifact)
        });
        if parent.is_some() { parse(parent.as_ref()) } else { Ok(pom) }
    }
}

fn effective_poms(
    toolchain: &Toolchain,
    tree: &Tree,
    root: &str,
    subject: &str,
) -> Result<Result<Vec<Pom>, Refusal>, Error> {
    let is_model = |path: &&str| {
        let name = tree::file_name(path);
        name.ends_with(".xml") && ["pom", "parent", "settings"].iter().any(|word| name.contains(word))
            || tree::file_name(tree::parent(path)) == ".mvn"
    };
    let (models, others): (Vec<&str>, Vec<&str>) = tree.below("").partition(is_model);
    let key = format!("{root} {} {} {}", tree.identity(&models)?, toolchain.jdk.identity, toolchain.tuning.identity());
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
            if let Err(refusal) = invoke_project(toolchain, &copy.join(root), &arguments)? {
                return Ok(Err(refusal));
            }
            let copy = copy.to_string_lossy().replace('&', "&amp;");
            let xml = files::read_text(&output)?.replace(&format!("{copy}<"), "/<").replace(&copy, "");
            Ok(Pom::parse(&xml, None).map_err(|cause| Refusal::because(format!("the effective POM {cause}"))))
        },
    )
}
