//! The ways to go from scores to a sample.

use super::scores::Counts;
use super::{Candidate, Pick, Weights};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    /// What today's runs lack comes first, then the best score. The counts are updated after every pick.
    #[default]
    Coverage,
    /// The best scores, all computed before the first pick.
    Paper,
    /// Each pick is one that no other beats on all three scores. The counts are updated after every pick.
    Pareto,
    /// Every test is as likely as any other.
    Random,
}

impl Policy {
    pub const ALL: [Policy; 4] = [Policy::Coverage, Policy::Paper, Policy::Pareto, Policy::Random];

    pub fn word(self) -> &'static str {
        match self {
            Policy::Coverage => "coverage",
            Policy::Paper => "paper",
            Policy::Pareto => "pareto",
            Policy::Random => "random",
        }
    }

    /// Whether it counts the runs that are only planned.
    pub(super) fn looks_ahead(self) -> bool {
        matches!(self, Policy::Coverage | Policy::Pareto)
    }

    /// The candidates come in random order.
    pub(super) fn pick<'a>(
        self,
        mut candidates: Vec<Candidate<'a>>,
        n: usize,
        mut counts: Counts,
        weights: Weights,
        random: &mut Rng,
    ) -> Vec<Pick<'a>> {
        if self == Policy::Paper {
            candidates.sort_by_cached_key(|candidate| Reverse(rank(candidate, &counts, weights)));
        }
        let pick = |candidate: &Candidate<'a>, counts: &Counts| Pick {
            flow: candidate.flow,
            scores: counts.scores(candidate),
        };
        if !self.looks_ahead() {
            return candidates.iter().take(n).map(|candidate| pick(candidate, &counts)).collect();
        }
        let mut picks = Vec::new();
        while picks.len() < n {
            let next = match self {
                Policy::Pareto => random.choice(front(&candidates, &counts)),
                _ => most_wanted(&candidates, &counts, weights),
            };
            let Some(candidate) = next.map(|index| candidates.remove(index)) else { break };
            picks.push(pick(&candidate, &counts));
            counts.add(candidate.place, 1);
        }
        picks
    }
}

/// φ as something that can be ordered: the bits of floats that are not negative sort as they do.
fn rank(candidate: &Candidate, counts: &Counts, weights: Weights) -> u64 {
    counts.scores(candidate).combined(weights).to_bits()
}

/// While a violation type has no run, a pick adds one to both μ and ν, and after that to ν while it can. No sample of
/// the same size covers more.
fn most_wanted(candidates: &[Candidate], counts: &Counts, weights: Weights) -> Option<usize> {
    (0..candidates.len()).min_by_key(|&index| {
        let candidate = &candidates[index];
        let pair_runs = counts.by_pair.of(candidate.place.pair);
        let is_covered = (counts.by_violation.of(candidate.place.violation) > 0, pair_runs > 0);
        let score = Reverse(rank(candidate, counts, weights));
        // Staging takes many runs in one day, so a test that has begun well goes on. Another day, others have a turn.
        let is_on_its_way = candidate.today.passed > 0 && candidate.today.failed == 0;
        let turn = (!is_on_its_way, candidate.total.runs(), Reverse(candidate.cases));
        (candidate.today.is_hopeless(), is_covered, candidate.need, score, pair_runs, turn)
    })
}

/// One candidate for each point of the Pareto front. φ1 and φ2 fall as their run counts rise, so those are compared.
fn front(candidates: &[Candidate], counts: &Counts) -> Vec<usize> {
    let mut points: BTreeMap<(u64, u64, bool), usize> = BTreeMap::new();
    for (index, Candidate { place, is_anomaly, .. }) in candidates.iter().enumerate() {
        let point = (counts.by_violation.of(place.violation), counts.by_cluster.of(place.cluster), !is_anomaly);
        points.entry(point).or_insert(index);
    }
    // In this order, only an earlier point can beat a later one.
    let mut front: Vec<(u64, bool, usize)> = Vec::new();
    for ((_, runs, is_usual), index) in points {
        if !front.iter().any(|&(other_runs, other_is_usual, _)| other_runs <= runs && other_is_usual <= is_usual) {
            front.push((runs, is_usual, index));
        }
    }
    front.into_iter().map(|(.., index)| index).collect()
}
