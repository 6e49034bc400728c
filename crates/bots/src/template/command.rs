//! A command, as a template writes it: a program and its arguments, with no shell between.

use super::Named;
use crate::document::{Node, Problem, Value};
use crate::language::{Expression, Pattern};
use std::path::Path;

/// Programs that run one of their arguments as code, with the letters of the options that introduce it.
const INTERPRETERS: [(&str, &str); 10] = [
    ("sh", "c"),
    ("bash", "c"),
    ("dash", "c"),
    ("zsh", "c"),
    ("python", "c"),
    ("psql", "c"),
    ("mysql", "e"),
    ("node", "ep"),
    ("perl", "eE"),
    ("ruby", "e"),
];

pub struct Command {
    pub program: Pattern,
    pub arguments: Vec<Pattern>,
    pub stdin: Option<Pattern>,
    pub environment: Named<Pattern>,
    /// The index of the first argument that the program will not take for an option.
    pub end_of_options: usize,
}

impl Command {
    pub const KEYS: [&str; 3] = ["status", "stdin", "env"];

    pub fn read(call: &Node, run: &Node) -> Result<Command, Problem> {
        let (Value::List(_), [program, arguments @ ..]) = (&run.value, run.items()) else {
            return Err(
                run.problem("`run` must be a program and its arguments, such as [\"tool\", \"--id={{ id }}\"].")
            );
        };
        let program = Pattern::read(program)?;
        if program.expressions().flat_map(Expression::names).any(|name| name != "env") {
            return Err(run.problem("a value cannot choose the program. Use `choose`, with a variant for each one."));
        }
        let arguments: Vec<Pattern> = arguments.iter().map(Pattern::read).collect::<Result<_, _>>()?;
        let script = script_among(&program, &arguments);
        if let Some(script) = script.map(|index| &arguments[index])
            && script.expressions().next().is_some()
        {
            let message = "a value within a script would run as code. Pass it as env.NAME = \"{{ value }}\", \
                           and read that variable in the script.";
            return Err(Problem { line: script.line, message: message.to_owned() });
        }
        let dashes = arguments.iter().position(|argument| argument.source == "--");
        Ok(Command {
            end_of_options: dashes.unwrap_or(arguments.len()),
            program,
            arguments,
            stdin: call.optional("stdin", Pattern::read)?,
            environment: call.named("env", Pattern::read)?,
        })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let environment = self.environment.iter().map(|(_, value)| value);
        [&self.program]
            .into_iter()
            .chain(&self.arguments)
            .chain(&self.stdin)
            .chain(environment)
            .flat_map(Pattern::expressions)
    }
}

/// The argument that an interpreter runs, which may itself be an argument, as in `kubectl exec pod -- sh -c SCRIPT`.
fn script_among(program: &Pattern, arguments: &[Pattern]) -> Option<usize> {
    let mut letters = script_options(program);
    for (index, argument) in arguments.iter().enumerate() {
        let option = argument.source.strip_prefix('-').filter(|option| !option.starts_with('-'));
        if option.zip(letters).is_some_and(|(option, letters)| option.ends_with(|c| letters.contains(c))) {
            return Some(index + 1).filter(|&script| script < arguments.len());
        }
        letters = script_options(argument).or(letters);
    }
    None
}

fn script_options(word: &Pattern) -> Option<&'static str> {
    let name = Path::new(&word.source).file_name()?.to_str()?;
    let without_version = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.iter().find(|(interpreter, _)| *interpreter == without_version).map(|&(_, letters)| letters)
}
