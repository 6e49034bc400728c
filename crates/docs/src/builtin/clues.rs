//! A question as a neural scorer reads it: rows of symbolic features, with the words and names that they stand for.

use spec::simple_name;
use std::ops::Range;

use fastrand::Rng;

use super::features::{Facts, add, class, first};
use super::selector::Step;
use super::text::cue;
use super::trail;
use crate::filter::Partial;
use crate::question::Question;
use crate::tokens::Token;
use crate::words::word;

pub struct Clues {
    facts: Facts,
    /// The whole text, each of its phrases, the member, its class, and each parameter.
    pub context: Vec<Clue>,
    /// The words of the text for each of the first rows of the context.
    pub spans: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Clue {
    pub features: Vec<u32>,
    pub name: Option<String>,
    /// The phrase at which it stands.
    pub place: Option<usize>,
    /// Rows of the context.
    pub about: Vec<(usize, Role)>,
}

/// Why a step or a candidate refers to a row of the context.
#[derive(Clone, Copy)]
pub enum Role {
    /// The candidate is said there.
    Said,
    /// The candidate, or the token before the step, is declared there.
    Declared,
    /// The step has read up to there.
    Reached,
    /// The next phrase that says something of a subject.
    Ahead,
    /// The word there is like the candidate's name.
    Alike,
}

/// The share of the cues that [`Clues::blurred`] forgets.
const FORGOTTEN: f32 = 0.3;

impl Clues {
    pub fn new(question: &Question) -> Clues {
        Clues::of(question, Facts::of(question))
    }

    /// As if some phrases were not in the list of cues. That teaches a model to understand words.
    pub fn blurred(question: &Question, random: &mut Rng) -> Clues {
        let mut facts = Facts::of(question);
        let is_phrase = |item: &&mut super::text::Item| !item.stems.is_empty() && item.literal.is_none();
        for item in facts.items.iter_mut().filter(is_phrase).filter(|item| !item.is_subject()) {
            if random.f32() < FORGOTTEN {
                (item.cue, item.form) = (cue::WORD, cue::WORD);
            }
        }
        Clues::of(question, facts)
    }

    fn of(question: &Question, facts: Facts) -> Clues {
        let (site, member) = (&question.site, question.member);
        let mut whole = Clue::default();
        add!(whole.features, "task", facts.task);
        add!(whole.features, "sort", facts.sort);
        add!(whole.features, "exception", facts.exception);
        let mut context = vec![whole];
        for (at, item) in facts.items.iter().enumerate() {
            let mut clue = Clue { place: Some(at), ..Clue::default() };
            add!(clue.features, "cue", item.cue);
            add!(clue.features, "form", item.form);
            add!(clue.features, "after", facts.items.get(at.wrapping_sub(1)).map_or(0, |it| it.cue));
            add!(clue.features, "before", facts.items.get(at + 1).map_or(0, |it| it.cue));
            add!(clue.features, "place", at.min(16));
            for (place, mention) in item.params.iter().take(2) {
                add!(clue.features, "mention", *mention, facts.params[*place]);
            }
            context.push(clue);
        }
        let named = |name: String| Clue { name: Some(name), ..Clue::default() };
        let (mut method, mut own) =
            (named(member.method.name.to_string()), named(simple_name(&member.class.name).into()));
        add!(method.features, "verb", first(&facts.method, 1));
        add!(method.features, "member", site.is_static, facts.params.len().min(3));
        add!(own.features, "class", question.library.types.of(&site.class).sort);
        context.extend([method, own]);
        for (place, (name, ty)) in site.params.iter().enumerate() {
            let mut clue = named(format!("{name} {}", ty.class_name().map_or("", |it| simple_name(it))));
            add!(clue.features, "parameter", facts.params[place], facts.subject == Some(place));
            add!(clue.features, "nth parameter", place.min(4));
            context.push(clue);
        }
        let spans = std::iter::once(0..question.tag.text.len()).chain(facts.items.iter().map(|it| it.span.clone()));
        Clues { spans: spans.collect(), context, facts }
    }

    /// The step that decides whether there is an oracle, and its candidates: no, then yes.
    pub fn opening(&self) -> (Clue, Vec<Clue>) {
        let answer = |name| Clue { features: vec![word(name)], ..Clue::default() };
        let mut step = Clue { about: vec![(0, Role::Reached)], ..Clue::default() };
        add!(step.features, "opening", self.facts.task);
        (step, vec![answer("no oracle"), answer("an oracle")])
    }

    /// The step after `partial`, and a candidate for each of `tokens`.
    pub fn step(&self, partial: &Partial, tokens: &[Token]) -> (Clue, Vec<Clue>) {
        let step = Step::new(&self.facts, partial, tokens);
        let (trail, last) = (&step.trail, partial.tokens.last());
        let mut clue = Clue { place: Some(trail.cursor), ..last.map(|it| self.declared(it)).unwrap_or_default() };
        step.state(partial, &mut clue.features);
        add!(clue.features, "written", last.map_or(99, class));
        clue.about.extend((trail.cursor <= self.facts.items.len()).then_some((trail.cursor, Role::Reached)));
        clue.about.extend(trail.predicate().map(|at| (1 + at, Role::Ahead)));
        let candidate = |token: &Token| {
            let mut clue = self.declared(token);
            add!(clue.features, "token", class(token));
            if let Some(anchor) = step.candidate(token, &mut clue.features) {
                clue.about.push((1 + anchor.at, Role::Said));
            }
            clue
        };
        (clue, tokens.iter().map(candidate).collect())
    }

    /// What its declaration says of a token.
    fn declared(&self, token: &Token) -> Clue {
        let (mut clue, own) = (Clue::default(), self.facts.items.len() + 2);
        match token {
            Token::Result => clue.about.push((own - 1, Role::Declared)),
            Token::This => clue.about.push((own, Role::Declared)),
            Token::Param(_, place) => clue.about.push((own + 1 + place, Role::Declared)),
            _ => {}
        }
        if let Some(symbol) = trail::symbol(token) {
            add!(clue.features, "gives", symbol.ty.is_primitive(), symbol.is_open());
            clue.name = Some(symbol.name.to_string());
        }
        clue
    }
}
