//! `--verify` and `--accept`, on a class with two comments that are wrong.

use crate::common::Workspace;
use std::fs;

fn gauge() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("app/Gauge.java", include_str!("Gauge.java"));
    workspace
}

#[test]
fn verify_shows_the_wrong_comments_and_no_others() {
    let ran = gauge().run(&["docs", "app", "--verify"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    let findings = ["Gauge.java:4 @return the label, never null", "Gauge.label(\"\")", "Gauge.resize(0)"];
    for words in findings.into_iter().chain(["4 held, 2 broken, 2 untested"]) {
        assert!(ran.stdout.contains(words), "no `{words}` in {}", ran.stdout);
    }
}

#[test]
fn accept_keeps_what_holds_for_check() {
    let workspace = gauge();
    let ran = workspace.run(&["docs", "app", "--method=dive", "--method=resize", "--accept"]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let file = fs::read_to_string(workspace.path().join("oracles/Gauge.oracles")).unwrap();
    assert!(
        file.contains("throws IllegalArgumentException if depth < 0  @javadoc") && !file.contains("width <"),
        "{file}"
    );
    assert_eq!(workspace.run(&["check", "app"]).status, 0);
}
