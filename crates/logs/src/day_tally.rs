//! The counts of one day of a log.

use crate::identity::FingerprintBuilder;
use flows::Day;
use rustc_hash::FxHashMap;

pub struct DayTally {
    pub day: Day,
    pub counts: Counts,
    pub sketch: FingerprintBuilder,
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
