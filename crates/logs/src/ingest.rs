//! Counts files into the ledger: all of them, or none.

use crate::cases::{self, Cases, Event, MOST_STEPS};
use crate::config::Config;
use crate::count::{Counter, Sink};
use crate::error::{Error, Result};
use crate::file::Log;
use crate::identity::{RowDigest, mix};
use crate::mapping::Mapping;
use crate::parts::{Origin, Parts};
use crate::store;
use crate::summary::{Listener, Rejection, Summary};
use crate::tally::Tally;
use crate::vocabulary::Vocabulary;
use flows::{Day, Flow};
use ledger::{Batch, Ledger, Source};
use std::collections::BTreeSet;
use std::io;
use text::counted;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// One rejected row fails the ingest.
    pub is_strict: bool,
    /// Whatever the ledger has for the days of these logs is forgotten.
    pub replaces: bool,
}

pub fn ingest_files(
    logs: &[Log],
    config: &Config,
    options: Options,
    ledger: &mut Ledger,
    listener: &mut dyn Listener,
) -> Result<Summary> {
    let mapping = Mapping::new(config)?;
    let sources = ledger.sources()?;
    let mut parts = if options.replaces { Parts::default() } else { Parts::load(&sources)? };
    let vocabulary = Vocabulary::new(&mapping);
    let mut counter =
        Counter { mapping: &mapping, vocabulary, summary: Summary::default(), listener, rows: 0, filtered: 0 };
    let has_content = match mapping.case {
        Some(_) => count_cases(logs, &mut counter, &mut parts)?,
        None => count_rows(logs, &mut counter, &mut parts)?,
    };
    let Counter { mut summary, vocabulary, filtered, .. } = counter;
    summary
        .remarks
        .extend((filtered > 0).then(|| format!("`only` and `except` left out {}", counted(filtered, "row"))));
    if !has_content {
        let which = if let [log] = logs { format!("{}: it is", log.name) } else { "all the logs are".to_owned() };
        return Err(Error::Input(format!("{which} empty. Check the export that wrote it.")));
    }

    if let Some(other) = parts.of_other_shape(mapping.shape()) {
        summary.warnings.push(format!(
            "the ledger has flows with other inputs, from {other}. Ingest that again with today's [flows.log]"
        ));
    }
    let changes = parts.into_changes(&mut summary);
    check(&summary, options)?;
    if summary.rows == 0 && filtered > 0 {
        return Err(Error::Input("`only` and `except` under [flows.log] leave no row. Their case counts".into()));
    }
    summary.warnings.extend(vocabulary.warnings());
    store(ledger, &sources, &vocabulary.flows(), changes, options, &mut summary)?;
    Ok(summary)
}

/// `sources` are those that the ledger had at the start.
pub(crate) fn store(
    ledger: &mut Ledger,
    sources: &[Source],
    flows: &[Flow],
    (batches, forgotten): (Vec<Batch>, Vec<String>),
    options: Options,
    summary: &mut Summary,
) -> Result<()> {
    let forgotten = if options.replaces { store::sources_on(&summary.days, sources) } else { forgotten };
    ledger.ingest(flows, &batches, &forgotten)?;
    summary.warnings.extend(race(ledger, sources, &batches)?);
    if let Some(last) = summary.days.last().filter(|&&last| last > Day::today().next()) {
        summary.warnings.push(format!("some rows are dated in the future, up to {last}. Check how times are written"));
    }
    Ok(())
}

/// A log that another process stored meanwhile could not be held against these.
fn race(ledger: &mut Ledger, before: &[Source], own: &[Batch]) -> Result<Option<String>> {
    let known: BTreeSet<&str> = before.iter().map(|source| source.name.as_str()).collect();
    let own: BTreeSet<&str> = own.iter().map(|batch| batch.source.as_str()).collect();
    let mut new = ledger.sources()?;
    new.retain(|source| !known.contains(source.name.as_str()));
    if new.iter().all(|source| own.contains(source.name.as_str())) {
        return Ok(None);
    }
    Ok(Parts::load(&new)?.doubled().map(|day| {
        format!(
            "another ingest ran at the same time, and rows from {day} on are now counted twice. \
             Ingest those days whole, with --replace"
        )
    }))
}

pub(crate) fn check(summary: &Summary, options: Options) -> Result<()> {
    let rows = counted(summary.rejected, "row");
    match summary {
        Summary { rejected: 0, .. } => Ok(()),
        Summary { rows: 0, .. } => Err(Error::Rejected(format!("no row could be counted: {rows} rejected"))),
        _ if options.is_strict => Err(Error::Rejected(format!("{rows} rejected, so --strict stops the ingest"))),
        _ => Ok(()),
    }
}

pub(crate) fn path(log: &Log) -> Option<String> {
    Some(log.path.as_ref()?.canonicalize().ok().filter(|path| path.is_file())?.display().to_string())
}

impl Sink for Tally<'_> {
    #[inline]
    fn add(&mut self, event: Event, cases: u64, vocabulary: &Vocabulary) -> io::Result<()> {
        let key = mix(event.micros as u64, vocabulary.step_hash(event.step));
        let hash = if cases == 1 { key } else { mix(key, cases) };
        Tally::add(self, event.day, event.step, RowDigest { key, hash, micros: event.micros, rows: 1, cases });
        Ok(())
    }
}

