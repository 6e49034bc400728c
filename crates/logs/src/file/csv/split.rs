//! Splits a record into fields.
//!
//! The `csv` crate reads an unclosed quote as a field that swallows the rows after it, and takes `, "a,b"` for two
//! fields. Both would lose rows in silence.

use crate::file::window::{line_end, line_ends};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    /// RFC 4180: `"a ""b"""`.
    Doubled,
    /// As Spark and MySQL write: `"a \"b\""`.
    Backslash,
    /// As a program writes that only joins its values. A list in brackets is one field.
    None,
}

#[derive(Debug, PartialEq)]
pub enum Split {
    Record {
        bytes: usize,
        lines: u64,
    },
    /// It runs past the end of the text at hand.
    Incomplete,
    BadQuote,
}

struct Field {
    content: Range<usize>,
    has_escapes: bool,
}

pub struct Record {
    pub delimiter: u8,
    quoting: Quoting,
    fields: Vec<Field>,
    /// By byte: whether it ends a bare field.
    ends_field: [bool; 256],
}

impl Record {
    pub fn new(delimiter: u8) -> Record {
        let ends_field = std::array::from_fn(|byte| [delimiter, b'\n', b'\r'].contains(&(byte as u8)));
        Record { delimiter, quoting: Quoting::Doubled, fields: Vec::new(), ends_field }
    }

    /// Takes the record with which `text` begins.
    #[inline]
    pub fn split(&mut self, text: &[u8], is_last: bool, quoting: Quoting) -> Split {
        self.fields.clear();
        self.quoting = quoting;
        let (mut at, mut lines) = (0, 1);
        loop {
            at = after_spaces(text, at);
            let start = at;
            if text.get(at) == Some(&b'"') && quoting != Quoting::None {
                let Some((field, has_breaks)) = quoted(text, at + 1, quoting) else {
                    return if is_last { Split::BadQuote } else { Split::Incomplete };
                };
                if has_breaks {
                    lines += line_ends(&text[field.content.clone()]);
                }
                at = after_spaces(text, field.content.end + 1);
                self.fields.push(field);
            } else {
                if quoting == Quoting::None {
                    at += list_length(&text[at..]);
                }
                at += text[at..].iter().position(|&byte| self.ends_field[byte as usize]).unwrap_or(text.len() - at);
                self.fields.push(Field { content: start..at, has_escapes: false });
            }
            match text[at..] {
                [byte, ..] if byte == self.delimiter => at += 1,
                [] | [b'\r'] if !is_last => return Split::Incomplete,
                [] | [b'\n' | b'\r', ..] => return Split::Record { bytes: at + line_end(&text[at..]), lines },
                _ => return Split::BadQuote,
            }
        }
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// Whether all fields from `first` on are empty.
    #[inline]
    pub fn is_blank_from(&self, first: usize, text: &[u8]) -> bool {
        self.fields[first..].iter().all(|field| text[field.content.clone()].trim_ascii().is_empty())
    }

    /// Whether some field, read with no quoting, opens a quote that it does not close.
    pub fn has_open_quote(&self, text: &[u8]) -> bool {
        let mut fields = self.fields.iter().map(|field| &text[field.content.clone()]);
        fields.any(|field| field.starts_with(b"\"") && memchr::memchr_iter(b'"', field).count() % 2 == 1)
    }

    /// `scratch` is for a field whose escapes must be undone.
    #[inline]
    pub fn field<'a>(&self, number: usize, text: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let Some(field) = self.fields.get(number) else { return b"" };
        let content = &text[field.content.clone()];
        if !field.has_escapes {
            return content;
        }
        let escape = if self.quoting == Quoting::Backslash { b'\\' } else { b'"' };
        scratch.clear();
        let mut bytes = content.iter().copied();
        while let Some(byte) = bytes.next() {
            scratch.push(if byte == escape { bytes.next().unwrap_or(byte) } else { byte });
        }
        scratch
    }

    pub fn texts(&self, text: &[u8]) -> Vec<String> {
        let decoded = |number| crate::value::decoded(self.field(number, text, &mut Vec::new())).into_owned();
        (0..self.width()).map(|number| crate::value::trimmed(&decoded(number)).to_owned()).collect()
    }
}

#[inline]
fn after_spaces(text: &[u8], mut at: usize) -> usize {
    while text.get(at) == Some(&b' ') {
        at += 1;
    }
    at
}

/// The field that begins after a quote, and whether it holds a line end. `None` if nothing closes it.
#[inline]
fn quoted(text: &[u8], start: usize, quoting: Quoting) -> Option<(Field, bool)> {
    let (mut at, mut has_escapes, mut has_breaks) = (start, false, false);
    loop {
        match *text.get(at)? {
            b'"' if quoting == Quoting::Doubled && text.get(at + 1) == Some(&b'"') => {
                (at, has_escapes) = (at + 1, true)
            }
            b'"' => return Some((Field { content: start..at, has_escapes }, has_breaks)),
            b'\\' if quoting == Quoting::Backslash => (at, has_escapes) = (at + 1, true),
            b'\n' | b'\r' => has_breaks = true,
            _ => {}
        }
        at += 1;
    }
}

/// The length of the list with which `text` begins, or 0 if it is not closed on its line.
fn list_length(text: &[u8]) -> usize {
    let close = match text.first() {
        Some(b'[') => b']',
        Some(b'{') => b'}',
        _ => return 0,
    };
    memchr::memchr3(close, b'\n', b'\r', text).filter(|&end| text[end] == close).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_writer_quotes_is_read_back_and_no_part_of_it_passes_for_a_whole() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..3_000 {
            let mut word =
                |_| (0..random.usize(..5)).map(|_| random.choice(*b"a,;\"\\\n\r [").unwrap() as char).collect();
            let fields: Vec<String> = (0..3).map(&mut word).collect();
            let quoting = if random.bool() { Quoting::Doubled } else { Quoting::Backslash };
            let escaped = |field: &String| match quoting {
                Quoting::Doubled => format!("\"{}\"", field.replace('"', "\"\"")),
                _ => format!("\"{}\"", field.replace('\\', "\\\\").replace('"', "\\\"")),
            };
            let line = fields.iter().map(escaped).collect::<Vec<_>>().join(", ") + "\r\n";
            let (text, mut record) = (line.as_bytes(), Record::new(b','));
            for end in 0..text.len() {
                assert_eq!(record.split(&text[..end], false, quoting), Split::Incomplete, "{line:?} {end}");
            }
            assert!(matches!(record.split(text, false, quoting), Split::Record { bytes, .. } if bytes == text.len()));
            for (number, field) in fields.iter().enumerate() {
                assert_eq!(record.field(number, text, &mut Vec::new()), field.as_bytes(), "{line:?}");
            }
        }
    }
}
