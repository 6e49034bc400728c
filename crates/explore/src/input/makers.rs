//! Finds the ways to get a value of a type, to give it state, and to look at it.

use super::catalog::Op;
use super::generics::{self, Use, without_wildcard};
use super::{Catalog, Form, Node, OpId, TypeId, jdk};
use crate::api::{Callable, Callee, Source};
use java::{ClassPath, Method, Name, Primitive, Type};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Maker {
    Prim(Primitive),
    Text,
    Class(TypeId),
    Array {
        element: TypeId,
    },
    Op(OpId),
    /// With the operation of the interface's one method.
    Lambda(OpId),
    /// With the methods that get an answer, and the type of each.
    StandIn(Arc<[String]>, Rc<[TypeId]>),
    Subtype(TypeId),
    /// A value that one of the project's tests made.
    Tested(Rc<Node>),
}

/// Groups of makers with their weights, so that a hundred obscure ways do not drown the one constructor.
#[derive(Clone, Debug, Default)]
pub struct Makers {
    pub groups: Vec<(u32, Vec<Maker>)>,
    /// Apart from the others, since a search first does without them.
    pub tested: Vec<Maker>,
}

/// How many ways to fill in open type variables are tried for one maker.
const MAKER_FLAVOURS: usize = 2;

/// The other methods of a stand-in give null, zero or false.
const MOST_ANSWERS: usize = 12;

/// Interfaces of one method whose contracts a made-up lambda would break.
const WITH_LAWS: [&str; 4] =
    ["java.lang.Iterable", "java.lang.Comparable", "java.lang.Readable", "java.util.Comparator"];

/// What to pass for `Object` and other wide types, with weights.
fn common_types() -> Vec<(u32, Type)> {
    let class = |name: &str| Type::class(name);
    let generic = |name: &str, args: &[Type]| Type::Class { name: name.into(), args: args.into() };
    let array = |element: Type| Type::Array(Arc::new(element));
    let (string, integer) = (class("java.lang.String"), class("java.lang.Integer"));
    let mut types = vec![(30, string.clone()), (25, integer.clone())];
    types.extend(
        [Primitive::Long, Primitive::Double, Primitive::Char, Primitive::Boolean].map(|prim| (4, class(prim.boxed()))),
    );
    types.extend([Primitive::Float, Primitive::Short, Primitive::Byte].map(|prim| (1, class(prim.boxed()))));
    types.extend(Primitive::ALL.map(|prim| (1, array(Type::Prim(prim)))));
    types.extend([
        (5, generic("java.util.List", std::slice::from_ref(&integer))),
        (2, generic("java.util.ArrayList", std::slice::from_ref(&integer))),
        (2, generic("java.util.Set", std::slice::from_ref(&string))),
        (2, generic("java.util.Map", &[string.clone(), integer])),
        (2, array(string)),
        (2, array(Type::object())),
        (3, class("java.lang.StringBuilder")),
    ]);
    let rare = ["java.math.BigDecimal", "java.math.BigInteger", "java.util.Date", "java.time.DayOfWeek"];
    types.extend(rare.map(|name| (1, class(name))));
    types
}

