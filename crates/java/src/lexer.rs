//! Splits Java source into words and punctuation, which is enough to find declarations.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// An identifier, a keyword or a number.
    Word(&'a str),
    Symbol(char),
}

/// Comments and quoted literals yield nothing. One that is never closed runs to the end.
pub(crate) fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        rest = if rest.starts_with("//") {
            rest.split_once(['\n', '\r']).map_or("", |(_, after)| after)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, after)| after)
        } else if let Some(quote) = ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) {
            after_literal(&rest[quote.len()..], quote)
        } else if is_word(first) {
            let (word, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
            tokens.push(Token::Word(word));
            after
        } else {
            tokens.push(Token::Symbol(first));
            &rest[first.len_utf8()..]
        }
        .trim_start();
    }
    tokens
}

fn after_literal<'a>(content: &'a str, quote: &str) -> &'a str {
    let mut chars = content.chars();
    loop {
        if let Some(after) = chars.as_str().strip_prefix(quote) {
            return after;
        }
        match chars.next() {
            Some('\\') => drop(chars.next()),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    #[test]
    fn comments_and_literals_hide_their_content() {
        let source = r#"a /* b */ "c\"d" '\'' // e
            """f " \""" g""" (größe_1)"#;
        assert_eq!(tokens(source), [Word("a"), Symbol('('), Word("größe_1"), Symbol(')')]);
        assert_eq!(tokens("a /* b"), [Word("a")]);
    }
}
