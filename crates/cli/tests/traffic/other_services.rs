//! Services that are built otherwise than the shop, and at which nobody can sign up.

use crate::server::{Reply, Request, Server};
use crate::visitors::{Visit, har};
use crate::{Team, assert_has};
use serde_json::{Value, json};

pub const PASSWORD: &str = "open-sesame";

struct Recorder<S> {
    service: S,
    visits: Vec<Visit>,
}

impl<S: FnMut(&Request) -> Reply> Recorder<S> {
    fn send(&mut self, line: &str, (header, value): (&str, &str), body: impl ToString) -> &Reply {
        let (method, path) = line.split_once(' ').unwrap();
        let headers = [(header, value), ("host", "shop.test"), ("origin", "http://shop.test")];
        let (headers, body) = (headers.map(|it| (it.0.into(), it.1.into())).into(), body.to_string().into_bytes());
        let request = Request { method: method.into(), path: path.into(), headers, body };
        let reply = (self.service)(&request);
        self.visits.push(Visit { client: 0, request, reply, queries: Vec::new() });
        &self.visits.last().unwrap().reply
    }

    /// What `flows learn` prints, on an instance on which all its tests pass.
    fn learned(self, instance: impl FnMut(&Request) -> Reply + Send + 'static) -> String {
        let mut team = Team { server: Server::start(instance), ..Team::new("traffic.har", &har(&self.visits)) };
        let printed = team.succeed("learn traffic.har");
        assert_has(&printed, &[" 0 failed"]);
        team.assert_nothing_leaked("traffic.har");
        printed
    }
}

/// With bearer tokens, transfers between two accounts, and branches whose ids begin at `first_branch`.
fn bank(first_branch: u64) -> impl FnMut(&Request) -> Reply {
    let mut owners = Vec::new();
    move |request| {
        let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let user = request.header("authorization").and_then(|it| it.strip_prefix("Bearer ticket-of-"));
        let is_own = |id: &Value| id.as_u64().and_then(|id| owners.get(id as usize)).map(String::as_str) == user;
        match request.path.as_str() {
            "/session" if body["password"] == PASSWORD => {
                Reply::ok(json!({"auth": {"jwt": format!("ticket-of-{}", body["username"].as_str().unwrap())}}))
            }
            _ if user.is_none() => Reply::new(401, "{}"),
            "/branches" => {
                Reply::ok(json!({"items": Vec::from_iter((0..50).map(|it| json!({"id": first_branch + it})))}))
            }
            "/accounts" if body["branchId"].as_u64() >= Some(first_branch) => {
                owners.push(user.unwrap().to_owned());
                Reply::new(201, json!({"data": {"id": owners.len() - 1}}))
            }
            "/transfers" if !is_own(&body["from"]) => Reply::new(403, "{}"),
            "/transfers" if body["from"] != body["to"] && body["cents"].as_i64() > Some(0) => {
                Reply::ok(json!({"moved": body["cents"]}))
            }
            _ => Reply::new(422, "{}"),
        }
    }
}

#[test]
fn tokens_two_things_of_a_kind_and_ids_from_a_list() {
    let mut recorder = Recorder { service: bank(100), visits: Vec::new() };
    for n in 0..40 {
        let [mine, theirs] = [n, n.max(1) - 1].map(|it| format!("Bearer ticket-of-customer2{it}"));
        let (me, neighbour) = (("authorization", &*mine), ("authorization", &*theirs));
        recorder.send(
            "POST /session",
            ("accept", "*/*"),
            json!({"username": format!("customer2{n}"), "password": PASSWORD}),
        );
        recorder.send("GET /branches", me, "");
        (0..2).for_each(|_| _ = recorder.send("POST /accounts", me, json!({"branchId": 100 + n})));
        let transfer = |from: i64, cents: i64| json!({"from": 2 * n + from, "to": 2 * n + 1, "cents": cents});
        match n % 4 {
            0 => recorder.send("POST /transfers", me, transfer(1, 517 + n)),
            1 => recorder.send("POST /transfers", me, transfer(0, -n)),
            2 => recorder.send("POST /transfers", neighbour, transfer(0, 517 + n)),
            _ => recorder.send("GET /branches", ("accept", "*/*"), ""),
        };
        recorder.send("POST /transfers", me, transfer(0, 517 + 3 * n));
    }
    assert_has(
        &recorder.learned(bank(7_000)),
        &[
            "OTHER_PASSWORD",
            "user: POST /transfers cents=600 from=<account_id~1> => [status 200, body.moved echoes cents",
            "user: POST /transfers cents=-1 from=<account_id~1> => [status 422",
            "other: POST /transfers cents=600 from=<account_id~1> => [status 403",
        ],
    );
}

