//! What both versions offer. A witness must compile against both, so inputs use nothing else.

use java::{Changes, ClassPath, Field, Method, Name, Side, Type};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, OnceLock};

/// Two versions and what changed between them, or one version under both names.
pub struct Api {
    pub old: Arc<ClassPath>,
    pub new: Arc<ClassPath>,
    pub changes: Changes,
    /// The user's own ways to build objects.
    pub(crate) factories: Vec<Callable>,
    callables: Mutex<FxHashMap<Name, Arc<[Callable]>>>,
    sources: OnceLock<FxHashMap<Name, Vec<Source>>>,
    affected: Mutex<FxHashMap<Name, bool>>,
    dependency_subclasses: Mutex<FxHashMap<Name, Arc<[Name]>>>,
}

/// A member, and the class through which it is used.
#[derive(Clone, Debug)]
pub(crate) struct Callable {
    pub class: Name,
    pub callee: Callee,
}

#[derive(Clone, Debug)]
pub(crate) enum Callee {
    Method(Arc<Method>),
    Field(Arc<Field>),
}

/// A callable of the project that gives an object of some class.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub callable: Callable,
    /// The class that it instantiates, where its declared type is only a supertype of what is wanted.
    pub downcast: Option<Name>,
}

impl Callable {
    pub fn name(&self) -> &Name {
        match &self.callee {
            Callee::Method(method) => &method.name,
            Callee::Field(field) => &field.name,
        }
    }

    pub fn method(&self) -> Option<&Arc<Method>> {
        match &self.callee {
            Callee::Method(method) => Some(method),
            Callee::Field(_) => None,
        }
    }

    pub fn owner(&self) -> &Name {
        match &self.callee {
            Callee::Method(method) => &method.owner,
            Callee::Field(field) => &field.owner,
        }
    }

    pub fn is_constructor(&self) -> bool {
        self.method().is_some_and(|method| method.is_constructor())
    }

    pub fn has_receiver(&self) -> bool {
        match &self.callee {
            Callee::Method(method) => !method.access.is_static() && !method.is_constructor(),
            Callee::Field(field) => !field.access.is_static(),
        }
    }

    pub fn erased_params(&self) -> &[Type] {
        self.method().map_or(&[], |method| &method.erased_params)
    }

    pub fn erased_result(&self) -> Option<Type> {
        match &self.callee {
            Callee::Method(method) if method.is_constructor() => Some(Type::class(self.class.clone())),
            Callee::Method(method) => method.erased_returns.clone(),
            Callee::Field(field) => Some(field.erased.clone()),
        }
    }

    /// Whether Java written for one would use the other.
    pub fn matches(&self, other: &Callable) -> bool {
        self.name() == other.name()
            && self.erased_params() == other.erased_params()
            && self.method().is_some() == other.method().is_some()
            && self.has_receiver() == other.has_receiver()
    }
}

/// The public constructors, methods and fields of a class in one version, inherited ones included.
pub(crate) fn callables_in(version: &ClassPath, class: &Name) -> Vec<Callable> {
    if !version.is_accessible(class) {
        return Vec::new();
    }
    let methods = version.public_methods(class);
    let mut callees: Vec<_> = methods.iter().cloned().map(Callee::Method).collect();
    for owner in version.supertypes(class).iter().filter_map(|name| version.class(name)) {
        let is_offered = |field: &&Arc<Field>| {
            field.access.is_public()
                && !field.access.is_synthetic()
                && (owner.name == *class || !field.access.is_static())
        };
        callees.extend(owner.fields.iter().filter(is_offered).cloned().map(Callee::Field));
    }
    callees.into_iter().map(|callee| Callable { class: class.clone(), callee }).collect()
}

impl Api {
    pub fn new(old: impl Into<Arc<ClassPath>>, new: impl Into<Arc<ClassPath>>) -> Api {
        let (old, new) = (old.into(), new.into());
        let changes = Changes::between(&old, &new);
        Api {
            old,
            new,
            changes,
            factories: Vec::new(),
            callables: Mutex::default(),
            sources: OnceLock::new(),
            affected: Mutex::default(),
            dependency_subclasses: Mutex::default(),
        }
    }

    /// The new version alone, with the same factories.
    pub fn newest(&self) -> Api {
        Api { factories: self.factories.clone(), ..Api::new(self.new.clone(), self.new.clone()) }
    }

