//! Projects that today's Maven and JDK refuse.

use crate::support::{Fixture, assert_says, dependency, file_names, level, main_printing, pom, unbuilt};

/// Since JDBC 4.1 a driver must also have `getParentLogger`.
const OLD_DRIVER: &str = "package p; import java.sql.*; public class OldDriver implements Driver {
    public Connection connect(String url, java.util.Properties info) { return null; }
    public boolean acceptsURL(String url) { return false; }
    public DriverPropertyInfo[] getPropertyInfo(String url, java.util.Properties info) { return null; }
    public int getMajorVersion() { return 1; }
    public int getMinorVersion() { return 0; }
    public boolean jdbcCompliant() { return false; } }";

#[test]
fn a_dead_parent_latin_1_and_enum_as_a_name_do_not_matter() {
    let fixture = Fixture::new();
    let parent = "<parent><groupId>example.fixture</groupId><artifactId>gone</artifactId><version>1</version></parent>";
    fixture.write("pom.xml", pom("app", &(level("1.3") + parent)));
    fixture.write("src/java/p/Main.java", main_printing("Old.letter(\"\")"));
    let old = b"package p; class Old { static int letter(String enum) { return (enum + \"\xe9\").charAt(0); } }";
    fixture.write("src/java/p/Old.java", old);
    let build = fixture.build(".").unwrap();
    assert_eq!(fixture.run(&build), "233");
    assert_says(&build.warnings.join("\n"), &["taken as written", "example.fixture:gone", "`enum_` in Old.java"]);

    fixture.steps();
    assert_eq!(fixture.build(".").unwrap().warnings, build.warnings);
    assert_eq!(fixture.steps(), [""; 0]);
}

#[test]
fn a_dead_repository_and_a_lost_dependency_cost_only_what_needs_them() {
    let fixture = Fixture::new();
    let repositories = "<repositories><repository><id>old</id><url>defunct:/maven</url></repository></repositories>";
    let dependencies = dependency("example.fixture:lost:1", "") + &dependency("org.ow2.asm:asm:9.9.1", "");
    let rest = format!("{}{repositories}<dependencies>{dependencies}</dependencies>", level("1.5"));
    fixture.write("pom.xml", pom("app", &rest));
    fixture.write("src/main/java/p/Main.java", main_printing("org.objectweb.asm.Type.INT_TYPE"));
    fixture.write("src/main/java/p/Adapter.java", "package p; import lost.Thing; class Adapter { Thing thing; }");
    let build = fixture.build(".").unwrap();
    assert_eq!(fixture.run(&build), "I");
    assert_eq!(file_names(&build.dependencies), ["asm-9.9.1.jar"]);
    assert_says(&build.warnings.join("\n"), &["cannot get example.fixture:lost:1", "Adapter.java"]);
    assert_eq!(unbuilt(&build), ["pom.xml", "src/main/java/p/Adapter.java"]);
}

#[test]
fn what_the_jdk_broke_is_left_out_but_a_mistake_is_not() {
    let fixture = Fixture::new();
    fixture.write("project.xml", format!("<project>{}</project>", level("1.4")));
    fixture.write("src/java/p/OldDriver.java", OLD_DRIVER).write("src/java/p/Main.java", main_printing("1"));
    fixture.write("src/java/p/Pool.java", "package p; class Pool { OldDriver driver; }");
    let build = fixture.build(".").unwrap();
    assert_eq!(fixture.run(&build), "1");
    assert_says(&build.warnings[0], &["left out", "OldDriver.java, Pool.java"]);
    assert_eq!(unbuilt(&build), ["src/java/p/OldDriver.java", "src/java/p/Pool.java"]);

    fixture.write("src/java/p/Main.java", main_printing("misspelt"));
    assert_says(&fixture.build(".").unwrap_err(), &["Main.java:3: cannot find symbol"]);
}

#[test]
fn nothing_is_left_out_of_current_code() {
    let fixture = Fixture::new();
    fixture.write("pom.xml", pom("app", &level("8")));
    fixture.write("src/main/java/p/OldDriver.java", OLD_DRIVER).write("src/main/java/p/Main.java", main_printing("1"));
    assert_says(&fixture.build(".").unwrap_err(), &["getParentLogger"]);
}

#[test]
fn code_that_a_later_java_refuses_is_compiled_as_an_earlier_one() {
    let fixture = Fixture::new();
    fixture.write("Main.java", main_printing("Old.twice(2)"));
    fixture.write("Old.java", "package p; class Old { static int twice(int _) { return _ + _; } }");
    assert_eq!(fixture.run(&fixture.build(".").unwrap()), "4");
}

#[test]
fn a_comparison_from_before_generics_gets_its_cast() {
    let fixture = Fixture::new();
    fixture.write("project.xml", format!("<project>{}</project>", level("1.3")));
    fixture.write("src/java/p/Main.java", main_printing("Old.order(\"a\", \"c\")"));
    let old = "package p; class Old {\r\n\tstatic int order(String é, Object b) { \
        return é.compareTo(b) + é.compareTo(b); } }";
    fixture.write("src/java/p/Old.java", old);
    let build = fixture.build(".").unwrap();
    assert_eq!(fixture.run(&build), "-4");
    assert_eq!(build.warnings, [""; 0]);
}

#[test]
fn a_project_file_in_utf_16_is_read() {
    let fixture = Fixture::new();
    let xml = "\u{feff}<project><build><sourceDirectory>code</sourceDirectory></build></project>";
    fixture.write("project.xml", Vec::from_iter(xml.encode_utf16().flat_map(u16::to_le_bytes)));
    fixture.write("code/p/Main.java", main_printing("\"named\""));
    fixture.write("src/main/java/p/Main.java", main_printing("\"usual\""));
    assert_eq!(fixture.run(&fixture.build(".").unwrap()), "named");
}
