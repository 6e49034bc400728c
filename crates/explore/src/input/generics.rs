//! Gives a generic member concrete types, so that its inputs are ones that well-typed code could pass.

use crate::api::{Api, Callable, Callee};
use java::{Name, Type, TypeParam};
use std::sync::Arc;

/// What a type variable that nothing else decides may stand for. A flavour is an index into this.
const FLAVOURS: [&str; 4] = ["java.lang.String", "java.lang.Integer", "java.lang.Object", "java.lang.Double"];
pub const FLAVOUR_COUNT: usize = FLAVOURS.len();

/// Types nested deeper than this are erased, or a method that wraps its own type would make endless new ones.
const DEEPEST: usize = 3;

/// A callable's types without variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// The receiver comes first.
    pub params: Vec<Type>,
    pub result: Option<Type>,
}

/// What is known about one use of a callable.
#[derive(Clone, Copy, Default)]
pub struct Use<'a> {
    pub receiver: Option<&'a Type>,
    /// The type that the result must have.
    pub wanted: Option<&'a Type>,
    pub flavour: usize,
}

type Bindings = Vec<(Name, Type)>;

/// `None` if the callable cannot give the wanted type.
pub fn instantiate(api: &Api, callable: &Callable, known: Use) -> Option<Signature> {
    let class = api.new.class(&callable.class)?;
    let generic_self = || {
        let args = class.type_params.iter().map(|param| Type::Var(param.name.clone())).collect();
        Type::Class { name: class.name.clone(), args }
    };
    let this = known.receiver.cloned().unwrap_or_else(generic_self);
    let (own_params, params, result) = match &callable.callee {
        Callee::Method(method) => (&method.type_params[..], &method.params[..], method.returns.as_ref()),
        Callee::Field(field) => (&[][..], &[][..], Some(&field.ty)),
    };

    // The method's own variables may shadow the class's, so they get names that no class can use.
    let inherited = owner_arguments(api, &this, callable.owner());
    let own_name = |name: &Name| Name::from(format!("#{name}"));
    let in_class_terms = |ty: &Type| {
        ty.substitute(&|name| match own_params.iter().any(|param| param.name == *name) {
            true => Some(Type::Var(own_name(name))),
            false => lookup(&inherited, name),
        })
    };
    let mut variables = class.type_params.clone();
    let renamed =
        |it: &TypeParam| TypeParam { name: own_name(&it.name), bounds: it.bounds.iter().map(in_class_terms).collect() };
    variables.extend(own_params.iter().map(renamed));
    let result = if callable.is_constructor() { Some(this.clone()) } else { result.map(in_class_terms) };

    let mut bindings = Bindings::new();
    if let Some(wanted) = known.wanted {
        let given = result.as_ref()?;
        let seen_as = wanted.class_name().and_then(|name| api.new.as_supertype(given, name));
        unify(api, seen_as.as_ref().unwrap_or(given), wanted, &mut bindings).then_some(())?;
    }
    // A variable that only a class token binds may stand for any class.
    let token_of = |name: &Name| Type::Class { name: "java.lang.Class".into(), args: [Type::Var(name.clone())].into() };
    let mentions = |ty: &Type, name: &Name| ty.substitute(&|it| (it == name).then(Type::object)) != *ty;
    let is_free = |it: &&TypeParam| {
        let bound_by = Vec::from_iter(params.iter().filter(|param| mentions(param, &it.name)));
        known.wanted.is_none() && bound_by == [&token_of(&it.name)] && it.bounds[0].class_name().is_some()
    };
    let free = Vec::from_iter(own_params.iter().filter(is_free));
    bindings.extend(
        free.iter().filter_map(|it| Some((own_name(&it.name), Type::class(it.bounds[0].class_name()?.clone())))),
    );
    for variable in &variables {
        match bindings.iter_mut().find(|(name, _)| *name == variable.name) {
            Some((_, bound)) if satisfies(api, bound, variable) => {}
            Some((_, bound)) if bound.is_class("java.lang.Object") => *bound = choose(api, variable, known.flavour),
            Some(_) => return None,
            None => {
                let choice = match &variable.bounds[0] {
                    Type::Var(other) => lookup(&bindings, other).unwrap_or_else(|| flavour(known.flavour)),
                    _ => choose(api, variable, known.flavour),
                };
                bindings.push((variable.name.clone(), choice));
            }
        }
    }
    let concrete = |ty: &Type| {
        let ty = ty.substitute(&|name| Some(lookup(&bindings, name).unwrap_or_else(|| flavour(known.flavour))));
        trimmed(&without_wildcard(&ty), DEEPEST)
    };
    let receiver = callable.has_receiver().then(|| concrete(&this));
    let fitted = |(generic, erased): (&Type, &Type)| {
        let any_class = |it: &&TypeParam| {
            let bound = Type::Extends(Arc::new(concrete(&Type::Var(own_name(&it.name)))));
            Type::Class { name: "java.lang.Class".into(), args: [bound].into() }
        };
        let token = free.iter().find(|it| token_of(&it.name) == *generic).map(any_class);
        Some(token.unwrap_or_else(|| concrete(&in_class_terms(generic))))
            .filter(|ty| api.is_assignable(ty, erased))
            .unwrap_or_else(|| erased.clone())
    };
    let params = receiver.into_iter().chain(params.iter().zip(callable.erased_params()).map(fitted)).collect();
    Some(Signature { params, result: result.as_ref().map(concrete) })
}

