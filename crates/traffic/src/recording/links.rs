//! Which reply feeds which later request. Small numbers are equal by chance, so a link must hold for a whole field.

use super::Recording;
use super::people::{AuthStep, ID, PASSWORD, People};
use crate::request::{Part, Request, Slot, as_id};
use crate::words::{has_word, is_password, is_secret, names_id, noun, words};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A value of this length is not in two places by chance.
const UNMISTAKABLE: usize = 8;
const MANY_IDS: usize = 10;
const LONGEST_LIST: usize = 200;
const PEOPLE: &str = "user account owner author member recipient assignee customer to from friend profile";

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    /// The name under which it is captured, and the request that made it.
    Made {
        name: String,
        request: usize,
    },
    Person {
        person: usize,
        field: &'static str,
    },
}

#[derive(Default)]
pub struct Links {
    pub of_request: Vec<BTreeMap<Slot, Link>>,
    /// By route, the name of each capture.
    pub captures: BTreeMap<usize, BTreeMap<String, Part>>,
    /// For a slot whose values stand in a list that nobody made in the recording: its route, and the first item's part.
    pub listed: BTreeMap<(usize, Slot), (usize, Part)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Made(usize, Part),
    Person(&'static str),
}

/// For each value, where it came from, and the request that made it or the person who has it.
type Index = FxHashMap<String, Vec<(Source, usize)>>;

impl Links {
    pub fn of(recording: &Recording, people: &People) -> Links {
        let index = index(recording, people);
        let mut links = Links { of_request: vec![BTreeMap::new(); recording.requests.len()], ..Links::default() };
        let lists = lists(recording);
        for route in 0..recording.routes.len() {
            let mut values: BTreeMap<&Slot, Vec<(usize, String)>> = BTreeMap::new();
            for (place, request) in recording.of_route(route) {
                for (slot, value) in &request.sent {
                    values.entry(slot).or_default().extend(as_id(value).map(|value| (place, value)));
                }
            }
            for (slot, values) in values {
                let field = Field { recording, people, index: &index, route, slot, values };
                let sources = field.sources();
                if sources.is_empty() {
                    links.listed.extend(field.list(&lists).map(|list| ((route, slot.clone()), list)));
                }
                links.add(&field, &sources);
            }
        }
        links
    }

    fn add(&mut self, field: &Field, sources: &[Source]) {
        for (place, value) in &field.values {
            let found = sources.iter().find_map(|source| field.origins(*place, value).find(|(it, _)| it == source));
            let link = found.map(|&(ref source, origin)| match source {
                Source::Made(route, part) => Link::Made { name: self.capture(*route, part, field), request: origin },
                &Source::Person(field) => Link::Person { person: origin, field },
            });
            self.of_request[*place].extend(link.map(|link| (field.slot.clone(), link)));
        }
    }

    /// Its name. The same resources have the same one, by whichever route they are made.
    fn capture(&mut self, route: usize, part: &Part, field: &Field) -> String {
        let captures = self.captures.entry(route).or_default();
        if let Some((name, _)) = captures.iter().find(|(_, it)| *it == part) {
            return name.clone();
        }
        let own_noun = field.recording.routes[route].noun();
        let noun = if field.is_id() { field.noun() } else { own_noun };
        let key = words(part.key()).pop().unwrap_or_default();
        let mut name = format!("{}_{key}", if noun.starts_with(char::is_alphabetic) { &noun } else { "new" });
        while captures.contains_key(&name) {
            name.push('_');
        }
        captures.insert(name.clone(), part.clone());
        name
    }
}

/// One slot of one route, with its value in each request.
struct Field<'a> {
    recording: &'a Recording<'a>,
    people: &'a People,
    index: &'a Index,
    route: usize,
    slot: &'a Slot,
    values: Vec<(usize, String)>,
}

