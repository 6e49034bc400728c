//! Differences that no witness shows: in a call's side effects, or under another locale or time zone.

use super::variations::Variations;
use crate::input::{Catalog, Form, Generator, Scenario, Shrinking, Style, View, shrink, witness_source};
use crate::search::{Attribution, Finding, Findings, Runner};
use jvm::{Setting, Status, Trial, Unshown};

/// The share of the search's budget that each unusual setting gets.
const CALLS_PER_UNUSUAL_CALL: u64 = 20;

/// A sentence on the first such difference. `calls` is the budget that the search had.
pub fn find(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &Findings,
    calls: u64,
) -> Result<Option<String>, jvm::Error> {
    if let Some((kind, _, input)) = &findings.unshown {
        let shows = |_: &Catalog, _: &Scenario, trial: &Trial| matches!(trial.status, Status::Same { unshown, .. } if unshown == Some(*kind));
        let input = simplest(generator, runner, input, &shows)?;
        return Ok(Some(format!("{} {}", quoted(generator.catalog, &input), described(*kind))));
    }
    for setting in findings.coverage.settings_read() {
        runner.worker.unusual = Some(setting);
        let found = under_unusual(generator, runner, attribution, findings, calls / CALLS_PER_UNUSUAL_CALL);
        runner.worker.unusual = None;
        if let Some(sentence) = found? {
            return Ok(Some(sentence));
        }
    }
    Ok(None)
}

fn described(kind: Unshown) -> &'static str {
    match kind {
        Unshown::Exception => "seems to throw an exception with other fields, another cause or another superclass",
        Unshown::Output => "seems to print something else",
        Unshown::Interrupt => "seems to leave the thread interrupted in one version only",
        Unshown::Callbacks => "seems to call its callbacks with other values or in another order",
        Unshown::Suppliers => "seems to ask a supplier more often",
        Unshown::Sharing => "seems to give a shared object in one version and a copy in the other",
        Unshown::Masked => "seems to leave another state, in a getter that differs without the call too",
    }
}

/// A sentence on a call that differs under the worker's unusual setting.
fn under_unusual(
    generator: &mut Generator,
    runner: &mut Runner,
    attribution: Attribution,
    findings: &Findings,
    calls: u64,
) -> Result<Option<String>, jvm::Error> {
    let shows =
        |catalog: &Catalog, input: &Scenario, trial: &Trial| Finding::of(catalog, attribution, input, trial).is_some();
    let mut variations = Variations::new(findings, calls);
    runner.allow_calls(calls);
    loop {
        let inputs = variations.next(generator);
        if inputs.is_empty() || runner.is_out_of_time() {
            return Ok(None);
        }
        let trials = runner.compare(generator.catalog, &inputs, runner.step_limit)?;
        if let Some((input, _)) =
            inputs.iter().zip(&trials).find(|(input, trial)| shows(generator.catalog, input, trial))
        {
            let input = simplest(generator, runner, input, &shows)?;
            // The setting comes with static state of its own, which may be the cause instead.
            let setting = runner.worker.unusual.replace(Setting::Neither);
            let control = runner.compare(generator.catalog, std::slice::from_ref(&input), runner.step_limit)?;
            let cause = setting.filter(|_| !shows(generator.catalog, &input, &control[0])).unwrap_or(Setting::Neither);
            return Ok(Some(format!("{} seems to differ {}", quoted(generator.catalog, &input), cause.circumstance())));
        }
    }
}

fn simplest(
    generator: &mut Generator,
    runner: &mut Runner,
    input: &Scenario,
    shows: &dyn Fn(&Catalog, &Scenario, &Trial) -> bool,
) -> Result<Scenario, jvm::Error> {
    let (input, ()) = shrink(generator, (input.clone(), ()), Shrinking::Everything, |generator, inputs| {
        if runner.is_overworked() {
            return Ok(Vec::new());
        }
        let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
        let still = |(input, trial)| shows(generator.catalog, input, trial).then_some(());
        Ok::<_, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
    })?;
    Ok(input)
}

fn quoted(catalog: &Catalog, input: &Scenario) -> String {
    if input.nodes().iter().any(|node| matches!(node.form, Form::StandIn { .. })) {
        return "a call".into();
    }
    let java = witness_source(catalog, &input.bare(), View::RESULT, Style::Short);
    format!("`{}`", java.trim_end_matches(&format!("; return {:?};", View::RETURNED)))
}
