//! Routes that came, went or moved, as the project's own Spring MVC or Jersey reads them.

use crate::judge::Claim;
use crate::run::{self, Driver, Options, Task};
use crate::{Api, Scope, edits, routes};
use export::quoted;
use java::{Class, ClassPath, Method, Side};
use model::{MemberName, Reliance, Role, Verdict, Witness};
use std::collections::BTreeSet;
use std::sync::Arc;

const SPRING: &str = "org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping";
const SPRING_ROUTE: &str = "org.springframework.web.servlet.mvc.method.RequestMappingInfo";
const JERSEY: &str = "org.glassfish.jersey.server.model.Resource";

/// More handlers of one class stand under the first, as they do when its prefix changes.
const MOST_SHOWN_APART: usize = 3;

/// With these, code and settings serve routes or put a prefix before them, which may make up for an edited annotation.
const OTHER_WAYS: [&str; 12] = [
    "ApplicationPath",
    "ContextPath",
    "PathMatchConfigurer",
    "ResourceHandlerRegistry",
    "RouterFunction",
    "ViewControllerRegistry",
    "context-path",
    "contextPath",
    "path:",
    "rootPath",
    "servlet.path",
    "url-pattern",
];

/// One witness serves all its handlers, since a framework is slow to load.
struct Controller {
    class: Arc<Class>,
    handlers: Vec<Handler>,
    java: String,
}

struct Handler {
    name: MemberName,
    route: Option<String>,
    /// The routes that only the old version serves, and those that only the new one does.
    own: [Vec<String>; 2],
}

impl Task for Controller {
    fn class(&self) -> &str {
        &self.class.name
    }

    fn name(&self) -> String {
        self.class.source_name.to_string()
    }

    fn weight(&self) -> u64 {
        1
    }
}

/// By which a handler says that its witness shows the edits to its routes. `subject` is the handler or its class.
pub(crate) fn key(subject: &str) -> String {
    format!("routes of {subject}")
}

/// A changed member for each handler of the new version that serves other requests than the old version did.
pub fn diff(
    api: &Api,
    scope: &dyn Scope,
    owns: &dyn Fn(&str) -> bool,
    options: &Options,
) -> Result<Vec<model::Member>, jvm::Error> {
    let mut classes = Vec::from_iter(api.new.own_classes().iter().filter(|it| is_controller(it)));
    classes.retain(|it| owns(&it.name) && scope.has_class(&it.source_name));
    if classes.is_empty() {
        return Ok(Vec::new());
    }
    let served = Side::BOTH.map(|side| served_by(api.version(side)));
    let controllers = classes.into_iter().filter_map(|class| controller(api, scope, class, &served)).collect();
    let controllers = Vec::from_iter(run::units(controllers, options.shard).into_iter().flatten());
    if controllers.is_empty() || may_route_otherwise(api) {
        return Ok(Vec::new());
    }
    let short = |it: &Controller| format!("routesOf({}.class)", spec::simple_name(&it.class.source_name));
    let claims = Vec::from_iter(controllers.iter().map(|it| Claim::written(it.java.clone(), short(it))));
    let rulings = Driver::open(api, options, None)?.context.judge.rule(claims.iter())?;
    let mut members = Vec::new();
    for (controller, claim) in controllers.iter().zip(&claims) {
        let Some(witness) = rulings.witness(claim) else { continue };
        let mut entries = Vec::from_iter(controller.handlers.iter().filter_map(|it| it.entry(&witness)));
        if entries.len() > MOST_SHOWN_APART {
            let first = entries[0].qualified();
            entries.iter_mut().for_each(|it| it.causes.push(first.clone()));
        }
        members.extend(entries);
    }
    Ok(members)
}

impl Handler {
    /// `None` if the framework does not see its routes as they were read here.
    fn entry(&self, witness: &Witness) -> Option<model::Member> {
        let seen = [&witness.old, &witness.new].map(|it| it.to_string().replace(']', ","));
        let is_in = |side: usize, route: &String| seen[side].contains(&format!("{route},"));
        (0..2).all(|side| self.own[side].iter().all(|it| is_in(side, it))).then_some(())?;
        let summary = match self.own.each_ref().map(|it| text::listed(it, 3)) {
            [gone, come] if gone.is_empty() => format!("now serves {come}"),
            [gone, come] if come.is_empty() => format!("no longer serves {gone}"),
            [gone, come] => format!("serves {come} in place of {gone}"),
        };
        let cause = |edit| Reliance { edit, role: Role::Cause, gaps: Vec::new() };
        // The first stands for the change when it is accepted.
        let causes = [format!("{:?}", self.own), key(&self.name.subject()), key(&self.name.class)];
        Some(model::Member {
            route: self.route.clone(),
            is_edited: true,
            calls: 1,
            witness: Some(Witness { summary: Some(summary), ..witness.clone() }),
            relies_on: causes.map(cause).into(),
            ..self.name.entry(Verdict::Changed)
        })
    }
}

fn is_controller(class: &Class) -> bool {
    !class.access.is_abstract() && class.annotation("", &["Controller", "RestController", "Path"]).is_some()
}

