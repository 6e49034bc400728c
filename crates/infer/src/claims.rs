//! The catalogue of what a formula can say about the outcome of a call.

use crate::bits::Bits;
use crate::case::Case;
use crate::conditions::Conditions;
use crate::form::form;
use crate::guard::Allowance;
use crate::predicates::{COMMON_CLASSES, enum_constants};
use crate::table::{Table, Version};
use crate::vocabulary::{Quantity, Vocabulary, are_comparable, as_number};
use crate::{Point, computed, fingerprint};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::{Expr, Fold, Literal, Type, Value};

/// How many of the cheapest outcomes are described at all, and how many of them as computed from the inputs.
const MAX_OUTCOMES: usize = 12;
const MAX_COMPUTED: usize = 3;
/// How many of the cheapest inputs an outcome is compared with.
const MAX_COMPARED: usize = 48;

/// A bound must be met for so many values of the outcome, among so many rows.
const EDGE_VALUES: usize = 3;
const EDGE_SAMPLE: usize = 256;

pub const ANY_EXCEPTION: &str = "java.lang.Throwable";
/// What the JVM and the JDK throw at code that was handed something it does not expect.
const ACCIDENTS: [&str; 7] = [
    "java.lang.NullPointerException",
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.StringIndexOutOfBoundsException",
    "java.lang.ClassCastException",
    "java.lang.NegativeArraySizeException",
    "java.lang.ArithmeticException",
    "java.lang.ArrayStoreException",
];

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

    /// It reads nothing from before the call.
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

