//! Which classes and resources take part in a comparison.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::class_file::ClassFile;
use crate::entry::Entry;
use crate::{ClassPath, Name, Type, jdk};

pub(super) struct Scope {
    classes: BTreeSet<Name>,
    /// For each version, a digest of the resources that the other lacks or has with other content.
    pub resources: [u64; 2],
}

impl Scope {
    pub fn of(paths: [&ClassPath; 2]) -> Scope {
        let differing = [0, 1].map(|side| {
            let is_shared = |entry: &Entry| paths[1 - side].dependencies.iter().any(|it| it.has_content_of(entry));
            paths[side].dependencies.iter().filter(|entry| !is_shared(entry)).collect::<Vec<_>>()
        });
        let own = || paths.iter().flat_map(|path| path.own_classes()).map(|class| class.name.clone());
        let mut classes: BTreeSet<Name> = own().collect();
        if differing.iter().any(|entries| !entries.is_empty()) {
            // The way to a changed dependency may lead through unchanged ones.
            add_referenced(paths, own().collect(), &mut classes);
            classes.extend(differing.iter().flatten().flat_map(|entry| entry.class_names()).map(Name::from));
        }
        let all = [0, 1].map(|side| digests(paths[side].own_entries.iter().chain(differing[side].iter().copied())));
        let resources = [0, 1].map(|side| {
            super::listing::hash(Vec::from_iter(all[side].iter().filter(|it| all[1 - side].get(it.0) != Some(it.1))))
        });
        Scope { classes, resources }
    }

    /// Those that one version has, by name.
    pub fn classes(&self, path: &ClassPath) -> Vec<Arc<ClassFile>> {
        self.classes.iter().filter(|name| !path.is_jdk(name)).filter_map(|name| path.file(name)).collect()
    }
}

fn add_referenced(paths: [&ClassPath; 2], mut pending: Vec<Name>, classes: &mut BTreeSet<Name>) {
    while let Some(name) = pending.pop() {
        for file in paths.iter().filter(|path| !path.is_jdk(&name)).filter_map(|path| path.file(&name)) {
            let ops = file.bodies.iter().flatten().flat_map(|code| &code.ops);
            let used = ops.flat_map(|op| op.class().into_iter().chain(op.methods().map(|(method, _)| &method.owner)));
            for class in file.class.parents().filter_map(Type::class_name).chain(used) {
                if !jdk::is_platform(class) && classes.insert(class.clone()) {
                    pending.push(class.clone());
                }
            }
        }
    }
}

fn digests<'a>(entries: impl Iterator<Item = &'a Entry>) -> BTreeMap<&'a str, u64> {
    let mut digests = BTreeMap::new();
    for entry in entries {
        for file in entry.files().filter(|file| is_resource(file)) {
            digests.entry(file).or_insert_with(|| entry.digest_of(file));
        }
    }
    digests
}

/// Whether code might load it, as opposed to packaging, legal notices and stray sources.
fn is_resource(file: &str) -> bool {
    const NOTICES: [&str; 6] = ["license", "licence", "notice", "copying", "copyright", "readme"];
    const NOT_DATA: [&str; 4] = [".class", ".java", "package.html", "overview.html"];
    let name = file.rsplit('/').next().unwrap_or(file).to_ascii_lowercase();
    (!file.starts_with("META-INF/") || file.starts_with("META-INF/services/"))
        && !NOTICES.iter().any(|notice| name.starts_with(notice))
        && !NOT_DATA.iter().any(|suffix| name.ends_with(suffix))
}
