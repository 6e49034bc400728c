//! Shares the calls and the time of a run among its members, by how likely each is to differ.

use super::changed_code::{ChangedCode, Nearest};
use crate::members::CALLS_WHEN_FAR;
use crate::reuse::{self, Key};
use crate::search::Budget;
use crate::{Api, Member, Options};
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// A whole release has thousands of members, so the defaults shrink to fit this total, but only so far.
const CALLS_OF_A_RUN: u64 = 3_000_000;

/// A small fix deep in a library reaches as many members, but gives them far less to show.
const CALLS_OF_AN_EDIT: u64 = 100_000;
const FEWEST_CALLS_OF_A_RUN: u64 = 400_000;

const FEWEST_CALLS_WHEN_THINNED: u64 = 200;

/// Formulas cost more than a thinned search, and a report on so many shows those of one member for each cause.
const MOST_MEMBERS_ALL_EXPLAINED: usize = 100;

/// Shrinking and inference for so many slow members take about a minute. More members share that time.
const MEMBERS_WITH_WHOLE_STAGES: usize = 8;

/// A call with no arguments varies only in its follow-ups.
const CALLS_WITHOUT_INPUT: u64 = 300;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It only shows what changed code stored, or no change reaches it.
    ByState,
    /// As the next, but another member is nearer to that code, and will mostly show the same.
    BehindAnother,
    /// It calls changed code, makes an object that does, or reads a static field that such code sets.
    ByCalls,
    /// Its own code changed, or a helper that only it calls.
    Edited,
}

impl Likelihood {
    const ALL: [Likelihood; 4] =
        [Likelihood::ByState, Likelihood::BehindAnother, Likelihood::ByCalls, Likelihood::Edited];

    pub fn of(member: &Member, nearest: &Nearest) -> Likelihood {
        match &member.reach {
            Some(reach) if reach.is_edited() => Likelihood::Edited,
            Some(reach) if reach.is_only_by_state => Likelihood::ByState,
            Some(reach) if reach.by_calls && nearest.has_nearer(reach) => Likelihood::BehindAnother,
            Some(_) => Likelihood::ByCalls,
            None => Likelihood::ByState,
        }
    }

    /// What each of its calls counts for when time is shared out.
    fn claim_on_time(self) -> u64 {
        match self {
            Likelihood::ByState | Likelihood::BehindAnother => 1,
            Likelihood::ByCalls => 4,
            Likelihood::Edited => 8,
        }
    }

    /// A member behind another starts from that one's witnesses, and needs few calls of its own.
    fn calls_of(self, member: &Member) -> u64 {
        member.default_calls().min(if self == Likelihood::BehindAnother { CALLS_WHEN_FAR } else { u64::MAX })
    }

    /// The most by which its budgets are divided.
    fn most_thinned(self) -> u64 {
        match self {
            Likelihood::ByState | Likelihood::ByCalls => 10,
            Likelihood::BehindAnother => 30,
            Likelihood::Edited => 4,
        }
    }
}

pub struct Budgets<'n> {
    pub nearest: &'n Nearest,
    asked: Option<u64>,
    thinnings: [u64; 4],
    members: usize,
    deadline: Option<Instant>,
    jobs: usize,
    /// Of the members whose search has not started.
    claims_left: AtomicU64,
}

