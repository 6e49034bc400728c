//! Shares the calls and the time of a run among its members.

use crate::search::Budget;
use crate::{Member, Options};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// Default budgets: for a member whose own code or helpers changed, one further from the change, and one that a change
/// reaches only through a chain of stored state, or not at all.
const CALLS_WHEN_NEAR: u64 = 60_000;
const CALLS_WHEN_FAR: u64 = 10_000;
const CALLS_WHEN_REMOTE: u64 = 2_000;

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
    pub fn new(options: &Options, members: &[&Member]) -> Budgets {
        let total: u64 = members.iter().map(|member| default_calls(member)).sum();
        let thinning = total.div_ceil(CALLS_OF_A_RUN).clamp(1, MOST_THINNED);
        Budgets {
            asked: options.calls,
            thinning,
            deadline: options.deadline,
            jobs: options.jobs,
            members_left: members.len().into(),
        }
    }

    /// The budget of a member whose search starts now.
    pub fn take(&self, member: &Member, has_no_input: bool) -> Budget {
        let calls = self.asked.unwrap_or(default_calls(member) / self.thinning);
        let calls = if has_no_input { calls.min(CALLS_WITHOUT_INPUT) } else { calls };
        // Most members need far less than an even share of the time, so each may take two.
        let left = self.members_left.fetch_sub(1, Ordering::Relaxed);
        let shares = (left as f64 / self.jobs as f64 / 2.0).max(1.0);
        let now = Instant::now();
        let until = self.deadline.map(|deadline| now + deadline.saturating_duration_since(now).div_f64(shares));
        Budget { calls, is_flexible: self.asked.is_none(), until }
    }
}

fn default_calls(member: &Member) -> u64 {
    match &member.reach {
        Some(reach) if reach.distance == 0 || !reach.own_marks.is_empty() => CALLS_WHEN_NEAR,
        Some(reach) if reach.by_calls && reach.distance <= 2 => CALLS_WHEN_NEAR,
        Some(reach) if reach.by_calls || reach.distance <= 2 => CALLS_WHEN_FAR,
        _ => CALLS_WHEN_REMOTE,
    }
}
