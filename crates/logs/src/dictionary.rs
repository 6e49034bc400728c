//! Numbers the distinct values of a column, so that each is parsed and kept only once.

use crate::mapping::{Column, Role, folded};
use crate::value;
use flows::Input;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// A value of a test is a category. Anything longer or more varied is an id or free text, mapped by mistake.
const LONGEST_VALUE: usize = 4096;
pub const MOST_VALUES: usize = 100_000;
/// The same set can be spelt in very many orders. Past this, the spellings seen so far are forgotten.
const MOST_SPELLING_BYTES: usize = 8 << 20;
const BYTES_AN_ENTRY: usize = 48;

/// A value in a `Dictionary`.
pub type Symbol = u32;

/// What a cell means, or what is wrong with it.
type Meaning = Result<Input, String>;

/// The values of one column.
pub struct Dictionary {
    pub column: Column,
    separator: Option<String>,
    by_spelling: FxHashMap<Box<[u8]>, Symbol>,
    spelling_bytes: usize,
    by_meaning: FxHashMap<Meaning, Symbol>,
    pub meanings: Vec<Meaning>,
    first_not_utf8: Option<String>,
    has_had_gap: bool,
}

impl Dictionary {
    pub fn new(column: &Column, separator: Option<String>) -> Dictionary {
        Dictionary {
            column: column.clone(),
            separator,
            by_spelling: FxHashMap::default(),
            spelling_bytes: 0,
            by_meaning: FxHashMap::default(),
            meanings: Vec::new(),
            first_not_utf8: None,
            has_had_gap: false,
        }
    }

    #[inline]
    pub fn symbol(&mut self, cell: &[u8]) -> Symbol {
        match self.by_spelling.get(cell) {
            Some(&symbol) => symbol,
            None => self.learn(cell),
        }
    }

    #[cold]
    fn learn(&mut self, cell: &[u8]) -> Symbol {
        let meaning = self.parse(cell);
        let symbol = *self.by_meaning.entry(meaning).or_insert_with_key(|meaning| {
            self.meanings.push(meaning.clone());
            self.meanings.len() as Symbol - 1
        });
        if self.spelling_bytes > MOST_SPELLING_BYTES {
            self.by_spelling.clear();
            self.spelling_bytes = 0;
        }
        self.spelling_bytes += cell.len() + BYTES_AN_ENTRY;
        self.by_spelling.insert(cell.into(), symbol);
        symbol
    }

    fn parse(&mut self, cell: &[u8]) -> Meaning {
        if cell.len() > LONGEST_VALUE {
            return Err(format!("is longer than {LONGEST_VALUE} bytes"));
        }
        let text = value::decoded(cell);
        if str::from_utf8(cell).is_err() {
            self.first_not_utf8.get_or_insert_with(|| text.to_string());
        }
        if self.column.role.is_set() {
            return value::set(&text, self.separator.as_deref()).map(Input::Set);
        }
        match value::text(&text)? {
            text if text.is_empty() && self.column.role == Role::Event => Err("is empty".into()),
            text => Ok(Input::Text(text)),
        }
    }

    /// Tells of the first row that has no value here.
    #[cold]
    pub fn note_gap(&mut self, what: &str, gaps: &mut Vec<String>) {
        if !std::mem::replace(&mut self.has_had_gap, true) {
            gaps.push(format!("`{}` is {what}; such rows are counted with no value for it", self.column.name));
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let name = &self.column.name;
        let words: BTreeSet<&String> = (self.meanings.iter().flatten())
            .flat_map(|input| match input {
                Input::Text(text) => vec![text],
                Input::Set(items) => items.iter().collect(),
            })
            .collect();
        // Punctuation tells numbers apart.
        let look = |word: &str| if word.contains(char::is_numeric) { word.to_lowercase() } else { folded(word) };
        let mut by_look = BTreeMap::new();
        let twins = words.into_iter().find_map(|word| Some((by_look.insert(look(word), word)?, word)));
        let twins = twins.map(|(one, other)| {
            let (one, other) = (value::excerpt(one), value::excerpt(other));
            format!("`{name}` has both {one} and {other}, which are counted as different values")
        });
        let encoding = self.first_not_utf8.as_deref().map(value::excerpt).map(|text| {
            format!(
                "`{name}` is not UTF-8, so its encoding was guessed: {text}. If that is wrong, export the log as UTF-8"
            )
        });
        twins.into_iter().chain(encoding).collect()
    }
}