    /// `None` if there is one version, so that nothing is compared and each input runs once.
    pub fn change(&self) -> Option<&Changes> {
        (!Arc::ptr_eq(&self.old, &self.new)).then_some(&self.changes)
    }

    /// Each version once, the new one first.
    pub(crate) fn sides(&self) -> impl Iterator<Item = Side> {
        [Side::New].into_iter().chain(self.change().map(|_| Side::Old))
    }

    pub(crate) fn version(&self, side: Side) -> &ClassPath {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }

    /// Adds the public static methods that `name` stands for: `org.example.Samples.order`, or all of a class's.
    /// Tells whether there were any.
    pub fn add_factories(&mut self, name: &str) -> bool {
        let whole_class = self.new.binary_name(name).map(|class| (class, None));
        let one_method = || {
            let (class, method) = name.rsplit_once("::").or_else(|| name.rsplit_once(['.', '#']))?;
            Some((self.new.binary_name(class)?, Some(method)))
        };
        let Some((class, method)) = whole_class.or_else(one_method) else { return false };
        let is_named = |callable: &&Callable| {
            callable.method().is_some_and(|it| it.access.is_static() && it.returns.is_some())
                && method.is_none_or(|method| &**callable.name() == method)
        };
        let known = self.factories.len();
        let named: Vec<_> = self.callables(&class).iter().filter(is_named).cloned().collect();
        self.factories.extend(named);
        self.factories.len() > known
    }

    /// Both go by their source names, and a class is its own supertype.
    pub fn has_supertype(&self, class: &str, supertype: &str) -> bool {
        self.new
            .binary_name(class)
            .zip(self.new.binary_name(supertype))
            .is_some_and(|(sub, sup)| self.new.is_subclass(&sub, &sup))
    }

    /// Whether its first argument stands before a dot: a receiver, or the outer object of an inner class.
    pub(crate) fn needs_object(&self, callable: &Callable) -> bool {
        let is_inner = |class: Arc<java::Class>| class.outer.is_some() && !class.access.is_static();
        callable.has_receiver()
            || (callable.is_constructor()
                && callable.class.contains('$')
                && self.new.class(&callable.class).is_some_and(is_inner))
    }

    pub(crate) fn is_nameable(&self, ty: &Type) -> bool {
        match ty {
            Type::Class { name, .. } => self.old.is_accessible(name) && self.new.is_accessible(name),
            Type::Array(element) => self.is_nameable(element),
            _ => true,
        }
    }

    /// The binary name of a class that callers of both versions can name.
    pub(crate) fn class_named(&self, source_name: &str) -> Option<Name> {
        let outward = |name: &String| name.rsplit_once('.').map(|(outer, inner)| format!("{outer}${inner}"));
        let mut names = std::iter::successors(Some(source_name.to_owned()), outward);
        names.find(|name| self.new.class(name).is_some() && self.is_nameable(&Type::class(&**name))).map(Name::from)
    }

    /// The erasure of a type without variables, as Java source spells it.
    pub(crate) fn source_name(&self, ty: &Type) -> String {
        match ty {
            Type::Prim(prim) => prim.keyword().to_owned(),
            Type::Class { name, .. } => match self.new.class(name).or_else(|| self.old.class(name)) {
                Some(class) => class.source_name.to_string(),
                None => name.replace('$', "."),
            },
            Type::Array(element) => self.source_name(element) + "[]",
            Type::Extends(bound) => self.source_name(bound),
            Type::Var(_) | Type::Super(_) => "java.lang.Object".to_owned(),
        }
    }

    pub(crate) fn is_subclass(&self, sub: &str, sup: &str) -> bool {
        sup == "java.lang.Object" || (self.new.is_subclass(sub, sup) && self.old.is_subclass(sub, sup))
    }

