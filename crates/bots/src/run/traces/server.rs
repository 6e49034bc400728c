//! As much of an HTTP server as an OTLP exporter needs.

use super::super::coding::{LARGEST_REPLY_MB, unpacked};
use super::{Inbox, protobuf};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Weak;
use std::thread::{self, JoinHandle};
use web::ureq::http::header::{CONTENT_LENGTH, CONTENT_TYPE, TRANSFER_ENCODING};
use web::ureq::http::{HeaderMap, HeaderName};

const LONGEST_LINE: u64 = 16 << 10;
const MOST_HEADERS: usize = 200;
const LARGEST_BODY: u64 = LARGEST_REPLY_MB << 20;

/// Serves requests until the inbox is dropped.
pub fn listen(listener: TcpListener, inbox: Weak<Inbox>) -> JoinHandle<()> {
    thread::spawn(move || {
        for stream in listener.incoming().take_while(|_| inbox.strong_count() > 0).flatten() {
            let inbox = inbox.clone();
            thread::spawn(move || serve(&mut BufReader::new(stream), &inbox));
        }
    })
}

/// One request. The connection is not kept, or it would outlive the round and lose the next one's first spans.
fn serve(reader: &mut BufReader<TcpStream>, inbox: &Weak<Inbox>) -> Option<()> {
    let (start, mut headers) = (line(reader)?, HeaderMap::new());
    for header in std::iter::from_fn(|| line(reader)).take_while(|line| !line.is_empty()).take(MOST_HEADERS) {
        let (name, value) = header.split_once(':')?;
        headers.append(name.parse::<HeaderName>().ok()?, value.trim().parse().ok()?);
    }
    let body = unpacked(body(reader, &headers)?, &headers).ok()?;
    let is_json = headers.get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"application/json"));
    let spans = match is_json {
        // Metrics and logs go to the same port.
        _ if start.contains("/v1/metrics") || start.contains("/v1/logs") => Vec::new(),
        true => flows::span::spans(&serde_json::from_slice(&body).ok()?),
        false => protobuf::spans(&body),
    };
    let inbox = inbox.upgrade()?;
    let mut traces = inbox.lock().ok()?;
    for span in spans {
        traces.get_mut(&span.trace).into_iter().for_each(|known| known.push(span.clone()));
    }
    drop(traces);
    let (media_type, body) = if is_json { ("json", "{}") } else { ("x-protobuf", "") };
    let head = format!(
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/{media_type}\r\nContent-Length: {}",
        body.len()
    );
    reader.get_mut().write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok()
}

fn line(reader: &mut impl BufRead) -> Option<String> {
    let mut line = String::new();
    reader.take(LONGEST_LINE).read_line(&mut line).ok()?;
    line.ends_with('\n').then(|| line.trim_end().to_owned())
}

fn body(reader: &mut impl BufRead, headers: &HeaderMap) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    let mut read = |reader: &mut dyn BufRead, length: u64| {
        let is_small = length <= LARGEST_BODY - body.len() as u64;
        (is_small && reader.take(length).read_to_end(&mut body).ok()? as u64 == length).then_some(())
    };
    if headers.contains_key(TRANSFER_ENCODING) {
        loop {
            let length = u64::from_str_radix(line(reader)?.split(';').next()?, 16).ok()?;
            read(reader, length)?;
            line(reader)?;
            if length == 0 {
                break;
            }
        }
    } else {
        read(reader, headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()?)?;
    }
    Some(body)
}
