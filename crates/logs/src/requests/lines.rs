//! Streams access logs, in any format that has a method, a path and a status, and traces.

use super::{Count, Found, Reading};
use crate::error::Result;
use crate::file::{Content, Log, Rest, Window};
use crate::identity::mix;
use crate::mapping::{Column, Role, folded};
use crate::row::{Consumer, Place, Refusal, Row, Stop};
use crate::time::Stamp;
use std::hash::BuildHasher;
use std::io::BufReader;
use traffic::{Chains, Line, Traces};

/// For each part, folded names and ends of paths, the likeliest first.
const NAMES: [&str; 7] = [
    "time timeiso8601 timelocal timestamp ts starttime startutc datetime date t msec",
    "method requestmethod httpmethod verb",
    "path requesturi uri url requestpath requesturl target request",
    "status statuscode responsestatus downstreamstatus responsecode code",
    "session sessionid cookiesessionid userid user remoteuser username",
    "client clientip remoteaddr remoteip clienthost fwd httpxforwardedfor ip",
    "agent useragent httpuseragent requestuseragent ua",
];
const METHODS: [&str; 6] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
const TIME: usize = 0;
const METHOD: usize = 1;
const PATH: usize = 2;
const STATUS: usize = 3;
const USER: usize = 4;
const ADDRESS: usize = 5;
const AGENT: usize = 6;

/// In the order of `NAMES`, if these are the names of an access log.
pub fn columns(names: &[String]) -> Option<Vec<Column>> {
    let ends_with = |name: &str, end: &str| {
        name.match_indices('.').map(|(dot, _)| &name[dot..]).chain([name]).any(|tail| folded(tail) == end)
    };
    let found = NAMES.map(|known| known.split(' ').find_map(|end| names.iter().find(|name| ends_with(name, end))));
    // Without a method of its own, `request` is the whole first line.
    let has_method = found[METHOD].is_some() || found[PATH].is_some_and(|name| folded(name) == "request");
    let has_actions = names.iter().any(|name| folded(name) == "actions");
    let column = |name: &Option<&String>| Column {
        name: name.cloned().unwrap_or("\0".into()),
        role: Role::Event,
        is_optional: true,
    };
    (has_method && !has_actions && [TIME, PATH, STATUS].iter().all(|&it| found[it].is_some()))
        .then(|| found.iter().map(column).collect())
}

pub fn read(reading: &mut Reading, logs: &[Log], count: Count) -> Result<Found> {
    let mut chains = Chains::new(reading.traffic.config, &reading.traffic.routes());
    let mut count = |line: &Line, flow: u32, route: u64| {
        count(line.micros, line.day, flow, mix(mix(line.micros as u64, route), line.status.into()))
    };
    let mut traces = Traces::default();
    let config = reading.traffic.config;
    let mut reader = Reader { reading, log: &logs[0], chains: &mut chains, count: &mut count, lines: 0 };
    for log in oldest_first(logs) {
        reader.reading.listener.reading(&log.name);
        reader.log = log;
        let digest = log.open().and_then(|content| match (columns(&content.names()), content) {
            (_, Content::Empty) => Ok(0),
            (_, Content::Otlp(window)) => reader.spans(window, &mut traces),
            (Some(columns), content) => content.read(&columns, &mut reader),
            _ => {
                Err(Stop::Whole("it is no access log, unlike the first log. Ingest it in a command of its own.".into()))
            }
        });
        match digest {
            Ok(digest) => drop(reader.reading.digests.insert(digest)),
            Err(Stop::Enough) => break,
            Err(stop) => return Err(stop.in_log(&log.name)),
        }
    }
    traces.finish(config, |line| reader.request(line));
    chains.flush(&mut count);
    let flows = chains.flows();
    Ok(Found { draft: chains.draft(&flows, reading.traffic.api.as_ref()), flows, left_out: chains.left_out })
}

