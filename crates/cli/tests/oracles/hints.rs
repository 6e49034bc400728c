//! Users' own terms and candidates.

use crate::common::{Workspace, toolchain};
use crate::oracles;

const GRID: &str = "public class Grid {
    public static int cells(int rows) { int n = 0; for (int i = 0; i < 256; i++) if (i % 16 < i / 16 && i / 16 < (rows & 15)) n++; return n; }
    public static int triangle(int n) { return (n & 15) * ((n & 15) - 1) / 2; }
}";

fn with_hint(lines: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("Grid.java", GRID);
    workspace.write("mantic.toml", format!("[[hints]]\nclass = 'Grid'\nmethod = 'cells'\n{lines}"));
    workspace
}

#[test]
fn a_term_enters_formulas_and_a_candidate_that_holds_is_reported() {
    let workspace = with_hint("terms = 'Grid.triangle(rows)'\ncandidates = ['result <= 105', 'requires rows > 0']");
    let ran = workspace.run(&["infer", ".", "--method", "cells", "--calls", "500", "--format", "json"]);
    assert!(ran.stderr.contains("as it failed: Grid.cells(int rows) requires rows > 0"), "{}", ran.stderr);
    let report = serde_json::from_str(&ran.stdout).unwrap();
    let found: Vec<_> = oracles(&report).iter().map(|(_, it)| format!("{} {}", it["source"], it["expr"])).collect();
    assert!(found.contains(&r#""execution" "result == Grid.triangle(rows)""#.into()), "{found:?}");
    assert!(found.contains(&r#""user" "result <= 105""#.into()), "{found:?}");
}

#[test]
fn a_hint_that_does_not_type_check_is_refused() {
    let words =
        ["hint for Grid.cells: there is no parameter or field `row`\n    1 + row\n        ^\nDid you mean rows?"];
    with_hint("terms = ['1 + row']").run(&["infer", "."]).assert_refused(2, &words);
    with_hint("terms = 'Grid.triangle(rows + 1)'").run(&["infer", "."]).assert_refused(2, &["a computed value"]);
}

#[test]
fn a_damaged_hint_is_read_or_shown_with_its_mistake() {
    let workspace = with_hint("");
    workspace.tool("javac", &["-d", "classes", "Grid.java"]);
    let toolchain = toolchain();
    let jdk_api = jvm::Installation::prepare(&toolchain).unwrap().jdk_api();
    let path = java::ClassPath::open(&[workspace.path().join("classes")], &[], &jdk_api).unwrap();
    let member = model::Member {
        class: "Grid".into(),
        name: "cells".into(),
        params: vec!["int".into()],
        param_names: vec!["rows".into()],
        ..model::Member::new(model::Verdict::Explored)
    };
    let contract = ::oracles::Topic::Member(&member).contract(&path).unwrap();
    let hints = [
        "Grid.triangle(rows) + sum(i, 0, rows, i * 2L)",
        "requires rows > 0 && \"é\".length() < rows",
        "throws IllegalStateException if rows < 0",
        "result <= 105 ==> old(rows) != 1",
    ];
    fuzz::each_variation(&hints, |hint| {
        let mistakes = [contract.term(&path, hint).err(), contract.candidate(&path, hint).err()];
        assert!(mistakes.iter().any(Option::is_none) || !hints.contains(&hint));
        mistakes.iter().flatten().for_each(|mistake| assert!(mistake.shown("here", hint).starts_with("here")));
    });
}
