//! Accepted oracles, from `--accept` and `review` to `check`, and the language's Java back end.

mod accepting;
mod acknowledging;
mod back_ends;
mod checking;
#[path = "../common/mod.rs"]
mod common;
mod examples;
mod exporting;
mod hints;
mod wrapping;

use common::{Ran, Workspace};
use serde_json::Value;
use std::fs;
use std::process::Command;

/// Each oracle of a JSON report, after the name of its member.
fn oracles(report: &Value) -> Vec<(&str, &Value)> {
    let entries = ["classes", "members"].into_iter().flat_map(|list| report[list].as_array().unwrap());
    let mut all = Vec::new();
    for entry in entries {
        let name = entry["name"].as_str().unwrap_or("invariant");
        all.extend(entry["oracles"].as_array().unwrap().iter().map(|oracle| (name, oracle)));
    }
    all
}

fn read(workspace: &Workspace, path: &str) -> String {
    fs::read_to_string(workspace.path().join(path)).unwrap()
}

/// Runs the tests, which may fail.
fn maven(workspace: &Workspace, options: &[&str]) -> Ran {
    let mut maven = Command::new("mvn");
    maven.args(["-q", "-B", "test"]).args(options).env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    maven.current_dir(workspace.path()).output().unwrap().into()
}

fn commit(workspace: &Workspace) {
    workspace.tool("git", &["init", "-q"]);
    workspace.tool("git", &["add", "-A"]);
    let author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
    workspace.tool("git", &[&author[..], &["commit", "-qm", "Edit"]].concat());
}
