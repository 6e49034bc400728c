//! The contract of the command line: versions, options, output and exit statuses.

mod common;

use common::{Ran, Workspace, members, verdicts};
use serde_json::json;
use std::collections::BTreeSet;
use std::fs;

const SHOP: &str = r#"package shop;
public class Price {
    public static int discount(int amount) {
-       return amount > 100 ? 10 : 0;
+       return amount >= 100 ? 10 : 0;
    }
    public static int twice(int amount) {
-       return amount * 2;
+       return amount + amount;
    }
    public static int untouched(int amount) {
        return amount;
    }
    public static String label() {
-       return "plain";
+       return "\033[2J\n";
    }
}"#;

const POM: &str = "<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></project>";

fn shop() -> Workspace {
    Workspace::with_pair("shop/Price.java", SHOP)
}

#[test]
fn json_has_the_fields_of_the_contract() {
    let report = shop().json(&["old", "new", "--method", "discount"]);
    assert_eq!((&report["format"], &report["command"]), (&json!(1), &json!("diff")));
    let [member] = members(&report) else { panic!("{report}") };
    assert_eq!(
        (&member["class"], &member["params"], &member["verdict"]),
        (&json!("shop.Price"), &json!(["int"]), &json!("changed"))
    );
    let witness = json!({"java": "shop.Price.discount(100)", "old": "0", "new": "10",
                         "short": "Price.discount(100)", "old_kind": "value", "new_kind": "value",
                         "arguments": "Object[] manticArguments = {100};"});
    assert_eq!(member["witness"], witness);
    assert_eq!(
        member["when"],
        json!({"expr": "amount == 100", "short": "amount == 100", "sufficient": true, "necessary": true})
    );
    assert!(member["calls"].as_u64().unwrap() > 0);
    let added = member["oracles"].as_array().unwrap().iter().find(|oracle| oracle["delta"] == "added").unwrap();
    let expected = json!({"kind": "post", "expr": added["expr"], "short": added["short"], "delta": "added", "source": "execution",
                          "exception": null, "tag": null, "witness": witness});
    assert_eq!(*added, expected);
}

#[test]
fn text_is_plain_in_a_pipe_and_coloured_on_request() {
    let workspace = shop();
    let plain = workspace.diff(&["old", "new"]).stdout;
    for line in [
        "shop.Price\n  discount(int)  changed\n    differs exactly when amount == 100\n",
        "    Price.discount(100)    was 0, now 10\n",
        r#"    Price.label()    was "plain", now "\u001b[2J\n""#,
        "  twice(int)  same in ",
        "\n2 changed, 1 same, 0 unexplored    ",
    ] {
        assert!(plain.contains(line), "no `{line}` in:\n{plain}");
    }
    assert!(!plain.contains('\x1b') && !plain.contains("untouched"), "{plain}");
    let coloured = Ran::from(workspace.command(&["old", "new"]).env("CLICOLOR_FORCE", "1").output().unwrap()).stdout;
    assert!(coloured.contains("\x1b[31mchanged") && !coloured.contains("\x1b[2J"), "{coloured}");
}

#[test]
fn options_choose_the_members() {
    let workspace = shop();
    let chosen = |options: &[&str]| {
        verdicts(&workspace.json(&[&["old", "new", "--calls", "2000", "--formulas", "0"], options].concat()))
    };
    assert_eq!(chosen(&["--class", "shop.*", "--exclude", "Price.label"]), ["discount changed", "twice same"]);
    assert_eq!(
        chosen(&["--class", "Price", "--method", "un*", "--method", "Price"]),
        ["<init> same", "untouched same"]
    );
    assert_eq!(
        chosen(&["--all", "--exclude", "*.?is*"]),
        ["<init> same", "label changed", "twice same", "untouched same"]
    );
}

#[test]
fn a_member_whose_result_runs_changed_code_gets_more_calls_than_a_getter() {
    let source = "public class Views {
        public static java.util.function.IntSupplier of(int n) {
            return new java.util.function.IntSupplier() { public int getAsInt() { return outer(n); } };
        }
        public static int outer(int n) { return inner(n); }
        public static int inner(int n) { return twice(n); }
-       public static int twice(int n) { return n + n; }
+       public static int twice(int n) { return 2 * n; }
    }";
    let report = Workspace::with_pair("Views.java", source).json(&["old", "new", "--method", "of"]);
    assert!(members(&report)[0]["calls"].as_u64().unwrap() > 5_000, "{report}");
}

