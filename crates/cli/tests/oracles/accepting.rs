//! From inference to accepted oracles, and on to a check that guards them.

use crate::common::{Ran, Workspace};
use crate::{commit, read};
use serde_json::json;
use std::fs::File;

const POM: &str = "<project><modelVersion>4.0.0</modelVersion>\
    <groupId>org.example</groupId><artifactId>bank</artifactId><version>1</version>\
    <properties><maven.compiler.release>17</maven.compiler.release></properties></project>";

const ACCOUNT: &str = "package bank;
public class Account {
    private int balance;
    public int getBalance() { return balance; }
    public void deposit(int amount) {
        if (amount < 0) throw new IllegalArgumentException();
        balance += amount;
    }
    public static int fee(int amount) { return amount + 1; }
}";

const SOURCE: &str = "src/main/java/bank/Account.java";
const FILE: &str = "oracles/bank.Account.oracles";

fn bank() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("pom.xml", POM);
    workspace.write(SOURCE, ACCOUNT);
    commit(&workspace);
    workspace
}

#[track_caller]
fn expect(workspace: &Workspace, status: i32, args: &[&str]) -> Ran {
    let ran = workspace.run(args);
    assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
    ran
}

#[test]
fn accepted_oracles_catch_a_bug_and_pass_its_fix() {
    let workspace = bank();
    expect(&workspace, 0, &["infer", "--accept", "--calls", "1500"]);
    let accepted = read(&workspace, FILE);
    assert!(accepted.starts_with("mantic oracles 2\nclass bank.Account\n"), "{accepted}");
    assert!(accepted.contains("\ndeposit(int amount)\n"), "{accepted}");
    commit(&workspace);

    workspace.write(SOURCE, ACCOUNT.replace("balance += amount", "balance += Math.min(amount, 1000)"));
    commit(&workspace);
    let failed = expect(&workspace, 1, &["check"]).stdout;
    assert!(failed.contains("broken    oracles/bank.Account.oracles:"), "{failed}");
    assert!(failed.contains("new Account().deposit("), "{failed}");

    workspace.write(SOURCE, ACCOUNT);
    commit(&workspace);
    let passed = expect(&workspace, 0, &["check"]).stdout;
    assert!(passed.contains(" held, 0 broken, 0 untested"), "{passed}");
    assert_eq!(read(&workspace, FILE), accepted);
}

#[test]
fn an_intended_change_replaces_what_was_inferred_and_fails_no_diff() {
    let workspace = bank();
    let head = "mantic oracles 1\r\nclass bank.Account\r\n\r\nfee(int n)\r\n\t# By the tariff.\r\n";
    let by_hand = "\tensures result != n + 2\r\n";
    workspace.write(FILE, format!("{head}\tensures result == n + 1  @inferred\r\n{by_hand}"));
    workspace.write(SOURCE, ACCOUNT.replace("amount + 1", "amount + 2"));
    let said = expect(&workspace, 0, &["diff", "--accept", "--fail-on", "changed", "--calls", "1500"]).stderr;
    assert!(said.contains("bank.Account.oracles:7 does not hold"), "{said}");
    let rewritten = read(&workspace, FILE);
    assert!(rewritten.starts_with(head) && rewritten.contains(by_hand), "{rewritten}");
    assert!(
        rewritten.contains("\tensures result == n + 2  @inferred\r\n") && !rewritten.contains("n + 1"),
        "{rewritten}"
    );

    let diff = ["diff", "--fail-on", "changed", "--seed", "5", "--calls", "300", "--formulas", "0"];
    assert!(expect(&workspace, 0, &diff).stdout.contains("changed, as acknowledged"));
    workspace.write(SOURCE, ACCOUNT.replace("amount + 1", "amount == 9 ? 0 : amount + 2"));
    expect(&workspace, 1, &diff);
}

#[test]
fn the_gate_tries_the_extremes_and_which_exception_comes_first() {
    let workspace = Workspace::new();
    // No branch or constant leads a search to either input.
    let source = "public class Odd {
        public static long plain(long a, long b, long c) { return Math.negateExact(a & b & c) & 0; }
        public static long rare(long a, long b) { return (a + 2) >> 63 & ~a >> 63 & (b + 2) >> 63 & ~b >> 63; } }";
    workspace.write("app/Odd.java", source);
    let oracles =
        "rare(long a, long b)\n  ensures result == 0\nplain(long a, long b, long c)\n  ensures !throws(Exception)";
    workspace.write("oracles/Odd.oracles", format!("mantic oracles 1\nclass Odd\n{oracles}"));
    let said = expect(&workspace, 0, &["export", "app", "--as", "randoop", "--calls", "1"]).stdout;
    assert_eq!(said.matches("Left out, as it failed").count(), 2, "{said}");
}

#[test]
fn the_gate_knows_that_two_looks_at_the_clock_may_fall_in_one_millisecond() {
    let workspace = bank();
    let lapse = "(int) ((-System.nanoTime() + System.nanoTime()) / 1_000_000)";
    workspace.write(SOURCE, ACCOUNT.replace("amount + 1", lapse));
    workspace
        .write(FILE, "mantic oracles 1\nclass bank.Account\nfee(int n)\n  ensures result >= 0\n  ensures result != 0");
    let said = expect(&workspace, 0, &["export", "--as", "randoop", "--calls", "100"]).stdout;
    assert!(said.starts_with("Left out, as it failed: Account.fee(int n) ensures result != 0\nWrote 1 "), "{said}");
}

#[test]
fn review_offers_what_passes_the_gate_and_asks_once() {
    let workspace = bank();
    workspace.write(SOURCE, ACCOUNT.replace("amount + 1", "new Object().hashCode()"));
    let oracle = |expr| json!({"kind": "post", "expr": expr, "short": expr, "source": "execution"});
    // The first holds wherever mantic searches, since every identity hash is 1 there.
    let exprs = ["result == 1", "amount != 31337", "result >= 0", "result > -1", "result > -2", "result > -3"];
    let member = json!({
        "class": "bank.Account", "name": "fee", "params": ["int"], "param_names": ["amount"], "verdict": "explored",
        "calls": 1, "other_witnesses": [], "oracles": exprs.map(oracle),
    });
    let report = json!({"format": 1, "command": "infer", "target": ".", "seed": 1, "members": [member], "classes": [], "warnings": []});
    workspace.write("report.json", report.to_string());
    let review = |answers: &str| {
        let mut command = workspace.mantic(&["review", "--from", "report.json", "--calls", "500"]);
        Ran::from(command.stdin(File::open(workspace.write("answers", answers)).unwrap()).output().unwrap())
    };

    let first = review("a\nwhat?\nr\ns\n");
    assert!(first.stdout.ends_with("4 new oracles: 1 accepted, 1 rejected, 2 left for later\n"), "{}", first.stdout);
    assert!(
        first.stderr.contains("Left out, as it failed: Account.fee(int amount) ensures result == 1"),
        "{}",
        first.stderr
    );
    let section = "fee(int amount)\n  ensures result >= 0  @inferred\n  rejected ensures result > -1\n";
    assert_eq!(read(&workspace, FILE), format!("mantic oracles 1\nclass bank.Account\n\n{section}"));
    assert!(review("q\n").stdout.starts_with("1/2  Account.fee(int amount)\n  ensures result > -2\n"));
}
