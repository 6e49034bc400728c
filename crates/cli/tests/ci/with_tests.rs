//! `--with-tests`, with real JUnit 4 and 5.

use crate::common::{Workspace, members, verdicts};
use crate::shards::assert_merges_as_one_run;
use serde_json::Value;
use std::net::TcpListener;

fn club() -> Workspace {
    let workspace = Workspace::with_pair("club/Club.java", include_str!("club/Club.java"));
    workspace.write("new/test/club/JupiterTest.java", include_str!("club/JupiterTest.java"));
    workspace.write("new/test/club/VintageTest.java", include_str!("club/VintageTest.java"));
    workspace.write("new/test/club/key.txt", "K7-QX92-ZZ");
    workspace
}

fn member<'r>(report: &'r Value, name: &str) -> &'r Value {
    members(report).iter().find(|member| member["name"] == name).unwrap()
}

#[test]
fn tests_give_what_no_search_finds_and_witnesses_need_no_test_code() {
    let workspace = club();
    let options = ["old", "new", "--calls", "3000", "--formulas", "0"];
    let without = workspace.json(&options);
    assert!(members(&without).iter().all(|member| member["verdict"] != "changed"), "{without}");

    let report = workspace.json(&[&options[..], &["--with-tests"]].concat());
    let changed = ["bill", "count", "fee", "read", "admits", "places"].map(|name| format!("{name} changed"));
    assert_eq!(verdicts(&report), [&changed[..4], &["renew same".into()], &changed[4..]].concat(), "{report}");
    assert_eq!(
        (&member(&report, "count")["test_inputs"], &member(&report, "fee")["test_inputs"]),
        (&2.into(), &0.into())
    );
    assert!(member(&report, "fee")["witness"]["java"].as_str().unwrap().contains(", 65)"));
    let witnesses: Vec<_> = members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null()).collect();
    workspace.assert_replay(&witnesses);
}

#[test]
fn doubles_learn_the_stubs_of_mocks_beside_a_test_that_needs_a_container() {
    let workspace = Workspace::with_pair("src/main/java/club/Desk.java", include_str!("club/Desk.java"));
    workspace.write("new/src/test/java/club/DeskTest.java", include_str!("club/DeskTest.java"));
    workspace.write_poms(&["org.junit.jupiter:junit-jupiter:5.11.4", "org.mockito:mockito-core:5.20.0"]);
    let options = ["old", "new", "--calls", "1000", "--formulas", "0"];
    let all =
        |verdict: &str| ["admit", "count", "greet", "invite", "renew", "thank"].map(|it| format!("{it} {verdict}"));
    assert_eq!(verdicts(&workspace.json(&options)), all("unexplored"));

    let report = workspace.json(&[&options[..], &["--with-tests"]].concat());
    assert_eq!(verdicts(&report), all("changed"), "{report}");
    assert_eq!(member(&report, "admit")["test_inputs"], 1);
    workspace.assert_replay(&Vec::from_iter(members(&report).iter().map(|it| &it["witness"])));
}

#[test]
fn infer_observes_the_tests_and_gives_the_same_in_any_shard() {
    let command = ["infer", "new", "--with-tests", "--calls", "500", "--method", "renew", "--method", "admits"];
    let report = assert_merges_as_one_run(&club(), &command, 2, &["json"]);
    assert_eq!(verdicts(&report), ["renew explored", "admits explored"]);
    assert_eq!(member(&report, "admits")["test_inputs"], 1);
}

#[test]
fn unruly_and_broken_tests_do_no_harm_and_leave_the_others() {
    let workspace = Workspace::with_pair("club/Club.java", include_str!("club/Club.java"));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let unruly = include_str!("club/UnrulyTest.java").replace("FOLDER", &workspace.path().display().to_string());
    let unruly = unruly.replace("PORT", &listener.local_addr().unwrap().port().to_string());
    // The old version's tests serve where the new one has none.
    workspace.write("old/test/club/UnrulyTest.java", unruly);
    workspace.write("old/test/club/BrokenTest.java", "package club; class BrokenTest { int n = Club.gone(); }");
    let report = workspace.json(&["old", "new", "--with-tests", "--method", "renew", "--calls", "300"]);
    assert_eq!(verdicts(&report), ["renew same"]);
    assert_eq!(member(&report, "renew")["test_inputs"], 1);
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains("BrokenTest.java") && warnings.contains("HangingTest were left out"), "{warnings}");
    assert!(!workspace.path().join("written").exists() && !workspace.path().join("started").exists());
    assert!(listener.accept().is_err());
}

#[test]
fn missing_tests_are_a_warning_and_tests_that_cannot_compile_an_error() {
    let workspace = Workspace::with_pair("club/Club.java", include_str!("club/Club.java"));
    let options = ["old", "new", "--with-tests", "--method", "read", "--calls", "10"];
    workspace.diff(&options).assert_refused(0, &["--with-tests found no tests"]);
    workspace.write("new/test/club/LoneTest.java", "package club; import org.testng.Assert; class LoneTest { }");
    workspace.diff(&options).assert_refused(3, &["the tests of new do not compile", "org.testng", "--classpath"]);
}
