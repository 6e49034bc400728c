//! A value stays text, a secret stays secret, and a bot stays on its hosts.

use crate::server::{Reply, Server};
use crate::{PLAIN_STEP, Project, assert_has};
use serde_json::json;

const AWKWARD: &str = "a/../b?c=d&e#f %41 \"g\" '\\ <h> $(touch i); {{ env.KEY }} é";
const ESCAPED: &str = "a%2F..%2Fb%3Fc%3Dd%26e%23f%20%2541%20%22g%22%20%27%5C%20%3Ch%3E%20%24%28touch%20i%29%3B%20%7B%7B%20env.KEY%20%7D%7D%20%C3%A9";

fn with_content(url: &str, call: &str, content: &str) -> Project {
    let project = Project::new(url, &format!("[step]\nactions.done = 'true'\n{call}"));
    project.write_test("one", &format!("{PLAIN_STEP}inputs.content = {}", json!(content)));
    project
}

#[test]
fn a_logged_value_stays_text_in_a_request() {
    let server = Server::start(|_| Reply::ok(""));
    let sent = |call: &str| {
        assert_eq!(with_content(&server.url, call, AWKWARD).outcome(), "passed");
        server.requests().pop().unwrap()
    };
    let request =
        sent("post = '/{{ content }}?q={{ content }}'\nheaders.X-Note = '{{ content }}'\nform.f = '{{ content }}'");
    assert_eq!(request.path, format!("/{ESCAPED}?q={ESCAPED}"));
    assert_eq!((request.header("x-note"), request.text()), (Some(AWKWARD), format!("f={ESCAPED}")));

    let request =
        sent("post = '/{{ content | tojson }}'\njson = { '{{ content }}' = ['{{ content }}', '<{{ content }}>'] }");
    assert_eq!(request.json(), json!({AWKWARD: [AWKWARD, format!("<{AWKWARD}>")]}));
    assert!(!request.path[1..].contains(['/', '?']), "{}", request.path);

    let raw = |kind, body| sent(&format!("post = '/'\nheaders.Content-Type = 'application/{kind}'\nbody = '{body}'"));
    assert_eq!(raw("json", "[\"{{ content }}\"]").json(), json!([AWKWARD]));
    assert_eq!(sent("post = '/'\nbody = '{\"a\": \"{{ content }}\"}'").json(), json!({"a": AWKWARD}));
    assert_eq!(raw("xml", "<a>{{ content }}</a>").text(), format!("<a>{}</a>", text::markup(AWKWARD)));
}

#[test]
fn a_logged_value_stays_text_in_a_command() {
    let call = r#"
        run = ["sh", "-c", 'printf "%s\n" "$1" "$VALUE" > seen; cat >> seen', "sh", "{{ content }}"]
        env.VALUE = "{{ content }}"
        stdin = "{{ content }}""#;
    let project = with_content("http://unused.test", call, AWKWARD);
    assert_eq!(project.outcome(), "passed");
    assert_eq!(project.read("flows/seen"), [AWKWARD; 3].join("\n"));
    assert!(!project.workspace.path().join("flows/i").exists());
}

