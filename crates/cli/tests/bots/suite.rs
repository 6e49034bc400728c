//! What `mantic flows test` makes of its runs.

use crate::forum::Forum;
use crate::server::{Reply, Server};
use crate::{Project, assert_has};
use serde_json::json;

fn with_webhook(forum: &Forum, statuses: &'static [u16]) -> (Project, Server) {
    let mut statuses = statuses.iter().copied();
    let hook = Server::start(move |_| Reply::new(statuses.next().unwrap_or(200), "").header("Retry-After", "0"));
    (forum.project().with("MANTIC_WEBHOOK", &hook.url), hook)
}

#[test]
fn a_failure_shows_expected_against_observed_with_its_requests_and_versions() {
    let forum = Forum::start();
    let project = forum.project().with("MANTIC_LEDGER", "ledger.db");
    let test = |version, status| {
        forum.state().version = version;
        let ran = project.test(&["flows/tests/delete.toml"]);
        assert_eq!(ran.status, status, "{}", ran.stderr);
        ran.stdout
    };
    test(1, 0);
    test(2, 0);
    forum.state().rules.insert("delete", vec![]);
    test(3, 1);
    let expected = r#"failed: missing post_deleted
  flows/tests/delete.toml
    flow      text [spam] delete => [post_deleted]
    failed    3 of 3 runs
    expected  [post_deleted]
    observed  []
    version   last good v2, first bad v3
  Requests:
    author: POST /users
      -> 200 [hidden]
    author: POST /posts {"text":"A test post","type":"text"}
      -> 200 {"id":7}
    reporter: POST /posts/7/reports {"tags":["spam"]}
      -> 200 {}
    reviewer: GET /jobs?post=7
      -> 200 {"jobs":[{"id":7,"post":7}]}
    reviewer: POST /jobs/7/decision {"decision":"delete"}
      -> 200 {}
    reporter: GET /posts/7
      -> 200 {}
      !! post_deleted: `status == 404` is false
    reviewer: GET /users/12
      -> 200 {"suspended":false}

0 passed, 1 failed    0 of 3 runs passed on v4"#;
    assert_eq!(test(4, 1).rsplit_once(" in ").unwrap().0, expected);

    forum.state().loses_reports = true;
    test(5, 1);
    assert_has(&test(6, 1), &["failed: no review job", "last good v2, first bad v3, with this cause since v5"]);
}

#[test]
fn a_flake_is_shown_but_raises_no_alarm() {
    let forum = Forum::start();
    let (project, hook) = with_webhook(&forum, &[]);
    for (options, status) in [(&[][..], 0), (&["--fail-on", "flaky"], 1)] {
        forum.state().decisions_to_lose = 2;
        let test = &project.report(&[&["flows/tests/delete.toml"], options].concat(), status)["tests"][0];
        assert_eq!(json!([test["verdict"], test["passes"], test["runs"]]), json!(["flaky", 1, 3]));
        assert_eq!(test["failure"]["observed"], json!([]));
    }
    assert!(hook.requests().is_empty());
    assert!(!project.workspace.path().join(".mantic").exists(), "nobody asked for a ledger");
}

#[test]
fn failures_of_one_cause_make_one_alert_which_is_sent_again_if_need_be() {
    let forum = Forum::start();
    let (project, hook) = with_webhook(&forum, &[503, 200, 404]);
    forum.state().rules.extend([("ban", vec!["suspend"]), ("delete", vec![])]);
    let ran = project.test(&["--service-version", "<!channel>```"]);
    assert_has(&ran.stdout, &["failed: missing post_deleted (2 tests)", "1 passed, 2 failed"]);
    let [_, alert] = &hook.requests()[..] else { panic!("{:?}", hook.lines()) };
    assert_has(alert.json()["text"].as_str().unwrap(), &["missing post_deleted (2 tests)", "on &lt;!channel&gt;''' "]);
    assert_eq!(alert.json()["causes"][0]["tests"][1]["file"], "flows/tests/delete.toml");

    project.test(&[]).assert_refused(1, &["warning: the alert did not reach the webhook: it answered 404"]);
    project.with("MANTIC_WEBHOOK", "hooks").test(&[]).assert_refused(2, &["MANTIC_WEBHOOK"]);
}

