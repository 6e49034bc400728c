//! Draws a member's verdict from what was gathered and how the judge ruled.

use super::member::Gathered;
use crate::edits;
use crate::input::{Catalog, Scenario, Style, View, witness_source};
use crate::judge::{Claim, Ruling, Rulings};
use crate::reasons::{described, too_few_calls};
use java::Reach;
use jvm::Observation;
use model::{Delta, Role, Verdict};
use spec::Expr;

pub fn draw(catalog: &Catalog, mut gathered: Gathered, rulings: &Rulings, unsteady: Option<Scenario>) -> model::Member {
    let mut entry = gathered.member.entry(catalog.api);
    entry.is_edited = gathered.member.reach.as_ref().is_some_and(Reach::is_edited);
    entry.calls = gathered.findings.calls;
    entry.test_inputs = gathered.findings.test_inputs;
    entry.cut_short = gathered.findings.ran_out_of_time;
    entry.relies_on = std::mem::take(&mut gathered.relies_on);
    entry.oracles = gathered.drafts.drain(..).filter_map(|draft| draft.into_oracle(catalog.api, rulings)).collect();

    let mut witnesses = confirmed(&gathered, rulings);
    if witnesses.is_empty() {
        witnesses.extend(entry.oracles.iter().find_map(|oracle| oracle.difference().cloned()));
    }
    if !witnesses.is_empty() {
        entry.verdict = Verdict::Changed;
        entry.witness = Some(witnesses.remove(0));
        entry.other_witnesses = witnesses;
        let is_first_shown = gathered.claims.first().and_then(|claim| rulings.witness(claim)) == entry.witness;
        entry.when = gathered.when.filter(|it| it.varied.is_empty() || is_first_shown);
        // By itself, that an exception came or went only repeats the witness.
        let is_bare =
            |it: &model::Oracle| matches!(it.expr.negated(), Expr::Throws(_)) && it.delta != Some(Delta::Preserved);
        if entry.when.is_none() && entry.oracles.iter().all(is_bare) {
            entry.oracles.clear();
        }
        entry.is_indirect = gathered.is_indirect;
        entry.causes = gathered.causes.names;
        entry.relies_on.retain(|it| it.role == Role::Answers);
        entry.relies_on.extend(gathered.causes.edits.iter().map(|&id| edits::reliance(catalog.api, id, Role::Cause)));
        entry.stopped = gathered.one_sided.map(|one_sided| one_sided.witness);
        return entry;
    }
    entry.needs_factories = gathered.unbuildable.clone();
    (entry.verdict, entry.reason) = match doubt(catalog, &gathered, rulings, unsteady) {
        Some((verdict, reason)) => (verdict, Some(reason)),
        None => (Verdict::Same, None),
    };
    let has_gaps = gathered.missed.is_some() || entry.relies_on.iter().any(|it| !it.gaps.is_empty());
    let lacks_only_evidence = entry.verdict == Verdict::Same || entry.reason == gathered.missed;
    if let Some(Observation::Stopped(stop)) = &gathered.findings.unobserved
        && !stop.is_exhaustion()
        && has_gaps
        && lacks_only_evidence
    {
        add_remark(&mut entry, format!("some calls were stopped, since it {}", described(*stop)));
    }
    if gathered.suspicion.is_some() || gathered.one_sided.is_some() || !gathered.claims.is_empty() {
        let role = if entry.differs() { Role::Cause } else { Role::Answers };
        entry.relies_on.iter_mut().for_each(|it| it.role = role);
    }
    if let Some(method) = gathered.unanswerable.as_ref().filter(|_| has_gaps || entry.calls == 0) {
        if entry.calls == 0 {
            (entry.reason, entry.needs_factories) = (None, Vec::new());
        }
        add_remark(&mut entry, format!("no answer could be made up for {method}"));
    }
    let is_same = entry.verdict == Verdict::Same && !has_gaps;
    let remarks = [
        (gathered.findings.is_reworded, "an exception's message changed"),
        (gathered.changes_logging, "what it logs changed"),
    ];
    remarks
        .into_iter()
        .filter(|(holds, _)| *holds && is_same)
        .for_each(|(_, remark)| add_remark(&mut entry, remark.into()));
    entry.witness = gathered.one_sided.map(|one_sided| one_sided.witness);
    entry.oracles.retain(|oracle| oracle.delta == Some(Delta::Preserved) && entry.verdict == Verdict::Same);
    entry
}

