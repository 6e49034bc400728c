//! Finds the mistakes that show only in the whole of a template, before any request is made.

use super::{Call, Operation, Template};
use crate::document::{Node, Problem, suggestion};
use crate::language::{Expression, FUNCTIONS, LATER_NAMES, REPLY_NAMES};
use std::collections::BTreeSet;

/// Checking a call and making it both recurse for each routine or variant that it hands over to.
const DEEPEST_CALL: usize = 50;

pub fn check(template: &Template, root: &Node) -> Result<(), Problem> {
    for call in template.all_calls() {
        check_references(template, call)?;
        check_ends(template, call, &mut Vec::new())?;
    }
    check_sections(template, root)?;
    Names::of(template).check()
}

fn problem<T>(line: usize, message: String) -> Result<T, Problem> {
    Err(Problem { line, message })
}

fn require<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>, line: usize) -> Result<(), Problem> {
    let known: Vec<&str> = known.collect();
    if known.contains(&name) {
        return Ok(());
    }
    problem(line, format!("there is no {kind} `{name}`. {}", suggestion(name, known)))
}

fn check_references(template: &Template, call: &Call) -> Result<(), Problem> {
    if let Some(actor) = &call.actor {
        require("actor", actor, template.all_actors().map(|(name, _)| name.as_str()), call.line)?;
    }
    match &call.operation {
        Operation::Routine { name, .. } => {
            require("routine", name, template.routines.keys().map(String::as_str), call.line)
        }
        Operation::Choose { input, default } => {
            require("table of variants for", input, template.variants.keys().map(String::as_str), call.line)?;
            let values = template.variants[input].keys().map(String::as_str);
            default.as_ref().map_or(Ok(()), |default| require("variant", default, values, call.line))
        }
        Operation::Request(_) if template.url.is_none() => {
            let message = "a request needs the service's address. At the top, add: url = \"{{ env.SERVICE_URL }}\"";
            problem(call.line, message.to_owned())
        }
        _ => Ok(()),
    }
}

fn check_ends<'t>(template: &'t Template, call: &'t Call, callers: &mut Vec<&'t Call>) -> Result<(), Problem> {
    if callers.iter().any(|&caller| std::ptr::eq(caller, call)) {
        return problem(call.line, "this call leads back to itself. To repeat a call, give it `poll`.".to_owned());
    }
    if callers.len() > DEEPEST_CALL {
        let message =
            format!("routines and variants lead here through more than {DEEPEST_CALL} levels. Join some of them.");
        return problem(call.line, message);
    }
    callers.push(call);
    template.callees(call).into_iter().flatten().try_for_each(|callee| check_ends(template, callee, callers))?;
    callers.pop();
    Ok(())
}

fn check_sections(template: &Template, root: &Node) -> Result<(), Problem> {
    let actions = template.observable_actions();
    if template.step.is_empty() {
        return Err(root.problem("there is nothing to do. Add a [[step]] with a request or a command."));
    }
    if actions.is_empty()
        && template.traces.is_none()
        && template.all_calls().all(|call| call.check.is_none() && !call.has_facts)
    {
        return Err(root.problem("nothing is observed. Add an [[observe]] with actions.NAME = \"CONDITION\"."));
    }
    if let Some(first) = template.version.first()
        && !template.captured_by(&template.version).contains("version")
    {
        return problem(first.line, "nothing captures the version. Add: capture.version = \"body.version\"".to_owned());
    }
    let entries = |key| root.optional(key, Node::entries).map(Option::unwrap_or_default);
    for undo in entries("undo")? {
        require("observed action", &undo.key, actions.iter().copied(), undo.line)?;
    }
    for fresh in entries("fresh-actors")? {
        if template.actors.iter().any(|(name, _)| *name == fresh.key) {
            return Err(fresh.problem(format!("`{}` is in [actors] too. Keep one of them.", fresh.key)));
        }
    }
    Ok(())
}

