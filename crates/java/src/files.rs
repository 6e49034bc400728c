//! The files of two versions that differ and are not compared as code: resources and dependencies.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use crate::ClassPath;
use crate::entry::Entry;

pub struct FileEdit {
    /// From the root of the class path.
    pub path: String,
    /// `None` where a version lacks it.
    pub contents: [Option<Vec<u8>>; 2],
}

/// The own resources that differ, and the class files that could not be read.
pub fn file_edits(old: &ClassPath, new: &ClassPath) -> Vec<FileEdit> {
    let is_wanted = |file: &str| match file.strip_suffix(".class") {
        Some(class) if !file.starts_with("META-INF/") && !file.ends_with("-info.class") => {
            let name = class.replace('/', ".");
            [old, new].iter().any(|path| !path.is_own(&name) && path.own_entries.iter().any(|it| it.contains(file)))
        }
        _ => is_resource(file),
    };
    // Modules may each have a file of one name, such as `application.properties`.
    let copies = |path: &ClassPath, file: &str| -> Vec<Vec<u8>> {
        path.own_entries.iter().filter(|it| it.contains(file)).map(|it| it.read(file).unwrap_or_default()).collect()
    };
    let files = [old, new].into_iter().flat_map(|path| &path.own_entries).flat_map(Entry::files);
    let mut edits = Vec::new();
    for file in files.filter(|file| is_wanted(file)).collect::<BTreeSet<_>>() {
        let both = [copies(old, file), copies(new, file)];
        let [mut gone, mut come] = [0, 1].map(|side| {
            both[side].iter().filter(|it| !both[1 - side].contains(it)).cloned().collect::<Vec<_>>().into_iter()
        });
        while let contents @ ([Some(_), _] | [_, Some(_)]) = [gone.next(), come.next()] {
            edits.push(FileEdit { path: file.to_owned(), contents });
        }
    }
    edits
}

/// For each version, its jars and folders of dependencies whose content the other lacks.
pub fn dependency_edits(old: &ClassPath, new: &ClassPath) -> [Vec<PathBuf>; 2] {
    differing_dependencies([old, new]).map(|entries| entries.into_iter().map(|it| it.path.clone()).collect())
}

pub(crate) fn differing_dependencies(paths: [&ClassPath; 2]) -> [Vec<&Entry>; 2] {
    [0, 1].map(|side| {
        let is_shared = |entry: &Entry| paths[1 - side].dependencies.iter().any(|it| it.has_content_of(entry));
        paths[side].dependencies.iter().filter(|entry| !is_shared(entry)).collect()
    })
}

impl ClassPath {
    /// A hash of its own resources, the same wherever they lie.
    pub fn digest_of_resources(&self) -> u64 {
        let of_entry =
            |entry: &Entry| Vec::from_iter(entry.files().filter(|it| is_resource(it)).map(|it| entry.digest_of(it)));
        BuildHasherDefault::<DefaultHasher>::default().hash_one(Vec::from_iter(self.own_entries.iter().map(of_entry)))
    }
}

/// The digest of each resource, as the first of the entries has it.
pub(crate) fn resource_digests<'e>(entries: impl Iterator<Item = &'e Entry>) -> BTreeMap<&'e str, u64> {
    let mut digests = BTreeMap::new();
    for entry in entries {
        for file in entry.files().filter(|file| is_resource(file)) {
            digests.entry(file).or_insert_with(|| entry.digest_of(file));
        }
    }
    digests
}

/// Whether code or a framework might load it, as opposed to packaging, legal notices and stray sources.
fn is_resource(file: &str) -> bool {
    const NOTICES: [&str; 6] = ["license", "licence", "notice", "copying", "copyright", "readme"];
    const NOT_DATA: [&str; 4] = [".class", ".java", "package.html", "overview.html"];
    const PACKAGING: [&str; 7] = ["manifest.mf", "index.list", "dependencies", ".sf", ".rsa", ".dsa", ".kotlin_module"];
    let name = file.rsplit('/').next().unwrap_or(file).to_ascii_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_notice = NOTICES.iter().any(|notice| stem.starts_with(notice))
        && !["properties", "xml", "json", "yml", "yaml"].contains(&ending);
    let is_packaging = file.starts_with("META-INF/")
        && (file.starts_with("META-INF/maven/") || PACKAGING.iter().any(|it| name.ends_with(it)));
    !is_notice && !is_packaging && !NOT_DATA.iter().any(|suffix| name.ends_with(suffix))
}
