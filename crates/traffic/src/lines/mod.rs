//! Learns from logs that have a line for each request, and no bodies: access logs and traces. They may be of any
//! length, so routes and roles are learned from the first lines, and the rest streams by.

mod draft;
mod model;
mod resources;
mod traces;

pub use traces::Traces;

use crate::config::Config;
use crate::left_out::{self, LeftOut};
use crate::openapi::OpenApi;
use crate::routes::{Route, Routes, Visit};
use crate::template::Draft;
use flows::Flow;
use model::Model;
use resources::Resources;

/// Lines on routes that are not yet known wait until there are so many.
const SAMPLE: usize = 50_000;
const MOST_SEGMENTS: usize = 24;
/// An answer that fewer of the equal cases got is noise.
const LEAST_SHARE: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub micros: i64,
    pub day: flows::Day,
    pub method: &'a str,
    /// With or without its query.
    pub target: &'a str,
    pub status: u16,
    /// A hash of whatever tells clients apart.
    pub client: u64,
    /// From its spans, if it has any.
    pub actions: &'a [String],
}

struct BufferedLine {
    line: Line<'static>,
    method: String,
    target: String,
    actions: Vec<String>,
}

/// Takes a line that has become a case, with the number of its flow and a hash of its route.
pub trait Count: FnMut(&Line, u32, u64) {}
impl<F: FnMut(&Line, u32, u64)> Count for F {}

pub struct Chains<'c> {
    config: &'c Config,
    routes: Routes,
    model: Model,
    resources: Resources,
    waiting: Vec<BufferedLine>,
    has_learned: bool,
    pub left_out: LeftOut,
}

impl<'c> Chains<'c> {
    pub fn new(config: &'c Config, documented: &[String]) -> Chains<'c> {
        let known = config.routes.keys().chain(documented).filter_map(|route| Route::parse(route));
        let (model, resources, waiting, left_out) = Default::default();
        Chains {
            config,
            routes: Routes::learn(known, &[], &|_| false),
            model,
            resources,
            waiting,
            has_learned: false,
            left_out,
        }
    }

    /// Lines come in about the order of their times.
    #[inline]
    pub fn add(&mut self, line: Line, count: &mut impl Count) {
        let path = path(line.target);
        if let Some(reason) = left_out::at_sight(line.method, path, line.status) {
            return self.left_out.add(reason);
        }
        if !self.has_learned || !self.place(&line, count) {
            let Line { micros, day, status, client, .. } = line;
            let bare = Line { micros, day, status, client, method: "", target: "", actions: &[] };
            self.waiting.push(BufferedLine {
                line: bare,
                method: line.method.into(),
                target: path.into(),
                actions: line.actions.into(),
            });
            if self.waiting.len() == SAMPLE {
                self.flush(count);
            }
        }
    }

    /// False if it is on no known route.
    #[inline]
    fn place(&mut self, line: &Line, count: &mut impl Count) -> bool {
        let mut buffer = [""; MOST_SEGMENTS];
        let segments = segments(path(line.target), &mut buffer);
        let Some(route) = self.routes.find(line.method, segments) else { return false };
        match self.resources.follow(&mut self.model, route, segments, line) {
            Ok(flow) => count(line, flow, self.model.routes[route].hash),
            Err(reason) => self.left_out.add(reason),
        }
        true
    }

    /// Learns from the lines that wait, and counts them.
    pub fn flush(&mut self, count: &mut impl Count) {
        let waiting = std::mem::take(&mut self.waiting);
        let lines = || {
            waiting.iter().map(|it| Line { method: &it.method, target: &it.target, actions: &it.actions, ..it.line })
        };
        let visits: Vec<Visit> = lines()
            .map(|it| Visit {
                method: it.method,
                segments: segments(it.target, &mut [""; MOST_SEGMENTS]).to_vec(),
                client: it.client,
                status: it.status,
            })
            .collect();
        self.routes = Routes::learn(std::mem::take(&mut self.routes.all), &visits, &|_| false);
        self.model.describe(&self.routes.all, self.config);
        if !std::mem::replace(&mut self.has_learned, true) {
            // Who may do what shows only once it is known whose resources the requests are about.
            let left_out = std::mem::take(&mut self.left_out);
            self.model.accesses = Some(Default::default());
            lines().for_each(|line| _ = self.place(&line, &mut |_: &Line, _, _| {}));
            self.model.find_guards();
            (self.resources, self.left_out) = (Resources::default(), left_out);
        }
        for line in lines() {
            if !self.place(&line, count) {
                self.left_out.add(left_out::RARE_ROUTE);
            }
        }
    }

    /// Each at the place of its number. It is `None` for noise, whose cases are left out.
    pub fn flows(&mut self) -> Vec<Option<Flow>> {
        let flows = self.resources.flows(&self.routes.all, &self.model);
        let stimulus = |flow: &Flow| {
            let mut stimulus = flow.clone();
            stimulus.steps.last_mut().into_iter().for_each(|step| step.actions.clear());
            stimulus
        };
        let mut equal = std::collections::BTreeMap::<Flow, u64>::new();
        flows.iter().for_each(|(flow, cases, _)| *equal.entry(stimulus(flow)).or_default() += cases);
        let mut kept: Vec<Option<Flow>> = Vec::new();
        for (flow, cases, before) in flows {
            let is_usual = cases as f64 >= LEAST_SHARE * equal[&stimulus(&flow)] as f64
                && before.is_none_or(|it| kept[it].is_some());
            self.left_out.add_many(left_out::NOISE, if is_usual { 0 } else { cases });
            kept.push(is_usual.then_some(flow));
        }
        kept
    }

    pub fn draft(&self, flows: &[Option<Flow>], api: Option<&OpenApi>) -> Draft {
        draft::write(&self.routes.all, &self.model, &flows.iter().flatten().collect::<Vec<_>>(), api, self.config)
    }
}

/// The path of a request's target, which a proxy logs as a whole URL.
#[inline]
fn path(target: &str) -> &str {
    let path = &target[..target.bytes().position(|byte| byte == b'?').unwrap_or(target.len())];
    match path.starts_with('/') {
        true => path,
        false => path.split_once("://").and_then(|(_, rest)| Some(&rest[rest.find('/')?..])).unwrap_or("/"),
    }
}

/// The last one holds the rest of a path that has too many.
#[inline]
fn segments<'a, 'b>(path: &'a str, buffer: &'b mut [&'a str; MOST_SEGMENTS]) -> &'b [&'a str] {
    let (mut count, mut start) = (0, 1);
    for (end, byte) in path.bytes().enumerate().skip(1) {
        if byte == b'/' && count + 1 < MOST_SEGMENTS {
            buffer[count] = &path[start..end];
            (count, start) = (count + 1, end + 1);
        }
    }
    buffer[count] = &path[start..];
    &buffer[..=count]
}
