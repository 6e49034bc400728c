//! Claims about a boolean: that it is true, false, or the same as a condition.

use super::{Catalogue, Strength};
use crate::Point;
use crate::conditions::Conditions;
use crate::form::form;
use crate::guard::Allowance;
use spec::Expr;

impl Catalogue<'_> {
    pub(super) fn truth_values(&mut self, conditions: &Conditions, is_computed: bool) {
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
}
