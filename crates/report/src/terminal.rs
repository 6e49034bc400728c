//! The report for a terminal. It always holds colour codes, which the writer strips where they are not wanted.

use crate::groups::{self, Group};
use crate::style::{BOLD, DIM, GREEN, LINE_WIDTH, RED, YELLOW, escaped, paint};
use crate::wording::{also_changed, change, edits_without_line, formula, heading, notes, some_of, unchecked, when};
use crate::{checked, javadoc};
use anstyle::Style;
use model::{Delta, Member, Oracle, Report, Status, Verdict, Versions, Witness};
use std::collections::{BTreeMap, HashSet};
use std::ptr;
use std::time::Duration;
use text::counted;

/// Beyond this many, the members that are the same are only counted, and unexplored or flaky ones share lines.
const MOST_LISTED: usize = 12;
const MOST_IN_DIGEST: usize = 10;
const LINES_OF_SCREEN: usize = 24;

pub fn text(report: &Report, elapsed: Option<Duration>) -> String {
    if let Some(mutation) = &report.mutation {
        return crate::mutation::text(report, mutation, elapsed);
    }
    if report.command == "check" {
        return checked::text(report, elapsed);
    }
    if report.command == "docs" {
        return javadoc::text(report, elapsed);
    }
    let lists_same = report.count(Verdict::Same) <= MOST_LISTED;
    let is_shown = |member: &&Member| member.verdict != Verdict::Same || lists_same || !member.oracles.is_empty();
    let mut by_class = BTreeMap::<&str, Vec<&Member>>::new();
    let mut groups = groups::of(report);
    groups.iter_mut().for_each(|group| group.followers.retain(|it| groups::is_folded(report, it)));
    let followers: HashSet<_> = groups.iter().flat_map(|group| &group.followers).map(|&it| ptr::from_ref(it)).collect();
    for member in report.members.iter().filter(is_shown).filter(|&it| !followers.contains(&ptr::from_ref(it))) {
        by_class.entry(&member.class).or_default().push(member);
    }
    for class in &report.classes {
        by_class.entry(&class.class).or_default();
    }
    // The gravest stand last, next to the summary, where a terminal leaves the reader.
    let mut classes: Vec<_> = by_class.into_iter().collect();
    classes
        .sort_by_key(|(_, members)| std::cmp::Reverse(members.iter().map(|it| it.verdict.min(Verdict::Removed)).min()));

    let tally = report.edits.as_deref().map(|edits| paint(BOLD, &crate::wording::edit_tally(edits)));
    let mut lines = Vec::from_iter(tally.iter().flat_map(|tally| [tally.clone(), String::new()]));
    for (class, members) in classes {
        lines.push(paint(BOLD, class));
        if let Some(invariants) = report.classes.iter().find(|it| it.class == class) {
            lines.push("  invariants".into());
            lines.extend(invariants.oracles.iter().map(oracle));
            lines.extend(invariants.oracles.iter().find_map(Oracle::difference).map(witness));
        }
        lines.extend(class_body(members, report, &groups));
        lines.push(String::new());
    }
    lines.extend(digest(if groups::is_crowded(report) { &groups } else { &[] }));
    lines.extend(unchecked_edits(report));
    lines.extend(notes(report));
    // A long report has scrolled its first line out of sight.
    lines.extend(tally.filter(|_| lines.len() > LINES_OF_SCREEN));
    lines.push(summary(report, elapsed));
    lines.join("\n") + "\n"
}

fn class_body(mut members: Vec<&Member>, report: &Report, groups: &[Group]) -> Vec<String> {
    let has_cause = !groups::is_crowded(report)
        && members.iter().any(|member| member.verdict == Verdict::Changed && !member.is_indirect);
    let is_frequent = |verdict| report.count(verdict) > MOST_LISTED;
    // The members with the same remark share one line.
    let remark = |member: &Member| match member.verdict {
        Verdict::Changed if has_cause && member.is_indirect && member.promises.is_empty() => {
            Some(", by the state that the above leave".to_owned())
        }
        Verdict::Flaky if is_frequent(Verdict::Flaky) && !member.is_edited => {
            Some(": two runs of one version differ".to_owned())
        }
        Verdict::Unexplored if is_frequent(Verdict::Unexplored) && member.witness.is_none() && !member.is_edited => {
            member.reason.as_ref().map(|reason| format!(": {reason}"))
        }
        Verdict::Explored if member.oracles.is_empty() => Some(", with no oracle found".to_owned()),
        Verdict::Added | Verdict::Removed => Some(String::new()),
        _ => None,
    };
    members.sort_by_cached_key(|member| (member.verdict, remark(member)));
    let mut lines = Vec::new();
    for alike in members.chunk_by(|a, b| (a.verdict, remark(a)) == (b.verdict, remark(b))) {
        let Some(remark) = remark(alike[0]) else {
            for &shown in alike {
                lines.extend(member(shown));
                let led = groups.iter().find(|group| ptr::eq(group.leader, shown));
                lines.extend(led.and_then(also_changed).map(|remark| format!("    {}", escaped(&remark))));
            }
            continue;
        };
        let names = some_of(alike, heading);
        let verdict = paint(style_of(alike[0].verdict), alike[0].verdict.word());
        lines.push(format!("  {}  {verdict}{}", escaped(&names), escaped(&remark)));
    }
    lines
}

