//! The earlier requests that a request depends on: those that made or changed what it is about.

use super::Recording;
use super::classes::{Class, Classes};
use super::links::{Link, Links};
use super::people::{AuthStep, People};
use crate::left_out;
use crate::request::Slot;
use std::collections::{BTreeMap, BTreeSet};

pub const ANONYMOUS: &str = "anonymous";
pub const ADMIN: &str = "admin";
/// In the order in which they appear in a flow.
pub const USERS: [&str; 2] = ["user", "other"];
const MOST_STEPS: usize = 8;

/// The last of its steps is the request itself.
pub struct Slice {
    pub steps: Vec<SliceStep>,
}

pub struct SliceStep {
    pub request: usize,
    pub actor: &'static str,
    /// As a test writes them.
    pub values: BTreeMap<Slot, String>,
}

pub type Sliced = Result<Slice, &'static str>;

pub struct Slicer<'a> {
    pub recording: &'a Recording<'a>,
    pub people: &'a People,
    pub classes: &'a Classes,
    pub links: &'a Links,
    /// By route, those whose earlier requests in the same session it depends on.
    pub after: Vec<BTreeSet<usize>>,
    /// By the request that made a resource, the later ones that changed it.
    changes: BTreeMap<usize, Vec<usize>>,
    /// By person.
    writes: BTreeMap<usize, Vec<usize>>,
    /// The requests that made something that another is about.
    makers: BTreeSet<usize>,
}

impl<'a> Slicer<'a> {
    pub fn new(recording: &'a Recording, people: &'a People, classes: &'a Classes, links: &'a Links) -> Slicer<'a> {
        let after = vec![BTreeSet::new(); recording.routes.len()];
        let (changes, writes, makers) = Default::default();
        let mut slicer = Slicer { recording, people, classes, links, after, changes, writes, makers };
        for (place, request) in recording.requests.iter().enumerate() {
            if !request.has_written() || people.auth_steps.contains_key(&request.route) {
                continue;
            }
            for link in links.of_request[place].values() {
                if let Link::Made { request, .. } = link {
                    slicer.changes.entry(*request).or_default().push(place);
                }
            }
            people.of[place].into_iter().for_each(|person| slicer.writes.entry(person).or_default().push(place));
            slicer.makers.extend(links.captures.contains_key(&request.route).then_some(place));
        }
        slicer
    }

    pub fn all(&self) -> Vec<Sliced> {
        (0..self.recording.requests.len()).map(|place| self.slice(place)).collect()
    }

    pub fn slice(&self, place: usize) -> Sliced {
        match self.people.auth_steps.get(&self.recording.requests[place].route) {
            Some(AuthStep::Register | AuthStep::SignIn) if self.people.of[place].is_none() => {}
            Some(_) => return Err(left_out::SIGNING),
            None => {}
        }
        let mut places = BTreeSet::new();
        self.gather(place, &mut places)?;
        let (mut users, mut made) = (Vec::new(), Vec::new());
        let step = |request: usize| {
            let actor = self.actor(self.people.of[request], &mut users)?;
            let mut values = BTreeMap::new();
            for (slot, class) in self.classes.of_request[request].as_ref().map_err(|&reason| reason)? {
                let value = match class {
                    Class::Written(text) => text.clone(),
                    Class::Link(Link::Person { person, field }) => {
                        format!("<{}.{field}>", self.actor(Some(*person), &mut users)?)
                    }
                    Class::Link(Link::Made { name, request: maker }) => {
                        let mut alike = made.iter().rev().filter(|&&it| self.captures(it, name));
                        match alike.position(|it| it == maker).ok_or(left_out::OLDER)? {
                            0 => format!("<{name}>"),
                            back => format!("<{name}~{back}>"),
                        }
                    }
                };
                values.insert(slot.clone(), value);
            }
            made.extend(self.recording.requests[request].is_success().then_some(request));
            Ok(SliceStep { request, actor, values })
        };
        Ok(Slice { steps: places.into_iter().map(step).collect::<Result<_, _>>()? })
    }

    fn actor(&self, person: Option<usize>, users: &mut Vec<usize>) -> Result<&'static str, &'static str> {
        let Some(person) = person else { return Ok(ANONYMOUS) };
        if self.people.all[person].is_admin {
            return Ok(ADMIN);
        }
        users.extend((!users.contains(&person)).then_some(person));
        users.iter().zip(USERS).find(|&(&it, _)| it == person).map(|(_, name)| name).ok_or(left_out::TOO_LONG)
    }

    fn captures(&self, place: usize, name: &str) -> bool {
        self.links.captures.get(&self.recording.requests[place].route).is_some_and(|it| it.contains_key(name))
    }

    fn resources(&self, place: usize) -> impl Iterator<Item = usize> {
        self.classes.of_request[place].iter().flat_map(BTreeMap::values).filter_map(|class| match class {
            Class::Link(Link::Made { request, .. }) => Some(*request),
            _ => None,
        })
    }

    fn gather(&self, place: usize, places: &mut BTreeSet<usize>) -> Result<(), &'static str> {
        if !places.insert(place) {
            return Ok(());
        }
        self.classes.of_request[place].as_ref().map_err(|&reason| reason)?;
        if places.len() > MOST_STEPS {
            return Err(left_out::TOO_LONG);
        }
        let changes =
            |resource| self.changes.get(&resource).into_iter().flatten().copied().take_while(|&it| it < place);
        for resource in self.resources(place) {
            self.gather(resource, places)?;
            changes(resource).try_for_each(|change| self.gather(change, places))?;
            // A comment is gone with its post, but has nothing to do with the other comments.
            for change in self.resources(resource).flat_map(changes).filter(|it| !self.makers.contains(it)) {
                self.gather(change, places)?;
            }
        }
        let after = &self.after[self.recording.requests[place].route];
        if let Some(person) = self.people.of[place].filter(|_| !after.is_empty()) {
            let start = self.people.start[place].ok_or(left_out::OLDER)?;
            let writes = self.writes.get(&person).into_iter().flatten().filter(|it| (start..place).contains(it));
            for &write in writes.filter(|&&it| after.contains(&self.recording.requests[it].route)) {
                self.gather(write, places)?;
            }
        }
        Ok(())
    }
}
