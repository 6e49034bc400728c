//! From paths to routes such as `/orders/{id}`.

use crate::words::{has_word, is_id, noun};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fmt;

/// So many names in one place that were each used by one client alone are values.
const MOST_OWN_NAMES: usize = 4;
/// Nobody writes so many routes side by side.
const MOST_NAMES: usize = 40;
const MOST_TOP_NAMES: usize = 200;
/// What follows one of these is somebody's name, unless it has one of the next words.
const PEOPLE: &str = "u users profiles members people customers authors";
const ABOUT_PEOPLE: &str = "me self current new create edit update list search count login logout register sign signup \
                            auth token password reset verify confirm invite profile settings export import";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub method: String,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Name(String),
    Value(String),
}

impl Route {
    /// As in `GET /orders/{id}`.
    pub fn parse(text: &str) -> Option<Route> {
        let (method, path) = text.split_once(' ')?;
        let segment = |it: &str| match it.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            Some(name) => Segment::Value(name.to_owned()),
            None => Segment::Name(it.to_owned()),
        };
        Some(Route { method: method.to_owned(), segments: path.strip_prefix('/')?.split('/').map(segment).collect() })
    }

    /// The places of its values.
    pub fn values(&self) -> impl Iterator<Item = usize> {
        (0..self.segments.len()).filter(|&place| matches!(self.segments[place], Segment::Value(_)))
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.segments.iter().filter_map(Segment::name)
    }

    /// What the value in that place is an id of, or with the number of segments, what the route is about.
    pub fn noun_before(&self, place: usize) -> String {
        self.segments[..place].iter().rev().find_map(Segment::name).map(noun).unwrap_or_default()
    }

    pub fn noun(&self) -> String {
        self.noun_before(self.segments.len())
    }

    pub fn path(&self) -> String {
        let written = |segment: &Segment| match segment {
            Segment::Name(name) => format!("/{name}"),
            Segment::Value(name) => format!("/{{{name}}}"),
        };
        self.segments.iter().map(written).collect()
    }

    /// From the names in a path, with `None` for each value.
    fn of(method: &str, shape: Vec<Option<&str>>) -> Route {
        let has_one = shape.iter().filter(|it| it.is_none()).count() == 1;
        let segments =
            shape.into_iter().map(|it| it.map_or(Segment::Value("id".into()), |it| Segment::Name(it.into())));
        let mut route = Route { method: method.to_owned(), segments: segments.collect() };
        for place in route.values().filter(|_| !has_one).collect::<Vec<_>>() {
            let name = Segment::Value(format!("{}_id", route.noun_before(place)));
            let is_taken = route.segments.contains(&name);
            route.segments[place] = if is_taken { Segment::Value(format!("id{place}")) } else { name };
        }
        route
    }
}

impl Segment {
    fn name(&self) -> Option<&str> {
        if let Segment::Name(name) = self { Some(name.as_str()).filter(|it| !it.is_empty()) } else { None }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path())
    }
}

#[derive(Default)]
pub struct Routes {
    pub all: Vec<Route>,
    root: Node,
}

#[derive(Default)]
struct Node {
    names: FxHashMap<String, Node>,
    value: Option<Box<Node>>,
    /// The routes that end here.
    methods: Vec<(String, usize)>,
}

/// A request, as far as routes are learned from it.
pub struct Visit<'a> {
    pub method: &'a str,
    pub segments: Vec<&'a str>,
    pub client: u64,
    pub status: u16,
}

impl Routes {
    /// `is_data` knows texts that clients have sent or been given, which are values wherever few clients use them.
    pub fn learn(known: impl IntoIterator<Item = Route>, visits: &[Visit], is_data: &dyn Fn(&str) -> bool) -> Routes {
        let mut routes = Routes::default();
        known.into_iter().for_each(|route| routes.add(route));
        let open: Vec<&Visit> = visits.iter().filter(|it| routes.find(it.method, &it.segments).is_none()).collect();
        let mut shapes = Vec::new();
        divide(open, &mut Vec::new(), is_data, &mut shapes);
        shapes.into_iter().for_each(|route| routes.add(route));
        routes
    }

    fn add(&mut self, route: Route) {
        let node = route.segments.iter().fold(&mut self.root, |node, segment| match segment {
            Segment::Name(name) => node.names.entry(name.clone()).or_default(),
            Segment::Value(_) => node.value.get_or_insert_default(),
        });
        if node.methods.iter().all(|(method, _)| *method != route.method) {
            node.methods.push((route.method.clone(), self.all.len()));
            self.all.push(route);
        }
    }

    /// A name goes before a value.
    #[inline]
    pub fn find(&self, method: &str, segments: &[&str]) -> Option<usize> {
        self.root.find(method, segments)
    }
}

