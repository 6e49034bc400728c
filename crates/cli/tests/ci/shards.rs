//! Shards and `mantic merge` against one run.

use crate::common::{Ran, Workspace, members};
use serde_json::{Value, json};
use std::fs;

/// Three classes, of which one has two units that both change its state; every verdict, and every kind of outcome.
fn shop() -> Workspace {
    let workspace = Workspace::new();
    let adders: String = (1..=13).map(|n| format!("public void add{n}() {{ add({n}); }}\n")).collect();
    let till = format!(
        "package shop;
        public class Till {{
            private int total;
-           private void add(int amount) {{ total += amount; }}
+           private void add(int amount) {{ total -= amount; }}
            public int total() {{ return total; }}
            {adders}
        }}"
    );
    workspace.write_pair("shop/Till.java", &till);
    let price = r#"package shop;
        public class Price {
-           public static String label(int n) { return n < 0 ? "throws é\n" : ""; }
+           public static String label(int n) { if (n < 0) throw new IllegalStateException(); return ""; }
-           public static int spin(int n) { return 0; }
+           public static int spin(int n) { while (n == 1) { } return 0; }
-           public static int gone() { return 0; }
+           public static int fresh() { return 0; }
-           public static int twice(int n) { return n * 2; }
+           public static int twice(int n) { return n + n; }
        }"#;
    workspace.write_pair("shop/Price.java", price);
    let vault = "package shop;
        public class Vault {
            private Vault() { }
-           public int code() { return 1; }
+           public int code() { return 2; }
        }";
    workspace.write_pair("shop/Vault.java", vault);
    workspace
}

fn run_shards(workspace: &Workspace, command: &[&str], count: usize) -> Vec<Ran> {
    let run = |index| {
        let ran = workspace.run(&[command, &["--shard", &format!("{index}/{count}")]].concat());
        workspace.write(&format!("shards/job {index}/report.json"), &ran.stdout);
        ran
    };
    (1..=count).map(run).collect()
}

/// Gives the report of one run.
#[track_caller]
pub fn assert_merges_as_one_run(workspace: &Workspace, command: &[&str], count: usize, formats: &[&str]) -> Value {
    run_shards(workspace, command, count);
    let run = |command: &[&str], format| workspace.run(&[command, &["--format", format]].concat());
    for &format in formats {
        let (one, merged) = (run(command, format), run(&["merge", "shards"], format));
        let timeless = if format == "text" { one.stdout.rsplit_once(" in ").unwrap().0 } else { &one.stdout };
        assert_eq!((merged.stdout.trim_end(), merged.status), (timeless.trim_end(), one.status), "{}", merged.stderr);
    }
    serde_json::from_str(&run(&["merge", "shards"], "json").stdout).unwrap()
}

#[test]
fn merged_shards_of_diff_are_one_run() {
    let workspace = shop();
    let command = ["diff", "old", "new", "--calls", "300", "--formulas", "2", "--fail-on", "exhausted"];
    let whole = assert_merges_as_one_run(&workspace, &command, 3, &["json", "text", "html"]);
    for verdict in ["changed", "exhausted", "same", "unexplored", "added", "removed"] {
        assert!(members(&whole).iter().any(|member| member["verdict"] == verdict), "no {verdict} in {whole}");
    }
    assert_eq!(whole["classes"].as_array().unwrap().len(), 1);
    let of_till = |index| {
        let report = fs::read(workspace.path().join(format!("shards/job {index}/report.json"))).unwrap();
        members(&serde_json::from_slice(&report).unwrap()).iter().any(|member| member["class"] == "shop.Till")
    };
    assert_eq!((1..=3).filter(|&index| of_till(index)).count(), 2, "a large class is split");
    assert_eq!(workspace.run(&["merge", "shards"]).status, 1);
    assert_eq!(workspace.run(&["merge", "shards", "--fail-on", "flaky"]).status, 0);
}

#[test]
fn merged_shards_of_infer_are_one_run() {
    let command = ["infer", "new", "--calls", "200", "--method", "add1", "--method", "total", "--method", "twice"];
    let whole = assert_merges_as_one_run(&shop(), &command, 2, &["json"]);
    assert_eq!(members(&whole).len(), 3);
}

