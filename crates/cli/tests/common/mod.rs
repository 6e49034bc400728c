//! Runs the real binary on projects that a test writes.

// Each test file uses a part of this.
#![allow(dead_code)]

use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;
use walkdir::WalkDir;

pub struct Workspace(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace(tempfile::Builder::new().prefix("mantic test ").tempdir().unwrap())
    }

    /// With the folders `old` and `new` made from one source: see [`Self::write_pair`].
    pub fn with_pair(name: &str, source: &str) -> Workspace {
        let workspace = Workspace::new();
        workspace.write_pair(name, source);
        workspace
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A line that starts with `-` is in the old version only, and one with `+` in the new.
    pub fn write_pair(&self, name: &str, source: &str) {
        for (folder, own, other) in [("old", '-', '+'), ("new", '+', '-')] {
            let lines =
                source.lines().map(|line| if line.starts_with(other) { "" } else { line.trim_start_matches(own) });
            self.write(&format!("{folder}/{name}"), lines.collect::<Vec<_>>().join("\n"));
        }
    }

    /// Makes `old` and `new` Maven projects that depend on those releases.
    pub fn write_poms(&self, dependencies: &[&str]) {
        let dependency = |release: &&str| {
            let [group, artifact, version] = Vec::from_iter(release.split(':'))[..] else { panic!("{release}") };
            format!(
                "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>"
            )
        };
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId><version>1</version>
            <properties><maven.compiler.release>17</maven.compiler.release></properties>
            <dependencies>{}</dependencies></project>",
            String::from_iter(dependencies.iter().map(dependency))
        );
        self.write_pair("pom.xml", &pom);
    }

    /// `mantic diff`, without the results of other tests.
    pub fn command(&self, args: &[&str]) -> Command {
        self.mantic(&[&["diff", "--fresh"], args].concat())
    }

    /// `args` starts with the command.
    pub fn run(&self, args: &[&str]) -> Ran {
        self.mantic(args).output().unwrap().into()
    }

    pub fn mantic(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mantic"));
        command.args(args).current_dir(self.path()).env("MANTIC_CACHE", cache());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn diff(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    pub fn json(&self, args: &[&str]) -> Value {
        let ran = self.diff(&[args, &["--format", "json"]].concat());
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }

    /// On the sources in `old` and `new`, with plain javac and java, so that nothing of mantic's vouches for itself.
    pub fn assert_replay(&self, all: &[&Value]) {
        self.assert_replay_with(all, &[]);
    }

    /// For sources that need those releases.
    pub fn assert_replay_with(&self, all: &[&Value], dependencies: &[&str]) {
        let replayer = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benchmarks/changes/Replay.java");
        let needs = all.iter().flat_map(|witness| witness["needs"].as_array()).flatten();
        let needs = BTreeSet::from_iter(needs.map(|it| it.as_str().unwrap()));
        let libraries =
            Vec::from_iter(dependencies.iter().chain(&needs).flat_map(|it| toolchain().library(it).unwrap()));
        let folders = Vec::from_iter((0..all.len()).map(|at| format!("witnesses/{at}")));
        for (folder, witness) in folders.iter().zip(all) {
            let (java, package) = (witness["java"].as_str().unwrap(), witness["package"].as_str());
            let body = if java.ends_with(';') { java.into() } else { format!("return {java};") };
            let class = format!("public class Witness {{ public static Object run() throws Throwable {{ {body} }} }}");
            let head = package.map(|it| format!("package {it}; ")).unwrap_or_default();
            self.write(&format!("{folder}/Witness.java"), head + &class);
            self.write(&format!("{folder}/name"), package.map_or("Witness".into(), |it| format!("{it}.Witness")));
        }
        for version in ["old", "new"] {
            let (classes, files) = (format!("{version}-classes"), WalkDir::new(self.path().join(version)));
            let files = files.into_iter().map(|file| file.unwrap().path().to_str().unwrap().to_owned());
            let sources = Vec::from_iter(files.filter(|it| it.ends_with(".java") && !it.ends_with("Test.java")));
            let path = std::env::join_paths([&[classes.clone().into()], &libraries[..]].concat()).unwrap();
            let options = ["-nowarn", "-encoding", "UTF-8", "-d", &classes, "-cp", path.to_str().unwrap()];
            self.tool("javac", &Vec::from_iter(options.into_iter().chain(sources.iter().map(|it| &**it))));
            let options =
                ["-Duser.language=en", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-Djava.io.tmpdir=witnesses"];
            let arguments =
                [replayer.to_str().unwrap(), path.to_str().unwrap()].into_iter().chain(folders.iter().map(|it| &**it));
            self.tool("java", &Vec::from_iter(options.into_iter().chain(arguments)));
            for (folder, witness) in folders.iter().zip(all) {
                let units: Vec<u16> =
                    serde_json::from_slice(&fs::read(self.path().join(folder).join("gave")).unwrap()).unwrap();
                assert_eq!(String::from_utf16_lossy(&units), witness[version], "{witness:#}");
            }
        }
    }

    pub fn commit(&self) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false"];
        for command in [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--message=change"]] {
            self.tool("git", &[&identity, command].concat());
        }
    }

    /// Runs a tool that must succeed, and gives what it printed.
    pub fn tool(&self, program: &str, args: &[&str]) -> String {
        let ran = Ran::from(Command::new(program).args(args).current_dir(self.path()).output().unwrap());
        assert_eq!(ran.status, 0, "{program} {args:?}: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }
}

/// Kept between runs of the tests, as a user's is.
pub fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

pub fn toolchain() -> project::Toolchain {
    project::Toolchain::new(project::Jdk::find(None).unwrap(), project::Cache::at(&cache()).unwrap())
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn assert_refused(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no `{word}` in: {}", self.stderr);
        }
    }
}

pub fn members(report: &Value) -> &[Value] {
    report["members"].as_array().unwrap()
}

/// Each member as `name verdict`.
pub fn verdicts(report: &Value) -> Vec<String> {
    members(report)
        .iter()
        .map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["verdict"].as_str().unwrap()))
        .collect()
}
