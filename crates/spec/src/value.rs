//! What a run recorded.

use std::sync::{Arc, LazyLock};

/// A recorded value. A box is recorded as its primitive, and a `byte` or `short` as an `Int`.
#[derive(Clone, Debug)]
pub enum Value {
    /// Evaluating the term threw, or its value was too large to record.
    Undefined,
    Null,
    Bool(bool),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Object(Arc<Object>),
}

impl Value {
    /// A `String` that no run recorded: a constant, or one that a formula computed. It is identical to no other.
    pub fn string(units: &[u16]) -> Value {
        static CLASSES: LazyLock<Arc<[Arc<str>]>> = LazyLock::new(|| {
            [
                "java.lang.String",
                "java.lang.CharSequence",
                "java.lang.Comparable",
                "java.io.Serializable",
                "java.lang.Object",
            ]
            .map(Arc::from)
            .into()
        });
        let content = Content::Text(units.to_vec());
        Value::Object(Arc::new(Object { identity: Object::UNRECORDED, classes: CLASSES.clone(), content }))
    }

    /// An object of those classes that a formula computed.
    pub(crate) fn computed(classes: &[&str], content: Content) -> Value {
        let classes = classes.iter().chain(&["java.lang.Object"]).map(|&class| class.into()).collect();
        Value::Object(Arc::new(Object { identity: Object::UNRECORDED, classes, content }))
    }

    #[inline]
    pub fn truth(&self) -> Option<bool> {
        if let Value::Bool(truth) = self { Some(*truth) } else { None }
    }

    pub fn content(&self) -> Option<&Content> {
        if let Value::Object(object) = self { Some(&object.content) } else { None }
    }

    pub fn text(&self) -> Option<&[u16]> {
        if let Content::Text(units) = self.content()? { Some(units) } else { None }
    }

    pub fn items(&self) -> Option<&[Value]> {
        if let Content::Items(items) = self.content()? { Some(items) } else { None }
    }

    /// Java's `instanceof`, for the class of that qualified source name.
    pub fn is_instance(&self, class: &str) -> bool {
        let (wrapper, is_number) = match self {
            Value::Undefined | Value::Null => return false,
            Value::Object(object) => return object.classes.iter().any(|name| **name == *class),
            Value::Bool(_) => ("java.lang.Boolean", false),
            Value::Char(_) => ("java.lang.Character", false),
            Value::Int(_) => ("java.lang.Integer", true),
            Value::Long(_) => ("java.lang.Long", true),
            Value::Float(_) => ("java.lang.Float", true),
            Value::Double(_) => ("java.lang.Double", true),
        };
        [wrapper, "java.lang.Comparable", "java.io.Serializable", "java.lang.Object"].contains(&class)
            || is_number && class == "java.lang.Number"
    }
}

#[derive(Debug)]
pub struct Object {
    /// Equal for one object throughout one run, before and after the call. Meaningless across runs.
    pub identity: u32,
    /// Qualified source names: the run-time class first, then every supertype. Arrays end in `[]`.
    pub classes: Arc<[Arc<str>]>,
    pub content: Content,
}

impl Object {
    /// The identity of the objects that no run recorded.
    pub const UNRECORDED: u32 = u32::MAX;
}

#[derive(Debug)]
pub enum Content {
    /// The UTF-16 units of a `CharSequence`.
    Text(Vec<u16>),
    /// The elements of an array or a `Collection`, in iteration order.
    Items(Vec<Value>),
    Entries(Vec<(Value, Value)>),
    /// The name of an enum constant.
    Constant(Arc<str>),
    Opaque,
}
