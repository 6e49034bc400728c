//! Recognises rows that the ledger has counted before, without keeping any row.
//!
//! Of each day of a log it keeps a fingerprint: a sum of hashes, which tells equal days, and the few smallest hashes.
//! Those are a fair sample, and every log that has the same rows picks the same one.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A log that lacks a tenth of another's rows passes for having them all on one day in 30.
const SAMPLE_SIZE: usize = 32;

/// Ledgers store what comes of this, so it must never change.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(a ^ 0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15) ^ b, 0xD6E8_FEB8_6659_FD93)
}

/// What a row, or a case of an event log, leaves in a fingerprint.
#[derive(Clone, Copy)]
pub struct RowDigest {
    /// It stays the same when a count is corrected or a case goes on.
    pub key: u64,
    /// A hash of all mapped values.
    pub hash: u64,
    pub micros: i64,
    pub rows: u64,
    pub cases: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub rows: u64,
    pub sum: u64,
    /// The earliest and the latest time.
    pub first: i64,
    pub last: i64,
    /// The smallest keys, with the cases of each.
    pub sample: BTreeMap<u64, u64>,
}

impl Fingerprint {
    /// No key up to this is missing from the sample.
    pub fn threshold(&self) -> u64 {
        self.sample.last_key_value().filter(|_| self.sample.len() >= SAMPLE_SIZE).map_or(u64::MAX, |(&key, _)| key)
    }

    pub fn goes_on_from(&self, old: &Fingerprint) -> bool {
        self.first == old.first && self.last >= old.last
    }

    /// If not, logs of different servers or platforms share rows by chance.
    pub fn has_unique_rows(&self) -> bool {
        self.first != self.last && self.sample.values().filter(|&&cases| cases > 1).count() * 8 <= self.sample.len()
    }

    /// About how many of its rows lie between these times, if they are spread evenly.
    pub fn rows_between(&self, first: i64, last: i64) -> f64 {
        let common = self.last.min(last).saturating_sub(self.first.max(first));
        let share = if self.first == self.last {
            f64::from(common == 0)
        } else {
            common.max(0) as f64 / (self.last - self.first) as f64
        };
        self.rows as f64 * share
    }

    fn spans(&self, other: &Fingerprint) -> bool {
        self.first <= other.first && other.last <= self.last
    }
}

/// A fingerprint in the making, which also watches for the samples of earlier logs.
pub struct FingerprintBuilder {
    pub fingerprint: Fingerprint,
    watched: FxHashSet<u64>,
    largest_watched: u64,
    /// A larger key is of no interest, and nearly all are larger.
    threshold: u64,
    /// The cases of each watched key that has come.
    found: FxHashMap<u64, u64>,
}

/// How a new day of a log stands to an earlier one.
#[derive(Debug)]
pub struct Overlap {
    pub is_same: bool,
    /// Of the earlier sample: its size, the keys that came again, and those that came with the same number of cases.
    pub sampled: usize,
    pub shared: usize,
    pub unchanged: usize,
    /// As far as the samples tell.
    pub has_all_old: bool,
    pub has_nothing_new: bool,
}

impl FingerprintBuilder {
    pub fn watching<'a>(earlier: impl Iterator<Item = &'a Fingerprint>) -> FingerprintBuilder {
        let watched: FxHashSet<u64> = earlier.flat_map(|fingerprint| fingerprint.sample.keys().copied()).collect();
        FingerprintBuilder {
            fingerprint: Fingerprint { rows: 0, sum: 0, first: i64::MAX, last: i64::MIN, sample: BTreeMap::new() },
            largest_watched: watched.iter().copied().max().unwrap_or(0),
            watched,
            threshold: u64::MAX,
            found: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn add(&mut self, digest: RowDigest) {
        let fingerprint = &mut self.fingerprint;
        fingerprint.rows += digest.rows;
        fingerprint.sum = fingerprint.sum.wrapping_add(digest.hash);
        fingerprint.first = fingerprint.first.min(digest.micros);
        fingerprint.last = fingerprint.last.max(digest.micros);
        if digest.key <= self.threshold {
            self.sample(digest.key, digest.cases);
        }
    }

    #[cold]
    fn sample(&mut self, key: u64, cases: u64) {
        let add = |sum: &mut u64| *sum = sum.saturating_add(cases);
        if self.watched.contains(&key) {
            add(self.found.entry(key).or_default());
        }
        if key <= self.fingerprint.threshold() {
            add(self.fingerprint.sample.entry(key).or_default());
            if self.fingerprint.sample.len() > SAMPLE_SIZE {
                self.fingerprint.sample.pop_last();
            }
            self.threshold = self.fingerprint.threshold().max(self.largest_watched);
        }
    }

    /// `old` is one of those that were watched.
    pub fn overlap(&self, old: &Fingerprint) -> Overlap {
        let new = &self.fingerprint;
        let again = || old.sample.iter().filter_map(|(key, before)| Some((before, self.found.get(key)?)));
        let is_old = |(key, cases)| old.sample.get(key).is_some_and(|before| before >= cases);
        Overlap {
            is_same: (new.rows, new.sum) == (old.rows, old.sum),
            sampled: old.sample.len(),
            shared: again().count(),
            unchanged: again().filter(|(before, now)| before == now).count(),
            has_all_old: new.rows >= old.rows && new.spans(old) && again().count() == old.sample.len(),
            has_nothing_new: new.rows < old.rows && old.spans(new) && new.sample.range(..=old.threshold()).all(is_old),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hash_that_ledgers_store_stays_the_same() {
        assert_eq!(super::mix(1_711_893_900_000_000, 42), 7_526_438_160_725_235_572);
    }
}
