//! The text of a cell as a value, a set or a count.

use serde_json::Value;
use std::borrow::Cow;
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

const DEFAULT_SEPARATORS: [char; 4] = ['|', ';', ',', '\n'];
/// How databases and pandas export a missing value.
const NULLS: [&str; 5] = ["\\N", "NULL", "null", "NaN", "nan"];
/// How Python, pandas and spreadsheets print a list that is not there. As one value among others, these stay.
const NO_LISTS: [&str; 5] = ["None", "<NA>", "N/A", "#N/A", "()"];
/// How Scala, R and Python print a list.
const LIST_CALLS: [&str; 6] = ["WrappedArray", "ArraySeq", "List", "Set", "c", "set"];
/// Far beyond any real count, and small enough for sums to fit a database's integer.
const LARGEST_COUNT: f64 = 1e15;

/// One value. A JSON list stands for its items, joined by `|`.
pub fn text(cell: &str) -> Result<String, String> {
    let cell = trimmed(cell);
    match json_items(cell) {
        Some(items) => Ok(items?.join("|")),
        None => Ok(cleaned(cell)),
    }
}

/// A list as JSON, as Python, DuckDB or PostgreSQL print one, or with separators.
pub fn set(cell: &str, separator: Option<&str>) -> Result<BTreeSet<String>, String> {
    let cell = trimmed(cell);
    let within = |open, close| cell.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close));
    let call = || {
        let (name, items) = cell.strip_suffix(')')?.split_once('(')?;
        (LIST_CALLS.contains(&name) || (name.is_empty() && items.starts_with('\''))).then_some(items)
    };
    let is_broken = || format!("is a list that is cut short or wrongly quoted: {}", excerpt(cell));
    let items = if NO_LISTS.contains(&cell) {
        Vec::new()
    } else if let Some(items) = json_items(cell) {
        items?
    } else if let Some(content) = within('[', ']').or_else(|| within('{', '}')).or_else(call) {
        quoted_items(content).ok_or_else(is_broken)?
    } else if cell.starts_with("[\"") || cell.starts_with("['") {
        return Err(is_broken());
    } else if let Some(separator) = separator {
        cell.split(separator).map(cleaned).collect()
    } else {
        cell.split(DEFAULT_SEPARATORS).map(cleaned).collect()
    };
    Ok(items.into_iter().filter(|item| !item.is_empty()).collect())
}

/// `None` unless the cell is a JSON list or object.
fn json_items(cell: &str) -> Option<Result<Vec<String>, String>> {
    fn flatten(value: Value, items: &mut Vec<String>) -> Result<(), String> {
        match value {
            Value::Null => {}
            Value::String(text) => items.push(cleaned(&text)),
            Value::Bool(_) | Value::Number(_) => items.push(value.to_string()),
            Value::Array(values) => values.into_iter().try_for_each(|value| flatten(value, items))?,
            // Keeping it whole could bring personal data into the ledger.
            Value::Object(fields) => {
                if let Some(key) = fields.keys().next() {
                    return Err(format!("holds an object; map one of its fields, such as {}", excerpt(key)));
                }
            }
        }
        Ok(())
    }
    if !cell.starts_with(['[', '{']) {
        return None;
    }
    let mut items = Vec::new();
    Some(flatten(serde_json::from_str(cell).ok()?, &mut items).map(|()| items))
}

/// Items between commas, each bare or in quotes of either kind.
fn quoted_items(content: &str) -> Option<Vec<String>> {
    let mut items = Vec::new();
    let mut rest = content.trim_start();
    while !rest.is_empty() {
        let mut chars = rest.chars();
        if let Some(quote @ ('"' | '\'')) = chars.next() {
            let mut item = String::new();
            loop {
                match chars.next()? {
                    '\\' => item.push(chars.next()?),
                    c if c == quote => break,
                    c => item.push(c),
                }
            }
            items.push(cleaned(&item));
            // NumPy puts only spaces between quoted items.
            rest = chars.as_str().trim_start();
            rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
        } else {
            let (item, after) = rest.split_once(',').unwrap_or((rest, ""));
            items.push(cleaned(item));
            rest = after.trim_start();
        }
    }
    Some(items)
}

/// Setting the decoder up would take longer than all else that is done with a row, and most cells need none.
pub fn decoded(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell).map_or_else(|_| text::decode(cell, None), Cow::Borrowed)
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200B}' | '\u{FEFF}'))
}

