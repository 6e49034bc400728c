//! One column of one row group, decoded a batch of rows at a time.

use super::indices;
use super::schema::Meaning;
use crate::dictionary::{Dictionary, Symbol};
use crate::time::Stamp;
use crate::value;
use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType, Int32Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::ColumnDescPtr;
use rustc_hash::FxHashMap;
use std::ops::Range;

const UNKNOWN: Symbol = Symbol::MAX;
const MOST_LISTS: usize = 100_000;

pub struct Chunk<'a> {
    group: &'a dyn RowGroupReader,
    leaf: usize,
    column: ColumnDescPtr,
    meaning: Meaning,
    decoder: Decoder,
    rows_read: usize,
    levels: Levels,
    /// The values of the batch, without nulls. Only one of the three lists is in use.
    indices: Vec<i32>,
    numbers: Vec<i64>,
    texts: Vec<ByteArray>,
    /// The file's own dictionary, and the symbols of the rows that hold one of its entries, or some other number.
    entries: Vec<Vec<u8>>,
    symbol_of_entry: Vec<Symbol>,
    symbol_of_list: FxHashMap<Box<[i32]>, Symbol>,
    scratch: Vec<u8>,
}

enum Decoder {
    Indices(Box<ColumnReaderImpl<Int32Type>>),
    Values(Box<ColumnReader>),
}

impl<'a> Chunk<'a> {
    pub fn new(group: &'a dyn RowGroupReader, leaf: usize) -> Result<Chunk<'a>> {
        let column = group.metadata().column(leaf).column_descr_ptr();
        let meaning = Meaning::of(&column);
        let is_text = column.physical_type() == Physical::BYTE_ARRAY && meaning == Meaning::Plain;
        let indexed = if is_text { indices::open(&column, group.get_column_page_reader(leaf)?)? } else { None };
        let (decoder, entries) = match indexed {
            Some((reader, entries)) => (Decoder::Indices(Box::new(reader)), entries),
            None => (Decoder::Values(Box::new(group.get_column_reader(leaf)?)), Vec::new()),
        };
        Ok(Chunk {
            group,
            leaf,
            meaning,
            decoder,
            rows_read: 0,
            levels: Levels { present: column.max_def_level(), ..Levels::default() },
            column,
            indices: Vec::new(),
            numbers: Vec::new(),
            texts: Vec::new(),
            symbol_of_entry: vec![UNKNOWN; entries.len()],
            entries,
            symbol_of_list: FxHashMap::default(),
            scratch: Vec::new(),
        })
    }

    pub fn read_batch(&mut self, rows: usize) -> Result<()> {
        if let Decoder::Indices(reader) = &mut self.decoder
            && self.levels.read(reader, rows, &mut self.indices).is_err()
        {
            // The writer gave its dictionary up here. If the page is damaged instead, this reader will say so.
            let ColumnReader::ByteArrayColumnReader(mut reader) = self.group.get_column_reader(self.leaf)? else {
                unreachable!("only texts are read as indices")
            };
            reader.skip_records(self.rows_read)?;
            self.decoder = Decoder::Values(Box::new(ColumnReader::ByteArrayColumnReader(reader)));
        }
        self.rows_read += rows;
        let Decoder::Values(reader) = &mut self.decoder else { return Ok(()) };
        let (levels, numbers, texts) = (&mut self.levels, &mut self.numbers, &mut self.texts);
        let text = |value: &dyn ToString| ByteArray::from(value.to_string().into_bytes());
        match &mut **reader {
            ColumnReader::ByteArrayColumnReader(reader) => levels.read(reader, rows, texts),
            ColumnReader::Int64ColumnReader(reader) => levels.read(reader, rows, numbers),
            ColumnReader::Int32ColumnReader(reader) => levels.convert(reader, rows, numbers, i64::from),
            ColumnReader::Int96ColumnReader(reader) => levels.convert(reader, rows, numbers, |time| time.to_micros()),
            ColumnReader::BoolColumnReader(reader) => levels.convert(reader, rows, texts, |value| text(&value)),
            ColumnReader::FloatColumnReader(reader) => levels.convert(reader, rows, texts, |value| text(&value)),
            ColumnReader::DoubleColumnReader(reader) => levels.convert(reader, rows, texts, |value| text(&value)),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => levels.convert(reader, rows, texts, ByteArray::from),
        }
    }

    #[inline]
    pub fn stamp(&self, row: usize) -> Option<Stamp> {
        let values = self.levels.values(row);
        if values.len() == 1 { self.meaning.stamp(*self.numbers.get(values.start)?) } else { None }
    }

    #[inline]
    pub fn symbol(&mut self, row: usize, dictionary: &mut Dictionary) -> Symbol {
        let known = match self.decoder {
            Decoder::Values(_) => None,
            Decoder::Indices(_) => match &self.indices[self.levels.values(row)] {
                &[index] => Some(self.symbol_of_entry[index as usize]).filter(|&symbol| symbol != UNKNOWN),
                list => self.symbol_of_list.get(list).copied(),
            },
        };
        known.unwrap_or_else(|| self.look_up(row, dictionary))
    }

    #[inline(never)]
    fn look_up(&mut self, row: usize, dictionary: &mut Dictionary) -> Symbol {
        let symbol = dictionary.symbol(self.text(row));
        if let Decoder::Indices(_) = self.decoder {
            match &self.indices[self.levels.values(row)] {
                &[index] => self.symbol_of_entry[index as usize] = symbol,
                list if self.symbol_of_list.len() < MOST_LISTS => drop(self.symbol_of_list.insert(list.into(), symbol)),
                _ => {}
            }
        }
        symbol
    }

    pub fn text(&mut self, row: usize) -> &[u8] {
        self.text_of(self.levels.values(row), self.column.max_rep_level() > 0)
    }

    /// The text of one entry, in a column that holds the values of a map.
    pub fn text_of_entry(&mut self, row: usize, entry: usize) -> &[u8] {
        let values = self.levels.of_entry(row, entry);
        self.text_of(values, self.column.max_rep_level() > 1)
    }

    pub fn items(&mut self, row: usize) -> Vec<String> {
        self.levels.values(row).map(|at| value::decoded(self.value(at)).into_owned()).collect()
    }

    pub fn position(&mut self, row: usize, item: &[u8]) -> Option<usize> {
        self.levels.values(row).position(|at| self.value(at) == item)
    }

    fn text_of(&mut self, values: Range<usize>, is_list: bool) -> &[u8] {
        if is_list {
            let items: Vec<String> = values.map(|at| value::decoded(self.value(at)).into_owned()).collect();
            self.scratch = serde_json::to_vec(&items).expect("strings are valid JSON");
            return &self.scratch;
        }
        if values.is_empty() { b"" } else { self.value(values.start) }
    }

    fn value(&mut self, at: usize) -> &[u8] {
        let text = match (&self.decoder, self.texts.get(at), self.meaning) {
            (Decoder::Indices(_), ..) => return &self.entries[self.indices[at] as usize],
            (_, None, meaning) => meaning.text(self.numbers[at].into()),
            (_, Some(bytes), Meaning::Decimal { .. } | Meaning::HalfFloat) => {
                self.meaning.text(big_endian(bytes.data()))
            }
            (_, Some(bytes), Meaning::Uuid) => {
                let digits = format!("{:032x}", big_endian(bytes.data()));
                [&digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..]].join("-")
            }
            (_, Some(bytes), _) => return bytes.data(),
        };
        self.scratch = text.into_bytes();
        &self.scratch
    }
}

