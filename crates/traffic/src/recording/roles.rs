//! Finds the people who may do what others may not.

use super::Recording;
use super::links::{Link, Links};
use super::people::People;
use crate::words::{has_word, last_key};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const TITLES: &str = "admin administrator staff superuser moderator manager";

#[derive(Default)]
struct Access {
    granted: BTreeSet<usize>,
    forbidden: BTreeSet<usize>,
    /// Some services hide what is another's behind a 404.
    hidden: BTreeSet<usize>,
    /// The people whose resources were changed.
    owners: BTreeSet<usize>,
}

pub fn find_admins(recording: &Recording, links: &Links, people: &mut People) {
    // By route, and by whether the request was about something of another's.
    let mut accesses: BTreeMap<(usize, bool), Access> = BTreeMap::new();
    let mut admins = BTreeSet::new();
    for (place, request) in recording.requests.iter().enumerate() {
        let Some(person) = people.of[place] else { continue };
        if people.auth_steps.contains_key(&request.route) {
            admins.extend(request.answer.fields(3).iter().any(|(path, value)| is_title(path, value)).then_some(person));
            continue;
        }
        let owners = links.of_request[place].values().filter_map(|link| match *link {
            Link::Made { request, .. } => people.of[request],
            Link::Person { person, .. } => Some(person),
        });
        let owners: Vec<usize> = owners.filter(|&owner| owner != person).collect();
        let is_foreign = !owners.is_empty();
        let access = accesses.entry((request.route, is_foreign)).or_default();
        access.owners.extend(owners.into_iter().filter(|_| request.has_written()));
        match request.answer.status {
            ..=399 => access.granted.insert(person),
            401 | 403 => access.forbidden.insert(person),
            404 if is_foreign => access.hidden.insert(person),
            _ => false,
        };
    }
    for (&(route, is_foreign), Access { granted, forbidden, hidden, owners }) in &accesses {
        // What even the owner may not do, no stranger may.
        let as_owners = accesses.get(&(route, false)).into_iter().flat_map(|it| it.forbidden.difference(&it.granted));
        let refused =
            forbidden.union(hidden).chain(as_owners).filter(|it| !granted.contains(it)).collect::<BTreeSet<_>>().len();
        let is_established = granted.iter().all(|&person| !people.has_signed_up(person));
        let is_for_few = granted.len() <= (people.all.len() / 5).max(2) && granted.is_disjoint(forbidden);
        // Owners alone get at their older resources too, which the recording cannot tell from another's.
        let is_about_older = !is_foreign && recording.routes[route].values().next().is_some();
        let is_guarded = !is_about_older && refused >= granted.len() * if is_established { 1 } else { 3 };
        let serves_many = is_established && owners.len() >= 5 * granted.len();
        if is_for_few
            && (is_guarded || serves_many || recording.routes[route].names().any(|name| has_word(name, "admin")))
        {
            admins.extend(granted);
        }
    }
    // Where everybody has a title, it sets nobody apart.
    if admins.len() < people.all.len() {
        admins.into_iter().for_each(|person| people.all[person].is_admin = true);
    }
}

fn is_title(path: &str, value: &Value) -> bool {
    match value {
        Value::Bool(has_it) => *has_it && has_word(last_key(path), TITLES),
        Value::String(role) => has_word(last_key(path), "role roles") && has_word(role, TITLES),
        _ => false,
    }
}
