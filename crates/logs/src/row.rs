//! What passes from the reader of a format to whatever consumes its rows.

use crate::dictionary::{Dictionary, Symbol};
use crate::error::Error;
use crate::mapping::Mapping;
use crate::time::Stamp;
use std::{fmt, io};

/// A column is given by its place among those that the reader was asked for.
pub trait Row {
    /// Without the quoting of its format; a list comes as JSON. `None` if the row lacks the column.
    fn text(&mut self, column: usize) -> Option<&[u8]>;

    /// A format with dictionaries of its own need not look at the text again.
    #[inline]
    fn symbol(&mut self, column: usize, dictionary: &mut Dictionary) -> Option<Symbol> {
        self.text(column).map(|text| dictionary.symbol(text))
    }

    /// For a format that has a type for times.
    fn stamp(&self, _column: usize) -> Option<Stamp> {
        None
    }
}

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Line(u64),
    Row(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Line(line) => write!(f, "line {line}"),
            Place::Row(row) => write!(f, "row {row}"),
        }
    }
}

pub trait Consumer {
    fn take(&mut self, row: &mut impl Row, place: Place) -> Result<(), Refusal>;

    fn reject(&mut self, _place: Place, _cause: String) {}

    /// Something that may have made the counts wrong.
    fn warn(&mut self, _place: Place, _warning: String) {}

    /// Something that the user should know about how the log was read.
    fn remark(&mut self, _remark: String) {}

    /// Takes the row or rejects it.
    #[inline]
    fn offer(&mut self, row: &mut impl Row, place: Place) -> Result<(), Stop> {
        match self.take(row, place) {
            Ok(()) => {}
            Err(Refusal::Row(cause)) => self.reject(place, cause),
            Err(Refusal::Log(cause)) => return Err(Stop::At(place, cause)),
            Err(Refusal::Stop(stop)) => return Err(*stop),
        }
        Ok(())
    }
}

#[derive(Debug)]
pub enum Refusal {
    /// This row is bad; the next may be good.
    Row(String),
    /// This row shows that the log cannot be read as configured.
    Log(String),
    Stop(Box<Stop>),
}

/// Why a log was not read to its end.
#[derive(Debug)]
pub enum Stop {
    At(Place, String),
    Whole(String),
    /// No fault of the log's.
    Scratch(io::Error),
    /// The consumer has seen what it came for.
    Enough,
}

impl Refusal {
    /// `fault` completes a sentence that starts with the column's name.
    pub fn of_column(mapping: &Mapping, column: usize, fault: &str) -> Refusal {
        Refusal::Row(format!("`{}` {fault}", mapping.columns[column].name))
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::Stop(Box::new(stop))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        match error.raw_os_error() {
            Some(_) => Stop::Whole(format!("it cannot be read: {error}")),
            None => Stop::Whole(format!("it is damaged or cut short ({error}). Export or copy it again.")),
        }
    }
}

impl Stop {
    pub fn in_log(self, log: &str) -> Error {
        match self {
            Stop::At(place, cause) => Error::Input(format!("{log}, {place}: {cause}")),
            Stop::Whole(cause) => Error::Input(format!("{log}: {cause}")),
            Stop::Scratch(cause) => Error::scratch(cause),
            Stop::Enough => Error::Unable(format!("{log} was not read to its end")),
        }
    }
}

/// A row of text, in buffers that serve row after row.
pub struct Cells {
    texts: Vec<Vec<u8>>,
    is_set: Vec<bool>,
}

impl Cells {
    pub fn new(columns: usize) -> Cells {
        Cells { texts: vec![Vec::new(); columns], is_set: vec![false; columns] }
    }

    pub fn clear(&mut self) {
        self.is_set.fill(false);
    }

    pub fn has(&self, column: usize) -> bool {
        self.is_set[column]
    }

    /// The column's buffer, emptied.
    pub fn start(&mut self, column: usize) -> &mut Vec<u8> {
        self.is_set[column] = true;
        self.texts[column].clear();
        &mut self.texts[column]
    }

    /// Adds a JSON value to the list in the column.
    pub fn append(&mut self, column: usize, item: &[u8]) {
        if self.has(column) && self.texts[column].pop().is_some() {
            self.texts[column].push(b',');
        } else {
            self.start(column).push(b'[');
        }
        self.texts[column].extend_from_slice(item);
        self.texts[column].push(b']');
    }
}

impl Row for Cells {
    #[inline]
    fn text(&mut self, column: usize) -> Option<&[u8]> {
        self.is_set[column].then(|| self.texts[column].as_slice())
    }
}
