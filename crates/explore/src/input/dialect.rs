//! A format of the project's own, learned from the tokens that its code compares with and the texts that it accepts.

use super::tokens::{self, is_in_word};
use super::{Literals, patterns};
use jvm::Operands;

const MOST_TOKENS: usize = 28;
const LONGEST_TOKEN: usize = 12;
const MOST_ACCEPTED: usize = 48;
const MOST_SUBSTITUTIONS: usize = 96;

/// Code with fewer tokens of its own reads no format.
const FEWEST_TOKENS: usize = 3;

const BLANK: u16 = b' ' as u16;

/// A letter and a sign that few formats give a meaning.
const IDLE_LETTER: u16 = b'q' as u16;
const IDLE_SIGN: u16 = b'`' as u16;

/// They stand for any name and any number.
const PLAIN: [&[u16]; 2] = [&[b'a' as u16], &[b'1' as u16]];

#[derive(Default)]
pub(super) struct Dialect {
    /// What the code compared a part of a text with.
    compared: Vec<Vec<u16>>,
    accepted: Vec<Vec<u16>>,
    /// The search has found the code hard to please.
    is_in_use: bool,
}

/// A text with one more token, and the same text with a meaningless token of that length in its place.
pub struct Continuation {
    pub text: Vec<u16>,
    pub control: Vec<u16>,
}

fn is_token(text: &[u16]) -> bool {
    let is_visible = text.iter().all(|unit| (33..127).contains(unit));
    (1..=LONGEST_TOKEN).contains(&text.len()) && is_visible && !patterns::is_likely(text)
}

impl Literals {
    /// Takes in an input that took the code somewhere new.
    pub fn learn_dialect(&mut self, texts: &[&[u16]], operands: &[Operands], is_accepted: bool) {
        let Dialect { compared, accepted, .. } = &mut self.dialect;
        let is_given =
            |part: &[u16]| texts.iter().any(|text| part.is_empty() || text.windows(part.len()).any(|it| it == part));
        for operands in operands {
            let [left, right] = match operands {
                Operands::Strings(left, right) | Operands::Key(left, right) => [left.clone(), right.clone()],
                Operands::Integers(left @ 32..127, right @ 32..127) => [vec![*left as u16], vec![*right as u16]],
                _ => continue,
            };
            let wanted = match [is_given(&left), is_given(&right)] {
                [true, false] => right,
                [false, true] => left,
                _ => continue,
            };
            if is_token(&wanted) && compared.len() < 4 * MOST_TOKENS && !compared.contains(&wanted) {
                compared.push(wanted);
            }
        }
        for text in texts.iter().filter(|text| is_accepted && tokens::signs(text).next().is_some()) {
            if accepted.len() == MOST_ACCEPTED {
                accepted.remove(0);
            }
            accepted.push(text.to_vec());
        }
    }

    /// Those that it was seen to compare with come first.
    fn tokens_of_code(&self) -> Vec<Vec<u16>> {
        let signs = self.units.iter().filter(|&&unit| !is_in_word(unit)).map(|&unit| vec![unit]);
        let mut all = self.dialect.compared.clone();
        for token in self.texts.iter().map(|text| text.to_vec()).chain(signs).filter(|it| is_token(it)) {
            all.extend((!all.contains(&token)).then_some(token));
        }
        all
    }

    /// Tells whether the code has tokens enough for a format. If so, texts are also varied by it from now on.
    pub fn take_up_dialect(&mut self) -> bool {
        self.dialect.is_in_use = self.dialect.is_in_use || self.tokens_of_code().len() >= FEWEST_TOKENS;
        self.dialect.is_in_use
    }

    fn some_tokens(&mut self) -> Vec<Vec<u16>> {
        let mut all = self.tokens_of_code();
        let count = all.len().min(MOST_TOKENS);
        (0..count).filter_map(|_| self.random.early_index(all.len()).map(|at| all.remove(at))).collect()
    }

