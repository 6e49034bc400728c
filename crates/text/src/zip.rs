//! Opens the jars that Java accepts and a strict reader of zips does not.

use crate::{LARGEST_GENERATED, read_file};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

pub trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

pub type ZipBytes = Box<dyn Seekable>;

/// A reader of zips asks for its place and seeks at every entry. A plain `BufReader` would ask the system each time, and
/// drop its buffer.
struct Buffered {
    file: BufReader<File>,
    at: u64,
}

impl Read for Buffered {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.file.read(into).inspect(|&count| self.at += count as u64)
    }
}

impl Seek for Buffered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let by = match to {
            SeekFrom::Start(place) => place.wrapping_sub(self.at) as i64,
            SeekFrom::Current(by) => by,
            SeekFrom::End(_) => return self.file.seek(to).inspect(|&at| self.at = at),
        };
        self.file.seek_relative(by)?;
        self.at = self.at.wrapping_add_signed(by);
        Ok(self.at)
    }
}

/// If `open` refuses the file, it gets a mended copy. The inner error is its first.
pub fn open_zip<A, E>(path: &Path, open: impl Fn(ZipBytes) -> Result<A, E>) -> io::Result<Result<A, E>> {
    let mended = || open(Box::new(Cursor::new(without_unicode_names(path)?))).ok();
    Ok(open(Box::new(Buffered { file: BufReader::new(File::open(path)?), at: 0 }))
        .or_else(|cause| mended().ok_or(cause)))
}

/// Info-ZIP may store a second name for a file, with a checksum of the first. Java ignores it, but the reader refuses
/// the whole jar if the file was renamed since, as in JNA 5.5.0.
fn without_unicode_names(path: &Path) -> Option<Vec<u8>> {
    const UNICODE_NAME: &[u8] = b"up";
    let mut bytes = read_file(path, LARGEST_GENERATED).ok()?;
    let number = |bytes: &[u8], at: usize, size: usize| {
        Some(bytes.get(at..at + size)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let end = bytes.windows(4).rposition(|it| it == b"PK\x05\x06")?;
    let mut header = end.checked_sub(number(&bytes, end + 12, 4)?)?;
    while header < end {
        let mut field = header + 46 + number(&bytes, header + 28, 2)?;
        let comment = field + number(&bytes, header + 30, 2)?;
        while field + 4 <= comment {
            if bytes.get(field..field + 2)? == UNICODE_NAME {
                bytes[field..field + 2].fill(0xff);
            }
            field += 4 + number(&bytes, field + 2, 2)?;
        }
        header = comment + number(&bytes, header + 32, 2)?;
    }
    Some(bytes)
}
