//! What a template can ask for.

use crate::server::{Reply, Server};
use crate::{Project, assert_has};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ONE_CALL: &str = "[step]\nget = '/thing'\nactions.done = 'status == 200'\n";

/// It gives these replies in order, and then 200.
fn scripted(replies: impl IntoIterator<Item = Reply>) -> Server {
    let mut replies = Vec::from_iter(replies).into_iter();
    Server::start(move |_| replies.next().unwrap_or(Reply::ok("{}")))
}

#[test]
fn shared_actors_and_the_set_up_are_made_once_and_fresh_ones_for_each_run() {
    let mut users = 0;
    let server = Server::start(move |request| {
        users += usize::from(request.path == "/users");
        Reply::ok(json!({"id": users})).header("Set-Cookie", &format!("sid=cookie-{users}; HttpOnly"))
    });
    let template = "
        actors.staff = 'sign_up'
        fresh-actors.author = 'sign_up'
        setup = { as = 'staff', post = '/set-up' }
        before = { post = '/before' }
        step = { as = 'author', post = '/step/{{ author.id }}', actions.done = 'true' }
        after = { as = 'staff', delete = '/users/{{ author.id }}' }
        teardown = { delete = '/users/{{ staff.id }}' }
        routines.sign_up = { post = '/users', capture.id = 'body.id', credentials.Cookie = 'sid={{ cookies.sid }}' }";
    Project::new(&server.url, template).report(&["--repeat", "2"], 0);
    let requests = server.requests();
    let seen = requests.iter().map(|it| format!("{} {} {}", it.method, it.path, it.header("cookie").unwrap_or("-")));
    let run = |user| {
        format!("POST /users -, POST /before -, POST /step/{user} sid=cookie-{user}, DELETE /users/{user} sid=cookie-1")
    };
    let expected = format!("POST /users -, POST /set-up sid=cookie-1, {}, {}, DELETE /users/1 -", run(2), run(3));
    assert_eq!(Vec::from_iter(seen).join(", "), expected);
}

