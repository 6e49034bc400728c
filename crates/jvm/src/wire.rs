//! The encoding of frames: numbers are big-endian, and text is a count of UTF-16 units and those.

use crate::Error;

/// The kinds of frame, as `Worker.java` numbers them. The first four have no reply.
pub(crate) mod request {
    pub const OPEN: u8 = 0;
    pub const RELOAD: u8 = 1;
    pub const DEFINE: u8 = 2;
    pub const FOCUS: u8 = 3;
    pub const COMPARE: u8 = 4;
    pub const RECORD: u8 = 5;
    pub const CHECK_STEADY: u8 = 6;
    pub const REPLAY: u8 = 7;
    pub const MARKS: u8 = 8;
    pub const FOOTPRINT: u8 = 9;
    pub const COMPILE: u8 = 10;
    pub const MUTATE: u8 = 20;
    pub const EXPOSE: u8 = 21;
    pub const START_FRESH: u8 = 22;
    pub const TRACE: u8 = 30;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn byte(&mut self, value: u8) -> &mut Self {
        self.0.push(value);
        self
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        self.bytes(&value.to_be_bytes())
    }

    pub fn count(&mut self, value: usize) -> &mut Self {
        self.int(value as i32)
    }

    pub fn long(&mut self, value: i64) -> &mut Self {
        self.bytes(&value.to_be_bytes())
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn units(&mut self, units: &[u16]) -> &mut Self {
        self.count(units.len()).0.extend(units.iter().flat_map(|unit| unit.to_be_bytes()));
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.units(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn texts(&mut self, texts: &[impl AsRef<str>]) -> &mut Self {
        self.count(texts.len());
        texts.iter().fold(self, |writer, text| writer.text(text.as_ref()))
    }

    /// Appends one frame: its length, its kind, and what `fill` writes.
    pub fn frame(&mut self, kind: u8, fill: impl FnOnce(&mut Writer)) {
        let start = self.0.len();
        fill(self.int(0).byte(kind));
        let length = (self.0.len() - start - 4) as i32;
        self.0[start..start + 4].copy_from_slice(&length.to_be_bytes());
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (head, rest) = self.0.split_first_chunk().ok_or(Error::Garbled)?;
        self.0 = rest;
        Ok(*head)
    }

    pub fn byte(&mut self) -> Result<u8, Error> {
        self.take().map(u8::from_be_bytes)
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.byte()? != 0)
    }

    pub fn int(&mut self) -> Result<i32, Error> {
        self.take().map(i32::from_be_bytes)
    }

    pub fn count(&mut self) -> Result<usize, Error> {
        usize::try_from(self.int()?).map_err(|_| Error::Garbled)
    }

    pub fn long(&mut self) -> Result<i64, Error> {
        self.take().map(i64::from_be_bytes)
    }

    pub fn double(&mut self) -> Result<f64, Error> {
        self.take().map(f64::from_be_bytes)
    }

    pub fn units(&mut self) -> Result<Vec<u16>, Error> {
        let length = 2 * self.count()?;
        let (text, rest) = self.0.split_at_checked(length).ok_or(Error::Garbled)?;
        self.0 = rest;
        Ok(text.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)).collect())
    }

    /// A lone surrogate becomes U+FFFD.
    pub fn text(&mut self) -> Result<String, Error> {
        Ok(String::from_utf16_lossy(&self.units()?))
    }

    pub fn texts(&mut self) -> Result<Vec<String>, Error> {
        let count = self.count()?;
        self.repeat(count, Reader::text)
    }

    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Reader<'a>) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        (0..count).map(|_| read(self)).collect()
    }
}
