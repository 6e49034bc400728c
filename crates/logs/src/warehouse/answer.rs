//! Reads counted rows with the same vocabulary as a file's, so that both give the same flows.

use super::engine::TextRow;
use super::time::read_day;
use crate::cases::{HAS_HOLE, too_long};
use crate::day_tally::Counts;
use crate::error::{Error, Result};
use crate::mapping::Mapping;
use crate::row::{Refusal, Row};
use crate::value;
use crate::vocabulary::Vocabulary;
use flows::Day;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Answer {
    pub days: BTreeMap<Day, DayAnswer>,
    /// Cases in which only the alphabet has ordered some events.
    pub tied_cases: u64,
}

#[derive(Default)]
pub struct DayAnswer {
    pub rows: u64,
    pub counts: Counts,
    /// Rows by cause.
    pub rejected: BTreeMap<String, u64>,
}

/// In a table, null is an empty cell and not a missing one.
struct Values<'a> {
    first_column: usize,
    texts: &'a [Option<String>],
}

impl Row for Values<'_> {
    fn text(&mut self, column: usize) -> Option<&[u8]> {
        Some(self.texts.get(column - self.first_column)?.as_deref().unwrap_or_default().as_bytes())
    }
}

impl Answer {
    /// A row of `queries::tuples`. `count` is that column, if the table has it.
    pub fn add_tuple(
        &mut self,
        row: &TextRow,
        count: Option<usize>,
        mapping: &Mapping,
        vocabulary: &mut Vocabulary,
    ) -> Result<()> {
        let rows = number(row, 1)?;
        let mut values = Values { first_column: Mapping::TIME + 1, texts: &row[2..] };
        let cases = count.map_or(Ok(1), |column| {
            let cell = values.text(column).unwrap_or_default();
            value::count(cell).map_err(|fault| Refusal::of_column(mapping, column, &fault))
        });
        self.add(row, cases.and_then(|cases| Ok((vocabulary.step(&mut values)?, cases.saturating_mul(rows)))))
    }

    /// A row of `queries::sequences`.
    pub fn add_sequence(&mut self, row: &TextRow, mapping: &Mapping, vocabulary: &mut Vocabulary) -> Result<()> {
        let cases = number(row, 2)?;
        self.tied_cases += number(row, 3)?;
        let Some(Some(steps)) = row.get(4) else { return self.add(row, Err(Refusal::Row(too_long()))) };
        let steps: Vec<TextRow> = serde_json::from_str(steps).map_err(|_| unexpected())?;
        if steps.is_empty() {
            return self.add(row, Err(Refusal::Row(HAS_HOLE.into())));
        }
        let step = |texts: &TextRow| vocabulary.step(&mut Values { first_column: mapping.step.start, texts });
        let steps: Result<Vec<u32>, Refusal> = steps.iter().map(step).collect();
        self.add(row, steps.map(|steps| (vocabulary.sequence(&steps), cases)))
    }

    fn add(&mut self, row: &TextRow, counted: Result<(u32, u64), Refusal>) -> Result<()> {
        let rows = number(row, 1)?;
        // The survey has told of rows with no such day as 20240231.
        let Some(day) = read_day(row[0].as_deref()) else { return Ok(()) };
        let day = self.days.entry(day).or_default();
        match counted {
            Ok((flow, cases)) => {
                day.rows += rows;
                day.counts.add(flow, cases);
            }
            Err(Refusal::Row(cause)) => *day.rejected.entry(cause).or_default() += rows,
            Err(Refusal::Log(cause)) => return Err(Error::Input(cause)),
            Err(Refusal::Stop(stop)) => return Err(stop.in_log("the table")),
        }
        Ok(())
    }
}

pub fn number(row: &TextRow, column: usize) -> Result<u64> {
    row.get(column).and_then(|text| text.as_ref()?.parse().ok()).ok_or_else(unexpected)
}

fn unexpected() -> Error {
    Error::Unable("the warehouse gave a row that its query cannot give".into())
}
