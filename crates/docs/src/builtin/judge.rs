//! The features for the third task: whether a finished oracle is right. They ask what it leaves unexplained.

use super::features::{Facts, add, class, outline, shape, skeleton};
use super::linear::{Choice, feature};
use super::text::{Item, cue};
use super::trail::{self, Trail};
use crate::decode::Draft;
use crate::tokens::Token;

/// A probability counts by how many of these it passes.
const LEVELS: [f32; 12] = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98];

pub(super) fn choice(facts: &Facts, has_oracle: f32, draft: &Draft) -> Choice {
    let (tokens, task) = (&draft.partial.tokens, facts.task);
    let trail = Trail::new(&facts.items, tokens);
    let mut found = Vec::new();
    for (which, probability) in [has_oracle, draft.probability, has_oracle * draft.probability].into_iter().enumerate()
    {
        LEVELS.iter().enumerate().for_each(|(step, level)| add!(found, "level", which, step, probability > *level));
    }
    add!(found, "judged task", task);
    add!(found, "shape", task, shape(tokens));
    add!(found, "tokens", tokens.len().min(24) / 4);
    for (token, anchor) in tokens.iter().zip(&trail.anchors) {
        let is_named =
            trail::symbol(token).is_some() || matches!(token, Token::Param(..) | Token::This | Token::Literal(_));
        // Comments speak of an object's class without saying so: "is not an array".
        let is_implied = trail::symbol(token).is_some_and(|symbol| &*symbol.name == "getClass");
        if is_named && !is_implied && !matches!(token, Token::Param(_, place) if facts.subject == Some(*place)) {
            add!(found, "grounded", class(token), anchor.map_or(99, |anchor| anchor.fit));
        }
    }

    let unused = |range: std::ops::Range<usize>| {
        range.filter(|&at| !trail.is_used[at]).map(|at| &facts.items[at]).collect::<Vec<&Item>>()
    };
    let start = trail.is_used.iter().position(|is_used| *is_used).unwrap_or(0);
    let end = trail.is_used.iter().rposition(|is_used| *is_used).map_or(0, |last| last + 1);
    let parts = [unused(0..start), unused(start..end), unused(end..facts.items.len())];
    for (part, items) in parts.iter().enumerate() {
        skeleton(items.iter().copied()).into_iter().for_each(|cue| add!(found, "unexplained", facts.kind, part, cue));
        add!(
            found,
            "unexplained words",
            facts.kind,
            part,
            items.iter().filter(|item| item.cue == cue::WORD).count().min(3)
        );
        add!(
            found,
            "unexplained predicates",
            facts.kind,
            items.iter().filter(|item| item.is_predicate()).count().min(2)
        );
    }
    let (before, after) = (outline(parts[0].iter().rev().copied()), outline(parts[2].iter().copied()));
    for length in 1..=3 {
        add!(found, "led by", facts.kind, feature(&before[..length.min(before.len())]), length);
        add!(found, "followed by", facts.kind, feature(&after[..length.min(after.len())]), length);
    }
    let is_written = |place: usize| tokens.iter().any(|token| matches!(token, Token::Param(_, at) if *at == place));
    for item in facts.items.iter().filter(|_| facts.subject.is_none()) {
        for (_, mention) in item.params.iter().filter(|(place, _)| !is_written(*place)) {
            add!(found, "unwritten", facts.kind, *mention, item.is_plural);
        }
    }
    // A draft that accounts for every word is right even where its words seldom have an oracle.
    let is_filler = |item: &&&Item| item.cue != cue::WORD && !item.is_predicate() && item.cue != cue::PARAM;
    let open = parts.iter().flatten().filter(|item| !is_filler(item)).count().min(4);
    add!(found, "open", facts.kind, open, draft.probability > 0.5, tokens.len() > 4);
    found.sort_unstable();
    found.dedup();
    Choice::binary(found)
}
