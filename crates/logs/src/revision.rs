//! Tells a file that was corrected from one that was rotated, or that holds the last few days.

use crate::day_tally::DayTally;
use crate::identity::{Fingerprint, Overlap};
use flows::Day;

/// A new reading of a file that covers most of the time of an earlier one. Whatever its rows are, they take the place
/// of those that the file had for that time.
pub struct Revision {
    first_day: Day,
    last_day: Day,
    begins_earlier: bool,
    ends_later: bool,
    shares_rows: bool,
}

impl Revision {
    /// Both have their days in order.
    pub fn of(new: &[DayTally], old: &[(Day, &Fingerprint)]) -> Option<Revision> {
        let (first_day, last_day) = (new.first()?, new.last()?);
        let (first, last) = (first_day.sketch.fingerprint.first, last_day.sketch.fingerprint.last);
        let covered: f64 = old.iter().map(|(_, it)| it.rows_between(first, last)).sum();
        let rows: f64 = old.iter().map(|(_, it)| it.rows as f64).sum();
        let shares_rows = |(day, old): &(Day, &Fingerprint)| {
            new.binary_search_by_key(day, |it| it.day).is_ok_and(|at| new[at].sketch.overlap(old).shared > 0)
        };
        (2.0 * covered >= rows).then_some(Revision {
            first_day: first_day.day,
            last_day: last_day.day,
            begins_earlier: first < old.first()?.1.first,
            ends_later: last > old.last()?.1.last,
            shares_rows: old.iter().any(shares_rows),
        })
    }

    /// Not where a window that has moved on cuts the day: the rows outside it are still true.
    pub fn replaces(&self, day: Day, new: &Fingerprint, old: &Fingerprint, overlap: &Overlap) -> bool {
        let is_cut = (day == self.first_day && self.ends_later && new.first > old.first)
            || (day == self.last_day && self.begins_earlier && new.last < old.last);
        let is_window = is_cut && self.shares_rows;
        !overlap.is_same && !is_window
    }

    /// Of a day that only the earlier reading has. Counts outlive a file's retention.
    pub fn withdraws(&self, day: Day) -> bool {
        match day {
            _ if day < self.first_day => !self.shares_rows && !self.ends_later,
            _ if day > self.last_day => !self.begins_earlier,
            _ => true,
        }
    }
}
