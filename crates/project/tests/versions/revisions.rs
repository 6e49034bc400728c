//! Commits and the work tree.

use std::fs;

use crate::support::{Fixture, assert_says, main_printing};

#[test]
fn the_work_tree_has_its_edits_and_is_left_untouched() {
    let fixture = Fixture::repository();
    fixture.write(".gitignore", "Ignored.java").write("src/p/Gone.java", "package p; class Gone {}");
    fixture.write("src/p/Main.java", main_printing("\"committed\"")).commit();
    fixture.write("src/p/Main.java", main_printing("Untracked.NAME"));
    fixture.write("src/p/Untracked.java", "package p; class Untracked { static String NAME = \"edited\"; }");
    fixture.write("src/p/Ignored.java", "not Java");
    fs::remove_file(fixture.root.join("src/p/Gone.java")).unwrap();
    let before = fixture.snapshot();

    let edited = fixture.build_work_tree().unwrap();
    assert_eq!(fixture.run(&edited), "edited");
    assert!(!edited.classes[0].join("p/Gone.class").exists());
    assert_eq!(fixture.run(&fixture.build("HEAD").unwrap()), "committed");
    assert!(before == fixture.snapshot(), "the project was written to");
}

#[test]
fn the_same_sources_are_compiled_once() {
    let fixture = Fixture::repository();
    fixture.write("src/p/Main.java", main_printing("1")).commit();
    let first = fixture.build("HEAD").unwrap();
    assert_eq!(fixture.steps(), ["Compiling HEAD"]);

    fixture.write("README", "new").write("test/p/MainTest.java", "not compiled").commit();
    fixture.write("report.json", "{}").git(&["clone", "--bare", ".", "../bare.git"]);
    assert_eq!(fixture.build("HEAD").unwrap().classes, first.classes);
    assert_eq!(fixture.build_work_tree().unwrap().classes, first.classes);
    assert_eq!(fixture.build_in("src/p", "HEAD").unwrap().classes, first.classes);
    assert_eq!(fixture.build_in("../bare.git", "main").unwrap().classes, first.classes);
    assert_eq!(fixture.steps(), [""; 0]);
}

#[test]
fn an_edit_that_git_was_told_to_overlook_counts() {
    let fixture = Fixture::repository();
    fixture.write("Main.java", main_printing("1")).commit();
    fixture.git(&["update-index", "--assume-unchanged", "Main.java"]);
    fixture.write("Main.java", main_printing("2"));
    assert_eq!(fixture.run(&fixture.build_work_tree().unwrap()), "2");
}

#[test]
fn a_folder_that_a_commit_lacks_has_no_classes() {
    let fixture = Fixture::repository();
    fixture.write("first/Main.java", main_printing("1")).commit();
    fixture.write("second/Main.java", main_printing("2"));
    let build = fixture.build_in("second", "HEAD").unwrap();
    assert_eq!(build.classes[0].read_dir().unwrap().count(), 0);
    assert_says(&build.warnings[0], &["has no folder second"]);
}

#[cfg(unix)]
#[test]
fn a_link_inside_the_repository_is_followed() {
    let fixture = Fixture::repository();
    fixture.write("common/Shared.java", "package q; public class Shared { public static int N = 7; }");
    fixture.write("src/p/Main.java", main_printing("q.Shared.N"));
    std::os::unix::fs::symlink("../common", fixture.root.join("src/q")).unwrap();
    fixture.commit();
    assert_eq!(fixture.run(&fixture.build("HEAD").unwrap()), "7");
}

#[test]
fn a_submodule_is_read_at_the_commit_that_each_version_names() {
    let (fixture, shared) = (Fixture::repository(), Fixture::repository());
    let word =
        |word: &str| format!("package q; public class Word {{ public static String of() {{ return \"{word}\"; }} }}");
    shared.write("Word.java", word("first")).commit();
    fixture.git(&["-c", "protocol.file.allow=always", "submodule", "add", shared.root.to_str().unwrap(), "src/q"]);
    fixture.write("src/p/Main.java", main_printing("q.Word.of()")).commit();
    fixture.write("src/q/Word.java", word("second")).git(&["-C", "src/q", "commit", "--all", "--message=change"]);
    assert_eq!(fixture.run(&fixture.build_work_tree().unwrap()), "second");
    fixture.commit();
    fixture.write("src/q/Word.java", word("third"));
    assert_eq!(fixture.run(&fixture.build("HEAD~1").unwrap()), "first");
    assert_eq!(fixture.run(&fixture.build_work_tree().unwrap()), "third");
    fixture.git(&["submodule", "deinit", "--force", "src/q"]);
    assert_says(&fixture.build("HEAD").unwrap_err(), &["submodule src/q is missing"]);
}
