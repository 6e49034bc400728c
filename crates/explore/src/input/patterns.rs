//! Makes strings that probably match a regular expression. Any text is accepted: what is not understood is copied.

use fastrand::Rng;

/// Nested repetitions multiply, and a constant that is no pattern at all may hold any count.
const LONGEST: usize = 200;
const DEEPEST: usize = 20;

const WORD: &str = "abcxyzABZ019_";
const ANY: &str = "abAZ09 .-_@/:é";

pub fn is_likely(text: &[u16]) -> bool {
    text.len() > 2 && text.iter().any(|&unit| u8::try_from(unit).is_ok_and(|it| b"\\[(|*+?{".contains(&it)))
}

pub fn sample(pattern: &[u16], rng: &mut Rng) -> Vec<u16> {
    let pattern: Vec<char> = String::from_utf16_lossy(pattern).chars().collect();
    Sampler { pattern: &pattern, at: 0, rng, fuel: 20 * LONGEST }.alternatives(0).encode_utf16().take(LONGEST).collect()
}

struct Sampler<'s> {
    pattern: &'s [char],
    at: usize,
    rng: &'s mut Rng,
    /// How many more atoms may be repeated.
    fuel: usize,
}

impl Sampler<'_> {
    fn peek(&self) -> Option<char> {
        self.pattern.get(self.at).copied()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    fn until(&mut self, end: char) -> String {
        std::iter::from_fn(|| self.next().filter(|&it| it != end)).collect()
    }

    fn one_of(&mut self, choices: &str) -> char {
        choices.chars().nth(self.rng.usize(..choices.chars().count().max(1))).unwrap_or('a')
    }

    fn alternatives(&mut self, depth: usize) -> String {
        let mut choices = vec![String::new()];
        while self.peek().is_some_and(|it| it != ')' || depth == 0) {
            match self.eat('|') {
                true => choices.push(String::new()),
                false => *choices.last_mut().expect("there is one") += &self.repeated(depth),
            }
        }
        choices.swap_remove(self.rng.usize(..choices.len()))
    }

    /// An atom is read again for each repetition, so that each may differ.
    fn repeated(&mut self, depth: usize) -> String {
        let start = self.at;
        let first = self.atom(depth);
        let count = self.count().min(self.fuel + 1);
        self.fuel -= count.saturating_sub(1);
        let end = self.at;
        let again = |_| {
            self.at = start;
            self.atom(depth)
        };
        let text = std::iter::once(first).chain((1..count).map(again)).take(count).collect();
        self.at = end;
        text
    }

    /// The ends of a range are what a change moves, so they are drawn more often.
    fn count(&mut self) -> usize {
        let (least, most) = match self.peek() {
            Some('?') => (0, 1),
            Some('*') => (0, 3),
            Some('+') => (1, 4),
            Some('{') if self.pattern.get(self.at + 1).is_some_and(char::is_ascii_digit) => {
                self.at += 1;
                let bounds = self.until('}');
                self.at -= 1;
                let (least, most) = bounds.split_once(',').unwrap_or((&bounds, &bounds));
                let least = least.parse().unwrap_or(1).min(LONGEST);
                (least, most.parse().unwrap_or(least + 3).clamp(least, LONGEST + 3))
            }
            _ => return 1,
        };
        self.at += 1;
        let _is_lazy_or_possessive = self.eat('?') || self.eat('+');
        [least, most, self.rng.usize(least..=most)][self.rng.usize(..3)]
    }

    fn atom(&mut self, depth: usize) -> String {
        match self.next() {
            Some('(') if depth < DEEPEST => self.group(depth),
            Some('[') => self.class().into(),
            Some('\\') => self.escape().map(String::from).unwrap_or_default(),
            Some('.') => self.one_of(ANY).into(),
            Some('^' | '$') | None => String::new(),
            Some(plain) => plain.into(),
        }
    }

    fn group(&mut self, depth: usize) -> String {
        let mut is_lookaround = false;
        if self.eat('?') {
            let is_named = self.eat('<');
            is_lookaround = self.eat('=') || self.eat('!');
            if is_named && !is_lookaround {
                self.until('>');
            }
            while !is_named && !is_lookaround && self.peek().is_some_and(|it| it != ')') && self.next() != Some(':') {}
        }
        let text = self.alternatives(depth + 1);
        self.eat(')');
        if is_lookaround { String::new() } else { text }
    }

    fn class(&mut self) -> char {
        let is_negated = self.eat('^');
        let mut ranges = Vec::new();
        while let Some(first) = self.next().filter(|&it| it != ']') {
            let first = if first == '\\' { self.escape().unwrap_or(' ') } else { first };
            let is_range = self.pattern.get(self.at + 1).is_some_and(|&it| it != ']') && self.eat('-');
            ranges.push(first..=if is_range { self.next().unwrap_or(first).max(first) } else { first });
        }
        if is_negated || ranges.is_empty() {
            return self.one_of(&ANY.replace(|it| ranges.iter().any(|range| range.contains(&it)), ""));
        }
        let range = ranges.swap_remove(self.rng.usize(..ranges.len()));
        [*range.start(), *range.end(), self.rng.char(range)][self.rng.usize(..3)]
    }

    fn escape(&mut self) -> Option<char> {
        Some(match self.next()? {
            'd' => self.one_of("0123456789"),
            'w' | 'S' => self.one_of(WORD),
            's' | 'h' => self.one_of("  \t"),
            'D' | 'W' => self.one_of(" .-"),
            'n' | 'R' => '\n',
            'r' => '\r',
            't' => '\t',
            'p' | 'P' if self.eat('{') => {
                self.until('}');
                self.one_of(ANY)
            }
            'b' | 'B' | 'A' | 'z' | 'Z' | 'G' | 'Q' | 'E' => return None,
            quoted => quoted,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn samples(pattern: &str) -> BTreeSet<String> {
        let (pattern, mut rng) = (pattern.encode_utf16().collect::<Vec<_>>(), Rng::with_seed(1));
        (0..500).map(|_| String::from_utf16_lossy(&sample(&pattern, &mut rng))).collect()
    }

    #[test]
    fn a_small_pattern_gives_all_its_matches_and_nothing_else() {
        let cases: [(&str, &[&str]); 4] = [
            (r"^(?i)(?:a|bc)\.[x-y]$", &["a.x", "a.y", "bc.x", "bc.y"]),
            (r"a{2,3}(?<tail>-1)?", &["aa", "aaa", "aa-1", "aaa-1"]),
            (r"(?=\d)[01]{2}", &["00", "01", "10", "11"]),
            (r"[a-]\b|", &["a", "-", ""]),
        ];
        for (pattern, matches) in cases {
            assert_eq!(samples(pattern), matches.iter().map(ToString::to_string).collect(), "{pattern}");
        }
    }

    #[test]
    fn any_text_gives_a_bounded_string() {
        let mut rng = Rng::with_seed(2);
        let alphabet: Vec<u16> = r"()[]{}|\^-?*+<>=!:,.99adp".encode_utf16().collect();
        for _ in 0..20_000 {
            let pattern: Vec<u16> = (0..rng.usize(..24)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
            assert!(sample(&pattern, &mut rng).len() <= LONGEST);
        }
    }
}
