//! `mantic mutate`. In the Java files here, a line with mutants ends in `//:` and what becomes of each of them.

#[path = "../common/mod.rs"]
mod common;

use common::{Ran, Workspace};
use serde_json::Value;

const SHOP: &str = include_str!("Shop.java");
const FEES: &str = include_str!("Fees.java");

fn mutate(workspace: &Workspace, args: &[&str]) -> Ran {
    workspace.run(&[&["mutate", "new"], args].concat())
}

fn report(workspace: &Workspace, args: &[&str]) -> Value {
    let ran = mutate(workspace, &[args, &["--format", "json"]].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

fn mutants(report: &Value) -> &[Value] {
    report["mutation"]["mutants"].as_array().unwrap()
}

#[track_caller]
fn assert_as_stated(report: &Value, source: &str) {
    let mut faults = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let words = |mutant: &Value| {
            ["relevance", "status"].iter().filter_map(|key| mutant[key].as_str()).collect::<Vec<_>>().join(" ")
        };
        let fates: Vec<_> = mutants(report).iter().filter(|it| it["line"] == number).map(words).collect();
        if fates.join(", ") != line.split_once("//: ").map_or("", |(_, stated)| stated) {
            faults.push(format!("{line}\n    has {fates:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for mutant in mutants(report) {
        let kills = mutant["killed_by"].as_array().unwrap();
        assert!(mutant["status"] != "killed" || !kills.is_empty(), "{mutant}");
        assert!(mutant["status"] != "survived" || mutant["witness"]["old"] != mutant["witness"]["new"], "{mutant}");
        for kill in kills {
            let oracle = report.pointer(kill["oracle"].as_str().unwrap()).unwrap();
            assert_ne!(oracle["delta"], "removed");
        }
    }
}

#[test]
fn each_mutant_of_a_version_has_its_fate_whatever_the_jobs() {
    let workspace = Workspace::with_pair("shop/Shop.java", SHOP);
    let alone = report(&workspace, &["--jobs", "1"]);
    assert_as_stated(&alone, SHOP);
    assert_eq!(alone, report(&workspace, &["--jobs", "2"]));
}

#[test]
fn a_change_has_only_its_relevant_mutants() {
    let workspace = Workspace::with_pair("shop/Fees.java", FEES);
    assert_as_stated(&report(&workspace, &["--since", "old"]), FEES);

    let unchanged = mutate(&workspace, &["--since", "new", "--fail-under", "100"]);
    assert_eq!(unchanged.status, 0);
    assert!(unchanged.stdout.contains("There is no relevant mutant."), "{}", unchanged.stdout);
}

#[test]
fn the_text_shows_a_survivor_under_its_line_and_a_low_score_fails() {
    let workspace = Workspace::with_pair("shop/Shop.java", &SHOP.replace('\n', "\r\n"));
    let ran = mutate(&workspace, &["--method", "checksum", "--method", "total", "--fail-under", "63%"]);
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    for part in [
        "shop/Shop.java  5/8 killed\n     7  4/4  return price + tax;",
        "          survived: returned 0\n            Shop.checksum(",
        ", the mutant gives 0\n",
        "8 mutants: 5 killed, 3 survived\nmutation score 62.5%",
    ] {
        assert!(ran.stdout.contains(part), "no `{part}` in:\n{}", ran.stdout);
    }
}

#[test]
fn accepted_oracles_kill_under_their_own_names_for_parameters() {
    let workspace = Workspace::with_pair("shop/Shop.java", SHOP);
    let file = "\
mantic oracles 1
class shop.Shop

total(int net, int vat)
  ensures result == net + vat

deliver(int n)
  requires n >= 0
  ensures this.stock == old(this.stock) + n
";
    workspace.write("oracles/shop.Shop.oracles", file);
    let report = report(&workspace, &["--formulas", "0", "--method", "total", "--method", "deliver"]);
    let fates: Vec<_> = mutants(&report).iter().map(|it| format!("{} {}", it["line"], it["status"])).collect();
    assert_eq!(fates, [7, 7, 7, 7, 37, 38, 38, 46, 46].map(|line| format!("{line} \"killed\"")));
    let killer = report.pointer(mutants(&report)[0]["killed_by"][0]["oracle"].as_str().unwrap()).unwrap();
    assert_eq!(killer["source"], "user");
    assert!(killer["file"].as_str().unwrap().ends_with("Shop.oracles"));
}

#[test]
fn a_count_of_calls_kills_the_mutants_that_send_too_much() {
    let workspace = Workspace::with_pair("services/Orders.java", include_str!("../pairs/services/Orders.java"));
    let report = report(&workspace, &["--since", "old", "--method", "announce", "--calls", "500"]);
    assert!(!report["warnings"].to_string().contains("could not be tried"), "{report}");
    let negated = mutants(&report).iter().find(|it| it["operator"] == "NEGATE_CONDITIONALS").unwrap();
    assert_eq!(negated["status"], "killed", "{report}");
    let killer = report.pointer(negated["killed_by"][0]["oracle"].as_str().unwrap()).unwrap();
    assert!(killer["expr"].as_str().unwrap().contains("calls(this.mail::send)"), "{killer}");
}

#[test]
fn wrong_options_are_refused() {
    let workspace = Workspace::with_pair("shop/Shop.java", SHOP);
    mutate(&workspace, &["--fail-under", "120"]).assert_refused(2, &["from 0 to 100"]);
    mutate(&workspace, &["--shard", "1/2"]).assert_refused(2, &["--shard", "--class"]);
}
