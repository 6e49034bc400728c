//! `--model URL`, against a server that says what the test wants.

use crate::common::{Ran, Workspace};
use crate::server::{Reply, Request, Server};
use crate::{oracles, report};
use serde_json::json;
use std::time::Duration;

fn till() -> Workspace {
    let workspace = Workspace::new();
    let method = "/** @param name has some letters */ public void open(String name) { int secret = 1; }";
    workspace.write("app/Till.java", format!("public class Till {{ {method} }}"));
    workspace
}

fn says(content: &str) -> Reply {
    Reply::ok(json!({"choices": [{"message": {"content": content}, "logprobs": {"content": [{"logprob": -0.1}]}}]}))
}

/// It has one model, which writes `oracle`, and `token` wherever it must choose.
fn model(oracle: &'static str, token: &'static str) -> Server {
    Server::start(move |request| match request.method.as_str() {
        "GET" => Reply::ok(json!({"data": [{"id": "tiny"}]})),
        _ if request.json()["response_format"].is_null() => says(oracle),
        _ => says(&json!({"token": token}).to_string()),
    })
}

#[test]
fn a_legal_answer_takes_one_request() {
    let (workspace, server) = (till(), model("```java\nname.length() > 0;\n```", ""));
    let mut command = workspace.mantic(&["docs", "app", "--format=json", "--model", &server.url]);
    let report = serde_json::from_slice(&command.env("MANTIC_MODEL_KEY", "k1").output().unwrap().stdout).unwrap();
    assert_eq!(oracles(&report), ["open pre name.length() > 0"]);
    assert_eq!(report["members"][0]["oracles"][0]["tag"]["confidence"], 0.9);
    assert_eq!(server.lines(), ["GET /v1/models", "POST /v1/chat/completions"]);
    let request = server.requests().remove(1);
    assert_eq!((request.header("authorization"), &request.json()["model"]), (Some("Bearer k1"), &json!("tiny")));
    assert!(request.text().contains("has some letters") && request.text().contains("secret"));
}

#[test]
fn the_model_is_held_to_the_legal_tokens() {
    let given = |server: &Server| oracles(&report(&till(), &["app", "--model", &server.url]));
    let server = model("name.size() > 0", ".length()");
    assert_eq!(given(&server), ["open pre name.length() > 0"]);
    let schema = &server.requests()[2].json()["response_format"]["json_schema"]["schema"];
    let legal = schema["properties"]["token"]["enum"].as_array().unwrap();
    assert!(legal.contains(&json!(".isEmpty()")) && !legal.contains(&json!(".size()")));
    for oracle in ["name.size() > 0", "none", "Sure! Here it is:"] {
        assert!(given(&model(oracle, ".size()")).is_empty());
    }
}

#[test]
fn verify_keeps_the_code_from_the_model() {
    let server = model("none", "");
    report(&till(), &["app", "--verify", "--model", &server.url]);
    assert!(!server.requests()[1].text().contains("secret"));
}

fn against(answer: impl FnMut(&Request) -> Reply + Send + 'static, timeout: &str) -> (Ran, usize) {
    let server = Server::start(answer);
    let ran = till().run(&["docs", "app", "--model", &server.url, "--model-name=tiny", "--model-timeout", timeout]);
    (ran, server.requests().len())
}

#[test]
fn a_busy_server_is_asked_again_and_a_refusal_is_shown() {
    let mut replies = vec![says("name != null"), Reply::none(), Reply::new(429, "").header("Retry-After", "0")];
    let (ran, requests) = against(move |_| replies.pop().unwrap(), "1m");
    assert!(ran.stdout.contains("requires name != null") && requests == 3, "{}", ran.stderr);

    let (ran, requests) = against(|_| Reply::new(401, json!({"error": {"message": "bad key"}})), "1m");
    ran.assert_refused(3, &["401 (bad key)", "MANTIC_MODEL_KEY"]);
    assert_eq!(requests, 1);
    against(|_| Reply::ok("<html>"), "1m").0.assert_refused(3, &["no JSON"]);
    till().run(&["docs", "app", "--model", "localhost:8080"]).assert_refused(2, &["a URL such as"]);
}

fn ends(content: &str, reason: &str) -> Reply {
    let logprobs = json!({"content": [{"logprob": -30.0}]});
    Reply::ok(json!({"choices": [{"message": {"content": content}, "finish_reason": reason, "logprobs": logprobs}]}))
}

#[test]
fn a_reasoning_model_gets_room_to_think_and_only_the_settings_that_it_takes() {
    let thinks = |limit: &serde_json::Value| match limit.as_u64().unwrap() < 1_000 {
        true => ends("<think>A name with letters", "length"),
        false => ends("<think>A name with letters is not empty.</think>\n!name.isEmpty()", "stop"),
    };
    let (ran, requests) = against(move |request| thinks(&request.json()["max_tokens"]), "1m");
    assert!(ran.stdout.contains("requires !name.isEmpty()") && requests == 2, "{}{}", ran.stdout, ran.stderr);

    let strict = move |request: &Request| match request.json()["max_tokens"].is_null() {
        true => thinks(&request.json()["max_completion_tokens"]),
        false => Reply::new(400, json!({"error": {"message": "Unsupported parameter: 'max_tokens'"}})),
    };
    assert!(against(strict, "1m").0.stdout.contains("requires !name.isEmpty()"));
}

#[test]
fn an_answer_that_is_cut_short_or_empty_is_an_error() {
    against(|_| ends("name != null", "length"), "1m").0.assert_refused(3, &["was cut short", "larger context"]);
    for content in ["", " \n", "<think>Hm.</think>", "<think>Hm."] {
        against(move |_| ends(content, "stop"), "1m").0.assert_refused(3, &["gave an empty answer"]);
    }
}

#[test]
fn a_silent_server_is_given_up() {
    let silent = |_: &Request| {
        std::thread::sleep(Duration::from_secs(600));
        Reply::none()
    };
    against(silent, "100ms").0.assert_refused(3, &["does not answer in time, in 4 attempts", "--model-timeout"]);
}
