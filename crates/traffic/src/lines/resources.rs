//! Follows each resource from the request that made it. A log does not say which id that was given, so it is taken to
//! be the first new one that the same client asks for.

use super::Line;
use super::model::Model;
use crate::left_out;
use crate::routes::{Route, Segment};
use crate::words::kind_of;
use flows::fact::Fact;
use flows::{Flow, Input, Step};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;
use std::hash::BuildHasher;

const MOST_STEPS: u8 = 8;
/// Of each of two generations. A resource that nobody has asked for since so many others is forgotten.
const MOST_THINGS: usize = 100_000;
const MOST_FLOWS: usize = 100_000;
pub const INVALID: &str = "invalid";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Actor {
    Anonymous,
    User,
    Other,
    Admin,
}

/// One step, after the flow that comes before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Link {
    before: Option<u32>,
    route: u32,
    actor: Actor,
    status: u16,
    /// The place of an id that nobody made, and the number of its kind of text.
    unknown: Option<(u8, u32)>,
    /// The number of its set.
    actions: u32,
}

#[derive(Clone, Copy)]
struct Resource {
    /// The flow that has brought it to its present state.
    flow: u32,
    steps: u8,
    owner: u64,
    maker: Actor,
    is_deleted: bool,
    /// Until it has an id: the largest that was known when it was made.
    floor: u64,
}

#[derive(Default)]
struct Recent([FxHashMap<u64, Resource>; 2]);

#[derive(Default)]
pub struct Resources {
    /// By a hash of kind and id.
    named: Recent,
    /// By a hash of kind and client: the latest that was made and has not been asked for.
    unnamed: Recent,
    /// By kind.
    largest_ids: FxHashMap<usize, u64>,
    numbers: FxHashMap<Link, u32>,
    /// With the cases of each.
    links: Vec<(Link, u64)>,
    texts: FxHashMap<Vec<String>, u32>,
}

impl Recent {
    fn get(&self, key: u64) -> Option<Resource> {
        self.0.iter().find_map(|resources| resources.get(&key)).copied()
    }

    fn remove(&mut self, key: u64) {
        self.0.iter_mut().for_each(|resources| _ = resources.remove(&key));
    }

    fn insert(&mut self, key: u64, resource: Resource) {
        if self.0[0].len() == MOST_THINGS {
            self.0.swap(0, 1);
            self.0[0].clear();
        }
        self.0[0].insert(key, resource);
    }
}

fn key(parts: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(parts)
}

impl Resources {
    /// The number of the flow that ends with this line, or why there is none.
    pub fn follow(
        &mut self,
        model: &mut Model,
        route: usize,
        segments: &[&str],
        line: &Line,
    ) -> Result<u32, &'static str> {
        let info = &model.routes[route];
        info.refusal.map_or(Ok(()), Err)?;
        let (mut subject, mut unknown) = (None, None);
        for &(place, kind) in &info.values {
            let found = kind.and_then(|kind| self.find(kind, segments[place], line));
            match (found, kind) {
                // Its own flow does not have the deletion of what it lay in.
                (Some(_), _) if subject.is_some_and(|(_, outer): (u64, Resource)| outer.is_deleted) => {
                    return Err(left_out::OUTLIVED);
                }
                (Some(found), _) => subject = Some(found),
                _ if line.status == 404 && Some(place) == info.values.last().map(|it| it.0) => {
                    unknown = Some((place as u8, self.number(&[unknown_kind(segments[place])])))
                }
                (None, Some(_)) => return Err(left_out::OLDER),
                (None, None) if line.method != "POST" && info.is_write && subject.is_none() => {
                    return Err(left_out::HARMFUL);
                }
                (None, None) => {}
            }
        }
        let resource = subject.map(|(_, resource)| resource);
        if resource.is_some_and(|resource| resource.steps >= MOST_STEPS) {
            return Err(left_out::TOO_LONG);
        }
        if !info.is_write && matches!(line.status, 400 | 422) {
            return Err(left_out::UNUSUAL);
        }

