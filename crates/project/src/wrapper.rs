//! The scripts with which a project fetches its own Maven or Gradle. They run in a copy, since they may write.

use std::path::{Path, PathBuf};

use crate::{Error, files};

pub struct Wrapper {
    script: &'static str,
    folder: &'static str,
}

pub const MAVEN: Wrapper = Wrapper { script: if cfg!(windows) { "mvnw.cmd" } else { "mvnw" }, folder: ".mvn/wrapper" };
pub const GRADLE: Wrapper =
    Wrapper { script: if cfg!(windows) { "gradlew.bat" } else { "gradlew" }, folder: "gradle/wrapper" };

impl Wrapper {
    /// The script at or above the current folder, within its repository.
    pub fn find(&self) -> Option<PathBuf> {
        let dir = std::env::current_dir().ok()?;
        let root = dir.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&dir);
        let folders = dir.ancestors().take_while(|folder| folder.starts_with(root));
        folders.map(|folder| folder.join(self.script)).find(|script| script.is_file())
    }

    /// Copies the one that [`Self::find`] gives, if there is one.
    pub fn copy(&self, to: &Path) -> Result<(), Error> {
        let Some(script) = self.find() else { return Ok(()) };
        let from = script.parent().unwrap_or(&script);
        let others = files::below(&from.join(self.folder), &|_| false).unwrap_or_default();
        let mut all = others.iter().chain([&script]);
        all.try_for_each(|file| files::write(&to.join(file.strip_prefix(from).unwrap_or(file)), files::read(file)?))
    }

    /// The script in a copy. One that was committed on Windows is not executable, and may end its lines with CR.
    pub fn runnable_in(&self, copy: &Path) -> Option<PathBuf> {
        let script = copy.join(self.script);
        if cfg!(unix) {
            files::write(&script, files::read_text(&script).ok()?).ok()?;
        }
        files::make_executable(&script).ok().filter(|()| script.is_file()).map(|()| script)
    }
}
