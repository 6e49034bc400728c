//! A tag's text as the built-in scorer sees it: phrases reduced to cues, and the places that name a parameter.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spec::{JavaType, Literal, simple_name};

use crate::question::Question;
use crate::read::{TagName, param_names};
use crate::words::{self, Lexeme, Word, word};

/// The cues that the features know by name. All but the first few are those of `cues.txt`.
pub(super) mod cue {
    use crate::words::{Word, word};

    macro_rules! cues {
        ($($name:ident)+) => { $(pub const $name: Word = word(stringify!($name));)+ };
    }

    cues!(WORD PARAM SUBJECT HINT OWN NUMBER QUOTED);
    cues!(NOT MUST NULL EMPTY BLANK NEGATIVE POSITIVE NAN INFINITE FINITE PARITY LT LE GT GE EQ BETWEEN ZEROBASED);
    cues!(ONEBASED SIZE CONTAINS ELEMENT ARGUMENT INSTANCE IF OR AND TRUE FALSE THIS IT STOP OPEN);
    cues!(CLOSE FROM TO ANY ALL PLUS MINUS TIMES OVER);
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    /// What it is in an outline of the text. [`cue::WORD`] for an ordinary word.
    pub cue: Word,
    /// The word itself, unless it is a name or a number.
    pub form: Word,
    pub stems: Vec<Word>,
    pub is_plural: bool,
    /// Its bytes in the text.
    pub span: Range<usize>,
    pub literal: Option<Literal>,
    /// The parameters that it may stand for.
    pub params: Vec<(usize, Mention)>,
}

/// From the surest to the vaguest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    Name,
    /// "capacity" for `initialCapacity`, "collection" for `coll`.
    Part,
    Type,
    /// A word that opens its `@param`.
    Described,
    /// "the argument".
    Any,
}

/// Nothing that far into a tag is part of its oracle, and the cost of a step grows with the length.
const MOST_ITEMS: usize = 80;

/// As a parameter's name, these count only in code or where a name must stand.
const SMALL_WORDS: [&str; 12] = ["a", "an", "to", "from", "in", "of", "by", "at", "on", "is", "it", "that"];

type Phrase = (Vec<String>, Vec<Word>);

/// By their first word, the longest first.
static PHRASES: LazyLock<FxHashMap<String, Vec<Phrase>>> = LazyLock::new(|| {
    let mut phrases = FxHashMap::<String, Vec<Phrase>>::default();
    for (cues, listed) in listed().chain([("COMMA", ",")]) {
        for phrase in listed.split(", ") {
            let words: Vec<String> = phrase.split(' ').map(str::to_owned).collect();
            phrases.entry(words[0].clone()).or_default().push((words, cues.split_whitespace().map(word).collect()));
        }
    }
    phrases.values_mut().for_each(|alike| alike.sort_by_key(|(words, _)| std::cmp::Reverse(words.len())));
    phrases
});

/// The words of all phrases, in the order of their list.
pub(super) fn cue_words<'w>() -> impl Iterator<Item = &'w str> {
    listed().flat_map(|(_, phrases)| phrases.split([',', ' ']))
}

/// Each line's cues, and its phrases.
fn listed<'l>() -> impl Iterator<Item = (&'l str, &'l str)> {
    include_str!("cues.txt").lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
}

pub(super) fn items(question: &Question) -> Vec<Item> {
    let mut items =
        phrases(&question.tag.text, &[param_names(&question.tag.author), param_names(&question.member.method)]);
    tidy(&mut items);
    items.truncate(MOST_ITEMS);
    for (place, (name, ty)) in question.site.params.iter().enumerate() {
        if !items.iter().any(|item| item.params.contains(&(place, Mention::Name))) {
            hint(&mut items, question, place, name, ty);
        }
    }
    let own = words::stems(simple_name(&question.member.class.name));
    for item in &mut items {
        match item.params.first() {
            Some((place, Mention::Name)) if question.tag.param == Some(*place) => {
                (item.cue, item.form) = (cue::SUBJECT, cue::SUBJECT)
            }
            Some(_) if item.cue == cue::WORD => item.cue = cue::HINT,
            None if item.cue == cue::WORD && item.stems.iter().all(|stem| own.contains(stem)) => {
                (item.cue, item.form) = (cue::OWN, cue::OWN);
            }
            _ => {}
        }
    }
    items
}