impl Field<'_> {
    fn is_id(&self) -> bool {
        matches!(self.slot, Slot::Path(_)) || names_id(self.slot.key())
    }

    fn noun(&self) -> String {
        match (self.slot, noun(self.slot.key())) {
            (Slot::Path(place), _) => self.recording.routes[self.route].noun_before(*place),
            (_, noun) if noun.is_empty() => self.recording.routes[self.route].noun(),
            (_, noun) => noun,
        }
    }

    /// The latest first.
    fn origins(&self, place: usize, value: &str) -> impl Iterator<Item = &(Source, usize)> {
        let is_earlier =
            move |(source, origin): &&(Source, usize)| matches!(source, Source::Person(_)) || *origin < place;
        // Many people have one password, and it is theirs only in their own requests.
        let is_own = move |(source, person): &&(Source, usize)| {
            *source != Source::Person(PASSWORD) || self.people.of[place] == Some(*person)
        };
        self.index.get(value).into_iter().flatten().rev().filter(is_earlier).filter(is_own)
    }

    /// The likeliest first.
    fn sources(&self) -> Vec<Source> {
        // For each, how many values it has, and how many of those the same person had made.
        let mut matches: BTreeMap<&Source, (usize, usize)> = BTreeMap::new();
        for (place, value) in &self.values {
            for (source, origin) in self.origins(*place, value) {
                let owner = if let Source::Person(_) = source { Some(*origin) } else { self.people.of[*origin] };
                let (all, own) = matches.entry(source).or_default();
                (*all, *own) = (*all + 1, *own + usize::from(owner == self.people.of[*place]));
            }
        }
        let count = self.values.len();
        let is_unmistakable = 2 * self.values.iter().filter(|(_, it)| it.len() >= UNMISTAKABLE).count() > count;
        let distinct = self.values.iter().map(|it| &it.1).collect::<FxHashSet<_>>().len();
        let has_kin = matches.keys().any(|source| self.is_akin(source));
        let mut sources: Vec<(&Source, (usize, usize))> = matches.into_iter().collect();
        sources.retain(|&(source, (all, own))| match source {
            _ if self.is_akin(source) => true,
            Source::Person(PASSWORD) => false,
            Source::Person(field) if *field != ID => 2 * all >= count || is_unmistakable,
            // That a text is sent again elsewhere makes it no id.
            Source::Made(_, Part::Sent(_)) if !self.is_id() => false,
            _ if is_unmistakable => 5 * all >= count,
            // So many different numbers are not all the sender's own by chance.
            _ if distinct >= MANY_IDS && !has_kin && 5 * own >= 4 * count => true,
            _ => self.is_id() && !has_kin && 10 * all >= 7 * count && 2 * own > all,
        });
        sources.sort_by_key(|&(source, (all, own))| (!self.is_akin(source), Reverse(own), Reverse(all)));
        // Two routes may make the same resources, but of one route's parts the best is enough.
        let mut routes = FxHashSet::default();
        sources.retain(|(source, _)| if let Source::Made(route, _) = source { routes.insert(*route) } else { true });
        sources.truncate(if has_kin || is_unmistakable { usize::MAX } else { 1 });
        sources.into_iter().map(|(source, _)| source.clone()).collect()
    }

    /// Whether their names say that they are about the same resources.
    fn is_akin(&self, source: &Source) -> bool {
        let own = self.noun();
        let is_about = |noun: &str| !noun.is_empty() && (own == noun || own.ends_with(&format!("_{noun}")));
        match source {
            Source::Person(PASSWORD) => is_password(self.slot.key()),
            Source::Person(ID) => has_word(&own, PEOPLE) && (self.is_id() || words(self.slot.key()).len() == 1),
            Source::Person(_) => self.people.auth_steps.contains_key(&self.route) || has_word(&own, PEOPLE),
            // A name that is taken.
            Source::Made(route, Part::Sent(slot)) if (*route, slot) == (self.route, self.slot) => true,
            Source::Made(route, part) => {
                let named = Some(noun(part.key())).filter(|it| names_id(part.key()) && !it.is_empty());
                is_about(&named.unwrap_or_else(|| self.recording.routes[*route].noun()))
            }
        }
    }

    fn list(&self, lists: &BTreeMap<(usize, Part), FxHashSet<String>>) -> Option<(usize, Part)> {
        let shared = |items: &FxHashSet<String>| self.values.iter().filter(|(_, it)| items.contains(it)).count();
        let fitting = lists.iter().filter(|((route, _), items)| {
            self.is_id() && self.recording.routes[*route].noun() == self.noun() && 2 * shared(items) > self.values.len()
        });
        fitting.max_by_key(|(_, items)| shared(items)).map(|(list, _)| list.clone())
    }
}

