//! A deployed test: one flow in a file of its own, which people review and edit.

use crate::Error;
use crate::document::{self, FORMAT, Node, Problem, Value, toml_key, toml_text as quoted};
use flows::{Flow, Input, Step};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

const SETTINGS: [&str; 4] = ["format", "template", "prediction", "skip"];
const LONGEST_NAME: usize = 60;
const LONGEST_LIST: usize = 100;
const ID_DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub path: PathBuf,
    pub template: PathBuf,
    pub flow: Flow,
    /// Production never showed it: its actions are what its decision always led to.
    pub prediction: bool,
    /// Why someone has switched it off.
    pub skip: Option<String>,
}

impl Test {
    /// Both paths are absolute.
    pub fn new(folder: &Path, template: &Path, flow: Flow) -> Test {
        let path = folder.join(format!("{}-{}.toml", words(&flow), &flow.id()[..ID_DIGITS]));
        Test { path, template: template.to_owned(), flow, prediction: false, skip: None }
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The content of its file, below `comment`.
    pub fn text(&self, comment: &str) -> String {
        let comment = text::printable(comment);
        let mut lines: Vec<String> = comment.lines().map(|line| format!("# {line}").trim_end().to_owned()).collect();
        lines.push(format!("format = {FORMAT}"));
        lines.push(format!(
            "template = {}",
            quoted(&relative(self.path.parent().unwrap_or(&self.path), &self.template))
        ));
        lines.extend(self.prediction.then(|| "prediction = true  # production has never shown these inputs".into()));
        lines.extend(self.skip.iter().map(|reason| format!("skip = {}", quoted(reason))));
        for step in &self.flow.steps {
            lines.push("\n[[step]]".to_owned());
            lines.extend(step.event.iter().map(|event| format!("event = {}", quoted(event))));
            lines.extend(step.inputs.iter().map(|(name, input)| match input {
                Input::Text(text) => format!("inputs.{} = {}", toml_key(name), quoted(text)),
                Input::Set(members) => format!("inputs.{} = {}", toml_key(name), list(members)),
            }));
            lines.push(match list(&step.actions) {
                list if list.len() <= LONGEST_LIST => format!("actions = {list}"),
                _ => format!(
                    "actions = [\n{}]",
                    String::from_iter(step.actions.iter().map(|it| format!("  {},\n", quoted(it))))
                ),
            });
        }
        lines.join("\n") + "\n"
    }

    /// Its file as people have left it, but expecting the actions of `successor`, which has as many steps.
    pub fn updated_text(&self, successor: &Flow) -> Result<String, Error> {
        let mut source = document::read(&self.path)?;
        let root = document::parse(&source).map_err(|problem| problem.in_file(&self.path))?;
        let written = root.get("step").map(Node::items).unwrap_or_default();
        for ((node, old), new) in written.iter().zip(&self.flow.steps).zip(&successor.steps).rev() {
            if let Some(actions) = node.get("actions").filter(|_| old.actions != new.actions) {
                source.replace_range(actions.span.clone(), &list(&new.actions));
            }
        }
        // Production has shown it now.
        let prediction = root.get("prediction").map(|node| node.line);
        let lines = (1..).zip(source.lines()).filter(|&(line, _)| Some(line) != prediction);
        let has_crlf = fs::read(&self.path).is_ok_and(|bytes| bytes.contains(&b'\r'));
        Ok(lines.flat_map(|(_, line)| [line, if has_crlf { "\r\n" } else { "\n" }]).collect())
    }

    pub fn read(path: &Path) -> Result<Test, Error> {
        let source = document::read(path)?;
        document::parse(&source).and_then(|root| Test::of(&root, path)).map_err(|problem| problem.in_file(path))
    }

    /// The files that are named, and the `*.toml` below the folders that are, each once and in order of their paths.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Test>, Error> {
        let mut files = BTreeSet::new();
        for path in paths {
            let found = if path.is_dir() { text::files_of_type(path, "toml") } else { Ok(vec![path.clone()]) };
            files.extend(found.map_err(|it| Error::Unreadable { path: it.folder, source: it.cause })?);
        }
        files.iter().map(|file| Test::read(file)).collect()
    }

