//! The paper's three scores, and the run counts from which they come.

use super::Candidate;
use super::clusters::{Clusters, Point};
use crate::{Facets, Flow, Kind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// φ1: how seldom its violation type has been run today.
    pub violation: f64,
    /// φ2: the same, for its cluster of content and violation types.
    pub cluster: f64,
    /// φ3: 1 if the day before shows the same inputs with other actions.
    pub anomaly: f64,
}

/// α, β and γ, scaled so that they add up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Weights([f64; 3]);

impl Default for Weights {
    fn default() -> Weights {
        Weights([1.0 / 3.0; 3])
    }
}

impl TryFrom<Vec<f64>> for Weights {
    type Error = &'static str;

    fn try_from(weights: Vec<f64>) -> Result<Weights, Self::Error> {
        let sum: f64 = weights.iter().sum();
        match weights[..] {
            [a, b, c] if a.min(b).min(c) >= 0.0 && sum.is_normal() => Ok(Weights([a / sum, b / sum, c / sum])),
            _ => Err("give three weights, none negative and not all 0, such as 1, 1, 2"),
        }
    }
}

impl Scores {
    /// φ. Rounded, or the order of the additions would decide what should be a tie.
    pub fn combined(self, Weights([alpha, beta, gamma]): Weights) -> f64 {
        ((alpha * self.violation + beta * self.cluster + gamma * self.anomaly) * 1e12).round() / 1e12
    }
}

/// Where the runs of a flow count.
#[derive(Clone, Copy)]
pub struct Place {
    pub violation: usize,
    pub pair: usize,
    pub cluster: usize,
}

/// Today's runs.
pub struct Counts<'a> {
    facets: &'a Facets,
    kinds: Numbers<Kind<'a>>,
    points: Numbers<Point>,
    clusters: Clusters,
    pub by_violation: Runs,
    pub by_pair: Runs,
    pub by_cluster: Runs,
}

impl<'a> Counts<'a> {
    /// Starts with no runs, and with the clusters that `flows` form.
    pub fn new(facets: &'a Facets, flows: impl Iterator<Item = &'a Flow>) -> Counts<'a> {
        let mut kinds = Numbers(BTreeMap::new());
        let clusters = Clusters::of(flows.map(|flow| point(facets, &mut kinds, flow)));
        let (by_violation, by_pair, by_cluster) = Default::default();
        Counts { facets, kinds, points: Numbers(BTreeMap::new()), clusters, by_violation, by_pair, by_cluster }
    }

    pub fn place(&mut self, flow: &'a Flow) -> Place {
        let point @ [_, violation] = point(self.facets, &mut self.kinds, flow);
        Place { violation, pair: self.points.of(point), cluster: self.clusters.nearest(point) }
    }

    pub fn add(&mut self, place: Place, runs: u64) {
        self.by_violation.add(place.violation, runs);
        self.by_pair.add(place.pair, runs);
        self.by_cluster.add(place.cluster, runs);
    }

    pub(super) fn scores(&self, candidate: &Candidate) -> Scores {
        Scores {
            violation: self.by_violation.rarity(candidate.place.violation),
            cluster: self.by_cluster.rarity(candidate.place.cluster),
            anomaly: candidate.is_anomaly.into(),
        }
    }
}

fn point<'a>(facets: &'a Facets, kinds: &mut Numbers<Kind<'a>>, flow: &'a Flow) -> Point {
    let pair = facets.pair(flow);
    [kinds.of(pair.content), kinds.of(pair.violation)]
}

/// Numbers values in the order in which they come.
struct Numbers<T>(BTreeMap<T, usize>);

impl<T: Ord> Numbers<T> {
    fn of(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }
}

/// By the number of a group.
#[derive(Default)]
pub struct Runs {
    counts: Vec<u64>,
    most: u64,
}

impl Runs {
    pub fn of(&self, group: usize) -> u64 {
        self.counts.get(group).copied().unwrap_or(0)
    }

    fn add(&mut self, group: usize, runs: u64) {
        self.counts.resize(self.counts.len().max(group + 1), 0);
        self.counts[group] += runs;
        self.most = self.most.max(self.counts[group]);
    }

    /// 0 for the busiest group, and 1 for a group with no run.
    fn rarity(&self, group: usize) -> f64 {
        1.0 - self.of(group) as f64 / self.most.max(1) as f64
    }
}
