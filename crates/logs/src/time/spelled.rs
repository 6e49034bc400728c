//! Times as people, spreadsheets and servers spell them: `3/31/24 2:05 PM`, `31 Mar 2024 14:05:00 +0200`.

use super::{Fault, NOT_A_TIME, Stamp, micros_at, to_utc};
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::{Offset, TimeZone};

pub const NO_SUCH_DAY: Fault = Fault::Invalid("not a day of the calendar");
const NO_SUCH_TIME: Fault = Fault::Invalid("not a time of day");
const UNKNOWN_ZONE: Fault = Fault::Invalid("in a zone that is unknown or ambiguous; write an offset such as +01:00");

/// Formats for the words of a date, with one space between them.
const DATES: [&str; 7] = ["%d %b %y", "%b %d %y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%Y %m %d", "%Y%m%d"];
const DAY_AND_MONTH: [[&str; 2]; 2] = [["%d %m %y", "%m %d %y"], ["%d %m %Y", "%m %d %Y"]];
const FIELD_WIDTHS: [(&str, usize); 3] = [("%y", 2), ("%Y", 4), ("%Y%m%d", 8)];
const CLOCKS: [&str; 3] = ["%H:%M:%S%.f", "%H:%M", "%H%M%S%.f"];
const OFFSETS: [&str; 2] = ["%z", "%:::z"];
/// With their hours from UTC. CST, IST and BST are left out: each names several zones.
const ABBREVIATIONS: [(&str, i8); 15] = [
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

pub struct Spelled {
    pub date: Dates,
    time: Time,
    zone: Option<TimeZone>,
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

impl Spelled {
    pub fn on(&self, date: Date) -> Result<Stamp, Fault> {
        let written = micros_at(date, self.time);
        self.zone.as_ref().map_or(Ok(Stamp::Local(written)), |zone| to_utc(written, zone).map(Stamp::Utc))
    }
}

/// It remembers the latest date, since trying the formats is slow and most rows have the date of the row before.
#[derive(Clone, Default)]
pub struct Parser(Option<(String, Dates)>);

impl Parser {
    pub fn parse(&mut self, text: &str) -> Result<Spelled, Fault> {
        let Some((before, clock)) = split_at_clock(text) else {
            return Ok(Spelled { date: self.date(text)?, time: Time::midnight(), zone: None });
        };
        // JavaScript names the zone once more, in parentheses.
        let clock = clock.split('(').next().unwrap_or_default().replacen(',', ".", 1);
        let mut parsed = CLOCKS.iter().filter_map(|format| BrokenDownTime::parse_prefix(format, &clock).ok());
        let (time, length) = parsed.next().ok_or(NO_SUCH_TIME)?;
        let mut time = time.to_time().map_err(|_| NO_SUCH_TIME)?;

        let (mut zone, mut date) = (None, before.to_owned());
        for word in clock[length..].split([' ', '[', ']']).filter(|word| !word.is_empty()) {
            let is = |spellings: [&str; 2]| spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling));
            if (is(["am", "a.m."]) || is(["pm", "p.m."])) && (1..=12).contains(&time.hour()) {
                let hour = time.hour() % 12 + if is(["pm", "p.m."]) { 12 } else { 0 };
                time = Time::new(hour, time.minute(), time.second(), time.subsec_nanosecond())
                    .map_err(|_| NO_SUCH_TIME)?;
            } else if word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit()) {
                // The `date` command puts the year last.
                date.extend([" ", word]);
            } else if zone.is_none() {
                zone = Some(parse_zone(word).ok_or(if word.starts_with(':') { NO_SUCH_TIME } else { UNKNOWN_ZONE })?);
            } else if !word.starts_with(char::is_alphabetic) {
                // A zone's name after its offset adds nothing, and an offset after the name is more exact.
                zone = Some(parse_zone(word).ok_or(NOT_A_TIME)?);
            }
        }
        Ok(Spelled { date: self.date(&date)?, time, zone })
    }

    fn date(&mut self, text: &str) -> Result<Dates, Fault> {
        match &self.0 {
            Some((latest, dates)) if latest == text => Ok(*dates),
            _ => Ok(self.0.insert((text.to_owned(), parse_date(text)?)).1),
        }
    }
}

/// Like 24-03-13. With slashes or points, a short year comes last.
pub fn may_begin_with_year(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, b'-', _, _, b'-', _, _, rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit))
}

/// The clock begins at the first one or two digits that a colon follows, or after the T of 20240331T100000.
fn split_at_clock(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    if bytes.get(8) == Some(&b'T') && bytes[..8].iter().all(u8::is_ascii_digit) {
        return Some((&text[..8], &text[9..]));
    }
    memchr::memchr_iter(b':', bytes).find_map(|colon| {
        let length = bytes[..colon].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (before, clock) = text.split_at(colon - length);
        (1..=2).contains(&length).then(|| (before.strip_suffix(['T', 't']).unwrap_or(before), clock))
    })
}

fn parse_zone(word: &str) -> Option<TimeZone> {
    let bare = word.strip_prefix("UTC").or_else(|| word.strip_prefix("GMT")).unwrap_or(word);
    if let Some((sign, number)) = bare.split_at_checked(1).filter(|(sign, _)| ["+", "-"].contains(sign)) {
        // People leave out the zero of +02.
        let zero = if number.split(':').next()?.len() == 1 { "0" } else { "" };
        let padded = [sign, zero, number].concat();
        OFFSETS.iter().find_map(|format| strtime::parse(format, &padded).ok()?.offset()).map(TimeZone::fixed)
    } else if word.contains('/') {
        TimeZone::get(word).ok()
    } else {
        let (_, hours) = ABBREVIATIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some(TimeZone::fixed(Offset::constant(*hours)))
    }
}

fn parse_date(text: &str) -> Result<Dates, Fault> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && *word != "at");
    let is_weekday = |word: &&str| strtime::parse("%a", word.get(..3).unwrap_or_default()).is_ok();
    let words = Vec::from_iter(words.filter(|word| !is_weekday(word)).map(shortened)).join(" ");
    // `None` if the format does not fit, and an error if the month has no such day. jiff is lenient
    // about spaces and widths, so those are checked here.
    let read = |format: &&str| {
        let mut pairs = format.split(' ').zip(words.split(' '));
        let fits =
            pairs.all(|(field, word)| FIELD_WIDTHS.iter().all(|&(it, width)| it != field || word.len() == width));
        let is_whole = format.split(' ').count() == words.split(' ').count();
        strtime::parse(format, &words).ok().filter(|_| fits && is_whole).map(|parsed| parsed.to_date())
    };
    if let Some(readings) =
        DAY_AND_MONTH.iter().map(|it| it.each_ref().map(read)).find(|it| it.iter().any(Option::is_some))
    {
        let [day_first, month_first] = readings.map(|reading| reading?.ok());
        return Ok(Dates::Either { day_first, month_first });
    }
    DATES.iter().find_map(read).ok_or(NOT_A_TIME)?.map(Dates::One).map_err(|_| NO_SUCH_DAY)
}

/// `31st` gives `31`, and `Sept` or `September` gives `Sep`.
fn shortened(word: &str) -> &str {
    let is_month = strtime::parse("%B", word).is_ok() || word.eq_ignore_ascii_case("sept");
    let number = ["st", "nd", "rd", "th"].iter().find_map(|ordinal| word.strip_suffix(ordinal)).unwrap_or(word);
    if is_month { &word[..3] } else { number }
}
