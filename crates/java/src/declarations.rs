//! Edits to what a class declares, whose meaning lies in a framework or in the JVM rather than in its code.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::access::{SYNCHRONIZED, TRANSIENT, VOLATILE};
use crate::model::Annotated;
use crate::{Access, Class, ClassPath, Constant, Field, Method, Name, Type};

#[derive(Clone, Debug)]
pub struct DeclarationEdit {
    /// As the new version has it.
    pub class: Arc<Class>,
    pub target: Target,
    pub kind: DeclarationKind,
    /// What the old and the new version say, as Java. At least one says something.
    pub texts: [Option<String>; 2],
    /// The qualified names of the annotations that came, went or changed.
    pub annotations: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Target {
    Class,
    Field(Arc<Field>),
    /// With the index of a parameter, if it is about one.
    Method(Arc<Method>, Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Annotation,
    /// A getter that came or went, in a class that a binder may write. Only `explore` knows which those are.
    Property,
    Modifier,
    Supertype,
    SerialVersion,
}

/// For the own classes that both versions have, but not the local ones, which have no name to pair them by.
pub fn declaration_edits(old: &ClassPath, new: &ClassPath) -> Vec<DeclarationEdit> {
    let mut edits = Vec::new();
    for class in new.own_classes().iter().filter(|it| new.file(&it.name).is_some_and(|file| !file.is_local)) {
        let Some(before) = old.class(&class.name).filter(|_| old.is_own(&class.name)) else { continue };
        let mut pair = Pair { classes: [&before, class], edits: Vec::new() };
        pair.annotations();
        pair.modifiers();
        pair.supertypes();
        pair.serial_version();
        edits.extend(pair.edits);
    }
    edits
}

struct Pair<'p> {
    classes: [&'p Arc<Class>; 2],
    edits: Vec<DeclarationEdit>,
}

impl Pair<'_> {
    fn add(&mut self, target: Target, kind: DeclarationKind, texts: [Option<String>; 2]) {
        if texts[0] != texts[1] {
            let class = self.classes[1].clone();
            self.edits.push(DeclarationEdit { class, target, kind, texts, annotations: Vec::new() });
        }
    }

    /// One that came and one that went in the same place are one edit.
    fn add_all(&mut self, target: &Target, kind: DeclarationKind, [gone, come]: [Vec<String>; 2]) {
        let joined = |texts: Vec<String>| (!texts.is_empty()).then(|| texts.join(" "));
        self.add(target.clone(), kind, [joined(gone), joined(come)]);
    }

    fn annotations(&mut self) {
        let [old, new] = self.classes.map(|class| &class.annotations);
        let only_in = |own: &'_ [Annotated], other: &[Annotated]| -> Vec<Annotated> {
            own.iter().filter(|it| other.binary_search(it).is_err()).cloned().collect()
        };
        let differing = [only_in(old, new), only_in(new, old)];
        let places: BTreeSet<_> = differing.iter().flatten().map(|it| (&it.member, it.param)).collect();
        for (member, param) in places {
            let Some(target) = self.target(member, param) else { continue };
            let there = |side: usize| differing[side].iter().filter(|it| (&it.member, it.param) == (member, param));
            // From `javax` to `jakarta`, only the package tells.
            let text = |side: usize, it: &Annotated| match there(1 - side).any(|other| other.text == it.text) {
                true => format!("@{}", it.class),
                false => it.text.clone(),
            };
            let texts = [0, 1].map(|side| there(side).map(|it| text(side, it)).collect::<Vec<_>>());
            let known = self.edits.len();
            if !self.repeats_component(&target, &texts) {
                self.add_all(&target, DeclarationKind::Annotation, texts);
            }
            if let Some(edit) = self.edits.get_mut(known) {
                edit.annotations = there(0).chain(there(1)).map(|it| it.class.clone()).collect();
            }
        }
    }

