//! The form in which an oracle is run: held only to the calls of which its comment speaks.

use spec::{BinaryOp, Expr, Literal};

use crate::oracles::{Evidence, Oracle};
use crate::question::Kind;
use crate::read::{Member, nullness::not_null, param_names};

impl Oracle<'_> {
    /// `claim`, which is this oracle's formula or a rival of it, for the calls that keep to the rest of the contract:
    /// the preconditions hold, no other exception is due, and no argument is null or NaN unless the claim says so.
    ///
    /// `None` for a precondition, since a comment that states one does not promise that the code checks it.
    pub fn trial(&self, claim: &Expr, member: &Member, all: &[Oracle]) -> Option<Expr> {
        let names = param_names(&member.method);
        let is_null_test = |part: &Expr, name: &str| match part {
            Expr::Binary(_, left, right) => **left == Expr::Var(name.into()) && **right == Expr::Literal(Literal::Null),
            _ => false,
        };
        let objects = names.iter().zip(&member.method.params).filter(|(_, ty)| !matches!(ty, java::Type::Prim(_)));
        let assumed =
            objects.filter(|(name, _)| &***name != "result" && !claim.contains(&|part| is_null_test(part, name)));
        let mut limits: Vec<Expr> = assumed.map(|(name, _)| not_null(Expr::Var(name.clone()))).collect();
        let is_nan_test = |part: &Expr| matches!(part, Expr::StaticCall(_, name, _) if &**name == "isNaN");
        let decimals = names.iter().zip(member.param_types()).filter(|(_, ty)| matches!(&**ty, "float" | "double"));
        let compared = decimals
            .filter(|(name, _)| self.kind == Kind::Post && claim.mentions(name) && !claim.contains(&is_nan_test));
        limits.extend(compared.map(|(name, _)| {
            Expr::StaticCall("java.lang.Double".into(), "isNaN".into(), vec![Expr::Var(name.clone())]).negated()
        }));

        // What a @throws describes is just what the precondition on the same parameter rules out.
        let values = Vec::from_iter(names.iter().cloned().map(Expr::Var).chain([Expr::This]));
        let is_apart = |other: &Oracle| !values.iter().any(|value| other.test().has(value) && claim.has(value));
        let is_own_guard = matches!(self.evidence, Evidence::Guard { .. });
        let is_guard = |other: &Oracle| matches!(other.evidence, Evidence::Guard { .. }) && !is_own_guard;
        for other in all.iter().filter(|other| !std::ptr::eq(*other, self)) {
            match (self.kind, other.kind) {
                (Kind::Post, Kind::Pre) => limits.push(other.expr.clone()),
                (Kind::Throws, Kind::Pre) if is_apart(other) => limits.push(other.expr.clone()),
                // The code's own guard is no excuse for throwing the wrong exception in the very case that a tag names.
                (Kind::Throws, Kind::Throws) if is_guard(other) && (!is_apart(other) || other.test() == claim) => {}
                (Kind::Throws, Kind::Throws) if other.exception != self.exception => limits.push(other.expr.negated()),
                _ => {}
            }
        }
        match self.kind {
            Kind::Pre | Kind::Invariant | Kind::Example => None,
            Kind::Post => Some(Expr::binary(BinaryOp::Implies, Expr::all(limits), claim.clone()).simplified()),
            Kind::Throws => Some(Expr::all([claim.clone()].into_iter().chain(limits)).simplified()),
        }
    }
}