/// Takes out what only hides a pattern: the "(January)" of "from 1 (January) to 12", and the cue in "to use".
fn tidy(items: &mut Vec<Item>) {
    let mut at = 0;
    while at < items.len() {
        let inside = items[at + 1..].iter().take_while(|item| item.cue == cue::WORD).count();
        if items[at].cue == cue::OPEN && items.get(at + inside + 1).is_some_and(|item| item.cue == cue::CLOSE) {
            items.drain(at..at + inside + 2);
            continue;
        }
        let is_bound = |item: Option<&Item>| item.is_some_and(|item| item.cue == cue::NUMBER);
        let is_of_range =
            is_bound(items.get(at + 1)) || items[..at].iter().rev().take(2).any(|item| is_bound(Some(item)));
        if [cue::FROM, cue::TO].contains(&items[at].cue) && !is_of_range {
            items[at].cue = cue::WORD;
        }
        at += 1;
    }
}

/// `names` are lists of the parameters' names.
fn phrases(text: &str, names: &[&[java::Name]]) -> Vec<Item> {
    let lexemes = words::lexemes(text);
    let lower: Vec<String> = lexemes.iter().map(|lexeme| lexeme.text.to_lowercase()).collect();
    let names: Vec<(usize, &str)> = names.iter().flat_map(|list| list.iter().map(|name| &**name).enumerate()).collect();
    let (mut items, mut at) = (Vec::new(), 0);
    while at < lexemes.len() {
        let rest = &lower[at..];
        let phrase = PHRASES.get(&rest[0]).and_then(|alike| alike.iter().find(|(words, _)| rest.starts_with(words)));
        let named = names.iter().filter_map(|(place, name)| Some((*place, name_length(name, &lexemes[at..], rest)?)));
        let named =
            named.min_by_key(|&(place, length)| (usize::MAX - length, !names.contains(&(place, lexemes[at].text))));
        let named = named.filter(|(_, length)| phrase.is_none_or(|(words, _)| words.len() <= *length));
        // In "array is not an array", the second names a kind of thing.
        let is_kind =
            at > 1 && ["is", "not", "be"].contains(&&*lower[at - 2]) && ["a", "an"].contains(&&*lower[at - 1]);
        let named = named.filter(|_| !is_kind);
        let length = named.map(|(_, length)| length).or(phrase.map(|(words, _)| words.len())).unwrap_or(1);
        let stems: Vec<Word> = lexemes[at..at + length].iter().flat_map(|lexeme| words::stems(lexeme.text)).collect();
        let is_plural = rest[length - 1].ends_with('s') && !rest[length - 1].ends_with("ss");
        let last = lexemes[at + length - 1];
        let span = lexemes[at].start..last.start + last.text.len();
        let item = |cue, form| Item {
            cue,
            form,
            stems: stems.clone(),
            is_plural,
            span: span.clone(),
            literal: None,
            params: Vec::new(),
        };
        match (named, phrase, lexemes[at].literal()) {
            (Some((place, _)), ..) => {
                items.push(Item { params: vec![(place, Mention::Name)], ..item(cue::PARAM, cue::PARAM) })
            }
            (_, Some((words, cues)), _) => {
                let is_alone =
                    words.len() == 1 && cues.len() == 1 && ![cue::LT, cue::GT, cue::OR, cue::AND].contains(&cues[0]);
                items.extend(cues.iter().map(|&cue| item(cue, if is_alone { words::stem(&rest[0]) } else { cue })));
            }
            (.., Some(literal)) => {
                let cue =
                    if matches!(literal, Literal::String(_) | Literal::Char(_)) { cue::QUOTED } else { cue::NUMBER };
                let form = if matches!(literal, Literal::Int(-1..=1)) { word(&literal.to_string()) } else { cue };
                items.push(Item { literal: Some(literal), ..item(cue, form) });
            }
            _ if stems.is_empty() => {}
            _ => items.push(item(cue::WORD, words::stem(&rest[0]))),
        }
        at += length;
    }
    items
}

