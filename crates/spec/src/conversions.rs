//! Which types convert to which (JLS 5). Type arguments play no part in it.

use crate::{Classes, JavaType};

impl dyn Classes + '_ {
    /// Also for a primitive and a wider one.
    pub(crate) fn is_subtype(&self, sub: &JavaType, sup: &JavaType) -> bool {
        match (sub, sup) {
            (JavaType::Prim(sub), JavaType::Prim(sup)) => sub.widens_to(*sup),
            (JavaType::Prim(_), _) | (_, JavaType::Prim(_)) => false,
            _ if sub.is_null() => true,
            (JavaType::Array(sub), JavaType::Array(sup)) if sub.is_primitive() => sub == sup,
            (JavaType::Array(sub), JavaType::Array(sup)) => self.is_subtype(sub, sup),
            (_, JavaType::Class { name, .. }) => self.as_supertype(sub, name).is_some(),
            _ => false,
        }
    }

    /// As a subtype, or after boxing or unboxing.
    pub(crate) fn converts(&self, from: &JavaType, to: &JavaType) -> bool {
        match to {
            JavaType::Prim(to) => from.unboxed().is_some_and(|from| from.widens_to(*to)),
            _ => self.is_subtype(&from.boxed(), to),
        }
    }

    pub(crate) fn is_castable(&self, from: &JavaType, to: &JavaType) -> bool {
        if self.converts(from, to) {
            return true;
        }
        match (from, to) {
            (JavaType::Prim(_), _) => to.is_primitive() && !from.is_boolean() && !to.is_boolean(),
            (_, JavaType::Prim(_)) => self.is_subtype(&to.boxed(), from),
            (JavaType::Array(from), JavaType::Array(to)) => {
                !from.is_primitive() && !to.is_primitive() && self.is_castable(from, to)
            }
            _ => self.is_subtype(to, from) || self.may_share_a_subclass(from, to),
        }
    }

    fn may_share_a_subclass(&self, a: &JavaType, b: &JavaType) -> bool {
        let class = |ty: &JavaType| self.class(ty.class_name()?);
        class(a).zip(class(b)).is_some_and(|(a, b)| a.is_interface && !b.is_final || b.is_interface && !a.is_final)
    }

    /// The wider of two reference types, or `Object` if neither holds the other.
    pub(crate) fn common_supertype(&self, a: &JavaType, b: &JavaType) -> JavaType {
        match (self.is_subtype(a, b), self.is_subtype(b, a)) {
            (true, true) if a != b => a.erased(),
            (true, _) => b.clone(),
            (_, true) => a.clone(),
            _ => JavaType::object(),
        }
    }

    /// The type of the elements of an array or a collection.
    pub(crate) fn element_type(&self, ty: &JavaType) -> Option<JavaType> {
        match ty {
            JavaType::Array(element) => Some((**element).clone()),
            _ => self.as_supertype(ty, "java.util.Collection").map(|collection| collection.argument(0)),
        }
    }
}
