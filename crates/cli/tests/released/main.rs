//! What released versions stored still opens, whole. Each folder here was written by the release of that commit.

#[path = "../common/mod.rs"]
mod common;

use common::{Workspace, members};
use std::fs;
use std::path::Path;

const ORACLES: &str = "oracles/bank.Account.oracles";
const SOURCE: &str = "src/main/java/bank/Account.java";

fn copy_of(release: &str) -> Workspace {
    let (workspace, root) =
        (Workspace::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(release));
    for file in text::paths_below(&root, &|_| false).unwrap() {
        workspace.write(file.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    workspace
}

fn read(workspace: &Workspace, path: &str) -> String {
    fs::read_to_string(workspace.path().join(path)).unwrap()
}

#[track_caller]
fn output(workspace: &Workspace, args: &[&str]) -> String {
    let ran = workspace.run(args);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

#[test]
fn accepted_oracles_hold_and_keep_what_a_user_wrote() {
    let workspace = copy_of("d8cfe55");
    let stored = read(&workspace, ORACLES);
    assert!(output(&workspace, &["check"]).contains("6 held, 0 broken, 0 untested"));
    output(&workspace, &["infer", "--accept", "--calls", "300"]);
    let rewritten = read(&workspace, ORACLES);
    // The first example raises the format.
    let stored = stored.replacen("mantic oracles 1", "mantic oracles 2", rewritten.contains("  example ").into());
    assert!(stored.lines().all(|line| rewritten.lines().any(|kept| kept == line)), "{rewritten}");
}

#[test]
fn an_acknowledgement_still_covers_its_change() {
    let workspace = copy_of("d8cfe55");
    workspace.commit();
    workspace.write(SOURCE, read(&workspace, SOURCE).replace("(amount <= 0)", "(amount < 0)"));
    // As that release wrote it for this edit.
    workspace.write(ORACLES, read(&workspace, ORACLES).replace("amount)\n", "amount)\n  changed 6f5c47eded107038\n"));
    let report = workspace.json(&["--fail-on", "changed", "--formulas", "0", "--calls", "300"]);
    assert!(members(&report).iter().any(|it| it["name"] == "deposit" && it["acknowledged"] == true), "{report:#}");
}

#[test]
fn a_ledger_a_template_and_deployed_tests_keep_working() {
    let workspace = copy_of("d8cfe55");
    let status = output(&workspace, &["flows", "status", "--ledger", "ledger.db"]);
    assert!(status.contains("3 cases of 3 distinct flows"), "{status}");
    let is_deployment = |line: &str| line.split_whitespace().eq(["deployment", "3", "165", "100%"]);
    assert!(status.lines().any(is_deployment), "{status}");
    assert!(output(&workspace, &["flows", "test", "--ledger", "ledger.db"]).contains("3 of 3 runs passed"));
}
