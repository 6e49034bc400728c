//! Checks the structure of a JSON value and copies out the wanted fields, in one pass and without building a tree.
//!
//! Logs have `NaN`, a comma before a closing brace, raw tabs, and half an emoji where a message was cut. `serde_json`
//! and `jiter` each refuse some of these, which would cost the whole row for a field that nobody has mapped.

use super::paths::Paths;
use crate::row::Cells;

const DEEPEST: usize = 128;
/// Python writes the last three, although JSON has no such numbers.
const WORDS: [&[u8]; 6] = [b"null", b"true", b"false", b"NaN", b"Infinity", b"-Infinity"];

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// It runs past the end of the text at hand.
    Incomplete,
    /// At an offset, something else was expected.
    Expected(usize, &'static str),
}

pub struct Extractor {
    paths: Paths,
    pub cells: Cells,
    /// By column: whether a key that is spelt exactly as configured has filled it.
    is_exact: Vec<bool>,
}

impl Extractor {
    pub fn new(paths: Vec<(usize, String)>, columns: usize) -> Extractor {
        Extractor { paths: Paths::new(paths), cells: Cells::new(columns), is_exact: vec![false; columns] }
    }

    /// The length of the value with which `text` begins, and whether it has a line end inside.
    #[inline]
    pub fn read(&mut self, text: &[u8]) -> Result<(usize, bool), Fault> {
        self.cells.clear();
        self.is_exact.fill(false);
        let mut scanner = Scanner::new(text);
        let mut output = Output { cells: &mut self.cells, is_exact: &mut self.is_exact };
        scanner.descend(&mut self.paths, &mut output, false)?;
        Ok((scanner.at, scanner.has_breaks))
    }

    /// Whether `text` is one value. An empty cell stands for null.
    pub fn read_whole(&mut self, text: &[u8]) -> bool {
        let text = if crate::value::is_blank(text) { b"null" } else { text.trim_ascii() };
        self.read(text).is_ok_and(|(length, _)| length == text.len())
    }
}

struct Output<'a> {
    cells: &'a mut Cells,
    is_exact: &'a mut [bool],
}

impl Output<'_> {
    #[inline]
    fn put(&mut self, column: usize, is_exact: bool, value: &[u8], is_in_list: bool) {
        if self.is_exact[column] && !is_exact {
            return;
        }
        self.is_exact[column] = is_exact;
        match value {
            _ if is_in_list => self.cells.append(column, value),
            [b'"', content @ .., _] if !content.contains(&b'\\') => self.cells.start(column).extend_from_slice(content),
            [b'"', ..] => self.cells.start(column).extend_from_slice(unquoted(value).as_bytes()),
            b"null" | b"NaN" => drop(self.cells.start(column)),
            _ => self.cells.start(column).extend_from_slice(value),
        }
    }

    /// The way to these columns ends in null or an empty list, so they are empty rather than missing.
    fn put_nothing(&mut self, paths: &Paths) {
        for &(column, _) in &paths.wanted {
            if !self.cells.has(column) {
                self.cells.start(column);
            }
        }
    }
}

