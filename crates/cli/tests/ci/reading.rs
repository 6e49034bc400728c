//! What the code under test may read, so that no file of the user's ends up in a report or a test.

use crate::common::{Workspace, members};
use serde_json::Value;

const PASSWORD: &str = "hunter2";
const QUICK: [&str; 6] = ["old", "new", "--formulas", "0", "--calls", "3"];

/// The workspace of `source`, and the folder outside it that has the password.
fn with_vault(name: &str, source: &str) -> (Workspace, Workspace) {
    let vault = Workspace::new();
    vault.write("password", PASSWORD);
    (Workspace::with_pair(name, &source.replace("@FOLDER@", vault.path().to_str().unwrap())), vault)
}

#[test]
fn a_read_outside_the_class_path_is_stopped_and_named_until_its_folder_is_opened() {
    let (workspace, vault) = with_vault("p/Vault.java", include_str!("reading/Vault.java"));
    let (ran, folder) = (workspace.diff(&[&QUICK[..], &["--format", "json"]].concat()), vault.path().to_str().unwrap());
    ran.assert_refused(3, &["not one call ran"]);
    let report = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(members(&report).len(), 12);
    for member in members(&report) {
        let reason = member["reason"].as_str().unwrap_or_default();
        assert!(member["verdict"] == "unexplored" && reason.contains(folder), "{member:#}");
        assert!(reason.contains("--allow-read"), "{reason}");
    }

    workspace.write("mantic.toml", format!("allow-read = '{folder}'"));
    let report = workspace.json(&QUICK);
    assert!(members(&report).iter().all(|member| member["verdict"] == "changed"), "{report:#}");
    assert!(report.to_string().contains(PASSWORD));
    workspace.diff(&["old", "new", "--allow-read", "nowhere"]).assert_refused(2, &["nowhere", "--allow-read"]);
}

#[test]
fn no_command_shows_what_such_a_file_holds() {
    let source = r#"package p; public class Login {
        /** @return never null */
        public static String token(boolean isSecret) throws java.io.IOException {
            return isSecret ? java.nio.file.Files.readString(java.nio.file.Path.of("@FOLDER@/password")) : "guest";
        } }"#;
    let (workspace, vault) = with_vault("p/Login.java", source);
    let oracles = "mantic oracles 1\nclass p.Login\ntoken(boolean isSecret)\n  ensures result.equals(\"guest\")";
    workspace.write("oracles/p.Login.oracles", oracles);
    for command in [&["infer"][..], &["check"], &["mutate"], &["docs", "--verify", "--model=built-in"]] {
        let ran = workspace.run(&[command, &["new", "--calls", "50", "--format", "json"]].concat());
        assert!(!ran.stdout.contains(PASSWORD), "{command:?}: {}", ran.stdout);
        assert!(ran.stdout.contains(vault.path().to_str().unwrap()), "{command:?}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn ordinary_code_gets_what_the_jdk_reads_for_it() {
    let report = Workspace::with_pair("p/Ordinary.java", include_str!("reading/Ordinary.java")).json(&QUICK);
    let failed = Vec::from_iter(members(&report).iter().filter(|member| member["witness"]["new"] != "true 2"));
    assert_eq!((members(&report).len(), failed), (12, Vec::<&Value>::new()));
}

#[test]
fn the_jars_that_a_manifest_names_are_part_of_the_class_path() {
    let source = "public class App { public static int size() {\n-return Part.size();\n+return Part.size() + 1;\n} }";
    let workspace = Workspace::with_pair("App.java", source);
    workspace.write("Part.java", "public class Part { public static int size() { return 4; } }");
    workspace.write("manifest", "Class-Path: the%20lib/part.jar missing.jar\n");
    for version in ["old", "new"] {
        workspace.tool("javac", &["-d", version, &format!("{version}/App.java"), "Part.java"]);
        workspace.tool("jar", &["cfm", &format!("{version}.jar"), "manifest", "-C", version, "App.class"]);
    }
    std::fs::create_dir(workspace.path().join("the lib")).unwrap();
    workspace.tool("jar", &["cf", "the lib/part.jar", "-C", "new", "Part.class"]);
    let report = workspace.json(&["old.jar", "new.jar", "--formulas", "0"]);
    assert_eq!(members(&report)[0]["witness"]["new"], "5", "{report:#}");
}
