//! Finds the JDK that compiles and runs the code under test.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache::digest;
use crate::{Error, files, process};

const OLDEST_FEATURE: u32 = 17;
const REMEDY: &str = "Install a JDK 17 or later, or name one with --jdk or JAVA_HOME.";

#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    /// The major version, such as 17.
    pub feature: u32,
    /// Differs between installations and between updates of one, for cache keys.
    pub identity: String,
}

impl Jdk {
    /// The JDK at `explicit`, else at `JAVA_HOME`, else on `PATH`.
    pub fn find(explicit: Option<&Path>) -> Result<Jdk, Error> {
        if let Some(home) = explicit {
            return Jdk::at(home).map_err(|problem| Error::usage(format!("--jdk: {problem}\n{REMEDY}")));
        }
        let found = match files::from_environment("JAVA_HOME") {
            Some(home) => Jdk::at(&home).map_err(|problem| format!("JAVA_HOME: {problem}")),
            None => home_on_path().ok_or_else(|| "no JDK was found".to_owned()).and_then(|home| Jdk::at(&home)),
        };
        found.map_err(|problem| Error::failure(format!("{problem}\n{REMEDY}")))
    }

    /// The path of a program of this JDK, such as `javac`.
    pub fn tool(&self, name: &str) -> PathBuf {
        tool(&self.home, name)
    }

    fn at(home: &Path) -> Result<Jdk, String> {
        let shown = home.display();
        let bundled = home.join("Contents/Home");
        let home = files::resolve(if bundled.is_dir() { &bundled } else { home })
            .map_err(|_| format!("{shown} does not exist"))?;
        let java = tool(&home, "java");
        if !java.is_file() {
            return Err(format!("{shown} is not a JDK: it has no bin/java"));
        }
        let version = released_version(&home).or_else(|| ask_property(&java, "java.version")).unwrap_or_default();
        let feature = feature_of(&version).ok_or_else(|| format!("cannot tell which Java {shown} is"))?;
        if feature < OLDEST_FEATURE {
            return Err(format!("{shown} is Java {feature}, which is too old"));
        }
        if !tool(&home, "javac").is_file() {
            return Err(format!("{shown} is a Java runtime without a compiler, not a JDK"));
        }
        let installation = format!("{} {:?}", home.display(), files::stamp(&home.join("lib/modules")));
        Ok(Jdk { identity: format!("{version}-{}", &digest(installation.as_bytes())[..12]), home, feature })
    }
}

/// The major version in `1.8.0_392`, `17.0.2` or `26-ea`.
pub(crate) fn feature_of(version: &str) -> Option<u32> {
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn tool(home: &Path, name: &str) -> PathBuf {
    home.join("bin").join(format!("{name}{EXE_SUFFIX}"))
}

fn home_on_path() -> Option<PathBuf> {
    let on_path = |name| files::on_path(&format!("{name}{EXE_SUFFIX}"));
    let program = files::resolve(&on_path("javac").or_else(|| on_path("java"))?).ok()?;
    let home = program.parent()?.parent()?;
    if released_version(home).is_some() {
        return Some(home.to_owned());
    }
    // Version managers and macOS put a launcher on the path, and only the JVM behind it knows its home.
    ask_property(&on_path("java")?, "java.home").map(PathBuf::from)
}

fn released_version(home: &Path) -> Option<String> {
    let release = fs::read_to_string(home.join("release")).ok()?;
    Some(release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim().trim_matches('"').to_owned())
}

fn ask_property(java: &Path, name: &str) -> Option<String> {
    let output = process::output(Command::new(java).args(["-XshowSettings:properties", "-version"]), b"").ok()?;
    let settings = process::transcript(&output);
    settings.lines().find_map(|line| Some(line.trim().strip_prefix(name)?.strip_prefix(" = ")?.to_owned()))
}
