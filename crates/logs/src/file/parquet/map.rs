//! A path through a map, such as `attributes.kind`. Parquet keeps all keys in one column, and all values in another.

use super::chunk::Chunk;
use parquet::errors::Result;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::{SchemaDescriptor, Type};
use std::collections::BTreeSet;

const MOST_KEYS: usize = 200;

pub struct Map {
    name: String,
    /// The leaf of the keys.
    keys: usize,
    /// The leaves of the values, each with its path inside a value.
    values: Vec<(usize, String)>,
}

/// Where a column is: the leaves of the keys and of the values, and its key.
pub struct Lookup(usize, usize, String);

pub struct Entry<'a> {
    keys: Chunk<'a>,
    values: Chunk<'a>,
    key: &'a str,
}

/// Whether the group is a map. Its one field holds the key and then the value.
pub fn is_map(group: &Type) -> bool {
    use parquet::basic::ConvertedType::{MAP, MAP_KEY_VALUE};
    let has_entries = matches!(group.get_fields(), [entry] if entry.is_group() && entry.get_fields().len() == 2);
    has_entries && [MAP, MAP_KEY_VALUE].contains(&group.get_basic_info().converted_type())
}

/// `names` are those of the leaves.
pub fn maps(schema: &SchemaDescriptor, names: &[String]) -> Vec<Map> {
    let map = |(keys, name): (usize, &String)| {
        let name = name.strip_suffix(".key").filter(|_| schema.column(keys).max_rep_level() == 1)?;
        let inner =
            |(leaf, path): (usize, &String)| Some((leaf, path.strip_prefix(name)?.strip_prefix(".value")?.to_owned()));
        Some(Map { name: name.to_owned(), keys, values: names.iter().enumerate().filter_map(inner).collect() })
    };
    names.iter().enumerate().filter_map(map).collect()
}

impl Map {
    pub fn lookup(&self, path: &str) -> Option<Lookup> {
        let rest = path.strip_prefix(&self.name)?.strip_prefix('.')?;
        self.values
            .iter()
            .find_map(|(leaf, inner)| Some(Lookup(self.keys, *leaf, rest.strip_suffix(inner)?.to_owned())))
    }

    /// The paths that the first rows of a group have.
    pub fn names(&self, group: &dyn RowGroupReader, rows: usize) -> Result<Vec<String>> {
        let (mut chunk, mut keys) = (Chunk::new(group, self.keys)?, BTreeSet::new());
        chunk.read_batch(rows)?;
        (0..rows).for_each(|row| keys.extend(chunk.items(row)));
        let paths = |key: String| self.values.iter().map(move |(_, inner)| format!("{}.{key}{inner}", self.name));
        Ok(keys.into_iter().take(MOST_KEYS).flat_map(paths).collect())
    }
}

impl<'a> Entry<'a> {
    pub fn new(group: &'a dyn RowGroupReader, Lookup(keys, values, key): &'a Lookup) -> Result<Entry<'a>> {
        Ok(Entry { keys: Chunk::new(group, *keys)?, values: Chunk::new(group, *values)?, key })
    }

    pub fn read_batch(&mut self, rows: usize) -> Result<()> {
        self.keys.read_batch(rows)?;
        self.values.read_batch(rows)
    }

    /// Empty if the row's map lacks the key.
    pub fn text(&mut self, row: usize) -> &[u8] {
        match self.keys.position(row, self.key.as_bytes()) {
            Some(entry) => self.values.text_of_entry(row, entry),
            None => b"",
        }
    }
}
