//! Varies and shrinks a text by its words, so that it mostly stays well-formed whatever its format is.

use super::Literals;
use crate::odds;
use spec::Literal;

pub(super) const NUMERALS: &str = "0 1 2 -1 10 07 00 010 -0 +1 .5 -.5 1. 1.0 1.50 0.1 1e3 1E-3 0x1F 1_000 255 2147483648 \
    9223372036854775808 1e400 0.30000000000000004";
pub(super) const WORDS: &str = "true false null TRUE NaN yes \u{e9} a-b a.b a_b A";

/// The letters of a date's layout, how many make a field, and values for it.
const DATE_FIELDS: [(&str, usize, &str); 11] = [
    ("yYu", 3, "2024 1999 0001"),
    ("yYu", 1, "24 99"),
    ("ML", 3, "Feb February"),
    ("MLdDwhK", 1, "02 12 1"),
    ("Hk", 1, "00 12 23 24"),
    ("ms", 1, "00 30 59"),
    ("S", 1, "5 123"),
    ("E", 1, "Thu Thursday"),
    ("a", 1, "AM PM"),
    ("zV", 1, "GMT PST Europe/Paris"),
    ("ZXx", 1, "+0100 -05:30 Z"),
];

/// Longer texts are shrunk by halves first.
const MOST_TO_PAIR: usize = 24;

pub(super) fn is_in_word(unit: u16) -> bool {
    char::from_u32(unit.into()).is_none_or(char::is_alphanumeric)
}

/// Each word, and each character between words.
pub(super) fn tokens(text: &[u16]) -> Vec<&[u16]> {
    text.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)).collect()
}

/// The places of the words, and then of the signs that stand alone between blanks.
pub(super) fn fields(tokens: &[&[u16]]) -> Vec<usize> {
    let (words, signs): (Vec<_>, Vec<_>) = (0..tokens.len()).partition(|&at| is_in_word(tokens[at][0]));
    let is_lone =
        |at: &usize| [at.wrapping_sub(1), at + 1].iter().all(|&it| tokens.get(it).is_none_or(|it| *it == [32]));
    words.into_iter().chain(signs.into_iter().filter(is_lone)).collect()
}

fn renamed(tokens: &[&[u16]], word: &[u16], name: &[u16]) -> Vec<u16> {
    tokens.iter().flat_map(|&token| if token == word { name } else { token }).copied().collect()
}

/// Without a run of tokens, without two that may enclose something, or with a word that recurs made plain.
pub(super) fn simpler(text: &[u16]) -> Vec<Vec<u16>> {
    let (tokens, mut found) = (tokens(text), Vec::new());
    for last in (1..tokens.len()).filter(|_| tokens.len() <= MOST_TO_PAIR) {
        for first in (0..last).filter(|&first| !is_in_word(tokens[first][0]) || !is_in_word(tokens[last][0])) {
            let [before, within, after] =
                [&tokens[..first], &tokens[first + 1..last], &tokens[last + 1..]].map(<[_]>::concat);
            found.extend((last - first < 8).then(|| [&before[..], &after].concat()));
            found.extend((first == 0 || last + 1 == tokens.len()).then_some(within));
        }
    }
    let recurs = |(at, word): &(usize, &&[u16])| is_in_word(word[0]) && tokens[at + 1..].contains(word);
    found.extend(
        tokens.iter().enumerate().filter(recurs).take(8).map(|(_, word)| renamed(&tokens, word, &[b'a'.into()])),
    );
    found
}

/// The runs of characters between its words.
pub fn signs(text: &[u16]) -> impl Iterator<Item = &[u16]> {
    text.split(|&unit| is_in_word(unit)).filter(|run| !run.is_empty())
}

/// Whether it has the letters of a date's layout, or a template's variable.
pub(super) fn is_layout(text: &[u16]) -> bool {
    let is_field = |two: &[u16]| two[0] == two[1] && b"yMH".iter().any(|&it| two[0] == u16::from(it));
    text.windows(2).any(|two| is_field(two) || (two[0] == u16::from(b'{') && is_in_word(two[1])))
}

impl Literals {
    /// A word for a key or a tag: often one that the code or another argument has.
    pub(super) fn name(&mut self) -> Vec<u16> {
        let known = match self.random.u8(..4) {
            0 => self.random.early_index(self.texts.len()).map(|at| self.texts[at].clone()),
            1 => self.recent_literal().and_then(|it| if let Literal::String(text) = it { Some(text) } else { None }),
            _ => None,
        };
        let known = known.unwrap_or_default();
        let words = Vec::from_iter(tokens(&known).into_iter().filter(|token| is_in_word(token[0])));
        self.random.choice(words).map_or_else(|| vec![self.random.pick(b"aabc").into()], <[u16]>::to_vec)
    }

    /// Some words that follow each other in a text, joined in another way, as a query's are to find them in a document.
    pub(super) fn rejoined(&mut self, text: &[u16]) -> Vec<u16> {
        let words = Vec::from_iter(tokens(text).into_iter().filter(|token| is_in_word(token[0])));
        let first = self.random.early_index(words.len()).unwrap_or_default();
        words[first..words.len().min(first + self.random.usize(1..4))].join(&self.sign())
    }

