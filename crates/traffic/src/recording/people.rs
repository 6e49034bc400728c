//! Who made each request, and how people sign up and in.

use super::{Recording, commonest};
use crate::request::{Part, Request, Slot, as_id};
use crate::words::{has_word, is_against_forgery, is_password, is_secret, kind_of, words};
use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The fields of a person that other requests can name.
pub const NAME: &str = "name";
pub const EMAIL: &str = "email";
pub const PASSWORD: &str = "password";
pub const ID: &str = "id";

const NAMES: &str = "username user login email mail identifier identity handle account nickname";
const SIGN_INS: &str = "login signin in session sessions token tokens authenticate";
const SIGN_UPS: &str = "register registration signup up join user users account accounts";
const SHORTEST_CREDENTIAL: usize = 8;

#[derive(Default)]
pub struct Person {
    pub fields: BTreeMap<&'static str, String>,
    pub is_admin: bool,
    has_signed_up: bool,
    has_signed_in: bool,
    /// The request since which the recording shows all that this person did.
    start: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AuthStep {
    Register,
    SignIn,
    SignOut,
}

#[derive(Default)]
pub struct People {
    pub all: Vec<Person>,
    /// By request. A request to sign up or in is the person's only if it succeeds.
    pub of: Vec<Option<usize>>,
    /// By request, the first request of the history that its reply may depend on.
    pub start: Vec<Option<usize>>,
    pub auth_steps: BTreeMap<usize, AuthStep>,
    /// The most used route of each kind.
    pub sign_up: Option<usize>,
    pub sign_in: Option<usize>,
    /// Whether people go on after signing up, without signing in.
    pub is_sign_up_enough: bool,
    /// Whether sessions come in a cookie that the recording never shows being set.
    pub has_foreign_sessions: bool,
    /// Where the reply to each sign-up or sign-in has the person's id.
    pub id_parts: BTreeMap<usize, Part>,
    pub by_name: FxHashMap<String, (usize, &'static str)>,
    session_cookies: BTreeSet<String>,
    /// Whatever their field is called in a sign-up, these are what people are known by.
    basic_names: BTreeSet<String>,
    /// `None` for that of a guest, or of one who has signed out.
    by_credential: FxHashMap<String, Option<usize>>,
}

impl People {
    pub fn of(recording: &Recording) -> People {
        let auth_steps: BTreeMap<_, _> =
            (0..recording.routes.len()).filter_map(|it| Some((it, auth_step(recording, it)?))).collect();
        let busiest = |kind| {
            commonest(recording.requests.iter().map(|it| it.route).filter(|it| auth_steps.get(it) == Some(&kind)))
        };
        let (sign_up, sign_in, session_cookies) =
            (busiest(AuthStep::Register), busiest(AuthStep::SignIn), session_cookies(recording, &auth_steps));
        let is_set = |part: &Part| matches!(part, Part::Cookie(name) if session_cookies.contains(name));
        let has_foreign_sessions =
            !session_cookies.is_empty() && !recording.requests.iter().any(|it| it.given.keys().any(is_set));
        let mut people =
            People { sign_up, sign_in, session_cookies, has_foreign_sessions, auth_steps, ..People::default() };
        people.basic_names.extend(recording.requests.iter().filter_map(basic).map(|(name, _)| name));
        for (place, request) in recording.requests.iter().enumerate() {
            let person = people.meet(request, place);
            people.of.push(person);
            people.start.push(person.and_then(|person| people.all[person].start));
        }
        people
    }

    pub fn is_admin(&self, person: Option<usize>) -> bool {
        person.is_some_and(|person| self.all[person].is_admin)
    }

    pub fn has_signed_up(&self, person: usize) -> bool {
        self.all[person].has_signed_up
    }

