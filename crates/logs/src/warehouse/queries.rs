//! The three queries. Each gives rows of text that begin with a day and a number of rows.

use super::engine::Kind;
use super::sql::as_text;
use super::table::Table;
use crate::cases::MOST_STEPS;
use crate::mapping::Mapping;
use crate::time::PLAUSIBLE_DAYS;
use flows::Day;
use std::ops::Range;

/// How many rows each day has. The day is null for a row that has no place in any flow.
pub fn survey(table: &Table, mapping: &Mapping, days: &Range<Day>) -> String {
    let Table { sql: from, time, .. } = table;
    let is_placed = [time.is_within(&time.sql, &PLAUSIBLE_DAYS)].into_iter().chain(has_case(table, mapping));
    let day = format!("CASE WHEN {} THEN {} END", join(is_placed, " AND "), time.day(&time.sql));
    let filter =
        if *days == PLAUSIBLE_DAYS { String::new() } else { format!(" WHERE {}", time.is_within(&time.sql, days)) };
    format!(
        "SELECT {}, {} FROM (SELECT {day} AS d FROM {from}{filter}) AS t GROUP BY d",
        as_text("d"),
        as_text("count(*)")
    )
}

/// Then come the columns after the time, in the order of the mapping. Values become text only once they are grouped.
pub fn tuples(table: &Table, days: &Range<Day>) -> String {
    let Table { sql: from, time, dialect, .. } = table;
    let fields = || table.fields.iter().enumerate().skip(Mapping::TIME + 1);
    let present = || fields().filter_map(|(number, field)| Some((number, field.as_ref()?)));
    let texts = fields().map(|(number, field)| match field {
        Some(field) => dialect.text(&format!("c{number}"), field.kind),
        None => as_text("NULL"),
    });
    format!(
        "SELECT {}, {}, {} FROM (SELECT {} AS d, {} FROM {from} WHERE {}) AS t GROUP BY d, {}",
        as_text("d"),
        as_text("count(*)"),
        join(texts, ", "),
        time.day(&time.sql),
        join(present().map(|(number, field)| format!("{} AS c{number}", field.sql)), ", "),
        time.is_within(&time.sql, days),
        join(present().map(|(number, _)| format!("c{number}")), ", "),
    )
}

/// The cases that begin on these days, with all their events. After the day and the rows come the number of cases,
/// how many of those have events at one time, and their steps as JSON: none if an event has no time, and null if
/// there are too many.
pub fn sequences(table: &Table, mapping: &Mapping, days: &Range<Day>) -> String {
    let Table { sql: from, time, dialect, fields, .. } = table;
    let field = |column: Option<usize>| fields[column?].as_ref();
    let case = &field(mapping.case).expect("an event log has cases").sql;
    let order =
        field(mapping.order).map(|it| if it.kind == Kind::Text { dialect.number(&it.sql) } else { it.sql.clone() });
    let text = |column: usize| fields[column].as_ref().map_or(as_text("NULL"), |it| dialect.text(&it.sql, it.kind));
    let step = join(mapping.step.clone().map(|column| format!("c{column}")), ", ");

    let mut filter = Vec::from_iter(has_case(table, mapping));
    if *days != PLAUSIBLE_DAYS {
        filter.push(format!("{case} IN (SELECT {case} FROM {from} WHERE {})", time.is_within(&time.sql, days)));
    }
    let events = format!(
        "SELECT {case} AS id, CASE WHEN {} THEN {} END AS t, {} AS o, {} FROM {from} WHERE {}",
        time.is_within(&time.sql, &PLAUSIBLE_DAYS),
        time.sql,
        order.as_deref().unwrap_or("0"),
        join(mapping.step.clone().map(|column| format!("{} AS c{column}", text(column))), ", "),
        filter.join(" AND "),
    );
    let cases = format!(
        "SELECT {} AS d, count(t) AS n, {} AS tied, \
         CASE WHEN count(t) < count(*) THEN '[]' WHEN count(*) <= {MOST_STEPS} THEN {} END AS steps \
         FROM ({events}) AS events GROUP BY id HAVING {}",
        time.day("min(t)"),
        if order.is_some() { "0" } else { "CASE WHEN count(DISTINCT t) < count(t) THEN 1 ELSE 0 END" },
        dialect.gather(&step, &format!("t, o, {step}")),
        time.is_within("min(t)", days),
    );
    let numbers = ["d", "sum(n)", "count(*)", "sum(tied)"].map(as_text);
    format!("SELECT {}, steps FROM ({cases}) AS cases GROUP BY d, steps", numbers.join(", "))
}

fn has_case(table: &Table, mapping: &Mapping) -> Option<String> {
    let case = table.fields[mapping.case?].as_ref()?;
    Some(if case.kind == Kind::Text { format!("{} <> ''", case.sql) } else { format!("{} IS NOT NULL", case.sql) })
}

fn join(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}
