//! The simple regular expressions that conditions on texts use.

use crate::form::form;
use spec::{Expr, Literal};
use std::collections::BTreeSet;

/// A set of characters with its name in a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Set {
    Unit(u16),
    /// Of `CLASSES`.
    Class(usize),
    /// All but these signs, in which a space stands for all white space. The last may be repeated.
    AllBut([u8; MOST_EXCLUDED]),
}

const MOST_EXCLUDED: usize = 4;

type Ranges = &'static [(u16, u16)];

const DIGITS: (u16, u16) = (0x30, 0x39);
const UPPER_CASE: (u16, u16) = (0x41, 0x5A);
const LOWER_CASE: (u16, u16) = (0x61, 0x7A);

/// A class stands before those that it takes in.
const CLASSES: [(&str, Ranges); 15] = [
    (".", &[(0, 0x1F), (0x20, 0x2F), DIGITS, (0x3A, 0x7E), LOWER_CASE, (0x7F, 0xFF), (0x100, 0xFFFF)]),
    ("[0-9A-Za-z]", &[DIGITS, UPPER_CASE, LOWER_CASE]),
    ("[A-Za-z]", &[UPPER_CASE, LOWER_CASE]),
    ("[0-9a-z]", &[DIGITS, LOWER_CASE]),
    ("[0-9A-Z]", &[DIGITS, UPPER_CASE]),
    ("[a-z]", &[LOWER_CASE]),
    ("[A-Z]", &[UPPER_CASE]),
    ("[0-9A-Fa-f]", &[DIGITS, (0x41, 0x46), (0x61, 0x66)]),
    ("[0-9a-f]", &[DIGITS, (0x61, 0x66)]),
    ("[0-9]", &[DIGITS]),
    ("[1-9]", &[(0x31, 0x39)]),
    ("[a-f]", &[(0x61, 0x66)]),
    ("\\P{ASCII}", &[(0x80, 0xFF), (0x100, 0xFFFF)]),
    ("\\p{Punct}", &[(0x21, 0x2F), (0x3A, 0x40), (0x5B, 0x60), (0x7B, 0x7E)]),
    ("\\s", &[(9, 13), (0x20, 0x20)]),
];

pub const SURROGATES: std::ops::Range<u16> = 0xD800..0xE000;

impl Set {
    pub const ANY: Set = Set::Class(0);
    pub const LETTER: Set = Set::Class(2);
    pub const DIGIT: Set = Set::Class(9);
    pub const BEYOND_ASCII: Set = Set::Class(12);
    pub const SPACE: Set = Set::Class(14);

    /// The widest that has `units` and none of `refused`, or else the first unit alone.
    pub fn widest(units: &[u16], refused: &[u16]) -> Set {
        let fits = |set: &Set| units.iter().all(|it| set.has(*it)) && !refused.iter().any(|it| set.has(*it));
        let sets = [Set::ANY].into_iter().chain(Set::all_but(refused)).chain((1..CLASSES.len()).map(Set::Class));
        sets.into_iter().find(fits).unwrap_or(Set::Unit(units[0]))
    }

    fn all_but(refused: &[u16]) -> Option<Set> {
        let signs = BTreeSet::from_iter(refused.iter().map(|&unit| Set::sign_of(unit)));
        let signs: Vec<_> = signs.into_iter().collect::<Option<_>>().filter(|it: &Vec<_>| it.len() <= MOST_EXCLUDED)?;
        let last = *signs.last()?;
        Some(Set::AllBut(std::array::from_fn(|at| signs.get(at).copied().unwrap_or(last))))
    }

    fn sign_of(unit: u16) -> Option<u8> {
        if Set::SPACE.has(unit) { Some(b' ') } else { u8::try_from(unit).ok().filter(u8::is_ascii_punctuation) }
    }

    pub fn has(self, unit: u16) -> bool {
        match self {
            Set::Unit(own) => own == unit,
            Set::Class(at) => CLASSES[at].1.iter().any(|&(first, last)| (first..=last).contains(&unit)),
            Set::AllBut(signs) => Set::sign_of(unit).is_none_or(|sign| !signs.contains(&sign)),
        }
    }

    fn takes_in(self, other: Set) -> bool {
        match other {
            Set::Unit(unit) => self.has(unit),
            _ => (0..=0x100).all(|unit| self.has(unit) || !other.has(unit)),
        }
    }

    /// Never half of a surrogate pair, which a pattern does not take for a character.
    pub fn sample(self, random: &mut fastrand::Rng) -> u16 {
        match self {
            Set::Unit(unit) => unit,
            Set::AllBut(_) => std::iter::repeat_with(|| Set::ANY.sample(random)).find(|it| self.has(*it)).unwrap_or(0),
            Set::Class(at) => {
                let (first, last) = CLASSES[at].1[random.usize(..CLASSES[at].1.len())];
                random.u16(first..=last.min(SURROGATES.start - 1))
            }
        }
    }

