//! The review job exists, and after each step the observed actions are the logged ones.

use crate::forum::Forum;
use crate::server::{Reply, Server};
use crate::{Project, assert_has};
use serde_json::json;
use std::io::Write;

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
    assert_has(&printed("deadline = '1m'", "'hidden'", &["", "", "hidden", "hidden"]), &["1 passed"]);
    assert_has(&printed("", "", &["", "banned"]), &["failed: extra banned"]);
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

/// Two steps, of which `expected` says whether the second should charge, and `charges` whether it does.
fn charged(observe: &str, expected: bool, charges: bool) -> (String, String) {
    let mut steps: Vec<Vec<&str>> = Vec::new();
    let server = Server::start(move |request| {
        if request.method == "POST" {
            steps.push(if steps.is_empty() || charges { vec!["charge"] } else { vec![] });
        }
        let events = match request.path.rsplit('/').next().unwrap() {
            "all" => steps.concat(),
            "" | "last" => steps.last().unwrap().clone(),
            number => steps[number.parse::<usize>().unwrap() - 1].clone(),
        };
        Reply::ok(json!({"id": steps.len(), "events": events, "charges": steps.concat().len()}))
    });
    let step = "step = { post = '/', capture = { id = 'body.id', done = 'body.events' } }";
    let project = Project::new(&server.url, &format!("{step}\nobserve = [{{ {observe} }}]"));
    let second = if expected { "'charge'" } else { "" };
    project.write_test("one", &format!("[[step]]\nactions = ['charge']\n[[step]]\nactions = [{second}]"));
    let ran = project.test(&["--retries", "0"]);
    (ran.stdout, ran.stderr)
}

#[test]
fn an_action_that_happens_again_is_seen() {
    let listed = "actions.charge = \"'charge' in body.events\"";
    for observe in [
        format!("get = '/{{{{ step }}}}', {listed}"),
        format!("get = '/{{{{ id }}}}', {listed}"),
        "get = '/{{ id }}', capture.events = 'body.events' }, { actions.charge = 'events != []'".to_owned(),
        "actions.charge = \"'charge' in done\"".to_owned(),
        format!("get = '/last', shows = 'step', {listed}"),
        format!("get = '/all', {listed}"),
        "get = '/all', actions.charge = 'body.charges'".to_owned(),
    ] {
        assert_has(&charged(&observe, false, true).0, &["failed: extra charge", "at step 2"]);
        assert_has(&charged(&observe, false, false).0, &["1 passed"]);
        assert_has(&charged(&observe, true, true).0, &["1 passed"]);
    }
    assert_has(&charged(&format!("get = '/all', shows = 'history', {listed}"), true, false).0, &["missing charge"]);
    assert_has(&charged(&format!("get = '/last', {listed}"), false, true).1, &["no telling whether it happened again"]);
    let doubled = "get = '/all', shows = 'history', actions.charge = '2 * body.charges'";
    assert_has(&charged(doubled, false, false).0, &["missing charge; extra charge 2 times"]);
    assert_eq!(charged(&format!("get = '/all', shows = 'state', {listed}"), false, false).1, "");
}

#[test]
fn a_reply_is_read_however_it_is_packed_or_else_the_test_does_not_pass() {
    const JSON: &str = r#"{"state": "gelöscht"}"#;
    let fast = flate2::Compression::fast();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), fast);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), fast);
    let mut raw = flate2::write::DeflateEncoder::new(Vec::new(), fast);
    [&mut gzip as &mut dyn Write, &mut zlib, &mut raw].iter_mut().for_each(|it| it.write_all(JSON.as_bytes()).unwrap());
    let (gzip, coding, extra) = (gzip.finish().unwrap(), "Content-Encoding", "failed: extra deleted");
    for (header, value, body, outcome) in [
        (coding, "gzip", gzip.clone(), extra),
        (coding, "deflate", zlib.finish().unwrap(), extra),
        (coding, "deflate", raw.finish().unwrap(), extra),
        (coding, "GZIP, zstd", zstd::encode_all(&gzip[..], 1).unwrap(), extra),
        ("Content-Type", "text/json; charset=ISO-8859-1", JSON.chars().map(|c| c as u8).collect(), extra),
        (
            "Content-Type",
            "text/json; charset=UTF-16LE",
            JSON.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            extra,
        ),
        (coding, "gzip", gzip[..20].to_vec(), "failed: a reply cannot be unpacked as gzip"),
        (coding, "br", gzip.clone(), "inexpressible: a reply is packed as \"br\""),
        ("Content-Type", "text/html", b"<h1>Sign in</h1>".to_vec(), "failed: GET / gave no JSON"),
    ] {
        let server = Server::start(move |_| Reply::bytes(body.clone()).header(header, value));
        let project = Project::new(&server.url, "step = { get = '/', actions.deleted = \"body.state == 'gelöscht'\" }");
        project.write_test("one", "[[step]]\nactions = []");
        assert_has(&project.outcome(), &[outcome]);
    }
}

#[test]
fn runs_that_collide_are_made_again_alone_but_a_crash_or_a_lasting_refusal_counts() {
    let template = "before.post = '/open'\nafter.post = '/close'\nsettle = 0\n\
                    step = [{ get = '/met', check = 'body', poll = '30s' }, { post = '/work', actions.done = 'status == 200' }]";
    for (refusal, is_lasting, status) in [(409, false, 0), (503, false, 0), (500, false, 1), (409, true, 1)] {
        // Each run waits until two have been open at once. Work is refused while the other one is still open.
        let (mut open, mut have_met) = (0, false);
        let server = Server::start(move |request| {
            open += i32::from(request.path == "/open") - i32::from(request.path == "/close");
            have_met |= open == 2;
            let refuses = request.path == "/work" && (open > 1 || is_lasting);
            Reply::new(if refuses { refusal } else { 200 }, have_met)
        });
        let project = Project::new(&server.url, template);
        project.write_test("two", crate::PLAIN_STEP);
        let ran = project.test(&["--retries", "0"]);
        assert_eq!(ran.status, status, "{refusal}: {}{}", ran.stdout, ran.stderr);
        assert_eq!(ran.stderr.contains("made again alone"), status == 0, "{}", ran.stderr);
    }
}
