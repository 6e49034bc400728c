//! A fault of the machine is named as what it is, and costs nothing that was stored.

use crate::common::{Ran, Workspace, cache};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const SOURCE: &str = "public class A { public int f(int x) {\n-return x;\n+return x + 1;\n} }";

/// No file may grow beyond 1 KB, which a process meets as it would a full disk.
fn with_little_room(workspace: &Workspace, args: &[&str]) -> Ran {
    let mut shell = Command::new("bash");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 1; exec "$@""#, "bash", env!("CARGO_BIN_EXE_mantic")]).args(args);
    shell.current_dir(workspace.path()).env("MANTIC_CACHE", cache()).output().unwrap().into()
}

#[test]
fn a_report_that_cannot_be_written_leaves_the_last_one() {
    let workspace = Workspace::new();
    let report = r#"{"format": 1, "command": "diff", "old": "a", "new": "b", "seed": 1,
        "members": [], "classes": [], "warnings": []}"#;
    workspace.write("saved.json", report);
    let last = workspace.write("report.html", "the last report");
    let ran = with_little_room(&workspace, &["merge", "saved.json", "--format", "html", "--output", "report.html"]);
    ran.assert_refused(3, &["cannot write", "went to standard output"]);
    assert_eq!(fs::read_to_string(last).unwrap(), "the last report");
    assert_eq!(fs::read_dir(workspace.path()).unwrap().count(), 2);
    assert!(workspace.run(&["merge", "saved.json", "--output", "/dev/stdout"]).stdout.contains("0 changed"));
}

#[test]
fn a_full_disk_is_not_blamed_on_the_jdk_or_the_sources() {
    let workspace = Workspace::with_pair("A.java", SOURCE);
    workspace.write("jdk/release", "JAVA_VERSION=\"17\"");
    workspace.tool("javac", &["-d", "classes", "old/A.java"]);
    for tool in ["java", "javac"] {
        let said = "./A.java:1: error: error while writing A: No space left on device";
        let file = workspace.write(&format!("jdk/bin/{tool}"), format!("#!/bin/sh\necho '{said}' >&2; exit 1"));
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    // It meets the one as it compiles the project, and the other as it compiles the worker.
    for version in ["old", "classes"] {
        let ran = workspace.run(&["infer", version, "--jdk", "jdk"]);
        ran.assert_refused(3, &["No space left on device", "A disk is full"]);
        assert!(!ran.stderr.contains("JDK,"), "{}", ran.stderr);
    }
}

#[test]
fn a_class_file_that_is_too_new_asks_for_a_jdk_and_no_factory() {
    let workspace = Workspace::with_pair("A.java", SOURCE);
    for version in ["old", "new"] {
        workspace.tool("javac", &["-d", &format!("{version}-classes"), &format!("{version}/A.java")]);
        let file = workspace.path().join(format!("{version}-classes/A.class"));
        let mut bytes = fs::read(&file).unwrap();
        bytes[7] = 44 + 99;
        fs::write(file, bytes).unwrap();
    }
    let ran = workspace.diff(&["old-classes", "new-classes"]);
    assert!(ran.stdout.contains("compiled for Java 99: name such a JDK with --jdk"), "{}", ran.stdout);
    assert!(ran.status == 3 && !ran.stdout.contains("factory"), "{}", ran.stdout);

    workspace.write("oracles/A.oracles", "mantic oracles 1\nclass A\nf(int x)\n  ensures result != x");
    let ran = workspace.run(&["check", "new-classes"]);
    assert!(ran.status != 0 && (ran.stdout + &ran.stderr).contains("with --jdk"));
}
