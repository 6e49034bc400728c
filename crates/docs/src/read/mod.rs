//! The public members of a library, each with the tags that document it, its own or inherited.

mod comment;
mod markup;
pub(crate) mod nullness;
pub(crate) mod precedence;
mod wording;

use std::sync::Arc;

use java::{Class, Declaration, Method, Name, Sources, Type};
pub use model::TagName;

use comment::{Javadoc, Passage};
pub(crate) use wording::CONDITIONS;

pub struct Member<'s> {
    pub class: Arc<Class>,
    pub method: Arc<Method>,
    pub declaration: Declaration<'s>,
    pub tags: Vec<Tag>,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub name: TagName,
    /// The parameter, or the exception's simple name.
    pub subject: Option<String>,
    /// How many tags of the member with the same name and subject come before it.
    pub nth: usize,
    /// Plain, with code between backticks.
    pub text: String,
    pub file: String,
    pub line: usize,
    /// The place of the subject of a `@param`.
    pub param: Option<usize>,
    /// The class that a `@throws` names.
    pub exception: Option<Name>,
    /// The method whose comment has it. That one's names for classes and parameters are those of the text.
    pub author: Arc<Method>,
}

/// The public methods and constructors that the class itself declares in the sources.
pub fn members<'s>(sources: &'s Sources, class: &Arc<Class>) -> Vec<Member<'s>> {
    class.methods.iter().filter_map(|method| declared(sources, class, method)).collect()
}

/// The one of [`members`] that has the name and the [`Member::param_types`].
pub fn member<'s>(sources: &'s Sources, class: &Arc<Class>, name: &str, params: &[String]) -> Option<Member<'s>> {
    let is_it =
        |it: &&Arc<Method>| *it.name == *name && it.erased_params.iter().map(type_name).eq(params.iter().cloned());
    declared(sources, class, class.methods.iter().find(is_it)?)
}

fn declared<'s>(sources: &'s Sources, class: &Arc<Class>, method: &Arc<Method>) -> Option<Member<'s>> {
    let declaration = method.access.is_public().then(|| sources.declaration(method))??;
    Some(Member { class: class.clone(), method: method.clone(), declaration, tags: tags(sources, class, method) })
}

impl Member<'_> {
    /// Erased and qualified, as reports and labels name them.
    pub fn param_types(&self) -> Vec<String> {
        self.method.erased_params.iter().map(type_name).collect()
    }

    pub fn result_type(&self) -> Option<String> {
        self.method.erased_returns.as_ref().map(type_name)
    }

    pub fn param_names(&self) -> Vec<String> {
        param_names(&self.method).iter().map(ToString::to_string).collect()
    }
}

pub(crate) fn type_name(erased: &Type) -> String {
    erased.type_name().replace('$', ".")
}

pub(crate) fn param_names(method: &Method) -> &[Name] {
    method.param_names.as_deref().unwrap_or_default()
}

fn tags(sources: &Sources, class: &Class, method: &Arc<Method>) -> Vec<Tag> {
    let lineage = overridden(sources, class, method).into_iter().rev().chain([method.clone()]);
    let mut tags = lineage.fold(Vec::new(), |inherited, method| merged(written(sources, &method), inherited, &method));
    tags.retain(|tag| tag.name != TagName::Return || method.returns.is_some());
    for place in 0..tags.len() {
        let (earlier, rest) = tags.split_at_mut(place);
        rest[0].nth = earlier.iter().filter(|it| it.is_about(&rest[0])).count();
    }
    tags
}

