//! The short form of the example, which checks its own results.

use crate::assert_has;
use crate::common::{Ran, Workspace};
use std::process::Command;

#[test]
fn tests_are_inferred_on_synapse_and_catch_each_regression() {
    let workspace = Workspace::new();
    let mut example = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/synapse/run"));
    example.arg("--short").arg(workspace.path()).env("MANTIC", env!("CARGO_BIN_EXE_mantic"));
    let ran = Ran::from(example.output().unwrap());
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    assert_has(&ran.stdout, &["Caught: a muted user can still post", "Caught: an appeal leaves the ban in place"]);
    assert_has(&std::fs::read_to_string(workspace.path().join("junit/r1.xml")).unwrap(), &["failures=\"0\""]);
}
