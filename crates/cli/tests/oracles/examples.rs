//! Examples, from `--accept` to `check`, `mutate` and `export`.

use crate::common::Workspace;
use crate::{oracles, read};
use serde_json::Value;

const CLOCK: &str = r#"package shop;
public class Clock {
    public static String shown(int minutes) throws java.io.IOException {
        StringBuilder text = new StringBuilder();
        for (int rest = Math.floorMod(minutes, 1440), unit = 60; unit > 0; rest %= unit, unit /= 60) {
            text.append(rest / unit).append(unit == 60 ? 'h' : 'm');
        }
        return text.toString();
    }
    public static int twice(int n) { return n + n; }
}"#;

const FILE: &str = "oracles/shop.Clock.oracles";

#[test]
fn where_no_formula_gives_the_result_examples_are_kept_and_catch_a_bug() {
    let workspace = Workspace::new();
    workspace.write("app/shop/Clock.java", CLOCK);
    let run = |args: &[&str]| workspace.run(&[args, &["app", "--calls", "300"]].concat());
    assert_eq!(run(&["infer", "--accept"]).status, 0);
    let accepted = read(&workspace, FILE);
    let (shown, twice) = accepted.split_once("twice(").unwrap();
    assert!(shown.starts_with("mantic oracles 2\n") && shown.contains("\n  example Clock.shown("), "{accepted}");
    assert!(!twice.contains("example"), "{accepted}");
    assert_eq!(run(&["infer", "--accept", "--seed", "2"]).status, 0);
    assert_eq!(read(&workspace, FILE).matches("example").count(), accepted.matches("example").count());

    let mutated: Value = serde_json::from_str(&run(&["mutate", "--formulas", "0", "--format", "json"]).stdout).unwrap();
    let mutants = mutated["mutation"]["mutants"].as_array().unwrap();
    let letter = mutants.iter().find(|it| it["description"] == "replaced 109 with 110").unwrap();
    let killer = mutated.pointer(letter["killed_by"][0]["oracle"].as_str().unwrap()).unwrap();
    assert_eq!(killer["kind"], "example");

    assert_eq!(run(&["export", "--to", "out"]).status, 0);
    let tests = read(&workspace, "out/shop/ClockOraclesTest.java");
    assert!(tests.contains("m\", Clock.shown(") && tests.contains("() throws Exception {"), "{tests}");
    assert!(tests.contains("public class ClockOraclesTest {") && !tests.contains("Suppress"), "{tests}");

    workspace.write("app/shop/Clock.java", CLOCK.replace("'m'", "'M'"));
    let checked = run(&["check"]);
    assert!(checked.status == 1 && checked.stdout.contains("    example Clock.shown("), "{}", checked.stdout);
}

#[test]
fn an_example_by_hand_holds_is_broken_or_does_not_compile() {
    let workspace = Workspace::new();
    workspace.write("app/shop/Clock.java", CLOCK);
    let examples = [
        ("int n = 2; Clock.twice(n) gives 4L; Clock.twice(n) / 3.0 gives 1.3333333333", "held", ""),
        ("List.of().get(Clock.twice(1)) throws IndexOutOfBoundsException", "held", ""),
        ("Clock.twice(0) gives 0; Clock.twice(2) gives 5", "broken", "4"),
        ("Clock.twice(2) throws RuntimeException", "broken", "returns"),
        ("1 / Clock.twice(0) gives 1", "broken", "throws java.lang.ArithmeticException"),
        ("Clock.thrice(2) gives 6", "untested", ""),
    ];
    let lines = String::from_iter(examples.map(|(example, ..)| format!("  example {example}\n")));
    workspace.write(FILE, format!("mantic oracles 2\nclass shop.Clock\ntwice(int n)\n{lines}"));
    let ran = workspace.run(&["check", "app", "--format", "json"]);
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let fate =
        |(_, it): (_, &Value)| (it["status"].to_string(), it["witness"]["gives"].as_str().unwrap_or("").to_owned());
    let stated = examples.map(|(_, status, gives)| (format!("{status:?}"), gives.to_owned()));
    assert_eq!(Vec::from_iter(oracles(&report).into_iter().map(fate)), stated);
}

/// Its package leaves no room for a second call, if that counts towards the length of an example.
const DICE: &str = r#"package org.example.games.tabletop.accessories.randomised.polyhedral;
public abstract class Dice {
    protected abstract int roll();
    public int rollOne() { return roll(); }
    public int rollTwo() { return roll() + roll(); }
    public static class Loaded extends Dice {
        private int state;
        public Loaded() { this((int) System.nanoTime()); }
        public Loaded(int seed) { reseed(seed); }
        public void reseed(int seed) { state = seed ^ 77; }
        @Override protected int roll() { return (state = state * 1103515245 + 12345) >>> 16; }
    }
}"#;

#[test]
fn examples_of_a_generator_have_a_seed_and_catch_another_stream() {
    let workspace = Workspace::new();
    let source = "app/org/example/games/tabletop/accessories/randomised/polyhedral/Dice.java";
    workspace.write(source, DICE);
    let run = |args: &[&str]| workspace.run(&[args, &["app", "--calls", "300", "--method", "rollTwo"]].concat());
    assert_eq!(run(&["infer", "--accept"]).status, 0);
    assert_eq!(run(&["check"]).status, 0);
    workspace.write(source, DICE.replace("seed ^ 77", "seed | 77"));
    let checked = run(&["check"]);
    assert!(checked.status == 1 && checked.stdout.contains("    example "), "{}", checked.stdout);
}

#[test]
fn a_query_of_hidden_state_gets_an_example_in_which_other_methods_take_turns() {
    let source = r#"package shop;
public class Line {
    private final java.util.ArrayDeque<Integer> items = new java.util.ArrayDeque<>();
    public void add(int item) { items.addLast(item); }
    public void remove() { items.removeFirst(); }
    public String shown() { return items.toString(); }
}"#;
    let workspace = Workspace::new();
    workspace.write("app/shop/Line.java", source);
    assert_eq!(workspace.run(&["infer", "app", "--accept", "--calls", "300"]).status, 0);
    let accepted = read(&workspace, "oracles/shop.Line.oracles");
    let refills = |line: &str| line.split_once("remove()").is_some_and(|(_, later)| later.contains("add("));
    assert!(accepted.split_once("shown()\n").unwrap().1.lines().any(refills), "{accepted}");
}

#[test]
fn a_result_that_no_literal_spells_is_told_by_its_text() {
    let source = r##"package shop;
public class Labels {
    public interface Label {}
    public static Label of(int n) {
        return new Label() { @Override public String toString() { return "#" + Integer.toHexString(n); } };
    }
}"##;
    let workspace = Workspace::new();
    workspace.write("app/shop/Labels.java", source);
    assert_eq!(workspace.run(&["infer", "app", "--accept", "--calls", "300"]).status, 0);
    let accepted = read(&workspace, "oracles/shop.Labels.oracles");
    assert!(accepted.contains(".toString() gives \"#"), "{accepted}");
}