impl Makers {
    fn add(&mut self, weight: u32, group: Vec<Maker>) {
        if !group.is_empty() {
            self.groups.push((weight, group));
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Maker> {
        self.groups.iter().flat_map(|(_, group)| group)
    }
}

impl Catalog<'_> {
    pub(super) fn makers(&mut self, id: TypeId) -> Rc<Makers> {
        if let Some(known) = &self.entry(id).makers {
            return known.clone();
        }
        let tested = self.tested_values(id).into_iter().map(|value| Maker::Tested(value.into())).collect();
        let makers = Rc::new(Makers { tested, ..self.find_makers(&self.ty(id).clone()) });
        self.entry_mut(id).makers = Some(makers.clone());
        makers
    }

    fn find_makers(&mut self, ty: &Type) -> Makers {
        let mut makers = Makers::default();
        match ty {
            Type::Prim(prim) => makers.add(1, vec![Maker::Prim(*prim)]),
            Type::Array(element) if self.api.is_nameable(element) => self.add_array_makers(element, &mut makers),
            Type::Class { name, args } => match Primitive::unboxing(name) {
                Some(prim) => makers.add(1, vec![Maker::Prim(prim)]),
                None if &**name == "java.lang.String" => makers.add(1, vec![Maker::Text]),
                None if &**name == "java.lang.Class" => makers.add(1, self.class_literals(args.first())),
                None => self.add_object_makers(name, ty, &mut makers),
            },
            _ => {}
        }
        makers
    }

    fn add_array_makers(&mut self, element: &Type, makers: &mut Makers) {
        makers.add(100, vec![Maker::Array { element: self.type_id(element) }]);
        if *element == Type::Prim(Primitive::Byte) {
            let bytes_of_text = jdk::find(self.api, "java.lang.String.getBytes()");
            makers.add(60, self.ops_giving(bytes_of_text.iter(), None));
        }
        for (weight, subtype) in self.common_subtypes(element) {
            let element = self.ty(subtype).clone();
            self.type_id(&Type::Array(Arc::new(element)));
            makers.add(weight * 2, vec![Maker::Array { element: subtype }]);
        }
    }

    fn common_subtypes(&mut self, ty: &Type) -> Vec<(u32, TypeId)> {
        let is_wide = |name: &Name| !name.starts_with("java.util.") && &**name != "java.lang.Iterable";
        let mut types = if ty.class_name().is_some_and(is_wide) { common_types() } else { Vec::new() };
        types.retain(|(_, common)| common != ty && generics::conforms(self.api, common, ty));
        types.into_iter().map(|(weight, common)| (weight, self.type_id(&common))).collect()
    }

    fn class_literals(&mut self, argument: Option<&Type>) -> Vec<Maker> {
        let bound = argument.map_or_else(Type::object, without_wildcard);
        let mut types = vec![bound.clone()];
        if argument.is_none_or(|argument| matches!(argument, Type::Extends(_))) {
            types.extend(common_types().into_iter().map(|(_, ty)| ty));
            types.extend(["java.lang.Number", "java.lang.Exception", "java.util.Map$Entry"].map(Type::class));
            types.extend(self.api.new.own_classes().iter().take(8).map(|class| Type::class(class.name.clone())));
            types.retain(|ty| self.api.is_assignable(ty, &bound));
            if bound.is_class("java.lang.Object") {
                types.extend(Primitive::ALL.map(Type::Prim));
            }
        }
        types.retain(|ty| self.api.is_nameable(ty));
        types.iter().map(|ty| Maker::Class(self.type_id(ty))).collect()
    }

    fn add_object_makers(&mut self, name: &Name, ty: &Type, makers: &mut Makers) {
        let api = self.api;
        for (weight, subtype) in self.common_subtypes(ty) {
            makers.add(weight * 3, vec![Maker::Subtype(self.plainly_made(subtype))]);
        }
        if &**name == "java.lang.Object" {
            return;
        }
        let gives_it = |it: &&Callable| it.erased_result().is_some_and(|result| api.is_assignable(&result, ty));
        makers.add(150, self.ops_giving(api.factories.iter().filter(gives_it), Some(ty)));
        if api.new.is_jdk(name) {
            let (constants, calls) =
                jdk::makers(api, name).into_iter().partition::<Vec<_>, _>(|it| it.method().is_none());
            let is_wide = !makers.groups.is_empty();
            makers.add(if is_wide { 10 } else { 100 }, self.ops_giving(calls.iter(), Some(ty)));
            makers.add(if is_wide { 1 } else { 100 }, self.ops_giving(constants.iter(), Some(ty)));
        } else if !api.new.is_own(name) {
            let offered: Vec<_> = api.dependency_subclasses(name).iter().map(|class| api.callables(class)).collect();
            let direct = offered.iter().flat_map(|all| all.iter()).filter(|it| !it.has_receiver()).filter(gives_it);
            makers.add(100, self.ops_giving(direct, Some(ty)));
        }
        self.add_project_makers(name, ty, makers);
        makers.add(50, self.lambda_maker(name, ty).into_iter().collect());
    }

    /// A callback, or an argument of a JDK type, that behaves differently by itself would get the member blamed.
    pub(super) fn may_supply(&self, class: &Name, callable: &Callable) -> bool {
        let api = self.api;
        let is_foreign = api.new.is_jdk(class)
            || (!api.is_subclass(&self.home, class) && api.new.functional_method(class).is_some());
        !is_foreign
            || (!callable.has_receiver()
                && !api.is_affected(&callable.class)
                && callable.method().is_none_or(|it| !api.new.instantiates(it).iter().any(|it| api.is_affected(it))))
    }

    fn is_direct(&self, class: &Name, callable: &Callable) -> bool {
        let is_own_factory = !callable.has_receiver() && self.api.is_subclass(&callable.class, class);
        let takes_its_kind = callable.erased_params().iter().any(|param| param.is_class(class));
        callable.is_constructor() || callable.method().is_none() || (is_own_factory && !takes_its_kind)
    }

    /// Whether it computes an object of a class that also has a constructor or a factory.
    pub(super) fn is_derivation(&self, class: &Name, callable: &Callable) -> bool {
        let is_direct_call = |it: &Callable| it.method().is_some() && self.is_direct(class, it);
        let mut sources = self.api.sources(class).iter().map(|source| &source.callable);
        !self.is_direct(class, callable) && sources.any(|it| is_direct_call(it) && self.may_supply(class, it))
    }

    fn add_project_makers(&mut self, name: &Name, ty: &Type, makers: &mut Makers) {
        let api = self.api;
        let is_usable = |source: &&Source| self.may_supply(name, &source.callable);
        let is_direct = |source: &&Source| self.is_direct(name, &source.callable);
        let (direct, derived): (Vec<_>, Vec<_>) = api.sources(name).iter().filter(is_usable).partition(is_direct);
        let (exact, subclasses): (Vec<_>, Vec<_>) = direct.iter().partition(|it| it.callable.class == *name);
        let (statics, methods): (Vec<_>, Vec<_>) = derived.iter().partition(|it| !it.callable.has_receiver());
        let has_direct_call = direct.iter().any(|it| it.callable.method().is_some());
        for (weight, sources, is_derivation) in [
            (100, exact, false),
            (60, subclasses, false),
            (25, statics, has_direct_call),
            (20, methods, has_direct_call),
        ] {
            let ops = sources.into_iter().flat_map(|source: &Source| self.drafts_of(source, ty));
            let ops: Vec<_> = ops.map(|op| Op { is_derivation, ..op }).collect();
            let group = ops.into_iter().map(|op| Maker::Op(self.add_op(op))).collect();
            makers.add(if api.new.is_jdk(name) { weight / 6 } else { weight }, group);
        }
    }

    fn drafts_of(&mut self, source: &Source, wanted: &Type) -> Vec<Op> {
        if source.downcast.is_none() {
            return self.drafts(&source.callable, Some(wanted), MAKER_FLAVOURS);
        }
        let declared =
            source.callable.erased_result().and_then(|ty| self.api.new.as_supertype(wanted, ty.class_name()?));
        let drafts = self.drafts(&source.callable, declared.as_ref(), MAKER_FLAVOURS);
        let result = Some(self.type_id(wanted)).filter(|_| self.api.is_nameable(wanted));
        drafts
            .into_iter()
            .filter(|_| result.is_some())
            .map(|op| Op { result, downcast: source.downcast.clone(), ..op })
            .collect()
    }

    fn ops_giving<'c>(&mut self, callables: impl Iterator<Item = &'c Callable>, wanted: Option<&Type>) -> Vec<Maker> {
        let drafts: Vec<_> = callables.flat_map(|callable| self.drafts(callable, wanted, MAKER_FLAVOURS)).collect();
        drafts.into_iter().map(|op| Maker::Op(self.add_op(op))).collect()
    }

