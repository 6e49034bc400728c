//! Runs examples that are already written under mutants.

use crate::input::{Catalog, Scenario, Template};
use crate::search::{Runner, Scheduler};
use export::running;
use java::ClassPath;
use jvm::{Effect, Encoder, Generated, Launcher, Recording, Symbol, Terms};
use model::{Breach, Oracle};
use std::collections::BTreeMap;

/// An example is several calls, each of which may have taken a search's limit.
const STEP_LIMIT: u64 = 500_000;

/// A class for each example that javac accepts.
pub struct Compiled {
    pub classes: Generated,
    names: Vec<String>,
}

fn class_name(oracle: &Oracle) -> String {
    format!("ManticExample{}", oracles::digest(&oracle.expr.to_string()))
}

impl Compiled {
    /// `None` if none of the oracles is an example.
    pub fn of<'o>(
        launcher: &Launcher,
        path: &ClassPath,
        oracles: impl Iterator<Item = &'o Oracle>,
    ) -> Result<Option<Compiled>, jvm::Error> {
        let file = |oracle: &Oracle| {
            let (name, body) = (class_name(oracle), running::statements(&oracle.example()?));
            let source = format!("public class {name} {{ public static Object run() throws Throwable {{ {body} }} }}");
            Some((format!("{name}.java"), source))
        };
        let mut files = BTreeMap::from_iter(oracles.filter_map(file));
        while !files.is_empty() {
            let sources = Vec::from_iter(files.iter().map(|(file, source)| (&**file, &**source)));
            match launcher.compile(&sources, &path.paths)? {
                Ok(classes) => return Ok(Some(Compiled { classes, names: files.into_keys().collect() })),
                Err(rejections) => {
                    let known = files.len();
                    files.retain(|file, _| rejections.iter().all(|it| !it.file.ends_with(file)));
                    if files.len() == known {
                        return Err(jvm::Error::Generated("javac rejects the examples".into()));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The `open` mutants that the oracle kills, if it is an example that holds on the code.
    pub fn kills(
        &self,
        (catalog, runner): (&mut Catalog, &mut Runner),
        scheduler: &mut Scheduler,
        oracle: &Oracle,
        open: &[usize],
    ) -> Result<Vec<(usize, Breach)>, jvm::Error> {
        let owner = Some(class_name(oracle)).filter(|name| self.names.contains(&format!("{name}.java")));
        let op = owner.and_then(|owner| {
            let template = Template { full: vec![format!("{owner}.run()")], short: vec![format!("{oracle:#}")] };
            catalog.expression(template, Vec::new(), Symbol::Method { owner, name: "run".into(), params: Vec::new() })
        });
        let Some(op) = op else { return Ok(Vec::new()) };
        let mut returned = Encoder::default();
        returned.local(0);
        let terms = Terms { after: vec![returned], ..Terms::default() };
        let targets = Vec::from_iter(open.iter().map(|&at| scheduler.target(at, 1)));
        let input = Scenario { member: Some(op), ..Scenario::default() };
        let usual_limit = std::mem::replace(&mut runner.step_limit, STEP_LIMIT);
        let mutated = scheduler.run(runner, catalog, &[input], &terms, targets)?.remove(0);
        runner.step_limit = usual_limit;
        let kill = |(mutant, effect): (usize, Effect)| match effect {
            Effect::Stopped { .. } => Some((mutant, Breach::Stop)),
            Effect::Changed { recording: Some(recording), .. } if !has_held(&recording) => {
                Some((mutant, Breach::Formula))
            }
            _ => None,
        };
        let effects = mutated.effects.into_iter().filter(|_| mutated.original.as_ref().is_some_and(has_held));
        Ok(effects.filter_map(kill).collect())
    }
}

fn has_held(recording: &Recording) -> bool {
    let text = recording.after.iter().flatten().flatten().find_map(|value| value.text());
    text.is_some_and(|text| text.iter().copied().eq(running::HELD.encode_utf16()))
}