    fn written(self) -> String {
        match self {
            Set::Unit(unit @ (9 | 10 | 13)) => char::from(unit as u8).escape_default().to_string(),
            Set::AllBut([b' ', .., b' ']) => "\\S".into(),
            Set::AllBut(signs) => {
                let written = |sign: &u8| match char::from(*sign) {
                    ' ' => "\\s".into(),
                    sign if r"\[]^-&".contains(sign) => format!("\\{sign}"),
                    sign => sign.to_string(),
                };
                format!("[^{}]", String::from_iter(BTreeSet::from(signs).iter().map(written)))
            }
            Set::Unit(unit) => match char::from_u32(unit.into()).filter(|it| (' '..='~').contains(it)) {
                Some(sign) if r"\.[]{}()*+?^$|".contains(sign) => format!("\\{sign}"),
                Some(plain) => plain.into(),
                None => format!("\\u{unit:04x}"),
            },
            Set::Class(at) => CLASSES[at].0.into(),
        }
    }
}

/// From `least` to `most` characters of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub set: Set,
    pub least: usize,
    pub most: usize,
}

impl Part {
    pub const UNLIMITED: usize = usize::MAX;
    pub const ANYTHING: Part = Part { set: Set::ANY, least: 0, most: Part::UNLIMITED };

    pub fn one(set: Set) -> Part {
        Part { set, least: 1, most: 1 }
    }

    pub fn some(set: Set) -> Part {
        Part { set, least: 1, most: Part::UNLIMITED }
    }

    /// Its characters, if it allows no others.
    fn fixed(&self) -> Option<Vec<u16>> {
        if let Set::Unit(unit) = self.set { (self.least == self.most).then(|| vec![unit; self.least]) } else { None }
    }

    fn written(&self) -> String {
        let set = self.set.written();
        match (self.least, self.most) {
            (0, Part::UNLIMITED) => set + "*",
            (1, Part::UNLIMITED) => set + "+",
            (least, Part::UNLIMITED) => format!("{set}{{{least},}}"),
            (least, most) if least < most => format!("{set}{{{least},{most}}}"),
            (count, _) if count * set.len() <= set.len() + "{2}".len() => set.repeat(count),
            (count, _) => format!("{set}{{{count}}}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern(Vec<Part>);

impl Pattern {
    /// With neighbours of one set joined, and no repeat that a wider one beside it makes needless.
    pub fn of(parts: impl IntoIterator<Item = Part>) -> Pattern {
        let mut joined: Vec<Part> = Vec::new();
        for part in parts {
            match joined.last_mut().filter(|last| last.set == part.set) {
                Some(last) => (last.least, last.most) = (last.least + part.least, last.most.saturating_add(part.most)),
                None => joined.push(part),
            }
        }
        for at in 0..joined.len() {
            let mut beside = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|it| joined.get(it?));
            if beside.any(|it| it.most == Part::UNLIMITED && it.set.takes_in(joined[at].set)) {
                joined[at].most = joined[at].least;
            }
        }
        Pattern(joined)
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// Whether it matches one text only.
    pub fn is_fixed(&self) -> bool {
        self.0.iter().all(|part| part.fixed().is_some())
    }

    pub fn matches(&self, text: &[u16]) -> bool {
        // Where the parts so far can end, in rising order.
        let mut ends = vec![0];
        for part in &self.0 {
            let mut next = Vec::new();
            for &start in &ends {
                let run = text[start..].iter().take(part.most).take_while(|unit| part.set.has(**unit)).count();
                let first = (start + part.least).max(next.last().map_or(0, |last| last + 1));
                next.extend(first..=start + run);
                if next.last() == Some(&text.len()) {
                    break;
                }
            }
            ends = next;
        }
        ends.last() == Some(&text.len())
    }

    pub fn written(&self) -> String {
        let flag = if self.0.iter().any(|part| part.set == Set::ANY) { "(?s)" } else { "" };
        flag.to_owned() + &String::from_iter(self.0.iter().map(Part::written))
    }

    /// As Java asks it of a string.
    pub fn test(&self, text: &Expr) -> Expr {
        let count = |count: usize| Expr::Literal(Literal::Int(count as i32));
        match self.0[..] {
            [] => return form("$0.isEmpty()", &[text]),
            [Part::ANYTHING] => return Expr::Literal(Literal::Bool(true)),
            [Part { set: Set::ANY, least: 1, most: Part::UNLIMITED }] => return form("!$0.isEmpty()", &[text]),
            [Part { set: Set::ANY, least, most }] => {
                let test = match most {
                    Part::UNLIMITED => "$0.length() >= $1",
                    _ if most == least => "$0.length() == $1",
                    _ => "$0.length() >= $1 && $0.length() <= $2",
                };
                return form(test, &[text, &count(least), &count(most)]);
            }
            _ => {}
        }
        let [is_open_before, is_open_after] = [self.0.first(), self.0.last()].map(|it| it == Some(&Part::ANYTHING));
        let core = &self.0[usize::from(is_open_before)..self.0.len() - usize::from(is_open_after)];
        match core.iter().map(Part::fixed).collect::<Option<Vec<_>>>() {
            Some(pieces) => {
                let tests = [["$1.equals($0)", "$0.startsWith($1)"], ["$0.endsWith($1)", "$0.contains($1)"]];
                let test = tests[usize::from(is_open_before)][usize::from(is_open_after)];
                form(test, &[text, &Expr::Literal(Literal::String(pieces.concat().into()))])
            }
            None => form("$0.matches($1)", &[text, &Expr::Literal(Literal::string(&self.written()))]),
        }
    }
}
