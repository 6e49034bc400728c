//! The packages that a library keeps from its callers.

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use cafebabe::attributes::AttributeData;

use crate::ClassPath;
use crate::entry::Entry;

impl ClassPath {
    /// Those of its own that a compiled module descriptor does not export, unless that exports none.
    pub fn unexported_packages(&self) -> BTreeSet<String> {
        let mut unexported = BTreeSet::new();
        for entry in &self.own_entries {
            let Some(exported) = exported(entry).filter(|packages| !packages.is_empty()) else { continue };
            let packages = entry.class_files().filter_map(|file| Some(file.rsplit_once('/')?.0));
            unexported.extend(packages.filter(|it| !exported.contains(*it)).map(|it| it.replace('/', ".")));
        }
        unexported
    }
}

fn exported(entry: &Entry) -> Option<BTreeSet<String>> {
    let bytes = entry.read(entry.files().find(|file| file.rsplit('/').next() == Some("module-info.class"))?).ok()?;
    let parsed = catch_unwind(|| cafebabe::parse_class(&bytes)).ok()?.ok()?;
    parsed.attributes.iter().find_map(|attribute| {
        let AttributeData::Module(module) = &attribute.data else { return None };
        Some(
            module.exports.iter().filter(|it| it.exports_to.is_empty()).map(|it| it.package_name.to_string()).collect(),
        )
    })
}
