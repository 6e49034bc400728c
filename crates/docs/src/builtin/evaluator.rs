//! The features for the first task: whether a tag has an oracle.

use spec::JavaType;

use super::features::{Facts, add, first, outline, skeleton};
use super::linear::{Choice, feature};
use super::text::cue;
use super::trail::Trail;
use crate::question::{Kind, Question};
use crate::tokens::Token;
use crate::words::Word;

pub(super) fn choice(question: &Question, facts: &Facts) -> Choice {
    let &Facts { task, kind, sort, exception, .. } = facts;
    let mut found = Vec::new();
    add!(found, "task", task);
    add!(found, "sort", task, sort);
    add!(found, "exception", task, exception, facts.params.len().min(2));
    add!(found, "verb", task, sort, first(&facts.method, 1));
    add!(found, "length", task, facts.items.len().min(24) / 3);

    let framed = |words: Vec<Word>| [vec![0], words, vec![0]].concat();
    let forms = framed(facts.items.iter().map(|item| item.form).collect());
    let (outline, skeleton) = (framed(outline(&facts.items)), framed(skeleton(&facts.items)));
    for length in 1..=4 {
        for run in forms.windows(length).filter(|_| length <= 2) {
            add!(found, "words", kind, feature(run));
        }
        for run in outline.windows(length).filter(|_| length > 1) {
            add!(found, "outline", kind, feature(run));
        }
        for run in skeleton.windows(length) {
            add!(found, "skeleton", task, feature(run));
            if length <= 2 {
                add!(found, "skeleton and sort", kind, sort, feature(run));
            }
        }
        add!(found, "opening", task, sort, first(&outline[1..], length));
    }
    add!(found, "whole outline", kind, sort, feature(&outline));
    add!(found, "whole skeleton", kind, sort, feature(&skeleton));

    if question.kind != Kind::Pre {
        let mut named: Vec<Word> =
            facts.items.iter().map(|it| if it.params.is_empty() { it.cue } else { cue::PARAM }).collect();
        named.dedup();
        let named = framed(named);
        (3..=5)
            .flat_map(|length| named.windows(length))
            .for_each(|run| add!(found, "named outline", kind, feature(run)));
    }

    let trail = Trail::new(&facts.items, &[]);
    let is_vague = !facts.items.iter().any(|item| item.cue == cue::PARAM);
    let has_predicate = trail.predicate().is_some();
    add!(found, "vague", task, is_vague, has_predicate, sort);
    if question.kind != Kind::Pre {
        let types = &question.library.types;
        let receivers = [&question.site.class].into_iter().chain(question.site.params.iter().map(|(_, ty)| ty));
        for (place, receiver) in receivers.enumerate().filter(|(place, _)| *place > 0 || !question.site.is_static) {
            let receiver = types.of(receiver);
            for token in types.members(&receiver) {
                let Token::Member(symbol) = token else { continue };
                if symbol.name != question.member.method.name && trail.missing(symbol) == Some(0) {
                    add!(
                        found,
                        "member",
                        task,
                        place.min(1),
                        symbol.ty == JavaType::BOOLEAN,
                        symbol.is_open(),
                        sort == 1
                    );
                }
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    Choice::binary(found)
}
