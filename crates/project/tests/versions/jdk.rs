use std::env::consts::EXE_SUFFIX;

use mantic_project::{Error, Jdk};

use crate::support::{Fixture, assert_says};

/// The programs are empty files, so the answer cannot have come from running one.
fn find(version: &str, programs: &[&str]) -> Result<Jdk, Error> {
    let fixture = Fixture::new();
    fixture.write("release", format!("IMPLEMENTOR=\"Example\"\nJAVA_VERSION=\"{version}\"\n"));
    for program in programs {
        fixture.write(&format!("bin/{program}{EXE_SUFFIX}"), "");
    }
    Jdk::find(Some(&fixture.root))
}

#[test]
fn the_release_file_gives_the_version() {
    assert_eq!(find("21.0.4", &["java", "javac"]).unwrap().feature, 21);
    assert_eq!(find("26-ea", &["java", "javac"]).unwrap().feature, 26);
}

#[test]
fn what_cannot_compile_or_is_too_old_is_refused() {
    assert_says(&find("1.8.0_392", &["java", "javac"]).unwrap_err(), &["Java 8", "17 or later"]);
    assert_says(&find("21", &["java"]).unwrap_err(), &["without a compiler"]);
    assert!(find("21", &[]).unwrap_err().is_usage());
}
