//! Finds the parts of a command that a well-known program runs as code, where no escape keeps a value text.

use crate::language::{Expression, Pattern};
use std::path::Path;

#[derive(Clone, Copy)]
enum Reads {
    /// The argument after an option with one of these letters, or else a file that is named, or else its input.
    Script(&'static str),
    /// The argument after such an option, or else its input. Its other arguments name a database.
    Sql(&'static str),
    /// Every argument but the first, or else its input.
    Arguments,
}

const INTERPRETERS: [(&str, Reads); 12] = [
    ("sh", Reads::Script("c")),
    ("bash", Reads::Script("c")),
    ("dash", Reads::Script("c")),
    ("zsh", Reads::Script("c")),
    ("python", Reads::Script("c")),
    ("node", Reads::Script("ep")),
    ("perl", Reads::Script("eE")),
    ("ruby", Reads::Script("e")),
    ("psql", Reads::Sql("c")),
    ("mysql", Reads::Sql("e")),
    ("sqlite", Reads::Arguments),
    ("ssh", Reads::Arguments),
];

/// An interpreter may itself be an argument, as in `kubectl exec pod -- sh -c SCRIPT`.
pub fn script_with_value<'a>(
    program: &'a Pattern,
    arguments: &'a [Pattern],
    stdin: Option<&'a Pattern>,
) -> Option<&'a Pattern> {
    let words = [program].into_iter().chain(arguments).enumerate();
    let mut scripts = words.filter_map(|(place, word)| Some(code(reads(word)?, &arguments[place..], stdin))).flatten();
    // The environment is the team's own.
    scripts.find(|script| script.expressions().flat_map(Expression::names).any(|name| name != "env"))
}

fn reads(word: &Pattern) -> Option<Reads> {
    let name = Path::new(&word.source).file_name()?.to_str()?;
    let without_version = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.iter().find(|(interpreter, _)| *interpreter == without_version).map(|&(_, reads)| reads)
}

fn code<'a>(reads: Reads, arguments: &'a [Pattern], stdin: Option<&'a Pattern>) -> Vec<&'a Pattern> {
    let after_option = |letters: &str| {
        let introduces = |word: &str| {
            let short = word.strip_prefix('-').filter(|option| !option.starts_with('-'));
            short.is_some_and(|option| option.ends_with(|c| letters.contains(c)))
        };
        arguments.windows(2).filter(|pair| introduces(&pair[0].source)).map(|pair| &pair[1]).collect::<Vec<_>>()
    };
    let mut operands =
        arguments.iter().filter(|word| ["-", "-s"].contains(&&*word.source) || !word.source.starts_with('-'));
    let (given, names_file) = match reads {
        Reads::Script(letters) => {
            (after_option(letters), operands.next().is_some_and(|it| !it.source.starts_with('-')))
        }
        Reads::Sql(letters) => (after_option(letters), false),
        Reads::Arguments => (operands.skip(1).collect(), false),
    };
    if given.is_empty() && !names_file { stdin.into_iter().collect() } else { given }
}
