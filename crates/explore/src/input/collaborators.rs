//! Which types get doubles. Real objects come first wherever they can be built and do no I/O.

use super::{Catalog, TypeId};
use crate::api::Callable;
use crate::{Api, routes};
use java::{Class, Method, Name, Type};
use std::sync::Arc;

/// Classes whose static methods lead into a running framework.
pub const STATIC_ENTRIES: [&str; 8] = [
    "io.quarkus.hibernate.orm.panache.PanacheEntityBase",
    "io.quarkus.mongodb.panache.PanacheMongoEntityBase",
    "jakarta.enterprise.inject.spi.CDI",
    "org.apache.shiro.SecurityUtils",
    "org.springframework.security.core.context.SecurityContextHolder",
    "org.springframework.transaction.interceptor.TransactionAspectSupport",
    "org.springframework.web.context.request.RequestContextHolder",
    "org.springframework.web.servlet.support.ServletUriComponentsBuilder",
];

const OF_THE_JDK: [&str; 9] = [
    "java.net.http.HttpClient",
    "java.net.http.HttpResponse",
    "java.sql.",
    "java.util.concurrent.Executor",
    "java.util.concurrent.ScheduledExecutorService",
    "java.util.concurrent.locks.",
    "javax.naming.",
    "javax.sql.",
    "java.security.Principal",
];

/// Their interfaces are implemented by a container, or do I/O.
const FRAMEWORK_PACKAGES: [&str; 13] = [
    "jakarta.jms.",
    "jakarta.persistence.",
    "jakarta.servlet.",
    "javax.jms.",
    "javax.persistence.",
    "javax.servlet.",
    "org.hibernate.",
    "org.slf4j.",
    "org.springframework.context.",
    "org.springframework.validation.",
    "org.springframework.web.bind.",
    "org.springframework.web.context.",
    "org.springframework.web.multipart.",
];

const NAME_ENDINGS: [&str; 14] = [
    "Client",
    "Dao",
    "DAO",
    "Executor",
    "Gateway",
    "Operations",
    "Producer",
    "Publisher",
    "Repo",
    "Repository",
    "Scheduler",
    "Sender",
    "Service",
    "Template",
];

/// Supertypes whose contracts a made-up object would break.
const WITH_LAWS: [&str; 10] = [
    "java.lang.CharSequence",
    "java.lang.Comparable",
    "java.lang.Iterable",
    "java.lang.Readable",
    "java.lang.Record",
    "java.lang.Throwable",
    "java.lang.annotation.Annotation",
    "java.util.Comparator",
    "java.util.Iterator",
    "java.util.Map",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubling {
    Never,
    /// Only where the search gets nowhere with real objects.
    LastResort,
    /// Real objects are the better evidence.
    Seldom,
    /// A real one may well do I/O.
    Often,
    Always,
}

/// The newest Mockito that works with the project's own Byte Buddy, which comes first on a witness's class path
/// unless it only came with a Mockito of the project's.
pub fn mockito_for(api: &Api) -> &'static str {
    let byte_buddy =
        api.new.class("net.bytebuddy.ClassFileVersion").filter(|_| api.new.class("org.mockito.Mockito").is_none());
    let knows = |java: &str| byte_buddy.as_ref().is_none_or(|it| it.fields.iter().any(|field| &*field.name == java));
    // Before Mockito 5, a mock is a subclass, for which Byte Buddy need not read today's JDK.
    match () {
        _ if knows("JAVA_V21") => "org.mockito:mockito-core:5.20.0",
        _ if knows("JAVA_V20") => "org.mockito:mockito-core:5.2.0",
        _ if knows("JAVA_V14") => "org.mockito:mockito-core:3.3.3",
        _ => "org.mockito:mockito-core:2.23.0",
    }
}

pub(super) fn has_laws(api: &Api, class: &str) -> bool {
    WITH_LAWS.iter().any(|it| api.is_subclass(class, it))
}

fn is_named_so(class: &str) -> bool {
    NAME_ENDINGS.iter().any(|ending| class.ends_with(ending))
}