    /// The words of another text of the input, with this one's signs or new ones, as a query must have those of its document.
    pub(super) fn fitted(&mut self, text: &[u16]) -> Option<Vec<u16>> {
        let others = self.recent.iter().filter_map(|it| if let Literal::String(it) = it { Some(it) } else { None });
        let other = self.random.choice(Vec::from_iter(others.filter(|it| ***it != *text)))?.clone();
        if self.random.bool() {
            return Some(self.rejoined(&other));
        }
        let words = Vec::from_iter(tokens(&other).into_iter().filter(|token| is_in_word(token[0])));
        let (first, tokens) = (self.random.early_index(words.len())?, tokens(text));
        // The words keep their order, and start again after one kind of sign, as the paths of a list do.
        let restart = self.random.choice(&tokens).filter(|token| !is_in_word(token[0]));
        let mut next = first;
        let fit = |token: &&[u16]| match is_in_word(token[0]) {
            true => {
                next += 1;
                words[(next - 1) % words.len()].to_vec()
            }
            false => {
                next = if restart == Some(token) { first } else { next };
                token.to_vec()
            }
        };
        Some(tokens.iter().flat_map(fit).collect())
    }

    /// What a layout stands for: values in the place of a date's letters, or of a template's variables.
    pub(super) fn filled_in(&mut self, layout: &[u16]) -> Vec<u16> {
        let (layout, mut text) = (String::from_utf16_lossy(layout), Vec::new());
        if layout.contains('{') {
            for (at, part) in layout.replace("${", "{").split(['{', '}']).enumerate() {
                text.extend(if at % 2 == 0 { part.encode_utf16().collect() } else { self.atom() });
            }
            return text;
        }
        for (at, part) in layout.split('\'').enumerate() {
            for run in Vec::from_iter(part.encode_utf16()).chunk_by(|a, b| a == b) {
                let is_field = |(letters, shortest, _): &&(&str, usize, &str)| {
                    at % 2 == 0 && run.len() >= *shortest && letters.encode_utf16().any(|it| it == run[0])
                };
                match DATE_FIELDS.iter().find(is_field) {
                    Some((.., values)) => text.extend(self.random.word(values).encode_utf16()),
                    None => text.extend(run),
                }
            }
        }
        text
    }

    /// Mostly one that the code looks for.
    pub(super) fn sign(&mut self) -> u16 {
        let known = Vec::from_iter(self.units.iter().copied().filter(|&unit| !is_in_word(unit)));
        self.random
            .early_index(known.len())
            .filter(|_| !self.random.one_in(odds::ANY_SIGN))
            .map_or_else(|| self.unit(), |at| known[at])
    }

    pub(super) fn numeral(&mut self) -> Vec<u16> {
        let known = self.random.one_in(odds::ANY_NUMERAL).then(|| self.integer(true).to_string());
        known.as_deref().unwrap_or_else(|| self.random.word(NUMERALS)).encode_utf16().collect()
    }

    /// What may stand for a value within a document.
    pub(super) fn atom(&mut self) -> Vec<u16> {
        match self.random.u8(..10) {
            0..4 => self.numeral(),
            4..7 => self.name(),
            7 => self.random.word(WORDS).encode_utf16().collect(),
            _ => vec![self.unit()],
        }
    }

    pub(super) fn vary_tokens(&mut self, text: &[u16]) -> Option<Vec<u16>> {
        let mut tokens = tokens(text);
        let places =
            |of_words: bool| Vec::from_iter((0..tokens.len()).filter(|&at| is_in_word(tokens[at][0]) == of_words));
        let (words, signs, atom) = (places(true), places(false), self.atom());
        let at = self.random.choice(fields(&tokens))?;
        let separator = [self
            .random
            .choice(&signs)
            .filter(|_| self.random.bool())
            .map_or_else(|| self.sign(), |&at| tokens[at][0])];
        match self.random.u8(..10) {
            0..4 => tokens[at] = &atom,
            4 => return Some(renamed(&tokens, tokens[at], &atom)),
            5 => tokens[at] = tokens[self.random.choice(words)?],
            6 => _ = tokens.splice(at..at, [tokens[at], &separator]),
            // One more field or element, like one that is there.
            7 => {
                let first = self.random.choice(signs)?;
                let last = (first + 1..tokens.len()).find(|&it| tokens[it] == tokens[first]).unwrap_or(tokens.len());
                tokens.splice(first..first, tokens[first..last].to_vec());
            }
            // One more alternative, which is the same or differs in one word.
            roll => {
                tokens.extend([&separator[..], text]);
                tokens[at] = if roll == 8 { &atom } else { tokens[at] };
            }
        }
        Some(tokens.concat())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_shrinks_to_well_formed_ones() {
        let simpler = super::simpler(&Vec::from_iter("[<size>7</size>,[2]]".encode_utf16()));
        let simpler = Vec::from_iter(simpler.iter().map(|it| String::from_utf16_lossy(it)));
        for text in ["[<a>7</a>,[2]]", "[<size>7</size>]", "<size>7</size>,[2]"] {
            assert!(simpler.iter().any(|it| it == text), "{text}");
        }
    }
}
