//! The command lines of `docs` and `train`.

use crate::common::{Workspace, members};
use crate::{oracles, report};
use serde_json::{Value, json};
use std::fs;

const TILL: &str = "package shop;
public class Till extends missing.Machine {
    /** @param größe the size, must be positive */
    public void open(int größe, missing.Key key) { this does not compile; }

    public void close() {}
}";

fn till(bytes: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("app/shop/Till.java", bytes);
    workspace
}

#[test]
fn json_ties_each_oracle_to_its_tag_though_the_code_does_not_build() {
    let mut report = report(&till(TILL), &["app", "--method", "open"]);
    let tag = report["members"][0]["oracles"][0]["tag"].as_object_mut().unwrap();
    assert!(tag.remove("confidence").unwrap().as_f64() > Some(0.6));
    let [member] = members(&report) else { panic!("{report}") };
    assert_eq!((&member["class"], &member["params"]), (&json!("shop.Till"), &json!(["int", "missing.Key"])));
    let oracle = &member["oracles"][0];
    assert_eq!([&oracle["kind"], &oracle["expr"], &oracle["source"]], ["pre", "größe > 0", "javadoc"]);
    let text = "the size, must be positive";
    let tag = json!({"name": "param", "subject": "größe", "nth": 0, "text": text, "file": "shop/Till.java", "line": 3});
    assert_eq!(oracle["tag"], tag);
}

#[test]
fn text_quotes_the_tag() {
    let stdout = till(TILL).run(&["docs", "app"]).stdout;
    for words in ["requires größe > 0", "Till.java:3 @param größe the size, must be", "1 oracle for 1 of 2 members"]
    {
        assert!(stdout.contains(words), "{stdout}");
    }
}

#[test]
fn every_encoding_gives_the_same_oracles() {
    let latin1: Vec<u8> = TILL.replace('\n', "\r\n").chars().map(|c| c as u8).collect();
    let utf16: Vec<u8> = format!("\u{FEFF}{TILL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin1, utf16] {
        assert_eq!(oracles(&report(&till(bytes), &["app"])), ["open pre größe > 0"]);
    }
}

#[test]
fn mistakes_are_refused_with_a_remedy() {
    let workspace = till(TILL);
    workspace.write("newer.json", r#"{"format": 99, "scorer": "built-in"}"#);
    workspace.write("bad.jsonl", "\n{\"class\": \"shop.Till\"}");
    workspace.run(&["docs", "app", "--class", "Tilll"]).assert_refused(2, &["Did you mean shop.Till?"]);
    workspace.run(&["docs", "app", "--confidence", "80"]).assert_refused(2, &["from 0 to 1"]);
    workspace.run(&["docs", "app", "--weights", "newer.json"]).assert_refused(2, &["format 99", "Update mantic"]);
    workspace.run(&["train", "bad.jsonl", "--output", "w.json"]).assert_refused(2, &["bad.jsonl:2", "`method`"]);
}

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

#[test]
fn a_team_trains_on_its_own_labels_and_gets_the_same_weights_again() {
    let workspace = jargon();
    let weights = ["one.json", "two.json"].map(|file| {
        let ran = workspace.run(&["train", "ours.jsonl", "--output", file]);
        assert!(ran.stdout.contains("60 labelled (30 with an oracle)"), "{}{}", ran.stdout, ran.stderr);
        fs::read(workspace.path().join(file)).unwrap()
    });
    assert!(weights[0] == weights[1]);
    let given =
        |weights: &[&str]| oracles(&report(&workspace, &[&["app", "--class=Box0", "--class=Box1"], weights].concat()));
    assert_eq!(given(&["--weights", "one.json"]), ["put pre item != null"]);
    assert!(given(&[]).is_empty());
}

#[test]
fn the_data_sets_are_exported() {
    let workspace = jargon();
    assert_eq!(workspace.run(&["train", "ours.jsonl", "--export", "data"]).status, 0);
    let lines = |file: &str| -> Vec<Value> {
        let content = fs::read_to_string(workspace.path().join("data").join(file)).unwrap();
        content.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let (oracles, tokens) = (lines("oracles.jsonl"), lines("tokens.jsonl"));
    assert_eq!(
        (oracles.len(), &oracles[0]["text"], &oracles[0]["oracle"]),
        (60, &json!("solid"), &json!("item != null"))
    );
    assert_eq!(tokens[..4].iter().map(|it| &it["next"]).collect::<Vec<_>>(), ["item", "!=", "null", ";"]);
    assert!(tokens.iter().all(|it| it["legal"].as_array().unwrap().contains(&it["next"])));
}
