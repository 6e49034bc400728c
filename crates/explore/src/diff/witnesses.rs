//! From the many inputs that differ to the few that a reviewer should read.

use crate::input::{Generator, Shrinking, shrink};
use crate::search::{Attribution, Finding, Findings, Kind, Runner};

const MOST_WITNESSES: usize = 5;

/// Inputs of one kind that are shrunk, since each may end at another way through the changed code.
const SHRUNK_PER_KIND: usize = 4;
const SHOWN_PER_KIND: usize = 2;

/// The simplest input for each distinct difference, the simplest first.
pub fn distinct(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &mut Findings,
) -> Result<Vec<Finding>, jvm::Error> {
    let mut found = std::mem::take(&mut findings.differences);
    found.sort_by(|(kind, cost, _), (other_kind, other_cost, _)| (kind, cost).cmp(&(other_kind, other_cost)));
    let mut kinds: Vec<_> = found.chunk_by(|a, b| a.0 == b.0).collect();
    kinds.sort_by_key(|alike| (alike[0].0.doubt, alike[0].0.is_special, alike[0].1));

    let mut firsts: Vec<Finding> = Vec::new();
    let mut seconds = Vec::new();
    for alike in kinds {
        let is_covered = |kind: &Kind| firsts.iter().any(|known| known.kind().covers(kind));
        if firsts.len() == MOST_WITNESSES || is_covered(&alike[0].0) {
            continue;
        }
        let mut shrunk = Vec::new();
        for (.., finding) in alike.iter().take(if runner.is_out_of_time() { 1 } else { SHRUNK_PER_KIND }) {
            shrunk.push(simplest(generator, runner, attribution, finding)?);
        }
        shrunk.retain(|finding| !is_covered(&finding.kind()));
        shrunk.sort_by_key(|finding| generator.catalog.cost(&finding.input));
        let mut shown: Vec<Finding> = Vec::new();
        for finding in shrunk {
            if shown.len() < SHOWN_PER_KIND && shown.iter().all(|known| is_another_way(known, &finding)) {
                shown.push(finding);
            }
        }
        seconds.extend(shown.split_off(shown.len().min(1)));
        firsts.extend(shown);
    }
    firsts.sort_by_cached_key(|finding| {
        let kind = finding.kind();
        (kind.doubt, kind.is_special, generator.catalog.cost(&finding.input))
    });
    firsts.extend(seconds);
    firsts.truncate(MOST_WITNESSES);
    Ok(firsts)
}

fn is_another_way(known: &Finding, other: &Finding) -> bool {
    known.path != other.path && known.input != other.input
}

fn simplest(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    start: &Finding,
) -> Result<Finding, jvm::Error> {
    let kind = start.kind();
    let (_, finding) =
        shrink(generator, (start.input.clone(), start.clone()), Shrinking::Everything, |generator, inputs| {
            if runner.is_overworked() {
                return Ok(Vec::new());
            }
            let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
            let still = |(input, trial)| {
                let is_alike = |it: &Finding| {
                    let it = it.kind();
                    it.is_like(&kind) && it.doubt <= kind.doubt && it.is_special <= kind.is_special
                };
                Finding::of(generator.catalog, attribution, input, trial).filter(is_alike)
            };
            Ok::<_, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
        })?;
    Ok(finding)
}
