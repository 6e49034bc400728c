//! A version's own tests.

use std::fs;

use mantic_project::{Tests, Version};

use crate::support::{Fixture, assert_says, dependency, file_names, level, pom};

fn tests_of(fixture: &Fixture, name: &str) -> Tests {
    let version = Version::single(&fixture.root, Some(name)).unwrap();
    fixture.toolchain.tests(&version, &fixture.toolchain.build(&version, &[]).unwrap()).unwrap()
}

#[test]
fn a_module_gets_its_test_dependencies_its_siblings_and_a_launcher_that_fits() {
    let fixture = Fixture::new();
    let modules = "<packaging>pom</packaging><modules><module>app</module><module>kit</module></modules>";
    let needed = [
        dependency("org.junit.jupiter:junit-jupiter-api:5.9.3", "<scope>test</scope>"),
        dependency("example.fixture:kit:1-SNAPSHOT", "<scope>test</scope>"),
        dependency("example.fixture:kit:1-SNAPSHOT", "<type>test-jar</type><scope>test</scope>"),
    ];
    let layout = "<build><testSourceDirectory>checks</testSourceDirectory></build>";
    fixture
        .write("pom.xml", pom("all", modules))
        .write("kit/pom.xml", pom("kit", &level("8")))
        .write("kit/src/main/java/p/Kit.java", "package p; public class Kit { }")
        .write("kit/src/test/java/p/Base.java", "package p; public class Base { Kit kit; }")
        .write(
            "app/pom.xml",
            pom("app", &format!("{}<dependencies>{}</dependencies>{layout}", level("8"), needed.concat())),
        )
        .write("app/src/main/java/p/App.java", "package p; public class App { }")
        .write("app/src/test/resources/p/data.txt", "data")
        .write("app/checks/p/Broken.java", "package p; class Broken { Gone gone; }")
        .write("app/checks/p/NeedsBroken.java", "package p; class NeedsBroken extends Broken { }")
        .write(
            "app/checks/p/AppTest.java",
            "package p; class AppTest extends Base { @org.junit.jupiter.api.Test void a() { var app = new App(); } }",
        );
    let before = fixture.snapshot();
    let tests = tests_of(&fixture, "app");
    assert_eq!(fixture.snapshot(), before);
    let has = |file: &str| tests.classes.iter().any(|classes| classes.join(file).is_file());
    assert!(has("p/AppTest.class") && has("p/data.txt") && !has("p/App.class") && !has("p/Kit.class"));
    assert_says(&tests.warnings.concat(), &["cannot find symbol", "Broken.java, NeedsBroken.java"]);
    let jars = file_names(&tests.class_path).join(" ");
    assert_says(&jars, &["junit-platform-launcher-1.9.3.jar", "junit-jupiter-engine-5.9.3.jar"]);
}

#[test]
fn the_tests_of_a_jar_lie_beside_it() {
    let fixture = Fixture::new();
    let build = fixture.write("lib/p/A.java", "package p; public class A { }").build("lib").unwrap();
    fixture.jar(&build, &fixture.root.join("a.jar"));
    assert!(tests_of(&fixture, "a.jar").classes.is_empty());
    fs::copy(fixture.root.join("a.jar"), fixture.root.join("a-tests.jar")).unwrap();
    assert_eq!(file_names(&tests_of(&fixture, "a.jar").classes), ["a-tests.jar"]);
}
