//! An acknowledgement covers the one change that it was given for.

use crate::common::{Workspace, members};

const SOURCE: &str = r#"package p;
public class Shop {
    public enum Size { SMALL, MEDIUM, LARGE }
    public static final int[] LIMITS = {1, 2};
    public static int rate() throws java.io.IOException { return Shop.class.getResourceAsStream("rate.txt").read(); }
    public static int rank(Size size) { return size.ordinal(); }
    public static int fee(int amount) { return amount + 1; }
}"#;

fn write(workspace: &Workspace, version: &str, edits: &[(&str, &str)], rate: &str) {
    let source = edits.iter().fold(SOURCE.to_owned(), |source, (old, new)| source.replace(old, new));
    workspace.write(&format!("{version}/src/main/java/p/Shop.java"), source);
    workspace.write(&format!("{version}/src/main/resources/p/rate.txt"), rate);
}

/// The changed members of `Shop` that are not acknowledged.
fn open_changes(workspace: &Workspace, more: &[&str]) -> Vec<String> {
    let args = ["old", "new", "--formulas", "0", "--calls", "200", "--class", "p.Shop"];
    let report = workspace.json(&[&args, more].concat());
    let open = members(&report).iter().filter(|it| it["verdict"] == "changed" && it["acknowledged"] != true);
    open.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_second_change_of_a_resource_an_enum_or_a_table_is_not_covered_by_the_first() {
    let workspace = Workspace::new();
    let fee = ("amount + 1", "amount + 2");
    let first = [fee, ("SMALL, MEDIUM, LARGE", "MEDIUM, SMALL, LARGE"), ("{1, 2}", "{3, 2}")];
    write(&workspace, "old", &[], "1");
    write(&workspace, "new", &first, "2");
    assert!(open_changes(&workspace, &["--accept"]).is_empty());

    // As after a rebase.
    for version in ["old", "new"] {
        workspace.write(&format!("{version}/src/main/resources/p/other.txt"), "x");
    }
    assert!(open_changes(&workspace, &["--seed", "7"]).is_empty());

    write(&workspace, "new", &[fee, ("SMALL, MEDIUM, LARGE", "LARGE, SMALL, MEDIUM"), ("{1, 2}", "{3, 4}")], "3");
    assert_eq!(open_changes(&workspace, &[]), ["LIMITS", "rank", "rate"]);

    // The same new code, in place of other code than was acknowledged.
    write(&workspace, "old", &[("amount + 1", "amount + 5")], "1");
    write(&workspace, "new", &first, "2");
    assert_eq!(open_changes(&workspace, &[]), ["fee"]);
}
