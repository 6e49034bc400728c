//! Every edit is accounted for, and no gate passes what was not checked.

use crate::common::{Workspace, members, verdicts};
use serde_json::Value;

/// Each as `status: what`.
fn edits(report: &Value) -> Vec<String> {
    let told = |it: &Value| format!("{}: {}", it["status"].as_str().unwrap(), it["what"].as_str().unwrap());
    report["edits"].as_array().unwrap().iter().map(told).collect()
}

const DECLARED: &str = "package p;
import java.lang.annotation.*;
-public class Form implements java.io.Serializable {
+public class Form implements java.io.Serializable, Cloneable {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
    public @interface Size {
-       int max() default 10;
+       int max() default 20;
    }
-   public record Line(@Size(max = 1) String text) { }
+   public record Line(@Size(max = 2) String text) { }
-   private static final long serialVersionUID = 1L;
+   private static final long serialVersionUID = 2L;
-   @Size
    public String name;
+   transient
    private int[] cache;
-   private java.util.List<@Size String> tags;
+   private java.util.List<String> tags;
-   synchronized
    public void send(
+       @Size(max = 5)
        String to) { }
+   @Deprecated
    public void aging() { }
}";

#[test]
fn edits_outside_the_code_are_quoted_and_fail_the_gate() {
    let workspace = Workspace::with_pair("src/main/java/p/Form.java", DECLARED);
    workspace.write_pair("src/main/resources/app.properties", "-pool=5\n+pool=50\n+# a comment\nname=x");
    workspace.write_pair("src/main/resources/quiet.properties", "+# a comment\nname=x");
    workspace.write_pair("src/main/resources/META-INF/persistence.xml", "-<a/>\n+<b/>");
    workspace.write_pair("src/main/java11/p/B.java", "-class B { }\n+class B { int n; }");
    workspace.write_pair("src/main/java11/p/Untouched.java", "class Untouched { }");
    workspace.write_pair("src/test/java/p/BTest.java", "-class BTest { }\n+class BTest { int n; }");
    workspace.write_pair("README.md", "-old\n+new");
    let report = workspace.json(&["old", "new"]);
    let expected = [
        "`@Size(max = 1)` became `@Size(max = 2)` on `Line.text`",
        "`default 10` became `default 20` on `Size.max()`",
        "`@Size` was removed from `Form.name`",
        "`@Size(max = 5)` was added to parameter 1 of `Form.send(String)`",
        "`<@Size>` was removed from `Form.tags`",
        "`transient` was added to `Form.cache`",
        "`synchronized` was removed from `Form.send(String)`",
        "`implements java.lang.Cloneable` was added to `Form`",
        "`serialVersionUID = 1L` became `serialVersionUID = 2L` on `Form`",
        "`META-INF/persistence.xml` was edited",
        "`pool` went from `5` to `50` in `app.properties`",
        "`src/main/java11/p/B.java` was edited",
    ];
    assert_eq!(edits(&report), expected.map(|what| format!("unchecked: {what}")));
    assert_eq!(
        verdicts(&report),
        ["name unexplored", "send unexplored", "tags unexplored", "text unexplored", "max unexplored"]
    );

    workspace.write("report.json", report.to_string());
    let merged = |args: &[&str]| workspace.run(&[&["merge", "report.json"], args].concat());
    assert_eq!(merged(&["--fail-on", "changed"]).status, 0);
    for format in ["text", "markdown", "html", "sarif"] {
        let ran = merged(&["--fail-on", "unexplored", "--format", format]);
        assert_eq!(ran.status, 1);
        for quoted in ["`transient` was added to", "`@Size` was removed from", "`pool` went from"] {
            assert!(ran.stdout.contains(quoted), "no {quoted} in {}", ran.stdout);
        }
        assert!(format == "sarif" || ran.stdout.contains("12 edits: 12 were not checked"), "{}", ran.stdout);
        assert!(!ran.stdout.contains("<details>") && !ran.stdout.contains("No change reaches"), "{}", ran.stdout);
    }
}

#[test]
fn an_unchecked_edit_fails_the_gate_with_no_member_to_stand_for_it() {
    let workspace = Workspace::with_pair("src/p/A.java", "package p; public class A { }");
    for (version, source) in [("old", "class L { }"), ("new", "class L { int n; }")] {
        workspace.write("L.java", source);
        workspace.tool("javac", &["-d", "lib", "L.java"]);
        let jar = format!("repo/x/lib/{version}/lib-{}.jar", version.len() + usize::from(version == "new"));
        workspace.write(&jar, "");
        workspace.tool("jar", &["cf", &jar, "-C", "lib", "."]);
        let dependency = format!(
            "<dependency><groupId>x</groupId><artifactId>lib</artifactId><version>1</version><scope>system</scope>\
             <systemPath>{}</systemPath></dependency>",
            workspace.path().join(&jar).display()
        );
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>a</artifactId><version>1</version>\
             <build><sourceDirectory>src</sourceDirectory></build><dependencies>{dependency}</dependencies></project>"
        );
        workspace.write(&format!("{version}/pom.xml"), pom);
    }
    let ran = workspace.diff(&["old", "new", "--fail-on", "unexplored"]);
    assert_eq!(ran.status, 1, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.starts_with("1 edit: 1 was not checked\n"), "{}", ran.stdout);
    assert!(ran.stdout.contains("the dependency `lib` went from 3 to 4"), "{}", ran.stdout);
}

