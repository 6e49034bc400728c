//! Folders and jars.

use std::fs;

use mantic_project::Version;

use crate::support::{Fixture, assert_says, main_printing};

#[test]
fn sources_classes_and_jars_all_run() {
    let fixture = Fixture::new();
    fixture.write("-v1/Main.java", main_printing("new R(4).n()") + " record R(int n) {}");
    let compiled = fixture.build("-v1").unwrap();
    assert_eq!(fixture.run(&compiled), "4");
    assert!(fixture.toolchain.sources(&compiled)[0].join("p/Main.java").is_file());
    let class = fs::read(compiled.classes[0].join("p/Main.class")).unwrap();
    assert_says(&String::from_utf8_lossy(&class), &["LocalVariableTable", "arguments"]);

    let classes = fixture.build(compiled.classes[0].to_str().unwrap()).unwrap();
    assert_eq!(classes.classes, compiled.classes);
    assert!(fixture.toolchain.sources(&classes).is_empty());

    fixture.jar(&compiled, &fixture.root.join("dist/app.jar"));
    fixture.write("dist/app-sources.jar", "");
    for name in ["dist/app.jar", "dist"] {
        let build = fixture.build(name).unwrap();
        assert_eq!(build.classes, [fixture.root.join("dist/app.jar")]);
        assert_eq!(fixture.toolchain.sources(&build), [fixture.root.join("dist/app-sources.jar")]);
    }
}

#[test]
fn the_extra_class_path_is_compiled_against_as_it_is_now() {
    let fixture = Fixture::new();
    fixture.write("app/Main.java", main_printing("q.Library.N"));
    assert_says(&fixture.build("app").unwrap_err(), &["Main.java:3: package q does not exist", "--classpath"]);

    let (app, _) = Version::pair(&fixture.root, Some("app"), Some("app")).unwrap();
    let jar = fixture.root.join("library.jar");
    for constant in ["1", "20000"] {
        fixture.write("library/Library.java", format!("package q; public interface Library {{ int N = {constant}; }}"));
        fixture.jar(&fixture.build("library").unwrap(), &jar);
        let build = fixture.toolchain.build(&app, std::slice::from_ref(&jar)).unwrap();
        assert_eq!(build.dependencies, [jar.as_path()]);
        assert_eq!(fixture.run(&build), constant);
    }
}

#[test]
fn what_holds_no_code_is_wrong_usage() {
    let fixture = Fixture::new();
    fixture.write("notes/todo.txt", "text");
    for (name, message) in [("notes", "holds no Java"), ("notes/todo.txt", "is not a jar")] {
        let error = fixture.build(name).unwrap_err();
        assert_says(&error, &[message]);
        assert!(error.is_usage());
    }
}
