//! The edits to resources, to dependencies, and to sources that were not compiled.

use super::{Inventory, fate, keys, subject};
use java::{Blindness, FileEdit, Side};
use model::{Edit, EditKind, Location};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

impl Inventory<'_> {
    pub(super) fn of_resources(&self) -> Vec<Edit> {
        let files = java::file_edits(&self.api.old, &self.api.new);
        let loaders = if files.is_empty() { BTreeMap::new() } else { self.loaders() };
        let of_file = |file: &FileEdit| {
            let side = if file.contents[1].is_some() { Side::New } else { Side::Old };
            let path = (self.path_of)(side, &file.path);
            let mut edits = of_resource(file);
            let shown_by = loaders.get(&file.path).filter(|_| edits.len() == 1).cloned().unwrap_or_default();
            for edit in &mut edits {
                (edit.location, edit.shown_by) = (Some(Location { file: path.clone(), line: None }), shown_by.clone());
            }
            edits
        };
        files.iter().flat_map(of_file).collect()
    }

    /// For each changed resource, the code that is changed for loading it and no other.
    fn loaders(&self) -> BTreeMap<String, Vec<String>> {
        let (changes, mut loaders) = (&self.api.changes, BTreeMap::<_, Vec<_>>::new());
        for edit in changes.edits().iter().filter(|it| changes.is_incidental(it)) {
            for spot in changes.blind_spots(edit) {
                if let Blindness::Loads(resources) = spot.kind
                    && let [only] = &resources[..]
                {
                    loaders.entry(only.clone()).or_default().push(subject(self.api, edit));
                }
            }
        }
        loaders
    }

    pub(super) fn of_dependencies(&self) -> Vec<Edit> {
        let mut by_name = BTreeMap::<String, [Option<String>; 2]>::new();
        for (side, paths) in java::dependency_edits(&self.api.old, &self.api.new).iter().enumerate() {
            for (name, version) in paths.iter().map(|path| name_and_version(path)) {
                by_name.entry(name).or_default()[side] = Some(version);
            }
        }
        let edit = |(name, versions): (String, [Option<String>; 2])| {
            let what = match &versions {
                [Some(old), Some(new)] if old != new => format!("the dependency `{name}` went from {old} to {new}"),
                _ => fate(&format!("the dependency `{name}`"), versions.each_ref().map(Option::is_some)),
            };
            Edit::new(EditKind::Dependency, name, what, "it was compared only as far as the project's code calls it")
        };
        by_name.into_iter().map(edit).collect()
    }

    pub(super) fn of_unbuilt_sources(&self) -> Vec<Edit> {
        let [Some(old), Some(new)] = self.unbuilt else { return Vec::new() };
        let edited: BTreeSet<_> =
            old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).collect();
        let edit = |path: &String| {
            let what = fate(&format!("`{path}`"), [true; 2]);
            let reason = "it is no part of the classes that were compared";
            let location = Some(Location { file: path.clone(), line: None });
            Edit { location, ..Edit::new(EditKind::Source, path.clone(), what, reason) }
        };
        edited.into_iter().map(edit).collect()
    }
}

/// One for each key, where the file has keys, and none if only its comments differ.
fn of_resource(FileEdit { path, contents }: &FileEdit) -> Vec<Edit> {
    let reason = match path.ends_with(".class") {
        true => "it could not be read",
        false => "no call showed what it is used for",
    };
    let edit = |what| Edit::new(EditKind::Resource, path.clone(), what, reason);
    let by_key = match contents {
        [Some(old), Some(new)] => keys::edits(path, [old, new]),
        _ => None,
    };
    let whole = || vec![fate(&format!("`{path}`"), contents.each_ref().map(Option::is_some))];
    by_key.unwrap_or_else(whole).into_iter().map(edit).collect()
}

/// `commons-lang3` and `3.6`, for a jar that is named as Maven and Gradle name them.
fn name_and_version(path: &Path) -> (String, String) {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.strip_suffix(".jar").unwrap_or(&file);
    let dash =
        stem.match_indices('-').map(|(at, _)| at).find(|at| stem[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    dash.map_or((stem.into(), String::new()), |at| (stem[..at].into(), stem[at + 1..].into()))
}
