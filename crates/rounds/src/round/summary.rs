//! What became of a round.

use super::{Finished, Rounds};
use crate::dashboard::{DayRow, Group, Overview, findings, fraction, next_step};
use crate::error::Error;
use flows::{Day, Flow, Phase, Tally};
use serde::Serialize;
use std::collections::BTreeSet;
use text::{counted, grouped};

/// The counts are those of all runners together, except for `recorded_here`.
#[derive(Serialize)]
pub struct Summary<'a> {
    format: u32,
    round: Option<i64>,
    day: Day,
    tests: usize,
    #[serde(flatten)]
    runs: Tally,
    recorded_here: u64,
    /// Runs that stay in the queue.
    left: u64,
    staged: usize,
    ready: usize,
    coverage: Option<DayRow>,
    findings: Vec<Group<'a>>,
    #[serde(skip)]
    covered: [&'static str; 2],
    #[serde(skip)]
    next_step: Option<String>,
    /// An error if the service was down, or no test could run. Failing tests are findings, not errors.
    #[serde(skip)]
    pub outcome: Result<(), Error>,
}

impl<'a> Summary<'a> {
    pub(super) fn of(rounds: &mut Rounds, round: &'a Finished) -> Result<Summary<'a>, Error> {
        let (Rounds { context, ledger, template, .. }, Finished { number, local, snapshot }) = (rounds, round);
        let (runs, left) = match *number {
            Some(number) => (ledger.runs_of(number)?, ledger.left_of(number)?),
            None => (Vec::new(), 0),
        };
        let mut tally = Tally::default();
        runs.iter().for_each(|(_, run)| tally.count(&run.outcome));
        let flows: BTreeSet<&Flow> = runs.iter().map(|(flow, _)| flow).collect();
        let overview = Overview::of(snapshot, Vec::new());
        let mut findings = findings::gather(ledger, snapshot, Some(template), |flow| flows.contains(flow))?;
        for group in &mut findings {
            group.request = group.tests.iter().find_map(|test| local.failed_requests.get(test.flow)).cloned();
        }
        let can_run = |(flow, _)| template.expresses(flow).is_ok();
        let outcome = if tally.runs() == 0 && (tally.inexpressible > 0 || !snapshot.production.flows().any(can_run)) {
            Err(Error::Unable(format!(
                "no test ran: {} can express none of the flows",
                context.template_path.display()
            )))
        } else {
            local.check_outage()
        };
        Ok(Summary {
            format: 1,
            round: *number,
            day: snapshot.today,
            tests: flows.len(),
            runs: tally,
            recorded_here: local.recorded,
            left,
            staged: overview.phases[&Phase::Staging].tests,
            ready: overview.ready,
            covered: overview.distributions.covered(),
            coverage: overview.coverage.into_iter().find(|row| row.day == snapshot.today),
            next_step: next_step(snapshot, &findings).filter(|_| local.outage.is_none()),
            findings,
            outcome,
        })
    }

    pub fn text(&self) -> String {
        let [types, paired] = self.covered;
        let Tally { passed, failed, unavailable, inexpressible } = self.runs;
        let others = [(unavailable, "with the service down"), (inexpressible, "inexpressible"), (self.left, "left")];
        let counts =
            [(passed, "passed"), (failed, "failed")].into_iter().chain(others.into_iter().filter(|it| it.0 > 0));
        let counts: Vec<String> = counts.map(|(count, word)| format!("{} {word}", grouped(count))).collect();
        let mut lines = vec![match self.round {
            Some(round) => format!("Round {round}: {}; runs: {}", counted(self.tests, "test"), counts.join(", ")),
            None => "Nothing to run: no test is staged, and none is left to explore".to_owned(),
        }];
        lines.extend(self.coverage.as_ref().map(|row| {
            let (violations, pairs) = (fraction(row.violations), fraction(row.pairs));
            format!("Today: {violations} {types} (μ {:.2}), {pairs} {paired} (ν {:.2})", row.mu, row.nu)
        }));
        lines.push(format!("{} staged, {} ready to deploy", grouped(self.staged), grouped(self.ready)));
        lines.extend(self.next_step.clone());
        format!("{}{}\n", findings::text(&self.findings, false), lines.join("\n"))
    }
}
