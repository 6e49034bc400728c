//! Maven projects.

use crate::support::{Fixture, assert_says, dependency, file_names, level, main_printing, pom};

#[test]
fn maven_is_asked_once_for_each_pom() {
    let fixture = Fixture::repository();
    let dependencies = dependency("org.ow2.asm:asm-tree:9.9.1", "<scope>provided</scope>")
        + &dependency("example.fixture:only-for-tests:1", "<scope>test</scope>");
    let resources = "<resources><resource><directory>data</directory><targetPath>p</targetPath>\
        <filtering>true</filtering><excludes><exclude>**/*.bak</exclude></excludes></resource></resources>";
    let rest = format!("{}<dependencies>{dependencies}</dependencies><build>{resources}</build>", level("11"));
    fixture.write("pom.xml", pom("app", &rest)).write("data/name", "${project.artifactId}").write("data/name.bak", "");
    fixture.write("src/main/java/module-info.java", "module app { requires org.objectweb.asm.tree; }");
    fixture.write("src/main/java/p/Main.java", main_printing("new org.objectweb.asm.tree.InsnList().size()")).commit();
    let first = fixture.build("HEAD").unwrap();
    assert_eq!(fixture.run(&first), "0");
    assert_eq!(file_names(&first.dependencies), ["asm-tree-9.9.1.jar", "asm-9.9.1.jar"]);
    assert!(first.warnings.is_empty() && !first.classes[0].join("p/name.bak").exists());

    fixture.steps();
    let resource = "new String(Main.class.getResourceAsStream(\"name\").readAllBytes())";
    fixture.write("src/main/java/p/Main.java", main_printing(resource)).commit();
    assert_eq!(fixture.run(&fixture.build("HEAD").unwrap()), "app");
    assert_eq!(fixture.steps(), ["Compiling HEAD"]);
}

#[test]
fn a_module_is_built_with_the_siblings_that_it_needs() {
    let fixture = Fixture::repository();
    let modules = "<modules><module>app</module><module>libs/core</module><module>other</module></modules>";
    fixture.write("pom.xml", pom("all", &format!("<packaging>pom</packaging>{modules}")));
    let needs_core = dependency("${project.groupId}:core:${project.version}", "");
    fixture.write("app/pom.xml", pom("app", &format!("<dependencies>{needs_core}</dependencies>")));
    fixture.write("app/src/main/java/p/Main.java", main_printing("q.Core.name()"));
    fixture.write("libs/core/pom.xml", pom("core", ""));
    let core = "package q; public class Core { public static String name() { return \"core\"; } }";
    fixture.write("libs/core/src/main/java/q/Core.java", core);
    fixture.write("other/pom.xml", pom("other", "")).write("other/src/main/java/Other.java", "class Other {}").commit();

    let all = fixture.build("HEAD").unwrap();
    assert_eq!((all.classes.len(), all.dependencies.len()), (3, 0));
    fixture.steps();
    let app = fixture.build_in("app/src/main", "HEAD").unwrap();
    assert_eq!((app.classes.len(), app.dependencies.len()), (1, 1));
    assert_eq!(fixture.steps(), [""; 0]);
    assert_eq!(fixture.run(&app), "core");
    assert_eq!(fixture.run(&fixture.build("./app").unwrap()), "core");
}

#[test]
fn generated_sources_come_from_a_real_build_in_a_copy() {
    // The second level is one that Maven's own compiler then refuses.
    for (java, warnings) in [("17", 0), ("1.5", 1)] {
        let fixture = Fixture::new();
        let generator = "<build><plugins><plugin><groupId>org.codehaus.mojo</groupId>\
            <artifactId>templating-maven-plugin</artifactId><version>3.0.0</version><executions><execution>\
            <goals><goal>filter-sources</goal></goals><configuration><sourceDirectory>templates</sourceDirectory>\
            </configuration></execution></executions></plugin></plugins></build>";
        fixture.write("pom.xml", pom("app", &(level(java) + generator)));
        fixture.write("templates/p/Name.java", "package p; interface Name { String IS = \"${project.artifactId}\"; }");
        fixture.write("src/main/java/p/Main.java", main_printing("Name.IS"));
        let before = fixture.snapshot();
        let build = fixture.build(".").unwrap();
        assert_eq!(fixture.run(&build), "app");
        assert_eq!(build.warnings.len(), warnings, "{:?}", build.warnings);
        assert!(fixture.toolchain.sources(&build)[0].join("p/Name.java").is_file());
        assert!(before == fixture.snapshot(), "the project was written to");

        fixture.steps();
        fixture.build(".").unwrap();
        assert_eq!(fixture.steps(), [""; 0]);
    }
}

#[test]
fn a_mistake_fails_the_build_and_is_named() {
    let fixture = Fixture::new();
    fixture.write("pom.xml", pom("app", &level("17"))).write("src/main/java/p/Fine.java", "package p; class Fine {}");
    fixture.write("src/main/java/p/Main.java", main_printing("1 + true"));
    let error = fixture.build(".").unwrap_err();
    assert_says(&error, &[". does not compile", "src/main/java/p/Main.java:3: bad operand types"]);
    assert!(!error.is_usage());

    fixture.write("pom.xml", pom("app", &level("99")));
    assert_says(&fixture.build(".").unwrap_err(), &["JDK 99 or later"]);
    fixture.write("pom.xml", "<project>");
    assert_says(&fixture.build(".").unwrap_err(), &["pom.xml is not valid XML"]);
}
