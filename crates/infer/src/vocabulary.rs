//! The nouns of formulas: the recorded terms, the quantities derived from them, the constants, and what each costs.

use crate::form::form;
use crate::table::Table;
use crate::{Phase, Point, Term, fingerprint};
use rustc_hash::FxHashSet;
use spec::{Expr, Literal, Type, UnaryOp, Value};

/// Keeps overflow out of a guard where no constant of the code marks its edge.
pub const MODERATE: i32 = 1_000_000;

/// Every constant multiplies the conditions, and the far ones rarely matter.
const MAX_CONSTANTS: usize = 10;
/// How many of the cheapest inputs are combined with each other.
const MAX_COMBINED: usize = 8;
/// A mean or a norm often goes along with the true reason, but the stored value names it.
const STATISTIC_COST: f64 = 0.9;
/// Of two getters with the same values, the one that gives a field is the plainer.
const TIE_BREAK: f64 = 0.01;
/// What stands in the code is no coincidence, so beyond its first unit it costs only this share.
const CODE_DISCOUNT: f64 = 0.6;
/// `near` says less than `Double.compare`, so it must cost more.
const NEAR_COST: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Quantity {
    /// Never holds `old`: the list that it stands in says when it is read.
    pub expr: Expr,
    pub ty: Type,
    pub column: usize,
    /// The column of the term that it is, or that it was derived from.
    pub term: usize,
    pub cost: f64,
}

pub struct Vocabulary {
    /// Read before the call, cheapest first.
    pub inputs: Vec<Quantity>,
    /// Read after the call, cheapest first.
    pub outcomes: Vec<Quantity>,
    pub numbers: Vec<Literal>,
    pub texts: Vec<Literal>,
    /// The code's characters, and its numbers that may stand for one: bytecode does not tell them apart.
    pub chars: Vec<Literal>,
    known: FxHashSet<Literal>,
    /// The tests and values of the code.
    of_code: FxHashSet<Expr>,
    /// The columns of floating-point getters that compute their value, such as a mean or a norm.
    statistics: FxHashSet<usize>,
}

impl Vocabulary {
    pub fn new(table: &mut Table) -> Vocabulary {
        let constants: Vec<_> = table.subject.constants.iter().filter_map(Literal::of).collect();
        let pick = |convert: fn(&Literal) -> Option<Literal>| {
            let mut seen = FxHashSet::default();
            constants.iter().filter_map(convert).filter(|c| seen.insert(c.clone())).take(MAX_CONSTANTS).collect()
        };
        let code = &table.subject.code;
        let tests = code.tests.iter().flat_map(|(test, opposite)| [test, opposite]);
        let mut vocabulary = Vocabulary {
            of_code: tests.chain(code.values.iter().map(|(value, _)| value)).cloned().collect(),
            inputs: Vec::new(),
            outcomes: Vec::new(),
            numbers: pick(as_number),
            texts: pick(|c| matches!(c, Literal::String(units) if (1..=20).contains(&units.len())).then(|| c.clone())),
            chars: pick(as_char),
            known: FxHashSet::default(),
            statistics: statistics(table),
        };
        vocabulary.known =
            [&vocabulary.numbers, &vocabulary.texts, &vocabulary.chars].into_iter().flatten().cloned().collect();
        vocabulary.inputs = vocabulary.quantities(table, true);
        vocabulary.outcomes = vocabulary.quantities(table, false);
        vocabulary
    }

    fn quantities(&self, table: &mut Table, is_old: bool) -> Vec<Quantity> {
        let subject = table.subject;
        let phase = if is_old && subject.point == Point::Call { Phase::Before } else { Phase::After };
        let is_noun = |term: &Term| term.phase == phase && !subject.code.parts.contains(&term.expr);
        let terms = subject.terms.iter().enumerate().filter(|(_, term)| is_noun(term)).map(|(column, term)| {
            let cost = self.cost(&term.expr, table);
            Quantity { expr: term.expr.clone(), ty: term.ty.clone(), column, term: column, cost }
        });
        let mut quantities = useful(terms.collect(), table, is_old);

        let mut derived = Vec::new();
        for quantity in &quantities {
            let found = parts(quantity).into_iter().chain(is_old.then(|| aggregates(quantity)).into_iter().flatten());
            derived.extend(found.map(|(expr, ty)| (expr, ty, quantity.term)));
        }
        let combined = if is_old { &quantities[..quantities.len().min(MAX_COMBINED)] } else { &[] };
        for (whole, key) in ordered_pairs(combined) {
            derived.extend(lookups(whole, key).into_iter().map(|(expr, ty)| (expr, ty, whole.term)));
        }
        for (expr, ty, term) in derived {
            if table.term_column(&expr, is_old).is_none()
                && !subject.code.is_called_in(&expr)
                && let Some(column) = table.column(&expr, is_old)
            {
                quantities.push(Quantity { cost: self.cost(&expr, table), expr, ty, column, term });
            }
        }
        useful(quantities, table, is_old)
    }

