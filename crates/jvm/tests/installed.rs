//! What an installation gives: the JDK's API, and workers.

use java::ClassPath;
use mantic_jvm::{Cases, Installation, Launcher, Role, Symbol, SymbolId, Versions, Worker};
use project::{Cache, Jdk, Toolchain};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

fn toolchain() -> Toolchain {
    let cache = Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
    Toolchain::new(Jdk::find(None).unwrap(), cache)
}

/// The class path of a `Die` whose `roll` gives that value.
fn die(toolchain: &Toolchain, folder: PathBuf, value: &str) -> Vec<PathBuf> {
    let file = folder.join("Die.java");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(&file, format!("public class Die {{ public static double roll() {{ return {value}; }} }}")).unwrap();
    assert!(Command::new(toolchain.jdk.tool("javac")).arg(&file).status().unwrap().success());
    vec![folder]
}

#[test]
fn the_units_of_the_worker_pass() {
    let (toolchain, classes) = (toolchain(), tempfile::tempdir().unwrap());
    let jars = ["worker.jar", "runtime.jar"];
    let jdk_api = Installation::prepare(&toolchain).unwrap().jdk_api();
    let path =
        std::env::join_paths(jars.map(|jar| jdk_api.with_file_name(jar)).into_iter().chain([classes.path().into()]));
    let (path, source) = (path.unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/Units.java"));
    let mut javac = Command::new(toolchain.jdk.tool("javac"));
    javac.args(["-Xlint", "-Werror", "-cp"]).arg(&path).arg("-d").arg(classes.path()).arg(source);
    assert!(javac.status().unwrap().success());
    let ran =
        Command::new(toolchain.jdk.tool("java")).arg("-cp").arg(path).arg("mantic.worker.Units").output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    assert_eq!(String::from_utf8_lossy(&ran.stdout).lines().count(), 6);
}

#[test]
fn every_package_of_the_api_counts_as_the_jdks() {
    let (toolchain, root) = (toolchain(), tempfile::tempdir().unwrap());
    let classes = die(&toolchain, root.path().into(), "1");
    let path = ClassPath::open(&classes, &[], &Installation::prepare(&toolchain).unwrap().jdk_api()).unwrap();
    for class in ["java.util.List", "javax.xml.namespace.QName", "org.w3c.dom.Node", "org.xml.sax.InputSource"] {
        assert!(path.is_jdk(class), "{class}");
    }
    assert!(!path.is_jdk("org.w3c.css.sac.Parser"));
}

#[test]
fn the_steadiness_of_a_single_version_is_that_of_the_new_side() {
    let (toolchain, root) = (toolchain(), tempfile::tempdir().unwrap());
    let [old, new] = [("old", "System.identityHashCode(new Object())"), ("new", "1")]
        .map(|(side, value)| die(&toolchain, root.path().join(side), value));
    let launcher = Arc::new(Launcher::new(Installation::prepare(&toolchain).unwrap(), toolchain.cache, Vec::new()));
    let symbols = [Symbol::Method { owner: "Die".into(), name: "roll".into(), params: Vec::new() }];
    let mut cases = Cases::default();
    let code = cases.push();
    code.case(Some(SymbolId(0)), 0);
    code.follow_ups(0);
    for (old, is_unsteady) in [(Some(old), true), (None, false)] {
        let mut worker = Worker::start(&launcher, Role::Judge).unwrap();
        worker.open(&Arc::new(Versions { old, ..Versions::of_one(new.clone()) }));
        assert_eq!(worker.find_unsteady(&symbols, &cases, 100_000).unwrap(), [is_unsteady]);
    }
}

/// No such JDK need be at hand: widening has the worker's library read a class, and loads none.
#[test]
fn the_class_files_of_java_28_are_read() {
    let (toolchain, root) = (toolchain(), tempfile::tempdir().unwrap());
    let classes = die(&toolchain, root.path().into(), "hidden(); } static double hidden() { return 1");
    let mut class = std::fs::read(classes[0].join("Die.class")).unwrap();
    class[7] = 44 + 28;
    std::fs::write(classes[0].join("Die.class"), class).unwrap();
    let installation = Installation::prepare(&toolchain).unwrap();
    let path = ClassPath::open(&classes, &[], &installation.jdk_api()).unwrap();
    let widened = Launcher::new(installation, toolchain.cache, Vec::new()).widen(&classes, &path, |_| true).unwrap();
    assert_eq!(std::fs::read(widened.join("Die.class")).unwrap()[7], 44 + 28);
}
