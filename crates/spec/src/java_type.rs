//! Java's static types, as class files declare them and as the checker follows them.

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

/// The checker meets no wildcard and no variable of a class: they stand as their upper bounds, since a formula only
/// reads values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum JavaType {
    Prim(Primitive),
    /// By binary name. `args` is empty for a raw or non-generic type.
    Class {
        name: Arc<str>,
        args: Arc<[JavaType]>,
    },
    Array(Arc<JavaType>),
    Var(Arc<str>),
    /// `? extends T`; a bare `?` extends `Object`.
    Extends(Arc<JavaType>),
    /// `? super T`.
    Super(Arc<JavaType>),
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
    pub const BOOLEAN: JavaType = JavaType::Prim(Primitive::Boolean);
    pub const INT: JavaType = JavaType::Prim(Primitive::Int);

    /// The raw type of that binary name.
    pub fn class(name: impl Into<Arc<str>>) -> JavaType {
        JavaType::Class { name: name.into(), args: Arc::default() }
    }

    pub fn object() -> JavaType {
        JavaType::class("java.lang.Object")
    }

    /// Of the literal `null`, which has the one name that no class can have.
    pub fn null() -> JavaType {
        JavaType::class("null")
    }

    pub fn is_null(&self) -> bool {
        self.is_class("null")
    }

    pub fn class_name(&self) -> Option<&Arc<str>> {
        if let JavaType::Class { name, .. } = self { Some(name) } else { None }
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.class_name().is_some_and(|own| **own == *name)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, JavaType::Prim(_))
    }

    /// The primitive that it is, or that it wraps.
    pub fn unboxed(&self) -> Option<Primitive> {
        match self {
            JavaType::Prim(primitive) => Some(*primitive),
            _ => Primitive::unboxing(self.class_name()?),
        }
    }

    pub fn boxed(&self) -> JavaType {
        match self {
            JavaType::Prim(primitive) => JavaType::class(primitive.boxed()),
            _ => self.clone(),
        }
    }

    /// A variable becomes `Object`, since its bound is not known here.
    pub fn erased(&self) -> JavaType {
        match self {
            JavaType::Class { name, .. } => JavaType::class(name.clone()),
            JavaType::Array(element) => JavaType::Array(element.erased().into()),
            JavaType::Extends(bound) => bound.erased(),
            JavaType::Var(_) | JavaType::Super(_) => JavaType::object(),
            JavaType::Prim(_) => self.clone(),
        }
    }

    /// Without type arguments. `class` spells a class by its binary name, and a variable keeps its own.
    pub fn spelled(&self, class: &dyn Fn(&str) -> String) -> String {
        match self {
            JavaType::Prim(prim) => prim.keyword().to_owned(),
            JavaType::Class { name, .. } => class(name),
            JavaType::Array(element) => element.spelled(class) + "[]",
            JavaType::Var(name) => name.to_string(),
            JavaType::Extends(bound) | JavaType::Super(bound) => bound.spelled(class),
        }
    }

    /// Of an erased type, as `Class.getTypeName` gives it.
    pub fn type_name(&self) -> String {
        self.spelled(&str::to_owned)
    }

    /// Replaces each type variable for which `binding` has an answer.
    pub fn substitute(&self, binding: &dyn Fn(&Arc<str>) -> Option<JavaType>) -> JavaType {
        match self {
            JavaType::Var(name) => binding(name).unwrap_or_else(|| self.clone()),
            JavaType::Class { name, args } if !args.is_empty() => {
                JavaType::Class { name: name.clone(), args: args.iter().map(|arg| arg.substitute(binding)).collect() }
            }
            JavaType::Array(element) => JavaType::Array(Arc::new(element.substitute(binding))),
            JavaType::Extends(bound) => JavaType::Extends(Arc::new(bound.substitute(binding))),
            JavaType::Super(bound) => JavaType::Super(Arc::new(bound.substitute(binding))),
            JavaType::Prim(_) | JavaType::Class { .. } => self.clone(),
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
            JavaType::Prim(primitive) => f.write_str(primitive.keyword()),
            JavaType::Array(element) => write!(f, "{element}[]"),
            JavaType::Var(name) => f.write_str(name),
            JavaType::Extends(bound) => write!(f, "? extends {bound}"),
            JavaType::Super(bound) => write!(f, "? super {bound}"),
            JavaType::Class { name, args } => {
                f.write_str(&names::without_package(name).replace('$', "."))?;
                if args.iter().all(|arg| arg.is_class("java.lang.Object")) {
                    Ok(())
                } else {
                    write!(f, "<{}>", listed(args.iter()))
                }
            }
        }
    }
}

pub(crate) fn listed<'t>(types: impl IntoIterator<Item = &'t JavaType>) -> String {
    types.into_iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