fn big_endian(bytes: &[u8]) -> i128 {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte))
}

/// Which values belong to which row. A null list is an empty one, and a null in a list is left out.
#[derive(Default)]
struct Levels {
    /// The definition level of a value that is not null.
    present: i16,
    definition: Vec<i16>,
    repetition: Vec<i16>,
    /// By row, and one more for the end. It is empty if each row has one value.
    starts: Vec<u32>,
    /// By row, the place of its first level. They are found only for a map.
    first_levels: Vec<usize>,
}

impl Levels {
    #[inline]
    fn values(&self, row: usize) -> Range<usize> {
        if self.starts.is_empty() { row..row + 1 } else { self.starts[row] as usize..self.starts[row + 1] as usize }
    }

    /// The values in one entry of a row's map. A null has levels, and no value.
    fn of_entry(&mut self, row: usize, entry: usize) -> Range<usize> {
        if self.first_levels.is_empty() {
            self.first_levels.extend((0..self.repetition.len()).filter(|&level| self.repetition[level] == 0));
            self.first_levels.push(self.repetition.len());
        }
        let (mut entries, start) = (0, self.values(row).start);
        let mut found = start..start;
        for level in self.first_levels[row]..self.first_levels[row + 1] {
            entries += usize::from(self.repetition[level] == 1);
            let is_present = self.definition[level] == self.present;
            found.start += usize::from(is_present && entries < entry);
            found.end += usize::from(is_present && entries <= entry);
        }
        found
    }

    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        values: &mut Vec<T::T>,
    ) -> Result<()> {
        values.clear();
        self.definition.clear();
        self.repetition.clear();
        self.starts.clear();
        self.first_levels.clear();
        let (read, _, levels) =
            reader.read_records(rows, Some(&mut self.definition), Some(&mut self.repetition), values)?;
        let is_plain = levels == rows && values.len() == rows;
        if read != rows || !(is_plain || self.find_starts(rows) == (rows, values.len())) {
            return Err(ParquetError::General("a column has other rows than its group".into()));
        }
        Ok(())
    }

    /// Returns how many rows and values there are. It has no branch, since the lengths of lists cannot be predicted.
    fn find_starts(&mut self, rows: usize) -> (usize, usize) {
        self.repetition.resize(self.definition.len(), 0);
        self.starts.resize(self.definition.len().max(rows) + 1, 0);
        let (mut row, mut value) = (0, 0);
        for (&definition, &repetition) in self.definition.iter().zip(&self.repetition) {
            self.starts[row] = value;
            row += usize::from(repetition == 0);
            value += u32::from(definition == self.present);
        }
        self.starts[row] = value;
        (row, value as usize)
    }

    fn convert<T: DataType, V>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        values: &mut Vec<V>,
        convert: impl Fn(T::T) -> V,
    ) -> Result<()> {
        let mut raw = Vec::new();
        self.read(reader, rows, &mut raw)?;
        values.clear();
        values.extend(raw.into_iter().map(convert));
        Ok(())
    }
}