    fn meet(&mut self, request: &Request, place: usize) -> Option<usize> {
        let auth_step = self.auth_steps.get(&request.route).copied();
        let has_auth_steps = self.sign_in.or(self.sign_up).is_some();
        let mut person = match auth_step {
            Some(auth_step @ (AuthStep::Register | AuthStep::SignIn)) => {
                has_entered(request, auth_step).then(|| self.enter(request, auth_step, place))
            }
            _ => self.recognise(request),
        };
        if let (None, Some(person)) = (auth_step, person.map(|it| &self.all[it])) {
            self.is_sign_up_enough |= person.has_signed_up && !person.has_signed_in;
        }
        let is_credential = |part: &Part| match part {
            Part::Cookie(name) => self.session_cookies.contains(name),
            _ => is_secret(part.key()) && !is_against_forgery(part.key()) && !matches!(part, Part::Page(_)),
        };
        let mut issued = request.received(0);
        issued.retain(|(part, value)| value.len() >= SHORTEST_CREDENTIAL && is_credential(part));
        // Where nobody signs in, a session is all that a visitor is.
        if person.is_none() && !has_auth_steps && issued.iter().any(|(part, _)| matches!(part, Part::Cookie(_))) {
            person = Some(self.newcomer(Some(place)));
        }
        let holder = person.filter(|_| auth_step != Some(AuthStep::SignOut));
        for (_, credential) in issued {
            // A service may keep a guest's session for the one who signs in, and may show one's token to others.
            let known = self.by_credential.entry(credential).or_insert(holder);
            *known = known.or(holder);
        }
        if auth_step.is_some() && request.is_success() {
            let own = self.credentials(request).into_iter().map(|it| (it, holder)).collect::<Vec<_>>();
            self.by_credential
                .extend(own.into_iter().filter(|_| auth_step == Some(AuthStep::SignOut) || holder.is_some()));
        }
        person
    }

    fn newcomer(&mut self, start: Option<usize>) -> usize {
        self.all.push(Person { start, ..Person::default() });
        self.all.len() - 1
    }

    fn enter(&mut self, request: &Request, auth_step: AuthStep, place: usize) -> usize {
        let is_basic_name = |(slot, value): (&Slot, &serde_json::Value)| {
            Some(value.as_str()?.to_owned()).filter(|it| !is_password(slot.key()) && self.basic_names.contains(it))
        };
        let names: Vec<String> = request.sent.iter().filter_map(is_basic_name).chain(names(request)).collect();
        let known = names.iter().find_map(|name| self.by_name.get(name)).map(|&(person, _)| person);
        let number = known.unwrap_or_else(|| self.newcomer(None));
        let person = &mut self.all[number];
        for name in names {
            let field = if kind_of(&name, "") == "email" { EMAIL } else { NAME };
            person.fields.entry(field).or_insert(name.clone());
            self.by_name.entry(name).or_insert((number, field));
        }
        person.fields.extend(password(request).map(|password| (PASSWORD, password)));
        let is_own_id = |(part, _): &(Part, String)| {
            let Part::Body(path) = part else { return false };
            let words = words(path);
            let is_usual =
                |word: &String| ["body", "data", "user", "account", "record", "id", "pk"].contains(&word.as_str());
            // What a sign-in calls `id` may be that of the session.
            words.iter().all(is_usual)
                && has_word(part.key(), "id pk")
                && (auth_step == AuthStep::Register || words.len() > 2 || person.fields.len() > 1)
        };
        if let Some((part, id)) = request.received(0).into_iter().find(is_own_id) {
            person.fields.entry(ID).or_insert(id);
            self.id_parts.insert(request.route, part);
        }
        person.start = if person.has_signed_up { person.start } else { Some(place) };
        person.has_signed_up |= auth_step == AuthStep::Register;
        person.has_signed_in |= auth_step == AuthStep::SignIn;
        number
    }

    fn credentials(&self, request: &Request) -> Vec<String> {
        let headers = request
            .headers
            .iter()
            .filter(|(name, _)| is_secret(name) && !is_against_forgery(name) && *name != "cookie");
        let cookies = request.cookies.iter().filter(|(name, _)| self.session_cookies.contains(*name));
        let values = headers
            .map(|(_, value)| value.rsplit(' ').next().unwrap_or_default())
            .chain(cookies.map(|it| it.1.as_str()));
        values.filter(|value| !value.is_empty()).map(str::to_owned).collect()
    }

