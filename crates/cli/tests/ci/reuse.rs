//! A second push explores only what changed since the first, and gives the report that a fresh run would.

use crate::common::{Workspace, members, verdicts};
use serde_json::Value;

const PRICE: &str = r#"package shop;
public class Price {
    public static int discount(int amount) {
-       return amount > 100 ? 10 : 0;
+       return amount >= 100 ? 10 : 0;
    }
    public static String label(String name, char sign) {
-       return name + sign;
+       return name.trim() + sign;
    }
}"#;

/// No analysis leads from here to the rate.
const TAX: &str = r#"package shop;
public class Tax {
    public static int of(int amount) throws Exception {
        Class<?> rates = Class.forName("shop." + new StringBuilder("etaR").reverse());
        int rate = (int) rates.getMethod("lausu".transform(it -> new StringBuilder(it).reverse().toString())).invoke(null);
-       return amount * 2 + rate;
+       return amount + amount + rate;
    }
}"#;

const RATE: &str = "package shop;
public class Rate {
    public static int reduced() { return 7; }
    public static int usual() { return 1; }
}";

const ADDRESS: &str = "package shop;
public class Address {
    public static boolean isShort(int length) {
-       return length < 5;
+       return length < 6;
    }
}";

fn shop() -> Workspace {
    let workspace = Workspace::with_pair("shop/Price.java", PRICE);
    workspace.write_pair("shop/Tax.java", TAX);
    workspace.write_pair("shop/Rate.java", RATE);
    workspace
}

/// The report, and for how many members it says that it reused results.
fn diff(workspace: &Workspace, options: &[&str]) -> (Value, usize) {
    // Tests share a cache, so each needs an option of its own.
    let own = format!("--jvm-arg=-Dtest={}", workspace.path().file_name().unwrap().display());
    let ran = workspace.run(&[&["diff", "old", "new", "--format=json", &own], options].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let count = ran.stderr.split_once("Reusing earlier results for ").map(|(_, rest)| rest.split(' ').next().unwrap());
    (serde_json::from_str(&ran.stdout).unwrap(), count.map_or(0, |count| count.parse().unwrap()))
}

#[test]
fn an_unrelated_commit_leaves_the_results_as_they_were() {
    let workspace = shop();
    let (first, reused) = diff(&workspace, &[]);
    assert_eq!(
        (verdicts(&first), reused),
        (["discount changed", "label changed", "of same"].map(String::from).into(), 0)
    );
    assert_eq!(diff(&workspace, &[]), (first, 3));

    workspace.write_pair("shop/Address.java", ADDRESS);
    let (second, reused) = diff(&workspace, &[]);
    assert_eq!((members(&second).len(), reused), (4, 3));
    assert_eq!(diff(&workspace, &["--fresh"]), (second, 0));
}

#[test]
fn a_result_ends_with_any_method_that_its_calls_ran() {
    let workspace = shop();
    diff(&workspace, &[]);
    workspace.write("new/shop/Rate.java", RATE.replace('7', "\n8"));
    assert_eq!(diff(&workspace, &[]).1, 3);

    workspace.write("new/shop/Rate.java", RATE.replace('1', "2"));
    let (report, reused) = diff(&workspace, &[]);
    assert!(verdicts(&report).contains(&"of changed".into()), "{report:#}");
    assert_eq!(reused, 2);
}

#[test]
fn nothing_is_reused_with_other_options_or_resources() {
    let workspace = Workspace::with_pair("shop/Address.java", ADDRESS);
    let readable = workspace.write("data/lengths.txt", "5");
    for options in [&[][..], &["--seed=2"], &["--calls=500"], &["--formulas=0"]] {
        assert_eq!(diff(&workspace, options).1, 0, "{options:?}");
    }
    for _ in 0..2 {
        assert_eq!(diff(&workspace, &["--allow-read", readable.to_str().unwrap()]).1, 0);
    }
    assert_eq!(diff(&workspace, &[]).1, 1);
    workspace.write_pair("shop/lengths.properties", "short = 5");
    assert_eq!(diff(&workspace, &[]).1, 0);
}

#[test]
fn a_search_that_ran_out_of_time_is_not_kept() {
    let workspace = Workspace::with_pair("shop/Tax.java", TAX);
    workspace.write_pair("shop/Rate.java", RATE);
    for _ in 0..2 {
        let (report, reused) = diff(&workspace, &["--calls=1000000000", "--time=1s"]);
        assert_eq!((&members(&report)[0]["cut_short"], reused), (&true.into(), 0));
    }
}
