//! Lengths of time, as users write them.

use std::time::Duration;

/// A number with `ms`, `s`, `m` or `h`, or several of those. A bare number is seconds.
pub fn duration(text: &str) -> Option<Duration> {
    let text = text.trim().to_lowercase();
    let (mut rest, mut seconds) = (text.as_str(), 0.0);
    loop {
        let (number, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        let scale = match unit.trim() {
            "ms" => 0.001,
            "" | "s" | "sec" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        seconds += scale * number.parse::<f64>().ok()?;
        if tail.is_empty() {
            return Duration::try_from_secs_f64(seconds).ok();
        }
        rest = tail;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_add_up_and_a_bare_number_is_seconds() {
        for (text, millis) in [("1h 30m 1.5s", 5_401_500), ("90", 90_000), (" 250 MS", 250), ("0", 0)] {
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
