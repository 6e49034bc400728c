//! The values that outcomes may have been computed as: what `arithmetic` and `concatenation` find on samples.

use crate::Version;
use crate::arithmetic::{Arithmetic, Operand};
use crate::bits::{Bits, spread};
use crate::concatenation::{self, Piece};
use crate::form::form;
use crate::table::Table;
use crate::vocabulary::{Quantity, Vocabulary, ordered_pairs};
use crate::{Point, fingerprint};
use rustc_hash::FxHashSet;
use spec::{Expr, Literal, Type, Value};

const SAMPLE_SIZE: usize = 32;
const MAX_EXCEPTIONS: usize = 4;
/// An expression that fails on less than this share of all rows may be nearly the right one.
const RARE: f64 = 0.2;
/// Less than a parameter, since the cheapest operand is written first, as in `old(total) + amount`.
const OWN_PAST_COST: f64 = 0.9;
/// The search grows with the cube of the operands.
const MAX_INPUTS: usize = 9;
const MAX_CONSTANTS: usize = 5;
const MAX_TEXTS: usize = 4;
const MAX_CHARS: usize = 3;

/// Expressions over `others` that give `outcome` on many of `rows`, in one version or the other.
pub fn values(
    outcome: &Quantity,
    others: &[Quantity],
    rows: &Bits,
    table: &Table,
    vocabulary: &Vocabulary,
) -> Vec<Expr> {
    let mut found = Vec::new();
    let rows_are_alike = rows.iter().all(|row| table.is_alike(row));
    for &version in table.versions() {
        let rows = varied_sample(table.values(version, outcome.column), rows);
        let mut sample = Sample { table, vocabulary, version, rows };
        if sample.rows.is_empty() || version == Version::Old && rows_are_alike {
            continue;
        } else if outcome.ty == Type::String {
            found.extend(sample.joined(outcome, others));
            continue;
        }
        let values = sample.calculated(outcome, others);
        // A sample seldom tells `(int) x` from `(long) x`, so the few rows that do are added for a second search.
        let exceptions = values.first().map_or_else(Vec::new, |best| sample.exceptions(outcome, best));
        found.extend(values);
        if !exceptions.is_empty() {
            sample.rows.extend(exceptions);
            found.extend(sample.calculated(outcome, others));
        }
    }
    found
}

/// As many rows on which the versions agree as rows on which they differ, which the search has favoured.
pub fn balanced_rows(table: &Table) -> Bits {
    let differing = table.differing();
    let mut rows = Bits::none(table.len());
    for half in [table.returning(Version::New).without(&differing), differing] {
        half.sample(2 * SAMPLE_SIZE).into_iter().for_each(|row| rows.insert(row));
    }
    rows
}

/// Rows on which the outcome has a value. No value takes more than two places, since it would say little.
fn varied_sample(outcomes: &[Value], rows: &Bits) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut varied = rows.sample(8 * SAMPLE_SIZE);
    varied.retain(|row| {
        let value = &outcomes[*row];
        !matches!(value, Value::Undefined | Value::Null)
            && (0..2).any(|nth| seen.insert((fingerprint::of_value(value), nth)))
    });
    spread(&varied, SAMPLE_SIZE)
}

struct Sample<'a> {
    table: &'a Table<'a>,
    vocabulary: &'a Vocabulary,
    version: Version,
    rows: Vec<usize>,
}

