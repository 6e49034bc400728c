//! Java's static types, as far as the checker follows them.

use crate::names;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

/// In the order in which they widen, but for `boolean` and `char`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

/// A wildcard, and a type variable of a class, stand as their upper bounds: a formula only reads values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum JavaType {
    Primitive(Primitive),
    /// Of the literal `null`.
    Null,
    /// By binary name. A raw type has no `args`.
    Class {
        name: Arc<str>,
        args: Vec<JavaType>,
    },
    Array(Box<JavaType>),
    /// A type variable of a generic method, which occurs only in its signature.
    Variable {
        name: Arc<str>,
        bound: Box<JavaType>,
    },
}

impl Primitive {
    pub const ALL: [Primitive; 8] = {
        use Primitive::*;
        [Boolean, Byte, Char, Short, Int, Long, Float, Double]
    };

    pub fn named(keyword: &str) -> Option<Primitive> {
        Primitive::ALL.into_iter().find(|primitive| primitive.keyword() == keyword)
    }

    pub fn unboxing(class: &str) -> Option<Primitive> {
        Primitive::ALL.into_iter().find(|primitive| primitive.boxed() == class)
    }

    pub fn keyword(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double"][self as usize]
    }

    /// The name of the wrapper class.
    pub fn boxed(self) -> &'static str {
        match self {
            Primitive::Boolean => "java.lang.Boolean",
            Primitive::Byte => "java.lang.Byte",
            Primitive::Char => "java.lang.Character",
            Primitive::Short => "java.lang.Short",
            Primitive::Int => "java.lang.Integer",
            Primitive::Long => "java.lang.Long",
            Primitive::Float => "java.lang.Float",
            Primitive::Double => "java.lang.Double",
        }
    }

    pub(crate) fn widens_to(self, wider: Primitive) -> bool {
        use Primitive::*;
        self == wider || self < wider && self != Boolean && wider != Char && (self, wider) != (Char, Short)
    }
}

impl JavaType {
    pub const BOOLEAN: JavaType = JavaType::Primitive(Primitive::Boolean);
    pub const INT: JavaType = JavaType::Primitive(Primitive::Int);

    /// The raw type of that binary name.
    pub fn class(name: &str) -> JavaType {
        JavaType::Class { name: name.into(), args: Vec::new() }
    }

    pub fn object() -> JavaType {
        JavaType::class("java.lang.Object")
    }

    pub fn class_name(&self) -> Option<&str> {
        if let JavaType::Class { name, .. } = self { Some(name) } else { None }
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.class_name() == Some(name)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, JavaType::Primitive(_))
    }

    /// The primitive that it is, or that it wraps.
    pub fn unboxed(&self) -> Option<Primitive> {
        match self {
            JavaType::Primitive(primitive) => Some(*primitive),
            _ => self.class_name().and_then(Primitive::unboxing),
        }
    }

    pub fn boxed(&self) -> JavaType {
        match self {
            JavaType::Primitive(primitive) => JavaType::class(primitive.boxed()),
            _ => self.clone(),
        }
    }

    pub fn erased(&self) -> JavaType {
        match self {
            JavaType::Class { name, .. } => JavaType::Class { name: name.clone(), args: Vec::new() },
            JavaType::Array(element) => JavaType::Array(element.erased().into()),
            JavaType::Variable { bound, .. } => bound.erased(),
            JavaType::Primitive(_) | JavaType::Null => self.clone(),
        }
    }

    /// Its type argument at that place, or `Object` if it is raw.
    pub fn argument(&self, at: usize) -> JavaType {
        match self {
            JavaType::Class { args, .. } if at < args.len() => args[at].clone(),
            _ => JavaType::object(),
        }
    }

    /// What Java computes with, if it is a number: `int` for a `short` or an `Integer`.
    pub(crate) fn promoted(&self) -> Option<Primitive> {
        self.unboxed().filter(|primitive| *primitive != Primitive::Boolean).map(|it| it.max(Primitive::Int))
    }

    pub(crate) fn is_boolean(&self) -> bool {
        self.unboxed() == Some(Primitive::Boolean)
    }

    /// Whether a value of this type can be a box at run time.
    pub(crate) fn may_be_box(&self) -> bool {
        const ABOVE_BOXES: [&str; 4] =
            ["java.lang.Object", "java.lang.Number", "java.lang.Comparable", "java.io.Serializable"];
        self.unboxed().is_some() || ABOVE_BOXES.iter().any(|class| self.is_class(class))
    }
}

/// With simple names, for messages.
impl Display for JavaType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            JavaType::Primitive(primitive) => f.write_str(primitive.keyword()),
            JavaType::Null => f.write_str("null"),
            JavaType::Array(element) => write!(f, "{element}[]"),
            JavaType::Variable { name, .. } => f.write_str(name),
            JavaType::Class { name, args } => {
                f.write_str(&names::without_package(name).replace('$', "."))?;
                if args.iter().all(|arg| arg.is_class("java.lang.Object")) {
                    Ok(())
                } else {
                    write!(f, "<{}>", listed(args))
                }
            }
        }
    }
}

pub(crate) fn listed<'t>(types: impl IntoIterator<Item = &'t JavaType>) -> String {
    types.into_iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