    /// A method that one version alone has is an edit as a whole. A field has no code to stand for it.
    fn target(&self, member: &str, param: Option<usize>) -> Option<Target> {
        let Some(at) = member.find('(') else {
            let field = self.classes.iter().rev().find_map(|class| class.fields.iter().find(|it| *it.name == *member));
            return Some(field.map_or(Target::Class, |field| Target::Field(field.clone())));
        };
        let [old, new] = self.classes.map(|class| class.method(&member[..at], &member[at..]));
        let is_written = |method: &&Arc<Method>| !method.access.is_synthetic();
        old.and(new).filter(is_written).map(|method| Target::Method(method.clone(), param))
    }

    /// The annotation of a record's component stands on its field, its accessor and its constructor's parameter.
    fn repeats_component(&self, target: &Target, texts: &[Vec<String>; 2]) -> bool {
        let class = self.classes[1];
        let Target::Method(method, param) = target else { return false };
        let mut components = class.fields.iter().filter(|it| !it.access.is_static());
        let component = match param.filter(|_| method.is_constructor()) {
            Some(at) => components.nth(at),
            None => components.find(|it| it.name == method.name),
        };
        let is_on_field = |field: &Arc<Field>| {
            let has = |side: usize, text| {
                self.classes[side].annotations.iter().any(|it| *it.member == *field.name && it.text == text)
            };
            (0..2).all(|side| texts[side].iter().all(|text| has(side, text.clone())))
        };
        class.superclass.as_ref().is_some_and(|it| it.is_class("java.lang.Record"))
            && component.is_some_and(is_on_field)
    }

    fn modifiers(&mut self) {
        let [old, new] = self.classes;
        let differing = |pair: [Access; 2], words: &[(u16, &str)]| {
            let is_only_in = |side: usize, flag: u16| pair[side].0 & !pair[1 - side].0 & flag != 0;
            [0, 1].map(|side| words.iter().filter(|it| is_only_in(side, it.0)).map(|it| it.1.to_owned()).collect())
        };
        for field in new.fields.iter().filter(|it| !it.access.is_synthetic()) {
            if let Some(before) = old.fields.iter().find(|it| it.name == field.name) {
                let texts =
                    differing([before.access, field.access], &[(TRANSIENT, "transient"), (VOLATILE, "volatile")]);
                self.add_all(&Target::Field(field.clone()), DeclarationKind::Modifier, texts);
            }
        }
        for method in &new.methods {
            if let Some(before) = old.method(&method.name, &method.descriptor) {
                let texts = differing([before.access, method.access], &[(SYNCHRONIZED, "synchronized")]);
                self.add_all(&Target::Method(method.clone(), None), DeclarationKind::Modifier, texts);
            }
        }
    }

    fn supertypes(&mut self) {
        let named = |class: &Class| -> Vec<(&str, Name)> {
            let superclass = class.superclass.iter().filter(|it| !it.is_class("java.lang.Object"));
            let word = if class.access.is_interface() { "extends" } else { "implements" };
            let all = superclass.map(|it| ("extends", it)).chain(class.interfaces.iter().map(|it| (word, it)));
            all.filter_map(|(word, it): (_, &Type)| Some((word, it.class_name()?.clone()))).collect()
        };
        let both = self.classes.map(|class| named(class));
        let only_in = |side: usize| both[side].iter().filter(|it| !both[1 - side].contains(it)).collect::<Vec<_>>();
        let texts = [0, 1].map(|side| only_in(side).iter().map(|(word, name)| format!("{word} {name}")).collect());
        self.add_all(&Target::Class, DeclarationKind::Supertype, texts);
    }

    fn serial_version(&mut self) {
        let texts =
            self.classes.map(|class| match class.fields.iter().find(|it| &*it.name == "serialVersionUID")?.constant {
                Some(Constant::Long(value)) => Some(format!("serialVersionUID = {value}L")),
                _ => None,
            });
        self.add(Target::Class, DeclarationKind::SerialVersion, texts);
    }
}
