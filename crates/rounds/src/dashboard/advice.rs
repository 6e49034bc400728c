//! The one thing that would bring the team's tests nearer to deployment.

use super::findings::Group;
use super::overview::percent;
use crate::snapshot::Snapshot;
use flows::{Diagnosis, Phase, Test, Thresholds};
use text::counted;

/// A line, if there is anything to do.
pub fn next_step(snapshot: &Snapshot, findings: &[Group]) -> Option<String> {
    let Snapshot { production, tests, thresholds, today, .. } = snapshot;
    let Thresholds { staging, deployment } = *thresholds;
    let inexpressible = findings.iter().filter(|group| group.kind == Diagnosis::Inexpressible);
    let inexpressible = inexpressible.flat_map(|group| &group.tests).filter(|it| production.contains(it.flow));
    let ready = tests.values().filter(|test| test.is_ready(thresholds)).count();
    let staged = tests.values().filter(|test| test.phase(thresholds) == Phase::Staging);
    let nearest = staged.map(|test| (deployment.passes_needed(test.total()), test.total())).min_by_key(|it| it.0);
    let is_early = |test: &Test| !test.is_deployed && test.total().passed > 0 && test.on(*today).runs() <= staging.runs;

    let advice = if production.flows().next().is_none() {
        "add a log with `mantic flows ingest LOG`".to_owned()
    } else if inexpressible.count() == production.flows().count() {
        "edit the template, which can express none of the logged flows".to_owned()
    } else if ready > 0 {
        format!("write {} out with `mantic flows deploy`", counted(ready, "ready test"))
    } else if let Some((needed, total)) = nearest {
        let aim = if total.runs().saturating_add(needed) > deployment.runs.saturating_add(1) {
            format!("lift its pass rate above {}", percent(deployment.pass_rate))
        } else {
            format!("have over {}", counted(deployment.runs, "run"))
        };
        format!("run more rounds. The nearest staged test needs {} to {aim}", counted(needed, "more passing run"))
    } else if tests.is_empty() {
        "explore with `mantic flows run`".to_owned()
    } else if tests.values().any(is_early) {
        let runs = staging.runs.saturating_add(1);
        format!("staging takes {runs} runs in one day, so run more rounds today or `mantic flows run --repeat {runs}`")
    } else {
        return None;
    };
    Some(format!("Next: {advice}"))
}