/// Rotation gives the oldest the highest number: `access.log.2.gz`, `access.log.1`, `access.log`.
fn oldest_first(logs: &[Log]) -> Vec<&Log> {
    let turn =
        |log: &Log| log.name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.')?.1.parse::<u16>().ok();
    let mut logs: Vec<&Log> = logs.iter().collect();
    logs.sort_by_key(|log| std::cmp::Reverse(turn(log)));
    logs
}

struct Reader<'a, 'b, 'c, C> {
    reading: &'a mut Reading<'b>,
    log: &'a Log,
    chains: &'a mut Chains<'c>,
    count: &'a mut C,
    lines: u64,
}

impl<C: FnMut(&Line, u32, u64)> Reader<'_, '_, '_, C> {
    fn spans(&mut self, mut window: Window, traces: &mut Traces) -> Result<u64, Stop> {
        let mut batches =
            serde_json::Deserializer::from_reader(BufReader::new(Rest(&mut window))).into_iter::<serde_json::Value>();
        while let Some(batch) = batches.next() {
            match batch {
                Ok(batch) => {
                    traces.add(flows::span::spans(&batch), self.reading.traffic.config, |line| self.request(line))
                }
                Err(error) if error.is_io() => return Err(std::io::Error::from(error).into()),
                // A collector may be in the middle of writing it.
                Err(error) if error.is_eof() && batches.byte_offset() > 0 => {
                    self.reject(Place::Line(error.line() as u64), "the last batch of spans is cut short".into());
                    break;
                }
                Err(error) => {
                    return Err(Stop::At(
                        Place::Line(error.line() as u64),
                        "it is not valid JSON. Export it again.".into(),
                    ));
                }
            }
            if self.lines >= self.reading.most_lines {
                return Err(Stop::Enough);
            }
        }
        Ok(window.digest())
    }

    fn request(&mut self, line: Line) {
        self.lines += 1;
        match self.reading.clock.place(Stamp::Utc(line.micros)) {
            Ok(moment) => self.chains.add(Line { day: moment.day, ..line }, self.count),
            Err(_) => {
                self.reading.reject(self.log, String::new(), "a request's span has no `startTimeUnixNano`".into())
            }
        }
    }
}

impl<C: FnMut(&Line, u32, u64)> Consumer for Reader<'_, '_, '_, C> {
    /// No message quotes a cell, since a path may hold a token.
    #[inline]
    fn take(&mut self, row: &mut impl Row, _: Place) -> Result<(), Refusal> {
        let clock = &mut self.reading.clock;
        let moment = match row.stamp(TIME) {
            Some(stamp) => clock.place(stamp),
            None => clock.read(row.text(TIME).unwrap_or_default()),
        };
        let moment = moment.map_err(|_| Refusal::Row("it has no time that can be read".into()))?;
        let status = row.text(STATUS).and_then(|cell| u16::try_from(crate::value::count(cell).ok()?).ok());
        let status = status.ok_or_else(|| Refusal::Row("it has no status".into()))?;
        let mut hash = |column| {
            row.text(column).filter(|it| !it.is_empty() && *it != b"-").map(|it| rustc_hash::FxBuildHasher.hash_one(it))
        };
        let client = hash(USER).unwrap_or_else(|| mix(hash(ADDRESS).unwrap_or(0), hash(AGENT).unwrap_or(0)));
        let own_method = row
            .text(METHOD)
            .map(|cell| METHODS.into_iter().find(|it| it.as_bytes().eq_ignore_ascii_case(cell)).unwrap_or_default());
        let target = crate::value::decoded(row.text(PATH).unwrap_or_default());
        let mut words = target.split(' ');
        let method = own_method.or_else(|| words.next()).unwrap_or_default();
        let target = if own_method.is_some() { &target } else { words.next().unwrap_or_default() };
        self.chains.add(
            Line { micros: moment.micros, day: moment.day, method, target, status, client, actions: &[] },
            self.count,
        );
        self.lines += 1;
        if self.lines < self.reading.most_lines { Ok(()) } else { Err(Stop::Enough.into()) }
    }

    fn reject(&mut self, place: Place, cause: String) {
        self.reading.reject(self.log, place.to_string(), cause);
    }
}
