//! The files of a version that its classes owe nothing to, though they should. An edit to one cannot be checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::source::Tokens;
use crate::cache::digest;
use crate::language::{GENERATOR_FOLDERS, GENERATOR_INPUTS, is_source};
use crate::module::Module;
use crate::plan::Plan;
use crate::tree::{self, Tree};
use crate::{Error, files};

/// The last words in the folder of a project that is outside the build, and that ships nothing.
const NOT_SHIPPED: [&str; 13] = [
    "bench",
    "benchmark",
    "buildsrc",
    "demo",
    "doc",
    "documentation",
    "example",
    "fixture",
    "it",
    "jmh",
    "sample",
    "src",
    "test",
];

/// What became of a plan.
#[derive(Default)]
pub struct Outcome {
    /// The sources that did not compile.
    pub left_out: Vec<String>,
    /// The class folders, if Maven or Gradle itself made them.
    pub by_tool: Vec<PathBuf>,
}

/// The digest of each, by its path from the project's folder.
pub fn files(tree: &Tree, plan: &Plan, outcome: &Outcome) -> Result<BTreeMap<String, String>, Error> {
    let planned: BTreeSet<&str> = plan.modules.iter().flat_map(|module| &module.sources).map(String::as_str).collect();
    let resources = plan.modules.iter().flat_map(|module| &module.resources).map(|it| it.path.as_str());
    let resources: BTreeSet<&str> = resources.collect();
    let is_candidate = |path: &&str| {
        let is_in_root = plan.modules.iter().flat_map(|it| &it.roots).any(|root| tree::is_within(path, root));
        is_in_root && is_source(path) || !resources.contains(path) && is_main(tree, plan, outcome, path)
    };
    let mut paths: Vec<&str> = tree.below("").filter(|path| !planned.contains(path)).filter(is_candidate).collect();

    if !paths.is_empty() && !outcome.by_tool.is_empty() {
        // A variant for another Java has the name of its base class, so that name proves nothing.
        let written = planned.iter().filter(|path| !path.contains("target/generated-sources/"));
        let taken: BTreeSet<&str> = written.map(|path| tree::file_name(path)).collect();
        let names = paths.iter().map(|path| tree::file_name(path)).filter(|name| !taken.contains(name));
        let compiled = named_by_classes(names.collect(), &outcome.by_tool)?;
        paths.retain(|path| !compiled.contains(tree::file_name(path)));
    }
    paths.extend(outcome.left_out.iter().map(String::as_str));
    paths.extend(tree.lacking_content(&Vec::from_iter(resources))?);
    let lacks_plugins = Vec::from_iter(plan.modules.iter().filter(|it| it.needs_plugins && outcome.by_tool.is_empty()));
    for module in &lacks_plugins {
        paths.extend(tree.below(&module.folder).filter(|path| may_feed_generator(tree::inside(&module.folder, path))));
    }
    if plan.refusal.is_some() || plan.class_path.gap.is_some() || !lacks_plugins.is_empty() {
        paths.extend(tree.below("").filter(|path| is_build_file(tree, plan, path)));
    }

    let digests = paths.iter().zip(tree.read(&paths)?).map(|(path, content)| (*path, digest_of(path, &content)));
    let submodules = tree.absent_submodules.iter().filter(|(path, _)| may_hold_sources(plan, path));
    let all = digests.chain(submodules.map(|(path, commit)| (path.as_str(), commit.clone())));
    Ok(all.map(|(path, digest)| (tree::seen_from(&tree.project, path), digest)).collect())
}

/// Whether it is a source, a file of a web application, or a generator's input that no generator has read, in the
/// `src/main` of code that is shipped.
fn is_main(tree: &Tree, plan: &Plan, outcome: &Outcome, path: &str) -> bool {
    let names = Vec::from_iter(path.split('/'));
    let Some(src) = names.windows(2).position(|pair| pair == ["src", "main"]) else { return false };
    let (folder, root) = (names[..src].join("/"), names.get(src + 2).copied().unwrap_or_default());
    let is_planned = plan.modules.iter().any(|module| module.folder == folder);
    let is_code = match root {
        _ if GENERATOR_FOLDERS.contains(&root) => !is_planned || outcome.by_tool.is_empty(),
        "webapp" => true,
        "resources" | "javadoc" | "asciidoc" => false,
        _ => is_source(path),
    };
    is_code && (is_planned || is_idle_module(tree, plan, &folder))
}

