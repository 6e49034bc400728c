//! Claims that an outcome is a constant, or is bounded by one.

use super::{Catalogue, Strength};
use crate::form::form;
use crate::guard::Allowance;
use crate::predicates::enum_constants;
use crate::vocabulary::as_number;
use spec::{Expr, Literal, Type};

impl Catalogue<'_> {
    /// The constant that a version gives on much of the sample.
    pub(super) fn recurring_values(&mut self, sample: &[usize]) {
        let outcome = self.outcome;
        for &version in self.table.versions() {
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

    pub(super) fn constants(&mut self) {
        let vocabulary = self.vocabulary;
        let plain = [1, -1].map(Literal::Int);
        for constant in plain.iter().chain(&vocabulary.numbers).filter(|constant| **constant != Literal::Int(0)) {
            let constant = Expr::Literal(constant.clone());
            self.is(&constant);
            // A constant of the code seldom has to do with how long a text is.
            if self.outcome.is_size() && self.table.subject.terms[self.outcome.term].ty.is_text() {
                continue;
            }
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
}