/// Nearest first.
fn overridden(sources: &Sources, class: &Class, method: &Method) -> Vec<Arc<Method>> {
    // Overloads are told apart by erasure, except where the supertype's parameter is a variable.
    let fits = |parent: &Method| {
        let is_open =
            |ty: &Type| matches!(ty, Type::Var(_)) || matches!(ty, Type::Array(it) if matches!(**it, Type::Var(_)));
        parent.params.len() == method.params.len()
            && parent
                .params
                .iter()
                .zip(&parent.erased_params)
                .zip(&method.erased_params)
                .all(|((generic, erased), own)| erased == own || is_open(generic) && !matches!(own, Type::Prim(_)))
    };
    let supertypes = sources.classes.supertypes(&class.name);
    let parents = supertypes.iter().skip(1).filter(|_| method.is_virtual());
    let declared = |parent: Arc<Class>| {
        let alike = || parent.methods.iter().filter(|it| it.name == method.name && it.is_virtual());
        let is_overridden_elsewhere = |it: &Method| class.methods.iter().any(|own| own.has_signature_of(it));
        let exact = alike().find(|it| it.has_signature_of(method));
        exact.or_else(|| alike().find(|it| fits(it) && !is_overridden_elsewhere(it))).cloned()
    };
    parents
        .filter(|name| sources.classes.is_own(name))
        .filter_map(|name| declared(sources.classes.class(name)?))
        .collect()
}

/// The tags of the method's own comment.
fn written(sources: &Sources, method: &Arc<Method>) -> Vec<Tag> {
    let Some(declaration) = sources.declaration(method) else { return Vec::new() };
    let tag = |name, subject: Option<&str>, passage: &Passage| Tag {
        name,
        subject: subject.map(str::to_owned),
        nth: 0,
        text: passage.on_one_line(),
        file: declaration.path().to_owned(),
        line: passage.line,
        param: None,
        exception: None,
        author: method.clone(),
    };
    let mut javadoc = declaration.comment().map(Javadoc::parse).unwrap_or_default();
    let mut of_record = declaration.record_comment().map(Javadoc::parse).unwrap_or_default().tags;
    of_record.retain(|it| it.name == "param" && !javadoc.tags.iter().any(|own| own.subject == it.subject));
    javadoc.tags.splice(..0, of_record);

    let mut tags: Vec<Tag> = javadoc.description.sentences().iter().map(|it| tag(TagName::Text, None, it)).collect();
    for block in &javadoc.tags {
        let subject = block.subject.as_str();
        match block.name.as_str() {
            "param" => {
                let param = param_names(method).iter().position(|name| **name == *subject);
                tags.extend(param.map(|_| Tag { param, ..tag(TagName::Param, Some(subject), &block.passage) }));
            }
            "return" => tags.push(tag(TagName::Return, None, &block.passage)),
            "throws" if is_class_name(subject) => tags.push(Tag {
                exception: Some(sources.likely_class(&method.owner, subject)),
                ..tag(TagName::Throws, subject.rsplit('.').next(), &block.passage)
            }),
            _ => {}
        }
    }
    tags
}

fn is_class_name(written: &str) -> bool {
    let simple = written.rsplit('.').next().unwrap_or_default();
    simple.starts_with(char::is_uppercase) && written.chars().all(|c| c.is_alphanumeric() || "._$".contains(c))
}

/// Javadoc's rules: what a comment lacks, or asks for with `{@inheritDoc}`, comes from the overridden method. Its
/// exceptions come unasked only to a comment with no block tags, because an override may throw less.
fn merged(own: Vec<Tag>, mut inherited: Vec<Tag>, method: &Method) -> Vec<Tag> {
    for tag in inherited.iter_mut().filter(|tag| tag.name == TagName::Param) {
        tag.subject = tag.param.and_then(|place| param_names(method).get(place)).map(ToString::to_string);
    }
    let has_block_tags = own.iter().any(|tag| tag.name != TagName::Text);
    let is_lacking =
        |tag: &Tag| !(own.iter().any(|it| it.is_about(tag)) || tag.name == TagName::Throws && has_block_tags);
    let lacking: Vec<Tag> = inherited.iter().filter(|tag| is_lacking(tag)).cloned().collect();
    let mut tags = Vec::new();
    for mut tag in own {
        if tag.text.contains(markup::INHERITED) {
            tags.extend(inherited.extract_if(.., |it| it.is_about(&tag)));
            tag.text = tag.text.replace(markup::INHERITED, "").trim().to_owned();
            tags.extend(tag.text.contains(char::is_alphanumeric).then_some(tag));
        } else {
            tags.push(tag);
        }
    }
    tags.extend(lacking);
    tags
}

impl Tag {
    fn is_about(&self, other: &Tag) -> bool {
        (self.name, &self.subject) == (other.name, &other.subject)
    }
}
