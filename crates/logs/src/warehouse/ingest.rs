//! Brings the ledger up to date with a table, day by day. A day is counted again when its number of rows has changed.

use super::answer::{self, Answer};
use super::engine::Session;
use super::table::Table;
use super::time::read_day;
use super::{Warehouse, queries};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest::{Options, check};
use crate::mapping::Mapping;
use crate::store;
use crate::summary::{Listener, Rejection, Summary};
use crate::time::PLAUSIBLE_DAYS;
use crate::vocabulary::Vocabulary;
use flows::Day;
use ledger::{Batch, Ledger, Source};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use text::counted;

/// The latest days are counted again in any case, since their rows may still be changed in place.
const UNSETTLED_DAYS: usize = 3;
/// Small days share a query, because starting one costs Trino as much as counting a million rows.
const ROWS_A_QUERY: u64 = 10_000_000;
const DAYS_A_QUERY: usize = 100;

/// What the ledger keeps of one day of a table.
#[derive(Serialize, Deserialize)]
struct Note {
    day: Day,
    rows: u64,
    rejected: u64,
    /// The hash that `Mapping::reading` gives.
    reading: u64,
}

/// Each query's days are stored as they come, so an ingest that is cut short goes on where it was.
pub fn ingest_table(
    warehouse: &Warehouse,
    config: &Config,
    days: RangeInclusive<Option<Day>>,
    options: Options,
    ledger: &mut Ledger,
    listener: &mut dyn Listener,
) -> Result<Summary> {
    let no_table =
        || Error::Input("name the table with --table, or with `table` under [flows.log] in mantic.toml".into());
    let name = config.table.as_deref().ok_or_else(no_table)?;
    let mapping = Mapping::new(config)?;
    if !mapping.filters.is_empty() || !mapping.action_events.is_empty() {
        return Err(Error::Input(
            "`only`, `except` and `action-events` are for files. In a warehouse, make a view".into(),
        ));
    }
    let zone = mapping.zone.iana_name().unwrap_or("UTC");
    let start = days.start().map_or(PLAUSIBLE_DAYS.start, |day| day.max(PLAUSIBLE_DAYS.start));
    let days = start..days.end().map_or(PLAUSIBLE_DAYS.end, |day| day.next().min(PLAUSIBLE_DAYS.end));
    if days.is_empty() {
        return Err(Error::Input("there is no day between --since and --until".into()));
    }

    let mut session = Session { engine: warehouse.connect(zone)?, listener };
    session.listener.reading(name);
    let table = Table::describe(&mut session, name, &mapping)?;
    let ingest = Ingest {
        prefix: format!("table {}/{} ", warehouse.place(), table.name),
        reading: mapping.reading(),
        sources: ledger.sources()?,
        vocabulary: Vocabulary::new(&mapping),
        summary: Summary::default(),
        session,
        table: &table,
        mapping: &mapping,
        options,
        ledger,
    };
    ingest.run(&days)
}

struct Ingest<'a, 'b> {
    session: Session<'b>,
    table: &'a Table,
    mapping: &'a Mapping,
    options: Options,
    ledger: &'a mut Ledger,
    /// The sources that the ledger had at the start.
    sources: Vec<Source>,
    /// How the names of this table's sources begin.
    prefix: String,
    reading: u64,
    vocabulary: Vocabulary,
    summary: Summary,
}

impl Ingest<'_, '_> {
    fn run(mut self, days: &Range<Day>) -> Result<Summary> {
        let own = self.sources.iter().filter(|source| source.name.starts_with(&self.prefix));
        let notes: Vec<Note> = own.map(store::read_note).collect::<Result<_>>()?;
        let notes: BTreeMap<Day, Note> = notes.into_iter().map(|note| (note.day, note)).collect();
        let survey = self.survey(days)?;
        // Days before the table's first have expired, and their counts stay.
        if let Some(&first) = survey.keys().next() {
            if self.mapping.case.is_some() {
                self.count_cases(days)?;
            } else {
                self.count_days(&survey, &notes)?;
            }
            let emptied = notes.range(first..days.end).filter(|(day, _)| !self.summary.days.contains(day));
            let emptied: Vec<String> = emptied.map(|(&day, _)| self.source(day)).collect();
            check(&self.summary, self.options)?;
            self.ledger.ingest(&[], &[], &emptied)?;
        } else {
            check(&self.summary, self.options)?;
            self.summary.warnings.push(format!("{}: it has no rows on these days", self.table.name));
        }
        self.finish(notes.is_empty())
    }

    fn survey(&mut self, days: &Range<Day>) -> Result<BTreeMap<Day, u64>> {
        let mut survey = BTreeMap::new();
        for row in self.session.rows(&queries::survey(self.table, self.mapping, days))? {
            let rows = answer::number(&row, 1)?;
            if let Some(day) = read_day(row[0].as_deref()) {
                survey.insert(day, rows);
                continue;
            }
            let name = |column: usize| &self.mapping.columns[column].name;
            let case = self.mapping.case.map(|case| format!(", or `{}` is empty", name(case))).unwrap_or_default();
            let cause = format!("`{}` is null, not ISO 8601, or outside 1970 to 2199{case}", name(Mapping::TIME));
            self.reject(None, cause, rows);
        }
        Ok(survey)
    }