/// A string with half a surrogate pair, which serde refuses, stays as it is written.
fn unquoted(string: &[u8]) -> String {
    serde_json::from_slice(string).unwrap_or_else(|_| {
        let written = crate::value::decoded(string);
        serde_json::from_str(&written).unwrap_or_else(|_| written[1..written.len() - 1].to_owned())
    })
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    depth: usize,
    has_breaks: bool,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a [u8]) -> Scanner<'a> {
        Scanner { text, at: 0, depth: 0, has_breaks: false }
    }

    /// Reads a value inside which there may be columns.
    fn descend(&mut self, paths: &mut Paths, output: &mut Output, is_in_list: bool) -> Result<(), Fault> {
        match self.peek()? {
            b'{' => self.items(b'}', |scanner| {
                let target = paths.target(scanner.key()?);
                scanner.peek()?;
                let start = scanner.at;
                match &mut target.inner {
                    Some(inner) => scanner.descend(inner, output, is_in_list)?,
                    None => scanner.skip()?,
                }
                for &(column, is_exact) in &target.columns {
                    output.put(column, is_exact, &scanner.text[start..scanner.at], is_in_list);
                }
                Ok(())
            }),
            b'[' => {
                output.put_nothing(paths);
                self.items(b']', |scanner| scanner.descend(paths, output, true))
            }
            // Docker and CloudWatch put a service's JSON into a string of their own.
            b'"' => {
                let content = unquoted(self.string()?);
                let mut inner = Scanner { depth: self.depth, ..Scanner::new(content.as_bytes()) };
                if content.starts_with(['{', '[']) && Scanner::new(content.as_bytes()).skip().is_ok() {
                    inner.descend(paths, output, is_in_list).map_err(|_| self.expected("less nesting"))?;
                }
                Ok(())
            }
            b'n' => {
                output.put_nothing(paths);
                self.skip()
            }
            _ => self.skip(),
        }
    }

    #[inline]
    fn skip(&mut self) -> Result<(), Fault> {
        match self.peek()? {
            b'"' => self.string().map(drop),
            b'{' | b'[' => self.skip_container(),
            _ => self.word(),
        }
    }

    fn skip_container(&mut self) -> Result<(), Fault> {
        match self.text[self.at] {
            b'{' => self.items(b'}', |scanner| scanner.key().and_then(|_| scanner.skip())),
            _ => self.items(b']', Scanner::skip),
        }
    }

    #[inline]
    fn items(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        if self.depth == DEEPEST {
            return Err(self.expected("less nesting"));
        }
        self.depth += 1;
        self.at += 1;
        while self.peek()? != close {
            item(self)?;
            match self.peek()? {
                b',' => self.at += 1,
                byte if byte == close => {}
                _ => return Err(self.expected(if close == b'}' { "`,` or `}`" } else { "`,` or `]`" })),
            }
        }
        self.depth -= 1;
        self.at += 1;
        Ok(())
    }

    /// Reads a key and its colon, and gives the key with its quotes.
    #[inline]
    fn key(&mut self) -> Result<&'a [u8], Fault> {
        if self.peek()? != b'"' {
            return Err(self.expected("a key in double quotes"));
        }
        let key = self.string()?;
        if self.peek()? != b':' {
            return Err(self.expected("`:`"));
        }
        self.at += 1;
        Ok(key)
    }

    /// Reads a string, and gives it with its quotes.
    #[inline]
    fn string(&mut self) -> Result<&'a [u8], Fault> {
        let mut at = self.at + 1;
        loop {
            at += plain_bytes(self.text.get(at..).ok_or(Fault::Incomplete)?);
            match self.text.get(at).ok_or(Fault::Incomplete)? {
                b'"' => return Ok(&self.text[std::mem::replace(&mut self.at, at + 1)..=at]),
                b'\n' | b'\r' => return Err(Fault::Expected(at, "a closing quote")),
                b'\\' if !matches!(self.text.get(at + 1), Some(b'\n' | b'\r')) => at += 2,
                _ => at += 1,
            }
        }
    }

    /// A number, `true`, `false` or `null`.
    #[inline]
    fn word(&mut self) -> Result<(), Fault> {
        let rest = &self.text[self.at..];
        let number =
            rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count();
        self.at += match WORDS.iter().find(|word| number < 2 && rest.starts_with(word)) {
            Some(word) => word.len(),
            None if number > 0 && rest[number - 1].is_ascii_digit() => number,
            None if number == rest.len() || WORDS.iter().any(|word| word.starts_with(rest)) => {
                return Err(Fault::Incomplete);
            }
            None => return Err(self.expected("a value")),
        };
        Ok(())
    }

    /// The next byte that is no white space.
    #[inline]
    fn peek(&mut self) -> Result<u8, Fault> {
        loop {
            match *self.text.get(self.at).ok_or(Fault::Incomplete)? {
                byte if byte > b' ' => return Ok(byte),
                b' ' | b'\t' => {}
                b'\n' | b'\r' => self.has_breaks = true,
                byte => return Ok(byte),
            }
            self.at += 1;
        }
    }

    fn expected(&self, what: &'static str) -> Fault {
        Fault::Expected(self.at, what)
    }
}

/// How many bytes come before a quote, a backslash or a control character. Strings are short, and for them eight
/// bytes at a time in a register beat a call of `memchr`.
#[inline]
fn plain_bytes(text: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let (chunks, rest) = text.as_chunks::<8>();
    for (number, chunk) in chunks.iter().enumerate() {
        let word = u64::from_le_bytes(*chunk);
        let found =
            below(word ^ (ONES * u64::from(b'"')), 1) | below(word ^ (ONES * u64::from(b'\\')), 1) | below(word, b' ');
        if found != 0 {
            return number * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    chunks.len() * 8 + rest.iter().take_while(|&&byte| byte >= b' ' && byte != b'"' && byte != b'\\').count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::row::Row;
    use serde_json::{Value, json};

    fn any_value(random: &mut fastrand::Rng, depth: u8) -> Value {
        let length = random.usize(..4);
        match random.u8(..if depth == 0 { 4 } else { 6 }) {
            0 => json!(random.choice([None, Some(true), Some(false)])),
            1 => json!(random.f64() * 1e30 - 1e29),
            2 | 3 => (0..length * 5)
                .map(|_| random.choice(['a', 'b', '"', '\\', '\n', 'é', '}']).unwrap())
                .collect::<String>()
                .into(),
            4 => (0..length).map(|_| any_value(random, depth - 1)).collect(),
            _ => Value::Object((0..length).map(|key| (format!("k\"{key}"), any_value(random, depth - 1))).collect()),
        }
    }

    #[test]
    fn agrees_with_serde_and_takes_no_part_of_a_record_for_a_whole() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut extractor = Extractor::new(vec![(0, "b.c".into())], 1);
        for _ in 0..1_000 {
            let wanted = any_value(&mut random, 2);
            let record = json!({"a": any_value(&mut random, 3), "b": {"c": wanted}, "c": any_value(&mut random, 1)});
            let text = record.to_string().into_bytes();
            assert_eq!(extractor.read(&text), Ok((text.len(), false)));
            let expected = match &wanted {
                Value::String(text) => text.clone(),
                Value::Null => String::new(),
                other => other.to_string(),
            };
            assert_eq!(extractor.cells.text(0), Some(expected.as_bytes()));
            assert_eq!(extractor.read(&text[..random.usize(..text.len())]), Err(Fault::Incomplete), "{record}");

            let mut damaged = text.clone();
            damaged[random.usize(..text.len())] = random.u8(..);
            let is_valid = serde_json::from_slice::<Value>(&damaged).is_ok();
            assert!(extractor.read_whole(&damaged) || !is_valid, "{}", damaged.escape_ascii());
        }
    }
}