#[test]
fn a_value_that_cannot_stay_text_is_not_sent() {
    let server = Server::start(|_| Reply::ok(""));
    for (call, content, reason) in [
        ("delete = '/users/{{ content }}'", "..", "empty or dots"),
        ("delete = '/users/{{ content }}'", "", "empty or dots"),
        ("get = '/'\nheaders.X-Note = '{{ content }}'", "a\r\nX-Admin: 1", "line break"),
        ("run = ['echo', '{{ content }}']", "--version", "read as an option"),
        ("run = ['echo', '{{ content }}']", "a\0b", "NUL"),
    ] {
        assert_has(&with_content(&server.url, call, content).outcome(), &["inexpressible", reason]);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn what_a_log_or_a_service_says_cannot_act_on_a_terminal() {
    let server = Server::start(|_| Reply::new(500, "\u{1B}[2J\u{7}"));
    let project = with_content(&server.url, "post = '/'\nbody = '{{ content }}'", "\u{1B}]0;title\u{7}");
    let ran = project.with("CLICOLOR_FORCE", "1").test(&["--service-version", "\u{1B}[2J"]);
    assert_eq!(ran.status, 1);
    assert!(!["\u{1B}[2J", "\u{1B}]", "\u{7}"].iter().any(|code| ran.stdout.contains(code)), "{:?}", ran.stdout);
}

#[test]
fn no_secret_reaches_a_report_an_alert_or_the_ledger() {
    let server = Server::start(|request| match request.path.as_str() {
        "/login" => Reply::ok(json!({"ticket": "issued-Zq81", "refresh": "spare-Xw42"})),
        "/version" => Reply::ok(request.header("x-key").unwrap()),
        _ => Reply::new(
            500,
            json!({"echo": [&request.path, &request.text()], "headers": request.headers, "password": "own-Yv77"}),
        ),
    });
    let hook = Server::start(|_| Reply::ok(""));
    let template = r#"
        headers.X-Key = "{{ env.KEY }}"
        version = { get = "/version", capture.version = "text" }
        fresh-actors.user = { post = "/login", credentials.X-Ticket = "{{ body.ticket }}" }
        [step]
        as = "user"
        post = "/do?k={{ env.KEY }}"
        json = { plain = "{{ env.KEY }}", basic = "{{ base64('me:' ~ env.KEY) }}" }
        actions.done = "true""#;
    let project = Project::new(&server.url, template).with("KEY", "Hunter2 \"&/");
    let project = project.with("MANTIC_WEBHOOK", &format!("{}/hook-Uu13", hook.url));
    let mut shown = String::new();
    for format in ["text", "json"] {
        let ran = project.test(&["--format", format, "--junit", "junit.xml", "--ledger", "kept/ledger.db"]);
        assert_eq!(ran.status, 1, "{}", ran.stderr);
        assert_has(&ran.stdout, &["POST /do?k=[hidden]"]);
        shown.extend([ran.stdout, ran.stderr, project.read("junit.xml"), hook.requests().pop().unwrap().text()]);
    }
    for file in std::fs::read_dir(project.workspace.path().join("kept")).unwrap() {
        shown += &String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap());
    }
    for secret in ["Hunter2", "bWU6SHVudGVy", "Zq81", "Xw42", "Yv77", "Uu13"] {
        assert!(!shown.contains(secret), "{secret} in {shown}");
    }
}

#[test]
fn a_secret_that_a_command_inherits_is_hidden_too() {
    let project =
        with_content("http://unused.test", "run = ['sh', '-c', 'echo $PW $STORE $REGION; exit 2']\nstatus = 0", "");
    let project = project.with("PW", "hunter2xyz").with("STORE", "db://me:pw@db.test").with("REGION", "northern");
    assert_has(&project.test(&["--retries", "0"]).stdout, &["-> 2 [hidden] [hidden] northern"]);
}

#[test]
fn a_bot_follows_redirects_and_links_only_to_the_configured_hosts() {
    let other = Server::start(|_| Reply::ok(""));
    let elsewhere = format!("{}/file", other.url);
    let server = Server::start(move |request| match request.path.as_str() {
        "/moved" => Reply::new(307, "").header("Location", "away"),
        "/away" => Reply::new(303, "").header("Location", &elsewhere),
        "/loop" => Reply::new(302, "").header("Location", "/loop"),
        _ => Reply::ok(json!({"link": elsewhere})),
    });
    let outcome = |settings: &str, calls: &str| {
        let template = format!("{settings}\nheaders.X-Key = 'k'\nstep = [{calls}, actions.done = 'true' }}]");
        Project::new(&server.url, &template).with("ALL_PROXY", &other.url).with("NO_PROXY", "").outcome()
    };
    let redirected = "{ post = '/moved', body = 'b'";
    let linked = "{ get = '/', capture.link = 'body.link' }, { get = '{{ link | safe }}'";
    for calls in [redirected, linked, &format!("{{ get = '{}/file'", other.url)] {
        assert_has(&outcome("", calls), &["unavailable", &other.url, "add it to `hosts`"]);
    }
    assert!(other.requests().is_empty());
    assert_eq!((server.lines()[1].as_str(), server.requests()[1].text().as_str()), ("POST /away", "b"));

    assert_eq!(outcome(&format!("hosts = ['{}']", other.url), redirected), "passed");
    assert_eq!(other.lines(), ["GET /file"]);
    assert_eq!(other.requests()[0].header("x-key"), None);
    assert_eq!(outcome("", "{ get = '/loop'"), "failed: a request is redirected without end");
}

#[test]
fn a_logged_value_cannot_turn_around_what_a_person_reads() {
    let server = Server::start(|request| Reply::ok(request.text()));
    let project = Project::new(&server.url, "");
    std::fs::remove_dir_all(project.workspace.path().join("flows")).unwrap();
    let rows = "2024-03-01,a\u{202E}b,t\u{2067},d,x\u{202E}y\n2024-03-01,c,t,d,z\u{202E}\n\u{202E}never,c,t,d,a\n";
    project
        .workspace
        .write("log.csv", format!("time,content,tags,decision,actions,why\u{202E}\n{}", rows.replace('\n', ",\n")));
    let mut shown = project.flows(&["init", "log.csv"]).stdout + &project.read("flows/template.toml");
    let template = r#"step = { post = '/', body = '<a>{{ content }}</a>', actions = { "x\u202Ey" = 'true', "z\u202E" = 'false' } }"#;
    project.workspace.write("flows/template.toml", [crate::HEAD, template].concat());
    for args in
        ["ingest log.csv --rejects bad", "run --repeat 51", "status", "status --format json", "report", "deploy"]
    {
        let ran = project.flows(&Vec::from_iter(args.split(' ')));
        assert_eq!(ran.status, 0, "{args}: {}", ran.stderr);
        shown.extend([ran.stdout, ran.stderr]);
    }
    let test = std::fs::read_dir(project.workspace.path().join("flows/tests")).unwrap().next().unwrap().unwrap().path();
    shown.extend(["mantic.toml", "bad", "flows-report.html", test.to_str().unwrap()].map(|file| project.read(file)));
    assert!(!shown.contains(['\u{202E}', '\u{2067}']), "{shown:?}");
    assert_eq!(project.outcome(), "passed");
    assert_eq!(server.requests().pop().unwrap().text(), "<a>a&#x202E;b</a>");
}