/// How many words at the start of the text spell the name: `fromIndex`, or "from index".
fn name_length(name: &str, lexemes: &[Lexeme], lower: &[String]) -> Option<usize> {
    if name.eq_ignore_ascii_case(&lower[0]) {
        let next = lower.get(1).map_or("", String::as_str);
        let ends_noun =
            !next.starts_with(char::is_alphanumeric) || ["is", "are", "or", "and", "must", "has"].contains(&next);
        return (lexemes[0].is_code || ends_noun || !SMALL_WORDS.contains(&lower[0].as_str())).then_some(1);
    }
    let mut rest = name;
    for (count, part) in lower.iter().enumerate() {
        rest = rest.split_at_checked(part.len()).filter(|(start, _)| start.eq_ignore_ascii_case(part))?.1;
        if rest.is_empty() {
            return Some(count + 1);
        }
    }
    None
}

/// Marks the words that best stand for a parameter whose name is not in the text.
fn hint(items: &mut [Item], question: &Question, place: usize, name: &str, ty: &JavaType) {
    let parts = words::stems(name);
    let type_name = ty.class_name().map_or(if ty.is_primitive() { "" } else { "array" }, |it| simple_name(it));
    let of_type = [words::stems(type_name).last().copied(), (!ty.is_primitive()).then(|| words::stem("object"))];
    let own_tag =
        question.member.tags.iter().find(|tag| tag.param == Some(place) && question.tag.name != TagName::Param);
    let described = own_tag.map(|tag| phrases(&tag.text, &[])).unwrap_or_default();
    let described =
        described.iter().take(3).take_while(|item| [cue::WORD, cue::ELEMENT, cue::SIZE].contains(&item.cue));
    let described: Vec<Word> =
        described.take_while(|it| it.form != word("of")).flat_map(|it| it.stems.clone()).collect();
    let short = words::parts(name).into_iter().find(|part| part.len() > 2);
    let lexemes = words::lexemes(&question.tag.text);
    let is_long_for = |text: &str| short.as_ref().is_some_and(|short| text.to_lowercase().starts_with(short));
    let long: Vec<Word> =
        lexemes.iter().filter(|it| is_long_for(it.text)).flat_map(|it| words::stems(it.text)).collect();
    let mention = |item: &Item| {
        let is_noun = [cue::WORD, cue::SIZE, cue::ELEMENT, cue::ARGUMENT].contains(&item.cue);
        let last = item.stems.last().filter(|stem| is_noun && **stem != word("of"))?;
        let found = [
            (Mention::Part, parts.contains(last) || long.contains(last)),
            (Mention::Type, of_type.contains(&Some(*last))),
            (Mention::Described, described.contains(last)),
            (Mention::Any, item.cue == cue::ARGUMENT || *last == words::stem("value")),
        ];
        found.into_iter().find(|(_, is_found)| *is_found).map(|(mention, _)| mention)
    };
    // "Any argument is null" does not speak of a number.
    let is_said_null =
        |at: usize| items[at..].iter().find(|it| it.is_predicate()).is_some_and(|it| it.cue == cue::NULL);
    let may_be_meant = |at: usize| !ty.is_primitive() || question.tag.name == TagName::Param || !is_said_null(at);
    let mentions: Vec<_> =
        items.iter().enumerate().map(|(at, item)| mention(item).filter(|_| may_be_meant(at))).collect();
    let best = mentions.iter().flatten().min();
    for (item, mention) in items.iter_mut().zip(&mentions) {
        item.params.extend(mention.filter(|it| Some(it) == best).map(|mention| (place, mention)));
    }
}

impl Item {
    /// It says something of a subject: "null", "less than", "5".
    pub fn is_predicate(&self) -> bool {
        use cue::*;
        let all = [NULL, EMPTY, BLANK, NEGATIVE, POSITIVE, NAN, INFINITE, FINITE, PARITY, LT, LE, GT, GE, EQ, BETWEEN];
        all.contains(&self.cue) || [ZEROBASED, ONEBASED, NUMBER, QUOTED, INSTANCE].contains(&self.cue)
    }

    pub fn is_subject(&self) -> bool {
        [cue::PARAM, cue::SUBJECT, cue::HINT, cue::OWN, cue::THIS, cue::IT, cue::ARGUMENT].contains(&self.cue)
    }

    pub fn mention_of(&self, place: usize) -> Option<Mention> {
        self.params.iter().find(|(param, _)| *param == place).map(|(_, mention)| *mention)
    }
}