fn unchecked_edits(report: &Report) -> Vec<String> {
    let lines: Vec<_> = edits_without_line(report).map(|edit| format!("  {}", escaped(&unchecked(edit)))).collect();
    if lines.is_empty() {
        lines
    } else {
        [vec![paint(YELLOW.bold(), "Not checked")], lines, vec![String::new()]].concat()
    }
}

fn digest(groups: &[Group]) -> Vec<String> {
    let line = |group: &Group| {
        let more = match group.followers.len() {
            0 => String::new(),
            count => paint(DIM, &format!("    and {}", counted(count, "more member"))),
        };
        Some(witness(group.gravest_witness()?) + &more)
    };
    let heading = format!("Of {}, these are the likeliest to break a caller:", counted(groups.len(), "cause"));
    let lines: Vec<_> = groups.iter().filter_map(line).take(MOST_IN_DIGEST).collect();
    if lines.is_empty() { lines } else { [vec![paint(BOLD, &heading)], lines, vec![String::new()]].concat() }
}

fn member(member: &Member) -> Vec<String> {
    let mut head = format!("  {}", escaped(&heading(member)));
    if member.verdict != Verdict::Explored {
        head += &format!("  {}", paint(style_of(member.verdict), member.verdict.word()));
    }
    if member.is_acknowledged {
        head += ", as acknowledged";
    }
    if member.is_internal && member.verdict == Verdict::Changed {
        head += ", in an internal package";
    }
    match &member.reason {
        Some(reason) => head += &format!(": {}", escaped(reason)),
        None if member.verdict == Verdict::Same => {
            head += &paint(DIM, &format!(" in {}", counted(member.calls, "call")))
        }
        None => {}
    }
    let witnesses = member.own_witnesses();
    let lines = std::iter::once(head).chain(when(member).map(|it| format!("    {}", escaped(&it))));
    let lines = lines.chain(member.oracles.iter().map(oracle)).chain(witnesses.map(witness));
    lines.chain(member.promises.iter().flat_map(|it| promise(member, it))).collect()
}

fn promise(member: &Member, promise: &Oracle) -> Vec<String> {
    let style = if promise.status() == Some(Status::Broken) { RED.bold() } else { GREEN };
    let mut lines = vec![format!("    {}: {}", paint(style, javadoc::fate(promise)), escaped(&formula(promise)))];
    lines.extend(promise.tag.iter().map(|tag| format!("      {}", paint(DIM, &javadoc::quoted(tag)))));
    let is_new = |it: &&Witness| member.witness.as_ref() != Some(it) || !member.other_witnesses.is_empty();
    lines.extend(promise.difference().filter(is_new).map(|it| format!("  {}", witness(it).replace('\n', "\n  "))));
    lines
}

fn oracle(oracle: &Oracle) -> String {
    let (sign, style) = match oracle.delta {
        Some(Delta::Removed) => ("- ", RED),
        Some(Delta::Added) => ("+ ", GREEN),
        Some(Delta::Preserved) => ("  ", DIM),
        None => ("", Style::new()),
    };
    format!("    {}{}", paint(style, &format!("{sign}{}", formula(oracle))), checked::finding(oracle))
}

fn witness(witness: &Witness) -> String {
    let (java, change) = (escaped(&witness.short), change(witness));
    let gap = if java.chars().count() + change.chars().count() + 8 > LINE_WIDTH { "\n        " } else { "    " };
    let summary = witness.summary.as_ref().map(|it| format!("    {}\n", escaped(it))).unwrap_or_default();
    format!("{summary}    {java}{gap}{}", paint(BOLD, &change))
}

fn summary(report: &Report, elapsed: Option<Duration>) -> String {
    let is_pair = matches!(report.versions, Versions::Pair { .. });
    let is_listed = |verdict: &Verdict| match verdict {
        _ if report.count(*verdict) > 0 => true,
        Verdict::Changed | Verdict::Same => is_pair,
        _ => *verdict == Verdict::Unexplored,
    };
    let part = |verdict: Verdict| {
        let count = report.count(verdict);
        paint(if count > 0 { style_of(verdict) } else { Style::new() }, &format!("{count} {}", verdict.word()))
    };
    let mut parts: Vec<_> = Verdict::ALL.into_iter().filter(is_listed).map(part).collect();
    if !is_pair {
        let of_members = report.members.iter().map(|member| member.oracles.len());
        let oracles: usize = of_members.chain(report.classes.iter().map(|class| class.oracles.len())).sum();
        let members = counted(report.count(Verdict::Explored), "member");
        parts.insert(0, format!("{} for {members}", counted(oracles, "oracle")));
    }
    let time = elapsed.map(|elapsed| format!(" in {:.1} s", elapsed.as_secs_f64())).unwrap_or_default();
    let effort = counted(report.calls(), "call") + &time;
    format!("{}    {}", parts.join(", "), paint(DIM, &effort))
}

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Exhausted => RED.bold().invert(),
        Verdict::Changed => RED.bold(),
        Verdict::Flaky | Verdict::Unexplored | Verdict::Removed => YELLOW,
        Verdict::Same | Verdict::Explored => GREEN,
        Verdict::Added | Verdict::Read | Verdict::Broken => Style::new(),
    }
}
