//! Compiles the worker, once for each JDK, into the cache.

use crate::{Error, readable};
use project::{Jdk, Toolchain, process};
use sha2::{Digest, Sha256};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs, io};

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/worker_sources.rs"));
const ASM: &str = "org.ow2.asm:asm:9.11.1";
const ASM_SHA_256: &str = "ae4e6e10d59d0a1500317764b21881ad883f8550e33c66e6142f7032c6fb566c";

/// The name of the file that tells the guard what may be read.
pub(crate) const READABLE: &str = "readable";

/// The worker's files for one JDK.
#[derive(Clone)]
pub struct Installation {
    /// To fetch what a witness needs.
    pub(crate) toolchain: Arc<Toolchain>,
    pub(crate) jdk: Jdk,
    folder: PathBuf,
    class_archive: PathBuf,
}

impl Installation {
    pub fn prepare(toolchain: &Toolchain) -> Result<Installation, Error> {
        let jdk = &toolchain.jdk;
        let mut digest = Sha256::new_with_prefix(&jdk.identity).chain_update(ASM);
        SOURCES.iter().for_each(|(_, source)| digest.update(source));
        let key = format!("{:x}", digest.finalize());
        let folder = toolchain.cache.entry("worker", &key, |folder| {
            let asm = toolchain.artifact(ASM)?;
            (toolchain.progress)(&format!("Compiling the worker for JDK {}", jdk.feature));
            compile(jdk, &asm, folder)
        })?;
        let mut installation = Installation {
            toolchain: Arc::new(toolchain.silent()),
            jdk: jdk.clone(),
            folder,
            class_archive: PathBuf::new(),
        };
        // An archive holds the paths of the jars, so it is made only once they are in their place.
        let archive_key = format!("{key}{}", installation.folder.display());
        let archive = toolchain.cache.entry("worker-classes", &archive_key, |folder| {
            installation.archive_classes(folder);
            Ok::<_, Error>(())
        })?;
        installation.class_archive = archive.join("classes.jsa");
        Ok(installation)
    }

    /// The JDK's own classes, without code.
    pub fn jdk_api(&self) -> PathBuf {
        self.folder.join("jdk-api.jar")
    }

    pub(crate) fn runtime(&self) -> PathBuf {
        self.folder.join("runtime.jar")
    }

    pub(crate) fn asm(&self) -> PathBuf {
        self.folder.join("asm.jar")
    }

    pub(crate) fn class_path(&self) -> [PathBuf; 1] {
        [self.folder.join("worker.jar")]
    }

    /// A `java` command, not yet with a main class, that has the worker's classes.
    pub(crate) fn java(&self) -> Command {
        let mut command = tool(&self.jdk, "java");
        command.arg(option("-Xbootclasspath/a:", &self.runtime()));
        command.arg("-cp").arg(joined(&self.class_path()));
        command.args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]);
        command
    }

    /// What the JDK and the worker consist of.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        [readable::of_jdk(&self.jdk.home), vec![self.folder.clone(), self.class_archive.clone()]].concat()
    }

    /// Where this JDK's native libraries lie.
    pub(crate) fn library_folders(&self) -> Vec<PathBuf> {
        fs::read_to_string(self.folder.join("library-folders")).unwrap_or_default().lines().map(PathBuf::from).collect()
    }

    /// As [`Self::java`], with the guard installed. It finds [`READABLE`] in its working directory.
    pub(crate) fn guarded_java(&self) -> Command {
        let mut command = self.java();
        command.arg(option("-javaagent:", &self.folder.join(format!("worker.jar={READABLE}"))));
        command.arg(option("-XX:SharedArchiveFile=", &self.class_archive));
        // Moving the archive to a random address is a sixth of the start.
        command.args(["-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"]);
        command
    }

    /// As [`Self::java`], with what javac needs, from the archive of parsed classes.
    pub(crate) fn with_javac(&self) -> Command {
        let mut command = self.java();
        command.arg(option("-XX:SharedArchiveFile=", &self.class_archive));
        command.args(["-Xlog:disable", "-Xss16m", "-Duser.language=en"]);
        command
    }

    /// Parsed classes, javac's above all, halve the start-up time. A JVM works as well without them.
    fn archive_classes(&self, folder: &Path) {
        let mut command = self.java();
        command.arg(option("-XX:ArchiveClassesAtExit=", &folder.join("classes.jsa"))).arg("mantic.worker.Rehearsal");
        let _ = run(&mut command);
    }
}

fn compile(jdk: &Jdk, asm: &Path, folder: &Path) -> Result<(), Error> {
    let unwritable = |error: io::Error| Error::Install(format!("{}: {error}", folder.display()));
    let jar = fs::read(asm).map_err(|error| Error::Install(format!("{}: {error}", asm.display())))?;
    if format!("{:x}", Sha256::digest(&jar)) != ASM_SHA_256 {
        return Err(Error::Checksum { path: asm.display().to_string() });
    }
    fs::write(folder.join("asm.jar"), jar).map_err(unwritable)?;
    let work = folder.join("classes");
    fs::create_dir(&work).map_err(unwritable)?;
    for (name, source) in SOURCES {
        fs::write(work.join(name), source).map_err(unwritable)?;
    }
    // Inline concatenation spares each worker the linking of dynamic call sites.
    let options = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-XDstringConcat=inline", "-cp", "../asm.jar", "-d", "."];
    run(tool(jdk, "javac").current_dir(&work).args(options).args(SOURCES.iter().map(|(name, _)| name)))
        .map_err(Error::Install)?;
    let class_path = joined(&["classes".into(), "asm.jar".into()]);
    run(tool(jdk, "java").current_dir(folder).arg("-cp").arg(class_path).args(["mantic.worker.Setup", "."]))
        .map_err(Error::Install)?;
    fs::remove_dir_all(work).map_err(unwritable)
}

/// The user's environment stays out: it may add JVM options, and a witness must not show or depend on it.
fn tool(jdk: &Jdk, name: &str) -> Command {
    let mut command = Command::new(jdk.tool(name));
    command.env_clear().env("LC_ALL", "C.UTF-8").env("MALLOC_ARENA_MAX", "2");
    command.envs(["SystemRoot", "LD_LIBRARY_PATH"].into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command
}

/// The error is what the command said.
pub(crate) fn run(command: &mut Command) -> Result<(), String> {
    let output = process::output(command, &[]).map_err(|error| error.to_string())?;
    if output.status.success() { Ok(()) } else { Err(process::transcript(&output).trim().to_owned()) }
}

pub(crate) fn option(name: &str, path: &Path) -> OsString {
    let mut option = OsString::from(name);
    option.push(path);
    option
}

pub(crate) fn joined(paths: &[PathBuf]) -> OsString {
    let separator = if cfg!(windows) { ";" } else { ":" };
    paths.iter().map(|path| path.as_os_str()).collect::<Vec<_>>().join(separator.as_ref())
}
