//! Which classes and resources take part in a comparison.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::class_file::ClassFile;
use crate::{ClassPath, Name, Type, files, jdk};

pub(super) struct Scope {
    classes: BTreeSet<Name>,
    /// For each version, a digest of the resources that the other lacks or has with other content.
    pub resources: [u64; 2],
    pub changed_resources: Vec<String>,
}

impl Scope {
    pub fn of(paths: [&ClassPath; 2]) -> Scope {
        let differing = files::differing_dependencies(paths);
        let own = || paths.iter().flat_map(|path| path.own_classes()).map(|class| class.name.clone());
        let mut classes: BTreeSet<Name> = own().collect();
        if differing.iter().any(|entries| !entries.is_empty()) {
            // The way to a changed dependency may lead through unchanged ones.
            add_referenced(paths, own().collect(), &mut classes);
            classes.extend(differing.iter().flatten().flat_map(|entry| entry.class_names()).map(Name::from));
        }
        let digests = [0, 1]
            .map(|side| files::resource_digests(paths[side].own_entries.iter().chain(differing[side].iter().copied())));
        let names: BTreeSet<_> = digests.iter().flat_map(BTreeMap::keys).collect();
        let changed = names.iter().copied().filter(|&name| digests[0].get(name) != digests[1].get(name));
        let own = |side: usize| Vec::from_iter(changed.clone().filter_map(|name| digests[side].get_key_value(name)));
        let resources = [0, 1].map(|side| super::listing::hash(own(side)));
        Scope { classes, resources, changed_resources: changed.map(|name| (*name).to_owned()).collect() }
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
