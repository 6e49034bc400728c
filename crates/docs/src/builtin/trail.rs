//! Follows the tokens so far through the text: which words they account for, and where the reading has got to.

use spec::{BinaryOp, Literal};

use super::text::{Item, cue};
use crate::tokens::{Symbol, Token};
use crate::words::{Word, stem};

pub(super) struct Trail<'t> {
    pub items: &'t [Item],
    pub tokens: &'t [Token],
    /// The first item after what was last read.
    pub cursor: usize,
    pub is_used: Vec<bool>,
    /// Where the subject of the latest clause is named.
    pub subject_at: usize,
    /// The place in `tokens` at which each clause starts, the one in the making too.
    pub clauses: Vec<usize>,
    /// For each token, the item that it stands for.
    pub anchors: Vec<Option<Anchor>>,
}

#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub at: usize,
    /// How well the item fits: a [`super::text::Mention`], or how much of a name is missing. 0 is best.
    pub fit: u32,
    pub place: Place,
}

/// Where an item lies, seen from the cursor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// The `b` of "a or b is null", once `a` is dealt with.
    Coordinated,
    /// No other subject and no predicate comes before it.
    Next,
    /// No predicate comes before it.
    Soon,
    JustBehind,
    Ahead,
    Behind,
    FarAhead,
    Used,
}

impl<'t> Trail<'t> {
    pub fn new(items: &'t [Item], tokens: &'t [Token]) -> Trail<'t> {
        let is_used = vec![false; items.len()];
        let mut trail =
            Trail { items, tokens: &[], cursor: 0, is_used, subject_at: 0, clauses: vec![0], anchors: Vec::new() };
        for (count, token) in tokens.iter().enumerate() {
            trail.follow(token);
            trail.tokens = &tokens[..=count];
        }
        trail
    }

    fn follow(&mut self, token: &Token) {
        let anchor = self.anchor(token);
        if let Some(Anchor { at, place, .. }) = anchor {
            let is_subject = self.is_at_clause_start() && matches!(token, Token::Param(..) | Token::This);
            let is_passed =
                place == Place::Ahead && (!is_subject || !self.tokens.is_empty() && !self.tokens.contains(token));
            if place <= Place::Soon || is_passed || *token == Token::If && at >= self.cursor {
                self.cursor = at + 1;
                self.subject_at = if is_subject { at } else { self.subject_at };
            }
            self.is_used[at] |= place != Place::FarAhead && (place != Place::Ahead || is_passed);
            if let Some(symbol) = symbol(token) {
                let near = at.saturating_sub(3)..self.items.len().min(at + 4);
                for other in
                    near.filter(|&other| symbol.stems.iter().any(|stem| self.items[other].stems.contains(stem)))
                {
                    self.is_used[other] = true;
                    self.cursor = if self.cursor > at { self.cursor.max(other + 1) } else { self.cursor };
                }
            }
        }
        self.anchors.push(anchor);
        if is_connective(token) || matches!(token, Token::Stream(_)) {
            self.clauses.push(self.tokens.len() + 1);
        }
    }

    /// The tokens of the clause in the making.
    pub fn clause(&self) -> &'t [Token] {
        &self.tokens[self.clauses[self.clauses.len() - 1]..]
    }

    pub fn previous_clause(&self) -> &'t [Token] {
        if let [.., start, end] = self.clauses[..] { &self.tokens[start..end - 1] } else { &[] }
    }

    pub fn is_at_clause_start(&self) -> bool {
        self.clause().iter().all(|token| *token == Token::Open)
    }

    /// The item that best accounts for the token, were it written now.
    pub fn anchor(&self, token: &Token) -> Option<Anchor> {
        let missing = match symbol(token) {
            Some(symbol) => self.missing(symbol)?,
            None => 0,
        };
        let fitting = self.items.iter().enumerate().filter_map(|(at, item)| Some((at, missing + fit(token, item)?)));
        let anchors = fitting.map(|(at, fit)| Anchor { at, fit, place: self.place(at, token) });
        let anchor = anchors.min_by_key(|it| (it.place, it.at.abs_diff(self.cursor)))?;
        let is_operator = matches!(token, Token::Binary(_));
        (!is_operator || anchor.place <= Place::JustBehind).then_some(anchor)
    }

    /// 0 if every word of the name is in the text, 1 if its last is, 2 if another is.
    pub fn missing(&self, symbol: &Symbol) -> Option<u32> {
        let is_said = |stem: &Word| self.items.iter().any(|item| says(item, *stem));
        let said = symbol.stems.iter().filter(|stem| is_said(stem)).count();
        (said > 0).then(|| {
            if said == symbol.stems.len() { 0 } else { 2 - u32::from(symbol.stems.last().is_some_and(is_said)) }
        })
    }

    fn place(&self, at: usize, token: &Token) -> Place {
        let between = if at < self.cursor { &self.items[at + 1..self.cursor] } else { &self.items[self.cursor..at] };
        let predicates = between.iter().filter(|item| item.is_predicate()).count();
        if at >= self.cursor {
            let is_other = |item: &Item| !item.params.is_empty() && fit(token, item).is_none();
            return match predicates {
                0 if between.iter().any(is_other) => Place::Soon,
                0 => Place::Next,
                1 => Place::Ahead,
                _ => Place::FarAhead,
            };
        }
        match token {
            Token::Param(_, place) if self.is_at_clause_start() && self.is_coordinated(at, *place) => {
                Place::Coordinated
            }
            _ if self.is_used[at] => Place::Used,
            _ if predicates == 0 => Place::JustBehind,
            _ => Place::Behind,
        }
    }

    /// Whether the item names the parameter in one list with the latest subject, and the parameter has not had its turn.
    pub fn is_coordinated(&self, at: usize, param: usize) -> bool {
        let is_written = self.tokens.iter().any(|token| matches!(token, Token::Param(_, place) if *place == param));
        let is_listed = (self.subject_at..self.cursor).contains(&at)
            && !self.items[self.subject_at..at].iter().any(Item::is_predicate);
        let has_turn = !is_written || !self.is_used[at] && self.items[at].cue == cue::PARAM;
        is_listed
            && has_turn
            && self.tokens.last() != Some(&Token::If)
            && self.tokens.iter().any(|it| matches!(it, Token::Param(..)))
    }

    /// The next item that says something of a subject.
    pub fn predicate(&self) -> Option<usize> {
        (self.cursor..self.items.len()).find(|&at| self.items[at].is_predicate())
    }

    /// 1 if a "not" stands before the item, 2 if one stands before an earlier predicate of the same subject.
    pub fn negation(&self, at: usize) -> u32 {
        let is_boundary = |item: &Item| {
            item.is_subject() && item.cue != cue::HINT || [cue::IF, cue::STOP, cue::MUST, cue::OPEN].contains(&item.cue)
        };
        let mut is_carried = false;
        for (before, item) in self.items[..at].iter().enumerate().rev() {
            if item.cue == cue::NOT {
                return 1 + u32::from(is_carried);
            }
            if is_boundary(item) {
                return u32::from(before > 0 && item.is_subject() && self.items[before - 1].cue == cue::NOT);
            }
            is_carried |= item.is_predicate();
        }
        0
    }
}

