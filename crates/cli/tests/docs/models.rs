//! Where the transformer's base model comes from, and what stands in for it.

use crate::common::{self, Ran, Workspace};
use crate::server::{Reply, Server};
use crate::{oracles, report};
use serde_json::Value;
use std::fs;

const ORACLE: [&str; 1] = ["open pre size > 0"];

/// With weights that are the shipped ones, but that they name a base model which no cache has.
fn till() -> Workspace {
    let workspace = Workspace::new();
    workspace.write(
        "app/Till.java",
        "public class Till { /** @param size must be positive */ public void open(int size) {} }",
    );
    let (mut weights, name) = (include_bytes!("../../../scorers/weights.safetensors").to_vec(), b"L6-v2");
    let at = weights.windows(name.len()).position(|bytes| bytes == name).unwrap();
    weights[at..at + name.len()].copy_from_slice(b"L6-v0");
    workspace.write("uncached", weights);
    workspace
}

#[track_caller]
fn assert_fell_back(ran: Ran, cause: &str) {
    ran.assert_refused(0, &["the smaller built-in scorer stands in", cause]);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(oracles(&report), ORACLE);
    assert!(report["warnings"][0].as_str().unwrap().contains(cause));
}

#[test]
fn without_the_base_model_the_built_in_scorer_stands_in_and_says_so() {
    let workspace = till();
    let with_hub = |hub: &Server, more: &[&str]| {
        let args = [&["docs", "app", "--weights=uncached", "--format=json"], more].concat();
        Ran::from(workspace.mantic(&args).env("HF_ENDPOINT", &hub.url).output().unwrap())
    };
    let (dead, wrong) = (Server::start(|_| Reply::none()), Server::start(|_| Reply::ok("{}")));
    assert_fell_back(with_hub(&dead, &[]), "cannot download");
    assert_fell_back(with_hub(&wrong, &[]), "vocab.txt has the SHA-256 checksum");
    assert_eq!(
        wrong.lines()[1],
        "GET /sentence-transformers/all-MiniLM-L6-v0/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/vocab.txt"
    );
    assert_fell_back(with_hub(&wrong, &["--offline"]), "is not in the cache");
    assert_eq!(with_hub(&wrong, &["--model=built-in"]).stderr, "");
    assert_eq!(wrong.lines().len(), 3);
    let endless = Server::start(|_| Reply::ok(" ".repeat(17 << 20)));
    assert_fell_back(with_hub(&endless, &[]), "config.json: it is larger than 16 MB");
}

#[test]
fn the_download_heeds_the_hubs_settings_and_gives_up_on_silence() {
    let workspace = till();
    let with = |hub: &Server, (name, value): (&str, &str)| {
        let mut command = workspace.mantic(&["docs", "app", "--weights=uncached", "--format=json"]);
        Ran::from(command.env("HF_ENDPOINT", &hub.url).env(name, value).output().unwrap())
    };
    let busy = Server::start(|_| Reply::new(429, "").header("Retry-After", "0"));
    assert_fell_back(with(&busy, ("HF_HUB_OFFLINE", "1")), "HF_HUB_OFFLINE forbids");
    assert_fell_back(with(&busy, ("HF_HUB_OFFLINE", "0")), "the hub answers 429");
    assert_eq!(busy.lines().len(), 4);
    let silent = Server::start(|_| {
        std::thread::sleep(std::time::Duration::from_secs(600));
        Reply::none()
    });
    assert_fell_back(with(&silent, ("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")), "sent nothing for 0.2 s");
}

#[test]
fn too_large_a_file_of_a_base_model_is_refused() {
    let workspace = till();
    workspace.write("base/config.json", " ".repeat(17 << 20));
    workspace.run(&["docs", "app", "--base-model=base"]).assert_refused(2, &["config.json", "larger than 16 MB"]);
}

#[test]
fn the_weights_of_the_last_release_still_translate() {
    let workspace = till();
    workspace.write("released", include_bytes!("../released/d8cfe55/weights.safetensors"));
    let translated = report(&workspace, &["app", "--weights=released"]);
    assert_eq!(
        (oracles(&translated), &translated["warnings"]),
        (ORACLE.map(String::from).into(), &serde_json::json!([]))
    );
}

#[test]
fn a_typo_is_mended_and_an_english_word_is_not() {
    let workspace = Workspace::new();
    let methods = "/** @param text must not be nul */ public void typo(String text) {}
                   /** @param text must not be dull */ public void word(String text) {}";
    workspace.write("app/Till.java", format!("public class Till {{ {methods} }}"));
    assert_eq!(oracles(&report(&workspace, &["app"])), ["typo pre text != null"]);
}

#[test]
fn the_base_model_is_downloaded_or_taken_from_a_folder() {
    let workspace = till();
    // With no copy of the hub's own clients at hand.
    let mut command = workspace.mantic(&["docs", "app", "--format=json"]);
    let ran = command.env("HF_HUB_CACHE", workspace.path()).output().unwrap();
    let downloaded: Value = serde_json::from_slice(&ran.stdout).unwrap();
    assert_eq!(oracles(&downloaded), ORACLE);
    assert_eq!(downloaded["warnings"], serde_json::json!([]));

    let cached = fs::read_dir(common::cache().join("v1/models")).unwrap().map(|entry| entry.unwrap().path());
    let folder = cached.into_iter().find(|entry| entry.is_dir()).unwrap();
    let named =
        report(&workspace, &["app", "--weights=uncached", "--offline", "--base-model", folder.to_str().unwrap()]);
    assert_eq!(named, downloaded);

    let snapshots = workspace.write("hf/hub/models--sentence-transformers--all-MiniLM-L6-v0/snapshots/.keep", "");
    std::os::unix::fs::symlink(&folder, snapshots.with_file_name("1110a24")).unwrap();
    let mut command = workspace.mantic(&["docs", "app", "--weights=uncached", "--offline", "--format=json"]);
    let ran = command.env("HF_HOME", workspace.path().join("hf")).env_remove("HF_HUB_CACHE").output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&ran.stdout).unwrap(), downloaded);
    workspace.run(&["docs", "app", "--base-model=app"]).assert_refused(2, &["cannot read config.json", "all-MiniLM"]);
}