/// Such as one of an inactive profile, an included build, or an Android project.
fn is_idle_module(tree: &Tree, plan: &Plan, folder: &str) -> bool {
    let is_listed = plan.listed_folders.as_ref().is_none_or(|listed| listed.contains(folder));
    is_listed && tree::is_within(folder, &tree.project) && is_shipped(tree::inside(&tree.project, folder))
}

fn is_shipped(folder: &str) -> bool {
    let folder = folder.to_lowercase();
    let mut last_words = folder.split('/').filter_map(|name| name.rsplit(['-', '_']).next());
    !folder.contains("build-logic") && !last_words.any(|word| NOT_SHIPPED.contains(&word.trim_end_matches('s')))
}

/// For a path in a module whose plugins did not run.
fn may_feed_generator(path: &str) -> bool {
    let is_main = path.starts_with("src/main/") || !path.starts_with('.') && is_shipped(tree::parent(path));
    is_main && !path.starts_with("src/main/resources/") && GENERATOR_INPUTS.iter().any(|end| path.ends_with(end))
}

/// Whether it tells what the modules depend on.
fn is_build_file(tree: &Tree, plan: &Plan, path: &str) -> bool {
    let (folder, name) = (tree::parent(path), tree::file_name(path));
    let is_script = [tree::GRADLE_SCRIPTS, tree::GRADLE_SETTINGS].as_flattened().contains(&name);
    let others = ["pom.xml", "project.xml", "gradle.properties", "gradle.lockfile"];
    let is_above = plan.modules.iter().any(|module| tree::is_within(&module.folder, folder));
    name.ends_with(".versions.toml")
        || (is_script || others.contains(&name)) && (is_above || is_idle_module(tree, plan, folder))
}

fn may_hold_sources(plan: &Plan, submodule: &str) -> bool {
    let overlaps = |root: &String| tree::is_within(submodule, root) || tree::is_within(root, submodule);
    let is_in_module = |module: &Module| {
        module.roots.iter().any(overlaps) || tree::is_within(submodule, &tree::child(&module.folder, "src/main"))
    };
    // A build that lacks one of its modules cannot be read.
    plan.modules.iter().any(is_in_module) || plan.refusal.is_some() && is_shipped(submodule)
}

/// Those of the file names that a class gives as its source. Classes for another Java do not count.
fn named_by_classes<'a>(names: BTreeSet<&'a str>, folders: &[PathBuf]) -> Result<BTreeSet<&'a str>, Error> {
    const TEXT_CONSTANT: [u8; 2] = [1, 0];
    let mut found = BTreeSet::new();
    for folder in folders {
        let files = files::below(folder, &|it| it.ends_with("META-INF"))?;
        for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "class")) {
            let class = files::read(file)?;
            let starts = class.windows(3).enumerate().filter(|(_, header)| header[..2] == TEXT_CONSTANT);
            let texts = starts.filter_map(|(at, header)| class.get(at + 3..at + 3 + usize::from(header[2])));
            found.extend(texts.filter_map(|text| names.get(str::from_utf8(text).ok()?).copied()));
        }
    }
    Ok(found)
}

/// The same whatever the ends of its lines are, and for Java whatever its comments and its layout are.
fn digest_of(path: &str, content: &[u8]) -> String {
    let content: Vec<u8> = content.iter().copied().filter(|&byte| byte != b'\r').collect();
    if !path.ends_with(".java") {
        return digest(&content);
    }
    let (mut code, mut end) = (Vec::new(), 0);
    for (start, token) in Tokens::of(&content) {
        // `a++ + b` is not `a + ++b`.
        let continues_sign = start == end && matches!(token, b"+" | b"-") && code.last() == token.first();
        code.extend((!continues_sign).then_some(b' ').iter().chain(token));
        end = start + token.len();
    }
    digest(&code)
}

#[cfg(test)]
mod tests {
    use super::digest_of;

    #[test]
    fn comments_and_layout_are_no_edit() {
        let of = |code: &str| digest_of("A.java", code.as_bytes());
        assert_eq!(of("int n = a++ + b; // sum\r\n"), of("/** Sum. */ int n=a++\n+b;"));
        assert_ne!(of("int n = a++ + b;"), of("int n = a + ++b;"));
        assert_ne!(of("f(\"a b\");"), of("f(\"a  b\");"));
    }
}