    /// The text followed by each token, with a blank between them and without.
    pub fn continuations(&mut self, text: &[u16]) -> Vec<Continuation> {
        let own = self.some_tokens();
        let idle = |token: &[u16]| vec![if is_in_word(token[0]) { IDLE_LETTER } else { IDLE_SIGN }; token.len()];
        let tokens = own.iter().map(|it| (&it[..], idle(it))).chain(PLAIN.map(|it| (it, vec![IDLE_SIGN])));
        let mut found = Vec::new();
        for (token, idle) in tokens {
            let gaps: &[&[u16]] = match text.last() {
                None | Some(&BLANK) => &[&[]],
                Some(&last) if is_in_word(last) && is_in_word(token[0]) => &[&[BLANK]],
                Some(_) => &[&[], &[BLANK]],
            };
            let after = |gap| Continuation { text: [text, gap, token].concat(), control: [text, gap, &idle].concat() };
            found.extend(gaps.iter().copied().map(after));
        }
        found
    }

    /// The text with each token in the place of each of its fields.
    pub fn substitutions(&mut self, text: &[u16]) -> Vec<Vec<u16>> {
        let (own, parts) = (self.some_tokens(), tokens::tokens(text));
        let mut found = Vec::new();
        for at in tokens::fields(&parts) {
            let others = own.iter().map(Vec::as_slice).chain(PLAIN).filter(|it| *it != parts[at]);
            found.extend(others.map(|token| [&parts[..at], &[token], &parts[at + 1..]].concat().concat()));
        }
        self.random.shuffle(&mut found);
        found.truncate(MOST_SUBSTITUTIONS);
        found
    }

    /// What stands between the same two signs in two accepted texts is mostly one kind of phrase. So a stretch of this
    /// text gives way to such a stretch of another, which repeats and nests what the code has accepted.
    pub(super) fn recombined(&mut self, text: &[u16]) -> Option<Vec<u16>> {
        if !self.dialect.is_in_use || self.random.bool() {
            return None;
        }
        let other = self.random.choice(&self.dialect.accepted)?;
        // With `None` for an end of the text.
        let bounds = |text: &[u16]| {
            let signs = (1..).zip(text).filter(|(_, unit)| !is_in_word(**unit)).map(|(at, unit)| (at, Some(*unit)));
            Vec::from_iter([(0, None)].into_iter().chain(signs).chain([(text.len() + 1, None)]))
        };
        let (own, theirs) = (bounds(text), bounds(other));
        let first = self.random.usize(..own.len() - 1);
        let ((start, left), (end, right)) =
            (own[first], own[first + 1 + self.random.early_index(own.len() - first - 1)?]);
        let mut bound = |sign: Option<u16>, range: std::ops::Range<usize>| {
            let fitting = theirs.iter().filter(|(at, it)| *it == sign && range.contains(at));
            self.random.choice(Vec::from_iter(fitting)).map(|(at, _)| *at)
        };
        let from = bound(left, 0..other.len() + 1)?;
        let to = bound(right, from + 1..other.len() + 2)?;
        Some([&text[..start], &other[from..to - 1], &text[end - 1..]].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Random;

    fn units(text: &str) -> Vec<u16> {
        text.encode_utf16().collect()
    }

    #[test]
    fn accepted_texts_lend_each_other_their_phrases() {
        let mut literals = Literals::new(Random::new(1), &[]);
        let compared = ["(", ",", ")"].map(|sign| Operands::Strings(units("f"), units(sign)));
        literals.learn_dialect(&[&units("f")], &compared, false);
        literals.learn_dialect(&[&units("g(h(1),2)")], &[], true);
        assert!(literals.take_up_dialect());
        let varied = Vec::from_iter((0..400).filter_map(|_| literals.recombined(&units("f(x)"))));
        for text in ["f(1)", "f(h(1),2)", "g(x)"] {
            assert!(varied.contains(&units(text)), "{text}");
        }
    }
}
