//! `mantic docs` and `mantic train`. In the Java files here, each `//:` comment says what must come out.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod filter;
mod models;
mod remote;
mod running;
#[path = "../common/server.rs"]
mod server;
mod training;

use common::{Workspace, members};
use java::Sources;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// Each file of the folder, by its name.
fn fixtures(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/docs").join(folder);
    let read = |path: PathBuf| (path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

fn expected(source: &str) -> Vec<&str> {
    source.lines().filter_map(|line| line.trim().strip_prefix("//: ")).collect()
}

fn sources(name: &str, source: &str) -> Sources {
    let toolchain = common::toolchain();
    let jdk_api = jvm::Installation::prepare(&toolchain).unwrap().jdk_api();
    Sources::read(vec![(name.into(), source.into())], &[], &jdk_api).unwrap()
}

fn report(workspace: &Workspace, args: &[&str]) -> Value {
    let ran = workspace.run(&[&["docs", "--format", "json"], args].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Each as its member, its kind or its exception, and its formula.
fn oracles(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().map(|it| it.rsplit('.').next().unwrap().to_owned());
    let of_member = |member: &Value| -> Vec<String> {
        let line = |oracle: &Value| {
            let kind = text(&oracle["exception"]).or(text(&oracle["kind"])).unwrap();
            format!("{} {kind} {}", member["name"].as_str().unwrap(), oracle["expr"].as_str().unwrap())
        };
        member["oracles"].as_array().unwrap().iter().map(line).collect()
    };
    members(report).iter().flat_map(of_member).collect()
}

#[track_caller]
fn assert_same_lines(mut found: Vec<String>, source: &str) {
    let mut expected = expected(source);
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn tags_are_read_with_their_lines() {
    for (name, source) in fixtures("tags") {
        let (sources, mut found) = (sources(&name, &source), Vec::new());
        let classes = sources.classes.own_classes().iter().filter(|class| sources.classes.is_accessible(&class.name));
        for member in classes.flat_map(|class| docs::members(&sources, class)) {
            found.extend(member.tags.iter().map(|tag| {
                let subject = tag.subject.as_ref().map_or(String::new(), |subject| format!(" {subject}"));
                let nth = if tag.nth == 0 || tag.subject.is_none() { String::new() } else { format!(" #{}", tag.nth) };
                let kind = format!("{:?}", tag.name).to_lowercase();
                format!("{} {} {kind}{subject}{nth} {}", member.method.name, tag.line, tag.text)
            }));
        }
        assert_same_lines(found, &source);
    }
}

#[test]
fn comments_annotations_and_guards_give_their_oracles() {
    for (name, source) in fixtures("oracles") {
        let workspace = Workspace::new();
        workspace.write(&format!("app/{name}"), &source);
        for model in [&[][..], &["--model=built-in"]] {
            assert_same_lines(oracles(&report(&workspace, &[&["app"], model].concat())), &source);
        }
    }
}