/// With HTML forms, guards against forgery by a token and by the origin, and redirects to what was made.
fn notes() -> impl FnMut(&Request) -> Reply {
    let mut owners = Vec::new();
    move |request| {
        let (text, user) =
            (request.text(), request.header("cookie").and_then(|it| it.strip_prefix("session=cookie-of-")));
        let field = |name| text.split('&').find_map(|it| it.strip_prefix(name)).unwrap_or_default();
        let token = format!("form-of-{}", user.unwrap_or("nobody"));
        let origin = request.header("origin").and_then(|it| it.strip_prefix("http://"));
        let redirect = |to: &str| Reply::new(302, "").header("Location", to);
        match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/login" | "/notes/new") => {
                Reply::ok(format!("<form><input type=hidden name=csrf_token value='{token}'>"))
            }
            ("POST", _) if field("csrf_token=") != token || origin != request.header("host") => {
                Reply::new(400, "<p>Forged")
            }
            ("POST", "/login") if field("password=") == PASSWORD => {
                redirect("/notes/new").header("Set-Cookie", &format!("session=cookie-of-{}; Path=/", field("user=")))
            }
            _ if user.is_none() => redirect("/login"),
            ("POST", _) => {
                owners.push(user.unwrap().to_owned());
                redirect(&format!("/notes/{}", owners.len() - 1))
            }
            (_, path) if Some(&*owners[path["/notes/".len()..].parse::<usize>().unwrap()]) == user => {
                Reply::ok("<p>Yours")
            }
            _ => Reply::new(404, "<p>None"),
        }
    }
}

#[test]
fn forms_their_tokens_and_ids_in_redirects() {
    let mut recorder = Recorder { service: notes(), visits: Vec::new() };
    for n in 0..12 {
        let [mine, theirs] = [n, n.max(1) - 1].map(|it| format!("session=cookie-of-customer2{it}"));
        let (me, nobody) = (("cookie", &*mine), ("accept", "*/*"));
        recorder.send("GET /login", nobody, "");
        recorder.send(
            "POST /login",
            nobody,
            format!("csrf_token=form-of-nobody&user=customer2{n}&password={PASSWORD}"),
        );
        recorder.send("GET /notes/new", me, "");
        recorder.send("POST /notes", me, format!("csrf_token=form-of-customer2{n}&title=Ring+{n}+times"));
        for who in [me, ("cookie", &theirs), nobody] {
            recorder.send(&format!("GET /notes/{n}"), who, "");
        }
    }
    assert_has(
        &recorder.learned(notes()),
        &[
            "USER_NAME",
            "user: POST /notes => [status 302, location = \"/notes/*\"]",
            "user: POST /notes => [status 302]; other: GET /notes/{id} => [status 404]",
            "anonymous: GET /notes/{id} => [status 302",
        ],
    );
}

/// A `PUT` replaces a parcel, whose postage follows from its weight.
fn parcels() -> impl FnMut(&Request) -> Reply {
    let mut weights = vec![0; 100];
    move |request| {
        let id = request.path.strip_prefix("/parcels/").map_or(weights.len(), |id| id.parse().unwrap());
        if request.method == "GET" {
            return Reply::ok(json!({"postage": 3 * weights[id]}));
        }
        weights.resize(weights.len().max(id + 1), 0);
        weights[id] = request.json()["weight"].as_u64().unwrap();
        Reply::ok(json!({"id": id}))
    }
}

#[test]
fn a_value_that_an_update_only_repeats_is_sent_again() {
    let (mut recorder, anyone) = (Recorder { service: parcels(), visits: Vec::new() }, ("accept", "*/*"));
    for n in 0..36 {
        let (parcel, path) = (json!({"weight": 1 + n % 3}), format!("/parcels/{}", 100 + n));
        recorder.send("POST /parcels", anyone, &parcel);
        if n % 2 == 0 {
            recorder.send(&format!("PUT {path}"), anyone, &parcel);
        }
        recorder.send(&format!("GET {path}"), anyone, "");
    }
    let update =
        "PUT /parcels/{id} weight=2 => [status 200]; anonymous: GET /parcels/{id} => [status 200, body.postage = 6]";
    assert_has(&recorder.learned(parcels()), &[update]);
}