#[test]
fn junit_has_each_test_even_when_the_service_is_down() {
    let forum = Forum::start();
    let (project, hook) = with_webhook(&forum, &[]);
    project.write_test("old", "skip = 'until <May> & June'\n[[step]]\nactions = []");
    let results = |status| {
        assert_eq!(project.test(&["--junit", "out/junit.xml"]).status, status);
        let xml = project.read("out/junit.xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        let cases = document.descendants().filter(|node| node.has_tag_name("testcase")).map(|case| {
            let told = case.first_element_child();
            let told = told.map(|it| format!(" {}: {}", it.tag_name().name(), it.attribute("message").unwrap()));
            format!("{}{}", case.attribute("name").unwrap(), told.unwrap_or_default())
        });
        cases.collect::<Vec<_>>()
    };
    assert_eq!(project.test(&["flows/tests/old.toml"]).status, 3, "nothing was tested");
    forum.state().is_down = true;
    assert_has(&results(3)[1], &["delete error: could not set the service up", "503"]);
    assert!(hook.requests().is_empty());

    forum.state().is_down = false;
    forum.state().rules.insert("ban", vec!["delete"]);
    assert_eq!(
        results(1),
        ["ban failure: missing user_suspended", "delete", "ignore", "old skipped: until <May> & June"]
    );
    assert_has(&project.read("out/junit.xml"), &["observed  [post_deleted]", "reviewer: POST /jobs/"]);
}

#[test]
fn when_production_has_moved_the_new_test_is_proposed_instead_of_an_alert() {
    let forum = Forum::start();
    let (project, hook) = with_webhook(&forum, &[]);
    let ingest = |day: &str, actions: &str, count: u32| {
        let log = format!("time,content,tags,decision,actions,count\n{day},text,spam,delete,{actions},{count}\n");
        project.workspace.write(&format!("{day}.csv"), log);
        project.flows(&["ingest", &format!("{day}.csv")]).assert_refused(0, &[]);
    };
    ingest("2024-03-01", "post_deleted", 40);
    ingest("2024-03-02", "post_deleted|user_suspended", 1);
    forum.state().rules.insert("delete", vec!["delete", "suspend"]);
    assert_eq!(project.test(&[]).status, 1, "one case excuses nothing");

    ingest("2024-03-03", "post_deleted|user_suspended", 30);
    let before = project.read("flows/tests/delete.toml").replace('\n', "\r\n");
    project.workspace.write("flows/tests/delete.toml", &before);
    let ran = project.test(&[]);
    assert_eq!(ran.status, 0);
    assert_has(&ran.stdout, &["+ text [spam] delete => [post_deleted, user_suspended]", "--update", "1 moved"]);
    assert_eq!(project.report(&["--fail-on", "moved"], 1)["tests"][1]["proposal"]["written"], false);
    assert_eq!((hook.requests().len(), &project.read("flows/tests/delete.toml")), (1, &before));

    forum.state().rules.insert("delete", vec!["suspend"]);
    assert_eq!(project.test(&["--update"]).status, 1, "this build does something else again");

    forum.state().rules.insert("delete", vec!["delete", "suspend"]);
    project.report(&["--update"], 0);
    let after = before.replace("['post_deleted']", r#"["post_deleted", "user_suspended"]"#);
    assert_eq!(project.read("flows/tests/delete.toml"), after);
    assert_eq!(project.report(&[], 0)["verdicts"]["passed"], 3);
}

#[test]
fn git_bisect_finds_the_bad_commit_past_ones_that_cannot_be_tested() {
    let hook = Server::start(|_| Reply::ok(""));
    let template = "step = { run = ['sh', '../service.sh'], actions.done = \"'done' in text\" }";
    let project = Project::new("http://unused.test", template).with("MANTIC_WEBHOOK", &hook.url);
    let git =
        |args: &[&str]| project.execute("git", &[&["-c", "user.name=T", "-c", "user.email=t@t.test"], args].concat());
    git(&["init", "-q"]);
    let (good, down, bad) = ("echo done", "exit 75", "echo");
    for (number, script) in [good, down, down, down, good, bad, bad].iter().enumerate() {
        project.workspace.write("service.sh", format!("{script} # {number}"));
        git(&["add", "."]);
        git(&["commit", "-qm", &format!("Change {number}")]).assert_refused(0, &[]);
    }
    git(&["bisect", "start", "HEAD", "HEAD~6"]);
    let ran = git(&["bisect", "run", env!("CARGO_BIN_EXE_mantic"), "flows", "test", "--bisect", "--ledger", "l.db"]);
    assert_has(&ran.stdout, &["unavailable", "is the first bad commit"]);
    assert_eq!(git(&["log", "-1", "--format=%s", "refs/bisect/bad"]).stdout, "Change 5\n");
    assert!(hook.requests().is_empty() && !project.workspace.path().join("l.db").exists());

    project.test(&["--bisect", "gone.toml"]).assert_refused(128, &["gone.toml"]);
    project.test(&["--bisect", "--no-such-flag"]).assert_refused(128, &["--no-such-flag"]);
    project.workspace.write("mantic.toml", "[flows");
    project.test(&["--bisect"]).assert_refused(128, &["mantic.toml"]);
}

#[test]
fn runs_keep_to_the_configured_rate() {
    let project = Forum::start().project();
    project.workspace.write("mantic.toml", "flows.run.rate = 5");
    let started = std::time::Instant::now();
    project.report(&[], 0);
    assert!(started.elapsed().as_millis() >= 400, "three runs have two gaps between them");
}
