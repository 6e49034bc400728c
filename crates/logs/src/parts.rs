//! Decides, day by day, whether a log adds to what the ledger has, replaces some of it, or brings nothing new.

use crate::day_tally::DayTally;
use crate::error::Result;
use crate::identity::{Fingerprint, Overlap, mix};
use crate::mapping::Mapping;
use crate::revision::Revision;
use crate::store;
use crate::summary::Summary;
use flows::Day;
use ledger::{Batch, Source};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use text::counted;

const PREFIX: &str = "file ";
/// Fewer rows than this can be in two logs by chance.
const ROWS_OF_PROOF: usize = 3;

/// Where counts came from. The files of an event log are one origin, since a case may span them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// `None` for standard input.
    path: Option<String>,
    /// Digests of the files' bytes, which stay the same when the configuration changes.
    digests: BTreeSet<u64>,
    is_event_log: bool,
    /// The hashes that `Mapping::shape` and `Mapping::reading` give.
    shape: u64,
    reading: u64,
}

impl Origin {
    /// Its flows have the inputs of their routes, and no one shape.
    pub fn of_traffic(path: Option<String>, digests: BTreeSet<u64>) -> Origin {
        Origin { path, digests, is_event_log: false, shape: 0, reading: 0 }
    }

    pub fn new(path: Option<String>, digests: BTreeSet<u64>, mapping: &Mapping) -> Origin {
        Origin {
            path,
            digests,
            is_event_log: mapping.case.is_some(),
            shape: mapping.shape(),
            reading: mapping.reading(),
        }
    }
}

/// One day of one log. This is its note in the ledger.
#[derive(Serialize, Deserialize)]
struct Part {
    day: Day,
    /// A hash of all days of the log.
    log: u64,
    origin: Origin,
    fingerprint: Fingerprint,
    /// Present only until the part is stored.
    #[serde(skip)]
    counts: Option<Vec<(usize, u64)>>,
}

impl Part {
    fn name(&self) -> String {
        format!("{PREFIX}{:016x} {}", self.log, self.day)
    }
}

/// What the ledger has from files, with this ingest's changes.
#[derive(Default)]
pub struct Parts {
    by_day: BTreeMap<Day, Vec<Part>>,
    /// The names of stored parts that are to go.
    forgotten: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Apart,
    /// Some rows are in both, and there is no telling which.
    Overlaps,
    Same,
    Replaces,
    /// The earlier part has all these rows, and more.
    Within,
}

impl Parts {
    pub fn load(sources: &[Source]) -> Result<Parts> {
        let mut parts = Parts::default();
        for source in sources.iter().filter(|source| source.name.starts_with(PREFIX)) {
            let part: Part = store::read_note(source)?;
            parts.by_day.entry(part.day).or_default().push(part);
        }
        Ok(parts)
    }

    pub fn fingerprints(&self, day: Day) -> impl Iterator<Item = &Fingerprint> {
        self.on(day).iter().map(|part| &part.fingerprint)
    }

    fn on(&self, day: Day) -> &[Part] {
        self.by_day.get(&day).map_or(&[], Vec::as_slice)
    }

