//! The part of a text that is in memory. A reader looks at it, and asks for more when a record runs past its end.

use crate::row::{Place, Stop};
use std::hash::Hasher;
use std::io::{self, Read};
use twox_hash::XxHash3_64;

/// It stays in the processor's cache.
const FIRST_SIZE: usize = 256 << 10;
/// What has not ended by then is a quote that nothing closes.
pub const LONGEST_RECORD: usize = 32 << 20;

pub struct Window {
    stream: Box<dyn Read>,
    buffer: Vec<u8>,
    start: usize,
    is_last: bool,
    hasher: XxHash3_64,
    /// The number of the line on which the window begins.
    pub line: u64,
}

impl Window {
    pub fn new(stream: Box<dyn Read>) -> io::Result<Window> {
        let hasher = XxHash3_64::new();
        let mut window = Window { stream, buffer: Vec::new(), start: 0, is_last: false, hasher, line: 1 };
        window.extend()?;
        Ok(window)
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Whether the text ends where the window does.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.is_last
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.line += lines;
    }

    /// False if nothing has changed, because the text has ended or the window is as large as it gets.
    pub fn extend(&mut self) -> io::Result<bool> {
        let kept = self.bytes().len();
        if self.is_last || kept >= LONGEST_RECORD {
            return Ok(false);
        }
        self.buffer.drain(..self.start);
        self.start = 0;
        // Doubling keeps the work linear, although a long record is scanned anew each time.
        let wanted = kept.max(FIRST_SIZE).min(LONGEST_RECORD - kept);
        self.buffer.reserve_exact(wanted);
        self.is_last = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        self.hasher.write(&self.buffer[kept..]);
        Ok(true)
    }

    /// Reads on until the window has so many bytes, or the text ends.
    pub fn hold(&mut self, bytes: usize) -> io::Result<()> {
        while self.bytes().len() < bytes && self.extend()? {}
        Ok(())
    }

    /// Moves past the current line, however long it is.
    pub fn skip_line(&mut self) -> io::Result<()> {
        loop {
            if let Some(end) = memchr::memchr2(b'\n', b'\r', self.bytes()) {
                self.advance(end, 1);
                self.hold(2)?;
                self.advance(line_end(self.bytes()), 0);
                return Ok(());
            }
            self.start = self.buffer.len();
            if !self.extend()? {
                return Ok(());
            }
        }
    }

    /// Visits those that are not blank, without their ends. Of one that is too long, it visits the beginning.
    #[inline]
    pub fn each_line(&mut self, mut visit: impl FnMut(&[u8], Place) -> Result<(), Stop>) -> Result<(), Stop> {
        while !self.bytes().is_empty() || self.extend()? {
            let length = first_line(self.bytes()).len();
            // The byte after a CR may be its LF.
            if length + 1 >= self.bytes().len() && self.extend()? {
                continue;
            }
            let (line, rest) = self.bytes().split_at(length);
            if !line.trim_ascii().is_empty() {
                visit(line, Place::Line(self.line))?;
            }
            if rest.is_empty() { self.skip_line()? } else { self.advance(length + line_end(rest), 1) }
        }
        Ok(())
    }

    pub fn digest(&self) -> u64 {
        self.hasher.finish()
    }
}

/// All that a window has not yet passed, for a reader that has a buffer of its own.
pub struct Rest<'a>(pub &'a mut Window);

impl Read for Rest<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.hold(1)?;
        let length = self.0.bytes().read(buffer)?;
        self.0.advance(length, 0);
        Ok(length)
    }
}

/// The length of the line end with which `bytes` begin.
#[inline]
pub fn line_end(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// LF, CRLF and CR count as one each.
pub fn line_ends(bytes: &[u8]) -> u64 {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| line_end(&bytes[at..]) == 1).count() as u64
}

pub fn first_line(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())]
}
