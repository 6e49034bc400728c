//! How much of production's variety the runs of a day have touched.

use crate::{Day, Facets, Flow, Kind, Pair, Production, Tests};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// The paper's μ.
    pub violations: Share,
    /// The paper's ν.
    pub pairs: Share,
    /// The cases of the log whose very flow was run.
    pub cases: Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    pub covered: u64,
    pub of: u64,
}

impl Share {
    pub fn ratio(self) -> f64 {
        if self.of == 0 { 0.0 } else { self.covered as f64 / self.of as f64 }
    }
}

/// For each day with a pass or a failure. What production never showed covers nothing.
pub fn coverage_by_day(production: &Production, tests: &Tests, facets: &Facets) -> BTreeMap<Day, Coverage> {
    let mut run: BTreeMap<Day, Vec<&Flow>> = BTreeMap::new();
    for (flow, test) in tests {
        for (&day, _) in test.runs.iter().filter(|(_, tally)| tally.runs() > 0) {
            run.entry(day).or_default().push(flow);
        }
    }
    let logged: Vec<&Flow> = production.flows().map(|(flow, _)| flow).collect();
    let cases = |flows: &[&Flow]| flows.iter().fold(0, |sum: u64, flow| sum.saturating_add(production.cases(flow)));
    let (all_pairs, all_cases) = (pairs(facets, &logged), cases(&logged));
    let all_violations = violations(&all_pairs);
    let coverage = |flows: Vec<&Flow>| {
        let pairs = pairs(facets, &flows);
        Coverage {
            violations: share(&violations(&pairs), &all_violations),
            pairs: share(&pairs, &all_pairs),
            cases: Share { covered: cases(&flows), of: all_cases },
        }
    };
    run.into_iter().map(|(day, flows)| (day, coverage(flows))).collect()
}

fn pairs<'a>(facets: &'a Facets, flows: &[&'a Flow]) -> BTreeSet<Pair<'a>> {
    flows.iter().map(|flow| facets.pair(flow)).collect()
}

fn violations<'a>(pairs: &BTreeSet<Pair<'a>>) -> BTreeSet<Kind<'a>> {
    pairs.iter().map(|pair| pair.violation.clone()).collect()
}

fn share<T: Ord>(some: &BTreeSet<T>, all: &BTreeSet<T>) -> Share {
    Share { covered: some.intersection(all).count() as u64, of: all.len() as u64 }
}
