//! A command, as a template writes it: a program and its arguments, with no shell between.

use super::Named;
use super::script::script_with_value;
use crate::document::{Node, Problem, Value};
use crate::language::{Expression, Pattern};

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
        let stdin = call.optional("stdin", Pattern::read)?;
        if let Some(script) = script_with_value(&program, &arguments, stdin.as_ref()) {
            let message = "a value within a script would run as code. Pass it as env.NAME = \"{{ value }}\", \
                           or as the `stdin` of a fixed script, and read it there.";
            return Err(Problem { line: script.line, message: message.to_owned() });
        }
        let dashes = arguments.iter().position(|argument| argument.source == "--");
        Ok(Command {
            end_of_options: dashes.unwrap_or(arguments.len()),
            program,
            arguments,
            stdin,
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