impl Sample<'_> {
    fn values(&self, expr: &Expr) -> Option<Vec<Value>> {
        let program = self.table.bind(expr)?;
        Some(self.rows.iter().map(|row| program.value(&self.table.row(self.version, *row))).collect())
    }

    fn calculated(&self, outcome: &Quantity, others: &[Quantity]) -> Vec<Expr> {
        let inputs = others.iter().filter(|other| other.is_magnitude()).take(MAX_INPUTS);
        let plain = [0, 1, 2].map(Literal::Int);
        let from_code = self.vocabulary.numbers.iter().filter(|number| !plain.contains(number)).take(MAX_CONSTANTS);
        let constants = plain.iter().chain(from_code).map(|constant| Expr::Literal(constant.clone()));
        let own_past = outcome.expr.clone().old();
        let operand = |expr: Expr| {
            let cost = if expr == own_past { OWN_PAST_COST } else { self.vocabulary.cost(&expr, self.table) };
            Some(Operand { cost, values: self.values(&expr)?, expr })
        };
        let operands = inputs.map(|input| input.expr.clone()).chain(constants).filter_map(operand).collect();
        let Some(values) = self.values(&outcome.expr) else { return Vec::new() };
        let arithmetic = Arithmetic::new(operands);
        let found = arithmetic.fitting(&values);
        self.table.count_tried(arithmetic.tried());
        found
    }

    /// Some rows of the table on which `value` is not the outcome, if it is on most.
    fn exceptions(&self, outcome: &Quantity, value: &Expr) -> Vec<usize> {
        let misses = form("$0 != $1 && Double.compare($0, $1) != 0", &[&outcome.expr, value]);
        let Some(misses) = self.table.bind(&misses) else { return Vec::new() };
        let missed = Bits::of(self.table.len(), |row| misses.truth(&self.table.row(self.version, row)) == Some(true));
        if missed.share_of(&self.table.returning(self.version)) < RARE {
            missed.sample(MAX_EXCEPTIONS)
        } else {
            Vec::new()
        }
    }

    fn joined(&self, outcome: &Quantity, others: &[Quantity]) -> Option<Expr> {
        let is_spelled = |other: &&Quantity| {
            let is_input = matches!(other.expr, Expr::Old(_)) || self.table.subject.point == Point::Object;
            is_input && (other.ty.is_integral() || other.ty == Type::Boolean || matches!(other.ty, Type::Enum(_)))
        };
        let spelled = others.iter().filter(is_spelled).take(MAX_INPUTS).map(|other| (other.expr.clone(), false));
        let piece = |(expr, is_string)| {
            Some(Piece { texts: self.values(&form("String.valueOf($0)", &[&expr]))?, expr, is_string })
        };
        let texts = texts(others, self.vocabulary).into_iter().map(|text| (text, true));
        let pieces: Vec<_> = texts.chain(spelled).filter_map(piece).collect();
        let outcomes = self.values(&outcome.expr)?;
        concatenation::fitting(&pieces, &outcomes.iter().map(Value::text).collect::<Option<Vec<_>>>()?)
    }
}

/// The texts among `others`, and then what the usual methods of `String` make of them.
pub fn texts(others: &[Quantity], vocabulary: &Vocabulary) -> Vec<Expr> {
    const TIDIED: [&str; 5] =
        ["$0.trim()", "$0.toLowerCase()", "$0.toUpperCase()", "$0.trim().toLowerCase()", "$0.trim().toUpperCase()"];
    const CUT_AT_INDEX: [&str; 3] = ["$0.substring($1)", "$0.substring(0, $1)", "$0.substring(0, $0.length() - $1)"];
    const CUT_AT_MARK: [&str; 4] = [
        "$0.substring(0, $0.indexOf($1))",
        "$0.substring(0, $0.lastIndexOf($1))",
        "$0.substring($0.indexOf($1) + 1)",
        "$0.substring($0.lastIndexOf($1) + 1)",
    ];
    let of_type =
        |ty: Type| others.iter().filter(move |it| it.ty == ty && it.column == it.term).map(|it| it.expr.clone());
    let indices: Vec<_> = of_type(Type::Int).take(MAX_TEXTS).chain([Expr::Literal(Literal::Int(1))]).collect();
    let constants = vocabulary.chars.iter().map(|constant| Expr::Literal(constant.clone()));
    let marks: Vec<_> = of_type(Type::Char).chain(constants).take(MAX_CHARS).collect();
    let mut texts: Vec<_> =
        others.iter().filter(|other| other.ty.is_text()).take(MAX_TEXTS).map(Quantity::string).collect();
    for text in texts.clone() {
        texts.extend(TIDIED.map(|template| form(template, &[&text])));
        texts.extend(indices.iter().flat_map(|index| CUT_AT_INDEX.map(|template| form(template, &[&text, index]))));
        texts.extend(marks.iter().flat_map(|mark| CUT_AT_MARK.map(|template| form(template, &[&text, mark]))));
        texts.extend(ordered_pairs(&marks).map(|(from, to)| form("$0.replace($1, $2)", &[&text, from, to])));
    }
    texts
}
