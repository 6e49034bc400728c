//! Compiles the Java of the tests, and stands in for the JDK's API.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use mantic_java::ClassPath;

/// Writes each `//- path` section of the text to that file under `root`, and returns the Java files.
/// A Java file's folder gives it its package, and it imports what most tests need.
pub fn write_files(root: &Path, text: &str) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for section in text.split("//- ").skip(1) {
        let (name, content) = section.split_once('\n').unwrap();
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match name.strip_suffix(".java").and_then(|name| name.rsplit_once('/')) {
            Some((folder, _)) => {
                let header =
                    format!("package {}; import java.util.*; import java.util.function.*;", folder.replace('/', "."));
                fs::write(&path, format!("{header} {content}")).unwrap();
                sources.push(path);
            }
            None => fs::write(&path, content).unwrap(),
        }
    }
    sources
}

pub fn javac(sources: &[PathBuf], classes: &Path, options: &[&str]) {
    let mut javac = Command::new("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-nowarn", "-encoding", "UTF-8", "-d"]).arg(classes);
    run(javac.args(options).args(sources));
}

pub fn open(classes: &Path, dependencies: &[PathBuf]) -> ClassPath {
    ClassPath::open(&[classes.to_owned()], dependencies, jdk_api()).unwrap()
}

/// The core packages of the JDK on the `PATH`, extracted once and kept with the build.
pub fn jdk_api() -> &'static Path {
    static API: OnceLock<PathBuf> = OnceLock::new();
    API.get_or_init(|| {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jdk-core");
        if !kept.exists() {
            let fresh = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java/support/ExtractJdk.java");
            run(Command::new("java").arg(script).arg(fresh.path().join("api")));
            // Another test binary may have got there first, with the same content.
            let renamed = fs::rename(fresh.path().join("api"), &kept);
            assert!(kept.exists(), "{renamed:?}");
        }
        kept
    })
}

fn run(command: &mut Command) {
    let output = command.output().expect("these tests need a JDK on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
