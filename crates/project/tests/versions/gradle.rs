//! Gradle builds, with real Gradle. Each run of it takes seconds, so one test covers much.

use mantic_project::Version;

use crate::support::{Fixture, assert_says, file_names, main_printing, unbuilt};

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
fn an_unnamed_build_has_the_same_name_in_every_copy() {
    let fixture = Fixture::new();
    fixture
        .write("build.gradle", "plugins { id 'java' }\nprocessResources { expand(name: project.name) }")
        .write("src/main/resources/p/name.txt", "$name")
        .write(
            "src/main/java/p/Main.java",
            main_printing("new String(Main.class.getResourceAsStream(\"name.txt\").readAllBytes())"),
        );
    assert_eq!(fixture.run(&fixture.build(".").unwrap()), "project");
}

#[test]
fn a_build_that_gradle_cannot_read_is_taken_as_plain_sources() {
    let fixture = Fixture::new();
    fixture.write("gradlew", "#!/bin/sh\nprintf '* What went wrong:\\nNo such plugin\\n* Try:\\nmore'; exit 1");
    fixture.write("build.gradle", "").write("src/main/java/p/Main.java", main_printing("1"));
    let build = fixture.build(".").unwrap();
    assert_says(&build.warnings.concat(), &["taken as plain sources: No such plugin"]);
    assert_eq!(unbuilt(&build), ["build.gradle"]);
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

#[test]
fn code_runs_with_the_runtime_version_that_any_file_names_and_needs_no_toolchain() {
    let fixture = Fixture::repository();
    ["1", "2", "3"].iter().for_each(|version| fixture.publish("repo", ("library", version), version));
    let script = "plugins { id 'java' }
        java.toolchain { languageVersion = JavaLanguageVersion.of(11); vendor = JvmVendorSpec.HEWLETT_PACKARD }
        repositories { maven { url = uri('repo') } }
        dependencies {
            implementation 'example.fixture:library:1'
            runtimeOnly 'example.fixture:library:' + file('versions' + '.props').text
        }";
    fixture.write("build.gradle", script).write("versions.props", "2");
    fixture.write("src/main/java/p/Main.java", main_printing("q.Library.NAME + q.Library.name()")).commit();
    let build = fixture.build("HEAD").unwrap();
    assert_eq!((fixture.run(&build).as_str(), &build.warnings[..]), ("12", &[][..]));
    assert_eq!(file_names(&build.dependencies), ["library-2.jar"]);

    fixture.write("versions.props", "3").commit();
    assert_eq!(fixture.run(&fixture.build("HEAD").unwrap()), "13");

    // Filtering is Gradle's own work, so this one is compiled by Gradle.
    fixture.write("build.gradle", format!("{script}\nprocessResources {{ expand(letter: 'x') }}"));
    fixture.write("src/main/resources/name", "$letter");
    fixture
        .write("src/main/java/p/Main.java", main_printing("(char) Main.class.getResourceAsStream(\"/name\").read()"));
    assert_eq!(fixture.run(&fixture.build_work_tree().unwrap()), "x");
}
