//! Classes, members and types, as a class file declares them.

use crate::Access;
use std::sync::Arc;

pub use spec::{JavaType as Type, Primitive};

/// A class's binary name, with dots between packages: `java.util.Map$Entry`. Also a member's name.
pub type Name = Arc<str>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeParam {
    pub name: Name,
    /// Never empty; the first one is the erasure.
    pub bounds: Vec<Type>,
}

#[derive(Debug)]
pub struct Class {
    pub name: Name,
    /// As Java source spells it: `java.util.Map.Entry`. The binary name for a local or anonymous class.
    pub source_name: Name,
    pub access: Access,
    /// The class that this one is a member of.
    pub outer: Option<Name>,
    pub is_sealed: bool,
    pub type_params: Vec<TypeParam>,
    pub superclass: Option<Type>,
    pub interfaces: Vec<Type>,
    /// In class file order, with constructors, private and synthetic methods.
    pub methods: Vec<Arc<Method>>,
    pub fields: Vec<Arc<Field>>,
    pub source_file: Option<Name>,
    /// The Java that it was compiled for, such as 8.
    pub release: Option<u16>,
    /// Those that reflection shows, on it and on its members.
    pub(crate) annotations: Vec<Annotated>,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub owner: Name,
    /// `<init>` for a constructor.
    pub name: Name,
    pub descriptor: Name,
    pub access: Access,
    pub type_params: Vec<TypeParam>,
    /// Generic, one for each parameter of the descriptor: an inner class's constructor starts with its outer instance.
    pub params: Vec<Type>,
    pub erased_params: Vec<Type>,
    /// `None` for `void` and for constructors.
    pub returns: Option<Type>,
    pub erased_returns: Option<Type>,
    /// From debug data or `MethodParameters`.
    pub param_names: Option<Vec<Name>>,
    pub is_deprecated: bool,
    /// The exceptions that it declares, if it was read from a class file.
    pub throws: Vec<Name>,
}

#[derive(Debug)]
pub struct Field {
    pub owner: Name,
    pub name: Name,
    pub access: Access,
    pub ty: Type,
    pub erased: Type,
    pub constant: Option<Constant>,
}

/// A method as the bytecode names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodRef {
    pub owner: Name,
    pub name: Name,
    pub descriptor: Name,
}

/// An annotation, or the default of an annotation's element.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Annotated {
    /// A field's name, a method's name and descriptor, or nothing for the class.
    pub member: String,
    pub param: Option<usize>,
    /// The qualified name of its type, or nothing for a default.
    pub class: String,
    /// Such as `@Size(max = 20)` or `default 20`.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    pub method: MethodRef,
    /// Counted as for a `Mark`. There are several where the compiler has copied a `finally` block.
    pub instructions: Vec<usize>,
    pub operator: Operator,
    pub line: Option<u32>,
    /// Such as `replaced + with -`. It tells the mutant from the others of its method and line.
    pub description: String,
    /// What a substitution puts in a value's place, as `Substitutions.java` reads it.
    pub operand: String,
}

/// In the order of `MutatedClass.java`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    ConditionalsBoundary,
    NegateConditionals,
    Increments,
    InvertNegatives,
    Math,
    VoidMethodCalls,
    EmptyReturns,
    FalseReturns,
    TrueReturns,
    NullReturns,
    PrimitiveReturns,
    WrongConstant,
    WrongArgument,
    WrongField,
    RemovedAssignment,
    RemovedStatement,
    RemovedConversion,
}

/// A literal in the bytecode. Booleans, bytes, chars and shorts are `Int`, as the JVM has them.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// UTF-16 units, since a Java string may hold lone surrogates.
    String(Arc<[u16]>),
    Class(Type),
}

const STEREOTYPES: [&str; 13] = [
    "ApplicationScoped",
    "Component",
    "Configuration",
    "Controller",
    "Dependent",
    "Named",
    "Path",
    "Repository",
    "RequestScoped",
    "RestController",
    "Service",
    "Singleton",
    "Stateless",
];

