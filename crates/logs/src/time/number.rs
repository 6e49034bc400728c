//! Times that are numbers. Over the years that a log can have, the size of a number tells its kind.

use super::{Fault, MICROS_A_DAY, MICROS_A_SECOND, Stamp, micros_at};
use jiff::Timestamp;
use jiff::civil::DateTime;
use std::ops::Range;

/// From 1973 to 2199.
const EPOCH_SECONDS: Range<i64> = 100_000_000..7_258_118_400;
/// A spreadsheet's days, from 1982 to 2118.
const SERIAL_DAYS: Range<f64> = 30_000.0..80_000.0;
const SERIAL_OF_1970: f64 = 25_569.0;
/// A spreadsheet that rounds an epoch to 1.71E+09 has lost the day.
const FEWEST_SIGNIFICANT_DIGITS: usize = 7;

const UNKNOWN_KIND: Fault = Fault::Invalid("a number that is no epoch time, spreadsheet date or YYYYMMDD");

/// `None` if the text is no number.
pub fn parse(text: &str) -> Option<Result<Stamp, Fault>> {
    let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let (micros, exponent) = fraction(rest.as_bytes());
    let float = || text.replace(',', ".").parse::<f64>().ok();
    match exponent {
        _ if whole.is_empty() => return None,
        [] => {}
        [b'e' | b'E', ..] => {
            let significant = text.len() - exponent.len() - 1;
            return float().map(|number| match significant {
                FEWEST_SIGNIFICANT_DIGITS.. => epoch(number as i64, 0),
                _ => Err(Fault::Invalid("rounded too far to tell the day; export all its digits")),
            });
        }
        _ => return None,
    }
    // As an epoch, YYYYMMDDhhmm would lie in the 1970s, and YYYYMMDDhh after 2033.
    let is_to_come = || whole.parse().is_ok_and(|second: i64| second > Timestamp::now().as_second());
    if whole.starts_with("20")
        && (whole.len() == 12 || (whole.len() == 10 && is_to_come()))
        && let Some(written) = compact(whole)
    {
        return Some(Ok(Stamp::Local(written)));
    }
    Some(match whole.len() {
        5 => serial(float()?),
        8 | 14 => compact(whole).map(Stamp::Local).ok_or(UNKNOWN_KIND),
        _ => whole.parse().map_err(|_| UNKNOWN_KIND).and_then(|number| epoch(number, micros)),
    })
}

/// For an epoch time in seconds, or their thousandths, millionths or billionths: a numerator and a denominator.
pub fn micros_per_unit(number: i64) -> Option<(i64, i64)> {
    let units = [(MICROS_A_SECOND, 1), (1_000, 1), (1, 1), (1, 1_000)];
    units.into_iter().find(|(times, over)| EPOCH_SECONDS.contains(&(number / (MICROS_A_SECOND * over / times))))
}

fn epoch(number: i64, millionths: i64) -> Result<Stamp, Fault> {
    let (times, over) = micros_per_unit(number).ok_or(UNKNOWN_KIND)?;
    Ok(Stamp::Utc(number * times / over + millionths * times / MICROS_A_SECOND))
}

fn serial(days: f64) -> Result<Stamp, Fault> {
    // The fraction is not exact, and midnight must not fall on the day before.
    let millis = ((days - SERIAL_OF_1970) * (MICROS_A_DAY / 1_000) as f64).round() as i64;
    if SERIAL_DAYS.contains(&days) { Ok(Stamp::Local(millis * 1_000)) } else { Err(UNKNOWN_KIND) }
}

/// YYYYMMDD, and as much of hhmmss as there is.
fn compact(digits: &str) -> Option<i64> {
    let written = DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")).ok()?;
    Some(micros_at(written.date(), written.time()))
}

/// The millionths of a decimal fraction, if the text begins with one, and the rest.
fn fraction(bytes: &[u8]) -> (i64, &[u8]) {
    let [b'.' | b',', rest @ ..] = bytes else { return (0, bytes) };
    let (places, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let digit = |place: usize| places.get(place).map_or(0, |digit| i64::from(digit - b'0'));
    ((0..6).fold(0, |micros, place| micros * 10 + digit(place)), rest)
}
