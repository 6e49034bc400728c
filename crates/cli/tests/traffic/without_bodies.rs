//! Access logs and traces, with an OpenAPI file.

use crate::server::Request;
use crate::visitors::{self, access_log, visits};
use crate::{Team, assert_has};
use serde_json::json;

/// As the shop's OpenTelemetry would, for a request that is part of a trace.
pub fn export(request: &Request, queries: &[String], collector: &str) {
    if let Some(["00", trace, parent, "01"]) =
        request.header("traceparent").map(|it| Vec::from_iter(it.split('-'))).as_deref()
    {
        let batch = visitors::spans(trace, parent, 0, json!({}), queries).to_string();
        let agent = web::client().proxy(None).build().new_agent();
        agent.post(format!("http://{collector}/v1/traces")).content_type("application/json").send(batch).unwrap();
    }
}

/// The log does not show the token against forgery, which takes a line of the user's.
fn team(log: &str, content: &str) -> Team {
    let mut team = Team::new(log, content);
    team.workspace.write("openapi.yaml", include_str!("openapi.yaml"));
    assert!(!team.succeed(&format!("init {log} --openapi openapi.yaml")).contains("warning"));
    let line = "format = 1\nsettle = 0\nheaders.x-csrf-token = \"{{ cookies.csrf | default('') }}\"\n";
    team.workspace.write("flows/template.toml", team.read("flows/template.toml").replace("format = 1\n", line));
    team
}

#[test]
fn an_access_log_gives_tests_in_one_command() {
    let mut team = team("access.log", &access_log(&visits(60), "combined"));
    assert_has(
        &team.succeed("learn access.log"),
        &[" 0 failed", "Deployed ", "admin: POST /api/orders/{order}/ship => [status 200]"],
    );
    team.succeed("test");
    team.assert_catches(&[
        ("anyone can read an order", "gave status 200 in place of status 403"),
        ("anyone can ship", "ship gave status 200 in place of status 403"),
        ("it can be paid again", "pay gave status 200 in place of status 409"),
        ("a deleted order stays", "gave status 200 in place of status 404"),
    ]);
    team.assert_nothing_leaked("access.log");
}

#[test]
fn every_format_of_an_access_log_gives_the_same_flows() {
    let visits = visits(20);
    let flows = |format: &str, more: &str| {
        let mut team = Team::new("log", &(access_log(&visits, format) + more));
        let ingested = team.succeed("ingest log");
        (team.succeed("sample -n 1000"), ingested)
    };
    let (combined, ingested) = flows("combined", "a line of something else\n");
    assert_has(&ingested, &["it is no line of an access log", "1 rejected", "20 for health checks"]);
    assert_has(&combined, &["user: POST /api/orders => [status 201]; other: GET /api/orders/{id} => [status 403]"]);
    for format in ["common", "json", "logfmt"] {
        assert_eq!(flows(format, "").0, combined, "{format}");
    }
}

#[test]
fn traces_give_the_actions_and_a_second_charge_is_seen() {
    let mut team = team("traces.jsonl", &visitors::traces(&visits(40)));
    assert_has(&team.succeed("learn traces.jsonl"), &[" 0 failed", "pay => [status 200, does INSERT charges]"]);
    team.succeed("test");
    team.assert_catches(&[("it is charged twice", "missing does INSERT charges; extra does INSERT charges 2 times")]);
    team.assert_nothing_leaked("traces.jsonl");
}
