//! Splits Java source into words, literals and single symbols, each with the documentation comment before it.

use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub comment: Option<Range<usize>>,
}

impl Token<'_> {
    /// An identifier, a keyword or a number.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_word_part)
    }

    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Lines must end with `\n`. A comment that is never closed runs to the end, and a literal to the end of its line.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut classic, mut markdown) = (None, None);
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let offset = source.len() - rest.len();
        let length = if rest.starts_with("///") {
            let length = markdown_length(rest);
            markdown = Some(offset..offset + length);
            length
        } else if rest.starts_with("//") {
            line_length(rest)
        } else if let Some(inside) = rest.strip_prefix("/*") {
            let length = inside.find("*/").map_or(rest.len(), |end| end + "/**/".len());
            if inside.starts_with('*') && !inside.starts_with("*/") {
                classic = Some(offset..offset + length);
            }
            length
        } else {
            let length = match ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) {
                Some(quote) => literal_length(rest, quote),
                None if is_word_part(first) => rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()),
                None => first.len_utf8(),
            };
            // Older code has `///` in rulers and tool directives, which must not hide its Javadoc.
            tokens.push(Token { text: &rest[..length], offset, comment: classic.take().or(markdown.take()) });
            length
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The tokens as source text on one line, without comments.
pub(super) fn spelled(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].end() < token.offset {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn markdown_length(text: &str) -> usize {
    text.split_inclusive('\n').take_while(|line| line.trim_start().starts_with("///")).map(str::len).sum()
}

fn literal_length(text: &str, quote: &str) -> usize {
    let text = if quote.len() == 1 { &text[..line_length(text)] } else { text };
    let mut chars = text[quote.len()..].chars();
    while !chars.as_str().starts_with(quote) {
        match chars.next() {
            Some('\\') => drop(chars.next()),
            Some(_) => {}
            None => return text.len(),
        }
    }
    text.len() - chars.as_str().len() + quote.len()
}

/// The tokens that are still to be read.
#[derive(Clone)]
pub(super) struct Cursor<'s, 'a>(pub &'s [Token<'a>]);

impl<'s, 'a> Cursor<'s, 'a> {
    /// Empty at the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.0.get(ahead).map_or("", |token| token.text)
    }

    pub fn is_at_word(&self, ahead: usize) -> bool {
        self.0.get(ahead).is_some_and(Token::is_word)
    }

    pub fn take(&mut self) -> &'a str {
        self.0.split_off_first().map_or("", |token| token.text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.is_at_word(0).then(|| self.take())
    }

    /// At an opening bracket: passes its partner, and gives what lies between them.
    pub fn group(&mut self) -> Cursor<'s, 'a> {
        let open = self.take();
        let close = match open {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let mut depth = 1;
        let end = self.0.iter().position(|token| {
            depth += i32::from(token.text == open) - i32::from(token.text == close);
            depth == 0
        });
        let (inside, after) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = after;
        self.take();
        Cursor(inside)
    }

    /// Stops before the first of `ends` that is outside all brackets, and gives what it passed.
    pub fn until(&mut self, ends: &[&str]) -> &'s [Token<'a>] {
        let start = self.0;
        while !self.0.is_empty() && !ends.contains(&self.peek(0)) {
            if matches!(self.peek(0), "(" | "[" | "{") {
                self.group();
            } else {
                self.take();
            }
        }
        self.since(start)
    }

    pub fn since(&self, start: &'s [Token<'a>]) -> &'s [Token<'a>] {
        &start[..start.len() - self.0.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_hide_their_content_and_literals_stay_whole() {
        let source = "a /* b */ \"c\\\"d\" '\\'' // e\n \"\"\"f \" g\"\"\" (größe_1) \"open\n z /* open";
        let texts: Vec<&str> = tokens(source).iter().map(|token| token.text).collect();
        assert_eq!(texts, ["a", "\"c\\\"d\"", "'\\''", "\"\"\"f \" g\"\"\"", "(", "größe_1", ")", "\"open", "z"]);
    }
}
