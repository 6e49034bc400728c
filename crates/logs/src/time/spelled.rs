//! Times as people, spreadsheets and servers spell them: `3/31/24 2:05 PM`, `31 Mar 2024 14:05:00 +0200`.

use super::{Fault, MICROS_A_SECOND, NOT_A_TIME, Stamp, digits, fraction, midnight, offset, time_of_day, to_utc};
use jiff::civil::Date;
use jiff::tz::TimeZone;

pub const NO_SUCH_DAY: Fault = Fault::Invalid("not a day of the calendar");
const UNKNOWN_ZONE: Fault = Fault::Invalid("in a zone that is unknown or ambiguous; write an offset such as +01:00");

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// With their hours from UTC. CST, IST and BST are left out: each names several zones.
const ABBREVIATIONS: [(&str, i64); 15] = [
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("WET", 0),
    ("WEST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("EST", -5),
    ("EDT", -4),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
];
const MICROS_AN_HOUR: i64 = 3_600 * MICROS_A_SECOND;

pub struct Spelled {
    pub date: Dates,
    time_of_day: i64,
    zone: Zone,
}

#[derive(Clone, Copy)]
pub enum Dates {
    One(Date),
    /// Two numbers and a year, read both ways.
    Either {
        day_first: Option<Date>,
        month_first: Option<Date>,
    },
}

enum Zone {
    Unnamed,
    Offset(i64),
    Named(TimeZone),
}

impl Spelled {
    pub fn on(&self, date: Date) -> Result<Stamp, Fault> {
        let written = midnight(date) + self.time_of_day;
        Ok(match &self.zone {
            Zone::Unnamed => Stamp::Local(written),
            Zone::Offset(offset) => Stamp::Utc(written - offset),
            Zone::Named(zone) => Stamp::Utc(to_utc(written, zone)?),
        })
    }
}

pub fn parse(text: &str) -> Result<Spelled, Fault> {
    let Some((before, clock)) = split_at_clock(text) else {
        return Ok(Spelled { date: date(text, None)?, time_of_day: 0, zone: Zone::Unnamed });
    };
    let ([mut hour, minute, second], rest) = clock_numbers(clock).ok_or(NOT_A_TIME)?;
    let (micros, after) = fraction(rest.as_bytes());
    let after = &rest[rest.len() - after.len()..];

    let (mut zone, mut year) = (Zone::Unnamed, None);
    // JavaScript names the zone once more, in parentheses.
    let after = after.split_once('(').map_or(after, |(after, _)| after);
    for word in after.split(|c: char| c.is_whitespace() || c == '[' || c == ']').filter(|word| !word.is_empty()) {
        let is = |spellings: [&str; 2]| spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling));
        if (is(["am", "a.m."]) || is(["pm", "p.m."])) && (1..=12).contains(&hour) {
            hour = hour % 12 + if is(["pm", "p.m."]) { 12 } else { 0 };
        } else if word.len() == 4 && digits(word.as_bytes()).is_some() {
            year = Some(word);
        } else if matches!(zone, Zone::Unnamed) {
            zone = parse_zone(word).ok_or(UNKNOWN_ZONE)?;
        } else if !word.starts_with(char::is_alphabetic) && offset(word.as_bytes()).is_none() {
            // After an offset, only the zone's name may follow.
            return Err(NOT_A_TIME);
        } else if let Some(offset) = offset(word.as_bytes()) {
            zone = Zone::Offset(offset);
        }
    }
    let time_of_day = time_of_day(hour, minute, second).ok_or(Fault::Invalid("not a time of day"))? + micros;
    Ok(Spelled { date: date(before, year)?, time_of_day, zone })
}

/// Like 24-03-13. With slashes or points, a short year comes last.
pub fn may_begin_with_year(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, b'-', _, _, b'-', _, _, rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit))
}

/// The clock begins at the first one or two digits that a colon follows, or after the T of 20240331T100000.
fn split_at_clock(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    if bytes.get(8) == Some(&b'T') && digits(&bytes[..8]).is_some() {
        return Some((&text[..8], &text[9..]));
    }
    memchr::memchr_iter(b':', bytes).find_map(|colon| {
        let length = bytes[..colon].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (before, clock) = text.split_at(colon - length);
        (1..=2).contains(&length).then(|| (before.strip_suffix(['T', 't']).unwrap_or(before), clock))
    })
}