    /// Whether a value of one type is, after erasure, of the other. Nothing is boxed.
    pub(crate) fn is_assignable(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Class { name: sub, .. }, Type::Class { name: sup, .. }) => self.is_subclass(sub, sup),
            (Type::Array(from), Type::Array(to)) => self.is_assignable(from, to),
            (Type::Array(_), Type::Class { name, .. }) => {
                matches!(&**name, "java.lang.Object" | "java.lang.Cloneable" | "java.io.Serializable")
            }
            _ => from == to,
        }
    }

    /// What both versions of a class offer, as the new one declares it.
    pub(crate) fn callables(&self, class: &Name) -> Arc<[Callable]> {
        if let Some(known) = self.callables.lock().expect("no holder panics").get(class) {
            return known.clone();
        }
        let mut common = callables_in(&self.new, class);
        if !self.new.is_jdk(class) {
            let old = callables_in(&self.old, class);
            common.retain(|new| old.iter().any(|old| old.matches(new) && self.have_like_results(old, new)));
        }
        let common: Arc<[Callable]> = common.into();
        self.callables.lock().expect("no holder panics").insert(class.clone(), common.clone());
        common
    }

    /// Whether Java that uses the new one's result compiles against the old one's.
    fn have_like_results(&self, old: &Callable, new: &Callable) -> bool {
        match (old.erased_result(), new.erased_result()) {
            (Some(old), Some(new)) => old == new || self.is_assignable(&old, &new),
            (_, new) => new.is_none(),
        }
    }

    /// The project's constructors, methods and fields that give an object of that class.
    pub(crate) fn sources(&self, class: &str) -> &[Source] {
        self.sources.get_or_init(|| self.index_sources()).get(class).map_or(&[], Vec::as_slice)
    }

    fn index_sources(&self) -> FxHashMap<Name, Vec<Source>> {
        let mut sources = FxHashMap::<Name, Vec<Source>>::default();
        for class in self.new.own_classes() {
            for callable in self.callables(&class.name).iter() {
                let Some(Type::Class { name: declared, .. }) = callable.erased_result() else { continue };
                let is_listed_with_owner = *callable.owner() != class.name && self.new.is_accessible(callable.owner());
                if is_listed_with_owner || &*declared == "java.lang.String" {
                    continue;
                }
                let promised = self.new.supertypes(&declared);
                for name in promised.iter().filter(|name| &***name != "java.lang.Object") {
                    sources
                        .entry(name.clone())
                        .or_default()
                        .push(Source { callable: callable.clone(), downcast: None });
                }
                for made in self.classes_given_by(callable).iter().filter(|it| self.new.is_subclass(it, &declared)) {
                    let is_downcast = |name: &&Name| self.new.is_own(name) && !promised.contains(name);
                    for name in self.new.supertypes(made).iter().filter(is_downcast) {
                        let source = Source { callable: callable.clone(), downcast: Some(made.clone()) };
                        sources.entry(name.clone()).or_default().push(source);
                    }
                }
            }
        }
        sources
    }

    /// What a method instantiates. A constant may be the one object of its own class, whatever type it is declared as.
    fn classes_given_by(&self, callable: &Callable) -> Vec<Name> {
        match &callable.callee {
            Callee::Method(method) if method.is_constructor() => Vec::new(),
            Callee::Method(method) => self.new.instantiates(method),
            Callee::Field(field) => {
                let class = self.new.class(&field.owner).filter(|_| field.access.is_static());
                let initialisers = class.iter().flat_map(|it| &it.methods).filter(|it| it.is_static_initialiser());
                initialisers.flat_map(|it| self.new.instantiates(it)).filter(|made| *made == field.owner).collect()
            }
        }
    }

    /// The class itself and its subclasses among the dependencies. Only those near it by package are looked for, since
    /// reading every class of every dependency takes seconds.
    pub(crate) fn dependency_subclasses(&self, class: &Name) -> Arc<[Name]> {
        let mut known = self.dependency_subclasses.lock().expect("no holder panics");
        let search = || {
            let package = class.rsplit_once('.').map_or("", |(package, _)| package);
            let mut names = self.new.dependency_classes();
            names.retain(|name| name.starts_with(package) && self.is_subclass(name, class));
            names.into()
        };
        known.entry(class.clone()).or_insert_with(search).clone()
    }

    /// Whether a change can affect what objects of that class do.
    pub(crate) fn is_affected(&self, class: &str) -> bool {
        if let Some(&known) = self.affected.lock().expect("no holder panics").get(class) {
            return known;
        }
        let is_affected = [&self.old, &self.new].into_iter().any(|version| {
            let supertypes = version.supertypes(class);
            let mut classes =
                supertypes.iter().filter(|name| !version.is_jdk(name)).filter_map(|name| version.class(name));
            classes.any(|class| class.methods.iter().any(|method| self.changes.distance(method).is_some()))
        });
        self.affected.lock().expect("no holder panics").insert(class.into(), is_affected);
        is_affected
    }
}
