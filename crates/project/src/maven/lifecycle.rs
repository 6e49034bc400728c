//! A real `mvn compile` in a copy, for projects whose plugins write a part of the code.

use std::fs;
use std::path::{Path, PathBuf};

use super::invoke::{Refusal, invoke};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

/// Checks that add nothing to the classes, and that fail without `.git` or on a newer JDK.
const SKIPPED: [&str; 13] = [
    "animal.sniffer.skip",
    "checkstyle.skip",
    "enforcer.skip",
    "fmt.skip",
    "formatter.skip",
    "jacoco.skip",
    "license.skip",
    "maven.buildNumber.skip",
    "maven.gitcommitid.skip",
    "pmd.skip",
    "rat.skip",
    "spotless.apply.skip",
    "spotless.check.skip",
];

/// What Maven left behind.
pub struct Compiled {
    entry: PathBuf,
    /// Maven's errors, if it did not get to the end. It may have generated the sources all the same.
    pub refusal: Option<Refusal>,
}

impl Compiled {
    pub fn classes(&self, module: usize) -> PathBuf {
        self.entry.join(module.to_string()).join("classes")
    }

    pub fn generated_sources(&self, module: usize) -> PathBuf {
        self.entry.join(module.to_string()).join("generated-sources")
    }
}

/// Compiles the modules in these folders, of the reactor at `root`.
pub fn compile(
    toolchain: &Toolchain,
    tree: &Tree,
    root: &str,
    modules: &[&str],
    subject: &str,
) -> Result<Compiled, Error> {
    let paths: Vec<&str> = tree.below("").collect();
    let key = format!("{root} {modules:?} {} {}", tree.identity(&paths)?, toolchain.jdk.identity);
    let entry = toolchain.cache.entry("maven-builds", &key, |entry| {
        (toolchain.progress)(&format!("Compiling {subject} with Maven"));
        let copy = toolchain.cache.scratch()?;
        tree.export(&paths, copy.path())?;
        files::create_folder(&copy.path().join(".mvn"))?;
        let arguments = arguments(root, modules);
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        match invoke(toolchain, &copy.path().join(root), &arguments)? {
            Err(refusal) if refusal.unreachable => {
                let remedy = refusal.remedy(toolchain);
                return Err(Error::failure(format!("Maven cannot compile {subject}: {}\n{remedy}", refusal.reason)));
            }
            Err(refusal) => files::write(&entry.join("refusal"), refusal.reason)?,
            Ok(()) => {}
        }
        let mut modules = modules.iter().enumerate();
        modules.try_for_each(|(index, folder)| keep(&copy.path().join(folder), &entry.join(index.to_string())))
    })?;
    let reason = fs::read_to_string(entry.join("refusal")).ok();
    Ok(Compiled {
        refusal: reason.map(|reason| Refusal { record: Some(entry.clone()), ..Refusal::because(reason) }),
        entry,
    })
}

fn arguments(root: &str, modules: &[&str]) -> Vec<String> {
    let from_root = |folder: &&str| match tree::is_within(folder, root) {
        true => format!("./{}", tree::inside(root, folder)),
        false => format!("./{}{folder}", "../".repeat(tree::ancestors(root).count() - 1)),
    };
    let projects: Vec<String> = modules.iter().map(from_root).collect();
    let fixed = ["compile", "--also-make", "-Dmaven.compiler.debug=true", "--projects", &projects.join(",")];
    fixed.map(str::to_owned).into_iter().chain(SKIPPED.map(|check| format!("-D{check}=true"))).collect()
}

fn keep(module: &Path, kept: &Path) -> Result<(), Error> {
    files::create_folder(kept)?;
    for name in ["classes", "generated-sources"] {
        let made = module.join("target").join(name);
        files::create_folder(&made)?;
        fs::rename(&made, kept.join(name)).map_err(Error::cannot("move", &made))?;
    }
    Ok(())
}
