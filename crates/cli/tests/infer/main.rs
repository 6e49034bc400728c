//! `mantic infer`. In the Java files here, each `//:` line must be reported for the member or class that it stands in,
//! and no `//!` text.

#[path = "../common/mod.rs"]
mod common;

use common::{Workspace, members};
use serde_json::Value;

const PILE: &str = include_str!("Pile.java");
const SHELF: &str = include_str!("Shelf.java");
const PRICES: &str = include_str!("Prices.java");

fn infer(workspace: &Workspace, args: &[&str]) -> String {
    let ran = workspace.run(&[&["infer", "new"], args].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

#[track_caller]
fn assert_as_stated(text: &str, source: &str) {
    let mut heading = "  invariants".to_owned();
    for line in source.lines().map(str::trim) {
        if let Some((head, _)) = line.split_once('(').filter(|_| line.starts_with("public")) {
            heading = format!("  {}(", head.rsplit(' ').next().unwrap());
        }
        let mut section = text.lines().skip_while(|line| !line.starts_with(&heading));
        let head = section.next().unwrap_or_default();
        let oracles: Vec<_> = section.take_while(|line| line.starts_with("    ")).map(str::trim).collect();
        if let Some(stated) = line.strip_prefix("//: ") {
            let is_verdict = head.contains(&format!("  {stated}"));
            assert!(is_verdict || oracles.contains(&stated), "no `{stated}` under `{heading}` in:\n{text}");
        } else if let Some(denied) = line.strip_prefix("//! ") {
            assert!(!oracles.iter().any(|it| it.starts_with(denied)), "`{denied}` under `{heading}` in:\n{text}");
        }
    }
}

#[test]
fn an_object_has_invariants_and_its_methods_say_how_it_changes() {
    assert_as_stated(&infer(&Workspace::with_pair("shop/Pile.java", PILE), &[]), PILE);
}

#[test]
fn static_methods_have_conditions_values_and_quantifiers() {
    assert_as_stated(&infer(&Workspace::with_pair("shop/Prices.java", PRICES), &[]), PRICES);
}

#[test]
fn what_only_narrow_inputs_suggest_is_refuted_or_withheld() {
    assert_as_stated(&infer(&Workspace::with_pair("shop/Shelf.java", SHELF), &["--class", "Shelf"]), SHELF);
}

#[test]
fn formulas_have_no_spurious_guard_no_deprecated_getter_and_no_needless_field() {
    let source = include_str!("Step.java");
    assert_as_stated(&infer(&Workspace::with_pair("shop/Step.java", source), &[]), source);
}

#[test]
fn laws_across_calls_and_what_a_call_leaves_alone_are_stated_where_they_hold() {
    let source = include_str!("Laws.java");
    assert_as_stated(&infer(&Workspace::with_pair("shop/Laws.java", source), &["--calls", "1000"]), source);
}

#[test]
fn a_formula_that_only_large_values_refute_is_withheld() {
    let source = "package shop;
        public class Pages {
            public static int count(int[] lines) {
                //: requires lines != null
                //! result == lines.length
                //! result >= 0
                int count = 0;
                for (int line : lines) { count = count == 300 ? Integer.MIN_VALUE : count + 1; }
                return count;
            }
        }";
    assert_as_stated(&infer(&Workspace::with_pair("shop/Pages.java", source), &[]), source);
}

#[test]
fn a_callback_that_gives_its_own_kind_is_built_to_a_finite_depth() {
    let source = "package shop;
        public class Walk {
            public interface Step { Step next(); }
            public static boolean goesOn(Step step) {
                //: requires step != null
                return step.next() != null;
            }
        }";
    assert_as_stated(&infer(&Workspace::with_pair("shop/Walk.java", source), &["--method", "goesOn"]), source);
}

#[test]
fn a_formula_that_kills_no_further_mutant_is_left_out_whatever_the_jobs() {
    let workspace = Workspace::with_pair("shop/Prices.java", PRICES);
    let json =
        |jobs| infer(&workspace, &["--method", "fee", "--method", "cheapest", "--format", "json", "--jobs", jobs]);
    let alone = json("1");
    assert_eq!(alone, json("2"));
    let report: Value = serde_json::from_str(&alone).unwrap();
    let kinds = |member: &Value| member["oracles"].as_array().unwrap().iter().map(|it| it["kind"].clone()).collect();
    let kinds: Vec<Vec<_>> = members(&report).iter().map(kinds).collect();
    assert_eq!(kinds, [["pre", "post"], ["throws", "post"]]);
    for member in members(&report) {
        assert_eq!(member["verdict"], "explored");
        assert!(member["candidates"].as_u64().unwrap() > 100, "{member}");
    }
}