    fn lambda_maker(&mut self, name: &Name, ty: &Type) -> Option<Maker> {
        let has_laws = WITH_LAWS.contains(&&**name) || self.api.is_subclass(name, "java.lang.annotation.Annotation");
        let method = self.api.new.functional_method(name).filter(|_| !has_laws && self.api.is_nameable(ty))?;
        self.api.old.functional_method(name).filter(|old| old.has_signature_of(&method))?;
        let callable = Callable { class: name.clone(), callee: Callee::Method(method) };
        let draft = self.draft(&callable, Use { receiver: Some(ty), ..Use::default() })?;
        Some(Maker::Lambda(self.add_op(draft)))
    }

    /// For an interface, not of the JDK, that no lambda can be.
    pub(super) fn stand_in_maker(&mut self, id: TypeId) -> Option<Maker> {
        let (api, ty) = (self.api, self.ty(id).clone());
        let name = ty.class_name().filter(|name| !api.new.is_jdk(name) && api.is_nameable(&ty))?;
        let is_interface = |version: &ClassPath| version.class(name).is_some_and(|it| it.access.is_interface());
        if !is_interface(&api.old) || !is_interface(&api.new) || api.new.functional_method(name).is_some() {
            return None;
        }
        let mut open = api.callables(name).to_vec();
        open.retain(|it| it.method().is_some_and(|method| method.access.is_abstract() && method.returns.is_some()));
        open.sort_by_key(|it| !api.new.is_own(it.owner()));
        let (mut methods, mut types) = (Vec::<String>::new(), Vec::new());
        for callable in &open {
            let result = generics::instantiate(api, callable, Use { receiver: Some(&ty), ..Use::default() });
            if let Some(result) = result.and_then(|signature| signature.result)
                && methods.len() < MOST_ANSWERS
                && !methods.iter().any(|known| **known == **callable.name())
            {
                methods.push(callable.name().to_string());
                types.push(self.type_id(&result));
            }
        }
        Some(Maker::StandIn(methods.into(), types.into()))
    }

