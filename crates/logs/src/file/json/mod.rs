//! JSON Lines, and also one JSON list of objects, or objects that are indented over many lines.

mod paths;
mod scan;

pub use scan::Extractor;

use super::window::{LONGEST_RECORD, Window, first_line, line_end, line_ends};
use crate::mapping::{self, Column};
use crate::row::{Consumer, Place, Stop};
use scan::Fault;
use serde_json::Value;

const MOST_LINES_ABOVE: usize = 20;
/// A column that so many records lack is misnamed, and the rest need not be read to say so.
const RECORDS_TO_FIND_A_COLUMN: u64 = 100_000;

/// Comments, a title or a damaged line may come first.
pub fn begins(text: &[u8]) -> bool {
    let mut lines =
        text.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii).filter(|it| !it.is_empty());
    let is_record = |line: &[u8]| line.starts_with(b"{\"") && line.ends_with(b"}");
    let is_start = |line: &[u8]| line.starts_with(b"{") || opens_list(line) || line == b"[";
    let first = lines.clone().find(|line| !is_comment(line));
    first.is_some_and(is_start)
        || (!text.contains(&0) && lines.by_ref().take(MOST_LINES_ABOVE).any(is_record) && {
            lines.take(MOST_LINES_ABOVE).filter(|line| !is_record(line)).count() <= 1
        })
}

fn is_comment(line: &[u8]) -> bool {
    [&b"#"[..], b"//", b"```"].iter().any(|mark| line.starts_with(mark))
}

fn opens_list(text: &[u8]) -> bool {
    text.strip_prefix(b"[").is_some_and(|rest| matches!(rest.trim_ascii_start().first(), Some(b'{' | b']')))
}

pub fn read(window: &mut Window, columns: &[Column], consumer: &mut impl Consumer) -> Result<(), Stop> {
    let paths = columns.iter().enumerate().map(|(number, column)| (number, column.name.clone()));
    let mut extractor = Extractor::new(paths.collect(), columns.len());
    let mut unseen = Unseen::new(columns, window.bytes());
    let mut gaps = Gaps::default();
    while gaps.pass(window)? {
        let (text, place) = (window.bytes(), Place::Line(window.line));
        let fault = match text[0] {
            b'{' => match extractor.read(text) {
                Ok((length, has_breaks)) => {
                    window.advance(length, if has_breaks { line_ends(&text[..length]) } else { 0 });
                    unseen.note(&extractor)?;
                    consumer.offer(&mut extractor.cells, place)?;
                    gaps.indent = None;
                    continue;
                }
                Err(Fault::Incomplete) if window.extend()? => continue,
                Err(fault) => explain(&fault, window.bytes()),
            },
            _ => "it is not a JSON object".to_owned(),
        };
        if gaps.is_in_list && gaps.indent.is_none() {
            // With the list on one line, there is no telling where the next record begins.
            return Err(Stop::At(place, format!("{fault}. Export it again, as JSON Lines if you can.")));
        }
        consumer.reject(place, fault);
        gaps.pass_record(window)?;
    }
    if gaps.is_in_list {
        consumer.reject(Place::Line(window.line), "the list is not closed, so the log may be cut short".into());
    }
    unseen.check(|_| true)
}

fn explain(fault: &Fault, text: &[u8]) -> String {
    match *fault {
        Fault::Incomplete if text.len() >= LONGEST_RECORD => format!("it is longer than {} MB", LONGEST_RECORD >> 20),
        Fault::Expected(at, what) if at < first_line(text).len() => {
            format!("it is not valid JSON: expected {what} at column {}", at + 1)
        }
        _ => "it is not valid JSON: the object is cut short or damaged".to_owned(),
    }
}

/// What lies between records.
struct Gaps {
    is_in_list: bool,
    /// The indentation of the current line, if no record has ended on it yet.
    indent: Option<usize>,
}

impl Default for Gaps {
    fn default() -> Gaps {
        Gaps { is_in_list: false, indent: Some(0) }
    }
}

