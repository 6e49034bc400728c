//! `--verify` and `--accept`, on a class with two comments that are wrong, and what `diff` says of comments.

use crate::assert_same_lines;
use crate::common::{Workspace, members};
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
    for words in findings.into_iter().chain(["4 held, 2 broken, 3 untested"]) {
        assert!(ran.stdout.contains(words), "no `{words}` in {}", ran.stdout);
    }
}

#[test]
fn verify_names_an_unsure_oracle_that_broke() {
    let workspace = Workspace::new();
    let source = "public class Bin {
        private int size = 2;
        public boolean isEmpty() { return size == 0; }
        /** Removes all elements from this bin. */
        public void clear() { size = 1; }
    }";
    workspace.write("app/Bin.java", source);
    let ran = workspace.run(&["docs", "app", "--verify", "--fail-on=broken"]);
    ran.assert_refused(0, &["calls broke 1 more translation", "Bin.java:4"]);
}

#[test]
fn verify_finds_the_usual_lies_and_can_fail_a_build() {
    let (workspace, source) = (Workspace::new(), include_str!("Lies.java"));
    workspace.write("app/Lies.java", source);
    let args = ["docs", "app", "--model=built-in", "--calls=500", "--format=json", "--fail-on=broken"];
    workspace.run(&args).assert_refused(2, &["--verify"]);
    let ran = workspace.run(&[&args[..], &["--verify"]].concat());
    let report = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let mut found = Vec::new();
    for member in members(&report) {
        let broken = member["oracles"].as_array().unwrap().iter().filter(|oracle| oracle["status"] == "broken");
        found.extend(
            broken.map(|it| [&member["name"], &it["witness"]["gives"]].map(|it| it.as_str().unwrap()).join(" ")),
        );
    }
    assert_same_lines(found, source);
    assert_eq!(ran.status, 1);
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

#[test]
fn diff_says_which_promises_a_change_breaks_or_comes_to_keep() {
    let source = include_str!("Purse.java");
    let workspace = Workspace::with_pair("Purse.java", source);
    let report = workspace.json(&["old", "new"]);
    let (mut found, mut witnesses) = (Vec::new(), Vec::new());
    for member in members(&report) {
        for promise in member["promises"].as_array().into_iter().flatten() {
            found
                .push([&member["name"], &promise["status"], &promise["expr"]].map(|it| it.as_str().unwrap()).join(" "));
            witnesses.push(&promise["witness"]);
        }
    }
    assert_same_lines(found, source);
    workspace.assert_replay(&witnesses);

    workspace.write("report.json", report.to_string());
    for format in ["text", "markdown"] {
        let shown = workspace.run(&["merge", "report.json", "--format", format]).stdout;
        for words in ["breaks its Javadoc", "now keeps its Javadoc", "Purse.java:11 @return the label, never null"] {
            assert!(shown.contains(words), "no `{words}` in {shown}");
        }
    }
}
