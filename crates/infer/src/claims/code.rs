//! Claims that an outcome is what the code returns or stores.

use super::{Catalogue, Strength};
use crate::form::form;
use crate::vocabulary::are_comparable;
use spec::{Expr, Type};

impl Catalogue<'_> {
    /// Claims that the outcome is something that the code returns or stores.
    pub(super) fn values_of_code(&mut self) {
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
}

/// Any two objects may be equal, since these types do not tell whether their classes are related.
fn are_objects(a: &Type, b: &Type) -> bool {
    matches!((a, b), (Type::Object(_), Type::Object(_)))
}
