//! Subtyping and inheritance: what a class is, and which methods it has.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::code::Op;
use crate::{Class, ClassPath, Field, Method, Name, Type, TypeParam};

const OBJECT: &str = "java.lang.Object";

/// Ends a walk along bridges or type bounds, which only malformed classes make circular.
const MAX_HOPS: usize = 16;

impl ClassPath {
    /// The class itself, then its supertypes, nearest first, with `Object` last.
    pub fn supertypes(&self, name: &str) -> Arc<[Name]> {
        self.supertypes.get_or_make(name, || {
            let mut all: Vec<Name> = vec![name.into()];
            let mut next = 0;
            while let Some(current) = all.get(next) {
                let class = self.class(current);
                for parent in class.iter().flat_map(|class| class.parents()).filter_map(Type::class_name) {
                    if &**parent != OBJECT && !all.contains(parent) {
                        all.push(parent.clone());
                    }
                }
                next += 1;
            }
            all.extend((name != OBJECT).then(|| OBJECT.into()));
            all.into()
        })
    }

    /// True for the class itself, and for interfaces too.
    pub fn is_subclass(&self, sub: &str, sup: &str) -> bool {
        sub == sup || sup == OBJECT || self.supertypes(sub).iter().any(|name| &**name == sup)
    }

    /// `ArrayList<String>` as `Iterable` is `Iterable<String>`. The supertypes of a raw type are raw.
    pub fn as_supertype(&self, ty: &Type, sup: &str) -> Option<Type> {
        let mut current = match ty {
            Type::Prim(_) => return None,
            _ if sup == OBJECT => return Some(Type::object()),
            Type::Class { .. } => ty.clone(),
            Type::Extends(bound) => return self.as_supertype(bound, sup),
            Type::Array(_) => {
                return matches!(sup, "java.lang.Cloneable" | "java.io.Serializable").then(|| Type::class(sup));
            }
            Type::Var(_) | Type::Super(_) => return None,
        };
        for _ in self.supertypes(ty.class_name()?).iter() {
            let Type::Class { name, args } = &current else { break };
            if &**name == sup {
                return Some(current);
            }
            let class = self.class(name)?;
            let parent = class.parents().find(|it| it.class_name().is_some_and(|it| self.is_subclass(it, sup)))?;
            if args.len() != class.type_params.len() {
                return Some(Type::class(sup));
            }
            current = bind(parent, &class.type_params, args);
        }
        None
    }

    /// What Java source can call through the class: its own members first, then the inherited ones.
    pub fn public_methods(&self, class: &str) -> Arc<[Arc<Method>]> {
        self.public_methods
            .get_or_make(class, || self.class(class).map_or_else(Arc::default, |class| self.callable(&class).into()))
    }

    fn callable(&self, class: &Class) -> Vec<Arc<Method>> {
        let args = class.type_params.iter().map(|param| Type::Var(param.name.clone())).collect();
        let this = Type::Class { name: class.name.clone(), args };
        let mut signatures = FxHashSet::default();
        let mut bridged = FxHashSet::default();
        let mut callable = Vec::new();
        for owner in self.lookup_order(&class.name).iter() {
            let is_inherited = owner.name != class.name;
            let args = match self.as_supertype(&this, &owner.name) {
                Some(Type::Class { args, .. }) => args,
                _ => Arc::default(),
            };
            for method in owner.methods.iter().filter(|method| method.access.is_public()) {
                let erased = (method.name.clone(), method.erased_params.clone());
                if method.access.is_synthetic() || method.access.is_bridge() {
                    bridged.insert(erased);
                    continue;
                }
                let is_left_out = if method.is_constructor() {
                    is_inherited || class.access.is_abstract()
                } else if method.access.is_static() {
                    method.is_static_initialiser() || is_inherited && owner.access.is_interface()
                } else {
                    // A bridge over a concrete method may only make it visible; over these, it overrides.
                    is_inherited && owner.access.is_interface() && bridged.contains(&erased)
                };
                let as_inherited = (method.name.clone(), inherited_params(class, owner, &args, method));
                if !is_left_out && !signatures.contains(&erased) && !signatures.contains(&as_inherited) {
                    signatures.extend([erased, as_inherited]);
                    callable.push(method.clone());
                }
            }
        }
        callable
    }

    /// What a virtual call of `method` runs on an object of that class, past any bridges; `None` if it is abstract.
    pub fn implementation(&self, class: &str, method: &Method) -> Option<Arc<Method>> {
        if !method.is_virtual() {
            return self.class(&method.owner)?.method(&method.name, &method.descriptor).cloned();
        }
        let mut found = self.select(class, &method.name, &method.descriptor)?;
        for _ in 0..MAX_HOPS {
            if !found.access.is_bridge() {
                break;
            }
            found = self.bridge_target(class, &found)?;
        }
        (!found.access.is_abstract()).then_some(found)
    }

