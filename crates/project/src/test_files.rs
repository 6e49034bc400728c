//! A version's tests as text, which needs no build.

use crate::tree::{self, Tree};
use crate::{Error, Toolchain, Version};

const MOST_SOURCES: usize = 8;
const MOST_RESOURCES: usize = 24;

/// The files in folders named `test` or `tests`.
pub struct TestFiles {
    tree: Tree,
    paths: Vec<String>,
}

impl Toolchain {
    /// `None` for a version that is compiled already.
    pub fn test_files(&self, version: &Version) -> Result<Option<TestFiles>, Error> {
        let Some(tree) = self.tree_of_sources(version)? else { return Ok(None) };
        let is_test = |path: &&str| {
            tree::parent(tree::inside(&tree.project, path)).split('/').any(|name| matches!(name, "test" | "tests"))
        };
        let paths = tree.below(&tree.project).filter(is_test).map(String::from).collect();
        Ok(Some(TestFiles { tree, paths }))
    }
}

impl TestFiles {
    /// The sources that are named after a class, such as `CartTest.java` and `TestCartTotals.kt` for `Cart`.
    pub fn sources_for(&self, simple_name: &str) -> Result<Vec<String>, Error> {
        let is_for_it = |path: &&str| {
            let name = tree::file_name(path);
            let rest = name
                .strip_prefix(simple_name)
                .or(name.strip_prefix("Test").and_then(|it| it.strip_prefix(simple_name)));
            let is_source = [".java", ".kt", ".groovy"].iter().any(|end| name.ends_with(end));
            is_source && rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        };
        let mut paths = Vec::from_iter(self.paths.iter().map(String::as_str).filter(is_for_it));
        paths.sort_by_key(|path| tree::file_name(path).len());
        paths.truncate(MOST_SOURCES);
        Ok(self.tree.read(&paths)?.iter().map(|content| text::with_unix_lines(&text::decoded(content))).collect())
    }

    /// The path and the content of each file that one of these texts names.
    pub fn resources(&self, names: &[String]) -> Result<Vec<(&str, Vec<u8>)>, Error> {
        let named = |name: &String| {
            let end = format!("/{}", name.trim_start_matches("classpath:").trim_start_matches('/'));
            self.paths.iter().find(|path| path.ends_with(&end)).map(String::as_str)
        };
        let is_file_name = |name: &&String| name.contains('.') && !name.contains(char::is_whitespace);
        let paths = Vec::from_iter(names.iter().filter(is_file_name).filter_map(named).take(MOST_RESOURCES));
        Ok(paths.iter().copied().zip(self.tree.read(&paths)?).collect())
    }
}
