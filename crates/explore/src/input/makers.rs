//! Finds the literals, constructors, factories and constants that give a value of a type.

use super::catalog::Op;
use super::collaborators::{Doubling, doubling, is_service};
use super::forms::bean;
use super::generator::CROWDED;
use super::generics::{self, Use, without_wildcard};
use super::{Call, Catalog, Form, Node, OpId, TypeId, carve, frameworks, jdk, sources};
use crate::api::{Callable, Callee, Source};
use java::{Method, Name, Primitive, Type};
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
    Subtype(TypeId),
    /// A whole value, such as one that the project's tests made.
    Fixed(Rc<Node>),
}

/// Groups of makers with their weights, so that a hundred obscure ways do not drown the one constructor.
#[derive(Clone, Debug, Default)]
pub struct Makers {
    pub groups: Vec<(u32, Vec<Maker>)>,
    pub tested: Vec<Maker>,
}

/// How many ways to fill in open type variables are tried for one maker.
const MAKER_FLAVOURS: usize = 2;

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

pub(super) const ORDINARY: sources::Source = sources::Source {
    weight: |catalog, _, slot| 100 * u32::from(!of(catalog, slot).groups.is_empty()),
    make: |generator, slot, depth| {
        let maker = generator.choose_maker(slot, depth)?;
        Some(generator.make(slot, &maker, depth))
    },
};

pub(super) const TESTED: sources::Source = sources::Source {
    weight: |catalog, _, slot| {
        let is_jdk = catalog.ty(slot).class_name().is_none_or(|name| catalog.api.new.is_jdk(name));
        u32::from(!of(catalog, slot).tested.is_empty()) * if is_jdk { 25 } else { 70 }
    },
    make: |generator, slot, depth| {
        let maker = generator.random.pick(&of(generator.catalog, slot).tested);
        // A value from a test may be large, and may have holes for more such values.
        (depth > 0 && generator.nodes_made <= CROWDED).then(|| generator.make(slot, &maker, depth))
    },
};

pub fn of(catalog: &mut Catalog, id: TypeId) -> Rc<Makers> {
    if let Some(known) = &catalog.entry(id).makers {
        return known.clone();
    }
    let tested = carve::tested_values(catalog, id).into_iter().map(|value| Maker::Fixed(value.into())).collect();
    let is_built_otherwise = doubling(catalog, id) == Doubling::Always || bean::is_wired(catalog, id);
    let ty = catalog.ty(id).clone();
    let ordinary = if is_built_otherwise { factories(catalog, &ty) } else { find_makers(catalog, &ty) };
    let makers = Rc::new(Makers { tested, ..ordinary });
    catalog.entry_mut(id).makers = Some(makers.clone());
    makers
}

/// The user's own ways to build objects.
fn factories(catalog: &mut Catalog, ty: &Type) -> Makers {
    let (api, mut makers) = (catalog.api, Makers::default());
    let gives_it = |it: &&Callable| it.erased_result().is_some_and(|result| api.is_assignable(&result, ty));
    makers.add(150, ops_giving(catalog, api.factories.iter().filter(gives_it), Some(ty)));
    makers
}

fn find_makers(catalog: &mut Catalog, ty: &Type) -> Makers {
    let mut makers = Makers::default();
    match ty {
        Type::Prim(prim) => makers.add(1, vec![Maker::Prim(*prim)]),
        Type::Array(element) if catalog.api.is_nameable(element) => add_array_makers(catalog, element, &mut makers),
        Type::Class { name, args } => match Primitive::unboxing(name) {
            Some(prim) => makers.add(1, vec![Maker::Prim(prim)]),
            None if &**name == "java.lang.String" => makers.add(1, vec![Maker::Text]),
            None if &**name == "java.lang.Class" => makers.add(1, class_literals(catalog, args.first())),
            None => add_object_makers(catalog, name, ty, &mut makers),
        },
        _ => {}
    }
    makers
}

