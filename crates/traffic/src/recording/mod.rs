//! Learns from whole requests and replies. Each file answers one question, from what those before it have found:
//! `people`, `links`, `privacy`, `tokens`, `classes`, `slices`, `inputs`, `oracles`, and last `draft`.

mod classes;
mod dependence;
mod draft;
mod inputs;
mod links;
mod oracles;
mod people;
mod privacy;
mod roles;
mod slices;
mod tokens;

use crate::config::{Config, RouteConfig};
use crate::left_out::{self, LeftOut};
use crate::request::{Request, Slot};
use crate::routes::{Route, Routes, Visit};
use crate::template::Draft;
use flows::Flow;
use std::collections::BTreeMap;

pub struct Learned {
    pub flows: Vec<Flow>,
    pub cases: Vec<Case>,
    pub left_out: LeftOut,
    pub warnings: Vec<String>,
    pub draft: Draft,
}

pub struct Case {
    pub micros: i64,
    /// Its place among the flows.
    pub flow: usize,
    /// A hash of its time and route, by which it is known in another recording.
    pub key: u64,
}

/// The requests are in the order of their times.
struct Recording<'c> {
    config: &'c Config,
    requests: Vec<Request>,
    routes: Vec<Route>,
    /// By route, the places of its requests.
    by_route: Vec<Vec<usize>>,
}

/// `documented` are routes that an OpenAPI file has.
pub fn learn(requests: Vec<Request>, config: &Config, documented: &[String]) -> Learned {
    let mut left_out = LeftOut::default();
    let (requests, host) = of_service(requests, config, &mut left_out);
    let recording = Recording::new(requests, config, documented, &mut left_out);
    let mut people = people::People::of(&recording);
    let links = links::Links::of(&recording, &people);
    roles::find_admins(&recording, &links, &mut people);
    let privacy = privacy::Privacy::of(&recording, &people);
    let tokens = tokens::Tokens::of(&recording, &people);
    let classes = classes::Classes::of(&recording, &people, &links, &privacy, &tokens);
    let mut slicer = slices::Slicer::new(&recording, &people, &classes, &links);
    inputs::learn_sessions(&mut slicer);
    let slices = slicer.all();
    let inputs = inputs::Inputs::of(&slicer, &slices);
    let (flows, cases) = oracles::flows(&slicer, &slices, &inputs, &privacy, &mut left_out);
    let draft = draft::write(&slicer, &links, &tokens, &inputs, &flows, host);
    Learned { flows, cases, left_out, warnings: recording.warnings(&people), draft }
}

/// Keeps the requests to the service. Also gives its host, if that had to be chosen among several.
fn of_service(mut requests: Vec<Request>, config: &Config, left_out: &mut LeftOut) -> (Vec<Request>, Option<String>) {
    let mut leave = |reason: Option<&'static str>| reason.inspect(|reason| left_out.add(reason)).is_none();
    requests.retain(|it| {
        let reason = left_out::at_sight(&it.method, &it.segments.join("/"), it.answer.status);
        leave(reason.or(((it.is_asset && !it.is_write()) || it.host.is_empty()).then_some(left_out::ASSET)))
    });
    // A page's own host serves HTML, and a tracker takes many requests on one path.
    let mut variety: BTreeMap<&str, std::collections::BTreeSet<_>> = BTreeMap::new();
    for request in &requests {
        let names = request.segments.iter().filter(|it| !crate::words::is_id(it));
        variety.entry(&request.host).or_default().insert((
            &request.method,
            names.collect::<Vec<_>>(),
            request.answer.status,
        ));
    }
    let busiest = variety.iter().max_by_key(|(_, kinds)| kinds.len()).map(|(&host, _)| host.to_owned());
    let chosen = config.host.as_ref().map(|host| host.to_lowercase()).or(busiest.filter(|_| variety.len() > 1));
    requests.retain(|it| leave(chosen.as_ref().filter(|&host| *host != it.host).map(|_| left_out::OTHER_HOST)));
    requests.sort_by_key(|request| request.micros);
    (requests, chosen)
}

impl<'c> Recording<'c> {
    fn new(
        mut requests: Vec<Request>,
        config: &'c Config,
        documented: &[String],
        left_out: &mut LeftOut,
    ) -> Recording<'c> {
        let data = privacy::data(&requests);
        let visits: Vec<Visit> = requests.iter().map(visit).collect();
        let known = config.routes.keys().chain(documented).filter_map(|route| Route::parse(route));
        let routes = Routes::learn(known, &visits, &|segment| data.contains(segment));
        let found: Vec<Option<usize>> = visits.iter().map(|it| routes.find(it.method, &it.segments)).collect();
        let mut found = found.into_iter();
        requests.retain_mut(|request| {
            let Some(route) = found.next().flatten() else {
                left_out.add(left_out::RARE_ROUTE);
                return false;
            };
            request.route = route;
            for place in routes.all[route].values() {
                let segment = &request.segments[place];
                let number = segment.parse::<i64>().ok().filter(|number| number.to_string() == *segment);
                request.sent.insert(Slot::Path(place), number.map_or(segment.as_str().into(), Into::into));
            }
            true
        });
        let mut by_route = vec![Vec::new(); routes.all.len()];
        requests.iter().enumerate().for_each(|(place, request)| by_route[request.route].push(place));
        Recording { config, requests, routes: routes.all, by_route }
    }

    fn of_route(&self, route: usize) -> impl Iterator<Item = (usize, &Request)> + Clone {
        self.by_route[route].iter().map(|&place| (place, &self.requests[place]))
    }

    fn config_of(&self, route: usize) -> Option<&'c RouteConfig> {
        self.config.routes.get(&self.routes[route].to_string())
    }

    /// What browsers leave out of a recording, unless they are asked for it.
    fn warnings(&self, people: &people::People) -> Vec<String> {
        let mut warnings = Vec::new();
        if people.sign_in.is_some()
            && self
                .requests
                .iter()
                .all(|it| it.cookies.is_empty() && !it.headers.keys().any(|it| crate::words::is_secret(it)))
        {
            warnings.push("it has no cookie and no token, so nobody's requests can be told apart. Save it with its sensitive data".into());
        }
        if !self.requests.is_empty()
            && self.requests.iter().all(|it| it.answer.fields(0).is_empty() && it.given.is_empty())
        {
            warnings.push("no reply in it has JSON, so only statuses are checked. Save it with its content".into());
        }
        warnings
    }
}

/// Who is who is learned later, from the routes. Until then, equal credentials stand for one client.
fn visit(request: &Request) -> Visit<'_> {
    let credentials = request.cookies.values().chain(request.headers.get("authorization"));
    Visit {
        method: &request.method,
        segments: request.segments.iter().map(String::as_str).collect(),
        client: credentials.fold(0, |hash, it| text::stable_hash(hash, it)),
        status: request.answer.status,
    }
}

/// The first of those that come most often.
fn commonest<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0_usize) += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(item, _)| item)
}
