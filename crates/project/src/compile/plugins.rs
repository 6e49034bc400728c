//! A real build in a copy, for projects whose plugins write a part of the code.

use std::fs;
use std::path::PathBuf;

use crate::module::{Module, Tool};
use crate::refusal::Refusal;
use crate::tree::Tree;
use crate::{Error, Toolchain, files, gradle, maven};

/// What the build left behind.
pub struct Compiled {
    entry: PathBuf,
    /// Its errors, if it did not get to the end. It may have generated the sources all the same.
    pub refusal: Option<Refusal>,
}

impl Compiled {
    pub fn classes(&self, module: usize) -> PathBuf {
        self.entry.join(module.to_string()).join("classes")
    }

    pub fn generated_sources(&self, module: usize) -> PathBuf {
        self.entry.join(module.to_string()).join("generated-sources")
    }
}

/// Compiles these modules of the build at `root`.
pub fn compile(
    toolchain: &Toolchain,
    tool: Tool,
    (tree, root): (&Tree, &str),
    modules: &[Module],
    subject: &str,
) -> Result<Compiled, Error> {
    let paths: Vec<&str> = tree.below("").collect();
    let (jdk, tuning) = (&toolchain.jdk.identity, toolchain.tuning.identity());
    let folders = Vec::from_iter(modules.iter().map(|module| (&module.folder, &module.output_folders)));
    let key = format!("{tool} {root} {folders:?} {} {jdk} {tuning}", tree.identity(&paths)?);
    let entry = toolchain.cache.entry("builds", &key, |entry| {
        (toolchain.progress)(&format!("Compiling {subject} with {tool}"));
        let compile = if tool == Tool::Maven { maven::compile } else { gradle::compile };
        let copy = tree.copy(&toolchain.cache)?;
        match compile(toolchain, (copy.path(), root), modules, entry)? {
            Err(refusal) if refusal.unreachable => {
                return Err(refusal.to_error(toolchain, &format!("{tool} cannot compile {subject}")));
            }
            Err(refusal) => files::write(&entry.join("refusal"), refusal.reason)?,
            Ok(()) => {}
        }
        let compiled = Compiled { entry: entry.to_owned(), refusal: None };
        let mut folders = (0..modules.len()).flat_map(|it| [compiled.classes(it), compiled.generated_sources(it)]);
        folders.try_for_each(|folder| files::create_folder(&folder))
    })?;
    let reason = fs::read_to_string(entry.join("refusal")).ok();
    Ok(Compiled {
        refusal: reason.map(|reason| Refusal { record: Some(entry.clone()), ..Refusal::because(reason) }),
        entry,
    })
}