    /// The same type, without the makers of objects that override `method`.
    pub(super) fn receivers_running(&mut self, id: TypeId, method: &Method) -> TypeId {
        let gives_one = |catalog: &Self, op: OpId| {
            let op = catalog.op(op);
            let class = op.downcast.as_ref().or_else(|| catalog.ty(op.result?).class_name());
            let running = class.and_then(|class| catalog.api.new.implementation(class, method));
            method.access.is_abstract() || running.is_none_or(|running| running.owner == method.owner)
        };
        // If every subclass overrides it, they may still call it.
        self.restricted(id, |catalog, maker| match maker {
            Maker::Op(op) => gives_one(catalog, *op),
            Maker::Tested(value) => matches!(&value.form, Form::Call(call) if gives_one(catalog, call.op)),
            Maker::Lambda(_) => !method.access.is_abstract(),
            _ => true,
        })
    }

    /// The same type, but a collection or a map of the JDK is made by the JDK alone. As elements or keys, other
    /// implementations often throw when they are compared with each other.
    pub fn plainly_made(&mut self, id: TypeId) -> TypeId {
        let api = self.api;
        let is_container =
            |name: &Name| ["java.util.Collection", "java.util.Map"].iter().any(|it| api.is_subclass(name, it));
        if !self.ty(id).class_name().is_some_and(|name| api.new.is_jdk(name) && is_container(name)) {
            return id;
        }
        self.restricted(
            id,
            |catalog, maker| !matches!(maker, Maker::Op(op) if !api.new.is_jdk(&catalog.op(*op).callable.class)),
        )
    }