#[test]
fn merged_shards_of_check_are_one_run() {
    let workspace = shop();
    let price = "mantic oracles 1\nclass shop.Price\ntwice(int n)\n  ensures result == n + n\n  ensures result >= n\n";
    workspace.write("oracles/shop.Price.oracles", price);
    let till = "mantic oracles 1\nclass shop.Till\nadd1()\n  ensures this.total() == old(this.total()) - 1\n";
    workspace.write("oracles/shop.Till.oracles", till);
    let whole = assert_merges_as_one_run(&workspace, &["check", "new", "--calls", "200"], 2, &["json", "sarif"]);
    assert_eq!(members(&whole).len(), 2);
    let merged = workspace.run(&["merge", "shards", "--format", "markdown"]);
    assert!(merged.status == 1 && merged.stdout.starts_with("### mantic: 1 broken, 1 held"), "{}", merged.stdout);
}

#[test]
fn only_the_merger_knows_that_no_call_ran() {
    let workspace = shop();
    let shards = run_shards(&workspace, &["diff", "old", "new", "--class", "Vault"], 2);
    assert!(shards.iter().all(|shard| shard.status == 0));
    workspace.run(&["merge", "shards"]).assert_refused(3, &["not one call ran"]);
}

#[test]
fn shards_of_other_runs_and_broken_files_are_refused() {
    let workspace = shop();
    let shard = |file: &str, more: &[&str]| {
        let ran =
            workspace.diff(&[&["old", "new", "--method", "twice", "--calls", "9", "--output", file], more].concat());
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        fs::read_to_string(workspace.path().join(file)).unwrap()
    };
    shard("1.json", &["--shard", "1/2", "--jobs", "1"]);
    let second = shard("2.json", &["--shard", "2/2", "--time", "1h"]);
    shard("options.json", &["--shard", "2/2", "--preserved"]);
    workspace.write("new/shop/Extra.java", "package shop; class Extra { }");
    shard("stale.json", &["--shard", "2/2"]);
    let edited = |file: &str, pointer: &str, value: Value| {
        let mut report: Value = serde_json::from_str(&second).unwrap();
        *report.pointer_mut(pointer).unwrap() = value;
        workspace.write(file, report.to_string());
    };
    edited("seed.json", "/seed", json!(2));
    edited("third.json", "/shard/count", json!(3));
    edited("whole.json", "/shard", Value::Null);
    edited("newer.json", "/format", json!(2));
    workspace.write("cut.json", &second[..second.len() / 2]);
    workspace.write("text.json", "1 changed, 0 same");
    workspace.write("empty/notes.txt", "");
    for (other, words) in [
        ("1.json", "both shard 1"),
        ("options.json", "differ in their options"),
        ("stale.json", "differ in their classes"),
        ("seed.json", "differ in their seed"),
        ("third.json", "differ in their number of shards"),
        ("whole.json", "whole.json is not the report of a shard"),
        ("newer.json", "Upgrade mantic"),
        ("cut.json", "cut.json is empty or cut off"),
        ("text.json", "text.json is not a JSON report"),
        ("lost.json", "lost.json cannot be read"),
        ("empty", "no .json file in empty"),
    ] {
        workspace.run(&["merge", "1.json", other]).assert_refused(2, &[words]);
    }
    workspace.run(&["merge", "1.json"]).assert_refused(2, &["missing: 2/2"]);

    // As PowerShell saves what it is piped.
    let utf16 = "\u{feff}".encode_utf16().chain(second.replace('\n', "\r\n").encode_utf16()).collect::<Vec<_>>();
    workspace.write("piped.json", utf16.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>());
    let merged = workspace.run(&["merge", "piped.json", "1.json"]);
    assert_eq!((merged.status, merged.stdout), (0, workspace.run(&["merge", "1.json", "2.json"]).stdout));
}

#[test]
fn a_wrong_shard_is_refused_before_any_work() {
    let workspace = Workspace::new();
    for shard in ["0/2", "3/2", "1", "a/b", "1/0", "1/99999999"] {
        workspace.diff(&["--shard", shard]).assert_refused(2, &["I counts from 1 to N"]);
    }
    workspace.diff(&["--shard", "1/2", "--format", "text"]).assert_refused(2, &["a shard writes JSON"]);
    for command in [&["mutate"][..], &["docs"], &["review"], &["infer", "--accept"]] {
        workspace.run(&[command, &["--shard", "1/2"]].concat()).assert_refused(2, &["--shard", "cannot be"]);
    }
}
