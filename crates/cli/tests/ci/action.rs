//! The scripts of the GitHub Action, with a server on loopback in place of GitHub.

use crate::common::{Ran, Workspace, cache};
use crate::server::{Reply, Server};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};

fn script(workspace: &Workspace, name: &str) -> Command {
    let mut script = Command::new(format!("{}/../../scripts/action/{name}", env!("CARGO_MANIFEST_DIR")));
    script.current_dir(workspace.path()).env("REPORTS", workspace.path().join("out"));
    script.env("GITHUB_OUTPUT", workspace.write("outputs", ""));
    script
}

fn read(workspace: &Workspace, path: &str) -> String {
    fs::read_to_string(workspace.path().join(path)).unwrap()
}

#[test]
fn every_format_is_published_before_the_step_fails() {
    let workspace = Workspace::new();
    for result in [1, 2] {
        workspace.write("A.java", format!("public class A {{ public static int f() {{ return {result}; }} }}"));
        workspace.commit();
    }
    let run = |arguments: &str| {
        let mut action = script(&workspace, "run");
        action.env("MANTIC", env!("CARGO_BIN_EXE_mantic")).env("MANTIC_CACHE", cache());
        action.env("ARGUMENTS", arguments).env("FAIL_ON", "changed");
        Ran::from(action.env("GITHUB_STEP_SUMMARY", workspace.path().join("summary")).output().unwrap())
    };
    let reports =
        || ["json", "md", "sarif", "html"].map(|it| workspace.path().join(format!("out/mantic.{it}")).is_file());
    let ran = run("diff HEAD~1 HEAD\n--class '*' --formulas 0");
    assert!(ran.status == 1 && ran.stdout.contains("A.f()    was 1, now 2"), "{}{}", ran.stdout, ran.stderr);
    assert!(read(&workspace, "summary").starts_with("### mantic: "));
    assert!(reports() == [true; 4] && read(&workspace, "outputs").ends_with("mantic.sarif\n"));

    run("diff no such").assert_refused(2, &["unknown revision"]);
    assert!(reports() == [false; 4] && read(&workspace, "outputs").is_empty());
}

#[test]
fn a_release_is_taken_only_if_it_is_of_these_sources_and_has_its_checksum() {
    let workspace = Workspace::new();
    let (release, name) = (concat!("v", env!("CARGO_PKG_VERSION")), "mantic-aarch64-unknown-linux-gnu");
    let download = || {
        let mut download = script(&workspace, "download");
        download.env("RELEASES", format!("file://{}", workspace.path().display()).replace(' ', "%20"));
        download.env("RUNNER_OS", "Linux").env("RUNNER_ARCH", "ARM64").env("FOLDER", "installed");
        let ran = Ran::from(download.output().unwrap());
        let is_installed = workspace.path().join("installed/bin/mantic").exists();
        assert_eq!(read(&workspace, "outputs") == "found=true\n", is_installed);
        (ran.status, is_installed, ran.stdout)
    };
    assert!(matches!(download(), (0, false, said) if said.contains("Cannot get SOURCE-DIGEST")));

    workspace.write(&format!("{name}/mantic"), "the program");
    workspace.write(&format!("{release}/SOURCE-DIGEST"), "of another commit\n");
    let pack = format!("tar -czf {release}/{name}.tar.gz {name}");
    workspace.tool("sh", &["-c", &format!("{pack} && cd {release} && sha256sum mantic-* >SHA256SUMS")]);
    assert!(matches!(download(), (0, false, said) if said.contains("is not the release")));

    workspace.write(&format!("{release}/SOURCE-DIGEST"), script(&workspace, "source-digest").output().unwrap().stdout);
    let archive = format!("{release}/{name}.tar.gz");
    let whole = fs::read(workspace.path().join(&archive)).unwrap();
    workspace.write(&archive, &whole[1..]);
    assert!(matches!(download(), (3, false, said) if said.contains("does not have its checksum")));
    workspace.write(&archive, whole);
    assert!(matches!(download(), (0, true, _)));
}

/// The comments of pull request 7 of `team/app`. Only the token `may-write` may change them.
fn github(comments: Arc<Mutex<Vec<Value>>>) -> Server {
    Server::start(move |request| {
        let mut comments = comments.lock().unwrap();
        let may_write = request.header("authorization") == Some("Bearer may-write");
        match (request.method.as_str(), request.path.strip_prefix("/repos/team/app/issues/")) {
            ("GET", Some(path)) => {
                let page: usize = path.strip_prefix("7/comments?per_page=100&page=").unwrap().parse().unwrap();
                Reply::ok(json!(comments.chunks(100).nth(page - 1).unwrap_or_default()))
            }
            ("POST", Some("7/comments")) if may_write => {
                let id = comments.len();
                comments.push(json!({"id": id, "user": {"type": "Bot"}, "body": request.json()["body"]}));
                Reply::new(201, "{}")
            }
            ("PATCH", Some(path)) if may_write => {
                let id: usize = path.strip_prefix("comments/").unwrap().parse().unwrap();
                comments[id]["body"] = request.json()["body"].clone();
                Reply::ok("{}")
            }
            _ => Reply::new(403, r#"{"message": "Resource not accessible by integration"}"#),
        }
    })
}

#[test]
fn one_comment_is_kept_up_to_date() {
    let workspace = Workspace::new();
    let imitation = |id| json!({"id": id, "user": {"type": "User"}, "body": "<!-- mantic job -->\nAll is well"});
    let comments = Arc::new(Mutex::new(Vec::from_iter((0..100).map(imitation))));
    let server = github(comments.clone());
    let comment = |name: &str, token: &str, source: &str| {
        let head = json!({"sha": "abc123", "repo": {"full_name": source}});
        let event = json!({"pull_request": {"number": 7, "head": head, "base": {"repo": {"full_name": "team/app"}}}});
        let mut comment = script(&workspace, "comment");
        comment.env("GITHUB_EVENT_PATH", workspace.write("event.json", event.to_string()));
        comment.env("GITHUB_API_URL", &server.url).env("GITHUB_SERVER_URL", &server.url);
        comment.env("GITHUB_REPOSITORY", "team/app").env("GITHUB_RUN_ID", "9").env("NAME", name).env("TOKEN", token);
        let ran = Ran::from(comment.output().unwrap());
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout
    };
    let added =
        || Vec::from_iter(comments.lock().unwrap()[100..].iter().map(|it| it["body"].as_str().unwrap().to_owned()));

    for report in ["first", "\"é\" \\n $(id) %s"] {
        let file = workspace.write("out/mantic.md", report);
        comment("job", "may-write", "team/app");
        assert!(matches!(&added()[..], [only] if only.contains(report) && only.contains("abc123")), "{:?}", added());
        fs::remove_file(file).unwrap();
    }
    comment("job", "may-write", "team/app");
    assert!(matches!(&added()[..], [only] if only.contains("could not check this commit")), "{:?}", added());
    comment("another job -->", "may-write", "team/app");
    assert_eq!(added().len(), 2);

    assert!(comment("job", "read-only", "team/app").contains("pull-requests: write"));
    let asked = server.requests().len();
    assert!(comment("job", "may-write", "stranger/app").contains("from a fork"));
    assert_eq!(server.requests().len(), asked);
}
