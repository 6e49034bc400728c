//! The static types of recorded values, as formulas know them.

use std::sync::Arc;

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

impl Type {
    pub fn unboxed(&self) -> &Type {
        if let Type::Boxed(primitive) = self { primitive } else { self }
    }

    pub fn is_integral(&self) -> bool {
        matches!(self.unboxed(), Type::Char | Type::Int | Type::Long)
    }

    pub fn is_floating(&self) -> bool {
        matches!(self.unboxed(), Type::Float | Type::Double)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_integral() || self.is_floating()
    }

    pub fn is_reference(&self) -> bool {
        !matches!(self, Type::Boolean | Type::Char | Type::Int | Type::Long | Type::Float | Type::Double)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Type::String | Type::CharSequence)
    }

    /// The type of the elements of an array or a collection.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::Array(element) | Type::List(element) | Type::Collection(element) => Some(element),
            _ => None,
        }
    }
}
