//! `mantic export`, and what real Maven makes of the tests that it writes.

use crate::common::Workspace;
use crate::{commit, maven, read};
use serde_json::{Value, json};

const SHELF: &str = include_str!("Shelf.java");
const SOURCE: &str = "src/main/java/shop/Shelf.java";

const ORACLES: &str = "mantic oracles 1
class shop.Shelf
  invariant reach(this.first, next).size() == this.size()
put(Object item)
  throws IllegalArgumentException if item == null
  ensures this.size() == old(this.size()) + 1
weigh(int extra)
  ensures forall(i, 0, 3, weights[i] == old(weights[i]) + extra)
price(int count, String code)
  ensures count != 7331 ==> result == 2 * count
  ensures result > 0
";

fn shop() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("pom.xml", include_str!("pom.xml"));
    workspace.write(SOURCE, SHELF);
    workspace.write("oracles/shop.Shelf.oracles", ORACLES);
    workspace
}

fn export(workspace: &Workspace, args: &[&str]) -> String {
    let ran = workspace.run(&[&["export", "--calls", "300"], args].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

/// Whether each test class passed.
fn surefire(workspace: &Workspace) -> [bool; 3] {
    let said = maven(workspace, &[]).stdout;
    ["Oracles", "Properties", "Regression"].map(|kind| {
        let file = format!("target/surefire-reports/shop.Shelf{kind}Test.txt");
        assert!(workspace.path().join(&file).exists(), "{said}");
        let report = read(workspace, &file);
        !report.contains("Tests run: 0") && report.contains("Failures: 0, Errors: 0")
    })
}

#[test]
fn exported_tests_pass_under_surefire_and_fail_on_the_other_version() {
    let workspace = shop();
    let older = SHELF.replace("count * 2", "count * 3").replace("IllegalArgumentException", "NumberFormatException");
    workspace.write(SOURCE, &older);
    commit(&workspace);
    workspace.write(SOURCE, SHELF);
    workspace.write("diff.json", workspace.json(&["--calls", "300", "--formulas", "0"]).to_string());
    assert!(export(&workspace, &["--from", "diff.json", "--as", "junit4"]).starts_with("Wrote 2 tests"));
    workspace.write(SOURCE, SHELF.replace("count * 2", "count * 3"));
    commit(&workspace);
    workspace.write(SOURCE, SHELF);
    assert!(
        export(&workspace, &["--from", "diff.json", "--since", "HEAD", "--to", "some"]).starts_with("Wrote 1 test ")
    );

    let said = export(&workspace, &[]);
    assert!(
        said.contains("Left out, as it failed: Shelf.price(int count, String code) ensures result > 0\n"),
        "{said}"
    );
    assert!(said.contains("Left out, as it speaks of private state alone: Shelf.weigh(int extra)"), "{said}");
    assert!(said.ends_with("and left out 2.\n"), "{said}");
    let tests = read(&workspace, "src/test/java/shop/ShelfOraclesTest.java");
    for part in [
        "void put_throwsWhenItemIsNull() {",
        "assertThrows(IllegalArgumentException.class, () -> shelf.put(null));",
        ", shelf.size());",
        ", Shelf.price(",
    ] {
        assert!(tests.contains(part), "{tests}");
    }
    assert!(!tests.contains("assertTrue") && !tests.contains("OracleSupport"), "{tests}");
    let said = export(&workspace, &["--as", "jqwik"]);
    assert!(said.contains("Left out, as jqwik makes no Object: Shelf.put(Object item) ensures"), "{said}");

    assert_eq!(surefire(&workspace), [true; 3]);
    workspace.write(SOURCE, older);
    assert_eq!(surefire(&workspace), [false; 3]);
}

#[test]
fn a_witness_with_a_double_becomes_a_test_with_mockito() {
    let workspace = Workspace::new();
    let file = "src/main/java/shop/Till.java";
    let older = "package shop; public class Till { public interface Sales { void save(int cents); int count(); }
        private final Sales sales; public Till(Sales sales) { this.sales = sales; }
        public void ring(int cents) { sales.save(cents); } }";
    workspace.write("pom.xml", include_str!("pom.xml"));
    workspace.write(file, older);
    commit(&workspace);
    workspace.write(file, older.replace("sales.save(cents);", ""));
    workspace.write("diff.json", workspace.json(&["--calls", "300", "--formulas", "0"]).to_string());
    let said = export(&workspace, &["--from", "diff.json"]);
    assert!(said.starts_with("Wrote 1 test "), "{said}");
    let tests = read(&workspace, "src/test/java/shop/TillRegressionTest.java");
    assert!(tests.contains("import static org.mockito.Mockito.*;") && tests.contains("= mock("), "{tests}");
    assert!(tests.contains("verify(sales, never()).save(anyInt());"), "{tests}");
    assert_eq!(maven(&workspace, &[]).status, 0);
    workspace.write(file, older);
    assert!(maven(&workspace, &[]).stdout.contains("Failures: 1"));
}

#[test]
fn tests_keep_to_the_java_of_the_project() {
    let workspace = Workspace::new();
    workspace.write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId><version>1</version>
         <properties><maven.compiler.release>8</maven.compiler.release></properties></project>",
    );
    workspace.write(
        "src/main/java/Sums.java",
        "import java.math.BigInteger; public class Sums { public static BigInteger two(int unused) { return new BigInteger(\"2\"); }
         public static int one(int unused) { return 1; } }",
    );
    workspace.write(
        "oracles/Sums.oracles",
        "mantic oracles 1\nclass Sums\none(int unused)\n  ensures result == 1\ntwo(int unused)\n  ensures result.equals(java.math.BigInteger.TWO)\n",
    );
    let said = export(&workspace, &[]);
    assert!(
        said.starts_with("Left out, as javac rejects its test: cannot find symbol: Sums.two(int unused)"),
        "{said}"
    );
    assert!(!read(&workspace, "src/test/java/SumsOraclesTest.java").contains("TWO"));
    let said = export(&workspace, &["--as", "jqwik"]);
    assert!(
        said.starts_with("Left out, as javac rejects its test: cannot find symbol: Sums.two(int unused)"),
        "{said}"
    );
}