fn add_array_makers(catalog: &mut Catalog, element: &Type, makers: &mut Makers) {
    makers.add(100, vec![Maker::Array { element: catalog.type_id(element) }]);
    if *element == Type::Prim(Primitive::Byte) {
        let bytes_of_text = jdk::find(catalog.api, "java.lang.String.getBytes()");
        makers.add(60, ops_giving(catalog, bytes_of_text.iter(), None));
    }
    for (weight, subtype) in common_subtypes(catalog, element) {
        let element = catalog.ty(subtype).clone();
        catalog.type_id(&Type::Array(Arc::new(element)));
        makers.add(weight * 2, vec![Maker::Array { element: subtype }]);
    }
}

fn common_subtypes(catalog: &mut Catalog, ty: &Type) -> Vec<(u32, TypeId)> {
    let is_wide = |name: &Name| !name.starts_with("java.util.") && &**name != "java.lang.Iterable";
    let mut types = if ty.class_name().is_some_and(is_wide) { common_types() } else { Vec::new() };
    types.retain(|(_, common)| common != ty && generics::conforms(catalog.api, common, ty));
    types.into_iter().map(|(weight, common)| (weight, catalog.type_id(&common))).collect()
}

fn class_literals(catalog: &mut Catalog, argument: Option<&Type>) -> Vec<Maker> {
    let bound = argument.map_or_else(Type::object, without_wildcard);
    let mut types = vec![bound.clone()];
    if argument.is_none_or(|argument| matches!(argument, Type::Extends(_))) {
        types.extend(common_types().into_iter().map(|(_, ty)| ty));
        types.extend(["java.lang.Number", "java.lang.Exception", "java.util.Map$Entry"].map(Type::class));
        types.extend(catalog.api.new.own_classes().iter().take(8).map(|class| Type::class(class.name.clone())));
        types.retain(|ty| catalog.api.is_assignable(ty, &bound));
        if bound.is_class("java.lang.Object") {
            types.extend(Primitive::ALL.map(Type::Prim));
        }
    }
    types.retain(|ty| catalog.api.is_nameable(ty));
    types.iter().map(|ty| Maker::Class(catalog.type_id(ty))).collect()
}

fn add_object_makers(catalog: &mut Catalog, name: &Name, ty: &Type, makers: &mut Makers) {
    let api = catalog.api;
    for (weight, subtype) in common_subtypes(catalog, ty) {
        makers.add(weight * 3, vec![Maker::Subtype(plainly_made(catalog, subtype))]);
    }
    if &**name == "java.lang.Object" {
        return;
    }
    let gives_it = |it: &&Callable| it.erased_result().is_some_and(|result| api.is_assignable(&result, ty));
    makers.groups.extend(factories(catalog, ty).groups);
    let usual = frameworks::makers(api, name);
    if !usual.is_empty() && !api.new.is_own(name) {
        return makers.add(100, ops_giving(catalog, usual.iter(), Some(ty)));
    } else if api.new.is_jdk(name) {
        let (constants, calls) = jdk::makers(api, name).into_iter().partition::<Vec<_>, _>(|it| it.method().is_none());
        let is_wide = !makers.groups.is_empty();
        makers.add(if is_wide { 10 } else { 100 }, ops_giving(catalog, calls.iter(), Some(ty)));
        makers.add(if is_wide { 1 } else { 100 }, ops_giving(catalog, constants.iter(), Some(ty)));
    } else if !api.new.is_own(name) {
        let offered: Vec<_> = api.dependency_subclasses(name).iter().map(|class| api.callables(class)).collect();
        let direct = offered.iter().flat_map(|all| all.iter()).filter(|it| !it.has_receiver()).filter(gives_it);
        makers.add(100, ops_giving(catalog, direct, Some(ty)));
    }
    add_project_makers(catalog, name, ty, makers);
    makers.add(50, lambda_maker(catalog, name, ty).into_iter().collect());
}

