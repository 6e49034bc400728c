//! `mantic flows report`: the ledger as one HTML page, which has no script and loads nothing.

mod chart;

use super::context::Context;
use super::findings::{Group, Member, heading};
use super::overview::{DayRow, Overview, ValueRow, fraction, percent};
use super::snapshot::Snapshot;
use crate::failure::Failure;
use crate::output::{print, write};
use clap::Args;
use flows::{Day, Diagnosis, Phase};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use text::{counted, grouped, markup};

const STYLE: &str = include_str!("page.css");
/// The rest of a list is folded away.
const VALUES_SHOWN: usize = 10;
const CAUSES_SHOWN: usize = 8;
/// The rest of a list is left out, so that the page of a varied log still opens.
const MOST_ITEMS: usize = 200;

#[derive(Args)]
pub struct ReportArgs {
    /// Where to write the page; - is standard output
    #[arg(long, value_name = "FILE", default_value = "flows-report.html")]
    output: PathBuf,
}

pub fn run(context: &Context, args: ReportArgs) -> Result<ExitCode, Failure> {
    let mut ledger = context.ledger()?;
    let snapshot = Snapshot::read(context, &mut ledger)?;
    let page = page(&Overview::whole(context, &mut ledger, &snapshot)?, snapshot.today);
    if args.output == Path::new("-") {
        print(&page)?;
    } else {
        let path = context.dir.join(args.output);
        write(&path, &page)?;
        print(&text::printable(&format!("Wrote {}\n", path.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn page(overview: &Overview, today: Day) -> String {
    let log = overview.production.sentences().join(" ");
    let cards: String = Phase::ALL.into_iter().map(|phase| card(overview, phase)).collect();
    let (remarks, findings, coverage) =
        (overview.remarks(), findings(&overview.findings), coverage(&overview.coverage));
    let distributions: String =
        overview.distributions.titled().map(|(title, rows)| distribution(title, rows)).collect();
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Flows on {today}</title>
<style>
{STYLE}</style>
<main>
<h1>Flows on {today}</h1>
<p class="note">{log}</p>
<h2>Phases</h2>
<div class="cards">{cards}</div>
<p class="note">{remarks}.</p>
<h2>Findings</h2>
{findings}
<h2>Coverage by run day</h2>
{coverage}
<h2>What the tests are about</h2>
<p class="note">How many distinct flows have each value. Bars are scaled within their column.</p>
{distributions}
</main>
</html>
"#
    )
}

fn card(overview: &Overview, phase: Phase) -> String {
    let (row, word, bar) = (&overview.phases[&phase], phase.word(), overview.bar(phase));
    let runs = counted(row.runs.runs(), "run");
    let rate = row.pass_rate.map_or("no runs".to_owned(), |rate| format!("{} pass rate, {runs}", percent(rate)));
    let (tests, meter) = (counted(row.tests, "test"), chart::bar(row.pass_rate.unwrap_or(0.0)));
    format!(
        "<section class=\"card {word}\"><h3>{word}</h3><p class=\"figure\">{tests}</p>{meter}<p>{rate}</p>\
         <p class=\"note\">{bar}</p></section>\n"
    )
}

fn findings(groups: &[Group]) -> String {
    if groups.is_empty() {
        return "<p class=\"note\">None: no test is failing or flaky.</p>".to_owned();
    }
    let section = |groups: &[Group]| {
        let (title, meaning) = heading(groups[0].kind);
        let class = if groups[0].kind <= Diagnosis::Disagreement { "finding grave" } else { "finding" };
        let causes = folded(groups, CAUSES_SHOWN, "more cause", |groups| groups.iter().map(group).collect());
        let meaning = meaning.replacen('`', "<code>", 1).replacen('`', "</code>", 1);
        format!("<section class=\"{class}\"><h3>{title}</h3><p class=\"note\">{meaning}</p>\n{causes}</section>\n")
    };
    groups.chunk_by(|a, b| a.kind == b.kind).map(section).collect()
}

fn group(group: &Group) -> String {
    let item = |member: &Member| {
        let code = |flow: &flows::Flow| format!("<code>{}</code>", markup(&flow.to_string()));
        let instead = member.instead(group.kind).map(|(label, flow)| format!("<br>{label}: {}", code(flow)));
        let (flow, facts) = (code(member.flow.0), member.facts());
        format!("<li>{flow} <span class=\"note\">{facts}{}</span></li>\n", instead.unwrap_or_default())
    };
    let items: String = group.tests.iter().take(MOST_ITEMS).map(item).collect();
    let blame = group.blame.as_ref().map(|blame| markup(&format!("; {blame}"))).unwrap_or_default();
    let (cause, tests) = (markup(&group.cause), counted(group.tests.len(), "test"));
    let open = if group.kind == Diagnosis::Regression && group.tests.len() <= VALUES_SHOWN { " open" } else { "" };
    format!(
        "<details{open}><summary>{cause} <span class=\"note\">{tests}{blame}</span></summary>\
         <ul>{items}</ul>{}</details>\n",
        left_out(group.tests.len())
    )
}

fn coverage(days: &[DayRow]) -> String {
    if days.is_empty() {
        return "<p class=\"note\">No test has run yet.</p>".to_owned();
    }
    let row = |row: &DayRow| {
        let DayRow { day, mu, nu, .. } = row;
        let (violations, pairs) = (fraction(row.violations), fraction(row.pairs));
        let (runs, cases) = (grouped(row.runs.runs()), percent(row.cases.ratio()));
        format!("<tr><th>{day}<td>{runs}<td>{mu:.2} ({violations})<td>{nu:.2} ({pairs})<td>{cases}</tr>\n")
    };
    format!(
        "{}<details><summary>As a table</summary><table class=\"days\">\
         <thead><tr><th>Run day<th>runs<th>μ<th>ν<th>logged cases</thead>\n{}</table></details>",
        chart::coverage(days),
        days.iter().rev().map(row).collect::<String>()
    )
}

fn distribution(title: &str, rows: &[ValueRow]) -> String {
    let counts = |row: &ValueRow| [row.logged].into_iter().chain(row.phases.values().copied()).collect::<Vec<_>>();
    let columns: Vec<&str> = ["logged"].into_iter().chain(Phase::ALL.map(Phase::word)).collect();
    let most: Vec<_> = (0..columns.len()).map(|column| rows.iter().map(|row| counts(row)[column]).max()).collect();
    let line = |row: &ValueRow| {
        let cell = |(column, count): (usize, usize)| {
            let bar = chart::bar(count as f64 / most[column].unwrap_or(0).max(1) as f64);
            format!("<td class=\"{}\"><div><span>{}</span>{bar}</div>", columns[column], grouped(count))
        };
        let cells: String = counts(row).into_iter().enumerate().map(cell).collect();
        format!("<tr><th scope=\"row\">{}{cells}</tr>\n", markup(&row.value))
    };
    let head: String = columns.iter().map(|column| format!("<th>{column}")).collect();
    let table = |rows: &[ValueRow]| {
        let lines: String = rows.iter().map(line).collect();
        format!("<table class=\"bars\"><thead><tr><th>{title}{head}</thead>\n{lines}</table>\n")
    };
    format!("<section class=\"distribution\">{}</section>\n", folded(rows, VALUES_SHOWN, "more value", table))
}

/// The first items, and the others behind a line that opens them.
fn folded<T>(items: &[T], shown: usize, noun: &str, render: impl Fn(&[T]) -> String) -> String {
    let (first, rest) = items[..items.len().min(MOST_ITEMS)].split_at(items.len().min(shown));
    if rest.is_empty() {
        return render(first);
    }
    let (more, left_out) = (counted(items.len() - shown, noun), left_out(items.len()));
    format!("{}<details><summary class=\"note\">{more}</summary>{}{left_out}</details>", render(first), render(rest))
}

fn left_out(items: usize) -> String {
    if items <= MOST_ITEMS {
        return String::new();
    }
    format!("<p class=\"note\"><code>mantic flows status --all</code> lists {} more.</p>", grouped(items - MOST_ITEMS))
}
