//! Which fields decide an outcome and so are inputs, and which values of a reply those determine.

use super::commonest;
use super::dependence::{Table, mix};
use super::slices::{Slice, Sliced, Slicer};
use crate::request::{MOST_ITEMS, Request, Slot};
use crate::routes::Segment;
use crate::words::{has_word, is_personal, last_key, names_id, words};
use flows::fact::{Sent, is_echo};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use text::stable_hash;

/// Of a route, so many requests are looked at to learn what its replies depend on.
const SAMPLE: usize = 2_000;
const SESSION_SAMPLE: usize = 300;
const TIMES: &str =
    "at time timestamp ts date created updated modified expires expiry ttl duration elapsed took version";

/// A slot of a route.
pub type Field = (usize, Slot);

pub struct Inputs {
    /// The fields that are inputs, with their names.
    pub names: BTreeMap<Field, String>,
    /// What each field has in most requests that succeed.
    pub usual: BTreeMap<Field, Option<String>>,
    /// The fields that should be inputs, and that the configuration does not list.
    pub unlisted: BTreeSet<Field>,
    /// By route and status.
    pub replies: BTreeMap<(usize, u16), Replies>,
}

#[derive(Default)]
pub struct Replies {
    /// By path, the field of a request that it gives back.
    pub echoes: BTreeMap<String, String>,
    /// By path, the fields that determine it.
    pub values: BTreeMap<String, Vec<Field>>,
}

/// Some requests of one route, each with its slice.
pub struct Rows<'a> {
    slicer: &'a Slicer<'a>,
    pub slices: Vec<&'a Slice>,
}

