//! Finds arithmetic on the inputs that gives an outcome on a sample of calls.
//!
//! Expressions are built bottom-up. Of those that agree on the whole sample only the cheapest is kept, so
//! `Math.abs(x)` never stands where `x` would do. Deeper ones are too many to list, and are drawn at random.

use crate::form::{Operation, form};
use rustc_hash::{FxHashMap, FxHasher};
use spec::{BinaryOp, Expr, Value};
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// If there are few expressions of three operands they are stored, which brings those of four within reach.
const MAX_TRIPLES: usize = 5000;
/// How many of the first entries get a sign or a rounding.
const MAX_WRAPPED: usize = 100;
const MAX_FOUND: usize = 4;
/// How many of the cheapest computed entries are all joined with each other, as in `(a + b) * (c - d)`.
const MAX_CROSSED: usize = 100;
/// How many deeper expressions are drawn, and how much the cheap parts are favoured in them.
const DRAWS: usize = 30_000;
const BIAS: i32 = 2;

/// Template, cost, and whether the order of the operands matters.
const COMMON: [(&str, f64, bool); 7] = [
    ("$0 + $1", 1.0, false),
    ("$0 - $1", 1.0, true),
    ("$0 * $1", 1.0, false),
    ("$0 / $1", 1.1, true),
    ("$0 % $1", 1.4, true),
    ("Math.max($0, $1)", 1.2, false),
    ("Math.min($0, $1)", 1.2, false),
];
/// These apply to two integers as they stand, and never to a computed value.
const ON_INTEGERS: [(&str, f64, bool); 8] = [
    ("(double) $0 / $1", 1.3, true),
    ("(long) $0 * $1", 1.3, false),
    ("(long) $0 + $1", 1.3, false),
    ("Math.floorMod($0, $1)", 1.6, true),
    ("$0 & $1", 1.6, false),
    ("$0 | $1", 1.6, false),
    ("$0 ^ $1", 1.6, false),
    ("$0 << $1", 1.6, true),
];
const SIGNS: [&str; 2] = ["-$0", "Math.abs($0)"];
const ON_FLOATING: [&str; 7] =
    ["(int) $0", "(long) $0", "Math.round($0)", "Math.floor($0)", "Math.ceil($0)", "Math.rint($0)", "Math.sqrt($0)"];
const UNARY_COST: f64 = 1.0;

/// An input or a constant, with its value on each row of the sample.
pub struct Operand {
    pub expr: Expr,
    pub cost: f64,
    pub values: Vec<Value>,
}

struct Entry {
    origin: Origin,
    cost: f64,
    values: Vec<Value>,
    is_constant: bool,
}

enum Origin {
    Operand(Expr),
    /// A template over earlier entries.
    Applied(&'static str, [usize; 2]),
}

struct Operator {
    template: &'static str,
    operation: Operation,
    cost: f64,
    is_ordered: bool,
}

/// An expression, after its fit and its cost.
type Found = (Fit, f64, Expr);

pub struct Arithmetic {
    entries: Vec<Entry>,
    /// By the hash of an entry's values.
    costs: FxHashMap<u64, f64>,
    /// How many of the entries are operands, and how many have at most two.
    operands: usize,
    short: usize,
    common: Vec<Operator>,
    tried: Cell<usize>,
}

impl Arithmetic {
    pub fn new(mut operands: Vec<Operand>) -> Arithmetic {
        let mut all = Arithmetic {
            entries: Vec::new(),
            costs: FxHashMap::default(),
            short: 0,
            operands: 0,
            common: operators(&COMMON),
            tried: Cell::new(0),
        };
        operands.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        for Operand { expr, cost, values } in operands {
            let is_constant = matches!(expr, Expr::Literal(_));
            all.keep(Entry { origin: Origin::Operand(expr), cost, values, is_constant });
        }
        all.operands = all.entries.len();
        all.keep_cheapest(all.applied(&all.common, 0..all.operands, |_| true));
        let plain_pairs = all.operands..all.entries.len();
        all.keep_cheapest(all.applied(&operators(&ON_INTEGERS), 0..all.operands, |entry| !entry.is_floating()));
        all.add_unary();
        all.short = all.entries.len();
        if plain_pairs.len() * all.operands * COMMON.len() <= MAX_TRIPLES {
            all.keep_cheapest(all.applied(&all.common, plain_pairs, |_| true));
        }
        all
    }