impl Class {
    /// Whether a framework makes its objects.
    pub fn is_managed(&self) -> bool {
        self.annotation("", &STEREOTYPES).is_some()
    }

    /// Those of one of its methods, or its own, much as the source has them.
    pub fn annotations_of(&self, method: Option<&Method>) -> Vec<&str> {
        let member = method.map(|it| format!("{}{}", it.name, it.descriptor)).unwrap_or_default();
        let own =
            self.annotations.iter().filter(|it| it.member == member && it.param.is_none() && !it.class.is_empty());
        own.map(|it| &*it.text).collect()
    }

    /// Those on the parameters of a method, each with its parameter's index.
    pub fn param_annotations(&self, method: &Method) -> Vec<(usize, &str)> {
        let member = format!("{}{}", method.name, method.descriptor);
        self.annotations.iter().filter(|it| it.member == member).filter_map(|it| Some((it.param?, &*it.text))).collect()
    }

    /// The first with one of these simple names. `member` is a field's name, a method's name and descriptor, or
    /// nothing for the class.
    pub fn annotation(&self, member: &str, names: &[&str]) -> Option<&str> {
        self.annotation_at(member, None, names)
    }

    /// As [`Self::annotation`], on a parameter if one is given.
    pub fn annotation_at(&self, member: &str, param: Option<usize>, names: &[&str]) -> Option<&str> {
        let is_named = |it: &&Annotated| it.class.rsplit(['.', '$']).next().is_some_and(|name| names.contains(&name));
        self.annotations.iter().filter(|it| it.member == member && it.param == param).find(is_named).map(|it| &*it.text)
    }

    /// Whether an element of this annotation may be left out.
    pub fn has_default(&self, element: &Method) -> bool {
        let member = format!("{}{}", element.name, element.descriptor);
        self.annotations.iter().any(|it| it.member == member && it.class.is_empty())
    }

    /// The method that this class itself declares with that name and descriptor.
    pub fn method(&self, name: &str, descriptor: &str) -> Option<&Arc<Method>> {
        self.methods.iter().find(|method| &*method.name == name && &*method.descriptor == descriptor)
    }

    /// The superclass, then the interfaces.
    pub fn parents(&self) -> impl Iterator<Item = &Type> {
        self.superclass.iter().chain(&self.interfaces)
    }
}

impl From<&Method> for MethodRef {
    fn from(method: &Method) -> MethodRef {
        MethodRef { owner: method.owner.clone(), name: method.name.clone(), descriptor: method.descriptor.clone() }
    }
}

impl Method {
    pub fn is_static_initialiser(&self) -> bool {
        &*self.name == "<clinit>"
    }

    /// Whether a call of it is dispatched on the receiver's class.
    pub fn is_virtual(&self) -> bool {
        !self.access.is_static() && !self.access.is_private() && !self.name.starts_with('<')
    }

    /// Whether Kotlin calls it to fill in default arguments. It ends in a mask of those, and a marker that is null.
    pub fn fills_defaults(&self) -> bool {
        let is_marked = self.descriptor.ends_with("ILkotlin/jvm/internal/DefaultConstructorMarker;)V");
        self.access.is_synthetic() && (self.name.ends_with("$default") || (self.is_constructor() && is_marked))
    }

    /// Whether it is the body of a lambda, as javac or Kotlin names one.
    pub fn is_lambda(&self) -> bool {
        let is_kotlins = self.access.is_private() && self.name.contains("$lambda");
        is_kotlins || (self.access.is_synthetic() && self.name.starts_with("lambda$"))
    }

    pub fn is_constructor(&self) -> bool {
        &*self.name == "<init>"
    }

    /// Whether a call written for one would name the other: the same name and erased parameters.
    pub fn has_signature_of(&self, other: &Method) -> bool {
        self.name == other.name && self.erased_params == other.erased_params
    }
}
