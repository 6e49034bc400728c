//! The report of `mantic docs` for a terminal: each oracle beside the words that it comes from.

use crate::checked;
use crate::style::{BOLD, DIM, LINE_WIDTH, escaped, paint};
use crate::wording::{clipped, formula, heading};
use model::{Member, Oracle, Report, Source, Status, Tag, TagName};
use std::time::Duration;
use text::counted;

/// Where the origins start, unless a formula is longer.
const ORIGIN_COLUMN: usize = 48;

/// Where they were run, only the broken ones are listed.
pub(crate) fn text(report: &Report, elapsed: Option<Duration>) -> String {
    let mut lines = Vec::new();
    let is_shown = |oracle: &&Oracle| oracle.status().is_none_or(|status| status == Status::Broken);
    let is_telling = |it: &&Member| it.oracles.iter().any(|it| is_shown(&it)) || !it.untranslated.is_empty();
    let telling: Vec<&Member> = report.members.iter().filter(is_telling).collect();
    for members in telling.chunk_by(|a, b| a.class == b.class) {
        lines.push(paint(BOLD, &members[0].class));
        for member in members {
            lines.push(format!("  {}", escaped(&heading(member))));
            lines.extend(member.oracles.iter().filter(is_shown).map(oracle));
            lines.extend(member.untranslated.iter().map(|tag| format!("    no oracle: {}", paint(DIM, &quoted(tag)))));
        }
        lines.push(String::new());
    }
    lines.push(summary(report, elapsed));
    lines.join("\n") + "\n"
}

fn oracle(oracle: &Oracle) -> String {
    let origin = match (&oracle.tag, oracle.source) {
        (Some(tag), _) => quoted(tag),
        (None, Source::Guard) => "from a guard in the body".to_owned(),
        (None, _) => "from an annotation".to_owned(),
    };
    let formula = escaped(&formula(oracle));
    let width = formula.chars().count().max(ORIGIN_COLUMN);
    let gap = if width + origin.chars().count() + 6 > LINE_WIDTH {
        "\n        ".into()
    } else {
        " ".repeat(width + 2 - formula.chars().count())
    };
    format!("    {formula}{gap}{}{}", paint(DIM, &origin), checked::finding(oracle))
}

/// What a change did to one of a member's `promises`.
pub(crate) fn fate(promise: &Oracle) -> &'static str {
    if promise.status() == Some(Status::Broken) { "breaks its Javadoc" } else { "now keeps its Javadoc" }
}

pub(crate) fn quoted(tag: &Tag) -> String {
    let name = (tag.name != TagName::Text).then(|| format!("@{:?}", tag.name).to_lowercase());
    let words: Vec<String> = name.into_iter().chain(tag.subject.clone()).chain([clipped(&tag.text)]).collect();
    format!("{}:{} {}", tag.file.rsplit('/').next().unwrap_or_default(), tag.line, words.join(" "))
}

fn summary(report: &Report, elapsed: Option<Duration>) -> String {
    let oracles = || report.members.iter().flat_map(|member| &member.oracles);
    let count = |source| oracles().filter(|oracle| oracle.source == source).count() as u64;
    let [javadoc, annotation, guard] = [Source::Javadoc, Source::Annotation, Source::Guard].map(count);
    let time = elapsed.map_or(String::new(), |elapsed| format!(" in {:.1} s", elapsed.as_secs_f64()));
    let work = if oracles().any(|oracle| oracle.check.is_some()) {
        format!("\n{}    {}", checked::tally(report), paint(DIM, &(counted(report.calls(), "call") + &time)))
    } else {
        format!("    {}", paint(DIM, &format!("read{time}; --verify runs them")))
    };
    format!(
        "{} for {} of {}: {javadoc} from Javadoc, {annotation} from annotations, {guard} from guards{work}",
        counted(javadoc + annotation + guard, "oracle"),
        report.members.iter().filter(|member| !member.oracles.is_empty()).count(),
        counted(report.members.len(), "member"),
    )
}