    fn recognise(&mut self, request: &Request) -> Option<usize> {
        if let Some((name, password)) = basic(request)
            && let Some(&(person, _)) = self.by_name.get(&name)
        {
            return (self.all[person].fields.get(PASSWORD) == Some(&password)).then_some(person);
        }
        let credentials = self.credentials(request);
        let known: Vec<Option<usize>> =
            credentials.iter().filter_map(|it| self.by_credential.get(it).copied()).collect();
        if !known.is_empty() || credentials.is_empty() || request.answer.status == 401 {
            return known.into_iter().flatten().next();
        }
        let person = self.newcomer(None);
        self.by_credential.extend(credentials.into_iter().map(|credential| (credential, Some(person))));
        Some(person)
    }
}

/// The name and the password in its `Authorization` header.
pub fn basic(request: &Request) -> Option<(String, String)> {
    let decoded = BASE64_STANDARD.decode(request.headers.get("authorization")?.strip_prefix("Basic ")?).ok()?;
    str::from_utf8(&decoded).ok()?.split_once(':').map(|(name, password)| (name.to_owned(), password.to_owned()))
}

fn password(request: &Request) -> Option<String> {
    request.sent.iter().find(|(slot, _)| is_password(slot.key())).and_then(|(_, value)| as_id(value))
}

/// Those that a person is known by. A bare `name` is one only for want of a better.
fn names(request: &Request) -> Vec<String> {
    let of = |is_name: &dyn Fn(&Slot) -> bool| -> Vec<String> {
        let slots = request.sent.iter().filter(|(slot, _)| is_name(slot) && !is_password(slot.key()));
        slots.filter_map(|(_, value)| Some(value.as_str().filter(|it| !it.is_empty())?.to_owned())).collect()
    };
    let mut names = of(&|slot| {
        words(slot.key()).last().is_some_and(|it| has_word(it, NAMES)) || words(slot.key()) == ["user", "name"]
    });
    if names.is_empty() {
        names = of(&|slot| ["name", "id"].contains(&slot.key()) || matches!(slot, Slot::Path(_)));
    }
    names
}

/// A form that is shown again, with a complaint, has the status 200 too.
fn has_entered(request: &Request, auth_step: AuthStep) -> bool {
    let is_page = request.answer.status == 200 && request.given.keys().any(|part| matches!(part, Part::Page(_)));
    let gives_credential =
        || request.received(0).iter().any(|(it, _)| matches!(it, Part::Cookie(_)) || is_secret(it.key()));
    let is_proven = auth_step == AuthStep::Register || request.answer.status != 200 || gives_credential();
    request.is_success() && !is_page && is_proven && password(request).is_some() && !names(request).is_empty()
}

fn auth_step(recording: &Recording, route: usize) -> Option<AuthStep> {
    let (method, path) = (&recording.routes[route].method, recording.routes[route].path());
    let last = recording.routes[route].names().next_back().unwrap_or_default();
    if has_word(last, "logout signout logoff out") && !has_word(last, "check")
        || (method == "DELETE" && has_word(last, "session login"))
    {
        return Some(AuthStep::SignOut);
    }
    let successes: Vec<&Request> = recording.of_route(route).map(|it| it.1).filter(|it| it.has_written()).collect();
    let names: Vec<Vec<String>> =
        successes.iter().filter(|it| password(it).is_some()).map(|it| names(it)).filter(|it| !it.is_empty()).collect();
    let is_open = |request: &&Request| !request.headers.contains_key("authorization");
    if 2 * names.len() <= successes.len() || has_word(last, "reset change") || method == "PATCH" {
        return None;
    }
    let has_repeats = names.iter().collect::<BTreeSet<_>>().len() < names.len();
    let has_no_values = recording.routes[route].values().next().is_none();
    if has_word(last, SIGN_INS) || (has_repeats && has_no_values && !has_word(last, SIGN_UPS)) {
        Some(AuthStep::SignIn)
    } else if has_word(last, SIGN_UPS)
        || (has_no_values && (has_word(&path, SIGN_UPS) || successes.iter().all(|it| it.answer.status == 201)))
    {
        // An account that an administrator makes is a resource like any other.
        successes.iter().any(is_open).then_some(AuthStep::Register)
    } else {
        has_no_values.then_some(AuthStep::SignIn)
    }
}

fn session_cookies(recording: &Recording, auth_steps: &BTreeMap<usize, AuthStep>) -> BTreeSet<String> {
    let entries = recording
        .requests
        .iter()
        .filter(|it| auth_steps.get(&it.route).is_some_and(|&auth_step| has_entered(it, auth_step)));
    let mut names = BTreeSet::new();
    for (part, value) in entries.flat_map(|request| &request.given) {
        if let Part::Cookie(name) = part {
            names.extend((value.len() >= SHORTEST_CREDENTIAL).then(|| name.clone()));
        }
    }
    let seems_one = |name: &&String| is_secret(name) || name.to_lowercase().contains("sess");
    let set = recording
        .requests
        .iter()
        .flat_map(|it| it.given.keys())
        .filter_map(|it| if let Part::Cookie(name) = it { Some(name) } else { None });
    if names.iter().all(|name| is_against_forgery(name)) {
        names.extend(recording.requests.iter().flat_map(|it| it.cookies.keys()).chain(set).filter(seems_one).cloned());
    } else if names.iter().any(|name| seems_one(&name) && !is_against_forgery(name)) {
        names.retain(|name| seems_one(&name));
    }
    names.retain(|name| !is_against_forgery(name));
    names
}
