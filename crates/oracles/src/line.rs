//! Reads one line of a file.

use crate::Mistake;
use crate::signature::{Signature, is_word_part};
use crate::spelling::TAGS;
use model::{Kind, Oracle, Source};
use spec::{Expr, Literal};
use std::ops::Range;

/// The version of the format. A file keeps the first until it has an example, so that older releases can read it.
pub(crate) const FORMAT: u32 = 2;
pub(crate) const FIRST_FORMAT: u32 = 1;

#[derive(Clone, Debug)]
pub(crate) enum Line {
    /// Or a comment.
    Blank,
    Format(u32),
    Class(String),
    Member(Signature),
    Oracle(Box<Stated>),
    /// The id of a change that is intended.
    Changed(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Stated {
    pub oracle: Oracle,
    pub is_rejected: bool,
    /// Where in the line the formula stands, and where the exception's name starts.
    pub formula: Range<usize>,
    pub exception: usize,
}

/// What is left of a line to read.
struct Rest<'l> {
    line: &'l str,
    offset: usize,
}

impl Line {
    pub fn parse(text: &str) -> Result<Line, Mistake> {
        let mut rest = Rest { line: text[..unquoted(text, &["#", "//"]).unwrap_or(text.len())].trim_end(), offset: 0 };
        rest.skip_space();
        let (start, whole) = (rest.offset, rest.text());
        if whole.is_empty() {
            return Ok(Line::Blank);
        }
        let word = rest.word();
        let is_call = rest.text().starts_with('(');
        // A method may be called `requires`, and a formula may start with a parenthesis: only a space tells.
        let is_keyword = Kind::ALL.map(Kind::keyword).contains(&word) && !whole[word.len()..].starts_with('(');
        match word {
            _ if is_call && !is_keyword && !word.is_empty() => {
                Signature::parse(whole).map(Line::Member).map_err(|mistake| mistake.after(start))
            }
            "mantic" => rest.format(),
            "class" => rest.last_word("the qualified name of a class").map(Line::Class),
            "changed" => rest.change(),
            "rejected" => rest.oracle(true),
            _ => Rest { offset: start, ..rest }.oracle(false),
        }
    }
}

impl<'l> Rest<'l> {
    fn text(&self) -> &'l str {
        &self.line[self.offset..]
    }

    fn skip_space(&mut self) {
        self.offset = self.line.len() - self.text().trim_start().len();
    }

    /// A name, which may have dots, and the space after it.
    fn word(&mut self) -> &'l str {
        let text = self.text();
        let word = &text[..text.find(|c| !is_word_part(c) && c != '.').unwrap_or(text.len())];
        self.offset += word.len();
        self.skip_space();
        word
    }

    fn last_word(&mut self, expected: &str) -> Result<String, Mistake> {
        match (self.word(), self.text()) {
            ("", _) => Err(Mistake::new(self.offset, format!("expected {expected}"))),
            (word, "") => Ok(word.into()),
            _ => Err(Mistake::new(self.offset, "expected the end of the line")),
        }
    }

    fn change(mut self) -> Result<Line, Mistake> {
        let (start, expected) = (self.offset, "the id that `mantic diff --accept` wrote");
        let id = Some(self.last_word(expected)?).filter(|id| id.len() == crate::digest("").len());
        id.map(Line::Changed).ok_or_else(|| Mistake::new(start, format!("expected {expected}")))
    }

    fn format(mut self) -> Result<Line, Mistake> {
        let (start, noun, number) = (self.offset, self.word(), self.offset);
        match (noun, self.text().parse::<u32>()) {
            ("oracles", Ok(known @ 1..=FORMAT)) => Ok(Line::Format(known)),
            ("oracles", Ok(newer @ 1..)) => {
                let message = format!("this file has format {newer}, and this mantic reads format {FORMAT}");
                Err(Mistake::new(number, message).remedy("Upgrade mantic."))
            }
            _ => Err(Mistake::new(start, format!("expected `mantic oracles {FIRST_FORMAT}`"))),
        }
    }

    fn oracle(mut self, is_rejected: bool) -> Result<Line, Mistake> {
        let kind = self.kind()?;
        let source = self.tag()?;
        let at_exception = self.offset;
        let exception = (kind == Kind::Throws).then(|| self.exception()).transpose()?;
        let expr = match self.text() {
            "" if exception.is_some() && !self.line.ends_with(" if") => Expr::Literal(Literal::Bool(true)),
            steps if kind == Kind::Example => {
                let example = steps.parse().map_err(|(at, message)| Mistake::new(self.offset + at, message))?;
                Oracle::of_example(&example, source).expr
            }
            formula => formula.parse().map_err(|error| Mistake::from(error).after(self.offset))?,
        };
        let oracle = Oracle::new(kind, expr, exception.map(Into::into), source);
        Ok(Line::Oracle(
            Stated { oracle, is_rejected, formula: self.offset..self.line.len(), exception: at_exception }.into(),
        ))
    }

    fn kind(&mut self) -> Result<Kind, Mistake> {
        let (start, whole, word) = (self.offset, self.text(), self.word());
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.keyword() == word) {
            return Ok(kind);
        }
        if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| whole.starts_with(marker)) {
            let mistake = Mistake::new(start, "a merge conflict is not resolved");
            return Err(mistake.remedy("Keep the oracles that you want, and delete the markers."));
        }
        let known = Kind::ALL.map(Kind::keyword).into_iter().chain(["rejected", "changed", "class"]);
        let remedy = text::did_you_mean(word, known).unwrap_or_else(|| {
            "An oracle starts with requires, ensures, throws, example or invariant. A member is written as `push(int value)`.".into()
        });
        Err(Mistake::new(start, "expected an oracle or a member").remedy(remedy))
    }

    /// Takes the tag off the end.
    fn tag(&mut self) -> Result<Source, Mistake> {
        let Some(at) = unquoted(self.text(), &["@"]).map(|at| self.offset + at) else { return Ok(Source::User) };
        let tag = &self.line[at..];
        self.line = &self.line[..self.line[..at].trim_end().len().max(self.offset)];
        TAGS.iter().find(|(_, known)| *known == tag).map(|(source, _)| *source).ok_or_else(|| {
            let remedy = text::did_you_mean(tag, TAGS.map(|(_, known)| known));
            Mistake { remedy, ..Mistake::new(at, "expected `@inferred` or `@javadoc`") }
        })
    }

    /// The `X` of `X` or of `X if`.
    fn exception(&mut self) -> Result<&'l str, Mistake> {
        let (class, after_class) = (self.word(), self.offset);
        if !class.is_empty() && (self.text().is_empty() || self.word() == "if") {
            return Ok(class);
        }
        let mistake =
            Mistake::new(after_class, if class.is_empty() { "expected an exception" } else { "expected `if`" });
        Err(mistake.remedy("Write `throws IllegalStateException if this.isEmpty()`."))
    }
}

/// The offset of the first of the marks that stands outside quotes.
fn unquoted(text: &str, marks: &[&str]) -> Option<usize> {
    let (mut quote, mut is_escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match quote {
            None if marks.iter().any(|mark| text[at..].starts_with(mark)) => return Some(at),
            None => quote = Some(c).filter(|c| matches!(c, '"' | '\'')),
            Some(open) if c == open && !is_escaped => quote = None,
            Some(_) => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}
