//! What a scorer is asked: the oracle of one kind that one tag states, if any.

use java::{Name, Sources};
pub use model::Kind;
use spec::{BinaryOp, Expr, Moment, Site};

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

impl Question<'_, '_> {
    /// Whether it is one of the misreadings that scorers are sure of, since they fit the text word for word.
    pub(crate) fn is_misread_as(&self, translation: &Expr) -> bool {
        self.takes_type_for_param(translation)
            || self.takes_elements_for_their_container(translation)
            || self.takes_any_object_for_this(translation)
    }

    /// "A `Box` instance" is some box, where "this instance" is the very one.
    fn takes_any_object_for_this(&self, translation: &Expr) -> bool {
        let words: Vec<_> = lexemes(&self.tag.text).iter().map(|word| word.text.to_lowercase()).collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.iter().any(|it| word.starts_with(it)));
        translation.has(&Expr::binary(BinaryOp::Eq, Expr::Result, Expr::This))
            && words.iter().take(2).any(|word| matches!(&**word, "a" | "an"))
            && !has(&["this", "itself", "self", "same", "chain", "fluent"])
    }

    /// "True if any of the names is empty" does not say that the result is `names.length == 0`.
    fn takes_elements_for_their_container(&self, translation: &Expr) -> bool {
        let words: Vec<_> = lexemes(&self.tag.text).iter().map(|word| word.text.to_lowercase()).collect();
        let speaks_of_elements = words.windows(3).any(|words| {
            matches!([&*words[0], &words[1], &words[2]], ["if" | "when" | "whether", "any" | "all" | "none", "of"])
        });
        let reads_elements = |part: &Expr| match part {
            Expr::Call(_, _, args) => !args.is_empty(),
            _ => matches!(part, Expr::Stream { .. } | Expr::Range { .. } | Expr::Index(..)),
        };
        let method = &self.member.method;
        let is_container = |(name, ty): (&Name, &java::Type)| {
            let is_collection = |class: &Name| self.library.sources.classes.is_subclass(class, "java.util.Collection");
            translation.mentions(name)
                && (matches!(ty, java::Type::Array(_)) || ty.class_name().is_some_and(is_collection))
        };
        speaks_of_elements
            && matches!(translation, Expr::Binary(BinaryOp::Eq, left, _) if **left == Expr::Result)
            && !translation.contains(&reads_elements)
            && crate::read::param_names(method).iter().zip(&method.params).any(is_container)
    }

    /// Some authors start each `@return` with the result's type, as in "`Box` this box". That names no parameter `box`.
    fn takes_type_for_param(&self, translation: &Expr) -> bool {
        let words = lexemes(&self.tag.text);
        let returned = self.member.method.returns.as_ref().and_then(java::Type::class_name);
        let Some((first, class)) = words.first().zip(returned).filter(|_| self.tag.name == TagName::Return) else {
            return false;
        };
        let is_mistaken = |name: &Name| {
            let is_quoted = words.iter().any(|word| word.is_code && word.text == &**name);
            name.eq_ignore_ascii_case(first.text) && !is_quoted && translation.mentions(name)
        };
        class.rsplit(['.', '$']).next() == Some(first.text)
            && crate::read::param_names(&self.member.method).iter().any(is_mistaken)
    }
}
