//! The counts of one log, day by day.

use crate::identity::{Imprint, Sketch};
use crate::parts::Parts;
use flows::Day;
use rustc_hash::FxHashMap;

pub struct Tally<'a> {
    earlier: &'a Parts,
    days: FxHashMap<Day, DayTally>,
}

pub struct DayTally {
    pub day: Day,
    pub counts: Counts,
    pub sketch: Sketch,
}

impl<'a> Tally<'a> {
    pub fn new(earlier: &'a Parts) -> Tally<'a> {
        Tally { earlier, days: FxHashMap::default() }
    }

    #[inline]
    pub fn add(&mut self, day: Day, flow: u32, imprint: Imprint) {
        let tally = self.days.entry(day).or_insert_with(|| DayTally {
            day,
            counts: Counts::default(),
            sketch: Sketch::watching(self.earlier.fingerprints(day)),
        });
        tally.counts.add(flow, imprint.cases);
        tally.sketch.add(imprint);
    }

    pub fn into_days(self) -> Vec<DayTally> {
        let mut days: Vec<DayTally> = self.days.into_values().collect();
        days.sort_unstable_by_key(|tally| tally.day);
        days
    }
}

/// The cases of each flow, by the flow's number.
#[derive(Default)]
pub struct Counts(FxHashMap<u32, u64>);

impl Counts {
    #[inline]
    pub fn add(&mut self, flow: u32, cases: u64) {
        if cases > 0 {
            let count = self.0.entry(flow).or_default();
            *count = count.saturating_add(cases);
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.0.retain(|&flow, _| is_kept(flow));
    }

    pub fn into_list(self) -> Vec<(usize, u64)> {
        self.0.into_iter().map(|(flow, count)| (flow as usize, count)).collect()
    }
}
