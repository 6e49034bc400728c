//! Lengths of time, as users write them.

use std::time::Duration;

/// A number with `ms`, `s`, `m` or `h`, or several of those. A bare number is seconds.
pub fn duration(text: &str) -> Option<Duration> {
    let text = text.trim().to_lowercase();
    let unit = if text.ends_with(|c: char| c.is_ascii_digit()) { "s" } else { "" };
    format!("{text}{unit}").parse::<jiff::SignedDuration>().ok()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_add_up_and_a_bare_number_is_seconds() {
        for (text, millis) in [
            ("1h 30m 1.5s", 5_401_500),
            ("90", 90_000),
            (" 250 MS", 250),
            ("0", 0),
            ("1m30", 90_000),
            ("1.5min", 90_000),
        ] {
            assert_eq!(duration(text), Some(Duration::from_millis(millis)), "{text}");
        }
        for text in ["", "s", "-1s", "2d", "1e3"] {
            assert_eq!(duration(text), None, "{text}");
        }
    }

    #[test]
    fn a_damaged_time_is_refused_or_has_a_number() {
        fuzz::each_variation(&["1h 30m 1.5s", "90", "250ms"], |text| {
            assert!(duration(text).is_none() || text.contains(|c: char| c.is_ascii_digit()));
        });
    }
}
