//! The source text of a version. Nothing is compiled, so a version that does not build can still be read.

use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::module::Part;
use crate::plan::Plan;
use crate::tree::{self, Tree};
use crate::version::Origin;
use crate::{Error, Toolchain, Version, compile, resolve};

/// Of all the sources in a jar. The JDK's have 200.
const MOST_MEGABYTES: usize = 1_024;

#[derive(Debug, Default)]
pub struct Reading {
    pub files: Vec<SourceFile>,
    /// As many of the jars and class folders that the sources need as could be had.
    pub dependencies: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct SourceFile {
    /// From the root of the project's tree, or of its sources jar.
    pub path: String,
    /// Its lines end with `\n`.
    pub text: String,
    /// Whether it is a part of the version, and not of a module that the version needs.
    pub is_own: bool,
}

impl Toolchain {
    pub fn read(&self, version: &Version, extra_class_path: &[PathBuf]) -> Result<Reading, Error> {
        let mut reading = match &version.origin {
            Origin::Jar(jar) if jar.to_string_lossy().ends_with("sources.jar") => {
                Reading { files: files_in(jar)?, ..Reading::default() }
            }
            Origin::Release(_) | Origin::Jar(_) => self.read_compiled(version)?,
            Origin::Folder(folder) => match Tree::of_folder(folder, self)? {
                tree if tree.below(&tree.project).any(is_java) => self.read_tree(&tree, version)?,
                _ => self.read_compiled(version)?,
            },
            Origin::Commit(repository, id) => self.read_tree(&Tree::of_commit(repository, id)?, version)?,
            Origin::WorkTree(repository) => self.read_tree(&Tree::of_work_tree(repository, self)?, version)?,
        };
        if !reading.files.iter().any(|file| file.is_own) {
            let remedy = "Name a project, a release that has a sources jar, or the sources jar itself.";
            return Err(Error::usage(format!("{version} has no Java sources\n{remedy}")));
        }
        for entry in extra_class_path {
            reading.dependencies.push(crate::building::existing(entry)?);
        }
        Ok(reading)
    }

    /// As [`Self::read`], but a release comes without its dependencies, which saves fetching them.
    pub fn read_alone(&self, version: &Version) -> Result<Reading, Error> {
        let Origin::Release(release) = &version.origin else { return self.read(version, &[]) };
        match resolve::attachment(self, release, "sources")? {
            Some(jar) => Ok(Reading { files: files_in(&jar)?, ..Reading::default() }),
            None => self.read(version, &[]),
        }
    }

    fn read_compiled(&self, version: &Version) -> Result<Reading, Error> {
        let build = self.build(version, &[])?;
        let mut files = Vec::new();
        for jar in self.sources(&build).iter().filter(|path| path.is_file()) {
            files.extend(files_in(jar)?);
        }
        // The classes may have more than the sources: those that were generated, or shaded in.
        Ok(Reading { files, dependencies: [build.classes, build.dependencies].concat(), warnings: build.warnings })
    }

    fn read_tree(&self, tree: &Tree, version: &Version) -> Result<Reading, Error> {
        let mut reading = Reading::default();
        let plan = Plan::of(self, tree, &version.to_string(), Part::Main).unwrap_or_else(|error| {
            reading.warnings.push(format!("{version} is read as plain sources, without dependencies: {error}"));
            Plan::by_convention(tree, Part::Main)
        });
        reading.warnings.extend(plan.class_path.gap.iter().map(|gap| format!("{version}: {gap}")));
        reading.dependencies = [plan.class_path.jars.clone(), compile::export_libraries(self, tree, &plan)?].concat();
        for module in &plan.modules {
            let paths: Vec<&str> = module.sources.iter().map(String::as_str).filter(|path| is_java(path)).collect();
            for (path, bytes) in paths.iter().zip(tree.read(&paths)?) {
                let text = decoded(&bytes, module.encoding.as_deref());
                reading.files.push(SourceFile { path: (*path).to_owned(), text, is_own: module.is_own });
            }
        }
        Ok(reading)
    }
}

fn is_java(path: &str) -> bool {
    path.ends_with(".java") && tree::file_name(path) != "module-info.java"
}

/// `declared` is the build's name for the encoding, such as `Shift_JIS`. Old compilers let other bytes pass as UTF-8.
fn decoded(bytes: &[u8], declared: Option<&str>) -> String {
    text::with_unix_lines(&text::decode(bytes, declared.filter(|name| !name.to_lowercase().starts_with("utf"))))
}

fn files_in(jar: &Path) -> Result<Vec<SourceFile>, Error> {
    let corrupt = |cause: &dyn std::error::Error| {
        Error::usage(format!("{} is not a readable jar ({cause})\nDelete it, then get it again.", jar.display()))
    };
    let opened = text::open_zip(jar, ZipArchive::new).map_err(Error::cannot("read", jar))?;
    let mut archive = opened.map_err(|cause| corrupt(&cause))?;
    let names = archive.file_names().filter(|name| is_java(name) && !name.starts_with("META-INF/"));
    let mut paths: Vec<String> = names.map(str::to_owned).collect();
    paths.sort_unstable();
    let mut total = 0;
    let read = |path: String| {
        let member = archive.by_name(&path).map_err(|cause| corrupt(&cause))?;
        let bytes = text::read_at_most(member, text::LARGEST_GENERATED).map_err(|cause| corrupt(&cause))?;
        total += bytes.len();
        if total >> 20 >= MOST_MEGABYTES {
            let problem = format!("the sources in {} are larger than {MOST_MEGABYTES} MB", jar.display());
            return Err(Error::usage(format!("{problem}, the most that mantic reads\nName a part of them.")));
        }
        Ok(SourceFile { path, text: decoded(&bytes, None), is_own: true })
    };
    paths.into_iter().map(read).collect()
}
