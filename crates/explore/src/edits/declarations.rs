//! The edits to annotations, modifiers and supertypes. No call of a member shows what they mean.

use super::{Inventory, member_name, responses};
use crate::annotations::routing;
use crate::{Api, routes};
use java::{DeclarationEdit, DeclarationKind, Side, Target};
use model::{Edit, EditKind, EditStatus, MemberName};

pub(super) const FOR_FRAMEWORK: &str = "its meaning lies in a framework, which was not run";

/// Their annotations only describe an API to its readers, as comments do.
const DOCUMENTING: [&str; 3] = ["io.swagger.", "org.eclipse.microprofile.openapi.", "springfox.documentation."];

pub(crate) fn declaration_edits(api: &Api) -> Vec<DeclarationEdit> {
    [java::declaration_edits(&api.old, &api.new), responses::edits(api)].concat()
}

/// By which a member says that its witness shows the edit.
pub(crate) fn key(edit: &DeclarationEdit) -> String {
    let place = match &edit.target {
        Target::Class => String::new(),
        Target::Field(field) => field.name.to_string(),
        Target::Method(method, param) => format!("{}{} {param:?}", method.name, method.descriptor),
    };
    format!("{} {place} {:?}", edit.class.name, edit.texts)
}

impl Inventory<'_> {
    pub(super) fn of_declarations(&self) -> Vec<Edit> {
        declaration_edits(self.api).iter().filter_map(|it| self.of_declaration(it)).collect()
    }

    fn of_declaration(&self, edit: &DeclarationEdit) -> Option<Edit> {
        let class = edit.class.source_name.to_string();
        let (name, is_private, line) = match &edit.target {
            Target::Class => (None, false, None),
            Target::Field(field) => {
                let name = MemberName { class: class.clone(), name: field.name.to_string(), params: None };
                (Some(name), field.access.is_private(), None)
            }
            Target::Method(method, _) => {
                let name = member_name(self.api, &(&**method).into());
                (Some(name), method.access.is_private(), self.api.new.first_line(method))
            }
        };
        let title = name.as_ref().map_or_else(|| spec::simple_name(&class).to_owned(), MemberName::title);
        let place = match &edit.target {
            _ if edit.kind == DeclarationKind::Property => format!("the response `{}`", spec::simple_name(&class)),
            Target::Method(_, Some(param)) => format!("parameter {} of `{title}`", param + 1),
            _ => format!("`{title}`"),
        };
        let what = match &edit.texts {
            [Some(old), Some(new)] => format!("`{old}` became `{new}` on {place}"),
            [Some(old), None] => format!("`{old}` was removed from {place}"),
            [None, new] => format!("`{}` was added to {place}", new.as_ref()?),
        };
        let (kind, reason) = match edit.kind {
            DeclarationKind::Annotation | DeclarationKind::Property => (EditKind::Annotation, FOR_FRAMEWORK),
            DeclarationKind::Modifier => (EditKind::Modifier, "neither races nor serialization are tried"),
            DeclarationKind::Supertype => (EditKind::Supertype, "callers and frameworks may test for the type"),
            DeclarationKind::SerialVersion => (EditKind::SerialVersion, "what was serialized before may not be read"),
        };
        let subject = name.as_ref().map_or(class, MemberName::subject);
        let is_route = |it: &String| routes::is_part(spec::simple_name(it));
        let is_of_routes = !edit.annotations.is_empty() && edit.annotations.iter().all(is_route);
        let shown_by = [key(edit)].into_iter().chain(is_of_routes.then(|| routing::key(&subject))).collect();
        let mut listed = Edit::new(kind, subject, what, reason);
        let documents = |it: &String| DOCUMENTING.iter().any(|package| it.starts_with(package));
        if !edit.annotations.is_empty() && edit.annotations.iter().all(documents) {
            (listed.status, listed.reason) = (EditStatus::Same, None);
        }
        self.has(&edit.class, name.as_ref().map(|it| &*it.name)).then(|| Edit {
            location: self.location(Side::New, &edit.class, line),
            // A framework binds a private field as it does a public one.
            member: name.clone().filter(|it| !is_private || (kind == EditKind::Annotation && it.params.is_none())),
            shown_by,
            ..listed
        })
    }
}
