//! The class path of each module by itself. Modules may differ in what their libraries bring along.

use std::path::PathBuf;

use super::{Question, class_paths};
use crate::refusal::{RECHECK_AFTER, Refusal, remembered};
use crate::{Error, Toolchain};

/// One run of Maven answers them all.
pub fn ask_each(
    toolchain: &Toolchain,
    questions: &[Question],
    subject: &str,
) -> Result<Result<Vec<Vec<PathBuf>>, Refusal>, Error> {
    let poms = Vec::from_iter(questions.iter().enumerate().map(|(place, it)| it.to_pom(&place.to_string())));
    let key = format!("{poms:?}{:?}", toolchain.tuning.for_maven());
    let holds = |all: &Vec<Vec<PathBuf>>, age| {
        let is_settled = |jar: &PathBuf| age < RECHECK_AFTER || !jar.to_string_lossy().contains("SNAPSHOT");
        all.iter().flatten().all(|jar| jar.is_file() && is_settled(jar))
    };
    remembered(&toolchain.cache, "module-class-paths", &key, holds, || {
        (toolchain.progress)(&format!("Resolving {subject} with Maven"));
        class_paths(toolchain, &poms)
    })
}
