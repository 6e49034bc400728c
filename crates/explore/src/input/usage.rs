//! The members that give an object state, and those that show it.

use super::catalog::Op;
use super::collaborators::{Doubling, doubling};
use super::generics::Use;
use super::{Catalog, OpId, TypeId, frameworks, jdk, makers};
use crate::Api;
use crate::api::{Callable, Callee};
use java::{Field, Method, Type};
use std::rc::Rc;
use std::sync::Arc;

/// Beans may hold each other.
const DEEPEST_WIRING: u8 = 4;

fn instance_ops(catalog: &mut Catalog, id: TypeId, copies: impl Fn(&Callable) -> usize) -> Rc<[OpId]> {
    let class = catalog.ty(id).class_name().filter(|class| !frameworks::is_stream(catalog.api, class));
    let Some(class) = class.cloned() else { return Rc::default() };
    let mut ops = Vec::new();
    for callable in catalog.api.callables(&class).iter().filter(|callable| callable.has_receiver()) {
        let copies = copies(callable);
        let op = if copies > 0 { catalog.member_of(id, callable) } else { None };
        ops.extend(op.into_iter().flat_map(|op| std::iter::repeat_n(op, copies)));
    }
    ops.into()
}

/// The methods that change an object. Those that fill it stand several times, as most code needs content.
pub fn mutators(catalog: &mut Catalog, id: TypeId) -> Rc<[OpId]> {
    if let Some(known) = &catalog.entry(id).mutators {
        return known.clone();
    }
    let (api, is_stateless) = (catalog.api, is_stateless(catalog, id, DEEPEST_WIRING));
    let fields = catalog.ty(id).class_name().map(|class| common_fields(api, class)).unwrap_or_default();
    let is_injection = |method: &Method| {
        method.name.starts_with("set") && fields.iter().any(|it| method.erased_params.contains(&it.erased))
    };
    let ops = instance_ops(catalog, id, |callable| {
        let Some(method) = callable.method().filter(|it| !is_stateless || is_injection(it)) else { return 0 };
        let name = &**callable.name();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_mutator = match api.new.is_jdk(callable.owner()) {
            true => jdk::is_mutator(callable),
            false if method.access.is_abstract() => !starts(&["get", "is", "has", "to", "with", "contains", "size"]),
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
    let ops: Rc<[OpId]> = ops.iter().copied().chain(field_writers(catalog, id)).collect();
    catalog.entry_mut(id).mutators = Some(ops.clone());
    ops
}

/// Whether it is a bean that holds only settings, doubles and other such beans. Then one call leaves nothing behind for
/// the next, as in most services and controllers.
fn is_stateless(catalog: &mut Catalog, id: TypeId, depth: u8) -> bool {
    let api = catalog.api;
    let Some(class) = catalog.ty(id).class_name().filter(|it| api.new.class(it).is_some_and(|it| it.is_managed()))
    else {
        return false;
    };
    let classes = [&api.old, &api.new]
        .into_iter()
        .flat_map(|version| version.supertypes(class).to_vec().into_iter().filter_map(|it| version.class(&it)));
    let fields = Vec::from_iter(classes.flat_map(|class| class.fields.clone()).filter(|it| !it.access.is_static()));
    fields.iter().all(|field| {
        let ty = catalog.type_id(&field.erased);
        let class = field.erased.class_name().and_then(|it| api.new.class(it));
        let is_value = class.as_ref().map_or(matches!(field.erased, Type::Prim(_)), |it| {
            &*it.name == "java.lang.String" || it.annotation("", &["ConfigurationProperties"]).is_some()
        });
        let is_fixed = field.access.is_final() || !api.new.assigns(field);
        // A cache that it makes itself is state.
        let is_given = |owner: Arc<java::Class>| {
            owner.annotation(&field.name, &super::forms::bean::INJECTING).is_some()
                || owner.methods.iter().any(|it| it.is_constructor() && it.erased_params.contains(&field.erased))
        };
        (is_value && is_fixed)
            || doubling(catalog, ty) == Doubling::Always
            || (api.new.class(&field.owner).is_some_and(is_given) && makers::injected(catalog, ty) != ty)
            || (depth > 0 && is_stateless(catalog, ty, depth - 1))
    })
}

/// An operation that changes the content of an array, a collection, a map or a date, given as its first argument.
pub fn overwriter(catalog: &mut Catalog, id: TypeId) -> Option<OpId> {
    if let Some(known) = catalog.entry(id).overwriter {
        return known;
    }
    let op = jdk::overwriter(catalog.api, catalog.ty(id)).and_then(|callable| {
        let mut draft = catalog.draft(&callable, Use::default())?;
        if let Type::Array(element) = catalog.ty(id).clone() {
            draft.params[1] = catalog.type_id(&element);
        }
        Some(catalog.add_op(draft))
    });
    catalog.entry_mut(id).overwriter = Some(op);
    op
}

/// The members that show something of an object.
pub fn getters(catalog: &mut Catalog, id: TypeId) -> Rc<[OpId]> {
    if let Some(known) = &catalog.entry(id).getters {
        return known.clone();
    }
    let api = catalog.api;
    let ops = instance_ops(catalog, id, |callable| {
        let is_shown = !api.new.is_jdk(callable.owner()) || jdk::is_getter(callable);
        let tells = callable.erased_result().is_some() && !matches!(&**callable.name(), "hashCode" | "toString");
        usize::from(is_shown && tells)
    });
    catalog.entry_mut(id).getters = Some(ops.clone());
    ops
}

/// The instance fields that the project declares for a class in both versions.
pub fn common_fields(api: &Api, class: &str) -> Vec<Arc<Field>> {
    let mut fields = Vec::new();
    for (new, old) in api
        .new
        .supertypes(class)
        .iter()
        .filter(|it| api.new.is_own(it))
        .filter_map(|it| api.new.class(it).zip(api.old.class(it)))
    {
        let is_common =
            |field: &&Arc<Field>| old.fields.iter().any(|it| it.name == field.name && it.erased == field.erased);
        fields.extend(
            new.fields
                .iter()
                .filter(|it| !it.access.is_static() && !it.access.is_synthetic())
                .filter(is_common)
                .cloned(),
        );
    }
    fields
}

/// For public fields, and for those that no code sets, so that an ORM or a JSON binder must.
fn field_writers(catalog: &mut Catalog, id: TypeId) -> Vec<OpId> {
    let api = catalog.api;
    let Some(class) = catalog.ty(id).class_name().cloned() else { return Vec::new() };
    let is_set_from_outside = |field: &Arc<Field>| {
        let is_bound = api
            .new
            .class(&field.owner)
            .is_some_and(|owner| owner.annotation(&field.name, &super::forms::bean::INJECTING).is_none());
        let is_unset =
            || field.access.is_private() && [&api.old, &api.new].iter().all(|version| !version.assigns(field));
        !field.access.is_final() && is_bound && (field.access.is_public() || is_unset())
    };
    let fields = common_fields(api, &class).into_iter().filter(is_set_from_outside);
    fields.filter_map(|field| writer(catalog, id, &field)).flat_map(|op| [op; 4]).collect()
}

/// The operation that sets a field of an object.
pub fn writer(catalog: &mut Catalog, id: TypeId, field: &Arc<Field>) -> Option<OpId> {
    let ty = catalog.ty(id).clone();
    let class = ty.class_name().filter(|_| catalog.api.is_nameable(&Type::class(field.owner.clone())))?.clone();
    let callable = Callable { class, callee: Callee::Field(field.clone()) };
    let read = catalog.draft(&callable, Use { receiver: Some(&ty), ..Use::default() })?;
    let params = vec![read.params[0], read.result?];
    Some(catalog.add_op(Op { params, result: None, ..read }))
}
