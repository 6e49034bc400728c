//! Makes a copy of test sources whose calls go through the watches. javac resolves the calls: see `java/sources`.

use crate::{Error, Files, Watches, compiled, embedded, failed, files_below};
use jvm::Launcher;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Wrapped {
    /// All of the tests' folder, with the classes that the wrapped calls need.
    pub files: Files,
    pub calls: Vec<Call>,
    /// What javac says against the tests as they were, each after its place.
    pub errors: Vec<String>,
}

/// One that may reach a member with oracles.
pub struct Call {
    /// Its file, from the tests' folder, and its line.
    pub place: String,
    pub member: String,
    /// Why it was not wrapped, to follow "as".
    pub obstacle: Option<String>,
}

/// `class_path` is what the sources in `tests` compile against.
pub fn wrapped(launcher: &Launcher, watches: &Watches, tests: &Path, class_path: &[PathBuf]) -> Result<Wrapped, Error> {
    let mut wrapped = Wrapped { files: files_below(tests)?, calls: Vec::new(), errors: Vec::new() };
    let is_source = |name: &&String| name.ends_with(".java") && !name.ends_with("module-info.java");
    let class_path = class_path.iter().map(|it| &**it).chain([watches.classes.folder()]);
    let members = watches.members.iter().map(|(member, class)| format!("{member}\t{class}"));
    let request = [
        ("sources", Vec::from_iter(wrapped.files.keys().filter(is_source).cloned())),
        ("class-path", class_path.map(|entry| entry.display().to_string()).collect()),
        ("watched", [watches.prefix.clone()].into_iter().chain(members).collect()),
    ];
    let [asking, result] = [(); 2].map(|()| tempfile::tempdir().map_err(failed(&env::temp_dir())));
    let (asking, result) = (asking?, result?);
    for (name, lines) in request {
        fs::write(asking.path().join(name), lines.join("\n") + "\n").map_err(failed(asking.path()))?;
    }
    let tool = compiled(launcher, &embedded!("sources": "CallFinder", "Proxies", "Site", "Source", "Wrapper"))?;
    let said = launcher.run_tool(&tool, "mantic.sources.Wrapper", &[tests, asking.path(), result.path()])?;
    for line in said.lines() {
        match Vec::from_iter(line.splitn(4, '\t'))[..] {
            ["call", place, member, obstacle] => {
                let obstacle = (!obstacle.is_empty()).then(|| obstacle.into());
                wrapped.calls.push(Call { place: place.into(), member: member.into(), obstacle });
            }
            ["error", place, _, message] => wrapped.errors.push(format!("{place}: {message}")),
            _ => {}
        }
    }
    wrapped.files.extend(files_below(result.path())?);
    wrapped.files.extend(watches.sources.iter().map(|(file, text)| (file.clone(), text.clone().into())));
    Ok(wrapped)
}
