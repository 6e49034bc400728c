//! Maven repositories that lie in the project itself, as at `file://${project.basedir}/repo`.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::tree::{self, Tree};
use crate::{Error, Toolchain};

const NOT_IN_URL: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?');

#[derive(Default)]
pub struct Repositories {
    /// Ids and addresses, as Maven can use them from any folder.
    pub named: Vec<(String, String)>,
    /// The copies in the cache of what the tree has in them, by the path in their repository.
    files: Vec<(String, PathBuf)>,
}

impl Repositories {
    /// Adds one that the POM in `folder` names.
    pub fn add(
        &mut self,
        toolchain: &Toolchain,
        (tree, folder): (&Tree, &str),
        (id, url): &(String, String),
    ) -> Result<(), Error> {
        let known = self.named.iter().position(|(other, _)| other == id);
        let Some(root) = folder_in(tree, folder, url) else {
            self.named.extend(known.is_none().then(|| (id.clone(), url.clone())));
            return Ok(());
        };
        let copy = tree.kept(&toolchain.cache, &root)?;
        let names = tree.below(&root).map(|path| tree::inside(&root, path));
        self.files.extend(names.map(|name| (name.to_owned(), copy.join(name))));
        let address = copy.to_string_lossy().replace('\\', "/");
        let address = format!("file:///{}", utf8_percent_encode(address.trim_start_matches('/'), NOT_IN_URL));
        // Each module that inherits it has it in a folder of its own, and mostly only one of those exists.
        if self.named.iter().all(|(_, other)| *other != address) {
            self.named.push((known.map_or_else(|| id.clone(), |_| format!("{id}-{}", self.named.len())), address));
        }
        Ok(())
    }

    /// Maven fetches each version of a jar once, but a commit may replace one in place.
    pub fn as_in_tree(&self, jar: PathBuf) -> PathBuf {
        self.files.iter().find(|(path, _)| jar.ends_with(path)).map_or(jar, |(_, copy)| copy.clone())
    }
}

/// An effective POM gives the path from the tree's root, and one as written from its own folder.
fn folder_in(tree: &Tree, folder: &str, url: &str) -> Option<String> {
    let path = percent_decode_str(url.strip_prefix("file:")?).decode_utf8_lossy();
    let path = path.strip_prefix("//").unwrap_or(&path);
    tree::join(folder, path).filter(|root| !root.is_empty() && tree.below(root).next().is_some())
}
