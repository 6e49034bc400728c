//! The mutants for a terminal, by source line.

use crate::style::{BOLD, DIM, GREEN, LINE_WIDTH, RED, YELLOW, escaped, paint};
use crate::wording::{clipped, notes, shown};
use anstyle::Style;
use model::{Breach, Delta, Fate, Mutant, Mutation, Outcome, Report, Versions, Witness};
use std::collections::BTreeSet;
use std::time::Duration;
use text::counted;

/// Beyond this many, the lines whose mutants were all killed are only counted.
const MOST_LINES_LISTED: usize = 60;

pub fn text(report: &Report, mutation: &Mutation, elapsed: Option<Duration>) -> String {
    [files(mutation), notes(report), summary(report, mutation, elapsed)].concat().join("\n") + "\n"
}

fn files(mutation: &Mutation) -> Vec<String> {
    let is_same_line = |a: &Mutant, b: &Mutant| (&a.file, a.line) == (&b.file, b.line) && a.line.is_some();
    let lists_all = mutation.mutants.chunk_by(is_same_line).count() <= MOST_LINES_LISTED;
    let mut lines = Vec::new();
    for of_file in mutation.mutants.chunk_by(|a, b| a.file == b.file) {
        lines.push(format!("{}  {} killed", paint(BOLD, &of_file[0].file), tally(of_file)));
        let is_shown = |of_line: &&[Mutant]| lists_all || of_line.iter().any(|it| !it.status.is_caught());
        lines.extend(of_file.chunk_by(is_same_line).filter(is_shown).flat_map(source_line));
        lines.push(String::new());
    }
    lines
}

fn tally(mutants: &[Mutant]) -> String {
    let caught = mutants.iter().filter(|it| it.status.is_caught()).count();
    paint(if caught == mutants.len() { GREEN } else { RED }, &format!("{caught}/{}", mutants.len()))
}

fn source_line(mutants: &[Mutant]) -> Vec<String> {
    let Mutant { line, code, method, .. } = &mutants[0];
    let number = line.map_or_else(|| "?".to_owned(), |line| line.to_string());
    let code = code.as_deref().map_or_else(|| format!("in {method}"), clipped);
    let head = format!("{number:>6}  {}  {}", tally(mutants), escaped(&code));
    if mutants.iter().all(|it| it.status == Fate::Unreached) {
        return vec![format!("{head}    {}", paint(YELLOW, Fate::Unreached.word()))];
    }
    std::iter::once(head).chain(mutants.iter().filter(|it| !it.status.is_caught()).flat_map(mutant)).collect()
}

fn mutant(mutant: &Mutant) -> Vec<String> {
    let status = paint(style_of(mutant.status), mutant.status.word());
    let mut lines = vec![format!("          {status}: {}", escaped(&mutant.description))];
    if let Some(witness) = &mutant.witness {
        let java = escaped(&witness.short);
        let change = contrast(witness);
        let is_long = java.chars().count() + change.chars().count() + 16 > LINE_WIDTH;
        let gap = if is_long { "\n                " } else { "    " };
        lines.push(format!("            {java}{gap}{}", paint(BOLD, &change)));
    }
    lines
}

pub(crate) fn contrast(witness: &Witness) -> String {
    let told = |outcome: &Outcome| match outcome {
        Outcome::Throws(_) | Outcome::Stopped(_) => shown(outcome),
        Outcome::Value(value) if value == "returns" => value.clone(),
        _ => format!("gives {}", shown(outcome)),
    };
    format!("{}, the mutant {}", told(&witness.old), told(&witness.new))
}

fn summary(report: &Report, mutation: &Mutation, elapsed: Option<Duration>) -> Vec<String> {
    let is_of_change = !matches!(report.versions, Versions::Single { since: None, .. });
    let relevant = if is_of_change { "relevant " } else { "" };
    let Some(score) = mutation.score else { return vec![format!("There is no {relevant}mutant.")] };
    let count = |fate| mutation.mutants.iter().filter(|it| it.status == fate).count();
    let fates = [Fate::Killed, Fate::Stopped, Fate::Survived, Fate::Alike, Fate::Unreached];
    let listed = fates.into_iter().filter(|&fate| count(fate) > 0);
    let is_crash = |it: &&Mutant| it.status == Fate::Killed && it.killed_by.iter().all(|it| it.by != Breach::Formula);
    let part = |fate: Fate| {
        let part = paint(style_of(fate), &format!("{} {}", count(fate), fate.word()));
        match mutation.mutants.iter().filter(is_crash).count() {
            crashes @ 1.. if fate == Fate::Killed => format!("{part} ({crashes} only by throwing)"),
            _ => part,
        }
    };
    let parts: Vec<_> = listed.map(part).collect();

    let valid: Vec<_> = report.placed_oracles().filter(|(_, it)| it.delta != Some(Delta::Removed)).collect();
    let mut scores = paint(BOLD, &format!("{relevant}mutation score {}", percent(score)));
    if is_of_change {
        let added = valid.iter().filter(|(_, it)| it.delta == Some(Delta::Added));
        let added: BTreeSet<_> = added.map(|(place, _)| place.pointer()).collect();
        let killed = mutation.mutants.iter().filter(|it| it.killed_by.iter().any(|kill| added.contains(&kill.oracle)));
        scores +=
            &format!(", {} by added oracles alone", percent(killed.count() as f64 / mutation.mutants.len() as f64));
    }
    let time = elapsed.map(|elapsed| format!(" in {:.1} s", elapsed.as_secs_f64()));
    let effort = counted(valid.len(), "oracle") + &time.unwrap_or_default();
    let total = counted(mutation.mutants.len() as u64, &format!("{relevant}mutant"));
    vec![format!("{total}: {}", parts.join(", ")), format!("{scores}    {}", paint(DIM, &effort))]
}

/// Rounded down, so that 100% means all.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}

fn style_of(fate: Fate) -> Style {
    match fate {
        Fate::Killed | Fate::Stopped => GREEN,
        Fate::Survived => RED.bold(),
        Fate::Alike | Fate::Unreached => YELLOW,
    }
}
