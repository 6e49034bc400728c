//! What the texts that differ have in common, as a short pattern.

use crate::Version;
use crate::bits::Bits;
use crate::pattern::{Part, Pattern, SURROGATES, Set};
use crate::predicates::Predicate;
use crate::table::Table;
use crate::vocabulary::{Quantity, Vocabulary};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const MOST_TEXTS: usize = 3;
const DIFFERING_SAMPLE: usize = 60;
const AGREEING_SAMPLE: usize = 200;
const LONGEST_TEXT: usize = 48;
/// In characters, an end of the text being one. A shape of a whole text has as many runs.
const LONGEST_SHAPE: usize = 4;
const MOST_RATED: usize = 400;
const MOST_KEPT: usize = 24;
/// Of the texts that differ, at least one in so many must have a shape.
const RAREST: usize = 12;
/// What each piece takes from the share of texts that a shape tells apart.
const PIECE_IN_SHARE: f64 = 0.01;

/// For each text among the inputs, tests of the shapes that go with a difference. They become columns of the table.
pub fn predicates(table: &mut Table, vocabulary: &Vocabulary, differing: &Bits, agreeing: &Bits) -> Vec<Predicate> {
    let is_text = |input: &&Quantity| input.ty.is_text() && !table.reads_private(&input.expr);
    let mut predicates = Vec::new();
    for input in Vec::from_iter(vocabulary.inputs.iter().filter(is_text).take(MOST_TEXTS)) {
        let texts = |rows: &Bits, most| {
            let texts =
                rows.sample(most).into_iter().filter_map(|row| table.values(Version::New, input.column)[row].text());
            Vec::from_iter(BTreeSet::from_iter(texts))
        };
        for shape in telling(&texts(differing, DIFFERING_SAMPLE), &texts(agreeing, AGREEING_SAMPLE)) {
            let expr = shape.test(&input.string());
            table.add_text_test(&expr, input.column, Box::new(move |text| shape.matches(text)));
            predicates.push(Predicate { opposite: Some(expr.negated()), expr });
        }
    }
    predicates
}

fn telling(differing: &[&[u16]], agreeing: &[&[u16]]) -> Vec<Pattern> {
    let mut counts = BTreeMap::<Pattern, usize>::new();
    for text in differing.iter().filter(|text| text.len() <= LONGEST_TEXT) {
        shapes_of(text).into_iter().for_each(|shape| *counts.entry(shape).or_default() += 1);
    }
    let mut common = Vec::from_iter(counts.into_iter().filter(|(_, count)| *count > 2.max(differing.len() / RAREST)));
    common.sort_by_key(|(shape, count)| (Reverse(*count), pieces(shape)));
    let share = |shape: &Pattern, texts: &[&[u16]]| {
        texts.iter().filter(|text| shape.matches(text)).count() as f64 / texts.len().max(1) as f64
    };
    // A shape may be one alternative of several, so how seldom others have it counts for more than how many do.
    let rated = common.into_iter().take(MOST_RATED).map(|(shape, _)| {
        let (with, without) = (share(&shape, differing), share(&shape, agreeing));
        (with * (with - without) / (with + without) - PIECE_IN_SHARE * pieces(&shape) as f64, shape)
    });
    let mut rated = Vec::from_iter(rated.filter(|(merit, _)| *merit > 0.0));
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().take(MOST_KEPT).map(|(_, shape)| shape).collect()
}

/// An end of the text counts as one.
fn pieces(shape: &Pattern) -> usize {
    let open_ends = shape.parts().iter().filter(|part| **part == Part::ANYTHING).count();
    shape.parts().iter().map(|part| part.least).sum::<usize>() + 2 - open_ends
}

fn class_of(unit: u16) -> Option<Set> {
    [Set::DIGIT, Set::LETTER, Set::SPACE, Set::BEYOND_ASCII].into_iter().find(|class| class.has(unit))
}

/// Its short pieces, and the whole if it has few runs, each character as it is or as one of its class.
fn shapes_of(text: &[u16]) -> BTreeSet<Pattern> {
    // Each place has its ways to be written. An end of the text has one, with no part.
    let end = || [vec![Vec::new()]];
    let ways = |&unit: &u16| {
        // Half of a surrogate pair is not found by a pattern.
        let sets = [Set::Unit(unit)].into_iter().chain(class_of(unit)).filter(|_| !SURROGATES.contains(&unit));
        Vec::from_iter(sets.map(|set| vec![Part::one(set)]))
    };
    let units = Vec::from_iter(end().into_iter().chain(text.iter().map(ways)).chain(end()));
    let windows = (1..=LONGEST_SHAPE).flat_map(|length| units.windows(length));

    let runs = text.chunk_by(|&a, &b| class_of(a).is_some() && class_of(a) == class_of(b));
    let ways_of_run = |run: &[u16]| {
        let (class, as_it_is) = (class_of(run[0]).map(Part::some), |&unit: &u16| Part::one(Set::Unit(unit)));
        let with_first = class.filter(|_| run.len() > 1).map(|class| vec![as_it_is(&run[0]), class]);
        let ways = [run.iter().map(as_it_is).collect()].into_iter().chain(class.map(|it| vec![it])).chain(with_first);
        Vec::from_iter(ways.filter(|_| !run.iter().any(|unit| SURROGATES.contains(unit))))
    };
    let whole = Vec::from_iter(end().into_iter().chain(runs.map(ways_of_run)).chain(end()));
    let combinations = |places: &[Vec<Vec<Part>>]| {
        let [before, after] = [places.first(), places.last()].map(|it| (it != end().first()).then_some(Part::ANYTHING));
        let cores = places.iter().fold(vec![Vec::new()], |starts, ways| {
            starts.iter().flat_map(|start| ways.iter().map(move |way| [&start[..], way].concat())).collect()
        });
        let cores = cores.into_iter().filter(|core: &Vec<Part>| !core.is_empty());
        cores.map(move |core| Pattern::of(before.into_iter().chain(core).chain(after)))
    };
    windows.chain((whole.len() <= LONGEST_SHAPE + 2).then_some(&whole[..])).flat_map(combinations).collect()
}
