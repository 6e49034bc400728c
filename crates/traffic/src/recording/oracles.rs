//! Makes a flow of each slice, with the facts that all equal cases have in common.

use super::inputs::{Inputs, Replies, Rows, is_noise};
use super::privacy::Privacy;
use super::slices::{Slice, SliceStep, Sliced, Slicer};
use super::{Case, commonest};
use crate::left_out::{self, LeftOut};
use flows::fact::{Fact, Sent, type_of};
use flows::{Flow, Input, Step};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// A reply with more fields than this is a dump, and its test could not be read.
const MOST_TYPES: usize = 60;

pub fn flows(
    slicer: &Slicer,
    slices: &[Sliced],
    inputs: &Inputs,
    privacy: &Privacy,
    left_out: &mut LeftOut,
) -> (Vec<Flow>, Vec<Case>) {
    let recording = slicer.recording;
    slices.iter().filter_map(|slice| slice.as_ref().err()).for_each(|reason| left_out.add(reason));
    let (mut flows, mut cases) = (Vec::new(), Vec::new());
    for route in 0..recording.routes.len() {
        // By a flow whose last step expects nothing yet: each case with its facts.
        let mut equal: BTreeMap<Flow, Vec<(usize, BTreeSet<String>)>> = BTreeMap::new();
        for (status, rows) in Rows::new(slicer, recording.by_route[route].iter().map(|&it| &slices[it])).by_status() {
            let facts = facts(slicer, &rows, inputs.replies.get(&(route, status)), privacy);
            for (slice, facts) in rows.slices.iter().zip(facts) {
                match stimulus(slicer, slice, inputs) {
                    Some(flow) => equal.entry(flow).or_default().push((slice.last(), facts)),
                    None => left_out.add(left_out::UNUSUAL),
                }
            }
        }
        for (mut flow, members) in equal {
            let status = |place: usize| recording.requests[place].answer.status;
            let usual = commonest(members.iter().map(|it| status(it.0)));
            let (members, others): (Vec<_>, Vec<_>) = members.into_iter().partition(|it| Some(status(it.0)) == usual);
            others.iter().for_each(|_| left_out.add(left_out::NOISE));
            for &(place, _) in &members {
                let micros = recording.requests[place].micros;
                cases.push(Case {
                    micros,
                    flow: flows.len(),
                    key: text::stable_hash(micros as u64, &recording.routes[route].to_string()),
                });
            }
            let last = flow.steps.len() - 1;
            flow.steps[last].actions =
                members.into_iter().map(|it| it.1).reduce(|all, facts| &all & &facts).unwrap_or_default();
            flows.push(flow);
        }
    }
    (flows, cases)
}

/// `None` if it differs from the usual in a field that matters and is no input.
fn stimulus(slicer: &Slicer, slice: &Slice, inputs: &Inputs) -> Option<Flow> {
    let step = |SliceStep { request: place, actor, values }: &SliceStep| {
        let request = &slicer.recording.requests[*place];
        let mut unlisted = inputs.unlisted.iter().filter(|field| field.0 == request.route);
        let named = values.iter().filter_map(|(slot, value)| {
            Some((inputs.names.get(&(request.route, slot.clone()))?.as_str(), value.as_str()))
        });
        unlisted.all(|field| values.get(&field.1) == inputs.usual[field].as_ref()).then(|| Step {
            event: Some(slicer.recording.routes[request.route].to_string()),
            inputs: named
                .chain([(flows::ACTOR, *actor)])
                .map(|(name, it)| (name.to_owned(), Input::Text(it.to_owned())))
                .collect(),
            actions: (*place != slice.last())
                .then(|| Fact::Status(request.answer.status).to_string())
                .into_iter()
                .collect(),
        })
    };
    Some(Flow { steps: slice.steps.iter().map(step).collect::<Option<_>>()? })
}

