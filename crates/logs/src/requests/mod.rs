//! Logs of HTTP requests: a HAR, an access log or traces. `traffic` makes flows of them.

mod har;
mod lines;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::file::{Content, Log};
use crate::identity::{RowDigest, mix};
use crate::ingest::{Options, check, path, store};
use crate::mapping::zone_of;
use crate::parts::{Origin, Parts};
use crate::summary::{Listener, Rejection, Summary};
use crate::tally::Tally;
use crate::time::Clock;
use flows::{Day, Flow};
use ledger::Ledger;
use std::collections::BTreeSet;
use std::path::Path;
use text::counted;
use traffic::{Draft, LeftOut, OpenApi};

/// What `[flows.traffic]` says.
pub struct Traffic<'a> {
    pub config: &'a traffic::Config,
    api: Option<OpenApi>,
}

impl<'a> Traffic<'a> {
    /// Its paths start at `folder`.
    pub fn new(config: &'a traffic::Config, folder: &Path) -> Result<Traffic<'a>> {
        let read = |file: &Path| {
            let bytes = text::read_file(&folder.join(file), text::LARGEST_GENERATED).map_err(|error| error.to_string());
            bytes
                .and_then(|it| OpenApi::parse(&text::decoded(&it)))
                .map_err(|cause| Error::Input(format!("{}: {cause}", file.display())))
        };
        if let Some(route) = config.routes.keys().find(|route| !route.contains(" /")) {
            return Err(Error::Input(format!(
                "[flows.traffic.routes] in mantic.toml: write {route:?} as \"GET /orders/{{id}}\""
            )));
        }
        Ok(Traffic { config, api: config.openapi.as_deref().map(read).transpose()? })
    }

    fn routes(&self) -> Vec<String> {
        self.api.as_ref().map(OpenApi::routes).unwrap_or_default()
    }
}

/// One pass over the logs of a command.
struct Reading<'a> {
    traffic: &'a Traffic<'a>,
    clock: Clock,
    summary: Summary,
    listener: &'a mut dyn Listener,
    digests: BTreeSet<u64>,
    /// For `init`, which stops early.
    most_lines: u64,
}

/// What they gave. A flow is `None` if its cases turned out to be noise.
struct Found {
    flows: Vec<Option<Flow>>,
    left_out: LeftOut,
    draft: Draft,
}

/// Takes a case: its time and day, the number of its flow, and a hash that knows it in another copy of the log.
type Count<'a> = &'a mut dyn FnMut(i64, Day, u32, u64);

/// Whether the first log that is not empty holds requests. One whose columns `[flows.log]` names is read as that says.
pub fn is_traffic(logs: &[Log], config: &Config) -> Result<bool> {
    let is_mapped = *config != Config { zone: config.zone.clone(), dates: config.dates, ..Config::default() };
    for log in logs {
        let look = |content: &Content| match content {
            Content::Empty => None,
            Content::Har(_) | Content::Otlp(_) => Some(true),
            Content::Access(_) => {
                Some(!is_mapped || content.names().iter().all(|name| Some(name) != config.time.as_ref()))
            }
            _ => Some(!is_mapped && lines::columns(&content.names()).is_some()),
        };
        if let Some(answer) = log.peek(look).map_err(|stop| stop.in_log(&log.name))? {
            return Ok(answer);
        }
    }
    Ok(false)
}

pub fn ingest_traffic(
    logs: &[Log],
    config: &Config,
    traffic: &Traffic,
    options: Options,
    ledger: &mut Ledger,
    listener: &mut dyn Listener,
) -> Result<Summary> {
    let sources = ledger.sources()?;
    let mut parts = if options.replaces { Parts::default() } else { Parts::load(&sources)? };
    let (mut tally, mut reading) = (Tally::new(&parts), Reading::new(config, traffic, listener, u64::MAX)?);
    let found = reading.read(logs, &mut |micros, day, flow, key| {
        tally.add(day, flow, RowDigest { key, hash: mix(key, flow.into()), micros, rows: 1, cases: 1 })
    })?;
    let Reading { mut summary, digests, .. } = reading;
    let mut days = tally.into_days();
    days.iter_mut().for_each(|tally| tally.counts.retain(|flow| found.flows[flow as usize].is_some()));
    let (name, path) =
        if let [log] = logs { (log.name.clone(), path(log)) } else { (counted(logs.len(), "log"), None) };
    summary.remarks.extend(found.left_out.remark());
    parts.add(&name, Origin::of_traffic(path, digests), days, &mut summary);
    let (mut batches, forgotten) = parts.into_changes(&mut summary);
    summary.rows = summary.cases + found.left_out.total();
    check(&summary, options)?;
    if summary.cases == 0 {
        return Err(no_test(&name, &found.left_out));
    }
    // Noise has numbers too, which the ledger must not see.
    let places: Vec<usize> = found
        .flows
        .iter()
        .scan(0, |kept, it| Some(std::mem::replace(kept, *kept + usize::from(it.is_some()))))
        .collect();
    batches.iter_mut().flat_map(|batch| &mut batch.cases).for_each(|(flow, _)| *flow = places[*flow]);
    let flows: Vec<Flow> = found.flows.into_iter().flatten().collect();
    store(ledger, &sources, &flows, (batches, forgotten), options, &mut summary)?;
    Ok(summary)
}

/// A configuration and a template.
pub fn propose_traffic(logs: &[Log], config: &Config, traffic: &Traffic) -> Result<Draft> {
    const LINES_TO_LOOK_AT: u64 = 500_000;
    let mut listener = SilentListener;
    let mut reading = Reading::new(config, traffic, &mut listener, LINES_TO_LOOK_AT)?;
    let mut found = reading.read(logs, &mut |_, _, _, _| {})?;
    if found.flows.iter().all(Option::is_none) {
        return Err(no_test(&logs[0].name, &found.left_out));
    }
    found.draft.open_questions.extend(reading.summary.warnings);
    Ok(found.draft)
}

fn no_test(name: &str, left_out: &LeftOut) -> Error {
    let why = left_out.remark().map_or("it has no request".to_owned(), |remark| format!("it has only {remark}"));
    Error::Input(format!("{name}: {why}\nRecord more of the service's traffic, with each route at least twice."))
}

impl<'a> Reading<'a> {
    fn new(
        config: &Config,
        traffic: &'a Traffic,
        listener: &'a mut dyn Listener,
        most_lines: u64,
    ) -> Result<Reading<'a>> {
        let clock = Clock::new(&zone_of(config)?, config.dates);
        Ok(Reading { traffic, clock, summary: Summary::default(), listener, digests: BTreeSet::new(), most_lines })
    }

    fn read(&mut self, logs: &[Log], count: Count) -> Result<Found> {
        let mut is_har = false;
        for log in logs {
            let kind = log.peek(|it| (!matches!(it, Content::Empty)).then_some(matches!(it, Content::Har(_))));
            if let Some(kind) = kind.map_err(|stop| stop.in_log(&log.name))? {
                is_har = kind;
                break;
            }
        }
        if is_har { har::read(self, logs, count) } else { lines::read(self, logs, count) }
    }

    fn reject(&mut self, log: &Log, place: String, cause: String) {
        self.summary.rejected += 1;
        self.listener.rejected(Rejection { log: log.name.clone(), place, cause, rows: 1 });
    }
}

struct SilentListener;

impl Listener for SilentListener {
    fn reading(&mut self, _: &str) {}

    fn retrying(&mut self, _: &str) {}

    fn rejected(&mut self, _: Rejection) {}
}
