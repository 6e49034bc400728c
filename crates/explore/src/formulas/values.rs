//! Carries values and types between the class files, the worker and the oracle language.

use crate::Api;
use java::{Constant, Primitive, Type};
use spec::{Content, Value};

pub fn value_of(constant: &Constant) -> Option<Value> {
    Some(match constant {
        Constant::Int(value) => Value::Int(*value),
        Constant::Long(value) => Value::Long(*value),
        Constant::Float(value) => Value::Float(*value),
        Constant::Double(value) => Value::Double(*value),
        Constant::String(units) => Value::string(units),
        Constant::Class(_) => return None,
    })
}

/// Whether two recordings have the same content, whatever their classes and identities.
pub fn look_alike(old: &Value, new: &Value) -> bool {
    let all_alike =
        |old: &[Value], new: &[Value]| old.len() == new.len() && old.iter().zip(new).all(|(a, b)| look_alike(a, b));
    match (old.content(), new.content()) {
        (Some(Content::Text(old)), Some(Content::Text(new))) => old == new,
        (Some(Content::Items(old)), Some(Content::Items(new))) => all_alike(old, new),
        (Some(Content::Entries(old)), Some(Content::Entries(new))) => {
            let is_shared = |a: &(Value, Value)| new.iter().any(|b| look_alike(&a.0, &b.0) && look_alike(&a.1, &b.1));
            old.len() == new.len() && old.iter().all(is_shared)
        }
        (Some(Content::Constant(old)), Some(Content::Constant(new))) => old == new,
        (Some(_), Some(_)) => true,
        _ => spec::Literal::of(old) == spec::Literal::of(new),
    }
}

pub fn formula_type(api: &Api, ty: &Type) -> spec::Type {
    let name = match ty {
        Type::Prim(Primitive::Boolean) => return spec::Type::Boolean,
        Type::Prim(Primitive::Char) => return spec::Type::Char,
        Type::Prim(Primitive::Long) => return spec::Type::Long,
        Type::Prim(Primitive::Float) => return spec::Type::Float,
        Type::Prim(Primitive::Double) => return spec::Type::Double,
        Type::Prim(_) => return spec::Type::Int,
        Type::Array(element) => return spec::Type::Array(Box::new(formula_type(api, element))),
        Type::Extends(bound) => return formula_type(api, bound),
        Type::Var(_) | Type::Super(_) => return formula_type(api, &Type::object()),
        Type::Class { name, .. } => name,
    };
    let argument = |of: &str, at: usize| {
        let Some(Type::Class { args, .. }) = api.new.as_supertype(ty, of) else { return None };
        // A class may be a collection of itself.
        let element = args.get(at).filter(|arg| arg.class_name() != Some(name));
        Some(Box::new(formula_type(api, element.unwrap_or(&Type::object()))))
    };
    if let Some(prim) = Primitive::unboxing(name) {
        spec::Type::Boxed(Box::new(formula_type(api, &Type::Prim(prim))))
    } else if &**name == "java.lang.String" {
        spec::Type::String
    } else if api.is_subclass(name, "java.lang.CharSequence") {
        spec::Type::CharSequence
    } else if api.is_subclass(name, "java.lang.Enum") {
        spec::Type::Enum(api.source_name(ty).into())
    } else if let Some(element) = argument("java.util.List", 0) {
        spec::Type::List(element)
    } else if let Some(element) = argument("java.util.Collection", 0) {
        spec::Type::Collection(element)
    } else if let Some((key, value)) = argument("java.util.Map", 0).zip(argument("java.util.Map", 1)) {
        spec::Type::Map(key, value)
    } else {
        spec::Type::Object(api.source_name(ty).into())
    }
}
