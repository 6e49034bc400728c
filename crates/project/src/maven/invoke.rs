//! Runs Maven and tells its failures apart.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::refusal::Refusal;
use crate::{Error, Toolchain, files, process, wrapper};

/// Runs Maven on the POM in `folder`. The outer error means that Maven itself does not work.
pub fn invoke(toolchain: &Toolchain, folder: &Path, arguments: &[&str]) -> Result<Result<(), Refusal>, Error> {
    let program = program_for(folder)?;
    let mut command = Command::new(&program);
    command.current_dir(folder).args(["--batch-mode", "--quiet", "-Dstyle.color=never"]);
    command.args(toolchain.offline.then_some("--offline")).args(toolchain.tuning.for_maven());
    command.args(arguments).env("JAVA_HOME", &toolchain.jdk.home);
    // These runs are short, and the optimising compiler would double their CPU time.
    command.env("MAVEN_OPTS", format!("-XX:TieredStopAtLevel=1 {}", env::var("MAVEN_OPTS").unwrap_or_default()));
    // Before 3.9, two Mavens that download the same file corrupt the local repository.
    let _lock = toolchain.cache.lock("maven", "local repository")?;
    let output = process::output(&mut command, b"").map_err(Error::cannot("run", &program))?;
    if output.status.success() {
        return Ok(Ok(()));
    }
    let log = process::transcript(&output);
    let reason = first_errors(&log).replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "");
    if reason.is_empty() || output.status.code().is_none() {
        let problem = format!("Maven stopped ({}): {}", output.status, log.trim());
        return Err(Error::failure(format!("{problem}\nCheck that `mvn --version` works.")));
    }
    let unreachable = ["Could not transfer", "failed to transfer", "Failure to transfer", "offline mode"];
    Ok(Err(Refusal { unreachable: unreachable.iter().any(|sign| log.contains(sign)), ..Refusal::because(reason) }))
}

/// As [`invoke`], on a copy of the user's own project, whose profiles can be chosen.
pub fn invoke_project(toolchain: &Toolchain, folder: &Path, arguments: &[&str]) -> Result<Result<(), Refusal>, Error> {
    let profiles = toolchain.tuning.profiles_for_maven();
    invoke(toolchain, folder, &[arguments, profiles.as_deref().as_slice()].concat())
}

/// The one that would run for a project in the current folder.
pub fn program() -> Option<PathBuf> {
    installed().or_else(|| wrapper::MAVEN.find())
}

fn installed() -> Option<PathBuf> {
    files::program(if cfg!(windows) { "mvn.cmd" } else { "mvn" }, "MAVEN_HOME")
}

fn program_for(folder: &Path) -> Result<PathBuf, Error> {
    if let Some(program) = installed() {
        return Ok(program);
    }
    wrapper::MAVEN.copy(folder)?;
    let remedy = "Put mvn on PATH, set MAVEN_HOME, or run mantic in a project that has mvnw.";
    wrapper::MAVEN.runnable_in(folder).ok_or_else(|| Error::failure(format!("Maven was not found\n{remedy}")))
}

fn first_errors(log: &str) -> String {
    const MOST_LINES: usize = 4;
    let errors = log.lines().filter_map(|line| Some(line.rsplit_once("[ERROR]").or(line.split_once("[FATAL]"))?.1));
    let lines = errors
        .take_while(|line| !line.contains("To see the full stack trace") && !line.contains("The build could not read"))
        .map(|line| line.split("-> [Help").next().unwrap_or(line).trim())
        // The project that Maven names there is mantic's own question, which the user has never seen.
        .map(|line| line.split_once("mantic:question:pom:0: ").map_or(line, |(_, cause)| cause))
        .filter(|line| !line.is_empty() && !line.starts_with("Some problems were encountered"));
    lines.take(MOST_LINES).collect::<Vec<_>>().join("\n")
}
