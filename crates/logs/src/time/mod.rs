//! Places the times of a log on the time line, and on a day.

mod number;
mod spelled;

use crate::config::DateOrder;
use flows::Day;
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{Offset, TimeZone};
use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

pub use number::{micros_per_unit, parse as parse_number};

pub const MICROS_A_SECOND: i64 = 1_000_000;
pub const MICROS_A_DAY: i64 = 86_400 * MICROS_A_SECOND;
/// From 1970-01-02 to 2199. Outside lie the zeros and the maximums that programs write for "no time".
pub const PLAUSIBLE_DAYS: Range<Day> = Day(1)..Day(84_006);

static PARSER: DateTimeParser = DateTimeParser::new();

/// A time as it was written, in microseconds from 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stamp {
    Utc(i64),
    /// On the clock of a zone that it does not name.
    Local(i64),
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Stamp::Utc(micros) | Stamp::Local(micros)) = *self;
        match (self, timestamp(micros)) {
            (Stamp::Utc(_), Ok(time)) => time.fmt(f),
            (Stamp::Local(_), Ok(time)) => Offset::UTC.to_datetime(time).fmt(f),
            (_, Err(_)) => micros.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub micros: i64,
    pub day: Day,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// Completes a sentence that names the value.
    Invalid(&'static str),
    /// Like 01/02/2024, while nothing has told the order.
    Ambiguous,
    /// Like 01/31/2024 after 31/01/2024, with no order configured.
    Contradictory,
}

const NOT_A_TIME: Fault = Fault::Invalid("not a time such as 2024-03-31T10:00:00Z");

/// Whether the cell is a time, with day and month in either order.
pub fn is_time(cell: &[u8]) -> bool {
    !matches!(Clock::new(&TimeZone::UTC, None).read(cell), Err(Fault::Invalid(_)))
}

/// Reads the times of one log.
#[derive(Clone)]
pub struct Clock {
    zone: TimeZone,
    /// The zone's offset in microseconds, if it never changes.
    fixed_offset: Option<i64>,
    /// As configured, or as the dates so far have shown it.
    pub order: Option<DateOrder>,
    is_order_configured: bool,
    spelled: spelled::Parser,
}

impl Clock {
    pub fn new(zone: &TimeZone, order: Option<DateOrder>) -> Clock {
        let fixed_offset = zone.to_fixed_offset().ok().map(micros_of);
        Clock {
            zone: zone.clone(),
            fixed_offset,
            order,
            is_order_configured: order.is_some(),
            spelled: Default::default(),
        }
    }

    #[inline]
    pub fn read(&mut self, cell: &[u8]) -> Result<Moment, Fault> {
        let stamp = match parse_iso(cell) {
            Some(stamp) => stamp,
            None => self.read_other(cell)?,
        };
        self.place(stamp)
    }

    fn read_other(&mut self, cell: &[u8]) -> Result<Stamp, Fault> {
        let text = str::from_utf8(cell).map_err(|_| NOT_A_TIME)?;
        let text = if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.nfkc().collect()) };
        let text = crate::value::trimmed(&text);
        if let Some(stamp) = number::parse(text) {
            return stamp;
        }
        let spelled = self.spelled.parse(text)?;
        let date = match spelled.date {
            spelled::Dates::Either { .. } if spelled::may_begin_with_year(text) && !self.is_order_configured => {
                return Err(Fault::Invalid(
                    "ambiguous: its year may be first. Write it in full, or give --dates if it is last",
                ));
            }
            spelled::Dates::One(date) => date,
            spelled::Dates::Either { day_first, month_first } => self.choose(day_first, month_first)?,
        };
        spelled.on(date)
    }

    /// The two readings of an ambiguous date: day first, and month first.
    pub fn read_both_ways(&self, cell: &[u8]) -> Result<[Moment; 2], Fault> {
        let read = |order| Clock { order: Some(order), ..self.clone() }.read(cell);
        Ok([read(DateOrder::DayFirst)?, read(DateOrder::MonthFirst)?])
    }

    fn choose(&mut self, day_first: Option<Date>, month_first: Option<Date>) -> Result<Date, Fault> {
        let (order, date) = match (self.order, day_first, month_first) {
            (_, None, None) => return Err(spelled::NO_SUCH_DAY),
            (_, Some(date), Some(same)) if date == same => return Ok(date),
            (None, Some(_), Some(_)) => return Err(Fault::Ambiguous),
            (None | Some(DateOrder::DayFirst), Some(date), _) => (DateOrder::DayFirst, date),
            (None | Some(DateOrder::MonthFirst), _, Some(date)) => (DateOrder::MonthFirst, date),
            _ if self.is_order_configured => return Err(Fault::Invalid("not a date in the order that `dates` gives")),
            _ => return Err(Fault::Contradictory),
        };
        self.order = Some(order);
        Ok(date)
    }

    #[inline]
    pub fn place(&self, stamp: Stamp) -> Result<Moment, Fault> {
        let (Stamp::Utc(written) | Stamp::Local(written)) = stamp;
        let plausible =
            i64::from(PLAUSIBLE_DAYS.start.0) * MICROS_A_DAY..i64::from(PLAUSIBLE_DAYS.end.0) * MICROS_A_DAY;
        if !plausible.contains(&written) {
            return Err(Fault::Invalid("not after 1970-01-01 and before 2200"));
        }
        let (micros, local) = match (stamp, self.fixed_offset) {
            (Stamp::Utc(utc), Some(offset)) => (utc, utc + offset),
            (Stamp::Local(local), Some(offset)) => (local - offset, local),
            (Stamp::Utc(utc), None) => (utc, utc + micros_of(self.zone.to_offset(timestamp(utc)?))),
            (Stamp::Local(local), None) => (to_utc(local, &self.zone)?, local),
        };
        Ok(Moment { micros, day: Day((local / MICROS_A_DAY) as i32) })
    }
}

fn micros_of(offset: Offset) -> i64 {
    i64::from(offset.seconds()) * MICROS_A_SECOND
}

fn timestamp(micros: i64) -> Result<Timestamp, Fault> {
    Timestamp::from_microsecond(micros).map_err(|_| NOT_A_TIME)
}

pub fn to_utc(local: i64, zone: &TimeZone) -> Result<i64, Fault> {
    let on_the_clock = Offset::UTC.to_datetime(timestamp(local)?);
    zone.to_timestamp(on_the_clock).map(Timestamp::as_microsecond).map_err(|_| NOT_A_TIME)
}

#[inline]
fn micros_at(date: Date, time: Time) -> i64 {
    i64::from(Day::from(date).0) * MICROS_A_DAY + time.duration_since(Time::midnight()).as_micros() as i64
}

/// The spelling that most logs use. `None` leaves the text to the slower parsers, which also say what is wrong.
#[inline]
fn parse_iso(cell: &[u8]) -> Option<Stamp> {
    // ISO also has 20240331, which is left to the parser of numbers.
    let pieces = PARSER.parse_pieces(Some(cell).filter(|cell| cell.get(4) == Some(&b'-'))?).ok()?;
    let written = micros_at(pieces.date(), pieces.time().unwrap_or_default());
    match pieces.to_numeric_offset() {
        Some(offset) => Some(Stamp::Utc(written - micros_of(offset))),
        None => pieces.time_zone_annotation().is_none().then_some(Stamp::Local(written)),
    }
}

#[cfg(test)]
mod tests;