    fn count_days(&mut self, survey: &BTreeMap<Day, u64>, notes: &BTreeMap<Day, Note>) -> Result<()> {
        let unsettled: Vec<Day> = survey.keys().rev().take(UNSETTLED_DAYS).copied().collect();
        let (mut queries, mut open) = (Vec::<Range<Day>>::new(), None);
        let mut unchanged = 0;
        for (&day, &rows) in survey {
            let is_current = |note: &&Note| note.rows + note.rejected == rows && note.reading == self.reading;
            let may_skip = !self.options.replaces && !unsettled.contains(&day);
            if let Some(note) = notes.get(&day).filter(is_current).filter(|_| may_skip) {
                self.summary.rows += note.rows;
                self.summary.days.insert(day);
                self.reject(Some(day), "as when this day was counted; --replace tells why again".into(), note.rejected);
                (unchanged, open) = (unchanged + 1, None);
                continue;
            }
            open = match (open, queries.last_mut()) {
                (Some((days, sum)), Some(query)) if days < DAYS_A_QUERY && sum + rows <= ROWS_A_QUERY => {
                    query.end = day.next();
                    Some((days + 1, sum + rows))
                }
                _ => {
                    queries.push(day..day.next());
                    Some((1, rows))
                }
            };
        }
        if unchanged > 0 {
            let days = counted(unchanged, "day");
            self.summary
                .remarks
                .push(format!("{}: the rows of {days} are as many as before, and were not read. If some were changed in place, give --replace", self.table.name));
        }

        let count = self.mapping.count.filter(|&column| self.table.fields[column].is_some());
        for days in queries {
            self.session.listener.reading(&format!("{}, {}", self.table.name, days.start));
            let add = |answer: &mut Answer, row| answer.add_tuple(&row, count, self.mapping, &mut self.vocabulary);
            let answer = self.session.fold(&queries::tuples(self.table, &days), add)?;
            self.store(answer)?;
        }
        Ok(())
    }

    /// A late event changes a case that may have begun on any day, so all days are one query.
    fn count_cases(&mut self, days: &Range<Day>) -> Result<()> {
        let add = |answer: &mut Answer, row| answer.add_sequence(&row, self.mapping, &mut self.vocabulary);
        let answer = self.session.fold(&queries::sequences(self.table, self.mapping, days), add)?;
        if answer.tied_cases > 0 {
            self.summary.warnings.push(format!(
                "{}: in {}, events with the same time were put in the order of their values. \
                 Set `order` under [flows.log] to a column that tells which came first",
                self.table.name,
                counted(answer.tied_cases, "case")
            ));
        }
        self.store(answer)
    }

    fn store(&mut self, answer: Answer) -> Result<()> {
        let (mut batches, mut days) = (Vec::new(), BTreeSet::new());
        for (day, answer) in answer.days {
            let note = Note { day, rows: answer.rows, rejected: answer.rejected.values().sum(), reading: self.reading };
            answer.rejected.into_iter().for_each(|(cause, rows)| self.reject(Some(day), cause, rows));
            self.summary.rows += answer.rows;
            days.insert(day);
            batches.push(Batch {
                source: self.source(day),
                note: store::note(&note),
                day,
                cases: answer.counts.into_list(),
            });
        }
        if self.options.is_strict || self.summary.rows == 0 {
            check(&self.summary, self.options)?;
        }
        let forgotten = if self.options.replaces { store::sources_on(&days, &self.sources) } else { Vec::new() };
        self.summary.days.extend(days);
        Ok(self.ledger.ingest(&self.vocabulary.flows(), &batches, &forgotten)?)
    }

    fn finish(mut self, is_first: bool) -> Result<Summary> {
        let names: BTreeSet<String> = self.summary.days.iter().map(|&day| self.source(day)).collect();
        let totals = self.ledger.totals_of(|source| names.contains(source))?;
        (self.summary.cases, self.summary.tuples) = (totals.cases, totals.flows);
        if is_first && !self.options.replaces && !store::sources_on(&self.summary.days, &self.sources).is_empty() {
            self.summary.warnings.push(format!(
                "{}: its counts were added to those of other logs for the same days. \
                 If those had the same rows, ingest it again with --replace",
                self.table.name
            ));
        }
        let gaps = self.vocabulary.gaps.iter().map(|gap| format!("{}: {gap}", self.table.name));
        self.summary.warnings.extend(gaps.chain(self.vocabulary.warnings()));
        Ok(self.summary)
    }

    fn source(&self, day: Day) -> String {
        format!("{}{day}", self.prefix)
    }

    fn reject(&mut self, day: Option<Day>, cause: String, rows: u64) {
        if rows > 0 {
            self.summary.rejected += rows;
            let place = day.map(|day| day.to_string()).unwrap_or_default();
            self.session.listener.rejected(Rejection { log: self.table.name.clone(), place, cause, rows });
        }
    }
}
