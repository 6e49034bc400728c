//! Replaces each value of a request by what a bot would send for it: a category, a captured value or a made-up one.

use super::links::{Link, Links};
use super::people::{AuthStep, People};
use super::privacy::Privacy;
use super::tokens::Tokens;
use super::{Recording, commonest};
use crate::left_out;
use crate::request::{Body, Request, Slot};
use crate::words::{is_password, kind_of};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const MOST_CATEGORIES: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    /// As a test writes it.
    Written(String),
    Link(Link),
}

pub struct Classes {
    /// By request, or why bots cannot make it.
    pub of_request: Vec<Result<BTreeMap<Slot, Class>, &'static str>>,
    /// By route.
    pub bodies: Vec<Body>,
}

/// A value as an input of the type `field`.
pub fn written(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() && serde_json::from_str::<Value>(text).is_err() => text.clone(),
        other => other.to_string(),
    }
}

impl Classes {
    pub fn of(recording: &Recording, people: &People, links: &Links, privacy: &Privacy, tokens: &Tokens) -> Classes {
        let mut classes =
            Classes { of_request: vec![Ok(BTreeMap::new()); recording.requests.len()], bodies: Vec::new() };
        for route in 0..recording.routes.len() {
            let bodies =
                recording.of_route(route).map(|it| it.1.body).filter(|it| [Body::Json, Body::Form].contains(it));
            let body = commonest(bodies).unwrap_or(Body::None);
            classes.bodies.push(body);
            let slots: BTreeSet<&Slot> = recording.of_route(route).flat_map(|it| it.1.sent.keys()).collect();
            for &slot in slots.iter().filter(|slot| !tokens.carries(route, slot) && !has_parts(slot, &slots)) {
                let column = Column::new(recording, links, privacy, route, slot);
                for &(place, value) in &column.values {
                    let class = column.class(place, value);
                    if let Ok(known) = &mut classes.of_request[place] {
                        match class {
                            Ok(class) => drop(known.insert(slot.clone(), class)),
                            Err(reason) => classes.of_request[place] = Err(reason),
                        }
                    }
                }
            }
            for (place, request) in recording.of_route(route) {
                let is_skipped = recording.config_of(route).is_some_and(|it| it.skip);
                if is_skipped || ![Body::None, body].contains(&request.body) {
                    classes.of_request[place] = Err(if is_skipped { left_out::SKIPPED } else { left_out::UNUSUAL });
                } else if is_harmful(recording, people, links, place) {
                    classes.of_request[place] = Err(left_out::HARMFUL);
                }
            }
        }
        classes
    }
}

/// `items` is there only when it is empty, and then none of its parts is.
fn has_parts(slot: &Slot, slots: &BTreeSet<&Slot>) -> bool {
    let is_part =
        |other: &&Slot| other.name().strip_prefix(slot.name()).is_some_and(|rest| rest.starts_with(['.', '[']));
    matches!(slot, Slot::Json(_)) && slots.iter().filter(|it| matches!(it, Slot::Json(_))).any(is_part)
}

/// Whether it would spoil other runs, by changing what the flow has not made.
fn is_harmful(recording: &Recording, people: &People, links: &Links, place: usize) -> bool {
    let (request, own) = (&recording.requests[place], &links.of_request[place]);
    if !request.has_written()
        || matches!(people.auth_steps.get(&request.route), Some(AuthStep::Register | AuthStep::SignIn))
    {
        return false;
    }
    let (route, is_admin) = (&recording.routes[request.route], people.is_admin(people.of[place]));
    let makes_its_own = own.values().any(|link| matches!(link, Link::Made { .. }));
    let is_shared = |person: Option<usize>| people.sign_up.is_none() || people.is_admin(person);
    let is_about_shared_person = own.iter().any(
        |(slot, link)| matches!((slot, link), (Slot::Path(_), Link::Person { person, .. }) if is_shared(Some(*person))),
    );
    let sets_password = request.sent.keys().any(|slot| is_password(slot.key()));
    let is_about_account =
        route.names().any(|it| ["me", "account", "profile"].contains(&it)) && request.method == "DELETE";
    let is_about_listed =
        route.values().any(|it| is_admin || links.listed.contains_key(&(request.route, Slot::Path(it))));
    let is_about_person = own.keys().any(|slot| matches!(slot, Slot::Path(_)));
    let replaces = request.method != "POST";
    !makes_its_own
        && (is_about_shared_person
            || (is_shared(people.of[place]) && (is_about_account || (sets_password && (replaces || !is_admin))))
            || (replaces && !is_about_person && (is_about_listed || is_admin)))
}