/// The hour, the minute and the second, and what follows them.
fn clock_numbers(clock: &str) -> Option<([i64; 3], &str)> {
    let (numbers, rest) =
        clock.split_at(clock.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b':').count());
    let numbers = numbers.as_bytes();
    let (hour, minute, second): (&[u8], &[u8], &[u8]) = match numbers.iter().position(|&byte| byte == b':') {
        Some(colon) => match &numbers[colon + 1..] {
            minute @ [_, _] => (&numbers[..colon], minute, b"0"),
            rest @ [_, _, b':', _, _] => (&numbers[..colon], &rest[..2], &rest[3..]),
            _ => return None,
        },
        None if numbers.len() == 6 => (&numbers[..2], &numbers[2..4], &numbers[4..]),
        None => return None,
    };
    Some(([digits(hour).filter(|&hour| hour < 100)?, digits(minute)?, digits(second)?], rest))
}

fn parse_zone(word: &str) -> Option<Zone> {
    let bare = word.strip_prefix("UTC").or_else(|| word.strip_prefix("GMT")).unwrap_or(word);
    if let Some(offset) = offset(bare.as_bytes()) {
        Some(Zone::Offset(offset))
    } else if word.contains('/') {
        TimeZone::get(word).ok().map(Zone::Named)
    } else {
        let (_, hours) = ABBREVIATIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some(Zone::Offset(hours * MICROS_AN_HOUR))
    }
}

#[derive(Clone, Copy)]
enum Piece {
    /// With how many digits it has.
    Number(i64, usize),
    Month(i64),
}

/// `year` is one that stood after the clock, as the `date` command puts it.
fn date(text: &str, year: Option<&str>) -> Result<Dates, Fault> {
    use Piece::{Month, Number};
    let mut pieces = [Month(0); 3];
    let mut count = 0;
    for word in text.split(|c: char| !c.is_alphanumeric()).chain(year).filter(|word| !word.is_empty()) {
        let number = ["st", "nd", "rd", "th"].iter().find_map(|ordinal| word.strip_suffix(ordinal)).unwrap_or(word);
        let piece = match digits(number.as_bytes()) {
            Some(value) => Number(value, number.len()),
            None if word == "at" || place_among(WEEKDAYS, word).is_some() => continue,
            None => Month(place_among(MONTHS, word).ok_or(NOT_A_TIME)? + 1),
        };
        *pieces.get_mut(count).ok_or(NOT_A_TIME)? = piece;
        count += 1;
    }
    let one = |year, month, day| calendar(year, month, day).map(Dates::One).ok_or(NO_SUCH_DAY);
    match pieces[..count] {
        [Number(all, 8)] => one(all / 10_000, all / 100 % 100, all % 100),
        [Number(year, 4), Number(month, ..=2) | Month(month), Number(day, ..=2)] => one(year, month, day),
        [Number(day, ..=2), Month(month), Number(year, length @ (2 | 4))]
        | [Month(month), Number(day, ..=2), Number(year, length @ (2 | 4))] => one(in_full(year, length), month, day),
        [Number(first, ..=2), Number(second, ..=2), Number(year, length @ (2 | 4))] => Ok(Dates::Either {
            day_first: calendar(in_full(year, length), second, first),
            month_first: calendar(in_full(year, length), first, second),
        }),
        _ => Err(NOT_A_TIME),
    }
}

/// Of the name that `word` spells or shortens.
fn place_among(names: &str, word: &str) -> Option<i64> {
    let fits = |name: &str| word.len() >= 3 && name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    names.split(' ').position(fits).map(|place| place as i64)
}

fn in_full(year: i64, digits: usize) -> i64 {
    match (digits, year) {
        (2, ..70) => 2000 + year,
        (2, _) => 1900 + year,
        _ => year,
    }
}

fn calendar(year: i64, month: i64, day: i64) -> Option<Date> {
    Date::new(year as i16, month as i8, day as i8).ok()
}
