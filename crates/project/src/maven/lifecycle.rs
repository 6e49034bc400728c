//! A real build by Maven in a copy, for projects whose plugins write a part of the code.

use std::fs;
use std::path::Path;

use super::invoke::invoke_project;
use crate::module::Module;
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

/// Leaves the classes and the generated sources of the Nth module below `out/N`.
pub fn compile(
    toolchain: &Toolchain,
    (copy, root): (&Path, &str),
    modules: &[Module],
    out: &Path,
) -> Result<Result<(), Refusal>, Error> {
    files::create_folder(&copy.join(".mvn"))?;
    let arguments = arguments(root, modules);
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = invoke_project(toolchain, &copy.join(root), &arguments)?.map(drop);
    let mut modules = modules.iter().enumerate();
    modules.try_for_each(|(index, module)| keep(copy, module, &out.join(index.to_string())))?;
    Ok(outcome)
}

fn arguments(root: &str, modules: &[Module]) -> Vec<String> {
    let projects: Vec<String> = modules.iter().map(|it| format!("./{}", tree::seen_from(root, &it.folder))).collect();
    // Plugins that rewrite classes run in the phase after `compile`.
    let fixed = ["process-classes", "--also-make", "-Dmaven.compiler.debug=true", "--projects", &projects.join(",")];
    fixed.map(str::to_owned).into_iter().chain(SKIPPED.map(|check| format!("-D{check}=true"))).collect()
}

fn keep(copy: &Path, module: &Module, kept: &Path) -> Result<(), Error> {
    files::create_folder(kept)?;
    let [all, classes] = &module.output_folders;
    for (name, folder) in [("classes", classes.clone()), ("generated-sources", format!("{all}/generated-sources"))] {
        // A module that only lists others makes nothing.
        let Some(made) = tree::join(&module.folder, &folder).filter(|_| !classes.is_empty()) else { continue };
        let made = copy.join(made);
        files::create_folder(&made)?;
        fs::rename(&made, kept.join(name)).map_err(Error::cannot("move", &made))?;
    }
    Ok(())
}