/// One slot of one route.
struct Column<'a> {
    recording: &'a Recording<'a>,
    links: &'a Links,
    slot: &'a Slot,
    values: Vec<(usize, &'a Value)>,
    /// Whether its name is fit to be kept.
    is_field: bool,
    is_linked: bool,
    is_listed: bool,
    /// As they are written. There are none unless nearly all of its values are such.
    categories: BTreeSet<String>,
    /// Of the requests that succeeded, in order: their numbers, or the lengths of their texts.
    accepted: Vec<f64>,
    /// Of the others.
    refused: Vec<f64>,
}

impl<'a> Column<'a> {
    fn new(recording: &'a Recording, links: &'a Links, privacy: &Privacy, route: usize, slot: &'a Slot) -> Column<'a> {
        let values: Vec<(usize, &Value)> =
            recording.of_route(route).filter_map(|(place, it)| Some((place, it.sent.get(slot)?))).collect();
        let is_success = |place: usize| recording.requests[place].is_success();
        let mut by_value: BTreeMap<String, (&Value, Vec<usize>)> = BTreeMap::new();
        for &(place, value) in &values {
            by_value.entry(written(value)).or_insert((value, Vec::new())).1.push(place);
        }
        let accepted_values = by_value.values().filter(|(_, places)| places.iter().any(|&it| is_success(it))).count();
        let is_private = privacy.is_private_field(slot.name());
        by_value.retain(|_, (value, places)| !is_private && privacy.may_keep(value, places));
        let successes = values.iter().filter(|it| is_success(it.0)).count();
        let covered = by_value.values().flat_map(|it| &it.1).filter(|&&it| is_success(it)).count();
        let is_linked =
            values.iter().any(|&(place, _)| is_success(place) && links.of_request[place].contains_key(slot));
        let is_categorical = !is_linked && accepted_values <= MOST_CATEGORIES && 5 * covered >= 4 * successes;
        let sizes = |wanted: bool| {
            let mut sizes: Vec<f64> =
                values.iter().filter(|it| is_success(it.0) == wanted).filter_map(|it| size(it.1)).collect();
            sizes.sort_by(f64::total_cmp);
            sizes
        };
        Column {
            recording,
            links,
            slot,
            is_field: privacy.may_name_slot(slot) && (values.len() > 1 || matches!(slot, Slot::Path(_))),
            is_linked,
            is_listed: links.listed.contains_key(&(route, slot.clone())),
            categories: by_value.into_keys().filter(|_| is_categorical).collect(),
            accepted: sizes(true),
            refused: sizes(false),
            values,
        }
    }

    fn class(&self, place: usize, value: &Value) -> Result<Class, &'static str> {
        let request = &self.recording.requests[place];
        let (status, is_path) = (request.answer.status, matches!(self.slot, Slot::Path(_)));
        let is_blank = value.as_str().map_or(!value.is_number(), str::is_empty);
        if !self.is_field {
            return Err(left_out::UNUSUAL);
        }
        // A name that is taken matters only where it was refused.
        if let Some(link) = self.links.of_request[place].get(self.slot) {
            return Ok(Class::Link(link.clone()));
        }
        Ok(Class::Written(if is_blank || self.categories.contains(&written(value)) {
            written(value)
        } else if status == 404 && (is_path || self.is_linked || self.is_listed) {
            self.unknown(request, value)
        } else if self.is_listed && status != 400 && status != 422 {
            format!("<{}>", listed_name(self.recording, self.links, request.route, self.slot))
        } else if is_path || (self.is_linked && crate::words::names_id(self.slot.key())) {
            if is_path || !matches!(status, 400 | 422) {
                return Err(left_out::OLDER);
            }
            self.unknown(request, value)
        } else if request.is_success() && !self.categories.is_empty() {
            return Err(left_out::UNUSUAL);
        } else {
            self.made_up(request, value)
        }))
    }