/// Where each row is a flow. False if every log is empty.
fn count_rows(logs: &[Log], counter: &mut Counter, parts: &mut Parts) -> Result<bool> {
    let mut has_content = false;
    for log in logs {
        let mut tally = Tally::new(parts);
        let Some(digest) = counter.read(log, 0, &mut tally)? else { continue };
        let origin = Origin::new(path(log), BTreeSet::from([digest]), counter.mapping);
        let days = tally.into_days();
        parts.add(&log.name, origin, days, &mut counter.summary);
        has_content = true;
    }
    Ok(has_content)
}

/// The events of all logs, and in which direction time runs in each.
#[derive(Default)]
struct Events {
    cases: Cases,
    last: Option<Event>,
    /// By log: how often the next row of a case was later, less how often it was earlier; and the same of any rows.
    drift: Vec<[i64; 2]>,
}

impl Sink for Events {
    fn spoil(&mut self, case: [u64; 2]) -> io::Result<()> {
        self.cases.add(Event::hole(case))
    }

    fn add(&mut self, event: Event, _: u64, _: &Vocabulary) -> io::Result<()> {
        if let Some(last) = self.last.replace(event).filter(|last| last.log == event.log) {
            self.drift[event.log as usize][usize::from(last.case != event.case)] +=
                (event.micros - last.micros).signum();
        }
        self.cases.add(event)
    }
}

/// Where the rows of a case are the steps of a flow, which counts on the day of the first.
fn count_cases(logs: &[Log], counter: &mut Counter, parts: &mut Parts) -> Result<bool> {
    let mut events = Events { drift: vec![[0; 2]; logs.len()], ..Events::default() };
    let mut digests = BTreeSet::new();
    for (number, log) in (0..).zip(logs) {
        digests.extend(counter.read(log, number, &mut events)?);
    }
    let name = match logs {
        [log] => log.name.clone(),
        _ => counted(logs.len(), "log"),
    };

    counter.listener.reading("the cases");
    let runs_backwards = counter.mapping.order.is_none() && events.drift.iter().all(|&drift| drift < [0, 0]);
    let (mut tally, mut steps, mut copies) = (Tally::new(parts), Vec::new(), 0);
    let visit = |case: &mut Vec<Event>, length: u64| {
        let holes = case.extract_if(.., |event| event.is_hole()).count() as u64;
        let Some(first) = case.first() else { return };
        if holes > 0 || length > MOST_STEPS as u64 {
            return counter.reject(Rejection {
                log: name.clone(),
                place: first.day.to_string(),
                cause: if holes > 0 { cases::HAS_HOLE.into() } else { cases::too_long() },
                rows: length - holes,
            });
        }
        copies += cases::drop_copies(case);
        if runs_backwards {
            cases::reverse_ties(case);
        }
        steps.clear();
        steps.extend(case.iter().map(|event| event.step));
        let rows = steps.len() as u64;
        if !counter.mapping.action_events.is_empty() {
            counter.vocabulary.fold_actions(&mut steps, &counter.mapping.action_events);
        }
        if steps.is_empty() {
            let cause = "a case has only events of `action-events`, and no step that led to them".into();
            return counter.reject(Rejection { log: name.clone(), place: case[0].day.to_string(), cause, rows });
        }
        let Event { case: id, micros, day, .. } = case[0];
        let key = mix(id[0], micros as u64);
        let hash = steps.iter().fold(key, |hash, &step| mix(hash, counter.vocabulary.step_hash(step)));
        let digest = RowDigest { key, hash, micros, rows, cases: 1 };
        tally.add(day, counter.vocabulary.sequence(&steps), digest);
    };
    events.cases.for_each(visit).map_err(Error::scratch)?;
    if copies > 0 {
        counter
            .summary
            .remarks
            .push(format!("{} stood in more than one log, and counted once", counted(copies, "event")));
    }

    let (days, has_content) = (tally.into_days(), !digests.is_empty());
    if has_content {
        let path = if let [log] = logs { path(log) } else { None };
        parts.add(&name, Origin::new(path, digests, counter.mapping), days, &mut counter.summary);
    }
    Ok(has_content)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ledger::Location;
    use std::path::Path;

    /// Ingests the other log while the first is being read.
    struct ConcurrentIngest<'a>(Option<&'a Path>);

    impl Listener for ConcurrentIngest<'_> {
        fn reading(&mut self, _: &str) {
            self.0.take().map(|folder| ingest(folder, "other", &mut ConcurrentIngest(None)));
        }

        fn retrying(&mut self, _: &str) {}

        fn rejected(&mut self, _: Rejection) {}
    }

    fn ingest(folder: &Path, name: &str, listener: &mut ConcurrentIngest) -> Vec<String> {
        let ledger = &mut Ledger::create(&Location::parse("ledger.db", folder).unwrap()).unwrap();
        let logs = crate::find_logs(&[name.to_owned()], folder).unwrap();
        ingest_files(&logs, &Config::default(), Options::default(), ledger, listener).unwrap().warnings
    }

    #[test]
    fn two_ingests_at_once_tell_of_rows_that_both_have_counted() {
        for (other, warnings) in [(0..60, 1), (50..90, 0)] {
            let folder = tempfile::tempdir().unwrap();
            for (name, rows) in [("one", 0..50), ("other", other)] {
                let rows: String = rows.map(|n| format!("{},c,t,d,a\n", 1_709_251_200 + n)).collect();
                std::fs::write(folder.path().join(name), format!("time,content,tags,decision,actions\n{rows}"))
                    .unwrap();
            }
            assert_eq!(ingest(folder.path(), "one", &mut ConcurrentIngest(Some(folder.path()))).len(), warnings);
        }
    }
}
