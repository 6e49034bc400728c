//! The overview as text.

use super::findings::{self, more};
use super::overview::{DayRow, Overview, ValueRow, fraction, percent};
use anstyle::Style;
use text::grouped;

const DAYS_SHOWN: usize = 7;
const VALUES_SHOWN: usize = 6;
const WIDEST_VALUE: usize = 48;

impl Overview<'_> {
    /// Unless `is_whole`, long lists are cut short.
    pub fn text(&self, is_whole: bool) -> String {
        let (most_days, most_values) = if is_whole { (usize::MAX, usize::MAX) } else { (DAYS_SHOWN, VALUES_SHOWN) };
        let mut blocks = vec![self.production.sentences(), phases(self)];
        blocks.push(days(&self.coverage, self.distributions.covered(), most_days));
        blocks.extend(self.distributions.titled().map(|(title, rows)| distribution(title, rows, most_values)));
        let figures: String =
            blocks.iter().filter(|lines| !lines.is_empty()).map(|it| it.join("\n") + "\n\n").collect();
        let whole = figures + &findings::text(&self.findings, is_whole) + self.next_step.as_deref().unwrap_or_default();
        whole.trim_end().to_owned() + "\n"
    }
}

fn phases(overview: &Overview) -> Vec<String> {
    let rows = overview.phases.iter().map(|(phase, row)| {
        let rate = row.pass_rate.map_or("-".to_owned(), percent);
        [phase.word().to_owned(), grouped(row.tests), grouped(row.runs.runs()), rate]
    });
    let mut lines = table(["Phase", "tests", "runs", "pass rate"], rows.collect());
    lines.push(overview.remarks());
    lines
}

fn days(days: &[DayRow], [types, pairs]: [&str; 2], most: usize) -> Vec<String> {
    let rows = days[days.len().saturating_sub(most)..].iter().map(|row| {
        let [mu, nu] = [row.mu, row.nu].map(|share| format!("{share:.2}"));
        let (runs, cases) = (grouped(row.runs.runs()), percent(row.cases.ratio()));
        [row.day.to_string(), runs, mu, fraction(row.violations), nu, fraction(row.pairs), cases]
    });
    let mut lines =
        table(["Run day", "runs", "μ", types, "ν", pairs.trim_start_matches("pairs "), "cases"], rows.collect());
    lines.extend(more(days.len(), most, "earlier day"));
    lines
}

fn distribution(title: &str, values: &[ValueRow], most: usize) -> Vec<String> {
    let rows = values.iter().take(most).map(|row| {
        let [exploration, staging, deployment] = flows::Phase::ALL.map(|phase| grouped(row.phases[&phase]));
        let mut value = text::printable(&row.value).replace(['\n', '\t'], " ");
        if let Some((end, _)) = value.char_indices().nth(WIDEST_VALUE).filter(|_| most < usize::MAX) {
            value.replace_range(end.., "…");
        }
        [value, grouped(row.logged), exploration, staging, deployment]
    });
    let mut lines = table([title, "logged", "exploration", "staging", "deployment"], rows.collect());
    lines.extend(more(values.len(), most, "more value"));
    lines
}

/// The first column is set to the left, and the others to the right. With no rows there is no head.
fn table<const N: usize>(head: [&str; N], rows: Vec<[String; N]>) -> Vec<String> {
    let head = head.map(str::to_owned);
    let width = |column: usize| rows.iter().chain([&head]).map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let pad = |column: usize| " ".repeat(widths[column] - row[column].chars().count());
        (1..N).fold(row[0].clone() + &pad(0), |line, column| format!("{line}  {}{}", pad(column), row[column]))
    };
    let bold = Style::new().bold();
    let head = (!rows.is_empty()).then(|| format!("{bold}{}{bold:#}", line(&head)));
    head.into_iter().chain(rows.iter().map(line)).collect()
}
