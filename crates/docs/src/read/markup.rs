//! From inline tags, HTML and Markdown to plain text, with code between backticks. Every line end is kept.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Html,
    Markdown,
}

/// Stands where a paragraph or an item of a list begins or ends.
pub(super) const BREAK: char = '\u{2029}';

/// Stands for `{@inheritDoc}` until the inherited text is known.
pub(super) const INHERITED: &str = "\u{FFFC}";

const CODE_ELEMENTS: [&str; 5] = ["code", "tt", "var", "samp", "kbd"];
const SAMPLE_ELEMENTS: [&str; 2] = ["pre", "table"];
const BLOCK_ELEMENTS: [&str; 17] =
    ["p", "br", "li", "ul", "ol", "dl", "dt", "dd", "div", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote"];
const INLINE_ELEMENTS: [&str; 13] =
    ["a", "b", "i", "u", "em", "strong", "span", "sub", "cite", "dfn", "font", "img", "small"];
const ENTITIES: [(&str, &str); 18] = [
    ("lt", "<"),
    ("gt", ">"),
    ("le", "<="),
    ("ge", ">="),
    ("ne", "!="),
    ("amp", "&"),
    ("quot", "\""),
    ("apos", "'"),
    ("nbsp", " "),
    ("minus", "-"),
    ("ndash", "-"),
    ("mdash", "—"),
    ("times", "*"),
    ("hellip", "..."),
    ("plusmn", "±"),
    ("infin", "∞"),
    ("pi", "π"),
    ("deg", "°"),
];

/// The label of a link may hold links. Those below so many levels stay as they are written.
const DEEPEST_LABEL: usize = 16;

pub(super) fn plain(text: &str, syntax: Syntax) -> String {
    plain_at(text, syntax, 0)
}

fn plain_at(text: &str, syntax: Syntax, depth: usize) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let special = match first {
            '{' if depth < DEEPEST_LABEL => inline_tag(rest, depth),
            '<' => element(rest),
            '&' => entity(rest),
            _ if syntax == Syntax::Markdown => markdown(rest),
            _ => None,
        };
        let (length, shown) = special.unwrap_or_else(|| (first.len_utf8(), first.to_string()));
        let lost_lines = rest[..length].matches('\n').count().saturating_sub(shown.matches('\n').count());
        plain.extend([shown, "\n".repeat(lost_lines)]);
        rest = &rest[length..];
    }
    plain
}

/// What lies between the first `{` and its partner.
pub(super) fn braced(text: &str) -> Option<&str> {
    let inside = &text[text.find('{')? + 1..];
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some(&inside[..end])
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

pub(super) fn line_ends(text: &str) -> String {
    text.matches('\n').collect()
}

/// The length of some markup, and what a reader sees of it.
type Shown = Option<(usize, String)>;

fn inline_tag(text: &str, depth: usize) -> Shown {
    let inside = text.starts_with("{@").then(|| braced(text)).flatten()?;
    let (name, content) = first_word(inside);
    let shown = match name {
        "@code" => format!("`{}`", content.trim()),
        "@link" | "@linkplain" | "@value" => {
            let end = content.find(')').map_or(0, |end| if content[..end].contains('#') { end } else { 0 });
            let (target, label) = content.split_at(end + first_word(&content[end..]).0.len());
            if label.trim().is_empty() { reference(target) } else { plain_at(label.trim(), Syntax::Html, depth + 1) }
        }
        "@inheritDoc" => INHERITED.to_owned(),
        "@snippet" => BREAK.to_string(),
        _ => content.to_owned(),
    };
    Some((inside.len() + "{}".len(), shown))
}

fn reference(target: &str) -> String {
    format!("`{}`", target.trim_start_matches('#').replace('#', "."))
}

/// Only known names count, because many write `a <b` and `List<T>` as they are.
fn element(text: &str) -> Shown {
    if text.starts_with("<!--") {
        return Some((text.find("-->")? + "-->".len(), String::new()));
    }
    let length = text.find('>')? + 1;
    let inside = &text[1..length - 1];
    let (name, attributes) = first_word(inside.trim_matches('/'));
    let name = name.to_ascii_lowercase();
    let is_opening = !inside.starts_with('/');
    if !attributes.is_empty() && !attributes.contains('=') {
        return None;
    }
    let shown = match name.as_str() {
        name if SAMPLE_ELEMENTS.contains(&name) => {
            let end = is_opening.then(|| text.to_ascii_lowercase().find(&format!("</{name}"))).flatten();
            return Some((end.unwrap_or(length), BREAK.to_string()));
        }
        name if CODE_ELEMENTS.contains(&name) => "`".to_owned(),
        name if BLOCK_ELEMENTS.contains(&name) => BREAK.to_string(),
        name if INLINE_ELEMENTS.contains(&name) => String::new(),
        "sup" => if is_opening { "^" } else { "" }.to_owned(),
        _ => return None,
    };
    Some((length, shown))
}

fn entity(text: &str) -> Shown {
    let name = text[1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '#').next()?;
    let shown = match name.strip_prefix('#') {
        Some(number) => {
            let code =
                number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)?.to_string()
        }
        None => ENTITIES.iter().find(|(known, _)| *known == name)?.1.to_owned(),
    };
    let end = 1 + name.len();
    Some((end + usize::from(text[end..].starts_with(';')), shown))
}

fn markdown(text: &str) -> Shown {
    let paragraph_starts = ["\n\n", "\n- ", "\n* ", "\n#"];
    if let Some(start) = paragraph_starts.iter().find(|start| text.starts_with(**start)) {
        return Some((start.len(), BREAK.to_string()));
    }
    if text.starts_with("**") || text.starts_with("__") {
        return Some((2, String::new()));
    }
    if let Some(code) = text.strip_prefix('`') {
        let length = code.find('`')? + "``".len();
        return Some((length, text[..length].to_owned()));
    }
    let (label, after) = text.strip_prefix('[')?.split_once(']')?;
    let length = label.len() + "[]".len();
    match after.chars().next() {
        Some('(') => Some((length + after.find(')')? + 1, label.to_owned())),
        Some('[') => Some((length + after.find(']')? + 1, label.to_owned())),
        // `[0, 1]` is a range, not a reference.
        _ => label.starts_with(|c: char| c == '#' || c.is_uppercase()).then(|| (length, reference(label))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_in_labels_are_read_to_a_finite_depth() {
        let nested = |depth| plain(&format!("{}word{}", "{@link A ".repeat(depth), "}".repeat(depth)), Syntax::Html);
        assert_eq!(nested(DEEPEST_LABEL), "word");
        assert!(nested(50_000).starts_with("{@link A "));
    }
}
