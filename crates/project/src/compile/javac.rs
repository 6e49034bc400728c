//! One run of javac, and its errors.

use std::env;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::{Error, Jdk, files, process};

/// The parts of javac that processors from before Java 16, such as an older Lombok, reach into.
const INTERNALS: [&str; 10] = ["code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util"];

/// The language level, and the class library to compile against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// The public library of that same Java.
    Release(u32),
    /// The library of the JDK at hand, with its internal classes.
    Source(u32),
}

pub struct Javac<'a> {
    pub jdk: &'a Jdk,
    /// Holds the sources, at their paths in the tree, so that errors name them as the user does.
    pub folder: &'a Path,
    pub output: &'a Path,
    pub class_path: &'a [PathBuf],
    pub processor_path: &'a [PathBuf],
    pub options: &'a [String],
    pub encoding: &'a str,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Empty for an error that is in no file.
    pub path: String,
    pub line: Option<usize>,
    /// The first line, after `error:`.
    pub message: String,
    /// All that javac said about it.
    pub text: String,
}

impl Javac<'_> {
    /// Compiles into an emptied `output`. No errors means success.
    pub fn run(&self, dialect: Dialect, sources: &[&str]) -> Result<Vec<Diagnostic>, Error> {
        let _ = fs::remove_dir_all(self.output);
        files::create_folder(self.output)?;
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let quote = |argument: &String| format!("\"{}\"\n", argument.replace('\\', "\\\\").replace('"', "\\\""));
        let arguments: String = self.arguments(dialect, sources)?.iter().map(quote).collect();
        files::write(&self.folder.join(".javac"), arguments)?;

        let program = self.jdk.tool("javac");
        let mut command = Command::new(&program);
        // A compilation is over before the optimising JIT pays off. Long chains of `+` need the deep stack.
        command.args(["-J-XX:TieredStopAtLevel=1", "-J-Xss16m", "-J-Duser.language=en", "-J-Dfile.encoding=UTF-8"]);
        command
            .args(INTERNALS.map(|name| format!("-J--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED")));
        command.args(["-J-Dstderr.encoding=UTF-8", "@.javac"]).current_dir(self.folder);
        let output = process::output(&mut command, b"").map_err(Error::cannot("run", &program))?;
        let log = process::transcript(&output);
        let errors = parse(&log);
        match output.status.code() {
            Some(0) => Ok(Vec::new()),
            // A full disk is no fault of the sources, and must not be remembered as one.
            Some(1) if !errors.is_empty() && !errors.iter().any(|it| it.message.starts_with("error while writing")) => {
                Ok(errors)
            }
            _ => {
                let start: Vec<&str> = log.lines().take(10).collect();
                let remedy =
                    "If an annotation processor is older than the JDK, try JDK 17 with --jdk, or compare the jars.";
                Err(Error::failure(format!("javac stopped ({}): {}\n{remedy}", output.status, start.join("\n"))))
            }
        }
    }

    fn arguments(&self, dialect: Dialect, sources: &[&str]) -> Result<Vec<String>, Error> {
        // An empty class path would stand for the working directory.
        let class_path = joined(self.class_path.iter().map(PathBuf::as_path).chain([self.output]))?;
        let level = match dialect {
            Dialect::Release(level) => format!("--release {level}"),
            Dialect::Source(level) => format!("-source {level} -target {level} -XDignore.symbol.file"),
        };
        // Qualified names in messages tell a clash with the JDK from a mistake.
        let fixed = "-g -nowarn -Xlint:none -Xmaxerrs 10000 -XDdiags.formatterOptions=-simpleNames -encoding";
        let mut arguments: Vec<String> = level.split(' ').chain(fixed.split(' ')).map(str::to_owned).collect();
        arguments.extend([self.encoding.to_owned(), "-d".to_owned(), self.output.display().to_string()]);
        arguments.extend(["-cp".to_owned(), class_path, "-sourcepath".to_owned(), String::new()]);
        // From 23 on, processors on the class path, such as Lombok, run only when asked for.
        arguments.extend((self.jdk.feature >= 23).then(|| "-proc:full".to_owned()));
        if !self.processor_path.is_empty() {
            arguments.extend(["-processorpath".to_owned(), joined(self.processor_path.iter().map(PathBuf::as_path))?]);
        }
        arguments.extend_from_slice(self.options);
        arguments.extend(sources.iter().map(|path| format!("./{path}")));
        Ok(arguments)
    }
}

fn joined<'p>(paths: impl Iterator<Item = &'p Path>) -> Result<String, Error> {
    let joined =
        env::join_paths(paths).map_err(|cause| Error::failure(format!("cannot form a class path: {cause}")))?;
    Ok(joined.display().to_string())
}

impl Diagnostic {
    /// Whether more code or other options, such as a build plugin supplies, could cure it.
    pub fn lacks_something(&self) -> bool {
        let signs = ["cannot find symbol", "cannot access", "is not visible", "preview feature"];
        self.lacks_package() || signs.iter().any(|sign| self.message.contains(sign))
    }

    pub fn lacks_package(&self) -> bool {
        self.missing_package().is_some()
    }

    pub fn missing_package(&self) -> Option<&str> {
        self.message.strip_prefix("package ")?.strip_suffix(" does not exist")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn parse(log: &str) -> Vec<Diagnostic> {
    let mut errors: Vec<Diagnostic> = Vec::new();
    let mut continues = false;
    for line in log.lines() {
        let located = line.strip_prefix("./").or(line.strip_prefix(".\\"));
        if let Some((place, message)) = located.and_then(|line| line.split_once(": error: ")) {
            let (path, line) = place.rsplit_once(':').unwrap_or((place, ""));
            let (path, line) = (path.replace('\\', "/"), line.parse().ok());
            errors.push(Diagnostic { path, line, message: message.to_owned(), text: format!("{place}: {message}") });
            continues = true;
        } else if let Some(message) = line.strip_prefix("error: ") {
            errors.push(Diagnostic {
                path: String::new(),
                line: None,
                message: message.to_owned(),
                text: message.to_owned(),
            });
            continues = true;
        } else if located.is_some() || is_summary(line) {
            continues = false;
        } else if let Some(error) = errors.last_mut().filter(|_| continues) {
            error.text.extend(["\n", line]);
        }
    }
    errors
}

fn is_summary(line: &str) -> bool {
    let is_count = line.split_once(' ').is_some_and(|(count, _)| count.parse::<u32>().is_ok());
    is_count || line.starts_with("Note: ") || line.starts_with("warning: ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_damaged_log_gives_no_more_errors_than_it_names() {
        let log = "./p/A.java:3: error: cannot find symbol\n  B b;\n  ^\nerror: bad option\nNote: x\n2 errors\n";
        assert_eq!(super::parse(log).iter().map(|it| it.line).collect::<Vec<_>>(), [Some(3), None]);
        fuzz::each_variation(&[log], |log| assert!(super::parse(log).len() <= log.matches("error: ").count()));
    }
}
