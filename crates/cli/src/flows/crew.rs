//! This process's share of a round: it leases runs from the ledger, has bots make them, and records them.

use super::at_least_one;
use super::context::Context;
use crate::args::parse_time;
use crate::args::time_limit;
use crate::failure::Failure;
use crate::output::warn;
use bots::{Exchange, Runner};
use clap::Args;
use flows::{Flow, Outcome, Run, Tally};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ledger::{Lease, Ledger, Round};
use serde::{Deserialize, Deserializer, de};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

const HEADING: &str = "How to run them";
const DEFAULT_JOBS: usize = 4;
const DEFAULT_RATE: f64 = 10.0;
const DEFAULT_LEASE: Duration = Duration::from_secs(30);
/// How often to ask whether the leases of other runners have ended.
const POLL: Duration = Duration::from_millis(250);
/// After this many runs in a row that found the service down, the rest stay in the queue.
const OUTAGES_TO_STOP: usize = 10;

/// What both the command line and `[flows.run]` can say.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pace {
    /// Runs of each test; no more are started once it has failed its first three [default: 1]
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = HEADING)]
    repeat: Option<NonZeroU16>,

    /// Runs that this runner makes at once [default: 4]
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = HEADING)]
    jobs: Option<NonZeroU16>,

    /// The most runs that this runner starts in a second, such as 0.5 [default: 10]
    #[arg(long, value_name = "N", value_parser = parse_rate, help_heading = HEADING)]
    #[serde(deserialize_with = "rate")]
    rate: Option<f64>,

    /// How long after this runner's death others take its runs over [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = HEADING)]
    #[serde(deserialize_with = "time_limit")]
    lease: Option<Duration>,
}

pub struct Crew<'a> {
    pub context: &'a Context,
    pub runner: &'a Runner<'a>,
    /// Of the service, if the user has named it.
    pub version: Option<&'a str>,
    pub pace: &'a Pace,
}

/// What this process has done in a round.
#[derive(Default)]
pub struct Shift {
    pub recorded: u64,
    /// Why the service could not be tested.
    pub outage: Option<String>,
    /// For each test that has failed, a request that tells why. The ledger keeps no reply.
    pub evidence: BTreeMap<Flow, Exchange>,
    outages_in_a_row: usize,
    tallies: BTreeMap<Flow, Tally>,
    warned: BTreeSet<String>,
}

/// A run, what it warns of, and the request that tells why it failed.
type Made = (Run, Vec<String>, Option<Exchange>);

impl Pace {
    /// The command line over `mantic.toml`.
    pub fn over(self, stored: &Pace) -> Pace {
        Pace {
            repeat: self.repeat.or(stored.repeat),
            jobs: self.jobs.or(stored.jobs),
            rate: self.rate.or(stored.rate),
            lease: self.lease.or(stored.lease),
        }
    }

    /// Where nothing else is said: enough runs to stage a test in one round, as fast as the service answers.
    pub fn or_hurried(self, runs_to_stage: u64) -> Pace {
        let repeat = NonZeroU16::new(runs_to_stage.try_into().unwrap_or(u16::MAX));
        Pace { repeat: self.repeat.or(repeat), rate: self.rate.or(Some(f64::INFINITY)), ..self }
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or(DEFAULT_JOBS, |jobs| jobs.get().into())
    }

    /// Between the starts of two runs.
    pub fn gap(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.rate.unwrap_or(DEFAULT_RATE))
    }

    pub fn repeat(&self) -> usize {
        self.repeat.map_or(1, |repeat| repeat.get().into())
    }
}

impl Crew<'_> {
    pub fn version(&self) -> Result<Option<String>, bots::Error> {
        self.version.map_or_else(|| self.runner.version(), |version| Ok(Some(version.to_owned())))
    }

    /// Until every run of the round is recorded, by whichever runner, or the service is down.
    pub fn work(&self, ledger: &mut Ledger, round: Round) -> Result<Shift, Failure> {
        let (jobs, gap) = (self.pace.jobs(), self.pace.gap());
        let term = self.pace.lease.unwrap_or(DEFAULT_LEASE);
        let bar = progress_bar(round.left);
        let (sender, receiver) = mpsc::channel();
        let mut shift = Shift::default();
        let mut held: Vec<Lease> = Vec::new();
        let (mut next_start, mut renewed) = (Instant::now(), Instant::now());
        thread::scope(|scope| {
            loop {
                let has_room = |held: &[Lease]| held.len() < jobs && shift.outages_in_a_row < OUTAGES_TO_STOP;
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
                    return Ok::<_, Failure>(());
                }
                let until_start = has_room(&held).then(|| next_start.saturating_duration_since(Instant::now()));
                let pause = until_start.unwrap_or(POLL).min(POLL).min(term / 3);
                if let Ok((lease, made)) = receiver.recv_timeout(pause) {
                    let (run, warnings, evidence) = made.unwrap_or_else(|panic| panic::resume_unwind(panic));
                    shift.evidence.extend(evidence.map(|exchange| (lease.flow.clone(), exchange)));
                    held.retain(|other| *other != lease);
                    shift.record(ledger, &lease, &run)?;
                    for warning in warnings.into_iter().filter(|warning| shift.warned.insert(warning.clone())) {
                        bar.suspend(|| warn(&warning));
                    }
                    if !bar.is_hidden() {
                        bar.set_position(round.left.saturating_sub(ledger.left_of(round.number)?));
                    }
                }
                if !held.is_empty() && renewed.elapsed() >= term / 3 {
                    ledger.renew(&held, term)?;
                    renewed = Instant::now();
                }
            }
        })?;
        let has_judged = shift.tallies.values().any(|tally| tally.runs() > 0);
        shift.outage.take_if(|_| has_judged && shift.outages_in_a_row < OUTAGES_TO_STOP);
        Ok(shift)
    }

    /// The version is asked for each run, since the service may be redeployed in the middle of a round.
    fn make(&self, flow: &Flow) -> Made {
        let day = self.context.today();
        match self.version() {
            Ok(version) => {
                let run = self.runner.run(flow);
                let evidence = run.last_exchange().filter(|_| matches!(run.outcome, Outcome::Failed(_))).cloned();
                (Run { day, version, outcome: run.outcome }, run.warnings, evidence)
            }
            Err(error) => {
                let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
                (Run { day, version: None, outcome: Outcome::Unavailable(reason) }, Vec::new(), None)
            }
        }
    }
}

impl Shift {
    fn record(&mut self, ledger: &mut Ledger, lease: &Lease, run: &Run) -> Result<(), Failure> {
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

/// Shown only on a terminal.
pub fn progress_bar(runs: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24.cyan} {pos}/{len} {elapsed}").expect("the template is valid");
    ProgressBar::new(runs).with_style(style).with_finish(ProgressFinish::AndClear)
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    check_rate(text.parse().unwrap_or(f64::NAN))
}

fn rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    check_rate(f64::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

fn check_rate(rate: f64) -> Result<f64, &'static str> {
    if rate >= 0.0001 { Ok(rate) } else { Err("give the runs a second as a number, at least 0.0001") }
}