    /// How much an expression asks of its reader. A parameter costs 1.
    pub fn cost(&self, expr: &Expr, table: &Table) -> f64 {
        let whole = self.whole_cost(expr, table);
        // A term is priced as it is elsewhere, or a private field would be as good as its getter.
        let is_discounted = whole > 2.5 && self.is_of_code(expr) && table.term_column(expr, false).is_none();
        if is_discounted { 1.0 + CODE_DISCOUNT * whole } else { whole }
    }

    pub fn is_of_code(&self, expr: &Expr) -> bool {
        self.of_code.contains(expr)
    }

    fn whole_cost(&self, expr: &Expr, table: &Table) -> f64 {
        let term = table.term_column(expr, false).map(|column| &table.subject.terms[column]);
        let own = match expr {
            Expr::Literal(literal) => self.literal_cost(literal),
            Expr::Range { high, body, .. } => return self.cost(body, table) + self.cost(high, table) / 4.0,
            Expr::Old(inner) => return self.cost(inner, table),
            Expr::Near(_) => NEAR_COST,
            Expr::Unary(UnaryOp::Not, _) | Expr::Cast(..) => 0.25,
            Expr::Field(..) | Expr::Call(..) | Expr::Index(..) => 0.5,
            _ => 1.0,
        };
        let privacy = if term.is_some_and(|term| term.is_private) { 1.0 } else { 0.0 };
        let is_statistic = table.term_column(expr, false).is_some_and(|column| self.statistics.contains(&column));
        let remoteness = match term {
            _ if is_statistic => STATISTIC_COST,
            Some(term) if term.is_derived => TIE_BREAK,
            _ => 0.0,
        };
        // The discount is given once, to the largest part that is the code's.
        let of_child = if self.is_of_code(expr) { Self::whole_cost } else { Self::cost };
        own + privacy + remoteness + expr.children().into_iter().map(|child| of_child(self, child, table)).sum::<f64>()
    }

    /// A constant that is neither plain nor in the code is probably an accident of the sample.
    fn literal_cost(&self, literal: &Literal) -> f64 {
        match literal {
            Literal::Null | Literal::Bool(_) | Literal::Int(0) => 0.5,
            Literal::Int(1) => 0.7,
            Literal::Int(-1) => 0.8,
            _ if self.known.contains(literal) => 1.0,
            Literal::Int(2 | i32::MIN | i32::MAX) | Literal::Long(i64::MIN | i64::MAX) => 1.5,
            Literal::Int(number) if number.unsigned_abs() == MODERATE.unsigned_abs() => 1.8,
            _ => 3.0,
        }
    }
}

impl Quantity {
    /// The expression for its length or size, and the test that it is empty.
    pub fn size(&self) -> Option<(Expr, Expr)> {
        let (size, is_empty) = match self.ty {
            Type::Array(_) => ("$0.length", "$0.length == 0"),
            Type::CharSequence => ("$0.length()", "$0.length() == 0"),
            Type::String => ("$0.length()", "$0.isEmpty()"),
            Type::List(_) | Type::Collection(_) | Type::Map(..) => ("$0.size()", "$0.isEmpty()"),
            _ => return None,
        };
        Some((form(size, &[&self.expr]), form(is_empty, &[&self.expr])))
    }

    /// The name of the field or method that it ends in.
    pub fn member(&self) -> Option<&str> {
        let expr = if let Expr::Old(inner) = &self.expr { inner } else { &self.expr };
        if let Expr::Field(_, name) | Expr::Call(_, name, _) = expr { Some(name) } else { None }
    }

    /// A call such as `this.contains(result)`.
    pub fn asks_about_result(&self) -> bool {
        matches!(&self.expr, Expr::Call(_, _, args) if args.contains(&Expr::Result))
    }

    /// Whether code would compare the two numbers: both are characters, integers, or floating-point.
    pub fn is_like(&self, other: &Quantity) -> bool {
        let kind = |it: &Quantity| (*it.ty.unboxed() == Type::Char, it.ty.is_floating());
        kind(self) == kind(other)
    }

    pub fn is_derived(&self, table: &Table) -> bool {
        table.subject.terms[self.term].is_derived
    }

    pub fn reads_parameter(&self) -> bool {
        self.expr.contains(&|part| matches!(part, Expr::Var(_)))
    }

