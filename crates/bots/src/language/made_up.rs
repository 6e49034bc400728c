//! Values that stand in for those of a recording, which are never kept.

use super::functions::{unique, uuid};
use flows::Day;
use minijinja::Value;

pub const KINDS: &str = "text, email, password, phone, url, uuid, date, time, past date, past time, unknown number, \
                         and text, digits or hex with a length, as in 'text 300'";

const LONGEST: usize = 10_000_000;
const DAYS_AWAY: i32 = 30;

/// Texts differ each time, so that none is refused as taken. Addresses and numbers are reserved for examples.
pub fn made_up(kind: &str) -> Option<Value> {
    let word = || format!("bot{}", &unique()[..12]);
    let day = |offset| Day(Day::today().0 + offset);
    Some(Value::from(match kind {
        "text" => word(),
        "email" => format!("{}@example.com", word()),
        "password" => format!("Aa1!{}", unique()),
        "phone" => format!("+120255501{}", of_length("digits", 2)?),
        "url" => format!("https://example.com/{}", word()),
        "uuid" => uuid(),
        "date" => day(DAYS_AWAY).to_string(),
        "past date" => day(-DAYS_AWAY).to_string(),
        "time" => format!("{}T12:00:00Z", day(DAYS_AWAY)),
        "past time" => format!("{}T12:00:00Z", day(-DAYS_AWAY)),
        // It fits the smallest type that ids are commonly stored in.
        "unknown number" => return Some(Value::from(i32::MAX - 1)),
        _ => {
            let (kind, length) = kind.split_once(' ')?;
            of_length(kind, length.parse().ok().filter(|&length| length <= LONGEST)?)?
        }
    }))
}

fn of_length(kind: &str, length: usize) -> Option<String> {
    let alphabet: &[u8] = match kind {
        "text" => b"abcdefghijklmnop",
        "digits" => b"1234567891234567",
        "hex" => b"0123456789abcdef",
        _ => return None,
    };
    let random = unique() + &unique();
    let places = random.chars().filter_map(|digit| digit.to_digit(16));
    Some(places.cycle().take(length).map(|place| char::from(alphabet[place as usize])).collect())
}
