//! Lessons as tables of numbers, from which `training/tune.py` trains the encoder and the network together.

use std::collections::BTreeMap;

use candle_core::Result;
use rustc_hash::FxHashMap;

use crate::bags::Bags;
use crate::bert::{Bert, Text};
use crate::learning::{Lesson, common_features};
use crate::names::Names;
use crate::stored::Stored;

/// An example, as it is and blurred.
pub struct Page {
    pub text: Text,
    pub lessons: [Lesson; 2],
    /// Numbers by which the script weighs and scores it.
    pub marks: [u32; 4],
}

#[derive(Default)]
struct Tables {
    numbers: BTreeMap<&'static str, Vec<u32>>,
    /// Most bags share their features with another.
    sets: FxHashMap<Vec<u32>, u32>,
}

/// A bag refers to at most so many rows.
const MOST_ROWS: usize = 3;

/// The script describes the tables.
pub fn workbook(pages: &[Page], names: &Names, bert: &Bert) -> Result<Vec<u8>> {
    let features = common_features(pages.iter().map(|page| &page.lessons[0]));
    let known: FxHashMap<u32, u32> = features.iter().copied().zip(0..).collect();
    let mut tables = Tables::default();
    tables.add("features", features);
    for name in names.texts() {
        tables.list(["name_pieces", "name_lengths"], bert.pieces(name).iter().map(|(_, piece)| *piece));
    }
    for Page { text, lessons, marks } in pages {
        let (pieces, spans) = bert.framed(text);
        tables.list(["pieces", "piece_counts"], pieces);
        tables.list(["spans", "span_counts"], spans.iter().flat_map(|span| [span.start as u32, span.end as u32]));
        tables.add("kinds", [text.kind as u32]);
        tables.add("marks", *marks);
        for Lesson { passage, choices, answers } in lessons {
            tables.add("context_counts", [passage.context.count() as u32]);
            tables.add("step_counts", [choices.steps.count() as u32]);
            tables.add("candidate_counts", choices.counts.iter().map(|(_, count)| *count as u32));
            tables.add("answers", answers.iter().map(|(answer, _)| *answer as u32));
            tables.bags("context", &passage.context, &known);
            tables.bags("steps", &choices.steps, &known);
            tables.bags("candidates", &choices.candidates, &known);
        }
    }
    let mut stored = Stored::default();
    tables.numbers.into_iter().try_for_each(|(name, numbers)| stored.put_numbers(name, numbers))?;
    stored.to_bytes()
}

impl Tables {
    fn add(&mut self, table: &'static str, numbers: impl IntoIterator<Item = u32>) {
        self.numbers.entry(table).or_default().extend(numbers);
    }

    fn list(&mut self, [table, lengths]: [&'static str; 2], numbers: impl IntoIterator<Item = u32>) {
        let numbers = Vec::from_iter(numbers);
        self.add(lengths, [numbers.len() as u32]);
        self.add(table, numbers);
    }

    fn bags(&mut self, table: &'static str, bags: &Bags, known: &FxHashMap<u32, u32>) {
        for (bag, place) in (0..).zip(&bags.places) {
            let set = Vec::from_iter(own(&bags.features, bag).filter_map(|feature| known.get(&feature).copied()));
            let next = self.sets.len() as u32;
            let number = *self.sets.entry(set.clone()).or_insert(next);
            if number == next {
                self.list(["set_features", "set_sizes"], set);
            }
            let name = own(&bags.names, bag).next().map_or(0, |name| name + 1);
            let rows = own(&bags.rows, bag).map(|row| row + 1).chain([0; MOST_ROWS]).take(MOST_ROWS);
            self.add(table, [number, place.map_or(0, |place| u32::from(place) + 1), name].into_iter().chain(rows));
        }
    }
}

fn own(pairs: &[(u32, u32)], bag: u32) -> impl Iterator<Item = u32> {
    let start = pairs.partition_point(|(owner, _)| *owner < bag);
    pairs[start..].iter().take_while(move |(owner, _)| *owner == bag).map(|(_, content)| *content)
}