    /// `name` is the log's, for messages.
    pub fn add(&mut self, name: &str, origin: Origin, days: Vec<DayTally>, summary: &mut Summary) {
        let hash = |tally: &DayTally| mix(tally.day.0 as u64, tally.sketch.fingerprint.sum);
        let log = days.iter().map(hash).fold(0, u64::wrapping_add);
        let is_read_again = |part: &Part| part.origin.digests.is_subset(&origin.digests);
        let mut known_rows = 0;
        let mut changed = BTreeSet::new();
        // Read with another configuration, the same bytes may give other flows and other days.
        for part in self.remove(|part| part.log != log && is_read_again(part)) {
            changed.insert(part.day);
        }

        let revisions = self.revisions(&origin, &days);
        let is_withdrawn = |part: &Part| {
            let is_absent = days.binary_search_by_key(&part.day, |tally| tally.day).is_err();
            is_absent
                && part.origin.path == origin.path
                && revisions.get(&part.log).is_some_and(|it| it.withdraws(part.day))
        };
        changed.extend(self.remove(is_withdrawn).iter().map(|part| part.day));

        let mut beside_others = BTreeSet::new();
        let proven = self.proven(log, &origin, &days);
        let (mut doubled_rows, mut doubled_days, mut beside_own) = (0, 0, 0);
        for tally in days {
            let new = &tally.sketch.fingerprint;
            let mut verdicts = Vec::new();
            for old in self.on(tally.day) {
                let overlap = tally.sketch.overlap(&old.fingerprint);
                let is_same_path = origin.path.is_some() && origin.path == old.origin.path;
                let is_proven = proven.contains(&old.log);
                let is_revised =
                    revisions.get(&old.log).is_some_and(|it| it.replaces(tally.day, new, &old.fingerprint, &overlap));
                let is_read_anew = origin.reading != old.origin.reading && new.goes_on_from(&old.fingerprint);
                let verdict = if is_same_path && (is_revised || is_read_anew) {
                    Verdict::Replaces
                } else {
                    judge(new, &old.fingerprint, &overlap, is_proven, is_same_path)
                };
                let has_ids = origin.is_event_log || old.fingerprint.has_unique_rows();
                if verdict == Verdict::Overlaps && has_ids && overlap.shared >= ROWS_OF_PROOF {
                    doubled_rows += old.fingerprint.rows * overlap.shared as u64 / overlap.sampled as u64;
                    doubled_days += 1;
                } else if is_same_path && matches!(verdict, Verdict::Apart | Verdict::Overlaps) {
                    beside_own += 1;
                } else if !has_ids && matches!(verdict, Verdict::Apart | Verdict::Overlaps) {
                    beside_others.insert(tally.day);
                }
                verdicts.push(verdict);
            }
            if verdicts.contains(&Verdict::Within) || verdicts.contains(&Verdict::Same) {
                known_rows += new.rows;
            } else if verdicts.contains(&Verdict::Replaces) {
                changed.insert(tally.day);
            }
            if verdicts.contains(&Verdict::Within) {
                if self.is_stored(tally.day, &verdicts) {
                    summary.count(tally.day, new.rows, &tally.counts.into_list());
                }
                continue;
            }
            let mut verdicts = verdicts.into_iter();
            let parts = self.by_day.entry(tally.day).or_default();
            let gone = parts.extract_if(.., |_| matches!(verdicts.next(), Some(Verdict::Same | Verdict::Replaces)));
            let gone: Vec<Part> = gone.collect();
            let counts = Some(tally.counts.into_list());
            parts.push(Part {
                day: tally.day,
                log,
                origin: origin.clone(),
                fingerprint: tally.sketch.fingerprint,
                counts,
            });
            self.forget(&gone);
        }

        let is_other_events = |part: &Part| part.origin.is_event_log && part.log != log && !proven.contains(&part.log);
        if origin.is_event_log && self.by_day.values().flatten().any(is_other_events) {
            summary.warnings.push(format!(
                "{name}: the ledger has other event logs, and a case that spans two ingests counts as two short flows. \
                 Give all files that share cases in one command"
            ));
        }
        if known_rows > 0 {
            summary.remarks.push(format!("{name}: {} had been counted before", counted(known_rows, "row")));
        }
        if !changed.is_empty() {
            let days = counted(changed.len(), "day");
            summary.remarks.push(format!("{name}: it replaces what an earlier reading or copy gave for {days}"));
        }
        if beside_own > 0 {
            summary.remarks.push(format!(
                "{name}: its rows were added to those of other times that this file once had for the same days. \
                 If it corrects those, ingest it again with --replace"
            ));
        }
        if let Some(first) = beside_others.first() {
            summary.remarks.push(format!(
                "{name}: its counts were added to another log's for {}, from {first} on, since nothing shows that \
                 they are of the same rows. If they are, ingest it again with --replace",
                counted(beside_others.len(), "day")
            ));
        }
        if doubled_days > 0 {
            summary.warnings.push(format!(
                "{name}: on {} it overlaps another log in part, and about {} are now counted twice. \
                 Ingest those days whole, with --replace",
                counted(doubled_days, "day"),
                counted(doubled_rows, "row"),
            ));
        }
    }

    /// By the hash of each earlier reading of the same file that these days revise.
    fn revisions(&self, origin: &Origin, days: &[DayTally]) -> BTreeMap<u64, Revision> {
        let mut readings: BTreeMap<u64, Vec<(Day, &Fingerprint)>> = BTreeMap::new();
        for part in self.by_day.values().flatten().filter(|it| origin.path.is_some() && it.origin.path == origin.path) {
            readings.entry(part.log).or_default().push((part.day, &part.fingerprint));
        }
        readings.into_iter().filter_map(|(log, old)| Some((log, Revision::of(days, &old)?))).collect()
    }

