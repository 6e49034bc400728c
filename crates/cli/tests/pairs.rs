//! Each folder in `pairs/` is a small project in two versions, with what mantic must say of it.
//!
//! In a source, `//: Class.member verdict` expects a verdict, and each `//:   text` after it expects that text in the
//! member's witnesses, formulas or reason. A member that no line names must be the same, or not be reported.

mod common;

use common::{Workspace, members};
use serde_json::Value;
use std::collections::BTreeMap;
use std::net::TcpListener;
use std::path::Path;
use std::{fs, io};

struct Pair {
    workspace: Workspace,
    /// By member: its verdict, then the texts.
    expected: BTreeMap<String, Vec<String>>,
}

impl Pair {
    fn load(topic: &str, placeholders: &[(&str, String)]) -> Pair {
        let mut pair = Pair { workspace: Workspace::new(), expected: BTreeMap::new() };
        for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pairs").join(topic)).unwrap() {
            let file = file.unwrap().path();
            let source = fs::read_to_string(&file).unwrap();
            let source = placeholders.iter().fold(source, |source, (name, value)| source.replace(name, value));
            let class = file.file_stem().unwrap().to_str().unwrap();
            pair.workspace.write_pair(&format!("{topic}/{class}.java"), &source);
            let mut member = String::new();
            for line in source.lines().filter_map(|line| line.trim().strip_prefix("//: ")) {
                let text = line.strip_prefix("  ").unwrap_or_else(|| {
                    let (name, verdict) = line.split_once(' ').unwrap();
                    member = format!("{topic}.{name}");
                    verdict
                });
                pair.expected.entry(member.clone()).or_default().push(text.to_owned());
            }
        }
        pair
    }

    fn check(&self) -> Value {
        let report = self.workspace.json(&["old", "new"]);
        let mut reported = BTreeMap::new();
        for member in members(&report) {
            let name = format!("{}.{}", text(&member["class"]), text(&member["name"]));
            reported.insert(name, (text(&member["verdict"]), described(member)));
        }
        for class in report["classes"].as_array().unwrap() {
            reported.insert(format!("{}.invariants", text(&class["class"])), ("changed", described(class)));
        }
        let mut faults = Vec::new();
        for (name, (verdict, said)) in &reported {
            let unnamed = if name.ends_with(".invariants") { "changed" } else { "same" };
            let expected = self.expected.get(name).cloned().unwrap_or(vec![unnamed.into()]);
            if *verdict != expected[0] || !expected[1..].iter().all(|text| said.contains(text)) {
                faults.push(format!("{name}: expected {expected:#?}, but it is {verdict}:\n{said}"));
            }
        }
        faults.extend(
            self.expected.keys().filter(|it| !reported.contains_key(*it)).map(|it| format!("{it} is not reported")),
        );
        assert!(faults.is_empty(), "{}", faults.join("\n\n"));
        self.assert_witnesses_replay(&report);
        report
    }

    fn assert_witnesses_replay(&self, report: &Value) {
        let changed = members(report).iter().filter(|member| member["verdict"] == "changed");
        let mut all: Vec<_> = changed.chain(list(&report["classes"])).flat_map(witnesses).collect();
        all.dedup();
        self.workspace.assert_replay(&all);
    }

    fn assert_silent_against_itself(&self) {
        let report = self.workspace.json(&["new", "new", "--all", "--calls", "300"]);
        assert!(members(&report).len() >= self.expected.len() / 2);
        let alarms: Vec<_> =
            members(&report).iter().filter(|it| matches!(text(&it["verdict"]), "changed" | "exhausted")).collect();
        assert!(alarms.is_empty(), "{alarms:#?}");
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn witnesses(entry: &Value) -> Vec<&Value> {
    let of_oracles = list(&entry["oracles"]).iter().map(|oracle| &oracle["witness"]);
    [&entry["witness"]]
        .into_iter()
        .chain(list(&entry["other_witnesses"]))
        .chain(of_oracles)
        .filter(|it| !it.is_null())
        .collect()
}

fn described(entry: &Value) -> String {
    let witness = |it: &Value| format!("{}: {} -> {}", text(&it["java"]), text(&it["old"]), text(&it["new"]));
    let oracle = |it: &Value| {
        let thrown = it["exception"].as_str().map(|class| format!(" throws {class}")).unwrap_or_default();
        format!("{} {}{thrown}", text(&it["delta"]), text(&it["expr"]))
    };
    let mut lines: Vec<_> = witnesses(entry).into_iter().map(witness).collect();
    lines.extend(list(&entry["oracles"]).iter().map(oracle));
    lines.extend(list(&entry["needs_factories"]).iter().map(|ty| format!("needs {}", text(ty))));
    lines.push(text(&entry["reason"]).into());
    if entry["indirect"] == true {
        lines.push(format!("indirectly, by {}", entry["causes"]));
    }
    lines.join("\n")
}

fn check(topic: &str) {
    let pair = Pair::load(topic, &[]);
    pair.check();
    pair.assert_silent_against_itself();
}

#[test]
fn differences_in_values_are_found_and_refactorings_cleared() {
    check("values");
}

#[test]
fn every_kind_of_argument_is_generated() {
    check("inputs");
}

#[test]
fn objects_are_built_and_compared_through_their_public_members() {
    check("objects");
}

#[test]
fn no_member_is_the_same_whose_calls_could_not_have_shown_its_change() {
    Pair::load("unearned", &[]).check();
}

#[test]
fn refactorings_earn_their_verdict() {
    Pair::load("earned", &[]).check();
}

#[test]
fn chance_is_flaky_and_never_a_change() {
    check("flaky");
}

#[test]
fn a_call_that_goes_astray_costs_only_itself() {
    Pair::load("survival", &[]).check();
}

#[test]
fn calls_leave_files_processes_and_sockets_alone() {
    let bait = Workspace::new();
    let precious = bait.write("precious", "mine");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let folder = bait.path().to_str().unwrap().replace('\\', "/");
    Pair::load("guard", &[("@FOLDER@", folder), ("@PORT@", listener.local_addr().unwrap().port().to_string())]).check();

    assert_eq!(fs::read_to_string(precious).unwrap(), "mine");
    assert_eq!(fs::read_dir(bait.path()).unwrap().count(), 1);
    assert_eq!(listener.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
}
