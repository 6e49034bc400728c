//! Jars, folders and class files that are unusual or broken.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use mantic_java::{Changes, ClassPath};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{jdk_api, open};

/// A Java 1.4 class `name` with one method, `public static int f()`.
fn class_file(name: &str, code: &[u8]) -> Vec<u8> {
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let pool =
        [text(name), vec![7, 0, 1], text("java/lang/Object"), vec![7, 0, 3], text("f"), text("()I"), text("Code")];
    let length = code.len() as u8;
    [
        &[0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 48, 0, 8][..],
        &pool.concat(),
        &[0, 0x21, 0, 2, 0, 4, 0, 0, 0, 0], // public, this, super, no interfaces, no fields
        &[0, 1, 0, 9, 0, 5, 0, 6, 0, 1],    // one method with one attribute
        &[0, 7, 0, 0, 0, length + 12, 0, 2, 0, 2, 0, 0, 0, length],
        code,
        &[0, 0, 0, 0, 0, 0], // no handlers, no attributes of the code or the class
    ]
    .concat()
}

/// `jsr sub; iload_0; ireturn; sub: astore_1; bipush value; istore_0; ret 1`, as old compilers wrote `finally`.
fn subroutine(value: u8) -> [u8; 11] {
    [0xa8, 0, 5, 0x1a, 0xac, 0x4c, 0x10, value, 0x3b, 0xa9, 1]
}

fn jar(folder: &Path, name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let path = folder.join(name);
    let mut writer = ZipWriter::new(File::create(&path).unwrap());
    for (name, content) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap();
    path
}

fn error(path: PathBuf) -> String {
    ClassPath::open(&[path], &[], jdk_api()).err().unwrap().to_string()
}

#[test]
fn errors_give_the_cause_and_the_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(error(folder.to_owned()).starts_with("no classes in"));
    assert!(error(folder.join("missing.jar")).contains("check that the path exists"));
    fs::write(folder.join("bad.jar"), "<html>").unwrap();
    assert!(error(folder.join("bad.jar")).contains("download or build it again"));
    assert!(error(jar(folder, "junk.jar", &[("A.class", b"junk")])).contains("A.class"));
}

#[test]
fn unreadable_classes_are_reported_and_metadata_is_skipped() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, d] = ["A", "B", "D"].map(|name| class_file(name, &subroutine(1)));
    let own: [(&str, &[u8]); 4] =
        [("A.class", &a), ("Cut.class", &a[..40]), ("META-INF/versions/9/B.class", &b), ("module-info.class", b"")];
    let dependency = jar(folder.path(), "dependency.jar", &[("A.class", &a), ("D.class", &d), ("Bad.class", b"")]);
    let path = open(&jar(folder.path(), "own.jar", &own), &[dependency]);

    assert_eq!(path.own_classes().iter().map(|class| &*class.name).collect::<Vec<_>>(), ["A"]);
    assert_eq!(path.dependency_classes().join(" "), "Bad D");
    assert!(path.class("D").is_some() && path.class("Bad").is_none());
    let warned: Vec<String> = path.warnings().iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(warned, ["Bad.class", "Cut.class"]);
}

#[test]
fn a_change_in_a_subroutine_is_marked() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [10, 20].map(|value| {
        open(&jar(folder.path(), &format!("{value}.jar"), &[("A.class", &class_file("A", &subroutine(value)))]), &[])
    });
    let changes = Changes::between(&old, &new);
    let marks: Vec<_> = changes.marks().iter().map(|mark| (mark.instruction, mark.line, mark.need)).collect();
    assert_eq!(marks, [(4, None, mantic_java::Need::Return); 2]);
}

#[test]
fn a_damaged_class_is_either_reported_or_analysed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Damaged.class");
    let intact = fs::read(jdk_api().join("java/util/StringJoiner.class")).unwrap();
    let at = intact.windows(22).position(|name| name == b"java/util/StringJoiner").unwrap();
    let renamed = [&intact[..at], b"lava", &intact[at + 4..]].concat();
    fs::write(&file, &renamed).unwrap();
    let old = open(folder.path(), &[]);

    let mut random = fastrand::Rng::with_seed(1);
    let (mut reported, mut changed) = (0, 0);
    for _ in 0..300 {
        let mut bytes = renamed.clone();
        bytes[random.usize(..renamed.len())] = random.u8(..);
        fs::write(&file, bytes).unwrap();
        match ClassPath::open(&[folder.path().to_owned()], &[], &folder.path().join(".")) {
            Ok(new) => changed += usize::from(!Changes::between(&old, &new).marks().is_empty()),
            Err(_) => reported += 1,
        }
    }
    assert!(reported > 0 && changed > 0, "{reported} reported, {changed} changed");
}