/// A guess, and then a witness that needs a clock, serve only where there is nothing better.
fn confirmed(gathered: &Gathered, rulings: &Rulings) -> Vec<model::Witness> {
    let witness = |claim: &Claim| rulings.witness(claim);
    let (timeless, timed): (Vec<_>, Vec<_>) =
        gathered.claims.iter().filter_map(witness).partition(|it| it.clock.is_none());
    let best = [timeless, Vec::from_iter(gathered.guesses.iter().find_map(witness)), timed]
        .into_iter()
        .find(|it| !it.is_empty());
    let mut distinct: Vec<model::Witness> = Vec::new();
    for witness in best.unwrap_or_default() {
        distinct.extend((!distinct.contains(&witness)).then_some(witness));
    }
    distinct
}

fn add_remark(entry: &mut model::Member, remark: String) {
    entry.reason = Some(entry.reason.take().map_or_else(|| remark.clone(), |reason| format!("{reason}; {remark}")));
}

/// What keeps a member without a witness from being the same, the gravest first. Its gaps are weighed once all
/// members have run.
fn doubt(
    catalog: &Catalog,
    gathered: &Gathered,
    rulings: &Rulings,
    unsteady: Option<Scenario>,
) -> Option<(Verdict, String)> {
    let findings = &gathered.findings;
    let call = |input: &Scenario| format!("`{}`", witness_source(catalog, input, View::RESULT, Style::Short));
    let version = |side: usize| ["old", "new"][side];
    let unexplored = |reason: String| Some((Verdict::Unexplored, reason));
    if let Some(one_sided) = &gathered.one_sided {
        let reason = format!("only the {} version {}", version(one_sided.side), described(one_sided.stop));
        return match one_sided.stop.is_exhaustion() {
            true => Some((Verdict::Exhausted, reason)),
            false => unexplored(format!("{reason}, which mantic does not allow")),
        };
    }
    let mut claimed = gathered.claims.iter().map(|claim| (claim, rulings.on(claim)));
    if let Some((claim, ruling)) = claimed.find(|(_, ruling)| !matches!(ruling, Ruling::Unsteady)) {
        let why = match ruling {
            Ruling::Stopped(stop) => format!("on fresh state it {}", described(*stop)),
            Ruling::Unwritable(why) => format!("no witness shows it ({why})"),
            Ruling::Confirmed(_) | Ruling::Unsteady => unreachable!("a confirmed difference is a change"),
        };
        return unexplored(format!("{} seems to differ, but {why}", claim.quoted()));
    }
    let by_chance = gathered.claims.first().map(Claim::quoted);
    if let Some(call) = by_chance.or(unsteady.as_ref().or(findings.unsteady()).map(call)) {
        return Some((Verdict::Flaky, format!("{call} differs between two runs of one version")));
    }
    if let Some((input, side)) = &findings.hung {
        // The old version runs first, so it had ended if the new one hung.
        return match side {
            Some(1) => Some((Verdict::Exhausted, format!("only the new version hangs in {}", call(input)))),
            _ => unexplored(format!("{} hangs or ends the JVM, so the versions were not compared on it", call(input))),
        };
    }
    let lacks = [too_few_calls(findings, &gathered.unbuildable), gathered.suspicion.clone()];
    let lacks = lacks.into_iter().flatten().reduce(|first, second| format!("{first}; {second}"));
    lacks.or_else(|| gathered.missed.clone()).and_then(unexplored)
}
