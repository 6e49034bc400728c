//! The files that make up a Delta table now. Its folder also holds those that were replaced, which must not count.

use super::Log;
use crate::mapping::{Column, Role};
use crate::row::{Consumer, Place, Refusal, Row, Stop};
use percent_encoding::percent_decode_str;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const LOG: &str = "_delta_log";
const COLUMNS: [&str; 4] = ["add.path", "remove.path", "add.deletionVector.storageType", "sidecar.path"];

#[derive(Default)]
struct Table {
    live: BTreeSet<String>,
    /// The files that have a deletion vector, which marks some of their rows as deleted.
    marked: BTreeSet<String>,
    /// By the commit that is being read.
    added_now: BTreeSet<String>,
}

pub fn live_files(table: &Path) -> Result<Vec<PathBuf>, Stop> {
    let (mut commits, mut checkpoints) = (BTreeMap::new(), BTreeMap::<u64, Vec<PathBuf>>::new());
    for entry in table.join(LOG).read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match name.split_once('.').and_then(|(version, rest)| Some((version.parse::<u64>().ok()?, rest))) {
            Some((version, "json")) => drop(commits.insert(version, path)),
            Some((version, rest)) if rest.starts_with("checkpoint.") && !rest.ends_with(".crc") => {
                checkpoints.entry(version).or_default().push(path)
            }
            _ => {}
        }
    }
    // Early commits are cleared away once a checkpoint holds their sum.
    let (first, start) =
        checkpoints.pop_last().filter(|_| !commits.contains_key(&0)).map_or((0, Vec::new()), |(at, it)| (at + 1, it));
    let commits = commits.split_off(&first);
    if !commits.keys().copied().eq(first..first + commits.len() as u64) {
        return Err(Stop::Whole(format!("its {LOG} lacks some commits. Copy the table again.")));
    }
    let columns = COLUMNS.map(|name| Column { name: name.into(), role: Role::Text(name.into()), is_optional: true });
    let mut state = Table::default();
    for file in start.into_iter().chain(commits.into_values()) {
        state.added_now.clear();
        Log::new(String::new(), Some(file)).open()?.read(&columns, &mut state)?;
    }
    if !state.marked.is_disjoint(&state.live) {
        return Err(Stop::Whole(
            "it is a Delta table with deletion vectors. Run REORG TABLE … APPLY (PURGE) first.".into(),
        ));
    }
    let is_within = |path: &String| {
        !path.contains("://") && Path::new(path).components().all(|it| matches!(it, std::path::Component::Normal(_)))
    };
    match state.live.iter().all(is_within) {
        true => Ok(state.live.iter().map(|path| table.join(path)).collect()),
        false => Err(Stop::Whole("it is a Delta table whose files lie elsewhere. Make a deep clone of it.".into())),
    }
}

impl Consumer for Table {
    fn take(&mut self, row: &mut impl Row, _: Place) -> Result<(), Refusal> {
        let mut cell = |column| {
            let text = crate::value::decoded(row.text(column).filter(|it| !it.is_empty())?);
            Some(percent_decode_str(&text).decode_utf8_lossy().into_owned())
        };
        if cell(3).is_some() {
            return Err(Stop::Whole(
                "its checkpoint has sidecar files, which are not read. Export the table as Parquet.".into(),
            )
            .into());
        }
        // A file that gets a mark is removed and added in one commit, in any order.
        if let Some(removed) = cell(1).filter(|it| !self.added_now.contains(it)) {
            self.live.remove(&removed);
        }
        self.added_now.extend(cell(0));
        self.marked.extend(cell(0).filter(|_| cell(2).is_some()));
        self.live.extend(cell(0));
        Ok(())
    }
}