pub(super) fn is_connective(token: &Token) -> bool {
    matches!(
        token,
        Token::Binary(BinaryOp::And | BinaryOp::Or) | Token::If | Token::Iff | Token::Also | Token::Then | Token::Else
    )
}

pub(super) fn symbol(token: &Token) -> Option<&Symbol> {
    use Token::*;
    if let Constant(it) | Member(it) | Function(it) | Cast(it) | InstanceOf(it) = token { Some(it) } else { None }
}

/// Whether the item has that word of a name, or one that means the same.
fn says(item: &Item, part: Word) -> bool {
    let synonyms: &[&str] = match item.cue {
        cue::SIZE => &["size", "length", "dimension", "count"],
        cue::EQ => &["equals"],
        cue::CONTAINS => &["contains"],
        cue::NAN => &["na", "n"],
        cue::INFINITE => &["infinite"],
        cue::EMPTY => &["empty"],
        cue::PARAM | cue::SUBJECT | cue::OWN => return false,
        _ => &[],
    };
    item.stems.contains(&part) || synonyms.iter().any(|synonym| stem(synonym) == part)
}

fn fit(token: &Token, item: &Item) -> Option<u32> {
    use cue::*;
    let cues: &[Word] = match token {
        Token::Param(_, place) => return item.mention_of(*place).map(|mention| mention as u32),
        Token::Literal(literal) if item.literal.as_ref() == Some(literal) => return Some(0),
        Token::Literal(Literal::Null) => &[NULL],
        Token::Literal(Literal::Bool(truth)) => {
            if *truth {
                &[TRUE]
            } else {
                &[FALSE]
            }
        }
        Token::Literal(Literal::Int(0)) => {
            return [NEGATIVE, POSITIVE, ZEROBASED, EMPTY].contains(&item.cue).then_some(1);
        }
        Token::Literal(Literal::Int(1)) => &[ONEBASED],
        Token::Literal(Literal::Int(2)) => &[PARITY],
        Token::Literal(limit) if matches!(item.cue, WORD | NAN | INFINITE) && item.stems.len() > 1 => {
            return crate::words::stems(&limit.to_string()).ends_with(&item.stems).then_some(1);
        }
        Token::This => &[THIS, OWN],
        Token::If => &[IF],
        Token::Stream(_) => &[ELEMENT, CONTAINS],
        Token::Binary(BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge) => &[LT, LE, GT, GE, BETWEEN],
        Token::Binary(BinaryOp::Eq | BinaryOp::Ne) => &[EQ],
        Token::Binary(BinaryOp::Add) => &[PLUS],
        Token::Binary(BinaryOp::Sub) => &[MINUS],
        Token::Binary(BinaryOp::Mul) => &[TIMES],
        Token::Binary(BinaryOp::Div) => &[OVER],
        _ => return symbol(token)?.stems.iter().any(|part| says(item, *part)).then_some(0),
    };
    cues.contains(&item.cue).then_some(0)
}
