//! Finds the header among titles and comments, and with it the delimiter.

use super::split::{Quoting, Record, Split};
use crate::file::json::Extractor;
use crate::file::window::{Window, first_line, line_end};
use crate::mapping::{self, Column};
use crate::row::{Place, Stop};
use crate::time;

const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', 0x01];
const MOST_LINES_ABOVE: u64 = 100;

pub struct Header {
    pub delimiter: u8,
    pub names: Vec<String>,
    /// Lines and bytes from the beginning of the text to the end of the header.
    pub lines: u64,
    pub bytes: usize,
    /// Lines above the header that are not blank.
    pub titles: u64,
}

/// Where a column's text is.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Field(usize),
    /// Inside a field that holds JSON.
    Nested,
    Absent,
}

pub struct Layout {
    pub origins: Vec<Origin>,
    /// The fields that hold JSON with a column inside.
    pub documents: Vec<(usize, Extractor)>,
    pub width: usize,
    /// Not counting nameless fields at the end.
    pub named_width: usize,
}

impl Layout {
    pub fn new(columns: &[Column], names: &[String]) -> Result<Layout, String> {
        let mut origins = Vec::new();
        let mut paths = vec![Vec::new(); names.len()];
        for (number, column) in columns.iter().enumerate() {
            origins.push(match column.find_outer(names)? {
                Some((field, "")) => Origin::Field(field),
                Some((field, path)) => {
                    paths[field].push((number, path.to_owned()));
                    Origin::Nested
                }
                None => Origin::Absent,
            });
        }
        mapping::require(columns, |column| origins[column] != Origin::Absent, names)?;
        let documents = paths.into_iter().enumerate().filter(|(_, paths)| !paths.is_empty());
        Ok(Layout {
            origins,
            documents: documents.map(|(field, paths)| (field, Extractor::new(paths, columns.len()))).collect(),
            width: names.len(),
            named_width: names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
        })
    }
}

/// The first line that names the columns. Failing that, the line that comes nearest tells what is wrong.
pub fn find(window: &Window, columns: &[Column]) -> Result<(Header, Layout), Stop> {
    let mut nearest: Option<(usize, Header)> = None;
    for header in candidates(window) {
        if let Ok(layout) = Layout::new(columns, &header.names) {
            return Ok((header, layout));
        }
        let named = columns.iter().filter(|column| column.find_outer(&header.names) != Ok(None)).count();
        if named >= 2 && nearest.as_ref().is_none_or(|(most, _)| named > *most) {
            nearest = Some((named, header));
        }
    }
    let Some(header) = nearest.map(|(_, header)| header).or_else(|| guess(window)) else {
        let names: Vec<&str> = columns.iter().filter(|it| !it.is_optional).map(|it| it.name.as_str()).collect();
        return Err(Stop::Whole(format!(
            "it is neither JSON Lines nor Parquet, and has no header in its first {MOST_LINES_ABOVE} lines. \
             A CSV file needs a line such as: {}",
            names.join(",")
        )));
    };
    Err(Stop::At(Place::Line(header.lines), Layout::new(columns, &header.names).err().unwrap_or_default()))
}

/// Without knowing any name: of the lines that hold mostly words, the first of the widest above the data.
pub fn guess(window: &Window) -> Option<Header> {
    let filled = |header: &Header| header.names.iter().filter(|name| !name.is_empty()).count();
    let mut best: Option<Header> = None;
    let mut widest_data = 0;
    for line in candidates(window) {
        if line.names.iter().any(|name| time::is_time(name.as_bytes())) {
            widest_data = widest_data.max(filled(&line));
        } else if filled(&line) > best.as_ref().map_or(1, filled).max(widest_data) {
            best = Some(line);
        }
    }
    best.filter(|header| header.names.len() >= widest_data && !header.names.iter().any(|name| name.contains('\0')))
}

/// Each of the first lines, split at each delimiter.
fn candidates(window: &Window) -> impl Iterator<Item = Header> {
    let text = window.bytes();
    let starts = std::iter::successors(Some((0, 0)), move |&(start, titles)| {
        let line = first_line(&text[start..]);
        let end = start + line.len() + line_end(&text[start + line.len()..]);
        (end < text.len()).then(|| (end, titles + u64::from(line.iter().any(u8::is_ascii_alphanumeric))))
    });
    (0..MOST_LINES_ABOVE).zip(starts).flat_map(move |(above, (start, titles))| {
        DELIMITERS.into_iter().filter_map(move |delimiter| {
            let mut record = Record::new(delimiter);
            let Split::Record { bytes, lines } = record.split(&text[start..], window.is_last(), Quoting::Doubled)
            else {
                return None;
            };
            let names = record.texts(&text[start..]);
            Some(Header { delimiter, names, lines: above + lines, bytes: start + bytes, titles })
        })
    })
}
