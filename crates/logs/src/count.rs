//! Turns the rows of one file into events: a time, the number of a step, and the case if the log has cases.

use crate::cases::Event;
use crate::config::DateOrder;
use crate::dictionary::{Dictionary, Symbol};
use crate::file::{Content, Log};
use crate::mapping::{self, Mapping};
use crate::row::{Consumer, Place, Refusal, Row, Stop};
use crate::summary::{Listener, Rejection, Summary};
use crate::time::{Clock, Fault, Moment, Stamp};
use crate::undated::Undated;
use crate::value::{self, excerpt};
use crate::vocabulary::Vocabulary;
use flows::Day;
use std::io;
use twox_hash::XxHash3_128;

/// The limit for warnings about single rows.
const MOST_WARNINGS: usize = 50;

/// Takes an event, and how many cases it stands for.
pub trait Sink {
    fn add(&mut self, event: Event, cases: u64, vocabulary: &Vocabulary) -> io::Result<()>;

    /// A row of this case was rejected.
    fn spoil(&mut self, _case: [u64; 2]) -> io::Result<()> {
        Ok(())
    }
}

/// What all files of an ingest share.
pub struct Counter<'a> {
    pub mapping: &'a Mapping,
    pub vocabulary: Vocabulary,
    pub summary: Summary,
    pub listener: &'a mut dyn Listener,
    /// Rows that were taken so far.
    pub rows: u64,
    /// Rows that a filter has left out.
    pub filtered: u64,
}

impl Counter<'_> {
    /// Returns the digest of the log, or `None` if it is empty.
    pub fn read(&mut self, log: &Log, number: u32, sink: &mut impl Sink) -> crate::error::Result<Option<u64>> {
        self.listener.reading(&log.name);
        self.try_read(log, number, sink).map_err(|stop| stop.in_log(&log.name))
    }

    fn try_read(&mut self, log: &Log, number: u32, sink: &mut impl Sink) -> Result<Option<u64>, Stop> {
        let content = log.open()?;
        if let Content::Empty = content {
            self.summary.warnings.push(format!("{}: it is empty", log.name));
            return Ok(None);
        }
        let (names, values): (Vec<_>, Vec<_>) = log.partitions().into_iter().unzip();
        let mut columns = self.mapping.columns.clone();
        let mut constants = Vec::new();
        for column in &mut columns {
            let constant = mapping::find(&column.name, &names).map_err(Stop::Whole)?.map(|at| values[at].clone());
            column.is_optional |= constant.is_some();
            constants.push(constant);
        }

        let (rows_before, rejected_before) = (self.rows + self.filtered, self.summary.rejected);
        let clock = Clock::new(&self.mapping.zone, self.mapping.dates);
        let mut reader =
            Reader { counter: self, sink, name: &log.name, number, constants: &constants, clock, undated: None };
        let digest = content.read(&columns, &mut reader)?;
        reader.finish()?;
        if (self.rows + self.filtered, self.summary.rejected) == (rows_before, rejected_before) {
            self.summary.warnings.push(format!("{}: it has no rows", log.name));
        }
        // Files in different partitions may have the same bytes.
        let hash = |text: &String| twox_hash::XxHash3_64::oneshot(text.as_bytes());
        Ok(Some(values.iter().map(hash).fold(digest, crate::identity::mix)))
    }

    pub fn reject(&mut self, rejection: Rejection) {
        self.summary.rejected += rejection.rows;
        self.listener.rejected(rejection);
    }
}

struct Reader<'a, 'b, S> {
    counter: &'a mut Counter<'b>,
    sink: &'a mut S,
    name: &'a str,
    number: u32,
    /// By column: its value in the name of a folder.
    constants: &'a [Option<String>],
    clock: Clock,
    undated: Option<Undated>,
}

enum When {
    Known(Moment),
    /// Day first, and month first.
    Either([Moment; 2]),
}

impl<S: Sink> Consumer for Reader<'_, '_, S> {
    #[inline]
    fn take(&mut self, row: &mut impl Row, place: Place) -> Result<(), Refusal> {
        let row = &mut WithConstants { row, constants: self.constants };
        if !self.counter.mapping.filters.iter().all(|filter| filter.keeps(row.text(filter.column))) {
            self.counter.filtered += 1;
            return Ok(());
        }
        self.count(row, place).or_else(|refusal| {
            if let Some(case) = self.counter.mapping.case.and_then(|column| case(row.text(column))) {
                self.sink.spoil(case).map_err(Stop::Scratch)?;
            }
            Err(refusal)
        })
    }

    fn reject(&mut self, place: Place, cause: String) {
        self.counter.reject(Rejection { log: self.name.to_owned(), place: place.to_string(), cause, rows: 1 });
    }

    fn warn(&mut self, place: Place, warning: String) {
        if self.counter.summary.warnings.len() < MOST_WARNINGS {
            self.counter.summary.warnings.push(format!("{}, {place}: {warning}", self.name));
        }
    }

    fn remark(&mut self, remark: String) {
        self.counter.summary.remarks.push(format!("{}: {remark}", self.name));
    }
}

