//! Plans a round of exploration and staging, and has it run.

mod leases;
mod summary;

use crate::context::{Context, Pace};
use crate::error::Error;
use crate::sampling::Sampling;
use crate::snapshot::Snapshot;
use bots::{Runner, Template};
use flows::{Flow, Phase, Test};
use leases::{Executor, LocalRuns};
use ledger::{Ledger, Plan, Planned};
use std::collections::BTreeSet;
use summary::Summary;
use text::counted;

pub struct Rounds<'a> {
    context: &'a Context,
    ledger: Ledger,
    template: Template,
    pace: Pace,
    /// The service's version, if the user has named it.
    version: Option<&'a str>,
}

/// A round in which this process has nothing left to do.
pub struct Finished {
    /// Absent if there was nothing to run.
    number: Option<i64>,
    local: LocalRuns,
    snapshot: Snapshot,
}

impl<'a> Rounds<'a> {
    pub fn new(context: &'a Context, pace: Pace, version: Option<&'a str>) -> Result<Rounds<'a>, Error> {
        Ok(Rounds { context, ledger: context.ledger()?, template: context.template()?, pace, version })
    }

    /// One round of a sample and of the staged tests.
    pub fn explore(&mut self, sampling: &Sampling) -> Result<Finished, Error> {
        let context = self.context;
        self.run(|snapshot, can_run| {
            snapshot.warn_of_misspelt_tags(context);
            let sample = sampling.sample(snapshot, can_run)?.tests.into_iter().map(|it| it.flow);
            let staged = snapshot.tests.iter().filter(|(_, test)| test.phase(&snapshot.thresholds) == Phase::Staging);
            Ok(sample.chain(staged.map(|(flow, _)| flow.clone())).collect())
        })
    }

    /// Further rounds of the tests that have passed, until each has had the runs that deployment takes.
    pub fn stage(&mut self) -> Result<(), Error> {
        let thresholds = self.context.thresholds;
        // A test that has had these runs and is still not ready is flaky, and would be run for ever.
        let enough = thresholds.deployment.runs.max(thresholds.staging.runs);
        let needs_runs = |test: &Test| match test.phase(&thresholds) {
            _ if test.total().runs() > enough => false,
            Phase::Exploration => test.total().passed > 0 && test.total().failed == 0,
            phase => phase == Phase::Staging,
        };
        for _ in 0..=enough / self.pace.repeat as u64 {
            let round = self.run(|snapshot, _| {
                Ok(snapshot.tests.iter().filter(|(_, test)| needs_runs(test)).map(|(flow, _)| flow.clone()).collect())
            })?;
            round.local.check_outage()?;
            if round.number.is_none() {
                break;
            }
        }
        Ok(())
    }

    pub fn summary<'r>(&mut self, round: &'r Finished) -> Result<Summary<'r>, Error> {
        Summary::of(self, round)
    }

    pub fn has_deployed_tests(&mut self) -> Result<bool, Error> {
        Ok(self.ledger.tests()?.values().any(|test| test.is_deployed))
    }

    /// Takes up an unfinished round, or else starts one with the flows that `choose` gives.
    fn run(
        &mut self,
        choose: impl FnOnce(&Snapshot, &dyn Fn(&Flow) -> bool) -> Result<Vec<Flow>, Error>,
    ) -> Result<Finished, Error> {
        let Rounds { context, ref mut ledger, ref template, pace, version } = *self;
        let (open, mut plan) = (ledger.open_round(context.today())?, Vec::new());
        if open.is_none() {
            let (snapshot, mut seen) = (Snapshot::read(context, ledger)?, BTreeSet::new());
            let can_run = |flow: &Flow| template.expresses(flow).is_ok();
            let flows = choose(&snapshot, &can_run)?.into_iter().filter(|it| can_run(it) && seen.insert(it.clone()));
            plan.extend(flows.map(|flow| Planned { is_counterfactual: !snapshot.production.contains(&flow), flow }));
            if plan.is_empty() {
                return Ok(Finished { number: None, local: LocalRuns::default(), snapshot });
            }
        }

        // The service is reached before a round is queued, so that one that is down leaves no round behind.
        let runner = Runner::start(template, context.tracer)?;
        let executor = Executor { context, runner: &runner, version, pace };
        let worked = executor.version().map_err(Error::from).and_then(|_| {
            let plan = Plan { day: context.today(), tests: &plan, repeat: pace.repeat };
            let round = open.map_or_else(|| ledger.start_round(&plan), Ok)?;
            let (number, left) = (round.number, counted(round.left, "run"));
            context.listener.remark(&match open {
                Some(_) => {
                    format!("Round {number} is unfinished, with {left} to make: taking it up instead of a new sample")
                }
                None => format!("Round {number}: {left} to make"),
            });
            Ok((Some(number), executor.work(ledger, round)?))
        });
        if let Err(error) = runner.finish() {
            context.warn(&error.to_string());
        }
        let (number, local) = worked?;
        Ok(Finished { number, local, snapshot: Snapshot::read(context, ledger)? })
    }
}
