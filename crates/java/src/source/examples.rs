//! The calls that tests and documentation comments spell out, with their literals. Nothing needs to compile.

use super::lexer::{Token, tokens};
use spec::{Expr, Literal};

/// A call's arguments are looked for only so far, since prose may open a bracket and never close it.
const LONGEST_CALL: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The method, or the class of a constructor. Empty for a text that stands alone.
    pub name: String,
    /// Those among its arguments, however deep.
    pub literals: Vec<Literal>,
}

impl Example {
    /// Lines must end with `\n`.
    pub fn in_code(source: &str) -> Vec<Example> {
        let tokens = tokens(source);
        let literals = literals(source, &tokens);
        let call = |open: usize| {
            let mut depth = 0;
            let is_end = |token: &Token| {
                depth += i32::from(token.text == "(") - i32::from(token.text == ")");
                depth == 0
            };
            let close = open + tokens[open..].iter().take(LONGEST_CALL).position(is_end)?;
            let [first, last] = [open, close].map(|end| literals.partition_point(|(at, _)| *at < end));
            let literals = Vec::from_iter(literals[first..last].iter().map(|(_, literal)| literal.clone()));
            (!literals.is_empty()).then(|| Example { name: tokens[open - 1].text.into(), literals })
        };
        let calls = (1..tokens.len()).filter(|&at| tokens[at].text == "(" && tokens[at - 1].is_word()).filter_map(call);
        let texts = literals.iter().filter(|(_, literal)| matches!(literal, Literal::String(_)));
        calls.chain(texts.map(|(_, text)| Example { name: String::new(), literals: vec![text.clone()] })).collect()
    }

    /// Prose quotes words too, so only calls count there.
    pub fn in_comments(source: &str) -> Vec<Example> {
        let comments = tokens(source).into_iter().filter_map(|token| token.comment);
        let code = |comment| {
            let text: &str = &source[comment];
            text.replace("///", "").replace("/**", "").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        };
        comments.flat_map(|comment| Example::in_code(&code(comment))).filter(|it| !it.name.is_empty()).collect()
    }
}

/// Each with the place of its first token. A witness may quote them, so those in a statement about a secret are left out.
fn literals(source: &str, tokens: &[Token]) -> Vec<(usize, Literal)> {
    let (mut found, mut at, mut statement) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(at) {
        let is_number = token.text.starts_with(|it: char| it.is_ascii_digit());
        let goes_on = |two: &&[Token]| {
            let is_exponent = matches!(two[1].text, "-" | "+") && two[0].text.ends_with(['e', 'E']);
            is_number && two[0].end() == two[1].offset && (two[1].is_word() || two[1].text == "." || is_exponent)
        };
        let mut last = at + tokens[at..].windows(2).take_while(goes_on).count();
        let sign =
            if is_number && at > 1 && tokens[at - 1].text == "-" && !tokens[at - 2].is_word() { "-" } else { "" };
        let is_literal = is_number || token.text.starts_with(['"', '\'']) || matches!(token.text, "true" | "false");
        let mut literal =
            is_literal.then(|| parsed(&format!("{sign}{}", &source[token.offset..tokens[last].end()]))).flatten();
        while let (Some(Literal::String(text)), Some([plus, next])) = (&literal, tokens.get(last + 1..last + 3))
            && let Some(Literal::String(more)) = (plus.text == "+").then(|| parsed(next.text)).flatten()
        {
            (literal, last) = (Some(Literal::String([&text[..], &more].concat().into())), last + 2);
        }
        let is_secret = || text::is_secret_name(&source[statement..tokens[last].end()]);
        found.extend(literal.filter(|it| !matches!(it, Literal::String(_)) || !is_secret()).map(|it| (at, it)));
        statement = if matches!(token.text, ";" | "}" | "*") { token.end() } else { statement };
        at = last + 1;
    }
    found
}

fn parsed(source: &str) -> Option<Literal> {
    if let Some(block) = source.strip_prefix("\"\"\"") {
        let lines = block.strip_suffix("\"\"\"")?.split('\n').skip(1);
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let least = lines.clone().filter(|line| !line.is_empty()).map(indent).min()?;
        let text = Vec::from_iter(lines.map(|line| line.get(least..).unwrap_or_default())).join("\\n");
        return parsed(&format!("\"{}\"", text.replace("\\\"", "\"").replace('"', "\\\"")));
    }
    if let Expr::Literal(literal) = source.parse().ok()? { Some(literal) } else { None }
}

#[cfg(test)]
mod tests {
    use super::Example;

    fn spelled(examples: Vec<Example>) -> Vec<String> {
        let literals = |it: &Example| Vec::from_iter(it.literals.iter().map(ToString::to_string)).join(" ");
        examples.iter().map(|it| format!("{}: {}", it.name, literals(it))).collect()
    }

    #[test]
    fn a_call_has_the_literals_of_its_arguments() {
        let code = "check(-1.5e-3, Pad.left(\"a\" + \"\\n\", 'x', n - 2L)); s = \"\"\"\n    {\"k\":\n     1}\"\"\";";
        let expected = [r#"check: -0.0015 "a\n" 'x' 2L"#, r#"left: "a\n" 'x' 2L"#, r#": "a\n""#, r#": "{\"k\":\n 1}""#];
        assert_eq!(spelled(Example::in_code(code)), expected);
    }

    #[test]
    fn a_comment_gives_its_calls_and_not_its_prose() {
        let code =
            "/** Pads \"it\" (as it's asked).\n * <pre>\n * pad(\"&lt;b\", 4) = \"x\"\n */ void pad() { f(\"no\"); }";
        assert_eq!(spelled(Example::in_comments(code)), [r#"pad: "<b" 4"#]);
    }

    #[test]
    fn no_secret_becomes_an_example() {
        let code = "String apiKey =\n \"sk-1\"; login(\"ann\", 3); client.setPassword(\"hunter2\");";
        assert_eq!(spelled(Example::in_code(code)), [r#"login: "ann" 3"#, r#": "ann""#]);
    }
}