impl<'n> Budgets<'n> {
    /// `members` are those of all shards, so that each gets the calls that it would in one run.
    pub fn new(options: &Options, edits: usize, members: &[&Member], nearest: &'n Nearest) -> Budgets<'n> {
        let wanted = |likelihood: Likelihood| {
            members
                .iter()
                .filter(|it| Likelihood::of(it, nearest) == likelihood)
                .map(|it| likelihood.calls_of(it))
                .sum()
        };
        Budgets {
            nearest,
            asked: options.calls,
            thinnings: thinnings(
                Likelihood::ALL.map(wanted),
                (CALLS_OF_AN_EDIT * edits as u64).clamp(FEWEST_CALLS_OF_A_RUN, CALLS_OF_A_RUN),
            ),
            members: members.len(),
            deadline: options.deadline,
            jobs: options.jobs,
            claims_left: 0.into(),
        }
    }

    /// Gives the member a share of the time.
    pub fn expect(&self, member: &Member) {
        self.claims_left.fetch_add(self.claim(member), Ordering::Relaxed);
    }

    /// The member, with all that the run decides about its search.
    pub fn add_to(&self, key: &mut Key, api: &Api, member: &Member) {
        reuse::add_member(key, api, member);
        (self.calls(member), self.explains(member), self.thinning_of_search(), self.thinning_of_stages()).hash(key);
        ChangedCode::of(api, member.reach.as_ref(), self.nearest).add_to(key);
        member.reach.as_ref().and_then(|reach| self.nearest.unchecked_writer(reach)).is_some().hash(key);
    }

    fn calls(&self, member: &Member) -> u64 {
        let likelihood = Likelihood::of(member, self.nearest);
        (likelihood.calls_of(member) / self.thinnings[likelihood as usize]).max(FEWEST_CALLS_WHEN_THINNED)
    }

    fn claim(&self, member: &Member) -> u64 {
        self.calls(member) * Likelihood::of(member, self.nearest).claim_on_time()
    }

    /// Whether formulas are to be inferred for the member, if it differs.
    pub fn explains(&self, member: &Member) -> bool {
        let is_nameable = member.callable().method().is_none_or(|it| !it.fills_defaults());
        is_nameable && (!self.is_large() || Likelihood::of(member, self.nearest) >= Likelihood::ByCalls)
    }

    /// By how much fresh starts, and the calls with other members' witnesses, are divided.
    pub fn thinning_of_search(&self) -> u64 {
        if self.is_large() { Likelihood::Edited.most_thinned() } else { 1 }
    }

    fn is_large(&self) -> bool {
        self.members > MOST_MEMBERS_ALL_EXPLAINED
    }

    /// By how much the work of shrinking and inference is divided.
    pub fn thinning_of_stages(&self) -> u64 {
        (self.members.div_ceil(MEMBERS_WITH_WHOLE_STAGES) as u64).clamp(1, Likelihood::Edited.most_thinned())
    }

    /// The budget of a member whose search starts now.
    pub fn take(&self, member: &Member, has_no_input: bool) -> Budget {
        let (calls, due) = (self.asked.unwrap_or(self.calls(member)), self.claim(member));
        let calls = if has_no_input { calls.min(CALLS_WITHOUT_INPUT) } else { calls };
        // Most members need far less than their share of the time, so each may take two.
        let left = self
            .claims_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(due))
            .unwrap_or(due);
        let shares = (left as f64 / due as f64 / self.jobs as f64 / 2.0).max(1.0);
        let now = Instant::now();
        let until = self.deadline.map(|deadline| now + deadline.saturating_duration_since(now).div_f64(shares));
        Budget { calls, is_flexible: self.asked.is_none(), until }
    }
}

/// The least likely members give up calls first, and the next ones only if that is not enough.
fn thinnings(wanted: [u64; 4], total: u64) -> [u64; 4] {
    let mut thinnings = [1; 4];
    for (at, likelihood) in Likelihood::ALL.into_iter().enumerate() {
        let of_others: u64 =
            (0..wanted.len()).filter(|&other| other != at).map(|other| wanted[other] / thinnings[other]).sum();
        let room = total.saturating_sub(of_others).max(1);
        thinnings[at] = wanted[at].div_ceil(room).clamp(1, likelihood.most_thinned());
    }
    thinnings
}

#[cfg(test)]
mod tests {
    #[test]
    fn edited_members_are_the_last_to_give_up_calls() {
        let thinnings = |wanted| super::thinnings(wanted, 3_000_000);
        assert_eq!(thinnings([500_000, 0, 1_000_000, 1_000_000]), [1, 1, 1, 1]);
        assert_eq!(thinnings([4_000_000, 0, 1_000_000, 1_000_000]), [4, 1, 1, 1]);
        assert_eq!(thinnings([4_000_000, 6_000_000, 1_000_000, 1_000_000]), [10, 10, 1, 1]);
        assert_eq!(thinnings([4_000_000, 6_000_000, 7_000_000, 1_000_000]), [10, 30, 5, 1]);
        assert_eq!(thinnings([4_000_000, 6_000_000, 8_000_000, 60_000_000]), [10, 30, 10, 4]);
    }
}