/// A callback, or an argument of a JDK type, that behaves differently by itself would get the member blamed.
pub(super) fn may_supply(catalog: &Catalog, class: &Name, callable: &Callable) -> bool {
    let api = catalog.api;
    let is_foreign =
        api.new.is_jdk(class) || (!api.is_subclass(&catalog.home, class) && api.new.functional_method(class).is_some());
    !is_foreign
        || (!callable.has_receiver()
            && !api.is_affected(&callable.class)
            && callable.method().is_none_or(|it| !api.new.instantiates(it).iter().any(|it| api.is_affected(it))))
}

fn is_direct(catalog: &Catalog, class: &Name, callable: &Callable) -> bool {
    let is_own_factory = !callable.has_receiver() && catalog.api.is_subclass(&callable.class, class);
    callable.is_constructor()
        || callable.method().is_none()
        || (is_own_factory && !needs_its_kind(catalog, class, callable))
}

/// Whether it needs an object of the class to give one, as a copy constructor does.
fn needs_its_kind(catalog: &Catalog, class: &Name, callable: &Callable) -> bool {
    callable.erased_params().iter().any(|param| param.is_class(class))
        || (callable.has_receiver() && catalog.api.is_subclass(&callable.class, class))
}

fn is_direct_call(catalog: &Catalog, class: &Name, callable: &Callable) -> bool {
    callable.method().is_some() && is_direct(catalog, class, callable) && !needs_its_kind(catalog, class, callable)
}

/// Whether it computes an object of a class that also has a constructor or a factory.
pub(super) fn is_derivation(catalog: &Catalog, class: &Name, callable: &Callable) -> bool {
    let mut sources = catalog.api.sources(class).iter().map(|source| &source.callable);
    !is_direct(catalog, class, callable)
        && sources.any(|it| is_direct_call(catalog, class, it) && may_supply(catalog, class, it))
}

/// An enum's constants are all its values, and Kotlin's `copy` takes what the constructor does.
fn adds_nothing(catalog: &Catalog, class: &Name, callable: &Callable) -> bool {
    let Some((class, method)) = catalog.api.new.class(class).zip(callable.method()) else { return false };
    let is_constructor_alike = |it: &Arc<Method>| it.is_constructor() && it.erased_params == method.erased_params;
    class.access.is_enum()
        || (&*method.name == "copy" && !method.params.is_empty() && class.methods.iter().any(is_constructor_alike))
}

fn add_project_makers(catalog: &mut Catalog, name: &Name, ty: &Type, makers: &mut Makers) {
    let api = catalog.api;
    // What a collaborator gives is a double's answer, and says nothing of how such an object is built.
    let is_usable = |source: &&Source| {
        may_supply(catalog, name, &source.callable)
            && !adds_nothing(catalog, name, &source.callable)
            && !(source.callable.has_receiver() && is_service(api, &source.callable.class))
    };
    let is_direct = |source: &&Source| is_direct(catalog, name, &source.callable);
    let (direct, derived): (Vec<_>, Vec<_>) = api.sources(name).iter().filter(is_usable).partition(is_direct);
    let (exact, subclasses): (Vec<_>, Vec<_>) = direct.iter().partition(|it| it.callable.class == *name);
    let (statics, methods): (Vec<_>, Vec<_>) = derived.iter().partition(|it| !it.callable.has_receiver());
    let has_direct_call = direct.iter().any(|it| is_direct_call(catalog, name, &it.callable));
    // Without one, the first object comes from a factory object or a builder, whose few methods must not be drowned.
    let is_first = |it: &&Source| !has_direct_call && !needs_its_kind(catalog, name, &it.callable);
    let (of_factories, methods): (Vec<_>, Vec<_>) = methods.into_iter().partition(is_first);
    let has_copies_only = !has_direct_call && direct.iter().all(|it| it.callable.method().is_some());
    for (weight, sources, is_derivation) in [
        (100, exact, false),
        (60, subclasses, false),
        (25, statics, has_direct_call),
        (if has_copies_only && !api.new.is_jdk(name) { 100 } else { 20 }, of_factories, false),
        (20, methods, has_direct_call),
    ] {
        let mut group = Vec::new();
        for source in sources {
            group.extend(makers_from(catalog, source, ty, is_derivation));
        }
        makers.add(if api.new.is_jdk(name) { weight / 6 } else { weight }, group);
    }
}

