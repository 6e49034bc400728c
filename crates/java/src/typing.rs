//! Tells the checker of formulas what the classes of a version declare.

use std::sync::Arc;

use spec::{Classes, Moment, Site};

use crate::{Class, ClassPath, Method, Name, Type, TypeParam};

/// A formula may name the classes of these packages as if it had imported them.
const IMPORTED: [&str; 8] = [
    "java.lang",
    "java.util",
    "java.math",
    "java.io",
    "java.time",
    "java.util.function",
    "java.util.regex",
    "java.nio.charset",
];

/// What the type variables of a declaration stand for.
struct Variables<'v> {
    of_class: &'v [TypeParam],
    /// Empty for a raw type.
    class_args: &'v [Type],
    of_method: &'v [TypeParam],
    /// The checker is to infer the method's variables at each call, rather than take their bounds.
    keeps_open: bool,
}

impl ClassPath {
    /// What the formulas about a call of `method` through `class` speak of.
    pub fn call_site(&self, class: &str, method: &Method, param_names: &[Name], moment: Moment) -> Site {
        let this = self.own_type(class);
        let (params, result) = self.signature(&this, method, false);
        Site {
            class: this,
            moment,
            is_static: method.access.is_static(),
            is_constructor: method.is_constructor(),
            params: param_names.iter().cloned().zip(params).collect(),
            result,
        }
    }

    /// What the invariants of a class speak of.
    pub fn object_site(&self, class: &str) -> Site {
        let (class, moment) = (self.own_type(class), Moment::AtRest);
        Site { class, moment, is_static: false, is_constructor: false, params: Vec::new(), result: None }
    }

    /// The type of `this`: each variable stands as its bound.
    fn own_type(&self, class: &str) -> Type {
        let params = self.class(class).map(|class| class.type_params.clone()).unwrap_or_default();
        let variables = Variables { of_class: &params, ..Variables::NONE };
        Type::Class { name: class.into(), args: params.iter().map(|param| variables.bound(param)).collect() }
    }

    fn signature(&self, receiver: &Type, method: &Method, keeps_open: bool) -> (Vec<Type>, Option<Type>) {
        self.within(receiver, &method.owner, |of_class| {
            let variables = Variables { of_method: &method.type_params, keeps_open, ..of_class };
            let params = method.params.iter().zip(&method.erased_params);
            let returns = method.returns.as_ref().zip(method.erased_returns.as_ref());
            let filled = |(generic, erased)| variables.filled_or(generic, erased);
            (params.map(filled).collect(), returns.map(filled))
        })
    }

    /// Lends `read` the variables of `owner`, as `receiver` inherits from it.
    fn within<R>(&self, receiver: &Type, owner: &str, read: impl FnOnce(Variables) -> R) -> R {
        let class = self.class(owner);
        let class_args = match Classes::as_supertype(self, receiver, owner) {
            Some(Type::Class { args, .. }) => args,
            _ => Arc::default(),
        };
        let of_class = class.as_ref().map_or(&[][..], |class| &class.type_params);
        read(Variables { of_class, class_args: &class_args, ..Variables::NONE })
    }

    /// The nearest class that any Java can name and that has the method.
    fn public_way(&self, class: &str, method: &Method) -> Option<Name> {
        let has_it = |name: &&Name| {
            self.is_accessible(name) && self.public_methods(name).iter().any(|it| it.has_signature_of(method))
        };
        self.supertypes(class).iter().find(has_it).cloned()
    }

    /// The binary name for a name in which nested classes follow dots.
    pub fn binary_name(&self, source_name: &str) -> Option<Name> {
        let mut name = source_name.to_owned();
        while self.class(&name).is_none() {
            let dot = name.rfind('.')?;
            name.replace_range(dot..=dot, "$");
        }
        Some(name.into())
    }

    fn declaring_classes(&self, ty: &Type) -> Arc<[Arc<Class>]> {
        searched_class(ty).map(|name| self.lookup_order(name)).unwrap_or_default()
    }
}

impl Classes for ClassPath {
    fn class(&self, name: &str) -> Option<spec::Class> {
        ClassPath::class(self, name).map(|class| spec::Class {
            source_name: class.source_name.clone(),
            is_public: self.is_accessible(name),
            is_interface: class.access.is_interface(),
            is_final: class.access.is_final(),
        })
    }

    fn resolve(&self, written: &str, home: &str) -> Option<Arc<str>> {
        let outers = home.match_indices('$').rev().map(|(at, _)| &home[..at]);
        let enclosing: Vec<_> = [home].into_iter().chain(outers).flat_map(|it| self.supertypes(it).to_vec()).collect();
        let package = home.rsplit_once('.').map(|(package, _)| package);
        let nested = enclosing.iter().map(|outer| format!("{outer}${}", written.replace('.', "$")));
        let in_package = package.map(|package| format!("{package}.{written}"));
        let imported = IMPORTED.iter().map(|package| format!("{package}.{written}"));
        let mut ways = nested.chain(in_package).chain([written.to_owned()]).chain(imported);
        ways.find_map(|name| self.binary_name(&name)).or_else(|| {
            let suffix = format!(".{written}");
            let mut named = self.own_classes().iter().filter(|class| class.source_name.ends_with(&suffix));
            named.next().filter(|_| named.next().is_none()).map(|class| class.name.clone())
        })
    }

