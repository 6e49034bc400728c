//! What a Gradle build's model depends on. A script may read any file, so only those that are known to be of no
//! concern to it are left out: asking Gradle takes seconds, which most commits should not cost.

use std::collections::BTreeSet;
use std::env;

use crate::language::is_source;
use crate::tree::{self, Tree};
use crate::{Error, files};

const FOR_PEOPLE: [&str; 8] = [".adoc", ".gif", ".html", ".jpg", ".md", ".pdf", ".png", ".svg"];

/// Changes whenever the model may.
pub fn identity(tree: &Tree, root: &str) -> Result<String, Error> {
    let scripts = Vec::from_iter(tree.below("").filter(|path| is_script(path)));
    let plugin_folders = plugin_folders(tree, root, &scripts)?;
    let is_logic = |path: &str| {
        let is_usual = tree::parent(path).split('/').any(|name| matches!(name, "buildSrc" | "build-logic"));
        is_script(path) || is_usual || plugin_folders.iter().any(|folder| tree::is_within(path, folder))
    };
    let logic = tree.below("").filter(|path| is_script(path) || is_source(path) && is_logic(path));
    let code = text::decoded(&tree.read(&Vec::from_iter(logic))?.join(&b'\n'));

    let is_aside = |path: &str| {
        let is_resource = Vec::from_iter(path.split('/')).windows(3).any(|it| it[0] == "src" && it[2] == "resources");
        let is_output = path.ends_with(".class") || path.split('/').any(|name| name == ".gradle");
        is_source(path) || is_resource || is_output || FOR_PEOPLE.iter().any(|end| path.ends_with(end))
    };
    let words = code.split(['\'', '"', '/']).collect::<BTreeSet<_>>();
    let is_input = |path: &&str| !is_aside(path) || is_logic(path) || words.contains(tree::file_name(path));
    let in_tree = tree.identity(&Vec::from_iter(tree.below("").filter(is_input)))?;

    let is_read = |name: &str| name.starts_with("ORG_GRADLE_PROJECT_") || words.contains(name);
    let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_read)));
    variables.sort();
    Ok(format!("{in_tree} {variables:?} {:?}", users_settings()))
}

fn is_script(path: &str) -> bool {
    path.ends_with(".gradle") || path.ends_with(".gradle.kts")
}

/// Other builds that this one includes. Their sources may be plugins, which can name versions.
fn plugin_folders(tree: &Tree, root: &str, scripts: &[&str]) -> Result<Vec<String>, Error> {
    let settings =
        Vec::from_iter(scripts.iter().copied().filter(|path| tree::GRADLE_SETTINGS.contains(&tree::file_name(path))));
    let mut folders = Vec::new();
    for (path, text) in settings.iter().zip(tree.read(&settings)?) {
        let (folder, text) = (tree::parent(path), text::decoded(&text));
        let named = text.split("includeBuild").skip(1).filter_map(|rest| rest.split(['\'', '"']).nth(1));
        folders.extend(named.filter_map(|name| tree::join(folder, name)).chain([folder.to_owned()]));
    }
    folders.retain(|folder| !tree::is_within(root, folder));
    Ok(folders)
}

fn users_settings() -> Vec<Option<String>> {
    let Some(home) = super::invoke::user_home() else { return Vec::new() };
    let scripts = files::below(&home.join("init.d"), &|_| false).unwrap_or_default();
    let others = ["gradle.properties", "init.gradle", "init.gradle.kts"].map(|name| home.join(name));
    scripts.iter().chain(&others).map(|file| files::stamp(file)).collect()
}
