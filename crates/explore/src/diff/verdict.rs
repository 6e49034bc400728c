//! Draws a member's verdict from what was gathered and how the judge ruled.

use super::member::Gathered;
use crate::input::{Catalog, Input, Style, View, witness_source};
use crate::judge::Ruling;
use crate::reasons::{FEWEST_CALLS, described, too_few_calls};
use java::Reach;
use jvm::Sight;
use report::{Delta, Verdict};

const PLACES_NAMED: usize = 3;

/// Takes from `rulings` one for each of the member's claims, then one for each formula's.
pub fn draw(
    catalog: &Catalog,
    mut gathered: Gathered,
    rulings: &mut impl Iterator<Item = Ruling>,
    unsteady: Option<Input>,
) -> report::Member {
    let mut entry = gathered.member.entry(catalog.api);
    entry.is_edited = gathered.member.reach.as_ref().is_some_and(Reach::is_edited);
    entry.calls = gathered.findings.calls;
    entry.test_inputs = gathered.findings.test_inputs;
    entry.cut_short = gathered.findings.ran_out_of_time;
    let own_rulings: Vec<_> = rulings.take(gathered.claims.len()).collect();
    entry.oracles = gathered.drafts.drain(..).filter_map(|draft| draft.into_oracle(catalog.api, rulings)).collect();

    let mut witnesses: Vec<report::Witness> = Vec::new();
    for ruling in &own_rulings {
        if let Ruling::Confirmed(witness) = ruling
            && !witnesses.contains(witness)
        {
            witnesses.push(witness.clone());
        }
    }
    if witnesses.is_empty() {
        witnesses.extend(entry.oracles.iter().find_map(|oracle| oracle.difference().cloned()));
    }
    if !witnesses.is_empty() {
        entry.verdict = Verdict::Changed;
        entry.witness = Some(witnesses.remove(0));
        entry.other_witnesses = witnesses;
        entry.is_indirect = gathered.is_indirect;
        entry.causes = gathered.causes;
        entry.stopped = gathered.lopsided.map(|lopsided| lopsided.witness);
        return entry;
    }
    entry.needs_factories = gathered.unbuildable.clone();
    (entry.verdict, entry.reason) = match doubt(catalog, &gathered, &own_rulings, unsteady) {
        Some((verdict, reason)) => (verdict, Some(reason)),
        None => (Verdict::Same, None),
    };
    if let Some((names, agree)) = &gathered.stand_ins {
        let remark = format!("{}with a made-up {names}", if *agree { "" } else { "it seems to differ " });
        entry.reason = Some(entry.reason.map_or_else(|| remark.clone(), |reason| format!("{reason}; {remark}")));
    }
    entry.witness = gathered.lopsided.map(|lopsided| lopsided.witness);
    entry.oracles.retain(|oracle| oracle.delta == Some(Delta::Preserved) && entry.verdict == Verdict::Same);
    entry
}

/// What keeps a member without a witness from being the same, the gravest first.
fn doubt(
    catalog: &Catalog,
    gathered: &Gathered,
    rulings: &[Ruling],
    unsteady: Option<Input>,
) -> Option<(Verdict, String)> {
    let findings = &gathered.findings;
    let call = |input: &Input| format!("`{}`", witness_source(catalog, input, View::RESULT, Style::Short));
    let version = |side: usize| ["old", "new"][side];
    let unexplored = |reason: String| Some((Verdict::Unexplored, reason));
    if let Some(lopsided) = &gathered.lopsided {
        let reason = format!("only the {} version {}", version(lopsided.side), described(lopsided.stop));
        return match lopsided.stop.is_exhaustion() {
            true => Some((Verdict::Exhausted, reason)),
            false => unexplored(format!("{reason}, which mantic does not allow")),
        };
    }
    let claimed = || gathered.claims.iter().zip(rulings);
    if let Some((claim, ruling)) = claimed().find(|(_, ruling)| !matches!(ruling, Ruling::Unsteady)) {
        let why = match ruling {
            Ruling::Stopped(stop) => format!("on fresh state it {}", described(*stop)),
            Ruling::Unwritable(why) => format!("no witness shows it ({why})"),
            Ruling::Confirmed(_) | Ruling::Unsteady => unreachable!("a confirmed difference is a change"),
        };
        return unexplored(format!("`{}` seems to differ, but {why}", claim.short()));
    }
    let by_chance = gathered.claims.first().map(|claim| format!("`{}`", claim.short()));
    if let Some(call) = by_chance.or(unsteady.as_ref().or(findings.unsteady()).map(call)) {
        return Some((Verdict::Flaky, format!("{call} differs between two runs of one version")));
    }
    if let Some((input, side)) = &findings.hung {
        // The old version runs first, so it had ended if the new one hung.
        return match side {
            Some(1) => Some((Verdict::Exhausted, format!("only the new version hangs in {}", call(input)))),
            _ if findings.calls >= FEWEST_CALLS => None,
            _ => unexplored(format!("{} hangs or ends the JVM", call(input))),
        }
        .or_else(|| lack(gathered).and_then(unexplored));
    }
    lack(gathered).and_then(unexplored)
}

/// Why the calls that agreed are not enough.
fn lack(gathered: &Gathered) -> Option<String> {
    let findings = &gathered.findings;
    if let Some(reason) = too_few_calls(findings, &gathered.unbuildable) {
        return Some(reason);
    }
    let places = text::listed(&gathered.missed, PLACES_NAMED);
    let stopped = match &findings.unobserved {
        Some(Sight::Stopped(stop)) if !stop.is_exhaustion() => {
            format!("; some calls were stopped, since it {}", described(*stop))
        }
        _ => String::new(),
    };
    (!places.is_empty()).then(|| format!("no input ran the changed code at {places}{stopped}"))
}
