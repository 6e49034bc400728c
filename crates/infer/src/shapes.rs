//! What the texts that differ have in common, as a short pattern.

use crate::Version;
use crate::bits::Bits;
use crate::form::form;
use crate::predicates::Predicate;
use crate::table::Table;
use crate::vocabulary::{Quantity, Vocabulary};
use spec::{Expr, Literal};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Unit(u16),
    Digit,
    Letter,
    Digits,
    Letters,
    /// The start or the end of the text.
    Edge,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shape(Vec<Piece>);

impl Piece {
    fn class_of(unit: u16) -> Option<Piece> {
        match u8::try_from(unit).ok()? {
            b'0'..=b'9' => Some(Piece::Digit),
            b'A'..=b'Z' | b'a'..=b'z' => Some(Piece::Letter),
            _ => None,
        }
    }

    fn pattern(self) -> String {
        match self {
            Piece::Unit(unit) => match char::from_u32(unit.into()).filter(|it| (' '..='~').contains(it)) {
                Some(sign) if r"\.[]{}()*+?^$|".contains(sign) => format!("\\{sign}"),
                Some(plain) => plain.into(),
                None => format!("\\u{unit:04x}"),
            },
            Piece::Digit => "[0-9]".into(),
            Piece::Letter => "[A-Za-z]".into(),
            Piece::Digits => "[0-9]+".into(),
            Piece::Letters => "[A-Za-z]+".into(),
            Piece::Edge => String::new(),
        }
    }
}

impl Shape {
    fn is_in(&self, text: &[u16]) -> bool {
        fn starts(pieces: &[Piece], text: &[u16]) -> bool {
            let run = |class| text.iter().take_while(|&&unit| Piece::class_of(unit) == Some(class)).count();
            let lengths = match pieces.first() {
                None => return true,
                Some(Piece::Edge) => return text.is_empty(),
                Some(Piece::Unit(unit)) => usize::from(text.first() == Some(unit)),
                Some(&class @ (Piece::Digit | Piece::Letter)) => run(class).min(1),
                Some(Piece::Digits) => run(Piece::Digit),
                Some(Piece::Letters) => run(Piece::Letter),
            };
            (1..=lengths).any(|length| starts(&pieces[1..], &text[length..]))
        }
        match &self.0[..] {
            [Piece::Edge, rest @ ..] => starts(rest, text),
            pieces => (0..text.len()).any(|at| starts(pieces, &text[at..])),
        }
    }

    /// As Java asks it of a string.
    fn test(&self, text: &Expr) -> Expr {
        let [from_start, to_end] = [self.0.first(), self.0.last()].map(|it| it == Some(&Piece::Edge));
        let pieces = self.0.iter().filter(|it| **it != Piece::Edge);
        let units = pieces.map(|it| if let Piece::Unit(unit) = it { Some(*unit) } else { None });
        if let Some(units) = units.collect() {
            let tests = [["$0.contains($1)", "$0.endsWith($1)"], ["$0.startsWith($1)", "$1.equals($0)"]];
            let test = tests[usize::from(from_start)][usize::from(to_end)];
            return form(test, &[text, &Expr::Literal(Literal::String(units))]);
        }
        let [before, after] = [from_start, to_end].map(|is_bound| if is_bound { "" } else { ".*" });
        let flag = if from_start && to_end { "" } else { "(?s)" };
        let pattern = format!("{flag}{before}{}{after}", String::from_iter(self.0.iter().map(|it| it.pattern())));
        form("$0.matches($1)", &[text, &Expr::Literal(Literal::string(&pattern))])
    }
}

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
            table.add_text_test(&expr, input.column, Box::new(move |text| shape.is_in(text)));
            predicates.push(Predicate { opposite: Some(expr.negated()), expr });
        }
    }
    predicates
}

fn telling(differing: &[&[u16]], agreeing: &[&[u16]]) -> Vec<Shape> {
    let mut counts = BTreeMap::<Shape, usize>::new();
    for text in differing.iter().filter(|text| text.len() <= LONGEST_TEXT) {
        shapes_of(text).into_iter().for_each(|shape| *counts.entry(shape).or_default() += 1);
    }
    let mut common = Vec::from_iter(counts.into_iter().filter(|(_, count)| *count > 2.max(differing.len() / RAREST)));
    common.sort_by_key(|(shape, count)| (Reverse(*count), shape.0.len()));
    let share = |shape: &Shape, texts: &[&[u16]]| {
        texts.iter().filter(|text| shape.is_in(text)).count() as f64 / texts.len().max(1) as f64
    };
    // A shape may be one alternative of several, so how seldom others have it counts for more than how many do.
    let rated = common.into_iter().take(MOST_RATED).map(|(shape, _)| {
        let (with, without) = (share(&shape, differing), share(&shape, agreeing));
        (with * (with - without) / (with + without) - PIECE_IN_SHARE * shape.0.len() as f64, shape)
    });
    let mut rated = Vec::from_iter(rated.filter(|(merit, _)| *merit > 0.0));
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().take(MOST_KEPT).map(|(_, shape)| shape).collect()
}

/// Its short pieces, and the whole if it has few runs, each character as it is or as one of its class.
fn shapes_of(text: &[u16]) -> BTreeSet<Shape> {
    let edge = || [vec![vec![Piece::Edge]]];
    let ways =
        |&unit: &u16| Vec::from_iter([Piece::Unit(unit)].into_iter().chain(Piece::class_of(unit)).map(|it| vec![it]));
    let units = Vec::from_iter(edge().into_iter().chain(text.iter().map(ways)).chain(edge()));
    let windows = (1..=LONGEST_SHAPE).flat_map(|length| units.windows(length));

    let runs = text.chunk_by(|&a, &b| Piece::class_of(a).is_some() && Piece::class_of(a) == Piece::class_of(b));
    let ways_of_run = |run: &[u16]| {
        let class = Piece::class_of(run[0]).map(|it| if it == Piece::Digit { Piece::Digits } else { Piece::Letters });
        let with_first = class.filter(|_| run.len() > 1).map(|class| vec![Piece::Unit(run[0]), class]);
        let as_it_is = run.iter().copied().map(Piece::Unit).collect();
        Vec::from_iter([as_it_is].into_iter().chain(class.map(|it| vec![it])).chain(with_first))
    };
    let whole = Vec::from_iter(edge().into_iter().chain(runs.map(ways_of_run)).chain(edge()));
    let combinations = |places: &[Vec<Vec<Piece>>]| {
        places.iter().fold(vec![Vec::new()], |starts, ways| {
            starts.iter().flat_map(|start| ways.iter().map(move |way| [&start[..], way].concat())).collect()
        })
    };
    let all = windows.chain((whole.len() <= LONGEST_SHAPE + 2).then_some(&whole[..])).flat_map(combinations);
    // Half of a surrogate pair is not found by a pattern.
    let is_plain = |pieces: &Vec<Piece>| !pieces.iter().any(|it| matches!(it, Piece::Unit(0xD800..0xE000)));
    all.filter(|pieces| pieces.iter().any(|it| *it != Piece::Edge) && is_plain(pieces)).map(Shape).collect()
}
