//! The catalogue of what a guard can ask about the inputs. Within a guard they are written in this order.

use crate::Version;
use crate::form::form;
use crate::table::Table;
use crate::vocabulary::{MODERATE, Quantity, Vocabulary, are_comparable, as_number, ordered_pairs, pairs};
use spec::{Content, Expr, Literal, Type, Value};
use std::sync::Arc;

/// How many of the cheapest quantities of a kind are compared with constants and with each other.
const MAX_COMPARED: usize = 10;
/// How many of them go into sums and products.
const MAX_COMBINED: usize = 4;
/// How many of the cheapest inputs the plain questions are asked of.
const MAX_PLAIN: usize = 16;

/// A difference that needs one of so few values of a parameter can name them.
const MAX_NAMED: usize = 3;
const LONGEST_NAMED: usize = 3;

/// The types that code tests for when it is handed an `Object`.
const COMMON_CLASSES: [&str; 13] = [
    "java.lang.Comparable",
    "java.lang.Number",
    "java.lang.String",
    "java.lang.CharSequence",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Float",
    "java.lang.Double",
    "java.lang.Character",
    "java.util.Collection",
    "java.util.List",
    "java.util.Set",
    "java.util.Map",
];

pub struct Predicate {
    pub expr: Expr,
    /// How to write its negation, if that is worth asking: `!(x < 0)` of a `double` is not.
    pub opposite: Option<Expr>,
}

/// What a maintainer would ask of any member's inputs, whatever its code: null, empty, the sign, an index in range.
pub fn plain(table: &Table, vocabulary: &Vocabulary) -> Vec<Predicate> {
    let mut list = Catalogue { table, vocabulary, predicates: Vec::new() };
    let is_direct = |input: &&Quantity| {
        (input.column == input.term || input.is_size()) && (input.ty == Type::Boolean || !input.is_derived(table))
    };
    let inputs: Vec<_> = vocabulary.inputs.iter().filter(is_direct).take(MAX_PLAIN).collect();
    for &input in &inputs {
        match input.ty.unboxed() {
            Type::Boolean => list.add(input.expr.clone()),
            _ if input.is_magnitude() => list.sign_and_kind(input),
            _ => {}
        }
        if input.ty.is_reference() {
            list.add(form("$0 == null", &[&input.expr]));
            list.emptiness(input);
        }
        if matches!(input.expr, Expr::Var(_)) {
            list.null_element(input);
            list.constants_of_enum(input);
            let sizes = inputs.iter().filter(|size| size.is_size() && input.ty == Type::Int && size.expr != input.expr);
            sizes.for_each(|size| list.compare(input, &size.expr, true));
            inputs.iter().filter(|whole| !whole.ty.is_text()).for_each(|whole| list.containment(whole, input));
        }
    }
    let lengths: Vec<_> = inputs.iter().filter(|input| input.is_size() && input.reads_parameter()).collect();
    pairs(&lengths).for_each(|(a, b)| list.compare(a, &b.expr, true));
    list.predicates
}

/// Every condition on the inputs that might explain a difference.
pub fn catalogue(table: &Table, vocabulary: &Vocabulary) -> Vec<Predicate> {
    let mut list = Catalogue { table, vocabulary, predicates: Vec::new() };
    let inputs = |keep: fn(&Quantity) -> bool| vocabulary.inputs.iter().filter(|input| keep(input)).collect::<Vec<_>>();
    let references = inputs(|input| input.ty.is_reference());
    let numbers = inputs(Quantity::is_magnitude);
    let everything = inputs(|_| true);

    references.iter().for_each(|input| list.nullness_and_class(input));
    references.iter().for_each(|input| list.emptiness(input));
    inputs(|input| *input.ty.unboxed() == Type::Boolean).iter().for_each(|input| list.add(input.expr.clone()));
    numbers.iter().for_each(|input| list.sign_and_kind(input));
    cheapest(&numbers, MAX_COMPARED).iter().for_each(|input| list.thresholds(input));
    inputs(|input| matches!(input.expr, Expr::Var(_))).iter().for_each(|input| list.telling_values(input));
    let alike = pairs(cheapest(&numbers, MAX_COMPARED)).filter(|(a, b)| a.is_like(b));
    alike.for_each(|(a, b)| list.compare(a, &b.expr, b.ty.is_integral()));
    pairs(&everything).for_each(|(a, b)| list.counterparts(a, b));
    pairs(cheapest(&references, MAX_COMPARED)).for_each(|(a, b)| list.sameness(a, b));
    cheapest(&references, MAX_COMPARED).iter().for_each(|input| list.content(input));
    ordered_pairs(cheapest(&everything, MAX_COMPARED)).for_each(|(whole, part)| list.containment(whole, part));
    list.arithmetic(&numbers);
    list.predicates
}