impl Gaps {
    /// False at the end of the text.
    #[inline]
    fn pass(&mut self, window: &mut Window) -> Result<bool, Stop> {
        const LOOKAHEAD: usize = 256;
        loop {
            window.hold(LOOKAHEAD)?;
            let text = window.bytes();
            match text {
                [] => return Ok(false),
                [b'{', ..] => return Ok(true),
                [b'\n' | b'\r', ..] => {
                    window.advance(line_end(text), 1);
                    self.indent = Some(0);
                }
                // 0x1E is the record separator of RFC 7464.
                [b' ' | b'\t' | b',' | 0x1A | 0x1E, ..] => {
                    window.advance(1, 0);
                    self.indent = self.indent.map(|indent| indent + 1);
                }
                [0xEF, 0xBB, 0xBF, ..] => window.advance(3, 0),
                [b'[', ..] if !self.is_in_list && opens_list(text) => {
                    window.advance(1, 0);
                    (self.is_in_list, self.indent) = (true, None);
                }
                [b']', ..] if self.is_in_list => {
                    window.advance(1, 0);
                    self.is_in_list = false;
                }
                _ if is_comment(text) => {
                    window.skip_line()?;
                    self.indent = Some(0);
                }
                _ => return Ok(true),
            }
        }
    }

    /// Of a damaged record: its line, or if it is indented over many, all up to its closing brace.
    fn pass_record(&mut self, window: &mut Window) -> Result<(), Stop> {
        let mut is_inside = first_line(window.bytes()).trim_ascii() == b"{";
        let own_indent = self.indent.replace(0).unwrap_or(0);
        window.skip_line()?;
        while is_inside {
            window.hold(own_indent + 1)?;
            let indent = window.bytes().iter().take_while(|byte| b" \t".contains(byte)).count();
            is_inside = indent > own_indent;
            if is_inside || window.bytes().get(indent) == Some(&b'}') {
                window.skip_line()?;
            }
        }
        Ok(())
    }
}

/// JSON has no header, so a column is known to be missing only when no record has had it.
struct Unseen<'a> {
    columns: &'a [Column],
    unseen: Vec<usize>,
    records: u64,
    head: Vec<u8>,
}

impl<'a> Unseen<'a> {
    fn new(columns: &'a [Column], head: &[u8]) -> Unseen<'a> {
        let unseen = (0..columns.len()).filter(|&column| !columns[column].is_optional).collect();
        Unseen { columns, unseen, records: 0, head: head.to_vec() }
    }

    #[inline]
    fn note(&mut self, extractor: &Extractor) -> Result<(), Stop> {
        if !self.unseen.is_empty() {
            self.unseen.retain(|&column| !extractor.cells.has(column));
            self.records += 1;
            if self.records == RECORDS_TO_FIND_A_COLUMN {
                self.check(|column| column == mapping::Mapping::TIME)?;
            }
        }
        Ok(())
    }

    fn check(&self, matters: impl Fn(usize) -> bool) -> Result<(), Stop> {
        let is_there = |column| !self.unseen.contains(&column) || !matters(column);
        if self.records == 0 || (0..self.columns.len()).all(is_there) {
            return Ok(());
        }
        let hint =
            "\nIf the rows are a list inside one object, take them out: jq -c '.rows[]' LOG | mantic flows ingest -";
        let hint = if self.records == 1 && self.unseen.contains(&mapping::Mapping::TIME) { hint } else { "" };
        mapping::require(self.columns, is_there, &names(&self.head)).map_err(|cause| Stop::Whole(cause + hint))
    }
}

/// The paths in the first records.
pub fn names(text: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    let mut extractor = Extractor::new(Vec::new(), 0);
    let mut rest = text;
    for _ in 0..super::ROWS_TO_LOOK_AT {
        let Some(start) = memchr::memchr(b'{', rest) else { break };
        rest = &rest[start..];
        let length = match extractor.read(rest) {
            Ok((length, _)) => length,
            Err(Fault::Incomplete) => break,
            Err(_) => first_line(rest).len(),
        };
        if let Ok(record) = serde_json::from_str(&crate::value::decoded(&rest[..length])) {
            collect(&record, "", &mut names);
        }
        rest = &rest[length..];
    }
    // A field that is null in one record may be an object in another.
    let has_inner =
        |name: &String| names.iter().any(|other| other.strip_prefix(name).is_some_and(|it| it.starts_with('.')));
    names.iter().filter(|name| !has_inner(name)).cloned().collect()
}

fn collect(value: &Value, path: &str, names: &mut Vec<String>) {
    const MOST_NAMES: usize = 500;
    let inner = value.as_str().filter(|text| text.starts_with('{')).and_then(|text| serde_json::from_str(text).ok());
    match inner.as_ref().unwrap_or(value) {
        Value::Object(fields) => {
            for (key, value) in fields {
                collect(value, &if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, names);
            }
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().for_each(|it| collect(it, path, names))
        }
        _ if names.len() < MOST_NAMES && !names.iter().any(|name| name == path) => names.push(path.to_owned()),
        _ => {}
    }
}
