//! Shares the calls and the time of a run among its members.

use crate::search::Budget;
use crate::{Member, Options};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// A whole release has thousands of members, so the defaults shrink to fit this total, but only so far.
const CALLS_OF_A_RUN: u64 = 3_000_000;
const MOST_THINNED: u64 = 10;

/// A call with no arguments varies only in its follow-ups.
const CALLS_WITHOUT_INPUT: u64 = 300;

pub struct Budgets {
    asked: Option<u64>,
    thinning: u64,
    deadline: Option<Instant>,
    jobs: usize,
    members_left: AtomicUsize,
}

impl Budgets {
    /// `members` are those of all shards, so that each gets the calls that it would in one run.
    pub fn new(options: &Options, members: &[&Member], own_count: usize) -> Budgets {
        let total: u64 = members.iter().map(|member| member.default_calls()).sum();
        let thinning = total.div_ceil(CALLS_OF_A_RUN).clamp(1, MOST_THINNED);
        Budgets {
            asked: options.calls,
            thinning,
            deadline: options.deadline,
            jobs: options.jobs,
            members_left: own_count.into(),
        }
    }

    /// The budget of a member whose search starts now.
    pub fn take(&self, member: &Member, has_no_input: bool) -> Budget {
        let calls = self.asked.unwrap_or(member.default_calls() / self.thinning);
        let calls = if has_no_input { calls.min(CALLS_WITHOUT_INPUT) } else { calls };
        // Most members need far less than an even share of the time, so each may take two.
        let left = self.members_left.fetch_sub(1, Ordering::Relaxed);
        let shares = (left as f64 / self.jobs as f64 / 2.0).max(1.0);
        let now = Instant::now();
        let until = self.deadline.map(|deadline| now + deadline.saturating_duration_since(now).div_f64(shares));
        Budget { calls, is_flexible: self.asked.is_none(), until }
    }
}
