//! How counts go into the ledger: as one source for each day of each log, with a note by which to know it again.
//! A source's name ends with its day.

use crate::error::{Error, Result};
use flows::Day;
use ledger::Source;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const NOTE_FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Note<T> {
    format: u32,
    content: T,
}

pub fn note(content: &impl Serialize) -> String {
    serde_json::to_string(&Note { format: NOTE_FORMAT, content }).expect("a note is plain data")
}

pub fn read_note<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let damaged = |error| Error::Input(format!("the ledger's note on `{}` is damaged: {error}", source.name));
    if serde_json::from_str::<Note<serde::de::IgnoredAny>>(&source.note).map_err(damaged)?.format > NOTE_FORMAT {
        return Err(Error::Input("a newer mantic has ingested into this ledger. Upgrade mantic".into()));
    }
    serde_json::from_str(&source.note).map(|note: Note<T>| note.content).map_err(damaged)
}

/// The names of the sources, from files and warehouses alike, that have one of these days.
pub fn sources_on(days: &BTreeSet<Day>, sources: &[Source]) -> Vec<String> {
    let day = |source: &Source| source.name.rsplit(' ').next()?.parse::<Day>().ok();
    sources.iter().filter(|it| day(it).is_some_and(|day| days.contains(&day))).map(|it| it.name.clone()).collect()
}
