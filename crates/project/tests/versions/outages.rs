//! A repository that is down fails the run. Whatever was built without it would not be the user's code.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use mantic_project::Tuning;

use crate::support::{Fixture, assert_says, dependency, level, main_printing, pom};

const PARENT: &str =
    "<parent><groupId>example.fixture</groupId><artifactId>far</artifactId><version>1</version></parent>";

/// The address of a server that answers every request with an error.
fn broken_repository() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            let _ = stream.write_all(b"HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        }
    });
    url
}

/// One of its files needs a library, and the other does not.
fn project() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("src/main/java/p/Adapter.java", "package p; import far.Thing; class Adapter { Thing thing; }");
    fixture.write("src/main/java/p/Main.java", main_printing("1"));
    fixture
}

#[track_caller]
fn assert_fails_first_with(fixture: &Fixture, version: &str, parts: &[&str]) {
    let error = fixture.build(version).unwrap_err();
    assert!(!error.is_usage());
    assert_says(&error.to_string().split(".java:").next().unwrap(), parts);
}

#[test]
fn neither_a_parent_nor_a_dependency_is_done_without() {
    let (fixture, url) = (project(), broken_repository());
    let repositories = format!("<repositories><repository><id>team</id><url>{url}</url></repository></repositories>");
    let needs = format!("<dependencies>{}</dependencies>", dependency("example.fixture:far:1", ""));
    fixture.write("pom.xml", pom("app", &format!("{PARENT}{repositories}{needs}")));
    assert_fails_first_with(&fixture, ".", &["Maven cannot read the build of .", &url, "Check the network"]);
    fixture.write("pom.xml", pom("app", &format!("{}{repositories}{needs}", level("1.5"))));
    assert_fails_first_with(&fixture, ".", &["cannot get the dependencies of .", &url]);
}

#[test]
fn a_parent_that_is_not_found_does_not_make_the_code_old() {
    let fixture = project();
    let needs = format!("<dependencies>{}</dependencies>", dependency("example.fixture:far:${far.version}", ""));
    fixture.write("pom.xml", pom("app", &format!("{PARENT}{needs}")));
    assert_fails_first_with(&fixture, ".", &["does not compile", "Non-resolvable parent POM"]);
}

#[test]
fn nor_are_the_dependencies_of_a_jar() {
    let (mut fixture, url) = (Fixture::new(), broken_repository());
    let needs = format!("<dependencies>{}</dependencies>", dependency("example.fixture:far:1", ""));
    fixture.write("src/p/Main.java", main_printing("1")).write("src/META-INF/maven/a/b/pom.xml", pom("app", &needs));
    fixture.jar(&fixture.build(".").unwrap(), &fixture.root.join("app.jar"));
    assert_says(&fixture.build("app.jar").unwrap().warnings.concat(), &["cannot get example.fixture:far:1"]);

    let repositories = format!("<repositories><repository><id>team</id><url>{url}</url></repository></repositories>");
    let profile = format!("<profile><id>p</id><activation><jdk>[9,)</jdk></activation>{repositories}</profile>");
    fixture.write("settings.xml", format!("<settings><profiles>{profile}</profiles></settings>"));
    fixture.toolchain.tuning = Tuning { maven_settings: Some(fixture.root.join("settings.xml")), ..Tuning::default() };
    assert_fails_first_with(&fixture, "app.jar", &["cannot get the dependencies of app.jar", &url]);
}

#[test]
fn nor_what_a_gradle_build_runs_with() {
    let (fixture, url) = (Fixture::new(), broken_repository());
    let script = format!(
        "plugins {{ id 'java' }}
        repositories {{ maven {{ url = '{url}' }} }}
        dependencies {{ runtimeOnly 'example.fixture:far:1' }}"
    );
    fixture.write("build.gradle", script).write("src/main/java/p/Main.java", main_printing("1"));
    assert_fails_first_with(&fixture, ".", &["cannot get the dependencies of .", &url]);
}
