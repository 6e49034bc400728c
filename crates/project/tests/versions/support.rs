//! A project in a temporary folder, with a cache of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use mantic_project::{Build, Cache, Error, Jdk, Toolchain, Version};
use tempfile::TempDir;

pub struct Fixture {
    pub root: PathBuf,
    pub toolchain: Toolchain,
    steps: Arc<Mutex<Vec<String>>>,
    _folder: TempDir,
}

impl Fixture {
    pub fn new() -> Fixture {
        let folder = tempfile::Builder::new().prefix("with space ").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        let steps = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&steps);
        let toolchain = Toolchain {
            progress: Box::new(move |step| log.lock().unwrap().push(step.to_owned())),
            ..Toolchain::new(Jdk::find(None).unwrap(), Cache::at(&folder.path().join("cache")).unwrap())
        };
        Fixture { root, toolchain, steps, _folder: folder }
    }

    pub fn repository() -> Fixture {
        let fixture = Fixture::new();
        fixture.git(&["init", "--initial-branch=main"]);
        fixture
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Fixture {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(&self.root).args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        succeed(git.args(arguments))
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message=change"]);
    }

    pub fn build(&self, name: &str) -> Result<Build, Error> {
        self.build_in("", name)
    }

    pub fn build_in(&self, dir: &str, name: &str) -> Result<Build, Error> {
        self.toolchain.build(&Version::pair(&self.root.join(dir), Some(name), Some(name))?.0, &[])
    }

    pub fn build_work_tree(&self) -> Result<Build, Error> {
        self.toolchain.build(&Version::pair(&self.root, None, None)?.1, &[])
    }

    /// Packs a build's classes.
    pub fn jar(&self, build: &Build, jar: &Path) {
        fs::create_dir_all(jar.parent().unwrap()).unwrap();
        succeed(
            Command::new(self.toolchain.jdk.tool("jar")).arg("cf").arg(jar).arg("-C").arg(&build.classes[0]).arg("."),
        );
    }

    /// Puts `example.fixture:artifact:version` in the Maven repository in `folder`. Its `q.Library.name()` gives `name`,
    /// and so does the constant `q.Library.NAME`.
    pub fn publish(&self, folder: &str, (artifact, version): (&str, &str), name: &str) {
        let library = Fixture::new();
        let members =
            format!("public static final String NAME = \"{name}\"; public static String name() {{ return NAME; }}");
        library.write("Library.java", format!("package q; public class Library {{ {members} }}"));
        let release = format!("{folder}/example/fixture/{artifact}/{version}/{artifact}-{version}");
        library.jar(&library.build(".").unwrap(), &self.root.join(format!("{release}.jar")));
        self.write(&format!("{release}.pom"), pom(artifact, "").replace("1-SNAPSHOT", version));
    }

    /// What `p.Main` prints.
    pub fn run(&self, build: &Build) -> String {
        let class_path = std::env::join_paths(build.classes.iter().chain(&build.dependencies)).unwrap();
        succeed(Command::new(self.toolchain.jdk.tool("java")).arg("-cp").arg(class_path).arg("p.Main"))
    }

    /// The slow steps since the last call.
    pub fn steps(&self) -> Vec<String> {
        std::mem::take(&mut self.steps.lock().unwrap())
    }

    /// Every file and folder of the project, `.git` included.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.root.clone()]);
        while let Some(path) = pending.pop() {
            pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
            files.insert(path.clone(), fs::read(path).unwrap_or_default());
        }
        files
    }
}

/// The source of a `p.Main` that prints `expression`.
pub fn main_printing(expression: &str) -> String {
    format!(
        "package p;\npublic class Main {{ public static void main(String[] arguments) throws Exception {{\n\
         System.out.print({expression}); }} }}"
    )
}

pub fn pom(artifact: &str, rest: &str) -> String {
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>example.fixture</groupId>\
         <artifactId>{artifact}</artifactId><version>1-SNAPSHOT</version>{rest}</project>"
    )
}

pub fn level(level: &str) -> String {
    format!(
        "<properties><maven.compiler.source>{level}</maven.compiler.source>\
         <maven.compiler.target>{level}</maven.compiler.target></properties>"
    )
}

pub fn dependency(coordinates: &str, rest: &str) -> String {
    let parts: Vec<&str> = coordinates.split(':').collect();
    let [group, artifact, version] = parts[..] else { panic!("{coordinates} has three parts") };
    format!(
        "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>\
         <version>{version}</version>{rest}</dependency>"
    )
}

pub fn unbuilt(build: &Build) -> Vec<&str> {
    build.unbuilt.iter().flatten().map(|(path, _)| path.as_str()).collect()
}

pub fn file_names(paths: &[PathBuf]) -> Vec<&str> {
    paths.iter().map(|path| path.file_name().unwrap().to_str().unwrap()).collect()
}

#[track_caller]
pub fn assert_says(text: &impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
