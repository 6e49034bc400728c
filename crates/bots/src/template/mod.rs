//! The file in which a team says how to act on its service, and how to observe it.

mod call;
mod check;
mod command;
mod expresses;
mod input;
mod request;
mod script;

pub use call::{Call, Operation, Poll, Shows};
pub use command::Command;
pub use request::{Body, Content, Request, Upload};

use crate::Error;
use crate::document::{self, Node, Problem};
use crate::language::{Expression, Pattern, Scope, as_text, is_absent};
use flows::{Flow, Step};
use input::{Type, placeholder};
use minijinja::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

const SETTINGS: [&str; 12] = [
    "format",
    "url",
    "hosts",
    "inputs",
    "timeout",
    "deadline",
    "settle",
    "longest-wait",
    "retry-after",
    "shows",
    "traces",
    "noise",
];
const SECTIONS: [&str; 13] = [
    "headers",
    "version",
    "actors",
    "fresh-actors",
    "setup",
    "teardown",
    "before",
    "after",
    "step",
    "observe",
    "undo",
    "variants",
    "routines",
];

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_DEADLINE: Duration = Duration::from_secs(5);
const DEFAULT_LONGEST_WAIT: Duration = Duration::from_secs(60);

/// The variant for every value that has none of its own.
const ANY_VALUE: &str = "*";

pub type Named<T> = Vec<(String, T)>;

pub struct Template {
    pub(crate) path: PathBuf,
    pub(crate) url: Option<Pattern>,
    /// Where the service sends its spans.
    pub(crate) traces: Option<Pattern>,
    /// What spans tell that is no action.
    pub(crate) noise: Vec<String>,
    pub(crate) hosts: Vec<Pattern>,
    pub(crate) headers: Named<Pattern>,
    pub(crate) inputs: Named<Type>,
    pub(crate) timeout: Duration,
    pub(crate) deadline: Duration,
    pub(crate) settle: Option<Duration>,
    pub(crate) shows: Option<Shows>,
    pub(crate) longest_wait: Duration,
    pub(crate) retry_after: Option<Expression>,
    pub(crate) version: Vec<Call>,
    pub(crate) actors: Named<Vec<Call>>,
    pub(crate) fresh_actors: Named<Vec<Call>>,
    pub(crate) setup: Vec<Call>,
    pub(crate) teardown: Vec<Call>,
    pub(crate) before: Vec<Call>,
    pub(crate) after: Vec<Call>,
    pub(crate) step: Vec<Call>,
    pub(crate) observe: Vec<Call>,
    /// For an action, the action that undoes it.
    pub(crate) undo: BTreeMap<String, String>,
    /// By input, then by value.
    variants: BTreeMap<String, BTreeMap<String, Vec<Call>>>,
    pub(crate) routines: BTreeMap<String, Vec<Call>>,
}

impl Template {
    pub fn load(path: &Path) -> Result<Template, Error> {
        let source = document::read(path)?;
        let checked = document::parse(&source).and_then(|root| {
            let template = Template::read(&root, path)?;
            check::check(&template, &root).map(|()| template)
        });
        checked.map_err(|problem| problem.in_file(path))
    }

