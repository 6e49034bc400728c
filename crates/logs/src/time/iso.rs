//! The spelling that most logs use, read by position: `2024-03-31T10:00:00.123+02:00`.

use super::{Stamp, digits, fraction, midnight, offset, time_of_day};
use jiff::civil::Date;

/// `None` leaves the text to the slower parsers, which also say what is wrong with it.
#[inline]
pub fn parse(cell: &[u8]) -> Option<Stamp> {
    let (date, rest) = cell.split_first_chunk::<10>()?;
    if date[4] != b'-' || date[7] != b'-' {
        return None;
    }
    let date = Date::new(digits(&date[..4])? as i16, digits(&date[5..7])? as i8, digits(&date[8..])? as i8).ok()?;
    if rest.is_empty() {
        return Some(Stamp::Local(midnight(date)));
    }
    let (time, rest) = rest.split_first_chunk::<9>()?;
    if !matches!(time[0], b'T' | b' ') || time[3] != b':' || time[6] != b':' {
        return None;
    }
    let (micros, zone) = fraction(rest);
    let written =
        midnight(date) + time_of_day(digits(&time[1..3])?, digits(&time[4..6])?, digits(&time[7..])?)? + micros;
    match zone {
        b"" => Some(Stamp::Local(written)),
        b"Z" => Some(Stamp::Utc(written)),
        _ => Some(Stamp::Utc(written - offset(zone)?)),
    }
}
