//! Splits a formula into Java's tokens.

use crate::Literal;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at offset {offset}")]
pub struct ParseError {
    /// In bytes from the start of the formula.
    pub offset: usize,
    pub expected: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Word(&'a str),
    Symbol(&'static str),
    Literal(Literal),
    End,
}

/// Longest first, so that `>>>` is not read as `>>` and `>`.
const SYMBOLS: [&str; 31] = [
    "==>", ">>>", "->", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", "!", "?", ":", "(", ")", "[", "]", ".", ",",
];

/// Each token with its byte offset. The last is [`Token::End`].
pub(crate) fn tokens(text: &str) -> Result<Vec<(usize, Token<'_>)>, ParseError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let offset = text.len() - rest.len();
        let (read, expected) = match first {
            '0'..='9' => (number(rest), "a number that fits its type"),
            '"' | '\'' => (quoted(rest, first), "a well-formed string or character"),
            _ if is_word_part(first) => (Some(word(rest)), "a name"),
            _ => (symbol(rest), "a Java operator"),
        };
        let (token, length) = read.ok_or(ParseError { offset, expected })?;
        tokens.push((offset, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((text.len(), Token::End));
    Ok(tokens)
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn symbol(text: &str) -> Option<(Token<'_>, usize)> {
    SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)).map(|symbol| (Token::Symbol(symbol), symbol.len()))
}

fn word(text: &str) -> (Token<'_>, usize) {
    let length = text.find(|c| !is_word_part(c)).unwrap_or(text.len());
    let token = match &text[..length] {
        "null" => Token::Literal(Literal::Null),
        "true" => Token::Literal(Literal::Bool(true)),
        "false" => Token::Literal(Literal::Bool(false)),
        word => Token::Word(word),
    };
    (token, length)
}

fn number(text: &str) -> Option<(Token<'_>, usize)> {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let continues = |&(at, c): &(usize, char)| {
        is_word_part(c) || c == '.' || !is_hex && matches!(c, '+' | '-') && text[..at].ends_with(['e', 'E'])
    };
    let length = text.char_indices().find(|next| !continues(next)).map_or(text.len(), |(at, _)| at);
    let digits = text[..length].replace('_', "").to_lowercase();
    let literal = if is_hex || !digits.contains(['.', 'e', 'f', 'd']) {
        integer(&digits)?
    } else if let Some(digits) = digits.strip_suffix('f') {
        Literal::float(digits.parse().ok()?)
    } else {
        Literal::double(digits.strip_suffix('d').unwrap_or(&digits).parse().ok()?)
    };
    Some((Token::Literal(literal), length))
}

fn integer(text: &str) -> Option<Literal> {
    let (digits, bits) = text.strip_suffix('l').map_or((text, 32), |digits| (digits, 64));
    let (digits, radix) = match digits.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    // A decimal may be one above the maximum, since that is how `-2147483648` is written.
    let most = if radix == 10 { 1 << (bits - 1) } else { (1 << bits) - 1 };
    let number = u128::from_str_radix(digits, radix).ok().filter(|number| *number <= most)?;
    Some(if bits == 64 { Literal::Long(number as i64) } else { Literal::Int(number as i32) })
}

fn quoted(text: &str, quote: char) -> Option<(Token<'_>, usize)> {
    let mut chars = text[1..].chars();
    let mut units = Vec::new();
    loop {
        match chars.next()? {
            c if c == quote => break,
            '\\' => units.push(match chars.next()? {
                'u' => u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).ok()?,
                '0' => 0,
                'b' => 8,
                't' => 9,
                'n' => 10,
                'f' => 12,
                'r' => 13,
                c @ ('\\' | '\'' | '"') => c as u16,
                _ => return None,
            }),
            c => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
        }
    }
    let literal = match (quote, &units[..]) {
        ('"', _) => Literal::String(units.into()),
        (_, &[unit]) => Literal::Char(unit),
        _ => return None,
    };
    Some((Token::Literal(literal), text.len() - chars.as_str().len()))
}
