//! Simulated customers of the shop, and what each kind of log has of their requests.

use crate::server::{Reply, Request};
use crate::shop::{ADMIN, PRICES, Shop};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The first customer has these, and sends them often.
pub const PLANTED_EMAIL: &str = "ann.planted@example.org";
pub const PLANTED_TOKEN: &str = "plantedZq81Xw42Yv77";
pub const PLANTED_NOTE: &str = "divorce";

pub struct Visit {
    pub client: usize,
    pub request: Request,
    pub reply: Reply,
    pub queries: Vec<String>,
}

struct Crowd {
    shop: Shop,
    random: fastrand::Rng,
    cookies: BTreeMap<usize, BTreeMap<String, String>>,
    visits: Vec<Visit>,
}

pub fn visits(customers: usize) -> Vec<Visit> {
    let mut crowd =
        Crowd { shop: Shop::new(), random: fastrand::Rng::with_seed(2), cookies: BTreeMap::new(), visits: Vec::new() };
    crowd.send(0, "POST /api/login", json!({"email": ADMIN[0], "password": ADMIN[1]}));
    (1..=customers).for_each(|customer| crowd.customer(customer));
    crowd.visits
}

impl Crowd {
    fn send(&mut self, client: usize, line: &str, body: Value) -> Value {
        let ((method, path), cookies) = (line.split_once(' ').unwrap(), self.cookies.entry(client).or_default());
        let cookie = Vec::from_iter(cookies.iter().map(|(name, value)| format!("{name}={value}"))).join("; ");
        let mut headers = BTreeMap::from([("cookie".to_owned(), cookie)]);
        headers.extend(cookies.get("csrf").filter(|_| method == "POST").map(|it| ("x-csrf-token".into(), it.clone())));
        let body = if body.is_null() { Vec::new() } else { body.to_string().into_bytes() };
        let request = Request { method: method.into(), path: path.into(), headers, body };
        let reply = self.shop.answer(&request);
        let set = reply
            .headers
            .lines()
            .filter_map(|line| line.strip_prefix("Set-Cookie: ")?.split(';').next()?.split_once('='));
        cookies.extend(set.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let json = serde_json::from_slice(&reply.body).unwrap_or_default();
        self.visits.push(Visit { client, request, reply, queries: self.shop.queries.clone() });
        json
    }

    fn maybe(&mut self, one_in: u8, client: usize, line: &str, body: Value) {
        if self.random.u8(..one_in) == 0 {
            self.send(client, line, body);
        }
    }

    fn sku(&mut self) -> &'static str {
        self.random.choice(PRICES).unwrap().0
    }

    fn customer(&mut self, me: usize) {
        let email = if me == 1 { PLANTED_EMAIL.to_owned() } else { format!("customer{me}@example.org") };
        let account =
            json!({"email": email, "password": format!("Secret-{me}-pass"), "name": format!("Ann Number{me}")});
        for line in ["GET /health", "GET /static/app.css", "GET /api/products"] {
            self.send(me, line, Value::Null);
        }
        self.maybe(5, me, "GET /api/cart", Value::Null);
        self.send(me, "POST /api/register", account.clone());
        self.maybe(6, me, "POST /api/register", account.clone());
        self.maybe(5, me, "POST /api/login", json!({"email": email, "password": format!("Mistyped-{me}-pass")}));
        self.send(me, "POST /api/login", json!({"email": email, "password": account["password"]}));
        for _ in 0..self.random.usize(..3) {
            let sku = self.sku();
            self.send(me, "POST /api/cart", json!({"sku": sku}));
            self.send(me, "GET /api/cart", Value::Null);
        }
        (0..if me == 1 { 6 } else { 2 }).for_each(|_| self.order(me));
        self.maybe(3, me, &format!("GET /api/orders/{}", 90_000 + me), Value::Null);
        for _ in 0..if me == 1 { 4 } else { 0 } {
            self.send(me, &format!("GET /api/products?access_token={PLANTED_TOKEN}&for={PLANTED_EMAIL}"), Value::Null);
            self.send(me, &format!("GET /api/orders/{PLANTED_TOKEN}"), Value::Null);
        }
        if me > 2 {
            self.send(me - 2, "POST /api/logout", Value::Null);
        }
    }