    fn class_names(&self) -> Vec<String> {
        let own = self.own_classes().iter().map(|class| class.source_name.to_string());
        let is_imported = |name: &String| name.rsplit_once('.').is_some_and(|(package, _)| IMPORTED.contains(&package));
        let names = own.chain(self.jdk.class_names().filter(is_imported));
        names.filter(|name| !name.contains('$')).filter_map(|name| Some(name.rsplit('.').next()?.to_owned())).collect()
    }

    fn as_supertype(&self, ty: &Type, class: &str) -> Option<Type> {
        Some(Variables::NONE.filled_or(&ClassPath::as_supertype(self, ty, class)?, &Type::class(class)))
    }

    fn fields(&self, ty: &Type) -> Vec<spec::Field> {
        let of_class = |class: &Arc<Class>| {
            self.within(ty, &class.name, |variables| {
                let written = class.fields.iter().filter(|field| !field.access.is_synthetic());
                Vec::from_iter(written.map(|field| spec::Field {
                    owner: field.owner.clone(),
                    name: field.name.clone(),
                    ty: variables.filled_or(&field.ty, &field.erased),
                    erased: variables.filled_or(&field.erased, &field.erased),
                    is_static: field.access.is_static(),
                    is_public: field.access.is_public(),
                }))
            })
        };
        self.declaring_classes(ty).iter().flat_map(of_class).collect()
    }

    fn methods(&self, ty: &Type, is_wanted: &dyn Fn(&str) -> bool) -> Vec<spec::Method> {
        let Some(class) = searched_class(ty) else { return Vec::new() };
        let (public, declaring) = (self.public_methods(class), self.declaring_classes(ty));
        let all = declaring.iter().flat_map(|class| &class.methods);
        let hidden = all.filter(|method| !method.access.is_public() && !method.access.is_synthetic());
        let described = |method: &Arc<Method>| {
            let (params, returns) = self.signature(ty, method, true);
            spec::Method {
                through: method.access.is_public().then(|| self.public_way(class, method)).flatten(),
                name: method.name.clone(),
                variables: self.within(ty, &method.owner, |of_class| {
                    let variables = Variables { of_method: &method.type_params, ..of_class };
                    method.type_params.iter().map(|it| (it.name.clone(), variables.bound(it))).collect()
                }),
                params,
                returns,
                erased_returns: method.erased_returns.as_ref().and_then(|erased| Variables::NONE.filled(erased)),
                is_static: method.access.is_static(),
                is_varargs: method.access.is_varargs(),
            }
        };
        let named = public.iter().chain(hidden).filter(|it| !it.name.starts_with('<') && is_wanted(&it.name));
        named.map(described).collect()
    }
}

impl Variables<'_> {
    const NONE: Variables<'static> = Variables { of_class: &[], class_args: &[], of_method: &[], keeps_open: false };

    /// The erasure stands in for a variable of an outer class.
    fn filled_or(&self, generic: &Type, erased: &Type) -> Type {
        self.filled(generic).or_else(|| self.filled(erased)).unwrap_or_else(Type::object)
    }

    fn filled(&self, ty: &Type) -> Option<Type> {
        Some(match ty {
            Type::Prim(_) => ty.clone(),
            Type::Class { name, args } => {
                let args = args.iter().map(|arg| self.filled(arg).unwrap_or_else(Type::object)).collect();
                Type::Class { name: name.clone(), args }
            }
            Type::Array(element) => Type::Array(self.filled(element)?.into()),
            Type::Extends(bound) => self.filled(bound)?,
            Type::Super(_) => Type::object(),
            Type::Var(name) => self.variable(name)?,
        })
    }

    fn variable(&self, name: &Name) -> Option<Type> {
        if let Some(param) = self.of_method.iter().find(|param| param.name == *name) {
            return Some(if self.keeps_open { Type::Var(name.clone()) } else { self.bound(param) });
        }
        let at = self.of_class.iter().position(|param| param.name == *name)?;
        let given = self.class_args.get(at).filter(|arg| !arg.is_class("java.lang.Object"));
        Some(given.cloned().unwrap_or_else(|| self.bound(&self.of_class[at])))
    }

    /// Raw, since a bound may mention its own variable.
    fn bound(&self, param: &TypeParam) -> Type {
        let declared = || self.of_method.iter().chain(self.of_class);
        let bounds = std::iter::successors(Some(&param.bounds[0]), |bound| {
            declared().find(|other| **bound == Type::Var(other.name.clone())).map(|other| &other.bounds[0])
        });
        let class = bounds.take(declared().count() + 1).find_map(Type::class_name);
        class.map_or_else(Type::object, |name| Type::class(name.clone()))
    }
}

/// The class that has a type's members. An array has those of `Object`.
fn searched_class(ty: &Type) -> Option<&str> {
    if matches!(ty, Type::Array(_)) {
        Some("java.lang.Object")
    } else {
        ty.class_name().filter(|_| !ty.is_null()).map(|name| &**name)
    }
}
