//! What a `module-info.java` still means for code that runs on the class path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::source::Tokens;
use crate::module::Module;
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

const FILE_NAME: &str = "module-info.java";

#[derive(Debug, Default, PartialEq)]
pub struct Descriptor {
    /// To all modules.
    exports: BTreeSet<String>,
    /// The providers of each service, by their binary names.
    provides: BTreeMap<String, Vec<String>>,
}

impl Descriptor {
    pub fn of(tree: &Tree, module: &Module) -> Result<Descriptor, Error> {
        let path = module.sources.iter().map(String::as_str).find(|path| tree::file_name(path) == FILE_NAME);
        Ok(Descriptor::parse(&tree.read(path.as_slice())?.concat()))
    }

    fn parse(source: &[u8]) -> Descriptor {
        let tokens: Vec<_> = Tokens::of(source).map(|(_, token)| String::from_utf8_lossy(token)).collect();
        let text = tokens.join(" ").replace(" . ", ".");
        let (mut descriptor, mut imports) = (Descriptor::default(), Vec::new());
        for statement in text.split([';', '{', '}']) {
            let mut words: Vec<&str> = statement.split([' ', ',']).filter(|word| !word.is_empty()).collect();
            words.retain(|word| word.chars().all(|c| c.is_alphanumeric() || "._$".contains(c)));
            let named = |name: &&str| binary_name(name, &imports);
            match words[..] {
                ["import", name] => imports.push(name),
                ["exports", package] => _ = descriptor.exports.insert(package.to_owned()),
                ["provides", service, "with", ref providers @ ..] => {
                    descriptor.provides.insert(named(&service), providers.iter().map(named).collect());
                }
                _ => {}
            }
        }
        descriptor
    }

    /// None for a module that exports nothing: it is an application, and no part of it matters less than another.
    pub fn unexported(&self, module: &Module) -> BTreeSet<String> {
        let descriptor = module.sources.iter().find(|path| tree::file_name(path) == FILE_NAME);
        let Some(root) = descriptor.map(|path| tree::parent(path)).filter(|_| !self.exports.is_empty()) else {
            return BTreeSet::new();
        };
        let folders = module.sources.iter().map(|path| tree::parent(path)).filter(|it| tree::is_within(it, root));
        let packages = folders.map(|folder| tree::inside(root, folder).replace('/', "."));
        packages.filter(|package| !package.is_empty() && !self.exports.contains(package)).collect()
    }

    /// A folder for the class path, where `ServiceLoader` finds the providers that no resource of the module names.
    pub fn services(&self, toolchain: &Toolchain, module: &Module) -> Result<Option<PathBuf>, Error> {
        let lists = self.provides.iter().map(|(service, it)| (format!("META-INF/services/{service}"), it.join("\n")));
        let lists: Vec<_> = lists.filter(|(name, _)| module.resources.iter().all(|it| it.name != *name)).collect();
        let write =
            |folder: &std::path::Path| lists.iter().try_for_each(|(name, it)| files::write(&folder.join(name), it));
        (!lists.is_empty()).then(|| toolchain.cache.entry("services", &format!("{lists:?}"), write)).transpose()
    }
}

/// What follows the first capitalised part of a name is taken for a nested class.
fn binary_name(name: &str, imports: &[&str]) -> String {
    let first = name.split('.').next().unwrap_or(name);
    let package = imports.iter().find_map(|import| import.strip_suffix(first).filter(|it| it.ends_with('.')));
    let (mut binary, mut is_in_class) = (String::new(), false);
    for part in format!("{}{name}", package.unwrap_or_default()).split('.') {
        binary.extend((!binary.is_empty()).then_some(if is_in_class { '$' } else { '.' }));
        binary.push_str(part);
        is_in_class |= part.starts_with(char::is_uppercase);
    }
    binary
}

#[cfg(test)]
mod tests {
    use super::Descriptor;

    #[test]
    fn exports_and_providers_are_read_and_no_name_leads_out_of_its_folder() {
        let source = "import a.spi.Codec; /* exports no; */ @Deprecated open module a { requires static b;
            exports a . api; exports a.friends to b, c; provides Codec with a.impl.Codecs.Fast, a.impl.Slow; }";
        let providers = vec!["a.impl.Codecs$Fast".into(), "a.impl.Slow".into()];
        let expected =
            Descriptor { exports: ["a.api".into()].into(), provides: [("a.spi.Codec".into(), providers)].into() };
        assert_eq!(Descriptor::parse(source.as_bytes()), expected);
        fuzz::each_variation(&[source], |source| {
            assert!(Descriptor::parse(source.as_bytes()).provides.keys().all(|name| !name.contains(['/', '\\'])));
        });
    }
}
