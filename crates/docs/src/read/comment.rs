//! Splits a documentation comment into its description and its block tags, keeping their lines.

use super::markup::{self, Syntax};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Javadoc {
    pub description: Passage,
    pub tags: Vec<BlockTag>,
}

/// Plain text that keeps the line ends of the source.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Passage {
    pub text: String,
    pub line: usize,
}

#[derive(Debug, PartialEq)]
pub(super) struct BlockTag {
    /// Without the `@`, and `throws` for `exception`.
    pub name: String,
    /// The parameter or the exception, as written.
    pub subject: String,
    pub passage: Passage,
}

/// Words whose dot does not end a sentence.
const ABBREVIATIONS: [&str; 7] = ["e.g", "i.e", "eg", "ie", "etc", "vs", "resp"];

impl Javadoc {
    pub fn parse(comment: java::Comment) -> Javadoc {
        let syntax = if comment.text.starts_with("///") { Syntax::Markdown } else { Syntax::Html };
        let mut blocks = vec![Passage { text: String::new(), line: comment.line }];
        let mut is_fenced = false;
        for (index, line) in lines(comment.text, syntax).enumerate() {
            is_fenced ^= syntax == Syntax::Markdown && line.starts_with("```");
            let is_in_code = is_fenced || blocks.last().is_some_and(|block| is_in_sample(&block.text));
            if line.starts_with('@') && !is_in_code {
                blocks.push(Passage { text: String::new(), line: comment.line + index });
            }
            let block = blocks.last_mut().expect("the description is always there");
            block.text.extend([if is_fenced || line.starts_with("```") { "" } else { line }, "\n"]);
        }
        let mut description = blocks.remove(0);
        let inline_return = take_inline_return(&mut description);
        let tags = inline_return.iter().chain(&blocks).map(|block| block_tag(block, syntax)).collect();
        Javadoc { description: Passage { text: markup::plain(&description.text, syntax), ..description }, tags }
    }
}

fn lines(comment: &str, syntax: Syntax) -> impl Iterator<Item = &str> {
    let (inside, margin) = match syntax {
        Syntax::Markdown => (comment, '/'),
        Syntax::Html => (comment[1..].strip_suffix("*/").unwrap_or(&comment[1..]).trim_end_matches('*'), '*'),
    };
    inside.lines().map(move |line| line.trim_start().trim_start_matches(margin).trim())
}

/// Whether the text ends inside a code sample, where a line may start with an annotation.
fn is_in_sample(text: &str) -> bool {
    let start = ["{@code\n", "<pre>{@code", "{@snippet"].iter().filter_map(|opening| text.rfind(opening)).max();
    start.is_some_and(|start| markup::braced(&text[start..]).is_none())
}

/// Moves `{@return ...}` out of the description, in the form of a block tag.
fn take_inline_return(description: &mut Passage) -> Option<Passage> {
    let start = description.text.find("{@return")?;
    let inside = markup::braced(&description.text[start..])?.to_owned();
    let line = description.line + description.text[..start].matches('\n').count();
    description.text.replace_range(start..start + inside.len() + "{}".len(), &markup::line_ends(&inside));
    Some(Passage { text: inside, line })
}

fn block_tag(block: &Passage, syntax: Syntax) -> BlockTag {
    let (name, rest) = markup::first_word(&block.text[1..]);
    let name = if name == "exception" { "throws" } else { name };
    let (subject, rest) = match name {
        // Some write `@throws {@link IOException}`, which javadoc refuses and every reader understands.
        "throws" if rest.starts_with("{@") => match markup::braced(rest) {
            Some(inside) => (markup::first_word(inside).1, &rest[inside.len() + "{}".len()..]),
            None => ("", rest),
        },
        "param" | "throws" => markup::first_word(rest),
        _ => ("", rest),
    };
    BlockTag {
        name: name.to_owned(),
        subject: subject.trim().trim_end_matches([',', ':', '.', ';']).to_owned(),
        passage: Passage { text: markup::plain(rest, syntax), line: block.line },
    }
}

impl Passage {
    pub fn on_one_line(&self) -> String {
        self.text.replace(markup::BREAK, " ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Each with the line on which it starts.
    pub fn sentences(&self) -> Vec<Passage> {
        let mut ends = Vec::new();
        let mut is_code = false;
        for (at, c) in self.text.char_indices() {
            is_code ^= c == '`';
            let (before, after) = (&self.text[..at], &self.text[at + c.len_utf8()..]);
            let word = before.rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default();
            let is_stop = c == '.' && after.starts_with(char::is_whitespace) && !ABBREVIATIONS.contains(&word);
            if c == markup::BREAK || is_stop && !is_code {
                ends.push(at + c.len_utf8());
            }
        }
        let (mut start, mut line) = (0, self.line);
        let mut sentences = Vec::new();
        for end in ends.into_iter().chain([self.text.len()]) {
            let text = &self.text[start..end];
            let margin = &text[..text.len() - text.trim_start().len()];
            if text.contains(char::is_alphanumeric) {
                sentences.push(Passage { text: text.to_owned(), line: line + margin.matches('\n').count() });
            }
            (start, line) = (end, line + text.matches('\n').count());
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_comment_is_read_within_its_lines() {
        let samples = [
            "Adds <b>one</b>, e.g. {@link a.B#c(int) it} &lt; &#x41;.\n * <pre>{@code\n * @Override}</pre>\n * @param x 'a'",
            "{@return {@code 1e-9}} <!-- no -->\n * @throws {@link Oops} if -1..2 {@inheritDoc}\n * @exception a.B: \"x\"",
            "Takes [#it] **now**, `a` [b](c).\n///\n/// ```\n/// @x\n/// ```\n/// @param n in [0, 1]",
        ];
        fuzz::each_variation(&samples, |inside| {
            for text in [format!("/** {inside} */"), format!("/// {inside}")] {
                let Javadoc { description, tags } = Javadoc::parse(java::Comment { text: &text, line: 1 });
                for passage in tags.iter().map(|tag| &tag.passage).chain(&description.sentences()) {
                    let plain = passage.on_one_line();
                    assert!(crate::words::lexemes(&plain).iter().all(|it| plain[it.start..].starts_with(it.text)));
                }
                assert!(tags.iter().all(|tag| (1..=text.lines().count()).contains(&tag.passage.line)));
            }
        });
    }
}
