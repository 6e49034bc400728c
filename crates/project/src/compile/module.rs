//! Compiles one module with javac, once for each content.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::casts::Casts;
use super::drift;
use super::javac::{Diagnostic, Dialect, Javac};
use super::source::{self, Source};
use crate::maven::filter;
use crate::module::{Module, Part};
use crate::tree::{self, Tree};
use crate::{Error, Toolchain, files};

const MOST_FILES_NAMED: usize = 5;

pub struct Job<'a> {
    pub toolchain: &'a Toolchain,
    pub tree: &'a Tree,
    pub module: &'a Module,
    pub class_path: Vec<PathBuf>,
    /// Whether a declared dependency could not be had.
    pub lacks_dependencies: bool,
    pub part: Part,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Output {
    #[serde(skip)]
    pub classes: PathBuf,
    /// Empty if it compiled. Errors are kept too, since the same input would give them again.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<String>,
    /// The sources that did not compile, and were done without.
    pub left_out: Vec<String>,
}

impl Job<'_> {
    pub fn compile(&self, subject: &str) -> Result<Output, Error> {
        let entry = self.toolchain.cache.entry("classes", &self.key()?, |entry| {
            (self.toolchain.progress)(&format!("Compiling {subject}"));
            let classes = entry.join("classes");
            let output = self.compile_into(&classes)?;
            self.copy_resources(&classes)?;
            files::write(&entry.join("output.json"), serde_json::to_vec(&output).expect("text always serialises"))
        })?;
        let record = entry.join("output.json");
        let output = serde_json::from_slice(&files::read(&record)?);
        let output = output.map_err(|cause| Error::cannot("read", &record)(cause.into()))?;
        Ok(Output { classes: entry.join("classes"), ..output })
    }

    fn key(&self) -> Result<String, Error> {
        let mut stamps = Vec::new();
        for entry in self.class_path.iter().chain(&self.module.processor_path) {
            // What lies in the cache is named after its content.
            let paths = match entry {
                _ if entry.starts_with(self.toolchain.cache.root()) => Vec::new(),
                _ if entry.is_dir() => files::below(entry, &|_| false)?,
                _ => vec![entry.clone()],
            };
            stamps.extend(paths.into_iter().map(|path| (files::stamp(&path), path)));
        }
        let others = [self.resource_paths(), self.lombok_configs()].concat();
        let lacking = self.tree.lacking_content(&others)?;
        let contents = (source::identity(self.tree, self.module)?, self.tree.identity(&others)?, lacking);
        let (module, jdk) = (self.module, &self.toolchain.jdk.identity);
        let settings = (&module.resources, &module.properties, &self.class_path, self.lacks_dependencies, self.part);
        Ok(format!("{contents:?} {settings:?} {:?} {stamps:?} {jdk}", module.compiler_options))
    }

    fn compile_into(&self, classes: &Path) -> Result<Output, Error> {
        let (jdk, level) = (&self.toolchain.jdk, self.module.level);
        let sources = source::read(self.tree, self.module)?;
        let scratch = self.toolchain.cache.scratch()?;
        sources.iter().try_for_each(|source| files::write(&scratch.path().join(&source.path), &source.content))?;
        let encoding = source::foreign_encoding(self.module).unwrap_or("UTF-8");
        self.tree.export(&self.lombok_configs(), scratch.path())?;
        let javac = Javac {
            jdk,
            folder: scratch.path(),
            output: classes,
            class_path: &self.class_path,
            processor_path: &self.module.processor_path,
            options: &self.module.compiler_options,
            encoding,
        };

        let renamed: Vec<&Source> = sources.iter().filter(|source| source.had_enum_as_name).collect();
        let mut warnings = Vec::new();
        if !renamed.is_empty() {
            warnings.push(format!("`enum` has become a keyword, and was renamed to `enum_` in {}", list(&renamed)));
        }
        let sources: Vec<&Source> = sources.iter().collect();
        let mut attempts = Vec::new();
        for dialect in drift::dialects(level, jdk) {
            match javac.run(dialect, &paths(&sources))? {
                errors if errors.is_empty() => return Ok(Output { warnings, ..Output::default() }),
                errors => attempts.push((dialect, errors)),
            }
        }
        // An attempt at too low a level stops early, with few errors that are beside the point.
        let is_too_low = |error: &Diagnostic| error.message.contains("not supported in -source");
        let closest = attempts.into_iter().min_by_key(|(_, errors)| (errors.iter().any(is_too_low), errors.len()));
        let (dialect, errors) = closest.expect("there is always a dialect to try");
        if self.part == Part::Main && !drift::is_out_of_reach(level, jdk) {
            return Ok(Output { errors, ..Output::default() });
        }
        let what = match (self.part, errors.first()) {
            (Part::Tests, Some(first)) => {
                format!("what does not compile ({}: {})", tree::file_name(&first.path), first.message)
            }
            _ => format!("what JDK {} can no longer compile", jdk.feature),
        };
        Ok(match self.leave_out_drifted(&javac, dialect, sources, errors)? {
            Ok(left_out) if left_out.is_empty() => Output { warnings, ..Output::default() },
            Ok(left_out) => {
                warnings.push(format!("left out {what}: {}", list(&left_out)));
                Output {
                    warnings,
                    left_out: left_out.iter().map(|source| source.path.clone()).collect(),
                    ..Output::default()
                }
            }
            Err(errors) => Output { errors, ..Output::default() },
        })
    }

    /// Mends or leaves out the files that time has broken, and those that need them. Gives any errors that are real.
    fn leave_out_drifted<'a>(
        &self,
        javac: &Javac,
        dialect: Dialect,
        mut kept: Vec<&'a Source>,
        mut errors: Vec<Diagnostic>,
    ) -> Result<Result<Vec<&'a Source>, Vec<Diagnostic>>, Error> {
        let mut left_out: Vec<&Source> = Vec::new();
        let first_errors = errors.clone();
        let mut casts = Casts::default();
        while !errors.is_empty() {
            if casts.add(javac.folder, self.module.level, &errors)? {
                errors = javac.run(dialect, &paths(&kept))?;
                continue;
            }
            let is_drift = |error: &Diagnostic| {
                self.part == Part::Tests || drift::explains(error) || self.lacks_dependencies && error.lacks_package()
            };
            let gone: BTreeSet<&[u8]> = left_out.iter().map(|source| source.class_name().as_bytes()).collect();
            let is_excused = |source: &mut &Source| {
                let mut own = errors.iter().filter(|error| error.path == source.path).peekable();
                own.peek().is_some() && (own.any(is_drift) || source.tokens().any(|token| gone.contains(token)))
            };
            // Other errors may only follow from these, so they count once they are all that is left.
            let excused: Vec<&Source> = kept.extract_if(.., is_excused).collect();
            if excused.is_empty() {
                return Ok(Err(errors));
            } else if kept.is_empty() {
                return Ok(Err(first_errors));
            }
            left_out.extend(excused);
            errors = javac.run(dialect, &paths(&kept))?;
        }
        Ok(Ok(left_out))
    }

    fn copy_resources(&self, classes: &Path) -> Result<(), Error> {
        for (resource, content) in self.module.resources.iter().zip(self.tree.read(&self.resource_paths())?) {
            let content = match str::from_utf8(&content) {
                Ok(text) if resource.filtered => filter(text, &self.module.properties).into_bytes(),
                _ => content,
            };
            files::write(&classes.join(&resource.name), content)?;
        }
        Ok(())
    }

    /// Lombok looks for these in every folder above a source, and they decide what it writes.
    fn lombok_configs(&self) -> Vec<&str> {
        let is_above_source =
            |config: &str| self.module.sources.iter().any(|it| tree::is_within(it, tree::parent(config)));
        self.tree.below("").filter(|path| tree::file_name(path) == "lombok.config" && is_above_source(path)).collect()
    }

    fn resource_paths(&self) -> Vec<&str> {
        self.module.resources.iter().map(|resource| resource.path.as_str()).collect()
    }
}

fn paths<'a>(sources: &[&'a Source]) -> Vec<&'a str> {
    sources.iter().map(|source| source.path.as_str()).collect()
}

fn list(sources: &[&Source]) -> String {
    text::listed(&Vec::from_iter(sources.iter().map(|source| tree::file_name(&source.path))), MOST_FILES_NAMED)
}
