//! Writes a template and a configuration as TOML that people can read and edit.

use crate::routes::{Route, Segment};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

#[derive(Default)]
pub struct Draft {
    /// The `[flows.traffic]` table.
    pub config: String,
    pub template: String,
    /// The environment variables to set, each with what it must hold.
    pub variables: BTreeMap<String, String>,
    /// What the user must still write.
    pub open_questions: Vec<String>,
}

/// Its lines, each a key and a value.
#[derive(Clone, Default)]
pub struct Call(Vec<(String, String)>);

#[derive(Default)]
pub struct Template {
    pub inputs: BTreeSet<String>,
    /// Lines above the first table.
    pub settings: Vec<String>,
    /// Each with whether it is made for each run, and its calls.
    pub actors: Vec<(&'static str, bool, Vec<Call>)>,
    pub routines: Vec<(&'static str, Vec<Call>)>,
    pub routes: Vec<(String, Vec<Call>)>,
}

/// A text in JSON is one in TOML too.
pub fn quoted(text: &str) -> String {
    text::in_order(&Value::from(text).to_string()).replace('\u{7F}', "\\u007F")
}

pub fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { name.to_owned() } else { quoted(name) }
}

pub fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", items.into_iter().map(|item| quoted(item)).collect::<Vec<_>>().join(", "))
}

/// The expression for a path such as `items[0].unit-price` below `root`.
pub fn below(root: &str, path: &str) -> String {
    path.split(['.', '[']).filter(|part| !part.is_empty()).fold(root.to_owned(), |so_far, part| {
        match part.strip_suffix(']') {
            Some(index) => format!("{so_far}[{index}]"),
            None => member(&so_far, part),
        }
    })
}

pub fn member(of: &str, name: &str) -> String {
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    if is_name { format!("{of}.{name}") } else { format!("{of}[{}]", Value::from(name)) }
}

/// What a template sends in some place.
#[derive(Clone, PartialEq)]
pub enum Fill {
    Expression(String),
    Constant(Value),
}

impl Fill {
    /// From a value as a test writes it.
    pub fn of_written(written: &str) -> Fill {
        match written.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
            Some(name) if name.contains(['_', '.']) => Fill::Expression(name.to_owned()),
            Some(kind) => Fill::Expression(format!("made_up('{kind}')")),
            None => Fill::Constant(serde_json::from_str(written).unwrap_or(written.into())),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Fill::Expression(expression) => format!("{{{{ {expression} }}}}"),
            Fill::Constant(Value::String(text)) => text.replace("{{", "{{ '{{' }}"),
            Fill::Constant(other) => other.to_string(),
        }
    }

    fn toml(&self) -> String {
        match self {
            Fill::Constant(Value::Null) => quoted("{{ none }}"),
            Fill::Constant(value) if !value.is_string() => value.to_string(),
            _ => quoted(&self.text()),
        }
    }
}

/// A body of JSON in the making.
#[derive(Default)]
struct Tree {
    leaf: Option<String>,
    fields: BTreeMap<String, Tree>,
    items: BTreeMap<String, Tree>,
}

impl Tree {
    fn toml(&self) -> String {
        let fields = self.fields.iter().map(|(name, it)| format!("{} = {}", key(name), it.toml()));
        match &self.leaf {
            Some(leaf) => leaf.clone(),
            None if !self.items.is_empty() => {
                format!("[{}]", self.items.values().map(Tree::toml).collect::<Vec<_>>().join(", "))
            }
            None if self.fields.is_empty() => "{}".to_owned(),
            None => format!("{{ {} }}", fields.collect::<Vec<_>>().join(", ")),
        }
    }
}