fn makers_from(catalog: &mut Catalog, source: &Source, wanted: &Type, is_derivation: bool) -> Vec<Maker> {
    let class = source.callable.is_constructor().then(|| catalog.type_id(&Type::class(source.callable.class.clone())));
    if let Some(class) = class.filter(|&class| bean::is_wired(catalog, class)) {
        return vec![Maker::Subtype(class)];
    }
    let drafts = drafts_of(catalog, source, wanted);
    drafts.into_iter().map(|op| Maker::Op(catalog.add_op(Op { is_derivation, ..op }))).collect()
}

fn drafts_of(catalog: &mut Catalog, source: &Source, wanted: &Type) -> Vec<Op> {
    if source.downcast.is_none() {
        return catalog.drafts(&source.callable, Some(wanted), MAKER_FLAVOURS);
    }
    let declared =
        source.callable.erased_result().and_then(|ty| catalog.api.new.as_supertype(wanted, ty.class_name()?));
    let drafts = catalog.drafts(&source.callable, declared.as_ref(), MAKER_FLAVOURS);
    let result = Some(catalog.type_id(wanted)).filter(|_| catalog.api.is_nameable(wanted));
    drafts
        .into_iter()
        .filter(|_| result.is_some())
        .map(|op| Op { result, downcast: source.downcast.clone(), ..op })
        .collect()
}

fn ops_giving<'c>(
    catalog: &mut Catalog,
    callables: impl Iterator<Item = &'c Callable>,
    wanted: Option<&Type>,
) -> Vec<Maker> {
    let drafts: Vec<_> = callables.flat_map(|callable| catalog.drafts(callable, wanted, MAKER_FLAVOURS)).collect();
    drafts.into_iter().map(|op| Maker::Op(catalog.add_op(op))).collect()
}

fn lambda_maker(catalog: &mut Catalog, name: &Name, ty: &Type) -> Option<Maker> {
    let has_laws = WITH_LAWS.contains(&&**name) || catalog.api.is_subclass(name, "java.lang.annotation.Annotation");
    let method = catalog.api.new.functional_method(name).filter(|_| !has_laws && catalog.api.is_nameable(ty))?;
    catalog.api.old.functional_method(name).filter(|old| old.has_signature_of(&method))?;
    let callable = Callable { class: name.clone(), callee: Callee::Method(method) };
    let draft = catalog.draft(&callable, Use { receiver: Some(ty), ..Use::default() })?;
    Some(Maker::Lambda(catalog.add_op(draft)))
}

/// The same type, without the makers of objects that override `method`.
pub(super) fn receivers_running(catalog: &mut Catalog, id: TypeId, method: &Arc<Method>) -> TypeId {
    let gives_one = |catalog: &Catalog, op: OpId| {
        let op = catalog.op(op);
        let class = op.downcast.as_ref().or_else(|| catalog.ty(op.result?).class_name());
        let running = class.and_then(|class| catalog.api.new.implementation(class, method));
        method.access.is_abstract() || running.is_none_or(|running| running.owner == method.owner)
    };
    // A double would not run the member, so its receivers are looked for apart from other objects of the type.
    let id = catalog.add_type(catalog.ty(id).clone());
    catalog.entry_mut(id).receiver_of = Some(method.clone());
    // If every subclass overrides it, they may still call it.
    restricted(catalog, id, |catalog, maker| match maker {
        Maker::Op(op) => gives_one(catalog, *op),
        Maker::Fixed(value) => matches!(&value.form, Form::Call(call) if gives_one(catalog, call.op)),
        Maker::Lambda(_) => !method.access.is_abstract(),
        _ => true,
    })
}

