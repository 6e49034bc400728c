//! The edits to methods, fields and whole classes.

use super::{Inventory, fate, member_name, name_of, side_of};
use crate::annotations::routing;
use crate::routes;
use java::{Class, CodeEdit, Method, Side};
use model::{Edit, EditKind, EditStatus, MemberName};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The JVM calls these by their names.
const HOOKS: [&str; 6] = ["readObject", "writeObject", "readObjectNoData", "readResolve", "writeReplace", "finalize"];

impl Inventory<'_> {
    pub(super) fn of_code(&self) -> Vec<Edit> {
        let changes = &self.api.changes;
        let reaches = self.members.iter().filter_map(|member| member.reach.as_ref());
        let own = reaches.flat_map(|it| {
            it.own_marks
                .iter()
                .map(|&id| changes.marks()[id as usize].edit)
                .chain(it.called_edits.iter().copied().filter(|id| it.shared_edits.contains(id)))
                .chain(
                    it.edits.iter().take_while(|(_, steps)| it.by_calls && *steps == it.edits[0].1).map(|(id, _)| *id),
                )
        });
        let run_by_members: BTreeSet<_> = own.collect();
        let mut edits = Vec::new();
        for ((id, edit), &is_reached) in (0..).zip(changes.edits()).zip(self.reached) {
            let Some([_, class]) = self.in_both(&edit.method.owner) else { continue };
            let name = edit.field.as_ref().unwrap_or(&edit.method.name);
            let is_wanted = (self.has(&class, Some(name)) && !self.is_for_user)
                || (run_by_members.contains(&id) && !self.scope.excludes(&class.source_name, name));
            if is_wanted && !changes.is_incidental(edit) {
                edits.push(self.of_edit(edit, is_reached));
            }
        }
        for side in Side::BOTH {
            for class in self.api.version(side).own_classes().iter().filter(|it| !it.access.is_synthetic()) {
                match self.in_both(&class.name) {
                    Some(both) => edits.extend(self.without_code(side, &both)),
                    None => edits.extend(self.of_class(side, class)),
                }
            }
        }
        edits
    }

    fn in_both(&self, class: &str) -> Option<[Arc<Class>; 2]> {
        let [old, new] = [&self.api.old, &self.api.new].map(|it| it.class(class).filter(|_| it.is_own(class)));
        old.zip(new).map(Into::into)
    }

    fn of_edit(&self, edit: &CodeEdit, is_reached: bool) -> Edit {
        let (side, name) = (side_of(edit), name_of(self.api, edit));
        let class = self.api.version(side).class(&edit.method.owner).expect("that version has the edit");
        let method = class.method(&edit.method.name, &edit.method.descriptor).filter(|_| edit.field.is_none());
        let reason = if is_reached { "no input ran it" } else { "no member that can be called leads to it" };
        let marks = edit.marks.iter().map(|&id| &self.api.changes.marks()[id as usize]);
        let line = marks.filter(|mark| mark.side == Side::New).filter_map(|mark| mark.line).min();
        Edit {
            location: self.location(side, &class, line),
            ..self.of_member(&class, method.map(|it| &**it), name, edit.is_in, reason)
        }
    }

    /// A method that came or went changes nothing by itself, unless something calls it in place of another or by its
    /// annotations.
    fn of_member(
        &self,
        class: &Class,
        method: Option<&Method>,
        name: MemberName,
        is_in: [bool; 2],
        reason: &str,
    ) -> Edit {
        let kind = if name.params.is_some() { EditKind::Method } else { EditKind::Field };
        let edit = Edit::new(kind, name.subject(), fate(&format!("`{}`", name.title()), is_in), reason);
        let version = self.api.version(if is_in[1] { Side::New } else { Side::Old });
        let is_called_anyway = |method: &Method| {
            let overrides = |parent: &java::Name| {
                let overridden = version.class(parent).filter(|_| *parent != class.name);
                overridden
                    .is_some_and(|it| it.method(&method.name, &method.descriptor).is_some_and(|it| it.is_virtual()))
            };
            method.is_static_initialiser()
                || HOOKS.contains(&&*method.name)
                || version.supertypes(&class.name).iter().any(overrides)
        };
        match method {
            _ if is_in == [true; 2] => edit,
            Some(method) if is_called_anyway(method) => edit,
            Some(method) if self.is_renamed(class, method) || self.keeps_transaction(class, method) => {
                came_or_went(edit, Vec::new(), is_in)
            }
            _ => Edit {
                shown_by: (method.iter().flat_map(|it| self.with_other_params(class, it)))
                    .chain([routing::key(&edit.subject)])
                    .collect(),
                ..came_or_went(edit, method.map(|it| class.annotations_of(Some(it))).unwrap_or_default(), is_in)
            },
        }
    }

    /// For a handler that gained or lost a parameter, its edits in both versions. They are one to a reader.
    fn with_other_params(&self, class: &Class, method: &Method) -> Vec<String> {
        let resized = self.members.iter().filter(|it| it.is_resized() && *it.binary_class() == *class.name);
        let pairs = resized.filter_map(|it| Some([it.old.as_ref()?.method()?, it.new.as_ref()?.method()?]));
        let own = pairs.filter(|both| both.iter().any(|it| it.has_signature_of(method))).flatten();
        own.map(|it| member_name(self.api, &(&**it).into()).subject()).collect()
    }

    /// Whether it is a handler that the other version has under another name, which no request can tell.
    fn is_renamed(&self, class: &Class, method: &Method) -> bool {
        let Some(both) = self.in_both(&class.name) else { return false };
        let lacks = |class: &Class, it: &Method| class.method(&it.name, &it.descriptor).is_none();
        let [own, other] = if lacks(&both[0], method) { [Side::New, Side::Old] } else { Side::BOTH };
        let declared = |side: Side, it: &Method| {
            let (class, version) = (&both[side as usize], self.api.version(side));
            let annotations = (class.annotations_of(Some(it)), class.param_annotations(it));
            (it.descriptor.clone(), it.param_names.clone(), annotations, version.code_outline(it))
        };
        let is_twin = |it: &Arc<Method>| lacks(class, it) && declared(other, it) == declared(own, method);
        routes::of(self.api.version(own), method).is_some() && both[other as usize].methods.iter().any(is_twin)
    }

    /// Whether it is only transactional, just as the method of the other version whose place it took. Its callers then
    /// show the rest.
    fn keeps_transaction(&self, class: &Class, method: &Method) -> bool {
        let Some(both) = self.in_both(&class.name) else { return false };
        let (lacks, own) =
            (|class: &Class, it: &Method| class.method(&it.name, &it.descriptor).is_none(), Some(method));
        let other = &both[usize::from(!lacks(&both[0], method))];
        let mut rivals = other.methods.iter().filter(|it| it.access.is_public() && lacks(class, it)).peekable();
        matches!(class.annotations_of(own)[..], [only] if routes::name(only) == "Transactional")
            && rivals.peek().is_some()
            && rivals.all(|it| other.annotations_of(Some(it)) == class.annotations_of(own))
    }

    /// The abstract methods that only this version has, and for the new one the public constants of another value.
    fn without_code(&self, side: Side, both: &[Arc<Class>; 2]) -> Vec<Edit> {
        let (class, other) = (&both[side as usize], &both[side.other() as usize]);
        let is_in = Side::BOTH.map(|it| it == side);
        let mut edits = Vec::new();
        for method in class.methods.iter().filter(|it| it.access.is_abstract() && self.has(class, Some(&it.name))) {
            if other.method(&method.name, &method.descriptor).is_none() {
                edits.push(self.of_member(
                    class,
                    Some(method),
                    member_name(self.api, &(&**method).into()),
                    is_in,
                    "it has no code",
                ));
            }
        }
        for field in class.fields.iter().filter(|it| side == Side::New && it.access.is_public()) {
            let before = other.fields.iter().find(|it| it.name == field.name).and_then(|it| it.constant.as_ref());
            // By their text, since NaN differs from itself.
            let differs =
                before.zip(field.constant.as_ref()).is_some_and(|(a, b)| format!("{a:?}") != format!("{b:?}"));
            if differs && self.api.new.is_accessible(&class.name) && self.has(class, Some(&field.name)) {
                let name =
                    MemberName { class: class.source_name.to_string(), name: field.name.to_string(), params: None };
                edits.push(self.of_member(class, None, name, [true; 2], "it was not read"));
            }
        }
        edits.into_iter().map(|edit| Edit { location: self.location(side, class, None), ..edit }).collect()
    }

    /// One edit for a class that only this version has, with all that it holds.
    fn of_class(&self, side: Side, class: &Class) -> Option<Edit> {
        let is_outermost = class.outer.as_ref().map_or(!class.name.contains('$'), |it| self.in_both(it).is_some());
        let is_in = Side::BOTH.map(|it| it == side);
        let what = fate(&format!("`{}`", spec::simple_name(&class.source_name)), is_in);
        let edit = Edit::new(EditKind::Class, class.source_name.to_string(), what, "");
        let edit =
            Edit { location: self.location(side, class, None), shown_by: vec![routing::key(&edit.subject)], ..edit };
        (is_outermost && self.has(class, None)).then(|| came_or_went(edit, class.annotations_of(None), is_in))
    }
}

fn came_or_went(edit: Edit, annotations: Vec<&str>, is_in: [bool; 2]) -> Edit {
    if annotations.is_empty() {
        return Edit { status: if is_in[1] { EditStatus::Added } else { EditStatus::Removed }, reason: None, ..edit };
    }
    let what = format!("{}, with `{}`", edit.what, annotations.join(" "));
    Edit { kind: EditKind::Annotation, what, reason: Some(super::declarations::FOR_FRAMEWORK.into()), ..edit }
}