/// What a request that has made something gave or was given, and that could tell the resource from others.
fn marks(request: &Request) -> Vec<(Part, String)> {
    let sent = request.sent.iter().filter(|(slot, value)| value.is_string() && !matches!(slot, Slot::Path(_)));
    let sent = sent.filter_map(|(slot, value)| Some((Part::Sent(slot.clone()), as_id(value)?)));
    let mut marks: Vec<_> = request.received(0).into_iter().chain(sent).collect();
    // An id that was in the path is that of something older.
    marks.retain(|(part, value)| {
        let is_number = value.parse::<i64>().is_ok();
        let is_older =
            request.sent.iter().any(|(slot, it)| matches!(slot, Slot::Path(_)) && as_id(it).as_ref() == Some(value));
        matches!(part, Part::Body(_) | Part::Location | Part::Sent(_))
            && !part.is_in_list()
            && !is_password(part.key())
            && (!is_number || names_id(part.key()) || has_word(part.key(), "number no"))
            && (!is_older || is_number)
            && !(matches!(part, Part::Sent(_)) && is_secret(part.key()))
    });
    marks
}

fn index(recording: &Recording, people: &People) -> Index {
    let mut index = Index::default();
    for (number, person) in people.all.iter().enumerate() {
        for (&field, value) in &person.fields {
            index.entry(value.clone()).or_default().push((Source::Person(field), number));
        }
    }
    for route in (0..recording.routes.len())
        .filter(|it| !matches!(people.auth_steps.get(it), Some(AuthStep::Register | AuthStep::SignIn)))
    {
        let made: Vec<(usize, &Request)> =
            recording.of_route(route).filter(|it| it.1.has_written() && it.1.method == "POST").collect();
        let mut by_part: BTreeMap<Part, Vec<(usize, String)>> = BTreeMap::new();
        for &(place, request) in &made {
            marks(request).into_iter().for_each(|(part, value)| by_part.entry(part).or_default().push((place, value)));
        }
        for (part, values) in by_part {
            let is_in_path = |(place, value): &(usize, String)| recording.requests[*place].segments.contains(value);
            let was_sent = |(place, value): &(usize, String)| {
                let mut sent = recording.requests[*place].sent.iter().filter(|(slot, _)| names_id(slot.key()));
                names_id(part.key())
                    && !noun(part.key()).is_empty()
                    && sent.any(|(_, it)| as_id(it).as_ref() == Some(value))
            };
            let is_older = !matches!(part, Part::Sent(_)) && values.iter().all(|it| is_in_path(it) || was_sent(it));
            let distinct = values.iter().map(|(_, value)| value).collect::<FxHashSet<_>>().len();
            // SQLite gives the id of a deleted row out again, but no category has so many values.
            let is_new_each_time = if names_id(part.key()) {
                2 * distinct > values.len()
            } else {
                distinct == values.len() && distinct > 2
            };
            let is_reference = matches!(&part, Part::Sent(slot) if names_id(slot.key()) && !noun(slot.key()).is_empty() && !has_word(slot.key(), "key"));
            if is_new_each_time && !is_older && !is_reference && 2 * values.len() > made.len() {
                values.into_iter().for_each(|(place, it)| {
                    index.entry(it).or_default().push((Source::Made(route, part.clone()), place))
                });
            }
        }
    }
    index
}

/// The ids in each list that a route with no value in its path gives, by the part that has the first of them.
fn lists(recording: &Recording) -> BTreeMap<(usize, Part), FxHashSet<String>> {
    let mut lists: BTreeMap<_, FxHashSet<String>> = BTreeMap::new();
    let is_plain =
        |it: &&Request| it.method == "GET" && it.is_success() && recording.routes[it.route].values().next().is_none();
    for request in recording.requests.iter().filter(is_plain) {
        for (part, value) in request.received(LONGEST_LIST).into_iter().filter(|(part, _)| names_id(part.key())) {
            let Part::Body(path) = part else { continue };
            if let Some((list, (_, field))) =
                path.split_once('[').and_then(|(list, rest)| Some((list, rest.split_once(']')?)))
            {
                lists.entry((request.route, Part::Body(format!("{list}[0]{field}")))).or_default().insert(value);
            }
        }
    }
    lists
}
