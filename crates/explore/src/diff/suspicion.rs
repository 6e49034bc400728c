//! Differences that no witness shows: in a call's side effects, or under another locale or time zone.

use super::variations::Variations;
use crate::input::{Catalog, Form, Generator, Input, Shrinking, Style, View, shrink, witness_source};
use crate::search::{Attribution, Bench, Finding, Findings};
use jvm::{Status, Trial, Unshown};

/// The share of the search's budget that each unusual setting gets.
const CALLS_PER_UNUSUAL_CALL: u64 = 20;

/// A sentence on the first such difference. `calls` is the budget that the search had.
pub fn find(
    generator: &mut Generator,
    bench: &mut Bench,
    attribution: Attribution,
    findings: &Findings,
    calls: u64,
) -> Result<Option<String>, jvm::Error> {
    if let Some((kind, _, input)) = &findings.unshown {
        let shows = |_: &Catalog, _: &Input, trial: &Trial| matches!(trial.status, Status::Same { unshown, .. } if unshown == Some(*kind));
        return Ok(Some(format!("{} {}", simplest_call(generator, bench, input, &shows)?, described(*kind))));
    }
    for setting in findings.coverage.settings_read() {
        bench.worker.unusual = Some(setting);
        let call = differing_call(generator, bench, attribution, findings, calls / CALLS_PER_UNUSUAL_CALL);
        bench.worker.unusual = None;
        if let Some(call) = call? {
            return Ok(Some(format!("{call} seems to differ under {}", setting.unusual_value())));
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

fn differing_call(
    generator: &mut Generator,
    bench: &mut Bench,
    attribution: Attribution,
    findings: &Findings,
    calls: u64,
) -> Result<Option<String>, jvm::Error> {
    let shows =
        |catalog: &Catalog, input: &Input, trial: &Trial| Finding::of(catalog, attribution, input, trial).is_some();
    let mut variations = Variations::new(findings, calls);
    bench.allow_calls(calls);
    loop {
        let inputs = variations.next(generator);
        if inputs.is_empty() || bench.is_out_of_time() {
            return Ok(None);
        }
        let trials = bench.compare(generator.catalog, &inputs, bench.step_limit)?;
        if let Some((input, _)) =
            inputs.iter().zip(&trials).find(|(input, trial)| shows(generator.catalog, input, trial))
        {
            return simplest_call(generator, bench, input, &shows).map(Some);
        }
    }
}

fn simplest_call(
    generator: &mut Generator,
    bench: &mut Bench,
    input: &Input,
    shows: &dyn Fn(&Catalog, &Input, &Trial) -> bool,
) -> Result<String, jvm::Error> {
    let (input, ()) = shrink(generator, (input.clone(), ()), Shrinking::Everything, |generator, inputs| {
        if bench.is_overworked() {
            return Ok(Vec::new());
        }
        let trials = bench.compare(generator.catalog, inputs, bench.step_limit)?;
        let still = |(input, trial)| shows(generator.catalog, input, trial).then_some(());
        Ok::<_, jvm::Error>(inputs.iter().zip(&trials).map(still).collect())
    })?;
    if input.nodes().iter().any(|node| matches!(node.form, Form::StandIn { .. })) {
        return Ok("a call".into());
    }
    let java = witness_source(generator.catalog, &input.bare(), View::RESULT, Style::Short);
    Ok(format!("`{}`", java.trim_end_matches(&format!("; return {:?};", View::RETURNED))))
}
