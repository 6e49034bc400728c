//! A table's column of times. Days are selected by comparing the bare column with constants, so that the engine can
//! use its indexes and skip partitions.

use super::engine::{Kind, Session};
use super::sql::{Dialect, as_text};
use super::table::Field;
use crate::error::{Error, Result};
use crate::mapping::Mapping;
use crate::time::{self, Clock, MICROS_A_DAY, MICROS_A_SECOND, Stamp};
use flows::Day;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::ops::Range;

const VALUES_TO_TELL_THE_UNIT: usize = 101;

pub struct Time {
    dialect: Dialect,
    /// It sorts as the times do.
    pub sql: String,
    scale: Scale,
    zone: TimeZone,
}

#[derive(Clone, Copy)]
enum Scale {
    Date,
    Timestamp,
    Instant,
    Epoch {
        per_second: i64,
    },
    /// YYYYMMDD, as partitions are often named.
    Compact,
}

impl Time {
    pub fn of(session: &mut Session, table: &str, field: &Field, mapping: &Mapping) -> Result<Time> {
        let dialect = session.engine.dialect();
        let refusal = |cause: &str| Error::Input(format!("`{}` {cause}", mapping.columns[Mapping::TIME].name));
        let (sql, scale) = match field.kind {
            Kind::Date => (field.sql.clone(), Scale::Date),
            Kind::Timestamp => (field.sql.clone(), Scale::Timestamp),
            Kind::Instant => (field.sql.clone(), Scale::Instant),
            Kind::Number => {
                let unknown = || refusal("holds numbers that are neither epoch times nor YYYYMMDD");
                (field.sql.clone(), scale_of_numbers(session, table, field)?.ok_or_else(unknown)?)
            }
            Kind::Text => match scale_of_numbers(session, table, field)? {
                Some(scale) => (dialect.number(&field.sql), scale),
                None => (dialect.instant(&field.sql), Scale::Instant),
            },
            _ => return Err(refusal("is not a timestamp, a date, a number or text")),
        };
        Ok(Time { dialect, sql, scale, zone: mapping.zone.clone() })
    }

    /// SQL that gives the day of a value. The session has the log's time zone.
    pub fn day(&self, value: &str) -> String {
        let instant = match (self.scale, self.dialect) {
            (Scale::Compact, _) => return format!("CAST({value} AS bigint)"),
            (Scale::Epoch { per_second }, Dialect::Postgres) => format!("to_timestamp(floor({value} / {per_second}))"),
            (Scale::Epoch { per_second }, Dialect::Trino) => format!("from_unixtime(floor({value} / {per_second}))"),
            (Scale::Instant, Dialect::Trino) => format!("at_timezone({value}, current_timezone())"),
            _ => value.to_owned(),
        };
        format!("CAST({instant} AS date)")
    }

    pub fn is_within(&self, value: &str, days: &Range<Day>) -> String {
        format!("{value} >= {} AND {value} < {}", self.start_of(days.start), self.start_of(days.end))
    }

    fn start_of(&self, day: Day) -> String {
        let midnight = i64::from(day.0) * MICROS_A_DAY;
        let second = time::to_utc(midnight, &self.zone).unwrap_or(midnight) / MICROS_A_SECOND;
        let in_utc = Timestamp::from_second(second).unwrap_or_default().strftime("%F %T");
        match (self.scale, self.dialect) {
            (Scale::Date, _) => format!("DATE '{day}'"),
            (Scale::Timestamp, _) => format!("TIMESTAMP '{day} 00:00:00'"),
            (Scale::Instant, Dialect::Postgres) => format!("TIMESTAMPTZ '{in_utc} UTC'"),
            (Scale::Instant, Dialect::Trino) => format!("TIMESTAMP '{in_utc} UTC'"),
            (Scale::Epoch { per_second }, _) => (second * per_second).to_string(),
            (Scale::Compact, _) => day.to_string().replace('-', ""),
        }
    }
}

/// What `Time::day` gave.
pub fn read_day(text: Option<&str>) -> Option<Day> {
    Some(Clock::new(&TimeZone::UTC, None).read(text?.as_bytes()).ok()?.day)
}

/// By the median of a few values, so that a stray one does not decide.
fn scale_of_numbers(session: &mut Session, table: &str, Field { sql, .. }: &Field) -> Result<Option<Scale>> {
    let query = format!("SELECT {} FROM {table} WHERE {sql} IS NOT NULL LIMIT {VALUES_TO_TELL_THE_UNIT}", as_text(sql));
    let rows = session.rows(&query)?;
    let number = |text: &str| text.parse::<f64>().map_or(0, |number| number as i64);
    let mut numbers: Vec<i64> = rows.iter().flatten().flatten().map(|text| number(text)).collect();
    numbers.sort_unstable();
    let Some(&median) = numbers.get(numbers.len() / 2) else { return Ok(Some(Scale::Epoch { per_second: 1 })) };
    if median > 22_000_101 && matches!(time::parse_number(&median.to_string()), Some(Ok(Stamp::Local(_)))) {
        // YYYYMMDDhh and the like.
        return Ok(None);
    }
    let epoch =
        time::micros_per_unit(median).map(|(times, over)| Scale::Epoch { per_second: MICROS_A_SECOND * over / times });
    Ok(epoch.or((19_700_102..22_000_101).contains(&median).then_some(Scale::Compact)))
}
