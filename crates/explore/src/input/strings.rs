//! Strings: words, numbers as text, common formats, the code's own constants, and parts of each other.

use super::tokens::is_layout;
use super::{Literals, patterns};
use crate::odds;
use spec::Literal;
use std::sync::Arc;

/// Long enough to outgrow the usual first buffers, and short enough to read.
const LONGEST: usize = 300;
/// For a text that was long to begin with, as one from a test may be.
const LONGEST_DOCUMENT: usize = 4_000;

const NUMBERS: &str = "0 1 -1 +1 00 007 1. .5 -.5 1.5 -0 -0.0 1e3 1E-3 1e 1L 1l 1f 1D 1.0f 0x 0x1F 0XaB -0x1 #FF 08 1_0 \
    1,000 1.2.3 --1 - . NaN Infinity 2147483647 2147483648 -2147483648 9223372036854775808 1e400 1/2 50%";

const FORMATS: &str = "true false TRUE null yes no on UTF-8 ISO-8859-1 en en_US en-US tr de_DE_x UTC GMT+01:00 Europe/Berlin \
    America/New_York 2024-02-29 1999-12-31T23:59:59Z 12:30 yyyy-MM-dd HH:mm:ss.SSS a.b a.b.c a/b /a/b/../c a\\b a.txt \
    a,b a,,b a=b a=1&b=2 a:b a-z ^a a_b camelCase Ab aB AB http://a.invalid/b?c=d#e a@b.invalid 192.0.2.1 ::1 <a>b</a> \
    &amp; &#65; {\"a\":1} [1,2] \"a\" 'a' %s %d %20 {0} {} ${a} $1 \\n \\u0041 \\ .* a+ (a) [ab] \\s+ ? * java.lang.String int[] \
    toString length value";

const UNUSUAL: [&str; 14] = [
    " ",
    "  ",
    "\t",
    "\n",
    "\r\n",
    " a ",
    "a\nb",
    "\u{e9}",
    "e\u{301}",
    "\u{1F600}",
    "a\u{1D400}b",
    "Stra\u{df}e",
    "\u{10428}a",
    "\u{10400}",
];

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

impl Literals {
    pub(super) fn text(&mut self) -> Literal {
        let literal = Literal::String(self.fresh_text().into());
        self.recent.push(literal.clone());
        literal
    }

    pub(super) fn fresh_text(&mut self) -> Vec<u16> {
        if let Some(Literal::String(last)) = self.recent.last().cloned()
            && is_layout(&last)
            && self.random.bool()
        {
            return self.filled_in(&last);
        }
        if let Some(document) = self.document() {
            return document;
        }
        if !self.examples.is_empty() && self.random.one_in(odds::EXAMPLE_TEXT) {
            return self.random.pick(&self.examples).to_vec();
        }
        let chosen = match self.random.u32(..100) {
            0..7 => Some(Vec::new()),
            7..30 => self.related_text(),
            30..42 => self.known_text(),
            42..47 => {
                Some(self.joined(|it| it.known_text().filter(|_| it.random.bool()).unwrap_or_else(|| it.word()), &[]))
            }
            47..56 => {
                let separator = if self.random.bool() { b' '.into() } else { self.unit() };
                Some(self.joined(Self::word, &[separator]))
            }
            56..61 => Some(self.sample(NUMBERS)),
            61..64 => Some(units(&self.integer(true).to_string())),
            64..66 => Some(units(&format!("{:?}", self.double()))),
            66..72 => Some(self.sample(FORMATS)),
            72..76 => Some(units(self.random.pick(&UNUSUAL))),
            76..79 => {
                let length = self.random.pick(&[16, 32, 64, 130]) + self.random.usize(..12) - 4;
                Some(self.word().into_iter().cycle().take(length).collect())
            }
            _ => None,
        };
        chosen.unwrap_or_else(|| self.word())
    }

    fn word(&mut self) -> Vec<u16> {
        let length = self.random.pick(&[1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7]);
        (0..length).map(|_| self.unit()).collect()
    }

    fn joined(&mut self, mut part: impl FnMut(&mut Self) -> Vec<u16>, separator: &[u16]) -> Vec<u16> {
        let count = self.random.usize(2..6);
        (0..count).map(|_| part(self)).collect::<Vec<_>>().join(separator)
    }

    /// One of the words of a list, found from a random place so that the list need not be split.
    fn sample(&mut self, list: &str) -> Vec<u16> {
        let start = list[..self.random.usize(..list.len())].rfind(' ').map_or(0, |space| space + 1);
        units(list[start..].split(' ').next().unwrap_or_default())
    }

    fn known_text(&mut self) -> Option<Vec<u16>> {
        let text = self.random.early_index(self.texts.len()).map(|at| self.texts[at].clone())?;
        // The JDK matches a pattern, so no branch of the code leads the search to a string that fits it.
        Some(if patterns::is_likely(&text) && !self.random.one_in(odds::PATTERN_ITSELF) {
            patterns::sample(&text, &mut self.random)
        } else {
            text.to_vec()
        })
    }

    fn related_text(&mut self) -> Option<Vec<u16>> {
        let text = match self.recent_literal()? {
            Literal::String(text) => text,
            Literal::Char(unit) => [unit].into(),
            _ => return None,
        };
        let (start, end) = self.span(text.len());
        Some(match self.random.u32(..10) {
            0..3 => text.to_vec(),
            3 => text[..end].to_vec(),
            4 => text[start..].to_vec(),
            5 => text[start..end].to_vec(),
            6 | 7 => self.rejoined(&text),
            _ => self.vary_text(&text).to_vec(),
        })
    }

    fn span(&mut self, length: usize) -> (usize, usize) {
        let start = self.random.usize(..length.max(1));
        (start, self.random.usize((start + 1).min(length)..=length))
    }

    pub(super) fn vary_text(&mut self, text: &[u16]) -> Arc<[u16]> {
        let by_structure = match self.random.u8(..12) {
            _ if text.len() > LONGEST_DOCUMENT => None,
            0..3 => self.vary_document(text).or_else(|| self.vary_tokens(text)),
            3..5 => self.recombined(text).or_else(|| self.vary_tokens(text)),
            5 | 6 => self.fitted(text),
            _ => None,
        };
        if let Some(varied) = by_structure.filter(|it| it.len() <= LONGEST.max(text.len() + LONGEST / 4)) {
            return varied.into();
        }
        let mut varied = text.to_vec();
        let at = self.random.usize(..=text.len());
        let (start, end) = self.span(text.len());
        match self.random.u32(..12) {
            0..3 => varied.insert(at, self.unit()),
            3..5 if start < end => varied[start] = self.unit(),
            5 if start < end => _ = varied.remove(start),
            6 => _ = varied.drain(start..end),
            7 => _ = varied.splice(at..at, text[start..end].to_vec()),
            8 => {
                let flip_case = |unit: &mut u16| {
                    *unit ^= 0x20 * u16::from(u8::try_from(*unit).is_ok_and(|it| it.is_ascii_alphabetic()))
                };
                varied[start..end].iter_mut().for_each(flip_case);
            }
            9 => varied = self.fresh_text(),
            _ => _ = varied.splice(at..at, self.fresh_text()),
        }
        varied.truncate(LONGEST.max(text.len()));
        varied.into()
    }
}
