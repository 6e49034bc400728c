//! The features for the second task: which of the legal tokens comes next.

use spec::{BinaryOp, JavaType, UnaryOp};

use super::features::{Facts, add, class, first, opposite, outline, shape, skeleton};
use super::linear::{Choice, Feature, feature};
use super::text::{Item, Mention, cue};
use super::trail::{self, Anchor, Place, Trail};
use crate::filter::Partial;
use crate::tokens::Token;
use crate::words::{Word, word};

/// How far features look from the cursor, in items.
const WINDOW: usize = 14;

pub(super) struct Step<'s> {
    facts: &'s Facts,
    pub trail: Trail<'s>,
    /// 0 at the start of a clause, 1 before any other operand, 2 after an operand, 3 where the clause may end.
    slot: u32,
    /// The class of the last token.
    last: u32,
    sort: u32,
    /// The cues from the next predicate on.
    predicate: Vec<Word>,
    /// Of the predicate that is being written.
    negation: u32,
}

pub(super) fn choice(facts: &Facts, partial: &Partial, legal: &[Token]) -> Choice {
    let step = Step::new(facts, partial, legal);
    let mut choice = Choice::default();
    step.state(partial, &mut choice.shared);
    step.text(&mut choice.shared);
    for token in legal {
        choice.add(class(token), |found| _ = step.candidate(token, found));
    }
    choice
}

