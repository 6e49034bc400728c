//! Names for classes and methods that do not depend on how the compiler numbered them.
//!
//! A lambda or a local class is named after the place that makes it, so adding one elsewhere renames nothing.

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::listing::hash;
use super::program::{ClassId, MethodId, Program};
use crate::code::Op;
use crate::{Class, Method, Type};

pub(super) struct Labels {
    pub classes: Vec<u64>,
    pub methods: Vec<u64>,
    /// For a lambda and for the methods of a local class, the method and the instruction that make it.
    pub makers: Vec<Option<(MethodId, usize)>>,
}

impl Labels {
    pub fn of(program: &Program) -> Labels {
        let mut labeller = Labeller {
            program,
            classes: vec![None; program.classes().len()],
            methods: vec![None; program.methods().len()],
            makers: vec![None; program.methods().len()],
            unscanned: VecDeque::new(),
        };
        // The second round names the local classes that nothing makes.
        for is_last_round in [false, true] {
            for (id, class) in program.classes().enumerate() {
                if labeller.classes[id].is_none() && (is_last_round || !program.is_local(id)) {
                    labeller.label_class(id, hash(&*class.name));
                    labeller.scan();
                }
            }
        }
        let classes: Vec<u64> = labeller.classes.into_iter().flatten().collect();
        let by_name = |id| method_label(classes[program.owner(id)], program.method(id));
        let methods = labeller.methods.iter().enumerate().map(|(id, it)| it.unwrap_or_else(|| by_name(id))).collect();
        Labels { classes, methods, makers: labeller.makers }
    }
}

struct Labeller<'a> {
    program: &'a Program,
    classes: Vec<Option<u64>>,
    methods: Vec<Option<u64>>,
    makers: Vec<Option<(MethodId, usize)>>,
    unscanned: VecDeque<(MethodId, u64)>,
}

impl Labeller<'_> {
    fn label_class(&mut self, class: ClassId, label: u64) {
        let program = self.program;
        self.classes[class] = Some(label);
        let mut methods: Vec<MethodId> =
            program.methods_of(class).filter(|&id| !program.method(id).is_lambda()).collect();
        // Every constructor repeats the field initialisers; which is first must not depend on the source's order.
        methods.sort_by_key(|&id| (&program.method(id).name, &program.method(id).descriptor));
        for id in methods {
            self.label_method(id, method_label(label, program.method(id)));
        }
    }

    fn label_method(&mut self, id: MethodId, label: u64) {
        self.methods[id] = Some(label);
        self.unscanned.push_back((id, label));
    }

    fn scan(&mut self) {
        let program = self.program;
        while let Some((id, maker)) = self.unscanned.pop_front() {
            let ops = program.code(id).map_or(&[][..], |code| &code.ops);
            let mut counts = FxHashMap::<u64, u32>::default();
            for (index, op) in ops.iter().enumerate() {
                let mut next_label = |kind: u64| {
                    let is_initialiser = program.method(id).name.starts_with('<');
                    let field = ops[index..].iter().filter(|_| is_initialiser).find_map(|op| match op {
                        Op::Put { field, .. } => Some(&field.name),
                        _ => None,
                    });
                    let place = hash((maker, field, kind));
                    hash((place, *counts.entry(place).and_modify(|count| *count += 1).or_default()))
                };
                match op {
                    Op::New(class) => {
                        if let Some(class) = program.class_id(class).filter(|&it| self.is_unlabelled_local(it)) {
                            self.label_class(class, next_label(kind_of(program.class(class))));
                            let written = program.methods_of(class).filter(|&it| !program.method(it).is_lambda());
                            written.for_each(|it| self.makers[it] = Some((id, index)));
                        }
                    }
                    Op::Dynamic(site) => {
                        for body in site.methods().filter_map(|(method, _)| program.callee(method)?.id) {
                            if self.methods[body].is_none() && program.method(body).is_lambda() {
                                self.label_method(body, next_label(hash(&site.name)));
                                self.makers[body] = Some((id, index));
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn is_unlabelled_local(&self, class: ClassId) -> bool {
        self.classes[class].is_none() && self.program.is_local(class)
    }
}

fn kind_of(class: &Class) -> u64 {
    let parents = class.parents().filter_map(Type::class_name).map(|name| without_numbers(name));
    hash((without_numbers(&class.name), parents.collect::<Vec<_>>()))
}

pub(super) fn method_label(owner: u64, method: &Method) -> u64 {
    hash((owner, &method.name, without_numbers(&method.descriptor), method.access.is_static()))
}

/// `Foo$12Local` as `Foo$Local`.
pub(super) fn without_numbers(text: &str) -> Cow<'_, str> {
    if !text.contains('$') {
        return text.into();
    }
    let parts = text.split('$').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.collect::<Vec<_>>().join("$").into()
}

/// A method or constructor that only lets a nested class at a private member.
pub(super) fn is_accessor(method: &Method) -> bool {
    method.access.is_synthetic()
        && (method.name.starts_with("access$") || method.is_constructor())
        && !method.fills_defaults()
}

pub(super) fn is_switch_map(field: &str) -> bool {
    field.starts_with("$SwitchMap$")
}

/// Code that the compiler adds for the sake of other code, and that is compared as part of that code.
pub(super) fn is_glue(class: &Class, method: &Method) -> bool {
    is_accessor(method)
        || &*method.name == "$deserializeLambda$"
        || class.access.is_synthetic() && class.fields.iter().any(|field| is_switch_map(&field.name))
}
