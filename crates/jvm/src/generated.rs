//! Compiles Java that mantic wrote, so that workers can have it on their class path.

use crate::install::joined;
use crate::{Error, Launcher, Worker};
use project::{Scratch, process};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// Without line numbers javac merges lambdas, among them `() -> 0` and `() -> false`.
const OPTIONS: [&str; 10] = [
    "-proc:none",
    "-nowarn",
    "-g:lines",
    "-XDstringConcat=inline",
    "-Xmaxerrs",
    "10000",
    "-encoding",
    "UTF-8",
    "-sourcepath",
    "",
];

const MOST_BYTES_IN_A_WORKER: usize = 500_000;

/// A folder of classes, which goes when this does.
pub struct Generated {
    folder: TempDir,
    _parent: Arc<Scratch>,
}

/// An error of javac's.
pub struct Rejection {
    pub file: String,
    /// From 1.
    pub line: usize,
    pub message: String,
}

impl Generated {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Launcher {
    /// `sources` has the path and the text of each file.
    pub fn compile(
        &self,
        sources: &[(&str, &str)],
        class_path: &[PathBuf],
    ) -> Result<Result<Generated, Vec<Rejection>>, Error> {
        self.compile_for(None, sources, class_path)
    }

    /// With only the language and the library of that release of Java, if one is given.
    pub fn compile_for(
        &self,
        release: Option<u16>,
        sources: &[(&str, &str)],
        class_path: &[PathBuf],
    ) -> Result<Result<Generated, Vec<Rejection>>, Error> {
        let generated = self.with_sources(sources)?;
        let mut javac = self.installation.with_javac();
        javac.arg("com.sun.tools.javac.Main").args(OPTIONS).args(release.map(|release| format!("--release={release}")));
        javac.args(["-d", ".", "-cp"]).arg(joined(class_path));
        javac.args(sources.iter().map(|(name, _)| name)).current_dir(generated.folder());
        let output = process::output(&mut javac, &[]).map_err(failed)?;
        if output.status.success() { Ok(Ok(generated)) } else { rejections(&process::transcript(&output)).map(Err) }
    }

    fn with_sources(&self, sources: &[(&str, &str)]) -> Result<Generated, Error> {
        let parent = self.generated()?.clone();
        let folder = TempDir::new_in(parent.path()).map_err(failed)?;
        for (file, text) in sources.iter().map(|(name, text)| (folder.path().join(name), text)) {
            fs::create_dir_all(file.parent().unwrap_or(&file)).and_then(|()| fs::write(&file, text)).map_err(failed)?;
        }
        Ok(Generated { folder, _parent: parent })
    }

    /// What a generated tool printed. It has javac at hand, and no guard: it must run none of the user's code.
    pub fn run_tool(&self, generated: &Generated, main: &str, args: &[&Path]) -> Result<String, Error> {
        let mut java = self.installation.with_javac();
        // The archive of parsed classes serves only a class path that starts as its own does.
        let class_path = [&self.installation.class_path()[..], &[generated.folder().into()]].concat();
        java.arg("-cp").arg(joined(&class_path)).arg(main).args(args);
        let output = process::output(&mut java, &[]).map_err(|error| Error::Tool(error.to_string()))?;
        if !output.status.success() {
            return Err(Error::Tool(String::from_utf8_lossy(&output.stderr).trim().into()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }

    /// The jar of the guard.
    pub fn runtime(&self) -> PathBuf {
        self.installation.runtime()
    }

    /// The jar of ASM.
    pub fn asm(&self) -> PathBuf {
        self.installation.asm()
    }
}

impl Worker {
    /// As [`Launcher::compile`], for classes of no package. A few sources are compiled in its JVM, which saves the
    /// second that another javac takes to start.
    pub fn compile(
        &mut self,
        sources: &[(&str, &str)],
        class_path: &[PathBuf],
    ) -> Result<Result<Generated, Vec<Rejection>>, Error> {
        if sources.iter().map(|(_, text)| text.len()).sum::<usize>() > MOST_BYTES_IN_A_WORKER {
            return self.launcher.compile(sources, class_path);
        }
        let (generated, mut classes) = (self.launcher.with_sources(sources)?, PathBuf::new());
        let arguments = |writable: &Path| {
            classes = writable.join("classes");
            let files = sources.iter().map(|(name, _)| generated.folder().join(name).into_os_string());
            let paths =
                ["-d".into(), classes.clone().into(), "-cp".into(), joined(class_path)].into_iter().chain(files);
            OPTIONS.map(String::from).into_iter().chain(paths.map(|it| it.to_string_lossy().into())).collect()
        };
        let ended = self.run_javac(class_path, arguments)?;
        for file in fs::read_dir(classes).into_iter().flatten().flatten() {
            fs::rename(file.path(), generated.folder().join(file.file_name())).map_err(failed)?;
        }
        match ended {
            Some((0, _)) => Ok(Ok(generated)),
            Some((1, log)) => rejections(&log.replace(&*generated.folder().join("").to_string_lossy(), "")).map(Err),
            // It has less memory and stack than a javac of its own.
            _ => self.launcher.compile(sources, class_path),
        }
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::Generated(error.to_string())
}

fn rejections(log: &str) -> Result<Vec<Rejection>, Error> {
    let rejections: Vec<_> = log.lines().filter_map(rejection).collect();
    // These are no fault of any one line.
    let is_general = ["error while writing", "class file has wrong version"].iter().any(|it| log.contains(it));
    if rejections.is_empty() || is_general { Err(Error::Generated(log.trim().into())) } else { Ok(rejections) }
}

fn rejection(line: &str) -> Option<Rejection> {
    let (place, message) = line.split_once(": error: ")?;
    let (file, number) = place.rsplit_once(':')?;
    Some(Rejection { file: file.into(), line: number.parse().ok()?, message: message.into() })
}
