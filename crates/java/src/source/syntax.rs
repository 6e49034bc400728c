//! The declarations of one source file, with type names as they are written.

use std::ops::Range;

use crate::{Access, Name, Type, TypeParam};

#[derive(Debug, Default)]
pub(super) struct Unit {
    /// With a dot at its end, unless it is the default package.
    pub package: String,
    /// Those of `package-info.java`.
    pub annotations: Vec<Name>,
    pub imports: Vec<Import>,
    /// Top-level and member classes.
    pub classes: Vec<ClassSyntax>,
}

#[derive(Debug)]
pub(super) enum Import {
    /// A class, or a static member.
    Single(String),
    /// All that a package or a class has.
    OnDemand(String),
    Module,
}

#[derive(Debug)]
pub(super) struct ClassSyntax {
    /// `Outer$Inner`, without the package.
    pub name: String,
    pub outer: Option<String>,
    /// `Outer.Inner`.
    pub source_name: String,
    pub access: Access,
    pub is_sealed: bool,
    pub annotations: Vec<Name>,
    pub type_params: Vec<TypeParam>,
    pub superclass: Option<Type>,
    pub interfaces: Vec<Type>,
    pub fields: Vec<FieldSyntax>,
    /// With those that the compiler adds to records and enums.
    pub methods: Vec<MethodSyntax>,
}

#[derive(Debug)]
pub(super) struct FieldSyntax {
    pub name: Name,
    pub access: Access,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub(super) struct MethodSyntax {
    pub name: Name,
    pub access: Access,
    /// By their simple names, with those on the type of the result.
    pub annotations: Vec<Name>,
    pub type_params: Vec<TypeParam>,
    pub params: Vec<ParamSyntax>,
    pub returns: Option<Type>,
    /// Where its name stands.
    pub offset: usize,
    pub comment: Option<Range<usize>>,
    /// For a record's canonical constructor, the record's comment, whose `@param` tags are its own.
    pub record_comment: Option<Range<usize>>,
    pub body: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
pub(super) struct ParamSyntax {
    pub name: Name,
    pub ty: Type,
    pub annotations: Vec<Name>,
    pub is_varargs: bool,
}

impl MethodSyntax {
    /// One that takes nothing and has no text of its own.
    pub fn implied(name: &str, access: u16, returns: Option<Type>, offset: usize) -> MethodSyntax {
        MethodSyntax {
            name: name.into(),
            access: Access(access),
            annotations: Vec::new(),
            type_params: Vec::new(),
            params: Vec::new(),
            returns,
            offset,
            comment: None,
            record_comment: None,
            body: None,
        }
    }

    pub fn is_constructor(&self) -> bool {
        &*self.name == "<init>"
    }
}