#[test]
fn a_getter_is_not_cleared_without_the_changed_code_that_fills_it() {
    let source = "public class Tag {
        private final String name;
-       public Tag(String text) { name = text; }
+       public Tag(String text) { name = text != null && text.hashCode() == 20_311_225 ? null : text; }
        public String name() { return name; }
    }";
    let with_initialiser =
        source.replacen('{', "{\n+ static final Object SIGNS = java.util.regex.Pattern.compile(\"a\");", 1);
    let with_factory =
        source.replace("public Tag(String text) { name =", "public static Tag of(String text) { return new Tag(");
    let with_factory = with_factory
        .replace("text; }", "text); }")
        .replace("final String name;", "final String name; private Tag(String text) { name = text; }");
    for source in [source, &with_initialiser, &with_factory] {
        let report =
            Workspace::with_pair("Tag.java", source).json(&["old", "new", "--method", "name", "--calls", "200"]);
        assert_eq!(verdicts(&report), ["name unexplored"]);
        assert!(members(&report)[0]["reason"].as_str().unwrap().contains("leaves out that code at"), "{report}");
    }
}

#[test]
fn method_can_name_one_overload() {
    let source = "public class Pad {
        public static int pad(int width) { return width; }
        public static int pad(java.util.Map<String, Integer> widths, String... names) { return 1; }
    }";
    let workspace = Workspace::with_pair("Pad.java", source);
    let params = |method| {
        let report = workspace.json(&["old", "new", "--calls", "10", "--method", method]);
        Vec::from_iter(members(&report).iter().map(|member| member["params"].as_array().unwrap().len()))
    };
    assert_eq!(params("pad(int)"), [1]);
    assert_eq!(params("pad(final Map<String, Integer> widths, java.lang.String... names)"), [2]);
    assert_eq!(params("pad()"), [1, 2]);
    workspace.diff(&["old", "new", "--method", "pad(long)"]).assert_refused(2, &["pad(long)", "pad(Map, String[])"]);
}

