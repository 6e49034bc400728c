//! A JSON service with cookie sessions and a token against forgery, and with faults that a test can switch on.

use crate::server::{Reply, Request};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const ADMIN: [&str; 2] = ["boss@shop.test", "boss-Password-1"];
pub const PRICES: [(&str, u64); 3] = [("tea", 4), ("mug", 9), ("pot", 25)];

#[derive(Default)]
pub struct Shop {
    pub fault: &'static str,
    /// The SQL of the latest request.
    pub queries: Vec<String>,
    /// An id is a place here, from 1. The administrator is the first.
    users: Vec<User>,
    orders: Vec<Order>,
    sessions: BTreeMap<String, usize>,
    random: Option<fastrand::Rng>,
}

#[derive(Default)]
struct User {
    email: Value,
    password: Value,
    cart: Vec<u64>,
}

struct Order {
    owner: usize,
    json: Value,
}

fn refusal(status: u16, why: &str) -> Reply {
    Reply::new(status, json!({"error": why}))
}

impl Shop {
    pub fn new() -> Shop {
        let admin = User { email: ADMIN[0].into(), password: ADMIN[1].into(), cart: Vec::new() };
        Shop { users: vec![admin], random: Some(fastrand::Rng::with_seed(1)), ..Shop::default() }
    }

    fn token(&mut self) -> String {
        format!("{:032x}", self.random.as_mut().unwrap().u128(..))
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        self.queries = vec!["SELECT * FROM sessions".into()];
        let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let path: Vec<&str> = request.path.split('?').next().unwrap().split('/').skip(1).collect();
        let cookie = |name| request.header("cookie")?.split("; ").find_map(|it| it.strip_prefix(name));
        let user = cookie("sid=").and_then(|session| self.sessions.get(session)).copied();
        match (request.method.as_str(), &path[..], user) {
            ("GET", ["health"], _) => Reply::ok("up"),
            ("GET", ["static", _], _) => Reply::ok("body {}"),
            ("POST", ["api", "register"], _) => self.register(&body),
            ("POST", ["api", "login"], _) => self.login(&body),
            ("GET", ["api", "products"], _) => {
                Reply::ok(json!(PRICES.map(|(sku, price)| json!({"sku": sku, "price": price}))))
            }
            ("GET", ["api", "cart"], None) if self.fault == "anyone has a cart" => Reply::ok(json!({"total": 0})),
            (_, _, None) => refusal(401, "sign in first"),
            ("POST", ..) if request.header("x-csrf-token") != cookie("csrf=") => refusal(403, "forged"),
            ("POST", ["api", "logout"], _) => Reply::new(204, "").header("Set-Cookie", "sid=; Path=/; Max-Age=0"),
            ("GET", ["api", "cart"], Some(user)) => {
                Reply::ok(json!({"total": self.users[user].cart.iter().sum::<u64>()}))
            }
            ("POST", ["api", "cart"], Some(user)) => {
                let Some(price) = price(&body) else { return refusal(400, "no such product") };
                let times = if self.fault == "the cart takes it twice" { 2 } else { 1 };
                self.users[user].cart.extend(vec![price; times]);
                Reply::new(204, "")
            }
            ("POST", ["api", "orders"], Some(user)) => self.order(user, &body),
            (method, ["api", "orders", id, rest @ ..], Some(user)) => {
                let place = id.parse::<usize>().ok().and_then(|id| id.checked_sub(1));
                match place.filter(|&it| self.orders.get(it).is_some_and(|order| !order.json.is_null())) {
                    Some(place) => self.change(user, place, method, rest.first().unwrap_or(&"")),
                    None if self.fault == "a missing order is an error" => refusal(500, "null"),
                    None => refusal(404, "no such order"),
                }
            }
            _ => refusal(404, "no such page"),
        }
    }

    fn register(&mut self, body: &Value) -> Reply {
        if self.users.iter().any(|user| user.email == body["email"]) {
            return refusal(409, "taken");
        }
        self.users.push(User { email: body["email"].clone(), password: body["password"].clone(), cart: Vec::new() });
        Reply::new(201, json!({"id": self.users.len(), "email": body["email"]}))
    }

    fn login(&mut self, body: &Value) -> Reply {
        let is_right = |user: &User| user.password == body["password"] || self.fault == "any password will do";
        let Some(user) = self.users.iter().position(|user| user.email == body["email"] && is_right(user)) else {
            return refusal(401, "wrong password");
        };
        let (session, csrf) = (self.token(), self.token());
        self.sessions.insert(session.clone(), user);
        let reply = Reply::ok(json!({"email": body["email"]}))
            .header("Set-Cookie", &format!("sid={session}; Path=/; HttpOnly"));
        reply.header("Set-Cookie", &format!("csrf={csrf}; Path=/"))
    }

    fn order(&mut self, owner: usize, body: &Value) -> Reply {
        let quantity = body["quantity"].as_u64().filter(|&it| it > 0 || self.fault == "nothing can be ordered");
        let (Some(price), Some(quantity)) = (price(body), quantity) else { return refusal(400, "invalid order") };
        let total = if self.fault == "the total is for one" { price } else { price * quantity };
        let note = if self.fault == "the note is lost" { json!("") } else { body["note"].clone() };
        let (id, receipt, queue) = (self.orders.len() + 1, self.token(), self.random.as_mut().unwrap().u8(..3));
        let json = json!({"id": id, "sku": body["sku"], "total": total, "note": note, "state": "open", "charges": [],
            "contact": self.users[owner].email, "receipt": receipt, "queue": queue});
        self.orders.push(Order { owner, json: json.clone() });
        self.queries.push(format!("INSERT INTO orders VALUES ('{}')", body["note"]));
        Reply::new(201, json)
    }

    fn change(&mut self, user: usize, place: usize, method: &str, verb: &str) -> Reply {
        let (Order { owner, json }, fault) = (&mut self.orders[place], self.fault);
        let is_allowed = match verb {
            "ship" => user == 0 || fault == "anyone can ship",
            _ => user == *owner || (method == "GET" && fault == "anyone can read an order"),
        };
        match (method, verb, json["state"].as_str().unwrap()) {
            _ if !is_allowed => return refusal(403, "not yours"),
            ("GET", "", _) if fault == "a field is renamed" => {
                return Reply::ok(json.to_string().replace("receipt", "slip"));
            }
            ("GET", "", _) => {}
            ("DELETE", "", "open") => {
                *json = if fault == "a deleted order stays" { json.take() } else { Value::Null };
                self.queries.push("DELETE FROM orders".into());
                return Reply::new(204, "");
            }
            ("POST", "pay", state) if state == "open" || fault == "it can be paid again" => {
                let times = if fault == "it is charged twice" { 2 } else { 1 };
                (json["state"], json["charges"]) = ("paid".into(), vec![json["total"].clone(); times].into());
                self.queries.extend(vec!["INSERT INTO charges VALUES (?)".to_owned(); times]);
            }
            ("POST", "ship", "paid") => json["state"] = "shipped".into(),
            _ => return refusal(409, "too late or too early"),
        }
        Reply::ok(json)
    }
}

fn price(body: &Value) -> Option<u64> {
    PRICES.iter().find(|(sku, _)| body["sku"] == *sku).map(|&(_, price)| price)
}