/// The same type, but a collection or a map of the JDK is made by the JDK alone. As elements or keys, other
/// implementations often throw when they are compared with each other.
pub fn plainly_made(catalog: &mut Catalog, id: TypeId) -> TypeId {
    let api = catalog.api;
    let is_container =
        |name: &Name| ["java.util.Collection", "java.util.Map"].iter().any(|it| api.is_subclass(name, it));
    if !catalog.ty(id).class_name().is_some_and(|name| api.new.is_jdk(name) && is_container(name)) {
        return id;
    }
    restricted(
        catalog,
        id,
        |catalog, maker| !matches!(maker, Maker::Op(op) if !api.new.is_jdk(&catalog.op(*op).callable.class)),
    )
}

/// The same type as a framework hands it to a bean. A library's object is then a double or as plain as can be, since
/// calls that configure it at random seldom leave one that works.
pub(super) fn injected(catalog: &mut Catalog, id: TypeId) -> TypeId {
    if catalog.entry(id).injected.is_none() {
        catalog.entry_mut(id).injected = Some(plainest(catalog, id).unwrap_or(id));
    }
    catalog.entry(id).injected.unwrap_or(id)
}

fn plainest(catalog: &mut Catalog, id: TypeId) -> Option<TypeId> {
    let (api, ty, doubling) = (catalog.api, catalog.ty(id).clone(), doubling(catalog, id));
    let is_foreign = |class: &&Name| !api.new.is_own(class) && !api.new.is_jdk(class);
    let class = ty.class_name().filter(|it| is_foreign(it) && doubling != Doubling::Always)?;
    let constructor = jdk::find(api, &format!("{class}.<init>()"));
    (constructor.is_some() || doubling == Doubling::Seldom).then_some(())?;

    let (plain, mut makers) = (catalog.add_type(ty.clone()), factories(catalog, &ty));
    let mut call = |callable: Callable| {
        let op = Op { result: Some(plain), ..catalog.drafts(&callable, Some(&ty), 1).pop()? };
        Some(Call { op: catalog.add_op(op), args: Vec::new() })
    };
    if let Some(bare) = constructor.and_then(&mut call).map(|it| Node::new(plain, it)) {
        // Spring Boot and Quarkus do so for their `ObjectMapper`. It is slow, and most code does without.
        let set_up = jdk::find(api, &format!("{class}.findAndRegisterModules()")).and_then(call);
        makers.add(10, Vec::from_iter(set_up.map(|it| Maker::Fixed(Node { steps: vec![it], ..bare.clone() }.into()))));
        makers.add(90, vec![Maker::Fixed(bare.into())]);
    }
    let entry = catalog.entry_mut(plain);
    (entry.makers, entry.mutators) = (Some(makers.into()), Some(Rc::default()));
    Some(plain)
}

/// The same type with only those makers, unless none would be left.
fn restricted(catalog: &mut Catalog, id: TypeId, keeps: impl Fn(&Catalog, &Maker) -> bool) -> TypeId {
    let all = of(catalog, id);
    let kept = |group: &[Maker]| Vec::from_iter(group.iter().filter(|maker| keeps(catalog, maker)).cloned());
    let mut makers = Makers { tested: kept(&all.tested), ..Makers::default() };
    all.groups.iter().for_each(|(weight, group)| makers.add(*weight, kept(group)));
    if makers.groups.is_empty() {
        return id;
    }
    let restricted = catalog.add_type(catalog.ty(id).clone());
    catalog.entry_mut(restricted).receiver_of = catalog.entry(id).receiver_of.clone();
    catalog.entry_mut(restricted).makers = Some(Rc::new(makers));
    restricted
}
