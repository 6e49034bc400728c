//! Where the credentials and the tokens against forgery come from that requests carry.

use super::people::{People, basic};
use super::{Recording, commonest};
use crate::request::{Part, Request, Slot};
use crate::words::{has_word, is_against_forgery, is_secret};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

const SHORTEST_TOKEN: usize = 8;
const SCHEMES: [&str; 6] = ["Bearer ", "bearer ", "Token ", "token ", "JWT ", "Basic "];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum TokenLocation {
    Header(String),
    Field(Slot),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// With the route of a page that sets it.
    Cookie {
        name: String,
        is_decoded: bool,
        page: Option<usize>,
    },
    Page(usize, Part),
    /// The request must differ from every other.
    Unique,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Credential {
    /// By the route of signing up or in, the part of its reply. The text goes before it.
    Issued(&'static str, BTreeMap<usize, Part>),
    /// This field of the person, and the password.
    Basic(&'static str),
    /// The recording does not show where it comes from.
    Given(&'static str),
}

#[derive(Default)]
pub struct Tokens {
    /// By header: what each actor sends with every request.
    pub credentials: BTreeMap<String, Credential>,
    /// By route.
    pub of_route: BTreeMap<usize, BTreeMap<TokenLocation, Source>>,
}

type Issuers<'r> = FxHashMap<String, BTreeSet<(usize, Part)>>;

impl Tokens {
    pub fn of(recording: &Recording, people: &People) -> Tokens {
        let mut issuers = Issuers::default();
        for request in recording.requests.iter().filter(|it| it.is_success()) {
            for (part, value) in request.received(0).into_iter().filter(|(_, value)| value.len() >= SHORTEST_TOKEN) {
                issuers.entry(value).or_default().insert((request.route, part));
            }
        }
        let mut tokens = Tokens::default();
        for route in 0..recording.routes.len() {
            let has_success = recording.of_route(route).any(|it| it.1.is_success());
            let requests: Vec<&Request> =
                recording.of_route(route).map(|it| it.1).filter(|it| it.is_success() == has_success).collect();
            let mut carried: BTreeMap<TokenLocation, Vec<(&Request, &str)>> = BTreeMap::new();
            for &request in &requests {
                carriers(request)
                    .for_each(|(carrier, value)| carried.entry(carrier).or_default().push((request, value)));
            }
            for (carrier, values) in carried {
                match (source(recording, &issuers, route, &carrier, &values), carrier) {
                    (Some(source), carrier) if 2 * values.len() >= requests.len() => {
                        tokens.of_route.entry(route).or_default().insert(carrier, source);
                    }
                    (None, TokenLocation::Header(name)) => tokens.note_credential(name, &values, &issuers, people),
                    _ => {}
                }
            }
        }
        tokens
    }

    pub fn carries(&self, route: usize, slot: &Slot) -> bool {
        self.of_route.get(&route).is_some_and(|it| it.contains_key(&TokenLocation::Field(slot.clone())))
    }

    fn note_credential(&mut self, header: String, values: &[(&Request, &str)], issuers: &Issuers, people: &People) {
        let scheme = |value: &str| SCHEMES.into_iter().find(|it| value.starts_with(it)).unwrap_or_default();
        let known = self.credentials.entry(header).or_insert_with(|| Credential::Given(scheme(values[0].1)));
        for &(request, value) in values {
            if let Some(&(_, field)) =
                basic(request).and_then(|(name, _)| people.by_name.get(&name)).filter(|_| scheme(value) == "Basic ")
            {
                *known = Credential::Basic(field);
            }
            for (start, token) in [("", value), (scheme(value), &value[scheme(value).len()..])] {
                for (route, part) in
                    issuers.get(token).into_iter().flatten().filter(|it| people.auth_steps.contains_key(&it.0))
                {
                    if !matches!(known, Credential::Issued(..)) {
                        *known = Credential::Issued(start, BTreeMap::new());
                    }
                    if let Credential::Issued(_, parts) = known {
                        parts.entry(*route).or_insert(part.clone());
                    }
                }
            }
        }
    }
}

fn carriers(request: &Request) -> impl Iterator<Item = (TokenLocation, &str)> {
    let is_token = |name: &str| {
        name != "cookie"
            && !name.starts_with([':', 'p'])
            && flows::fact::is_key(name)
            && (is_secret(name) || has_word(name, "idempotency key"))
    };
    let headers = request.headers.iter().filter(move |(name, _)| is_token(name) && !name.starts_with("sec-"));
    let fields = request.sent.iter().filter(|(slot, _)| is_against_forgery(slot.key()));
    let fields = fields.filter_map(|(slot, value)| Some((TokenLocation::Field(slot.clone()), value.as_str()?)));
    headers.map(|(name, value)| (TokenLocation::Header(name.clone()), value.as_str())).chain(fields)
}

fn source(
    recording: &Recording,
    issuers: &Issuers,
    route: usize,
    carrier: &TokenLocation,
    values: &[(&Request, &str)],
) -> Option<Source> {
    match carrier {
        TokenLocation::Header(name) if has_word(name, "idempotency") => return Some(Source::Unique),
        TokenLocation::Header(name) if !is_against_forgery(name) => return None,
        _ => {}
    }
    let own = &recording.routes[route];
    // A bot can ask for a page if it has the values of its path.
    let pages = |value: &str| {
        let found = issuers.get(value).into_iter().flatten().filter(|(page, _)| {
            let page = &recording.routes[*page];
            page.method == "GET" && page.values().all(|place| own.segments.get(..=place) == page.segments.get(..=place))
        });
        found.map(|(page, part)| (recording.routes[*page].values().count(), *page, part.clone())).collect::<Vec<_>>()
    };
    let cookie = |&(request, value): &(&'_ Request, &str)| {
        let mut cookies = request.cookies.iter();
        let (name, held) =
            cookies.find(|(_, it)| *it == value || percent_decode_str(it).decode_utf8_lossy() == value)?;
        Some((name.clone(), held != value))
    };
    if let Some((name, is_decoded)) = commonest(values.iter().map(cookie)).flatten() {
        let held = values.iter().filter_map(|(request, _)| request.cookies.get(&name));
        let page = held.flat_map(|it| pages(it)).filter(|it| it.2 == Part::Cookie(name.clone())).min().map(|it| it.1);
        return Some(Source::Cookie { name, is_decoded, page });
    }
    let found: Vec<_> = values.iter().flat_map(|(_, value)| pages(value)).collect();
    let fewest_values = found.iter().map(|it| it.0).min()?;
    commonest(found.into_iter().filter(|it| it.0 == fewest_values)).map(|(_, page, part)| Source::Page(page, part))
}
