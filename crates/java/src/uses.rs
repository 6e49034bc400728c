//! Which members of a library a project uses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{MemberRef, Op};
use crate::{ClassPath, Field, Method, Name, hierarchy, signature};

pub struct Uses {
    project: ClassPath,
    /// By the name of the method or the field.
    references: FxHashMap<Name, FxHashSet<MemberRef>>,
    /// The classes that it makes, casts to, or gets from a call or a field.
    held: FxHashSet<Name>,
}

impl Uses {
    /// The library must be among the dependencies of `project`.
    pub fn of(project: ClassPath) -> Uses {
        let (mut references, mut held) = (FxHashMap::<Name, FxHashSet<_>>::default(), FxHashSet::default());
        for file in project.own_classes().iter().filter_map(|class| project.file(&class.name)) {
            for op in file.bodies.iter().flatten().flat_map(|code| &code.ops) {
                for reference in op.methods().map(|(method, _)| method).chain(op.field()) {
                    let given = reference.descriptor.rsplit(')').next().unwrap_or_default();
                    held.extend(signature::class_in(given.trim_start_matches('[')).map(Name::from));
                    held.extend((&*reference.name == "<init>").then(|| reference.owner.clone()));
                    references.entry(reference.name.clone()).or_default().insert((**reference).clone());
                }
                if let Op::Cast(class) = op {
                    held.insert(class.clone());
                }
            }
        }
        Uses { project, references, held }
    }

    /// Whether it names any of the library's classes.
    pub fn has_any_of(&self, library: &ClassPath) -> bool {
        self.references.values().flatten().any(|reference| library.is_own(&reference.owner))
    }

    /// Whether a call in the project may run `method` on `class`, both of the library.
    pub fn has_method(&self, library: &ClassPath, class: &str, method: &Method) -> bool {
        // What is handed to the JDK is hashed, compared and printed there, with no call in the project.
        let is_held =
            || self.held.iter().any(|held| !self.project.is_jdk(held) && self.is_subclass(library, held, class));
        let is_for_jdk = hierarchy::is_of_object(&method.name, &method.descriptor) || &*method.name == "compareTo";
        let params = |descriptor: &str| descriptor.split(')').next().map(str::to_owned);
        let runs_it = |call: &MemberRef| {
            if method.is_constructor() {
                return *call.owner == *class && call.descriptor == method.descriptor;
            } else if self.is_subclass(library, &call.owner, class) {
                let linked = self.project.resolve(&call.owner, &call.name, &call.descriptor);
                let is_overridden =
                    linked.is_some_and(|it| *it.owner != *class && self.is_subclass(library, &it.owner, class));
                return !is_overridden && params(&call.descriptor) == params(&method.descriptor);
            }
            // A generic method is called by the descriptor of the one that it overrides.
            let overrides = || {
                let declared = library.resolve(&call.owner, &call.name, &call.descriptor);
                let run = declared.and_then(|declared| library.implementation(class, &declared));
                params(&call.descriptor) == params(&method.descriptor)
                    || run.is_some_and(|it| it.descriptor == method.descriptor)
            };
            method.is_virtual()
                && library.is_subclass(class, &call.owner)
                && (!library.is_jdk(&call.owner) || is_held())
                && overrides()
        };
        self.named(&method.name).any(runs_it) || is_for_jdk && method.is_virtual() && is_held()
    }

    /// javac copies a constant's value into its readers, so one counts wherever its class is used.
    pub fn has_field(&self, library: &ClassPath, field: &Field) -> bool {
        let is_of_owner = |reference: &MemberRef| self.is_subclass(library, &reference.owner, &field.owner);
        match field.constant {
            Some(_) => self.references.values().flatten().any(is_of_owner),
            None => self.named(&field.name).any(is_of_owner),
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &MemberRef> {
        self.references.get(name).into_iter().flatten()
    }

    /// The project may have been built with another version of the library.
    fn is_subclass(&self, library: &ClassPath, sub: &str, sup: &str) -> bool {
        self.project.is_subclass(sub, sup) || library.is_subclass(sub, sup)
    }
}
