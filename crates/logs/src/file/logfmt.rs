//! logfmt: `time=… level=info msg="order paid"`.

use super::window::Window;
use crate::mapping::{self, Column, folded};
use crate::row::{Cells, Consumer, Stop};
use rustc_hash::FxHashMap;

const LINES_TO_TELL: usize = 20;
const MOST_NAMES: usize = 500;

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.trim_ascii().is_empty())
}

pub fn begins(text: &[u8]) -> bool {
    let is_record = |line: &&[u8]| {
        let is_key = |key: &[u8]| {
            !key.is_empty() && key.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-.@".contains(byte))
        };
        let count = pairs(line).filter(|(key, value)| value.is_some() && is_key(key)).count();
        count > 1 && 2 * count >= pairs(line).count() && !line.contains(&b'\t')
    };
    // A table's cells may hold such text too, but not its header.
    let has_header =
        lines(text).next().is_some_and(|first| !is_record(&first) && first.iter().any(|byte| b",;\t|".contains(byte)));
    !has_header
        && 2 * lines(text).take(LINES_TO_TELL).filter(is_record).count() > lines(text).take(LINES_TO_TELL).count()
}

pub fn names(text: &[u8]) -> Vec<String> {
    let mut names: Vec<&[u8]> = Vec::new();
    for (key, _) in lines(text).flat_map(pairs).filter(|(_, value)| value.is_some()) {
        names.extend((names.len() < MOST_NAMES && !names.contains(&key)).then_some(key));
    }
    names.into_iter().map(|name| crate::value::decoded(name).into_owned()).collect()
}

pub fn read(window: &mut Window, columns: &[Column], consumer: &mut impl Consumer) -> Result<(), Stop> {
    let (first_names, mut cells, mut is_seen) =
        (names(window.bytes()), Cells::new(columns.len()), vec![false; columns.len()]);
    let mut targets: FxHashMap<Box<[u8]>, Vec<usize>> = FxHashMap::default();
    window.each_line(|line, place| {
        cells.clear();
        let mut has_pair = false;
        for (key, value) in pairs(line).filter_map(|(key, value)| Some((key, value?))) {
            if !targets.contains_key(key) {
                let name = folded(&crate::value::decoded(key));
                targets
                    .insert(key.into(), (0..columns.len()).filter(|&it| folded(&columns[it].name) == name).collect());
            }
            for &column in &targets[key] {
                unescape(value, cells.start(column));
                is_seen[column] = true;
            }
            has_pair = true;
        }
        // Keys that are data would fill memory.
        if targets.len() > MOST_NAMES {
            targets.clear();
        }
        if has_pair {
            consumer.offer(&mut cells, place)
        } else {
            consumer.reject(place, "it has no key=value".into());
            Ok(())
        }
    })?;
    mapping::require(columns, |column| is_seen[column], &first_names).map_err(Stop::Whole)
}

/// Each word, with its value as it is written if it has one.
fn pairs(mut rest: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let end_of = |text: &[u8], also: u8| {
            text.iter().position(|&byte| byte == also || byte.is_ascii_whitespace()).unwrap_or(text.len())
        };
        let key = rest.split_off(..end_of(rest, b'=')).filter(|key| !key.is_empty() || !rest.is_empty())?;
        let Some(after) = rest.strip_prefix(b"=") else { return Some((key, None)) };
        let mut is_escaped = true;
        let closes = |&byte: &u8| {
            !std::mem::replace(&mut is_escaped, false)
                && (byte == b'"' || std::mem::replace(&mut is_escaped, byte == b'\\'))
        };
        let length = match after.first() {
            Some(b'"') => after.iter().position(closes).map_or(after.len(), |end| end + 1),
            _ => end_of(after, b' '),
        };
        rest = &after[length..];
        Some((key, Some(&after[..length])))
    })
}

fn unescape(value: &[u8], cell: &mut Vec<u8>) {
    match value {
        [b'"', content @ .., b'"'] => {
            cell.extend(serde_json::from_slice(value).map_or(content.to_vec(), String::into_bytes))
        }
        _ => cell.extend(value),
    }
}