    fn order(&mut self, me: usize) {
        let (sku, quantity) = (self.sku(), self.random.u8(1..4));
        let note = if me == 1 { PLANTED_NOTE.to_owned() } else { format!("Ring {} times", self.random.u32(..)) };
        self.maybe(6, me, "POST /api/orders", json!({"sku": sku, "quantity": 0, "note": note}));
        let order = self.send(me, "POST /api/orders", json!({"sku": sku, "quantity": quantity, "note": note}));
        let on = |method: &str, verb: &str| format!("{method} /api/orders/{}{verb}", order["id"]);
        self.send(me, &on("GET", ""), Value::Null);
        if me > 1 {
            self.maybe(4, me - 1, &on("GET", ""), Value::Null);
        }
        if self.random.u8(..4) == 0 {
            self.send(me, &on("DELETE", ""), Value::Null);
        } else {
            self.send(me, &on("POST", "/pay"), Value::Null);
            self.maybe(4, me, &on("POST", "/pay"), Value::Null);
            self.maybe(4, me, &on("POST", "/ship"), Value::Null);
            self.maybe(2, 0, &on("POST", "/ship"), Value::Null);
        }
        self.send(me, &on("GET", ""), Value::Null);
    }
}

/// Of the visit in that place, on 2024-03-01.
fn clock(place: usize) -> String {
    format!("{:02}:{:02}:{:02}", place / 3600, place / 60 % 60, place % 60)
}

fn media_type(body: &[u8]) -> &'static str {
    match body.first() {
        Some(b'<') => "text/html",
        Some(b'a'..=b'z') => "application/x-www-form-urlencoded",
        _ => "application/json",
    }
}

pub fn har(visits: &[Visit]) -> String {
    let entry = |(place, Visit { request, reply, .. }): (usize, &Visit)| {
        let pair = |(name, value): (&str, &str)| json!({"name": name, "value": value});
        json!({
            "startedDateTime": format!("2024-03-01T{}Z", clock(place)),
            "request": {
                "method": request.method,
                "url": format!("https://shop.test{}", request.path),
                "headers": Vec::from_iter(request.headers.iter().map(|(name, value)| pair((name, value)))),
                "postData": {"mimeType": media_type(&request.body), "text": request.text()},
            },
            "response": {
                "status": reply.status,
                "headers": Vec::from_iter(reply.headers.lines().filter_map(|line| line.split_once(": ")).map(pair)),
                "content": {"mimeType": media_type(&reply.body), "text": String::from_utf8_lossy(&reply.body)},
            },
        })
    };
    json!({"log": {"version": "1.2", "entries": Vec::from_iter(visits.iter().enumerate().map(entry))}}).to_string()
}

/// `format` is `combined`, `common`, `json` or `logfmt`.
pub fn access_log(visits: &[Visit], format: &str) -> String {
    let line = |(place, Visit { client, request: Request { method, path, .. }, reply, .. }): (usize, &Visit)| {
        let (time, address, status) = (clock(place), format!("192.0.2.{}", client % 250), reply.status);
        let common = format!("{address} - - [01/Mar/2024:{time} +0000] \"{method} {path} HTTP/1.1\" {status} 12");
        let time = format!("2024-03-01T{time}Z");
        match format {
            "common" => common + "\n",
            "combined" => common + " \"-\" \"Mozilla/5.0 (\\\"X11\\\")\"\n",
            "logfmt" => {
                format!("time={time} at=info method={method} path=\"{path}\" fwd=\"{address}\" status={status}\n")
            }
            _ => format!(
                "{}\n",
                json!({"time_iso8601": time, "remote_addr": address, "request": format!("{method} {path} HTTP/1.1"), "status": status.to_string()})
            ),
        }
    };
    visits.iter().enumerate().map(line).collect()
}

/// One batch in OTLP's JSON: the spans of a request's queries, and then its own.
pub fn spans(trace: &str, parent: &str, nanos: u64, attributes: Value, queries: &[String]) -> Value {
    let span = |id: usize, parent: &str, kind: u8, attributes: Value| {
        let typed = |(key, value): (&String, &Value)| json!({"key": key, "value": {"stringValue": value}});
        let attributes = Vec::from_iter(attributes.as_object().unwrap().iter().map(typed));
        json!({"traceId": trace, "spanId": format!("{id:016x}"), "parentSpanId": parent, "kind": kind,
            "startTimeUnixNano": nanos.to_string(), "attributes": attributes})
    };
    let query = |(id, text)| span(id, "0000000000000001", 3, json!({"db.system": "sqlite", "db.statement": text}));
    let spans = Vec::from_iter((2..).zip(queries).map(query).chain([span(1, parent, 2, attributes)]));
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
}

pub fn traces(visits: &[Visit]) -> String {
    let batch = |(place, Visit { client, request, reply, queries }): (u64, &Visit)| {
        let attributes = json!({"http.request.method": request.method, "url.path": request.path,
            "http.response.status_code": reply.status.to_string(), "enduser.id": format!("{client}{PLANTED_EMAIL}")});
        format!(
            "{}\n",
            spans(&format!("{place:032x}"), "", (1_709_251_200 + place) * 1_000_000_000, attributes, queries)
        )
    };
    (0..).zip(visits).map(batch).collect()
}
