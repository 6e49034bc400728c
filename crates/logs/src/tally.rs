//! Sums the rows of one log, day by day.

use crate::day_tally::{Counts, DayTally};
use crate::identity::{FingerprintBuilder, RowDigest};
use crate::parts::Parts;
use flows::Day;
use rustc_hash::FxHashMap;

pub struct Tally<'a> {
    earlier: &'a Parts,
    days: FxHashMap<Day, DayTally>,
}

impl<'a> Tally<'a> {
    pub fn new(earlier: &'a Parts) -> Tally<'a> {
        Tally { earlier, days: FxHashMap::default() }
    }

    #[inline]
    pub fn add(&mut self, day: Day, flow: u32, digest: RowDigest) {
        let tally = self.days.entry(day).or_insert_with(|| DayTally {
            day,
            counts: Counts::default(),
            sketch: FingerprintBuilder::watching(self.earlier.fingerprints(day)),
        });
        tally.counts.add(flow, digest.cases);
        tally.sketch.add(digest);
    }

    pub fn into_days(self) -> Vec<DayTally> {
        let mut days: Vec<DayTally> = self.days.into_values().collect();
        days.sort_unstable_by_key(|tally| tally.day);
        days
    }
}
