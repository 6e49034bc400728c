//! Chooses the folder in which `mantic diff` keeps its results for later runs.

use crate::{Error, Session};
use std::path::PathBuf;

/// There is one for each set of options, libraries and resources, and for each build of mantic and of the JDK. `None` if
/// the calls could depend on more than these and the code that they use.
pub(crate) fn folder(session: &Session) -> Result<Option<PathBuf>, Error> {
    let (request, api) = (session.request, &session.api);
    let is_closed = !request.with_tests && request.allow_read.is_empty();
    let Some(mantic) = std::env::current_exe().ok().filter(|_| is_closed) else { return Ok(None) };
    let options =
        (request.seed, request.calls, request.formulas, &request.factories, &request.hints, &request.jvm_args);
    let resources = [&api.old, &api.new].map(|version| version.digest_of_resources());
    let counts = Vec::from_iter(session.builds.iter().map(|build| build.dependencies.len()));
    let setting = format!("{options:?} {resources:?} {counts:?} {}", request.toolchain.jdk.identity);

    let own = Vec::from_iter(session.builds.iter().flat_map(|build| build.classes.clone()));
    let mut files = jvm::with_linked_jars(own.iter().chain(&request.classpath).cloned());
    files.retain(|file| !own.contains(file));
    files.extend(session.builds.iter().flat_map(|build| build.dependencies.clone()));
    files.extend(jvm::files_of_jvm_args(&request.jvm_args).into_iter().chain([mantic]));
    Ok(Some(request.toolchain.cache.results(&setting, &files)?))
}