    /// A few expressions that give `outcome` on much of the sample, best first.
    pub fn fitting(&self, outcome: &[Value]) -> Vec<Expr> {
        let wanted: Vec<_> = outcome.iter().map(Number::of).collect();
        let mut found = Vec::new();
        for (at, entry) in self.entries.iter().enumerate() {
            let fit = Fit::of(&wanted, |row| Number::of(&entry.values[row]));
            if at < self.operands || fit.is_convincing(wanted.len(), at < self.short) {
                found.push((fit, entry.cost, self.expr(at)));
            }
        }
        self.tried.set(self.entries.len());
        let probe = self.telling_row(&wanted);
        for further in [Self::one_step_further, Self::crossed, Self::fuzzed] {
            if let Some(probe) = probe.filter(|_| found.iter().all(|(fit, ..)| fit.rows < wanted.len())) {
                found.extend(further(self, &wanted, probe));
            }
        }
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        // A longer expression has to fit more rows than every shorter one. An inner division that only adds zeros
        // and NaNs is a branch in disguise, such as `0.0 / n + x`.
        let (mut rows, mut ordinary) = (0, 0);
        found.retain(|(fit, _, expr)| {
            let divides = expr.children().into_iter().any(|child| child.contains(&is_division));
            let is_better = fit.rows > rows && (fit.ordinary > ordinary || !divides);
            if is_better {
                (rows, ordinary) = (fit.rows, fit.ordinary);
            }
            is_better
        });
        found.into_iter().rev().take(MAX_FOUND).map(|(.., expr)| expr).collect()
    }

    /// How many expressions were compared with the outcome.
    pub fn tried(&self) -> usize {
        self.tried.get()
    }

    /// The row whose outcome the fewest entries give. A longer expression is looked at only if it fits there.
    fn telling_row(&self, wanted: &[Option<Number>]) -> Option<usize> {
        let rivals =
            |row: &usize| self.entries.iter().filter(|it| Number::of(&it.values[*row]) == wanted[*row]).count();
        (0..wanted.len()).filter(|row| wanted[*row].is_some_and(Number::is_ordinary)).min_by_key(rivals)
    }

    /// Joins each computed entry with each operand.
    fn one_step_further(&self, wanted: &[Option<Number>], probe: usize) -> Vec<Found> {
        let mut found = Vec::new();
        self.each_pair(&self.common, self.operands..self.entries.len(), |operator, operands| {
            found.extend(self.joined(operator, operands, wanted, probe));
        });
        found
    }

    fn crossed(&self, wanted: &[Option<Number>], probe: usize) -> Vec<Found> {
        let cheapest = self.operands..self.short.min(self.operands + MAX_CROSSED);
        let pairs = cheapest.clone().flat_map(|a| cheapest.clone().map(move |b| [a, b]));
        let joined = |[a, b]: [usize; 2]| {
            let operators = self.common.iter().filter(move |operator| operator.is_ordered || a <= b);
            operators.filter_map(move |operator| self.joined(operator, [a, b], wanted, probe))
        };
        pairs.flat_map(joined).collect()
    }

    /// Joins computed entries at random, which gives expressions of up to six operands.
    fn fuzzed(&self, wanted: &[Option<Number>], probe: usize) -> Vec<Found> {
        let mut rng = fastrand::Rng::with_seed(0);
        let computed = self.entries.len() - self.operands;
        let draw = |_| {
            let operands = [(); 2].map(|()| self.operands + (rng.f64().powi(BIAS) * computed as f64) as usize);
            self.joined(&self.common[rng.usize(..self.common.len())], operands, wanted, probe)
        };
        (0..DRAWS.min(computed * computed * self.common.len())).filter_map(draw).collect()
    }

    fn joined(
        &self,
        operator: &Operator,
        [a, b]: [usize; 2],
        wanted: &[Option<Number>],
        probe: usize,
    ) -> Option<Found> {
        self.tried.set(self.tried.get() + 1);
        let (left, right) = (&self.entries[a], &self.entries[b]);
        let value = |row: usize| Number::of(&operator.operation.apply(&left.values[row], &right.values[row]));
        let fit = (value(probe) == wanted[probe]).then(|| Fit::of(wanted, value))?;
        // With so many to choose from, one that joins two computed parts must fit every row.
        let is_convincing =
            fit.is_convincing(wanted.len(), false) && (a.min(b) < self.operands || fit.rows == wanted.len());
        is_convincing.then(|| {
            (fit, operator.cost + left.cost + right.cost, form(operator.template, &[&self.expr(a), &self.expr(b)]))
        })
    }

    /// Each of `entries` with each operand, in the orders that matter. A constant stands last where it can.
    fn each_pair(&self, operators: &[Operator], entries: Range<usize>, mut visit: impl FnMut(&Operator, [usize; 2])) {
        for a in entries.filter(|a| !self.entries[*a].is_constant) {
            for b in 0..self.operands {
                let is_repeat = b < a && a < self.operands && !self.entries[b].is_constant;
                for operator in operators.iter().filter(|_| !is_repeat) {
                    visit(operator, [a, b]);
                    if operator.is_ordered {
                        visit(operator, [b, a]);
                    }
                }
            }
        }
    }

