//! What the checker needs to know of the classes that a formula speaks of.

use crate::JavaType;
use std::sync::Arc;

/// Classes go by their binary names.
pub trait Classes {
    fn class(&self, name: &str) -> Option<Class>;

    /// The class that a simple or qualified name stands for, in a formula about the class `home`.
    fn resolve(&self, written: &str, home: &str) -> Option<Arc<str>>;

    /// Names that [`resolve`](Self::resolve) knows, to suggest in the place of one that it does not.
    fn class_names(&self) -> Vec<String>;

    /// `ArrayList<String>` as `java.util.List` is `List<String>`. `None` if it is no subtype of that class.
    fn as_supertype(&self, ty: &JavaType, class: &str) -> Option<JavaType>;

    /// Its own fields and then the inherited ones, with the type's arguments filled in.
    fn fields(&self, ty: &JavaType) -> Vec<Field>;

    /// The same for its methods that `is_wanted` names, without those that are overridden.
    fn methods(&self, ty: &JavaType, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Method>;
}

pub struct Class {
    /// As Java source spells it: `java.util.Map.Entry`.
    pub source_name: Arc<str>,
    /// Java in any package can name it.
    pub is_public: bool,
    pub is_interface: bool,
    pub is_final: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub owner: Arc<str>,
    pub name: Arc<str>,
    pub ty: JavaType,
    /// The erasure of its declared type.
    pub erased: JavaType,
    pub is_static: bool,
    pub is_public: bool,
}

#[derive(Clone, Debug)]
pub struct Method {
    /// A public class through which it can be called. `None` if there is none, or the method is not public.
    pub through: Option<Arc<str>>,
    pub name: Arc<str>,
    /// Its own type variables, each with its first bound. `params` and `returns` may mention them.
    pub variables: Vec<(Arc<str>, JavaType)>,
    pub params: Vec<JavaType>,
    /// `None` for `void`.
    pub returns: Option<JavaType>,
    /// The erasure of its declared result.
    pub erased_returns: Option<JavaType>,
    pub is_static: bool,
    pub is_varargs: bool,
}

impl Method {
    /// The type, with each of the method's variables replaced by its bound.
    pub fn bounded(&self, ty: &JavaType) -> JavaType {
        ty.substitute(&|name| self.variables.iter().find(|(own, _)| own == name).map(|(_, bound)| bound.clone()))
    }
}