    /// The same type with only those makers, unless none would be left.
    fn restricted(&mut self, id: TypeId, keeps: impl Fn(&Self, &Maker) -> bool) -> TypeId {
        let all = self.makers(id);
        let kept = |group: &[Maker]| Vec::from_iter(group.iter().filter(|maker| keeps(self, maker)).cloned());
        let mut makers = Makers { tested: kept(&all.tested), ..Makers::default() };
        all.groups.iter().for_each(|(weight, group)| makers.add(*weight, kept(group)));
        if makers.groups.is_empty() {
            return id;
        }
        let restricted = self.add_type(self.ty(id).clone());
        self.entry_mut(restricted).makers = Some(Rc::new(makers));
        restricted
    }

    /// Whether anything but null can be passed for that type.
    pub fn can_make(&mut self, id: TypeId) -> bool {
        let makers = self.makers(id);
        !makers.groups.is_empty() || !makers.tested.is_empty()
    }

    fn instance_ops(&mut self, id: TypeId, copies: impl Fn(&Callable) -> usize) -> Rc<[OpId]> {
        let Some(class) = self.ty(id).class_name().cloned() else { return Rc::default() };
        let mut ops = Vec::new();
        for callable in self.api.callables(&class).iter().filter(|callable| callable.has_receiver()) {
            let copies = copies(callable);
            let op = if copies > 0 { self.member_of(id, callable) } else { None };
            ops.extend(op.into_iter().flat_map(|op| std::iter::repeat_n(op, copies)));
        }
        ops.into()
    }

    /// The methods that change an object. Those that fill it stand several times, as most code needs content.
    pub(super) fn mutators(&mut self, id: TypeId) -> Rc<[OpId]> {
        if let Some(known) = &self.entry(id).mutators {
            return known.clone();
        }
        let api = self.api;
        let ops = self.instance_ops(id, |callable| {
            let Some(method) = callable.method() else { return 0 };
            let name = &**callable.name();
            let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
            let is_mutator = match api.new.is_jdk(callable.owner()) {
                true => jdk::is_mutator(callable),
                false if method.access.is_abstract() => {
                    !starts(&["get", "is", "has", "to", "with", "contains", "size"])
                }
                false => method.returns.is_none() || !api.new.is_pure(method),
            };
            if !is_mutator || matches!(name, "toString" | "hashCode" | "equals" | "clone") {
                0
            } else if starts(&["add", "put", "push", "offer", "increment", "next"]) && !name.ends_with("All") {
                12
            } else if method.returns.is_none() || starts(&["append", "insert", "set", "remove", "with"]) {
                4
            } else {
                1
            }
        });
        self.entry_mut(id).mutators = Some(ops.clone());
        ops
    }

    /// An operation that changes the content of an array, a collection, a map or a date, given as its first argument.
    pub(super) fn overwriter(&mut self, id: TypeId) -> Option<OpId> {
        if let Some(known) = self.entry(id).overwriter {
            return known;
        }
        let op = jdk::overwriter(self.api, self.ty(id)).and_then(|callable| {
            let mut draft = self.draft(&callable, Use::default())?;
            if let Type::Array(element) = self.ty(id).clone() {
                draft.params[1] = self.type_id(&element);
            }
            Some(self.add_op(draft))
        });
        self.entry_mut(id).overwriter = Some(op);
        op
    }

    /// The members that show something of an object.
    pub fn observers(&mut self, id: TypeId) -> Rc<[OpId]> {
        if let Some(known) = &self.entry(id).observers {
            return known.clone();
        }
        let api = self.api;
        let ops = self.instance_ops(id, |callable| {
            let is_shown = !api.new.is_jdk(callable.owner()) || jdk::is_observer(callable);
            let tells = callable.erased_result().is_some() && !matches!(&**callable.name(), "hashCode" | "toString");
            usize::from(is_shown && tells)
        });
        self.entry_mut(id).observers = Some(ops.clone());
        ops
    }
}
