//! The analysed classes of one version, numbered, with their references resolved.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::class_file::ClassFile;
use crate::code::{Code, MemberRef};
use crate::{Class, ClassPath, Field, Method, Name, hierarchy, jdk};

pub(super) type ClassId = usize;
pub(super) type MethodId = usize;

pub(super) struct Program {
    classes: Vec<Analysed>,
    class_ids: FxHashMap<Name, ClassId>,
    /// The class of each method.
    owners: Vec<ClassId>,
    subtypes: FxHashMap<Name, Vec<ClassId>>,
    /// By the address of the reference, which `classes` keeps alive.
    callees: FxHashMap<usize, Option<Callee>>,
    fields: FxHashMap<usize, Option<Arc<Field>>>,
}

struct Analysed {
    file: Arc<ClassFile>,
    first_method: MethodId,
    lookup_order: Arc<[Arc<Class>]>,
    supertypes: Arc<[Name]>,
    is_accessible: bool,
}

pub(super) struct Callee {
    pub method: Arc<Method>,
    /// `None` if it is not analysed.
    pub id: Option<MethodId>,
}

pub(super) fn address(member: &MemberRef) -> usize {
    std::ptr::from_ref(member).addr()
}

impl Program {
    pub fn new(path: &ClassPath, files: Vec<Arc<ClassFile>>) -> Program {
        let mut program = Program {
            classes: Vec::new(),
            class_ids: FxHashMap::default(),
            owners: Vec::new(),
            subtypes: FxHashMap::default(),
            callees: FxHashMap::default(),
            fields: FxHashMap::default(),
        };
        for (id, file) in files.iter().enumerate() {
            let name = &file.class.name;
            let supertypes = path.supertypes(name);
            supertypes.iter().for_each(|sup| program.subtypes.entry(sup.clone()).or_default().push(id));
            program.class_ids.insert(name.clone(), id);
            program.classes.push(Analysed {
                file: file.clone(),
                first_method: program.owners.len(),
                lookup_order: path.lookup_order(name),
                supertypes,
                is_accessible: path.is_accessible(name),
            });
            program.owners.extend(std::iter::repeat_n(id, file.bodies.len()));
        }
        for op in files.iter().flat_map(|file| file.bodies.iter().flatten()).flat_map(|code| &code.ops) {
            if let Some(field) = op.field().filter(|field| !jdk::is_platform(&field.owner)) {
                program.fields.entry(address(field)).or_insert_with(|| path.resolve_field(&field.owner, &field.name));
            }
            for (method, _) in op.methods() {
                if !program.callees.contains_key(&address(method)) && !jdk::is_platform(&method.owner) {
                    let resolved = path.resolve(&method.owner, &method.name, &method.descriptor);
                    let callee = resolved.map(|method| Callee { id: program.find(&method), method });
                    program.callees.insert(address(method), callee);
                }
            }
        }
        program
    }

    pub fn classes(&self) -> impl ExactSizeIterator<Item = &Class> {
        self.classes.iter().map(|analysed| &*analysed.file.class)
    }

    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id].file.class
    }

    pub fn class_id(&self, name: &str) -> Option<ClassId> {
        self.class_ids.get(name).copied()
    }

    pub fn is_local(&self, id: ClassId) -> bool {
        self.classes[id].file.is_local
    }

    pub fn is_accessible(&self, id: ClassId) -> bool {
        self.classes[id].is_accessible
    }

    pub fn supertypes(&self, id: ClassId) -> &[Name] {
        &self.classes[id].supertypes
    }

    pub fn lookup_order(&self, id: ClassId) -> &[Arc<Class>] {
        &self.classes[id].lookup_order
    }

    /// With the type itself, if it is analysed.
    pub fn subtypes(&self, name: &str) -> &[ClassId] {
        self.subtypes.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn methods(&self) -> Range<MethodId> {
        0..self.owners.len()
    }

    pub fn methods_of(&self, class: ClassId) -> Range<MethodId> {
        let Analysed { first_method, file, .. } = &self.classes[class];
        *first_method..first_method + file.bodies.len()
    }

    pub fn owner(&self, id: MethodId) -> ClassId {
        self.owners[id]
    }

    pub fn method(&self, id: MethodId) -> &Arc<Method> {
        let owner = &self.classes[self.owners[id]];
        &owner.file.class.methods[id - owner.first_method]
    }

    pub fn code(&self, id: MethodId) -> Option<&Code> {
        let owner = &self.classes[self.owners[id]];
        owner.file.bodies[id - owner.first_method].as_ref()
    }

    /// The method of the same owner, name and descriptor.
    pub fn find(&self, method: &Method) -> Option<MethodId> {
        self.find_in(&method.owner, &method.name, &method.descriptor)
    }

    pub fn find_named(&self, method: &MemberRef) -> Option<MethodId> {
        self.find_in(&method.owner, &method.name, &method.descriptor)
    }

    fn find_in(&self, class: &str, name: &str, descriptor: &str) -> Option<MethodId> {
        let is_it = |it: &Method| &*it.name == name && &*it.descriptor == descriptor;
        self.methods_of(self.class_id(class)?).find(|&id| is_it(self.method(id)))
    }

    /// `None` for a call on a platform class, and for one that cannot be linked.
    pub fn callee(&self, reference: &MemberRef) -> Option<&Callee> {
        self.callees.get(&address(reference))?.as_ref()
    }

    pub fn field(&self, reference: &MemberRef) -> Option<&Arc<Field>> {
        self.fields.get(&address(reference))?.as_ref()
    }

    pub fn select(&self, class: ClassId, name: &str, descriptor: &str) -> Option<&Arc<Method>> {
        hierarchy::select(self.lookup_order(class), name, descriptor)
    }

    /// The methods that an instance of the class runs in place of those of the chosen supertypes.
    /// What it inherits from an accessible class is left out, since that can be called and judged there.
    pub fn overriding(&self, class: ClassId, is_chosen: impl Fn(&Class) -> bool) -> Vec<MethodId> {
        let order = self.lookup_order(class);
        let chosen: Vec<_> = order.iter().skip(1).filter(|it| is_chosen(it)).collect();
        let owners = order.iter().filter_map(|it| self.class_id(&it.name));
        let mut seen = FxHashSet::default();
        let mut overriding = Vec::new();
        for owner in owners {
            for (id, method) in self.methods_of(owner).map(|id| (id, self.method(id))) {
                let is_overridden_in = |sup: &&Arc<Class>| {
                    sup.name != method.owner
                        && sup.method(&method.name, &method.descriptor).is_some_and(|it| it.is_virtual())
                };
                if method.is_virtual()
                    && seen.insert((&method.name, &method.descriptor))
                    && (owner == class || !self.is_accessible(owner))
                    && self.code(id).is_some()
                    && chosen.iter().any(is_overridden_in)
                {
                    overriding.push(id);
                }
            }
        }
        overriding
    }
}
