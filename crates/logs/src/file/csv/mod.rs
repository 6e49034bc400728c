//! CSV, TSV and their kin.

mod header;
mod split;

use super::json::Extractor;
use super::window::{Window, first_line};
use crate::mapping::{Column, Mapping};
use crate::row::{Consumer, Place, Refusal, Row, Stop};
use crate::time::is_time;
use header::{Layout, Origin};
use split::{Quoting, Record, Split};
use text::counted;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const BAD_QUOTE: &str = "a quote is not closed, or one inside a quoted field is not doubled";

pub fn names(window: &Window) -> Vec<String> {
    let Some(header) = header::guess(window) else { return Vec::new() };
    let (mut record, mut rows) = (Record::new(header.delimiter), &window.bytes()[header.bytes..]);
    // By field, those of its cells that hold JSON, each on a line.
    let mut documents = vec![Vec::new(); header.names.len()];
    for _ in 0..super::ROWS_TO_LOOK_AT {
        let Split::Record { bytes: bytes @ 1.., .. } = record.split(rows, window.is_last(), Quoting::Doubled) else {
            break;
        };
        for (field, document) in documents.iter_mut().enumerate() {
            let cell = record.field(field, rows, &mut Vec::new()).trim_ascii().to_vec();
            if matches!(cell.first(), Some(b'{' | b'[')) {
                document.extend(cell.into_iter().chain([b'\n']));
            }
        }
        rows = &rows[bytes..];
    }
    let mut names = Vec::new();
    for (field, name) in header.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let inner = super::json::names(&documents[field]);
        names.extend(inner.iter().map(|path| format!("{name}.{path}")));
        names.extend(inner.is_empty().then(|| name.clone()));
    }
    names
}

pub fn read(window: &mut Window, columns: &[Column], consumer: &mut impl Consumer) -> Result<(), Stop> {
    let (header, layout) = header::find(window, columns)?;
    if header.titles > 0 {
        consumer.remark(format!("skipped {} above the header", counted(header.titles, "line")));
    }
    window.advance(header.bytes, header.lines);
    let mut table = Table { record: Record::new(header.delimiter), layout, scratch: Vec::new() };
    while !window.bytes().is_empty() || window.extend()? {
        let (text, place) = (window.bytes(), Place::Line(window.line));
        let (extent, cause) = match table.split(text, window.is_last()) {
            Reading::Row { bytes, lines } => match table.offer(text, place, consumer) {
                Ok(()) => {
                    if lines > 1 && table.has_row_inside(&text[..bytes]) {
                        let last = window.line + lines - 1;
                        consumer.warn(
                            place,
                            format!("a quote makes one row of lines that look like rows, up to line {last}"),
                        );
                    }
                    window.advance(bytes, lines);
                    continue;
                }
                Err(Refusal::Row(cause)) => (Some((bytes, lines)), cause),
                Err(Refusal::Log(cause)) => return Err(Stop::At(place, cause)),
                Err(Refusal::Stop(stop)) => return Err(*stop),
            },
            Reading::Incomplete if window.extend()? => continue,
            Reading::Incomplete => (None, BAD_QUOTE.to_owned()),
            Reading::Bad(cause) => (None, cause),
        };
        let line = first_line(window.bytes());
        if let Some(layout) = table.as_header(line, columns) {
            table.layout = layout;
        } else if !is_rule(line, header.delimiter) {
            consumer.reject(place, cause);
        }
        // What looked like a record of several lines may be several rows, so only its first line is given up.
        match extent {
            Some((bytes, lines)) => window.advance(bytes, lines),
            None => window.skip_line()?,
        }
    }
    Ok(())
}

/// A blank line, one that underlines the header, or the end-of-file mark of DOS.
fn is_rule(line: &[u8], delimiter: u8) -> bool {
    line.iter().all(|byte| b"-=+:` \t\x1A\"".contains(byte) || *byte == delimiter)
}

struct Table {
    record: Record,
    layout: Layout,
    scratch: Vec<u8>,
}

