//! What production logged.
//!
//! A source's counts for one day are one row of JSON. They are always written and read together, and a row for each
//! flow would cost more than reading the log does.

use crate::database::{Access, Database, Fault, Value};
use crate::{Error, Ledger};
use flows::{Counted, Day, Flow, Production};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Replaces all that `source` had counted, so that ingesting twice counts once.
pub struct Batch<'a> {
    pub source: &'a str,
    /// Kept with the source, for whoever ingests next.
    pub note: &'a str,
    /// Other sources, to be forgotten.
    pub supersedes: &'a [String],
    pub counted: &'a [Counted],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    pub cases: u64,
    pub days: u64,
    pub flows: u64,
}

impl Ledger {
    /// All of the batches, in order, or none.
    pub fn ingest(&mut self, batches: &[Batch]) -> Result<(), Error> {
        let mut ids: FxHashMap<&Flow, String> = FxHashMap::default();
        let counts: Vec<_> = batches.iter().map(|batch| count_rows(batch, &mut ids)).collect();
        let mut flows: Vec<_> = ids.into_iter().collect();
        flows.sort_unstable_by(|(_, a), (_, b)| a.cmp(b));
        let flows: Vec<_> = flows.iter().map(|(flow, id)| [id.as_str().into(), Value::json(flow)]).collect();
        self.transact(Access::Alone, |database| {
            database.insert("mantic_flows (id, flow)", &flows)?;
            for (batch, counts) in batches.iter().zip(&counts) {
                for source in batch.supersedes.iter().map(String::as_str).chain([batch.source]) {
                    database.execute("DELETE FROM mantic_counts WHERE source = $1", &[source.into()])?;
                    database.execute("DELETE FROM mantic_sources WHERE name = $1", &[source.into()])?;
                }
                database.insert("mantic_sources (name, note)", &[[batch.source.into(), batch.note.into()]])?;
                database.insert("mantic_counts (source, day, cases)", counts)?;
            }
            Ok(())
        })
    }

    /// By name.
    pub fn sources(&mut self) -> Result<Vec<Source>, Error> {
        self.transact(Access::Read, |database| {
            let mut sources = Vec::new();
            for row in database.query("SELECT name, note FROM mantic_sources", &[])? {
                sources.push(Source { name: row.text(0)?.to_owned(), note: row.text(1)?.to_owned() });
            }
            // Here and not in SQL, where the order depends on the server's locale.
            sources.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(sources)
        })
    }

    pub fn totals(&mut self) -> Result<Totals, Error> {
        let counts = self.transact(Access::Read, read_counts)?;
        let all = || counts.values().flatten();
        Ok(Totals {
            cases: all().fold(0, |sum, &(_, count)| sum.saturating_add(count)),
            days: all().map(|&(day, _)| day).collect::<FxHashSet<_>>().len() as u64,
            flows: counts.len() as u64,
        })
    }

    pub fn production(&mut self) -> Result<Production, Error> {
        self.transact(Access::Read, |database| {
            let mut counts = read_counts(database)?;
            let mut production = Production::default();
            database.for_each("SELECT id, flow FROM mantic_flows", &[], &mut |row| {
                if let Some(cases) = counts.remove(row.text(0)?) {
                    production.add(row.json(1)?, cases);
                }
                Ok(())
            })?;
            Ok(production)
        })
    }
}

fn count_rows<'a>(batch: &Batch<'a>, ids: &mut FxHashMap<&'a Flow, String>) -> Vec<[Value; 3]> {
    let mut days: BTreeMap<Day, Vec<(String, u64)>> = BTreeMap::new();
    for Counted { day, flow, count } in batch.counted.iter().filter(|counted| counted.count > 0) {
        let id = ids.entry(flow).or_insert_with(|| flow.id());
        days.entry(*day).or_default().push((id.clone(), *count));
    }
    days.iter().map(|(&day, cases)| [batch.source.into(), day.into(), Value::json(cases)]).collect()
}

/// By the id of the flow.
fn read_counts(database: &mut dyn Database) -> Result<FxHashMap<String, Vec<(Day, u64)>>, Fault> {
    let mut counts: FxHashMap<String, Vec<(Day, u64)>> = FxHashMap::default();
    database.for_each("SELECT day, cases FROM mantic_counts", &[], &mut |row| {
        let day = row.day(0)?;
        for (id, count) in row.json::<Vec<(String, u64)>>(1)? {
            counts.entry(id).or_default().push((day, count));
        }
        Ok(())
    })?;
    Ok(counts)
}