fn served_by(version: &ClassPath) -> BTreeSet<String> {
    let classes = version.own_classes().iter().filter(|it| it.annotation("", &["FeignClient"]).is_none());
    let mut served = BTreeSet::new();
    for class in classes {
        served.extend(class.methods.iter().filter_map(|it| routes::all(version, it)).flatten());
    }
    served
}

fn controller(api: &Api, scope: &dyn Scope, class: &Arc<Class>, served: &[BTreeSet<String>; 2]) -> Option<Controller> {
    let before = api.old.class(&class.name);
    let handler = |method: &Arc<Method>| {
        let old = before.as_ref().and_then(|it| it.method(&method.name, &method.descriptor));
        let both = [old.and_then(|it| routes::all(&api.old, it)), routes::all(&api.new, method)];
        let own = [0, 1].map(|side| {
            let is_own = |it: &&String| {
                let others = &served[1 - side];
                !others.contains(*it) && !it.contains("${") && !others.iter().any(|other| routes::overlap(it, other))
            };
            Vec::from_iter(both[side].iter().flatten().filter(is_own).cloned())
        });
        let name = edits::member_name(api, &(&**method).into());
        let is_wanted = own.iter().any(|it| !it.is_empty()) && scope.has_member(&name.class, &name.name);
        is_wanted.then(|| Handler { name, route: routes::of(&api.new, method), own })
    };
    let handlers = Vec::from_iter(class.methods.iter().filter(|it| !it.access.is_synthetic()).filter_map(handler));
    let wanted = Vec::from_iter(handlers.iter().flat_map(|it| it.own.iter().flatten()).map(|it| quoted(it)));
    let reading = reading(api, class).filter(|_| !handlers.is_empty())?;
    let java = format!(
        "java.util.Set<String> routes = new java.util.TreeSet<>(); \
         java.util.function.BiConsumer<Object, Object> note = (verb, path) -> \
         routes.add((verb + \" \" + (\"/\" + path).replaceAll(\"/+\", \"/\").replaceAll(\"(.)/$\", \"$1\")).trim()); \
         try {{ Class<?> type = Class.forName({}, false, note.getClass().getClassLoader()); {reading} }} \
         catch (ClassNotFoundException inOtherVersion) {{ }} \
         routes.retainAll(java.util.Arrays.asList({})); return routes;",
        quoted(&class.name),
        wanted.join(", ")
    );
    Some(Controller { class: class.clone(), handlers, java })
}

/// Java that has the framework give each verb and path of `type` to `note`.
fn reading(api: &Api, class: &Class) -> Option<String> {
    let in_both = |name: &str| api.old.class(name).and(api.new.class(name));
    if class.annotation("", &["Path"]).is_some() {
        return in_both(JERSEY).map(|_| {
            format!(
                "var resource = {JERSEY}.from(type); \
                 for (var method : resource.getResourceMethods()) note.accept(method.getHttpMethod(), resource.getPath()); \
                 for (var child : resource.getChildResources()) for (var method : child.getResourceMethods()) \
                 note.accept(method.getHttpMethod(), resource.getPath() + \"/\" + child.getPath());"
            )
        });
    }
    let has_values = in_both(SPRING_ROUTE)?.methods.iter().any(|it| &*it.name == "getPatternValues");
    let paths = if has_values { "getPatternValues()" } else { "getPatternsCondition().getPatterns()" };
    Some(format!(
        "new {SPRING}() {{ {{ for (var method : type.getDeclaredMethods()) {{ \
         var info = getMappingForMethod(method, type); if (info == null) continue; \
         for (String path : info.{paths}) {{ var verbs = info.getMethodsCondition().getMethods(); \
         if (verbs.isEmpty()) note.accept(\"\", path); for (var verb : verbs) note.accept(verb, path); }} }} }} }};"
    ))
}

fn may_route_otherwise(api: &Api) -> bool {
    let names_one = |text: &str| OTHER_WAYS.iter().any(|it| text.contains(it));
    let in_code = |edit: &java::CodeEdit| {
        let called = |version: &ClassPath| {
            let class = version.class(&edit.method.owner)?;
            Some(version.classes_called_by(class.method(&edit.method.name, &edit.method.descriptor)?))
        };
        [&api.old, &api.new].into_iter().filter_map(|it| called(it)).flatten().any(|it| names_one(&it))
    };
    let in_file = |file: &java::FileEdit| {
        let [old, new] = file.contents.each_ref().map(|it| String::from_utf8_lossy(it.as_deref().unwrap_or_default()));
        let is_setting = ["application", "bootstrap", "config", "web.xml"].iter().any(|it| file.path.contains(it));
        is_setting && old.lines().filter(|it| names_one(it)).ne(new.lines().filter(|it| names_one(it)))
    };
    api.changes.edits().iter().any(in_code)
        || java::file_edits(&api.old, &api.new).iter().any(in_file)
        || edits::declaration_edits(api).iter().any(|it| it.annotations.iter().any(|name| names_one(name)))
}
