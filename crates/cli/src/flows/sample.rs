//! `mantic flows sample`: the tests that a round would explore.

use super::Format;
use super::context::Context;
use super::sampling::{Sample, Sampling};
use super::shown::Shown;
use super::snapshot::Snapshot;
use crate::failure::Failure;
use crate::output::{print, print_json, warn};
use clap::Args;
use flows::{Day, Pick, Policy, Scores};
use serde::Serialize;
use std::process::ExitCode;
use text::counted;

#[derive(Args)]
pub struct SampleArgs {
    /// The format of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    sampling: Sampling,
}

#[derive(Serialize)]
struct Json<'a> {
    format: u32,
    policy: Policy,
    first_day: Day,
    last_day: Day,
    tests: Vec<Entry<'a>>,
}

/// A prediction has no scores.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    flow: Shown<'a>,
    score: Option<f64>,
    scores: Option<Scores>,
    cases: u64,
    prediction: bool,
}

pub fn run(context: &Context, args: SampleArgs) -> Result<ExitCode, Failure> {
    let snapshot = Snapshot::read(context, &mut context.ledger()?)?;
    snapshot.warn_of_misspelt_tags();
    let sample = args.sampling.over(&context.settings.sample).sample(&snapshot, |_| true)?;
    if let Some(template) = context.template_if_any() {
        let flows = sample.picks.iter().map(|pick| pick.flow).chain(&sample.counterfactuals);
        let left_out = flows.filter(|flow| template.expresses(flow).is_err()).count();
        if left_out > 0 {
            let remedy = "`mantic flows status` says what it lacks";
            warn(&format!("a round would pass over {left_out} of these, which the template cannot express. {remedy}"));
        }
    }
    match args.format {
        Format::Text => print(&text(&snapshot, &sample)),
        Format::Json => print_json(&json(&snapshot, &sample)),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn json<'a>(snapshot: &Snapshot, sample: &'a Sample) -> Json<'a> {
    let picks = sample.picks.iter().map(|pick| (pick.flow, Some(pick.scores)));
    let tests = picks.chain(sample.counterfactuals.iter().map(|flow| (flow, None))).map(|(flow, scores)| Entry {
        flow: Shown(flow),
        score: scores.map(|scores| scores.combined(sample.weights)),
        scores,
        cases: snapshot.production.cases(flow),
        prediction: scores.is_none(),
    });
    let (first_day, last_day) = sample.log_days.clone().into_inner();
    Json { format: 1, policy: sample.policy, first_day, last_day, tests: tests.collect() }
}

fn text(snapshot: &Snapshot, sample: &Sample) -> String {
    let mut lines = vec!["score    φ1    φ2  φ3   all cases  test".to_owned()];
    for &Pick { flow, scores } in &sample.picks {
        let Scores { violation, cluster, anomaly } = scores;
        let (score, cases) = (scores.combined(sample.weights), snapshot.production.cases(flow));
        lines.push(format!("{score:5.2}  {violation:.2}  {cluster:.2}  {anomaly:2}  {cases:10}  {flow}"));
    }
    lines.extend(sample.counterfactuals.iter().map(|flow| format!("{:>33}  {flow}", "prediction")));
    let days = match sample.log_days.clone().into_inner() {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first} to {last}"),
    };
    let predictions = match sample.counterfactuals.len() {
        0 => String::new(),
        count => format!(", and {}", counted(count, "prediction")),
    };
    let (tests, policy) = (counted(sample.picks.len(), "test"), sample.policy.word());
    format!("{}\n\n{tests} from the log of {days}, by the policy `{policy}`{predictions}\n", lines.join("\n"))
}
