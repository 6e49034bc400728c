//! Finds the sources where no POM says where they are.

use std::collections::BTreeSet;

use super::Resource;
use crate::language::is_foreign;
use crate::tree::{self, Tree};

const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// The sources and the resources below `folder`.
pub fn files(tree: &Tree, folder: &str) -> (Vec<String>, Vec<Resource>) {
    let (mut sources, mut resources) = (Vec::new(), Vec::new());
    for root in roots(tree, folder) {
        let packages: BTreeSet<&str> = tree.below(&root).filter(|path| is_java(path)).map(tree::parent).collect();
        for path in tree.below(&root) {
            let name = tree::inside(&root, path);
            // Where tests have no root of their own they lie beside the main sources, in a folder such as `test`.
            if !matches!(tree::file_name(&root), "java" | "resources") && is_in_test_folder(name) {
                continue;
            }
            // The project's own folder also holds notes and reports, whose edits should not cause a build.
            let is_resource = root != folder
                || name.ends_with(".properties")
                || name.starts_with("META-INF/")
                || tree::ancestors(tree::parent(path)).any(|above| above != root && packages.contains(above));
            if is_java(path) {
                sources.push(path.to_owned());
            } else if is_resource && !path.ends_with(".class") && (root.ends_with("resources") || !is_foreign(path)) {
                resources.push(Resource { path: path.to_owned(), name: name.to_owned(), filtered: false });
            }
        }
    }
    (sources, resources)
}

/// The folders, and the files beside them, in which any source belongs to the main code.
pub fn source_roots(tree: &Tree, folder: &str) -> Vec<String> {
    let mut found = BTreeSet::new();
    for root in roots(tree, folder).into_iter().filter(|root| tree::file_name(root) != "resources") {
        let names = tree.below(&root).map(|path| tree::inside(&root, path));
        let names = names.filter(|name| tree::file_name(&root) == "java" || !is_in_test_folder(name));
        found.extend(names.filter_map(|name| name.split('/').next()).map(|first| tree::child(&root, first)));
    }
    found.into_iter().collect()
}

/// As [`files`], for the tests.
pub fn test_files(tree: &Tree, folder: &str) -> (Vec<String>, Vec<Resource>) {
    let beside_main = roots(tree, folder).into_iter().filter(|root| root.contains("src/main/"));
    let mut roots: Vec<String> = beside_main.map(|root| root.replace("src/main/", "src/test/")).collect();
    if !roots.iter().any(|root| tree.below(root).any(is_java)) {
        let usual = ["src/test/java", "src/test", "test", "tests"].map(|name| tree::child(folder, name));
        roots = usual.into_iter().find(|root| tree.below(root).any(is_java)).into_iter().collect();
    }
    let (mut sources, mut resources) = (Vec::new(), Vec::new());
    for (root, path) in roots.iter().flat_map(|root| tree.below(root).map(move |path| (root, path))) {
        if is_java(path) && tree::file_name(root) != "resources" {
            sources.push(path.to_owned());
        } else if !path.ends_with(".class") {
            resources.push(Resource { path: path.to_owned(), name: tree::inside(root, path).into(), filtered: false });
        }
    }
    (sources, resources)
}

/// The jars that a project without a dependency manager carries along.
pub fn libraries(tree: &Tree, folder: &str) -> Vec<String> {
    let paths = ["lib", "libs"].into_iter().flat_map(|name| tree.below(&tree::child(folder, name)));
    paths.filter(|path| path.ends_with(".jar")).map(str::to_owned).collect()
}

fn roots(tree: &Tree, folder: &str) -> Vec<String> {
    let sources = || tree.below(folder).filter(|path| is_java(path));
    // A project inside another's `src` is a fixture, and `buildSrc` is Gradle's own code.
    let is_module =
        |module: &&str| !tree::inside(folder, module).split('/').any(|name| matches!(name, "src" | "buildSrc"));
    let modules =
        sources().filter_map(|path| Some(&path[..folder.len() + path[folder.len()..].find("src/main/java/")?]));
    let modules: BTreeSet<&str> = modules.filter(is_module).collect();
    if !modules.is_empty() {
        let roots = |module| ["java", "resources"].map(|name| format!("{module}src/main/{name}"));
        return modules.into_iter().flat_map(roots).collect();
    }
    let mut usual = ["src/java", "src/main", "src", "source"].into_iter().map(|name| tree::child(folder, name));
    vec![usual.find(|root| tree.below(root).any(is_java)).unwrap_or_else(|| folder.to_owned())]
}

fn is_in_test_folder(name: &str) -> bool {
    name.split_once('/').is_some_and(|(first, _)| TEST_FOLDERS.contains(&first))
}

fn is_java(path: &str) -> bool {
    path.ends_with(".java")
}