/// That a version throws what it threw in this case, and that it does not throw what the other did.
/// An accident that both have is a broken precondition, for which any exception will do.
pub fn about_exceptions(case: &Case, table: &Table) -> Vec<Claim> {
    let mut classes: Vec<_> = Version::BOTH.iter().filter_map(|version| case.thrown(*version)).collect();
    classes.dedup();
    let claim = |expr, strength: Strength| Claim {
        expr,
        premise: None,
        strength,
        topic: None,
        allowance: strength.allowance(),
        definition: None,
        is_of_code: false,
    };
    if let [class] = classes[..]
        && !case.differs
        && ACCIDENTS.contains(&&**class)
        && !table.subject.code.raised.contains(class)
        && !table.returning(Version::New).is_empty()
    {
        return vec![claim(Expr::Throws(ANY_EXCEPTION.into()), Strength::Exact)];
    }
    let both = |throws: Expr| [claim(throws.negated(), Strength::Bound), claim(throws, Strength::Exact)];
    classes.into_iter().flat_map(|class| both(Expr::Throws(class.clone()))).collect()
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
    let tells_apart = |outcome: &&Quantity| {
        let value = |version, row: usize| fingerprint::of_value(&table.values(version, outcome.column)[row]);
        // Content that agrees can still differ in whether it is shared with an argument.
        outcome.expr == Expr::Result || sample.iter().any(|row| value(Version::Old, *row) != value(Version::New, *row))
    };
    // What these give follows from the state that the other terms describe.
    let is_described = |outcome: &&Quantity| !matches!(outcome.member(), Some("hashCode" | "toString"));
    let outcomes =
        vocabulary.outcomes.iter().filter(|it| if case.differs { tells_apart(it) } else { is_described(it) });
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
        // What a conversion such as `doubleValue()` rounds to fits some arithmetic only by luck.
        let is_rounded = outcome.ty.is_floating() && matches!(outcome.member(), Some("doubleValue" | "floatValue"));
        let is_computed = rank < MAX_COMPUTED && !is_rounded && !outcome.asks_about_result();
        if is_computed && (outcome.is_magnitude() || outcome.ty == Type::String) {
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

/// Their classes may be related, which these types do not tell.
fn are_objects(a: &Type, b: &Type) -> bool {
    matches!((a, b), (Type::Object(_), Type::Object(_)))
}

struct Catalogue<'a> {
    table: &'a Table<'a>,
    vocabulary: &'a Vocabulary,
    outcome: &'a Quantity,
    others: Vec<Quantity>,
    /// Then a weak claim may be all that there is to say. Otherwise it is mostly true by chance.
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
        let (topic, allowance) = (Some(outcome.term), strength.allowance());
        self.claims.push(Claim {
            expr,
            premise: None,
            strength,
            topic,
            allowance,
            definition: None,
            is_of_code: false,
        });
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

    /// That the outcome is `value`. With floating point, `==` is the plainer and `compare` the one that survives NaN.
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

    /// That the outcome is something that the code returns or stores.
    fn values_of_code(&mut self) {
        let (outcome, first) = (self.outcome, self.claims.len());
        let code = &self.table.subject.code;
        let is_held = matches!(outcome.expr, Expr::This | Expr::Var(_));
        for (value, ty) in code.values.iter().filter(|_| !is_held) {
            let is_literal = matches!(value, Expr::Literal(_));
            let is_stored = matches!(value, Expr::This | Expr::Var(_) | Expr::Field(..) | Expr::StaticField(..));
            let templates: &[_] = match (&outcome.ty, ty) {
                _ if is_literal => continue,
                (own, _) if own.is_floating() && ty.is_numeric() => {
                    &["$0 == $1", "Double.compare($0, $1) == 0", "near($0, $1)"][..if is_stored { 2 } else { 3 }]
                }
                (own, _) if own.is_integral() && ty.is_integral() => &["$0 == $1"],
                (own, _) if !are_comparable(own, ty) && !are_objects(own, ty) => continue,
                (own, _) if !own.is_reference() || !ty.is_reference() => &["$0 == $1"],
                (Type::Boxed(_), _) | (_, Type::Boxed(_)) => &["java.util.Objects.equals($0, $1)"],
                (Type::Array(_), Type::Array(_)) => &["$0 == $1", "java.util.Arrays.equals($0, $1)"],
                (Type::String, _) if !is_stored => &["$0.equals($1)", "java.util.Objects.equals($0, $1)"],
                (Type::String, _) => &["$0.equals($1)", "$0 == $1"],
                _ if is_stored => &["$0 == $1"],
                (Type::Object(_) | Type::Enum(_), _) => &["$0 == $1"],
                _ => &["java.util.Objects.equals($0, $1)"],
            };
            self.define(templates, &value.clone().old());
        }
        for (value, ty) in &code.elements {
            let templates: &[_] = match &outcome.ty {
                Type::Array(own) if own.is_floating() && ty.is_numeric() => &[
                    "forall(i, 0, $0.length, Double.compare($0[i], $1) == 0)",
                    "forall(i, 0, $0.length, near($0[i], $1))",
                ],
                Type::Array(own) if own.is_reference() && ty.is_reference() => {
                    &["forall(i, 0, $0.length, java.util.Objects.equals($0[i], $1))"]
                }
                Type::Array(own) if are_comparable(own, ty) => &["forall(i, 0, $0.length, $0[i] == $1)"],
                _ => &[],
            };
            for claim in templates.iter().map(|template| form(template, &[&outcome.expr, &value.clone().old()])) {
                let Expr::Range { var, .. } = &claim else { continue };
                self.add(Strength::Exact, claim.replaced(&Expr::Var("$0".into()), &Expr::Var(var.clone())));
            }
        }
        self.claims[first..].iter_mut().for_each(|claim| claim.is_of_code = true);
    }

    /// The constant that a version gives on much of the sample.
    fn recurring_values(&mut self, sample: &[usize]) {
        let outcome = self.outcome;
        for version in Version::BOTH {
            let values = sample.iter().map(|row| &self.table.values(version, outcome.column)[*row]);
            if let Type::Enum(class) = &outcome.ty {
                enum_constants(class, values)
                    .iter()
                    .for_each(|constant| self.relate(Strength::Exact, &["$0 == $1"], constant));
                continue;
            }
            let literals: Vec<_> = values.filter_map(Literal::of).collect();
            let count = |literal: &&Literal| literals.iter().filter(|other| other == literal).count();
            match literals.iter().max_by_key(count).filter(|mode| 3 * count(mode) >= sample.len()) {
                Some(text @ Literal::String(units)) if (1..=20).contains(&units.len()) => {
                    self.is(&Expr::Literal(text.clone()));
                }
                Some(number) if outcome.is_magnitude() && !outcome.is_size() => {
                    let literal = as_number(number).unwrap_or_else(|| number.clone());
                    self.is(&Expr::Literal(literal));
                }
                _ => {}
            }
        }
    }

    fn truth_values(&mut self, conditions: &Conditions, is_computed: bool) {
        self.state(Strength::Exact, &["$0", "!$0"]);
        let is_invariant = self.table.subject.point == Point::Object;
        let restates = |condition: &Expr| is_invariant && condition.has(&self.outcome.expr);
        let definitions: Vec<_> =
            conditions.distinct.iter().filter(|id| is_computed && !restates(&conditions[**id].expr)).collect();
        for id in definitions {
            // A null check is needless where null makes the call throw.
            for condition in [conditions[*id].expr.clone(), conditions.with_prerequisites(*id)] {
                let definition = form("$0 == $1", &[&self.outcome.expr, &condition.old()]);
                // Under a guard, any condition that is constant there would do.
                self.add(Strength::Exact, definition).allowance = Allowance::NONE;
            }
        }
    }

    fn numbers(&mut self) {
        let outcome = self.outcome;
        let others: Vec<_> = self.others.iter().filter(|other| other.ty.is_numeric()).cloned().collect();
        others.iter().for_each(|other| self.is(&other.expr));
        if !outcome.is_magnitude() {
            return;
        }
        // The order in which floating-point numbers are added shows in the last digits.
        let is_sum = |part: &Expr| matches!(part, Expr::Range { fold: Fold::Sum, .. });
        for sum in others
            .iter()
            .filter(|other| outcome.ty.is_floating() && other.ty.is_floating() && other.expr.contains(&is_sum))
        {
            self.define(&["near($0, $1)"], &sum.expr);
        }
        self.constants();
        if outcome.ty.is_floating() {
            self.special_values();
        }
        let is_limit = |other: &&Quantity| {
            let is_position = matches!(other.member(), Some("indexOf" | "lastIndexOf"));
            let is_length_of_label = other.member() == Some("length")
                && self.table.subject.terms[other.term].ty.is_text()
                && !other.reads_parameter();
            other.is_magnitude() && !is_position && !is_length_of_label && other.is_like(outcome)
        };
        for other in others.iter().filter(is_limit).collect::<Vec<_>>() {
            let bounds = [
                ("$0 < $1", "$0 == $1 - 1"),
                ("$0 > $1", "$0 == $1 + 1"),
                ("$0 <= $1", "$0 == $1"),
                ("$0 >= $1", "$0 == $1"),
            ];
            for (bound, edge) in bounds {
                // Other numbers overflow, or are NaN, more rarely than a sample shows.
                let is_firm =
                    outcome.is_size() || other.is_size() || outcome.expr == Expr::Result && outcome.ty.is_integral();
                if self.explains_change || is_firm && self.is_often(&form(edge, &[&outcome.expr, &other.expr])) {
                    self.relate(Strength::Bound, &[bound], &other.expr);
                }
            }
        }
        self.position();
        // A counter or a size that takes few values gives the search for arithmetic too little to go on.
        let own_past = outcome.expr.clone().old();
        if others.iter().any(|other| other.expr == own_past) && outcome.ty.is_integral() {
            ["$0 + 1", "$0 - 1"].into_iter().for_each(|template| self.is(&form(template, &[&own_past])));
        }
    }

    /// It holds for several values of the outcome. A bound that is never met is an accident of magnitudes.
    fn is_often(&self, edge: &Expr) -> bool {
        let Some(edge) = self.table.bind(edge) else { return false };
        let rows = self.table.every_row().sample(EDGE_SAMPLE).into_iter();
        let met = rows.filter(|row| edge.truth(&self.table.row(Version::New, *row)) == Some(true));
        let values = met.map(|row| fingerprint::of_value(&self.table.values(Version::New, self.outcome.column)[row]));
        values.collect::<FxHashSet<_>>().len() >= EDGE_VALUES
    }

    /// That a result is where an argument stands in an array.
    fn position(&mut self) {
        let inputs =
            || self.others.iter().filter(|other| matches!(other.expr, Expr::Old(_)) && other.column == other.term);
        let mut claims = Vec::new();
        for (whole, part) in inputs().flat_map(|whole| inputs().map(move |part| (whole, part))) {
            let template = match &whole.ty {
                Type::Array(element) if **element != part.ty || !part.reads_parameter() => continue,
                Type::Array(element) if element.is_reference() => "java.util.Objects.equals($1[$0], $2)",
                Type::Array(_) => "$1[$0] == $2",
                _ => continue,
            };
            claims.push(form(template, &[&Expr::Result, &whole.expr, &part.expr]));
        }
        for claim in claims
            .into_iter()
            .filter(|_| self.outcome.expr == Expr::Result && self.outcome.ty == Type::Int)
            .collect::<Vec<_>>()
        {
            let claim = self.add(Strength::Partial, claim);
            (claim.premise, claim.allowance) = (Some(form("result >= 0", &[])), Allowance::NONE);
        }
    }

    fn constants(&mut self) {
        let vocabulary = self.vocabulary;
        let plain = [1, -1].map(Literal::Int);
        for constant in plain.iter().chain(&vocabulary.numbers).filter(|constant| **constant != Literal::Int(0)) {
            let constant = Expr::Literal(constant.clone());
            self.is(&constant);
            // Under a guard, any outcome that grows with an input has such a bound.
            for bound in ["$0 <= $1", "$0 >= $1", "$0 < $1"] {
                self.add(Strength::Bound, form(bound, &[&self.outcome.expr, &constant])).allowance = Allowance::NONE;
            }
        }
        // An empty container has a claim of its own, and no size is negative.
        if !self.outcome.is_size() || self.outcome.column == self.outcome.term {
            self.is(&Expr::Literal(Literal::Int(0)));
            self.state(Strength::Bound, &["$0 > 0", "$0 < 0", "$0 >= 0", "$0 <= 0"]);
            self.hint(&["$0 != 0"], &self.outcome.expr);
        }
    }

    fn special_values(&mut self) {
        self.state(Strength::Exact, &["Double.isNaN($0)"]);
        self.state(Strength::Partial, &["Double.isInfinite($0)"]);
        let outcome = &self.outcome.expr;
        if !self.explains_change {
            return self.state(Strength::Bound, &["!($0 < 0)"]);
        }
        self.hint(
            &["!Double.isNaN($0)", "!Double.isInfinite($0)", "Double.isFinite($0)", "$0 == Math.rint($0)"],
            outcome,
        );
        for sign in ["1 / $0 > 0", "1 / $0 < 0"] {
            let claim = self.add(Strength::Exact, form(sign, &[outcome]));
            claim.premise = Some(form("$0 == 0", &[outcome]));
            claim.allowance = Strength::Bound.allowance();
        }
    }

    fn references(&mut self) {
        let outcome = self.outcome;
        // A call cannot make its receiver or an argument another object.
        if !matches!(outcome.expr, Expr::This | Expr::Var(_) | Expr::Reach(..)) {
            self.state(Strength::Exact, &["$0 == null"]);
            self.state(Strength::Bound, &["$0 != null"]);
        }
        if let Some((_, is_empty)) = outcome.size() {
            self.add(Strength::Bound, is_empty.negated());
            self.add(Strength::Exact, is_empty);
        }
        for other in self.others.clone() {
            self.sameness(&other);
            self.containment(&other);
        }
        match &outcome.ty {
            Type::String => self.text(),
            Type::Array(element) => self.elements(element),
            Type::Object(_) if outcome.expr == Expr::Result && self.explains_change => self.classes(),
            _ => {}
        }
    }

    fn sameness(&mut self, other: &Quantity) {
        let outcome = self.outcome;
        if !other.ty.is_reference() || !are_comparable(&outcome.ty, &other.ty) {
            return;
        }
        let is_own_past = other.expr == outcome.expr.clone().old();
        if !is_own_past && !matches!(outcome.expr, Expr::This | Expr::Var(_)) && outcome.may_be_same(other, self.table)
        {
            self.relate(Strength::Exact, &["$0 == $1"], &other.expr);
        }
        // An object is identical to its own past, so `equals` cannot show a change of content; its size can.
        let templates: &[_] = match (&outcome.ty, &other.ty) {
            (Type::Array(_), Type::Array(_)) => &["java.util.Arrays.equals($0, $1)"],
            (Type::String, _) => &["$0.equals($1)", "java.util.Objects.equals($0, $1)"],
            _ if is_own_past && !matches!(outcome.ty, Type::Boxed(_)) => &[],
            (Type::Enum(_), _) => &[],
            (Type::Object(_), _) if matches!(outcome.expr, Expr::Var(_)) => &[],
            _ if outcome.expr == Expr::This || other.expr == Expr::This.old() => &[],
            _ => &["java.util.Objects.equals($0, $1)"],
        };
        self.relate(Strength::Exact, templates, &other.expr);
    }

    fn containment(&mut self, part: &Quantity) {
        let templates: &[_] = match &self.outcome.ty {
            _ if !matches!(&part.expr, Expr::Old(input) if matches!(**input, Expr::Var(_))) => &[],
            whole if part.ty.element().is_some() && whole.element() != Some(&part.ty) => &[],
            Type::String if part.ty == Type::String => {
                &["$0.startsWith($1)", "$0.endsWith($1)", "$0.contains($1)", "$1.contains($0)"]
            }
            Type::String if part.ty == Type::Char => &["$0.indexOf($1) >= 0", "$0.indexOf($1) < 0"],
            Type::List(element) | Type::Collection(element) if are_comparable(element, &part.ty) => {
                &["$0.contains($1)", "!$0.contains($1)"]
            }
            Type::Map(key, _) if are_comparable(key, &part.ty) => &["$0.containsKey($1)", "!$0.containsKey($1)"],
            Type::Array(element) if !element.is_reference() && **element == part.ty => {
                &["exists(i, 0, $0.length, $0[i] == $1)", "forall(i, 0, $0.length, $0[i] != $1)"]
            }
            _ => &[],
        };
        self.relate(Strength::Bound, templates, &part.expr);
    }

    fn text(&mut self) {
        let vocabulary = self.vocabulary;
        for constant in &vocabulary.texts {
            let constant = Expr::Literal(constant.clone());
            self.is(&constant);
            let templates =
                ["$0.startsWith($1)", "$0.endsWith($1)", "$0.contains($1)", "!$0.contains($1)", "!$0.endsWith($1)"];
            self.relate(Strength::Bound, &templates[..2], &constant);
            self.hint(&templates[2..], &constant);
        }
        for constant in &vocabulary.chars {
            self.hint(&["$0.indexOf($1) >= 0", "$0.indexOf($1) < 0"], &Expr::Literal(constant.clone()));
        }
        self.absent_characters();
        computed::texts(&self.others, vocabulary).iter().for_each(|text| self.is(text));
    }

    /// That it has none of the code's characters which only the other version's has.
    fn absent_characters(&mut self) {
        let has = |version, unit: &u16| {
            let mut texts = self.table.values(version, self.outcome.column).iter().filter_map(Value::text);
            texts.any(|text| text.contains(unit))
        };
        let lacks =
            |constant: &Literal| form("$0.indexOf($1) < 0", &[&self.outcome.expr, &Expr::Literal(constant.clone())]);
        let lost = [(Version::Old, Version::New), (Version::New, Version::Old)].map(|(with, without)| {
            let is_lost = |it: &&Literal| matches!(it, Literal::Char(unit) if has(with, unit) && !has(without, unit));
            self.vocabulary.chars.iter().filter(is_lost).map(lacks).collect::<Vec<_>>()
        });
        for claims in lost.into_iter().filter(|claims| claims.len() > 1) {
            self.add(Strength::Partial, Expr::all(claims));
        }
    }

    fn elements(&mut self, element: &Type) {
        if element.is_reference() {
            self.state(Strength::Bound, &["forall(i, 0, $0.length, $0[i] != null)"]);
        } else if element.is_numeric() {
            self.state(Strength::Partial, &["forall(i, 0, $0.length, $0[i] == 0)"]);
            self.state(
                Strength::Bound,
                &["forall(i, 0, $0.length, $0[i] >= 0)", "forall(i, 1, $0.length, $0[i - 1] <= $0[i])"],
            );
        }
        if element.is_floating() {
            self.hint(&["forall(i, 0, $0.length, !Double.isNaN($0[i]))"], &self.outcome.expr);
        }
    }

    fn classes(&mut self) {
        let is_seen =
            |class: &&str| self.table.all_values(self.outcome.column).any(|value: &Value| value.is_instance(class));
        for class in COMMON_CLASSES.into_iter().filter(is_seen).collect::<Vec<_>>() {
            self.add(Strength::Bound, Expr::InstanceOf(self.outcome.expr.clone().into(), class.into()));
        }
    }
}
