//! The command line of `docs`, and what `train` refuses.

use crate::common::{Workspace, members};
use crate::{oracles, report};
use serde_json::json;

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

#[test]
fn package_private_code_is_read_and_untranslated_tags_are_listed_on_request() {
    let workspace = Workspace::new();
    let method = "/** @param size must be positive\n * @param mood how it feels */ void open(int size, int mood) {}";
    workspace.write("app/shop/Till.java", format!("package shop; class Till {{ {method} }}"));
    let args = ["docs", "app", "--model=built-in", "--class=Till", "--package-private"];
    let shown = workspace.run(&[&args[..], &["shop", "--untranslated"]].concat()).stdout;
    assert!(shown.contains("requires size > 0") && shown.contains("no oracle: Till.java:2 @param mood"), "{shown}");
    assert_eq!(shown.matches("no oracle").count(), 1);
    assert!(!workspace.run(&[&args[..], &["shop"]].concat()).stdout.contains("no oracle"));
    workspace.run(&[&args[..], &["shoq"]].concat()).assert_refused(2, &["Did you mean shop?"]);
}