    pub fn is_size(&self) -> bool {
        matches!(self.member(), Some("length" | "size"))
    }

    /// A number whose order and sums mean something, which a hash code's do not.
    pub fn is_magnitude(&self) -> bool {
        self.ty.is_numeric() && self.member() != Some("hashCode")
    }

    /// The expression as a `String`, which has methods that a `CharSequence` lacks.
    pub fn string(&self) -> Expr {
        if self.ty == Type::String { self.expr.clone() } else { form("$0.toString()", &[&self.expr]) }
    }

    /// Whether `==` on the two is faithful. A box is recorded without its identity, and equal strings are one object
    /// only because the inputs are literals.
    pub fn may_be_same(&self, other: &Quantity, table: &Table) -> bool {
        let has_identity = |value: &Value| match value {
            Value::Object(_) => !value.is_instance("java.lang.String"),
            _ => matches!(value, Value::Null | Value::Undefined),
        };
        [self, other].iter().any(|it| table.all_values(it.column).all(has_identity))
    }
}

/// Each two distinct items, in both orders.
pub fn ordered_pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    pairs(items).flat_map(|(a, b)| [(a, b), (b, a)])
}

pub fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(move |(at, a)| items[at + 1..].iter().map(move |b| (a, b)))
}

/// Whether Java lets values of the two types be compared, as far as the types tell.
pub fn are_comparable(a: &Type, b: &Type) -> bool {
    let is_any = |ty: &Type| matches!(ty, Type::Object(name) if &**name == "java.lang.Object");
    let is_collection = |ty: &Type| matches!(ty, Type::List(_) | Type::Collection(_));
    a.unboxed() == b.unboxed()
        || is_any(a) && b.is_reference()
        || is_any(b) && a.is_reference()
        || a.is_text() && b.is_text()
        || is_collection(a) && is_collection(b)
}

/// Whole numbers lose their type, so that they read as a programmer writes them: `x > 1`.
pub fn as_number(literal: &Literal) -> Option<Literal> {
    let number = match *literal {
        Literal::Int(number) => number.into(),
        Literal::Long(number) => number as f64,
        Literal::Float(bits) => f32::from_bits(bits).into(),
        Literal::Double(bits) => f64::from_bits(bits),
        _ => return None,
    };
    let whole = number as i32;
    (!number.is_nan()).then(|| if f64::from(whole) == number { Literal::Int(whole) } else { literal.clone() })
}

pub fn as_char(literal: &Literal) -> Option<Literal> {
    match literal {
        Literal::Char(_) => Some(literal.clone()),
        Literal::Int(code @ (9 | 10 | 13 | 32..=0xffff)) => Some(Literal::Char(*code as u16)),
        _ => None,
    }
}

fn statistics(table: &Table) -> FxHashSet<usize> {
    let terms = &table.subject.terms;
    let print = |column: &usize| fingerprint::of_values(table.all_values(*column));
    let stored: FxHashSet<_> = (0..terms.len()).filter(|at| terms[*at].is_private).map(|at| print(&at)).collect();
    let is_getter = |at: &usize| match &terms[*at].expr {
        Expr::Call(object, _, args) => matches!(**object, Expr::This | Expr::Cast(..)) && args.is_empty(),
        _ => false,
    };
    let floating = (0..terms.len()).filter(|at| terms[*at].ty.is_floating() && !stored.is_empty());
    floating.filter(is_getter).filter(|at| !stored.contains(&print(at))).collect()
}

/// The size and the outer elements.
fn parts(whole: &Quantity) -> Vec<(Expr, Type)> {
    let mut parts = Vec::from_iter(whole.size().map(|(size, _)| (size, Type::Int)));
    let (templates, ty): (&[_], _) = match &whole.ty {
        Type::Array(element) => (&["$0[0]", "$0[$0.length - 1]"], &**element),
        Type::List(element) => (&["$0.get(0)", "$0.get($0.size() - 1)"], &**element),
        _ => return parts,
    };
    parts.extend(templates.iter().map(|template| (form(template, &[&whole.expr]), ty.clone())));
    parts
}