enum Reading {
    Row { bytes: usize, lines: u64 },
    Incomplete,
    Bad(String),
}

impl Table {
    #[inline]
    fn split(&mut self, text: &[u8], is_last: bool) -> Reading {
        match self.record.split(text, is_last, Quoting::Doubled) {
            Split::Record { bytes, lines } if self.fits(text) => Reading::Row { bytes, lines },
            Split::Incomplete => Reading::Incomplete,
            Split::Record { .. } => {
                let (found, expected) = (counted(self.record.width(), "field"), self.layout.width);
                self.split_otherwise(text, is_last, format!("it has {found}, and the header has {expected}"))
            }
            Split::BadQuote => self.split_otherwise(text, is_last, BAD_QUOTE.to_owned()),
        }
    }

    /// Another way of quoting is believed only if it gives just the fields that the header has.
    #[cold]
    fn split_otherwise(&mut self, text: &[u8], is_last: bool, cause: String) -> Reading {
        for quoting in [Quoting::Backslash, Quoting::None] {
            match self.record.split(text, is_last, quoting) {
                Split::Record { bytes, lines } if self.record.width() == self.layout.width => {
                    let is_sound = match quoting {
                        Quoting::None => self.record.delimiter == b'\t' || !self.record.has_open_quote(text),
                        _ => true,
                    };
                    if is_sound {
                        return Reading::Row { bytes, lines };
                    }
                }
                Split::Incomplete if text.len() < super::window::LONGEST_RECORD => return Reading::Incomplete,
                _ => {}
            }
        }
        Reading::Bad(cause)
    }

    #[inline]
    fn fits(&self, text: &[u8]) -> bool {
        let (width, Layout { width: most, named_width: least, .. }) = (self.record.width(), &self.layout);
        width >= *least && (width <= *most || self.record.is_blank_from(*most, text))
    }

    #[inline]
    fn offer(&mut self, text: &[u8], place: Place, consumer: &mut impl Consumer) -> Result<(), Refusal> {
        for (field, extractor) in &mut self.layout.documents {
            if !extractor.read_whole(self.record.field(*field, text, &mut self.scratch)) {
                return Err(Refusal::Row(format!("field {} holds no valid JSON", *field + 1)));
            }
        }
        consumer.take(&mut Fields { table: self, text }, place)
    }

    /// Two stray quotes in one column are valid CSV, and swallow the rows between them.
    #[cold]
    fn has_row_inside(&mut self, text: &[u8]) -> bool {
        let Origin::Field(time) = self.layout.origins[Mapping::TIME] else { return false };
        let lines = text.split(|&byte| byte == b'\n' || byte == b'\r');
        let is_row = |line: &&[u8]| {
            self.record.split(line, true, Quoting::None);
            self.record.width() == self.layout.width && is_time(self.record.field(time, line, &mut self.scratch))
        };
        lines.filter(is_row).count() > 1
    }

    /// Files that were joined with `cat` repeat their header, and not always with the columns in the same order.
    fn as_header(&mut self, line: &[u8], columns: &[Column]) -> Option<Layout> {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        self.record.split(line, true, Quoting::Doubled);
        let names = self.record.texts(line);
        // Most lines fail here, which costs far less than a message that says why they are no header.
        columns.iter().find(|column| !column.is_optional)?.find_outer(&names).ok()??;
        Layout::new(columns, &names).ok()
    }
}

struct Fields<'a> {
    table: &'a mut Table,
    text: &'a [u8],
}

impl Row for Fields<'_> {
    #[inline]
    fn text(&mut self, column: usize) -> Option<&[u8]> {
        let Table { record, layout, scratch } = &mut *self.table;
        match layout.origins[column] {
            Origin::Field(field) => Some(record.field(field, self.text, scratch)),
            Origin::Nested => {
                layout.documents.iter_mut().find_map(|(_, it): &mut (_, Extractor)| it.cells.text(column))
            }
            Origin::Absent => None,
        }
    }
}