    fn read(root: &Node, path: &Path) -> Result<Template, Problem> {
        root.allow_only(&[SETTINGS.as_slice(), &SECTIONS].concat(), &[])?;
        let folder = path.parent().unwrap_or(path);
        let calls = |node: &Node| Call::read_all(node, folder);
        let section = |key| root.optional(key, calls).map(Option::unwrap_or_default);
        let duration = |key, default| root.optional(key, Node::duration).map(|it| it.unwrap_or(default));
        let paper_inputs =
            || [flows::CONTENT, flows::TAGS, flows::DECISION].map(|name| (name.to_owned(), Type::Text)).into();
        let hosts = root.get("hosts").map(Node::items).unwrap_or_default();
        Ok(Template {
            path: path.to_owned(),
            url: root.optional("url", Pattern::read)?,
            traces: root.optional("traces", Pattern::read)?,
            noise: root.optional("noise", Node::scalars)?.unwrap_or_default(),
            hosts: hosts.iter().map(Pattern::read).collect::<Result<_, _>>()?,
            headers: root.named("headers", request::read_header)?,
            inputs: root.optional("inputs", Type::read_all)?.unwrap_or_else(paper_inputs),
            timeout: duration("timeout", DEFAULT_TIMEOUT)?,
            deadline: duration("deadline", DEFAULT_DEADLINE)?,
            settle: root.optional("settle", Node::duration)?,
            shows: root.optional("shows", Shows::read)?,
            longest_wait: duration("longest-wait", DEFAULT_LONGEST_WAIT)?,
            retry_after: root.optional("retry-after", Expression::read)?,
            version: section("version")?,
            actors: root.named("actors", calls)?,
            fresh_actors: root.named("fresh-actors", calls)?,
            setup: section("setup")?,
            teardown: section("teardown")?,
            before: section("before")?,
            after: section("after")?,
            step: section("step")?,
            observe: section("observe")?,
            undo: root.named("undo", Node::scalar)?,
            variants: root.named("variants", |input| {
                input.entries()?.iter().map(|variant| Ok((variant.key.clone(), calls(variant)?))).collect()
            })?,
            routines: root.named("routines", calls)?,
        })
    }

