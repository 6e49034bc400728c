//! The properties that a response gains or loses. No member that both versions have need show them.

use crate::{Api, routes};
use java::{Class, DeclarationEdit, DeclarationKind, Method, Name, Target, Type};
use std::sync::Arc;

pub fn edits(api: &Api) -> Vec<DeclarationEdit> {
    let mut edits = Vec::new();
    for (old, new) in classes(api).iter().filter_map(|name| api.old.class(name).zip(api.new.class(name))) {
        for (side, (own, other)) in [(getters(&old), &api.new), (getters(&new), &api.old)].into_iter().enumerate() {
            let supertypes = other.supertypes(&new.name);
            let inherited = supertypes.iter().filter_map(|it| other.class(it)).flat_map(|class| getters(&class));
            let known = Vec::from_iter(inherited.map(|(name, _)| name));
            edits.extend(own.iter().filter(|(name, _)| !known.contains(name)).map(|(name, getter)| DeclarationEdit {
                class: new.clone(),
                target: Target::Method(getter.clone(), None),
                kind: DeclarationKind::Property,
                texts: [0, 1].map(|it| (it == side).then(|| name.clone())),
                annotations: vec!["com.fasterxml.jackson.annotation.JsonProperty".into()],
            }));
        }
    }
    edits
}

pub fn property(target: &Target) -> Option<String> {
    match target {
        Target::Class => None,
        Target::Field(field) => Some(field.name.to_string()),
        Target::Method(method, Some(at)) if method.is_constructor() => {
            Some(method.param_names.as_ref()?.get(*at)?.to_string())
        }
        Target::Method(method, _) => {
            let name = ["get", "is", "set"].iter().find_map(|it| method.name.strip_prefix(it))?;
            name.starts_with(|first: char| first.is_ascii_uppercase())
                .then(|| name[..1].to_ascii_lowercase() + &name[1..])
        }
    }
}

fn getters(class: &Class) -> Vec<(String, Arc<Method>)> {
    let is_getter = |it: &&Arc<Method>| {
        let is_offered = it.access.is_public() && !it.access.is_static() && !it.access.is_synthetic();
        let is_ignored = || class.annotation(&format!("{}{}", it.name, it.descriptor), &["JsonIgnore"]).is_some();
        is_offered && it.params.is_empty() && it.returns.is_some() && !is_ignored()
    };
    let named = |it: &Arc<Method>| Some((property(&Target::Method(it.clone(), None))?, it.clone()));
    class.methods.iter().filter(is_getter).filter_map(named).collect()
}

/// The project's classes that a handler returns, and those that these hold or extend.
fn classes(api: &Api) -> Vec<Name> {
    let methods = api.new.own_classes().iter().filter(|it| it.is_managed()).flat_map(|it| &it.methods);
    let handlers = methods.filter(|it| routes::of(&api.new, it).is_some());
    let (mut open, mut found) = (Vec::from_iter(handlers.filter_map(|it| it.returns.clone())), Vec::new());
    while let Some(ty) = open.pop() {
        match ty {
            Type::Class { name, args } => {
                open.extend(args.iter().cloned());
                let is_new =
                    |class: &Arc<Class>| api.new.is_own(&name) && !class.access.is_enum() && !found.contains(&name);
                if let Some(class) = api.new.class(&name).filter(is_new) {
                    let fields = class.fields.iter().filter(|it| !it.access.is_static()).map(|it| &it.ty);
                    open.extend(fields.chain(class.parents()).cloned());
                    found.push(name);
                }
            }
            Type::Array(inner) | Type::Extends(inner) => open.push(Type::clone(&inner)),
            _ => {}
        }
    }
    found
}
