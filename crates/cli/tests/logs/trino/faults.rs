//! What Trino's protocol asks of a client when a gateway or a node fails.

use crate::common::{Ran, Workspace};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;

/// A status line with any headers, and a body in which `SELF` stands for the server's address.
type Reply = (&'static str, Value);

fn page(mut fields: Value) -> Reply {
    fields["id"] = "query".into();
    ("200 OK", fields)
}

/// Ingests from a server that gives these replies in turn. Returns the method and path of each request too.
fn ingest(workspace: &Workspace, replies: Vec<Reply>) -> (Ran, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, requests)) = (listener.local_addr().unwrap(), mpsc::channel());
    thread::spawn(move || {
        for ((status, body), stream) in replies.into_iter().zip(listener.incoming()) {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<String> =
                stream.by_ref().lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            stream.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
            sender.send(head[0].replace(" HTTP/1.1", "")).unwrap();
            let body = body.to_string().replace("SELF", &format!("http://{address}"));
            write!(
                stream.get_mut(),
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
        }
    });
    let ran = workspace.try_ingest(&[&format!("trino://reader@{address}/hive/logs"), "--table", "reviews"]);
    (ran, requests.try_iter().collect())
}

fn columns() -> Reply {
    let texts = ["content", "tags", "decision", "actions"].map(|name| json!({"name": name, "type": "varchar"}));
    let columns: Vec<Value> = texts.into_iter().chain([json!({"name": "time", "type": "date"})]).collect();
    page(json!({ "columns": columns }))
}

#[test]
fn pages_are_asked_for_again_and_a_failed_query_starts_afresh() {
    let tuple = |content: &str| json!([["2024-03-01", "2", content, "t", "d", "a", null]]);
    let workspace = Workspace::new();
    let (ran, requests) = ingest(
        &workspace,
        vec![
            ("503 Service Unavailable", Value::Null),
            columns(),
            page(json!({"data": [["2024-03-01", "4"]]})),
            page(json!({"data": tuple("x"), "nextUri": "SELF/1"})),
            page(
                json!({"error": {"message": "a worker has gone", "errorName": "REMOTE_HOST_GONE", "errorType": "INTERNAL_ERROR"}}),
            ),
            page(json!({"data": tuple("x"), "nextUri": "SELF/2"})),
            ("429 Too Many Requests\r\nRetry-After: 1", Value::Null),
            ("502 Bad Gateway", Value::Null),
            page(json!({"nextUri": "SELF/3"})),
            page(json!({"data": tuple("y")})),
        ],
    );
    ran.assert_refused(0, &["a worker has gone", "trying again"]);
    assert_eq!(requests[4..], ["GET /1", "POST /v1/statement", "GET /2", "GET /2", "GET /2", "GET /3"]);
    assert_eq!(workspace.counted(), ["2024-03-01 2 x [t] d => [a]", "2024-03-01 2 y [t] d => [a]"]);
}

#[test]
fn a_query_that_is_given_up_is_cancelled_and_no_other_address_is_reached() {
    let workspace = Workspace::new();
    let replies =
        vec![page(json!({"nextUri": "SELF/1"})), ("500 Server Error", Value::Null), ("204 No Content", Value::Null)];
    let (ran, requests) = ingest(&workspace, replies);
    ran.assert_refused(3, &["answers 500"]);
    assert_eq!(requests, ["POST /v1/statement", "GET /1", "DELETE /1"]);

    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = other.local_addr().unwrap();
    ingest(&workspace, vec![page(json!({"nextUri": format!("http://{address}/1")}))])
        .0
        .assert_refused(3, &["another address"]);
    let ran = workspace.try_ingest(&[&format!("trino://reader:hunter2@{address}"), "--table", "reviews"]);
    ran.assert_refused(2, &["only over TLS"]);
    assert!(!ran.stderr.contains("hunter2"));
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}
