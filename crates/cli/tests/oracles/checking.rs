//! `mantic check` on oracles that were written by hand.

use crate::common::{Ran, Workspace};
use crate::{commit, oracles, read};
use serde_json::Value;

const ORACLES: &str = include_str!("Shelf.oracles");
const FILE: &str = "oracles/shop.Shelf.oracles";

fn shop(oracles: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("src/shop/Shelf.java", include_str!("Shelf.java"));
    workspace.write(FILE, oracles);
    workspace
}

fn of_price(oracle: &str) -> String {
    format!("mantic oracles 1\nclass shop.Shelf\nprice(int n, String code)\n\t{oracle}\n")
}

fn check(workspace: &Workspace, args: &[&str]) -> (i32, Value) {
    let Ran { status, stdout, stderr } = workspace.run(&[&["check", "--format", "json"], args].concat());
    (status, serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}")))
}

#[test]
fn each_oracle_is_held_or_broken_or_untested() {
    // As Notepad saves it.
    let saved = format!("\u{FEFF}{}", ORACLES.replace("\n  ", "\n\t").replace('\n', "\r\n"));
    let workspace = shop(&saved);
    let (status, report) = check(&workspace, &[".", "--junit", "out/junit.xml"]);
    assert_eq!(status, 1);
    let found = oracles(&report);
    assert_eq!(found.len(), ORACLES.matches("  # ").count());
    for (_, oracle) in &found {
        let line = ORACLES.lines().nth(oracle["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert_eq!(line.rsplit("# ").next(), oracle["status"].as_str(), "{oracle:#}");
        assert_eq!(oracle["witness"].is_object(), oracle["status"] == "broken");
    }
    let oracle = |expr: &str| found.iter().find(|(_, oracle)| oracle["expr"] == expr).unwrap().1;
    let witness = &oracle("result == 2 * n")["witness"];
    assert!(witness["java"].as_str().unwrap().starts_with("shop.Shelf.price(7331, "), "{witness}");
    assert_eq!(
        (&witness["gives"], witness["values"].to_string()),
        (&"0".into(), r#"[["result","0"],["2 * n","14662"]]"#.into())
    );
    assert_eq!(oracle("code.length() >= 0")["reason"], "the formula itself throws NullPointerException");
    assert_eq!(oracle("result > 0")["reason"], "there is no such public member. Did you mean price?");
    assert_eq!(oracle("result != 1")["reason"], "no failure of it replays");

    let junit = read(&workspace, "out/junit.xml");
    assert!(junit.contains(r#"tests="21" failures="11" errors="0" skipped="0""#), "{junit}");
    assert!(junit.contains("invariants: this.size() &lt; 2"), "{junit}");
    assert_eq!(read(&workspace, FILE), saved);

    // One call could not find it again.
    let again = workspace.run(&["check", ".", "--method", "price", "--calls", "1", "--seed", "9"]);
    assert!(again.stdout.contains("Shelf.price(7331, "), "{}", again.stdout);
    assert!(again.stdout.contains("result is 0, 2 * n is 14662"), "{}", again.stdout);
}

#[test]
fn an_accepted_oracle_that_can_no_longer_be_tested_fails_with_the_cause() {
    let bodies = [
        (
            "throwing",
            "throw new IllegalStateException();",
            "no call returns: it throws java.lang.IllegalStateException",
        ),
        ("looping", "while (true) n++;", "no call returns: it runs out of steps"),
        ("exiting", "System.exit(1); return n;", "no call returns: it ends the JVM, which mantic does not allow"),
    ];
    let (mut source, mut file) = ("public class Fees {".to_owned(), "mantic oracles 1\nclass Fees\n".to_owned());
    for (name, body, _) in bodies {
        let guard = "if (n < 0) throw new IllegalArgumentException();";
        source += &format!("public static int {name}(int n) {{ {guard} {body} }}\n");
        file += &format!("{name}(int n)\n  requires n >= 0\n  ensures result == n\n");
    }
    let workspace = Workspace::new();
    workspace.write("src/Fees.java", source.clone() + "}");
    workspace.write("oracles/Fees.oracles", file);
    let (status, report) = check(&workspace, &[".", "--calls", "50"]);
    assert_eq!((status, oracles(&report).len()), (1, 6));
    for (name, oracle) in oracles(&report) {
        let (.., cause) = bodies.iter().find(|(other, ..)| *other == name).unwrap();
        assert_eq!((oracle["status"].as_str(), oracle["reason"].as_str()), (Some("untested"), Some(*cause)));
    }

    std::fs::remove_file(workspace.path().join("src/Fees.java")).unwrap();
    workspace.write("src/moved/Fees.java", format!("package moved; {source} }}"));
    let moved = workspace.run(&["check", "."]);
    assert!(moved.status == 1 && moved.stdout.contains("Did you mean moved.Fees?"), "{}", moved.stdout);
}

#[test]
fn calls_that_were_stopped_are_named_and_a_formula_cannot_hide_anothers_failure() {
    let workspace = Workspace::new();
    let source = "public class Jar { private int coins;
        public int empty() { coins = 0; return 0; }
        public int count() { return coins; }
        public void fill(boolean isLast) { if (isLast) System.exit(0); coins = 5; } }";
    workspace.write("src/Jar.java", source);
    let oracles = "fill(boolean isLast)\n  ensures this.empty() == 0\n  ensures this.count() == 0";
    workspace.write("oracles/Jar.oracles", format!("mantic oracles 1\nclass Jar\n{oracles}"));
    let shown = workspace.run(&["check", ".", "--calls", "100"]).stdout;
    assert!(shown.contains("Jar.fill(boolean) was judged on a part of its calls: a call ends the JVM"), "{shown}");
    assert!(shown.contains("1 held, 1 broken"), "{shown}");
}

#[test]
fn since_checks_what_a_change_reaches() {
    let workspace = shop(of_price("ensures result == 2 * n\nsize()\n\tensures result >= 0"));
    commit(&workspace);
    workspace.write("src/shop/Shelf.java", include_str!("Shelf.java").replace("items.size()", "items.size() + 1"));
    let (status, report) = check(&workspace, &["--since", "HEAD"]);
    let found: Vec<_> = oracles(&report).into_iter().map(|(name, it)| (name, it["status"].as_str().unwrap())).collect();
    assert_eq!((status, found), (0, vec![("size", "held")]));
}

#[test]
fn a_delta_fails_on_its_witness_in_one_version_and_holds_in_the_other() {
    let source = "public class Half { public static int of(int n) {\n+if (n < 0) throw new IllegalStateException();\nreturn n; } }";
    let workspace = Workspace::with_pair("Half.java", source);
    workspace.write("delta.json", workspace.json(&["old", "new", "--calls", "1000"]).to_string());
    for (version, failing) in [("old", "added"), ("new", "removed")] {
        let (status, report) = check(&workspace, &[version, "--from", "delta.json"]);
        assert_eq!(status, 1);
        for (_, oracle) in oracles(&report) {
            assert_eq!(oracle["status"], if oracle["delta"] == failing { "broken" } else { "held" }, "{oracle:#}");
        }
    }
}

#[test]
fn a_typo_has_its_place_a_caret_and_a_suggestion() {
    let workspace = shop(of_price(
        "ensures cod.isEmpty()\n\tensures code.lenght() > n\n\tthrows IlegalStateException if n\n\trequires result > 0",
    ));
    let ran = workspace.run(&["check", "."]);
    ran.assert_refused(
        2,
        &[
            "shop.Shelf.oracles:4: there is no parameter or field `cod`\n    ensures cod.isEmpty()\n            ^\nDid you mean code?",
            ":5: String has no method `lenght`\n    ensures code.lenght() > n\n                 ^\nDid you mean length?",
            ":6: there is no class `IlegalStateException`\n    throws IlegalStateException if n\n           ^\nDid you mean IllegalStateException",
            ":7: there is no `result` before the call",
        ],
    );
}

#[test]
fn a_folder_without_oracles_is_no_success() {
    Workspace::new().run(&["check", "."]).assert_refused(2, &["no accepted oracles in oracles", "--accept"]);
}
