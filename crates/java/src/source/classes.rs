//! Turns a class's declarations into the model that its class file would give.

use std::sync::Arc;

use super::resolve::Resolver;
use super::syntax::{ClassSyntax, MethodSyntax};
use crate::hierarchy::erasure;
use crate::{Class, ClassPath, Field, Method, Name, Primitive, Type, TypeParam};

pub(super) fn class(resolver: &Resolver, others: &ClassPath, name: &Name) -> Option<Class> {
    let (unit, syntax) = resolver.syntax(name)?;
    let mut scope = Scope { resolver, others, class: name, variables: Vec::new() };
    for (_, enclosing) in resolver.enclosing(name).collect::<Vec<_>>().into_iter().rev() {
        scope = scope.with(&enclosing.type_params);
    }
    let parent = |written: &Type| match (written, scope.resolved(written)) {
        (Type::Class { name: written, .. }, Type::Class { args, .. }) => {
            Type::Class { name: resolver.parent(others, name, written), args }
        }
        (_, resolved) => resolved,
    };
    let outer: Option<Name> = syntax.outer.as_ref().map(|outer| format!("{}{outer}", unit.package).into());
    let outer_instance = outer.clone().filter(|_| !syntax.access.is_static()).map(Type::class);
    Some(Class {
        release: None,
        annotations: [].into(),
        name: name.clone(),
        source_name: format!("{}{}", unit.package, syntax.source_name).into(),
        access: syntax.access,
        outer,
        is_sealed: syntax.is_sealed,
        type_params: scope.variables[..syntax.type_params.len()].to_vec(),
        superclass: Some(syntax.superclass.as_ref().map_or_else(Type::object, parent)),
        interfaces: syntax.interfaces.iter().map(parent).collect(),
        methods: syntax.methods.iter().map(|it| Arc::new(scope.method(it, outer_instance.as_ref()))).collect(),
        fields: scope.fields(syntax),
        source_file: None,
    })
}

struct Scope<'s> {
    resolver: &'s Resolver,
    others: &'s ClassPath,
    class: &'s Name,
    /// The innermost first.
    variables: Vec<TypeParam>,
}

impl Scope<'_> {
    fn with(&self, declared: &[TypeParam]) -> Self {
        // A bound may name any variable of the list, its own included.
        let mut scope = Scope { variables: [declared, &self.variables].concat(), ..*self };
        for (place, param) in declared.iter().enumerate() {
            scope.variables[place].bounds = param.bounds.iter().map(|bound| scope.resolved(bound)).collect();
        }
        scope
    }

    fn resolved(&self, written: &Type) -> Type {
        match written {
            Type::Class { name, .. } if self.variables.iter().any(|it| it.name == *name) => Type::Var(name.clone()),
            Type::Class { name, args } => Type::Class {
                name: self.resolver.guess(self.others, self.class, name),
                args: args.iter().map(|arg| self.resolved(arg)).collect(),
            },
            Type::Array(element) => Type::Array(Arc::new(self.resolved(element))),
            Type::Extends(bound) => Type::Extends(Arc::new(self.resolved(bound))),
            Type::Super(bound) => Type::Super(Arc::new(self.resolved(bound))),
            Type::Prim(_) | Type::Var(_) => written.clone(),
        }
    }

    fn erased(&self, ty: &Type) -> Type {
        erasure(ty, &self.variables, &|_| None).unwrap_or_else(Type::object)
    }

    fn fields(&self, class: &ClassSyntax) -> Vec<Arc<Field>> {
        let mut fields = Vec::new();
        for field in &class.fields {
            let ty = self.resolved(&field.ty);
            let (owner, name, erased) = (self.class.clone(), field.name.clone(), self.erased(&ty));
            fields.push(Arc::new(Field { owner, name, access: field.access, ty, erased, constant: None }));
        }
        fields
    }

    fn method(&self, syntax: &MethodSyntax, outer_instance: Option<&Type>) -> Method {
        let scope = self.with(&syntax.type_params);
        let outer = outer_instance.filter(|_| syntax.is_constructor()).map(|ty| (Name::from("outer"), ty.clone()));
        let declared = syntax.params.iter().map(|param| (param.name.clone(), scope.resolved(&param.ty)));
        let (names, params): (Vec<Name>, Vec<Type>) = outer.into_iter().chain(declared).unzip();
        let returns = syntax.returns.as_ref().map(|ty| scope.resolved(ty));
        let erased_params: Vec<Type> = params.iter().map(|ty| scope.erased(ty)).collect();
        let erased_returns = returns.as_ref().map(|ty| scope.erased(ty));
        let taken: String = erased_params.iter().map(descriptor).collect();
        Method {
            owner: self.class.clone(),
            name: syntax.name.clone(),
            descriptor: format!("({taken}){}", erased_returns.as_ref().map_or("V".to_owned(), descriptor)).into(),
            access: syntax.access,
            type_params: scope.variables[..syntax.type_params.len()].to_vec(),
            params,
            erased_params,
            returns,
            erased_returns,
            param_names: Some(names),
            throws: Vec::new(),
            is_deprecated: syntax.annotations.iter().any(|name| &**name == "Deprecated"),
        }
    }
}

fn descriptor(erased: &Type) -> String {
    match erased {
        Type::Prim(Primitive::Boolean) => "Z".to_owned(),
        Type::Prim(Primitive::Long) => "J".to_owned(),
        Type::Prim(prim) => prim.keyword()[..1].to_uppercase(),
        Type::Array(element) => format!("[{}", descriptor(element)),
        _ => format!("L{};", erased.class_name().map_or("", |name| name).replace('.', "/")),
    }
}
