//! Handlers that gained or lost a part of the request. Both versions still answer the same requests, so they can be
//! compared. Of any other method, only its callers know what the new argument stands for.

use crate::{Api, routes};
use java::{ClassPath, Method, Type};

/// Ways to get a part of a request as an argument, and what code may use in their place.
struct Binding {
    annotations: &'static [&'static str],
    /// The endings of class names.
    types: &'static [&'static str],
    other_ways: &'static [&'static str],
}

const BINDINGS: [Binding; 2] = [
    Binding {
        annotations: &[
            "CookieParam",
            "CookieValue",
            "FormParam",
            "HeaderParam",
            "QueryParam",
            "QueryValue",
            "RequestHeader",
            "RequestParam",
            "RestHeader",
            "RestQuery",
        ],
        types: &[],
        other_ways: &[".RequestContextHolder", ".ServerRequestContext"],
    },
    Binding {
        annotations: &["AuthenticationPrincipal"],
        types: &["java.security.Principal", "security.core.Authentication"],
        other_ways: &["SecurityContextHolder", ".SecurityUtils", ".RequestContextHolder"],
    },
];

/// Objects of these hold much of a request.
const WHOLE: [&str; 8] =
    ["Authentication", "Context", "Exchange", "Headers", "Map", "Principal", "ServletRequest", "UriInfo"];

/// The places of the parameters that only one of the two has, if they are the same handler but for those.
pub fn extra_params(api: &Api, old: &Method, new: &Method) -> Option<Vec<u8>> {
    let mut both = [(&*api.old, old), (&*api.new, new)];
    both.sort_by_key(|(_, method)| method.params.len());
    let [(narrow_version, narrow), (wide_version, wide)] = both;
    let is_alike = old.name == new.name && old.erased_returns == new.erased_returns && !old.access.is_static();
    (is_alike && routes::of(&api.old, old)? == routes::of(&api.new, new)?).then_some(())?;
    let (mut kept, mut extra) = (declared(narrow_version, narrow)?.into_iter().peekable(), Vec::new());
    for (at, param) in (0..).zip(declared(wide_version, wide)?) {
        if kept.next_if_eq(&param).is_none() {
            let binding = BINDINGS.iter().find(|it| it.binds(&param))?;
            (api.is_nameable(param.ty) && !may_read_otherwise(narrow_version, narrow, binding)?).then_some(())?;
            extra.push(at);
        }
    }
    (kept.next().is_none() && !extra.is_empty()).then_some(extra)
}

#[derive(PartialEq)]
struct Param<'m> {
    ty: &'m Type,
    name: Option<&'m str>,
    annotations: Vec<String>,
}

fn declared<'m>(version: &ClassPath, method: &'m Method) -> Option<Vec<Param<'m>>> {
    let class = version.class(&method.owner)?;
    let all = class.param_annotations(method);
    let param = |(at, ty): (usize, _)| Param {
        ty,
        name: method.param_names.as_ref().and_then(|names| names.get(at)).map(|name| &**name),
        annotations: all.iter().filter(|(place, _)| *place == at).map(|(_, it)| routes::name(it).to_owned()).collect(),
    };
    Some(method.erased_params.iter().enumerate().map(param).collect())
}

fn ends_in(ty: &Type, endings: &[&str]) -> bool {
    ty.class_name().is_some_and(|name| endings.iter().any(|end| name.ends_with(end)))
}

impl Binding {
    fn binds(&self, param: &Param) -> bool {
        ends_in(param.ty, self.types) || param.annotations.iter().any(|it| self.annotations.contains(&&**it))
    }
}

/// Then the new parameter may only be a tidier way to get what the code had before.
fn may_read_otherwise(version: &ClassPath, handler: &Method, binding: &Binding) -> Option<bool> {
    // Spring fills an object from the query unless it is told otherwise, and a resolver of the project's may do anything.
    let is_filled = |param: &Param| {
        let is_part = param.annotations.iter().any(|it| it.ends_with("Body") || it == "PathVariable");
        param.ty.class_name().is_some_and(|it| version.is_own(it)) && !is_part && !binding.binds(param)
    };
    let mut classes = version.own_classes().iter();
    let holds_request =
        |class: &java::Class| class.fields.iter().any(|it| ends_in(&it.erased, &["ServletRequest", "UriInfo"]));
    let names_holder =
        |class: &str| version.mentions(class).iter().any(|it| binding.other_ways.iter().any(|end| it.ends_with(end)));
    Some(
        declared(version, handler)?.iter().any(|it| ends_in(it.ty, &WHOLE) || is_filled(it))
            || classes.any(|class| holds_request(class) || names_holder(&class.name)),
    )
}
