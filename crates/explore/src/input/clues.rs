//! What a member's code tells of the values that it treats apart, although its parameters' types do not suggest them.

use super::catalog::Op;
use super::collaborators::STATIC_ENTRIES;
use super::records::property_of;
use super::{Catalog, OpId, TypeId, jdk};
use crate::api::Callable;
use java::{Constant, Method, Name, Type};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const MOST_CONSTANTS: usize = 12;

/// Below this, ordinary values get long enough by themselves.
const SMALLEST_SIZE: i64 = 12;
const LARGEST_SIZE: i64 = 70_000;

#[derive(Default)]
pub struct Clues {
    /// Types that the code looks for, to pass where a supertype is accepted.
    pub suspects: Vec<TypeId>,
    /// Operations whose results it is likely to treat apart.
    pub(super) leads: Vec<OpId>,
    /// Constants that may bound a size or a count.
    pub(super) sizes: Vec<usize>,
    pub(super) texts: Vec<String>,
    /// The properties that its code reads, in lower case, each with whether changed code does.
    pub(super) properties: FxHashMap<String, bool>,
    /// The methods whose results it casts, each with the class.
    pub(super) casts: Vec<(Name, Name)>,
    /// The classes that its code names.
    pub(super) classes: Vec<TypeId>,
    /// What its handlers catch.
    pub(super) caught: Vec<Name>,
    /// The classes of frameworks whose static methods it calls.
    pub(super) static_entries: Vec<Name>,
    pub(super) uses_files: bool,
    /// It reads the fields or the methods of classes.
    pub(super) reflects: bool,
    pub(super) reads_clock: bool,
    /// Some argument could not be built so far.
    pub(super) lacks_real_objects: bool,
    /// Changed code compares strings or boxes with `==`.
    pub compares_identity: bool,
    /// It may load a resource that changed.
    pub loads_changed_resource: bool,
    /// Members that show the static state which the member writes, each with whether it needs fresh classes.
    pub static_readers: Vec<(OpId, bool)>,
    /// Members that write that state, the member itself among them.
    pub static_writers: Vec<OpId>,
}

impl Clues {
    /// `methods` are the member and what it reaches, and `constants` theirs, the most telling first.
    pub fn of(catalog: &mut Catalog, member: &Callable, methods: &[Arc<Method>], constants: &[Constant]) -> Clues {
        let api = catalog.api;
        let class =
            |it: &Constant| if let Constant::Class(ty) = it { api.is_nameable(ty).then(|| ty.clone()) } else { None };
        let mut clues = Clues {
            classes: constants.iter().filter_map(class).map(|ty| catalog.type_id(&ty)).collect(),
            leads: leads(catalog, member),
            ..Clues::of_constants(constants)
        };
        for (version, method) in methods.iter().flat_map(|method| [(&api.old, method), (&api.new, method)]) {
            add_new(&mut clues.caught, version.caught_by(method));
            clues
                .casts
                .extend(version.casts_in(method).into_iter().filter(|(_, it)| api.is_nameable(&Type::class(&**it))));
            for name in version.reads_of(method) {
                *clues.properties.entry(property_of(&name)).or_default() |= api.changes.is_changed(method);
            }
            for class in version.classes_called_by(method) {
                clues.uses_files |= class.starts_with("java.io.File") || class.starts_with("java.nio.file.");
                clues.reflects |= class.starts_with("java.lang.reflect.") || class.starts_with("java.beans.");
                let entries = STATIC_ENTRIES.iter().filter(|entry| api.is_subclass(&class, entry));
                add_new(&mut clues.static_entries, entries.map(|&entry| entry.into()));
            }
        }
        clues
    }

    pub fn of_constants(constants: &[Constant]) -> Clues {
        let size = |constant: &Constant| match *constant {
            Constant::Int(value) => Some(i64::from(value)),
            Constant::Long(value) => Some(value),
            _ => None,
        };
        let sizes = constants.iter().filter_map(size).filter(|it| (SMALLEST_SIZE..=LARGEST_SIZE).contains(it));
        let text = |it: &Constant| if let Constant::String(text) = it { String::from_utf16(text).ok() } else { None };
        Clues {
            sizes: sizes.take(8).map(|it| it as usize).collect(),
            texts: constants.iter().filter_map(text).collect(),
            ..Clues::default()
        }
    }

    /// Whether the code has that key of a setting, or a part that it may be made of.
    pub(super) fn names_key(&self, key: &str) -> bool {
        self.texts.iter().any(|text| text == key || (text.len() > 3 && key.contains(text)))
    }
}

fn add_new(known: &mut Vec<Name>, more: impl IntoIterator<Item = Name>) {
    more.into_iter().for_each(|name| known.extend((!known.contains(&name)).then_some(name)));
}

fn leads(catalog: &mut Catalog, member: &Callable) -> Vec<OpId> {
    let leads: Vec<_> = foreign_constants(catalog, member).into_iter().chain(printer(catalog, member)).collect();
    let drafts: Vec<_> = leads.iter().flat_map(|lead| catalog.drafts(lead, None, 1)).collect();
    // If the versions print different texts, the difference is not the member's.
    drafts.into_iter().map(|op| catalog.add_op(Op { is_derivation: op.callable.has_receiver(), ..op })).collect()
}

/// Those of the JDK and of dependencies that its code reads. The project's own are known by their types.
fn foreign_constants(catalog: &Catalog, member: &Callable) -> Vec<Callable> {
    let api = catalog.api;
    let read = member.method().map(|method| api.new.static_fields_read(method)).unwrap_or_default();
    let foreign = read.into_iter().filter(|(class, _)| !api.new.is_own(class) && !jdk::is_machinery(class));
    let constant = |(class, name)| {
        let is_it = |it: &&Callable| it.method().is_none() && *it.name() == name;
        let is_object = |it: &Callable| matches!(it.erased_result(), Some(Type::Class { .. }));
        api.callables(&class).iter().find(is_it).cloned().filter(is_object)
    };
    foreign.filter_map(constant).take(MOST_CONSTANTS).collect()
}

/// A member that makes an object from a text mostly accepts what such an object prints as.
fn printer(catalog: &Catalog, member: &Callable) -> Option<Callable> {
    let api = catalog.api;
    let result = member.erased_result().filter(|_| !member.has_receiver())?;
    let class = result.class_name().filter(|class| api.new.is_own(class))?;
    let is_printer =
        |it: &&Callable| &**it.name() == "toString" && it.erased_params().is_empty() && api.new.is_own(it.owner());
    let is_steady = |it: &Callable| it.method().is_some_and(|method| !api.changes.is_changed(method));
    api.callables(class).iter().find(is_printer).cloned().filter(is_steady)
}