/// What expressions may name. Whether a name has a value by then depends on the flow.
struct Names<'t> {
    template: &'t Template,
    /// The names that mantic defines, and those of the actors.
    given: BTreeSet<&'t str>,
    /// By `capture` or `with`, each with its line.
    assigned: Vec<(&'t str, usize)>,
}

impl<'t> Names<'t> {
    fn of(template: &'t Template) -> Names<'t> {
        let actors = template.all_actors().map(|(name, _)| name.as_str());
        let given = template.step_names().chain(FUNCTIONS).chain(["env"]).chain(actors).collect();
        let mut assigned = Vec::new();
        for call in template.all_calls() {
            assigned.extend(call.captures.iter().map(|(name, expression)| (name.as_str(), expression.line)));
            if let Operation::Routine { arguments, .. } = &call.operation {
                assigned.extend(arguments.iter().map(|(name, _)| (name.as_str(), call.line)));
            }
        }
        Names { template, given, assigned }
    }

    fn check(&self) -> Result<(), Problem> {
        let template = self.template;
        for &(name, line) in &self.assigned {
            if self.given.contains(name) || REPLY_NAMES.contains(&name) {
                return problem(line, format!("`{name}` already means something else. Choose another name."));
            }
        }
        for expression in template.address_expressions() {
            if expression.names().any(|name| name != "env") {
                return problem(expression.line, "an address can only read the environment, as env.NAME.".to_owned());
            }
        }
        let headers = template.headers.iter().flat_map(|(_, value)| value.expressions());
        template.address_expressions().chain(headers).try_for_each(|it| self.check_expression(it, false))?;
        template.retry_after.iter().try_for_each(|it| self.check_expression(it, true))?;
        for call in template.all_calls() {
            if let Operation::Choose { input, .. } = &call.operation {
                self.check_name(input, call.line)?;
            }
            call.when.iter().chain(call.operation_expressions()).try_for_each(|it| self.check_expression(it, false))?;
            call.reply_expressions().try_for_each(|it| self.check_expression(it, call.has_reply()))?;
        }
        Ok(())
    }

    fn check_expression(&self, expression: &Expression, has_reply: bool) -> Result<(), Problem> {
        for path in &expression.paths {
            let mut parts = path.split('.');
            let (name, field) = (parts.next().unwrap_or_default(), parts.next());
            if (has_reply && REPLY_NAMES.contains(&name)) || name == "cookies" || LATER_NAMES.contains(&name) {
                continue;
            }
            self.check_name(name, expression.line)?;
            let actor = self.template.all_actors().find(|(actor, _)| actor == name);
            match (name, field, actor) {
                ("env", None, _) => return problem(expression.line, "name the variable, as env.NAME.".to_owned()),
                ("inputs", Some(input), _) => {
                    require(
                        "input",
                        input,
                        self.template.inputs.iter().map(|(name, _)| name.as_str()),
                        expression.line,
                    )?;
                }
                (_, Some(field), Some((_, calls))) => {
                    let captured = self.template.captured_by(calls).into_iter();
                    require(&format!("capture of {name}'s called"), field, captured, expression.line)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_name(&self, name: &str, line: usize) -> Result<(), Problem> {
        let known = || self.assigned.iter().map(|&(name, _)| name).chain(self.given.iter().copied());
        if known().any(|it| it == name) {
            return Ok(());
        }
        let remedy = if REPLY_NAMES.contains(&name) {
            "Only `capture`, `check`, `actions` and `credentials` beside a request see its reply. Capture it there."
                .into()
        } else {
            let near = text::did_you_mean(name, known().chain(REPLY_NAMES).collect::<BTreeSet<_>>());
            near.unwrap_or_else(|| "Capture it, or add it to `inputs` if the log has it. Quote text as 'text'.".into())
        };
        problem(line, format!("`{name}` is not known here. {remedy}"))
    }
}
