//! Parquet. Columns that are not mapped are not even read.

mod chunk;
mod indices;
mod map;
mod schema;

use crate::dictionary::{Dictionary, Symbol};
use crate::mapping::{self, Column};
use crate::row::{Consumer, Place, Row, Stop};
use crate::time::Stamp;
use chunk::Chunk;
use map::{Entry, Lookup, Map};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use std::fs::File;
use std::hash::Hasher;
use std::io::{Read, Seek, SeekFrom};
use twox_hash::XxHash3_64;

const ROWS_A_BATCH: usize = 4_096;
/// A file's beginning, and its end with the offsets and statistics of its row groups, tell it from any other.
const DIGESTED_BYTES: u64 = 1 << 20;

pub struct Reader {
    file: File,
    reader: SerializedFileReader<File>,
}

impl From<ParquetError> for Stop {
    fn from(error: ParquetError) -> Stop {
        Stop::Whole(format!("it is damaged or cut short ({error}). Export or copy it again."))
    }
}

impl Reader {
    pub fn new(file: File) -> Result<Reader, Stop> {
        Ok(Reader { reader: SerializedFileReader::new(file.try_clone()?)?, file })
    }

    fn leaves(&self) -> Vec<String> {
        schema::names(self.reader.metadata().file_metadata().schema())
    }

    fn maps(&self) -> Vec<Map> {
        map::maps(self.reader.metadata().file_metadata().schema_descr(), &self.leaves())
    }

    /// The names of the columns, and of the keys that maps have in the first rows.
    pub fn names(&self) -> Vec<String> {
        let keys = |map: &Map| {
            let group = self.reader.get_row_group((self.reader.num_row_groups() > 0).then_some(0)?).ok()?;
            map.names(&*group, ROWS_A_BATCH.min(group.metadata().num_rows().try_into().ok()?)).ok()
        };
        self.leaves().into_iter().chain(self.maps().iter().filter_map(keys).flatten()).collect()
    }

    pub fn read(&self, columns: &[Column], consumer: &mut impl Consumer) -> Result<(), Stop> {
        let (names, maps) = (self.leaves(), self.maps());
        let leaves: Vec<_> =
            columns.iter().map(|it| mapping::find(&it.name, &names)).collect::<Result<_, _>>().map_err(Stop::Whole)?;
        let lookup = |(column, leaf): (&Column, &Option<usize>)| {
            maps.iter().filter(|_| leaf.is_none()).find_map(|it| it.lookup(&column.name))
        };
        let lookups: Vec<Option<Lookup>> = columns.iter().zip(&leaves).map(lookup).collect();
        mapping::require(columns, |column| leaves[column].is_some() || lookups[column].is_some(), &names)
            .map_err(Stop::Whole)?;
        let mut number = 0;
        for group in 0..self.reader.num_row_groups() {
            let group = self.reader.get_row_group(group)?;
            let mut codecs = leaves.iter().flatten().map(|&leaf| group.metadata().column(leaf).compression());
            if codecs.any(|codec| matches!(codec, Compression::BROTLI(_) | Compression::LZO)) {
                return Err(Stop::Whole("it is compressed with Brotli or LZO. Write it with Snappy or zstd.".into()));
            }
            let chunks = leaves.iter().map(|leaf| leaf.map(|leaf| Chunk::new(&*group, leaf)).transpose());
            let entries = lookups.iter().map(|lookup| lookup.as_ref().map(|it| Entry::new(&*group, it)).transpose());
            let mut batch = Batch {
                chunks: chunks.collect::<Result<_, _>>()?,
                entries: entries.collect::<Result<_, _>>()?,
                row: 0,
            };
            let mut unread = usize::try_from(group.metadata().num_rows()).unwrap_or(0);
            while unread > 0 {
                let rows = unread.min(ROWS_A_BATCH);
                batch.chunks.iter_mut().flatten().try_for_each(|chunk| chunk.read_batch(rows))?;
                batch.entries.iter_mut().flatten().try_for_each(|entry| entry.read_batch(rows))?;
                for row in 0..rows {
                    batch.row = row;
                    number += 1;
                    consumer.offer(&mut batch, Place::Row(number))?;
                }
                unread -= rows;
            }
        }
        Ok(())
    }

    pub fn digest(&self) -> Result<u64, Stop> {
        let (mut file, mut hasher) = (&self.file, XxHash3_64::new());
        for start in [0, file.metadata()?.len().saturating_sub(DIGESTED_BYTES)] {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(start))?;
            file.take(DIGESTED_BYTES).read_to_end(&mut bytes)?;
            hasher.write(&bytes);
        }
        Ok(hasher.finish())
    }
}

struct Batch<'a> {
    /// By column.
    chunks: Vec<Option<Chunk<'a>>>,
    /// By column too, for those that lie in a map.
    entries: Vec<Option<Entry<'a>>>,
    row: usize,
}

impl Row for Batch<'_> {
    #[inline]
    fn text(&mut self, column: usize) -> Option<&[u8]> {
        match &mut self.chunks[column] {
            Some(chunk) => Some(chunk.text(self.row)),
            None => Some(self.entries[column].as_mut()?.text(self.row)),
        }
    }

    #[inline]
    fn symbol(&mut self, column: usize, dictionary: &mut Dictionary) -> Option<Symbol> {
        match &mut self.chunks[column] {
            Some(chunk) => Some(chunk.symbol(self.row, dictionary)),
            None => Some(dictionary.symbol(self.entries[column].as_mut()?.text(self.row))),
        }
    }

    #[inline]
    fn stamp(&self, column: usize) -> Option<Stamp> {
        self.chunks[column].as_ref()?.stamp(self.row)
    }
}
