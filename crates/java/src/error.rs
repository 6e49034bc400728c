//! Why a class path cannot be opened.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}; check that the path exists and that you may read it", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{} is not a readable jar ({cause}); delete it, then download or build it again", path.display())]
    CorruptJar { path: PathBuf, cause: String },
    #[error("the classes in {} are larger than {megabytes} MB, the most that mantic reads; name a part of them", path.display())]
    TooLarge { path: PathBuf, megabytes: usize },
    #[error("no classes in {}; name a jar or a folder of compiled classes, or a project to build", list(paths))]
    NoClasses { paths: Vec<PathBuf> },
    #[error("not one class in {} can be read ({cause}); compile them again", list(paths))]
    NoReadableClass { paths: Vec<PathBuf>, cause: String },
}

fn list(paths: &[PathBuf]) -> String {
    if paths.is_empty() {
        return "an empty class path".to_owned();
    }
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}