    fn applied(&self, operators: &[Operator], entries: Range<usize>, suits: fn(&Entry) -> bool) -> Vec<Entry> {
        let mut applied = Vec::new();
        self.each_pair(operators, entries, |operator, [a, b]| {
            let (left, right) = (&self.entries[a], &self.entries[b]);
            if suits(left) && suits(right) {
                applied.push(Entry {
                    origin: Origin::Applied(operator.template, [a, b]),
                    cost: operator.cost + left.cost + right.cost,
                    values: left
                        .values
                        .iter()
                        .zip(&right.values)
                        .map(|(a, b)| operator.operation.apply(a, b))
                        .collect(),
                    is_constant: false,
                });
            }
        });
        applied
    }

    fn add_unary(&mut self) {
        let mut applied = Vec::new();
        for template in SIGNS.into_iter().chain(ON_FLOATING) {
            let operation = Operation::of(template);
            let suits = |entry: &Entry| !entry.is_constant && (SIGNS.contains(&template) || entry.is_floating());
            for (at, entry) in self.entries.iter().enumerate().take(MAX_WRAPPED).filter(|(_, entry)| suits(entry)) {
                applied.push(Entry {
                    origin: Origin::Applied(template, [at, at]),
                    cost: entry.cost + UNARY_COST,
                    values: entry.values.iter().map(|value| operation.apply(value, value)).collect(),
                    is_constant: false,
                });
            }
        }
        self.keep_cheapest(applied);
    }

    fn keep_cheapest(&mut self, mut entries: Vec<Entry>) {
        entries.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        entries.into_iter().for_each(|entry| self.keep(entry));
    }

    fn keep(&mut self, entry: Entry) {
        let mut hasher = FxHasher::default();
        entry.values.iter().for_each(|value| (std::mem::discriminant(value), Number::of(value)).hash(&mut hasher));
        // An entry is not replaced, because others may be built on it, but a cheaper one joins it.
        let cheapest = self.costs.entry(hasher.finish()).or_insert(f64::INFINITY);
        if entry.cost < *cheapest {
            *cheapest = entry.cost;
            self.entries.push(entry);
        }
    }

    fn expr(&self, at: usize) -> Expr {
        match &self.entries[at].origin {
            Origin::Operand(expr) => expr.clone(),
            Origin::Applied(template, [a, b]) => form(template, &[&self.expr(*a), &self.expr(*b)]),
        }
    }
}

impl Entry {
    fn is_floating(&self) -> bool {
        self.values.iter().any(|value| matches!(value, Value::Float(_) | Value::Double(_)))
    }
}

fn is_division(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(BinaryOp::Div | BinaryOp::Rem, ..))
}

fn operators(table: &[(&'static str, f64, bool)]) -> Vec<Operator> {
    let operator =
        |&(template, cost, is_ordered)| Operator { template, operation: Operation::of(template), cost, is_ordered };
    table.iter().map(operator).collect()
}

/// A value as `==` sees it, whatever its type, except that NaN equals itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Number {
    Whole(i64),
    /// The halves of its bits, since the hasher would lose a sign at the top of a word.
    Other(u32, u32),
}

impl Number {
    fn of(value: &Value) -> Option<Number> {
        let number = match *value {
            Value::Char(unit) => return Some(Number::Whole(unit.into())),
            Value::Int(number) => return Some(Number::Whole(number.into())),
            Value::Long(number) => return Some(Number::Whole(number)),
            Value::Float(number) => number.into(),
            Value::Double(number) => number,
            _ => return None,
        };
        let bits = if number.is_nan() { f64::NAN } else { number }.to_bits();
        let is_whole = number as i64 as f64 == number;
        Some(if is_whole { Number::Whole(number as i64) } else { Number::Other((bits >> 32) as u32, bits as u32) })
    }

    /// Unlike 0, 1, NaN and the infinities, which most expressions give somewhere.
    fn is_ordinary(self) -> bool {
        match self {
            Number::Whole(number) => number.unsigned_abs() > 1,
            Number::Other(high, _) => f64::from_bits(u64::from(high) << 32).is_finite(),
        }
    }
}

/// How well an expression gives an outcome.
struct Fit {
    rows: usize,
    /// The rows among them with an ordinary value, and how many distinct ones those are.
    ordinary: usize,
    variety: usize,
}

impl Fit {
    fn of(wanted: &[Option<Number>], value: impl Fn(usize) -> Option<Number>) -> Fit {
        let (mut rows, mut ordinary) = (0, 0);
        let mut distinct = Vec::new();
        for (row, number) in wanted.iter().enumerate().filter_map(|(row, number)| Some((row, (*number)?))) {
            if value(row) == Some(number) {
                rows += 1;
                ordinary += usize::from(number.is_ordinary());
                if number.is_ordinary() && !distinct.contains(&number) {
                    distinct.push(number);
                }
            }
        }
        Fit { rows, ordinary, variety: distinct.len() }
    }

    fn is_convincing(&self, sample: usize, is_short: bool) -> bool {
        if is_short {
            3 * self.rows >= sample && self.variety >= 2
        } else {
            6 * self.rows >= 5 * sample && self.variety >= 5
        }
    }
}
