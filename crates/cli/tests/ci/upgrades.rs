//! Whole releases: what shares a cause, what comes first, and what a project uses.

use crate::common::{Workspace, members, verdicts};

const LIBRARY: &str = "package lib;
public class Text {
    @CALLERS@
    private static int width(int n) {
-       return n;
+       return n == 7 ? 0 : n;
    }
    public static int lenient(int n) {
-       if (n < 0) throw new IllegalArgumentException();
        return n;
    }
    public static int strict(int n) {
+       if (n < 0) throw new IllegalArgumentException();
        return n;
    }
    public static int viaStrict(int n) { return strict(n); }
-   public static void gone() { }
-   public static void goneUnused() { }
+   public static void added() { }
    public interface Shape<T> { int area(T unit); }
    public static Shape<String> square() { return new Square(); }
    public static class Square implements Shape<String> {
-       public int area(String unit) { return 1; }
+       public int area(String unit) { return 2; }
-       public int area(int scale) { return 1; }
+       public int area(int scale) { return 2; }
    }
    public static class Base {
-       public int inherited() { return 1; }
+       public int inherited() { return 2; }
-       public String toString() { return \"a\"; }
+       public String toString() { return \"b\"; }
    }
}";

fn library() -> Workspace {
    let callers: String =
        (10..22).map(|n| format!("public static int pad{n}(int n) {{ return width(n); }}\n")).collect();
    Workspace::with_pair("lib/Text.java", &LIBRARY.replace("@CALLERS@", &callers))
}

#[test]
fn a_crowded_report_folds_each_cause_and_leads_with_calls_that_now_throw() {
    let workspace = library();
    workspace.write("report.json", workspace.json(&["old", "new", "--formulas", "0", "--calls", "500"]).to_string());
    let written = |format| workspace.run(&["merge", "report.json", "--format", format]).stdout;
    let (text, markdown) = (written("text"), written("markdown"));
    for report in [&text, &markdown] {
        assert!(report.contains("also changed through Text.width: pad11(int), pad12(int), "), "{report}");
        assert!(report.contains("also changed through it: viaStrict(int)") && !report.contains("pad11(7)"), "{report}");
    }
    let digest: Vec<_> = text.lines().skip_while(|line| !line.starts_with("Of 7 causes")).skip(1).take(7).collect();
    assert_eq!(digest[0], "    Text.strict(-1)    was -1, now throws IllegalArgumentException    and 1 more member");
    assert_eq!(digest[1], "    Text.pad10(7)    was 7, now 0    and 11 more members");
    assert!(digest[6].contains("lenient(-1)"), "{text}");
    assert!(markdown.split("#### ").nth(1).unwrap().starts_with("`Text.strict(int)`"), "{markdown}");
    assert!(written("html").contains("Text.pad11(7)") && written("sarif").contains("Text.pad11(7)"));
}

#[test]
fn an_upgrade_is_limited_to_what_a_project_uses() {
    let workspace = library();
    let app = "import lib.Text; class App extends Text.Base { Object run() {
        java.util.function.IntUnaryOperator pad = Text::pad12;
        Text.gone();
        return \"\" + Text.square().area(\"m\") + inherited() + Text.viaStrict(1) + new App(); } }";
    workspace.write("app/App.java", app);
    let report = workspace.json(&["old", "new", "--used-by", "app", "--formulas", "0", "--calls", "500"]);
    let names: Vec<_> = members(&report).iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["gone", "pad12", "viaStrict", "inherited", "toString", "area"]);
    assert_eq!(members(&report)[5]["params"][0], "java.lang.String");

    workspace.write("other/App.java", "class App { }");
    let ran = workspace.diff(&["old", "new", "--used-by", "other"]);
    ran.assert_refused(0, &["calls nothing of the old version"]);
    assert!(ran.stdout.starts_with("no edits\n\nNo change reaches a member that the project in `other` uses."));
}

#[test]
fn a_crowd_of_far_readers_is_left_to_the_member_that_writes() {
    let readers: String = (0..101).map(|n| format!("public int plus{n}() {{ return far() + {n}; }}\n")).collect();
    let source = format!(
        "package lib; public class Total {{ private int sum; {readers}
        private int far() {{ return farther(); }}
        private int farther() {{ return farthest(); }}
        private int farthest() {{ return sum; }}
-       public void add(int n) {{ sum += n; }}
+       public void add(int n) {{ sum += 2 * n; }}
        }}"
    );
    let report =
        Workspace::with_pair("lib/Total.java", &source).json(&["old", "new", "--formulas", "0", "--calls", "500"]);
    assert_eq!(verdicts(&report), ["add changed"]);
    assert_eq!(members(&report)[0]["edited"], true);
    assert!(report["warnings"][0].as_str().unwrap().starts_with("101 members far from any change"), "{report}");
}
