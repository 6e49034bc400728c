//! `mantic flows run`: one round of exploration and staging.

use super::Format;
use super::advice::next_step;
use super::context::Context;
use super::crew::{Crew, Pace, Shift};
use super::findings::{self, Group};
use super::overview::{self, Overview};
use super::sampling::Sampling;
use super::snapshot::Snapshot;
use crate::failure::Failure;
use crate::output::{print, print_json, remark, warn};
use bots::{Runner, Template};
use clap::Args;
use flows::{Day, Flow, Phase, Tally};
use ledger::{Ledger, Plan, Planned, Round};
use serde::Serialize;
use std::collections::BTreeSet;
use std::process::ExitCode;
use text::{counted, grouped};

pub const EXAMPLES: &str = "\
Examples:
  mantic flows run                     100 tests and all staged ones, once each
  mantic flows run -n 20 --repeat 11   enough runs in a day to stage those that pass

Failing tests are findings, and do not change the exit status. It is 3 if the service was down.";

#[derive(Args)]
pub struct RunArgs {
    /// Record this as the service's version, instead of asking the service
    #[arg(long, value_name = "VERSION")]
    service_version: Option<String>,

    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    sampling: Sampling,

    #[command(flatten)]
    pace: Pace,
}

/// Of all runners together, but for `recorded_here`.
#[derive(Serialize)]
struct Summary<'a> {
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
    coverage: Option<&'a overview::DayRow>,
    findings: Vec<Group<'a>>,
}

pub fn run(context: &Context, args: RunArgs) -> Result<ExitCode, Failure> {
    let mut ledger = context.ledger()?;
    let template = context.template()?;
    let (sampling, pace) = (args.sampling.over(&context.settings.sample), args.pace.over(&context.settings.run));
    let planner = |snapshot: &Snapshot| plan(snapshot, &sampling, &template);
    let (round, shift) = round(context, &mut ledger, &template, &pace, args.service_version.as_deref(), planner)?;
    let status = tell(context, &mut ledger, &template, round, &shift, args.format)?;
    check_outage(&shift).map(|()| status)
}

/// Takes up an unfinished round, or else makes the one that `planner` gives. It has no number if there was nothing to run.
pub fn round(
    context: &Context,
    ledger: &mut Ledger,
    template: &Template,
    pace: &Pace,
    version: Option<&str>,
    planner: impl FnOnce(&Snapshot) -> Result<Vec<Planned>, Failure>,
) -> Result<(Option<i64>, Shift), Failure> {
    let open = ledger.open_round(context.today())?;
    let plan = match open {
        Some(_) => Vec::new(),
        None => planner(&Snapshot::read(context, ledger)?)?,
    };
    if open.is_none() && plan.is_empty() {
        return Ok((None, Shift::default()));
    }

    // Before a round is queued, so that a service that is down leaves none behind.
    let runner = Runner::start(template, context.tracer)?;
    let crew = Crew { context, runner: &runner, version, pace };
    let worked = crew.version().map_err(Failure::from).and_then(|_| {
        let round = match open {
            Some(round) => join(round),
            None => start(ledger, &Plan { day: context.today(), tests: &plan, repeat: pace.repeat() })?,
        };
        Ok((Some(round.number), crew.work(ledger, round)?))
    });
    if let Err(error) = runner.finish() {
        warn(&error.to_string());
    }
    worked
}

pub fn check_outage(shift: &Shift) -> Result<(), Failure> {
    shift.outage.as_ref().map_or(Ok(()), |reason| {
        Err(Failure::Unable(format!(
            "the round stopped: {reason}\nSuch runs count neither as passed nor as failed. Run again when the service is up"
        )))
    })
}

/// The sample, then the staged tests.
pub fn plan(snapshot: &Snapshot, sampling: &Sampling, template: &Template) -> Result<Vec<Planned>, Failure> {
    snapshot.warn_of_misspelt_tags();
    let can_run = |flow: &Flow| template.expresses(flow).is_ok();
    let sample = sampling.sample(snapshot, can_run)?;
    let staged = snapshot.tests.iter().filter(|(_, test)| test.phase(&snapshot.thresholds) == Phase::Staging);
    let picked = sample.picks.iter().map(|pick| pick.flow).chain(&sample.counterfactuals);
    let mut seen = BTreeSet::new();
    let flows = picked.chain(staged.map(|(flow, _)| flow)).filter(|&flow| can_run(flow) && seen.insert(flow));
    Ok(flows
        .map(|flow| Planned { flow: flow.clone(), is_counterfactual: !snapshot.production.contains(flow) })
        .collect())
}