impl<'a> Rows<'a> {
    pub fn new(slicer: &'a Slicer, slices: impl IntoIterator<Item = &'a Sliced>) -> Rows<'a> {
        Rows { slicer, slices: slices.into_iter().flatten().collect() }
    }

    pub fn request(&self, slice: &Slice) -> &'a Request {
        &self.slicer.recording.requests[slice.last()]
    }

    pub fn by_status(&self) -> BTreeMap<u16, Rows<'a>> {
        let mut groups = BTreeMap::new();
        for &slice in &self.slices {
            let empty = || Rows { slicer: self.slicer, slices: Vec::new() };
            groups.entry(self.request(slice).answer.status).or_insert_with(empty).slices.push(slice);
        }
        groups
    }

    /// Its base is who did what before, and its columns are these fields.
    pub fn table(&self, fields: &[Field]) -> Table {
        let requests = &self.slicer.recording.requests;
        let base = |slice: &&Slice| {
            slice
                .steps
                .iter()
                .fold(0, |hash, it| stable_hash(mix(hash, requests[it.request].route as u64 + 1), it.actor))
        };
        let cell = |slice: &Slice, (route, slot): &Field| {
            let steps = slice.steps.iter().filter(|step| requests[step.request].route == *route);
            steps.fold(0, |hash, step| stable_hash(mix(hash, 1), step.values.get(slot).map_or("", String::as_str)))
        };
        let column = |field| self.slices.iter().map(|slice| cell(slice, field)).collect();
        Table { base: self.slices.iter().map(base).collect(), columns: fields.iter().map(column).collect() }
    }

    /// The fields that vary, and that the configuration allows as inputs.
    fn fields(&self) -> Vec<Field> {
        let mut values: BTreeMap<Field, BTreeSet<&String>> = BTreeMap::new();
        let (mut steps, mut present) = (BTreeMap::<usize, usize>::new(), BTreeMap::<Field, usize>::new());
        for step in self.slices.iter().flat_map(|slice| &slice.steps) {
            let route = self.slicer.recording.requests[step.request].route;
            *steps.entry(route).or_default() += 1;
            for (slot, value) in &step.values {
                values.entry((route, slot.clone())).or_default().insert(value);
                *present.entry((route, slot.clone())).or_default() += 1;
            }
        }
        values.retain(|field, values| {
            (values.len() > 1 || present[field] < steps[&field.0]) && is_listed(self.slicer, field) != Some(false)
        });
        values.into_keys().collect()
    }

    /// Whether two fields have the same value wherever a flow has both, as when an update repeats what was created.
    /// The recording then cannot tell which of them a reply depends on, so a test must send both.
    fn agree(&self, one: &Field, other: &Field) -> bool {
        let value = |slice: &'a Slice, (route, slot): &Field| {
            let mut steps = slice.steps.iter().filter(|it| self.slicer.recording.requests[it.request].route == *route);
            steps.next_back()?.values.get(slot)
        };
        let pairs = Vec::from_iter(self.slices.iter().filter_map(|slice| value(slice, one).zip(value(slice, other))));
        one == other || (!pairs.is_empty() && pairs.iter().all(|(one, other)| one == other))
    }

    fn statuses(&self) -> Vec<u64> {
        self.slices.iter().map(|slice| self.request(slice).answer.status.into()).collect()
    }

    /// The paths of the values in the replies that a test could check.
    fn paths(&self) -> BTreeSet<String> {
        let noise = &self.slicer.recording.config.noise;
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (path, value) in self.slices.iter().flat_map(|slice| self.request(slice).answer.fields(MOST_ITEMS)) {
            let path = if value.is_array() { path + ".length" } else { path };
            *counts.entry(path).or_default() += usize::from(!value.is_object());
        }
        counts.into_iter().filter(|(path, count)| *count > 1 && !is_noise(path, noise)).map(|it| it.0).collect()
    }

    fn values(&self, path: &str) -> Vec<u64> {
        let hash =
            |value: Value| stable_hash(1, &value.as_f64().map_or_else(|| value.to_string(), |it| it.to_string()));
        self.slices.iter().map(|slice| self.request(slice).answer.value(path).map_or(0, hash)).collect()
    }

    pub fn sent(&self, slice: &Slice) -> Sent {
        let sent = slice.steps.iter().flat_map(|step| &self.slicer.recording.requests[step.request].sent);
        sent.filter(|(slot, _)| !slot.name().is_empty())
            .map(|(slot, value)| (slot.name().to_owned(), value.clone()))
            .collect()
    }

    /// A field of the same name needs to vary a little, and any other so much that chance is ruled out.
    fn echo(&self, path: &str, sent: &[Sent]) -> Option<String> {
        let got: Vec<Option<Value>> = self.slices.iter().map(|slice| self.request(slice).answer.value(path)).collect();
        let names: BTreeSet<&String> = sent.iter().flat_map(Sent::keys).collect();
        let echoes = |name: &&String| {
            let pairs = || got.iter().zip(sent).filter_map(|(got, sent)| Some((got.as_ref()?, sent.get(*name)?)));
            let least = if words(last_key(name)) == words(last_key(path)) { 2 } else { 5 };
            pairs().all(|(got, sent)| is_echo(got, sent))
                && pairs().map(|it| it.0.to_string()).collect::<BTreeSet<_>>().len() >= least
        };
        names.into_iter().filter(echoes).max_by_key(|name| path.ends_with(name.as_str())).cloned()
    }

    /// By target, the rows that confirm that it is decided. The status has an empty path.
    fn support(&self, targets: &BTreeSet<(u16, String)>) -> BTreeMap<(u16, String), usize> {
        let by_status = self.by_status();
        let mut tables = BTreeMap::new();
        let support = |target: &(u16, String)| {
            let rows = if target.1.is_empty() { self } else { by_status.get(&target.0)? };
            let values = if target.1.is_empty() { rows.statuses() } else { rows.values(&target.1) };
            let table: &Table = tables.entry(target.0).or_insert_with(|| rows.table(&rows.fields()));
            let is_varied = values.iter().any(|&value| value != values[0]);
            Some((target.clone(), table.dependence(&values).support)).filter(|it| it.1 > 0 && is_varied)
        };
        targets.iter().filter_map(support).collect()
    }
}

impl Slice {
    pub fn last(&self) -> usize {
        self.steps[self.steps.len() - 1].request
    }
}

