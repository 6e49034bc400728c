//! The requests that a method handles, by the annotations of Spring, JAX-RS and Micronaut.

use java::{ClassPath, Method};

const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Such as `GET /notes/{id}`. The annotations may stand on an interface, as those that are generated from OpenAPI do.
pub fn of(version: &ClassPath, method: &Method) -> Option<String> {
    version.supertypes(&method.owner).iter().filter(|name| !version.is_jdk(name)).find_map(|name| {
        let class = version.class(name)?;
        let on_method = class.annotations_of(Some(class.method(&method.name, &method.descriptor)?));
        let owner = version.class(&method.owner)?;
        route(&[owner.annotations_of(None), class.annotations_of(None)].concat(), &on_method)
    })
}

fn route(on_class: &[&str], on_method: &[&str]) -> Option<String> {
    let verb = on_method.iter().find_map(|it| verb(it))?;
    let is_prefix =
        |it: &&&str| matches!(name(it), "RequestMapping" | "Path") || name(it) == "Controller" && it.contains("\"/");
    let prefix = on_class.iter().filter(is_prefix).find_map(|it| path(it));
    let own = on_method.iter().filter(|it| name(it) == "Path" || self::verb(it).is_some()).find_map(|it| path(it));
    let parts =
        Vec::from_iter(prefix.into_iter().chain(own).map(|it| it.trim_matches('/')).filter(|it| !it.is_empty()));
    Some(format!("{verb} /{}", parts.join("/")).trim_start().into())
}

pub fn name(annotation: &str) -> &str {
    annotation[1..].split('(').next().unwrap_or_default()
}

/// Empty for a mapping of every verb.
fn verb(annotation: &str) -> Option<&'static str> {
    match name(annotation) {
        "RequestMapping" => {
            Some(VERBS.into_iter().find(|it| annotation.contains(&format!("method = {it}"))).unwrap_or(""))
        }
        name => VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(name.trim_end_matches("Mapping"))),
    }
}

/// The first, if it has several.
fn path(annotation: &str) -> Option<&str> {
    let starts = ["(\"", "({\"", "path = ", "value = ", "uri = "].into_iter().filter_map(|it| annotation.find(it));
    annotation[starts.min()?..].split('"').nth(1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_route_joins_the_paths_of_the_class_and_the_method() {
        let cases: [(&[&str], &[&str], Option<&str>); 6] = [
            (&["@RequestMapping(\"/notes/\")"], &["@GetMapping(\"/{id}\")"], Some("GET /notes/{id}")),
            (&["@Controller(\"bean\")"], &["@PostMapping(consumes = \"a/b\", path = {\"x\", \"y\"})"], Some("POST /x")),
            (&[], &["@RequestMapping(method = PUT, value = \"/a\")"], Some("PUT /a")),
            (&[], &["@RequestMapping(\"/a\")"], Some("/a")),
            (&["@Path(\"books\")"], &["@DELETE", "@Path(\"{id}\")", "@Produces(\"a/b\")"], Some("DELETE /books/{id}")),
            (&["@Path(\"books\")"], &["@Override"], None),
        ];
        for (on_class, on_method, route) in cases {
            assert_eq!(super::route(on_class, on_method).as_deref(), route);
        }
    }
}