impl Call {
    /// `value` gives what stands in each place of the path.
    pub fn request(route: &Route, mut value: impl FnMut(usize) -> Fill) -> Call {
        let segment = |(place, segment): (usize, &Segment)| match segment {
            Segment::Name(name) => format!("/{}", Fill::Constant(name.as_str().into()).text()),
            Segment::Value(_) => format!("/{}", value(place).text()),
        };
        Call::default()
            .with(&route.method.to_lowercase(), &route.segments.iter().enumerate().map(segment).collect::<String>())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn with(mut self, key: &str, text: &str) -> Call {
        self.set(key, text);
        self
    }

    pub fn set(&mut self, key: &str, text: &str) {
        self.set_toml(key, quoted(text));
    }

    pub fn set_toml(&mut self, key: &str, toml: String) {
        self.0.push((key.to_owned(), toml));
    }

    pub fn set_in(&mut self, table: &str, name: &str, text: &str) {
        self.set(&format!("{table}.{}", key(name)), text);
    }

    pub fn set_json(&mut self, leaves: &[(String, Fill)]) {
        let mut root = Tree::default();
        for (path, fill) in leaves {
            let parts = path.split(['.', '[']).filter(|part| !part.is_empty());
            let node = parts.fold(&mut root, |tree, part| match part.strip_suffix(']') {
                Some(index) => tree.items.entry(index.to_owned()).or_default(),
                None => tree.fields.entry(part.to_owned()).or_default(),
            });
            node.leaf = Some(fill.toml());
        }
        if root.fields.is_empty() {
            self.set_toml("json", root.toml());
        }
        root.fields.iter().for_each(|(name, it)| self.set_toml(&format!("json.{}", key(name)), it.toml()));
    }
}

impl Template {
    pub fn text(&self) -> String {
        let mut text = "# Inferred from recorded traffic, of which it holds no personal value. It is yours to edit.\n\
                        format = 1\nurl = \"{{ env.SERVICE_URL }}\"\n"
            .to_owned();
        self.settings.iter().for_each(|line| text += &format!("{line}\n"));
        text += "\n# The fields that decide an outcome. A step that lacks one leaves it out of its request.\n[inputs]\nactor = \"text\"\n";
        self.inputs.iter().for_each(|name| text += &format!("{} = \"field\"\n", key(name)));
        text += "\n# Each step is one request, and expects facts about its reply.\n[step]\nchoose = \"actor\"\nfacts = true\n\n[variants.actor]\n";
        for (name, ..) in &self.actors {
            let _ = writeln!(text, "{name} = {{ as = \"{name}\", choose = \"event\" }}");
        }
        let idle: Vec<_> = self.actors.iter().filter(|it| it.2.is_empty()).collect();
        if !idle.is_empty() {
            text += "\n# These have only their cookies.\n[fresh-actors]\n";
            idle.iter().for_each(|(name, ..)| text += &format!("{name} = []\n"));
        }
        for (name, is_fresh, calls) in &self.actors {
            text += &section(&format!("{}.{name}", if *is_fresh { "fresh-actors" } else { "actors" }), calls);
        }
        self.routines.iter().for_each(|(name, calls)| text += &section(&format!("routines.{name}"), calls));
        self.routes
            .iter()
            .for_each(|(route, calls)| text += &section(&format!("variants.event.{}", quoted(route)), calls));
        text
    }
}

fn section(name: &str, calls: &[Call]) -> String {
    let head = if calls.len() == 1 { format!("[{name}]") } else { format!("[[{name}]]") };
    let lines = |call: &Call| call.0.iter().map(|(key, value)| format!("{key} = {value}\n")).collect::<String>();
    calls.iter().map(|call| format!("\n{head}\n{}", lines(call))).collect()
}

impl Draft {
    /// Gives the expression that reads it.
    pub fn ask(&mut self, actor: &str, what: &str, meaning: &str) -> String {
        let name = crate::words::words(&format!("{actor} {what}")).join("_").to_uppercase();
        self.variables.insert(name.clone(), format!("{meaning} of the actor `{actor}` on the test instance"));
        format!("env.{name}")
    }
}
