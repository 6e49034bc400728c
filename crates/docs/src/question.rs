//! What a scorer is asked: the oracle of one kind that one tag states, if any.

use java::{Name, Sources};
pub use model::Kind;
use spec::{Expr, Moment, Site};

use crate::read::{Member, Tag, TagName};
use crate::tokens::Types;
use crate::words::lexemes;

/// The sources of one version, and what is known of their types so far.
pub struct Library<'s> {
    pub sources: &'s Sources,
    pub(crate) types: Types<'s>,
}

pub struct Question<'q, 's> {
    pub library: &'q Library<'s>,
    pub member: &'q Member<'s>,
    pub tag: &'q Tag,
    pub kind: Kind,
    pub exception: Option<Name>,
    pub site: Site,
}

impl<'s> Library<'s> {
    pub fn new(sources: &'s Sources) -> Library<'s> {
        Library { sources, types: Types::new(&sources.classes) }
    }

    /// One for a block tag. A sentence of the description has one for each kind that it could state.
    pub fn questions<'q>(&'q self, member: &'q Member<'s>, tag: &'q Tag) -> Vec<Question<'q, 's>> {
        let exception = match tag.name {
            TagName::Text => self.exception_in(tag),
            _ => tag.exception.clone(),
        };
        let has_receiver = !member.method.is_constructor() && !member.method.access.is_static();
        let is_asked = |kind: &Kind| match (tag.name, kind) {
            (TagName::Param, Kind::Pre) | (TagName::Return, Kind::Post) => true,
            (TagName::Throws | TagName::Text, Kind::Throws) => exception.is_some(),
            (TagName::Text, Kind::Pre) => exception.is_none() && !member.method.params.is_empty(),
            (TagName::Text, Kind::Post) => exception.is_none() && (member.method.returns.is_some() || has_receiver),
            _ => false,
        };
        let question = |kind| Question {
            library: self,
            member,
            tag,
            kind,
            exception: exception.clone(),
            site: self.site(member, kind),
        };
        [Kind::Pre, Kind::Post, Kind::Throws].into_iter().filter(is_asked).map(question).collect()
    }

    fn exception_in(&self, tag: &Tag) -> Option<Name> {
        let names = lexemes(&tag.text).into_iter().map(|lexeme| lexeme.text);
        let mut classes = names
            .filter(|name| name.ends_with("Exception") || name.ends_with("Error"))
            .filter_map(|name| self.sources.class_named(&tag.author.owner, name));
        classes.find(|class| self.sources.classes.is_subclass(class, "java.lang.Throwable"))
    }

    pub fn site(&self, member: &Member, kind: Kind) -> Site {
        let moment = if kind == Kind::Post { Moment::After } else { Moment::Before };
        self.sources.classes.call_site(
            &member.class.name,
            &member.method,
            crate::read::param_names(&member.method),
            moment,
        )
    }

    /// Whether the type checker takes it for a condition there.
    pub(crate) fn accepts(&self, expr: &Expr, site: &Site) -> bool {
        spec::check_condition(expr, site, &self.sources.classes).is_ok()
    }
}
