//! The report as JSON. It reads back without loss, so that every other format can be made from a saved one.

use crate::{FORMAT, Report};
use serde::{Deserialize, Serialize};

/// Control characters are all escaped, so the text is as safe on a terminal as it is in a pipe.
pub fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("results are plain data");
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars().chain(['\n']) {
        if c.is_control() && c != '\n' {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// The error completes a sentence that starts with the file's name.
pub fn from_json(text: &str) -> Result<Report, String> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }

    let refusal = |error: serde_json::Error| match error.is_eof() {
        true => "is empty or cut off.\nRun the command that wrote it again.".to_owned(),
        false => format!("is not a JSON report of a Java command: {error}.\nWrite one with --shard or --format json."),
    };
    match serde_json::from_str(text).map_err(refusal)? {
        Head { format } if format > FORMAT => {
            Err(format!("has format {format}, and this mantic reads format {FORMAT}.\nUpgrade mantic."))
        }
        _ => serde_json::from_str(text).map_err(refusal),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_control_character_is_left_for_a_terminal_filter_to_drop() {
        assert_eq!(super::json(&"a\u{7f}\u{9b}\u{1b}é"), "\"a\\u007f\\u009b\\u001bé\"\n");
    }
}
