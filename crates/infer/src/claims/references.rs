//! Claims about an object: which it is, what it equals, and what it holds.

use super::{Catalogue, Strength};
use crate::vocabulary::{Quantity, are_comparable};
use spec::{Expr, Type};

impl Catalogue<'_> {
    pub(super) fn references(&mut self) {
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
}