fn cheapest<T>(items: &[T], most: usize) -> &[T] {
    &items[..items.len().min(most)]
}

/// The constants of an enum that `values` hold.
pub fn enum_constants<'a>(class: &Arc<str>, values: impl Iterator<Item = &'a Value>) -> Vec<Expr> {
    let names =
        values.filter_map(|value| if let Content::Constant(name) = value.content()? { Some(name) } else { None });
    let names: std::collections::BTreeSet<_> = names.collect();
    names.into_iter().map(|name| Expr::StaticField(class.clone(), name.clone())).collect()
}

struct Catalogue<'a> {
    table: &'a Table<'a>,
    vocabulary: &'a Vocabulary,
    predicates: Vec<Predicate>,
}

impl Catalogue<'_> {
    fn add(&mut self, expr: Expr) {
        self.predicates.push(Predicate { opposite: Some(expr.negated()), expr });
    }

    fn add_over_integers(&mut self, expr: Expr) {
        self.predicates.push(Predicate { opposite: Some(expr.negated_over_integers()), expr });
    }

    fn add_all(&mut self, templates: &[&'static str], args: &[&Expr]) {
        templates.iter().for_each(|template| self.add(form(template, args)));
    }

    fn compare(&mut self, left: &Quantity, right: &Expr, right_is_integral: bool) {
        let args = [&left.expr, right];
        let equality = form("$0 == $1", &args);
        // `x != 7` would hardly ever be the reason for anything.
        let is_arbitrary =
            matches!(right, Expr::Literal(constant) if !matches!(constant, Literal::Int(-1..=1) | Literal::Char(_)));
        self.predicates.push(Predicate { opposite: (!is_arbitrary).then(|| equality.negated()), expr: equality });
        if left.ty.is_integral() && right_is_integral {
            ["$0 < $1", "$0 > $1"].iter().for_each(|template| self.add_over_integers(form(template, &args)));
        } else {
            self.add_unnegated(&["$0 < $1", "$0 > $1", "$0 <= $1", "$0 >= $1"], &args);
        }
    }

    fn add_unnegated(&mut self, templates: &[&'static str], args: &[&Expr]) {
        self.predicates
            .extend(templates.iter().map(|template| Predicate { expr: form(template, args), opposite: None }));
    }

    fn emptiness(&mut self, input: &Quantity) {
        if let Some((size, is_empty)) = input.size() {
            let opposite =
                if matches!(is_empty, Expr::Call(..)) { is_empty.negated() } else { form("$0 > 0", &[&size]) };
            self.predicates.push(Predicate { expr: is_empty, opposite: Some(opposite) });
        }
    }

    fn constants_of_enum(&mut self, input: &Quantity) {
        if let Type::Enum(class) = &input.ty {
            for constant in enum_constants(class, self.table.all_values(input.column)) {
                self.add(form("$0 == $1", &[&input.expr, &constant]));
            }
        }
    }

    fn null_element(&mut self, input: &Quantity) {
        let templates: &[_] = match &input.ty {
            Type::Array(element) if element.is_reference() => &["exists(i, 0, $0.length, $0[i] == null)"],
            Type::List(_) | Type::Collection(_) => &["$0.stream().anyMatch(e -> e == null)"],
            _ => &[],
        };
        self.add_all(templates, &[&input.expr]);
    }

    fn nullness_and_class(&mut self, input: &Quantity) {
        self.add(form("$0 == null", &[&input.expr]));
        match &input.ty {
            Type::Enum(_) => self.constants_of_enum(input),
            Type::Object(_) | Type::CharSequence | Type::Collection(_) if matches!(input.expr, Expr::Var(_)) => {
                let own = self.table.subject.terms.iter().filter(|term| term.expr == Expr::This);
                let own =
                    own.filter_map(|term| if let Type::Object(class) = &term.ty { Some(class.clone()) } else { None });
                let mut classes: Vec<_> = own.take(1).collect();
                self.table.subject.terms.iter().for_each(|term| cast_classes(&term.expr, &mut classes));
                for class in classes.into_iter().chain(COMMON_CLASSES.map(Arc::from)) {
                    self.add(Expr::InstanceOf(input.expr.clone().into(), class));
                }
            }
            _ => {}
        }
    }

    fn sign_and_kind(&mut self, input: &Quantity) {
        // A sum that is NaN passes for an element that is, until infinities of both signs meet.
        if input.ty.is_floating() && !matches!(input.expr, Expr::Range { .. }) {
            self.add_all(&["Double.isNaN($0)", "Double.isInfinite($0)", "Double.isFinite($0)"], &[&input.expr]);
        }
        self.compare(input, &Expr::Literal(Literal::Int(0)), true);
        if input.ty.is_floating() && input.column == input.term {
            // The other branch of a test of the sign, which NaN takes too.
            self.add_unnegated(&["!($0 > 0)", "!($0 >= 0)"], &[&input.expr]);
        }
    }

    /// The values of a parameter that a difference is confined to.
    fn telling_values(&mut self, input: &Quantity) {
        let table = self.table;
        for (_, rows) in table.cases.iter().filter(|(case, _)| case.differs) {
            let mut named = Vec::new();
            for literal in rows.iter().map(|row| Literal::of(&table.values(Version::New, input.column)[row])) {
                if named.len() <= MAX_NAMED && !named.contains(&literal) {
                    named.push(literal);
                }
            }
            for literal in named.iter().flatten().filter(|_| named.len() <= MAX_NAMED) {
                let literal = Expr::Literal(as_number(literal).unwrap_or_else(|| literal.clone()));
                match literal {
                    // A longer text that the code does not name is mostly just the one that the search came upon.
                    Expr::Literal(ref text @ Literal::String(ref units))
                        if (1..=LONGEST_NAMED).contains(&units.len()) && units.iter().all(|it| *it < 0x80)
                            || self.vocabulary.texts.contains(text) =>
                    {
                        self.add_unnegated(&["$1.equals($0)"], &[&input.expr, &literal]);
                    }
                    _ if input.ty.is_numeric() => self.add_unnegated(&["$0 == $1"], &[&input.expr, &literal]),
                    _ => {}
                }
            }
        }
    }

    fn thresholds(&mut self, input: &Quantity) {
        let vocabulary = self.vocabulary;
        let plain = [1, -1, 2].map(Literal::Int);
        let from_code = vocabulary.numbers.iter().filter(|number| !plain.contains(number));
        let constants: Vec<_> = match input.ty.unboxed() {
            Type::Char => vocabulary.chars.iter().collect(),
            _ => plain.iter().chain(from_code).collect(),
        };
        for constant in constants {
            let is_integral = matches!(constant, Literal::Char(_) | Literal::Int(_) | Literal::Long(_));
            let literal = Expr::Literal(constant.clone());
            if is_integral || input.ty.is_floating() {
                self.compare(input, &literal, is_integral);
            }
            if input.ty.is_floating() && matches!(input.expr, Expr::Var(_)) {
                self.add_unnegated(&["Math.abs($0) < $1", "Math.abs($0) > $1"], &[&input.expr, &literal]);
            }
        }
        if input.column == input.term && *input.ty.unboxed() != Type::Char {
            let bounds: &[_] = if input.ty.is_floating() { &["Math.abs($0) < $1"] } else { &["$0 < $1", "$0 > $2"] };
            let [above, below] = [MODERATE, -MODERATE].map(|bound| Expr::Literal(Literal::Int(bound)));
            self.add_unnegated(bounds, &[&input.expr, &above, &below]);
        }
        if matches!(input.ty, Type::Int | Type::Long) && matches!(input.expr, Expr::Var(_)) {
            for divisor in vocabulary.numbers.iter().filter(|number| matches!(number, Literal::Int(3..))) {
                self.add(form("$0 % $1 == 0", &[&input.expr, &Expr::Literal(divisor.clone())]));
            }
        }
        // What goes wrong at the maximum mostly goes wrong just below it too, so this is not negated.
        let maximum: &[_] = match input.ty.unboxed() {
            Type::Int if !input.is_size() => &["$0 == Integer.MAX_VALUE"],
            Type::Long => &["$0 == Long.MAX_VALUE"],
            _ => &[],
        };
        self.add_unnegated(maximum, &[&input.expr]);
        let special: &[_] = match input.ty.unboxed() {
            // The parity of a length matters only where the code tests it.
            _ if input.is_size() => &[],
            Type::Int => &["$0 == Integer.MIN_VALUE", "$0 % 2 == 0"],
            Type::Long => &["$0 == Long.MIN_VALUE", "$0 % 2 == 0", "$0 == (int) $0"],
            Type::Float | Type::Double => &["$0 == Math.rint($0)", "$0 == (int) $0", "Double.compare($0, -0.0) == 0"],
            _ => &[],
        };
        self.add_all(special, &[&input.expr]);
    }

    /// The same member of two objects, as `equals` and `compareTo` read them.
    fn counterparts(&mut self, a: &Quantity, b: &Quantity) {
        if a.member().is_none() || a.member() != b.member() || a.ty != b.ty {
            return;
        }
        let templates: &[_] = match a.ty {
            Type::Float | Type::Double => &["$0 == $1", "Double.compare($0, $1) == 0"],
            _ if a.ty.is_reference() => return self.sameness(a, b),
            _ => &["$0 == $1"],
        };
        self.add_all(templates, &[&a.expr, &b.expr]);
    }

    fn sameness(&mut self, a: &Quantity, b: &Quantity) {
        let is_own_element = a.term == b.term && (a.column == a.term || b.column == b.term);
        if are_comparable(&a.ty, &b.ty) && !is_own_element {
            if a.may_be_same(b, self.table) {
                self.add(form("$0 == $1", &[&a.expr, &b.expr]));
            }
            if matches!(a.ty, Type::Enum(_)) {
                return;
            }
            if a.ty == Type::String && b.ty == Type::String {
                self.add(form("$0.equalsIgnoreCase($1)", &[&a.expr, &b.expr]));
            }
            let are_arrays = matches!((&a.ty, &b.ty), (Type::Array(_), Type::Array(_)));
            self.add(form(
                if are_arrays { "java.util.Arrays.equals($0, $1)" } else { "$0.equals($1)" },
                &[&a.expr, &b.expr],
            ));
        }
    }

    fn content(&mut self, input: &Quantity) {
        let vocabulary = self.vocabulary;
        self.null_element(input);
        let templates: &[_] = match &input.ty {
            Type::String | Type::CharSequence => {
                let text = input.string();
                self.add(form("$0.trim().isEmpty()", &[&text]));
                for constant in &vocabulary.texts {
                    let tests = ["$1.equals($0)", "$0.startsWith($1)", "$0.endsWith($1)", "$0.contains($1)"];
                    self.add_all(&tests, &[&text, &Expr::Literal(constant.clone())]);
                }
                for constant in &vocabulary.chars {
                    let args = [&text, &Expr::Literal(constant.clone())];
                    self.add_over_integers(form("$0.indexOf($1) >= 0", &args));
                    self.add_all(&["$0.charAt(0) == $1", "$0.charAt($0.length() - 1) == $1"], &args);
                }
                &[]
            }
            Type::Array(element) if element.is_numeric() => {
                if element.is_floating() {
                    let kinds = [
                        "exists(i, 0, $0.length, Double.isNaN($0[i]))",
                        "forall(i, 0, $0.length, Double.isNaN($0[i]))",
                        "forall(i, 0, $0.length, Double.isFinite($0[i]))",
                    ];
                    self.add_all(&kinds, &[&input.expr]);
                }
                &[
                    "exists(i, 0, $0.length, $0[i] == 0)",
                    "exists(i, 0, $0.length, $0[i] < 0)",
                    "forall(i, 0, $0.length, $0[i] <= 0)",
                    "forall(i, 1, $0.length, $0[i - 1] <= $0[i])",
                ]
            }
            _ => &[],
        };
        self.add_all(templates, &[&input.expr]);
    }

    fn containment(&mut self, whole: &Quantity, part: &Quantity) {
        let is_other_container = part.ty.element().is_some() && whole.ty.element() != Some(&part.ty);
        if whole.term == part.term || part.is_size() || is_other_container {
            return;
        }
        let template = match &whole.ty {
            text if text.is_text() && part.ty.is_text() => {
                let tests = ["$0.contains($1)", "$0.startsWith($1)", "$0.endsWith($1)"];
                return self.add_all(&tests, &[&whole.string(), &part.string()]);
            }
            Type::Array(element) if are_comparable(element, &part.ty) => match element.is_reference() {
                true => "exists(i, 0, $0.length, java.util.Objects.equals($1, $0[i]))",
                false => "exists(i, 0, $0.length, $0[i] == $1)",
            },
            Type::List(element) | Type::Collection(element) if are_comparable(element, &part.ty) => "$0.contains($1)",
            Type::Map(key, _) if are_comparable(key, &part.ty) => "$0.containsKey($1)",
            _ => return,
        };
        self.add(form(template, &[&whole.expr, &part.expr]));
    }

    /// Overflow, divisibility, and ranges that must fit in a length.
    fn arithmetic(&mut self, numbers: &[&Quantity]) {
        let integers = numbers.iter().copied().filter(|input| matches!(input.ty, Type::Int | Type::Long));
        let (sizes, mut integers): (Vec<_>, Vec<_>) = integers.partition(|input| input.is_size());
        integers.retain(|input| input.column == input.term);
        for (a, b) in pairs(cheapest(&integers, MAX_COMBINED)) {
            let overflows = match (&a.ty, &b.ty) {
                (Type::Int, Type::Int) => {
                    ["(long) $0 + $1 != $0 + $1", "(long) $0 - $1 != $0 - $1", "(long) $0 * $1 != $0 * $1"]
                }
                _ => ["($0 + $1 < $0) != ($1 < 0)", "($0 - $1 > $0) != ($1 < 0)", "$0 != 0 && $0 * $1 / $0 != $1"],
            };
            self.add_all(&overflows, &[&a.expr, &b.expr]);
            for size in cheapest(&sizes, MAX_COMBINED) {
                self.add_over_integers(form("(long) $0 + $1 > $2", &[&a.expr, &b.expr, &size.expr]));
            }
        }
        for (a, b) in ordered_pairs(cheapest(&integers, MAX_COMBINED)) {
            let is_out_of_range = match a.ty {
                Type::Int => "$0 > Integer.MAX_VALUE || $0 < Integer.MIN_VALUE",
                _ => "$0 > Long.MAX_VALUE || $0 < Long.MIN_VALUE",
            };
            if matches!(b.expr, Expr::Var(_)) {
                self.add_unnegated(&[is_out_of_range], &[&form("Math.pow($0, $1)", &[&a.expr, &b.expr])]);
            }
            self.add(form("$1 != 0 && $0 % $1 == 0", &[&a.expr, &b.expr]));
        }
    }
}

fn cast_classes(expr: &Expr, classes: &mut Vec<Arc<str>>) {
    if let Expr::Cast(class, _) = expr
        && !classes.contains(class)
    {
        classes.push(class.clone());
    }
    expr.children().into_iter().for_each(|child| cast_classes(child, classes));
}