fn start(ledger: &mut Ledger, plan: &Plan) -> Result<Round, Failure> {
    let round = ledger.start_round(plan)?;
    remark(&format!("Round {}: {} to make", round.number, counted(round.left, "run")));
    Ok(round)
}

fn join(round: Round) -> Round {
    let (number, left) = (round.number, counted(round.left, "run"));
    remark(&format!("Round {number} is unfinished, with {left} to make: taking it up instead of a new sample"));
    round
}

pub fn tell(
    context: &Context,
    ledger: &mut Ledger,
    template: &Template,
    round: Option<i64>,
    shift: &Shift,
    format: Format,
) -> Result<ExitCode, Failure> {
    let snapshot = Snapshot::read(context, ledger)?;
    let (runs, left) = match round {
        Some(round) => (ledger.runs_of(round)?, ledger.left_of(round)?),
        None => (Vec::new(), 0),
    };
    let mut tally = Tally::default();
    runs.iter().for_each(|(_, run)| tally.count(&run.outcome));
    let flows: BTreeSet<&Flow> = runs.iter().map(|(flow, _)| flow).collect();
    let overview = Overview::of(&snapshot, Vec::new());
    let mut findings = findings::gather(ledger, &snapshot, Some(template), |flow| flows.contains(flow))?;
    for group in &mut findings {
        group.request = group.tests.iter().find_map(|member| shift.evidence.get(member.flow.0)).cloned();
    }
    let summary = Summary {
        format: 1,
        round,
        day: snapshot.today,
        tests: flows.len(),
        runs: tally,
        recorded_here: shift.recorded,
        left,
        staged: overview.phases[&Phase::Staging].tests,
        ready: overview.ready,
        coverage: overview.coverage.iter().find(|row| row.day == snapshot.today),
        findings,
    };
    match format {
        Format::Text => print(&text(
            &summary,
            overview.distributions.covered(),
            next_step(&snapshot, &summary.findings).filter(|_| shift.outage.is_none()),
        )),
        Format::Json => print_json(&summary),
    }?;
    let can_run = |(flow, _)| template.expresses(flow).is_ok();
    if tally.runs() == 0 && (tally.inexpressible > 0 || !snapshot.production.flows().any(can_run)) {
        let path = context.template_path();
        return Err(Failure::Unable(format!("no test ran: {} can express none of the flows", path.display())));
    }
    Ok(ExitCode::SUCCESS)
}

fn text(summary: &Summary, [types, paired]: [&str; 2], next_step: Option<String>) -> String {
    let Tally { passed, failed, unavailable, inexpressible } = summary.runs;
    let others = [(unavailable, "with the service down"), (inexpressible, "inexpressible"), (summary.left, "left")];
    let counts = [(passed, "passed"), (failed, "failed")].into_iter().chain(others.into_iter().filter(|it| it.0 > 0));
    let counts: Vec<String> = counts.map(|(count, word)| format!("{} {word}", grouped(count))).collect();
    let mut lines = vec![match summary.round {
        Some(round) => format!("Round {round}: {}; runs: {}", counted(summary.tests, "test"), counts.join(", ")),
        None => "Nothing to run: no test is staged, and none is left to explore".to_owned(),
    }];
    lines.extend(summary.coverage.map(|row| {
        let (violations, pairs) = (overview::fraction(row.violations), overview::fraction(row.pairs));
        format!("Today: {violations} {types} (μ {:.2}), {pairs} {paired} (ν {:.2})", row.mu, row.nu)
    }));
    lines.push(format!("{} staged, {} ready to deploy", grouped(summary.staged), grouped(summary.ready)));
    lines.extend(next_step);
    format!("{}{}\n", findings::text(&summary.findings, false), lines.join("\n"))
}
