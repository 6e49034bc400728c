//! Differences that no witness shows.

use crate::input::{Generator, Scenario, Shrinking, Style, View, guesses, shrink, witness_source};
use crate::judge::Claim;
use crate::search::{Findings, Runner};
use jvm::{Note, Status};

/// A sentence on the gravest.
pub fn described(
    generator: &mut Generator,
    runner: &mut Runner,
    findings: &Findings,
) -> Result<Option<String>, jvm::Error> {
    let Some((note, _, input)) = &findings.unshown else { return Ok(None) };
    let words = match note {
        Note::Substitution(methods) => {
            return Ok(Some(format!("it calls {methods}, and only the real one knows whether they agree")));
        }
        Note::Unshown(what) => format!("seems to differ in {what}"),
        Note::Sharing => "seems to give a shared object in one version and a copy in the other".into(),
        Note::Masked => "seems to leave another state, in a getter that differs without the call too".into(),
        Note::Message => return Ok(None),
    };
    let shows = |status: &Status| matches!(status, Status::Same { note: Some(seen), .. } if seen == note);
    let (input, ()) = simplest(generator, runner, (input.clone(), ()), &|status| shows(status).then_some(()))?;
    let java = witness_source(generator.catalog, &input.bare(), View::RESULT, Style::Short);
    Ok(Some(format!("`{}` {words}", java.trim_end_matches(&format!("; return {:?};", View::RETURNED)))))
}

/// The simplest input on which the versions differ by chance, with ways to show that.
pub fn about_unsteady(
    generator: &mut Generator,
    runner: &mut Runner,
    findings: &Findings,
) -> Result<Option<(Scenario, Vec<Claim>)>, jvm::Error> {
    let Some(seen) = findings.unsteady.as_ref().filter(|it| it.input.world.clock().is_none()) else {
        return Ok(None);
    };
    let shows = |status: &Status| if let Status::Unsteady(it) = status { Some(it.clone()) } else { None };
    let (input, difference) = simplest(generator, runner, (seen.input.clone(), seen.difference.clone()), &shows)?;
    let guesses = guesses(generator.catalog, &input, &difference);
    let claims = guesses.iter().map(|guess| Claim::showing(generator.catalog, &input, guess)).collect();
    Ok(Some((input, claims)))
}

fn simplest<T>(
    generator: &mut Generator,
    runner: &mut Runner,
    start: (Scenario, T),
    shows: &dyn Fn(&Status) -> Option<T>,
) -> Result<(Scenario, T), jvm::Error> {
    shrink(generator, start, Shrinking::Everything, |generator, inputs| {
        let inputs = if runner.is_overworked() { &[] } else { inputs };
        let trials = runner.compare(generator.catalog, inputs, runner.step_limit)?;
        Ok(trials.iter().map(|trial| shows(&trial.status)).collect())
    })
}
