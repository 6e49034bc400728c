//! Claims about a number: that it is another, or is bounded by one.

use super::{Catalogue, Strength, filters};
use crate::form::form;
use crate::guard::Allowance;
use crate::vocabulary::Quantity;
use crate::{Version, fingerprint};
use rustc_hash::FxHashSet;
use spec::{Expr, Fold, Type};

/// A bound must be met for so many values of the outcome, among so many rows.
const EDGE_VALUES: usize = 3;
const EDGE_SAMPLE: usize = 256;

impl Catalogue<'_> {
    pub(super) fn numbers(&mut self) {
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
        for other in others.iter().filter(|other| filters::may_be_limit(other, outcome, self.table)) {
            let bounds = [
                ("$0 < $1", "$0 == $1 - 1"),
                ("$0 > $1", "$0 == $1 + 1"),
                ("$0 <= $1", "$0 == $1"),
                ("$0 >= $1", "$0 == $1"),
            ];
            for (bound, edge) in bounds {
                let is_firm = filters::is_firm_limit(other, outcome);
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

    /// Whether several values of the outcome meet the bound exactly. A bound that is never met holds only by chance.
    fn is_often(&self, edge: &Expr) -> bool {
        let Some(edge) = self.table.bind(edge) else { return false };
        let rows = self.table.every_row().sample(EDGE_SAMPLE).into_iter();
        let met = rows.filter(|row| edge.truth(&self.table.row(Version::New, *row)) == Some(true));
        let values = met.map(|row| fingerprint::of_value(&self.table.values(Version::New, self.outcome.column)[row]));
        values.collect::<FxHashSet<_>>().len() >= EDGE_VALUES
    }

    /// Claims that the result is the index of an argument in an array.
    fn position(&mut self) {
        if self.outcome.expr != Expr::Result || self.outcome.ty != Type::Int {
            return;
        }
        let is_input = |other: &Quantity| matches!(other.expr, Expr::Old(_)) && other.column == other.term;
        let inputs = Vec::from_iter(self.others.iter().filter(|other| is_input(other)).cloned());
        for (whole, part) in inputs.iter().flat_map(|whole| inputs.iter().map(move |part| (whole, part))) {
            let template = match &whole.ty {
                Type::Array(element) if **element != part.ty || !part.reads_parameter() => continue,
                Type::Array(element) if element.is_reference() => "java.util.Objects.equals($1[$0], $2)",
                Type::Array(_) => "$1[$0] == $2",
                _ => continue,
            };
            let claim = form(template, &[&Expr::Result, &whole.expr, &part.expr]);
            let claim = self.add(Strength::Partial, claim);
            (claim.premise, claim.allowance) = (Some(form("result >= 0", &[])), Allowance::NONE);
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
}
