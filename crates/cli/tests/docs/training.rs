//! `mantic train`.

use crate::common::Workspace;
use crate::{oracles, report};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// A team whose comments have a word of their own for "not null".
fn jargon() -> Workspace {
    let (workspace, mut labels) = (Workspace::new(), String::new());
    for number in 0..60 {
        let (text, oracle) = if number % 2 == 0 { ("solid", json!("item != null")) } else { ("loose", Value::Null) };
        let method = format!("/** @param item {text} */ public void put(int size, Object item) {{}}");
        workspace.write(&format!("app/Box{number}.java"), format!("public class Box{number} {{ {method} }}"));
        let (class, params) = (format!("Box{number}"), ["int", "Object"]);
        let label = json!({"artifact": "./app", "class": class, "method": "put", "params": params,
                           "tag": "param", "subject": "item", "oracle": oracle});
        labels += &format!("{label}\n");
    }
    workspace.write("ours.jsonl", labels);
    workspace
}

fn given(workspace: &Workspace, options: &[&str]) -> Vec<String> {
    oracles(&report(workspace, &[&["app", "--class=Box0", "--class=Box1"], options].concat()))
}

#[test]
fn a_team_trains_on_its_own_labels_and_a_killed_training_goes_on() {
    let workspace = jargon();
    // The cache outlives the test, and must not have this training yet.
    let seed = format!("--seed={}", fastrand::u32(..));
    let args = ["train", "ours.jsonl", "--output=ours", &seed];
    let mut first = workspace.mantic(&args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(first.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("pass 2 of")));
    first.kill().and_then(|()| first.wait()).unwrap();

    let ran = workspace.run(&args);
    assert!(ran.stdout.contains("60 labelled (30 with an oracle)"), "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stderr.lines().any(|line| line.contains("pass 2 of") && line.contains("kept")));
    assert!(ran.stdout.lines().any(|line| line.starts_with("transformer alone") && line.ends_with("100.0%")), "{seed}");
    assert_eq!(given(&workspace, &["--weights=ours"]), ["put pre item != null"], "{seed}");
    assert!(given(&workspace, &[]).is_empty());
}

#[test]
fn the_built_in_scorer_is_trained_alone() {
    let workspace = jargon();
    assert_eq!(workspace.run(&["train", "ours.jsonl", "--model=built-in", "--output=ours.json"]).status, 0);
    assert_eq!(given(&workspace, &["--weights=ours.json"]), ["put pre item != null"]);
}

#[test]
fn wordings_become_examples_and_one_that_cannot_be_written_is_named() {
    let workspace = jargon();
    let wordings = "wordings 1\nclass Till: boolean isOpen()\nvoid take(int cents)\n\
        @param cents => cents > 0\n  some money\n@throws IllegalStateException => !this.isOpen()\n  after hours\n\
        post => this.isOpen()\n  Leaves it open.\n@param cents => cents < 100\n  small change\n";
    workspace.write("more.txt", wordings);
    let ran = workspace.run(&["train", "ours.jsonl", "more.txt", "--export=data"]);
    ran.assert_refused(0, &["more.txt:11 is left out", "`100`"]);
    let worded = lines(&workspace, "oracles.jsonl").into_iter().filter(|line| line["origin"] == "wording");
    let pairs = worded.filter_map(|it| Some(format!("{}: {}", it["text"].as_str()?, it["oracle"].as_str()?)));
    assert_eq!(
        Vec::from_iter(pairs),
        ["some money: cents > 0", "after hours: !this.isOpen()", "Leaves it open.: this.isOpen()"]
    );
}

/// The shipped weights hold all that `training/tune.py` writes.
#[test]
fn lessons_are_written_and_a_tuned_transformer_is_taken_as_it_is() {
    let workspace = jargon();
    assert_eq!(workspace.run(&["train", "ours.jsonl", "--lessons=lessons"]).status, 0);
    let lessons = fs::read(workspace.path().join("lessons")).unwrap();
    assert!(String::from_utf8_lossy(&lessons).contains(r#""kinds":{"dtype":"U32","shape":[60]"#));
    let train = |tuned| workspace.run(&["train", "ours.jsonl", "--output=ours", "--tuned", tuned]);
    train("lessons").assert_refused(2, &["no tuned transformer", "training/tune.py"]);

    workspace.write("tuned", include_bytes!("../../../scorers/weights.safetensors"));
    let ran = train("tuned");
    assert!(ran.status == 0 && !ran.stderr.contains("pass 1 of"), "{}", ran.stderr);
    let method = "/** @param item must not be null */ public void put(Object item) {}";
    workspace.write("other/Crate.java", format!("public class Crate {{ {method} }}"));
    let found = oracles(&report(&workspace, &["other", "--weights=ours", "--confidence=0.05"]));
    assert_eq!(found, ["put pre item != null"]);
}

#[test]
fn inferred_formulas_are_paired_with_the_tags_that_say_them() {
    let workspace = jargon();
    let source = "public class Dial {
        /** @return true if level is greater than 7 */ public static boolean isLoud(int level) { return level > 7; }
        /** @return the next one */ public static int next(int level) { return level + 1; }
    }";
    workspace.write("dial/Dial.java", source);
    assert_eq!(workspace.run(&["infer", "dial", "--format=json", "--output=dial.json"]).status, 0);
    assert_eq!(workspace.run(&["train", "ours.jsonl", "dial.json", "--export=data"]).status, 0);
    let mined = lines(&workspace, "oracles.jsonl").into_iter().filter(|line| line["origin"] == "formula");
    assert_eq!(Vec::from_iter(mined.map(|line| line["oracle"].clone())), ["result == (level > 7)"]);
}

fn lines(workspace: &Workspace, file: &str) -> Vec<Value> {
    let content = fs::read_to_string(workspace.path().join("data").join(file)).unwrap();
    content.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_data_sets_are_exported() {
    let workspace = jargon();
    assert_eq!(workspace.run(&["train", "ours.jsonl", "--export", "data"]).status, 0);
    let (oracles, tokens) = (lines(&workspace, "oracles.jsonl"), lines(&workspace, "tokens.jsonl"));
    assert_eq!(
        (oracles.len(), &oracles[0]["text"], &oracles[0]["oracle"]),
        (60, &json!("solid"), &json!("item != null"))
    );
    assert_eq!(tokens[..4].iter().map(|it| &it["next"]).collect::<Vec<_>>(), ["item", "!=", "null", ";"]);
    assert!(tokens.iter().all(|it| it["legal"].as_array().unwrap().contains(&it["next"])));
}
