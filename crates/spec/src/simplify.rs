//! Rewrites that make a formula easier to read. Wherever the original is defined, the result has the same value.

use crate::{BinaryOp, Expr, Fold, Literal, Matcher, UnaryOp};

impl Expr {
    pub fn simplified(&self) -> Expr {
        let expr = self.map_children(Expr::simplified);
        match &expr {
            Expr::Unary(UnaryOp::Not, inner) => inner.negated(),
            Expr::Binary(BinaryOp::And, ..) => Expr::all(distinct(&expr, BinaryOp::And)),
            Expr::Binary(BinaryOp::Or, ..) => factored(&possible(distinct(&expr, BinaryOp::Or))),
            Expr::Binary(op, left, right) => match (op, &**left, &**right) {
                (BinaryOp::Implies, Expr::Literal(Literal::Bool(true)), claim) => claim.clone(),
                (BinaryOp::Implies, guard, Expr::Binary(BinaryOp::Implies, inner, claim)) => {
                    let guard = Expr::all([guard.clone(), (**inner).clone()]).simplified();
                    Expr::binary(BinaryOp::Implies, guard, (**claim).clone())
                }
                (BinaryOp::Eq | BinaryOp::Ne, operand, Expr::Literal(Literal::Bool(truth))) => {
                    if *truth == (*op == BinaryOp::Eq) { operand.clone() } else { operand.negated() }
                }
                _ => expr,
            },
            _ => expr,
        }
    }

    /// The opposite, with no `!` in front where that can be avoided. `!(a < b)` stays, because of NaN.
    pub fn negated(&self) -> Expr {
        self.negated_with(&|_| false)
    }

    /// The opposite of comparisons of integers, which no NaN can upset: `a >= b` for `a < b`.
    pub fn negated_over_integers(&self) -> Expr {
        self.negated_with(&|_| true)
    }

    /// The opposite, given which of its comparisons are of integers.
    pub fn negated_with(&self, is_of_integers: &dyn Fn(&Expr) -> bool) -> Expr {
        let negated = |part: &Expr| part.negated_with(is_of_integers);
        let has_opposite = |part: &Expr| !part.is_ordering() || is_of_integers(part);
        let mut opposite = self.clone();
        match &mut opposite {
            _ if !has_opposite(self) => return Expr::Unary(UnaryOp::Not, opposite.into()),
            Expr::Literal(Literal::Bool(truth)) => *truth = !*truth,
            Expr::Unary(UnaryOp::Not, inner) => return (**inner).clone(),
            Expr::Binary(op @ BinaryOp::Eq, ..) => *op = BinaryOp::Ne,
            Expr::Binary(op @ BinaryOp::Ne, ..) => *op = BinaryOp::Eq,
            Expr::Binary(op @ BinaryOp::Lt, ..) => *op = BinaryOp::Ge,
            Expr::Binary(op @ BinaryOp::Le, ..) => *op = BinaryOp::Gt,
            Expr::Binary(op @ BinaryOp::Gt, ..) => *op = BinaryOp::Le,
            Expr::Binary(op @ BinaryOp::Ge, ..) => *op = BinaryOp::Lt,
            Expr::Binary(BinaryOp::And, left, right) => return Expr::any([negated(left), negated(right)]),
            Expr::Binary(BinaryOp::Or, left, right) => return Expr::all([negated(left), negated(right)]),
            Expr::Range { fold: fold @ (Fold::Forall | Fold::Exists), body, .. } if has_opposite(body) => {
                *fold = if *fold == Fold::Forall { Fold::Exists } else { Fold::Forall };
                **body = negated(body);
            }
            Expr::Stream { matcher: matcher @ Matcher::Any, .. } => *matcher = Matcher::None,
            Expr::Stream { matcher: matcher @ Matcher::None, .. } => *matcher = Matcher::Any,
            _ => return Expr::Unary(UnaryOp::Not, opposite.into()),
        }
        opposite
    }

    fn is_ordering(&self) -> bool {
        matches!(self, Expr::Binary(BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge, ..))
    }

    /// The operands of a chain of `op`, from left to right.
    pub fn operands(&self, op: BinaryOp) -> Vec<&Expr> {
        match self {
            Expr::Binary(own, left, right) if *own == op => [left.operands(op), right.operands(op)].concat(),
            _ => vec![self],
        }
    }
}

/// The operands of a chain of `&&` or `||`, less the repeats and the constant that changes nothing.
fn distinct(chain: &Expr, op: BinaryOp) -> Vec<Expr> {
    let neutral = Expr::Literal(Literal::Bool(op == BinaryOp::And));
    let mut kept = Vec::new();
    for operand in chain.operands(op) {
        if *operand != neutral && !kept.contains(operand) {
            kept.push(operand.clone());
        }
    }
    kept
}

/// Less those that say a thing and its opposite.
fn possible(mut alternatives: Vec<Expr>) -> Vec<Expr> {
    alternatives.retain(|alternative| {
        let parts = alternative.operands(BinaryOp::And);
        !parts.iter().any(|part| parts.contains(&&part.negated()))
    });
    alternatives
}

/// Turns `a && b || a && c` into `a && (b || c)`. Only a first operand moves, so the order of evaluation stays.
fn factored(alternatives: &[Expr]) -> Expr {
    let chains: Vec<_> = alternatives.iter().map(|alternative| alternative.operands(BinaryOp::And)).collect();
    if chains.len() < 2 || chains.iter().any(|chain| chain[0] != chains[0][0]) {
        return Expr::any(alternatives.iter().cloned());
    }
    let shared = chains[0][0].clone();
    if chains.iter().any(|chain| chain.len() == 1) {
        return shared;
    }
    let rests = chains.iter().map(|chain| Expr::all(chain[1..].iter().copied().cloned()));
    Expr::all([shared, Expr::any(rests)]).simplified()
}
