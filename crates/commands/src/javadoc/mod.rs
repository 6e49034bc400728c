//! Oracles from Javadoc as entries of a report, and what runs make of them.

mod promises;
mod suspicions;
mod verify;

pub use promises::add_promises;
pub use verify::{doubts, verified};

use docs::{Evidence, TagName};
use java::Sources;
use model::{Member, Oracle, Source, Verdict};
use spec::Expr;

/// A member in scope with its oracles.
pub struct Translated<'t, 's> {
    pub sources: &'s Sources,
    pub member: &'t docs::Member<'s>,
    pub oracles: Vec<docs::Oracle<'t>>,
}

impl Translated<'_, '_> {
    pub fn entry(&self) -> Member {
        let oracles = self.oracles.iter().map(|oracle| entry(oracle, &oracle.expr, oracle.confidence()));
        Member { oracles: oracles.collect(), ..member_entry(self.member) }
    }

    /// The block tags that gave no oracle.
    pub fn untranslated(&self) -> impl Iterator<Item = &docs::Tag> {
        let tags = self.member.tags.iter().filter(|tag| tag.name != TagName::Text);
        tags.filter(|tag| !self.oracles.iter().any(|oracle| oracle.is_of(tag)))
    }

    /// Whether a tag names this class of exceptions, or one above it.
    fn documents(&self, thrown: &str) -> bool {
        let mut named = self.member.tags.iter().filter_map(|tag| tag.exception.as_ref());
        named.any(|class| self.sources.classes.is_subclass(thrown, class))
    }
}

pub fn member_entry(member: &docs::Member) -> Member {
    Member {
        class: member.class.source_name.to_string(),
        name: member.method.name.to_string(),
        params: member.param_types(),
        param_names: member.param_names(),
        returns: member.result_type(),
        ..Member::new(Verdict::Read)
    }
}

/// `claim` is the oracle's own formula, or one that stands for it.
fn entry(oracle: &docs::Oracle, claim: &Expr, confidence: f32) -> Oracle {
    let (source, tag) = match oracle.evidence {
        Evidence::Javadoc { tag, .. } => (Source::Javadoc, Some(tag_entry(tag, confidence))),
        Evidence::Annotation => (Source::Annotation, None),
        Evidence::Guard { .. } => (Source::Guard, None),
    };
    let exception = oracle.exception.as_ref().map(|class| class.replace('$', "."));
    Oracle { tag, ..Oracle::new(oracle.kind, claim.clone(), exception, source) }
}

pub fn tag_entry(tag: &docs::Tag, confidence: f32) -> model::Tag {
    let docs::Tag { name, subject, nth, text, file, line, .. } = tag.clone();
    let confidence = (f64::from(confidence) * 100.0).round() / 100.0;
    model::Tag { name, subject, nth, text, file, line, confidence }
}