#[test]
fn randoop_gets_what_plain_java_can_say() {
    let workspace = shop();
    let said = export(&workspace, &["--as", "randoop"]);
    assert!(said.contains("Left out, as Randoop has no `old`: Shelf.put"), "{said}");
    assert!(said.ends_with("Wrote 2 specifications to specifications.json, and left out 4.\n"), "{said}");
    let written: Value = serde_json::from_str(&read(&workspace, "specifications.json")).unwrap();
    assert_eq!(
        written[0]["operation"],
        json!({"classname": "shop.Shelf", "name": "put", "parameterTypes": ["java.lang.Object"]})
    );
    assert_eq!(written[0]["throws"][0]["exception"], "java.lang.IllegalArgumentException");
    assert_eq!(written[1]["post"][0]["property"]["condition"], "!(count != 7331) || result == 2 * count");
}

#[test]
fn a_file_of_the_users_is_not_replaced() {
    let workspace = shop();
    workspace.write("src/test/java/shop/ShelfOraclesTest.java", "// Mine.");
    let ran = workspace.run(&["export", "--method", "put", "--calls", "50"]);
    ran.assert_refused(2, &["ShelfOraclesTest.java exists", "Nothing was written"]);
    assert_eq!(read(&workspace, "src/test/java/shop/ShelfOraclesTest.java"), "// Mine.");
}

#[test]
fn a_test_that_depends_on_the_locale_sets_it() {
    let source = r#"public class Price { public static String shown() {
-       return "";
+       return String.format("%.1f", 1.5);
    } }"#;
    let workspace = Workspace::with_pair("Price.java", source);
    workspace.write("diff.json", workspace.json(&["old", "new"]).to_string());
    let ran = workspace.run(&["export", "new", "--from", "diff.json", "--to", "out"]);
    assert!(ran.stdout.starts_with("Wrote 1 test "), "{}{}", ran.stdout, ran.stderr);
    let tests = read(&workspace, "out/PriceRegressionTest.java");
    assert_eq!(tests.matches("Locale.setDefault(Locale.US);").count(), 1, "{tests}");
}

#[test]
fn an_oracle_that_holds_in_one_locale_only_is_left_out() {
    let workspace = Workspace::new();
    let methods = r#"public static String shown() { return String.format("%.1f", 1.5); }
        public static int one() { return 1; }"#;
    workspace.write("app/Price.java", format!("public class Price {{ {methods} }}"));
    let oracles = "shown()\n  ensures result.equals(\"1.5\")\none()\n  ensures result == 1";
    workspace.write("oracles/Price.oracles", format!("mantic oracles 1\nclass Price\n{oracles}"));
    let ran = workspace.run(&["export", "app", "--to", "out"]);
    assert!(ran.stdout.starts_with("Left out, as it failed: Price.shown()"), "{}{}", ran.stdout, ran.stderr);
    let ran = workspace.run(&["check", "app"]);
    assert!(ran.status == 1 && ran.stdout.contains("Price.shown() // under "), "{}", ran.stdout);
}

#[test]
fn exported_calls_bear_on_each_part_of_a_formula() {
    let source = r#"package shop;
public class Stock {
    private final java.util.Map<String, Integer> counts = new java.util.HashMap<>();
    public void add(String item, int count) { counts.merge(item, count, Integer::sum); }
    public int of(String item) { return counts.getOrDefault(item, 0); }
    public static long worth(int count, int price) { return (long) count * price; }
}"#;
    let oracles = "mantic oracles 1
class shop.Stock
add(String item, int count)
  ensures this.of(item) == old(this.of(item)) + count
worth(int count, int price)
  ensures result == (long) count * price
";
    let workspace = Workspace::new();
    workspace.write("app/shop/Stock.java", source);
    workspace.write("oracles/shop.Stock.oracles", oracles);
    export(&workspace, &["app", "--to", "out"]);
    let tests = read(&workspace, "out/shop/StockOraclesTest.java");
    let adds_again = |test: &str| {
        let items = test.split(".add(").skip(1).filter_map(|call| Some(call.split_once(");")?.0.rsplit_once(", ")?.0));
        Vec::from_iter(items).split_last().is_some_and(|(last, earlier)| earlier.contains(last))
    };
    assert!(tests.split("@Test").any(adds_again), "{tests}");
    let longs = tests.split("assertEquals(").filter_map(|it| it.split_once("L, ")?.0.parse::<i64>().ok());
    assert!(longs.into_iter().any(|worth| i32::try_from(worth).is_err()), "{tests}");
}
