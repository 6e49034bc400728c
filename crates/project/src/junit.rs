//! What it takes to run tests, beyond what a project declares: build tools add JUnit's launcher by themselves.

use std::path::PathBuf;

use crate::maven::Dependency;
use crate::resolve::Question;
use crate::{Error, Toolchain};

/// It runs the tests of JUnit 3 too. Before 4.11, the order of tests changes from run to run.
const JUNIT_4: &str = "junit:junit:4.13.2";
const JUNIT_5: &str = "5.10.2";

/// `class_path`, after the jars that it lacks.
pub fn complete(toolchain: &Toolchain, class_path: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    let version_of = |artifact: &str| {
        let names = class_path.iter().filter_map(|jar| jar.file_name()?.to_str()?.strip_suffix(".jar"));
        let mut versions = names.filter_map(|name| name.strip_prefix(artifact)?.strip_prefix('-'));
        versions.find(|version| version.starts_with(|c: char| c.is_ascii_digit()))
    };
    let (junit, jupiter) = (version_of("junit"), version_of("junit-jupiter-api"));
    let has_none = junit.is_none() && jupiter.is_none();
    let is_old = |version: &str| !["4.11", "4.12", "4.13"].iter().any(|it| version.starts_with(it));
    let mut missing: Vec<String> =
        (has_none || junit.is_some_and(is_old)).then(|| JUNIT_4.into()).into_iter().collect();
    if let Some(jupiter) = jupiter.or(has_none.then_some(JUNIT_5)) {
        // The platform was 1.x beside JUnit 5.x, and shares its numbers from 6 on.
        let platform = jupiter.strip_prefix("5.").map_or(jupiter.to_owned(), |minor| format!("1.{minor}"));
        let parts = [
            Some(("jupiter", "junit-jupiter-engine", jupiter)),
            Some(("platform", "junit-platform-launcher", &platform)),
            has_none.then_some(("jupiter", "junit-jupiter-params", jupiter)),
        ];
        let absent = parts.into_iter().flatten().filter(|(_, artifact, _)| version_of(artifact).is_none());
        missing.extend(absent.map(|(group, artifact, version)| format!("org.junit.{group}:{artifact}:{version}")));
    }
    if missing.is_empty() {
        return Ok(class_path);
    }
    let dependencies = missing.iter().filter_map(|it| Dependency::parse(it)).collect();
    let jars = Question { dependencies, ..Question::default() }.ask(toolchain, "JUnit")?.map_err(|refusal| {
        refusal.forget(&toolchain.cache);
        Error::failure(format!("cannot get {}: {refusal}\n{}", missing.join(", "), refusal.remedy(toolchain)))
    })?;
    Ok([jars, class_path].concat())
}