    fn of(root: &Node, path: &Path) -> Result<Test, Problem> {
        root.allow_only(&[SETTINGS.as_slice(), &["step"]].concat(), &[])?;
        let missing = |line: &str| root.problem(format!("this is not a whole test. Add: {line}"));
        let named = root.get("template").ok_or_else(|| missing("template = \"../template.toml\""))?;
        let template = path.parent().unwrap_or(path).join(named.text()?.replace('\\', "/"));
        let template = template.canonicalize().map_err(|error| {
            named
                .problem(format!("cannot find {}: {error}. Give its path from this file's folder.", template.display()))
        })?;
        let steps = root.get("step").map(Node::items).filter(|steps| !steps.is_empty());
        let steps = steps.ok_or_else(|| missing("[[step]]"))?.iter().map(read_step).collect::<Result<_, _>>()?;
        Ok(Test {
            path: path.to_owned(),
            template,
            flow: Flow { steps },
            prediction: root.optional("prediction", Node::boolean)?.unwrap_or_default(),
            skip: root.optional("skip", Node::text)?.map(str::to_owned),
        })
    }
}

fn read_step(node: &Node) -> Result<Step, Problem> {
    node.allow_only(&["event", "inputs", "actions"], &SETTINGS)?;
    let actions = node.optional("actions", Node::scalars)?;
    Ok(Step {
        event: node.optional("event", Node::scalar)?,
        inputs: node.named("inputs", |input| match input.value {
            Value::List(_) => input.scalars().map(Input::Set),
            _ => input.scalar().map(Input::Text),
        })?,
        actions: actions
            .ok_or_else(|| node.problem("this step expects nothing. For no action, write: actions = []"))?,
    })
}

/// The flow's values in a form that is safe in a file's name.
fn words(flow: &Flow) -> String {
    let mut values: Vec<&str> = Vec::new();
    // A flow of requests is about its last one.
    let status = flow.steps.last().and_then(Step::status);
    for step in &flow.steps[status.map_or(0, |_| flow.steps.len() - 1)..] {
        values.extend(step.event.as_deref().into_iter().chain(status.and_then(|it| it.split(' ').nth(1))));
        values.extend(step.inputs.values().flat_map(Input::values));
    }
    let mut name = String::new();
    for word in values.iter().flat_map(|value| value.split(|c: char| !c.is_ascii_alphanumeric())) {
        if !word.is_empty() && name.len() + word.len() <= LONGEST_NAME {
            name += &format!("{}-", word.to_lowercase());
        }
    }
    name.strip_suffix('-').unwrap_or("flow").to_owned()
}

/// The path from `folder` to `file`, with slashes, so that it works on every system.
fn relative(folder: &Path, file: &Path) -> String {
    let (folder, file) = (normal(folder), normal(file));
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder[shared..].iter().map(|_| "..".into());
    up.chain(file[shared..].iter().map(|part| part.as_os_str().to_string_lossy())).collect::<Vec<_>>().join("/")
}

fn normal(path: &Path) -> Vec<Component<'_>> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::ParentDir => parts.truncate(parts.len().saturating_sub(1)),
            _ => parts.push(part),
        }
    }
    parts
}

fn list(members: &BTreeSet<String>) -> String {
    format!("[{}]", members.iter().map(|member| quoted(member)).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flow_reads_back_from_a_file_that_stays_in_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let (folder, template) = (root.path().join("tests"), root.path().join("template.toml"));
        fs::create_dir(&folder).unwrap();
        fs::write(&template, "").unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = [
            "a", " ", "\"", "'", "\\", "\n", "\r", "\0", "\u{7F}", "\u{FEFF}", "\u{202E}", "é", "../", "#", "{{ x }}",
            "]", ".",
        ];
        let mut word = || (0..random.usize(0..5)).filter_map(|_| random.choice(pieces)).collect::<String>();
        for _ in 0..300 {
            let mut step = || Step {
                event: Some(word()),
                inputs: [(word(), Input::Text(word())), (word(), Input::Set([word(), word()].into()))].into(),
                actions: [word(), word()].into(),
            };
            let flow = Flow { steps: vec![step(), step()] };
            let test = Test::new(&folder, &template, flow.clone());
            assert_eq!(test.path.parent(), Some(folder.as_path()));
            fs::write(&test.path, test.text(&word())).unwrap();
            assert_eq!(Test::read(&test.path).unwrap().flow, flow);
        }
    }
}