    /// The first day on which two of these logs have rows in common.
    pub fn doubled(&self) -> Option<Day> {
        let shared = |a: &Part, b: &Part| {
            a.fingerprint.sample.keys().filter(|key| b.fingerprint.sample.contains_key(key)).count()
        };
        let is_doubled =
            |a: &Part, b: &Part| a.log < b.log && a.fingerprint.has_unique_rows() && shared(a, b) >= ROWS_OF_PROOF;
        let mut days = self.by_day.iter();
        days.find(|(_, parts)| parts.iter().any(|a| parts.iter().any(|b| is_doubled(a, b)))).map(|(&day, _)| day)
    }

    /// A stored log whose flows have other inputs than these.
    pub fn of_other_shape(&self, shape: u64) -> Option<&str> {
        let part = self.by_day.values().flatten().find(|part| part.origin.shape != shape)?;
        Some(part.origin.path.as_deref().unwrap_or("an earlier log"))
    }

    /// If not, another log of this very ingest has the rows, and they are in its summary.
    fn is_stored(&self, day: Day, verdicts: &[Verdict]) -> bool {
        self.on(day).iter().zip(verdicts).all(|(part, &verdict)| verdict != Verdict::Within || part.counts.is_none())
    }

    /// The earlier logs that are, beyond chance, other exports of the same rows.
    fn proven(&self, log: u64, origin: &Origin, days: &[DayTally]) -> BTreeSet<u64> {
        let mut evidence: BTreeMap<u64, (usize, usize)> = BTreeMap::new();
        for (tally, old) in days.iter().flat_map(|tally| self.on(tally.day).iter().map(move |old| (tally, old))) {
            let overlap = tally.sketch.overlap(&old.fingerprint);
            let has_ids = origin.is_event_log || old.fingerprint.has_unique_rows();
            let (agreeing, differing) = evidence.entry(old.log).or_default();
            if overlap.is_same || (has_ids && (overlap.has_all_old || overlap.has_nothing_new)) {
                *agreeing += overlap.unchanged;
            } else {
                *differing += overlap.sampled - overlap.unchanged;
            }
        }
        evidence.retain(|_, &mut (agreeing, differing)| agreeing >= ROWS_OF_PROOF && agreeing > differing);
        evidence.into_keys().chain([log]).collect()
    }

    fn remove(&mut self, is_gone: impl Fn(&Part) -> bool) -> Vec<Part> {
        let gone: Vec<Part> =
            self.by_day.values_mut().flat_map(|parts| parts.extract_if(.., |it| is_gone(it))).collect();
        self.forget(&gone);
        gone
    }

    fn forget(&mut self, gone: &[Part]) {
        self.forgotten.extend(gone.iter().filter(|part| part.counts.is_none()).map(Part::name));
    }

    /// What to store, and the names of what to forget.
    pub fn into_changes(self, summary: &mut Summary) -> (Vec<Batch>, Vec<String>) {
        let batch = |mut part: Part| {
            let cases = part.counts.take()?;
            summary.count(part.day, part.fingerprint.rows, &cases);
            Some(Batch { source: part.name(), note: store::note(&part), day: part.day, cases })
        };
        (self.by_day.into_values().flatten().filter_map(batch).collect(), self.forgotten)
    }
}

fn judge(new: &Fingerprint, old: &Fingerprint, overlap: &Overlap, is_proven: bool, is_same_path: bool) -> Verdict {
    let is_mostly_old = 2 * overlap.shared >= overlap.sampled;
    if !is_proven && !is_same_path {
        if overlap.shared > 0 { Verdict::Overlaps } else { Verdict::Apart }
    } else if overlap.is_same {
        Verdict::Same
    } else if is_same_path && new.goes_on_from(old) && (is_proven || is_mostly_old) {
        // The file was corrected, or has grown.
        Verdict::Replaces
    } else if overlap.has_nothing_new && (is_proven || overlap.shared > 0) {
        Verdict::Within
    } else if overlap.has_all_old || (is_mostly_old && new.first <= old.first && new.last >= old.last) {
        Verdict::Replaces
    } else if overlap.shared > 0 {
        Verdict::Overlaps
    } else {
        Verdict::Apart
    }
}