const METHODS: &str = "package p;
public class Till {
-   public static final int LIMIT = 1;
+   public static final int LIMIT = 2;
    public static int total(int net) { return rounded(net) + tax(net); }
    public static int round(int net) { return rounded(net); }
-   private static int rounded(int net) { return net / 10 * 10; }
+   private static int rounded(int net) { return net - net % 10; }
    public static int due(int net) { return tax(net); }
-   private static int tax(int net) { return net / 5; }
+   private static int tax(int net) { return net / 4; }
-   private static int unused() { return 1; }
+   private static int unused() { return 2; }
-   public static int gone() { return 1; }
+   public static int come() { return 1; }
+   public static class Drawer { public int open() { return 1; } }
}";

#[test]
fn each_edited_method_gets_its_own_status_in_one_run_or_in_shards() {
    let workspace = Workspace::with_pair("p/Till.java", METHODS);
    let report = workspace.json(&["old", "new", "--calls", "2000"]);
    let expected = [
        "added: `Till.come()` was added",
        "removed: `Till.gone()` was removed",
        "same: `Till.rounded(int)` was edited",
        "changed: `Till.tax(int)` was edited",
        "unchecked: `Till.unused()` was edited",
        "changed: `Till.LIMIT` was edited",
        "added: `Drawer` was added",
    ];
    assert_eq!(edits(&report), expected);
    for shard in ["1/2", "2/2"] {
        let ran = workspace.diff(&["old", "new", "--calls", "2000", "--shard", shard]);
        workspace.write(&format!("shards/{}.json", &shard[..1]), ran.stdout);
    }
    let merged = workspace.run(&["merge", "shards", "--format", "json"]);
    assert_eq!(serde_json::from_str::<Value>(&merged.stdout).unwrap(), report);
}

#[test]
fn edited_code_that_no_public_member_reaches_is_run_in_its_package() {
    let source = "package shop; class Pages { int size(int asked) {\n-return Math.min(asked, 100);\n+return Math.min(asked, 50);\n} }";
    let workspace = Workspace::with_pair("shop/Pages.java", source);
    let report = workspace.json(&["old", "new"]);
    assert_eq!(edits(&report), ["changed: `Pages.size(int)` was edited"]);
    let witness = &members(&report)[0]["witness"];
    assert_eq!(witness["package"], "shop");

    let main = "public static void main(String[] args)";
    let call = witness["java"].as_str().unwrap();
    workspace.write("Show.java", format!("package shop; class Show {{ {main} {{ System.out.print({call}); }} }}"));
    for version in ["old", "new"] {
        workspace.tool("javac", &["-d", "classes", "Show.java", &format!("{version}/shop/Pages.java")]);
        assert_eq!(workspace.tool("java", &["-cp", "classes", "shop.Show"]), witness[version]);
    }

    // What is accepted of it must not trouble a later check of the public members.
    assert_eq!(workspace.diff(&["-C", "new", "../old", ".", "--accept"]).status, 0);
    assert_eq!(workspace.diff(&["-C", "new", "../old", ".", "--fail-on", "changed"]).status, 0);
    let checked = workspace.run(&["check", "-C", "new", "."]);
    assert_ne!(checked.status, 1, "{}{}", checked.stdout, checked.stderr);
}

#[test]
fn a_new_endless_loop_is_a_change_to_the_gate_until_it_is_accepted() {
    let source = "package p; public class A { public static int steps(int n) { int count = 0;
-for (int i = n % 9; i > 0; i -= 2) count++;
+for (int i = Math.max(n % 9, 0); i != 0; i -= 2) { count++; i = Math.max(i, -1); }
return count; } }";
    let workspace = Workspace::with_pair("p/A.java", source);
    let gate =
        |more: &[&str]| workspace.diff(&[&["old", "new", "--calls", "300", "--fail-on", "changed"], more].concat());
    let ran = gate(&[]);
    assert!(ran.status == 1 && ran.stdout.contains("exhausted"), "{}", ran.stdout);
    gate(&["--accept"]);
    assert_eq!(gate(&[]).status, 0);
}

#[test]
fn a_changed_resource_keeps_only_its_own_readers_from_being_the_same() {
    let source = "package p; public class Texts {
        private static int size(java.io.InputStream in) throws Exception { return in.readAllBytes().length; }
        public static int rules() throws Exception { return size(Texts.class.getResourceAsStream(\"rules.txt\")); }
        public static int help() throws Exception { return size(Texts.class.getResourceAsStream(\"help.txt\")); } }";
    let workspace = Workspace::with_pair("src/main/java/p/Texts.java", source);
    workspace.write_pair("src/main/resources/p/rules.txt", "-a\n+b");
    workspace.write_pair("src/main/resources/p/help.txt", "a");
    let report = workspace.json(&["old", "new"]);
    assert_eq!(verdicts(&report), ["help same", "rules unexplored"]);
    assert_eq!(edits(&report), ["unchecked: `p/rules.txt` was edited"]);
}