    fn bridge_target(&self, class: &str, bridge: &Method) -> Option<Arc<Method>> {
        let file = self.file(&bridge.owner)?;
        let call = file
            .code(&bridge.name, &bridge.descriptor)
            .and_then(|code| code.ops.iter().filter_map(Op::callee).find(|callee| callee.name == bridge.name));
        // The JDK comes without code, so there the target is told by its parameters.
        let narrower = || {
            let candidates = || file.class.methods.iter().filter(|it| it.name == bridge.name && !it.access.is_bridge());
            let covariant = candidates().find(|it| it.has_signature_of(bridge));
            covariant.or_else(|| candidates().find(|it| self.narrows(&it.erased_params, &bridge.erased_params)))
        };
        match call.map(|call| &call.descriptor).or_else(|| narrower().map(|target| &target.descriptor)) {
            Some(descriptor) if *descriptor != bridge.descriptor => self.select(class, &bridge.name, descriptor),
            _ => self.select(file.class.superclass.as_ref()?.class_name()?, &bridge.name, &bridge.descriptor),
        }
    }

    fn narrows(&self, narrow: &[Type], wide: &[Type]) -> bool {
        let fits = |(narrow, wide): (&Type, &Type)| {
            narrow == wide || wide.class_name().is_some_and(|wide| self.as_supertype(narrow, wide).is_some())
        };
        narrow.len() == wide.len() && narrow.iter().zip(wide).all(fits)
    }

    /// The one abstract method of an interface, if a lambda can implement it.
    pub fn functional_method(&self, interface: &str) -> Option<Arc<Method>> {
        let class = self.class(interface).filter(|class| class.access.is_interface() && !class.is_sealed)?;
        let methods = self.public_methods(&class.name);
        let mut open = methods.iter().filter(|it| it.access.is_abstract() && !is_of_object(&it.name, &it.descriptor));
        let only = open.next().filter(|method| method.type_params.is_empty())?;
        open.next().is_none().then(|| only.clone())
    }

    /// The declaration that the JVM links a call to.
    pub(crate) fn resolve(&self, class: &str, name: &str, descriptor: &str) -> Option<Arc<Method>> {
        self.lookup_order(class).iter().find_map(|it| it.method(name, descriptor).cloned())
    }

    /// The method, perhaps a bridge or abstract, that the JVM picks for a receiver of that class.
    pub(crate) fn select(&self, class: &str, name: &str, descriptor: &str) -> Option<Arc<Method>> {
        select(&self.lookup_order(class), name, descriptor).cloned()
    }

    pub(crate) fn resolve_field(&self, class: &str, name: &str) -> Option<Arc<Field>> {
        let declared = |owner: &Name| self.class(owner)?.fields.iter().find(|field| &*field.name == name).cloned();
        self.supertypes(class).iter().find_map(declared)
    }

    /// The class and its supertypes, each before those that it overrides.
    pub(crate) fn lookup_order(&self, name: &str) -> Arc<[Arc<Class>]> {
        self.lookup_orders.get_or_make(name, || {
            let mut order: Vec<Arc<Class>> = self.supertypes(name).iter().filter_map(|name| self.class(name)).collect();
            let is_interface = order.first().is_some_and(|class| class.access.is_interface());
            // A subtype has more supertypes than each of its supertypes has.
            order.sort_by_cached_key(|it| {
                (it.access.is_interface() != is_interface, Reverse(self.supertypes(&it.name).len()))
            });
            order.into()
        })
    }
}

pub(crate) fn select<'a>(lookup_order: &'a [Arc<Class>], name: &str, descriptor: &str) -> Option<&'a Arc<Method>> {
    lookup_order.iter().find_map(|class| class.method(name, descriptor).filter(|method| method.is_virtual()))
}

/// Whether it is one of the methods of `Object` that an interface may declare again.
pub(crate) fn is_of_object(name: &str, descriptor: &str) -> bool {
    matches!(
        (name, descriptor),
        ("equals", "(Ljava/lang/Object;)Z") | ("hashCode", "()I") | ("toString", "()Ljava/lang/String;")
    )
}

fn bind(ty: &Type, params: &[TypeParam], args: &[Type]) -> Type {
    ty.substitute(&|name| args.get(params.iter().position(|param| param.name == *name)?).cloned())
}

/// The erased parameters of a method of `owner<args>`, as `heir` inherits it.
fn inherited_params(heir: &Class, owner: &Class, args: &[Type], method: &Method) -> Vec<Type> {
    let erase = |(generic, erased): (&Type, &Type)| {
        erasure(generic, &method.type_params, &|name| {
            let arg = args.get(owner.type_params.iter().position(|param| param.name == *name)?)?;
            erasure(arg, &heir.type_params, &|_| None)
        })
        .unwrap_or_else(|| erased.clone())
    };
    method.params.iter().zip(&method.erased_params).map(erase).collect()
}

/// `outer` erases the variables that `scope` does not declare.
pub(crate) fn erasure<'a>(
    mut ty: &'a Type,
    scope: &'a [TypeParam],
    outer: &dyn Fn(&Name) -> Option<Type>,
) -> Option<Type> {
    let mut dimensions = 0;
    for _ in 0..MAX_HOPS {
        let element = match ty {
            Type::Array(element) => {
                dimensions += 1;
                ty = element;
                continue;
            }
            Type::Var(name) => match scope.iter().find(|param| param.name == *name) {
                Some(param) => {
                    ty = &param.bounds[0];
                    continue;
                }
                None => outer(name)?,
            },
            Type::Class { name, .. } => Type::class(name.clone()),
            Type::Prim(_) => ty.clone(),
            Type::Extends(_) | Type::Super(_) => return None,
        };
        return Some((0..dimensions).fold(element, |element, _| Type::Array(Arc::new(element))));
    }
    None
}