impl Node {
    fn find(&self, method: &str, segments: &[&str]) -> Option<usize> {
        let Some((first, rest)) = segments.split_first() else {
            return self.methods.iter().find(|(it, _)| it == method).map(|&(_, route)| route);
        };
        let by_name = self.names.get(*first).and_then(|node| node.find(method, rest));
        by_name.or_else(|| self.value.as_ref().filter(|_| !first.is_empty())?.find(method, rest))
    }
}

fn clients(visits: &[&Visit]) -> usize {
    visits.iter().map(|visit| visit.client).collect::<rustc_hash::FxHashSet<_>>().len()
}

/// The visits all begin with `shape`.
fn divide<'a>(
    visits: Vec<&Visit<'a>>,
    shape: &mut Vec<Option<&'a str>>,
    is_data: &dyn Fn(&str) -> bool,
    routes: &mut Vec<Route>,
) {
    let (everyone, depth) = (clients(&visits), shape.len());
    let (mut ending, mut going_on) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for visit in visits {
        match visit.segments.get(depth) {
            Some(&segment) => going_on.entry(segment).or_default().push(visit),
            None => ending.entry(visit.method).or_default().push(visit),
        }
    }
    // One request may be a slip, or have somebody's name in its path. Scanners ask for what is not there.
    ending.retain(|_, visits| visits.len() > 1 && visits.iter().any(|visit| !matches!(visit.status, 404 | 405)));
    routes.extend(ending.keys().map(|method| Route::of(method, shape.clone())));

    // The first name, and one after `/api/v1`, is hardly ever a value.
    let is_top = shape.last().is_none_or(|last| {
        last.is_some_and(|it| it == "api" || (it.starts_with('v') && it.ends_with(char::is_numeric)))
    });
    let is_own = |visits: &[&Visit]| !is_top && (clients(visits) == 1 && everyone > 2 || visits.len() == 1);
    // An administrator alone asks for many pages too, but is one client, and asks again.
    let own: Vec<&Vec<&Visit>> = going_on.values().filter(|visits| is_own(visits)).collect();
    let are_scattered =
        clients(&own.iter().map(|visits| visits[0]).collect::<Vec<_>>()) > 2 || own.iter().all(|it| it.len() == 1);
    let are_own_values = own.len() > MOST_OWN_NAMES && are_scattered;
    let is_of_people = shape.last().copied().flatten().is_some_and(|parent| has_word(parent, PEOPLE));
    let are_many = going_on.len() > if is_top { MOST_TOP_NAMES } else { MOST_NAMES };
    let has_ids = going_on.keys().any(|segment| is_id(segment));
    let mut values = Vec::new();
    for (segment, visits) in going_on {
        let is_common = clients(&visits) > 2 && 2 * clients(&visits) > everyone;
        let is_stray = is_own(&visits) && (are_own_values || (has_ids && visits.len() < 3));
        let may_be_data = are_many || is_data(segment) || (is_of_people && !has_word(segment, ABOUT_PEOPLE));
        if !segment.is_empty() && (is_id(segment) || is_stray || (may_be_data && !is_common)) {
            values.extend(visits);
        } else {
            shape.push(Some(segment));
            divide(visits, shape, is_data, routes);
            shape.pop();
        }
    }
    if !values.is_empty() {
        shape.push(None);
        divide(values, shape, is_data, routes);
        shape.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_names_of_people_and_slugs_are_values() {
        let paths = [
            "orders/1",
            "orders/2",
            "orders/new",
            "orders/new",
            "orders/new",
            "orders/1/items/7/",
            "orders/2/items/9/",
            "teams/ann",
            "teams/ann",
            "users/bob",
            "users/bob",
            "users/me",
            "users/me",
            "tags/a",
            "tags/b",
            "tags/c",
            "tags/d",
            "tags/e",
            "once",
            "docs/intro",
            "docs/intro",
        ];
        let visit = |(client, path): (u64, &'static str)| Visit {
            method: "GET",
            segments: path.split('/').collect(),
            client,
            status: 200,
        };
        let visits: Vec<Visit> = (0..).zip(paths).map(visit).collect();
        let routes = Routes::learn(Route::parse("GET /docs/{page}"), &visits, &|text| text == "ann");
        let paths: Vec<String> = routes.all.iter().map(Route::path).collect();
        let expected = [
            "/docs/{page}",
            "/orders/new",
            "/orders/{id}",
            "/orders/{order_id}/items/{item_id}/",
            "/tags/{id}",
            "/teams/{id}",
            "/users/me",
            "/users/{id}",
        ];
        assert_eq!(paths, expected);
        assert_eq!(
            [["orders", "new"], ["orders", "x"], ["orders", ""]].map(|it| routes.find("GET", &it)),
            [Some(1), Some(2), None]
        );
    }
}