/// Texts that look the same are the same.
fn cleaned(text: &str) -> String {
    let text = trimmed(text);
    if NULLS.contains(&text) { String::new() } else { text.replace("\r\n", "\n").nfc().collect() }
}

pub fn is_blank(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    cell.is_empty() || NULLS.iter().any(|null| null.as_bytes() == cell)
}

/// A whole number that is not negative, also as a spreadsheet writes one: `1,200`, `12.0`, `1.2E+03`.
pub fn count(cell: &[u8]) -> Result<u64, String> {
    if (1..=15).contains(&cell.len()) && cell.iter().all(u8::is_ascii_digit) {
        return Ok(cell.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')));
    }
    let written = decoded(cell);
    let number: String = trimmed(&written).nfkc().collect();
    let groups = |mark: char| {
        let groups: Vec<&str> = number.split(mark).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
        if is_grouped { groups.len() } else { 0 }
    };
    let plain = match [',', ' ', '\'', '.'].into_iter().find(|&mark| groups(mark) > 1) {
        Some('.') if groups('.') == 2 => {
            return Err(format!(
                "is {}, where the point may mark thousands or decimals; leave it out",
                excerpt(&number)
            ));
        }
        Some(mark) => number.replace(mark, ""),
        None => number.replace(',', "."),
    };
    match plain.parse::<f64>() {
        Ok(count) if (0.0..=LARGEST_COUNT).contains(&count) && count.fract() == 0.0 => Ok(count as u64),
        _ if number.is_empty() => Err("is empty".into()),
        _ => Err(format!("is {}, not a whole number from 0 to 10^15", excerpt(&written))),
    }
}

/// Enough of a value to recognise it in a message of one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 48;
    let start: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{FFFD}' } else { c }).collect();
    format!("`{start}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_list_gives_the_same_set() {
        let expected = BTreeSet::from(["hate speech".to_owned(), "spam".to_owned()]);
        for cell in [
            r#"["spam", "hate speech", null, "spam"]"#,
            "['spam', 'hate speech']",
            "['spam' 'hate speech']",
            "('spam', 'hate speech',)",
            "[spam, hate speech]",
            "WrappedArray(spam, hate speech)",
            r#"c("spam", "hate speech")"#,
            r#"{spam,"hate speech",NULL}"#,
            " spam | hate speech |",
            "hate speech;spam",
            "spam, hate speech",
        ] {
            assert_eq!(set(cell, None), Ok(expected.clone()), "{cell}");
        }
        for cell in ["", " ", "[]", "{}", "set()", "None", "NaN", "null", "\\N", "[\"\"]"] {
            assert_eq!(set(cell, None), Ok(BTreeSet::new()), "{cell}");
        }
        assert_eq!(set("a, b|c", Some("|")).unwrap().first().unwrap(), "a, b");
        assert!(set(r#"["spam", "ha"#, None).unwrap_err().contains("cut short"));
        assert!(set(r#"[{"type": "ban"}]"#, None).unwrap_err().contains("such as `type`"));
    }

    #[test]
    fn a_json_list_keeps_whatever_its_items_hold() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = ['a', ',', '|', ';', '"', '\'', '\\', '[', ']', '{', 'é', ' ', '\n'];
        for _ in 0..2_000 {
            let mut word = || (0..random.usize(..6)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let words: [String; 3] = [word(), word(), word()];
            let items: BTreeSet<String> = words.iter().map(|word| format!("<{word}>")).collect();
            assert_eq!(set(&serde_json::to_string(&items).unwrap(), None), Ok(items));
            if let Ok(items) = set(&words.concat(), None) {
                assert!(items.iter().all(|item| !item.is_empty() && item.trim() == item), "{words:?}");
            }
        }
    }

    #[test]
    fn counts_are_read_as_spreadsheets_write_them() {
        for cell in ["1200", " 1200 ", "1,200", "1\u{A0}200", "1'200", "1200.0", "1200,0", "1.2E+03", "１２００"] {
            assert_eq!(count(cell.as_bytes()), Ok(1200), "{cell}");
        }
        assert_eq!(count(b"1.200.000"), Ok(1_200_000));
        for cell in ["1.200", "-1", "1.5", "0,200", "NaN", "inf", "n/a", "", "99999999999999999999"] {
            assert!(count(cell.as_bytes()).is_err(), "{cell}");
        }
    }
}