fn aggregates(whole: &Quantity) -> Vec<(Expr, Type)> {
    const OF_ARRAYS: [&str; 6] = [
        "sum(i, 0, $0.length, $0[i])",
        "max(i, 0, $0.length, $0[i])",
        "min(i, 0, $0.length, $0[i])",
        "sum(i, 0, $0.length, Math.abs($0[i]))",
        "max(i, 0, $0.length, Math.abs($0[i]))",
        "sum(i, 0, $0.length, $0[i] * $0[i])",
    ];
    const OF_LISTS: [&str; 3] =
        ["sum(i, 0, $0.size(), $0.get(i))", "max(i, 0, $0.size(), $0.get(i))", "min(i, 0, $0.size(), $0.get(i))"];
    let (templates, element): (&[_], _) = match &whole.ty {
        Type::Array(element) => (&OF_ARRAYS, element),
        Type::List(element) => (&OF_LISTS, element),
        _ => return Vec::new(),
    };
    let templates = templates.iter().filter(|_| element.is_numeric() && *element.unboxed() != Type::Char);
    templates.map(|template| (form(template, &[&whole.expr]), element.unboxed().clone())).collect()
}

/// What is found in `whole` at `key`, or where `key` is found in it.
fn lookups(whole: &Quantity, key: &Quantity) -> Vec<(Expr, Type)> {
    let found = |template, ty: &Type| (form(template, &[&whole.expr, &key.expr]), ty.clone());
    let is_index = key.ty == Type::Int && matches!(key.expr, Expr::Var(_));
    match &whole.ty {
        Type::Array(element) if is_index => vec![found("$0[$1]", element)],
        Type::Array(element) if key.ty == whole.ty && element.is_floating() && whole.column < key.column => {
            vec![found("sum(i, 0, $0.length, $0[i] * $1[i])", element)]
        }
        Type::Array(element) if element.is_reference() && are_comparable(element, &key.ty) => {
            vec![found("java.util.Arrays.asList($0).indexOf($1)", &Type::Int)]
        }
        Type::List(element) if is_index => vec![found("$0.get($1)", element)],
        Type::List(element) if are_comparable(element, &key.ty) => {
            vec![found("$0.indexOf($1)", &Type::Int), found("$0.lastIndexOf($1)", &Type::Int)]
        }
        Type::Map(keys, values) if are_comparable(keys, &key.ty) => vec![found("$0.get($1)", values)],
        text if text.is_text() && (key.ty.is_text() || key.ty == Type::Char) => {
            let sought = if key.ty.is_text() { key.string() } else { key.expr.clone() };
            ["$0.indexOf($1)", "$0.lastIndexOf($1)"]
                .map(|template| (form(template, &[&whole.string(), &sought]), Type::Int))
                .into()
        }
        _ => Vec::new(),
    }
}

/// Cheapest first, less those that say nothing of their own.
fn useful(mut quantities: Vec<Quantity>, table: &Table, is_old: bool) -> Vec<Quantity> {
    quantities.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    if !is_old && returns_receiver(table) {
        quantities.retain(|it| it.expr == Expr::Result || !it.expr.has(&Expr::Result));
    }
    let mut seen = FxHashSet::default();
    quantities.retain(|quantity| {
        // Objects with the same content may still differ in identity, which matters for those that a caller holds.
        let is_held = matches!(quantity.expr, Expr::This | Expr::Result | Expr::Var(_));
        let is_news = is_old || !is_bystander(quantity, table);
        let is_first = is_news && seen.insert(fingerprint::of_values(table.all_values(quantity.column)));
        // That a hidden structure has the size which a getter reports is an invariant.
        let is_hidden_size =
            quantity.is_size() && quantity.column != quantity.term && table.subject.terms[quantity.term].is_private;
        let is_invariant = table.subject.point == Point::Object && is_hidden_size;
        (is_first || is_held || is_invariant) && !is_missing(quantity, table) && is_news
    });
    quantities
}

/// One version has no value for it although its calls return.
fn is_missing(quantity: &Quantity, table: &Table) -> bool {
    table.versions().iter().any(|&version| {
        let returned = |row: &usize| table.has_returned(version, *row);
        let mut values =
            (0..table.len()).filter(returned).map(|row| &table.values(version, quantity.column)[row]).peekable();
        quantity.column == quantity.term
            && values.peek().is_some()
            && values.all(|value| matches!(value, Value::Undefined))
    })
}

/// No call changes it, so what holds of it after the call is a fact about the inputs.
fn is_bystander(outcome: &Quantity, table: &Table) -> bool {
    let term = &table.subject.terms[outcome.term].expr;
    table.subject.point == Point::Call && table.term_column(term, true).is_some() && !table.can_change(term)
}

/// The method is fluent, so the getters of its result repeat those of `this`.
fn returns_receiver(table: &Table) -> bool {
    table.bind(&form("result == old(this)", &[])).is_some_and(|program| {
        let holds = |version| (0..table.len()).all(|row| program.truth(&table.row(version, row)) != Some(false));
        table.versions().iter().copied().all(holds)
    })
}
