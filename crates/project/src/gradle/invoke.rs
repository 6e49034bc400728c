//! Runs Gradle: the build's own wrapper, or else the one that is installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::refusal::Refusal;
use crate::{Error, Toolchain, files, process, wrapper};

/// What would keep the init script from seeing every project, or outlive the run.
const SWITCHED_OFF: [&str; 5] = [
    "org.gradle.configuration-cache",
    "org.gradle.configureondemand",
    "org.gradle.daemon",
    "org.gradle.unsafe.isolated-projects",
    "org.gradle.vfs.watch",
];

/// What a wrapper says when it cannot fetch its Gradle.
const DOWNLOAD_FAILURES: [&str; 4] = ["java.net.", "javax.net.", "HTTP response code", "Downloading from"];

/// Of a plugin, Gradle says only that it was not found, even where its repository is down.
pub fn tells_of_outage(log: &str) -> bool {
    let signs = ["Could not GET", "Could not HEAD", "offline mode", "could not resolve plugin artifact"];
    signs.iter().any(|sign| log.contains(sign))
}

/// The one that would run for a project in the current folder.
pub fn program() -> Option<PathBuf> {
    wrapper::GRADLE.find().or_else(installed)
}

fn installed() -> Option<PathBuf> {
    files::program(if cfg!(windows) { "gradle.bat" } else { "gradle" }, "GRADLE_HOME")
}

/// Runs the build in `root`, which lies in the copy of a tree at `tree`. The init script's tasks write to `out`.
pub fn invoke(
    toolchain: &Toolchain,
    (tree, root): (&Path, &str),
    out: &Path,
    arguments: &[&str],
) -> Result<Result<(), Refusal>, Error> {
    let (root, script) = (tree.join(root), tree.join(".mantic.gradle"));
    files::write(&script, include_str!("init.gradle"))?;
    let mut refusal = None;
    let own = wrapper::GRADLE.runnable_in(&root).filter(|_| !toolchain.offline || !must_download(&root));
    for program in own.into_iter().chain(installed()) {
        let mut command = Command::new(&program);
        command.current_dir(&root).env("JAVA_HOME", &toolchain.jdk.home).args(["--quiet", "--console=plain"]);
        command.args(SWITCHED_OFF.map(|name| format!("-D{name}=false"))).arg("--init-script").arg(&script);
        command.args([format!("-Dmantic.tree={}", tree.display()), format!("-Dmantic.out={}", out.display())]);
        // Kotlin's own daemon would outlive the run by hours.
        command.arg("-Pkotlin.compiler.execution.strategy=in-process");
        command.args(toolchain.offline.then_some("--offline")).args(toolchain.tuning.for_gradle()).args(arguments);
        let (has_passed, log) = match process::output(&mut command, b"") {
            Ok(output) => (output.status.success(), process::transcript(&output)),
            Err(cause) => (false, format!("cannot run {}: {cause}", program.display())),
        };
        if has_passed {
            return Ok(Ok(()));
        }
        let copy = format!("{}{}", tree.display(), std::path::MAIN_SEPARATOR);
        let log = log.replace(&format!("file://{copy}"), "").replace(&copy, "");
        let (reason, has_started) = first_errors(&log);
        let is_outage = tells_of_outage(&log) || !has_started && DOWNLOAD_FAILURES.iter().any(|it| log.contains(it));
        // The wrapper's own Gradle may well read what the installed one refuses, so the next run asks again.
        let unreachable = is_outage || !has_started || refusal.is_some();
        refusal = Some(Refusal { unreachable, is_outage, ..Refusal::because(reason) });
        // A wrapper that cannot fetch its Gradle says nothing of the build.
        if has_started {
            break;
        }
    }
    let missing = || Refusal {
        unreachable: true,
        ..Refusal::because("it has no gradlew that can start, and there is no gradle on PATH or in GRADLE_HOME".into())
    };
    Ok(Err(refusal.unwrap_or_else(missing)))
}

pub fn user_home() -> Option<PathBuf> {
    files::from_environment("GRADLE_USER_HOME").or_else(|| Some(std::env::home_dir()?.join(".gradle")))
}

/// Whether the wrapper would first fetch its Gradle, as it does even with `--offline`.
fn must_download(root: &Path) -> bool {
    let properties = files::read_text(&root.join("gradle/wrapper/gradle-wrapper.properties")).unwrap_or_default();
    let url = properties.lines().find(|line| line.trim_start().starts_with("distributionUrl"));
    url.and_then(|url| url.trim_end().strip_suffix(".zip")?.rsplit('/').next()).is_some_and(|name| {
        let is_unpacked = |folder: &Path| folder.ends_with(name.trim_end_matches("-bin").trim_end_matches("-all"));
        let fetched =
            user_home().and_then(|home| files::below(&home.join("wrapper/dists").join(name), &is_unpacked).ok());
        !fetched.unwrap_or_default().iter().any(|file| file.extension().is_some_and(|it| it == "ok"))
    })
}

/// With whether they are Gradle's own.
fn first_errors(log: &str) -> (String, bool) {
    const MOST_LINES: usize = 6;
    let (before, after) = log.split_once("* What went wrong:").unwrap_or((log, ""));
    // Kotlin starts each error with `e:`.
    let of_compiler = before.lines().filter(|it| after.is_empty() || it.contains(".java:") || it.starts_with("e: "));
    let lines = of_compiler.chain(after.lines().take_while(|line| !line.starts_with("* Try:"))).map(str::trim);
    (lines.filter(|line| !line.is_empty()).take(MOST_LINES).collect::<Vec<_>>().join("\n"), !after.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_errors_of_kotlin_come_before_gradles_own_words() {
        let log = "w: unused\ne: Bad.kt:1:18 Type mismatch\n* What went wrong:\nExecution failed.\n* Try:\n--scan";
        assert_eq!(super::first_errors(log), ("e: Bad.kt:1:18 Type mismatch\nExecution failed.".into(), true));
    }
}
