//! A real `mvn compile` in a copy, for projects whose plugins write a part of the code.

use std::fs;
use std::path::Path;

use super::invoke::invoke_project;
use crate::refusal::Refusal;
use crate::{Error, Toolchain, files, tree};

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

/// Leaves the classes and the generated sources of the module in the Nth folder below `out/N`.
pub fn compile(
    toolchain: &Toolchain,
    (copy, root): (&Path, &str),
    modules: &[&str],
    out: &Path,
) -> Result<Result<(), Refusal>, Error> {
    files::create_folder(&copy.join(".mvn"))?;
    let arguments = arguments(root, modules);
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = invoke_project(toolchain, &copy.join(root), &arguments)?;
    let mut modules = modules.iter().enumerate();
    modules.try_for_each(|(index, folder)| keep(&copy.join(folder), &out.join(index.to_string())))?;
    Ok(outcome)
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
