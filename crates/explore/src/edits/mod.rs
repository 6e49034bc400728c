//! Lists what was edited between two versions, so that a report can account for each edit.

mod code;
mod declarations;
mod files;
mod keys;
mod responses;

pub(crate) use declarations::{declaration_edits, key};
pub(crate) use responses::property;

use crate::{Api, Member, Scope};
use java::{Class, CodeEdit, MethodRef, Side, Type};
use model::{Edit, Location, MemberName, Reliance, Role};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub struct Inventory<'i> {
    pub api: &'i Api,
    pub scope: &'i dyn Scope,
    /// Those that the run is about, in all its shards.
    pub members: &'i [Member],
    /// Their [`reached_edits`].
    pub reached: &'i [bool],
    /// No class, member or user was named, so the edits outside the code count too.
    pub is_whole: bool,
    /// Only what the members run counts, wherever it lies.
    pub is_for_user: bool,
    /// For each version, a digest of each source file that was not compiled.
    pub unbuilt: [Option<&'i BTreeMap<String, String>>; 2],
    /// From a path below the root of the sources or resources to the one that the user knows.
    pub path_of: &'i dyn Fn(Side, &str) -> String,
}

impl Inventory<'_> {
    /// Each is unchecked until the report is settled, unless it only adds or removes code.
    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = [self.of_code(), self.of_declarations()].concat();
        if self.is_whole {
            edits.extend([self.of_resources(), self.of_unbuilt_sources()].concat());
        }
        if self.is_whole || self.is_for_user {
            edits.extend(self.of_dependencies());
        }
        edits
    }

    fn has(&self, class: &Class, member: Option<&str>) -> bool {
        let is_used = || self.members.iter().any(|it| *it.binary_class() == *class.name);
        let is_asked = match member {
            Some(member) => self.scope.has_member(&class.source_name, member),
            None => self.is_whole || self.scope.has_member(&class.source_name, ""),
        };
        self.scope.has_class(&class.source_name) && is_asked && (!self.is_for_user || is_used())
    }

    fn location(&self, side: Side, class: &Class, line: Option<u32>) -> Option<Location> {
        Some(Location { file: (self.path_of)(side, &class.source_path()), line: line.filter(|_| side == Side::New) })
    }
}

/// The packages with edited code that none of the members leads to, each with the subjects of those edits.
pub fn unreached_packages(api: &Api, reached: &[bool]) -> BTreeMap<String, BTreeSet<String>> {
    let mut packages = BTreeMap::<_, BTreeSet<_>>::new();
    for (edit, is_reached) in api.changes.edits().iter().zip(reached) {
        let class = &edit.method.owner;
        if !is_reached && edit.is_in == [true; 2] && api.new.is_own(class) && !api.changes.is_incidental(edit) {
            let package = class.rsplit_once('.').map_or("", |(package, _)| package);
            packages.entry(package.to_owned()).or_default().insert(subject(api, edit));
        }
    }
    packages
}

/// For each edit of code, whether one of the members leads to it.
pub fn reached_edits(api: &Api, members: &[Member]) -> Vec<bool> {
    let methods = members.iter().filter_map(|it| Some((&**it.old.as_ref()?.method()?, &**it.new.as_ref()?.method()?)));
    api.changes.reached_edits(methods)
}

impl Member {
    /// Whether it leads to one of the edits with those subjects.
    pub fn leads_to(&self, api: &Api, subjects: &BTreeSet<String>) -> bool {
        let mut edits = self.reach.iter().flat_map(|reach| &reach.edits);
        edits.any(|&(id, _)| subjects.contains(&subject(api, &api.changes.edits()[id as usize])))
    }
}

/// The newest version that has it.
pub(crate) fn side_of(edit: &CodeEdit) -> Side {
    if edit.is_in[1] { Side::New } else { Side::Old }
}

pub(crate) fn reliance(api: &Api, edit: u32, role: Role) -> Reliance {
    Reliance { edit: subject(api, &api.changes.edits()[edit as usize]), role, gaps: Vec::new() }
}

/// Unlike an edit's number, it stays the same when other edits come and go.
pub(crate) fn lasting_id(api: &Api, edit: u32) -> u64 {
    let CodeEdit { method, field, .. } = &api.changes.edits()[edit as usize];
    BuildHasherDefault::<DefaultHasher>::default().hash_one((method, field))
}

fn subject(api: &Api, edit: &CodeEdit) -> String {
    name_of(api, edit).subject()
}

fn name_of(api: &Api, edit: &CodeEdit) -> MemberName {
    let name = member_name(api, &edit.method);
    edit.field.as_ref().map_or(name.clone(), |field| MemberName { name: field.to_string(), params: None, ..name })
}

/// As the report names a member.
pub(crate) fn method_name(api: &Api, method: &MethodRef) -> String {
    member_name(api, method).subject()
}

pub(crate) fn member_name(api: &Api, method: &MethodRef) -> MemberName {
    let classes = [&api.new, &api.old].into_iter().filter_map(|version| version.class(&method.owner));
    let declared = classes.filter_map(|class| class.method(&method.name, &method.descriptor).cloned()).next();
    let params = declared.iter().flat_map(|it| &it.erased_params).map(|param| api.source_name(param)).collect();
    let class = api.source_name(&Type::class(method.owner.clone()));
    MemberName { class, name: method.name.to_string(), params: Some(params) }
}

/// `what` was added, removed or changed, by the versions that have it.
fn fate(what: &str, is_in: [bool; 2]) -> String {
    match is_in {
        [false, _] => format!("{what} was added"),
        [_, false] => format!("{what} was removed"),
        _ => format!("{what} was edited"),
    }
}