pub(super) fn doubling(catalog: &Catalog, slot: TypeId) -> Doubling {
    let (api, ty) = (catalog.api, catalog.ty(slot));
    let class = ty.class_name().filter(|_| api.is_nameable(ty) && catalog.entry(slot).receiver_of.is_none());
    match class.and_then(|name| api.new.class(name)) {
        Some(class) if !class.is_sealed && !has_laws(api, &class.name) => of_class(api, &class),
        _ => Doubling::Never,
    }
}

fn of_class(api: &Api, class: &Class) -> Doubling {
    let (name, is_interface) = (&class.name, class.access.is_interface());
    if api.new.is_jdk(name) {
        let is_listed = class.access.is_abstract() && OF_THE_JDK.iter().any(|start| name.starts_with(start));
        return if is_listed { Doubling::Always } else { Doubling::Never };
    }
    if !api.new.is_own(name) {
        return match is_named_so(name) || (is_interface && FRAMEWORK_PACKAGES.iter().any(|it| name.starts_with(it))) {
            true => Doubling::Always,
            false if is_interface => Doubling::Seldom,
            false if class.methods.iter().any(declares_io) => Doubling::LastResort,
            false => Doubling::Never,
        };
    }
    let direct = api.sources(name).iter().map(|source| &source.callable).filter(|it| !it.has_receiver());
    let makers: Vec<&Name> = direct.map(|it| &it.class).collect();
    let is_bean = is_named_so(name)
        || class.is_managed()
        || makers.iter().filter_map(|it| api.new.class(it)).any(|it| it.is_managed());
    match () {
        _ if is_interface && makers.is_empty() && (is_bean || api.new.functional_method(name).is_none()) => {
            Doubling::Always
        }
        _ if is_interface && makers.is_empty() => Doubling::Seldom,
        // Code may have moved between it and its caller, which a double would make look like a change.
        _ if is_bean && !api.is_affected(name) => Doubling::Often,
        _ if is_interface => Doubling::LastResort,
        _ => Doubling::Never,
    }
}

fn declares_io(method: &Arc<Method>) -> bool {
    method.access.is_public() && method.is_virtual() && method.throws.iter().any(|it| &**it == "java.io.IOException")
}

/// Whether it is one of the project's classes that do work rather than hold data.
pub(super) fn is_service(api: &Api, class: &str) -> bool {
    api.new.class(class).is_some_and(|class| class.is_managed() || of_class(api, &class) >= Doubling::Often)
}

/// Whether a framework would hand it to a constructor, and so never as null.
pub(super) fn is_collaborator(catalog: &Catalog, slot: TypeId) -> bool {
    let Type::Class { name, .. } = catalog.ty(slot) else { return false };
    !name.starts_with("java.lang.")
        && (doubling(catalog, slot) >= Doubling::Often || catalog.api.new.class(name).is_some_and(|it| it.is_managed()))
}

/// Whether only a framework calls it, and always has such an argument: the exception to handle, or the request.
pub(super) fn is_supplied(catalog: &Catalog, callable: &Callable, slot: TypeId) -> bool {
    let is_of_request = |name: &str| {
        name.contains(".servlet.") || name.starts_with("org.springframework.ui.") || name.ends_with(".BindingResult")
    };
    let Some((name, method)) = catalog.ty(slot).class_name().zip(callable.method()) else { return false };
    let version = &catalog.api.new;
    let handles_exceptions = || {
        let key = format!("{}{}", method.name, method.descriptor);
        let is_mapper = || version.supertypes(&method.owner).iter().any(|it| it.ends_with(".ext.ExceptionMapper"));
        version.class(&method.owner).is_some_and(|it| it.annotation(&key, &["ExceptionHandler"]).is_some())
            || (&*method.name == "toResponse" && is_mapper())
    };
    match is_of_request(name) {
        true => handles_exceptions() || routes::of(version, method).is_some(),
        false => ["Exception", "Error", "Throwable"].iter().any(|it| name.ends_with(it)) && handles_exceptions(),
    }
}
