//! A small HTTP server on loopback, which answers as a test tells it to and keeps what it was asked.

// Each test file uses a part of this.
#![allow(dead_code)]

use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With its query, still escaped.
    pub path: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

pub struct Reply {
    pub status: u16,
    pub headers: String,
    pub body: Vec<u8>,
}

impl Server {
    /// It answers one request at a time, until the tests end.
    pub fn start(mut answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Ok(request) = Request::read(&stream) else { continue };
                requests.lock().unwrap().push(request.clone());
                let Reply { status, headers, body } = answer(&request);
                let head = format!("HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {}\r\n", body.len());
                if status != 0 {
                    // A client that has given up is for the test to notice.
                    stream.write_all(&[format!("{head}{headers}\r\n").into_bytes(), body].concat()).ok();
                }
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Each request as `METHOD /path`.
    pub fn lines(&self) -> Vec<String> {
        self.requests().iter().map(|request| format!("{} {}", request.method, request.path)).collect()
    }
}

impl Request {
    fn read(stream: &TcpStream) -> io::Result<Request> {
        let mut reader = BufReader::new(stream);
        let lines = (&mut reader).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        let lines: Vec<String> = lines.collect::<Result<_, _>>()?;
        let (first, headers) = lines.split_first().ok_or(io::ErrorKind::UnexpectedEof)?;
        let headers = headers.iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        let words: Vec<&str> = first.split(' ').collect();
        Ok(Request { method: words[0].to_owned(), path: words[1].to_owned(), headers, body })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Reply {
        Reply { status, headers: String::new(), body: body.to_string().into_bytes() }
    }

    pub fn bytes(body: Vec<u8>) -> Reply {
        Reply { body, ..Reply::ok("") }
    }

    pub fn ok(body: impl ToString) -> Reply {
        Reply::new(200, body)
    }

    /// The connection is closed without a word.
    pub fn none() -> Reply {
        Reply::new(0, "")
    }

    pub fn header(self, name: &str, value: &str) -> Reply {
        Reply { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }
}
