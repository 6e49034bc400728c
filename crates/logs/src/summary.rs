//! What an ingest has read, and what it has not.

use flows::Day;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;
use text::counted;

/// Of the logs that were given, whether or not the ledger knew their rows. A row in two of them counts once.
#[derive(Debug, Default)]
pub struct Summary {
    /// Not counting the rejected ones.
    pub rows: u64,
    pub rejected: u64,
    pub cases: u64,
    pub days: BTreeSet<Day>,
    /// Distinct flows, whatever their day.
    pub tuples: u64,
    flows: FxHashSet<usize>,
    /// How the log was read, and what in it the ledger knew.
    pub remarks: Vec<String>,
    /// What may have made the counts wrong.
    pub warnings: Vec<String>,
}

impl Summary {
    pub(crate) fn count(&mut self, day: Day, rows: u64, counts: &[(usize, u64)]) {
        self.rows += rows;
        for &(flow, cases) in counts {
            self.cases = self.cases.saturating_add(cases);
            self.tuples += u64::from(self.flows.insert(flow));
        }
        self.days.extend((!counts.is_empty()).then_some(day));
    }
}

/// Rows that were not counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejection {
    /// The file or the table.
    pub log: String,
    /// Such as "line 12". It is empty if the rows are in no one place.
    pub place: String,
    pub cause: String,
    pub rows: u64,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}: {}", self.log, if self.place.is_empty() { "" } else { ", " }, self.place, self.cause)?;
        if self.rows > 1 { write!(f, " ({})", counted(self.rows, "row")) } else { Ok(()) }
    }
}

/// Hears of an ingest while it runs.
pub trait Listener {
    fn reading(&mut self, what: &str);

    fn retrying(&mut self, cause: &str);

    fn rejected(&mut self, rejection: Rejection);
}