#[test]
fn a_failed_run_is_cleaned_up_as_far_as_it_came() {
    let server = scripted([Reply::ok(r#"{"id": 7}"#), Reply::new(500, ""), Reply::new(409, "")]);
    let template = "
        step = [
            { post = '/posts', capture.post = 'body.id' },
            { post = '/reports', capture.report = 'body.id', actions.done = 'true' },
        ]
        after = [{ delete = '/reports/{{ report }}' }, { delete = '/posts/{{ post }}' }, { post = '/last' }]";
    let ran = Project::new(&server.url, template).test(&["--retries", "0"]);
    ran.assert_refused(1, &["could not clean up: DELETE /posts/{{ post }} answered 409"]);
    assert_eq!(server.lines(), ["POST /posts", "POST /reports", "DELETE /posts/7", "POST /last"]);
}

#[test]
fn an_item_is_picked_from_a_list_changed_and_sent_back() {
    let rules = json!({"rules": [{"id": 1, "name": "a"}, {"id": 2, "name": "b", "levels": {"x": 5}, "note": null}]});
    let server = scripted([Reply::ok(rules)]);
    let template = r#"
        [[step]]
        get = "/rules"
        capture.rule = "pick(body.rules, name='b')"
        [[step]]
        put = "/rules/{{ rule.id }}"
        json = "{{ edit(rule, 'levels', 'y', -1) }}"
        actions.done = "true""#;
    assert_eq!(Project::new(&server.url, template).outcome(), "passed");
    let sent = &server.requests()[1];
    assert_eq!(sent.path, "/rules/2");
    assert_eq!(sent.json(), json!({"id": 2, "name": "b", "levels": {"x": 5, "y": -1}, "note": null}));
}

#[test]
fn values_are_unique_and_signatures_agree_with_rfc_2202_and_4231() {
    let server = scripted([]);
    let template = r#"
        [step]
        post = "/"
        json.sha1 = "{{ hmac('sha1', env.KEY, 'what do ya want for nothing?') }}"
        json.sha256 = "{{ hmac('sha256', env.KEY, 'what do ya want for nothing?') }}"
        json.basic = "{{ base64('a:b') }}"
        json.slices = "{{ [env.KEY[1:], {'a:]': env.KEY[step:][:2]}] }}"
        json.names = ["{{ unique() }}", "{{ unique() }}", "{{ uuid() }}"]
        actions.done = "true""#;
    Project::new(&server.url, template).with("KEY", "Jefe").report(&["--repeat", "2"], 0);
    let bodies: Vec<_> = server.requests().iter().map(|request| request.json()).collect();
    assert_eq!(bodies[0]["sha1"], "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79");
    assert_eq!(bodies[0]["sha256"], "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    assert_eq!(bodies[0]["basic"], "YTpi");
    assert_eq!(bodies[0]["slices"], json!(["efe", {"a:]": "ef"}]));
    let names = bodies.iter().flat_map(|body| body["names"].as_array().unwrap()).map(ToString::to_string);
    assert_eq!(names.collect::<std::collections::BTreeSet<_>>().len(), 6);
}

#[test]
fn a_file_is_uploaded_raw_or_as_a_part() {
    let server = scripted([]);
    let template = "step = [
        { put = '/raw', file = 'a.png', headers.Content-Type = 'image/png' },
        { post = '/parts', multipart = { title = 'T', image = { file = 'a.png' } }, actions.done = 'true' },
    ]";
    let project = Project::new(&server.url, template);
    project.workspace.write("flows/a.png", b"\x89PNG\r\n\0");
    assert_eq!(project.outcome(), "passed");
    let [raw, parts] = &server.requests()[..] else { panic!() };
    assert_eq!((raw.body.as_slice(), raw.header("content-type")), (&b"\x89PNG\r\n\0"[..], Some("image/png")));
    let boundary = parts.header("content-type").unwrap().strip_prefix("multipart/form-data; boundary=").unwrap();
    let expected = "--B\nContent-Disposition: form-data; name=\"title\"\n\nT\n\
                    --B\nContent-Disposition: form-data; name=\"image\"; filename=\"a.png\"\n\
                    Content-Type: application/octet-stream\n\n\u{FFFD}PNG\n\0\n--B--\n";
    assert_eq!(parts.text().replace(boundary, "B"), expected.replace('\n', "\r\n"));
}

#[test]
fn variants_follow_a_value_or_each_member_of_a_set() {
    let server = scripted([]);
    let template = "
        step = [{ choose = 'content' }, { choose = 'tags' }, { choose = 'decision', actions.done = 'true' }]
        variants.content = { photo = { post = '/photo' }, '*' = { post = '/other/{{ content }}' } }
        variants.tags = { a = { post = '/a' }, b = { post = '/b' }, c = { post = '/c' } }
        variants.decision.delete = { delete = '/it' }";
    let project = Project::new(&server.url, template);
    let step = |content, decision| {
        format!("{}inputs = {{ content = '{content}', tags = ['c', 'a'], decision = '{decision}' }}", crate::PLAIN_STEP)
    };
    project.write_test("one", &step("poll", "delete"));
    assert_eq!(project.outcome(), "passed");
    assert_eq!(server.lines(), ["POST /other/poll", "POST /a", "POST /c", "DELETE /it"]);

    project.write_test("one", &step("photo", "delte"));
    assert_has(&project.outcome(), &["inexpressible", "no variant for the decision \"delte\". Did you mean delete?"]);
    project.write_test("one", &step("photo", "delete").replace("done", "warned"));
    assert_has(&project.outcome(), &["inexpressible", "cannot observe the action \"warned\""]);
    assert_eq!(project.test(&[]).status, 3);
    assert_eq!(server.lines().len(), 4, "what cannot be finished is not begun");
}

#[test]
fn a_poll_ends_with_the_answer_or_at_its_deadline() {
    let template = |deadline| {
        format!("step = {{ get = '/job', check = 'body.ready', poll = '{deadline}', actions.done = 'true' }}")
    };
    let server = scripted([Reply::new(404, ""), Reply::ok("{}"), Reply::ok(r#"{"ready": true}"#)]);
    assert_eq!(Project::new(&server.url, &template("1m")).outcome(), "passed");
    assert_eq!(server.lines().len(), 3);
    assert_eq!(Project::new(&server.url, &template("100ms")).outcome(), "failed: `body.ready` is false for GET /job");
}

#[test]
fn a_refusal_is_an_observation_but_fails_a_stimulus() {
    let server = Server::start(|_| Reply::new(403, "Forbidden"));
    for (call, outcome) in [
        ("actions.done = 'status == 403 and not body.ok'", "passed"),
        ("status = 403, check = 'text == \"Forbidden\"', actions.done = 'true'", "passed"),
        ("status = [200, 404], actions.done = 'true'", "failed: POST / answered 403"),
        ("actions.done = 'status == 404 or body.hidden'", "failed: POST / answered 403"),
        ("status = [200, 403], actions.done = 'status == 200'", "failed: missing done"),
        ("check = 'true' }, { actions.done = 'true'", "failed: POST / answered 403"),
    ] {
        assert_eq!(Project::new(&server.url, &format!("step = [{{ post = '/', {call} }}]")).outcome(), outcome);
    }
}

#[test]
fn a_429_is_waited_out_for_as_long_as_it_asks_but_not_for_ever() {
    let limited = || Reply::new(429, r#"{"ms": 300}"#);
    for (reply, setting, least) in
        [(limited().header("Retry-After", "1"), "", 1000), (limited(), "retry-after = 'body.ms / 1000'\n", 300)]
    {
        let (server, started) = (scripted([reply]), Instant::now());
        assert_eq!(Project::new(&server.url, &[setting, ONE_CALL].concat()).outcome(), "passed");
        assert!(started.elapsed() >= Duration::from_millis(least));
        assert_eq!(server.lines().len(), 2);
    }
    for far in ["333", "Fri, 31 Dec 9999 23:59:59 GMT"] {
        let server = scripted([limited().header("Retry-After", far)]);
        assert_has(&Project::new(&server.url, ONE_CALL).outcome(), &["unavailable", "429", "`longest-wait`"]);
    }
}

#[test]
fn a_service_that_is_down_neither_passes_nor_fails() {
    for (reply, outcome) in [
        (Reply::new(503, ""), "unavailable: the service is down: it answers 503"),
        (Reply::none(), "unavailable: no answer from http://127.0.0.1:"),
        (Reply::new(500, ""), "failed: GET /thing answered 500"),
    ] {
        assert_has(&Project::new(&scripted([reply]).url, ONE_CALL).outcome(), &[outcome]);
    }
    let slow = Server::start(|_| {
        std::thread::sleep(Duration::from_secs(5));
        Reply::ok("")
    });
    let project = Project::new(&slow.url, &format!("timeout = '50ms'\n{ONE_CALL}"));
    assert_has(&project.outcome(), &["unavailable", "within `timeout`"]);
}

#[test]
fn a_request_that_alone_gets_no_answer_is_a_failure() {
    let template = format!("version = {{ get = '/version', capture.version = 'text' }}\n{ONE_CALL}");
    for dropped in [Reply::none, || Reply::new(502, "")] {
        let server = scripted([Reply::ok("v1"), dropped(), Reply::ok("v1")]);
        let outcome = Project::new(&server.url, &template).outcome();
        assert_eq!(outcome, "failed: GET /thing got no answer, although the service is up");

        let server = scripted([Reply::ok("v1"), dropped(), dropped()]);
        let ran = Project::new(&server.url, &template).test(&["--retries", "0"]);
        assert_has(&ran.stdout, &["unavailable", "one.toml\n    GET /thing\n"]);
    }
}

#[test]
fn a_command_is_a_stimulus_or_an_observation() {
    let observe = "observe = { run = ['cat', 'state.json'], actions.done = 'status == 0 and body.n == 1' }";
    for (script, outcome) in [
        ("cat > state.json", "passed"),
        ("true", "failed: missing done"),
        ("exit 4", "failed: the command sh exited with 4"),
        ("exit 75", "unavailable: sh says that the service is down"),
    ] {
        let template = format!("step = {{ run = ['sh', '-c', '{script}'], stdin = '{{\"n\": 1}}' }}\n{observe}");
        assert_eq!(Project::new("http://unused.test", &template).outcome(), outcome);
    }
    let template = format!("timeout = '100ms'\nstep.run = ['sh', '-c', 'sleep 600; true']\n{observe}");
    assert_eq!(Project::new("http://unused.test", &template).outcome(), "unavailable: sh did not end within `timeout`");
}

#[test]
fn each_actor_keeps_its_own_cookies_also_from_a_redirect_and_knows_its_own_fields() {
    let server = Server::start(|request| match request.path.strip_prefix("/login/") {
        Some(name) => {
            Reply::new(302, "").header("Location", "/home").header("Set-Cookie", &format!("sid={name}; Path=/"))
        }
        None => Reply::ok(""),
    });
    let template = "
        actors.ann = [{ capture.name = \"'a'\" }, { post = '/login/{{ ann.name }}', capture.sid = 'cookies.sid' }]
        fresh-actors.bob = { post = '/login/b' }
        step = [
            { as = 'ann', get = '/{{ ann.sid }}' },
            { as = 'bob', get = '/{{ cookies.sid }}' },
            { get = '/nobody', actions.done = 'true' },
        ]";
    assert_eq!(Project::new(&server.url, template).outcome(), "passed");
    let seen = Vec::from_iter(
        server.requests().iter().map(|it| format!("{} {}", it.path, it.header("cookie").unwrap_or("-"))),
    );
    assert_eq!(seen, ["/login/a -", "/home sid=a", "/login/b -", "/home sid=b", "/a sid=a", "/b sid=b", "/nobody -"]);
}

#[test]
fn an_input_has_its_declared_type_and_is_left_out_where_the_step_has_none() {
    let server = scripted([]);
    let template = "
        inputs = { n = 'number', gift = 'boolean', zip = 'text', odd = 'number', empty = 'number', gone = 'field' }
        [step]
        post = '/'
        query = { n = '{{ n }}', gone = '{{ inputs.gone }}' }
        json = { n = '{{ n }}', gift = '{{ gift }}', zip = '{{ zip }}', odd = '{{ odd }}', empty = '{{ empty }}' }
        actions.done = 'true'";
    let project = Project::new(&server.url, template);
    let inputs = "inputs = { n = '2.5', gift = 'True', zip = '12345', odd = 'many', empty = '' }";
    project.write_test("one", &[crate::PLAIN_STEP, inputs].concat());
    assert_eq!(project.outcome(), "passed");
    assert_eq!(server.lines(), ["POST /?n=2.5"]);
    assert_eq!(server.requests()[0].json(), json!({"n": 2.5, "gift": true, "zip": "12345", "odd": "many"}));
}

#[test]
fn a_round_shows_the_reply_that_failed_and_a_trace_shows_every_request() {
    let server = Server::start(|request| {
        Reply::new(if request.path == "/in" { 200 } else { 400 }, r#"{"error": "no stock", "token": "Zq81Xw"}"#)
    });
    let project = Project::new(
        &server.url,
        "actors.ann.post = '/in'\nstep = { as = 'ann', post = '/buy', actions.done = 'body.ok' }",
    );
    project.workspace.write("log.csv", "time,content,tags,decision,actions\n2024-03-01,c,t,d,done\n");
    project.flows(&["ingest", "log.csv"]);
    let ran = project.flows(&["run", "--trace"]);
    let refusal = r#"-> 400 {"error":"no stock","token":"[hidden]"}"#;
    assert_has(&ran.stdout, &["POST /buy answered 400", refusal]);
    assert_has(&ran.stderr, &["ann: POST /in\n  -> 200 [hidden]\n", "ann: POST /buy\n", refusal]);
}

#[test]
fn https_works_with_a_certificate_that_is_trusted_and_only_then() {
    let project = Project::new("", ONE_CALL);
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    for more in [
        "-subj /CN=ca -keyout ca.key -out ca.crt",
        "-subj /CN=x -keyout key -out crt -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        project.workspace.tool("openssl", &Vec::from_iter([request, more].iter().flat_map(|it| it.split(' '))));
    }
    let mut server = Command::new("openssl");
    server
        .args("s_server -accept 127.0.0.1:0 -cert crt -key key -www -naccept 2".split(' '))
        .current_dir(project.workspace.path());
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let url = lines.find_map(|line| Some(format!("https://{}", line.strip_prefix("ACCEPT ")?))).unwrap();
    let project = project.with("SERVICE_URL", &url);
    let outcomes = [project.outcome(), project.with("SSL_CERT_FILE", "ca.crt").outcome()];
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_has(&outcomes[0], &["unavailable", "is not trusted", "SSL_CERT_FILE"]);
    assert_eq!(outcomes[1], "passed");
}
