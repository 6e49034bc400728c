//! Splits a tag's text, and Java's names, into words that can be compared.

use spec::{Expr, Literal};

/// A word by its hash, which is the same in every run and on every machine.
pub(crate) type Word = u32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme<'t> {
    pub text: &'t str,
    /// Its offset in the whole text.
    pub start: usize,
    /// It stands between backticks.
    pub is_code: bool,
}

const OPERATORS: [&str; 8] = ["<=", ">=", "==", "!=", "&&", "||", "..", "()"];
const NUMBERS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Quotes around anything longer mark a phrase, not a value.
const LONGEST_STRING: usize = 24;

/// FNV-1a.
pub(crate) const fn word(text: &str) -> Word {
    let (bytes, mut hash, mut at) = (text.as_bytes(), 0x811c_9dc5_u32, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash
}

/// Names, numbers, quoted values and symbols. A hyphen or an apostrophe inside a word only separates.
pub(crate) fn lexemes(text: &str) -> Vec<Lexeme<'_>> {
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
    let (mut lexemes, mut is_code, mut at) = (Vec::new(), false, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let after = &rest[first.len_utf8()..];
        let follows_name = text[..at].ends_with(|c| is_name_part(c) || c == ')');
        let is_signed = first == '-' && !follows_name && after.starts_with(|c: char| c.is_ascii_digit());
        let length = match first {
            _ if first.is_ascii_digit() || is_signed => {
                let length = 1 + number_length(after);
                let is_in_range = first == '0' || text[..at].ends_with(['[', '(']);
                length + if is_in_range { 0 } else { thousands_length(&rest[length..]) }
            }
            _ if is_name_part(first) => rest.find(|c| !is_name_part(c)).unwrap_or(rest.len()),
            '"' | '\'' if !follows_name => {
                after.find(first).filter(|&end| end <= LONGEST_STRING).map_or(1, |end| end + 2)
            }
            _ => OPERATORS.iter().find(|it| rest.starts_with(**it)).map_or(first.len_utf8(), |it| it.len()),
        };
        is_code ^= first == '`';
        let is_inside = text[..at].trim_end_matches('`').ends_with(is_name_part)
            && after.trim_start_matches('`').starts_with(char::is_alphabetic);
        let is_joint = is_inside && (first == '\'' || first == '-' && !is_code);
        if !first.is_whitespace() && first != '`' && !is_joint {
            lexemes.push(Lexeme { text: &rest[..length], start: at, is_code });
        }
        at += length;
    }
    lexemes
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_point = |at: usize| bytes[at] == b'.' && bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
    let is_dots = |at: usize| at > 0 && bytes[at - 1] == b'.';
    let is_exponent_sign = |at: usize| {
        matches!(bytes[..=at], [.., b'e' | b'E', b'-' | b'+']) && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
    };
    (0..bytes.len())
        .find(|&at| !(bytes[at].is_ascii_alphanumeric() || is_exponent_sign(at) || is_point(at) && !is_dots(at)))
        .unwrap_or(bytes.len())
}

/// Of the `,000,000` that the text starts with.
fn thousands_length(text: &str) -> usize {
    let is_group = |group: &&str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let mut rest = text;
    while let Some(group) = rest.strip_prefix(',').filter(is_group) {
        rest = &group[3..];
    }
    text.len() - rest.len()
}

impl Lexeme<'_> {
    /// The number, the character or the string that it spells.
    pub fn literal(self) -> Option<Literal> {
        if let Some(number) = NUMBERS.iter().position(|name| name.eq_ignore_ascii_case(self.text)) {
            return Some(Literal::Int(number as i32));
        }
        self.text.starts_with(|c: char| c.is_ascii_digit() || "-\"'".contains(c)).then_some(())?;
        let text = if self.text.starts_with(['"', '\'']) { self.text.into() } else { self.text.replace(',', "") };
        if let Ok(Expr::Literal(literal)) = text.parse() { Some(whole(literal)) } else { None }
    }
}

/// `0` for `0.0` and `0L`, so that one token stands for them all.
pub(crate) fn whole(literal: Literal) -> Literal {
    let number = match literal {
        Literal::Long(number) => number as f64,
        Literal::Float(bits) => f32::from_bits(bits).into(),
        Literal::Double(bits) => f64::from_bits(bits),
        _ => return literal,
    };
    if f64::from(number as i32) == number { Literal::Int(number as i32) } else { literal }
}

/// The words of `maxURLLength` or `MAX_VALUE`, in lower case.
pub(crate) fn parts(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let mut parts = vec![String::new()];
    for (at, c) in chars.iter().enumerate() {
        let ends_acronym = chars.get(at + 1).is_some_and(|next| next.is_lowercase());
        let is_hump = at > 0 && c.is_uppercase() && (!chars[at - 1].is_uppercase() || ends_acronym);
        let is_number = at > 0 && c.is_ascii_digit() && !chars[at - 1].is_ascii_digit();
        if is_hump || is_number || *c == '_' {
            parts.push(String::new());
        }
        parts.last_mut().expect("there is a first").extend(c.to_lowercase().filter(|c| *c != '_'));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// The same for `close`, `closed` and `closes`. `text` is in lower case.
pub(crate) fn stem(text: &str) -> Word {
    let endings = ["ies", "ied", "ing", "ed", "es", "s", "e", "y"];
    let stripped = endings.iter().find_map(|ending| text.strip_suffix(ending).filter(|rest| rest.len() > 2));
    word(stripped.filter(|_| !text.ends_with("ss")).unwrap_or(text))
}

pub(crate) fn stems(name: &str) -> Vec<Word> {
    parts(name).iter().map(|part| stem(part)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_ranges_and_quotes_are_told_from_punctuation() {
        let found: Vec<_> =
            lexemes("non-`null`, `n-1` isn't in -2..3.5e-9 or \"a b\".").iter().map(|it| it.text).collect();
        assert_eq!(found.join("|"), "non|null|,|n|-|1|isn|t|in|-2|..|3.5e-9|or|\"a b\"|.");
    }

    #[test]
    fn a_comma_groups_digits_but_not_in_a_range() {
        let numbers = lexemes("to 1,000,000, in [1,100] or 2,30").into_iter().filter_map(|it| it.literal());
        assert_eq!(Vec::from_iter(numbers), [1_000_000, 1, 100, 2, 30].map(Literal::Int));
    }

    #[test]
    fn names_split_at_humps() {
        assert_eq!(parts("maxURLLength2_b"), ["max", "url", "length", "2", "b"]);
        assert_eq!(stems("closedEntries"), stems("CLOSE_ENTRY"));
    }

    #[test]
    fn a_number_may_have_any_count_of_groups() {
        assert_eq!(lexemes(&format!("1{}", ",000".repeat(1_000_000))).len(), 1);
    }
}
