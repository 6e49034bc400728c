//! What production logged.
//!
//! A source's counts for one day are one row of JSON. They are always written and read together, and a row for each
//! flow would cost more than reading the log does.

use crate::database::{Access, Database, Fault, Value};
use crate::{Error, Ledger};
use flows::{Day, Flow, Production};
use rustc_hash::{FxHashMap, FxHashSet};

/// Replaces all that `source` had counted, so that ingesting twice counts once.
pub struct Batch {
    pub source: String,
    /// Kept with the source, for whoever ingests next.
    pub note: String,
    pub day: Day,
    /// The cases of each flow, by its place among the flows of the ingest.
    pub cases: Vec<(usize, u64)>,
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
    /// Forgets the sources in `forgotten` and stores the batches: all of that, or nothing.
    pub fn ingest(&mut self, flows: &[Flow], batches: &[Batch], forgotten: &[String]) -> Result<(), Error> {
        let mut ids: Vec<Option<String>> = vec![None; flows.len()];
        for &(flow, _) in batches.iter().flat_map(|batch| &batch.cases) {
            ids[flow].get_or_insert_with(|| flows[flow].id());
        }
        let counts: Vec<_> = batches.iter().map(|batch| count_row(batch, &ids)).collect();
        let notes: Vec<_> = batches.iter().map(|it| [it.source.as_str().into(), it.note.as_str().into()]).collect();
        let mut flows: Vec<_> = ids.iter().zip(flows).filter_map(|(id, flow)| Some((id.as_deref()?, flow))).collect();
        flows.sort_unstable_by_key(|&(id, _)| id);
        let flows: Vec<_> = flows.into_iter().map(|(id, flow)| [id.into(), Value::json(flow)]).collect();
        self.transact(Access::Alone, |database| {
            database.insert("mantic_flows (id, flow)", &flows)?;
            for source in forgotten.iter().chain(batches.iter().map(|batch| &batch.source)) {
                database.execute("DELETE FROM mantic_counts WHERE source = $1", &[source.as_str().into()])?;
                database.execute("DELETE FROM mantic_sources WHERE name = $1", &[source.as_str().into()])?;
            }
            database.insert("mantic_sources (name, note)", &notes)?;
            database.insert("mantic_counts (source, day, cases)", &counts)?;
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

    /// The totals of the sources whose names are chosen.
    pub fn totals_of(&mut self, is_chosen: impl Fn(&str) -> bool) -> Result<Totals, Error> {
        let counts = self.transact(Access::Read, |database| read_counts(database, &is_chosen))?;
        let all = || counts.values().flatten();
        Ok(Totals {
            cases: all().fold(0, |sum, &(_, count)| sum.saturating_add(count)),
            days: all().map(|&(day, _)| day).collect::<FxHashSet<_>>().len() as u64,
            flows: counts.len() as u64,
        })
    }

    pub fn production(&mut self) -> Result<Production, Error> {
        self.transact(Access::Read, |database| {
            let mut counts = read_counts(database, &|_| true)?;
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

fn count_row(batch: &Batch, ids: &[Option<String>]) -> [Value; 3] {
    let cases = batch.cases.iter().filter(|&&(_, count)| count > 0).map(|&(flow, count)| (&ids[flow], count));
    [batch.source.as_str().into(), batch.day.into(), Value::json(&cases.collect::<Vec<_>>())]
}

/// By the id of the flow.
fn read_counts(
    database: &mut dyn Database,
    is_chosen: &dyn Fn(&str) -> bool,
) -> Result<FxHashMap<String, Vec<(Day, u64)>>, Fault> {
    let mut counts: FxHashMap<String, Vec<(Day, u64)>> = FxHashMap::default();
    database.for_each("SELECT day, cases, source FROM mantic_counts", &[], &mut |row| {
        if !is_chosen(row.text(2)?) {
            return Ok(());
        }
        let day = row.day(0)?;
        for (id, count) in row.json::<Vec<(String, u64)>>(1)? {
            counts.entry(id).or_default().push((day, count));
        }
        Ok(())
    })?;
    Ok(counts)
}
