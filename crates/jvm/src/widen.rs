//! Copies of classes in which what their package can use is public, so that all the rest of mantic can use it too.

use crate::install::run;
use crate::{Error, Launcher};
use java::ClassPath;
use std::fs;
use std::path::{Path, PathBuf};

impl Launcher {
    /// A folder to put before `entries`, which hold the own classes of `version`. It has those that are `wanted`.
    pub fn widen(
        &self,
        entries: &[PathBuf],
        version: &ClassPath,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<PathBuf, Error> {
        let names = version.own_classes().iter().map(|class| &*class.name);
        // A class file may call itself anything, and its name becomes a path.
        let is_plain = |name: &str| !name.starts_with('.') && !name.contains(['\n', '\r', '\\', ':']);
        let classes: String = names.filter(|name| is_plain(name) && wanted(name)).flat_map(|it| [it, "\n"]).collect();
        let key = format!("{} {classes} {}", version.digest(), self.installation.jdk_api().display());
        self.cache.entry("widened-classes", &key, |folder: &Path| {
            let lists = self.cache.scratch()?;
            let class_path: String = entries.iter().map(|entry| format!("{}\n", entry.display())).collect();
            let mut command = self.installation.java();
            command.arg("mantic.worker.Widener").arg(folder);
            for (name, lines) in [("class-path", &class_path), ("classes", &classes)] {
                fs::write(lists.path().join(name), lines).map_err(|error| Error::Widen(error.to_string()))?;
                command.arg(lists.path().join(name));
            }
            run(&mut command).map_err(Error::Widen)
        })
    }
}