    /// The folder in which its commands run.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub(crate) fn all_actors(&self) -> impl Iterator<Item = &(String, Vec<Call>)> {
        self.actors.iter().chain(&self.fresh_actors)
    }

    /// Each call of the file, once.
    pub(crate) fn all_calls(&self) -> impl Iterator<Item = &Call> {
        let sections =
            [&self.version, &self.setup, &self.teardown, &self.before, &self.after, &self.step, &self.observe];
        let actors = self.all_actors().map(|(_, calls)| calls);
        let variants = self.variants.values().flat_map(BTreeMap::values);
        sections.into_iter().chain(actors).chain(variants).chain(self.routines.values()).flatten()
    }

    /// The expressions in `url`, `hosts` and `traces`.
    pub(crate) fn address_expressions(&self) -> impl Iterator<Item = &Expression> {
        self.url.iter().chain(&self.hosts).chain(&self.traces).flat_map(Pattern::expressions)
    }

    pub(crate) fn all_expressions(&self) -> impl Iterator<Item = &Expression> {
        let headers = self.headers.iter().flat_map(|(_, value)| value.expressions());
        let calls = self.all_calls().flat_map(Call::expressions);
        self.address_expressions().chain(headers).chain(&self.retry_after).chain(calls)
    }

    /// Each list of calls that `call` may hand over to.
    fn callees(&self, call: &Call) -> Vec<&[Call]> {
        match &call.operation {
            Operation::Routine { name, .. } => self.routines.get(name).map(Vec::as_slice).into_iter().collect(),
            Operation::Choose { input, .. } => {
                self.variants.get(input).into_iter().flat_map(BTreeMap::values).map(Vec::as_slice).collect()
            }
            Operation::Request(_) | Operation::Command(_) | Operation::Nothing => Vec::new(),
        }
    }

    /// The names that these calls, and those that they hand over to, may capture.
    pub(crate) fn captured_by<'t>(&'t self, calls: &'t [Call]) -> BTreeSet<&'t str> {
        let own = calls.iter().flat_map(|call| &call.captures).map(|(name, _)| name.as_str());
        let callees = calls.iter().flat_map(|call| self.callees(call));
        own.chain(callees.flat_map(|calls| self.captured_by(calls))).collect()
    }

    fn observable_actions(&self) -> BTreeSet<&str> {
        self.all_calls().flat_map(|call| &call.actions).map(|(name, _)| name.as_str()).collect()
    }

    /// The variants for an input's value: one, or one for each member of a set.
    pub(crate) fn choose(&self, input: &str, default: Option<&str>, scope: &Scope) -> Result<Vec<&[Call]>, String> {
        let given = scope.get(input).filter(|value| value.as_str() != Some("") && !is_absent(value));
        let word = |value: &Value| as_text(value).unwrap_or_default();
        let values: Vec<String> = match (given, default) {
            (Some(value), _) if value.as_object().is_some() => {
                value.try_iter().into_iter().flatten().map(|member| word(&member)).collect()
            }
            (Some(value), _) => vec![word(value)],
            (None, default) => vec![default.unwrap_or_default().to_owned()],
        };
        let variants = &self.variants[input];
        let variant = |value: &String| {
            let calls = variants.get(value).or_else(|| variants.get(ANY_VALUE));
            calls.map(Vec::as_slice).ok_or_else(|| {
                let near = text::did_you_mean(value, variants.keys().map(String::as_str));
                let remedy = near.unwrap_or_else(|| format!("Add one to [variants.{input}]."));
                format!("the template has no variant for the {input} {value:?}. {remedy}")
            })
        };
        values.iter().map(variant).collect()
    }

    /// What expressions know of a step. `number` counts from 1, and `known` is what the run has captured.
    pub(crate) fn scope_of(&self, step: &Step, number: usize, known: &Scope) -> Scope {
        let value = |(name, kind): &(String, Type)| Some((name.clone(), kind.value(step.inputs.get(name), known)?));
        let inputs: Scope = self.inputs.iter().filter_map(value).collect();
        let mut scope = Scope::from([("step".to_owned(), number.into()), ("inputs".to_owned(), inputs.clone().into())]);
        scope.extend(inputs.into_iter().filter(|(name, _)| self.bare_inputs().any(|it| it == name)));
        scope.extend(step.event.as_ref().map(|event| ("event".to_owned(), event.into())));
        scope
    }

    /// Those that can be named without `inputs.`. A request's fields cannot, since they may be called anything.
    fn bare_inputs(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter(|(_, kind)| *kind != Type::Field).map(|(name, _)| name.as_str())
    }

    /// The names to which a step may give a value.
    pub(crate) fn step_names(&self) -> impl Iterator<Item = &str> {
        ["step", "event", "inputs"].into_iter().chain(self.bare_inputs())
    }

    /// The actors whom a flow names: as the one who acts, or as in `<other.id>`.
    pub(crate) fn cast_of(&self, flow: &Flow) -> Value {
        let values = flow.steps.iter().flat_map(|step| step.inputs.values()).flat_map(flows::Input::values);
        let owners = values.filter_map(|value| placeholder(value)?.split('.').next());
        let named: BTreeSet<&str> = flow.values(flows::ACTOR).chain(owners).collect();
        self.all_actors().map(|(name, _)| name.as_str()).filter(|name| named.contains(name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_template_is_read_or_refused_with_one_of_its_lines() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("template.toml");
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["", "{{", "}}", "\"", "'", "[", "]", ".", "\n", "é", "=", "(", " | ", "0"];
        let mut refusals = 0;
        for _ in 0..300 {
            let mut source = crate::STARTER_TEMPLATE.to_owned();
            let start = random.usize(..source.len() - 8);
            source.replace_range(start..start + random.usize(..8), random.choice(pieces).unwrap());
            std::fs::write(&path, &source).unwrap();
            match Template::load(&path) {
                Ok(template) => drop(template.expresses(&flows::Flow::review("text", &["spam"], "delete", &[]))),
                Err(Error::Invalid { line, .. }) => {
                    assert!((1..=source.lines().count() + 1).contains(&line), "{source}");
                    refusals += 1;
                }
                Err(other) => panic!("{other}"),
            }
        }
        assert!((50..300).contains(&refusals), "{refusals}");
    }
}
