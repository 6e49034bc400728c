//! This process's share of a round: it leases runs from the ledger, has bots make them, and records them.

use crate::context::{Context, Pace, Progress};
use crate::error::Error;
use bots::{Exchange, Runner};
use flows::{Flow, Outcome, Run, Tally};
use ledger::{Lease, Ledger, Round};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// How often to ask whether the leases of other runners have ended.
const POLL: Duration = Duration::from_millis(250);
/// After this many runs in a row that found the service down, the rest stay in the queue.
const OUTAGES_TO_STOP: usize = 10;

pub struct Executor<'a> {
    pub context: &'a Context,
    pub runner: &'a Runner<'a>,
    /// The service's version, if the user has named it.
    pub version: Option<&'a str>,
    pub pace: Pace,
}

/// What this process has done in a round.
#[derive(Default)]
pub struct LocalRuns {
    pub recorded: u64,
    /// Why the service could not be tested.
    pub outage: Option<String>,
    /// For each test that has failed, the request that shows why. The ledger does not store replies.
    pub failed_requests: BTreeMap<Flow, Exchange>,
    outages_in_a_row: usize,
    tallies: BTreeMap<Flow, Tally>,
    warned: BTreeSet<String>,
}

/// A run, its warnings, and the request on which it failed.
type RunWithDetails = (Run, Vec<String>, Option<Exchange>);

impl Executor<'_> {
    pub fn version(&self) -> Result<Option<String>, bots::Error> {
        self.version.map_or_else(|| self.runner.version(), |version| Ok(Some(version.to_owned())))
    }

    /// Until every run of the round is recorded, by whichever runner, or the service is down.
    pub fn work(&self, ledger: &mut Ledger, round: Round) -> Result<LocalRuns, Error> {
        let Pace { jobs, gap, lease: term, .. } = self.pace;
        let (sender, receiver) = mpsc::channel();
        let mut local = LocalRuns::default();
        let mut held: Vec<Lease> = Vec::new();
        let (mut next_start, mut renewed) = (Instant::now(), Instant::now());
        thread::scope(|scope| {
            loop {
                let has_room = |held: &[Lease]| held.len() < jobs && local.outages_in_a_row < OUTAGES_TO_STOP;
                if has_room(&held) && next_start <= Instant::now() {
                    let lease = ledger.lease(round.number, term)?;
                    next_start = Instant::now() + if lease.is_some() { gap } else { POLL };
                    if let Some(lease) = lease {
                        held.push(lease.clone());
                        let sender = sender.clone();
                        // A panic is passed on, or its lease would be renewed for ever.
                        scope.spawn(move || {
                            let made = panic::catch_unwind(AssertUnwindSafe(|| self.make(&lease.flow)));
                            drop(sender.send((lease, made)));
                        });
                    }
                }
                if held.is_empty() && (!has_room(&held) || ledger.left_of(round.number)? == 0) {
                    return Ok::<_, Error>(());
                }
                let until_start = has_room(&held).then(|| next_start.saturating_duration_since(Instant::now()));
                let pause = until_start.unwrap_or(POLL).min(POLL).min(term / 3);
                if let Ok((lease, made)) = receiver.recv_timeout(pause) {
                    let (run, warnings, request) = made.unwrap_or_else(|panic| panic::resume_unwind(panic));
                    local.failed_requests.extend(request.map(|exchange| (lease.flow.clone(), exchange)));
                    held.retain(|other| *other != lease);
                    local.record(ledger, &lease, &run)?;
                    for warning in warnings.into_iter().filter(|warning| local.warned.insert(warning.clone())) {
                        self.context.warn(&warning);
                    }
                    let done = round.left.saturating_sub(ledger.left_of(round.number)?);
                    self.context.listener.show(Progress::Runs { done, all: round.left });
                }
                if !held.is_empty() && renewed.elapsed() >= term / 3 {
                    ledger.renew(&held, term)?;
                    renewed = Instant::now();
                }
            }
        })?;
        self.context.listener.show(Progress::Finished);
        let has_judged = local.tallies.values().any(|tally| tally.runs() > 0);
        local.outage.take_if(|_| has_judged && local.outages_in_a_row < OUTAGES_TO_STOP);
        Ok(local)
    }

    /// The version is asked for each run, since the service may be redeployed in the middle of a round.
    fn make(&self, flow: &Flow) -> RunWithDetails {
        let day = self.context.today();
        match self.version() {
            Ok(version) => {
                let run = self.runner.run(flow);
                let request = run.last_exchange().filter(|_| matches!(run.outcome, Outcome::Failed(_))).cloned();
                (Run { day, version, outcome: run.outcome }, run.warnings, request)
            }
            Err(error) => {
                let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
                (Run { day, version: None, outcome: Outcome::Unavailable(reason) }, Vec::new(), None)
            }
        }
    }
}

impl LocalRuns {
    pub fn check_outage(&self) -> Result<(), Error> {
        let remedy = "Such runs count neither as passed nor as failed. Run again when the service is up";
        self.outage
            .as_ref()
            .map_or(Ok(()), |reason| Err(Error::Unable(format!("the round stopped: {reason}\n{remedy}"))))
    }

    fn record(&mut self, ledger: &mut Ledger, lease: &Lease, run: &Run) -> Result<(), Error> {
        if !ledger.finish(lease, run)? {
            return Ok(());
        }
        self.recorded += 1;
        if let Outcome::Unavailable(reason) = &run.outcome {
            self.outages_in_a_row += 1;
            self.outage = Some(reason.clone());
        } else if run.outcome.is_judged() {
            self.outages_in_a_row = 0;
        }
        let tally = self.tallies.entry(lease.flow.clone()).or_default();
        tally.count(&run.outcome);
        if tally.is_hopeless() {
            ledger.withdraw(lease.round, &lease.flow)?;
        }
        Ok(())
    }
}