/// What the type variables of `owner` are for an object of type `this`.
fn owner_arguments(api: &Api, this: &Type, owner: &Name) -> Bindings {
    let (Some(Type::Class { args, .. }), Some(class)) = (api.new.as_supertype(this, owner), api.new.class(owner))
    else {
        return Bindings::new();
    };
    class.type_params.iter().zip(args.iter()).map(|(param, arg)| (param.name.clone(), without_wildcard(arg))).collect()
}

fn lookup(bindings: &Bindings, name: &Name) -> Option<Type> {
    bindings.iter().find(|(bound, _)| bound == name).map(|(_, ty)| ty.clone())
}

pub fn without_wildcard(ty: &Type) -> Type {
    match ty {
        Type::Extends(bound) | Type::Super(bound) => without_wildcard(bound),
        _ => ty.clone(),
    }
}

fn trimmed(ty: &Type, depth: usize) -> Type {
    match ty {
        Type::Class { name, .. } if depth == 1 => Type::class(name.clone()),
        Type::Class { name, args } => {
            Type::Class { name: name.clone(), args: args.iter().map(|arg| trimmed(arg, depth - 1)).collect() }
        }
        Type::Array(element) => Type::Array(Arc::new(trimmed(&without_wildcard(element), depth))),
        Type::Extends(bound) => Type::Extends(Arc::new(trimmed(&without_wildcard(bound), depth))),
        Type::Super(bound) => Type::Super(Arc::new(trimmed(&without_wildcard(bound), depth))),
        Type::Prim(_) | Type::Var(_) => ty.clone(),
    }
}

/// Binds the variables of `given` so that it can stand for `wanted`. A raw type stands for any of its kind.
fn unify(api: &Api, given: &Type, wanted: &Type, bindings: &mut Bindings) -> bool {
    match (given, wanted) {
        (Type::Var(name), _) => {
            let value = without_wildcard(wanted);
            let earlier = lookup(bindings, name);
            bindings.push((name.clone(), value.clone()));
            earlier.is_none_or(|earlier| earlier == value)
        }
        (Type::Extends(given) | Type::Super(given), _) => unify(api, given, wanted, bindings),
        (_, Type::Extends(bound)) => api.is_assignable(given, bound),
        (_, Type::Super(bound)) => api.is_assignable(bound, given),
        (Type::Array(given), Type::Array(wanted)) => unify(api, given, wanted, bindings),
        (Type::Class { name, args }, Type::Class { name: wanted_name, args: wanted_args }) => {
            name == wanted_name
                && args.iter().zip(wanted_args.iter()).all(|(arg, wanted)| unify(api, arg, wanted, bindings))
        }
        _ => given == wanted,
    }
}

/// Whether a value of one concrete type can be passed as the other.
pub fn conforms(api: &Api, given: &Type, wanted: &Type) -> bool {
    api.is_assignable(given, wanted)
        && match wanted.class_name().and_then(|name| api.new.as_supertype(given, name)) {
            Some(seen_as) => unify(api, &seen_as, wanted, &mut Bindings::new()),
            None => true,
        }
}

fn satisfies(api: &Api, ty: &Type, variable: &TypeParam) -> bool {
    variable.bounds.iter().all(|bound| matches!(bound, Type::Var(_)) || api.is_assignable(ty, bound))
}

fn flavour(index: usize) -> Type {
    Type::class(FLAVOURS[index % FLAVOUR_COUNT])
}

fn choose(api: &Api, variable: &TypeParam, index: usize) -> Type {
    let mut common = (index..index + FLAVOUR_COUNT).map(flavour).chain([Type::class("java.time.DayOfWeek")]);
    if let Some(ty) = common.find(|ty| satisfies(api, ty, variable)) {
        return ty;
    }
    let Type::Class { name: bound, args } = &variable.bounds[0] else { return Type::object() };
    if args.is_empty() && variable.bounds.len() == 1 {
        return Type::class(bound.clone());
    }
    // `T extends Element<T>` needs one class for all the values.
    let constructed = api.sources(bound).iter().filter(|source| source.callable.is_constructor());
    let mut classes: Vec<_> = constructed.map(|source| Type::class(source.callable.class.clone())).collect();
    classes.dedup();
    classes.retain(|class| satisfies(api, class, variable));
    classes.get(index % classes.len().max(1)).cloned().unwrap_or_else(|| Type::class(bound.clone()))
}
