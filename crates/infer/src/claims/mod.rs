//! What a formula can say about the outcome of a call. Each family of claims has a file.

mod booleans;
mod code;
mod constants;
mod exceptions;
mod filters;
mod numbers;
mod references;
mod texts;

pub use exceptions::{ANY_EXCEPTION, about_exceptions};

use crate::bits::Bits;
use crate::case::Case;
use crate::conditions::Conditions;
use crate::form::form;
use crate::guard::Allowance;
use crate::table::Table;
use crate::vocabulary::{Quantity, Vocabulary};
use crate::{Point, computed};
use rustc_hash::FxHashMap;
use spec::{Expr, Type};

/// The cost at which a formula is worth half as much as one that is free to read.
const HALVING_COST: f64 = 25.0;

/// How many of the cheapest outcomes are described at all, and how many of them as computed from the inputs.
const MAX_OUTCOMES: usize = 12;
const MAX_COMPUTED: usize = 3;
/// How many of the cheapest inputs an outcome is compared with.
const MAX_COMPARED: usize = 48;

#[derive(Clone, Debug)]
pub struct Claim {
    /// Its inputs stand under `old`.
    pub expr: Expr,
    /// A test of the outcome that ends the guard, as in `result == 0 ==> 1 / result > 0`.
    pub premise: Option<Expr>,
    pub strength: Strength,
    /// The term that it describes. `None` if it is about exceptions.
    pub topic: Option<usize>,
    pub allowance: Allowance,
    pub definition: Option<Definition>,
    /// It gives an outcome as what the code returns or stores.
    pub is_of_code: bool,
}

/// The parts of a claim that gives an outcome's value.
#[derive(Clone, Debug)]
pub struct Definition {
    /// How it says that `$0` is `$1`.
    pub template: &'static str,
    pub outcome: Expr,
    pub value: Expr,
}

impl Claim {
    fn new(expr: Expr, strength: Strength) -> Claim {
        let allowance = strength.allowance();
        Claim { expr, premise: None, strength, topic: None, allowance, definition: None, is_of_code: false }
    }

    /// The claim that its outcome has another value.
    pub fn redefined(&self, template: &'static str, value: Expr) -> Option<Claim> {
        let outcome = self.definition.as_ref()?.outcome.clone();
        let expr = form(template, &[&outcome, &value]);
        Some(Claim { expr, definition: Some(Definition { template, outcome, value }), ..self.clone() })
    }

    /// What it says that the outcome is.
    pub fn value(&self) -> Option<&Expr> {
        self.definition.as_ref().map(|definition| &definition.value)
    }

    /// Whether it reads nothing from before the call.
    pub fn is_constant(&self) -> bool {
        !self.expr.contains(&|part| matches!(part, Expr::Old(inner) if !matches!(**inner, Expr::Literal(_))))
    }

    /// Whether it has a `?:` that tests this condition or its opposite.
    pub fn branches_on(&self, condition: &Expr) -> bool {
        self.expr.contains(&|part| {
            let Expr::Conditional(test, ..) = part else { return false };
            **test == *condition || [test.negated(), test.negated_over_integers()].contains(condition)
        })
    }

    /// The class that it says is thrown, or is not.
    pub fn exception(&self) -> Option<&str> {
        let throws = if let Expr::Unary(_, inner) = &self.expr { inner } else { &self.expr };
        if let Expr::Throws(class) = throws { Some(class) } else { None }
    }