impl<'s> Step<'s> {
    pub fn new(facts: &'s Facts, partial: &'s Partial, legal: &[Token]) -> Step<'s> {
        let trail = Trail::new(&facts.items, &partial.tokens);
        let slot = match partial.sort() {
            None => u32::from(!trail.is_at_clause_start()),
            Some(_) => 2 + u32::from(legal.contains(&Token::Binary(BinaryOp::And))),
        };
        let next = trail.predicate();
        let latest =
            trail.anchors.iter().rev().take(trail.clause().len().saturating_sub(1)).flatten().next().map(|it| it.at);
        Step {
            facts,
            slot,
            last: partial.tokens.last().map_or(99, class) as u32,
            sort: partial.sort().map_or(99, |sort| sort as u32),
            predicate: skeleton(facts.items[next.unwrap_or(facts.items.len())..].iter().take(WINDOW)),
            negation: if slot == 3 { latest.or(next) } else { next.or(latest) }.map_or(0, |at| trail.negation(at)),
            trail,
        }
    }

    /// What has been written, and what of the text is left.
    pub fn state(&self, partial: &Partial, found: &mut Vec<Feature>) {
        let &Step { facts, ref trail, slot, last, sort, negation, .. } = self;
        let (kind, clause, previous) = (facts.kind, shape(trail.clause()), shape(trail.previous_clause()));
        let connective = trail.tokens.iter().rfind(|token| trail::is_connective(token)).map_or(99, class);
        add!(found, "slot", slot, kind);
        add!(found, "last", slot, last, sort);
        add!(found, "waiting", slot, partial.waiting().map_or(99, class), last);
        add!(found, "clause", slot, kind, clause, negation);
        add!(found, "clauses", slot, kind, clause, previous, connective);
        add!(found, "so far", kind, shape(trail.tokens), facts.sort);
        add!(found, "exception", slot, facts.exception, last, sort);
        add!(found, "connective", slot, kind, connective, trail.clauses.len().min(4));
        add!(found, "negated", slot, last, negation, kind);
        let is_false_first = facts.items.iter().find(|it| [cue::TRUE, cue::FALSE].contains(&it.cue)).map(|it| it.cue);
        add!(found, "truth", slot, last, facts.sort, is_false_first.unwrap_or(0), trail.clauses.len().min(2));

        let waits = |(at, item): (usize, &Item)| {
            item.params.iter().filter(|(it, _)| trail.is_coordinated(at, *it)).map(|it| it.1).min()
        };
        let coordinated = facts.items.iter().enumerate().filter_map(waits).min().map_or(9, |mention| mention as u32);
        let list = skeleton(facts.items[trail.subject_at.saturating_sub(1)..].iter().take(WINDOW));
        add!(found, "coordinated", slot, kind, coordinated, connective);
        add!(found, "coordinated by", slot, kind, coordinated, first(&list, 3));
        let quantifier =
            facts.items[..trail.subject_at].iter().rev().take(3).find(|it| [cue::ANY, cue::ALL].contains(&it.cue));
        let subject = facts
            .items
            .get(trail.subject_at)
            .map_or([0; 3], |it| [it.cue, it.is_plural.into(), it.params.len().min(2) as u32]);
        let (quantifier, subject) = (quantifier.map_or(0, |it| it.cue), feature(&subject));
        add!(found, "quantified", slot, kind, coordinated.min(5), quantifier);
        add!(found, "several", slot, coordinated == 9, subject);
        add!(found, "quantified sort", slot, last, sort, quantifier, subject);
        let unused = |it: &(usize, &Item)| !trail.is_used[it.0];
        let (behind, ahead): (Vec<_>, Vec<_>) =
            facts.items.iter().enumerate().filter(unused).partition(|it| it.0 < trail.cursor);
        let names = ahead.iter().filter(|(_, item)| item.cue == cue::PARAM).count();
        let predicates = ahead.iter().filter(|(_, item)| item.is_predicate()).count();
        add!(found, "left", slot, kind, names.min(2), predicates.min(3), coordinated.min(1));
        for (side, items) in [behind, ahead].into_iter().enumerate() {
            let mut cues = skeleton(items.into_iter().map(|(_, item)| item));
            cues.sort_unstable();
            cues.dedup();
            cues.into_iter().for_each(|cue| add!(found, "unused", slot, kind, side, cue));
        }
    }

    /// The words around the cursor.
    fn text(&self, found: &mut Vec<Feature>) {
        let &Step { facts, ref trail, ref predicate, slot, last, sort, negation } = self;
        let (kind, clause, previous) = (facts.kind, shape(trail.clause()), shape(trail.previous_clause()));
        let ahead = || facts.items[trail.cursor..].iter().take(WINDOW);
        let behind = || facts.items[..trail.cursor].iter().rev().take(WINDOW);
        let forms: Vec<Word> = ahead().take(4).map(|item| item.form).collect();
        let (outline_ahead, skeleton_ahead) = (outline(ahead()), skeleton(ahead()));
        let (outline_behind, skeleton_behind) = (outline(behind()), skeleton(behind()));
        for length in 1..=4 {
            add!(found, "outline", slot, first(&outline_ahead, length));
            add!(found, "skeleton", slot, kind, first(&skeleton_ahead, length));
            add!(found, "skeleton after", slot, clause, first(&skeleton_ahead, length));
            add!(found, "predicate", slot, last, negation, first(predicate, length));
            add!(found, "behind", slot, last, first(&skeleton_behind, length));
        }
        for length in 1..=2 {
            add!(found, "words", slot, first(&forms, length));
            add!(found, "predicate and sort", slot, sort, last, first(predicate, length));
            add!(found, "predicate and clauses", slot, clause, previous, first(predicate, length));
            add!(found, "around", slot, kind, first(&outline_behind, length), first(&outline_ahead, 2));
        }
        let lead = skeleton(facts.items[..trail.predicate().unwrap_or(0)].iter().rev().take(4));
        for length in 1..=2 {
            add!(found, "lead", slot, kind, last, first(&lead, length), first(predicate, 2));
        }
        let last_predicate =
            facts.items.iter().rposition(Item::is_predicate).map(|at| (facts.items[at].cue, trail.negation(at)));
        add!(
            found,
            "last predicate",
            slot,
            kind,
            shape(trail.tokens),
            last_predicate.map_or(0, |(cue, negation)| cue ^ negation)
        );
        add!(found, "predicate and exception", slot, clause, facts.exception, first(predicate, 1), previous);
        ahead().take(6).for_each(|item| add!(found, "near", slot, item.form));
        behind().take(3).for_each(|item| add!(found, "just read", slot, last, item.form));
        if trail.tokens.len() <= 1 {
            facts.items.iter().take(WINDOW).for_each(|item| add!(found, "anywhere", slot, kind, item.form));
        }
    }

    /// Gives the place in the text that accounts for the token.
    pub fn candidate(&self, token: &Token, found: &mut Vec<Feature>) -> Option<Anchor> {
        let &Step { facts, ref trail, ref predicate, slot, last, negation, .. } = self;
        let (class, anchor) = (class(token), trail.anchor(token));
        let (place, fit) = anchor.map_or((99, 99), |anchor| (anchor.place as u32, anchor.fit));
        add!(found, "anchor", slot, class, place, fit);
        if let Some(anchor) = anchor {
            let cue_at = |at: usize| facts.items.get(at).map_or(0, |item| item.cue);
            let (before, after) = (cue_at(anchor.at.wrapping_sub(1)), cue_at(anchor.at + 1));
            let is_operand = slot < 2;
            add!(found, "any anchor", slot, place, fit, last);
            add!(found, "distance", is_operand, anchor.at.abs_diff(trail.cursor).min(8), anchor.at < trail.cursor);
            add!(found, "before anchor", slot, class, before, place);
            add!(found, "after anchor", slot, class, after, facts.kind);
            add!(found, "negated anchor", slot, class, facts.kind, last, trail.negation(anchor.at));
            add!(found, "around anchor", slot, class, before, cue_at(anchor.at), after);
        }
        let echo = trail.previous_clause().get(trail.clause().len()) == Some(token);
        let uses = trail.tokens.iter().filter(|written| *written == token).count().min(2);
        if uses > 0 {
            add!(found, "again", slot, class, uses, echo, trail.clause().contains(token), place);
        }
        match token {
            Token::Param(_, param) => self.param(*param, place, uses, found),
            Token::Binary(op) => {
                let meant = if negation == 0 { *op } else { opposite(*op) };
                (1..=3).for_each(|length| add!(found, "meant", slot, meant, first(predicate, length)));
                let joint = facts.items[trail.cursor..].iter().find(|item| [cue::OR, cue::AND].contains(&item.cue));
                add!(found, "joined", slot, meant, joint.map_or(0, |item| item.cue));
                let is_said = anchor.is_some_and(|it| facts.items[it.at].cue != cue::BETWEEN);
                let said = facts.items[trail.cursor..].iter().take(2).find(|item| item.is_predicate());
                add!(found, "said", slot, class, is_said, said.map_or(0, |item| item.cue), negation == 1);
                let earlier = trail.previous_clause().iter().find(|token| matches!(token, Token::Binary(_)));
                add!(
                    found,
                    "meant after",
                    slot,
                    op_class(earlier),
                    class,
                    trail.previous_clause().first() == trail.clause().first()
                );
                let closing =
                    facts.items[trail.cursor..].iter().skip_while(|item| !matches!(item.cue, cue::NUMBER | cue::PARAM));
                add!(found, "bound", slot, class, op_class(earlier), first(&skeleton(closing.take(4)), 3));
            }
            Token::Unary(UnaryOp::Not) => add!(found, "not", negation, last),
            _ => {}
        }
        if let Some(symbol) = trail::symbol(token) {
            let name = word(&symbol.name);
            add!(found, "name", name);
            if anchor.is_some() || uses > 0 {
                add!(found, "name and predicate", name, first(predicate, 1));
            }
            if let Some(anchor) = anchor {
                let is_number = symbol.ty.is_primitive() && symbol.ty != JavaType::BOOLEAN;
                add!(found, "declared", class, fit, symbol.is_open(), symbol.stems.len().min(3));
                add!(
                    found,
                    "typed",
                    symbol.ty == JavaType::BOOLEAN,
                    is_number,
                    first(predicate, 1),
                    anchor.place <= Place::JustBehind
                );
                add!(found, "anchored name", name, place);
            }
        }
        anchor
    }

    fn param(&self, param: usize, place: u32, uses: usize, found: &mut Vec<Feature>) {
        let &Step { facts, ref trail, ref predicate, slot, last, .. } = self;
        let sort = facts.params[param];
        let mention = facts.items.iter().filter_map(|item| item.mention_of(param)).min();
        let best = facts.items.iter().flat_map(|item| &item.params).map(|(_, mention)| *mention).min();
        let alike = facts.params.iter().filter(|other| other.is_primitive() == sort.is_primitive()).count();
        let is_subject = facts.subject == Some(param);
        let latest =
            trail.tokens.iter().rev().find_map(|it| if let Token::Param(_, place) = it { Some(*place) } else { None });
        add!(found, "subject", slot, is_subject, facts.subject.is_some(), uses);
        add!(found, "param sort", slot, sort, first(predicate, 1));
        add!(found, "param exception", slot, sort, facts.exception, uses);
        add!(
            found,
            "mentioned",
            slot,
            mention.map_or(9, |it| it as u32),
            mention == best,
            best == Some(Mention::Name),
            alike.min(2),
            uses
        );
        add!(found, "order", slot, latest.map_or(param + 9, |latest| param.wrapping_sub(latest).min(3)), place);
        add!(found, "like the latest", slot, last, latest.is_some_and(|latest| facts.params[latest] == sort), uses);
        if trail
            .previous_clause()
            .iter()
            .find(|it| **it != Token::Open)
            .is_some_and(|it| matches!(it, Token::Param(_, at) if *at == param))
        {
            let ahead = outline(facts.items[trail.cursor..].iter().take(WINDOW));
            (1..=3).for_each(|length| add!(found, "same subject", slot, first(&ahead, length)));
        }
    }
}

fn op_class(token: Option<&Token>) -> usize {
    token.map_or(99, class)
}
