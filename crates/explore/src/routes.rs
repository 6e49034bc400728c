//! The requests that a method handles, by the annotations of Spring, JAX-RS and Micronaut.

use java::{ClassPath, Method};

const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Such as `GET /notes/{id}`. The annotations may stand on an interface, as those that are generated from OpenAPI do.
pub fn of(version: &ClassPath, method: &Method) -> Option<String> {
    all(version, method)?.into_iter().next()
}

/// One for each of its paths and verbs.
pub fn all(version: &ClassPath, method: &Method) -> Option<Vec<String>> {
    version.supertypes(&method.owner).iter().filter(|name| !version.is_jdk(name)).find_map(|name| {
        let class = version.class(name)?;
        let on_method = class.annotations_of(Some(class.method(&method.name, &method.descriptor)?));
        let owner = version.class(&method.owner)?;
        routes(&[owner.annotations_of(None), class.annotations_of(None)].concat(), &on_method)
    })
}

fn routes(on_class: &[&str], on_method: &[&str]) -> Option<Vec<String>> {
    let verbs = on_method.iter().find_map(|it| verbs(it))?;
    let is_prefix =
        |it: &&&str| matches!(name(it), "RequestMapping" | "Path") || name(it) == "Controller" && it.contains("\"/");
    let prefixes = on_class.iter().filter(is_prefix).find_map(|it| paths(it)).unwrap_or(vec![""]);
    let own = on_method.iter().filter(|it| name(it) == "Path" || self::verbs(it).is_some()).find_map(|it| paths(it));
    let (own, mut routes) = (own.unwrap_or(vec![""]), Vec::new());
    for (prefix, path) in prefixes.iter().flat_map(|prefix| own.iter().map(move |path| (prefix, path))) {
        let parts = Vec::from_iter(prefix.split('/').chain(path.split('/')).filter(|it| !it.is_empty()));
        routes.extend(verbs.iter().map(|verb| format!("{verb} /{}", parts.join("/")).trim_start().to_owned()));
    }
    Some(routes)
}

pub fn name(annotation: &str) -> &str {
    annotation[1..].split('(').next().unwrap_or_default()
}

/// Whether annotations of that simple name make up routes.
pub fn is_part(name: &str) -> bool {
    name == "Path" || verbs(&format!("@{name}")).is_some()
}

/// An empty one stands for every verb.
fn verbs(annotation: &str) -> Option<Vec<&'static str>> {
    if name(annotation) != "RequestMapping" {
        let stem = name(annotation).trim_end_matches("Mapping");
        return VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(stem)).map(|it| vec![it]);
    }
    let listed = annotation.split_once("method = ").map_or("", |(_, rest)| rest.split('=').next().unwrap_or(rest));
    let verbs = Vec::from_iter(VERBS.into_iter().filter(|it| listed.contains(it)));
    Some(if verbs.is_empty() { vec![""] } else { verbs })
}

fn paths(annotation: &str) -> Option<Vec<&str>> {
    let starts = ["(\"", "({\"", "path = ", "value = ", "uri = "].into_iter().filter_map(|it| annotation.find(it));
    let pieces = Vec::from_iter(annotation[starts.min()?..].split('"'));
    let more = pieces.get(2..)?.as_chunks().0.iter().take_while(|[between, _]| *between == ", ");
    Some([pieces[1]].into_iter().chain(more.map(|[_, path]| *path)).collect())
}

/// Whether some request may fit both.
pub fn overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|it| Vec::from_iter(it.split('/')));
    let is_open = |part: &str| part.is_empty() || part.contains(['{', '*']);
    let takes_rest = |part: &&str| part.contains("**") || part.contains("{*") || part.contains(':');
    let end = [&one, &other].iter().filter_map(|it| it.iter().position(takes_rest)).min();
    let mut pairs = one.iter().zip(&other).take(end.unwrap_or(usize::MAX)).enumerate();
    let fit = |(at, (a, b)): (usize, (&&str, &&str))| {
        a == b || ((is_open(a) || is_open(b)) && (at == 0 || !a.is_empty() && !b.is_empty()))
    };
    (end.is_some() || one.len() == other.len()) && pairs.all(fit)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_route_joins_the_paths_of_the_class_and_the_method() {
        let cases: [(&[&str], &[&str], Option<&str>); 7] = [
            (&[], &["@RequestMapping(method = {GET, PUT}, value = \"/a\")"], Some("GET /a, PUT /a")),
            (&["@RequestMapping(\"/notes/\")"], &["@GetMapping(\"/{id}\")"], Some("GET /notes/{id}")),
            (
                &["@Controller(\"bean\")"],
                &["@PostMapping(consumes = \"a/b\", path = {\"x\", \"y\"})"],
                Some("POST /x, POST /y"),
            ),
            (&[], &["@RequestMapping(method = PUT, value = \"/a\")"], Some("PUT /a")),
            (&[], &["@RequestMapping(\"/a\")"], Some("/a")),
            (&["@Path(\"books\")"], &["@DELETE", "@Path(\"{id}\")", "@Produces(\"a/b\")"], Some("DELETE /books/{id}")),
            (&["@Path(\"books\")"], &["@Override"], None),
        ];
        for (on_class, on_method, route) in cases {
            assert_eq!(super::routes(on_class, on_method).map(|it| it.join(", ")).as_deref(), route);
        }
    }

    #[test]
    fn routes_overlap_if_a_request_may_fit_both() {
        for (one, other) in [("GET /a/{id}", "GET /a/{key}"), ("GET /a/b", "/a/{id}"), ("GET /a/**", "GET /a/b/c")] {
            assert!(super::overlap(one, other), "{one} {other}");
        }
        for (one, other) in [("GET /a", "PUT /a"), ("GET /a/{id}", "GET /a"), ("GET /", "GET /{id}"), ("/a/**", "/b")] {
            assert!(!super::overlap(one, other), "{one} {other}");
        }
    }
}