pub fn is_noise(path: &str, noise: &[String]) -> bool {
    let is_within = |it: &String| {
        path.strip_prefix(it.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    noise.iter().any(|it| is_within(it) || it == last_key(path))
}

/// Ids and times differ on another instance, however steady they are in a recording.
fn may_be_constant(path: &str) -> bool {
    !names_id(last_key(path)) && !has_word(last_key(path), TIMES) && !is_personal(path)
}

/// Whether the configuration has the field among its route's inputs, if it lists any.
fn is_listed(slicer: &Slicer, field: &Field) -> Option<bool> {
    Some(slicer.recording.config_of(field.0)?.inputs.as_ref()?.contains(&name(slicer, field)))
}

fn name(slicer: &Slicer, (route, slot): &Field) -> String {
    let has_body = slicer.classes.bodies[*route] != crate::request::Body::None;
    let route = &slicer.recording.routes[*route];
    let is_in_path = |name: &str| route.segments.contains(&Segment::Value(name.to_owned()));
    let plain = |name: &str| {
        name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join("_")
    };
    let name = match slot {
        Slot::Path(place) => match &route.segments[*place] {
            Segment::Name(name) | Segment::Value(name) => plain(name),
        },
        Slot::Query(name) if has_body || is_in_path(name) => format!("query_{}", plain(name)),
        _ if is_in_path(slot.name()) => format!("body_{}", plain(slot.name())),
        _ => plain(slot.name()),
    };
    if name == flows::ACTOR || !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        format!("the_{name}")
    } else {
        name
    }
}

/// Finds the routes whose replies depend on what the same person did before, though they share no id: a cart's.
pub fn learn_sessions(slicer: &mut Slicer) {
    let recording = slicer.recording;
    let is_write = |route: &usize| {
        !slicer.people.auth_steps.contains_key(route) && recording.of_route(*route).any(|it| it.1.has_written())
    };
    let writes: BTreeSet<usize> = (0..recording.routes.len()).filter(is_write).collect();
    let mut learned = Vec::new();
    for route in 0..recording.routes.len() {
        learned.push(match recording.config_of(route).and_then(|it| it.after.as_ref()) {
            Some(listed) => {
                writes.iter().copied().filter(|&it| listed.contains(&recording.routes[it].to_string())).collect()
            }
            None => session_of(slicer, route, &writes),
        });
        slicer.after[route].clear();
    }
    slicer.after = learned;
}

fn session_of(slicer: &mut Slicer, route: usize, writes: &BTreeSet<usize>) -> BTreeSet<usize> {
    let slices = |slicer: &Slicer| -> Vec<Sliced> {
        slicer.recording.by_route[route]
            .iter()
            .map(|&place| slicer.slice(place))
            .filter(Result::is_ok)
            .take(SESSION_SAMPLE)
            .collect()
    };
    let alone = slices(slicer);
    let rows = Rows::new(slicer, &alone);
    let is_open =
        |values: Vec<u64>| (2..=values.len().saturating_sub(5)).contains(&values.iter().collect::<BTreeSet<_>>().len());
    let mut open: BTreeSet<(u16, String)> = is_open(rows.statuses()).then(Default::default).into_iter().collect();
    for (status, rows) in rows.by_status() {
        let sent: Vec<Sent> = rows.slices.iter().map(|slice| rows.sent(slice)).collect();
        let paths = rows
            .paths()
            .into_iter()
            .filter(|it| may_be_constant(it) && is_open(rows.values(it)) && rows.echo(it, &sent).is_none());
        open.extend(paths.map(|path| (status, path)));
    }
    let decided = rows.support(&open);
    open.retain(|target| !decided.contains_key(target));
    if open.is_empty() {
        return BTreeSet::new();
    }

    // What is decided counts first, and the status most.
    let mut score = |after: &BTreeSet<usize>| {
        slicer.after[route].clone_from(after);
        let slices = slices(slicer);
        let support = Rows::new(slicer, &slices).support(&open);
        (support.contains_key(&Default::default()), support.len(), support.values().sum::<usize>())
    };
    let choices = writes.iter().map(|&write| BTreeSet::from([write])).chain([writes.clone()]);
    let Some((mut best, mut after)) = choices.map(|it| (score(&it), it)).max_by_key(|it| it.0).filter(|it| it.0.1 > 0)
    else {
        return BTreeSet::new();
    };
    for write in after.clone() {
        after.remove(&write);
        match score(&after) {
            other if other >= best => best = other,
            _ => drop(after.insert(write)),
        }
    }
    after
}

impl Inputs {
    pub fn of(slicer: &Slicer, slices: &[Sliced]) -> Inputs {
        let (mut chosen, mut usual, mut replies) = (BTreeSet::new(), BTreeMap::new(), BTreeMap::new());
        let (recording, mut unlisted) = (slicer.recording, BTreeSet::new());
        for route in 0..recording.routes.len() {
            let all = Rows::new(slicer, recording.by_route[route].iter().map(|&place| &slices[place]));
            for (slot, common, is_needed) in survey(&all) {
                let field = (route, slot);
                match is_listed(slicer, &field) {
                    Some(false) => unlisted.extend(is_needed.then(|| field.clone())),
                    listed => chosen.extend((is_needed || listed.is_some()).then(|| field.clone())),
                }
                usual.insert(field, common);
            }
            let rows =
                Rows { slicer, slices: all.slices.iter().copied().step_by(all.slices.len() / SAMPLE + 1).collect() };
            let fields = rows.fields();
            chosen.extend(
                rows.table(&fields).dependence(&rows.statuses()).columns.into_iter().map(|it| fields[it].clone()),
            );
            for (status, rows) in rows.by_status() {
                let found = Replies::of(&rows);
                chosen.extend(found.values.values().flatten().cloned());
                replies.insert((route, status), found);
            }
        }
        let names =
            chosen.into_iter().map(|field| (name(slicer, &field), field)).map(|(name, field)| (field, name)).collect();
        Inputs { names, usual, unlisted, replies }
    }
}

/// Each slot of a route with its usual value, and whether it is an input by the look of its values alone: it is
/// optional, names different resources, or has a value that was never accepted.
fn survey(rows: &Rows) -> Vec<(Slot, Option<String>, bool)> {
    let steps = || rows.slices.iter().filter_map(|slice| Some((slice.steps.last()?, rows.request(slice).is_success())));
    let has_success = steps().any(|it| it.1);
    let slots: BTreeSet<&Slot> = steps().flat_map(|(step, _)| step.values.keys()).collect();
    let of_slot = |slot: &Slot| {
        let values = |wanted: bool| steps().filter(move |it| it.1 == wanted).map(|(step, _)| step.values.get(slot));
        let accepted: BTreeSet<Option<&String>> = values(has_success).collect();
        let is_link = |request: usize| {
            matches!(
                rows.slicer.classes.of_request[request].as_ref().map(|it| it.get(slot)),
                Ok(Some(super::classes::Class::Link(_)))
            )
        };
        let is_optional =
            accepted.len() > 1 && (accepted.contains(&None) || steps().any(|(step, _)| is_link(step.request)));
        // A template has no name for an earlier resource, and makes an actor only if a flow names it.
        let is_for_input = steps()
            .filter_map(|(step, _)| step.values.get(slot))
            .any(|it| it.starts_with('<') && it.contains(['.', '~']));
        let is_needed = is_optional || is_for_input || values(false).any(|value| !accepted.contains(&value));
        (slot.clone(), commonest(values(has_success)).flatten().cloned(), is_needed)
    };
    slots.into_iter().map(of_slot).collect()
}

impl Replies {
    fn of(rows: &Rows) -> Replies {
        let (mut replies, fields) = (Replies::default(), rows.fields());
        let (table, sent): (_, Vec<Sent>) = (rows.table(&fields), rows.slices.iter().map(|it| rows.sent(it)).collect());
        for path in rows.paths() {
            if let Some(field) = rows.echo(&path, &sent) {
                replies.echoes.insert(path, field);
            } else if may_be_constant(&path) {
                let found = table.dependence(&rows.values(&path));
                let is_cause = |field: &&Field| found.columns.iter().any(|&column| rows.agree(field, &fields[column]));
                let causes = fields.iter().filter(is_cause).cloned().collect();
                replies.values.extend((found.support > 0).then_some((path, causes)));
            }
        }
        replies
    }
}
