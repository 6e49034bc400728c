//! Has Gradle compile a project whose plugins write a part of the code, and fetch jars where there is no Maven.

use std::path::{Path, PathBuf};

use super::invoke::invoke;
use crate::maven::Dependency;
use crate::module::Module;
use crate::refusal::Refusal;
use crate::{Error, Toolchain, files, wrapper};

/// Runs the `classes` task of the projects, and has the Nth's output written to `out/N`.
pub fn compile(
    toolchain: &Toolchain,
    (copy, root): (&Path, &str),
    modules: &[Module],
    out: &Path,
) -> Result<Result<(), Refusal>, Error> {
    let folders: Vec<_> = modules.iter().map(|module| format!("/{}", module.folder)).collect();
    invoke(toolchain, (copy, root), out, &["manticClasses", &format!("-Dmantic.folders={}", folders.join("|"))])
}

/// The class path, the dependencies' own jars first.
pub fn resolve(toolchain: &Toolchain, dependencies: &[Dependency]) -> Result<Result<Vec<PathBuf>, Refusal>, Error> {
    const SCRIPT: &str = "
        apply plugin: 'java-library'
        repositories { mavenCentral() }
        file('wanted').eachLine('UTF-8') { dependencies.add('runtimeOnly', it) }
        tasks.register('resolve') {
            doLast { file('class-path').setText(configurations.runtimeClasspath.files.join('\\n'), 'UTF-8') }
        }";
    let scratch = toolchain.cache.scratch()?;
    let folder = scratch.path();
    let notation = |wanted: &Dependency| {
        let classifier = if wanted.classifier.is_empty() { String::new() } else { format!(":{}", wanted.classifier) };
        format!("{wanted}{classifier}{}\n", if *wanted == wanted.alone() { "@jar" } else { "" })
    };
    files::write(&folder.join("wanted"), dependencies.iter().map(notation).collect::<String>())?;
    files::write(&folder.join("build.gradle"), SCRIPT)?;
    files::write(&folder.join("settings.gradle"), "")?;
    wrapper::GRADLE.copy(folder)?;
    if let Err(refusal) = invoke(toolchain, (folder, ""), folder, &["resolve"])? {
        return Ok(Err(refusal));
    }
    Ok(Ok(files::read_text(&folder.join("class-path"))?.lines().map(PathBuf::from).collect()))
}