impl<S: Sink> Reader<'_, '_, S> {
    #[inline]
    fn count(&mut self, row: &mut impl Row, place: Place) -> Result<(), Refusal> {
        let mapping = self.counter.mapping;
        let when = match row.stamp(Mapping::TIME).and_then(|stamp| self.clock.place(stamp).ok()) {
            Some(moment) => When::Known(moment),
            None => self.when(row.text(Mapping::TIME))?,
        };
        let mut event =
            Event { case: [0; 2], micros: 0, order: self.counter.rows as i64, step: 0, day: Day(0), log: self.number };
        let mut cases = 1;
        if let Some(column) = mapping.count
            && let Some(cell) = row.text(column)
        {
            cases = value::count(cell).map_err(|fault| Refusal::of_column(mapping, column, &fault))?;
        }
        if let Some(column) = mapping.case {
            event.case = case(row.text(column)).ok_or_else(|| Refusal::of_column(mapping, column, "is empty"))?;
        }
        if let Some(column) = mapping.order {
            event.order =
                order(row.text(column)).ok_or_else(|| Refusal::of_column(mapping, column, "is not a whole number"))?;
        }
        event.step = self.counter.vocabulary.step(row)?;
        self.counter.rows += 1;
        if !self.counter.vocabulary.gaps.is_empty() {
            self.tell_of_gaps(place);
        }
        let added = match when {
            When::Known(Moment { micros, day }) => {
                self.sink.add(Event { micros, day, ..event }, cases, &self.counter.vocabulary)
            }
            When::Either(readings) => self.hold(event, readings, cases, row.text(Mapping::TIME), place),
        };
        added.map_err(|error| Stop::Scratch(error).into())
    }

    #[inline]
    fn when(&mut self, cell: Option<&[u8]>) -> Result<When, Refusal> {
        let cell = cell.ok_or_else(|| Refusal::of_column(self.counter.mapping, Mapping::TIME, "is missing"))?;
        match self.clock.read(cell) {
            Ok(moment) => Ok(When::Known(moment)),
            Err(Fault::Ambiguous) => {
                self.clock.read_both_ways(cell).map(When::Either).map_err(|it| self.refusal(cell, it))
            }
            Err(fault) => Err(self.refusal(cell, fault)),
        }
    }

    #[cold]
    fn refusal(&self, cell: &[u8], fault: Fault) -> Refusal {
        let written = excerpt(value::decoded(cell).trim());
        match fault {
            _ if value::is_blank(cell) => Refusal::of_column(self.counter.mapping, Mapping::TIME, "is empty"),
            Fault::Invalid(what) => {
                Refusal::of_column(self.counter.mapping, Mapping::TIME, &format!("is {written}, which is {what}"))
            }
            Fault::Ambiguous | Fault::Contradictory => Refusal::Log(format!(
                "the date {written} has its day and month in another order than an earlier row, so the dates are \
                 ambiguous. Export them as 2024-03-31, or give --dates and have the others rejected."
            )),
        }
    }

    #[cold]
    fn hold(
        &mut self,
        event: Event,
        readings: [Moment; 2],
        cases: u64,
        cell: Option<&[u8]>,
        place: Place,
    ) -> io::Result<()> {
        let undated = match &mut self.undated {
            Some(undated) => undated,
            none => none.insert(Undated::new(place, &value::decoded(cell.unwrap_or_default()), readings)?),
        };
        undated.hold(event, readings, cases)
    }

    #[cold]
    fn tell_of_gaps(&mut self, place: Place) {
        std::mem::take(&mut self.counter.vocabulary.gaps).into_iter().for_each(|gap| self.warn(place, gap));
    }

    fn finish(mut self) -> Result<(), Stop> {
        if let Some(undated) = self.undated.take() {
            undated.release(self.clock.order, |event, cases| self.sink.add(event, cases, &self.counter.vocabulary))?;
        }
        if let (None, Some(order)) = (self.counter.mapping.dates, self.clock.order) {
            let first = if order == DateOrder::DayFirst { "day" } else { "month" };
            self.remark(format!("dates were read with the {first} first, as the numbers above 12 show"));
        }
        Ok(())
    }
}

fn case(cell: Option<&[u8]>) -> Option<[u64; 2]> {
    let hash = XxHash3_128::oneshot(cell.filter(|cell| !value::is_blank(cell))?.trim_ascii());
    Some([hash as u64, (hash >> 64) as u64])
}

fn order(cell: Option<&[u8]>) -> Option<i64> {
    let exact = str::from_utf8(cell?).ok().and_then(|text| text.trim().parse().ok());
    exact.or_else(|| value::count(cell?).ok()?.try_into().ok())
}

struct WithConstants<'a, R> {
    row: &'a mut R,
    constants: &'a [Option<String>],
}

impl<R: Row> Row for WithConstants<'_, R> {
    #[inline]
    fn text(&mut self, column: usize) -> Option<&[u8]> {
        self.row.text(column).or_else(|| self.constants[column].as_deref().map(str::as_bytes))
    }

    #[inline]
    fn symbol(&mut self, column: usize, dictionary: &mut Dictionary) -> Option<Symbol> {
        let symbol = self.row.symbol(column, dictionary);
        symbol.or_else(|| Some(dictionary.symbol(self.constants[column].as_ref()?.as_bytes())))
    }

    #[inline]
    fn stamp(&self, column: usize) -> Option<Stamp> {
        self.row.stamp(column)
    }
}
