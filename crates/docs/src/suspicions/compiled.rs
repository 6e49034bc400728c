//! What a member's bytecode has no way to do. In doubt, it has one.

use std::sync::Arc;

use java::{Callee, ClassPath, Method, Origin};

/// Code that reaches more methods than this can do anything.
const MOST_METHODS: usize = 200;

/// The JVM throws these by itself, and the JDK throws the last for any collection that cannot be changed.
const FROM_ANYWHERE: [&str; 7] = [
    "java.lang.NullPointerException",
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.ArithmeticException",
    "java.lang.ClassCastException",
    "java.lang.ArrayStoreException",
    "java.lang.NegativeArraySizeException",
    "java.lang.UnsupportedOperationException",
];

/// Methods of the JDK that refuse nothing but a null or an index.
const HARMLESS: [&str; 38] = [
    "abs",
    "append",
    "arraycopy",
    "charAt",
    "contains",
    "containsKey",
    "copyOf",
    "endsWith",
    "equals",
    "equalsIgnoreCase",
    "fill",
    "getActualTypeArguments",
    "getClass",
    "getGenericSuperclass",
    "getName",
    "getRawType",
    "getSimpleName",
    "getSuperclass",
    "getTypeParameters",
    "hasNext",
    "hashCode",
    "indexOf",
    "isArray",
    "isAssignableFrom",
    "isEmpty",
    "isInstance",
    "iterator",
    "length",
    "max",
    "min",
    "numberOfLeadingZeros",
    "requireNonNull",
    "size",
    "startsWith",
    "substring",
    "toLowerCase",
    "toUpperCase",
    "trim",
];

/// Likewise, in the classes of `java.lang` and `java.util` that hold values.
const HARMLESS_IN_PLAIN_CLASSES: [&str; 7] = ["add", "get", "next", "put", "toString", "intValue", "longValue"];
const PLAIN_CLASSES: [&str; 12] = [
    "Object",
    "String",
    "StringBuilder",
    "StringBuffer",
    "Integer",
    "Long",
    "List",
    "ArrayList",
    "Map",
    "HashMap",
    "Set",
    "HashSet",
];

/// Methods of the JDK that never give null.
const MAKERS: [&str; 19] = [
    "asList",
    "clone",
    "concat",
    "copyOf",
    "copyOfRange",
    "empty",
    "emptyList",
    "emptyMap",
    "emptySet",
    "format",
    "of",
    "singleton",
    "singletonList",
    "substring",
    "toArray",
    "toByteArray",
    "toString",
    "trim",
    "valueOf",
];

pub(super) struct Compiled<'c>(pub &'c ClassPath);

impl Compiled<'_> {
    /// Only of an unchecked exception.
    pub fn cannot_throw(&self, method: &Method, exception: &str) -> bool {
        let code = self.0;
        let is_it = |class: &str| code.is_subclass(class, exception);
        let is_harmless = |callee: &Method| {
            let is_plain = PLAIN_CLASSES.contains(&spec::simple_name(&callee.owner));
            let makes_text = callee.descriptor.ends_with(")Ljava/lang/String;");
            let takes_nothing = callee.params.is_empty();
            HARMLESS.contains(&&*callee.name)
                || is_plain && HARMLESS_IN_PLAIN_CLASSES.contains(&&*callee.name)
                || is_plain && &*callee.name == "valueOf" && (makes_text || !callee.descriptor.contains("String"))
                || callee.is_constructor()
                    && (is_plain && takes_nothing || code.is_subclass(&callee.owner, "java.lang.Throwable"))
        };
        let next = |method: &Method| {
            let makes_it = code.classes_in(method).iter().any(|class| is_it(class));
            code.callees(method).filter(|_| !makes_it)
        };
        // The JDK throws the project's own exceptions only by calling back.
        let is_safe = |callee: &Method| is_harmless(callee) || !code.is_jdk(exception) && !callee.access.is_abstract();
        code.is_subclass(exception, "java.lang.RuntimeException")
            && !FROM_ANYWHERE.iter().any(|class| is_it(class))
            && !code.is_subclass(exception, "java.lang.IndexOutOfBoundsException")
            && self.holds_throughout(method, &next, &is_safe)
    }

    pub fn cannot_return_null(&self, method: &Method) -> bool {
        let next = |method: &Method| {
            let origins = self.0.origins_of_result(method)?.into_iter().filter(|it| !matches!(it, Origin::Object));
            origins.map(|it| if let Origin::Call(callee) = it { Some(callee) } else { None }).collect()
        };
        let is_maker = |callee: &Method| MAKERS.contains(&&*callee.name) || callee.name.starts_with("unmodifiable");
        self.holds_throughout(method, &next, &is_maker)
    }

    /// Whether `next` gives the calls to follow for each method that is reached, and those into the JDK are safe. A tag
    /// speaks for the project's overrides too.
    fn holds_throughout(
        &self,
        start: &Method,
        next: &dyn Fn(&Method) -> Option<Vec<Callee>>,
        is_safe: &dyn Fn(&Method) -> bool,
    ) -> bool {
        let code = self.0;
        let Some(method) = code.class(&start.owner).and_then(|it| it.method(&start.name, &start.descriptor).cloned())
        else {
            return false;
        };
        let receiver = method.is_virtual().then(|| method.owner.clone());
        let (mut pending, mut seen) = (vec![Callee { method, receiver }], Vec::<Arc<Method>>::new());
        while let Some(callee) = pending.pop() {
            let targets = self.targets(&callee);
            if targets.is_empty() || seen.len() > MOST_METHODS {
                return false;
            }
            for target in targets {
                if code.is_jdk(&target.owner) {
                    if !is_safe(&target) {
                        return false;
                    }
                } else if !seen.iter().any(|it| Arc::ptr_eq(it, &target)) {
                    let Some(calls) = next(&target) else { return false };
                    pending.extend(calls);
                    seen.push(target);
                }
            }
        }
        true
    }

    /// What a call may run, as far as the project's own classes show.
    fn targets(&self, Callee { method, receiver }: &Callee) -> Vec<Arc<Method>> {
        let code = self.0;
        let Some(receiver) = receiver.as_ref().filter(|it| !code.is_jdk(it)) else { return vec![method.clone()] };
        let below = code.own_classes().iter().map(|class| &class.name).filter(|it| code.is_subclass(it, receiver));
        below.chain([receiver]).filter_map(|class| code.implementation(class, method)).collect()
    }
}
