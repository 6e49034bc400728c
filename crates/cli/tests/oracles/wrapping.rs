//! `mantic wrap` and `mantic agent`, with the tests run by real Maven.

use crate::common::{Ran, Workspace};
use crate::{maven, read};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;

const TESTS: &str = include_str!("till/TillTest.java");
const FILE: &str = "src/test/java/shop/TillTest.java";
const COPY: &str = "target/wrapped-tests/shop/TillTest.java";

fn shop() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("pom.xml", include_str!("pom.xml"));
    workspace.write("src/main/java/shop/Till.java", include_str!("till/Till.java"));
    workspace.write("oracles/shop.Till.oracles", include_str!("till/Till.oracles"));
    workspace.write(FILE, TESTS);
    workspace
}

#[track_caller]
fn succeeding(workspace: &Workspace, args: &[&str]) -> String {
    let ran = workspace.run(args);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

/// Exactly the marked lines give findings, and only the possible bugs fail their tests.
#[track_caller]
fn assert_findings(workspace: &Workspace, option: &str) {
    let Ran { stdout, stderr, .. } = maven(workspace, &[option, "-Dmantic.findings=findings.jsonl"]);
    let said = stdout + &stderr;
    assert!(said.contains("Tests run: 8, Failures: 5, Errors: 0"), "{said}");
    for part in [
        "possible bug in Till.pay(int amount): ensures this.total() == old(this.total()) + amount",
        "oracles/shop.Till.oracles:21\n  this.total() is 1000, old(this.total()) + amount is 2000",
        "amount is -2.0; the call throws IOException",
        "requires amount > 0    oracles/shop.Till.oracles:20\n  amount is 0",
        "5 possible bugs, 1 invalid test\n",
    ] {
        assert!(said.contains(part), "no `{part}` in: {said}");
    }
    let found = |line| {
        let finding: Value = serde_json::from_str(line).unwrap();
        let (_, number) = finding["test"].as_str().unwrap().split_once("(TillTest.java:").unwrap();
        (number.trim_end_matches(')').parse().unwrap(), finding["kind"].as_str().unwrap().to_owned())
    };
    let marked = TESTS.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once("; // ")?.1.into())));
    let findings = read(workspace, "findings.jsonl");
    assert_eq!(BTreeSet::from_iter(findings.lines().map(found)), BTreeSet::<(u32, _)>::from_iter(marked));
}

#[test]
fn the_agent_watches_unchanged_tests() {
    let workspace = shop();
    let said = succeeding(&workspace, &["agent"]);
    assert!(said.contains("Left out, as there is no such public member: Till.refund(int amount)"), "{said}");
    assert!(said.contains("could disturb a test: Till.pay(int amount) ensures !this.receipt()"), "{said}");
    let (_, option) = said.trim_end().split_once("mvn test ").unwrap();
    assert_findings(&workspace, option.trim_matches('"'));
}

#[test]
fn a_wrapped_copy_keeps_its_layout_and_finds_the_same() {
    let workspace = shop();
    let latin_1 = |text: &str| Vec::from_iter(text.replace('\n', "\r\n").chars().map(|c| c as u8));
    workspace.write(FILE, latin_1(TESTS));
    workspace.write("src/test/java/shop/Gone.java", "package shop; class Gone {}");
    let said = succeeding(&workspace, &["wrap"]);
    assert!(said.contains("Not wrapped, as it is a method reference: Till.pay at shop/TillTest.java:37\n"), "{said}");
    assert!(said.ends_with("with 9 oracles in target/wrapped-tests, and left 1 as they were.\n"), "{said}");

    let copy = fs::read(workspace.path().join(COPY)).unwrap();
    let chain = "    WatchedTill.on(WatchedTill.on(WatchedTill.on(once(till)).pay(once(3)))   /* and */
\t.pay('a'))
\t.pay(2L);\n";
    for part in [chain, "without oracles. Café. */\nclass TillTest {\n"].map(latin_1) {
        assert!(copy.windows(part.len()).any(|window| window == part), "{}", String::from_utf8_lossy(&copy));
    }
    fs::remove_file(workspace.path().join("src/test/java/shop/Gone.java")).unwrap();
    succeeding(&workspace, &["wrap"]);
    assert!(!workspace.path().join("target/wrapped-tests/shop/Gone.java").exists());
    assert_findings(&workspace, "-Dtests=target/wrapped-tests");
}

#[test]
fn a_call_that_cannot_be_wrapped_stays_and_is_named() {
    let workspace = Workspace::new();
    let source = "public class Box<T> { public class Lid { public T top(int n) { return null; } public int size() { return 1; } } }";
    workspace.write("src/Box.java", source);
    workspace.write(
        "oracles/Lid.oracles",
        "mantic oracles 1\nclass Box.Lid\ntop(int n)\nrequires n > 0\nsize()\nensures result == 2",
    );
    let main = "class Try { public static void main(String[] args) { Box<String>.Lid lid = new Box<String>().new Lid();
        lid.top(0);
        lid.size(); } }";
    workspace.write("test/Try.java", main);
    let said = succeeding(&workspace, &["wrap", ".", "--tests", "test", "--to", "copy"]);
    assert!(said.starts_with("Not wrapped, as javac rejects the wrapped call ("), "{said}");
    assert!(said.contains("Lid.top at Try.java:2\nWrapped 1 call with"), "{said}");
    workspace.tool(
        "javac",
        &["-d", "classes", "-sourcepath", "copy", "src/Box.java", "copy/Try.java", "copy/OraclesOfBoxLid.java"],
    );
    let mut java = std::process::Command::new("java");
    let ran = Ran::from(
        java.args(["-Dmantic.fail=false", "-cp", "classes", "Try"]).current_dir(workspace.path()).output().unwrap(),
    );
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert!(ran.stderr.starts_with("mantic: possible bug at Try.main(Try.java:3)\n"), "{}", ran.stderr);
}

#[test]
fn a_call_that_another_thread_overlaps_fails_no_test() {
    let workspace = Workspace::new();
    let source = "public class Tally { public int count; public void add(Runnable then) { count++; then.run(); } }";
    workspace.write("src/Tally.java", source);
    workspace.write(
        "oracles/Tally.oracles",
        "mantic oracles 1\nclass Tally\nadd(Runnable then)\nensures count == old(count) + 1",
    );
    let main = "class Try { public static void main(String[] args) { Tally tally = new Tally();
        tally.add(() -> java.util.concurrent.CompletableFuture.runAsync(() -> tally.add(() -> {})).join()); } }";
    workspace.write("test/Try.java", main);
    succeeding(&workspace, &["wrap", ".", "--tests", "test", "--to", "copy"]);
    let sources = ["src/Tally.java", "copy/Try.java", "copy/OraclesOfTally.java"];
    workspace.tool("javac", &[&["-d", "classes", "-sourcepath", "copy"], &sources[..]].concat());
    let mut java = std::process::Command::new("java");
    let ran = Ran::from(java.args(["-cp", "classes", "Try"]).current_dir(workspace.path()).output().unwrap());
    assert!(ran.status == 0 && ran.stderr.contains("another thread used its objects"), "{}", ran.stderr);
}

#[test]
fn the_copy_replaces_nothing_of_the_users() {
    let workspace = shop();
    workspace.run(&["wrap", "--to", "src/test/java/copy"]).assert_refused(2, &["would overlap the tests"]);
    workspace.run(&["wrap", "--to", "src/main"]).assert_refused(2, &["not mantic's to replace"]);
    workspace.run(&["wrap", "--tests", "src/tests"]).assert_refused(2, &["no folder src/tests", "--tests"]);
}
