//! The one building block of a template: do something, and read the reply.

use super::request::{self, METHODS};
use super::{Command, Named, Request, SETTINGS};
use crate::document::{Node, Problem, Value};
use crate::language::{Expression, Json, Pattern};
use std::path::Path;
use std::time::Duration;

const COMMON_KEYS: [&str; 10] =
    ["name", "as", "when", "poll", "capture", "credentials", "check", "actions", "shows", "facts"];

pub struct Call {
    pub line: usize,
    /// What a failure is called, in place of the request.
    pub name: Option<String>,
    pub actor: Option<String>,
    pub when: Option<Expression>,
    pub operation: Operation,
    /// The statuses that are in order, if not the usual ones.
    pub statuses: Option<Vec<i32>>,
    pub poll: Poll,
    pub captures: Named<Expression>,
    /// Headers that its actor sends from then on.
    pub credentials: Named<Pattern>,
    pub check: Option<Expression>,
    /// Each action, with the condition under which it is observed.
    pub actions: Named<Expression>,
    pub shows: Option<Shows>,
    /// The step's facts are about the last reply that this call gets.
    pub has_facts: bool,
}

/// What the reply of an observation covers.
#[derive(Clone, Copy, Debug)]
pub enum Shows {
    /// How things are now.
    State,
    /// All that has happened in the run.
    History,
    /// What the latest step brought about.
    Step,
}

impl Shows {
    pub fn read(node: &Node) -> Result<Shows, Problem> {
        match node.text()? {
            "state" => Ok(Shows::State),
            "history" => Ok(Shows::History),
            "step" => Ok(Shows::Step),
            _ => Err(node.problem("`shows` must be \"state\", \"history\" or \"step\".")),
        }
    }
}

pub enum Operation {
    Request(Request),
    Command(Command),
    Routine {
        name: String,
        arguments: Named<Json>,
    },
    Choose {
        input: String,
        default: Option<String>,
    },
    /// The call only computes.
    Nothing,
}

#[derive(Clone, Copy)]
pub enum Poll {
    Never,
    /// Until the template's deadline.
    Usual,
    For(Duration),
}

impl Call {
    pub fn read_all(node: &Node, folder: &Path) -> Result<Vec<Call>, Problem> {
        node.items().iter().map(|item| Call::read(item, folder)).collect()
    }

    fn read(node: &Node, folder: &Path) -> Result<Call, Problem> {
        let operation = match &node.value {
            Value::Text(name) => Operation::Routine { name: name.clone(), arguments: Vec::new() },
            Value::Table(_) => Operation::read(node, folder)?,
            _ => return Err(node.problem(format!("`{}` must be a call, such as {{ get = \"/path\" }}.", node.key))),
        };
        Ok(Call {
            line: node.line,
            name: node.optional("name", Node::scalar)?,
            actor: node.optional("as", Node::scalar)?,
            when: node.optional("when", Expression::read)?,
            operation,
            statuses: node.optional("status", |list| list.items().iter().map(read_status).collect())?,
            poll: node.optional("poll", read_poll)?.unwrap_or(Poll::Never),
            captures: node.named("capture", Expression::read)?,
            credentials: node.named("credentials", request::read_header)?,
            check: node.optional("check", Expression::read)?,
            actions: node.named("actions", Expression::read)?,
            shows: node.optional("shows", Shows::read)?,
            has_facts: node.optional("facts", Node::boolean)?.unwrap_or_default(),
        })
    }

    pub fn has_reply(&self) -> bool {
        matches!(self.operation, Operation::Request(_) | Operation::Command(_))
    }

    /// Free of the values of any one run, so that failures with one cause read alike.
    pub fn title(&self) -> String {
        match &self.operation {
            Operation::Request(request) => format!("{} {}", request.method, request.url.source),
            Operation::Command(command) => format!("the command {}", command.program.source),
            _ => format!("the call on line {}", self.line),
        }
    }

    /// The expressions that are evaluated to make the call.
    pub fn operation_expressions(&self) -> Vec<&Expression> {
        match &self.operation {
            Operation::Request(request) => request.expressions(),
            Operation::Command(command) => command.expressions().collect(),
            Operation::Routine { arguments, .. } => {
                arguments.iter().flat_map(|(_, value)| value.expressions()).collect()
            }
            Operation::Choose { .. } | Operation::Nothing => Vec::new(),
        }
    }

    /// The expressions that are evaluated on its reply.
    pub fn reply_expressions(&self) -> impl Iterator<Item = &Expression> {
        let named = self.captures.iter().chain(&self.actions).map(|(_, expression)| expression);
        named.chain(&self.check).chain(self.credentials.iter().flat_map(|(_, value)| value.expressions()))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.when.iter().chain(self.operation_expressions()).chain(self.reply_expressions())
    }
}

impl Operation {
    fn read(node: &Node, folder: &Path) -> Result<Operation, Problem> {
        let verbs = [METHODS.as_slice(), &["run", "do", "choose"]].concat();
        let every_key = [&verbs, COMMON_KEYS.as_slice(), &request::KEYS, &Command::KEYS, &["with", "default"]].concat();
        node.allow_only(&every_key, &SETTINGS)?;
        let mut given = node.entries()?.iter().filter(|entry| verbs.contains(&entry.key.as_str()));
        let verb = given.next();
        if let (Some(first), Some(second)) = (verb, given.next()) {
            let (one, other) = (&first.key, &second.key);
            return Err(second.problem(format!("a call does one thing. Put `{one}` and `{other}` in two calls.")));
        }
        let (operation, own_keys): (Operation, &[&str]) = match verb {
            None => (Operation::Nothing, &[]),
            Some(verb) => match verb.key.as_str() {
                "run" => (Operation::Command(Command::read(node, verb)?), &Command::KEYS),
                "do" => {
                    (Operation::Routine { name: verb.scalar()?, arguments: node.named("with", Json::read)? }, &["with"])
                }
                "choose" => {
                    let default = node.optional("default", Node::scalar)?;
                    (Operation::Choose { input: verb.scalar()?, default }, &["default"])
                }
                _ => (Operation::Request(Request::read(node, verb, folder)?), &request::KEYS),
            },
        };
        let belongs = |key: &str| [verbs.as_slice(), &COMMON_KEYS, own_keys].iter().any(|keys| keys.contains(&key));
        match (node.entries()?.iter().find(|entry| !belongs(&entry.key)), verb) {
            (None, _) => Ok(operation),
            (Some(stray), Some(verb)) => {
                Err(stray.problem(format!("`{}` does not go with `{}`. Remove it.", stray.key, verb.key)))
            }
            (Some(stray), None) => {
                Err(stray.problem(format!("`{}` has nothing to do. Add one of: {}.", stray.key, verbs.join(", "))))
            }
        }
    }
}

fn read_status(node: &Node) -> Result<i32, Problem> {
    node.scalar()?.parse().map_err(|_| node.problem("`status` must be a number or a list, such as [200, 404]."))
}

fn read_poll(node: &Node) -> Result<Poll, Problem> {
    match node.boolean() {
        Ok(true) => Ok(Poll::Usual),
        Ok(false) => Ok(Poll::Never),
        Err(_) => node.duration().map(Poll::For),
    }
}
