//! Gradle builds, with real Gradle. Each run of it takes seconds, so one test covers much.

use mantic_project::Version;

use crate::support::{Fixture, assert_says, file_names, main_printing};

#[test]
fn a_groovy_build_is_read_once_through_its_wrapper_and_compiled_by_javac() {
    let fixture = Fixture::repository();
    let ran = fixture.root.with_file_name("wrapper-ran");
    let app = "plugins { id 'java' }
        repositories { mavenCentral() }
        sourceSets.main.java.srcDirs = ['code']
        dependencies {
            implementation project(':lib')
            testImplementation 'junit:junit:4.13.2'
        }";
    let lib = "plugins { id 'java-library' }
        repositories { mavenCentral() }
        dependencies { api 'org.apache.commons:commons-lang3:3.5' }";
    let greeting = "package p; public class Lib { public static String word() { return \"hello\"; } }";
    let capitalised = main_printing("org.apache.commons.lang3.StringUtils.capitalize(Lib.word())");
    fixture
        .write("gradlew", format!("#!/bin/sh\r\ntouch '{}'\r\nexec gradle \"$@\"\r\n", ran.display()))
        .write("settings.gradle", "include 'app', 'lib'")
        .write("app/build.gradle", app)
        .write("app/code/p/Main.java", capitalised)
        .write(
            "app/src/test/java/p/MainTest.java",
            "package p; public class MainTest { @org.junit.Test public void a() { } }",
        )
        .write("lib/build.gradle", lib)
        .write("lib/src/main/java/p/Lib.java", greeting)
        .commit();
    fixture.write("lib/src/main/java/p/Lib.java", greeting.replace("hello", "bye")).commit();
    let before = fixture.snapshot();

    let old = fixture.build_in("app", "HEAD~1").unwrap();
    assert_eq!((fixture.run(&old).as_str(), old.classes.len(), &old.warnings[..]), ("Hello", 1, &[][..]));
    assert!(ran.exists());
    fixture.steps();
    let whole = fixture.build("HEAD").unwrap();
    assert_eq!((fixture.run(&whole).as_str(), whole.classes.len()), ("Bye", 2));
    let tests = fixture.toolchain.tests(&Version::single(&fixture.root, Some("HEAD")).unwrap(), &whole).unwrap();
    assert!(tests.classes[0].join("p/MainTest.class").is_file());
    assert!(file_names(&tests.class_path).contains(&"junit-4.13.2.jar"));
    assert!(!file_names(&whole.dependencies).contains(&"junit-4.13.2.jar"));
    assert!(fixture.steps().iter().all(|step| !step.contains("Gradle")));
    assert_eq!(fixture.snapshot(), before);
}

#[test]
fn a_kotlin_build_that_generates_sources_is_compiled_by_gradle_though_its_wrapper_fails() {
    let fixture = Fixture::new();
    let script = r#"plugins { java }
        val generate = tasks.register<Copy>("generate") {
            from("templates")
            into(layout.buildDirectory.dir("generated/stamp"))
            expand("version" to "1.2")
        }
        sourceSets["main"].java.srcDir(generate)"#;
    fixture
        .write("gradlew", "#!/bin/sh\necho 'java.net.UnknownHostException'; exit 1")
        .write("settings.gradle.kts", "")
        .write("build.gradle.kts", script)
        .write("templates/p/Stamp.java", "package p; class Stamp { static String of() { return \"$version\"; } }")
        .write("src/main/resources/p/name.txt", "v")
        .write(
            "src/main/java/p/Main.java",
            main_printing("(char) Main.class.getResourceAsStream(\"name.txt\").read() + Stamp.of()"),
        );
    let build = fixture.build(".").unwrap();
    assert_eq!((fixture.run(&build).as_str(), &build.warnings[..]), ("v1.2", &[][..]));
}

#[test]
fn a_build_that_gradle_cannot_read_is_taken_as_plain_sources() {
    let fixture = Fixture::new();
    fixture.write("gradlew", "#!/bin/sh\nprintf '* What went wrong:\\nNo such plugin\\n* Try:\\nmore'; exit 1");
    fixture.write("build.gradle", "").write("src/main/java/p/Main.java", main_printing("1"));
    assert_says(&fixture.build(".").unwrap().warnings.concat(), &["taken as plain sources: No such plugin"]);
    fixture.write("src/main/java/p/Main.java", main_printing("org.example.Library.f()"));
    assert_says(
        &fixture.build(".").unwrap_err(),
        &["does not compile", "Gradle cannot read its build: No such plugin"],
    );
}

#[test]
fn offline_a_wrapper_that_would_download_its_gradle_is_not_run() {
    let mut fixture = Fixture::new();
    fixture.toolchain.offline = true;
    fixture.toolchain.tuning.properties.push("code=elsewhere".into());
    let ran = fixture.root.with_file_name("wrapper-ran");
    fixture
        .write("gradlew", format!("#!/bin/sh\ntouch '{}'", ran.display()))
        .write("gradle/wrapper/gradle-wrapper.properties", "distributionUrl=file\\:///gone/gradle-0.1-bin.zip")
        .write("build.gradle", "plugins { id 'java' }\nsourceSets.main.java.srcDirs = [code]")
        .write("src/main/java/p/Main.java", main_printing("1"))
        .write("elsewhere/p/Main.java", main_printing("2"));
    assert_eq!((fixture.run(&fixture.build(".").unwrap()).as_str(), ran.exists()), ("2", false));
}
