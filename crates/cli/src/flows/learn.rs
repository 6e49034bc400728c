//! `mantic flows learn`: from a log to deployed tests, with the commands that a team would otherwise give one by one.

use super::context::Context;
use super::crew::Pace;
use super::ingest::{self, IngestArgs};
use super::init::{self, InitArgs};
use super::run::{check_outage, plan, round, tell};
use super::sampling::Sampling;
use super::snapshot::Snapshot;
use super::{Format, deploy};
use crate::failure::Failure;
use clap::Args;
use flows::Phase;
use ledger::Planned;
use std::process::ExitCode;

#[derive(Args)]
#[command(
    mut_arg("repeat", |arg| arg.help("Runs of each test in a round [default: enough to stage it]")),
    mut_arg("rate", |arg| arg.help("The most runs that start in a second [default: no limit]"))
)]
pub struct LearnArgs {
    /// As for `flows ingest`
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<String>,

    /// As for `flows init`
    #[arg(long, value_name = "FILE")]
    openapi: Option<std::path::PathBuf>,

    #[command(flatten)]
    sampling: Sampling,

    #[command(flatten)]
    pace: Pace,
}

pub fn run(mut context: Context, args: LearnArgs) -> Result<ExitCode, Failure> {
    if !context.template_path().exists() {
        if args.logs[0] == "-" {
            return Err(Failure::Usage(
                "there is no template yet, and standard input cannot be read twice. Save it as a file".into(),
            ));
        }
        init::run(&context, InitArgs { log: args.logs[0].clone(), openapi: args.openapi, dry_run: false })?;
        context.reread_settings()?;
    }
    let context = &context;
    ingest::run(context, IngestArgs::of(args.logs))?;

    let (mut ledger, template, thresholds) = (context.ledger()?, context.template()?, context.settings.thresholds());
    let sampling = args.sampling.over(&context.settings.sample);
    let pace = args.pace.over(&context.settings.run).or_hurried(thresholds.staging.runs.saturating_add(1));
    let explore = |snapshot: &Snapshot| plan(snapshot, &sampling, &template);
    let (first, shift) = round(context, &mut ledger, &template, &pace, None, explore)?;
    tell(context, &mut ledger, &template, first, &shift, Format::Text)?;
    check_outage(&shift)?;

    // A test that has had its runs and is still not ready is flaky, and more runs would not end.
    let enough = thresholds.deployment.runs.max(thresholds.staging.runs);
    let unproven = |snapshot: &Snapshot| {
        let is_open = |test: &flows::Test| match test.phase(&thresholds) {
            Phase::Exploration => test.total().passed > 0 && test.total().failed == 0,
            phase => phase == Phase::Staging,
        };
        let tests = snapshot
            .tests
            .iter()
            .filter(|(flow, test)| is_open(test) && test.total().runs() <= enough && template.expresses(flow).is_ok());
        Ok(tests
            .map(|(flow, test)| Planned { flow: flow.clone(), is_counterfactual: test.is_counterfactual })
            .collect())
    };
    for _ in 0..=enough / pace.repeat() as u64 {
        let (number, shift) = round(context, &mut ledger, &template, &pace, None, unproven)?;
        check_outage(&shift)?;
        if number.is_none() {
            break;
        }
    }
    deploy::run(context, Default::default())?;
    if ledger.tests()?.values().any(|test| test.is_deployed) {
        Ok(ExitCode::SUCCESS)
    } else {
        Err(Failure::Unable("no test has proved reliable. `mantic flows status` says why".into()))
    }
}
