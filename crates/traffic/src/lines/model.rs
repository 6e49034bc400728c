//! What each route is for, as its path and the first lines tell.

use crate::config::Config;
use crate::left_out;
use crate::routes::{Route, Segment};
use crate::words::has_word;
use rustc_hash::{FxHashMap, FxHashSet};

const DOORS: &str = "login signin logout signout register signup session sessions token oauth oauth2";

type Clients = FxHashSet<u64>;

#[derive(Default)]
pub struct Model {
    pub routes: Vec<RouteInfo>,
    /// The nouns of the resources that some route makes.
    pub kinds: Vec<String>,
    /// While roles are learned. By route, and by whether the resource was another's: who was let in, and who was not.
    pub accesses: Option<FxHashMap<(usize, bool), [Clients; 2]>>,
}

#[derive(Default)]
pub struct RouteInfo {
    pub hash: u64,
    /// Why none of its requests gives a test.
    pub refusal: Option<&'static str>,
    pub is_write: bool,
    /// The kind of resource.
    pub makes: Option<usize>,
    /// The place of each value in its path, with its kind if some route makes such resources.
    pub values: Vec<(usize, Option<usize>)>,
    /// Whether only administrators get through: to their own resources or none, and to another's.
    pub is_guarded: [bool; 2],
}

impl Model {
    /// Adds what is known of each route that is new.
    pub fn describe(&mut self, routes: &[Route], config: &Config) {
        let is_named =
            |noun: &String| routes.iter().any(|route| route.values().any(|place| route.noun_before(place) == *noun));
        let made = |route: &Route| {
            let ends_with_name = route
                .values()
                .last()
                .is_none_or(|last| route.segments[last + 1..].iter().any(|it| *it != Segment::Name(String::new())));
            Some(route.noun()).filter(|noun| route.method == "POST" && ends_with_name && is_named(noun))
        };
        for noun in routes.iter().filter_map(made) {
            self.kinds.extend((!self.kinds.contains(&noun)).then_some(noun));
        }
        let kind = |noun: String| self.kinds.iter().position(|it| *it == noun);
        self.routes.resize_with(routes.len(), RouteInfo::default);
        for (route, info) in routes.iter().zip(&mut self.routes) {
            let is_auth_step = route.names().next_back().is_some_and(|it| has_word(&it.replace(['-', '_'], ""), DOORS));
            let is_skipped = config.routes.get(&route.to_string()).is_some_and(|it| it.skip);
            *info = RouteInfo {
                hash: text::stable_hash(0, &route.to_string()),
                refusal: is_skipped.then_some(left_out::SKIPPED).or(is_auth_step.then_some(left_out::SIGNING)),
                is_write: !["GET", "HEAD"].contains(&route.method.as_str()),
                makes: made(route).and_then(kind),
                values: route.values().map(|place| (place, kind(route.noun_before(place)))).collect(),
                is_guarded: info.is_guarded,
            };
        }
    }

    pub fn find_guards(&mut self) {
        let accesses = self.accesses.take().unwrap_or_default();
        for (&(route, is_foreign), [granted, refused]) in &accesses {
            // Clients behind one address may be both.
            let is_apart = 10 * granted.intersection(refused).count() <= granted.len();
            // What even the owner may not do, no stranger may.
            let owners =
                accesses.get(&(route, false)).map_or(0, |[granted, refused]| refused.difference(granted).count());
            self.routes[route].is_guarded[usize::from(is_foreign)] =
                is_apart && refused.len().max(owners) >= granted.len();
        }
    }
}