    /// The claim under its premise.
    pub fn whole(&self) -> Expr {
        self.premise.as_ref().map_or_else(|| self.expr.clone(), |premise| form("$0 ==> $1", &[premise, &self.expr]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Strength {
    /// It rules some outcomes out.
    Bound,
    /// It gives a part of the outcome, such as its length.
    Partial,
    /// It gives the outcome.
    Exact,
}

impl Strength {
    /// What a formula of that cost is worth if it explains everything.
    pub fn merit(self, cost: f64) -> f64 {
        self.weight() / (1.0 + cost / HALVING_COST)
    }

    pub fn weight(self) -> f64 {
        match self {
            Strength::Bound => 0.5,
            Strength::Partial => 0.75,
            Strength::Exact => 1.0,
        }
    }

    /// A weak claim under an intricate guard is not worth reading, and is true mostly by chance.
    pub fn allowance(self) -> Allowance {
        match self {
            Strength::Bound => Allowance { alternatives: 1, conditions: 2 },
            Strength::Partial => Allowance { alternatives: 1, conditions: 3 },
            Strength::Exact => Allowance { alternatives: 3, conditions: 4 },
        }
    }
}

/// By an outcome's column, what it may have been computed as on all rows. The cases share it.
pub type Overall = FxHashMap<usize, Vec<Expr>>;

/// Claims about the values that calls leave behind. `sample` is taken from the rows of the case.
pub fn about_values(
    (case, rows): &(Case, Bits),
    sample: &[usize],
    overall: &mut Overall,
    table: &Table,
    vocabulary: &Vocabulary,
    conditions: &Conditions,
) -> Vec<Claim> {
    let is_telling = |it: &&Quantity| {
        if case.differs { filters::may_differ(it, sample, table) } else { !filters::repeats_state(it) }
    };
    let outcomes = vocabulary.outcomes.iter().filter(is_telling);
    let mut claims = Vec::new();
    for (rank, outcome) in outcomes.take(MAX_OUTCOMES).enumerate() {
        let others = others(outcome, table, vocabulary);
        let mut list =
            Catalogue { table, vocabulary, outcome, others, explains_change: case.differs, claims: &mut claims };
        list.values_of_code();
        list.recurring_values(sample);
        match outcome.ty.unboxed() {
            Type::Boolean => list.truth_values(conditions, rank < MAX_COMPUTED && outcome.member() != Some("isEmpty")),
            number if number.is_numeric() => list.numbers(),
            _ => {}
        }
        if rank < MAX_COMPUTED && filters::may_be_computed(outcome) {
            let on = |rows: &Bits| computed::values(outcome, &list.others, rows, table, vocabulary);
            let mut values =
                overall.entry(outcome.column).or_insert_with(|| on(&computed::balanced_rows(table))).clone();
            values.extend(on(rows));
            values.iter().for_each(|value| list.is(value));
        }
        if outcome.ty.is_reference() {
            list.references();
        }
    }
    claims
}

/// What an outcome may be stated in terms of: the inputs, under `old`, and the sizes of other outcomes.
fn others(outcome: &Quantity, table: &Table, vocabulary: &Vocabulary) -> Vec<Quantity> {
    let is_invariant = table.subject.point == Point::Object;
    let inputs = vocabulary.inputs.iter().filter(|input| !is_invariant || input.term != outcome.term);
    let mut others: Vec<_> = inputs.map(|input| Quantity { expr: input.expr.clone().old(), ..input.clone() }).collect();
    // Its own earlier value and whatever reads a parameter come first, or many getters would crowd them out.
    let own_past = outcome.expr.clone().old();
    others.sort_by_key(|other| (other.expr != own_past, !other.reads_parameter() || other.cost > 3.0));
    others.truncate(MAX_COMPARED);
    let is_peer = |other: &&Quantity| {
        let is_held = matches!(other.expr, Expr::This | Expr::Var(_));
        other.term != outcome.term && !is_held && (other.is_size() || outcome.expr == Expr::Result)
    };
    others
        .extend(vocabulary.outcomes.iter().filter(|other| !is_invariant && is_peer(other)).take(MAX_OUTCOMES).cloned());
    others
}

struct Catalogue<'a> {
    table: &'a Table<'a>,
    vocabulary: &'a Vocabulary,
    outcome: &'a Quantity,
    others: Vec<Quantity>,
    /// A weak claim may be all that can be said of a change. Of unchanged behaviour, it is mostly true by chance.
    explains_change: bool,
    claims: &'a mut Vec<Claim>,
}

impl Catalogue<'_> {
    fn add(&mut self, strength: Strength, expr: Expr) -> &mut Claim {
        let outcome = self.outcome;
        let is_hash = outcome.ty.is_numeric() && !outcome.is_magnitude();
        let is_flag = outcome.ty == Type::Boolean && outcome.expr != Expr::Result;
        let is_part = outcome.column != outcome.term || is_hash || is_flag || outcome.asks_about_result();
        let strength = if is_part { strength.min(Strength::Partial) } else { strength };
        self.claims.push(Claim { topic: Some(outcome.term), ..Claim::new(expr, strength) });
        self.claims.last_mut().expect("just pushed")
    }

    /// In the templates, `$0` is the outcome and `$1` is `other`.
    fn relate(&mut self, strength: Strength, templates: &[&'static str], other: &Expr) {
        for template in templates {
            self.add(strength, form(template, &[&self.outcome.expr, other]));
        }
    }

    fn state(&mut self, strength: Strength, templates: &[&'static str]) {
        self.relate(strength, templates, &self.outcome.expr);
    }

    /// Bounds that are worth stating only to explain a change.
    fn hint(&mut self, templates: &[&'static str], other: &Expr) {
        if self.explains_change {
            self.relate(Strength::Bound, templates, other);
        }
    }

    /// Claims that the outcome is `value`. For floating point, `==` reads better, and `compare` also holds for NaN.
    fn is(&mut self, value: &Expr) {
        let templates: &[_] = match &self.outcome.ty {
            Type::String if matches!(value, Expr::Literal(_)) => &["$1.equals($0)"],
            Type::String => &["$0.equals($1)"],
            number if number.is_floating() => &["$0 == $1", "Double.compare($0, $1) == 0"],
            _ => &["$0 == $1"],
        };
        self.define(templates, value);
    }

    fn define(&mut self, templates: &[&'static str], value: &Expr) {
        for template in templates {
            let outcome = self.outcome.expr.clone();
            let claim = self.add(Strength::Exact, form(template, &[&outcome, value]));
            claim.definition = Some(Definition { template, outcome, value: value.clone() });
        }
    }
}