    fn unknown(&self, request: &Request, value: &Value) -> String {
        if value.is_number() { "<unknown number>".to_owned() } else { format!("<{}>", kind(request, value)) }
    }

    /// Of a value that was refused and lies outside all that were accepted, that much is kept.
    fn made_up(&self, request: &Request, value: &Value) -> String {
        let own = size(value).unwrap_or_default();
        let is_refused = matches!(request.answer.status, 400 | 402 | 409 | 413 | 422);
        let is_below = is_refused && self.accepted.first().is_some_and(|&least| own < least);
        let is_above = is_refused && self.accepted.last().is_some_and(|&most| own > most);
        let (least, most) = (self.refused.first().copied().unwrap_or(own), self.refused.last().copied().unwrap_or(own));
        if value.is_number() {
            let usual = self.accepted.get(self.accepted.len() / 2).copied().unwrap_or(own);
            return match own {
                _ if is_below && own <= 0.0 => {
                    if own < 0.0 {
                        -1.0
                    } else {
                        0.0
                    }
                }
                _ if is_below => rounded(least.max(1.0), f64::floor),
                _ if is_above => rounded(most, f64::ceil),
                _ => self.usual_number(usual),
            }
            .to_string();
        }
        // Accepted lengths vary too, so only one that is well outside them is the likely cause.
        let is_too_long = is_above && self.accepted.last().is_some_and(|&longest| own > 1.5 * longest) && own > 30.0;
        let is_too_short = is_below && own < 8.0 && self.categories.is_empty();
        let kind = kind(request, value);
        match self.accepted[..] {
            _ if is_too_long => format!("<text {}>", rounded(most, f64::ceil)),
            _ if is_too_short && kind != "email" => "<text 1>".to_owned(),
            _ if is_password(self.slot.key()) => "<password>".to_owned(),
            [shortest, ..] if kind == "text" && shortest > 15.0 => format!("<text {}>", rounded(shortest, f64::ceil)),
            [.., longest]
                if kind == "text" && longest < 15.0 && self.accepted[0] == longest && self.accepted.len() > 4 =>
            {
                format!("<text {longest}>")
            }
            _ => format!("<{kind}>"),
        }
    }

    /// A round number near the median, and among those that were accepted if there is one.
    fn usual_number(&self, median: f64) -> f64 {
        let [down, up] = [f64::floor, f64::ceil].map(|way| rounded(median, way));
        if self.accepted.first().is_none_or(|&least| down >= least) { down } else { up }
    }
}

/// Under which a bot captures the first item of the list that a slot's values come from.
pub fn listed_name(recording: &Recording, links: &Links, route: usize, slot: &Slot) -> String {
    format!("listed_{}", recording.routes[links.listed[&(route, slot.clone())].0].noun())
}

fn kind(request: &Request, value: &Value) -> String {
    let day = flows::Day(request.micros.div_euclid(86_400_000_000) as i32);
    kind_of(value.as_str().unwrap_or_default(), &day.to_string())
}

fn size(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| Some(value.as_str()?.chars().count() as f64))
}

/// To one digit.
fn rounded(number: f64, way: fn(f64) -> f64) -> f64 {
    let exponent = if number == 0.0 { 0 } else { number.abs().log10().floor() as i32 };
    format!("{}e{exponent}", way(number / 10_f64.powi(exponent))).parse().unwrap_or(number)
}