        let (is_foreign, is_success) =
            (resource.is_some_and(|resource| resource.owner != line.client), line.status < 400);
        let is_refused = line.status == 403 || (line.status == 404 && is_foreign);
        let maker = resource.map(|resource| resource.maker);
        let actor = match maker {
            _ if line.status == 401 => Actor::Anonymous,
            _ if !is_refused && info.is_guarded[usize::from(is_foreign)] => Actor::Admin,
            Some(Actor::User) if is_foreign => Actor::Other,
            Some(maker) if !is_foreign => maker,
            _ => Actor::User,
        };
        let actions = if line.actions.is_empty() { 0 } else { self.number(line.actions) };
        let link = Link {
            before: resource.map(|resource| resource.flow),
            route: route as u32,
            actor,
            status: line.status,
            unknown,
            actions,
        };
        let flow = self.count(link)?;
        if info.is_write && is_success {
            let steps = resource.map_or(1, |resource| resource.steps + 1);
            match (info.makes, subject) {
                (Some(kind), _) => {
                    let floor = self.largest_ids.get(&kind).copied().unwrap_or_default();
                    self.unnamed.insert(
                        key((kind, line.client)),
                        Resource { flow, steps, owner: line.client, maker: actor, is_deleted: false, floor },
                    );
                }
                (None, Some((key, resource))) => {
                    self.named.insert(key, Resource { flow, steps, is_deleted: line.method == "DELETE", ..resource })
                }
                (None, None) => {}
            }
        }
        if let Some(accesses) = model.accesses.as_mut().filter(|_| is_success || is_refused) {
            accesses.entry((route, is_foreign)).or_default()[usize::from(is_refused)].insert(line.client);
        }
        Ok(flow)
    }

    fn find(&mut self, kind: usize, id: &str, line: &Line) -> Option<(u64, Resource)> {
        let name = key((kind, id));
        if let Some(resource) = self.named.get(name) {
            return Some((name, resource));
        }
        // That it is refused or missing shows that it is not the client's new resource.
        if matches!(line.status, 401 | 403 | 404) {
            return None;
        }
        let (waiting, number) = (key((kind, line.client)), id.parse::<u64>().ok());
        let largest = self.largest_ids.entry(kind).or_default();
        *largest = number.unwrap_or_default().max(*largest);
        let resource =
            self.unnamed.get(waiting).filter(|resource| number.is_none_or(|number| number > resource.floor))?;
        self.unnamed.remove(waiting);
        self.named.insert(name, resource);
        Some((name, resource))
    }

    /// From 1.
    fn number(&mut self, texts: &[String]) -> u32 {
        let next = self.texts.len() as u32 + 1;
        self.texts.get(texts).copied().unwrap_or_else(|| *self.texts.entry(texts.to_vec()).or_insert(next))
    }

    fn count(&mut self, link: Link) -> Result<u32, &'static str> {
        let number = match self.numbers.get(&link) {
            Some(&number) => number,
            None if self.links.len() == MOST_FLOWS => return Err(left_out::TOO_LONG),
            None => {
                self.links.push((link, 0));
                *self.numbers.entry(link).or_insert(self.links.len() as u32 - 1)
            }
        };
        self.links[number as usize].1 += 1;
        Ok(number)
    }

    /// Each with its cases, and the place of the flow that it goes on from.
    pub fn flows(&self, routes: &[Route], model: &Model) -> Vec<(Flow, u64, Option<usize>)> {
        let texts: FxHashMap<u32, &Vec<String>> = self.texts.iter().map(|(texts, &number)| (number, texts)).collect();
        let mut flows: Vec<(Flow, u64, Option<usize>)> = Vec::new();
        for &(Link { before, route, actor, status, unknown, actions }, cases) in &self.links {
            let (info, route) = (&model.routes[route as usize], &routes[route as usize]);
            let actor = ["anonymous", "user", "other", "admin"][actor as usize];
            let mut inputs = BTreeMap::from([(flows::ACTOR.to_owned(), actor.to_owned())]);
            inputs.extend(
                unknown.map(|(place, kind)| (input_name(route, place.into()), format!("<{}>", texts[&kind][0]))),
            );
            inputs.extend(
                (info.is_write && matches!(status, 400 | 422)).then(|| (INVALID.to_owned(), "true".to_owned())),
            );
            let done = texts.get(&actions).into_iter().flat_map(|it| it.iter().cloned());
            let before = before.map(|it| it as usize);
            let mut steps = before.map(|it| flows[it].0.steps.clone()).unwrap_or_default();
            steps.push(Step {
                event: Some(route.to_string()),
                inputs: inputs.into_iter().map(|(name, value)| (name, Input::Text(value))).collect(),
                actions: done.chain([Fact::Status(status).to_string()]).collect(),
            });
            flows.push((Flow { steps }, cases, before));
        }
        flows
    }
}

pub fn input_name(route: &Route, place: usize) -> String {
    let (Segment::Name(name) | Segment::Value(name)) = &route.segments[place];
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn unknown_kind(id: &str) -> String {
    match kind_of(id, "") {
        _ if id.len() < 11 && id.bytes().all(|byte| byte.is_ascii_digit()) => "unknown number".to_owned(),
        kind if kind == "uuid" || kind.starts_with("hex") => kind,
        _ => "text".to_owned(),
    }
}
