//! Runs Maven and tells its failures apart.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::refusal::Refusal;
use crate::{Error, Toolchain, files, process, wrapper};

/// Runs Maven on the POM in `folder`. The outer error means that Maven itself does not work.
pub fn invoke(toolchain: &Toolchain, folder: &Path, arguments: &[&str]) -> Result<Result<(), Refusal>, Error> {
    Ok(run(toolchain, folder, arguments)?.1)
}

/// With all that it said.
fn run(toolchain: &Toolchain, folder: &Path, arguments: &[&str]) -> Result<(String, Result<(), Refusal>), Error> {
    let program = program_for(folder)?;
    let mut command = Command::new(&program);
    command.current_dir(folder).args(["--batch-mode", "--no-transfer-progress", "-Dstyle.color=never"]);
    command.args(toolchain.offline.then_some("--offline")).args(toolchain.tuning.for_maven());
    command.args(arguments).env("JAVA_HOME", &toolchain.jdk.home);
    // These runs are short, and the optimising compiler would double their CPU time.
    command.env("MAVEN_OPTS", format!("-XX:TieredStopAtLevel=1 {}", env::var("MAVEN_OPTS").unwrap_or_default()));
    // Before 3.9, two Mavens that download the same file corrupt the local repository.
    let _lock = toolchain.cache.lock("maven", "local repository")?;
    let output = process::output(&mut command, b"").map_err(Error::cannot("run", &program))?;
    let log = process::transcript(&output);
    if output.status.success() {
        return Ok((log, Ok(())));
    }
    let reason = first_errors(&log).replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "");
    if reason.is_empty() || output.status.code().is_none() {
        let problem = format!("Maven stopped ({}): {}", output.status, log.trim());
        return Err(Error::failure(format!("{problem}\nCheck that `mvn --version` works.")));
    }
    let unreachable = ["Could not transfer", "failed to transfer", "Failure to transfer", "offline mode"];
    let unreachable =
        log.lines().any(|line| !line.starts_with("[INFO]") && unreachable.iter().any(|sign| line.contains(sign)));
    // Maven asks no repository by plain HTTP, or by a scheme that needs an extension.
    let is_never_asked = ["Blocked mirror", "connector factories"].iter().any(|sign| reason.contains(sign));
    Ok((log, Err(Refusal { unreachable, is_outage: unreachable && !is_never_asked, ..Refusal::because(reason) })))
}

/// As [`invoke`], on a copy of the user's own project, whose profiles can be chosen. Gives those that it does not have.
pub fn invoke_project(
    toolchain: &Toolchain,
    folder: &Path,
    arguments: &[&str],
) -> Result<Result<Vec<String>, Refusal>, Error> {
    let with = |profiles: &[String]| {
        let option = (!profiles.is_empty()).then(|| format!("-P{}", profiles.join(",")));
        run(toolchain, folder, &[arguments, option.as_deref().as_slice()].concat())
    };
    let profiles = &toolchain.tuning.maven_profiles;
    let (log, mut outcome) = with(profiles)?;
    let complaints = log.lines().filter(|line| line.contains("not be activated") && line.contains("not exist"));
    let names = Vec::from_iter(complaints.flat_map(|line| line.split(['"', '[', ']', ',']).skip(2)).map(str::trim));
    let (unknown, known): (Vec<_>, Vec<_>) = profiles.iter().cloned().partition(|it| names.contains(&it.as_str()));
    // Maven 4 refuses to go on, though the other version may have the profile.
    if outcome.is_err() && !unknown.is_empty() {
        outcome = with(&known)?.1;
    }
    Ok(outcome.map(|()| unknown))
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
    // Maven 3 tells a POM's problems before this line and again after it, and Maven 4 only after it.
    let mut parts = log.split("The build could not read").map(errors_in);
    parts.find(|errors| !errors.is_empty()).unwrap_or_default()
}

fn errors_in(log: &str) -> String {
    const MOST_LINES: usize = 4;
    let errors = log.lines().filter_map(|line| Some(line.rsplit_once("[ERROR]").or(line.split_once("[FATAL]"))?.1));
    let lines = errors
        .take_while(|line| !line.contains("To see the full stack trace"))
        .map(|line| line.split("-> [Help").next().unwrap_or(line).trim())
        // The project that Maven names there is mantic's own question, which the user has never seen.
        .map(|line| line.split_once("mantic:question:pom:0: ").map_or(line, |(_, cause)| cause))
        .filter(|line| !line.is_empty() && !line.starts_with("Some problems were encountered"));
    lines.take(MOST_LINES).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_poms_problem_is_told_once_by_either_maven() {
        let (start, problem) = ("[ERROR] Some problems were encountered\n", "[ERROR] No parent\n");
        let end = format!("[ERROR] The build could not read 1 project\n{problem}[ERROR] To see the full stack trace\n");
        for log in [format!("{start}{problem}{end}"), format!("{start}{end}")] {
            assert_eq!(super::first_errors(&log), "No parent");
        }
    }
}