/// No search would find these texts, since the code knows only their hashes.
#[test]
fn the_literals_of_tests_and_comments_are_tried_unless_they_are_secret() {
    let member = |name: &str, text: &str| {
        let hash = text.bytes().fold(0i32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        format!(
            "public static boolean {name}(String text) {{\n- return false;\n+ return text != null && text.hashCode() == {hash};\n}}\n"
        )
    };
    let texts = [
        ("coupon", "SPRING-2031"),
        ("note", "see the rear door"),
        ("order", "item;count\n7;2\n"),
        ("login", "hunter2!"),
    ];
    let [coupon, note, order, login] = texts.map(|(name, text)| member(name, text));
    let source = format!(
        "public class Till {{\n{coupon}/** As in {{@code note(\"see the rear door\")}}. */\n{note}{order}{login}}}"
    );
    let workspace = Workspace::with_pair("src/main/java/Till.java", &source);
    let test = r#"class TillTest { void all() { Till.coupon("SPRING-" + "2031"); load("/order.csv"); String password = "hunter2!"; } }"#;
    workspace.write("new/src/test/java/TillTest.java", test);
    workspace.write("new/src/test/resources/order.csv", texts[2].1);
    let report = workspace.json(&["old", "new", "--calls", "500", "--formulas", "0"]);
    assert_eq!(verdicts(&report), ["coupon changed", "login unexplored", "note changed", "order changed"]);
}

#[test]
fn preserved_formulas_are_shown_on_request() {
    let workspace = shop();
    let oracles = |options: &[&str]| {
        members(&workspace.json(&[&["old", "new", "--method", "untouched"], options].concat()))[0]["oracles"].clone()
    };
    assert_eq!(oracles(&[]), json!([]));
    let preserved = &oracles(&["--preserved"])[0];
    assert_eq!((&preserved["expr"], &preserved["delta"]), (&json!("result == amount"), &json!("preserved")));
}

#[test]
fn fail_on_sets_the_exit_status_and_output_names_a_file() {
    let workspace = shop();
    let ran = workspace.diff(&["old", "new", "--fail-on", "flaky,changed", "--output", "report.txt"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(fs::read_to_string(workspace.path().join("report.txt")).unwrap().contains("discount(int)  changed"));
    assert_eq!(workspace.diff(&["old", "new", "--method", "twice", "--fail-on", "changed"]).status, 0);
}

#[test]
fn the_answer_depends_on_the_seed_and_not_on_the_jobs() {
    let workspace = Workspace::new();
    for class in ["Price", "Fee", "Tax"] {
        workspace.write_pair(&format!("shop/{class}.java"), &SHOP.replace("Price", class));
    }
    let report = |jobs| workspace.json(&["old", "new", "--seed", "7", "--jobs", jobs]);
    assert_eq!(report("1"), report("3"));
}

#[test]
fn calls_is_the_budget_and_time_a_ceiling() {
    let workspace = shop();
    let twice = |options: &[&str]| {
        members(&workspace.json(&[&["old", "new", "--method", "twice"], options].concat()))[0].clone()
    };
    assert_eq!(twice(&["--calls", "1234"])["calls"], 1234);
    assert_eq!(twice(&["--calls", "1000000000000", "--time", "3s"])["cut_short"], true);
}

#[test]
fn commits_and_the_work_tree_are_compared_without_touching_the_tree() {
    let workspace = shop();
    let git = |args: &[&str]| {
        workspace.tool(
            "git",
            &[&["-C", "repo", "-c", "user.name=test", "-c", "user.email=test@example.invalid"], args].concat(),
        )
    };
    let source = "repo/src/main/java/shop/Price.java";
    let place = |version: &str| {
        workspace.write(source, fs::read(workspace.path().join(version).join("shop/Price.java")).unwrap())
    };
    workspace.write("repo/pom.xml", POM);
    place("old");
    git(&["init", "-q"]);
    git(&["add", "."]);
    git(&["commit", "-qm", "first"]);
    place("new");
    let expected = ["discount changed", "label changed", "twice same"];
    assert_eq!(verdicts(&workspace.json(&["-C", "repo"])), expected);
    assert_eq!(git(&["status", "--porcelain", "--ignored"]), " M src/main/java/shop/Price.java\n");

    git(&["commit", "-qam", "second"]);
    git(&["clone", "-q", "--bare", ".", "../bare.git"]);
    assert_eq!(verdicts(&workspace.json(&["-C", "bare.git", "HEAD~1..HEAD"])), expected);
    let again = workspace.diff(&["-C", "repo", "HEAD~1", "HEAD"]);
    assert_eq!((again.status, again.stderr.as_str()), (0, ""), "a second run builds nothing");
    assert!(workspace.diff(&["-C", "repo"]).stdout.starts_with("no edits\n\nNo change reaches a public member."));
    workspace.diff(&["-C", "repo", "HEDA"]).assert_refused(2, &["HEDA", "HEAD"]);
}

#[test]
fn a_real_release_pair_gives_its_known_change() {
    let [old, new] = ["3.5", "3.6"].map(|version| format!("org.apache.commons:commons-lang3:{version}"));
    let report = Workspace::new().json(&[
        &old,
        &new,
        "--class",
        "StringUtils",
        "--method",
        "isAnyEmpty",
        "--method",
        "getLevenshteinDistance",
    ]);
    assert_eq!(verdicts(&report), ["getLevenshteinDistance same", "getLevenshteinDistance same", "isAnyEmpty changed"]);
    assert_eq!(members(&report)[2]["oracles"][1]["expr"], "css == null || css.length == 0 ==> !result");
}

/// The worker patches the JDK's own classes, which differ from one release to the next.
#[test]
fn every_installed_jdk_gives_the_same_verdicts() {
    let installed =
        fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().filter_map(|it| it.path().canonicalize().ok());
    let usable = installed.filter_map(|home| project::Jdk::find(Some(&home)).ok());
    let homes: BTreeSet<_> = usable.chain([project::Jdk::find(None).unwrap()]).map(|jdk| jdk.home).collect();
    for home in homes {
        let report = shop().json(&["old", "new", "--calls", "3000", "--jdk", home.to_str().unwrap()]);
        assert_eq!(verdicts(&report), ["discount changed", "label changed", "twice same"], "{}", home.display());
    }
}

#[test]
fn a_factory_builds_what_mantic_cannot() {
    let source = "package shop;
public abstract class Account {
    Account() {}
    protected abstract int balance();
    public boolean isRich() {
-       return balance() > 500;
+       return balance() >= 500;
    }
}";
    let workspace = Workspace::with_pair("shop/Account.java", source);
    let ran = workspace.diff(&["old", "new"]);
    ran.assert_refused(3, &["not one call ran"]);
    assert!(ran.stdout.contains("A factory method would help for shop.Account."), "{}", ran.stdout);

    let samples = "package shop; public class Samples { public static Account account(int money) {
        return new Account() { protected int balance() { return money; } }; } }";
    workspace.write("help/Samples.java", samples);
    workspace.tool("javac", &["-d", "samples", "-sourcepath", "old", "-implicit:none", "help/Samples.java"]);
    workspace.write("mantic.toml", "classpath = 'samples'\nfactory = ['shop.Samples.account']\n");
    let report = workspace.json(&["old", "new"]);
    assert_eq!(members(&report)[0]["witness"]["java"], "shop.Samples.account(500).isRich()");
    workspace
        .diff(&["old", "new", "--factory", "shop.Samples.acount"])
        .assert_refused(2, &["no factory `shop.Samples.acount`"]);
}

#[test]
fn the_configuration_reads_alike_however_it_was_saved() {
    let workspace = shop();
    let text = "# caf\u{e9}\nmethod = \"twice\"\ncalls = 500\ntime = \"5m\"\nfail-on = [\"changed\"]\n";
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for bytes in [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(), utf16, latin1] {
        workspace.write("mantic.toml", bytes);
        let report = workspace.json(&["old", "new"]);
        assert_eq!((verdicts(&report), &members(&report)[0]["calls"]), (vec!["twice same".into()], &json!(500)));
    }
    assert_eq!(members(&workspace.json(&["old", "new", "--calls", "70"]))[0]["calls"], 70);
    workspace.write("mantic.toml", "seed = 1\ncals = 5\n");
    workspace.diff(&["old", "new"]).assert_refused(2, &["mantic.toml", "line 2", "`cals`", "`calls`"]);
}

#[test]
fn bad_input_gets_its_cause_and_remedy() {
    let workspace = shop();
    let refused = |options: &[&str], status, words: &[&str]| {
        workspace.diff(&[&["old", "new"], options].concat()).assert_refused(status, words)
    };
    refused(&["--class", "Prise"], 2, &["`Prise`", "Did you mean shop.Price?"]);
    refused(&["--method", "discont"], 2, &["Did you mean discount?"]);
    refused(&["--time", "soon"], 2, &["90s"]);
    refused(&["--fail-on", "chagned"], 2, &["changed"]);
    refused(&["--output", "nowhere/report.txt"], 2, &["nowhere"]);
    refused(&["-C", "nowhere"], 2, &["nowhere"]);
    refused(&["--jvm-arg", "-XX:+NoSuchOption"], 3, &["NoSuchOption", "--jvm-arg"]);
    let mut without_java = workspace.command(&["old", "new"]);
    Ran::from(without_java.env_remove("JAVA_HOME").env("PATH", "").output().unwrap()).assert_refused(3, &["JDK"]);
    workspace.write("new/shop/Price.java", "package shop; public class Price { int x = ; }");
    refused(&[], 3, &["Price.java:1", "illegal start of expression"]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_jvm_outlives_an_interrupted_or_killed_run() {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    fn eventually(what: &str, holds: impl Fn() -> bool) {
        assert!(
            (0..1200).any(|_| holds() || {
                std::thread::sleep(Duration::from_millis(100));
                false
            }),
            "{what}"
        );
    }

    for signal in ["INT", "KILL"] {
        let marker = format!("-Dmantic.test={signal}{}", std::process::id());
        let is_worker = |process: &fs::DirEntry| {
            let words =
                String::from_utf8_lossy(&fs::read(process.path().join("cmdline")).unwrap_or_default()).into_owned();
            words.contains(&marker) && words.contains("mantic.worker.Worker")
        };
        let workers = || fs::read_dir("/proc").unwrap().flatten().filter(is_worker).count();
        let workspace = shop();
        let mut command = workspace.command(&["old", "new", "--calls", "1000000000000", "--jvm-arg", &marker]);
        let mut run = command.stderr(Stdio::null()).spawn().unwrap();
        eventually("the workers start", || workers() == 2);
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
        assert_eq!(run.wait().unwrap().code(), (signal == "INT").then_some(130));
        eventually("the workers end", || workers() == 0);
    }
}

#[test]
fn the_answer_does_not_depend_on_when_a_weak_map_is_collected() {
    let source = "import java.util.*;
public class Seen {
    private static final Map<Object, Object> SEEN = new WeakHashMap<>();
    public static int weigh(String name) {
        SEEN.put(new StringBuilder(name), null);
        int steps = 0;
        for (Object other : SEEN.keySet()) steps++;
-       return name.length() * 2 + steps - steps;
+       return name.length() + name.length() + steps - steps;
    }
}";
    let workspace = Workspace::with_pair("Seen.java", source);
    let report = |young| workspace.json(&["old", "new", "--jvm-arg", young]);
    assert_eq!(report("-Xmn2m"), report("-Xmn24m"));
}
