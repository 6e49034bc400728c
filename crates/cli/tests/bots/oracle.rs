//! The review job exists, and after each step the observed actions are the logged ones.

use crate::forum::Forum;
use crate::server::{Reply, Server};
use crate::{Project, assert_has};
use serde_json::json;

#[test]
fn a_missing_action_an_extra_one_and_a_lost_report_each_fail() {
    let forum = Forum::start();
    let project = forum.project();
    assert_eq!(project.report(&[], 0)["verdicts"]["passed"], 3);

    forum.state().rules.extend([("ban", vec!["delete"]), ("delete", vec!["suspend"]), ("ignore", vec!["delete"])]);
    let report = project.report(&[], 1);
    let causes = [0, 1, 2].map(|test| report["tests"][test]["cause"].clone());
    assert_eq!(causes, ["missing user_suspended", "missing post_deleted; extra user_suspended", "extra post_deleted"]);

    forum.state().loses_reports = true;
    let files = ["ban", "delete", "ignore"].map(|name| format!("flows/tests/{name}.toml"));
    let cause = "no review job: GET /jobs?post={{ post }} gave no `job`";
    assert_eq!(project.report(&[], 1)["causes"], json!([{"cause": cause, "files": files}]));
}

/// One run of `steps`, where the service shows each of `states` in turn.
fn printed(settings: &str, steps: &str, states: &'static [&str]) -> String {
    let mut states = states.iter();
    let server =
        Server::start(move |request| Reply::ok(if request.method == "GET" { states.next().unwrap() } else { "" }));
    let template = r#"
        format = 1
        url = "{{ env.SERVICE_URL }}"
        step.post = "/{{ step }}"
        observe = { get = "/", actions = { hidden = "'hidden' in text", banned = "'banned' in text" } }
        undo.hidden = "restored""#;
    let project = Project::new(&server.url, "");
    project.workspace.write("flows/template.toml", [settings, template].concat());
    project.write_test("one", &String::from_iter(steps.split(';').map(|it| format!("[[step]]\nactions = [{it}]\n"))));
    project.test(&["--retries", "0"]).stdout
}

#[test]
fn a_late_action_is_waited_for_and_a_late_extra_one_is_seen() {
    assert_has(&printed("deadline = '1m'", "'hidden'", &["", "", "hidden"]), &["1 passed"]);
    assert_has(&printed("settle = '10ms'", "'hidden'", &["hidden", "hidden banned"]), &["failed: extra banned"]);
}

#[test]
fn each_step_is_held_to_what_it_changed() {
    let steps = "'hidden'; ; 'banned'; 'restored'";
    let told = |states| printed("deadline = 0", steps, states);
    assert_has(&told(&["hidden", "hidden", "hidden banned", "banned"]), &["1 passed"]);
    assert_has(&told(&["hidden", ""]), &["failed: extra restored", "at step 2 of 4"]);
    assert_has(&told(&["hidden", "hidden", "hidden"]), &["failed: missing banned", "at step 3 of 4"]);
    assert_has(
        &told(&["hidden", "hidden", "hidden banned", "hidden banned"]),
        &[
            "missing restored",
            "-- step 4\n    POST /4",
            "hidden banned\n      !! hidden: `'hidden' in text` is true\n\n",
        ],
    );
}

#[test]
fn a_flow_may_have_the_users_own_columns_and_no_actions() {
    let server = Server::start(|request| Reply::ok(request.text().replace("Closed", "Open")));
    let template = "
        inputs = ['priority']
        step = { put = '/ticket/{{ priority }}', body = '{{ event }}', check = 'text == event' }";
    let project = Project::new(&server.url, template);
    let step = |event| format!("[[step]]\nevent = '{event}'\ninputs.priority = 2\nactions = []\n");
    project.write_test("one", &["Open", "Waiting", "Closed", "Open"].map(step).concat());
    let report = project.report(&["--retries", "0"], 1);
    assert_eq!(report["tests"][0]["failure"]["step"], 3);
    assert_eq!(server.lines(), ["PUT /ticket/2"; 3]);
}
