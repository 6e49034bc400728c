//! What a run recorded, and the static types that formulas know.

use std::sync::Arc;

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

#[derive(Debug)]
pub struct Object {
    /// Equal for one object throughout one run, before and after the call. Meaningless across runs.
    pub identity: u32,
    /// Qualified source names: the run-time class first, then every supertype. Arrays end in `[]`.
    pub classes: Arc<[Arc<str>]>,
    pub content: Content,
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Boolean,
    Char,
    /// Also `byte` and `short`, which Java promotes before it computes.
    Int,
    Long,
    Float,
    Double,
    /// A wrapper class of the primitive inside: it may be null.
    Boxed(Box<Type>),
    String,
    /// A `CharSequence` that need not be a `String`.
    CharSequence,
    Array(Box<Type>),
    List(Box<Type>),
    /// A `Collection` that need not be a `List`.
    Collection(Box<Type>),
    Map(Box<Type>, Box<Type>),
    /// By qualified source name.
    Enum(Arc<str>),
    /// Any other reference type, by qualified source name.
    Object(Arc<str>),
}