/// The facts that hold for each row. All rows have one route and one status.
fn facts(slicer: &Slicer, rows: &Rows, replies: Option<&Replies>, privacy: &Privacy) -> Vec<BTreeSet<String>> {
    let first = rows.request(rows.slices[0]);
    let common = types(slicer, rows, privacy).into_iter().chain([Fact::Status(first.answer.status)]);
    let mut facts = vec![common.collect::<Vec<Fact>>(); rows.slices.len()];
    let Some(replies) = replies else { return facts.iter().map(|it| written(it)).collect() };
    for (slice, facts) in rows.slices.iter().zip(&mut facts).filter(|_| !replies.echoes.is_empty()) {
        let sent = rows.sent(slice);
        let echoes = replies.echoes.iter().filter(|(path, _)| privacy.may_name(path));
        let echoes = echoes.map(|(path, field)| Fact::Echoes(path.clone(), field.clone()));
        facts.extend(echoes.filter(|fact| fact.holds(&rows.request(slice).answer, &sent)));
    }
    // What a lone read gives is production's data, which a test instance need not have.
    let is_lone_read = |slice: &Slice| {
        slice.steps.len() == 1 && !first.is_write() && first.answer.status < 300 && slicer.after[first.route].is_empty()
    };
    for (path, causes) in
        replies.values.iter().filter(|(path, _)| privacy.may_name(path) && !privacy.is_private_field(path))
    {
        let values: Vec<Option<Value>> = rows.slices.iter().map(|it| rows.request(it).answer.value(path)).collect();
        let keys = rows.table(causes).keys(&Vec::from_iter(0..causes.len()));
        let (mut groups, mut holders) =
            (FxHashMap::<u64, Vec<usize>>::default(), FxHashMap::<&Value, Vec<usize>>::default());
        for (row, key) in keys.into_iter().enumerate() {
            groups.entry(key).or_default().push(row);
            values[row].iter().for_each(|value| holders.entry(value).or_default().push(rows.slices[row].last()));
        }
        holders.retain(|value, places| !value.is_array() && !value.is_object() && privacy.may_keep(value, places));
        for group in groups.into_values().filter(|group| !is_lone_read(rows.slices[group[0]])) {
            let is_agreed = group.iter().all(|&row| values[row] == values[group[0]]);
            // One case is enough where the value has been the same in other flows too.
            if let Some(value) =
                values[group[0]].as_ref().filter(|it| is_agreed && holders.get(it).is_some_and(|it| it.len() > 1))
            {
                group.into_iter().for_each(|row| facts[row].push(Fact::Equals(path.clone(), value.clone())));
            }
        }
    }
    facts.iter().map(|it| written(it)).collect()
}

/// The facts as text. A field's type is left out if its value is checked.
fn written(facts: &[Fact]) -> BTreeSet<String> {
    let has_value = |path: &String| facts.iter().any(|fact| matches!(fact, Fact::Equals(it, _) if it == path));
    facts.iter().filter(|fact| !matches!(fact, Fact::Is(path, _) if has_value(path))).map(Fact::to_string).collect()
}

/// The fields that every reply has, with the same type. So a key that is data is never among them.
fn types(slicer: &Slicer, rows: &Rows, privacy: &Privacy) -> Vec<Fact> {
    let answers = || rows.slices.iter().map(|slice| &rows.request(slice).answer);
    let mut seen: BTreeMap<(String, &'static str), usize> = BTreeMap::new();
    for answer in answers() {
        let fields = answer.fields(1).into_iter().filter(|(path, value)| path.starts_with("body") && !value.is_null());
        fields.for_each(|(path, value)| *seen.entry((path.replace("[0]", "[]"), type_of(value))).or_default() += 1);
    }
    let is_fit = |path: &str| privacy.may_name(path) && !is_noise(path, &slicer.recording.config.noise);
    let candidates = seen.into_iter().filter(|((path, _), count)| *count > 1 && is_fit(path));
    let mut types: Vec<_> = candidates
        .map(|it| it.0)
        .filter(|(path, name)| answers().all(|it| Fact::Is(path.clone(), name).holds(it, &Sent::new())))
        .collect();
    let paths: Vec<String> = types.iter().map(|it| it.0.clone()).collect();
    types.retain(|(path, _)| {
        !paths.iter().any(|other| other.strip_prefix(path).is_some_and(|rest| rest.starts_with(['.', '['])))
    });
    types.sort_by_key(|(path, _)| path.matches('.').count());
    types.into_iter().take(MOST_TYPES).map(|(path, name)| Fact::Is(path, name)).collect()
}
